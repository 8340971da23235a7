- name: a lifecycle policy is read in the form that it was declared in
  covers: [reader AWS::DLM::LifecyclePolicy]
  resources:
    Custom:
      type: AWS::DLM::LifecyclePolicy
      id: policy-1
      declared:
        State: ENABLED
        Tags: [{Key: team, Value: shop}]
        PolicyDetails: &details
          ResourceTypes: [VOLUME]
          TargetTags: [{Key: backup, Value: daily}]
          Schedules: [{Name: daily, CreateRule: {Interval: 24, IntervalUnit: HOURS}, RetainRule: {Count: 14}}]
    Short: {type: AWS::DLM::LifecyclePolicy, id: policy-2, declared: {DefaultPolicy: VOLUME, RetainInterval: 9}}
    Long:
      type: AWS::DLM::LifecyclePolicy
      id: policy-3
      declared: {PolicyDetails: {PolicyLanguage: SIMPLIFIED, ResourceType: VOLUME, RetainInterval: 9}, CreateInterval: 1}
  answers:
    - call: dlm:GetLifecyclePolicy
      input: &custom {PolicyId: policy-1}
      output:
        Policy:
          State: ENABLED
          DefaultPolicy: false
          Tags: {team: shop}
          PolicyDetails:
            <<: *details
            PolicyType: EBS_SNAPSHOT_MANAGEMENT
            PolicyLanguage: STANDARD
            ResourceLocations: [CLOUD]
            Schedules:
              - Name: daily
                CopyTags: false
                CreateRule: {Location: CLOUD, Interval: 24, IntervalUnit: HOURS, Times: ["03:06"]}
                RetainRule: {Count: 14, Interval: 0}
    - call: dlm:GetLifecyclePolicy
      output:
        Policy:
          State: ENABLED
          DefaultPolicy: true
          Tags: {}
          PolicyDetails: &simple
            PolicyType: EBS_SNAPSHOT_MANAGEMENT
            PolicyLanguage: SIMPLIFIED
            ResourceType: VOLUME
            CreateInterval: 1
            RetainInterval: 9
            CopyTags: false
            ExtendDeletion: false
  steps:
    - expect: []
    - answers:
        - {call: dlm:GetLifecyclePolicy, input: *custom, error: ResourceNotFoundException, status: 404}
        - {call: dlm:GetLifecyclePolicy, output: {Policy: {DefaultPolicy: true, PolicyDetails: {<<: *simple, RetainInterval: 2}}}}
      expect: [deleted Custom, declared Short.RetainInterval, declared Long.PolicyDetails.RetainInterval]

- name: revert sends a policy's details whole, and never shortens a retention
  covers: [writer AWS::DLM::LifecyclePolicy CopyTags]
  resources:
    Custom: {type: AWS::DLM::LifecyclePolicy, id: policy-1, declared: {State: ENABLED, PolicyDetails: *details}}
    Short: {type: AWS::DLM::LifecyclePolicy, id: policy-2, declared: {DefaultPolicy: VOLUME, State: ENABLED, RetainInterval: 9}}
  steps:
    - answers:
        - call: dlm:GetLifecyclePolicy
          input: *custom
          output:
            Policy:
              State: ENABLED
              PolicyDetails: {<<: *details, Schedules: [{Name: daily, CreateRule: {Interval: 24, IntervalUnit: HOURS}, RetainRule: {Count: 1, Interval: 0}}]}
        - {call: dlm:GetLifecyclePolicy, output: {Policy: {State: DISABLED, DefaultPolicy: true, PolicyDetails: {<<: *simple, RetainInterval: 14}}}}
      expect: [declared Custom.PolicyDetails.Schedules.0.RetainRule.Count, declared Short.RetainInterval, declared Short.State]
    - answers:
        - {call: dlm:UpdateLifecyclePolicy, input: {<<: *custom, PolicyDetails: *details, State: null}, output: {}}
        - {call: dlm:UpdateLifecyclePolicy, input: {PolicyId: policy-2, State: ENABLED, RetainInterval: null, PolicyDetails: null}, output: {}}
        - {call: dlm:UpdateLifecyclePolicy, error: InvalidRequestException}
      revert: true
    - answers:
        - {call: dlm:GetLifecyclePolicy, input: *custom, output: {Policy: {State: ENABLED, PolicyDetails: *details}}}
        - {call: dlm:GetLifecyclePolicy, output: {Policy: {State: ENABLED, DefaultPolicy: true, PolicyDetails: *simple}}}
      expect: []
