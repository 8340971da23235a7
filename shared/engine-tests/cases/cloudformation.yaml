- name: a stack set's roles follow its permission model
  resources:
    Organisation:
      type: AWS::CloudFormation::StackSet
      declared: {PermissionModel: SERVICE_MANAGED}
      live: {PermissionModel: SERVICE_MANAGED, ExecutionRoleName: stacksets-exec-0a1b2c3d4e5f}
    Own:
      type: AWS::CloudFormation::StackSet
      declared: {PermissionModel: SELF_MANAGED}
      live: {PermissionModel: SELF_MANAGED, ExecutionRoleName: stacksets-exec-0a1b2c3d4e5f}
  expect: [potential Own.ExecutionRoleName high]
