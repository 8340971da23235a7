- name: the days between rotations follow from a rate
  resources:
    Rotation:
      type: AWS::SecretsManager::RotationSchedule
      declared: {RotationRules: {ScheduleExpression: rate(10 days)}}
      live: {RotationRules: {ScheduleExpression: rate(10 days), AutomaticallyAfterDays: 10}}
  expect: []

- name: days that do not follow from the rate are reported
  resources:
    Rotation:
      type: AWS::SecretsManager::RotationSchedule
      declared: {RotationRules: {ScheduleExpression: rate(10 days)}}
      live: {RotationRules: {ScheduleExpression: rate(10 days), AutomaticallyAfterDays: 90}}
  expect: [potential Rotation.RotationRules.AutomaticallyAfterDays medium]

- name: the days between monthly rotations vary
  resources:
    Rotation:
      type: AWS::SecretsManager::RotationSchedule
      declared: {RotationRules: {ScheduleExpression: "cron(0 4 1 * ? *)"}}
      recorded: {RotationRules: {ScheduleExpression: "cron(0 4 1 * ? *)", AutomaticallyAfterDays: 31}}
      live: {RotationRules: {ScheduleExpression: "cron(0 4 1 * ? *)", AutomaticallyAfterDays: 28}}
  expect: []

- name: a hosted rotation function is in this account
  resources:
    Foreign:
      type: AWS::SecretsManager::RotationSchedule
      declared: {HostedRotationLambda: {RotationType: MySQLSingleUser}}
      live: {RotationLambdaARN: "arn:aws:lambda:eu-west-1:999999999999:function:rotate"}
  expect: [potential Foreign.RotationLambdaARN high]
