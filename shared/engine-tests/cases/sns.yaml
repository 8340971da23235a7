- name: a question mark in the template stands for any one character beyond ASCII
  resources:
    Topic: {type: AWS::SNS::Topic, declared: {DisplayName: "Caf? ??"}, live: {DisplayName: "Café 注文"}}
  expect: []

- name: the rest of a masked text is still compared
  resources:
    Renamed: {type: AWS::SNS::Topic, declared: {DisplayName: "Caf? ??"}, live: {DisplayName: "Thé 注文"}}
    Ascii: {type: AWS::SNS::Topic, declared: {DisplayName: "Caf?"}, live: {DisplayName: Cafe}}
  expect: [declared Renamed.DisplayName medium, declared Ascii.DisplayName medium]

- name: subscriptions are not the configuration of a topic that declares none
  resources:
    Topic:
      type: AWS::SNS::Topic
      declared: {}
      live: {Subscription: [&queue {Protocol: sqs, Endpoint: "arn:aws:sqs:eu-west-1:111122223333:orders"}]}
  expect: []

- name: a topic's own subscriptions stand beside a sibling's and the chat service's
  resources:
    Feed:
      type: AWS::SNS::Subscription
      declared: {TopicArn: &arn "arn:aws:sns:eu-west-1:111122223333:news", Protocol: sqs, Endpoint: "arn:aws:sqs:eu-west-1:111122223333:orders"}
    Topic:
      type: AWS::SNS::Topic
      id: *arn
      declared: {Subscription: [&mail {Protocol: email, Endpoint: ops@example.com}]}
      live: {Subscription: [*queue, {Protocol: https, Endpoint: "https://global.sns-api.chatbot.amazonaws.com"}, *mail]}
  expect: []

- name: a declared subscription that is gone is drift
  resources:
    Topic: {type: AWS::SNS::Topic, declared: {Subscription: [*mail]}, live: {FifoTopic: false}}
  expect: [declared Topic.Subscription medium]

- name: a condition added to a filter policy is drift
  resources:
    Feed:
      type: AWS::SNS::Subscription
      declared: {FilterPolicy: {kind: [order]}}
      live: {FilterPolicy: {kind: [order], region: [north]}, FilterPolicyScope: MessageAttributes}
  expect: [declared Feed.FilterPolicy medium]
