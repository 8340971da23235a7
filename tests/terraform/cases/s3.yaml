- name: a bucket is adopted with each of its settings as a resource
  setup:
    - {call: s3:CreateBucket, input: {Bucket: assets}}
    - {call: s3:CreateBucket, input: {Bucket: assets-logs}}
    - {call: sqs:CreateQueue, input: {QueueName: uploads}}
    - {call: s3:PutBucketTagging, input: {Bucket: assets, Tagging: {TagSet: [{Key: Team, Value: web}]}}}
    - {call: s3:PutBucketVersioning, input: {Bucket: assets, VersioningConfiguration: {Status: Enabled}}}
    - {call: s3:PutBucketAccelerateConfiguration, input: {Bucket: assets, AccelerateConfiguration: {Status: Enabled}}}
    - {call: s3:PutBucketOwnershipControls, input: {Bucket: assets, OwnershipControls: {Rules: [{ObjectOwnership: BucketOwnerPreferred}]}}}
    - call: s3:PutBucketEncryption
      input:
        Bucket: assets
        ServerSideEncryptionConfiguration:
          Rules:
            - ApplyServerSideEncryptionByDefault: {SSEAlgorithm: "aws:kms", KMSMasterKeyID: "arn:aws:kms:${region}:${account}:key/1234abcd-12ab-34cd-56ef-1234567890ab"}
              BucketKeyEnabled: true
              BlockedEncryptionTypes: {EncryptionType: [SSE-C]}
    - call: s3:PutPublicAccessBlock
      input: {Bucket: assets, PublicAccessBlockConfiguration: &weak {BlockPublicAcls: true, IgnorePublicAcls: true, BlockPublicPolicy: false, RestrictPublicBuckets: false}}
    - call: s3:PutBucketPolicy
      input: {Bucket: assets, Policy: {$json: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: "*", Action: s3:GetObject, Resource: "arn:aws:s3:::assets/public/*"}]}}}
    - {call: s3:PutBucketLogging, input: {Bucket: assets, BucketLoggingStatus: {LoggingEnabled: {TargetBucket: assets-logs, TargetPrefix: ""}}}}
    - call: s3:PutBucketCors
      input: {Bucket: assets, CORSConfiguration: {CORSRules: [{AllowedMethods: [GET, HEAD], AllowedOrigins: ["https://example.com"], ExposeHeaders: [ETag], MaxAgeSeconds: 60}]}}
    - call: s3:PutBucketWebsite
      input:
        Bucket: assets
        WebsiteConfiguration:
          IndexDocument: {Suffix: index.html}
          ErrorDocument: {Key: error.html}
          RoutingRules: [{Condition: {KeyPrefixEquals: docs/}, Redirect: {ReplaceKeyPrefixWith: documents/}}]
    - call: s3:PutBucketNotificationConfiguration
      input:
        Bucket: assets
        NotificationConfiguration:
          EventBridgeConfiguration: {}
          QueueConfigurations:
            - {Id: images, QueueArn: &uploads "arn:aws:sqs:${region}:${account}:uploads", Events: ["s3:ObjectCreated:*", "s3:ObjectRemoved:*"], Filter: {Key: {FilterRules: [{Name: Prefix, Value: images/}]}}}
            - {Id: films, QueueArn: *uploads, Events: ["s3:ObjectCreated:*"], Filter: {Key: {FilterRules: [{Name: Prefix, Value: films/}, {Name: Suffix, Value: .mp4}]}}}
    - call: s3:PutBucketLifecycleConfiguration
      input:
        Bucket: assets
        LifecycleConfiguration:
          Rules:
            - {ID: uploads, Status: Enabled, Filter: {Prefix: ""}, AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}}
            - {ID: old, Status: Enabled, Filter: {Prefix: old/}, Expiration: {Days: 365}, Transitions: [{Days: 30, StorageClass: STANDARD_IA}, {Days: 90, StorageClass: GLACIER}]}
            - {ID: tagged, Status: Disabled, Filter: {Tag: {Key: Keep, Value: "no"}}, NoncurrentVersionExpiration: {NoncurrentDays: 5}}
            - {ID: both, Status: Enabled, Filter: {And: {Prefix: tmp/, Tags: [{Key: Keep, Value: "no"}]}}, Expiration: {Days: 1}}
            - {ID: markers, Status: Enabled, Filter: {Prefix: gone/}, Expiration: {ExpiredObjectDeleteMarker: true}}
  adopts:
    - aws_s3_bucket assets
    - aws_s3_bucket_accelerate_configuration assets
    - aws_s3_bucket_cors_configuration assets
    - aws_s3_bucket_lifecycle_configuration assets
    - aws_s3_bucket_logging assets
    - aws_s3_bucket_notification assets
    - aws_s3_bucket_ownership_controls assets
    - aws_s3_bucket_policy assets
    - aws_s3_bucket_public_access_block assets
    - aws_s3_bucket_server_side_encryption_configuration assets
    - aws_s3_bucket_versioning assets
    - aws_s3_bucket_website_configuration assets
  edits:
    - calls:
        - {call: s3:PutBucketTagging, input: {Bucket: assets, Tagging: {TagSet: [{Key: Team, Value: nobody}]}}}
        - {call: s3:PutBucketVersioning, input: {Bucket: assets, VersioningConfiguration: {Status: Suspended}}}
        - {call: s3:PutBucketAccelerateConfiguration, input: {Bucket: assets, AccelerateConfiguration: {Status: Suspended}}}
        - {call: s3:PutBucketOwnershipControls, input: {Bucket: assets, OwnershipControls: {Rules: [{ObjectOwnership: ObjectWriter}]}}}
        - {call: s3:DeleteBucketEncryption, input: {Bucket: assets}}
        - {call: s3:PutPublicAccessBlock, input: {Bucket: assets, PublicAccessBlockConfiguration: {<<: *weak, BlockPublicAcls: false}}}
        - call: s3:PutBucketPolicy
          input: {Bucket: assets, Policy: &open {$json: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: "*", Action: "s3:*", Resource: "*"}]}}}
        - {call: s3:PutBucketLogging, input: {Bucket: assets, BucketLoggingStatus: {LoggingEnabled: {TargetBucket: assets-logs, TargetPrefix: other/}}}}
        - {call: s3:PutBucketCors, input: {Bucket: assets, CORSConfiguration: {CORSRules: [{AllowedMethods: [GET], AllowedOrigins: ["*"]}]}}}
        - {call: s3:DeleteBucketWebsite, input: {Bucket: assets}}
        - {call: s3:PutBucketNotificationConfiguration, input: {Bucket: assets, NotificationConfiguration: {}}}
        - call: s3:PutBucketLifecycleConfiguration
          input: {Bucket: assets, LifecycleConfiguration: {Rules: [{ID: old, Status: Enabled, Filter: {Prefix: ""}, Expiration: {Days: 1}}]}}
      expect:
        - drifted aws_s3_bucket assets tags.Team
        - drifted aws_s3_bucket_accelerate_configuration assets status
        - drifted aws_s3_bucket_cors_configuration assets cors_rule
        - drifted aws_s3_bucket_lifecycle_configuration assets rule
        - drifted aws_s3_bucket_logging assets target_prefix
        - drifted aws_s3_bucket_notification assets eventbridge
        - drifted aws_s3_bucket_notification assets queue
        - drifted aws_s3_bucket_ownership_controls assets rule.object_ownership
        - drifted aws_s3_bucket_policy assets policy
        - drifted aws_s3_bucket_public_access_block assets block_public_acls
        - drifted aws_s3_bucket_server_side_encryption_configuration assets rule
        - drifted aws_s3_bucket_versioning assets versioning_configuration.status
        - stateOnly aws_s3_bucket_website_configuration assets

- name: a locked bucket that is replicated
  setup:
    - {call: s3:CreateBucket, input: {Bucket: vault, ObjectLockEnabledForBucket: true}}
    - {call: s3:CreateBucket, input: {Bucket: vault-copy, ObjectLockEnabledForBucket: true}}
    - {call: s3:CreateBucket, input: {Bucket: vault-other, ObjectLockEnabledForBucket: true}}
    - call: s3:PutObjectLockConfiguration
      input: {Bucket: vault, ObjectLockConfiguration: {ObjectLockEnabled: Enabled, Rule: {DefaultRetention: {Mode: GOVERNANCE, Days: 30}}}}
    - call: s3:PutBucketReplication
      input:
        Bucket: vault
        ReplicationConfiguration:
          Role: &copier arn:aws:iam::${account}:role/copier
          Rules: [&copy {ID: all, Status: Enabled, Priority: 1, Filter: {Prefix: books/}, DeleteMarkerReplication: {Status: Disabled}, Destination: {Bucket: "arn:aws:s3:::vault-copy"}}]
  adopts:
    - aws_s3_bucket vault
    - aws_s3_bucket_object_lock_configuration vault
    - aws_s3_bucket_replication_configuration vault
    - aws_s3_bucket_versioning vault
  others: [unreported aws_s3_bucket_object_lock_configuration vault-copy]
  edits:
    - calls:
        - call: s3:PutObjectLockConfiguration
          input: {Bucket: vault, ObjectLockConfiguration: {ObjectLockEnabled: Enabled, Rule: {DefaultRetention: {Mode: GOVERNANCE, Days: 1}}}}
        - call: s3:PutBucketReplication
          input: {Bucket: vault, ReplicationConfiguration: {Role: *copier, Rules: [{<<: *copy, Destination: {Bucket: "arn:aws:s3:::vault-other"}}]}}
      expect:
        - drifted aws_s3_bucket_object_lock_configuration vault rule.default_retention.days
        - drifted aws_s3_bucket_replication_configuration vault rule

- name: a bucket's defaults are not reported, and what is then changed shows with no separate resource
  setup:
    - {call: s3:CreateBucket, input: {Bucket: plain}}
    - {call: s3:CreateBucket, input: {Bucket: far, CreateBucketConfiguration: {LocationConstraint: ap-south-1}}, region: ap-south-1}
    - {call: s3:CreateBucket, input: {Bucket: "cf-templates-1a2b3c4d5e6f7-${region}"}}
    - {call: s3:CreateBucket, input: {Bucket: "aws-athena-query-results-${account}-${region}"}}
    - {call: s3:CreateBucket, input: {Bucket: "aws-glue-scripts-${account}-${region}"}}
    - {call: s3:CreateBucket, input: {Bucket: "aws-logs-${account}-${region}"}}
    - {call: s3:CreateBucket, input: {Bucket: "aws-logs-444455556666-${region}"}}
    - {call: s3:CreateBucket, input: {Bucket: amazon-connect-0123456789ab}}
  adopts: [aws_s3_bucket plain]
  others:
    - awsDefault aws_s3_bucket amazon-connect-0123456789ab
    - awsDefault aws_s3_bucket aws-athena-query-results-${account}-${region}
    - awsDefault aws_s3_bucket aws-glue-scripts-${account}-${region}
    - awsDefault aws_s3_bucket aws-logs-${account}-${region}
    - awsDefault aws_s3_bucket cf-templates-1a2b3c4d5e6f7-${region}
    - unmanaged aws_s3_bucket aws-logs-444455556666-${region}
    - unreported aws_s3_bucket far
    - unreported aws_s3_bucket_accelerate_configuration plain
    - unreported aws_s3_bucket_notification plain
    - unreported aws_s3_bucket_ownership_controls plain
    - unreported aws_s3_bucket_public_access_block plain
    - unreported aws_s3_bucket_server_side_encryption_configuration plain
    - unreported aws_s3_bucket_versioning plain
  edits:
    - calls:
        - call: s3:PutBucketPolicy
          input: {Bucket: plain, Policy: {$json: {Version: "2012-10-17", Statement: [{Sid: AWSLogDeliveryWrite1, Effect: Allow, Principal: {Service: delivery.logs.amazonaws.com}, Action: s3:PutObject, Resource: "arn:aws:s3:::plain/*", Condition: {StringEquals: {"aws:SourceAccount": "${account}"}}}]}}}
        - {call: s3:PutBucketVersioning, input: {Bucket: plain, VersioningConfiguration: {Status: Enabled}}}
        - {call: s3:PutPublicAccessBlock, input: {Bucket: plain, PublicAccessBlockConfiguration: *weak}}
      expect:
        - drifted aws_s3_bucket plain versioning.enabled
        - unmanaged aws_s3_bucket_public_access_block plain
    - calls:
        - {call: s3:PutBucketPolicy, input: {Bucket: plain, Policy: *open}}
        - {call: s3:PutBucketCors, input: {Bucket: plain, CORSConfiguration: {CORSRules: [{AllowedMethods: [GET], AllowedOrigins: ["*"]}]}}}
      expect: [drifted aws_s3_bucket plain policy, drifted aws_s3_bucket plain cors_rule]

- name: provider 3 holds the settings inline
  setup: [{call: s3:CreateBucket, input: {Bucket: older}}]
  models:
    - type: AWS::S3::Bucket
      identifier: older
      live: &older
        BucketName: older
        Arn: arn:aws:s3:::older
        BucketEncryption: {ServerSideEncryptionConfiguration: [{BucketKeyEnabled: false, ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}}]}
        VersioningConfiguration: {Status: Suspended}
        LoggingConfiguration: {DestinationBucketName: assets-logs, LogFilePrefix: older/}
        WebsiteConfiguration: {RedirectAllRequestsTo: {HostName: example.com, Protocol: https}}
        CorsConfiguration: {CorsRules: [{AllowedMethods: [PUT, GET], AllowedOrigins: ["*"], MaxAge: 0}]}
        LifecycleConfiguration:
          TransitionDefaultMinimumObjectSize: varies_by_storage_class
          Rules: [{Id: old, Status: Enabled, Prefix: "", TagFilters: [{Key: Keep, Value: "no"}], ExpirationDate: "2030-01-01T00:00:00Z", Transitions: [{StorageClass: GLACIER, TransitionInDays: 0}]}]
  state:
    - type: aws_s3_bucket
      attributes:
        id: older
        arn: arn:aws:s3:::older
        bucket: older
        region: ${region}
        acl: private
        acceleration_status: ""
        policy: null
        object_lock_configuration: []
        replication_configuration: []
        server_side_encryption_configuration: []
        versioning: [{enabled: false, mfa_delete: false}]
        logging: [{target_bucket: assets-logs, target_prefix: older/}]
        website: [{index_document: "", error_document: "", redirect_all_requests_to: "https://example.com", routing_rules: ""}]
        cors_rule: [{allowed_headers: [], allowed_methods: [GET, PUT], allowed_origins: ["*"], expose_headers: [], max_age_seconds: 0}]
        lifecycle_rule:
          - id: old
            enabled: true
            prefix: ""
            tags: {Keep: "no"}
            abort_incomplete_multipart_upload_days: 0
            expiration: [{date: "2030-01-01", days: 0, expired_object_delete_marker: false}]
            transition: [{date: "", days: 0, storage_class: GLACIER}]
            noncurrent_version_expiration: []
            noncurrent_version_transition: []
        tags: null
  others: [unreported aws_s3_bucket_public_access_block older]
  edits:
    - models:
        - {type: AWS::S3::Bucket, identifier: older, live: {<<: *older, LoggingConfiguration: null, LifecycleConfiguration: null}}
      expect: [drifted aws_s3_bucket older logging, drifted aws_s3_bucket older lifecycle_rule]

- name: a configuration's own spellings are no drift, and a deleted public access block shows
  setup: [{call: s3:CreateBucket, input: {Bucket: spelled}}]
  models:
    - type: AWS::S3::Bucket
      identifier: spelled
      live: &spelled
        BucketName: spelled
        Arn: arn:aws:s3:::spelled
        OwnershipControls: {Rules: [{ObjectOwnership: BucketOwnerEnforced}]}
        PublicAccessBlockConfiguration: {BlockPublicAcls: true, IgnorePublicAcls: true, BlockPublicPolicy: true, RestrictPublicBuckets: true}
        BucketEncryption: {ServerSideEncryptionConfiguration: [{BucketKeyEnabled: false, BlockedEncryptionTypes: {EncryptionType: [SSE-C]}, ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}}]}
        LoggingConfiguration: {DestinationBucketName: assets-logs}
        LifecycleConfiguration:
          TransitionDefaultMinimumObjectSize: all_storage_classes_128K
          Rules:
            - {Id: a, Status: Enabled, Prefix: a/, ExpirationInDays: 1}
            - {Id: b, Status: Enabled, Prefix: "", NoncurrentVersionExpiration: {NoncurrentDays: 3}}
            - {Id: c, Status: Enabled, Prefix: c/, ObjectSizeGreaterThan: "0", ExpirationInDays: 1}
            - {Id: d, Status: Enabled, TagFilters: [{Key: Keep, Value: "no"}], ExpirationInDays: 1}
  state:
    - {type: aws_s3_bucket, attributes: {id: spelled, arn: "arn:aws:s3:::spelled", bucket: spelled, region: "${region}", lifecycle_rule: [], logging: [], policy: ""}}
    - {type: aws_s3_bucket_versioning, attributes: {id: "spelled,${account}", bucket: spelled, versioning_configuration: [{status: Disabled, mfa_delete: ""}]}}
    - {type: aws_s3_bucket_notification, attributes: {id: spelled, bucket: spelled, eventbridge: false, lambda_function: [], queue: [], topic: []}}
    - type: aws_s3_bucket_logging
      attributes: {id: spelled, bucket: spelled, target_bucket: assets-logs, target_prefix: "", target_object_key_format: [{partitioned_prefix: [], simple_prefix: [{}]}]}
    - type: aws_s3_bucket_server_side_encryption_configuration
      attributes: {id: spelled, bucket: spelled, rule: [{bucket_key_enabled: null, apply_server_side_encryption_by_default: [{sse_algorithm: AES256, kms_master_key_id: ""}]}]}
    - type: aws_s3_bucket_lifecycle_configuration
      attributes:
        id: spelled
        bucket: spelled
        rule:
          - {id: b, status: Enabled, prefix: "", filter: [], expiration: [{date: null, days: 0, expired_object_delete_marker: true}], noncurrent_version_expiration: [{noncurrent_days: 3, newer_noncurrent_versions: ""}]}
          - {id: a, status: Enabled, prefix: a/, filter: [], expiration: &day [{date: "", days: 1, expired_object_delete_marker: false}], transition: []}
          - {id: c, status: Enabled, prefix: "", filter: [{prefix: c/, object_size_greater_than: "", object_size_less_than: "", and: [], tag: []}], expiration: *day}
          - {id: d, status: Enabled, prefix: "", filter: [{prefix: "", tag: [], and: [{prefix: "", object_size_greater_than: 0, object_size_less_than: 0, tags: {Keep: "no"}}]}], expiration: *day}
  edits:
    - models: [{type: AWS::S3::Bucket, identifier: spelled, live: {<<: *spelled, PublicAccessBlockConfiguration: null}}]
      expect: [unmanaged aws_s3_bucket_public_access_block spelled]

- name: what a stack puts on a bucket that it did not make is the stack's
  setup:
    - {call: s3:CreateBucket, input: {Bucket: lent}}
    - {call: s3:PutBucketPolicy, input: {Bucket: lent, Policy: *open}}
    - {call: s3:PutBucketNotificationConfiguration, input: {Bucket: lent, NotificationConfiguration: {EventBridgeConfiguration: {}}}}
  stacks:
    site:
      resources:
        Policy: {type: AWS::S3::BucketPolicy, declared: {Bucket: lent}}
        Events: {type: Custom::S3BucketNotifications, declared: {BucketName: lent}}
  others: [managedElsewhere aws_s3_bucket_policy lent, managedElsewhere aws_s3_bucket_notification lent]

- name: an object in a state is compared by its ETag, and no other object is reported
  setup:
    - {call: s3:CreateBucket, input: {Bucket: site}}
    - {call: s3:PutObject, input: {Bucket: site, Key: css/main.css, Body: hello}}
    - {call: s3:PutObject, input: {Bucket: site, Key: index.html, Body: hello}}
    - {call: s3:PutObject, input: {Bucket: site, Key: index.html.bak, Body: hello}}
  state:
    - {type: aws_s3_object, attributes: {id: site/index.html, bucket: site, key: index.html, region: "${region}", etag: 5d41402abc4b2a76b9719d911017c592}}
    - {type: aws_s3_bucket_object, attributes: {id: /css//main.css, bucket: site, key: /css//main.css, region: "${region}", etag: 5d41402abc4b2a76b9719d911017c592}}
  others: [unreported aws_s3_object site/index.html.bak]
  edits:
    - calls: [{call: s3:PutObject, input: {Bucket: site, Key: index.html, Body: defaced}}]
      expect: [drifted aws_s3_object site/index.html etag]
    - calls: [{call: s3:DeleteObject, input: {Bucket: site, Key: index.html}}]
      expect: [stateOnly aws_s3_object site/index.html]
