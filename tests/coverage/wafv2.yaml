- name: a web ACL's rules and actions are put back
  covers: [writer AWS::WAFv2::WebACL Rules]
  setup:
    - as: acl
      call: wafv2:CreateWebACL
      input:
        Name: ${unique}
        Scope: REGIONAL
        DefaultAction: {Block: {}}
        VisibilityConfig: &seen {SampledRequestsEnabled: true, CloudWatchMetricsEnabled: true, MetricName: shop}
        Rules:
          - &text
            Name: text
            Priority: 0
            Action: {Allow: {}}
            VisibilityConfig: *seen
            Statement:
              ByteMatchStatement: &match
                SearchString: sésame
                FieldToMatch: {UriPath: {}}
                PositionalConstraint: CONTAINS
                TextTransformations: [{Priority: 0, Type: NONE}]
          - &coded {<<: *text, Name: coded, Priority: 1, Statement: {NotStatement: {Statement: {ByteMatchStatement: {<<: *match, SearchString: open}}}}}
          - &listed
            <<: *text
            Name: listed
            Priority: 2
            Statement: {IPSetReferenceStatement: {ARN: &set "arn:aws:wafv2:${region}:${account}:regional/ipset/office/1"}}
          - &kept {<<: *text, Name: kept, Priority: 3}
          - &header {<<: *text, Name: header, Priority: 4, Statement: {ByteMatchStatement: {<<: *match, FieldToMatch: {SingleHeader: {Name: x-key}}}}}
  resources:
    Acl:
      type: AWS::WAFv2::WebACL
      id: ${unique}|${acl.Summary.Id}|REGIONAL
      declared:
        Name: ${unique}
        Scope: REGIONAL
        DefaultAction: {Block: {}}
        VisibilityConfig: *seen
        Rules:
          - *text
          - <<: *coded
            Statement:
              NotStatement:
                Statement:
                  ByteMatchStatement:
                    SearchStringBase64: b3Blbg==
                    FieldToMatch: {UriPath: {}}
                    PositionalConstraint: CONTAINS
                    TextTransformations: [{Priority: 0, Type: NONE}]
          - {<<: *listed, Statement: {IPSetReferenceStatement: {Arn: *set}}}
          - *kept
          - *header
  steps:
    - {record: true, expect: []}
    - calls:
        - call: wafv2:UpdateWebACL
          input: &update
            Name: ${unique}
            Scope: REGIONAL
            Id: ${acl.Summary.Id}
            LockToken: ${acl.Summary.LockToken}
            DefaultAction: {Allow: {}}
            VisibilityConfig: {<<: *seen, SampledRequestsEnabled: false}
            Rules:
              - {<<: *text, Statement: {ByteMatchStatement: {<<: *match, SearchString: other}}}
              - {<<: *coded, Statement: {NotStatement: {Statement: {ByteMatchStatement: {<<: *match, SearchString: shut}}}}}
              - *listed
              - *kept
              - *header
      expect:
        - declared Acl.DefaultAction
        - declared Acl.Rules.0.Statement.ByteMatchStatement.SearchString
        - declared Acl.Rules.1.Statement.NotStatement.Statement.ByteMatchStatement.SearchStringBase64
        - declared Acl.VisibilityConfig.SampledRequestsEnabled
        - undeclared Acl.Rules[coded].Statement.NotStatement.Statement.ByteMatchStatement.SearchString
        - undeclared Acl.Rules[text].Statement.ByteMatchStatement.SearchStringBase64
    - {revert: true, expect: []}
    - calls:
        - {as: now, call: wafv2:GetWebACL, input: {Name: "${unique}", Scope: REGIONAL, Id: "${acl.Summary.Id}"}}
        - call: wafv2:UpdateWebACL
          input:
            <<: *update
            LockToken: ${now.LockToken}
            DefaultAction: {Block: {}}
            VisibilityConfig: *seen
            Rules:
              - {<<: *text, Action: {Count: {}}}
              - {<<: *coded, Statement: {GeoMatchStatement: {CountryCodes: [FR]}}}
              - *kept
              - {<<: *header, Statement: {ByteMatchStatement: *match}}
              - {<<: *text, Name: extra, Priority: 9}
      expect: [declared Acl.Rules]
    - {revert: true, expect: []}
