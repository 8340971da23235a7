- name: the order of stages counts
  resources:
    Kept:
      type: AWS::CodePipeline::Pipeline
      declared: {Stages: [{Name: Test}, {Name: Ship}]}
      live: {Stages: [{Name: Test}, {Name: Ship}], PipelineType: V2}
    Rushed:
      type: AWS::CodePipeline::Pipeline
      declared: {Stages: [{Name: Test}, {Name: Ship}]}
      live: {Stages: [{Name: Ship}, {Name: Test}]}
  expect: [declared Rushed.Stages medium]
