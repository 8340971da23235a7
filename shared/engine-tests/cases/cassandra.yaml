- name: capacity moves only under autoscaling
  resources:
    Scaled:
      type: AWS::Cassandra::Table
      declared: {BillingMode: {Mode: PROVISIONED, ProvisionedThroughput: {ReadCapacityUnits: 2}}, AutoScalingSpecifications: {ReadCapacityAutoScaling: {MinimumUnits: 2, MaximumUnits: 20}}}
      live: {BillingMode: {Mode: PROVISIONED, ProvisionedThroughput: {ReadCapacityUnits: 9}}}
    Fixed:
      type: AWS::Cassandra::Table
      declared: {BillingMode: {Mode: PROVISIONED, ProvisionedThroughput: {ReadCapacityUnits: 2}}}
      live: {BillingMode: {Mode: PROVISIONED, ProvisionedThroughput: {ReadCapacityUnits: 9}}}
  expect: [declared Fixed.BillingMode.ProvisionedThroughput.ReadCapacityUnits medium]
