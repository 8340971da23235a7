- name: a workspace that stops by itself does so after an hour
  resources:
    Usual:
      type: AWS::WorkSpaces::Workspace
      declared: {WorkspaceProperties: {RunningMode: AUTO_STOP}}
      live: {WorkspaceProperties: {RunningMode: AUTO_STOP, RunningModeAutoStopTimeoutInMinutes: 60, ComputeTypeName: VALUE, RootVolumeSizeGib: 80}}
    Longer:
      type: AWS::WorkSpaces::Workspace
      declared: {WorkspaceProperties: {RunningMode: AUTO_STOP}}
      live: {WorkspaceProperties: {RunningMode: AUTO_STOP, RunningModeAutoStopTimeoutInMinutes: 120}}
  expect: [potential Longer.WorkspaceProperties.RunningModeAutoStopTimeoutInMinutes medium]
