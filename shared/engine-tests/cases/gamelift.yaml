- name: a fleet with a scaling policy moves within its range
  resources:
    Scaled:
      type: AWS::GameLift::Fleet
      declared:
        Locations: [{Location: us-east-1, LocationCapacity: {DesiredEC2Instances: 1, MinSize: 1, MaxSize: 5}}]
        ScalingPolicies: [{Name: spare}]
      live:
        Locations:
          - {Location: eu-west-1, LocationCapacity: {DesiredEC2Instances: 1, MinSize: 0, MaxSize: 1}}
          - {Location: us-east-1, LocationCapacity: {DesiredEC2Instances: 4, MinSize: 1, MaxSize: 5}}
        ScalingPolicies: [{Name: spare, Status: ACTIVE, Location: eu-west-1}]
    Fixed: {type: AWS::GameLift::Fleet, declared: {DesiredEC2Instances: 1, MaxSize: 5}, live: {DesiredEC2Instances: 4, MaxSize: 5}}
  expect: [declared Fixed.DesiredEC2Instances medium]

- name: a container fleet opens its own ports alone
  resources:
    Fresh: {type: AWS::GameLift::ContainerFleet, declared: {}, live: {InstanceInboundPermissions: [&own {FromPort: 4192, ToPort: 4200, Protocol: UDP, IpRange: 0.0.0.0/0}]}}
    Opened: {type: AWS::GameLift::ContainerFleet, declared: {}, live: {InstanceInboundPermissions: [*own, {FromPort: 22, ToPort: 22, Protocol: TCP, IpRange: 0.0.0.0/0}]}}
  expect: [potential Opened.InstanceInboundPermissions high]

- name: GameLift opens only the ports that it worked out, and only where none are declared
  resources:
    Own:
      type: AWS::GameLift::ContainerFleet
      live: {InstanceConnectionPortRange: &range {FromPort: 4192, ToPort: 4200}, InstanceInboundPermissions: [&open {FromPort: 4192, ToPort: 4200, Protocol: UDP, IpRange: 0.0.0.0/0}]}
    Widened:
      type: AWS::GameLift::ContainerFleet
      live: {InstanceConnectionPortRange: *range, InstanceInboundPermissions: [{<<: *open, ToPort: 60000}]}
    Declared:
      type: AWS::GameLift::ContainerFleet
      declared: {InstanceInboundPermissions: [&office {<<: *open, IpRange: 10.0.0.0/8}]}
      live: {InstanceConnectionPortRange: *range, InstanceInboundPermissions: [*office, *open]}
  expect: [potential Widened.InstanceInboundPermissions high, declared Declared.InstanceInboundPermissions high]
