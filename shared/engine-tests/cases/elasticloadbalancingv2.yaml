- name: cross-zone balancing is on by default only for an application load balancer
  resources:
    App:
      type: AWS::ElasticLoadBalancingV2::LoadBalancer
      declared: {}
      live: {LoadBalancerAttributes: [{Key: load_balancing.cross_zone.enabled, Value: 'true'}]}
    Net:
      type: AWS::ElasticLoadBalancingV2::LoadBalancer
      declared: {Type: network}
      live: {Type: network, LoadBalancerAttributes: [{Key: load_balancing.cross_zone.enabled, Value: 'true'}]}
  expect: ['potential Net.LoadBalancerAttributes[load_balancing.cross_zone.enabled] medium']

- name: an internal load balancer blocks the internet gateway
  resources:
    Shut:
      type: AWS::ElasticLoadBalancingV2::LoadBalancer
      declared: {Scheme: internal}
      live: {Scheme: internal, LoadBalancerAttributes: [{Key: ipv6.deny_all_igw_traffic, Value: 'true'}]}
    Open:
      type: AWS::ElasticLoadBalancingV2::LoadBalancer
      declared: {Scheme: internal}
      live: {Scheme: internal, LoadBalancerAttributes: [{Key: ipv6.deny_all_igw_traffic, Value: 'false'}]}
  expect: ['potential Open.LoadBalancerAttributes[ipv6.deny_all_igw_traffic] high']

- name: switching off deletion protection is serious
  resources:
    Edge:
      type: AWS::ElasticLoadBalancingV2::LoadBalancer
      declared: {LoadBalancerAttributes: [{Key: deletion_protection.enabled, Value: 'true'}]}
      live: {LoadBalancerAttributes: [{Key: deletion_protection.enabled, Value: 'false'}]}
  expect: [declared Edge.LoadBalancerAttributes high]

- name: subnet mappings repeat the subnets and nothing more
  resources:
    Edge:
      type: AWS::ElasticLoadBalancingV2::LoadBalancer
      declared: {Subnets: [subnet-0a]}
      live: {Subnets: [subnet-0a], SubnetMappings: [{SubnetId: subnet-0a}]}
    Mapped:
      type: AWS::ElasticLoadBalancingV2::LoadBalancer
      declared: {SubnetMappings: [{SubnetId: subnet-0a}]}
      live: {SubnetMappings: [{SubnetId: subnet-0a}], Subnets: [subnet-0a]}
    Pinned:
      type: AWS::ElasticLoadBalancingV2::LoadBalancer
      declared: {Subnets: [subnet-0a]}
      live: {Subnets: [subnet-0a], SubnetMappings: [{SubnetId: subnet-0a, AllocationId: eipalloc-0b}]}
  expect: [potential Pinned.SubnetMappings medium]

- name: health check defaults follow the kind of target group
  resources:
    Fn:
      type: AWS::ElasticLoadBalancingV2::TargetGroup
      declared: {TargetType: lambda}
      live: {TargetType: lambda, HealthCheckEnabled: false, HealthCheckIntervalSeconds: 35, HealthCheckTimeoutSeconds: 30, Matcher: {HttpCode: '200'}}
    Grpc:
      type: AWS::ElasticLoadBalancingV2::TargetGroup
      declared: {Protocol: HTTP, ProtocolVersion: GRPC}
      live: {Protocol: HTTP, ProtocolVersion: GRPC, HealthCheckPath: /AWS.ALB/healthcheck, Matcher: {GrpcCode: '12'}}
    Tcp:
      type: AWS::ElasticLoadBalancingV2::TargetGroup
      declared: {Protocol: TCP, HealthCheckProtocol: HTTP}
      live: {Protocol: TCP, HealthCheckProtocol: HTTP, HealthCheckTimeoutSeconds: 6, Matcher: {HttpCode: 200-399}}
  expect: []

- name: another kind's defaults are reported
  resources:
    Web:
      type: AWS::ElasticLoadBalancingV2::TargetGroup
      declared: {Protocol: HTTP}
      live: {Protocol: HTTP, HealthCheckIntervalSeconds: 35, Matcher: {HttpCode: 200-399}}
  expect: [potential Web.HealthCheckIntervalSeconds medium, potential Web.Matcher medium]

- name: client addresses are preserved except for TCP to IP targets
  resources:
    Pods:
      type: AWS::ElasticLoadBalancingV2::TargetGroup
      declared: {Protocol: TCP, TargetType: ip}
      live: {Protocol: TCP, TargetType: ip, TargetGroupAttributes: [{Key: preserve_client_ip.enabled, Value: 'false'}]}
    Hosts:
      type: AWS::ElasticLoadBalancingV2::TargetGroup
      declared: {Protocol: TCP}
      live: {Protocol: TCP, TargetGroupAttributes: [{Key: preserve_client_ip.enabled, Value: 'false'}]}
  expect: ['potential Hosts.TargetGroupAttributes[preserve_client_ip.enabled] medium']

- name: a forward action comes back in both forms
  resources:
    Short:
      type: AWS::ElasticLoadBalancingV2::Listener
      declared: {DefaultActions: [{Type: forward, TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071'}]}
      live: {DefaultActions: [{Type: forward, TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071', ForwardConfig: {TargetGroups: [{TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071', Weight: 1}]}}]}
    Long:
      type: AWS::ElasticLoadBalancingV2::Listener
      declared: {DefaultActions: [{Type: forward, ForwardConfig: {TargetGroups: [{TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071', Weight: 1}]}}]}
      live: {DefaultActions: [{Type: forward, TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071', ForwardConfig: {TargetGroups: [{TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071', Weight: 1}]}}]}
    Split:
      type: AWS::ElasticLoadBalancingV2::Listener
      declared: {DefaultActions: [{Type: forward, TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071'}]}
      live: {DefaultActions: [{Type: forward, TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071', ForwardConfig: {TargetGroups: [{TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071', Weight: 1}, {TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/west/0a1b2c3d4e5f6071', Weight: 1}]}}]}
  expect: [potential Split.DefaultActions.0.ForwardConfig medium]

- name: a redirect keeps the parts that it does not name
  resources:
    Tls:
      type: AWS::ElasticLoadBalancingV2::Listener
      declared: {DefaultActions: [{Type: redirect, RedirectConfig: {Protocol: HTTPS, Port: '443', StatusCode: HTTP_301}}]}
      live: {DefaultActions: [{Type: redirect, RedirectConfig: {Protocol: HTTPS, Port: '443', StatusCode: HTTP_301, Host: '#{host}', Path: '/#{path}', Query: '#{query}'}}]}
    Away:
      type: AWS::ElasticLoadBalancingV2::Listener
      declared: {DefaultActions: [{Type: redirect, RedirectConfig: {Protocol: HTTPS, Port: '443', StatusCode: HTTP_301}}]}
      live: {DefaultActions: [{Type: redirect, RedirectConfig: {Protocol: HTTPS, Port: '443', StatusCode: HTTP_301, Host: elsewhere.test}}]}
  expect: [potential Away.DefaultActions.0.RedirectConfig.Host medium]

- name: a path condition comes back in both forms
  resources:
    Short:
      type: AWS::ElasticLoadBalancingV2::ListenerRule
      declared: {Conditions: [{Field: path-pattern, Values: [/cart]}]}
      live: {Conditions: [{Field: path-pattern, Values: [/cart], PathPatternConfig: {Values: [/cart]}}]}
    Long:
      type: AWS::ElasticLoadBalancingV2::ListenerRule
      declared: {Conditions: [{Field: path-pattern, PathPatternConfig: {Values: [/cart]}}]}
      live: {Conditions: [{Field: path-pattern, Values: [/cart], PathPatternConfig: {Values: [/cart]}}]}
    Wide:
      type: AWS::ElasticLoadBalancingV2::ListenerRule
      declared: {Conditions: [{Field: path-pattern, Values: [/cart]}]}
      live: {Conditions: [{Field: path-pattern, Values: [/*], PathPatternConfig: {Values: [/*]}}]}
  expect: [declared Wide.Conditions.0.Values medium]
