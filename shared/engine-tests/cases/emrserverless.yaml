- name: a size is the same with or without its unit
  resources:
    Same:
      type: AWS::EMRServerless::Application
      declared: {MaximumCapacity: {Cpu: '8', Memory: 32gb}}
      live: {MaximumCapacity: {Cpu: 8 vCPU, Memory: 32 GB}}
    Larger:
      type: AWS::EMRServerless::Application
      declared: {MaximumCapacity: {Cpu: '8', Memory: 32gb}}
      live: {MaximumCapacity: {Cpu: 80 vCPU, Memory: 32 GB}}
  expect: [declared Larger.MaximumCapacity.Cpu medium]
