- name: a default policy fills in its details
  resources:
    Plain:
      type: AWS::DLM::LifecyclePolicy
      declared: {DefaultPolicy: INSTANCE}
      live: {DefaultPolicy: INSTANCE, PolicyDetails: {PolicyLanguage: SIMPLIFIED, PolicyType: IMAGE_MANAGEMENT, ResourceType: INSTANCE, RetainInterval: 7, CopyTags: false}}
    Shortened:
      type: AWS::DLM::LifecyclePolicy
      declared: {DefaultPolicy: INSTANCE}
      live: {DefaultPolicy: INSTANCE, PolicyDetails: {PolicyLanguage: SIMPLIFIED, PolicyType: IMAGE_MANAGEMENT, ResourceType: INSTANCE, RetainInterval: 2, CopyTags: false}}
  expect: [potential Shortened.PolicyDetails medium]
