- name: a data policy's lists are sets
  resources:
    Same:
      type: AWS::OpenSearchServerless::AccessPolicy
      declared: {Policy: '[{"Principal": ["ann", "bob"], "Rules": [{"Permission": ["aoss:ReadDocument", "aoss:DescribeIndex"]}]}]'}
      live: {Policy: '[{"Principal": ["bob", "ann"], "Rules": [{"Permission": ["aoss:DescribeIndex", "aoss:ReadDocument"]}]}]'}
    Wider:
      type: AWS::OpenSearchServerless::AccessPolicy
      declared: {Policy: '[{"Principal": ["ann", "bob"], "Rules": [{"Permission": ["aoss:ReadDocument", "aoss:DescribeIndex"]}]}]'}
      live: {Policy: '[{"Principal": ["ann", "bob"], "Rules": [{"Permission": ["aoss:*"]}]}]'}
  expect: [declared Wider.Policy high]
