- name: an anomaly detector is found by what it watches
  covers: [reader AWS::CloudWatch::AnomalyDetector]
  resources:
    Single:
      type: AWS::CloudWatch::AnomalyDetector
      id: Single-5YH1QJhaeEW2
      declared:
        SingleMetricAnomalyDetector: &errors
          {Namespace: Shop, MetricName: Errors, Stat: Sum, Dimensions: [&a {Name: A, Value: a}, &b {Name: B, Value: b}]}
        Configuration:
          AdaptationSpeed: FAST
          MetricTimeZone: Asia/Tokyo
          ExcludedTimeRanges: [{StartTime: "2026-01-01T00:00:00", EndTime: "2027-01-01T00:00:00"}]
    Flat:
      type: AWS::CloudWatch::AnomalyDetector
      id: Flat-5YH1QJhaeEW2
      declared: &flat {Namespace: Shop, MetricName: Errors, Stat: Sum}
    Math:
      type: AWS::CloudWatch::AnomalyDetector
      id: Math-4qw3U8Fiyqcw
      declared:
        MetricMathAnomalyDetector:
          MetricDataQueries:
            - &m1 {Id: m1, ReturnData: false, MetricStat: {Metric: {Namespace: Shop, MetricName: Sent}, Period: 300, Stat: Sum}}
            - {Id: e1, Expression: m1/300, Label: rate}
  answers:
    - call: cloudwatch:DescribeAnomalyDetectors
      input: &math {AnomalyDetectorTypes: [METRIC_MATH]}
      output:
        AnomalyDetectors: [{MetricMathAnomalyDetector: {MetricDataQueries: [{Id: e1, Expression: m1/300, ReturnData: true}, *m1]}}]
    - call: cloudwatch:DescribeAnomalyDetectors
      pages:
        - AnomalyDetectors: [{<<: *flat, SingleMetricAnomalyDetector: *flat, StateValue: TRAINED, Configuration: {ExcludedTimeRanges: []}}]
        - AnomalyDetectors:
            - SingleMetricAnomalyDetector: {<<: *errors, AccountId: "${account}", Dimensions: [*b, *a]}
              Configuration: &settings {MetricTimezone: Asia/Tokyo, ExcludedTimeRanges: [{StartTime: 1767225600, EndTime: 1798761600}]}
  steps:
    - expect: []
    - answers:
        - call: cloudwatch:DescribeAnomalyDetectors
          input: *math
          output: {AnomalyDetectors: [{MetricMathAnomalyDetector: {MetricDataQueries: [{Id: e1, Expression: m1 / 300}, *m1]}}]}
        - call: cloudwatch:DescribeAnomalyDetectors
          output: {AnomalyDetectors: [{SingleMetricAnomalyDetector: *errors, Configuration: {<<: *settings, MetricTimezone: Europe/Oslo}}]}
      expect: [declared Single.Configuration.MetricTimeZone, deleted Flat, skipped Math]
    - name: one whose metric is not known is not called deleted
      resources: {Flat: {declared: {<<: *flat, MetricName: "{{resolve:secretsmanager:metric}}"}}}
      answers: [{call: cloudwatch:DescribeAnomalyDetectors, output: {AnomalyDetectors: []}}]
      expect: [deleted Single, skipped Flat, deleted Math]

- name: a composite alarm's actions are switched back
  covers: [writer AWS::CloudWatch::CompositeAlarm ActionsEnabled]
  setup:
    - {call: cloudwatch:PutCompositeAlarm, input: &loud {AlarmName: "${unique}-loud", AlarmRule: "FALSE"}}
    - {call: cloudwatch:PutCompositeAlarm, input: &quiet {AlarmName: "${unique}-quiet", AlarmRule: "FALSE", ActionsEnabled: false}}
  resources:
    Loud: {type: AWS::CloudWatch::CompositeAlarm, id: "${unique}-loud", declared: *loud}
    Quiet: {type: AWS::CloudWatch::CompositeAlarm, id: "${unique}-quiet", declared: {<<: *quiet, ActionsEnabled: "false"}}
  steps:
    - {record: true, expect: []}
    - calls:
        - {call: cloudwatch:DisableAlarmActions, input: {AlarmNames: ["${unique}-loud"]}}
        - {call: cloudwatch:EnableAlarmActions, input: {AlarmNames: ["${unique}-quiet"]}}
      expect: [undeclared Loud.ActionsEnabled, declared Quiet.ActionsEnabled]
    - {revert: true, expect: []}

- name: revert puts an anomaly detector's whole configuration
  covers: [writer AWS::CloudWatch::AnomalyDetector Configuration]
  resources:
    Flat:
      type: AWS::CloudWatch::AnomalyDetector
      declared:
        <<: *flat
        Configuration: {MetricTimeZone: Asia/Tokyo, ExcludedTimeRanges: [{StartTime: "2026-01-01T00:00:00", EndTime: "2027-01-01T00:00:00"}]}
  steps:
    - answers:
        - call: cloudwatch:DescribeAnomalyDetectors
          output: {AnomalyDetectors: [{SingleMetricAnomalyDetector: *flat, Configuration: {<<: *settings, MetricTimezone: Europe/Oslo}}]}
      expect: [declared Flat.Configuration.MetricTimeZone]
    - answers:
        - call: cloudwatch:PutAnomalyDetector
          input: {SingleMetricAnomalyDetector: *flat, Configuration: *settings, MetricName: null}
          output: {}
        - {call: cloudwatch:PutAnomalyDetector, error: InvalidParameterValue}
      revert: true
    - answers: [{call: cloudwatch:DescribeAnomalyDetectors, output: {AnomalyDetectors: [{SingleMetricAnomalyDetector: *flat, Configuration: *settings}]}}]
      expect: []
