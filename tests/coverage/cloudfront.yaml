- name: a distribution's changed values are laid over its configuration
  covers: [writer AWS::CloudFront::Distribution DistributionConfig.Aliases]
  setup:
    - as: made
      call: cloudfront:CreateDistribution
      input:
        DistributionConfig: &config
          CallerReference: ${unique}
          Comment: Shop
          Enabled: true
          Staging: false
          Aliases: {Quantity: 1, Items: [shop.example.com]}
          ViewerCertificate: {ACMCertificateArn: &certificate "arn:aws:acm:us-east-1:${account}:certificate/1", SSLSupportMethod: sni-only, MinimumProtocolVersion: TLSv1.2_2021}
          Origins:
            Quantity: 2
            Items:
              - &files {Id: files, DomainName: files.s3.amazonaws.com, S3OriginConfig: {OriginAccessIdentity: ""}, OriginAccessControlId: E1}
              - &api
                Id: api
                DomainName: api.example.com
                CustomHeaders: {Quantity: 1, Items: [{HeaderName: X-From, HeaderValue: cloudfront}]}
                CustomOriginConfig: {HTTPPort: 80, HTTPSPort: 443, OriginProtocolPolicy: https-only, OriginSslProtocols: {Quantity: 1, Items: [TLSv1.2]}}
          DefaultCacheBehavior: &cached {TargetOriginId: files, ViewerProtocolPolicy: https-only, CachePolicyId: policy-1}
          CacheBehaviors:
            Quantity: 2
            Items:
              - PathPattern: /api/*
                TargetOriginId: api
                ViewerProtocolPolicy: https-only
                MinTTL: 0
                ForwardedValues: {QueryString: true, Cookies: {Forward: none}, Headers: {Quantity: 1, Items: [Host]}}
                AllowedMethods: {Quantity: 3, Items: [GET, HEAD, OPTIONS], CachedMethods: {Quantity: 2, Items: [GET, HEAD]}}
              - &private {<<: *cached, PathPattern: /private/*, TrustedKeyGroups: {Enabled: true, Quantity: 1, Items: [keys]}}
          CustomErrorResponses: {Quantity: 1, Items: [{ErrorCode: 404, ResponseCode: "200", ResponsePagePath: /index.html}]}
          WebACLId: acl
  resources:
    Cdn:
      type: AWS::CloudFront::Distribution
      id: ${made.Distribution.Id}
      declared:
        DistributionConfig: &declared
          Comment: Shop
          Enabled: true
          Aliases: [shop.example.com]
          ViewerCertificate: {AcmCertificateArn: *certificate, SslSupportMethod: sni-only, MinimumProtocolVersion: TLSv1.2_2021}
          Origins:
            - {Id: files, DomainName: files.s3.amazonaws.com, S3OriginConfig: {}, OriginAccessControlId: E1}
            - Id: api
              DomainName: api.example.com
              OriginCustomHeaders: [{HeaderName: X-From, HeaderValue: cloudfront}]
              CustomOriginConfig: {OriginProtocolPolicy: https-only, OriginSSLProtocols: [TLSv1.2]}
          DefaultCacheBehavior: *cached
          CacheBehaviors:
            - PathPattern: /api/*
              TargetOriginId: api
              ViewerProtocolPolicy: https-only
              ForwardedValues: {QueryString: true, Headers: [Host]}
              AllowedMethods: [GET, HEAD, OPTIONS]
            - {<<: *private, TrustedKeyGroups: [keys]}
          CustomErrorResponses: [{ErrorCode: 404, ResponseCode: 200, ResponsePagePath: /index.html}]
          WebACLId: acl
  steps:
    - {record: true, expect: []}
    - name: values are changed and added
      calls:
        - call: cloudfront:UpdateDistribution
          input:
            Id: ${made.Distribution.Id}
            IfMatch: ${made.ETag}
            DistributionConfig:
              <<: *config
              Comment: by hand
              Enabled: false
              DefaultRootObject: admin.html
              HttpVersion: http3
              IsIPV6Enabled: false
              PriceClass: PriceClass_100
              Aliases: {Quantity: 2, Items: [shop.example.com, other.example.com]}
              Logging: {Enabled: true, Bucket: logs.s3.amazonaws.com, Prefix: cdn/, IncludeCookies: true}
              Restrictions: {GeoRestriction: {RestrictionType: blacklist, Quantity: 1, Items: [FR]}}
              Origins:
                Quantity: 2
                Items:
                  - {<<: *files, OriginPath: /old, OriginAccessControlId: ""}
                  - {<<: *api, CustomHeaders: {Quantity: 1, Items: [{HeaderName: X-From, HeaderValue: anyone}]}}
              OriginGroups:
                Quantity: 1
                Items:
                  - &group
                    Id: either
                    FailoverCriteria: {StatusCodes: {Quantity: 1, Items: [500]}}
                    Members: {Quantity: 2, Items: [{OriginId: files}, {OriginId: api}]}
              DefaultCacheBehavior:
                <<: *cached
                ViewerProtocolPolicy: allow-all
                Compress: true
                ResponseHeadersPolicyId: headers-1
                FunctionAssociations: {Quantity: 1, Items: [{EventType: viewer-request, FunctionARN: "arn:aws:cloudfront::${account}:function/spy"}]}
      expect:
        - declared Cdn.DistributionConfig.Aliases
        - declared Cdn.DistributionConfig.Comment
        - declared Cdn.DistributionConfig.DefaultCacheBehavior.ViewerProtocolPolicy
        - declared Cdn.DistributionConfig.Enabled
        - declared Cdn.DistributionConfig.Origins.0.OriginAccessControlId
        - declared Cdn.DistributionConfig.Origins.1.OriginCustomHeaders.0.HeaderValue
        - undeclared Cdn.DistributionConfig.DefaultCacheBehavior.Compress
        - undeclared Cdn.DistributionConfig.DefaultCacheBehavior.FunctionAssociations
        - undeclared Cdn.DistributionConfig.DefaultCacheBehavior.ResponseHeadersPolicyId
        - undeclared Cdn.DistributionConfig.DefaultRootObject
        - undeclared Cdn.DistributionConfig.HttpVersion
        - undeclared Cdn.DistributionConfig.IPV6Enabled
        - undeclared Cdn.DistributionConfig.Logging
        - undeclared Cdn.DistributionConfig.OriginGroups
        - undeclared Cdn.DistributionConfig.Origins[files].OriginPath
        - undeclared Cdn.DistributionConfig.PriceClass
        - undeclared Cdn.DistributionConfig.Restrictions
    - {revert: true, expect: []}
    - name: values are removed, and an origin is swapped for another
      calls:
        - {as: now, call: cloudfront:GetDistributionConfig, input: {Id: "${made.Distribution.Id}"}}
        - call: cloudfront:UpdateDistribution
          input:
            Id: ${made.Distribution.Id}
            IfMatch: ${now.ETag}
            DistributionConfig:
              <<: *config
              Aliases: {Quantity: 0}
              ViewerCertificate: {CloudFrontDefaultCertificate: true}
              Origins: {Quantity: 2, Items: [*files, {<<: *files, Id: extra}]}
              DefaultCacheBehavior: {TargetOriginId: files, ViewerProtocolPolicy: https-only, MinTTL: 0, ForwardedValues: {QueryString: false, Cookies: {Forward: none}}}
              CacheBehaviors: {Quantity: 1, Items: [{<<: *private, TrustedKeyGroups: {Enabled: false, Quantity: 0}}]}
              CustomErrorResponses: {Quantity: 0}
              WebACLId: ""
      expect:
        - undeclared Cdn.DistributionConfig.ViewerCertificate.MinimumProtocolVersion
        - declared Cdn.DistributionConfig.Aliases
        - declared Cdn.DistributionConfig.CacheBehaviors
        - declared Cdn.DistributionConfig.CustomErrorResponses
        - declared Cdn.DistributionConfig.DefaultCacheBehavior.CachePolicyId
        - declared Cdn.DistributionConfig.Origins
        - declared Cdn.DistributionConfig.ViewerCertificate.AcmCertificateArn
        - declared Cdn.DistributionConfig.ViewerCertificate.SslSupportMethod
        - declared Cdn.DistributionConfig.WebACLId
        - undeclared Cdn.DistributionConfig.ViewerCertificate.CloudFrontDefaultCertificate
    - {revert: true, expect: []}
    - name: the template asks for the default certificate, a log, a restriction and a group
      resources:
        Cdn:
          declared:
            DistributionConfig:
              <<: *declared
              ViewerCertificate: {CloudFrontDefaultCertificate: true}
              Logging: {Bucket: logs.s3.amazonaws.com}
              Restrictions: {GeoRestriction: {RestrictionType: whitelist, Locations: [DE]}}
              OriginGroups: {Quantity: 1, Items: [*group]}
      expect:
        - declared Cdn.DistributionConfig.Logging
        - declared Cdn.DistributionConfig.OriginGroups.Items
        - declared Cdn.DistributionConfig.OriginGroups.Quantity
        - declared Cdn.DistributionConfig.Restrictions
        - declared Cdn.DistributionConfig.ViewerCertificate.CloudFrontDefaultCertificate
        - skipped Cdn.DistributionConfig.ViewerCertificate.AcmCertificateArn
        - skipped Cdn.DistributionConfig.ViewerCertificate.MinimumProtocolVersion
        - skipped Cdn.DistributionConfig.ViewerCertificate.SslSupportMethod
        - potential Cdn.DistributionConfig.ViewerCertificate.AcmCertificateArn
        - potential Cdn.DistributionConfig.ViewerCertificate.MinimumProtocolVersion
        - potential Cdn.DistributionConfig.ViewerCertificate.SslSupportMethod
    - {revert: true, expect: []}
