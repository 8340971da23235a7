- name: warm throughput grows by itself, and provisioned capacity does not
  resources:
    Busy:
      type: AWS::DynamoDB::Table
      declared: {BillingMode: PAY_PER_REQUEST}
      recorded: {BillingMode: PAY_PER_REQUEST, WarmThroughput: {ReadUnitsPerSecond: 12000}}
      live: {BillingMode: PAY_PER_REQUEST, WarmThroughput: {ReadUnitsPerSecond: 30000}}
    Fixed:
      type: AWS::DynamoDB::Table
      declared: {ProvisionedThroughput: {ReadCapacityUnits: 2}}
      live: {ProvisionedThroughput: {ReadCapacityUnits: 9}}
  expect: [declared Fixed.ProvisionedThroughput.ReadCapacityUnits medium]

- name: an expiry that is off has no attribute
  resources:
    Idle:
      type: AWS::DynamoDB::Table
      declared: {TimeToLiveSpecification: {AttributeName: expiry, Enabled: false}}
      live: {TimeToLiveSpecification: {Enabled: false}}
    Lost:
      type: AWS::DynamoDB::Table
      declared: {TimeToLiveSpecification: {AttributeName: expiry, Enabled: true}}
      live: {TimeToLiveSpecification: {Enabled: false}}
  expect: [declared Lost.TimeToLiveSpecification.Enabled medium]

- name: a replica's read capacity moves within its range
  resources:
    Within:
      type: AWS::DynamoDB::GlobalTable
      declared: {Replicas: [{Region: eu-west-1, ReadProvisionedThroughputSettings: {ReadCapacityAutoScalingSettings: {MinCapacity: 2, MaxCapacity: 20}}}]}
      live: {Replicas: [{Region: eu-west-1, ReadProvisionedThroughputSettings: {ReadCapacityUnits: 9, ReadCapacityAutoScalingSettings: {MinCapacity: 2, MaxCapacity: 20}}}]}
    Over:
      type: AWS::DynamoDB::GlobalTable
      declared: {Replicas: [{Region: eu-west-1, ReadProvisionedThroughputSettings: {ReadCapacityAutoScalingSettings: {MinCapacity: 2, MaxCapacity: 20}}}]}
      live: {Replicas: [{Region: eu-west-1, ReadProvisionedThroughputSettings: {ReadCapacityUnits: 90, ReadCapacityAutoScalingSettings: {MinCapacity: 2, MaxCapacity: 20}}}]}
  expect: ['potential Over.Replicas[eu-west-1].ReadProvisionedThroughputSettings.ReadCapacityUnits medium']

- name: with no baseline, warm throughput above an on-demand table's first is potential drift
  resources:
    Warmed:
      type: AWS::DynamoDB::Table
      declared: {BillingMode: PAY_PER_REQUEST}
      live: {BillingMode: PAY_PER_REQUEST, WarmThroughput: {ReadUnitsPerSecond: 12000, WriteUnitsPerSecond: 9000}}
    Declared:
      type: AWS::DynamoDB::Table
      declared: {BillingMode: PAY_PER_REQUEST, WarmThroughput: {ReadUnitsPerSecond: 15000}}
      live: {BillingMode: PAY_PER_REQUEST, WarmThroughput: {ReadUnitsPerSecond: 18000, WriteUnitsPerSecond: 4000}}
    ScaledDown:
      type: AWS::DynamoDB::Table
      declared: {ProvisionedThroughput: {ReadCapacityUnits: 2}}
      live: {ProvisionedThroughput: {ReadCapacityUnits: 2}, WarmThroughput: {ReadUnitsPerSecond: 80}}
  expect: [potential Warmed.WarmThroughput medium]
