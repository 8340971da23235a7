- name: a domain's landing page follows its portal
  resources:
    New:
      type: AWS::SageMaker::Domain
      declared: {DefaultUserSettings: {ExecutionRole: studio}}
      live:
        DefaultUserSettings:
          ExecutionRole: studio
          StudioWebPortal: ENABLED
          DefaultLandingUri: "studio::"
          AutoMountHomeEFS: Enabled
          SpaceStorageSettings: {DefaultEbsStorageSettings: {DefaultEbsVolumeSizeInGb: 5, MaximumEbsVolumeSizeInGb: 100}}
    Changed:
      type: AWS::SageMaker::Domain
      declared: {DefaultUserSettings: {ExecutionRole: studio}}
      live: {DefaultUserSettings: {ExecutionRole: studio, StudioWebPortal: ENABLED, DefaultLandingUri: "app:JupyterServer:"}}
    Component:
      type: AWS::SageMaker::InferenceComponent
      declared: {EndpointName: Chat}
      live: {EndpointName: Chat, EndpointArn: "arn:aws:sagemaker:eu-west-1:111122223333:endpoint/chat"}
  expect: [potential Changed.DefaultUserSettings.DefaultLandingUri medium]
