- name: a search string comes back in both forms, and a header in lower case
  resources:
    Acl:
      type: AWS::WAFv2::WebACL
      declared: {Rules: [{Name: bots, Statement: {NotStatement: {Statement: {ByteMatchStatement: {SearchStringBase64: Y3VybA==, FieldToMatch: {SingleHeader: {Name: X-Agent}}}}}}}]}
      live: {Rules: [{Name: bots, Statement: {NotStatement: {Statement: {ByteMatchStatement: {SearchString: curl, SearchStringBase64: Y3VybA==, FieldToMatch: {SingleHeader: {Name: x-agent}}}}}}}]}
  expect: []

- name: another search string is drift
  resources:
    Acl:
      type: AWS::WAFv2::WebACL
      declared: {Rules: [{Name: bots, Statement: {NotStatement: {Statement: {ByteMatchStatement: {SearchStringBase64: Y3VybA==, FieldToMatch: {SingleHeader: {Name: X-Agent}}}}}}}]}
      live: {Rules: [{Name: bots, Statement: {NotStatement: {Statement: {ByteMatchStatement: {SearchString: wget, SearchStringBase64: d2dldA==, FieldToMatch: {SingleHeader: {Name: x-agent}}}}}}}]}
  expect: [declared Acl.Rules.0.Statement.NotStatement.Statement.ByteMatchStatement.SearchStringBase64 high]

- name: Shield Advanced adds its mitigation rule
  resources:
    Acl:
      type: AWS::WAFv2::WebACL
      declared: {Rules: [{Name: bots, Priority: 1}]}
      live: {Rules: [{Name: bots, Priority: 1}, &shield {Name: ShieldMitigationRuleGroup_1, Priority: 10000000, OverrideAction: {None: {}}, Statement: {RuleGroupReferenceStatement: {Arn: "arn:aws:wafv2:eu-west-1:444455556666:regional/rulegroup/ShieldMitigationRuleGroup_111122223333_1/a"}}}]}
  expect: []

- name: another rule under Shield's name is drift
  resources:
    Acl:
      type: AWS::WAFv2::WebACL
      declared: {Rules: [{Name: bots, Priority: 1}]}
      live: {Rules: [{Name: bots, Priority: 1}, {Name: ShieldMitigationRuleGroup_1, Priority: 0, Action: {Allow: {}}}]}
  expect: [declared Acl.Rules high]

- name: Shield's rule is drift once it only counts, or uses a group that was not made for this account
  resources:
    Counting:
      type: AWS::WAFv2::WebACL
      declared: {Rules: [{Name: bots, Priority: 1}]}
      live: {Rules: [{Name: bots, Priority: 1}, {<<: *shield, OverrideAction: {Count: {}}}]}
    Borrowed:
      type: AWS::WAFv2::WebACL
      declared: {Rules: [{Name: bots, Priority: 1}]}
      live: {Rules: [{Name: bots, Priority: 1}, {<<: *shield, Statement: {RuleGroupReferenceStatement: {Arn: "arn:aws:wafv2:eu-west-1:111122223333:regional/rulegroup/ShieldMitigationRuleGroup/a"}}}]}
  expect: [declared Counting.Rules high, declared Borrowed.Rules high]
