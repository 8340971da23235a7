- name: switching off the encryption that a queue has by default is reported
  resources:
    Queue: {type: AWS::SQS::Queue, declared: {}, live: {DelaySeconds: 0, SqsManagedSseEnabled: false}}
  expect: [potential Queue.SqsManagedSseEnabled high]

- name: a queue with a KMS key has SQS-managed encryption off
  resources:
    Queue:
      type: AWS::SQS::Queue
      declared: {KmsMasterKeyId: alias/orders}
      live: {KmsMasterKeyId: alias/orders, SqsManagedSseEnabled: false}
  expect: []

- name: a recorded default that changes is confirmed drift
  resources:
    Queue: {type: AWS::SQS::Queue, id: orders, declared: {}, recorded: {DelaySeconds: 0}, live: {DelaySeconds: 5}}
  expect: [undeclared Queue.DelaySeconds medium]
