- name: the default health check is TCP to a listener's instance port
  resources:
    Web:
      type: AWS::ElasticLoadBalancing::LoadBalancer
      declared: {Listeners: [{LoadBalancerPort: '80', InstancePort: '8080', Protocol: http}]}
      live: {Listeners: [{LoadBalancerPort: '80', InstancePort: '8080', Protocol: HTTP, InstanceProtocol: HTTP}], HealthCheck: {Target: 'TCP:8080', HealthyThreshold: '10'}}
    Moved:
      type: AWS::ElasticLoadBalancing::LoadBalancer
      declared: {Listeners: [{LoadBalancerPort: '80', InstancePort: '8080', Protocol: http}]}
      live: {Listeners: [{LoadBalancerPort: '80', InstancePort: '8080', Protocol: http}], HealthCheck: {Target: 'TCP:22'}}
  expect: [potential Moved.HealthCheck medium]

- name: a reference to a predefined policy brings its ciphers
  resources:
    Ref:
      type: AWS::ElasticLoadBalancing::LoadBalancer
      declared: {Policies: [{PolicyName: tls, Attributes: [{Name: Reference-Security-Policy, Value: ELBSecurityPolicy-TLS-1-2-2017-01}]}]}
      live: {Policies: [{PolicyName: tls, Attributes: [{Name: Reference-Security-Policy, Value: ELBSecurityPolicy-TLS-1-2-2017-01}, {Name: AES128-SHA256, Value: 'true'}]}]}
    Own:
      type: AWS::ElasticLoadBalancing::LoadBalancer
      declared: {Policies: [{PolicyName: tls, Attributes: [{Name: AES128-SHA256, Value: 'true'}]}]}
      live: {Policies: [{PolicyName: tls, Attributes: [{Name: AES128-SHA256, Value: 'true'}, {Name: Protocol-SSLv3, Value: 'true'}]}]}
  expect: ['potential Own.Policies[tls].Attributes[Protocol-SSLv3] medium']
