- name: an alarm needs as many datapoints as it has periods
  resources:
    Same: {type: AWS::CloudWatch::Alarm, declared: {EvaluationPeriods: 3}, live: {EvaluationPeriods: 3, DatapointsToAlarm: 3}}
    Changed: {type: AWS::CloudWatch::Alarm, declared: {EvaluationPeriods: 3}, live: {EvaluationPeriods: 3, DatapointsToAlarm: 1}}
  expect: [potential Changed.DatapointsToAlarm medium]

- name: a silenced alarm is reported
  resources:
    Alarm: {type: AWS::CloudWatch::Alarm, declared: {}, live: {ActionsEnabled: false}}
  expect: [potential Alarm.ActionsEnabled high]
