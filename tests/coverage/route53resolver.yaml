- name: revert updates only the firewall rule that changed, and keeps its name
  covers: [writer AWS::Route53Resolver::FirewallRuleGroup FirewallRules.*.Action]
  resources:
    Group:
      type: AWS::Route53Resolver::FirewallRuleGroup
      id: rslvr-frg-1
      declared: &declared
        FirewallRules:
          - &allow {Priority: 1, FirewallDomainListId: rslvr-fdl-1, Action: ALLOW}
          - &block {Priority: 2, FirewallDomainListId: rslvr-fdl-2, Qtype: A, Action: BLOCK, BlockResponse: NXDOMAIN}
      live: {FirewallRules: [*allow, &alert {Priority: 2, FirewallDomainListId: rslvr-fdl-2, Qtype: A, Action: ALERT}]}
  steps:
    - expect: [declared Group.FirewallRules.1.Action, declared Group.FirewallRules.1.BlockResponse]
    - answers:
        - {call: route53resolver:ListFirewallRules, output: {FirewallRules: [*allow, {<<: *alert, Name: malware}]}}
        - {call: route53resolver:UpdateFirewallRule, input: {<<: *block, FirewallRuleGroupId: rslvr-frg-1, Name: malware}, output: {}}
        - {call: route53resolver:UpdateFirewallRule, error: ValidationException}
      revert: true
    - {resources: {Group: {live: *declared}}, expect: []}
