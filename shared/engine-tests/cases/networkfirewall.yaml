- name: a domain list is a set
  resources:
    Shuffled:
      type: AWS::NetworkFirewall::RuleGroup
      declared: {RuleGroup: {RulesSource: {RulesSourceList: {Targets: [a.example.com, b.example.com]}}}}
      live: {RuleGroup: {RulesSource: {RulesSourceList: {Targets: [b.example.com, a.example.com]}}}}
    Wider:
      type: AWS::NetworkFirewall::RuleGroup
      declared: {RuleGroup: {RulesSource: {RulesSourceList: {Targets: [a.example.com, b.example.com]}}}}
      live: {RuleGroup: {RulesSource: {RulesSourceList: {Targets: [a.example.com, b.example.com, c.example.com]}}}}
  expect: [declared Wider.RuleGroup.RulesSource.RulesSourceList.Targets high]
