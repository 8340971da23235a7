- name: an HTTP action is confirmed at its own URL
  resources:
    Same:
      type: AWS::IoT::TopicRule
      declared: &rule {TopicRulePayload: {Actions: [{Http: {Url: "https://example.com/in"}}]}}
      live: {TopicRulePayload: {Actions: [{Http: {Url: "https://example.com/in", ConfirmationUrl: "https://example.com/in"}}]}}
    Changed:
      type: AWS::IoT::TopicRule
      declared: *rule
      live: {TopicRulePayload: {Actions: [{Http: {Url: "https://example.com/in", ConfirmationUrl: "https://example.com"}}]}}
  expect: [potential Changed.TopicRulePayload.Actions.0.Http.ConfirmationUrl medium]

- name: a provisioning template starts off, and a certificate authority registers nothing
  resources:
    Fresh: {type: AWS::IoT::ProvisioningTemplate, declared: {}, live: {Enabled: false}}
    Opened: {type: AWS::IoT::ProvisioningTemplate, declared: {}, live: {Enabled: true}}
    Authority: {type: AWS::IoT::CACertificate, declared: {}, live: {AutoRegistrationStatus: ENABLE}}
  expect: [potential Opened.Enabled high, potential Authority.AutoRegistrationStatus high]
