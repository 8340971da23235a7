# The provider compares redrive policies as text, so these have no spaces.
- name: a queue is adopted with its policies as resources of their own
  setup:
    - call: sqs:CreateQueue
      as: dead
      input: {QueueName: dead, Attributes: {KmsMasterKeyId: alias/aws/sqs, KmsDataKeyReusePeriodSeconds: "600", RedriveAllowPolicy: '{"redrivePermission":"byQueue","sourceQueueArns":["arn:aws:sqs:${region}:${account}:jobs"]}'}}
    - call: sqs:CreateQueue
      as: jobs
      input:
        QueueName: jobs
        tags: {Team: jobs}
        Attributes:
          VisibilityTimeout: "90"
          RedrivePolicy: '{"deadLetterTargetArn":"arn:aws:sqs:${region}:${account}:dead","maxReceiveCount":5}'
          Policy: {$json: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: {Service: sns.amazonaws.com}, Action: sqs:SendMessage, Resource: "arn:aws:sqs:${region}:${account}:jobs"}]}}
    - {call: sqs:CreateQueue, input: {QueueName: orders.fifo, Attributes: {FifoQueue: "true", ContentBasedDeduplication: "true"}}, as: orders}
  adopts:
    - aws_sqs_queue ${dead.QueueUrl}
    - aws_sqs_queue ${jobs.QueueUrl}
    - aws_sqs_queue ${orders.QueueUrl}
    - aws_sqs_queue_policy ${jobs.QueueUrl}
    - aws_sqs_queue_redrive_policy ${jobs.QueueUrl}
    - aws_sqs_queue_redrive_allow_policy ${dead.QueueUrl}
  edits:
    - calls:
        - call: sqs:SetQueueAttributes
          input:
            QueueUrl: ${jobs.QueueUrl}
            Attributes:
              VisibilityTimeout: "30"
              RedrivePolicy: {$json: {deadLetterTargetArn: "arn:aws:sqs:${region}:${account}:dead", maxReceiveCount: 1}}
              Policy: &open {$json: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: "*", Action: "*", Resource: "*"}]}}
        - {call: sqs:SetQueueAttributes, input: {QueueUrl: "${dead.QueueUrl}", Attributes: {RedriveAllowPolicy: {$json: {redrivePermission: allowAll}}}}}
        - {call: sqs:SetQueueAttributes, input: {QueueUrl: "${orders.QueueUrl}", Attributes: {Policy: *open}}}
      expect:
        - drifted aws_sqs_queue https://sqs.${region}.amazonaws.com/${account}/jobs visibility_timeout_seconds
        - drifted aws_sqs_queue https://sqs.${region}.amazonaws.com/${account}/orders.fifo policy
        - drifted aws_sqs_queue_policy https://sqs.${region}.amazonaws.com/${account}/jobs policy
        - drifted aws_sqs_queue_redrive_policy https://sqs.${region}.amazonaws.com/${account}/jobs redrive_policy
        - drifted aws_sqs_queue_redrive_allow_policy https://sqs.${region}.amazonaws.com/${account}/dead redrive_allow_policy

- name: a topic is adopted with its policy and a subscription
  setup:
    - {call: sns:CreateTopic, input: {Name: alerts, Tags: [{Key: Team, Value: ops}], Attributes: {DisplayName: Alerts, KmsMasterKeyId: alias/aws/sns}}, as: alerts}
    - {call: sns:SetTopicAttributes, input: {TopicArn: "${alerts.TopicArn}", AttributeName: SQSFailureFeedbackRoleArn, AttributeValue: "arn:aws:iam::${account}:role/feedback"}}
    - call: sns:SetTopicAttributes
      input:
        TopicArn: ${alerts.TopicArn}
        AttributeName: Policy
        AttributeValue: {$json: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: {Service: events.amazonaws.com}, Action: sns:Publish, Resource: "${alerts.TopicArn}"}]}}
    - call: sns:Subscribe
      as: feed
      input:
        TopicArn: ${alerts.TopicArn}
        Protocol: sqs
        Endpoint: &jobs arn:aws:sqs:${region}:${account}:jobs
        Attributes: {RawMessageDelivery: "true", FilterPolicy: {$json: {severity: [high]}}, FilterPolicyScope: MessageAttributes}
    - {call: sns:CreateTopic, input: {Name: plain, Attributes: {DisplayName: Plain}}, as: plain}
  adopts:
    - aws_sns_topic ${alerts.TopicArn}
    - aws_sns_topic ${plain.TopicArn}
    - aws_sns_topic_policy ${alerts.TopicArn}
    - aws_sns_topic_subscription ${feed.SubscriptionArn}
  others: ["unreported aws_sns_topic_policy ${plain.TopicArn}"]
  edits:
    - calls:
        - {call: sns:SetTopicAttributes, input: {TopicArn: "${alerts.TopicArn}", AttributeName: KmsMasterKeyId, AttributeValue: ""}}
        - {call: sns:SetTopicAttributes, input: {TopicArn: "${alerts.TopicArn}", AttributeName: Policy, AttributeValue: *open}}
        - {call: sns:SetTopicAttributes, input: {TopicArn: "${plain.TopicArn}", AttributeName: Policy, AttributeValue: *open}}
        - call: sns:SetSubscriptionAttributes
          input: {SubscriptionArn: "${feed.SubscriptionArn}", AttributeName: FilterPolicy, AttributeValue: {$json: {severity: [high], team: [ops]}}}
      expect:
        - drifted aws_sns_topic ${alerts.TopicArn} kms_master_key_id
        - drifted aws_sns_topic ${plain.TopicArn} policy
        - drifted aws_sns_topic_policy ${alerts.TopicArn} policy
        - drifted aws_sns_topic_subscription ${feed.SubscriptionArn} filter_policy

- name: a URL is not written, a pending subscription is found by its state, and one under a stack's topic is the stack's
  setup:
    - {call: sns:CreateTopic, input: {Name: pages}, as: pages}
    - {call: sns:CreateTopic, input: {Name: stacked}, as: stacked}
    - {call: sns:Subscribe, input: {TopicArn: "${stacked.TopicArn}", Protocol: sqs, Endpoint: *jobs}, as: inline}
    - {call: sns:ListSubscriptionsByTopic, input: {TopicArn: "arn:aws:sns:${region}:${account}:alerts"}, as: earlier}
  stacks:
    events: {resources: {Topic: {type: AWS::SNS::Topic, id: "${stacked.TopicArn}"}}}
  answers:
    - call: sns:ListSubscriptions
      output:
        Subscriptions:
          - ${earlier.Subscriptions[0]}
          - {SubscriptionArn: "${pages.TopicArn}:1", TopicArn: "${pages.TopicArn}", Protocol: https, Endpoint: &hook "https://hooks.example.com/0a1b2c3d4e5f/enqueue"}
          - {SubscriptionArn: PendingConfirmation, TopicArn: "${pages.TopicArn}", Protocol: email, Endpoint: dana@example.com}
          - {SubscriptionArn: "${pages.TopicArn}-deleted:3", TopicArn: "${pages.TopicArn}-deleted", Protocol: sqs, Endpoint: *jobs}
          - {SubscriptionArn: "${inline.SubscriptionArn}", TopicArn: "${stacked.TopicArn}", Protocol: sqs, Endpoint: *jobs}
  models:
    - type: AWS::SNS::Subscription
      identifier: ${pages.TopicArn}:1
      live: {Arn: "${pages.TopicArn}:1", TopicArn: "${pages.TopicArn}", Protocol: https, Endpoint: *hook, RawMessageDelivery: false}
    - type: AWS::SNS::Subscription
      identifier: ${pages.TopicArn}:2
      live: {Arn: "${pages.TopicArn}:2", TopicArn: "${pages.TopicArn}", Protocol: email, Endpoint: dana@example.com, RawMessageDelivery: false}
  adopts: ["aws_sns_topic_subscription ${pages.TopicArn}:1"]
  variables: [*hook]
  others:
    - managedElsewhere aws_sns_topic_subscription ${inline.SubscriptionArn}
    - unreported aws_sns_topic_subscription PendingConfirmation
    - unreported aws_sns_topic_subscription ${pages.TopicArn}-deleted:3
  state:
    - type: aws_sns_topic_subscription
      attributes: &subscription
        id: ${pages.TopicArn}:1
        arn: ${pages.TopicArn}:1
        topic_arn: ${pages.TopicArn}
        protocol: https
        endpoint: *hook
        raw_message_delivery: false
        filter_policy: ""
        filter_policy_scope: ""
        pending_confirmation: false
    - type: aws_sns_topic_subscription
      attributes: {<<: *subscription, id: "${pages.TopicArn}:2", arn: "${pages.TopicArn}:2", protocol: email, endpoint: dana@example.com, pending_confirmation: true}
  edits:
    - models: [{type: AWS::SNS::Subscription, identifier: "${pages.TopicArn}:2", live: null}]
      expect: ["stateOnly aws_sns_topic_subscription ${pages.TopicArn}:2"]
