- name: the number of schedulers follows the class
  resources:
    Micro:
      type: AWS::MWAA::Environment
      declared: {EnvironmentClass: mw1.micro}
      live: {EnvironmentClass: mw1.micro, Schedulers: 1}
    Small:
      type: AWS::MWAA::Environment
      declared: {}
      live: {EnvironmentClass: mw1.small, Schedulers: 1}
  expect: [potential Small.Schedulers medium]
