- name: receipt rules are compared with their set's, in order
  covers: [reader AWS::SES::ReceiptRuleSet, reader AWS::SES::ReceiptRule]
  setup:
    - {call: ses:CreateReceiptRuleSet, input: &set {RuleSetName: "${unique}"}}
    - call: ses:CreateReceiptRule
      input: &first {<<: *set, Rule: {Name: first, Enabled: true, ScanEnabled: true, Actions: [&stop {StopAction: {Scope: RuleSet}}]}}
    - call: ses:CreateReceiptRule
      input: &last
        <<: *set
        After: first
        Rule: &rule
          Name: last
          Enabled: true
          Recipients: [shop.test]
          Actions: [&store {S3Action: {BucketName: mail}}, *stop]
    - {call: ses:CreateReceiptRule, input: {<<: *set, After: first, Rule: {Name: between}}}
  resources:
    Set: {type: AWS::SES::ReceiptRuleSet, id: "${unique}", declared: {}}
    First: {type: AWS::SES::ReceiptRule, id: first, declared: *first}
    Last: {type: AWS::SES::ReceiptRule, id: "last|${unique}", declared: *last}
  steps:
    - expect: []
    - calls:
        - {call: ses:DeleteReceiptRule, input: {<<: *set, RuleName: first}}
        - {call: ses:DeleteReceiptRule, input: {<<: *set, RuleName: last}}
        - {call: ses:CreateReceiptRule, input: {<<: *set, Rule: {<<: *rule, Enabled: false}}}
      expect: [deleted First, declared Last.After, declared Last.Rule.Enabled]
    - calls: [{call: ses:DeleteReceiptRuleSet, input: *set}]
      expect: [deleted Set, deleted First, deleted Last]

- name: a receipt filter is found in the account's list
  covers: [reader AWS::SES::ReceiptFilter]
  resources:
    Filter: {type: AWS::SES::ReceiptFilter, id: spam, declared: {Filter: {IpFilter: &block {Cidr: 192.0.2.0/24, Policy: Block}}}}
  steps:
    - answers: [{call: ses:ListReceiptFilters, output: {Filters: [&other {Name: other, IpFilter: *block}, {Name: spam, IpFilter: *block}]}}]
      expect: []
    - answers: [{call: ses:ListReceiptFilters, output: {Filters: [{Name: spam, IpFilter: {<<: *block, Policy: Allow}}]}}]
      expect: [declared Filter.Filter.IpFilter.Policy]
    - answers: [{call: ses:ListReceiptFilters, output: {Filters: [*other]}}]
      expect: [deleted Filter]

- name: an event destination is compared with its configuration set's
  covers: [reader AWS::SES::ConfigurationSetEventDestination]
  setup:
    - {call: sesv2:CreateConfigurationSet, input: &mailer {ConfigurationSetName: "${unique}"}}
    - call: sesv2:CreateConfigurationSetEventDestination
      input:
        <<: *mailer
        EventDestinationName: events
        EventDestination: &destination
          Enabled: true
          MatchingEventTypes: [BOUNCE, RENDERING_FAILURE]
          SnsDestination: {TopicArn: &topic "arn:aws:sns:${region}:${account}:mail"}
  resources:
    Events:
      type: AWS::SES::ConfigurationSetEventDestination
      id: events
      declared:
        <<: *mailer
        EventDestination: {Enabled: true, MatchingEventTypes: [renderingFailure, bounce], SnsDestination: {TopicARN: *topic}}
  steps:
    - expect: []
    - calls:
        - call: sesv2:UpdateConfigurationSetEventDestination
          input: {<<: *mailer, EventDestinationName: events, EventDestination: {<<: *destination, Enabled: false}}
      expect: [declared Events.EventDestination.Enabled]
    - calls: [{call: sesv2:DeleteConfigurationSetEventDestination, input: {<<: *mailer, EventDestinationName: events}}]
      expect: [deleted Events]

- name: an event destination is put back, whichever kind it is
  covers: [writer AWS::SES::ConfigurationSetEventDestination EventDestination.CloudWatchDestination]
  setup:
    - {call: sesv2:CreateConfigurationSet, input: {ConfigurationSetName: "${unique}"}}
    - call: sesv2:CreateConfigurationSetEventDestination
      input:
        <<: &events {ConfigurationSetName: "${unique}", EventDestinationName: events}
        EventDestination:
          Enabled: true
          MatchingEventTypes: [SEND, DELIVERY_DELAY]
          CloudWatchDestination: {DimensionConfigurations: [{DimensionName: kind, DimensionValueSource: MESSAGE_TAG, DefaultDimensionValue: none}]}
  resources:
    Events:
      type: AWS::SES::ConfigurationSetEventDestination
      id: events
      declared:
        ConfigurationSetName: ${unique}
        EventDestination:
          <<: &sending {Enabled: true, MatchingEventTypes: [send, deliveryDelay]}
          CloudWatchDestination: {DimensionConfigurations: [{DimensionName: kind, DimensionValueSource: messageTag, DefaultDimensionValue: none}]}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: sesv2:UpdateConfigurationSetEventDestination
          input: {<<: *events, EventDestination: {Enabled: false, MatchingEventTypes: [OPEN], SnsDestination: {TopicArn: &spy "arn:aws:sns:${region}:${account}:spy"}}}
      expect:
        - declared Events.EventDestination.Enabled
        - declared Events.EventDestination.CloudWatchDestination
        - declared Events.EventDestination.MatchingEventTypes
        - undeclared Events.EventDestination.SnsDestination
    - {revert: true, expect: []}
    - resources:
        Events:
          declared:
            ConfigurationSetName: ${unique}
            EventDestination:
              <<: *sending
              KinesisFirehoseDestination:
                DeliveryStreamARN: arn:aws:firehose:${region}:${account}:deliverystream/mail
                IAMRoleARN: arn:aws:iam::${account}:role/mail
      revert: true
      expect: []
    - resources: {Events: {declared: {ConfigurationSetName: "${unique}", EventDestination: {<<: *sending, SnsDestination: {TopicARN: *spy}}}}}
      revert: true
      expect: []

- name: revert replaces a receipt rule whole, and moves it back
  covers: [writer AWS::SES::ReceiptRule Rule.Actions, writer AWS::SES::ReceiptRule After]
  resources:
    Last: {type: AWS::SES::ReceiptRule, id: last, declared: *last}
  steps:
    - answers:
        - call: ses:DescribeReceiptRuleSet
          output: {Metadata: &named {Name: "${unique}"}, Rules: [{<<: *rule, Enabled: false}, {Name: first}]}
      expect: [declared Last.After, declared Last.Rule.Enabled]
    - answers:
        - {call: ses:UpdateReceiptRule, input: {<<: *set, Rule: *rule}, output: {}}
        - {call: ses:UpdateReceiptRule, error: RuleDoesNotExist}
        - {call: ses:SetReceiptRulePosition, input: {<<: *set, RuleName: last, After: first}, output: {}}
        - {call: ses:SetReceiptRulePosition, error: RuleDoesNotExist}
      revert: true
    - answers: [{call: ses:DescribeReceiptRuleSet, output: {Metadata: *named, Rules: [{Name: first}, *rule]}}]
      expect: []
