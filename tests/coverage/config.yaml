- name: a recorder and its channel are compared with Config's
  covers: [reader AWS::Config::ConfigurationRecorder, reader AWS::Config::DeliveryChannel]
  setup:
    - call: config:PutConfigurationRecorder
      input:
        ConfigurationRecorder: &recorder
          name: ${unique}
          roleARN: &role arn:aws:iam::${account}:role/recorder
          recordingGroup: {allSupported: false, resourceTypes: ["AWS::S3::Bucket"]}
    - {call: config:PutDeliveryChannel, input: {DeliveryChannel: {name: "${unique}", s3BucketName: audit}}}
    - {call: config:StartConfigurationRecorder, input: &named {ConfigurationRecorderName: "${unique}"}}
  resources:
    Recorder:
      type: AWS::Config::ConfigurationRecorder
      id: ${unique}
      declared: {RoleARN: *role, RecordingGroup: {ResourceTypes: ["AWS::S3::Bucket"]}}
    Channel: {type: AWS::Config::DeliveryChannel, id: "${unique}", declared: {S3BucketName: audit}}
  steps:
    - expect: []
    - {record: true}
    - calls:
        - call: config:PutConfigurationRecorder
          input: {ConfigurationRecorder: {<<: *recorder, recordingGroup: {allSupported: false, resourceTypes: ["AWS::SQS::Queue"]}}}
        - {call: config:PutDeliveryChannel, input: {DeliveryChannel: {name: "${unique}", s3BucketName: other}}}
        - {call: config:StopConfigurationRecorder, input: *named}
      expect: [declared Recorder.RecordingGroup.ResourceTypes, undeclared Recorder.Recording, declared Channel.S3BucketName]
    - answers:
        - {call: config:DescribeConfigurationRecorders, error: NoSuchConfigurationRecorderException}
        - {call: config:DescribeDeliveryChannels, error: NoSuchDeliveryChannelException}
      expect: [deleted Recorder, deleted Channel]

- name: a recorder is put back, and started or stopped as it was recorded
  covers: [writer AWS::Config::ConfigurationRecorder RecordingGroup, writer AWS::Config::ConfigurationRecorder Recording]
  setup:
    - {call: config:PutConfigurationRecorder, input: {ConfigurationRecorder: *recorder}}
    - {call: config:StartConfigurationRecorder, input: *named}
  resources:
    Recorder:
      type: AWS::Config::ConfigurationRecorder
      id: ${unique}
      declared: {RoleARN: *role, RecordingGroup: {ResourceTypes: ["AWS::S3::Bucket"]}}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: config:PutConfigurationRecorder
          input:
            ConfigurationRecorder:
              name: ${unique}
              roleARN: arn:aws:iam::${account}:role/other
              recordingGroup: {allSupported: true, recordingStrategy: {useOnly: ALL_SUPPORTED_RESOURCE_TYPES}}
              recordingMode: &daily
                recordingFrequency: DAILY
                recordingModeOverrides: [{recordingFrequency: CONTINUOUS, resourceTypes: ["AWS::S3::Bucket"]}]
        - {call: config:StopConfigurationRecorder, input: *named}
      expect:
        - declared Recorder.RoleARN
        - declared Recorder.RecordingGroup.ResourceTypes
        - undeclared Recorder.Recording
        - undeclared Recorder.RecordingGroup.AllSupported
        - undeclared Recorder.RecordingMode
    - {revert: true, expect: []}
    - calls:
        - call: config:PutConfigurationRecorder
          input:
            ConfigurationRecorder:
              <<: *recorder
              recordingGroup: &most
                exclusionByResourceTypes: {resourceTypes: ["AWS::SQS::Queue"]}
                recordingStrategy: {useOnly: EXCLUSION_BY_RESOURCE_TYPES}
              recordingMode: *daily
        - {call: config:StopConfigurationRecorder, input: *named}
      resources:
        Recorder:
          declared:
            RoleARN: *role
            RecordingGroup: {ExclusionByResourceTypes: {ResourceTypes: ["AWS::SQS::Queue"]}, RecordingStrategy: {UseOnly: EXCLUSION_BY_RESOURCE_TYPES}}
      record: true
      expect: []
    - calls:
        - {call: config:PutConfigurationRecorder, input: {ConfigurationRecorder: *recorder}}
        - {call: config:StartConfigurationRecorder, input: *named}
      revert: true
      expect: []

- name: a recorder with no declared group goes back to all types
  covers: [writer AWS::Config::ConfigurationRecorder RecordingGroup]
  setup: [{call: config:PutConfigurationRecorder, input: {ConfigurationRecorder: {<<: *recorder, recordingGroup: *most}}}]
  resources:
    Recorder: {type: AWS::Config::ConfigurationRecorder, id: "${unique}", declared: {RoleARN: *role}}
  steps:
    - expect: [potential Recorder.RecordingGroup]
    - {revert: true, expect: []}
    - resources: {Recorder: {declared: {RoleARN: *role, RecordingGroup: {AllSupported: true}}}}
      expect: []

- name: a rule's parameters are put back, and the rest of it stays
  covers: [writer AWS::Config::ConfigRule InputParameters]
  setup:
    - call: config:PutConfigRule
      input:
        ConfigRule:
          <<: &aged
            ConfigRuleName: ${unique}-aged
            Description: Keys
            MaximumExecutionFrequency: Six_Hours
            Source: {Owner: AWS, SourceIdentifier: ACCESS_KEYS_ROTATED}
          InputParameters: {$json: {maxAccessKeyAge: "90"}}
    - {call: config:PutConfigRule, input: {ConfigRule: &bare {<<: *aged, ConfigRuleName: "${unique}-bare"}}}
  resources:
    Aged: {type: AWS::Config::ConfigRule, id: "${unique}-aged", declared: {<<: *aged, InputParameters: {maxAccessKeyAge: 90}}}
    Bare: {type: AWS::Config::ConfigRule, id: "${unique}-bare", declared: *bare}
  steps:
    - {record: true, expect: []}
    - calls:
        - {call: config:PutConfigRule, input: {ConfigRule: {<<: *aged, InputParameters: &lax {$json: {maxAccessKeyAge: "900"}}}}}
        - {call: config:PutConfigRule, input: {ConfigRule: {<<: *bare, InputParameters: *lax}}}
      expect: [declared Aged.InputParameters.maxAccessKeyAge, undeclared Bare.InputParameters]
    - {revert: true, expect: []}

# ministack has no GetCustomRulePolicy.
- name: a Guard rule is sent its policy again
  covers: [writer AWS::Config::ConfigRule InputParameters]
  setup:
    - call: config:PutConfigRule
      input:
        ConfigRule:
          <<: &guard
            ConfigRuleName: ${unique}
            Source: {Owner: CUSTOM_POLICY, CustomPolicyDetails: {PolicyRuntime: guard-2.x.x, PolicyText: &text "rule tagged { tags !empty }"}}
          InputParameters: *lax
  answers: [{call: config:GetCustomRulePolicy, output: {PolicyText: *text}}]
  resources:
    Rule: {type: AWS::Config::ConfigRule, id: "${unique}", declared: {<<: *guard, InputParameters: '{"maxAccessKeyAge": "90"}'}}
  steps:
    - expect: [declared Rule.InputParameters]
    - {revert: true, expect: []}
