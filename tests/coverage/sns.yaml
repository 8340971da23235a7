- name: a topic policy is compared with that of each of its topics
  covers: [reader AWS::SNS::TopicPolicy]
  setup:
    - &topic {as: topic, call: sns:CreateTopic, input: {Name: "${unique}"}}
    - {as: second, call: sns:CreateTopic, input: {Name: "${unique}-2"}}
    - &put
      call: sns:SetTopicAttributes
      input: &attribute
        TopicArn: ${topic.TopicArn}
        AttributeName: Policy
        AttributeValue:
          $json: &policy
            Version: 2012-10-17
            Statement: [&statement {Effect: Allow, Principal: {Service: events.amazonaws.com}, Action: "sns:Publish", Resource: "*"}]
    - {call: sns:SetTopicAttributes, input: {<<: *attribute, TopicArn: "${second.TopicArn}"}}
  resources:
    Policy: {type: AWS::SNS::TopicPolicy, declared: {Topics: ["${topic.TopicArn}", "${second.TopicArn}"], PolicyDocument: *policy}}
  steps:
    - expect: []
    - calls:
        - call: sns:SetTopicAttributes
          input:
            <<: *attribute
            TopicArn: ${second.TopicArn}
            AttributeValue: {$json: {Version: 2012-10-17, Statement: [{<<: *statement, Principal: "*"}]}}
      expect: [declared Policy.PolicyDocument]
    - calls: [{call: sns:DeleteTopic, input: {TopicArn: "${second.TopicArn}"}}]
      expect: [declared Policy.Topics]
    - calls: [{call: sns:DeleteTopic, input: {TopicArn: "${topic.TopicArn}"}}]
      expect: [deleted Policy]

- name: a subscription and a policy made by hand are added, unless a stack declares them
  covers: [children AWS::SNS::Topic AWS::SNS::Subscription, children AWS::SNS::Topic AWS::SNS::TopicPolicy]
  setup:
    - *topic
    - {call: sns:Subscribe, input: {TopicArn: "${topic.TopicArn}", Protocol: sqs, Endpoint: &inline "arn:aws:sqs:${region}:${account}:inline"}}
  resources:
    Topic: {type: AWS::SNS::Topic, id: "${topic.TopicArn}", declared: {Subscription: [{Protocol: sqs, Endpoint: *inline}]}}
  steps:
    - {record: true, expect: []}
    - calls:
        - *put
        - {as: feed, call: sns:Subscribe, input: &feed {TopicArn: "${topic.TopicArn}", Protocol: sqs, Endpoint: "arn:aws:sqs:${region}:${account}:feed"}}
      expect: [added Topic AWS::SNS::Subscription, added Topic AWS::SNS::TopicPolicy]
    - stacks:
        other:
          resources:
            Feed: {type: AWS::SNS::Subscription, id: "${feed.SubscriptionArn}", declared: *feed}
            Policy: {type: AWS::SNS::TopicPolicy, declared: {Topics: ["${topic.TopicArn}"], PolicyDocument: *policy}}
      expect: []

- name: the chat service's, unconfirmed, inline and another region's subscriptions are not added
  covers: [children AWS::SNS::Topic AWS::SNS::Subscription]
  setup: [*topic]
  resources:
    Topic:
      type: AWS::SNS::Topic
      id: ${topic.TopicArn}
      declared: &hook {Subscription: [{Protocol: https, Endpoint: "https://user:hunter2@hooks.example.com/in"}]}
      live: *hook
  stacks:
    far:
      region: eu-west-1
      resources:
        Feed: {type: AWS::SNS::Subscription, id: "${topic.TopicArn}:3"}
  steps:
    - answers:
        - call: sns:ListSubscriptionsByTopic
          pages:
            - &known
              Subscriptions:
                - {SubscriptionArn: "${topic.TopicArn}:1", Protocol: https, Endpoint: "https://global.sns-api.chatbot.amazonaws.com"}
                - {SubscriptionArn: "${topic.TopicArn}:2", Protocol: https, Endpoint: "https://user:****@hooks.example.com/in"}
                - {SubscriptionArn: "${topic.TopicArn}:3", Protocol: sqs, Endpoint: "arn:aws:sqs:eu-west-1:${account}:far"}
                - {SubscriptionArn: PendingConfirmation, Protocol: email, Endpoint: new@example.com}
      expect: []
    - answers:
        - call: sns:ListSubscriptionsByTopic
          pages:
            - *known
            - Subscriptions: [{SubscriptionArn: "${topic.TopicArn}:4", Protocol: https, Endpoint: "https://u:****@pager.example.com/key?t=1"}]
      expect: [potential-added Topic AWS::SNS::Subscription]

- name: a topic policy is put back on each of its topics
  covers: [writer AWS::SNS::TopicPolicy PolicyDocument]
  setup:
    - *topic
    - {as: second, call: sns:CreateTopic, input: {Name: "${unique}-2"}}
    - *put
    - {call: sns:SetTopicAttributes, input: {<<: *attribute, TopicArn: "${second.TopicArn}"}}
  resources:
    Policy: {type: AWS::SNS::TopicPolicy, declared: {Topics: ["${topic.TopicArn}", "${second.TopicArn}"], PolicyDocument: *policy}}
  steps:
    - {record: true, expect: []}
    - calls:
        - &open
          call: sns:SetTopicAttributes
          input: {<<: *attribute, AttributeValue: {$json: {Version: 2012-10-17, Statement: [{<<: *statement, Principal: "*"}]}}}
        - &widen
          call: sns:SetTopicAttributes
          input: {<<: *attribute, TopicArn: "${second.TopicArn}", AttributeValue: {$json: {Version: 2012-10-17, Statement: [{<<: *statement, Action: "sns:*"}]}}}
      expect: [declared Policy.PolicyDocument, declared Policy.Topics]
    - {revert: true, expect: []}
    - name: the first topic has the document in another spelling
      resources:
        Policy:
          declared:
            Topics: ["${topic.TopicArn}", "${second.TopicArn}"]
            PolicyDocument: {Version: 2012-10-17, Statement: [{<<: *statement, Action: ["sns:Publish"]}]}
      calls: [*widen]
      expect: [declared Policy.Topics]
    - {revert: true, expect: []}

- name: a policy put on a topic by hand gives way to AWS's own, or to the recorded one
  covers: [deleter AWS::SNS::TopicPolicy, writer AWS::SNS::TopicPolicy PolicyDocument]
  setup: [*topic]
  resources:
    Topic: {type: AWS::SNS::Topic, id: "${topic.TopicArn}"}
  steps:
    - {record: true, expect: []}
    - {calls: [*put], expect: [added Topic AWS::SNS::TopicPolicy]}
    - {revert: true, expect: []}
    - {calls: [*put], record: true, expect: []}
    - {calls: [*open], expect: [added Topic AWS::SNS::TopicPolicy]}
    - {revert: true, expect: []}
