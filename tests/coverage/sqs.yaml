- name: a queue policy is compared with the queue's own
  covers: [reader AWS::SQS::QueuePolicy]
  setup:
    - as: queue
      call: sqs:CreateQueue
      input:
        QueueName: ${unique}
        Attributes:
          Policy:
            $json: &policy
              Version: 2012-10-17
              Statement:
                - &statement
                  Effect: Allow
                  Principal: {Service: sns.amazonaws.com}
                  Action: sqs:SendMessage
                  Resource: arn:aws:sqs:${region}:${account}:${unique}
  resources:
    Policy:
      type: AWS::SQS::QueuePolicy
      id: ${stack}-Policy-1A2B3C4D5E6F
      declared: {Queues: ["${queue.QueueUrl}"], PolicyDocument: *policy}
  steps:
    - expect: []
    - calls:
        - call: sqs:SetQueueAttributes
          input:
            QueueUrl: ${queue.QueueUrl}
            Attributes:
              Policy: {$json: {Version: 2012-10-17, Statement: [{<<: *statement, Action: "sqs:*"}]}}
      expect: [declared Policy.PolicyDocument]
    - calls: [{call: sqs:DeleteQueue, input: {QueueUrl: "${queue.QueueUrl}"}}]
      expect: [deleted Policy]

- name: a policy put on a queue by hand is added, unless a stack declares it
  covers: [children AWS::SQS::Queue AWS::SQS::QueuePolicy]
  setup:
    - as: queue
      call: sqs:CreateQueue
      input: {QueueName: "${unique}", Attributes: {SqsManagedSseEnabled: "true"}}
  resources:
    Queue: {type: AWS::SQS::Queue, id: "${queue.QueueUrl}", declared: {QueueName: "${unique}"}}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: sqs:SetQueueAttributes
          input: {QueueUrl: "${queue.QueueUrl}", Attributes: {Policy: {$json: *policy}}}
      expect: [added Queue AWS::SQS::QueuePolicy]
    - stacks:
        other:
          resources:
            Policy: {type: AWS::SQS::QueuePolicy, declared: {Queues: ["${queue.QueueUrl}"], PolicyDocument: *policy}}
      expect: []
    - stacks: {other: null}
      resources:
        Inline:
          type: AWS::SQS::QueueInlinePolicy
          id: ${queue.QueueUrl}
          declared: &inline {Queue: "${queue.QueueUrl}", PolicyDocument: *policy}
          live: *inline
      expect: [skipped Inline]

- name: a change to any one of a policy's queues shows
  covers: [reader AWS::SQS::QueuePolicy]
  setup:
    - {as: one, call: sqs:CreateQueue, input: {QueueName: "${unique}-1", Attributes: {Policy: {$json: *policy}}}}
    - {as: two, call: sqs:CreateQueue, input: {QueueName: "${unique}-2", Attributes: {Policy: {$json: *policy}}}}
  resources:
    Policy: {type: AWS::SQS::QueuePolicy, declared: {Queues: ["${one.QueueUrl}", "${two.QueueUrl}"], PolicyDocument: *policy}}
  steps:
    - expect: []
    - calls:
        - call: sqs:SetQueueAttributes
          input:
            QueueUrl: ${two.QueueUrl}
            Attributes: {Policy: {$json: {Version: 2012-10-17, Statement: [{<<: *statement, Principal: "*"}]}}}
      expect: [declared Policy.PolicyDocument]
    - calls: [{call: sqs:SetQueueAttributes, input: {QueueUrl: "${two.QueueUrl}", Attributes: {Policy: ""}}}]
      expect: [declared Policy.Queues]

- name: a queue policy is put back on each of its queues
  covers: [writer AWS::SQS::QueuePolicy PolicyDocument]
  setup:
    - {as: one, call: sqs:CreateQueue, input: {QueueName: "${unique}-1", Attributes: {Policy: {$json: *policy}}}}
    - {as: two, call: sqs:CreateQueue, input: {QueueName: "${unique}-2"}}
  resources:
    Policy: {type: AWS::SQS::QueuePolicy, declared: {Queues: ["${one.QueueUrl}", "${two.QueueUrl}"], PolicyDocument: *policy}}
  steps:
    - calls:
        - call: sqs:SetQueueAttributes
          input:
            QueueUrl: ${one.QueueUrl}
            Attributes: {Policy: {$json: {Version: 2012-10-17, Statement: [{<<: *statement, Principal: "*"}]}}}
      expect: [declared Policy.PolicyDocument, declared Policy.Queues]
    - {revert: true, expect: []}

- name: a policy put on a queue by hand is taken off
  covers: [deleter AWS::SQS::QueuePolicy]
  setup:
    - as: queue
      call: sqs:CreateQueue
      input: {QueueName: "${unique}", Attributes: {SqsManagedSseEnabled: "true", Policy: {$json: *policy}}}
  resources:
    Queue: {type: AWS::SQS::Queue, id: "${queue.QueueUrl}", declared: {QueueName: "${unique}"}}
  steps:
    - expect: [potential-added Queue AWS::SQS::QueuePolicy]
    - {revert: true, expect: []}
