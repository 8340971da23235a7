- name: ecs:service:DesiredCount moves within its range
  resources:
    Target:
      type: AWS::ApplicationAutoScaling::ScalableTarget
      declared: {ScalableDimension: 'ecs:service:DesiredCount', ResourceId: service/main/web, MinCapacity: 2, MaxCapacity: 8}
    Scaled:
      type: AWS::ECS::Service
      id: arn:aws:ecs:eu-west-1:111122223333:service/main/web
      declared: {DesiredCount: 2}
      live: {DesiredCount: 8}
  expect: []

- name: ecs:service:DesiredCount is drift outside its range
  resources:
    Target:
      type: AWS::ApplicationAutoScaling::ScalableTarget
      declared: {ScalableDimension: 'ecs:service:DesiredCount', ResourceId: service/main/web, MinCapacity: 2, MaxCapacity: 8}
    Scaled:
      type: AWS::ECS::Service
      id: arn:aws:ecs:eu-west-1:111122223333:service/main/web
      declared: {DesiredCount: 2}
      live: {DesiredCount: 9}
  expect: [declared Scaled.DesiredCount medium]

- name: dynamodb:table:WriteCapacityUnits moves within its range
  resources:
    Target:
      type: AWS::ApplicationAutoScaling::ScalableTarget
      declared: {ScalableDimension: 'dynamodb:table:WriteCapacityUnits', ResourceId: table/orders, MinCapacity: 2, MaxCapacity: 8}
    Scaled:
      type: AWS::DynamoDB::Table
      id: orders
      declared: {ProvisionedThroughput: {WriteCapacityUnits: 2}}
      live: {ProvisionedThroughput: {WriteCapacityUnits: 8}}
  expect: []

- name: dynamodb:table:WriteCapacityUnits is drift outside its range
  resources:
    Target:
      type: AWS::ApplicationAutoScaling::ScalableTarget
      declared: {ScalableDimension: 'dynamodb:table:WriteCapacityUnits', ResourceId: table/orders, MinCapacity: 2, MaxCapacity: 8}
    Scaled:
      type: AWS::DynamoDB::Table
      id: orders
      declared: {ProvisionedThroughput: {WriteCapacityUnits: 2}}
      live: {ProvisionedThroughput: {WriteCapacityUnits: 9}}
  expect: [declared Scaled.ProvisionedThroughput.WriteCapacityUnits medium]

- name: lambda:function:ProvisionedConcurrency moves within its range
  resources:
    Target:
      type: AWS::ApplicationAutoScaling::ScalableTarget
      declared: {ScalableDimension: 'lambda:function:ProvisionedConcurrency', ResourceId: 'function:cart:live', MinCapacity: 2, MaxCapacity: 8}
    Scaled:
      type: AWS::Lambda::Alias
      id: arn:aws:lambda:eu-west-1:111122223333:function:cart:live
      declared: {ProvisionedConcurrencyConfig: {ProvisionedConcurrentExecutions: 2}}
      live: {ProvisionedConcurrencyConfig: {ProvisionedConcurrentExecutions: 8}}
  expect: []

- name: lambda:function:ProvisionedConcurrency is drift outside its range
  resources:
    Target:
      type: AWS::ApplicationAutoScaling::ScalableTarget
      declared: {ScalableDimension: 'lambda:function:ProvisionedConcurrency', ResourceId: 'function:cart:live', MinCapacity: 2, MaxCapacity: 8}
    Scaled:
      type: AWS::Lambda::Alias
      id: arn:aws:lambda:eu-west-1:111122223333:function:cart:live
      declared: {ProvisionedConcurrencyConfig: {ProvisionedConcurrentExecutions: 2}}
      live: {ProvisionedConcurrencyConfig: {ProvisionedConcurrentExecutions: 9}}
  expect: [declared Scaled.ProvisionedConcurrencyConfig.ProvisionedConcurrentExecutions medium]

- name: kafka:broker-storage:VolumeSize moves within its range
  resources:
    Target:
      type: AWS::ApplicationAutoScaling::ScalableTarget
      declared: {ScalableDimension: 'kafka:broker-storage:VolumeSize', ResourceId: 'arn:aws:kafka:eu-west-1:111122223333:cluster/events/1a2b-3', MinCapacity: 2, MaxCapacity: 8}
    Scaled:
      type: AWS::MSK::Cluster
      id: arn:aws:kafka:eu-west-1:111122223333:cluster/events/1a2b-3
      declared: {BrokerNodeGroupInfo: {StorageInfo: {EBSStorageInfo: {VolumeSize: 2}}}}
      live: {BrokerNodeGroupInfo: {StorageInfo: {EBSStorageInfo: {VolumeSize: 8}}}}
  expect: []

- name: kafka:broker-storage:VolumeSize is drift outside its range
  resources:
    Target:
      type: AWS::ApplicationAutoScaling::ScalableTarget
      declared: {ScalableDimension: 'kafka:broker-storage:VolumeSize', ResourceId: 'arn:aws:kafka:eu-west-1:111122223333:cluster/events/1a2b-3', MinCapacity: 2, MaxCapacity: 8}
    Scaled:
      type: AWS::MSK::Cluster
      id: arn:aws:kafka:eu-west-1:111122223333:cluster/events/1a2b-3
      declared: {BrokerNodeGroupInfo: {StorageInfo: {EBSStorageInfo: {VolumeSize: 2}}}}
      live: {BrokerNodeGroupInfo: {StorageInfo: {EBSStorageInfo: {VolumeSize: 9}}}}
  expect: [declared Scaled.BrokerNodeGroupInfo.StorageInfo.EBSStorageInfo.VolumeSize medium]

- name: ec2:spot-fleet-request:TargetCapacity moves within its range
  resources:
    Target:
      type: AWS::ApplicationAutoScaling::ScalableTarget
      declared: {ScalableDimension: 'ec2:spot-fleet-request:TargetCapacity', ResourceId: spot-fleet-request/sfr-1, MinCapacity: 2, MaxCapacity: 8}
    Scaled:
      type: AWS::EC2::SpotFleet
      id: sfr-1
      declared: {SpotFleetRequestConfigData: {TargetCapacity: 2}}
      live: {SpotFleetRequestConfigData: {TargetCapacity: 8}}
  expect: []

- name: ec2:spot-fleet-request:TargetCapacity is drift outside its range
  resources:
    Target:
      type: AWS::ApplicationAutoScaling::ScalableTarget
      declared: {ScalableDimension: 'ec2:spot-fleet-request:TargetCapacity', ResourceId: spot-fleet-request/sfr-1, MinCapacity: 2, MaxCapacity: 8}
    Scaled:
      type: AWS::EC2::SpotFleet
      id: sfr-1
      declared: {SpotFleetRequestConfigData: {TargetCapacity: 2}}
      live: {SpotFleetRequestConfigData: {TargetCapacity: 9}}
  expect: [declared Scaled.SpotFleetRequestConfigData.TargetCapacity medium]

- name: elasticache:replication-group:NodeGroups moves within its range
  resources:
    Target:
      type: AWS::ApplicationAutoScaling::ScalableTarget
      declared: {ScalableDimension: 'elasticache:replication-group:NodeGroups', ResourceId: replication-group/carts, MinCapacity: 2, MaxCapacity: 8}
    Scaled:
      type: AWS::ElastiCache::ReplicationGroup
      id: carts
      declared: {NumNodeGroups: 2}
      live: {NumNodeGroups: 8}
  expect: []

- name: elasticache:replication-group:NodeGroups is drift outside its range
  resources:
    Target:
      type: AWS::ApplicationAutoScaling::ScalableTarget
      declared: {ScalableDimension: 'elasticache:replication-group:NodeGroups', ResourceId: replication-group/carts, MinCapacity: 2, MaxCapacity: 8}
    Scaled:
      type: AWS::ElastiCache::ReplicationGroup
      id: carts
      declared: {NumNodeGroups: 2}
      live: {NumNodeGroups: 9}
  expect: [declared Scaled.NumNodeGroups medium]

- name: a target owns only the index that it names
  resources:
    Target:
      type: AWS::ApplicationAutoScaling::ScalableTarget
      declared: {ScalableDimension: 'dynamodb:index:ReadCapacityUnits', ResourceId: table/orders/index/byDay, MinCapacity: 2, MaxCapacity: 8}
    Orders:
      type: AWS::DynamoDB::Table
      declared: {GlobalSecondaryIndexes: [{IndexName: byDay, ProvisionedThroughput: {ReadCapacityUnits: 2}}, {IndexName: byUser, ProvisionedThroughput: {ReadCapacityUnits: 2}}]}
      live: {GlobalSecondaryIndexes: [{IndexName: byDay, ProvisionedThroughput: {ReadCapacityUnits: 5}}, {IndexName: byUser, ProvisionedThroughput: {ReadCapacityUnits: 5}}]}
  expect: [declared Orders.GlobalSecondaryIndexes.1.ProvisionedThroughput.ReadCapacityUnits medium]

- name: a service of the same name in another cluster is not scaled
  resources:
    Target:
      type: AWS::ApplicationAutoScaling::ScalableTarget
      declared: {ScalableDimension: 'ecs:service:DesiredCount', ResourceId: service/main/web, MinCapacity: 2, MaxCapacity: 8}
    Web:
      type: AWS::ECS::Service
      id: arn:aws:ecs:eu-west-1:111122223333:service/spare/web
      declared: {DesiredCount: 2}
      live: {DesiredCount: 4}
  expect: [declared Web.DesiredCount medium]

- name: a scheduled action moves the limits and the value
  resources:
    Target:
      type: AWS::ApplicationAutoScaling::ScalableTarget
      declared: {ScalableDimension: 'ecs:service:DesiredCount', ResourceId: service/main/web, MinCapacity: 2, MaxCapacity: 8, ScheduledActions: [{ScheduledActionName: night, ScalableTargetAction: {MinCapacity: 0, MaxCapacity: 0}}]}
      live: {ScalableDimension: 'ecs:service:DesiredCount', ResourceId: service/main/web, MinCapacity: 0, MaxCapacity: 0, ScheduledActions: [{ScheduledActionName: night, ScalableTargetAction: {MinCapacity: 0, MaxCapacity: 0}}]}
    Web:
      type: AWS::ECS::Service
      id: arn:aws:ecs:eu-west-1:111122223333:service/main/web
      declared: {DesiredCount: 2}
      live: {DesiredCount: 0}
  expect: []

- name: limits that no scheduled action has are drift
  resources:
    Target:
      type: AWS::ApplicationAutoScaling::ScalableTarget
      declared: {ScalableDimension: 'ecs:service:DesiredCount', ResourceId: service/main/web, MinCapacity: 2, MaxCapacity: 8, ScheduledActions: [{ScheduledActionName: night, ScalableTargetAction: {MinCapacity: 0, MaxCapacity: 0}}]}
      live: {ScalableDimension: 'ecs:service:DesiredCount', ResourceId: service/main/web, MinCapacity: 1, MaxCapacity: 1, ScheduledActions: [{ScheduledActionName: night, ScalableTargetAction: {MinCapacity: 0, MaxCapacity: 0}}]}
    Web:
      type: AWS::ECS::Service
      id: arn:aws:ecs:eu-west-1:111122223333:service/main/web
      declared: {DesiredCount: 2}
      live: {DesiredCount: 1}
  expect: [declared Target.MinCapacity medium, declared Target.MaxCapacity medium]

- name: the widest limits of any scheduled action bound the value
  resources:
    Reads:
      type: AWS::ApplicationAutoScaling::ScalableTarget
      declared: {ScalableDimension: 'dynamodb:table:ReadCapacityUnits', ResourceId: table/orders, MinCapacity: 4, MaxCapacity: 8, ScheduledActions: [{ScheduledActionName: night, ScalableTargetAction: {MinCapacity: 2}}, {ScheduledActionName: sale, ScalableTargetAction: {MinCapacity: 10, MaxCapacity: 40}}]}
    Writes:
      type: AWS::ApplicationAutoScaling::ScalableTarget
      declared: {ScalableDimension: 'dynamodb:table:WriteCapacityUnits', ResourceId: table/orders, MinCapacity: 4, MaxCapacity: 8, ScheduledActions: [{ScheduledActionName: sale, ScalableTargetAction: {MaxCapacity: 20}}]}
    Orders:
      type: AWS::DynamoDB::Table
      declared: {ProvisionedThroughput: {ReadCapacityUnits: 4, WriteCapacityUnits: 4}}
      live: {ProvisionedThroughput: {ReadCapacityUnits: 25, WriteCapacityUnits: 25}}
  expect: [declared Orders.ProvisionedThroughput.WriteCapacityUnits medium]

- name: a scheduled action with no minimum leaves the target's own
  resources:
    Target:
      type: AWS::ApplicationAutoScaling::ScalableTarget
      declared: {ScalableDimension: 'ecs:service:DesiredCount', ResourceId: service/main/web, MinCapacity: 2, MaxCapacity: 8, ScheduledActions: [{ScheduledActionName: sale, ScalableTargetAction: {MaxCapacity: 20}}]}
    Web:
      type: AWS::ECS::Service
      id: arn:aws:ecs:eu-west-1:111122223333:service/main/web
      declared: {DesiredCount: 2}
      live: {DesiredCount: 1}
  expect: [declared Web.DesiredCount medium]

- name: a scheduled action moves the limits past a baseline, both ways
  resources:
    Night:
      type: AWS::ApplicationAutoScaling::ScalableTarget
      declared: {MinCapacity: "2", MaxCapacity: "8", ScheduledActions: &night [{ScheduledActionName: night, ScalableTargetAction: {MinCapacity: "1", MaxCapacity: "3"}}]}
      recorded: {MinCapacity: 2, MaxCapacity: 8, ScheduledActions: *night}
      live: {MinCapacity: 1, MaxCapacity: 3, ScheduledActions: *night}
    Day:
      type: AWS::ApplicationAutoScaling::ScalableTarget
      declared: {MinCapacity: "2", MaxCapacity: "8", ScheduledActions: *night}
      recorded: {MinCapacity: 1, MaxCapacity: 3, ScheduledActions: *night}
      live: {MinCapacity: 2, MaxCapacity: 8, ScheduledActions: *night}
  expect: []
