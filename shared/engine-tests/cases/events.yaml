- name: a bus has the statements of its policy resources, in either form
  resources:
    Partner: &partner
      type: AWS::Events::EventBusPolicy
      declared:
        EventBusName: bus
        StatementId: partner
        Statement: {Effect: Allow, Principal: {AWS: "444455556666"}, Action: ["events:PutEvents"], Resource: &bus "arn:aws:events:eu-west-1:111122223333:event-bus/bus"}
      live:
        EventBusName: bus
        StatementId: partner
        Statement: &granted {Sid: partner, Effect: Allow, Principal: {AWS: "arn:aws:iam::444455556666:root"}, Action: "events:PutEvents", Resource: *bus}
    Account:
      type: AWS::Events::EventBusPolicy
      declared: {EventBusName: bus, StatementId: account, Action: "events:PutEvents", Principal: "777788889999"}
    Organisation:
      type: AWS::Events::EventBusPolicy
      declared:
        EventBusName: bus
        StatementId: organisation
        Action: "events:PutEvents"
        Principal: "*"
        Condition: {Type: StringEquals, Key: "aws:PrincipalOrgID", Value: o-shop123456}
    Bus:
      type: AWS::Events::EventBus
      declared: {}
      live:
        Policy:
          Version: "2012-10-17"
          Statement:
            - *granted
            - {Sid: account, Effect: Allow, Principal: {AWS: "arn:aws:iam::777788889999:root"}, Action: "events:PutEvents", Resource: *bus}
            - {Sid: organisation, Effect: Allow, Principal: "*", Action: "events:PutEvents", Resource: *bus, Condition: {StringEquals: {"aws:PrincipalOrgID": o-shop123456}}}
  expect: []

- name: a statement that no resource declares is reported
  resources:
    Partner: *partner
    Bus:
      type: AWS::Events::EventBus
      declared: {}
      live:
        Policy:
          Version: "2012-10-17"
          Statement: [*granted, {Sid: anyone, Effect: Allow, Principal: "*", Action: "events:PutEvents", Resource: *bus}]
  expect: [potential Bus.Policy high]
