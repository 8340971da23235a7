- name: CodeDeploy and external controllers move the revision
  resources:
    A:
      type: AWS::ECS::Service
      declared: {DeploymentController: {Type: CODE_DEPLOY}, TaskDefinition: 'arn:aws:ecs:eu-west-1:111122223333:task-definition/cart:4'}
      live: {DeploymentController: {Type: CODE_DEPLOY}, TaskDefinition: 'arn:aws:ecs:eu-west-1:111122223333:task-definition/cart:19'}
    B:
      type: AWS::ECS::Service
      declared: {DeploymentController: {Type: EXTERNAL}, TaskDefinition: 'arn:aws:ecs:eu-west-1:111122223333:task-definition/cart:4'}
      live: {DeploymentController: {Type: EXTERNAL}, TaskDefinition: 'arn:aws:ecs:eu-west-1:111122223333:task-definition/cart:5'}
  expect: []

- name: another family is drift, and so is another revision under the ECS controller
  resources:
    A:
      type: AWS::ECS::Service
      declared: {DeploymentController: {Type: CODE_DEPLOY}, TaskDefinition: 'arn:aws:ecs:eu-west-1:111122223333:task-definition/cart:4'}
      live: {DeploymentController: {Type: CODE_DEPLOY}, TaskDefinition: 'arn:aws:ecs:eu-west-1:111122223333:task-definition/miner:4'}
    B:
      type: AWS::ECS::Service
      declared: {DeploymentController: {Type: ECS}, TaskDefinition: 'arn:aws:ecs:eu-west-1:111122223333:task-definition/cart:4'}
      live: {DeploymentController: {Type: ECS}, TaskDefinition: 'arn:aws:ecs:eu-west-1:111122223333:task-definition/cart:5'}
  expect: [declared A.TaskDefinition medium, declared B.TaskDefinition medium]

- name: role names come back as ARNs, with or without a path
  resources:
    Task:
      type: AWS::ECS::TaskDefinition
      declared: {TaskRoleArn: cart-task, ExecutionRoleArn: cart-exec}
      live: {TaskRoleArn: 'arn:aws:iam::111122223333:role/cart-task', ExecutionRoleArn: 'arn:aws:iam::111122223333:role/shop/cart-exec'}
  expect: []

- name: a role of another account or with a longer name is drift
  resources:
    Task:
      type: AWS::ECS::TaskDefinition
      declared: {TaskRoleArn: cart-task, ExecutionRoleArn: cart-exec}
      live: {TaskRoleArn: 'arn:aws:iam::999988887777:role/cart-task', ExecutionRoleArn: 'arn:aws:iam::111122223333:role/admin-cart-exec'}
  expect: [declared Task.TaskRoleArn high, declared Task.ExecutionRoleArn high]

- name: task sizes in vCPU and GB come back as numbers
  resources:
    Task: {type: AWS::ECS::TaskDefinition, declared: {Cpu: 0.5 vCPU, Memory: 2GB}, live: {Cpu: '512', Memory: '2048'}}
    Grown: {type: AWS::ECS::TaskDefinition, declared: {Memory: 2 GB}, live: {Memory: '4096'}}
  expect: [declared Grown.Memory medium]

- name: the host port follows the container port in awsvpc mode
  resources:
    Vpc:
      type: AWS::ECS::TaskDefinition
      declared: {NetworkMode: awsvpc, ContainerDefinitions: [{Name: web, PortMappings: [{ContainerPort: 8080}]}]}
      live: {NetworkMode: awsvpc, ContainerDefinitions: [{Name: web, PortMappings: [{ContainerPort: 8080, HostPort: 8080, Protocol: tcp}]}]}
    Odd:
      type: AWS::ECS::TaskDefinition
      declared: {NetworkMode: awsvpc, ContainerDefinitions: [{Name: web, PortMappings: [{ContainerPort: 8080}]}]}
      live: {NetworkMode: awsvpc, ContainerDefinitions: [{Name: web, PortMappings: [{ContainerPort: 8080, HostPort: 22}]}]}
  expect: ['potential Odd.ContainerDefinitions[web].PortMappings.0.HostPort medium']

- name: a daemon has its own defaults and follows the size of the cluster
  resources:
    Daemon:
      type: AWS::ECS::Service
      declared: {SchedulingStrategy: DAEMON}
      live: {SchedulingStrategy: DAEMON, DeploymentConfiguration: {MaximumPercent: 100, MinimumHealthyPercent: 0}, DesiredCount: 6, AvailabilityZoneRebalancing: DISABLED}
    Replica:
      type: AWS::ECS::Service
      declared: {TaskDefinition: 'web:1'}
      live: {TaskDefinition: 'web:1', DeploymentConfiguration: {MaximumPercent: 100, MinimumHealthyPercent: 0}, DesiredCount: 6}
  expect: [potential Replica.DeploymentConfiguration medium, potential Replica.DesiredCount medium]

- name: rebalancing may be off only where it is not supported
  resources:
    Tight:
      type: AWS::ECS::Service
      declared: {DeploymentConfiguration: {MaximumPercent: 100}}
      live: {DeploymentConfiguration: {MaximumPercent: 100}, AvailabilityZoneRebalancing: DISABLED}
    Packed:
      type: AWS::ECS::Service
      declared: {PlacementStrategies: [{Type: binpack, Field: MEMORY}]}
      live: {PlacementStrategies: [{Type: binpack, Field: MEMORY}], AvailabilityZoneRebalancing: DISABLED}
    Plain: {type: AWS::ECS::Service, declared: {}, live: {AvailabilityZoneRebalancing: DISABLED}}
  expect: [potential Plain.AvailabilityZoneRebalancing medium]

- name: associations show on the cluster, and its strategy on a service
  resources:
    Main:
      type: AWS::ECS::Cluster
      declared: {}
      live: {CapacityProviders: [FARGATE], DefaultCapacityProviderStrategy: [{CapacityProvider: FARGATE, Weight: 1, Base: 0}]}
    Link:
      type: AWS::ECS::ClusterCapacityProviderAssociations
      declared: {Cluster: main, CapacityProviders: [FARGATE], DefaultCapacityProviderStrategy: [{CapacityProvider: FARGATE, Weight: 1}]}
    Web:
      type: AWS::ECS::Service
      declared: {Cluster: main}
      live: {Cluster: main, CapacityProviderStrategy: [{CapacityProvider: FARGATE, Weight: 1, Base: 0}]}
  expect: []

- name: a provider that no association names is reported
  resources:
    Main:
      type: AWS::ECS::Cluster
      declared: {}
      live: {CapacityProviders: [FARGATE, FARGATE_SPOT], DefaultCapacityProviderStrategy: [{CapacityProvider: FARGATE, Weight: 1, Base: 0}]}
    Link:
      type: AWS::ECS::ClusterCapacityProviderAssociations
      declared: {Cluster: main, CapacityProviders: [FARGATE], DefaultCapacityProviderStrategy: [{CapacityProvider: FARGATE, Weight: 1}]}
    Web:
      type: AWS::ECS::Service
      declared: {Cluster: main}
      live: {Cluster: main, CapacityProviderStrategy: [{CapacityProvider: FARGATE_SPOT, Weight: 1, Base: 0}]}
  expect: [potential Main.CapacityProviders medium, potential Web.CapacityProviderStrategy medium]

- name: a blue/green deployment shifts traffic and registers tasks
  resources:
    Web:
      type: AWS::ECS::Service
      declared: {LoadBalancers: [{TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071', AdvancedConfiguration: {AlternateTargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/west/0a1b2c3d4e5f6071', ProductionListenerRule: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:listener-rule/app/shop/01/02/03'}}]}
    Rule:
      type: AWS::ElasticLoadBalancingV2::ListenerRule
      id: arn:aws:elasticloadbalancing:eu-west-1:111122223333:listener-rule/app/shop/01/02/03
      declared: {Actions: [{Type: forward, TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071'}]}
      live: {Actions: [{Type: forward, ForwardConfig: {TargetGroups: [{TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071', Weight: 0}, {TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/west/0a1b2c3d4e5f6071', Weight: 100}]}}]}
    West:
      type: AWS::ElasticLoadBalancingV2::TargetGroup
      id: arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/west/0a1b2c3d4e5f6071
      declared: {}
      live: {Targets: [{Id: 10.0.3.7}]}
  expect: []

- name: traffic or targets outside the pair are reported
  resources:
    Web:
      type: AWS::ECS::Service
      declared: {LoadBalancers: [{TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071', AdvancedConfiguration: {AlternateTargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/west/0a1b2c3d4e5f6071', ProductionListenerRule: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:listener-rule/app/shop/01/02/03'}}]}
    Rule:
      type: AWS::ElasticLoadBalancingV2::ListenerRule
      id: arn:aws:elasticloadbalancing:eu-west-1:111122223333:listener-rule/app/shop/01/02/03
      declared: {Actions: [{Type: forward, TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071'}]}
      live: {Actions: [{Type: forward, ForwardConfig: {TargetGroups: [{TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071', Weight: 0}, {TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/north/0a1b2c3d4e5f6071', Weight: 100}]}}]}
    North:
      type: AWS::ElasticLoadBalancingV2::TargetGroup
      id: arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/north/0a1b2c3d4e5f6071
      declared: {}
      live: {Targets: [{Id: 10.0.3.7}]}
  expect: [declared Rule.Actions.0 medium, potential North.Targets medium]
