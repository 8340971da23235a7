- name: vCPUs follow the queue within the declared range
  resources:
    Pool:
      type: AWS::Batch::ComputeEnvironment
      declared: {ComputeResources: {MinvCpus: 0, MaxvCpus: 32}}
      live: {ComputeResources: {MinvCpus: 0, MaxvCpus: 32, DesiredvCpus: 16}}
    Big:
      type: AWS::Batch::ComputeEnvironment
      declared: {ComputeResources: {MinvCpus: 0, MaxvCpus: 32, DesiredvCpus: 4}}
      live: {ComputeResources: {MinvCpus: 0, MaxvCpus: 32, DesiredvCpus: 64}}
  expect: [declared Big.ComputeResources.DesiredvCpus medium]

- name: environments are ranked by Order, not by position
  resources:
    Jobs:
      type: AWS::Batch::JobQueue
      declared: {ComputeEnvironmentOrder: [{Order: 2, ComputeEnvironment: steady}, {Order: 1, ComputeEnvironment: spot}]}
      live: {ComputeEnvironmentOrder: [{Order: 1, ComputeEnvironment: spot}, {Order: 2, ComputeEnvironment: steady}]}
    Swapped:
      type: AWS::Batch::JobQueue
      declared: {ComputeEnvironmentOrder: [{Order: 2, ComputeEnvironment: steady}, {Order: 1, ComputeEnvironment: spot}]}
      live: {ComputeEnvironmentOrder: [{Order: 1, ComputeEnvironment: steady}, {Order: 2, ComputeEnvironment: spot}]}
  expect:
    - declared Swapped.ComputeEnvironmentOrder.0.ComputeEnvironment medium
    - declared Swapped.ComputeEnvironmentOrder.1.ComputeEnvironment medium
