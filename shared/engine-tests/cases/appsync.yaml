- name: the order of a pipeline's functions counts
  resources:
    Resolver:
      type: AWS::AppSync::Resolver
      declared: {PipelineConfig: {Functions: [authorise, fetch]}}
      live: {PipelineConfig: {Functions: [fetch, authorise]}}
  expect: [declared Resolver.PipelineConfig.Functions.0 medium, declared Resolver.PipelineConfig.Functions.1 medium]

- name: code from S3 comes back as text
  resources:
    Resolver:
      type: AWS::AppSync::Resolver
      declared: {CodeS3Location: "s3://assets/cart.js"}
      live: {Code: "return 1"}
  expect: []

- name: code from S3 is watched once it is recorded
  resources:
    Resolver:
      type: AWS::AppSync::Resolver
      declared: {CodeS3Location: "s3://assets/cart.js"}
      recorded: {Code: "return 1"}
      live: {Code: "return 2"}
  expect: [undeclared Resolver.Code medium]

- name: a key's expiry is rounded down to the hour
  resources:
    Key:
      type: AWS::AppSync::ApiKey
      declared: {Expires: 1800001234}
      live: {Expires: 1800000000}
  expect: []

- name: an extended key is drift
  resources:
    Key:
      type: AWS::AppSync::ApiKey
      declared: {Expires: 1800001234}
      live: {Expires: 1800003600}
  expect: [declared Key.Expires medium]
