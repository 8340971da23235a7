- name: a log group is adopted with its filters, and one that a service made is not
  setup:
    - {call: logs:CreateLogGroup, input: {logGroupName: /shop/web, tags: {Team: web}}}
    - {call: logs:PutRetentionPolicy, input: {logGroupName: /shop/web, retentionInDays: 14}}
    - {call: logs:CreateLogGroup, input: {logGroupName: /aws/lambda/plain}}
    - {call: logs:CreateLogGroup, input: {logGroupName: /aws/lambda/kept}}
    - {call: logs:PutRetentionPolicy, input: {logGroupName: /aws/lambda/kept, retentionInDays: 7}}
    - call: logs:PutMetricFilter
      input: {logGroupName: /shop/web, filterName: errors, filterPattern: ERROR, metricTransformations: [{metricName: Errors, metricNamespace: Shop, metricValue: "1", defaultValue: 0, unit: Count}]}
    - call: logs:PutSubscriptionFilter
      input: {logGroupName: /shop/web, filterName: ship, filterPattern: "", destinationArn: "arn:aws:lambda:${region}:${account}:function:ship"}
    - call: logs:PutResourcePolicy
      input:
        policyName: dns
        policyDocument: {$json: {Version: 2012-10-17, Statement: [{Effect: Allow, Principal: {Service: route53.amazonaws.com}, Action: logs:PutLogEvents, Resource: "*"}]}}
  adopts:
    - aws_cloudwatch_log_group /shop/web
    - aws_cloudwatch_log_group /aws/lambda/kept
    - aws_cloudwatch_log_metric_filter /shop/web:errors
    - aws_cloudwatch_log_subscription_filter /shop/web|ship
    - aws_cloudwatch_log_resource_policy dns
  others: [awsDefault aws_cloudwatch_log_group /aws/lambda/plain]
  edits:
    - calls:
        - {call: logs:DeleteRetentionPolicy, input: {logGroupName: /aws/lambda/kept}}
        - {call: logs:PutRetentionPolicy, input: {logGroupName: /shop/web, retentionInDays: 1}}
        - call: logs:PutMetricFilter
          input: {logGroupName: /shop/web, filterName: errors, filterPattern: FATAL, metricTransformations: [{metricName: Errors, metricNamespace: Shop, metricValue: "2", defaultValue: 0, unit: Count}]}
        - call: logs:PutSubscriptionFilter
          input: {logGroupName: /shop/web, filterName: ship, filterPattern: "", destinationArn: "arn:aws:lambda:${region}:${account}:function:other"}
        - call: logs:PutSubscriptionFilter
          input: {logGroupName: /aws/lambda/plain, filterName: tap, filterPattern: "", destinationArn: "arn:aws:lambda:${region}:${account}:function:other"}
        - call: logs:PutResourcePolicy
          input: {policyName: dns, policyDocument: {$json: {Version: 2012-10-17, Statement: [{Effect: Allow, Principal: "*", Action: "logs:*", Resource: "*"}]}}}
      expect:
        - drifted aws_cloudwatch_log_group /aws/lambda/kept retention_in_days
        - drifted aws_cloudwatch_log_group /shop/web retention_in_days
        - drifted aws_cloudwatch_log_metric_filter errors pattern
        - drifted aws_cloudwatch_log_metric_filter errors metric_transformation.value
        - drifted aws_cloudwatch_log_subscription_filter cwlsf-139540883 destination_arn
        - unmanaged aws_cloudwatch_log_subscription_filter /aws/lambda/plain|tap
        - drifted aws_cloudwatch_log_resource_policy dns policy_document
    - calls:
        - {call: logs:DeleteMetricFilter, input: {logGroupName: /shop/web, filterName: errors}}
        - {call: logs:DeleteSubscriptionFilter, input: {logGroupName: /shop/web, filterName: ship}}
      expect: [stateOnly aws_cloudwatch_log_metric_filter errors, stateOnly aws_cloudwatch_log_subscription_filter cwlsf-139540883]

- name: a stack's filter is known by its group, as its name is not unique
  setup:
    - {call: logs:CreateLogGroup, input: {logGroupName: one}}
    - {call: logs:CreateLogGroup, input: {logGroupName: two}}
    - {call: logs:PutMetricFilter, input: {logGroupName: one, filterName: all, filterPattern: "", metricTransformations: &count [{metricName: N, metricNamespace: Shop, metricValue: "1", unit: None}]}}
    - {call: logs:PutMetricFilter, input: {logGroupName: two, filterName: all, filterPattern: "", metricTransformations: *count}}
  resources:
    All: {type: AWS::Logs::MetricFilter, id: all, declared: {LogGroupName: one}}
    Retention: {type: Custom::LogRetention, id: one, declared: {LogGroupName: one}}
  adopts: [aws_cloudwatch_log_metric_filter two:all]
  others: [managedElsewhere aws_cloudwatch_log_metric_filter one:all, managedElsewhere aws_cloudwatch_log_group one]

- name: alarms and a dashboard are adopted, but not a scaling policy's alarm
  setup:
    - call: cloudwatch:PutMetricAlarm
      input: &busy
        AlarmName: busy
        Namespace: AWS/SQS
        MetricName: ApproximateAgeOfOldestMessage
        Dimensions: [{Name: QueueName, Value: jobs}]
        Statistic: Maximum
        Period: 60
        EvaluationPeriods: 2
        Threshold: 0
        ComparisonOperator: GreaterThanThreshold
        AlarmActions: ["arn:aws:sns:${region}:${account}:pager"]
    - {call: cloudwatch:PutMetricAlarm, input: {<<: *busy, AlarmName: TargetTracking-table/orders-AlarmHigh-1}}
    - {call: cloudwatch:PutCompositeAlarm, input: {AlarmName: outage, AlarmRule: ALARM(busy)}}
    - call: cloudwatch:PutDashboard
      input: {DashboardName: shop, DashboardBody: {$json: {widgets: [{type: text, x: 0, y: 0, width: 6, height: 2, properties: {markdown: Shop}}]}}}
  adopts: [aws_cloudwatch_metric_alarm busy, aws_cloudwatch_composite_alarm outage, aws_cloudwatch_dashboard shop]
  others: [awsDefault aws_cloudwatch_metric_alarm TargetTracking-table/orders-AlarmHigh-1]
  # The provider speaks CBOR to CloudWatch, and the sandbox does not.
  state:
    - type: aws_cloudwatch_metric_alarm
      attributes:
        {id: busy, alarm_name: busy, alarm_description: "", actions_enabled: true, alarm_actions: ["arn:aws:sns:${region}:${account}:pager"], ok_actions: null,
         comparison_operator: GreaterThanThreshold, datapoints_to_alarm: 0, dimensions: {QueueName: jobs}, evaluate_low_sample_count_percentiles: "",
         evaluation_periods: 2, extended_statistic: "", metric_name: ApproximateAgeOfOldestMessage, metric_query: [], namespace: AWS/SQS, period: 60,
         statistic: Maximum, threshold: 0, threshold_metric_id: "", treat_missing_data: missing, unit: "", tags: null, tags_all: {}}
    - type: aws_cloudwatch_composite_alarm
      attributes:
        {id: outage, arn: "arn:aws:cloudwatch:${region}:${account}:alarm:outage", alarm_name: outage, alarm_rule: ALARM(busy), alarm_description: "",
         actions_enabled: true, actions_suppressor: [], alarm_actions: null, tags: null, tags_all: {}}
    - type: aws_cloudwatch_dashboard
      attributes: {id: shop, dashboard_name: shop, dashboard_body: '{"widgets":[{"height":2,"properties":{"markdown":"Shop"},"type":"text","width":6,"x":0,"y":0}]}'}
  edits:
    - calls:
        - {call: cloudwatch:PutMetricAlarm, input: {<<: *busy, Threshold: 900, AlarmActions: [], Dimensions: [{Name: QueueName, Value: other}]}}
        - {call: cloudwatch:PutCompositeAlarm, input: {AlarmName: outage, AlarmRule: OK(busy), ActionsEnabled: false}}
        - {call: cloudwatch:PutDashboard, input: {DashboardName: shop, DashboardBody: {$json: {widgets: []}}}}
      expect:
        - drifted aws_cloudwatch_metric_alarm busy threshold
        - drifted aws_cloudwatch_metric_alarm busy alarm_actions
        - drifted aws_cloudwatch_metric_alarm busy dimensions.QueueName
        - drifted aws_cloudwatch_composite_alarm outage alarm_rule
        - drifted aws_cloudwatch_composite_alarm outage actions_enabled
        - drifted aws_cloudwatch_dashboard shop dashboard_body

- name: an alarm on metric math is compared query by query
  setup:
    - {call: cloudwatch:PutMetricAlarm, input: {<<: *busy, AlarmName: rate}}
  models:
    - type: AWS::CloudWatch::Alarm
      identifier: rate
      live: &rate
        AlarmName: rate
        ActionsEnabled: true
        ComparisonOperator: GreaterThanThreshold
        EvaluationPeriods: 3
        Threshold: 0.5
        Metrics:
          - {Id: rate, Expression: errors / 60, ReturnData: true}
          - &errors {Id: errors, ReturnData: false, MetricStat: {Stat: Sum, Period: 60, Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: web}]}}}
  adopts: [aws_cloudwatch_metric_alarm rate]
  state:
    - type: aws_cloudwatch_metric_alarm
      attributes:
        {id: rate, alarm_name: rate, actions_enabled: true, alarm_actions: null, comparison_operator: GreaterThanThreshold, datapoints_to_alarm: 0, dimensions: null,
         evaluation_periods: 3, metric_name: "", period: 0, statistic: "", threshold: 0.5, treat_missing_data: missing, metric_query: [
          {id: errors, account_id: "", expression: "", label: "", period: 0, return_data: false,
           metric: [{dimensions: {FunctionName: web}, metric_name: Errors, namespace: AWS/Lambda, period: 60, stat: Sum, unit: ""}]},
          {id: rate, account_id: "", expression: errors / 60, label: "", period: 0, return_data: true, metric: []}]}
  edits:
    - models: [{type: AWS::CloudWatch::Alarm, identifier: rate, live: {<<: *rate, Metrics: [{Id: rate, Expression: errors / 600, ReturnData: true}, *errors]}}]
      expect: [drifted aws_cloudwatch_metric_alarm rate metric_query]

- name: a bus is adopted with its archive, rule and targets
  setup:
    - {call: events:CreateEventBus, input: {Name: orders, Description: Orders, Tags: [{Key: Team, Value: web}]}, as: bus}
    - {call: events:CreateArchive, input: {ArchiveName: history, EventSourceArn: "${bus.EventBusArn}", RetentionDays: 7, EventPattern: '{"source":["shop"]}'}}
    - {call: events:PutRule, input: {Name: placed, EventBusName: orders, EventPattern: {$json: {source: [shop]}}}}
    - call: events:PutTargets
      input:
        Rule: placed
        EventBusName: orders
        Targets:
          - Id: queue
            Arn: arn:aws:sqs:${region}:${account}:orders.fifo
            SqsParameters: {MessageGroupId: all}
            RetryPolicy: {MaximumRetryAttempts: 3, MaximumEventAgeInSeconds: 3600}
            InputTransformer: {InputPathsMap: {order: $.detail.id}, InputTemplate: '{"order": <order>}'}
    - {call: events:PutRule, input: {Name: nightly, ScheduleExpression: rate(1 day)}}
    - {call: events:PutTargets, input: {Rule: nightly, Targets: [{Id: job, Arn: "arn:aws:sqs:${region}:${account}:jobs", Input: '{"full": true}'}]}}
  adopts:
    - aws_cloudwatch_event_bus orders
    - aws_cloudwatch_event_archive history
    - aws_cloudwatch_event_rule orders/placed
    - aws_cloudwatch_event_target orders/placed/queue
    - aws_cloudwatch_event_rule default/nightly
    - aws_cloudwatch_event_target default/nightly/job
  others: [awsDefault aws_cloudwatch_event_bus default]
  edits:
    - calls:
        - {call: events:UpdateEventBus, input: {Name: orders, Description: Changed}}
        - {call: events:UpdateArchive, input: {ArchiveName: history, RetentionDays: 1}}
        - {call: events:PutRule, input: {Name: placed, EventBusName: orders, EventPattern: {$json: {source: [shop], detail: {test: [true]}}}}}
        - {call: events:DisableRule, input: {Name: nightly}}
        - call: events:PutTargets
          input: {Rule: nightly, Targets: [{Id: job, Arn: "arn:aws:sqs:${region}:${account}:other", Input: '{"full": false}'}, {Id: tap, Arn: "arn:aws:sqs:${region}:${account}:tap"}]}
        - {call: events:RemoveTargets, input: {Rule: placed, EventBusName: orders, Ids: [queue]}}
      expect:
        - drifted aws_cloudwatch_event_bus orders description
        - drifted aws_cloudwatch_event_archive history retention_days
        - drifted aws_cloudwatch_event_rule orders/placed event_pattern
        - drifted aws_cloudwatch_event_rule default/nightly state
        - drifted aws_cloudwatch_event_rule default/nightly is_enabled
        - drifted aws_cloudwatch_event_target nightly-job arn
        - drifted aws_cloudwatch_event_target nightly-job input
        - unmanaged aws_cloudwatch_event_target default/nightly/tap
        - stateOnly aws_cloudwatch_event_target orders-placed-queue

- name: a state may name a bus by its ARN, a target's headers are secret, and a service's rule is not unmanaged
  setup:
    - {call: events:CreateEventBus, input: {Name: hooks}, as: bus}
    - {call: events:PutPermission, input: {EventBusName: hooks, StatementId: partner, Action: events:PutEvents, Principal: "444455556666"}}
    - {call: events:CreateEventBus, input: {Name: shared}}
    - {call: events:PutPermission, input: {EventBusName: shared, StatementId: partner, Action: events:PutEvents, Principal: "444455556666"}}
  answers:
    - call: events:ListRules
      input: {EventBusName: hooks}
      output:
        Rules:
          - {Name: call, Arn: &call "arn:aws:events:${region}:${account}:rule/hooks/call"}
          - {Name: Events-Archive-old, Arn: "arn:aws:events:${region}:${account}:rule/hooks/Events-Archive-old", ManagedBy: prod.vhs.events.aws.internal}
  models:
    - type: AWS::Events::Rule
      identifier: *call
      live: &rule
        Arn: *call
        Name: call
        EventBusName: hooks
        State: ENABLED
        EventPattern: {source: [shop]}
        Targets:
          - {Id: api, Arn: &api "arn:aws:events:${region}:${account}:api-destination/crm/1", HttpParameters: {HeaderParameters: {X-Signature: s3cr3t-header}}}
          - &task
            Id: task
            Arn: arn:aws:ecs:${region}:${account}:cluster/jobs
            EcsParameters:
              TaskDefinitionArn: &definition arn:aws:ecs:${region}:${account}:task-definition/job:1
              TaskCount: 1
              LaunchType: FARGATE
              NetworkConfiguration: {AwsVpcConfiguration: {Subnets: [subnet-1], AssignPublicIp: DISABLED}}
  variables: [s3cr3t-header]
  adopts:
    - aws_cloudwatch_event_bus_policy hooks
    - aws_cloudwatch_event_rule hooks/call
    - aws_cloudwatch_event_target hooks/call/api
    - aws_cloudwatch_event_target hooks/call/task
  others: [awsDefault aws_cloudwatch_event_rule hooks/Events-Archive-old, unmanaged aws_cloudwatch_event_bus_policy shared]
  state:
    - type: aws_cloudwatch_event_bus_policy
      attributes:
        id: hooks
        event_bus_name: hooks
        policy: {$json: {Version: 2012-10-17, Statement: [{Sid: partner, Effect: Allow, Principal: {AWS: "444455556666"}, Action: events:PutEvents, Resource: "${bus.EventBusArn}"}]}}
    - {type: aws_cloudwatch_event_permission, attributes: {id: shared/partner, event_bus_name: shared, statement_id: partner, principal: "444455556666"}}
    - type: aws_cloudwatch_event_rule
      attributes: {id: "${bus.EventBusArn}/call", arn: *call, name: call, event_bus_name: "${bus.EventBusArn}", is_enabled: true, event_pattern: '{"source":["shop"]}', schedule_expression: ""}
    - type: aws_cloudwatch_event_target
      attributes:
        {id: call-api, rule: call, target_id: api, event_bus_name: "${bus.EventBusArn}", arn: *api, input: "", ecs_target: [],
         http_target: [{header_parameters: {X-Signature: s3cr3t-header}, path_parameter_values: null, query_string_parameters: null}]}
    - type: aws_cloudwatch_event_target
      attributes:
        {id: call-task, rule: call, target_id: task, event_bus_name: "${bus.EventBusArn}", arn: "arn:aws:ecs:${region}:${account}:cluster/jobs", http_target: [],
         ecs_target: [{task_definition_arn: *definition, task_count: 1, launch_type: FARGATE, group: "", propagate_tags: "", enable_execute_command: false, tags: null,
           network_configuration: [{assign_public_ip: false, security_groups: null, subnets: [subnet-1]}]}]}
  edits:
    - calls: [{call: events:PutPermission, input: {EventBusName: hooks, StatementId: anyone, Action: events:PutEvents, Principal: "*"}}]
      models:
        - {type: AWS::Events::Rule, identifier: *call, live: {<<: *rule, Targets: [{Id: api, Arn: *api, HttpParameters: {HeaderParameters: {X-Signature: another}}}, *task]}}
      expect:
        - drifted aws_cloudwatch_event_bus_policy hooks policy
        - drifted aws_cloudwatch_event_target call-api http_target.header_parameters.X-Signature

- name: a schedule is adopted from its group, and a timer that deletes itself is not reported
  setup:
    - {call: scheduler:CreateScheduleGroup, input: {Name: reports}}
    - call: scheduler:CreateSchedule
      input: &daily
        Name: daily
        GroupName: reports
        ScheduleExpression: rate(1 day)
        StartDate: "2040-01-01T00:00:00Z"
        FlexibleTimeWindow: {Mode: FLEXIBLE, MaximumWindowInMinutes: 15}
        Target: {Arn: "arn:aws:sqs:${region}:${account}:jobs", RoleArn: "arn:aws:iam::${account}:role/scheduler", Input: '{"report": "sales"}'}
    - {call: scheduler:CreateSchedule, input: {<<: *daily, Name: timer, ScheduleExpression: "at(2040-02-01T00:00:00)", ActionAfterCompletion: DELETE}}
    - {call: scheduler:CreateSchedule, input: {<<: *daily, GroupName: default}}
  resources:
    Daily: {type: AWS::Scheduler::Schedule, id: daily, declared: {}}
  adopts: [aws_scheduler_schedule reports/daily]
  others: [unreported aws_scheduler_schedule reports/timer, managedElsewhere aws_scheduler_schedule default/daily]
  edits:
    - calls: [{call: scheduler:UpdateSchedule, input: {<<: *daily, State: DISABLED}}]
      expect: [drifted aws_scheduler_schedule reports/daily state]
    - calls: [{call: scheduler:DeleteSchedule, input: {Name: daily, GroupName: reports}}]
      expect: [stateOnly aws_scheduler_schedule reports/daily]
