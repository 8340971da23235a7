- name: a bucket policy is compared with the bucket's own
  covers: [reader AWS::S3::BucketPolicy]
  setup:
    - &bucket {call: s3:CreateBucket, input: {Bucket: "${unique}"}}
    - &put
      call: s3:PutBucketPolicy
      input:
        Bucket: ${unique}
        Policy:
          $json: &policy
            Version: 2012-10-17
            Statement:
              - &statement
                Effect: Allow
                Principal: {AWS: "arn:aws:iam::${account}:root"}
                Action: s3:GetObject
                Resource: arn:aws:s3:::${unique}/*
  resources:
    Bucket: &resource {type: AWS::S3::Bucket, id: "${unique}"}
    Policy: {type: AWS::S3::BucketPolicy, id: "${stack}-Policy-1A2B3C", declared: {Bucket: "${unique}", PolicyDocument: *policy}}
  steps:
    - expect: []
    - calls:
        - &widen
          call: s3:PutBucketPolicy
          input: {Bucket: "${unique}", Policy: {$json: {Version: 2012-10-17, Statement: [{<<: *statement, Action: "s3:*"}]}}}
      expect: [declared Policy.PolicyDocument]
    - calls: [{call: s3:DeleteBucketPolicy, input: {Bucket: "${unique}"}}]
      expect: [deleted Policy]

- name: a policy put on a bucket by hand is added, and log delivery's is not
  covers: [children AWS::S3::Bucket AWS::S3::BucketPolicy]
  setup: [*bucket]
  resources: {Bucket: *resource}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: s3:PutBucketPolicy
          input:
            Bucket: ${unique}
            Policy:
              $json:
                Version: 2012-10-17
                Statement:
                  - {<<: *statement, Sid: AWSLogDeliveryWrite1, Principal: {Service: delivery.logs.amazonaws.com}, Action: "s3:PutObject", Condition: {StringEquals: {"aws:SourceAccount": "${account}"}}}
      expect: []
    - {calls: [*put], expect: [added Bucket AWS::S3::BucketPolicy]}
    - {record: true, expect: []}
    - {calls: [*widen], expect: [added Bucket AWS::S3::BucketPolicy]}

- name: a bucket policy is put back, with log delivery's statement
  covers: [writer AWS::S3::BucketPolicy PolicyDocument]
  setup: [*bucket, *put]
  resources:
    Policy: {type: AWS::S3::BucketPolicy, id: "${stack}-Policy-1A2B3C", declared: {Bucket: "${unique}", PolicyDocument: *policy}}
  steps:
    - {record: true, expect: []}
    - calls:
        - &mixed
          call: s3:PutBucketPolicy
          input:
            Bucket: ${unique}
            Policy:
              $json:
                Version: 2012-10-17
                Statement:
                  - {<<: *statement, Action: "s3:*"}
                  - &delivery {<<: *statement, Sid: AWSLogDeliveryWrite1, Principal: {Service: delivery.logs.amazonaws.com}, Action: "s3:PutObject", Condition: {StringEquals: {"aws:SourceAccount": "${account}"}}}
      expect: [declared Policy.PolicyDocument]
    - {revert: true, expect: []}
    - resources: {Policy: {declared: {Bucket: "${unique}", PolicyDocument: {Version: 2012-10-17, Statement: [*statement, *delivery]}}}}
      expect: []

- name: a policy put on a bucket by hand is deleted, or put back as it was recorded
  covers: [deleter AWS::S3::BucketPolicy, writer AWS::S3::BucketPolicy PolicyDocument]
  setup: [*bucket]
  resources: {Bucket: *resource}
  steps:
    - {record: true, expect: []}
    - {calls: [*put], expect: [added Bucket AWS::S3::BucketPolicy]}
    - {revert: true, expect: []}
    - {calls: [*put], record: true, expect: []}
    - {calls: [*widen], expect: [added Bucket AWS::S3::BucketPolicy]}
    - {revert: true, expect: []}

- name: log delivery's statement outlives the policy that was put around it
  covers: [deleter AWS::S3::BucketPolicy]
  setup: [*bucket]
  resources: {Bucket: *resource}
  steps:
    - {record: true, expect: []}
    - {calls: [*mixed], expect: [added Bucket AWS::S3::BucketPolicy]}
    - {revert: true, expect: []}
    - resources:
        Policy: {type: AWS::S3::BucketPolicy, declared: {Bucket: "${unique}", PolicyDocument: {Version: 2012-10-17, Statement: [*delivery]}}}
      expect: [skipped Policy]

- name: a bucket's ACL is held to the canned one, and read only where ACLs count
  covers: [supplement AWS::S3::Bucket]
  answers: [{call: s3:GetBucketPolicy, error: NoSuchBucketPolicy, status: 404}]
  resources:
    Bucket: {type: AWS::S3::Bucket, id: "${unique}", declared: &named {BucketName: "${unique}", PublicAccessBlockConfiguration: {BlockPublicPolicy: true}}, live: *named}
  steps:
    - answers: [{call: s3:GetBucketAcl, output: {Owner: {ID: us}, Grants: [&own {Grantee: {ID: us, Type: CanonicalUser}, Permission: FULL_CONTROL}]}}]
      expect: []
    - answers:
        - &public
          call: s3:GetBucketAcl
          output: {Owner: {ID: us}, Grants: [*own, {Grantee: {URI: "http://acs.amazonaws.com/groups/global/AllUsers", Type: Group}, Permission: READ}]}
      expect: [potential Bucket.Acl]
    - resources: {Bucket: {declared: {<<: *named, AccessControl: PublicRead}}}
      record: true
      expect: []
    - answers: [{call: s3:GetBucketAcl, output: {Owner: {ID: us}, Grants: [*own, {Grantee: {ID: them, Type: CanonicalUser}, Permission: WRITE}]}}]
      expect: [undeclared Bucket.Acl]
