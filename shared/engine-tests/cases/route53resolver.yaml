- name: a rule's domain gains a final dot, and its target a port
  resources:
    Rule:
      type: AWS::Route53Resolver::ResolverRule
      declared: {DomainName: corp.test, TargetIps: [{Ip: 10.1.0.2}]}
      live: {DomainName: corp.test., TargetIps: [{Ip: 10.1.0.2, Port: "53", Protocol: Do53}]}
  expect: []

- name: a rule for another domain is drift
  resources:
    Rule:
      type: AWS::Route53Resolver::ResolverRule
      declared: {DomainName: corp.test, TargetIps: [{Ip: 10.1.0.2}]}
      live: {DomainName: lab.test., TargetIps: [{Ip: 10.1.0.2}]}
  expect: [declared Rule.DomainName medium]
