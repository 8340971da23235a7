- name: the CDK's notifications are accounted for
  resources:
    Notifications: &notifications
      type: Custom::S3BucketNotifications
      declared:
        BucketName: bucket
        NotificationConfiguration:
          LambdaFunctionConfigurations:
            - Events: ["s3:ObjectCreated:Put", "s3:ObjectCreated:Copy"]
              Filter: {Key: {FilterRules: [{Name: suffix, Value: .png}]}}
              LambdaFunctionArn: &resize "arn:aws:lambda:eu-west-1:111122223333:function:resize"
    Bucket:
      type: AWS::S3::Bucket
      declared: {}
      live:
        PublicAccessBlockConfiguration: &blocked {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
        NotificationConfiguration:
          QueueConfigurations: []
          LambdaConfigurations:
            - &put {Event: "s3:ObjectCreated:Put", Function: *resize, Filter: {S3Key: {Rules: [{Name: Suffix, Value: .png}]}}}
            - {Event: "s3:ObjectCreated:Copy", Function: *resize, Filter: {S3Key: {Rules: [{Name: Suffix, Value: .png}]}}}
  expect: []

- name: a destination beside the CDK's is reported
  resources:
    Notifications: *notifications
    Bucket:
      type: AWS::S3::Bucket
      declared: {}
      live:
        PublicAccessBlockConfiguration: *blocked
        NotificationConfiguration:
          LambdaConfigurations: [*put]
          QueueConfigurations: [{Event: "s3:ObjectCreated:Put", Queue: "arn:aws:sqs:eu-west-1:444455556666:copies"}]
  expect: [potential Bucket.NotificationConfiguration medium]

- name: EventBridge delivery is accounted for only where the CDK asks for it
  resources:
    Notifications: *notifications
    Events:
      type: Custom::S3BucketNotifications
      declared: {BucketName: asked, NotificationConfiguration: {EventBridgeConfiguration: {}}}
    Asked:
      type: AWS::S3::Bucket
      declared: {}
      live: &delivering {PublicAccessBlockConfiguration: *blocked, NotificationConfiguration: {EventBridgeConfiguration: {EventBridgeEnabled: true}}}
    Bucket: {type: AWS::S3::Bucket, declared: {}, live: *delivering}
  expect: [potential Bucket.NotificationConfiguration medium]

- name: a log group may have the retention that the CDK sets, and no other
  resources:
    KeepSame: {type: Custom::LogRetention, declared: {LogGroupName: same, RetentionInDays: 14}}
    KeepChanged: {type: Custom::LogRetention, declared: {LogGroupName: changed, RetentionInDays: 14}}
    Same: {type: AWS::Logs::LogGroup, declared: {}, live: {RetentionInDays: 14}}
    Changed: {type: AWS::Logs::LogGroup, declared: {}, live: {RetentionInDays: 1}}
  expect: [potential Changed.RetentionInDays medium]
