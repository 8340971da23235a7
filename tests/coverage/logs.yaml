- name: a metric filter is compared with its log group's
  covers: [reader AWS::Logs::MetricFilter]
  setup:
    - &group {call: logs:CreateLogGroup, input: {logGroupName: "${unique}"}}
    - &put
      call: logs:PutMetricFilter
      input: &filter
        logGroupName: ${unique}
        filterName: errors
        filterPattern: ERROR
        metricTransformations: [{metricName: Errors, metricNamespace: Shop, metricValue: "1", dimensions: {key: $.key}}]
    - {call: logs:PutMetricFilter, input: {<<: *filter, filterName: errors-2, filterPattern: FATAL}}
  resources:
    Errors: &errors
      type: AWS::Logs::MetricFilter
      id: errors
      declared:
        LogGroupName: ${unique}
        FilterPattern: ERROR
        MetricTransformations: [{MetricName: Errors, MetricNamespace: Shop, MetricValue: "1", Dimensions: [{Key: key, Value: $.key}]}]
    Whole: {<<: *errors, id: "${unique}|errors"}
  steps:
    - expect: []
    - calls: [{call: logs:PutMetricFilter, input: {<<: *filter, filterPattern: WARN}}]
      resources: {Whole: null}
      expect: [declared Errors.FilterPattern]
    - calls: [{call: logs:DeleteMetricFilter, input: {logGroupName: "${unique}", filterName: errors}}]
      expect: [deleted Errors]

- name: a filter made by hand is added, even if another group's has its name
  covers: [children AWS::Logs::LogGroup AWS::Logs::MetricFilter, children AWS::Logs::LogGroup AWS::Logs::SubscriptionFilter]
  setup: [*group]
  resources:
    Group: {type: AWS::Logs::LogGroup, id: "${unique}"}
  stacks:
    other:
      resources:
        Errors: {type: AWS::Logs::MetricFilter, id: errors, declared: {LogGroupName: elsewhere}}
        Feed: {type: AWS::Logs::SubscriptionFilter, id: feed, declared: {LogGroupName: elsewhere}}
  steps:
    - {record: true, expect: []}
    - calls:
        - *put
        - call: logs:PutSubscriptionFilter
          input: {logGroupName: "${unique}", filterName: feed, filterPattern: "", destinationArn: "arn:aws:kinesis:${region}:${account}:stream/feed"}
      expect: [added Group AWS::Logs::MetricFilter, added Group AWS::Logs::SubscriptionFilter]
    - stacks:
        other:
          resources:
            Errors: {declared: {LogGroupName: "${unique}"}}
            Feed: {declared: {LogGroupName: "${unique}"}}
      expect: []

- name: many groups share one listing of metric filters
  covers: [children AWS::Logs::LogGroup AWS::Logs::MetricFilter]
  empty: [logs]
  resources: {A: &canned {type: AWS::Logs::LogGroup, live: {LogGroupClass: STANDARD}}, B: *canned, C: *canned, D: *canned, E: *canned}
  steps:
    - answers: [{call: logs:DescribeMetricFilters, pages: [&others {metricFilters: [{logGroupName: elsewhere, filterName: errors}]}]}]
      expect: []
    - answers:
        - call: logs:DescribeMetricFilters
          input: {logGroupName: null}
          pages: [*others, {metricFilters: [{logGroupName: c, filterName: errors}]}]
      expect: [potential-added C AWS::Logs::MetricFilter]

- name: a stream and a subscription filter are found within their group
  covers: [identifier AWS::Logs::LogStream, identifier AWS::Logs::SubscriptionFilter]
  resources:
    Stream: {type: AWS::Logs::LogStream, identifier: /shop|stream, declared: &in {LogGroupName: /shop}, live: *in}
    Feed: {type: AWS::Logs::SubscriptionFilter, identifier: feed|/shop, declared: *in, live: *in}
  steps:
    - expect: []
    - {resources: {Stream: {live: null}, Feed: {live: null}}, expect: [deleted Stream, deleted Feed]}

- name: a metric filter is put back whole
  covers: [writer AWS::Logs::MetricFilter ApplyOnTransformedLogs]
  setup: [*group, *put]
  resources:
    Group: {type: AWS::Logs::LogGroup, id: "${unique}"}
    Errors: {<<: *errors, id: "${unique}|errors"}
  steps:
    - {record: true, expect: []}
    - calls: [{call: logs:PutMetricFilter, input: {<<: *filter, filterPattern: ""}}]
      expect: [declared Errors.FilterPattern]
    - {revert: true, expect: []}
    - calls:
        - &recount
          call: logs:PutMetricFilter
          input: {<<: *filter, metricTransformations: [{metricName: Errors, metricNamespace: Shop, metricValue: "2", defaultValue: 1, unit: Count}]}
      expect:
        - declared Errors.MetricTransformations.0.Dimensions
        - declared Errors.MetricTransformations.0.MetricValue
        - undeclared Errors.MetricTransformations.0.DefaultValue
        - undeclared Errors.MetricTransformations.0.Unit
    - {revert: true, expect: []}

- name: a metric filter made by hand is deleted, or put back as it was recorded
  covers: [deleter AWS::Logs::MetricFilter, writer AWS::Logs::MetricFilter ApplyOnTransformedLogs]
  setup: [*group]
  resources:
    Group: {type: AWS::Logs::LogGroup, id: "${unique}"}
  steps:
    - {record: true, expect: []}
    - {calls: [*put], expect: [added Group AWS::Logs::MetricFilter]}
    - {revert: true, expect: []}
    - {calls: [*recount], record: true, expect: []}
    - {calls: [*put], expect: [added Group AWS::Logs::MetricFilter]}
    - {revert: true, expect: []}

- name: revert turns off a group's bearer tokens
  covers: [writer AWS::Logs::LogGroup BearerTokenAuthenticationEnabled]
  empty: [logs:DescribeMetricFilters, logs:DescribeSubscriptionFilters]
  resources:
    Group: {type: AWS::Logs::LogGroup, id: shop, live: {BearerTokenAuthenticationEnabled: true}}
  steps:
    - expect: [potential Group.BearerTokenAuthenticationEnabled]
    - answers:
        - {call: logs:PutBearerTokenAuthentication, input: {logGroupIdentifier: shop, bearerTokenAuthenticationEnabled: false}, output: {}}
        - {call: logs:PutBearerTokenAuthentication, error: InvalidParameterException}
      revert: true
    - {resources: {Group: {live: {BearerTokenAuthenticationEnabled: false}}}, expect: []}
