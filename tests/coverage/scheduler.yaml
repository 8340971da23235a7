- name: a schedule is read in its own group
  covers: [reader AWS::Scheduler::Schedule]
  setup:
    - {call: scheduler:CreateScheduleGroup, input: {Name: "${unique}"}}
    - call: scheduler:CreateSchedule
      input: &schedule
        Name: nightly
        GroupName: ${unique}
        State: DISABLED
        ScheduleExpression: rate(1 day)
        FlexibleTimeWindow: {Mode: "OFF"}
        Target: {Arn: "arn:aws:sqs:${region}:${account}:orders", RoleArn: &role "arn:aws:iam::${account}:role/scheduler"}
  resources:
    Nightly: {type: AWS::Scheduler::Schedule, declared: *schedule}
  steps:
    - expect: []
    - calls: [{call: scheduler:UpdateSchedule, input: {<<: *schedule, ScheduleExpression: rate(2 days), ActionAfterCompletion: DELETE}}]
      expect: [declared Nightly.ScheduleExpression, potential Nightly.ActionAfterCompletion]
    - calls: [{call: scheduler:DeleteSchedule, input: {Name: nightly, GroupName: "${unique}"}}]
      expect: [deleted Nightly]

- name: a schedule's dates and task take the template's spelling
  covers: [reader AWS::Scheduler::Schedule]
  resources:
    Task:
      type: AWS::Scheduler::Schedule
      declared:
        StartDate: "2030-01-01T00:00:00Z"
        EndDate: "2031-01-01T00:00:00.000Z"
        Target:
          RoleArn: *role
          EcsParameters:
            CapacityProviderStrategy: [{CapacityProvider: FARGATE, Weight: 1}]
            NetworkConfiguration: {AwsvpcConfiguration: {Subnets: [subnet-1]}}
            Tags: [{team: shop}]
  steps:
    - answers:
        - call: scheduler:GetSchedule
          output: &task
            Name: task
            GroupName: default
            StartDate: "2030-01-01T00:00:00Z"
            EndDate: "2031-01-01T00:00:00Z"
            Target:
              RoleArn: *role
              RetryPolicy: {MaximumEventAgeInSeconds: 86400, MaximumRetryAttempts: 185}
              EcsParameters:
                CapacityProviderStrategy: [{capacityProvider: FARGATE, weight: 1, base: 0}]
                NetworkConfiguration: {awsvpcConfiguration: {Subnets: [subnet-1]}}
                Tags: [{team: shop}]
      expect: []
    - answers: [{call: scheduler:GetSchedule, output: {<<: *task, EndDate: "2030-06-01T00:00:00Z"}}]
      expect: [declared Task.EndDate]

- name: a schedule is put back in its own group, and its namesake is left alone
  covers: [writer AWS::Scheduler::Schedule ActionAfterCompletion]
  setup:
    - {call: scheduler:CreateScheduleGroup, input: {Name: "${unique}"}}
    - {call: scheduler:CreateSchedule, input: &namesake {<<: *schedule, Name: "${unique}", GroupName: default}}
    - call: scheduler:CreateSchedule
      input:
        <<: &own {<<: *schedule, Name: "${unique}", StartDate: "2040-01-01T00:00:00Z", ScheduleExpression: cron(0 3 * * ? *)}
        ScheduleExpressionTimezone: Europe/Dublin
        Target:
          <<: &cluster {Arn: "arn:aws:ecs:${region}:${account}:cluster/shop", RoleArn: *role, Input: '{"full":true}'}
          EcsParameters:
            <<: &run {TaskDefinitionArn: "arn:aws:ecs:${region}:${account}:task-definition/report:1", Tags: [{team: shop}]}
            CapacityProviderStrategy: [{capacityProvider: FARGATE, weight: 1}]
            NetworkConfiguration: {awsvpcConfiguration: {Subnets: [subnet-1]}}
            PlacementConstraints: [{type: distinctInstance}]
            PlacementStrategy: [{type: binpack, field: cpu}]
  resources:
    Namesake: {type: AWS::Scheduler::Schedule, id: "${unique}", declared: *namesake}
    Own:
      type: AWS::Scheduler::Schedule
      id: ${unique}
      declared:
        <<: *own
        Target:
          <<: *cluster
          EcsParameters:
            <<: *run
            CapacityProviderStrategy: [{CapacityProvider: FARGATE, Weight: 1}]
            NetworkConfiguration: {AwsvpcConfiguration: {Subnets: [subnet-1]}}
            PlacementConstraints: [{Type: distinctInstance}]
            PlacementStrategy: [{Type: binpack, Field: cpu}]
  steps:
    - {record: true, expect: []}
    - calls:
        - call: scheduler:UpdateSchedule
          input:
            <<: *schedule
            Name: ${unique}
            ActionAfterCompletion: DELETE
            Description: Other
            EndDate: "2041-01-01T00:00:00Z"
            FlexibleTimeWindow: {Mode: FLEXIBLE, MaximumWindowInMinutes: 5}
      expect:
        - declared Own.ScheduleExpression
        - declared Own.FlexibleTimeWindow.Mode
        - declared Own.StartDate
        - declared Own.Target.Arn
        - declared Own.Target.EcsParameters
        - declared Own.Target.Input
        - undeclared Own.ActionAfterCompletion
        - undeclared Own.Description
        - undeclared Own.EndDate
        - undeclared Own.FlexibleTimeWindow.MaximumWindowInMinutes
        - undeclared Own.ScheduleExpressionTimezone
    - {revert: true, expect: []}
