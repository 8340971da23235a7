- name: a rule is found by each form of its physical id
  covers: [identifier AWS::Events::Rule, identifier AWS::Events::EventBusPolicy]
  resources:
    Plain: {type: &rule AWS::Events::Rule, identifier: "arn:aws:events:${region}:${account}:rule/plain", live: &enabled {State: ENABLED}}
    Default: {type: *rule, id: default|one, identifier: "arn:aws:events:${region}:${account}:rule/one", live: *enabled}
    Custom: {type: *rule, id: orders|two, identifier: "arn:aws:events:${region}:${account}:rule/orders/two", live: *enabled}
    Shared:
      type: *rule
      id: arn:aws:events:${region}:444455556666:event-bus/aws.partner/shop/1|three
      identifier: arn:aws:events:${region}:444455556666:rule/aws.partner/shop/1/three
      live: *enabled
    Imported: {type: *rule, id: "arn:aws:events:${region}:${account}:rule/orders/four", live: *enabled}
    Policy: {type: AWS::Events::EventBusPolicy, id: partner, identifier: default|partner, declared: &sid {StatementId: partner}, live: *sid}
  steps:
    - expect: []
    - {resources: {Plain: {live: null}, Policy: {live: null}}, expect: [deleted Plain, deleted Policy]}

- name: a rule put on a bus by hand is added
  covers: [children AWS::Events::EventBus AWS::Events::Rule, identifier AWS::Events::Rule]
  setup:
    - {as: bus, call: events:CreateEventBus, input: {Name: "${unique}"}}
    - {call: events:PutRule, input: &put {EventBusName: "${unique}", Name: placed, EventPattern: {$json: &pattern {source: [shop]}}}}
  resources:
    Bus: &bus {type: AWS::Events::EventBus, id: "${unique}", declared: &name {Name: "${unique}"}, live: *name}
    Placed: {type: *rule, id: "${unique}|placed", declared: {EventBusName: "${unique}", EventPattern: *pattern}}
  steps:
    - {record: true, expect: []}
    - calls: [{call: events:PutRule, input: {<<: *put, Name: copy}}]
      expect: [added Bus AWS::Events::Rule]
    - stacks:
        other:
          resources:
            Copy: {type: *rule, id: "${bus.EventBusArn}|copy", declared: {EventBusName: "${bus.EventBusArn}"}}
      expect: []

- name: a managed rule is not added
  covers: [children AWS::Events::EventBus AWS::Events::Rule]
  resources: {Bus: *bus}
  steps:
    - answers:
        - call: events:ListRules
          pages:
            - &managed
              Rules: [{Name: archive, Arn: "arn:aws:events:${region}:${account}:rule/${unique}/archive", ManagedBy: prod.vhs.events.aws.internal}]
      expect: []
    - answers:
        - call: events:ListRules
          pages: [*managed, {Rules: [{Name: copy, Arn: &copy "arn:aws:events:${region}:${account}:rule/${unique}/copy"}]}]
      models: [{type: *rule, identifier: *copy, live: *enabled}]
      expect: [potential-added Bus AWS::Events::Rule]

- name: a statement that PutPermission can spell is put back alone
  covers: [writer AWS::Events::EventBusPolicy Statement]
  setup:
    - {as: bus, call: events:CreateEventBus, input: {Name: "${unique}"}}
    - call: events:PutPermission
      input: &account {EventBusName: "${unique}", StatementId: account, Action: events:PutEvents, Principal: "444455556666"}
    - call: events:PutPermission
      input: &organisation
        <<: *account
        StatementId: organisation
        Principal: "*"
        Condition: &members {Type: StringEquals, Key: aws:PrincipalOrgID, Value: o-shop123456}
    - {call: events:PutPermission, input: {<<: *account, StatementId: partner}}
    - {call: events:PutPermission, input: &bystander {<<: *account, StatementId: bystander, Principal: "777788889999"}}
  resources:
    Account: {type: &policy AWS::Events::EventBusPolicy, id: "${unique}|account", declared: *account}
    Organisation: {type: *policy, id: organisation, declared: *organisation}
    Bystander: {type: *policy, id: "${unique}|bystander", declared: *bystander}
    Partner:
      type: *policy
      id: ${unique}|partner
      declared:
        EventBusName: ${unique}
        StatementId: partner
        Statement: {Effect: Allow, Principal: {AWS: "444455556666"}, Action: events:PutEvents, Resource: "${bus.EventBusArn}"}
  steps:
    - {record: true, expect: []}
    - calls:
        - {call: events:PutPermission, input: {<<: *account, Principal: "*", Condition: *members}}
        - {call: events:PutPermission, input: {<<: *account, StatementId: organisation, Principal: "*"}}
        - {call: events:PutPermission, input: {<<: *account, StatementId: partner, Principal: "999900001111"}}
      expect: [undeclared Account.Statement, undeclared Organisation.Statement, declared Partner.Statement]
    - {revert: true, expect: []}

# ministack ignores Policy. It is matched as text, and any other request fails.
- name: any other statement is put back in the whole policy, and the rest of it is kept
  covers: [writer AWS::Events::EventBusPolicy Statement]
  answers: [{call: events:PutPermission, error: ValidationException}]
  resources:
    Partner:
      type: *policy
      id: ${unique}|partner
      declared:
        <<: &partner {EventBusName: "${unique}", StatementId: partner}
        Statement: &narrow
          <<: &open {Effect: Allow, Principal: "*", Action: events:PutEvents, Resource: &arn "arn:aws:events:${region}:${account}:event-bus/${unique}"}
          Condition: {StringEquals: {aws:PrincipalOrgID: o-shop123456, events:source: shop}}
      live: {<<: *partner, Statement: {<<: *narrow, Sid: partner}}
  steps:
    - expect: []
    - resources: {Partner: {live: {<<: *partner, Statement: &opened {<<: *open, Sid: partner}}}}
      answers:
        - call: events:DescribeEventBus
          output:
            Name: ${unique}
            Arn: *arn
            Policy:
              $json:
                Version: "2012-10-17"
                Id: orders
                Statement:
                  - {Sid: first, Effect: Deny, Action: [events:PutRule], Condition: {Bool: {aws:SecureTransport: false}}}
                  - *opened
                  - {Effect: Allow, Condition: {StringEquals: {aws:SourceAccount: 444455556666}}}
        - call: events:PutPermission
          input:
            EventBusName: ${unique}
            StatementId: null
            Policy: "{\"Version\":\"2012-10-17\",\"Id\":\"orders\",\"Statement\":[\
              {\"Sid\":\"first\",\"Effect\":\"Deny\",\"Action\":[\"events:PutRule\"],\"Condition\":{\"Bool\":{\"aws:SecureTransport\":false}}},\
              {\"Effect\":\"Allow\",\"Principal\":\"*\",\"Action\":\"events:PutEvents\",\
              \"Resource\":\"arn:aws:events:${region}:${account}:event-bus/${unique}\",\
              \"Condition\":{\"StringEquals\":{\"aws:PrincipalOrgID\":\"o-shop123456\",\"events:source\":\"shop\"}},\"Sid\":\"partner\"},\
              {\"Effect\":\"Allow\",\"Condition\":{\"StringEquals\":{\"aws:SourceAccount\":444455556666}}}]}"
          output: {}
      revert: true
      expect: [declared Partner.Statement]
    - name: a lone denial stays a denial, in a list
      resources: {Partner: {declared: {<<: *partner, Statement: {<<: *open, Effect: Deny}}}}
      answers:
        - {call: events:DescribeEventBus, output: {Name: "${unique}", Arn: *arn, Policy: {$json: {Statement: [*opened]}}}}
        - call: events:PutPermission
          input:
            StatementId: null
            Policy: "{\"Statement\":[{\"Effect\":\"Deny\",\"Principal\":\"*\",\"Action\":\"events:PutEvents\",\
              \"Resource\":\"arn:aws:events:${region}:${account}:event-bus/${unique}\",\"Sid\":\"partner\"}]}"
          output: {}
        - {call: events:PutPermission, error: ValidationException}
      revert: true
      expect: [declared Partner.Statement]
