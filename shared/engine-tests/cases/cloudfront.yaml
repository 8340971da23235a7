- name: the order of cache behaviours counts
  resources:
    Cdn:
      type: AWS::CloudFront::Distribution
      declared: {DistributionConfig: {CacheBehaviors: [{PathPattern: "/img/private/*"}, {PathPattern: "/img/*"}]}}
      live: {DistributionConfig: {CacheBehaviors: [{PathPattern: "/img/*"}, {PathPattern: "/img/private/*"}]}}
  expect: [declared Cdn.DistributionConfig.CacheBehaviors medium]

- name: CloudFront's own certificate overrides the TLS policy
  resources:
    Cdn:
      type: AWS::CloudFront::Distribution
      declared: {DistributionConfig: {ViewerCertificate: {CloudFrontDefaultCertificate: true, MinimumProtocolVersion: TLSv1.2_2021}}}
      live: {DistributionConfig: {ViewerCertificate: {CloudFrontDefaultCertificate: true, MinimumProtocolVersion: TLSv1, SslSupportMethod: vip}}}
  expect: []

- name: a weaker TLS policy on a certificate of one's own is drift
  resources:
    Cdn:
      type: AWS::CloudFront::Distribution
      declared: {DistributionConfig: {ViewerCertificate: {IamCertificateId: shop, MinimumProtocolVersion: TLSv1.2_2021}}}
      live: {DistributionConfig: {ViewerCertificate: {IamCertificateId: shop, CloudFrontDefaultCertificate: false, MinimumProtocolVersion: TLSv1}}}
  expect: [declared Cdn.DistributionConfig.ViewerCertificate.MinimumProtocolVersion high]

- name: a staging distribution shows the policy that names it
  resources:
    Cdn:
      type: AWS::CloudFront::Distribution
      declared: {DistributionConfig: {Staging: true}}
      live: {DomainName: d1.cloudfront.net, DistributionConfig: {Staging: true, ContinuousDeploymentPolicyId: canary}}
    Canary:
      type: AWS::CloudFront::ContinuousDeploymentPolicy
      declared: {ContinuousDeploymentPolicyConfig: {StagingDistributionDnsNames: [d1.cloudfront.net]}}
  expect: []

- name: another policy on a staging distribution is reported
  resources:
    Cdn:
      type: AWS::CloudFront::Distribution
      declared: {DistributionConfig: {Staging: true}}
      live: {DomainName: d1.cloudfront.net, DistributionConfig: {Staging: true, ContinuousDeploymentPolicyId: other}}
    Canary:
      type: AWS::CloudFront::ContinuousDeploymentPolicy
      declared: {ContinuousDeploymentPolicyConfig: {StagingDistributionDnsNames: [d1.cloudfront.net]}}
  expect: [potential Cdn.DistributionConfig.ContinuousDeploymentPolicyId medium]

- name: a traffic split comes back in both spellings
  resources:
    Canary:
      type: AWS::CloudFront::ContinuousDeploymentPolicy
      declared: {ContinuousDeploymentPolicyConfig: {Type: SingleWeight, SingleWeightPolicyConfig: {Weight: 0.1}}}
      live: {ContinuousDeploymentPolicyConfig: {Type: SingleWeight, SingleWeightPolicyConfig: {Weight: 0.1}, TrafficConfig: {Type: SingleWeight, SingleWeightConfig: {Weight: 0.1}}}}
  expect: []
