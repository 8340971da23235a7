- name: a certificate is adopted
  setup:
    - call: acm:RequestCertificate
      as: certificate
      input: {DomainName: example.com, SubjectAlternativeNames: [example.com, www.example.com], ValidationMethod: DNS, Tags: [{Key: team, Value: web}]}
  adopts: ["aws_acm_certificate ${certificate.CertificateArn}"]
  edits:
    - calls: [{call: acm:AddTagsToCertificate, input: {CertificateArn: "${certificate.CertificateArn}", Tags: [{Key: team, Value: data}]}}]
      expect: ["drifted aws_acm_certificate ${certificate.CertificateArn} tags.team"]

- name: WAF's sets are adopted, with where a web ACL applies and logs
  setup:
    - {call: wafv2:CreateIPSet, input: &office {Name: office, Scope: REGIONAL, IPAddressVersion: IPV4, Addresses: [192.0.2.0/24]}, as: addresses}
    - {call: wafv2:CreateRegexPatternSet, input: {Name: paths, Scope: CLOUDFRONT, RegularExpressionList: [{RegexString: ^/admin}, {RegexString: ^/debug}]}, as: patterns}
    - call: wafv2:CreateWebACL
      as: acl
      input: {Name: front, Scope: REGIONAL, DefaultAction: {Allow: {}}, VisibilityConfig: {SampledRequestsEnabled: false, CloudWatchMetricsEnabled: false, MetricName: front}}
    - {call: wafv2:AssociateWebACL, input: {WebACLArn: &acl "${acl.Summary.ARN}", ResourceArn: "arn:aws:apigateway:${region}::/restapis/rest01/stages/prod"}}
  answers:
    - call: wafv2:GetLoggingConfiguration
      output:
        LoggingConfiguration: &logging
          ResourceArn: *acl
          LogDestinationConfigs: ["arn:aws:logs:${region}:${account}:log-group:aws-waf-logs-front"]
          RedactedFields: [&header {SingleHeader: {Name: authorization}}, {QueryString: {}}]
          LoggingFilter: {DefaultBehavior: DROP, Filters: [{Behavior: KEEP, Requirement: MEETS_ANY, Conditions: [{ActionCondition: {Action: BLOCK}}]}]}
  models:
    - {type: AWS::WAFv2::IPSet, identifier: &addresses "office|${addresses.Summary.Id}|REGIONAL", live: {<<: *office, Id: "${addresses.Summary.Id}", Description: ""}}
    - type: AWS::WAFv2::RegexPatternSet
      identifier: &patterns paths|${patterns.Summary.Id}|CLOUDFRONT
      live: &paths {Name: paths, Id: "${patterns.Summary.Id}", Scope: CLOUDFRONT, RegularExpressionList: [^/debug, ^/admin]}
    - {type: AWS::WAFv2::LoggingConfiguration, identifier: *acl, live: *logging}
    - type: AWS::WAFv2::WebACL
      identifier: &front front|${acl.Summary.Id}|REGIONAL
      live: &open {Name: front, Id: "${acl.Summary.Id}", Arn: *acl, Scope: REGIONAL, DefaultAction: {Allow: {}}, VisibilityConfig: {SampledRequestsEnabled: false, CloudWatchMetricsEnabled: false, MetricName: front}}
  adopts:
    - aws_wafv2_web_acl ${acl.Summary.Id}
    - aws_wafv2_ip_set ${addresses.Summary.Id}
    - aws_wafv2_regex_pattern_set ${patterns.Summary.Id}
    - aws_wafv2_web_acl_logging_configuration ${acl.Summary.ARN}
    - aws_wafv2_web_acl_association ${acl.Summary.ARN},arn:aws:apigateway:${region}::/restapis/rest01/stages/prod
  edits:
    - models:
        - {type: AWS::WAFv2::IPSet, identifier: *addresses, live: {<<: *office, Id: "${addresses.Summary.Id}", Addresses: [192.0.2.0/24, 198.51.100.0/24]}}
        - {type: AWS::WAFv2::WebACL, identifier: *front, live: {<<: *open, DefaultAction: {Block: {}}}}
        - {type: AWS::WAFv2::RegexPatternSet, identifier: *patterns, live: {<<: *paths, RegularExpressionList: [^/admin]}}
        - {type: AWS::WAFv2::LoggingConfiguration, identifier: *acl, live: {<<: *logging, RedactedFields: [*header]}}
      expect:
        - drifted aws_wafv2_web_acl ${acl.Summary.Id} default_action.allow
        - drifted aws_wafv2_web_acl ${acl.Summary.Id} default_action.block
        - drifted aws_wafv2_ip_set ${addresses.Summary.Id} addresses
        - drifted aws_wafv2_regex_pattern_set ${patterns.Summary.Id} regular_expression
        - drifted aws_wafv2_web_acl_logging_configuration ${acl.Summary.ARN} redacted_fields

- name: CloudFront's policies are adopted
  setup:
    - call: cloudfront:CreateOriginRequestPolicy
      as: request
      input:
        OriginRequestPolicyConfig: &forwarded
          Name: country
          HeadersConfig: {HeaderBehavior: whitelist, Headers: {Quantity: 1, Items: [CloudFront-Viewer-Country]}}
          CookiesConfig: {CookieBehavior: none}
          QueryStringsConfig: {QueryStringBehavior: all}
    - call: cloudfront:CreateResponseHeadersPolicy
      as: response
      input:
        ResponseHeadersPolicyConfig:
          Name: strict
          CorsConfig:
            AccessControlAllowCredentials: false
            OriginOverride: true
            AccessControlAllowHeaders: {Quantity: 1, Items: ["*"]}
            AccessControlAllowMethods: {Quantity: 1, Items: [GET]}
            AccessControlAllowOrigins: {Quantity: 1, Items: ["https://example.com"]}
          CustomHeadersConfig: {Quantity: 1, Items: &custom [{Header: x-team, Value: web, Override: false}]}
          RemoveHeadersConfig: {Quantity: 1, Items: &removed [{Header: Server}]}
          SecurityHeadersConfig: &security {ContentTypeOptions: {Override: false}, FrameOptions: {FrameOption: DENY, Override: true}}
  models:
    - type: AWS::CloudFront::OriginRequestPolicy
      identifier: &request ${request.OriginRequestPolicy.Id}
      live: {Id: *request, OriginRequestPolicyConfig: &country {<<: *forwarded, HeadersConfig: {HeaderBehavior: whitelist, Headers: [CloudFront-Viewer-Country]}}}
    - type: AWS::CloudFront::ResponseHeadersPolicy
      identifier: &response ${response.ResponseHeadersPolicy.Id}
      live:
        Id: *response
        ResponseHeadersPolicyConfig: &strict
          Name: strict
          CorsConfig:
            AccessControlAllowCredentials: false
            OriginOverride: true
            AccessControlAllowHeaders: {Items: ["*"]}
            AccessControlAllowMethods: {Items: [GET]}
            AccessControlAllowOrigins: {Items: ["https://example.com"]}
            AccessControlExposeHeaders: {Items: []}
          CustomHeadersConfig: {Items: *custom}
          RemoveHeadersConfig: {Items: *removed}
          SecurityHeadersConfig: {<<: *security, ContentSecurityPolicy: {}}
  adopts:
    - aws_cloudfront_origin_request_policy ${request.OriginRequestPolicy.Id}
    - aws_cloudfront_response_headers_policy ${response.ResponseHeadersPolicy.Id}
  edits:
    - models:
        - {type: AWS::CloudFront::OriginRequestPolicy, identifier: *request, live: {Id: *request, OriginRequestPolicyConfig: {<<: *country, CookiesConfig: {CookieBehavior: all}}}}
        - type: AWS::CloudFront::ResponseHeadersPolicy
          identifier: *response
          live: {Id: *response, ResponseHeadersPolicyConfig: {<<: *strict, SecurityHeadersConfig: {<<: *security, FrameOptions: {}}}}
      expect:
        - drifted aws_cloudfront_origin_request_policy ${request.OriginRequestPolicy.Id} cookies_config.cookie_behavior
        - drifted aws_cloudfront_response_headers_policy ${response.ResponseHeadersPolicy.Id} security_headers_config.frame_options

- name: CloudFront's keys, a store and a log configuration are adopted
  setup:
    - call: cloudfront:CreatePublicKey
      as: key
      input: {PublicKeyConfig: &key {CallerReference: first, Name: signer, EncodedKey: "-----BEGIN PUBLIC KEY-----\nMIIBIjANBgkq\n-----END PUBLIC KEY-----\n"}}
    - {call: cloudfront:CreateKeyGroup, input: {KeyGroupConfig: &group {Name: signers, Items: ["${key.PublicKey.Id}"]}}, as: group}
    - {call: cloudfront:CreateKeyValueStore, input: &store {Name: redirects, Comment: Old paths}}
  answers:
    - call: cloudfront:GetRealtimeLogConfig
      output:
        RealtimeLogConfig:
          ARN: &log arn:aws:cloudfront::${account}:realtime-log-config/hits
          <<: &hits {Name: hits, SamplingRate: 5, Fields: [timestamp, c-ip]}
          EndPoints: [{StreamType: Kinesis, KinesisStreamConfig: {RoleARN: &role "arn:aws:iam::${account}:role/hits", StreamARN: &stream "arn:aws:kinesis:${region}:${account}:stream/hits"}}]
  models:
    - {type: AWS::CloudFront::PublicKey, identifier: "${key.PublicKey.Id}", live: {Id: "${key.PublicKey.Id}", PublicKeyConfig: *key}}
    - {type: AWS::CloudFront::KeyGroup, identifier: &signers "${group.KeyGroup.Id}", live: {Id: *signers, KeyGroupConfig: *group}}
    - {type: AWS::CloudFront::KeyValueStore, identifier: redirects, live: *store}
    - type: AWS::CloudFront::RealtimeLogConfig
      identifier: *log
      live: {<<: *hits, Arn: *log, EndPoints: [{StreamType: Kinesis, KinesisStreamConfig: {RoleArn: *role, StreamArn: *stream}}]}
  adopts:
    - aws_cloudfront_public_key ${key.PublicKey.Id}
    - aws_cloudfront_key_group ${group.KeyGroup.Id}
    - aws_cloudfront_key_value_store redirects
    - aws_cloudfront_realtime_log_config arn:aws:cloudfront::${account}:realtime-log-config/hits
  edits:
    - models: [{type: AWS::CloudFront::KeyGroup, identifier: *signers, live: {Id: *signers, KeyGroupConfig: {<<: *group, Items: [KX4VML2AW8WAW]}}}]
      expect: ["drifted aws_cloudfront_key_group ${group.KeyGroup.Id} items"]
