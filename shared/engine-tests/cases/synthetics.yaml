- name: a canary's timeout is the time between runs, up to 14 minutes
  resources:
    Often:
      type: AWS::Synthetics::Canary
      declared: {Schedule: &often {Expression: rate(5 minutes)}}
      live: {Schedule: *often, RunConfig: {TimeoutInSeconds: 300}}
    Seldom:
      type: AWS::Synthetics::Canary
      declared: {Schedule: {Expression: rate(60 minutes)}}
      live: {Schedule: {Expression: rate(1 hour)}, RunConfig: {TimeoutInSeconds: 840}}
    Changed:
      type: AWS::Synthetics::Canary
      declared: {Schedule: *often}
      live: {Schedule: *often, RunConfig: {TimeoutInSeconds: 60}}
  expect: [potential Changed.RunConfig medium]
