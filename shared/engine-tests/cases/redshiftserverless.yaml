- name: each configuration parameter has its own default
  resources:
    Plain:
      type: AWS::RedshiftServerless::Workgroup
      declared: {}
      live: {ConfigParameters: [{ParameterKey: require_ssl, ParameterValue: 'true'}, {ParameterKey: auto_mv, ParameterValue: 'true'}]}
    Open:
      type: AWS::RedshiftServerless::Workgroup
      declared: {}
      live: {ConfigParameters: [{ParameterKey: require_ssl, ParameterValue: 'false'}, {ParameterKey: auto_mv, ParameterValue: 'true'}]}
  expect: ['potential Open.ConfigParameters[require_ssl] high']
