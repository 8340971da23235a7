- name: health checks use the listener's first port
  resources:
    Plain:
      type: AWS::GlobalAccelerator::EndpointGroup
      declared: {ListenerArn: listener}
      live: {ListenerArn: listener, HealthCheckPort: 8443}
    Edited:
      type: AWS::GlobalAccelerator::EndpointGroup
      declared: {ListenerArn: listener}
      live: {ListenerArn: listener, HealthCheckPort: 9000}
    Listener:
      type: AWS::GlobalAccelerator::Listener
      declared: {PortRanges: [{FromPort: 8443, ToPort: 8443}, {FromPort: 9000, ToPort: 9000}]}
      live: {PortRanges: [{FromPort: 8443, ToPort: 8443}, {FromPort: 9000, ToPort: 9000}]}
  expect: [potential Edited.HealthCheckPort medium]
