- name: a threshold and its expression account for each other
  resources:
    Number:
      type: AWS::CE::AnomalySubscription
      declared: {Threshold: 25}
      live:
        Threshold: 25
        ThresholdExpression: &expression '{"Dimensions": {"Key": "ANOMALY_TOTAL_IMPACT_ABSOLUTE", "Values": ["25.0"], "MatchOptions": ["GREATER_THAN_OR_EQUAL"]}}'
    Expression:
      type: AWS::CE::AnomalySubscription
      declared: {ThresholdExpression: *expression}
      live: {Threshold: 25, ThresholdExpression: *expression}
    Changed:
      type: AWS::CE::AnomalySubscription
      declared: {Threshold: 10}
      live: {Threshold: 10, ThresholdExpression: *expression}
  expect: [potential Changed.ThresholdExpression medium]
