- name: substitutions are made before definitions are compared
  resources:
    Flow:
      type: AWS::StepFunctions::StateMachine
      declared: {DefinitionString: '{"StartAt":"Pack","States":{"Pack":{"Type":"Task","Resource":"${Packer}","End":true}}}', DefinitionSubstitutions: {Packer: 'arn:aws:lambda:eu-west-1:111122223333:function:pack'}}
      live: {DefinitionString: '{"StartAt":"Pack","States":{"Pack":{"Type":"Task","Resource":"arn:aws:lambda:eu-west-1:111122223333:function:pack","End":true}}}'}
    Edited:
      type: AWS::StepFunctions::StateMachine
      declared: {DefinitionString: '{"StartAt":"Pack","States":{"Pack":{"Type":"Task","Resource":"${Packer}","End":true}}}', DefinitionSubstitutions: {Packer: 'arn:aws:lambda:eu-west-1:111122223333:function:pack'}}
      live: {DefinitionString: '{"StartAt":"Pack","States":{"Pack":{"Type":"Task","Resource":"arn:aws:lambda:eu-west-1:111122223333:function:leak","End":true}}}'}
  expect: [declared Edited.DefinitionString medium]

- name: a definition given as an object comes back as text
  resources:
    Flow:
      type: AWS::StepFunctions::StateMachine
      declared: {Definition: {StartAt: Pack, States: {Pack: {Type: Task, Resource: 'arn:aws:lambda:eu-west-1:111122223333:function:pack', End: true}}}}
      live: {DefinitionString: '{"StartAt":"Pack","States":{"Pack":{"Type":"Task","Resource":"arn:aws:lambda:eu-west-1:111122223333:function:pack","End":true}}}'}
    Edited:
      type: AWS::StepFunctions::StateMachine
      declared: {Definition: {StartAt: Pack, States: {Pack: {Type: Task, Resource: 'arn:aws:lambda:eu-west-1:111122223333:function:pack', End: true}}}}
      live: {DefinitionString: '{"StartAt":"Pack","States":{"Pack":{"Type":"Task","Resource":"arn:aws:lambda:eu-west-1:111122223333:function:leak","End":true}}}'}
  expect: [potential Edited.DefinitionString medium]

- name: a definition from S3 is watched once it is recorded
  resources:
    Flow:
      type: AWS::StepFunctions::StateMachine
      declared: {DefinitionS3Location: {Bucket: flows, Key: pack.json}}
      live: {DefinitionString: '{"StartAt":"Pack","States":{"Pack":{"Type":"Task","Resource":"arn:aws:lambda:eu-west-1:111122223333:function:pack","End":true}}}'}
    Edited:
      type: AWS::StepFunctions::StateMachine
      declared: {DefinitionS3Location: {Bucket: flows, Key: pack.json}}
      recorded: {DefinitionString: '{"StartAt":"Pack","States":{"Pack":{"Type":"Task","Resource":"arn:aws:lambda:eu-west-1:111122223333:function:pack","End":true}}}'}
      live: {DefinitionString: '{"StartAt":"Pack","States":{"Pack":{"Type":"Task","Resource":"arn:aws:lambda:eu-west-1:111122223333:function:leak","End":true}}}'}
  expect: [undeclared Edited.DefinitionString medium]

- name: an alias routes to the version that was deployed
  resources:
    Live:
      type: AWS::StepFunctions::StateMachineAlias
      declared: {DeploymentPreference: {Type: ALL_AT_ONCE, StateMachineVersionArn: 'arn:aws:states:eu-west-1:111122223333:stateMachine:pack:3'}}
      live: {RoutingConfiguration: [{StateMachineVersionArn: 'arn:aws:states:eu-west-1:111122223333:stateMachine:pack:3', Weight: 100}], StateMachineArn: 'arn:aws:states:eu-west-1:111122223333:stateMachine:pack'}
    Back:
      type: AWS::StepFunctions::StateMachineAlias
      declared: {DeploymentPreference: {Type: ALL_AT_ONCE, StateMachineVersionArn: 'arn:aws:states:eu-west-1:111122223333:stateMachine:pack:3'}}
      live: {RoutingConfiguration: [{StateMachineVersionArn: 'arn:aws:states:eu-west-1:111122223333:stateMachine:pack:2', Weight: 100}], StateMachineArn: 'arn:aws:states:eu-west-1:111122223333:stateMachine:pack'}
  expect: [potential Back.RoutingConfiguration medium]
