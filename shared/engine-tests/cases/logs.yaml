- name: only the Delivery class comes with a retention
  resources:
    Delivery: {type: AWS::Logs::LogGroup, declared: {LogGroupClass: DELIVERY}, live: {LogGroupClass: DELIVERY, RetentionInDays: 2}}
    Standard: {type: AWS::Logs::LogGroup, declared: {}, live: {LogGroupClass: STANDARD, RetentionInDays: 1}}
  expect: [potential Standard.RetentionInDays medium]

- name: log delivery's own statement is quiet, and another beside it is not
  resources:
    Vended:
      type: AWS::Logs::LogGroup
      declared: {}
      live:
        ResourcePolicyDocument:
          Version: "2012-10-17"
          Statement:
            - &delivery
              Sid: AWSLogDeliveryWrite7
              Effect: Allow
              Principal: {Service: delivery.logs.amazonaws.com}
              Action: ["logs:PutLogEvents", "logs:CreateLogStream"]
              Resource: "arn:aws:logs:eu-west-1:111122223333:log-group:vended:log-stream:*"
              Condition:
                StringEquals: {"aws:SourceAccount": "111122223333"}
                ArnLike: {"aws:SourceArn": "arn:aws:logs:eu-west-1:111122223333:*"}
    Opened:
      type: AWS::Logs::LogGroup
      declared: {}
      live:
        ResourcePolicyDocument:
          Version: "2012-10-17"
          Statement: [*delivery, {Sid: AWSLogDeliveryWrite8, Effect: Allow, Principal: "*", Action: "logs:*", Resource: "*"}]
  expect: [potential Opened.ResourcePolicyDocument high]

- name: a principal added to log delivery's own statement is reported
  resources:
    Widened:
      type: AWS::Logs::LogGroup
      declared: {}
      live:
        ResourcePolicyDocument:
          Version: "2012-10-17"
          Statement:
            - Sid: AWSLogDeliveryWrite7
              Effect: Allow
              Principal: {Service: delivery.logs.amazonaws.com, AWS: "*"}
              Action: ["logs:PutLogEvents", "logs:CreateLogStream"]
              Condition:
                StringEquals: {"aws:SourceAccount": "111122223333"}
                ArnLike: {"aws:SourceArn": "arn:aws:logs:eu-west-1:111122223333:*"}
  expect: [potential Widened.ResourcePolicyDocument high]

- name: a log delivery statement that lets another account in is reported
  resources:
    Foreign:
      type: AWS::Logs::LogGroup
      recorded: {}
      live:
        ResourcePolicyDocument:
          Statement:
            - <<: *delivery
              Condition: {StringEquals: {"aws:SourceAccount": "999999999999"}, ArnLike: {"aws:SourceArn": "arn:aws:logs:*:*:*"}}
    Both:
      type: AWS::Logs::LogGroup
      recorded: {}
      live:
        ResourcePolicyDocument:
          Statement:
            - <<: *delivery
              Condition:
                StringEquals: {"aws:SourceAccount": ["111122223333", "999999999999"]}
                ArnLike: {"aws:SourceArn": "arn:aws:logs:*:*:*"}
    Anyone:
      type: AWS::Logs::LogGroup
      recorded: {}
      live: {ResourcePolicyDocument: {Statement: [{<<: *delivery, Condition: {}}]}}
  expect:
    - undeclared Foreign.ResourcePolicyDocument high
    - undeclared Both.ResourcePolicyDocument high
    - undeclared Anyone.ResourcePolicyDocument high
