- name: a log delivery statement is AWS's own only while it is limited to this account
  resources:
    ByAccount:
      type: AWS::S3::BucketPolicy
      declared: &own {PolicyDocument: {Statement: [&deny {Effect: Deny, Principal: "*", Action: "s3:*", Resource: "arn:aws:s3:::b/*"}]}}
      live:
        PolicyDocument:
          Statement:
            - *deny
            - &delivery
              Sid: AWSLogDeliveryWrite1
              Effect: Allow
              Principal: {Service: delivery.logs.amazonaws.com}
              Action: s3:PutObject
              Resource: arn:aws:s3:::b/AWSLogs/111122223333/*
              Condition: {StringEquals: {"aws:SourceAccount": "111122223333", "s3:x-amz-acl": bucket-owner-full-control}}
    ByArn:
      type: AWS::S3::BucketPolicy
      declared: *own
      live: {PolicyDocument: {Statement: [*deny, {<<: *delivery, Condition: {ArnLike: {"aws:SourceArn": "arn:aws:logs:eu-west-1:111122223333:*"}}}]}}
    Foreign:
      type: AWS::S3::BucketPolicy
      declared: *own
      live: {PolicyDocument: {Statement: [*deny, {<<: *delivery, Condition: {StringEquals: {"aws:SourceAccount": "999999999999"}}}]}}
    Both:
      type: AWS::S3::BucketPolicy
      declared: *own
      live: {PolicyDocument: {Statement: [*deny, {<<: *delivery, Condition: {StringEquals: {"aws:SourceAccount": ["111122223333", "999999999999"]}}}]}}
    AnyArn:
      type: AWS::S3::BucketPolicy
      declared: *own
      live: {PolicyDocument: {Statement: [*deny, {<<: *delivery, Condition: {ArnLike: {"aws:SourceArn": "arn:aws:logs:eu-west-1:*:111122223333:*"}}}]}}
    Negated:
      type: AWS::S3::BucketPolicy
      declared: *own
      live: {PolicyDocument: {Statement: [*deny, {<<: *delivery, Condition: {StringNotEquals: {"aws:SourceAccount": "111122223333"}}}]}}
    Anyone:
      type: AWS::S3::BucketPolicy
      declared: *own
      live: {PolicyDocument: {Statement: [*deny, {<<: *delivery, Condition: {}}]}}
  expect:
    - declared Foreign.PolicyDocument high
    - declared Both.PolicyDocument high
    - declared AnyArn.PolicyDocument high
    - declared Negated.PolicyDocument high
    - declared Anyone.PolicyDocument high

- name: an undeclared version is a label unless it switches variables on
  resources:
    Plain:
      type: AWS::S3::BucketPolicy
      declared: *own
      live: {PolicyDocument: {Version: "2012-10-17", Id: made-up, Statement: [{<<: *deny, Sid: "1"}]}}
    Implied:
      type: AWS::S3::BucketPolicy
      declared: &home {PolicyDocument: {Statement: [&read {Effect: Allow, Principal: "*", Action: "s3:GetObject", Resource: "arn:aws:s3:::b/${*}"}]}}
      live: {PolicyDocument: {Version: "2008-10-17", Statement: [*read]}}
    Raised:
      type: AWS::S3::BucketPolicy
      declared: *home
      live: {PolicyDocument: {Version: "2012-10-17", Statement: [*read]}}
  expect: [declared Raised.PolicyDocument high]

- name: a condition key that is repeated in another case is a second test
  resources:
    Policy:
      type: AWS::S3::BucketPolicy
      declared: {PolicyDocument: {Statement: [{<<: *deny, Condition: {Bool: {"aws:SecureTransport": false}}}]}}
      live: {PolicyDocument: {Statement: [{<<: *deny, Condition: {Bool: {"AWS:securetransport": true, "aws:SecureTransport": false}}}]}}
  expect: [declared Policy.PolicyDocument high]

- name: a canonical user may be stored as an origin access identity, and as nobody else
  resources:
    Stored:
      type: AWS::S3::BucketPolicy
      declared: &identity
        PolicyDocument:
          Statement: [{<<: *read, Principal: {CanonicalUser: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}]
      live: {PolicyDocument: {Statement: [{<<: *read, Principal: {AWS: "arn:aws:iam::cloudfront:user/CloudFront Origin Access Identity E1"}}]}}
    Swapped:
      type: AWS::S3::BucketPolicy
      declared: *identity
      live:
        PolicyDocument:
          Statement: [{<<: *read, Principal: {CanonicalUser: bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb}}]
    Account:
      type: AWS::S3::BucketPolicy
      declared: *identity
      live: {PolicyDocument: {Statement: [{<<: *read, Principal: {AWS: "999999999999"}}]}}
  expect: [declared Swapped.PolicyDocument high, declared Account.PolicyDocument high]
