- name: a bucket as S3 makes it is quiet
  resources:
    Bucket:
      type: AWS::S3::Bucket
      declared: {}
      live:
        BucketEncryption:
          ServerSideEncryptionConfiguration:
            - {BucketKeyEnabled: false, ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}}
        OwnershipControls: {Rules: [{ObjectOwnership: BucketOwnerEnforced}]}
        PublicAccessBlockConfiguration: &blocked
          {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
  expect: []

- name: a whole configuration that the template never had is reported
  resources:
    Bucket:
      type: AWS::S3::Bucket
      id: shop-receipts
      declared: {BucketName: shop-receipts}
      live:
        PublicAccessBlockConfiguration: *blocked
        BucketName: shop-receipts
        AnalyticsConfigurations: [{Id: usage, StorageClassAnalysis: {}}]
        InventoryConfigurations:
          - Id: weekly
            Enabled: false
            Destination: {BucketArn: "arn:aws:s3:::shop-receipts", Format: ORC}
            IncludedObjectVersions: All
            ScheduleFrequency: Weekly
        LoggingConfiguration: {DestinationBucketName: shop-receipts}
        MetricsConfigurations: [{Id: everything}]
        NotificationConfiguration: {EventBridgeConfiguration: {EventBridgeEnabled: true}}
  expect:
    - potential Bucket.AnalyticsConfigurations medium
    - potential Bucket.InventoryConfigurations medium
    - potential Bucket.LoggingConfiguration medium
    - potential Bucket.MetricsConfigurations medium
    - potential Bucket.NotificationConfiguration medium

- name: an empty EventBridge configuration switches it on
  resources:
    Bucket:
      type: AWS::S3::Bucket
      declared: {NotificationConfiguration: {EventBridgeConfiguration: {}}}
      live: {PublicAccessBlockConfiguration: *blocked, NotificationConfiguration: {EventBridgeConfiguration: {EventBridgeEnabled: true}}}
  expect: []

- name: deleting the public access block leaves no key, and is reported
  resources:
    Declared: {type: AWS::S3::Bucket, declared: {PublicAccessBlockConfiguration: *blocked}, live: {BucketName: declared}}
    Silent:
      type: AWS::S3::Bucket
      declared: {}
      recorded: {BucketName: silent, PublicAccessBlockConfiguration: *blocked}
      live: {BucketName: silent}
  expect:
    - declared Declared.PublicAccessBlockConfiguration high
    - undeclared Silent.PublicAccessBlockConfiguration high

- name: only Object Lock switches versioning on
  resources:
    Locked:
      type: AWS::S3::Bucket
      declared: {ObjectLockEnabled: true}
      live: {PublicAccessBlockConfiguration: *blocked, ObjectLockEnabled: true, VersioningConfiguration: {Status: Enabled}}
    Plain: {type: AWS::S3::Bucket, declared: {}, live: {PublicAccessBlockConfiguration: *blocked, VersioningConfiguration: {Status: Enabled}}}
  expect: [potential Plain.VersioningConfiguration medium]

- name: a lifecycle rule's older spellings come back as the newer ones
  resources:
    Same:
      type: AWS::S3::Bucket
      declared: &older
        LifecycleConfiguration:
          Rules:
            - {Id: age, Status: Enabled, NoncurrentVersionExpirationInDays: 9, Transition: {StorageClass: GLACIER, TransitionInDays: 40}}
      live:
        PublicAccessBlockConfiguration: *blocked
        LifecycleConfiguration:
          Rules:
            - {Id: age, Status: Enabled, NoncurrentVersionExpiration: {NoncurrentDays: 9}, Transitions: [{StorageClass: GLACIER, TransitionInDays: 40}]}
    Changed:
      type: AWS::S3::Bucket
      declared: *older
      live:
        PublicAccessBlockConfiguration: *blocked
        LifecycleConfiguration:
          Rules:
            - {Id: age, Status: Enabled, NoncurrentVersionExpiration: {NoncurrentDays: 1}, Transitions: [{StorageClass: GLACIER, TransitionInDays: 2}]}
  expect:
    - potential Changed.LifecycleConfiguration.Rules[age].NoncurrentVersionExpiration medium
    - potential Changed.LifecycleConfiguration.Rules[age].Transitions medium

- name: notifications come back in any order, with filter names capitalised
  resources:
    Bucket:
      type: AWS::S3::Bucket
      declared:
        NotificationConfiguration:
          QueueConfigurations:
            - {Event: "s3:ObjectRemoved:*", Queue: &queue "arn:aws:sqs:eu-west-1:111122223333:files"}
            - {Event: "s3:ObjectCreated:*", Queue: *queue, Filter: {S3Key: {Rules: [{Name: suffix, Value: .png}, {Name: prefix, Value: in/}]}}}
      live:
        PublicAccessBlockConfiguration: *blocked
        NotificationConfiguration:
          QueueConfigurations:
            - {Event: "s3:ObjectCreated:*", Queue: *queue, Filter: {S3Key: {Rules: [{Name: Prefix, Value: in/}, {Name: Suffix, Value: .png}]}}}
            - {Event: "s3:ObjectRemoved:*", Queue: *queue}
  expect: []
