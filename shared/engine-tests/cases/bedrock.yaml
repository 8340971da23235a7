- name: a guardrail's filter applies its action in both directions
  resources:
    Same:
      type: AWS::Bedrock::Guardrail
      declared: &masking {SensitiveInformationPolicyConfig: {PiiEntitiesConfig: [{Type: PHONE, Action: ANONYMIZE}]}}
      live:
        SensitiveInformationPolicyConfig:
          PiiEntitiesConfig: [{Type: PHONE, Action: ANONYMIZE, InputAction: ANONYMIZE, InputEnabled: true}]
    Changed:
      type: AWS::Bedrock::Guardrail
      declared: *masking
      live:
        SensitiveInformationPolicyConfig:
          PiiEntitiesConfig: [{Type: PHONE, Action: ANONYMIZE, InputAction: NONE}]
  expect: ["potential Changed.SensitiveInformationPolicyConfig.PiiEntitiesConfig[PHONE].InputAction high"]

- name: a prompt's temperature comes back as a 32-bit number
  resources:
    Untouched:
      type: AWS::Bedrock::Prompt
      declared: &prompt {Variants: [{Name: one, InferenceConfiguration: {Text: {Temperature: 0.1}}}]}
      live: {Variants: [{Name: one, InferenceConfiguration: {Text: {Temperature: 0.10000000149011612}}}]}
    Changed: {type: AWS::Bedrock::Prompt, declared: *prompt, live: {Variants: [{Name: one, InferenceConfiguration: {Text: {Temperature: 0.5}}}]}}
  expect: [declared Changed.Variants.0.InferenceConfiguration.Text.Temperature medium]
