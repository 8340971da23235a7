- name: the default timeout follows the kind of compute
  resources:
    Fn:
      type: AWS::CodeBuild::Project
      declared: {Environment: {Type: ARM_LAMBDA_CONTAINER}}
      live: {Environment: {Type: ARM_LAMBDA_CONTAINER}, TimeoutInMinutes: 15}
    Short:
      type: AWS::CodeBuild::Project
      declared: {Environment: {Type: LINUX_CONTAINER}}
      live: {Environment: {Type: LINUX_CONTAINER}, TimeoutInMinutes: 15}
  expect: [potential Short.TimeoutInMinutes medium]
