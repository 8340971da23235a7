- name: a custom rule is given oversized change notifications, and nothing else
  resources:
    Same:
      type: AWS::Config::ConfigRule
      declared: &rule
        Source: {Owner: CUSTOM_LAMBDA, SourceDetails: [&change {EventSource: aws.config, MessageType: ConfigurationItemChangeNotification}]}
      live:
        Source:
          Owner: CUSTOM_LAMBDA
          SourceDetails: [{EventSource: aws.config, MessageType: OversizedConfigurationItemChangeNotification}, *change]
    Changed:
      type: AWS::Config::ConfigRule
      declared: *rule
      live:
        Source:
          Owner: CUSTOM_LAMBDA
          SourceDetails: [*change, {EventSource: aws.config, MessageType: ScheduledNotification}]
  expect: [declared Changed.Source.SourceDetails.1.MessageType medium]

- name: a recorder with no group records everything
  resources:
    Same:
      type: AWS::Config::ConfigurationRecorder
      declared: {}
      live: {RecordingGroup: {AllSupported: true, RecordingStrategy: {UseOnly: ALL_SUPPORTED_RESOURCE_TYPES}}}
    Narrowed:
      type: AWS::Config::ConfigurationRecorder
      declared: {}
      live: {RecordingGroup: {AllSupported: false, RecordingStrategy: {UseOnly: INCLUSION_BY_RESOURCE_TYPES}}}
  expect: [potential Narrowed.RecordingGroup high]
