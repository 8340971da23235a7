- name: a distribution is adopted with its access control, cache policy and function
  setup:
    - call: cloudfront:CreateOriginAccessControl
      as: control
      input: {OriginAccessControlConfig: &control {Name: files, SigningProtocol: sigv4, SigningBehavior: always, OriginAccessControlOriginType: s3}}
    - call: cloudfront:CreateCachePolicy
      as: policy
      input:
        CachePolicyConfig: &policy
          Name: pages
          MinTTL: 0
          DefaultTTL: 0
          MaxTTL: 600
          ParametersInCacheKeyAndForwardedToOrigin: &keys
            EnableAcceptEncodingGzip: true
            EnableAcceptEncodingBrotli: false
            HeadersConfig: {HeaderBehavior: none}
            CookiesConfig: {CookieBehavior: whitelist, Cookies: {Quantity: 2, Items: [session, language]}}
            QueryStringsConfig: {QueryStringBehavior: all}
    - call: cloudfront:CreateFunction
      as: function
      input: &function
        Name: rewrite
        FunctionConfig: {Comment: Rewrites, Runtime: cloudfront-js-2.0}
        FunctionCode: "function handler(event) {\n  return event.request; // café\n}\n"
    - {call: cloudfront:PublishFunction, input: {Name: rewrite, IfMatch: "${function.ETag}"}}
    - call: cloudfront:CreateDistribution
      as: made
      input:
        DistributionConfig: &config
          CallerReference: ${unique}
          Comment: Shop
          Enabled: true
          Staging: false
          HttpVersion: http2
          IsIPV6Enabled: false
          PriceClass: PriceClass_100
          WebACLId: arn:aws:wafv2:us-east-1:${account}:global/webacl/shop/1
          Aliases: {Quantity: 1, Items: [shop.example.com]}
          Logging: {Enabled: false, IncludeCookies: false, Bucket: "", Prefix: ""}
          ViewerCertificate: {CloudFrontDefaultCertificate: true, MinimumProtocolVersion: TLSv1}
          Restrictions: {GeoRestriction: {RestrictionType: whitelist, Quantity: 2, Items: [IE, FR]}}
          CustomErrorResponses: {Quantity: 1, Items: [{ErrorCode: 404, ResponseCode: "200", ResponsePagePath: /index.html, ErrorCachingMinTTL: 10}]}
          Origins:
            Quantity: 2
            Items:
              - &files
                <<: &origin {ConnectionAttempts: 3, ConnectionTimeout: 10, OriginPath: "", OriginShield: {Enabled: false}, CustomHeaders: {Quantity: 0}}
                Id: files
                DomainName: files.s3.amazonaws.com
                S3OriginConfig: {OriginAccessIdentity: ""}
                OriginAccessControlId: ${control.OriginAccessControl.Id}
              - &api
                <<: *origin
                Id: api
                DomainName: api.example.com
                OriginShield: {Enabled: true, OriginShieldRegion: eu-west-1}
                CustomOriginConfig:
                  {HTTPPort: 80, HTTPSPort: 443, OriginProtocolPolicy: https-only, OriginReadTimeout: 30, OriginKeepaliveTimeout: 5, OriginSslProtocols: {Quantity: 1, Items: [TLSv1.2]}}
          OriginGroups:
            Quantity: 1
            Items: [{Id: either, FailoverCriteria: {StatusCodes: {Quantity: 2, Items: [500, 502]}}, Members: {Quantity: 2, Items: [{OriginId: files}, {OriginId: api}]}}]
          DefaultCacheBehavior: &cached
            <<: &behavior
              ViewerProtocolPolicy: https-only
              AllowedMethods: {Quantity: 2, Items: [HEAD, GET], CachedMethods: {Quantity: 2, Items: [HEAD, GET]}}
              Compress: true
              GrpcConfig: {Enabled: false}
              TrustedKeyGroups: {Enabled: false, Quantity: 0}
              TrustedSigners: {Enabled: false, Quantity: 0}
            TargetOriginId: either
            CachePolicyId: ${policy.CachePolicy.Id}
          CacheBehaviors:
            Quantity: 1
            Items:
              - <<: *behavior
                PathPattern: /api/*
                TargetOriginId: api
                MinTTL: 0
                DefaultTTL: 0
                MaxTTL: 60
                ForwardedValues: {QueryString: false, Cookies: {Forward: none}, Headers: {Quantity: 1, Items: [Host]}, QueryStringCacheKeys: {Quantity: 0}}
                FunctionAssociations: {Quantity: 1, Items: [{EventType: viewer-request, FunctionARN: "${function.FunctionSummary.FunctionMetadata.FunctionARN}"}]}
  adopts:
    - aws_cloudfront_distribution ${made.Distribution.Id}
    - aws_cloudfront_origin_access_control ${control.OriginAccessControl.Id}
    - aws_cloudfront_cache_policy ${policy.CachePolicy.Id}
    - aws_cloudfront_function rewrite
  others: [unreported aws_cloudfront_cache_policy 658327ea-f89d-4fab-a63d-7e88639e58f6]
  edits:
    - calls:
        - call: cloudfront:UpdateDistribution
          input:
            Id: ${made.Distribution.Id}
            IfMatch: ${made.ETag}
            DistributionConfig:
              <<: *config
              WebACLId: ""
              IsIPV6Enabled: true
              DefaultCacheBehavior: {<<: *cached, ViewerProtocolPolicy: allow-all}
              Restrictions: {GeoRestriction: {RestrictionType: none, Quantity: 0}}
              Origins: {Quantity: 2, Items: [*files, {<<: *api, OriginShield: {Enabled: false}}]}
        - call: cloudfront:UpdateOriginAccessControl
          input: {Id: "${control.OriginAccessControl.Id}", IfMatch: "${control.ETag}", OriginAccessControlConfig: {<<: *control, SigningBehavior: never}}
        - call: cloudfront:UpdateCachePolicy
          input:
            Id: ${policy.CachePolicy.Id}
            IfMatch: ${policy.ETag}
            CachePolicyConfig:
              <<: *policy
              DefaultTTL: 60
              ParametersInCacheKeyAndForwardedToOrigin: {<<: *keys, CookiesConfig: {CookieBehavior: whitelist, Cookies: {Quantity: 1, Items: [language]}}}
        - {call: cloudfront:DescribeFunction, input: {Name: rewrite, Stage: DEVELOPMENT}, as: draft}
        - {call: cloudfront:UpdateFunction, input: {<<: *function, IfMatch: "${draft.ETag}", FunctionCode: "function handler(event) { return {statusCode: 403}; }"}}
      expect:
        - drifted aws_cloudfront_distribution ${made.Distribution.Id} origin
        - drifted aws_cloudfront_distribution ${made.Distribution.Id} web_acl_id
        - drifted aws_cloudfront_distribution ${made.Distribution.Id} is_ipv6_enabled
        - drifted aws_cloudfront_distribution ${made.Distribution.Id} default_cache_behavior.viewer_protocol_policy
        - drifted aws_cloudfront_distribution ${made.Distribution.Id} restrictions.geo_restriction.locations
        - drifted aws_cloudfront_distribution ${made.Distribution.Id} restrictions.geo_restriction.restriction_type
        - drifted aws_cloudfront_origin_access_control ${control.OriginAccessControl.Id} signing_behavior
        - drifted aws_cloudfront_cache_policy ${policy.CachePolicy.Id} default_ttl
        - drifted aws_cloudfront_cache_policy ${policy.CachePolicy.Id} parameters_in_cache_key_and_forwarded_to_origin.cookies_config.cookies.items
        - drifted aws_cloudfront_function rewrite code

- name: an origin's header is a variable, and a change to it or to the certificate's policy is drift
  setup:
    - call: cloudfront:CreateDistribution
      as: made
      input:
        DistributionConfig: &guarded
          CallerReference: ${unique}
          Comment: ""
          Enabled: true
          ViewerCertificate: &certificate {ACMCertificateArn: &arn "arn:aws:acm:us-east-1:${account}:certificate/1", SSLSupportMethod: sni-only, MinimumProtocolVersion: TLSv1.2_2021}
          Restrictions: {GeoRestriction: {RestrictionType: none, Quantity: 0}}
          Logging: {Enabled: true, IncludeCookies: false, Bucket: logs.s3.amazonaws.com, Prefix: ""}
          Origins: {Quantity: 1, Items: [{<<: *api, OriginShield: {Enabled: false}, CustomHeaders: {Quantity: 1, Items: [{HeaderName: X-From, HeaderValue: only-we-know}]}}]}
          DefaultCacheBehavior: {<<: *behavior, TargetOriginId: api, CachePolicyId: policy-1}
  adopts: ["aws_cloudfront_distribution ${made.Distribution.Id}"]
  variables: [only-we-know]
  state:
    - type: aws_cloudfront_distribution
      attributes:
        id: ${made.Distribution.Id}
        aliases: null
        comment: null
        enabled: true
        web_acl_id: ""
        custom_error_response: []
        ordered_cache_behavior: []
        origin_group: []
        logging_config: [{bucket: logs.s3.amazonaws.com, include_cookies: false, prefix: ""}]
        restrictions: [{geo_restriction: [{restriction_type: none, locations: []}]}]
        viewer_certificate: [{acm_certificate_arn: *arn, cloudfront_default_certificate: false, iam_certificate_id: "", ssl_support_method: sni-only, minimum_protocol_version: TLSv1.2_2021}]
        default_cache_behavior:
          - {allowed_methods: [GET, HEAD], cached_methods: [GET, HEAD], cache_policy_id: policy-1, compress: true, default_ttl: 0, max_ttl: 0, min_ttl: 0,
             forwarded_values: [], function_association: [], smooth_streaming: false, target_origin_id: api, trusted_signers: [], viewer_protocol_policy: https-only}
        origin:
          - origin_id: api
            domain_name: api.example.com
            origin_path: ""
            origin_shield: []
            s3_origin_config: []
            custom_header: [{name: X-From, value: only-we-know}]
            custom_origin_config:
              - {http_port: 80, https_port: 443, origin_keepalive_timeout: 5, origin_read_timeout: 30, origin_protocol_policy: https-only, origin_ssl_protocols: [TLSv1.2]}
  edits:
    - calls:
        - call: cloudfront:UpdateDistribution
          input:
            Id: ${made.Distribution.Id}
            IfMatch: ${made.ETag}
            DistributionConfig:
              <<: *guarded
              Logging: {Enabled: false, IncludeCookies: false, Bucket: "", Prefix: ""}
              ViewerCertificate: {<<: *certificate, MinimumProtocolVersion: TLSv1}
              Origins: {Quantity: 1, Items: [{<<: *api, OriginShield: {Enabled: false}, CustomHeaders: {Quantity: 1, Items: [{HeaderName: X-From, HeaderValue: now-they-know}]}}]}
      expect:
        - drifted aws_cloudfront_distribution ${made.Distribution.Id} origin
        - drifted aws_cloudfront_distribution ${made.Distribution.Id} logging_config
        - drifted aws_cloudfront_distribution ${made.Distribution.Id} viewer_certificate.minimum_protocol_version

- name: an origin access identity is adopted
  answers:
    - call: cloudfront:ListCloudFrontOriginAccessIdentities
      output: {CloudFrontOriginAccessIdentityList: {IsTruncated: false, Quantity: 1, Items: [{Id: E1OAI, S3CanonicalUserId: abc, Comment: Files}]}}
  adopts: [aws_cloudfront_origin_access_identity E1OAI]
  state:
    - type: aws_cloudfront_origin_access_identity
      attributes: {id: E1OAI, comment: Files, etag: E2, s3_canonical_user_id: abc, cloudfront_access_identity_path: origin-access-identity/cloudfront/E1OAI}
  edits:
    - answers:
        - call: cloudfront:ListCloudFrontOriginAccessIdentities
          output: {CloudFrontOriginAccessIdentityList: {IsTruncated: false, Quantity: 1, Items: [{Id: E1OAI, S3CanonicalUserId: abc, Comment: Logs}]}}
      expect: [drifted aws_cloudfront_origin_access_identity E1OAI comment]
