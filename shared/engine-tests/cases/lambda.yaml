- name: a dynamic reference inside a longer text matches whatever it resolved to
  resources:
    Fn:
      type: AWS::Lambda::Function
      declared: {Environment: {Variables: {BROKER: 'amqps://shop:{{resolve:secretsmanager:broker:SecretString:pw}}@mq.shop.test/orders'}}}
      live: {Environment: {Variables: {BROKER: 'amqps://shop:made-up-word@mq.shop.test/orders'}}}
    Other:
      type: AWS::Lambda::Function
      declared: {Description: 'build {{resolve:ssm:/shop/build}} of the shop'}
      live: {Description: build 41 of the shop}
  expect: []

- name: the text around a dynamic reference is still compared
  resources:
    Fn:
      type: AWS::Lambda::Function
      declared: {Environment: {Variables: {BROKER: 'amqps://shop:{{resolve:secretsmanager:broker:SecretString:pw}}@mq.shop.test/orders'}}}
      live: {Environment: {Variables: {BROKER: 'amqps://shop:made-up-word@mq.other.test/orders'}}}
  expect: [declared Fn.Environment.Variables.BROKER medium]

- name: the default batch size follows the event source
  resources:
    Queue:
      type: AWS::Lambda::EventSourceMapping
      declared: {EventSourceArn: 'arn:aws:sqs:eu-west-1:111122223333:orders'}
      live: {EventSourceArn: 'arn:aws:sqs:eu-west-1:111122223333:orders', BatchSize: 10}
    Stream:
      type: AWS::Lambda::EventSourceMapping
      declared: {EventSourceArn: 'arn:aws:kinesis:eu-west-1:111122223333:stream/clicks'}
      live: {EventSourceArn: 'arn:aws:kinesis:eu-west-1:111122223333:stream/clicks', BatchSize: 100}
    Shrunk:
      type: AWS::Lambda::EventSourceMapping
      declared: {EventSourceArn: 'arn:aws:kinesis:eu-west-1:111122223333:stream/clicks'}
      live: {EventSourceArn: 'arn:aws:kinesis:eu-west-1:111122223333:stream/clicks', BatchSize: 10}
  expect: [potential Shrunk.BatchSize medium]

- name: switching off retries or adding partial batch responses is reported
  resources:
    Mapping:
      type: AWS::Lambda::EventSourceMapping
      declared: {}
      live: {MaximumRetryAttempts: 0, FunctionResponseTypes: [ReportBatchItemFailures]}
  expect: [potential Mapping.MaximumRetryAttempts medium, potential Mapping.FunctionResponseTypes medium]

- name: an added Insights layer is still drift
  resources:
    Fn:
      type: AWS::Lambda::Function
      declared: {}
      live: {Layers: ['arn:aws:lambda:eu-west-1:580247275435:layer:LambdaInsightsExtension:38']}
  expect: [potential Fn.Layers medium]

- name: swapped code shows against a recorded digest
  resources:
    Fresh: {type: AWS::Lambda::Function, declared: {}, live: {CodeSha256: b25l}}
    Swapped: {type: AWS::Lambda::Function, declared: {}, recorded: {CodeSha256: b25l}, live: {CodeSha256: dHdv}}
  expect: [undeclared Swapped.CodeSha256 high]

- name: a permission that lost its source condition is drift
  resources:
    Grant:
      type: AWS::Lambda::Permission
      declared: {Principal: s3.amazonaws.com, SourceArn: 'arn:aws:s3:::uploads'}
      live: {Principal: s3.amazonaws.com}
  expect: [declared Grant.SourceArn high]

- name: the only choice for a list is no default
  resources:
    Mapping: {type: AWS::Lambda::EventSourceMapping, declared: {}, live: {FunctionResponseTypes: [ReportBatchItemFailures]}}
  expect: [potential Mapping.FunctionResponseTypes medium]

- name: variables that Lambda cannot decrypt are not removed
  resources:
    Function:
      type: AWS::Lambda::Function
      declared: {Environment: {Variables: {MODE: fast}}}
      live: {Environment: {Error: {ErrorCode: AccessDeniedException}}}
  expect: []
