- name: capacity moves within the declared sizes
  resources:
    Web:
      type: AWS::AutoScaling::AutoScalingGroup
      declared: {MinSize: '2', MaxSize: '6', DesiredCapacity: '2'}
      live: {MinSize: '2', MaxSize: '6', DesiredCapacity: '5'}
    Big:
      type: AWS::AutoScaling::AutoScalingGroup
      declared: {MinSize: '2', MaxSize: '6', DesiredCapacity: '2'}
      live: {MinSize: '2', MaxSize: '9', DesiredCapacity: '9'}
  expect: [declared Big.DesiredCapacity medium, declared Big.MaxSize medium]

- name: a scheduled action sets the sizes, and its start moves to the next run
  resources:
    Night:
      type: AWS::AutoScaling::ScheduledAction
      declared: {AutoScalingGroupName: web, MinSize: 0, MaxSize: 1, Recurrence: 0 20 * * *}
      recorded: {AutoScalingGroupName: web, MinSize: 0, MaxSize: 1, Recurrence: 0 20 * * *, StartTime: '2031-03-01T20:00:00Z'}
      live: {AutoScalingGroupName: web, MinSize: 0, MaxSize: 1, Recurrence: 0 20 * * *, StartTime: '2031-03-02T20:00:00Z'}
    Web:
      type: AWS::AutoScaling::AutoScalingGroup
      declared: {MinSize: '2', MaxSize: '6', DesiredCapacity: '2'}
      live: {MinSize: '0', MaxSize: '1', DesiredCapacity: '1'}
  expect: []

- name: a size that no scheduled action has is drift
  resources:
    Night:
      type: AWS::AutoScaling::ScheduledAction
      declared: {AutoScalingGroupName: web, MinSize: 0, MaxSize: 1, Recurrence: 0 20 * * *}
      recorded: {AutoScalingGroupName: web, MinSize: 0, MaxSize: 1, Recurrence: 0 20 * * *, StartTime: '2031-03-01T20:00:00Z'}
      live: {AutoScalingGroupName: web, MinSize: 0, MaxSize: 1, Recurrence: 0 20 * * *, StartTime: '2031-03-02T20:00:00Z'}
    Web:
      type: AWS::AutoScaling::AutoScalingGroup
      declared: {MinSize: '2', MaxSize: '6', DesiredCapacity: '2'}
      live: {MinSize: '2', MaxSize: '20', DesiredCapacity: '2'}
  expect: [declared Web.MaxSize medium]

- name: hooks from a sibling and from ECS are expected
  resources:
    Drain:
      type: AWS::AutoScaling::LifecycleHook
      declared: {AutoScalingGroupName: web, LifecycleTransition: 'autoscaling:EC2_INSTANCE_TERMINATING'}
    Web:
      type: AWS::AutoScaling::AutoScalingGroup
      declared: {}
      live: {LifecycleHookSpecificationList: [{LifecycleHookName: drain, LifecycleTransition: 'autoscaling:EC2_INSTANCE_TERMINATING', HeartbeatTimeout: 3600, DefaultResult: ABANDON}, {LifecycleHookName: ecs-managed-draining-termination-hook, LifecycleTransition: 'autoscaling:EC2_INSTANCE_TERMINATING', HeartbeatTimeout: 3600, DefaultResult: ABANDON}], Tags: [{Key: AmazonECSManaged, Value: '', PropagateAtLaunch: true}]}
  expect: []

- name: any other hook is reported
  resources:
    Drain:
      type: AWS::AutoScaling::LifecycleHook
      declared: {AutoScalingGroupName: web, LifecycleTransition: 'autoscaling:EC2_INSTANCE_TERMINATING'}
    Web:
      type: AWS::AutoScaling::AutoScalingGroup
      declared: {}
      live: {LifecycleHookSpecificationList: [{LifecycleHookName: drain, LifecycleTransition: 'autoscaling:EC2_INSTANCE_TERMINATING', HeartbeatTimeout: 3600, DefaultResult: ABANDON}, {LifecycleHookName: linger, LifecycleTransition: 'autoscaling:EC2_INSTANCE_TERMINATING', HeartbeatTimeout: 3600, DefaultResult: ABANDON}]}
  expect: [potential Web.LifecycleHookSpecificationList medium]

- name: target groups and traffic sources repeat each other
  resources:
    A:
      type: AWS::AutoScaling::AutoScalingGroup
      declared: {TargetGroupARNs: ['arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071']}
      live: {TargetGroupARNs: ['arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071'], TrafficSources: [{Identifier: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071', Type: elbv2}]}
    B:
      type: AWS::AutoScaling::AutoScalingGroup
      declared: {TrafficSources: [{Identifier: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071', Type: elbv2}]}
      live: {TrafficSources: [{Identifier: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071', Type: elbv2}], TargetGroupARNs: ['arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071']}
    East:
      type: AWS::ElasticLoadBalancingV2::TargetGroup
      id: arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071
      declared: {}
      live: {Targets: [{Id: i-0a1b2c3d}]}
  expect: []

- name: an attachment that the template lacks is reported
  resources:
    A:
      type: AWS::AutoScaling::AutoScalingGroup
      declared: {TargetGroupARNs: ['arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071']}
      live: {TargetGroupARNs: ['arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071'], TrafficSources: [{Identifier: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071', Type: elbv2}, {Identifier: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/west/0a1b2c3d4e5f6071', Type: elbv2}]}
    B:
      type: AWS::AutoScaling::AutoScalingGroup
      declared: {}
      live: {TargetGroupARNs: ['arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071']}
  expect: [potential A.TrafficSources medium, potential B.TargetGroupARNs medium]

- name: zones and the template name follow from what is declared
  resources:
    Web:
      type: AWS::AutoScaling::AutoScalingGroup
      declared: {VPCZoneIdentifier: [subnet-0a1b2c3d], LaunchTemplate: {LaunchTemplateId: lt-0a1b}}
      live: {VPCZoneIdentifier: [subnet-0a1b2c3d], LaunchTemplate: {LaunchTemplateId: lt-0a1b, LaunchTemplateName: fleet}, AvailabilityZones: [eu-west-1b]}
    Bare: {type: AWS::AutoScaling::AutoScalingGroup, declared: {}, live: {AvailabilityZones: [eu-west-1b]}}
  expect: [potential Bare.AvailabilityZones medium]
