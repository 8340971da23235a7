- name: health checks are on by default only for HTTP1
  resources:
    Two:
      type: AWS::VpcLattice::TargetGroup
      declared: {Type: IP, Config: {ProtocolVersion: HTTP2}}
      live: {Type: IP, Config: {ProtocolVersion: HTTP2, HealthCheck: {Enabled: false, HealthyThresholdCount: 5}}}
    One:
      type: AWS::VpcLattice::TargetGroup
      declared: {Type: IP, Config: {ProtocolVersion: HTTP1}}
      live: {Type: IP, Config: {ProtocolVersion: HTTP1, HealthCheck: {Enabled: false, HealthyThresholdCount: 5}}}
  expect: [potential One.Config.HealthCheck medium]
