- name: an instance group scales within its constraints
  resources:
    Within:
      type: AWS::EMR::InstanceGroupConfig
      declared: {InstanceCount: 2, AutoScalingPolicy: {Constraints: {MinCapacity: 1, MaxCapacity: 5}}}
      live: {InstanceCount: 4, AutoScalingPolicy: {Constraints: {MinCapacity: 1, MaxCapacity: 5}}}
    Over:
      type: AWS::EMR::InstanceGroupConfig
      declared: {InstanceCount: 2, AutoScalingPolicy: {Constraints: {MinCapacity: 1, MaxCapacity: 5}}}
      live: {InstanceCount: 9, AutoScalingPolicy: {Constraints: {MinCapacity: 1, MaxCapacity: 5}}}
  expect: [declared Over.InstanceCount medium]
