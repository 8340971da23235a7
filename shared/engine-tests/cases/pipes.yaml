- name: payloads are not logged by default
  resources:
    Plain:
      type: AWS::Pipes::Pipe
      declared: {LogConfiguration: {Level: INFO}}
      live: {LogConfiguration: {Level: INFO, IncludeExecutionData: []}}
    Verbose:
      type: AWS::Pipes::Pipe
      declared: {LogConfiguration: {Level: INFO}}
      live: {LogConfiguration: {Level: INFO, IncludeExecutionData: [ALL]}}
  expect: [potential Verbose.LogConfiguration.IncludeExecutionData medium]
