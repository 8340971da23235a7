AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: driftfold finds drift in the CloudFormation stacks of many accounts, and publishes it to SNS and Slack.

Parameters:
  Schedule:
    Type: String
    Default: rate(6 hours)
    AllowedPattern: '(rate|cron)\(.+\)'
    ConstraintDescription: must be an EventBridge schedule, such as rate(6 hours) or cron(0 5 * * ? *)
    Description: How often every stack is checked.
  Regions:
    Type: String
    Default: ""
    AllowedPattern: '([a-z]+(-[a-z]+)+-[0-9]+(,[a-z]+(-[a-z]+)+-[0-9]+)*)?'
    ConstraintDescription: must be region names with commas between them, such as us-east-1,eu-west-1
    Description: Regions to sweep, comma-separated. Empty means the region of this stack.
  Accounts:
    Type: String
    Default: ""
    AllowedPattern: '([0-9]{12}(,[0-9]{12})*)?'
    ConstraintDescription: must be account ids of 12 digits, with commas and no spaces between them
    Description: Accounts to watch besides this one, comma-separated.
  OrganizationId:
    Type: String
    Default: ""
    AllowedPattern: '(o-[a-z0-9]{10,32})?'
    ConstraintDescription: must be an organization's id, such as o-a1b2c3d4e5
    Description: Watch every active account of this organization.
  ManagementAccount:
    Type: String
    Default: ""
    AllowedPattern: '([0-9]{12})?'
    ConstraintDescription: must be an account id of 12 digits
    Description: List the organization through this account's member role. Not needed in the management account or a delegated administrator.
  ExcludeAccounts:
    Type: String
    Default: ""
    AllowedPattern: '([0-9]{12}(,[0-9]{12})*)?'
    ConstraintDescription: must be account ids of 12 digits, with commas and no spaces between them
    Description: Accounts to leave out, comma-separated. This one may be among them.
  RoleName:
    Type: String
    Default: driftfold-reader
    AllowedPattern: '[A-Za-z0-9._-]{1,48}'
    ConstraintDescription: must be up to 48 letters, digits, dots, hyphens and underscores
    Description: The role that member.yaml makes in each account.
  Operators:
    Type: String
    Default: ""
    AllowedPattern: '(arn:[a-z-]+:iam::[0-9]{12}:[^,\s]+(,arn:[a-z-]+:iam::[0-9]{12}:[^,\s]+)*)?'
    ConstraintDescription: must be ARNs of IAM roles or users, with commas between them
    Description: Roles and users of this account who may assume RoleName in the members, as comma-separated ARNs or globs.
  KeptStore:
    Type: String
    Default: ""
    AllowedPattern: '([a-z0-9][a-z0-9.-]{2,62})?'
    ConstraintDescription: must be a bucket's name, without s3://
    Description: The bucket that an uninstalled deployment has left in this account and region. Empty means a new store.
  IncludeStacks:
    Type: String
    Default: ""
    AllowedPattern: ' *[A-Za-z0-9*?-]* *(, *[A-Za-z0-9*?-]* *)*'
    ConstraintDescription: must be stack names or globs with * and ?, with commas between them
    Description: Check only stacks whose name matches one of these comma-separated globs. Empty means all.
  ExcludeStacks:
    Type: String
    Default: ""
    AllowedPattern: ' *[A-Za-z0-9*?-]* *(, *[A-Za-z0-9*?-]* *)*'
    ConstraintDescription: must be stack names or globs with * and ?, with commas between them
    Description: Leave out stacks whose name matches one of these comma-separated globs.
  IncludeTags:
    Type: String
    Default: ""
    Description: Check only stacks with one of these comma-separated tags, each KEY or KEY=GLOB. Empty means all.
  ExcludeTags:
    Type: String
    Default: ""
    Description: Leave out stacks with one of these comma-separated tags, each KEY or KEY=GLOB.
  ReadObjects:
    Type: String
    Default: ""
    AllowedPattern: '(arn:[a-z-]+:s3:::[^,]+(,arn:[a-z-]+:s3:::[^,]+)*)?'
    ConstraintDescription: must be S3 object ARNs with commas between them, such as arn:aws:s3:::scripts/*
    Description: S3 objects that may be read to notice a swapped Glue script, as comma-separated ARNs. Empty means none.
  BirthBaselines:
    Type: String
    Default: "true"
    AllowedValues: ["true", "false"]
    Description: Whether a deploy makes the baseline of what it creates.
  BirthWindowMinutes:
    Type: Number
    Default: 10
    MinValue: 1
    MaxValue: 60
    Description: How long before an account's first sweep a deploy may have ended, and still make baselines.
  TrailLagSeconds:
    Type: Number
    Default: 900
    MinValue: 1
    MaxValue: 900
    Description: How long CloudTrail is given to show a change by hand, before what came with a deploy is accepted.
  ChangeEvents:
    Type: String
    Default: "true"
    AllowedValues: ["true", "false"]
    Description: Whether a write that CloudTrail reports starts a check. It needs a trail that is logging.
  DebounceSeconds:
    Type: Number
    Default: 60
    MinValue: 1
    MaxValue: 900
    Description: A stack's first write is checked at once, and those within this time after it share one check. Also the first wait for a deploy to end, and for a summary in Slack.
  StateBuckets:
    Type: String
    Default: ""
    AllowedPattern: '([a-z0-9][a-z0-9.-]{2,62}(,[a-z0-9][a-z0-9.-]{2,62})*)?'
    ConstraintDescription: must be bucket names with commas and no spaces between them, and without s3://
    Description: The buckets of Terraform's S3 backend, comma-separated. Their states are read in place. Empty means only uploads.
  StateKeys:
    Type: String
    Default: "*.tfstate"
    MinLength: 1
    Description: Which objects in those buckets are states, as comma-separated globs.
  ReconcileSchedule:
    Type: String
    Default: rate(6 hours)
    AllowedPattern: '(rate|cron)\(.+\)'
    ConstraintDescription: must be an EventBridge schedule, such as rate(6 hours) or cron(0 5 * * ? *)
    Description: How often each account that has a Terraform state is listed, read and compared with it.
  InventorySchedule:
    Type: String
    Default: rate(6 hours)
    AllowedPattern: '(rate|cron)\(.+\)'
    ConstraintDescription: must be an EventBridge schedule, such as rate(6 hours) or cron(0 5 * * ? *)
    Description: How often each account is listed for resources that nobody manages.
  OwnershipSchedule:
    Type: String
    Default: rate(6 hours)
    AllowedPattern: '(rate|cron)\(.+\)'
    ConstraintDescription: must be an EventBridge schedule, such as rate(6 hours) or cron(0 5 * * ? *)
    Description: How often each ECS service is asked which tool manages it.
  SettleSeconds:
    Type: Number
    Default: 900
    MinValue: 1
    MaxValue: 900
    Description: How long a new resource, a difference from Terraform's state or a new manager of an ECS service must last to be announced, so that a deploy or an apply can end first.
  ReportSchedule:
    Type: String
    Default: rate(1 hour)
    AllowedPattern: '(rate|cron)\(.+\)'
    ConstraintDescription: must be an EventBridge schedule, such as rate(6 hours) or cron(0 5 * * ? *)
    Description: How often the page that `driftfold report --open` fetches is made anew.
  SlackSecretArn:
    Type: String
    Default: ""
    AllowedPattern: '(arn:[a-z-]+:secretsmanager:[a-z0-9-]+:[0-9]{12}:secret:[A-Za-z0-9/_+=.@-]+)?'
    ConstraintDescription: must be the whole ARN of a secret in Secrets Manager, and not the webhook itself
    Description: The secret that holds a Slack webhook URL, or a JSON object of them by channel. Empty means no Slack.
  SlackRoutes:
    Type: String
    Default: ""
    AllowedPattern: '( *[A-Za-z0-9_-]+ *:( *((account|stack)=[^\s;,]+(,[^\s;,]+)*|severity=(high|medium|low|info)(,(high|medium|low|info))*)(?= |;|$))* *(;|$))* *'
    ConstraintDescription: "must be routes such as `security: severity=high; payments: account=111122223333 stack=pay-*`"
    Description: Which channel hears of what. Whatever fits no route goes to the channel `default`.
  SlackUsers:
    Type: String
    Default: ""
    AllowedPattern: '([UW][A-Z0-9]+(,[UW][A-Z0-9]+)*)?'
    ConstraintDescription: must be Slack member ids with commas between them, such as U012AB3CD,U045EF6GH
    Description: Who may snooze and accept findings with a Slack app's buttons. Empty means no buttons and no endpoint.
  PagerDutySecretArn:
    Type: String
    Default: ""
    AllowedPattern: '(arn:[a-z-]+:secretsmanager:[a-z0-9-]+:[0-9]{12}:secret:[A-Za-z0-9/_+=.@-]+)?'
    ConstraintDescription: must be the whole ARN of a secret in Secrets Manager, and not the key itself
    Description: The secret that holds a PagerDuty integration key, or a JSON object of them by service. Empty means no PagerDuty.
  SecurityHub:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Whether routes may send findings to Security Hub, in this account and region.
  HubProfile:
    Type: String
    Default: driftfold
    AllowedPattern: '[A-Za-z0-9._@+-]*'
    ConstraintDescription: must be the name of an AWS profile
    Description: The AWS profile with which people reach this account. An alert's revert command names it for the store.
  AlertEmail:
    Type: String
    Default: ""
    AllowedPattern: '([^@\s]+@[^@\s]+)?'
    ConstraintDescription: must be one email address
    Description: An address that gets alerts and alarms, once it has confirmed both subscriptions.
  SweepAlarmHours:
    Type: Number
    Default: 13
    MinValue: 2
    MaxValue: 168
    Description: An alarm is raised after this many hours without a sweep. Keep it above the schedule's interval.
  SweepConcurrency:
    Type: Number
    Default: 2
    MinValue: 2
    MaxValue: 1000
    Description: The most invocations that work on a sweep at once. `driftfold deploy` raises the default for many accounts.
  PriorityConcurrency:
    Type: Number
    Default: 2
    MinValue: 2
    MaxValue: 1000
    Description: The most invocations that check freshly deployed or changed stacks at once.
  CallsPerSecond:
    Type: Number
    Default: 40
    MinValue: 1
    MaxValue: 10000
    Description: The most calls a second to one service of one account and region, by all invocations together. CloudFormation gets a fifth.
  LogRetentionDays:
    Type: Number
    Default: 30
    AllowedValues: [1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653]
    Description: How long the functions' logs are kept.
  Architecture:
    Type: String
    Default: x86_64
    AllowedValues: [x86_64, arm64]
    Description: The architecture that the zips were built for. Only x86_64 is tested.

Conditions:
  ReadsObjects: !Not [!Equals [!Ref ReadObjects, ""]]
  HasAccounts: !Not [!Equals [!Ref Accounts, ""]]
  HasOrganization: !Not [!Equals [!Ref OrganizationId, ""]]
  HasMembers: !Or [!Condition HasAccounts, !Condition HasOrganization]
  HasBackends: !Not [!Equals [!Ref StateBuckets, ""]]
  HasSlack: !Not [!Equals [!Ref SlackSecretArn, ""]]
  HasButtons: !And [!Condition HasSlack, !Not [!Equals [!Ref SlackUsers, ""]]]
  HasPagerDuty: !Not [!Equals [!Ref PagerDutySecretArn, ""]]
  HasSecurityHub: !Equals [!Ref SecurityHub, "true"]
  HasEmail: !Not [!Equals [!Ref AlertEmail, ""]]
  MakesStore: !Equals [!Ref KeptStore, ""]
  HasOperators: !Not [!Equals [!Ref Operators, ""]]
  MakesBaselines: !Equals [!Ref BirthBaselines, "true"]
  FollowsChanges: !Equals [!Ref ChangeEvents, "true"]

Globals:
  Function:
    Runtime: provided.al2023
    Handler: bootstrap
    Architectures: [!Ref Architecture]
    MemorySize: 128
    Environment:
      Variables:
        DRIFTFOLD_STACK_ID: !Ref AWS::StackId
        DRIFTFOLD_STORE: !If [MakesStore, !Sub "s3://${StoreBucket}", !Sub "s3://${KeptStore}"]
        DRIFTFOLD_TOPIC_ARN: !Ref FindingsTopic
        DRIFTFOLD_EMAIL_TOPIC_ARN: !Ref EmailTopic
        DRIFTFOLD_CHAT_TOPIC_ARN: !Ref ChatTopic
        DRIFTFOLD_REGIONS: !Ref Regions
        DRIFTFOLD_ACCOUNTS: !Ref Accounts
        DRIFTFOLD_ORGANIZATION_ID: !Ref OrganizationId
        DRIFTFOLD_MANAGEMENT_ACCOUNT: !Ref ManagementAccount
        DRIFTFOLD_EXCLUDE_ACCOUNTS: !Ref ExcludeAccounts
        DRIFTFOLD_ROLE_NAME: !Ref RoleName
        DRIFTFOLD_BIRTH_BASELINES: !Ref BirthBaselines
        DRIFTFOLD_BIRTH_WINDOW_MINUTES: !Ref BirthWindowMinutes
        DRIFTFOLD_TRAIL_LAG_SECONDS: !Ref TrailLagSeconds
        DRIFTFOLD_CHANGE_EVENTS: !Ref ChangeEvents
        DRIFTFOLD_DEBOUNCE_SECONDS: !Ref DebounceSeconds
        DRIFTFOLD_CALLS_PER_SECOND: !Ref CallsPerSecond
        DRIFTFOLD_HUB_PROFILE: !Ref HubProfile
        DRIFTFOLD_INCLUDE_STACKS: !Ref IncludeStacks
        DRIFTFOLD_EXCLUDE_STACKS: !Ref ExcludeStacks
        DRIFTFOLD_INCLUDE_TAGS: !Ref IncludeTags
        DRIFTFOLD_EXCLUDE_TAGS: !Ref ExcludeTags

Resources:
  # The store, the topics, and the bus to which members send their events

  StoreBucket:
    Type: AWS::S3::Bucket
    Condition: MakesStore
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault:
              SSEAlgorithm: AES256
      VersioningConfiguration:
        Status: Enabled
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true
      OwnershipControls:
        Rules:
          - ObjectOwnership: BucketOwnerEnforced
      LifecycleConfiguration:
        Rules:
          # Every check writes a result. Old baselines and ignore rules are decisions, so those stay.
          - Id: expire-old-results
            Status: Enabled
            Prefix: results/
            NoncurrentVersionExpiration:
              NoncurrentDays: 30
          - Id: expire-old-changes
            Status: Enabled
            Prefix: changes/
            ExpirationInDays: 14
            NoncurrentVersionExpiration:
              NoncurrentDays: 1
          - Id: expire-old-accounts
            Status: Enabled
            Prefix: accounts/
            NoncurrentVersionExpiration:
              NoncurrentDays: 1
          - Id: expire-old-index
            Status: Enabled
            Prefix: index/
            NoncurrentVersionExpiration:
              NoncurrentDays: 1
          - Id: expire-deleted-uploads
            Status: Enabled
            Prefix: terraform/
            NoncurrentVersionExpiration:
              NoncurrentDays: 30
          - Id: expire-old-inventories
            Status: Enabled
            Prefix: inventory/
            NoncurrentVersionExpiration:
              NoncurrentDays: 1
          - Id: expire-old-reconciliations
            Status: Enabled
            Prefix: reconciled/
            NoncurrentVersionExpiration:
              NoncurrentDays: 30
          - Id: expire-old-scans
            Status: Enabled
            Prefix: scans/
            NoncurrentVersionExpiration:
              NoncurrentDays: 30
          - Id: expire-old-unmanaged
            Status: Enabled
            Prefix: unmanaged/
            NoncurrentVersionExpiration:
              NoncurrentDays: 30
          - Id: expire-old-surveys
            Status: Enabled
            Prefix: ownership/
            NoncurrentVersionExpiration:
              NoncurrentDays: 30
          - Id: expire-old-pages
            Status: Enabled
            Prefix: report/
            NoncurrentVersionExpiration:
              NoncurrentDays: 1
          - Id: expire-budget
            Status: Enabled
            Prefix: budget/
            ExpirationInDays: 1
            NoncurrentVersionExpiration:
              NoncurrentDays: 1
          - Id: expire-progress
            Status: Enabled
            Prefix: progress/
            ExpirationInDays: 1
            NoncurrentVersionExpiration:
              NoncurrentDays: 1
          - Id: expire-resolved
            Status: Enabled
            Prefix: resolved/
            ExpirationInDays: 7
            NoncurrentVersionExpiration:
              NoncurrentDays: 1
          - Id: expire-presses
            Status: Enabled
            Prefix: presses/
            ExpirationInDays: 1
            NoncurrentVersionExpiration:
              NoncurrentDays: 1
          - Id: expire-old-incidents
            Status: Enabled
            Prefix: incidents/
            NoncurrentVersionExpiration:
              NoncurrentDays: 1
          - Id: expire-old-slack
            Status: Enabled
            Prefix: slack/
            NoncurrentVersionExpiration:
              NoncurrentDays: 1

  # The store finds it by its name. It stays with the bucket, whose masks mean nothing without it.
  MaskKey:
    Type: AWS::SecretsManager::Secret
    Condition: MakesStore
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      Name: !Sub driftfold/${StoreBucket}/mask-key
      Description: The key of the masks in a driftfold store. Do not rotate it.
      GenerateSecretString:
        PasswordLength: 64
        ExcludePunctuation: true

  StoreBucketPolicy:
    Type: AWS::S3::BucketPolicy
    Condition: MakesStore
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref StoreBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Sid: RequireTls
            Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource:
              - !GetAtt StoreArn.Value
              - !Sub ${StoreArn.Value}/*
            Condition:
              Bool:
                aws:SecureTransport: "false"

  # These two stand for the store and its key, whether this stack made them or an earlier one.
  StoreArn:
    Type: AWS::SSM::Parameter
    Properties:
      Type: String
      Value: !If [MakesStore, !GetAtt StoreBucket.Arn, !Sub "arn:${AWS::Partition}:s3:::${KeptStore}"]

  MaskKeyArn:
    Type: AWS::SSM::Parameter
    Properties:
      Type: String
      Value: !If
        - MakesStore
        - !GetAtt MaskKey.Id
        - !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:driftfold/${KeptStore}/mask-key-??????

  FindingsTopic:
    Type: AWS::SNS::Topic
    Properties:
      DisplayName: driftfold
      KmsMasterKeyId: alias/aws/sns

  EmailTopic:
    Type: AWS::SNS::Topic
    Properties:
      DisplayName: driftfold
      KmsMasterKeyId: alias/aws/sns

  ChatTopic:
    Type: AWS::SNS::Topic
    Properties:
      KmsMasterKeyId: alias/aws/sns

  # CloudWatch cannot use the aws/sns key, and an alarm says nothing of a workload.
  AlarmTopic:
    Type: AWS::SNS::Topic
    Properties:
      DisplayName: driftfold

  AlertMail:
    Type: AWS::SNS::Subscription
    Condition: HasEmail
    Properties:
      TopicArn: !Ref EmailTopic
      Protocol: email
      Endpoint: !Ref AlertEmail

  AlarmMail:
    Type: AWS::SNS::Subscription
    Condition: HasEmail
    Properties:
      TopicArn: !Ref AlarmTopic
      Protocol: email
      Endpoint: !Ref AlertEmail

  MemberBus:
    Type: AWS::Events::EventBus
    Properties:
      Name: !Ref AWS::StackName
      Policy: !If
        - HasMembers
        - Version: "2012-10-17"
          Statement:
            - !If
              - HasAccounts
              - Sid: ListedAccounts
                Effect: Allow
                Principal:
                  AWS: !Split [",", !Ref Accounts]
                Action: events:PutEvents
                Resource: !Sub arn:${AWS::Partition}:events:${AWS::Region}:${AWS::AccountId}:event-bus/${AWS::StackName}
              - !Ref AWS::NoValue
            - !If
              - HasOrganization
              - Sid: Organization
                Effect: Allow
                Principal: "*"
                Action: events:PutEvents
                Resource: !Sub arn:${AWS::Partition}:events:${AWS::Region}:${AWS::AccountId}:event-bus/${AWS::StackName}
                Condition:
                  StringEquals:
                    aws:PrincipalOrgID: !Ref OrganizationId
              - !Ref AWS::NoValue
        - !Ref AWS::NoValue

  # The queues. Deploys and changes have their own, so that they never wait behind a sweep.
  # A visibility timeout is six times the timeout of its function, as Lambda advises.

  SweepQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 1800
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn
        maxReceiveCount: 5

  PriorityQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 1800
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn
        maxReceiveCount: 5

  ReconcileQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 5400
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn
        maxReceiveCount: 5

  IacReconQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 5400
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn
        maxReceiveCount: 5

  DeadLetterQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600

  # sweep

  SweepFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Queues a sweep of every account and region.
      CodeUri: ../build/lambda/sweep/bootstrap.zip
      Role: !GetAtt SweepRole.Arn
      Timeout: 300
      LoggingConfig:
        LogFormat: JSON
        LogGroup: !Ref SweepLogs
      Environment:
        Variables:
          DRIFTFOLD_QUEUE_URL: !Ref SweepQueue
      Events:
        Schedule:
          Type: Schedule
          Properties:
            Description: Starts a driftfold sweep.
            Schedule: !Ref Schedule

  SweepLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-sweep
      RetentionInDays: !Ref LogRetentionDays

  SweepRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: lambda.amazonaws.com
            Action: sts:AssumeRole
      Policies:
        - PolicyName: sweep
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: Log
                Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt SweepLogs.Arn
              # To find the stacks that are gone and still have a baseline.
              - Sid: ListStore
                Effect: Allow
                Action: s3:ListBucket
                Resource: !GetAtt StoreArn.Value
              - Sid: KeepAccounts
                Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource:
                  - !Sub ${StoreArn.Value}/accounts/*
                  - !Sub ${StoreArn.Value}/budget/*
              - Sid: ReadRoutes
                Effect: Allow
                Action: s3:GetObject
                Resource: !Sub ${StoreArn.Value}/routes.yaml
              - Sid: ListAccounts
                Effect: Allow
                Action:
                  - organizations:DescribeOrganizationalUnit
                  - organizations:ListAccounts
                  - organizations:ListParents
                  - organizations:ListTagsForResource
                Resource: "*"
              - Sid: ReadMembers
                Effect: Allow
                Action: sts:AssumeRole
                Resource: !Sub arn:${AWS::Partition}:iam::*:role/${RoleName}
              - Sid: QueueWork
                Effect: Allow
                Action: sqs:SendMessage
                Resource: !GetAtt SweepQueue.Arn
              - Sid: PublishAlerts
                Effect: Allow
                Action: sns:Publish
                Resource:
                  - !Ref FindingsTopic
                  - !Ref EmailTopic
                  - !Ref ChatTopic

  # stack-event

  StackEventFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Queues a check of a stack once its deploy has ended.
      CodeUri: ../build/lambda/stack-event/bootstrap.zip
      Role: !GetAtt StackEventRole.Arn
      Timeout: 30
      LoggingConfig:
        LogFormat: JSON
        LogGroup: !Ref StackEventLogs
      Environment:
        Variables:
          DRIFTFOLD_QUEUE_URL: !Ref PriorityQueue
          DRIFTFOLD_RECONCILE_QUEUE_URL: !Ref ReconcileQueue
      Events:
        StatusChange:
          Type: EventBridgeRule
          Properties:
            Pattern:
              source: [aws.cloudformation]
              detail-type: [CloudFormation Stack Status Change]
        Forwarded:
          Type: EventBridgeRule
          Properties:
            EventBusName: !Ref MemberBus
            Pattern:
              source: [aws.cloudformation]
              detail-type: [CloudFormation Stack Status Change]

  StackEventLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-stack-event
      RetentionInDays: !Ref LogRetentionDays

  StackEventRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: lambda.amazonaws.com
            Action: sts:AssumeRole
      Policies:
        - PolicyName: stack-event
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: Log
                Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt StackEventLogs.Arn
              - Sid: ListStore
                Effect: Allow
                Action: s3:ListBucket
                Resource: !GetAtt StoreArn.Value
              - Sid: ReadAccounts
                Effect: Allow
                Action: s3:GetObject
                Resource:
                  - !Sub ${StoreArn.Value}/accounts/*
                  - !Sub ${StoreArn.Value}/index/*
              - Sid: QueueChecks
                Effect: Allow
                Action: sqs:SendMessage
                Resource:
                  - !GetAtt PriorityQueue.Arn
                  - !GetAtt ReconcileQueue.Arn

  # change-event

  ChangeEventFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Queues a check of a stack when CloudTrail tells of a write to one of its resources.
      CodeUri: ../build/lambda/change-event/bootstrap.zip
      Role: !GetAtt ChangeEventRole.Arn
      Timeout: 30
      LoggingConfig:
        LogFormat: JSON
        LogGroup: !Ref ChangeEventLogs
      Environment:
        Variables:
          DRIFTFOLD_QUEUE_URL: !Ref PriorityQueue
          DRIFTFOLD_RECONCILE_QUEUE_URL: !Ref ReconcileQueue
          DRIFTFOLD_OWN_ROLES: !Join
            - ","
            - - !Ref SweepRole
              - !Ref StackEventRole
              - !Ref ChangeEventRole
              - !Ref CheckStackRole
              - !Ref ReconcileRole
              - !Ref IacReconRole
              - !Ref ReportRole
              - !If [HasSlack, !Ref SlackRole, ""]

  WriteRule:
    Type: AWS::Events::Rule
    Condition: FollowsChanges
    Properties:
      EventPattern:
        # BEGIN WRITES: `make generated` writes this.
        detail-type: [AWS API Call via CloudTrail]
        source: [
          aws.acm, aws.airflow, aws.apigateway, aws.application-autoscaling, aws.apprunner, aws.appsync,
          aws.athena, aws.autoscaling, aws.backup, aws.batch, aws.cloudcontrolapi, aws.cloudfront,
          aws.cloudtrail, aws.codebuild, aws.codedeploy, aws.codepipeline, aws.cognito-idp, aws.config,
          aws.dynamodb, aws.ec2, aws.ecr, aws.ecs, aws.eks, aws.elasticache, aws.elasticfilesystem,
          aws.elasticloadbalancing, aws.es, aws.events, aws.firehose, aws.fsx, aws.glue, aws.guardduty, aws.iam,
          aws.kafka, aws.kinesis, aws.kms, aws.lambda, aws.logs, aws.monitoring, aws.rds, aws.redshift,
          aws.route53, aws.route53resolver, aws.s3, aws.sagemaker, aws.scheduler, aws.secretsmanager, aws.sns,
          aws.sqs, aws.ssm, aws.states, aws.tagging, aws.transfer, aws.wafv2]
        detail:
          # Data events would cost dearly, and those of change-event itself would never end.
          eventCategory: [{exists: false}, Management]
          errorCode: [{exists: false}]
          userIdentity:
            invokedBy: [{exists: false}, {anything-but: cloudformation.amazonaws.com}]
          eventName:
            - anything-but:
                wildcard: [
                  "Admin*", BatchCreatePartition, ChangePassword, CompleteLayerUpload, ConfirmForgotPassword,
                  ConfirmSignUp, CreateGrant, CreateInvalidation, CreateLogStream, CreateNetworkInterface,
                  CreateSnapshot, DeleteNetworkInterface, DeregisterTargets, ForgotPassword, GlobalSignOut,
                  InitiateAuth, InitiateLayerUpload, PutComplianceItems, PutEvaluations, PutImage, PutInventory,
                  RegisterTargets, ResendConfirmationCode, RespondToAuthChallenge, RetireGrant, RevokeToken,
                  RunTask, SendCommand, SignUp, StartBuild, StartExecution, StartJobRun, StartQuery,
                  SubmitContainerStateChange, SubmitTaskStateChange, UpdateInstanceAssociationStatus,
                  UpdateInstanceInformation, UploadLayerPart]
        # END
      Targets:
        - Id: change-event
          Arn: !GetAtt ChangeEventFunction.Arn

  WritePermission:
    Type: AWS::Lambda::Permission
    Condition: FollowsChanges
    Properties:
      FunctionName: !Ref ChangeEventFunction
      Action: lambda:InvokeFunction
      Principal: events.amazonaws.com
      SourceArn: !GetAtt WriteRule.Arn

  ForwardedWriteRule:
    Type: AWS::Events::Rule
    Condition: FollowsChanges
    Properties:
      EventBusName: !Ref MemberBus
      EventPattern:
        detail-type: [AWS API Call via CloudTrail]
      Targets:
        - Id: change-event
          Arn: !GetAtt ChangeEventFunction.Arn

  ForwardedWritePermission:
    Type: AWS::Lambda::Permission
    Condition: FollowsChanges
    Properties:
      FunctionName: !Ref ChangeEventFunction
      Action: lambda:InvokeFunction
      Principal: events.amazonaws.com
      SourceArn: !GetAtt ForwardedWriteRule.Arn

  ChangeEventLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-change-event
      RetentionInDays: !Ref LogRetentionDays

  ChangeEventRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: lambda.amazonaws.com
            Action: sts:AssumeRole
      Policies:
        - PolicyName: change-event
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: Log
                Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt ChangeEventLogs.Arn
              - Sid: ListStore
                Effect: Allow
                Action: s3:ListBucket
                Resource: !GetAtt StoreArn.Value
              - Sid: ReadIndex
                Effect: Allow
                Action: s3:GetObject
                Resource:
                  - !Sub ${StoreArn.Value}/accounts/*
                  - !Sub ${StoreArn.Value}/index/*
              - Sid: NoteCalls
                Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource: !Sub ${StoreArn.Value}/changes/*
              - Sid: QueueChecks
                Effect: Allow
                Action: sqs:SendMessage
                Resource:
                  - !GetAtt PriorityQueue.Arn
                  - !GetAtt ReconcileQueue.Arn

  # slack

  SlackFunction:
    Type: AWS::Serverless::Function
    Condition: HasSlack
    Properties:
      Description: Posts alerts to Slack.
      CodeUri: ../build/lambda/slack/bootstrap.zip
      Role: !GetAtt SlackRole.Arn
      Timeout: 120
      LoggingConfig:
        LogFormat: JSON
        LogGroup: !Ref SlackLogs
      Environment:
        Variables:
          DRIFTFOLD_QUEUE_URL: !Ref SlackQueue
          DRIFTFOLD_SLACK_SECRET_ARN: !Ref SlackSecretArn
          DRIFTFOLD_SLACK_ROUTES: !Ref SlackRoutes
          DRIFTFOLD_SLACK_USERS: !Ref SlackUsers
          DRIFTFOLD_PRIORITY_QUEUE_URL: !Ref PriorityQueue
          DRIFTFOLD_RECONCILE_QUEUE_URL: !Ref ReconcileQueue
      Events:
        Alerts:
          Type: SQS
          Properties:
            Queue: !GetAtt SlackQueue.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig:
              MaximumConcurrency: 2

  SlackLogs:
    Type: AWS::Logs::LogGroup
    Condition: HasSlack
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-slack
      RetentionInDays: !Ref LogRetentionDays

  SlackRole:
    Type: AWS::IAM::Role
    Condition: HasSlack
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: lambda.amazonaws.com
            Action: sts:AssumeRole
      Policies:
        - PolicyName: slack
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: Log
                Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt SlackLogs.Arn
              - Sid: TakeAlerts
                Effect: Allow
                Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes, sqs:SendMessage]
                Resource: !GetAtt SlackQueue.Arn
              - Sid: ListStore
                Effect: Allow
                Action: s3:ListBucket
                Resource: !GetAtt StoreArn.Value
              - Sid: KeepChannels
                Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource: !Sub ${StoreArn.Value}/slack/*
              - Sid: CheckDecisions
                Effect: Allow
                Action: sqs:SendMessage
                Resource:
                  - !GetAtt PriorityQueue.Arn
                  - !GetAtt ReconcileQueue.Arn
              - Sid: ReadRoutes
                Effect: Allow
                Action: s3:GetObject
                Resource:
                  - !Sub ${StoreArn.Value}/routes.yaml
                  - !Sub ${StoreArn.Value}/accounts/organization.json
              - Sid: KeepLastGoodRoutes
                Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource: !Sub ${StoreArn.Value}/accounts/configuration.json
              - Sid: PublishAlerts
                Effect: Allow
                Action: sns:Publish
                Resource:
                  - !Ref FindingsTopic
                  - !Ref EmailTopic
                  - !Ref ChatTopic
              - Sid: ReadWebhooks
                Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: !Ref SlackSecretArn
              # For a secret under a key of your own.
              - Sid: DecryptWebhooks
                Effect: Allow
                Action: kms:Decrypt
                Resource: "*"
                Condition:
                  StringEquals:
                    kms:EncryptionContext:SecretARN: !Ref SlackSecretArn

  SlackQueue:
    Type: AWS::SQS::Queue
    Condition: HasSlack
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 720
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt SlackDeadLetterQueue.Arn
        maxReceiveCount: 10

  SlackDeadLetterQueue:
    Type: AWS::SQS::Queue
    Condition: HasSlack
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600

  SlackQueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Condition: HasSlack
    Properties:
      Queues: [!Ref SlackQueue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: sns.amazonaws.com
            Action: sqs:SendMessage
            Resource: !GetAtt SlackQueue.Arn
            Condition:
              ArnEquals:
                aws:SourceArn: [!Ref FindingsTopic, !Ref AlarmTopic]

  SlackAlerts:
    Type: AWS::SNS::Subscription
    Condition: HasSlack
    Properties:
      TopicArn: !Ref FindingsTopic
      Protocol: sqs
      Endpoint: !GetAtt SlackQueue.Arn
      RawMessageDelivery: true

  SlackAlarms:
    Type: AWS::SNS::Subscription
    Condition: HasSlack
    Properties:
      TopicArn: !Ref AlarmTopic
      Protocol: sqs
      Endpoint: !GetAtt SlackQueue.Arn
      RawMessageDelivery: true

  # slack-buttons

  SlackButtonsFunction:
    Type: AWS::Serverless::Function
    Condition: HasButtons
    Properties:
      Description: Stores the decisions that people make with Slack's buttons.
      CodeUri: ../build/lambda/slack-buttons/bootstrap.zip
      Role: !GetAtt SlackButtonsRole.Arn
      # Slack waits three seconds, and Lambda gives CPU by memory.
      MemorySize: 1024
      Timeout: 10
      LoggingConfig:
        LogFormat: JSON
        LogGroup: !Ref SlackButtonsLogs
      Environment:
        Variables:
          DRIFTFOLD_QUEUE_URL: !Ref SlackQueue
          DRIFTFOLD_SLACK_SECRET_ARN: !Ref SlackSecretArn
          DRIFTFOLD_SLACK_USERS: !Ref SlackUsers
      # The function verifies Slack's signature.
      FunctionUrlConfig:
        AuthType: NONE

  SlackButtonsLogs:
    Type: AWS::Logs::LogGroup
    Condition: HasButtons
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-slack-buttons
      RetentionInDays: !Ref LogRetentionDays

  SlackButtonsRole:
    Type: AWS::IAM::Role
    Condition: HasButtons
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: lambda.amazonaws.com
            Action: sts:AssumeRole
      Policies:
        - PolicyName: slack-buttons
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: Log
                Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt SlackButtonsLogs.Arn
              - Sid: ListStore
                Effect: Allow
                Action: s3:ListBucket
                Resource: !GetAtt StoreArn.Value
              - Sid: ReadScans
                Effect: Allow
                Action: s3:GetObject
                Resource:
                  - !Sub ${StoreArn.Value}/results/*
                  - !Sub ${StoreArn.Value}/reconciled/*
                  - !Sub ${StoreArn.Value}/scans/*
              - Sid: Decide
                Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource:
                  - !Sub ${StoreArn.Value}/ignore.yaml
                  - !Sub ${StoreArn.Value}/history/*
                  - !Sub ${StoreArn.Value}/presses/*
              - Sid: UpdateMessages
                Effect: Allow
                Action: sqs:SendMessage
                Resource: !GetAtt SlackQueue.Arn
              - Sid: ReadSecret
                Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: !Ref SlackSecretArn
              - Sid: DecryptSecret
                Effect: Allow
                Action: kms:Decrypt
                Resource: "*"
                Condition:
                  StringEquals:
                    kms:EncryptionContext:SecretARN: !Ref SlackSecretArn

  # pagerduty

  PagerDutyFunction:
    Type: AWS::Serverless::Function
    Condition: HasPagerDuty
    Properties:
      Description: Triggers and resolves incidents in PagerDuty.
      CodeUri: ../build/lambda/incidents/bootstrap.zip
      Role: !GetAtt PagerDutyRole.Arn
      MemorySize: 256
      Timeout: 60
      LoggingConfig:
        LogFormat: JSON
        LogGroup: !Ref PagerDutyLogs
      Environment:
        Variables:
          DRIFTFOLD_SINK: pagerduty
          DRIFTFOLD_PAGER_DUTY_SECRET_ARN: !Ref PagerDutySecretArn
      Events:
        Alerts:
          Type: SQS
          Properties:
            Queue: !GetAtt PagerDutyQueue.Arn
            BatchSize: 1
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig:
              MaximumConcurrency: 2

  PagerDutyLogs:
    Type: AWS::Logs::LogGroup
    Condition: HasPagerDuty
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-pagerduty
      RetentionInDays: !Ref LogRetentionDays

  PagerDutyRole:
    Type: AWS::IAM::Role
    Condition: HasPagerDuty
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: lambda.amazonaws.com
            Action: sts:AssumeRole
      Policies:
        - PolicyName: pagerduty
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: Log
                Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt PagerDutyLogs.Arn
              - Sid: ListStore
                Effect: Allow
                Action: s3:ListBucket
                Resource: !GetAtt StoreArn.Value
              - Sid: TakeAlerts
                Effect: Allow
                Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
                Resource: !GetAtt PagerDutyQueue.Arn
              - Sid: ReadScans
                Effect: Allow
                Action: s3:GetObject
                Resource:
                  - !Sub ${StoreArn.Value}/results/*
                  - !Sub ${StoreArn.Value}/reconciled/*
                  - !Sub ${StoreArn.Value}/scans/*
              - Sid: KeepIncidents
                Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource: !Sub ${StoreArn.Value}/incidents/pagerduty-*
              - Sid: ReadRoutes
                Effect: Allow
                Action: s3:GetObject
                Resource:
                  - !Sub ${StoreArn.Value}/routes.yaml
                  - !Sub ${StoreArn.Value}/accounts/organization.json
              - Sid: KeepLastGoodRoutes
                Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource: !Sub ${StoreArn.Value}/accounts/configuration.json
              - Sid: PublishAlerts
                Effect: Allow
                Action: sns:Publish
                Resource:
                  - !Ref FindingsTopic
                  - !Ref EmailTopic
                  - !Ref ChatTopic
              - Sid: ReadSecret
                Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: !Ref PagerDutySecretArn
              - Sid: DecryptSecret
                Effect: Allow
                Action: kms:Decrypt
                Resource: "*"
                Condition:
                  StringEquals:
                    kms:EncryptionContext:SecretARN: !Ref PagerDutySecretArn

  PagerDutyQueue:
    Type: AWS::SQS::Queue
    Condition: HasPagerDuty
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 360
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn
        maxReceiveCount: 60

  PagerDutyQueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Condition: HasPagerDuty
    Properties:
      Queues: [!Ref PagerDutyQueue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: sns.amazonaws.com
            Action: sqs:SendMessage
            Resource: !GetAtt PagerDutyQueue.Arn
            Condition:
              ArnEquals:
                aws:SourceArn: !Ref FindingsTopic

  PagerDutyAlerts:
    Type: AWS::SNS::Subscription
    Condition: HasPagerDuty
    Properties:
      TopicArn: !Ref FindingsTopic
      Protocol: sqs
      Endpoint: !GetAtt PagerDutyQueue.Arn
      RawMessageDelivery: true

  # securityhub

  SecurityHubFunction:
    Type: AWS::Serverless::Function
    Condition: HasSecurityHub
    Properties:
      Description: Imports and archives findings in Security Hub.
      CodeUri: ../build/lambda/incidents/bootstrap.zip
      Role: !GetAtt SecurityHubRole.Arn
      MemorySize: 256
      Timeout: 60
      LoggingConfig:
        LogFormat: JSON
        LogGroup: !Ref SecurityHubLogs
      Environment:
        Variables:
          DRIFTFOLD_SINK: securityhub
      Events:
        Alerts:
          Type: SQS
          Properties:
            Queue: !GetAtt SecurityHubQueue.Arn
            BatchSize: 1
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig:
              MaximumConcurrency: 2

  SecurityHubLogs:
    Type: AWS::Logs::LogGroup
    Condition: HasSecurityHub
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-securityhub
      RetentionInDays: !Ref LogRetentionDays

  SecurityHubRole:
    Type: AWS::IAM::Role
    Condition: HasSecurityHub
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: lambda.amazonaws.com
            Action: sts:AssumeRole
      Policies:
        - PolicyName: securityhub
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: Log
                Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt SecurityHubLogs.Arn
              - Sid: ListStore
                Effect: Allow
                Action: s3:ListBucket
                Resource: !GetAtt StoreArn.Value
              - Sid: TakeAlerts
                Effect: Allow
                Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
                Resource: !GetAtt SecurityHubQueue.Arn
              - Sid: ReadScans
                Effect: Allow
                Action: s3:GetObject
                Resource:
                  - !Sub ${StoreArn.Value}/results/*
                  - !Sub ${StoreArn.Value}/reconciled/*
                  - !Sub ${StoreArn.Value}/scans/*
              - Sid: KeepIncidents
                Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource: !Sub ${StoreArn.Value}/incidents/securityhub-*
              - Sid: ReadRoutes
                Effect: Allow
                Action: s3:GetObject
                Resource:
                  - !Sub ${StoreArn.Value}/routes.yaml
                  - !Sub ${StoreArn.Value}/accounts/organization.json
              - Sid: KeepLastGoodRoutes
                Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource: !Sub ${StoreArn.Value}/accounts/configuration.json
              - Sid: PublishAlerts
                Effect: Allow
                Action: sns:Publish
                Resource:
                  - !Ref FindingsTopic
                  - !Ref EmailTopic
                  - !Ref ChatTopic
              - Sid: ImportFindings
                Effect: Allow
                Action: securityhub:BatchImportFindings
                Resource: !Sub arn:${AWS::Partition}:securityhub:${AWS::Region}:${AWS::AccountId}:product/${AWS::AccountId}/default

  SecurityHubQueue:
    Type: AWS::SQS::Queue
    Condition: HasSecurityHub
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 360
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn
        maxReceiveCount: 60

  SecurityHubQueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Condition: HasSecurityHub
    Properties:
      Queues: [!Ref SecurityHubQueue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: sns.amazonaws.com
            Action: sqs:SendMessage
            Resource: !GetAtt SecurityHubQueue.Arn
            Condition:
              ArnEquals:
                aws:SourceArn: !Ref FindingsTopic

  SecurityHubAlerts:
    Type: AWS::SNS::Subscription
    Condition: HasSecurityHub
    Properties:
      TopicArn: !Ref FindingsTopic
      Protocol: sqs
      Endpoint: !GetAtt SecurityHubQueue.Arn
      RawMessageDelivery: true

  # Alarms

  NoSweepAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: No sweep has started for too long. See the schedule and the log of the sweep function.
      Namespace: driftfold
      MetricName: SweepsStarted
      Dimensions:
        - Name: Deployment
          Value: !Ref AWS::StackName
      Statistic: Sum
      Period: 3600
      EvaluationPeriods: !Ref SweepAlarmHours
      ComparisonOperator: LessThanThreshold
      Threshold: 1
      # A new alarm starts with insufficient data, so this is raised only once sweeps have begun and then stop.
      TreatMissingData: missing
      InsufficientDataActions: [!Ref AlarmTopic]
      AlarmActions: [!Ref AlarmTopic]

  DeadLetterAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Some queued work kept failing. The logs of check-stack, reconcile, iac-recon, pagerduty and securityhub say why.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions:
        - Name: QueueName
          Value: !GetAtt DeadLetterQueue.QueueName
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  SlackDeadLetterAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasSlack
    Properties:
      AlarmDescription: An alert could not be posted to Slack. The log of the slack function says why.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions:
        - Name: QueueName
          Value: !GetAtt SlackDeadLetterQueue.QueueName
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  StackEventAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A deploy's event was dropped, so its stack waits for the sweep. See the log of stack-event.
      Namespace: AWS/Lambda
      MetricName: AsyncEventsDropped
      Dimensions:
        - Name: FunctionName
          Value: !Ref StackEventFunction
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  ChangeEventAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A write's event was dropped, so its stack waits for the sweep. See the log of change-event.
      Namespace: AWS/Lambda
      MetricName: AsyncEventsDropped
      Dimensions:
        - Name: FunctionName
          Value: !Ref ChangeEventFunction
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  ReconcileAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The states could not be fetched, so nothing was compared with Terraform. See the log of reconcile.
      Namespace: AWS/Lambda
      MetricName: AsyncEventsDropped
      Dimensions:
        - Name: FunctionName
          Value: !Ref ReconcileFunction
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  IacReconAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: No survey of ECS could be queued. See the log of iac-recon.
      Namespace: AWS/Lambda
      MetricName: AsyncEventsDropped
      Dimensions:
        - Name: FunctionName
          Value: !Ref IacReconFunction
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  ReportAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The page could not be made, so it is out of date. See the log of report.
      Namespace: AWS/Lambda
      MetricName: AsyncEventsDropped
      Dimensions:
        - Name: FunctionName
          Value: !Ref ReportFunction
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  # report

  ReportFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Writes the page of the whole estate to the store, and sends reminders.
      CodeUri: ../build/lambda/report/bootstrap.zip
      Role: !GetAtt ReportRole.Arn
      MemorySize: 1536
      Timeout: 900
      LoggingConfig:
        LogFormat: JSON
        LogGroup: !Ref ReportLogs
      Environment:
        Variables:
          DRIFTFOLD_SECURITY_HUB_QUEUE_URL: !If [HasSecurityHub, !Ref SecurityHubQueue, ""]
          DRIFTFOLD_SLACK_ROUTES: !Ref SlackRoutes
      Events:
        Schedule:
          Type: Schedule
          Properties:
            Description: Refreshes driftfold's page.
            Schedule: !Ref ReportSchedule

  ReportLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-report
      RetentionInDays: !Ref LogRetentionDays

  ReportRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: lambda.amazonaws.com
            Action: sts:AssumeRole
      Policies:
        - PolicyName: report
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: Log
                Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt ReportLogs.Arn
              - Sid: ListStore
                Effect: Allow
                Action: s3:ListBucket
                Resource: !GetAtt StoreArn.Value
              - Sid: ReadStore
                Effect: Allow
                Action: s3:GetObject
                Resource: !Sub ${StoreArn.Value}/*
              - Sid: ReadMaskKey
                Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: !GetAtt MaskKeyArn.Value
              - Sid: WritePage
                Effect: Allow
                Action: s3:PutObject
                Resource: !Sub ${StoreArn.Value}/report/*
              - Sid: ShareRules
                Effect: Allow
                Action: s3:PutObject
                Resource: !Sub ${StoreArn.Value}/teams/central/*
              - Sid: Remind
                Effect: Allow
                Action: s3:PutObject
                Resource:
                  - !Sub ${StoreArn.Value}/accounts/configuration.json
                  - !Sub ${StoreArn.Value}/accounts/reminders.json
                  - !Sub ${StoreArn.Value}/incidents/renewals.json
              - !If
                - HasSecurityHub
                - Sid: RenewFindings
                  Effect: Allow
                  Action: sqs:SendMessage
                  Resource: !GetAtt SecurityHubQueue.Arn
                - !Ref AWS::NoValue
              - Sid: PublishAlerts
                Effect: Allow
                Action: sns:Publish
                Resource:
                  - !Ref FindingsTopic
                  - !Ref EmailTopic
                  - !Ref ChatTopic

  # iac-recon

  IacReconFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Finds which tool manages each ECS service, and publishes those with a new manager or none.
      CodeUri: ../build/lambda/iac-recon/bootstrap.zip
      Role: !GetAtt IacReconRole.Arn
      # It reads the projections of Terraform's states.
      MemorySize: 1024
      Timeout: 900
      LoggingConfig:
        LogFormat: JSON
        LogGroup: !Ref IacReconLogs
      Environment:
        Variables:
          DRIFTFOLD_QUEUE_URL: !Ref IacReconQueue
          DRIFTFOLD_SETTLE_SECONDS: !Ref SettleSeconds
      Events:
        Schedule:
          Type: Schedule
          Properties:
            Description: Starts driftfold's survey of ECS.
            Schedule: !Ref OwnershipSchedule
        Places:
          Type: SQS
          Properties:
            Queue: !GetAtt IacReconQueue.Arn
            BatchSize: 1
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig:
              MaximumConcurrency: !Ref SweepConcurrency

  IacReconLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-iac-recon
      RetentionInDays: !Ref LogRetentionDays

  IacReconRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: lambda.amazonaws.com
            Action: sts:AssumeRole
      Policies:
        - PolicyName: iac-recon
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: Log
                Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt IacReconLogs.Arn
              - Sid: TakePlaces
                Effect: Allow
                Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes, sqs:SendMessage]
                Resource: !GetAtt IacReconQueue.Arn
              - Sid: Survey
                Effect: Allow
                Action:
                  - application-autoscaling:DescribeScalableTargets
                  - application-autoscaling:DescribeScalingPolicies
                  - cloudformation:DescribeStackResources
                  - cloudformation:ListStackResources
                  - cloudformation:ListStacks
                  - ecs:DescribeClusters
                  - ecs:DescribeServices
                  - ecs:ListClusters
                  - ecs:ListServices
                  - ecs:ListTagsForResource
                Resource: "*"
              - Sid: ListStore
                Effect: Allow
                Action: s3:ListBucket
                Resource: !GetAtt StoreArn.Value
              - Sid: ReadStates
                Effect: Allow
                Action: s3:GetObject
                Resource:
                  - !Sub ${StoreArn.Value}/terraform/*
                  - !Sub ${StoreArn.Value}/ignore.yaml
                  - !Sub ${StoreArn.Value}/teams/*
                  - !Sub ${StoreArn.Value}/routes.yaml
              - Sid: KeepStore
                Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource:
                  - !Sub ${StoreArn.Value}/ownership/*
                  - !Sub ${StoreArn.Value}/scans/ecs.*
                  - !Sub ${StoreArn.Value}/history/ecs.*
                  - !Sub ${StoreArn.Value}/accounts/*
                  - !Sub ${StoreArn.Value}/budget/*
              - Sid: ReadMembers
                Effect: Allow
                Action: sts:AssumeRole
                Resource: !Sub arn:${AWS::Partition}:iam::*:role/${RoleName}
              - Sid: PublishAlerts
                Effect: Allow
                Action: sns:Publish
                Resource:
                  - !Ref FindingsTopic
                  - !Ref EmailTopic
                  - !Ref ChatTopic

  # reconcile

  ReconcileFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Lists each account, compares Terraform's states with it, and publishes what is newly drifted or unmanaged.
      CodeUri: ../build/lambda/reconcile/bootstrap.zip
      Role: !GetAtt ReconcileRole.Arn
      MemorySize: 1536
      Timeout: 900
      LoggingConfig:
        LogFormat: JSON
        LogGroup: !Ref ReconcileLogs
      Environment:
        Variables:
          DRIFTFOLD_QUEUE_URL: !Ref ReconcileQueue
          DRIFTFOLD_STATE_BUCKETS: !Ref StateBuckets
          DRIFTFOLD_STATE_KEYS: !Ref StateKeys
          DRIFTFOLD_SETTLE_SECONDS: !Ref SettleSeconds
      Events:
        Schedule:
          Type: Schedule
          Properties:
            Description: Starts driftfold's reconciliation with Terraform.
            Schedule: !Ref ReconcileSchedule
        Inventory:
          Type: Schedule
          Properties:
            Description: Starts driftfold's inventory.
            Schedule: !Ref InventorySchedule
            Input: '{"inventory": true}'
        Places:
          Type: SQS
          Properties:
            Queue: !GetAtt ReconcileQueue.Arn
            BatchSize: 1
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig:
              MaximumConcurrency: !Ref SweepConcurrency

  StateRule:
    Type: AWS::Events::Rule
    Condition: HasBackends
    Properties:
      EventPattern:
        source: [aws.s3]
        detail-type: [Object Created, Object Deleted]
        detail:
          bucket:
            name: !Split [",", !Ref StateBuckets]
      Targets:
        - Id: reconcile
          Arn: !GetAtt ReconcileFunction.Arn

  StatePermission:
    Type: AWS::Lambda::Permission
    Condition: HasBackends
    Properties:
      FunctionName: !Ref ReconcileFunction
      Action: lambda:InvokeFunction
      Principal: events.amazonaws.com
      SourceArn: !GetAtt StateRule.Arn

  ForwardedStateRule:
    Type: AWS::Events::Rule
    Condition: HasBackends
    Properties:
      EventBusName: !Ref MemberBus
      EventPattern:
        source: [aws.s3]
        detail-type: [Object Created, Object Deleted]
        detail:
          bucket:
            name: !Split [",", !Ref StateBuckets]
      Targets:
        - Id: reconcile
          Arn: !GetAtt ReconcileFunction.Arn

  ForwardedStatePermission:
    Type: AWS::Lambda::Permission
    Condition: HasBackends
    Properties:
      FunctionName: !Ref ReconcileFunction
      Action: lambda:InvokeFunction
      Principal: events.amazonaws.com
      SourceArn: !GetAtt ForwardedStateRule.Arn

  ReconcileLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-reconcile
      RetentionInDays: !Ref LogRetentionDays

  ReconcileRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: lambda.amazonaws.com
            Action: sts:AssumeRole
      ManagedPolicyArns:
        - !Ref DenyDataPolicy
        # BEGIN ATTACHED: `make generated` writes this.
        - !Ref ReadPolicy1
        - !Ref ReadPolicy2
        - !Ref ReadPolicy3
        - !Ref ReadPolicy4
        - !Ref ReadPolicy5
        - !Ref ReadPolicy6
        - !Ref ReadPolicy7
        # END
      Policies:
        - PolicyName: reconcile
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: Log
                Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt ReconcileLogs.Arn
              - Sid: TakePlaces
                Effect: Allow
                Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes, sqs:SendMessage]
                Resource: !GetAtt ReconcileQueue.Arn
              - Sid: ListStore
                Effect: Allow
                Action: s3:ListBucket
                Resource: !GetAtt StoreArn.Value
              - Sid: ReadRules
                Effect: Allow
                Action: s3:GetObject
                Resource:
                  - !Sub ${StoreArn.Value}/ignore.yaml
                  - !Sub ${StoreArn.Value}/teams/*
                  - !Sub ${StoreArn.Value}/rules/*
                  - !Sub ${StoreArn.Value}/routes.yaml
                  - !Sub ${StoreArn.Value}/changes/*
              - Sid: ReadMaskKey
                Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: !GetAtt MaskKeyArn.Value
              - Sid: KeepStore
                Effect: Allow
                Action: [s3:GetObject, s3:PutObject]
                Resource:
                  - !Sub ${StoreArn.Value}/mask-key.json
                  - !Sub ${StoreArn.Value}/terraform/*
                  - !Sub ${StoreArn.Value}/inventory/*
                  - !Sub ${StoreArn.Value}/reconciled/*
                  - !Sub ${StoreArn.Value}/scans/inventory.*
                  - !Sub ${StoreArn.Value}/unmanaged/*
                  - !Sub ${StoreArn.Value}/index/*-resources.json
                  - !Sub ${StoreArn.Value}/history/*
                  - !Sub ${StoreArn.Value}/accounts/*
                  - !Sub ${StoreArn.Value}/budget/*
              - Sid: Prune
                Effect: Allow
                Action: s3:DeleteObject
                Resource:
                  - !Sub ${StoreArn.Value}/terraform/*
                  - !Sub ${StoreArn.Value}/reconciled/*
              - !If
                - HasBackends
                - Sid: ListStates
                  Effect: Allow
                  Action: s3:ListBucket
                  Resource: !Split
                    - ","
                    - !Sub
                      - arn:*:s3:::${Names}
                      - Names: !Join [",arn:*:s3:::", !Split [",", !Ref StateBuckets]]
                - !Ref AWS::NoValue
              - !If
                - HasBackends
                - Sid: ReadStates
                  Effect: Allow
                  Action: s3:GetObject
                  Resource: !Split
                    - ","
                    - !Sub
                      - arn:*:s3:::${Names}/*
                      - Names: !Join ["/*,arn:*:s3:::", !Split [",", !Ref StateBuckets]]
                - !Ref AWS::NoValue
              # For a bucket under a key of your own.
              - !If
                - HasBackends
                - Sid: DecryptStates
                  Effect: Allow
                  Action: kms:Decrypt
                  Resource: "*"
                  Condition:
                    StringLike:
                      kms:ViaService: s3.*
                - !Ref AWS::NoValue
              - Sid: ReadMembers
                Effect: Allow
                Action: sts:AssumeRole
                Resource: !Sub arn:${AWS::Partition}:iam::*:role/${RoleName}
              - Sid: PublishAlerts
                Effect: Allow
                Action: sns:Publish
                Resource:
                  - !Ref FindingsTopic
                  - !Ref EmailTopic
                  - !Ref ChatTopic

  # For people. Nothing here attaches these two.

  IacReadPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: iac:read. See what is managed, drifted and unmanaged, and generate import blocks.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: s3:ListBucket
            Resource: !GetAtt StoreArn.Value
          - Effect: Allow
            Action: s3:GetObject
            Resource:
              - !Sub ${StoreArn.Value}/terraform/*
              - !Sub ${StoreArn.Value}/inventory/*
              - !Sub ${StoreArn.Value}/reconciled/*
              - !Sub ${StoreArn.Value}/history/terraform.*
              - !Sub ${StoreArn.Value}/ignore.yaml
              - !Sub ${StoreArn.Value}/teams/*
              - !Sub ${StoreArn.Value}/rules/*
              - !Sub ${StoreArn.Value}/mask-key.json

  IacWritePolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: iac:write. Upload and delete Terraform states. With iac:read, also name owners and save an inventory.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: s3:ListBucket
            Resource: !GetAtt StoreArn.Value
          - Effect: Allow
            Action: [s3:GetObject, s3:PutObject, s3:DeleteObject]
            Resource: !Sub ${StoreArn.Value}/terraform/*
          - Effect: Allow
            Action: s3:PutObject
            Resource:
              - !Sub ${StoreArn.Value}/inventory/*
              - !Sub ${StoreArn.Value}/mask-key.json
          # A state is masked before it is stored.
          - Effect: Allow
            Action: s3:GetObject
            Resource:
              - !Sub ${StoreArn.Value}/rules/*
              - !Sub ${StoreArn.Value}/mask-key.json
          - Effect: Allow
            Action: secretsmanager:GetSecretValue
            Resource: !GetAtt MaskKeyArn.Value

  # check-stack

  CheckStackFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Compares one stack with its template and baseline, and publishes what is different.
      CodeUri: ../build/lambda/check-stack/bootstrap.zip
      Role: !GetAtt CheckStackRole.Arn
      MemorySize: 256
      Timeout: 300
      LoggingConfig:
        LogFormat: JSON
        LogGroup: !Ref CheckStackLogs
      Environment:
        Variables:
          DRIFTFOLD_QUEUE_URL: !Ref PriorityQueue
          DRIFTFOLD_SWEEP_QUEUE_URL: !Ref SweepQueue
          DRIFTFOLD_READ_OBJECTS: !If [ReadsObjects, "true", "false"]
      Events:
        Sweep:
          Type: SQS
          Properties:
            Queue: !GetAtt SweepQueue.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig:
              MaximumConcurrency: !Ref SweepConcurrency
        Priority:
          Type: SQS
          Properties:
            Queue: !GetAtt PriorityQueue.Arn
            BatchSize: 1
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig:
              MaximumConcurrency: !Ref PriorityConcurrency

  CheckStackLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /aws/lambda/${AWS::StackName}-check-stack
      RetentionInDays: !Ref LogRetentionDays

  CheckStackRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: lambda.amazonaws.com
            Action: sts:AssumeRole
      # The inline policy is about driftfold's own resources, apart from the opt-in to read scripts.
      ManagedPolicyArns:
        - !Ref DenyDataPolicy
        # BEGIN ATTACHED: `make generated` writes this.
        - !Ref ReadPolicy1
        - !Ref ReadPolicy2
        - !Ref ReadPolicy3
        - !Ref ReadPolicy4
        - !Ref ReadPolicy5
        - !Ref ReadPolicy6
        - !Ref ReadPolicy7
        # END
      Policies:
        - PolicyName: check-stack
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: Log
                Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt CheckStackLogs.Arn
              - Sid: TakeChecks
                Effect: Allow
                Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
                Resource:
                  - !GetAtt SweepQueue.Arn
                  - !GetAtt PriorityQueue.Arn
              # No prefix condition: with one, S3 answers 403 instead of 404 for a key that is missing.
              - Sid: ListStore
                Effect: Allow
                Action: s3:ListBucket
                Resource: !GetAtt StoreArn.Value
              - Sid: ReadStore
                Effect: Allow
                Action: s3:GetObject
                Resource: !Sub ${StoreArn.Value}/*
              - !If
                - ReadsObjects
                - Sid: ReadScripts
                  Effect: Allow
                  Action: s3:GetObject
                  Resource: !Split [",", !Ref ReadObjects]
                - !Ref AWS::NoValue
              - Sid: ReadMaskKey
                Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: !GetAtt MaskKeyArn.Value
              - Sid: WriteStore
                Effect: Allow
                Action: s3:PutObject
                Resource:
                  - !Sub ${StoreArn.Value}/mask-key.json
                  - !Sub ${StoreArn.Value}/results/*
                  - !Sub ${StoreArn.Value}/history/*
                  - !Sub ${StoreArn.Value}/archive/*
                  - !Sub ${StoreArn.Value}/accounts/*
                  - !Sub ${StoreArn.Value}/index/*
                  - !Sub ${StoreArn.Value}/budget/*
                  - !Sub ${StoreArn.Value}/progress/*
                  - !Sub ${StoreArn.Value}/resolved/*
                  - !If [MakesBaselines, !Sub "${StoreArn.Value}/baselines/*", !Ref AWS::NoValue]
              - Sid: ArchiveStacks
                Effect: Allow
                Action: s3:DeleteObject
                Resource:
                  - !Sub ${StoreArn.Value}/results/*
                  - !Sub ${StoreArn.Value}/baselines/*
              - Sid: RedoChecks
                Effect: Allow
                Action: sqs:SendMessage
                Resource:
                  - !GetAtt SweepQueue.Arn
                  - !GetAtt PriorityQueue.Arn
              - Sid: ReadMembers
                Effect: Allow
                Action: sts:AssumeRole
                Resource: !Sub arn:${AWS::Partition}:iam::*:role/${RoleName}
              - Sid: PublishAlerts
                Effect: Allow
                Action: sns:Publish
                Resource:
                  - !Ref FindingsTopic
                  - !Ref EmailTopic
                  - !Ref ChatTopic

  DenyDataPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Denies access to the data that workloads hold, even where a resource's own policy would allow it.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Sid: DenyObjects
            Effect: Deny
            Action: [s3:GetObject, s3:GetObjectVersion, s3:GetObjectTorrent, s3:GetObjectVersionForReplication]
            NotResource: !Split
              - ","
              - !Sub
                - ${StoreArn.Value}/*${Scripts}${States}
                - Scripts: !If [ReadsObjects, !Sub ",${ReadObjects}", ""]
                  States: !If
                    - HasBackends
                    - !Sub
                      - ",arn:*:s3:::${Names}/*"
                      - Names: !Join ["/*,arn:*:s3:::", !Split [",", !Ref StateBuckets]]
                    - ""
          - Sid: DenyMessages
            Effect: Deny
            Action: sqs:ReceiveMessage
            NotResource:
              - !GetAtt SweepQueue.Arn
              - !GetAtt PriorityQueue.Arn
              - !GetAtt ReconcileQueue.Arn
          - Sid: DenySecretValues
            Effect: Deny
            Action: secretsmanager:GetSecretValue
            NotResource: !GetAtt MaskKeyArn.Value
          # member.yaml gets a copy of the statements from here on.
          - Sid: DenyStoredData
            Effect: Deny
            Action:
              - athena:GetQueryResults
              - cassandra:Select
              - dynamodb:BatchGetItem
              - dynamodb:GetItem
              - dynamodb:GetRecords
              - dynamodb:PartiQLSelect
              - dynamodb:Query
              - dynamodb:Scan
              - es:ESHttpGet
              - kinesis:GetRecords
            Resource: "*"
          - Sid: DenyLogs
            Effect: Deny
            Action:
              - logs:FilterLogEvents
              - logs:GetLogEvents
              - logs:GetLogRecord
              - logs:GetQueryResults
              - logs:StartLiveTail
              - logs:StartQuery
              - rds:DownloadCompleteDBLogFile
              - rds:DownloadDBLogFilePortion
              - states:GetExecutionHistory
            Resource: "*"
          # lambda:GetFunction stays: Cloud Control needs it to read a function.
          - Sid: DenyCode
            Effect: Deny
            Action:
              - codecommit:GetBlob
              - codecommit:GetFile
              - codecommit:GitPull
              - ecr:BatchGetImage
              - ecr:GetDownloadUrlForLayer
            Resource: "*"
          # ssm:GetParameters stays: Cloud Control needs it to read a parameter.
          - Sid: DenySecretsAndPeople
            Effect: Deny
            Action:
              - cognito-idp:AdminGetUser
              - cognito-idp:ListUsers
              - ec2:GetConsoleOutput
              - ec2:GetConsoleScreenshot
              - ec2:GetPasswordData
              - secretsmanager:BatchGetSecretValue
              - ssm:GetParameter
              - ssm:GetParameterHistory
              - ssm:GetParametersByPath
            Resource: "*"
          # A service decrypts a resource's settings with its caller's rights. What holds data is denied above.
          - Sid: DecryptSettings
            Effect: Allow
            Action: kms:Decrypt
            Resource: "*"
            Condition:
              "Null":
                kms:ViaService: "false"
          # The aws/ssm key lets anyone in the account decrypt a SecureString, so a missing Allow is not enough.
          # A Deny without the condition would also stop Lambda from decrypting this function's environment.
          - Sid: DenySecureStrings
            Effect: Deny
            Action: kms:Decrypt
            Resource: "*"
            Condition:
              StringLike:
                kms:ViaService: ssm.*

  # What the read handlers and the rule files call, in as many policies as IAM's size limit makes it.
  # BEGIN POLICIES: `make generated` writes this.
  ReadPolicy1:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Resource: "*"
            Action: [
              "access-analyzer:GetAnalyzer", "access-analyzer:GetArchiveRule", "access-analyzer:List*",
              "account-access:GetApplication", "account-access:GetEntitlement", "account-access:List*",
              "acm-pca:Describe*", "acm-pca:GetCertificate*", "acm-pca:List*", "acm:Describe*",
              "acm:GetAccountConfiguration", "acm:List*", "aco-automation:GetAutomationRule",
              "agent-registry:GetPublisher", "agent-registry:GetRegistry*", "agent-registry:List*",
              "aidevops:Describe*", "aidevops:GetAgentSpace", "aidevops:GetAsset", "aidevops:GetAssociation",
              "aidevops:GetOperatorApp", "aidevops:GetService", "aidevops:GetTrigger", "aidevops:List*",
              "aiops:GetInvestigationGroup*", "aiops:List*", "airflow-serverless:GetWorkflow",
              "airflow-serverless:List*", "airflow:GetEnvironment", "airflow:List*", "amplify:GetApp",
              "amplify:GetBranch", "amplify:GetDomainAssociation", "amplify:GetWeb*", "amplify:GetWebhook",
              "amplify:List*", "amplifygen3:GetApp", "amplifygen3:GetDomainAssociation", "amplifygen3:GetEnvironment",
              "amplifygen3:GetIntegration*", "amplifygen3:GetNetworkConnector", "amplifygen3:GetWebACLForResource",
              "amplifygen3:List*", "amplifyuibuilder:GetComponent", "amplifyuibuilder:GetForm",
              "amplifyuibuilder:GetTheme", "aoss:BatchGetCollection*", "aoss:BatchGetLifecyclePolicy",
              "aoss:BatchGetVpcEndpoint", "aoss:GetAccessPolicy", "aoss:GetIndex", "aoss:GetSecurity*", "aoss:List*",
              "apigateway:GET", "apigateway:GetPortalProduct", "apigateway:GetRoutingRule",
              "apiportal:GetDiscoveryConfiguration", "apiportal:GetManagedApi",
              "apiportal:GetOrganizationDiscoveryConfiguration", "apiportal:GetPortal", "apiportal:GetProduct*",
              "apiportal:List*", "app-integrations:GetApplication", "app-integrations:GetDataIntegration",
              "app-integrations:GetEventIntegration", "app-integrations:List*", "appconfig:GetApplication",
              "appconfig:GetConfigurationProfile", "appconfig:GetDeployment*", "appconfig:GetEnvironment",
              "appconfig:GetExperiment*", "appconfig:GetExtension*", "appconfig:GetHostedConfigurationVersion",
              "appconfig:List*", "appfabric:GetApp*", "appfabric:GetIngestion*", "appfabric:List*", "appflow:Describe*",
              "appflow:List*", "application-autoscaling:Describe*", "application-autoscaling:List*",
              "application-signals:GetInstrumentationConfiguration", "application-signals:GetServiceLevelObjective",
              "application-signals:List*", "applicationinsights:Describe*", "applicationinsights:List*",
              "apprunner:Describe*", "apprunner:List*", "appstream:Describe*", "appstream:List*", "appsync:GetApi*",
              "appsync:GetChannelNamespace", "appsync:GetDataSource", "appsync:GetDomainName", "appsync:GetFunction",
              "appsync:GetGraphql*", "appsync:GetIntrospectionSchema", "appsync:GetResolver",
              "appsync:GetSourceApiAssociation", "appsync:GetType", "appsync:GetWebACLForResource", "appsync:List*",
              "apptest:GetTestCase", "apptest:List*", "aps:Describe*", "aps:List*", "arc-region-switch:GetPlan",
              "arc-region-switch:List*", "arc-zonal-shift:GetAutoshiftObserverNotificationStatus",
              "arc-zonal-shift:GetManagedResource", "assurance:GetEnvironment", "assurance:List*",
              "athena:GetCapacity*", "athena:GetDataCatalog", "athena:GetNamedQuery", "athena:GetPreparedStatement",
              "athena:GetSystemTableConfiguration", "athena:GetWorkGroup", "athena:List*", "auditmanager:GetAssessment",
              "auditmanager:GetAssessmentFramework", "auditmanager:GetControl", "auditmanager:List*",
              "autoscaling-plans:Describe*", "autoscaling:Describe*", "aws-external-anthropic:GetWorkspace",
              "aws-external-anthropic:List*", "b2bi:GetCapability", "b2bi:GetPartnership", "b2bi:GetProfile",
              "b2bi:GetTransformer", "b2bi:List*", "backup-external:GetAppliance", "backup-external:GetNode",
              "backup-external:GetResource*", "backup-external:List*", "backup-gateway:GetHypervisor",
              "backup-gateway:List*", "backup:Describe*", "backup:GetBackupPlan", "backup:GetBackupSelection",
              "backup:GetBackupVaultAccessPolicy", "backup:GetBackupVaultNotifications", "backup:GetLegalHold",
              "backup:GetRestoreTestingPlan", "backup:GetRestoreTestingSelection", "backup:GetTieringConfiguration",
              "backup:List*", "batch:Describe*", "batch:List*", "bcm-dashboards:GetDashboard",
              "bcm-dashboards:GetScheduledReport", "bcm-dashboards:List*", "bcm-data-exports:GetExport",
              "bcm-data-exports:List*", "bcm-pricing-calculator:GetBill*", "bcm-pricing-calculator:GetWorkloadEstimate",
              "bcm-pricing-calculator:List*", "bedrock-agentcore:GatewayGetWebACLForResource",
              "bedrock-agentcore:GetAgentRuntime*", "bedrock-agentcore:GetApiKeyCredentialProvider",
              "bedrock-agentcore:GetBrowser", "bedrock-agentcore:GetBrowserProfile",
              "bedrock-agentcore:GetCapacityProvider", "bedrock-agentcore:GetCodeInterpreter",
              "bedrock-agentcore:GetConfigurationBundle", "bedrock-agentcore:GetConsentPortal",
              "bedrock-agentcore:GetDataset", "bedrock-agentcore:GetEvaluator", "bedrock-agentcore:GetGateway*",
              "bedrock-agentcore:GetHarness*", "bedrock-agentcore:GetMemory",
              "bedrock-agentcore:GetOauth2CredentialProvider", "bedrock-agentcore:GetOnlineEvaluationConfig",
              "bedrock-agentcore:GetPaymentConnector", "bedrock-agentcore:GetPaymentCredentialProvider",
              "bedrock-agentcore:GetPaymentManager", "bedrock-agentcore:GetPolicy", "bedrock-agentcore:GetPolicyEngine",
              "bedrock-agentcore:GetResourcePolicy", "bedrock-agentcore:GetWorkloadIdentity",
              "bedrock-agentcore:ListTagsForResource", "bedrock-mantle:GetProject", "bedrock-mantle:List*",
              "bedrock:GetAgent", "bedrock:GetAgentActionGroup", "bedrock:GetAgentAlias",
              "bedrock:GetAgentCollaborator", "bedrock:GetAgentKnowledgeBase", "bedrock:GetAutomatedReasoningPolicy",
              "bedrock:GetBlueprint", "bedrock:GetDataAutomationLibrary", "bedrock:GetDataAutomationProject",
              "bedrock:GetDataSource", "bedrock:GetFlow", "bedrock:GetFlowAlias", "bedrock:GetFlowVersion",
              "bedrock:GetGuardrail", "bedrock:GetInferenceProfile", "bedrock:GetKnowledgeBase", "bedrock:GetPrompt*",
              "bedrock:GetResourcePolicy", "bedrock:GetRetrievalInstruction", "bedrock:GetSession", "bedrock:List*",
              "billing:GetBillingView", "billing:List*", "billingconductor:List*", "braket:List*",
              "braket:SearchSpendingLimits", "budgets:Describe*", "budgets:List*", "budgets:ViewBudget",
              "cases:BatchGet*", "cases:GetCase", "cases:GetDomain", "cases:GetLayout", "cases:GetTemplate",
              "cases:List*", "cases:SearchRelatedItems", "ce:Describe*", "ce:GetAnomaly*", "ce:List*",
              "chatbot:Describe*"]

  ReadPolicy2:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Resource: "*"
            Action: [
              "chatbot:GetCustomAction", "chatbot:GetMicrosoftTeamsChannelConfiguration", "chatbot:List*",
              "chime:DescribeAppInstance", "chime:DescribeAppInstanceBot", "chime:DescribeAppInstanceUser",
              "chime:DescribeChannel", "chime:DescribeChannelFlow", "chime:GetMediaInsightsPipelineConfiguration",
              "chime:GetMediaPipelineKinesisVideoStreamPool", "chime:GetSipMediaApplication", "chime:GetVoiceConnector",
              "chime:ListTagsForResource", "cleanrooms-ml:GetConfiguredModel*", "cleanrooms-ml:GetTrainingDataset",
              "cleanrooms:GetAnalysisTemplate", "cleanrooms:GetCollaboration", "cleanrooms:GetConfiguredTable*",
              "cleanrooms:GetId*", "cleanrooms:GetIntermediate*", "cleanrooms:GetMembership",
              "cleanrooms:GetPrivacyBudgetTemplate", "cleanrooms:List*", "cloud9:Describe*", "cloud9:List*",
              "cloudextensions:GetProfile*", "cloudextensions:List*", "cloudformation:BatchDescribeTypeConfigurations",
              "cloudformation:Describe*", "cloudformation:GetResource", "cloudformation:GetTemplate",
              "cloudformation:GetTypePolicy", "cloudformation:List*", "cloudfront:Describe*",
              "cloudfront:GetAnycastIpList", "cloudfront:GetCachePolicy",
              "cloudfront:GetCloudFrontOriginAccessIdentity", "cloudfront:GetConnectionFunction",
              "cloudfront:GetConnectionGroup", "cloudfront:GetContinuousDeploymentPolicy", "cloudfront:GetDistribution",
              "cloudfront:GetDistributionConfig", "cloudfront:GetDistributionTenant",
              "cloudfront:GetFieldLevelEncryption", "cloudfront:GetFieldLevelEncryptionProfile",
              "cloudfront:GetFunction", "cloudfront:GetKeyGroup", "cloudfront:GetMonitoringSubscription",
              "cloudfront:GetOriginAccessControl", "cloudfront:GetOriginRequestPolicy", "cloudfront:GetPublicKey",
              "cloudfront:GetRealtimeLogConfig", "cloudfront:GetResponseHeadersPolicy", "cloudfront:GetTrustStore",
              "cloudfront:GetVpcOrigin", "cloudfront:List*", "cloudhsm:Describe*", "cloudhsm:List*",
              "cloudtrail:Describe*", "cloudtrail:GetChannel", "cloudtrail:GetDashboard",
              "cloudtrail:GetEventConfiguration", "cloudtrail:GetEventDataStore", "cloudtrail:GetEventSelectors",
              "cloudtrail:GetInsightSelectors", "cloudtrail:GetResourcePolicy", "cloudtrail:GetTrail*",
              "cloudtrail:List*", "cloudtrail:LookupEvents", "cloudwatch:Describe*", "cloudwatch:GetAccess*",
              "cloudwatch:GetAlarmMuteRule", "cloudwatch:GetAlert", "cloudwatch:GetDashboard", "cloudwatch:GetDomain*",
              "cloudwatch:GetExperiment", "cloudwatch:GetIntegration", "cloudwatch:GetMetricDataQueryDefinition",
              "cloudwatch:GetMetricStream", "cloudwatch:GetOmniDashboard", "cloudwatch:GetOTelEnrichment",
              "cloudwatch:GetResourceMetricsConfiguration", "cloudwatch:GetSpace", "cloudwatch:GetView",
              "cloudwatch:List*", "codeartifact:Describe*", "codeartifact:GetDomainPermissionsPolicy",
              "codeartifact:GetRepositoryPermissionsPolicy", "codeartifact:List*", "codebuild:BatchGetFleets",
              "codebuild:BatchGetProjects", "codebuild:BatchGetReportGroups", "codebuild:List*",
              "codecommit:GetRepository*", "codecommit:List*", "codeconnections:GetConnection",
              "codeconnections:GetHost", "codeconnections:List*", "codedeploy:GetApplication",
              "codedeploy:GetDeployment", "codedeploy:GetDeploymentConfig", "codedeploy:GetDeploymentGroup",
              "codedeploy:List*", "codeguru-profiler:Describe*", "codeguru-profiler:GetNotificationConfiguration",
              "codeguru-profiler:GetPolicy", "codeguru-profiler:List*", "codeguru-reviewer:Describe*",
              "codeguru-reviewer:List*", "codepipeline:GetPipeline", "codepipeline:GetPipelineState",
              "codepipeline:List*", "codestar-connections:GetConnection", "codestar-connections:GetRepositoryLink",
              "codestar-connections:GetSyncConfiguration", "codestar-connections:List*",
              "codestar-notifications:Describe*", "codestar-notifications:List*", "cognito-identity:Describe*",
              "cognito-identity:GetIdentityPoolRoles", "cognito-identity:GetPrincipalTagAttributeMap",
              "cognito-identity:List*", "cognito-idp:DescribeCIMDPolicy", "cognito-idp:DescribeIdentityProvider",
              "cognito-idp:DescribeManagedLoginBranding", "cognito-idp:DescribeResourceServer",
              "cognito-idp:DescribeRiskConfiguration", "cognito-idp:DescribeTerms", "cognito-idp:DescribeUserPool*",
              "cognito-idp:GetGroup", "cognito-idp:GetLogDeliveryConfiguration", "cognito-idp:GetUICustomization",
              "cognito-idp:GetUserPool*", "cognito-idp:GetWebACLForResource", "cognito-idp:ListGroups",
              "cognito-idp:ListIdentityProviders", "cognito-idp:ListResourceServers", "cognito-idp:ListTagsForResource",
              "cognito-idp:ListUserPool*", "cognito-idp:ListUserPools", "cognito-sync:GetCognitoEvents",
              "cognito-sync:GetIdentityPoolConfiguration", "comprehend:Describe*", "comprehend:List*",
              "config:Describe*", "config:GetConnector", "config:GetOrganizationCustomRulePolicy",
              "config:GetStoredQuery", "config:List*", "connect-campaigns:Describe*",
              "connect-campaigns:GetConnectInstanceConfig", "connect-campaigns:List*", "connect:Describe*",
              "connect:GetTaskTemplate", "connect:List*", "connect:SearchWorkspaceAssociations",
              "controltower:GetEnabled*", "controltower:GetLandingZone", "controltower:List*",
              "credentialbroker:GetCredential*", "credentialbroker:List*", "cur:Describe*", "cur:List*",
              "databrew:Describe*", "databrew:List*", "dataexchange:GetDataSet", "dataexchange:GetEventAction",
              "dataexchange:List*", "datapipeline:Describe*", "datapipeline:GetPipelineDefinition",
              "datasync:Describe*", "datasync:List*", "datazone:GetConnection", "datazone:GetDataSource",
              "datazone:GetDomain", "datazone:GetDomainUnit", "datazone:GetEnvironment",
              "datazone:GetEnvironmentAction", "datazone:GetEnvironmentBlueprintConfiguration",
              "datazone:GetEnvironmentProfile", "datazone:GetFormType", "datazone:GetGroupProfile",
              "datazone:GetProject*", "datazone:GetSubscriptionTarget", "datazone:GetUserProfile", "datazone:List*",
              "dax:Describe*", "dax:List*", "deadline:GetBudget", "deadline:GetFarm", "deadline:GetFleet",
              "deadline:GetLicenseEndpoint", "deadline:GetLimit", "deadline:GetMonitor", "deadline:GetQueue*",
              "deadline:GetStorageProfile", "deadline:GetWorker", "deadline:List*", "detective:Describe*",
              "detective:GetMembers", "detective:List*", "devicefarm:GetDevicePool", "devicefarm:GetInstanceProfile",
              "devicefarm:GetNetworkProfile", "devicefarm:GetProject", "devicefarm:GetTestGridProject",
              "devicefarm:GetUpload", "devicefarm:GetVPCEConfiguration", "devicefarm:List*", "devops-guru:Describe*",
              "devops-guru:GetResourceCollection"]

  ReadPolicy3:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Resource: "*"
            Action: [
              "devops-guru:List*", "directconnect:Describe*", "directconnect:GetResiliencyGroup", "directconnect:List*",
              "dlm:GetLifecyclePolicy", "dms:Describe*", "dms:List*", "docdb-elastic:GetCluster*",
              "docdb-elastic:List*", "drs:Describe*", "drs:GetRecoveryPlan", "drs:List*", "ds:Describe*", "ds:List*",
              "dsql:GetCluster*", "dsql:GetStream", "dsql:GetVpcEndpointServiceName", "dsql:List*",
              "dynamodb:Describe*", "dynamodb:GetResourcePolicy", "dynamodb:List*", "ec2:Describe*",
              "ec2:GetAssociatedEnclaveCertificateIamRoles", "ec2:GetClientVpnEndpointAuthorizationPolicy",
              "ec2:GetEbsEncryptionByDefault", "ec2:GetIpamPool*", "ec2:GetIpamPrefixListResolverRules",
              "ec2:GetManagedPrefixListEntries", "ec2:GetNetworkInsightsAccessScopeContent",
              "ec2:GetRouteServerAssociations", "ec2:GetRouteServerPropagations",
              "ec2:GetSnapshotBlockPublicAccessState", "ec2:GetSubnetCidrReservations",
              "ec2:GetTransitGatewayAttachmentNatConfiguration", "ec2:GetTransitGatewayMeteringPolicyEntries",
              "ec2:GetTransitGatewayMulticastDomainAssociations", "ec2:GetTransitGatewayPolicy*",
              "ec2:GetTransitGatewayRoute*", "ec2:GetVerifiedAccessEndpointPolicy", "ec2:GetVerifiedAccessGroupPolicy",
              "ec2:GetVerifiedAccessInstanceWebAcl", "ec2:SearchLocalGatewayRoutes", "ec2:SearchTransit*",
              "ecr-public:Describe*", "ecr-public:GetPremiumRepository*", "ecr-public:GetRepository*",
              "ecr-public:List*", "ecr:Describe*", "ecr:GetLifecyclePolicy", "ecr:GetRegistry*",
              "ecr:GetRepositoryPolicy", "ecr:GetSigningConfiguration", "ecr:List*", "ecs:Describe*", "ecs:List*",
              "eks:Describe*", "eks:List*", "elasticache:Describe*", "elasticache:List*", "elasticbeanstalk:Describe*",
              "elasticbeanstalk:List*", "elasticfilesystem:Describe*", "elasticloadbalancing:Describe*",
              "elasticloadbalancing:GetLoadBalancerWebACL", "elasticloadbalancing:GetProxy",
              "elasticloadbalancing:GetProxyAttributes", "elasticloadbalancing:GetTrustStoreCaCertificatesBundle",
              "elasticloadbalancing:List*", "elasticmapreduce:Describe*", "elasticmapreduce:GetAutoTerminationPolicy",
              "elasticmapreduce:GetManagedScalingPolicy", "elasticmapreduce:GetStudioSessionMapping",
              "elasticmapreduce:List*", "elemental-inference:GetDictionary", "elemental-inference:GetFeed",
              "elemental-inference:List*", "emr-containers:Describe*", "emr-containers:List*",
              "emr-serverless:GetApplication", "emr-serverless:List*", "entityresolution:GetIdMappingWorkflow",
              "entityresolution:GetIdNamespace", "entityresolution:GetMatchingWorkflow", "entityresolution:GetPolicy",
              "entityresolution:GetSchemaMapping", "entityresolution:List*", "es:Describe*", "es:GetApplication",
              "es:GetDataSource", "es:List*", "events:Describe*", "events:GetResourcePolicy", "events:List*",
              "evs:GetEnvironment", "evs:List*", "finspace:GetEnvironment", "firehose:Describe*", "firehose:List*",
              "fis:GetExperimentTemplate", "fis:GetTargetAccountConfiguration", "fis:List*", "fms:GetAppsList",
              "fms:GetNotificationChannel", "fms:GetPolicy", "fms:GetProtocolsList", "fms:GetResourceSet", "fms:List*",
              "forecast:Describe*", "frauddetector:BatchGetVariable", "frauddetector:Describe*",
              "frauddetector:GetDetector*", "frauddetector:GetDetectors", "frauddetector:GetEntityTypes",
              "frauddetector:GetEventTypes", "frauddetector:GetExternalModels", "frauddetector:GetLabels",
              "frauddetector:GetList*", "frauddetector:GetListsMetadata", "frauddetector:GetModelVersion",
              "frauddetector:GetOutcomes", "frauddetector:GetRules", "frauddetector:GetVariables",
              "frauddetector:List*", "fsx:Describe*", "fsx:List*", "gamelift:Describe*", "gamelift:List*",
              "gamelift:ValidateMatchmakingRuleSet", "gameliftstreams:GetApplication", "gameliftstreams:GetStreamGroup",
              "gameliftstreams:List*", "geo:Describe*", "geo:List*", "globalaccelerator:Describe*",
              "globalaccelerator:List*", "glue:Describe*", "glue:GetBlueprint", "glue:GetCatalog", "glue:GetClassifier",
              "glue:GetConnection", "glue:GetCrawler", "glue:GetCustomEntityType", "glue:GetDatabase*",
              "glue:GetDatabases", "glue:GetDataCatalogEncryptionSettings", "glue:GetDataQualityRuleset",
              "glue:GetGlueIdentityCenterConfiguration", "glue:GetIntegrationResourceProperty", "glue:GetJob",
              "glue:GetMLTransform", "glue:GetPartition", "glue:GetPartitions", "glue:GetRegistry", "glue:GetSchema",
              "glue:GetSchemaVersion", "glue:GetSecurity*", "glue:GetSession", "glue:GetTable",
              "glue:GetTableOptimizer", "glue:GetTables", "glue:GetTags", "glue:GetTrigger", "glue:GetUsageProfile",
              "glue:GetUserDefinedFunction", "glue:GetWorkflow", "glue:List*", "glue:QuerySchemaVersionMetadata",
              "grafana:Describe*", "grafana:List*", "greengrass:Describe*", "greengrass:GetDeployment",
              "greengrass:List*", "groundstation:GetConfig", "groundstation:GetDataflowEndpointGroup",
              "groundstation:GetMissionProfile", "groundstation:List*", "guardduty:Describe*",
              "guardduty:GetAdministratorAccount", "guardduty:GetCustomDetectionRuleAssociation",
              "guardduty:GetDetector", "guardduty:GetFilter", "guardduty:GetIPSet",
              "guardduty:GetMalwareProtectionPlan", "guardduty:GetMasterAccount", "guardduty:GetMembers",
              "guardduty:GetThreat*", "guardduty:GetTrustedEntitySet", "guardduty:List*", "health-agent:GetDomain",
              "health-agent:List*", "healthlake:Describe*", "healthlake:GetDataTransformationProfile",
              "healthlake:List*", "iam:GetGroup*", "iam:GetInstanceProfile", "iam:GetLoginProfile",
              "iam:GetOpenIDConnectProvider", "iam:GetPolicy*", "iam:GetRole", "iam:GetRolePolicy",
              "iam:GetSAMLProvider", "iam:GetServerCertificate", "iam:GetServiceLinkedRoleDeletionStatus",
              "iam:GetUser*", "iam:GetWorkloadIdentityProvider", "iam:GetWorkloadIdentityProviderResourcePolicy",
              "iam:GetWorkloadIdentityTemplate*", "iam:List*", "identitystore:Describe*", "identitystore:List*",
              "imagebuilder:GetComponent", "imagebuilder:GetContainerRecipe",
              "imagebuilder:GetDistributionConfiguration", "imagebuilder:GetImage", "imagebuilder:GetImagePipeline",
              "imagebuilder:GetImageRecipe", "imagebuilder:GetInfrastructureConfiguration",
              "imagebuilder:GetLifecyclePolicy", "imagebuilder:GetWorkflow", "imagebuilder:List*",
              "inspector2:GetCodeSecurityIntegration", "inspector2:GetCodeSecurityScanConfiguration",
              "inspector2:List*", "inspector:Describe*", "interconnect:GetConnection", "interconnect:List*",
              "internetmonitor:GetMonitor", "internetmonitor:List*", "invoicing:GetInvoiceUnit",
              "invoicing:GetProcurementPortalPreference"]

  ReadPolicy4:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Resource: "*"
            Action: [
              "invoicing:List*", "iot:Describe*", "iot:GetCommand", "iot:GetOTAUpdate", "iot:GetPackage",
              "iot:GetPackageVersion", "iot:GetPolicy", "iot:GetThingShadow", "iot:GetTopic*",
              "iot:GetV2LoggingOptions", "iot:List*", "iotanalytics:Describe*", "iotanalytics:List*",
              "iotdeviceadvisor:GetSuiteDefinition", "iotfleetwise:GetCampaign", "iotfleetwise:GetDecoderManifest",
              "iotfleetwise:GetFleet", "iotfleetwise:GetModelManifest", "iotfleetwise:GetSignalCatalog",
              "iotfleetwise:GetStateTemplate", "iotfleetwise:GetVehicle", "iotfleetwise:List*",
              "iotmanagedintegrations:GetAccountAssociation", "iotmanagedintegrations:GetCloudConnector",
              "iotmanagedintegrations:GetCredentialLocker", "iotmanagedintegrations:GetManagedThing",
              "iotmanagedintegrations:GetManagedThingCapabilities", "iotmanagedintegrations:GetManagedThingCertificate",
              "iotmanagedintegrations:GetManagedThingMetaData", "iotmanagedintegrations:GetOtaTask",
              "iotmanagedintegrations:GetProvisioningProfile", "iotmanagedintegrations:List*", "iotsitewise:Describe*",
              "iotsitewise:List*", "iottwinmaker:GetComponentType", "iottwinmaker:GetEntity", "iottwinmaker:GetScene",
              "iottwinmaker:GetSyncJob", "iottwinmaker:GetWorkspace", "iottwinmaker:List*",
              "iotwireless:GetDestination", "iotwireless:GetDeviceProfile", "iotwireless:GetFuotaTask",
              "iotwireless:GetMulticastGroup", "iotwireless:GetNetworkAnalyzerConfiguration",
              "iotwireless:GetPartnerAccount", "iotwireless:GetServiceProfile", "iotwireless:GetWirelessDevice",
              "iotwireless:GetWirelessDeviceImportTask", "iotwireless:GetWirelessGateway",
              "iotwireless:GetWirelessGatewayTaskDefinition", "iotwireless:List*", "ivs:GetAdConfiguration",
              "ivs:GetChannel", "ivs:GetEncoderConfiguration", "ivs:GetIngestConfiguration", "ivs:GetPlayback*",
              "ivs:GetPublicKey", "ivs:GetRecordingConfiguration", "ivs:GetStage", "ivs:GetStorageConfiguration",
              "ivs:GetStreamKey", "ivs:List*", "ivschat:GetLoggingConfiguration", "ivschat:GetRoom", "ivschat:List*",
              "kafka-cluster:Connect", "kafka-cluster:Describe*", "kafka:Describe*", "kafka:GetClusterPolicy",
              "kafka:List*", "kafkaconnect:Describe*", "kafkaconnect:List*", "kendra-ranking:Describe*",
              "kendra-ranking:List*", "kendra:Describe*", "kendra:List*", "kinesis:Describe*",
              "kinesis:GetResourcePolicy", "kinesis:List*", "kinesisanalytics:Describe*", "kinesisanalytics:List*",
              "kinesisvideo:Describe*", "kinesisvideo:List*", "kms:Describe*", "kms:GetKeyPolicy",
              "kms:GetKeyRotationStatus", "kms:GetParametersForImport", "kms:GetPublicKey", "kms:List*",
              "lakeformation:Describe*", "lakeformation:GetDataLakeSettings", "lakeformation:GetLFTag",
              "lakeformation:GetResourceLFTags", "lakeformation:List*", "lambda:GetAlias", "lambda:GetCapacityProvider",
              "lambda:GetCodeSigningConfig", "lambda:GetEventSourceMapping", "lambda:GetFunction",
              "lambda:GetFunctionCodeSigningConfig", "lambda:GetFunctionConfiguration",
              "lambda:GetFunctionEventInvokeConfig", "lambda:GetFunctionRecursionConfig",
              "lambda:GetFunctionScalingConfig", "lambda:GetFunctionUrlConfig", "lambda:GetLayer*",
              "lambda:GetMicrovmImage", "lambda:GetNetworkConnector", "lambda:GetPolicy",
              "lambda:GetProvisionedConcurrencyConfig", "lambda:GetResourcePolicy", "lambda:GetRuntime*",
              "lambda:GetWebFunction*", "lambda:List*", "launchwizard:GetDeployment", "launchwizard:List*",
              "lex:Describe*", "lex:GetBotAlias", "lex:List*",
              "license-manager-linux-subscriptions:GetRegisteredSubscriptionProvider",
              "license-manager-linux-subscriptions:List*", "license-manager-user-subscriptions:List*",
              "license-manager:GetGrant", "license-manager:GetLicense", "license-manager:GetLicenseAsset*",
              "license-manager:GetLicenseConfiguration", "license-manager:GetLicenseManagerReportGenerator",
              "license-manager:List*", "lightsail:GetAlarms", "lightsail:GetBuckets", "lightsail:GetCertificates",
              "lightsail:GetContactMethods", "lightsail:GetContainerServices", "lightsail:GetDisk",
              "lightsail:GetDisks", "lightsail:GetDiskSnapshot", "lightsail:GetDistributions", "lightsail:GetDomain",
              "lightsail:GetInstance", "lightsail:GetInstances", "lightsail:GetInstanceSnapshot",
              "lightsail:GetKeyPair", "lightsail:GetLoadBalancer", "lightsail:GetLoadBalancers",
              "lightsail:GetLoadBalancerTlsCertificates", "lightsail:GetRelationalDatabase",
              "lightsail:GetRelationalDatabases", "lightsail:GetRelationalDatabaseSnapshot", "lightsail:GetStatic*",
              "logs:Describe*", "logs:GetDataProtectionPolicy", "logs:GetDelivery*", "logs:GetIntegration",
              "logs:GetLogAnomalyDetector", "logs:GetLogDelivery", "logs:GetScheduledQuery",
              "logs:GetStorageTierPolicy", "logs:GetTransformer", "logs:List*", "lookoutequipment:Describe*",
              "m2:GetApplication", "m2:GetDeployment", "m2:GetEnvironment", "m2:List*", "macie2:GetAllowList",
              "macie2:GetCustomDataIdentifier", "macie2:GetFindingsFilter", "macie2:GetMacieSession",
              "macie2:GetMember", "macie2:List*", "managedblockchain:GetAccessor", "mediaconnect:Describe*",
              "mediaconnect:GetDestinationEndpoint", "mediaconnect:GetRouterInput",
              "mediaconnect:GetRouterNetworkInterface", "mediaconnect:GetRouterOutput",
              "mediaconnect:GetSourceEndpoint", "mediaconnect:List*", "mediaconvert:GetJobTemplate",
              "mediaconvert:GetPreset", "mediaconvert:GetQueue", "mediaconvert:List*", "medialive:Describe*",
              "medialive:GetCloud*", "medialive:GetEvent*", "medialive:GetSignalMap", "medialive:List*",
              "mediapackage-vod:Describe*", "mediapackage:Describe*", "mediapackagev2:GetChannel*",
              "mediapackagev2:GetOrigin*", "mediatailor:Describe*", "mediatailor:GetChannelPolicy",
              "mediatailor:GetPlaybackConfiguration", "mediatailor:GetPrefetchSchedule", "mediatailor:List*",
              "medical-imaging:GetDatastore", "medical-imaging:List*", "memorydb:Describe*", "memorydb:List*",
              "mgn:Describe*", "mgn:GetNetworkMigrationDefinition", "mgn:List*", "mobiletargeting:GetInAppTemplate",
              "mobiletargeting:List*", "mpa:GetApprovalTeam", "mpa:GetIdentitySource", "mpa:List*", "mq:Describe*",
              "mq:List*", "neptune-graph:GetGraph", "neptune-graph:GetGraphSnapshot",
              "neptune-graph:GetPrivateGraphEndpoint", "neptune-graph:List*", "network-firewall:Describe*",
              "network-firewall:List*", "network-security-manager:GetDeployment", "network-security-manager:GetPolicy",
              "network-security-manager:GetRule", "network-security-manager:GetScope",
              "network-security-manager:GetTemplate", "network-security-manager:List*"]

  ReadPolicy5:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Resource: "*"
            Action: [
              "networkflowmonitor:GetMonitor", "networkflowmonitor:GetPerformanceMonitor",
              "networkflowmonitor:GetScope", "networkflowmonitor:List*", "networkmanager:Describe*",
              "networkmanager:GetConnectAttachment", "networkmanager:GetConnections", "networkmanager:GetConnectPeer",
              "networkmanager:GetContextStore*", "networkmanager:GetCoreNetwork", "networkmanager:GetCoreNetworkPolicy",
              "networkmanager:GetCustomerGatewayAssociations", "networkmanager:GetDevices",
              "networkmanager:GetDirectConnectGatewayAttachment", "networkmanager:GetLink*", "networkmanager:GetLinks",
              "networkmanager:GetSite*", "networkmanager:GetSites", "networkmanager:GetSseConnect",
              "networkmanager:GetSseConnectTransitGatewayAttachment", "networkmanager:GetTransitGatewayPeering",
              "networkmanager:GetTransitGatewayRegistrations", "networkmanager:GetTransitGatewayRouteTableAttachment",
              "networkmanager:GetVpcAttachment", "networkmanager:List*", "networkmonitor:GetMonitor",
              "networkmonitor:GetProbe", "networkmonitor:List*", "nimble:GetStudio",
              "notifications-contacts:GetEmailContact", "notifications-contacts:List*", "notifications:GetEventRule",
              "notifications:GetNotificationConfiguration", "notifications:List*", "nova-act:GetWorkflowDefinition",
              "oam:GetLink", "oam:GetSink*", "oam:List*", "observabilityadmin:GetCentralizationRuleForOrganization",
              "observabilityadmin:GetConnector", "observabilityadmin:GetConnectorTelemetryManifest",
              "observabilityadmin:GetDatasetIntegration", "observabilityadmin:GetS3TableIntegration",
              "observabilityadmin:GetTelemetry*", "observabilityadmin:List*", "odb:GetAutonomousDatabase",
              "odb:GetAutonomousDatabaseBackup", "odb:GetCloudAutonomousVmCluster", "odb:GetCloudExadataInfrastructure",
              "odb:GetCloudVmCluster", "odb:GetDbNode", "odb:GetOdb*", "odb:List*", "omics:GetAnnotationStore",
              "omics:GetConfiguration", "omics:GetReferenceStore", "omics:GetRunCache", "omics:GetRunGroup",
              "omics:GetS3AccessPolicy", "omics:GetSequenceStore", "omics:GetVariantStore", "omics:GetWorkflow*",
              "omics:List*", "organizations:Describe*", "organizations:List*", "osis:GetPipeline",
              "osis:GetResourcePolicy", "osis:List*", "osm:GetSpace", "osm:List*", "outposts:GetOutpost",
              "outposts:GetSite*", "panorama:Describe*", "panorama:List*", "payment-cryptography:GetAlias",
              "payment-cryptography:GetKey", "payment-cryptography:GetResourcePolicy", "payment-cryptography:List*",
              "pca-connector-ad:GetConnector", "pca-connector-ad:GetDirectoryRegistration",
              "pca-connector-ad:GetServicePrincipalName", "pca-connector-ad:GetTemplate*", "pca-connector-ad:List*",
              "pca-connector-scep:GetChallengeMetadata", "pca-connector-scep:GetConnector", "pca-connector-scep:List*",
              "pcs:GetCluster", "pcs:GetComputeNodeGroup", "pcs:GetQueue", "pcs:List*", "personalize:Describe*",
              "personalize:List*", "pi:GetPerformanceAnalysisReport", "pi:List*", "pipes:Describe*", "pipes:List*",
              "polly:GetLexicon", "pricingplanmanager:GetSubscription", "profile:GetCalculatedAttributeDefinition",
              "profile:GetDomain", "profile:GetDomainObjectType", "profile:GetEvent*", "profile:GetIntegration",
              "profile:GetIntentDefinition", "profile:GetProfileObjectType", "profile:GetRecommender*",
              "profile:GetSegmentDefinition", "profile:ListTagsForResource", "proton:GetEnvironmentAccountConnection",
              "proton:GetEnvironmentTemplate", "proton:GetServiceTemplate", "proton:List*", "qbusiness:GetApplication",
              "qbusiness:GetData*", "qbusiness:GetIndex", "qbusiness:GetPlugin", "qbusiness:GetPolicy",
              "qbusiness:GetRetriever", "qbusiness:GetWebExperience", "qbusiness:ListTagsForResource", "qldb:Describe*",
              "qldb:List*", "quicksight:Describe*", "quicksight:GetFlowPermissions", "quicksight:List*",
              "ram:GetPermission", "ram:GetResourceShareAssociations", "ram:GetResourceShares", "ram:List*",
              "rbin:GetRule", "rbin:List*", "rds:Describe*", "rds:List*", "redshift-serverless:GetExpressConfiguration",
              "redshift-serverless:GetNamespace", "redshift-serverless:GetSnapshot", "redshift-serverless:GetWorkgroup",
              "redshift-serverless:List*", "redshift:Describe*", "redshift:GetResourcePolicy",
              "refactor-spaces:GetApplication", "refactor-spaces:GetEnvironment", "refactor-spaces:GetRoute",
              "refactor-spaces:GetService", "refactor-spaces:List*", "rekognition:Describe*", "rekognition:List*",
              "resiliencehub:Describe*", "resiliencehub:GetPolicy", "resiliencehub:GetService",
              "resiliencehub:GetSystem", "resiliencehub:GetTestTemplate", "resiliencehub:GetUserJourney",
              "resiliencehub:List*", "resource-explorer-2:GetDefaultView", "resource-explorer-2:GetIndex",
              "resource-explorer-2:GetView", "resource-groups:GetGroup", "resource-groups:GetGroupConfiguration",
              "resource-groups:GetGroupQuery", "resource-groups:GetTag*", "resource-groups:GetTags*",
              "resource-groups:List*", "robomaker:Describe*", "rolesanywhere:GetCrl", "rolesanywhere:GetProfile",
              "rolesanywhere:GetTrustAnchor", "rolesanywhere:List*", "route53-recovery-control-config:Describe*",
              "route53-recovery-control-config:List*", "route53-recovery-readiness:GetCell",
              "route53-recovery-readiness:GetReadinessCheck", "route53-recovery-readiness:GetRecoveryGroup",
              "route53-recovery-readiness:GetResourceSet", "route53-recovery-readiness:List*", "route53:GetDNSSEC",
              "route53:GetHealthCheck", "route53:GetHealthCheckSource", "route53:GetHostedZone",
              "route53:GetQueryLoggingConfig", "route53:GetReusableDelegationSet", "route53:GetTrafficPolicyInstance",
              "route53:List*", "route53globalresolver:GetAccessSource", "route53globalresolver:GetCoreNetworkEndpoint",
              "route53globalresolver:GetDNSView", "route53globalresolver:GetFirewall*",
              "route53globalresolver:GetGlobalResolver", "route53globalresolver:GetHostedZoneAssociation",
              "route53globalresolver:List*", "route53profiles:GetProfile", "route53profiles:GetProfileAssociation",
              "route53profiles:GetProfileResourceAssociation", "route53profiles:List*",
              "route53resolver:GetFirewallConfig", "route53resolver:GetFirewallDomainList",
              "route53resolver:GetFirewallRuleGroup", "route53resolver:GetFirewallRuleGroupAssociation",
              "route53resolver:GetOutpostResolver", "route53resolver:GetResolverConfig",
              "route53resolver:GetResolverEndpoint", "route53resolver:GetResolverQueryLogConfig",
              "route53resolver:GetResolverQueryLogConfigAssociation", "route53resolver:GetResolverRule",
              "route53resolver:GetResolverRuleAssociation"]

  ReadPolicy6:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Resource: "*"
            Action: [
              "route53resolver:List*", "rtbfabric:GetCertificateAssociation", "rtbfabric:GetInboundExternalLink",
              "rtbfabric:GetLink*", "rtbfabric:GetOutboundExternalLink", "rtbfabric:GetRequesterGateway",
              "rtbfabric:GetResponderGateway", "rtbfabric:List*", "rum:BatchGetRumMetricDefinitions",
              "rum:GetAppMonitor", "rum:GetResourcePolicy", "rum:List*", "s3-outposts:GetAccess*",
              "s3-outposts:GetBucket", "s3-outposts:GetBucketPolicy", "s3-outposts:GetBucketTagging",
              "s3-outposts:GetLifecycleConfiguration", "s3-outposts:List*", "s3:GetAccelerateConfiguration",
              "s3:GetAccessGrant", "s3:GetAccessGrantsInstance", "s3:GetAccessGrantsLocation", "s3:GetAccessPoint",
              "s3:GetAccessPointConfigurationForObjectLambda", "s3:GetAccessPointForObjectLambda",
              "s3:GetAccessPointPolicy", "s3:GetAccessPointPolicyForObjectLambda",
              "s3:GetAccessPointPolicyStatusForObjectLambda", "s3:GetAnalyticsConfiguration", "s3:GetBucketAbac",
              "s3:GetBucketAcl", "s3:GetBucketCORS", "s3:GetBucketDefaultStorageClass", "s3:GetBucketLocation",
              "s3:GetBucketLogging", "s3:GetBucketMetadataTableConfiguration", "s3:GetBucketNotification",
              "s3:GetBucketObjectLockConfiguration", "s3:GetBucketOwnershipControls", "s3:GetBucketPolicy",
              "s3:GetBucketPublicAccessBlock", "s3:GetBucketTagging", "s3:GetBucketVersioning", "s3:GetBucketWebsite",
              "s3:GetEncryptionConfiguration", "s3:GetIntelligentTieringConfiguration", "s3:GetInventoryConfiguration",
              "s3:GetLifecycleConfiguration", "s3:GetMetricsConfiguration", "s3:GetMultiRegionAccessPoint",
              "s3:GetMultiRegionAccessPointPolicy*", "s3:GetReplicationConfiguration",
              "s3:GetStorageLensConfiguration*", "s3:GetStorageLensGroup", "s3:ListAccessPoints", "s3:ListAllMyBuckets",
              "s3:ListBucket", "s3:ListTagsForResource", "s3express:GetAccess*", "s3express:GetBucketPolicy",
              "s3express:GetEncryptionConfiguration", "s3express:GetInventoryConfiguration",
              "s3express:GetLifecycleConfiguration", "s3express:GetMetricsConfiguration", "s3express:List*",
              "s3files:GetAccessPoint", "s3files:GetFile*", "s3files:GetMountTarget",
              "s3files:GetSynchronizationConfiguration", "s3files:List*", "s3tables:GetNamespace",
              "s3tables:GetStorageLensConfiguration", "s3tables:GetTable", "s3tables:GetTableBucket*",
              "s3tables:GetTableMaintenanceConfiguration", "s3tables:GetTablePolicy", "s3tables:GetTableStorageClass",
              "s3tables:List*", "s3vectors:GetIndex", "s3vectors:GetVectorBucket*", "s3vectors:ListTagsForResource",
              "sagemaker:Describe*", "sagemaker:GetEndpointPolicy", "sagemaker:GetModelPackageGroupPolicy",
              "sagemaker:List*", "scheduler:GetSchedule*", "scheduler:List*", "schemas:Describe*",
              "schemas:GetResourcePolicy", "schemas:List*", "scn:GetDataIntegrationFlow", "scn:GetDataLake*",
              "scn:GetInstance", "scn:List*", "sdb:DomainMetadata", "secretsmanager:Describe*",
              "secretsmanager:GetResourcePolicy", "secretsmanager:List*", "securityagent:BatchGetAgentSpaces",
              "securityagent:BatchGetPentests", "securityagent:BatchGetSecurityRequirements",
              "securityagent:BatchGetTargetDomains", "securityagent:Describe*", "securityagent:GetApplication",
              "securityagent:GetArtifact", "securityagent:GetIntegration", "securityagent:GetSecurityRequirementPack",
              "securityagent:List*", "securityhub:BatchGetAutomationRules", "securityhub:BatchGetSecurityControls",
              "securityhub:Describe*", "securityhub:GetAggregatorV2", "securityhub:GetAutomationRuleV2",
              "securityhub:GetConfiguration*", "securityhub:GetConnector*", "securityhub:GetEnabledStandards",
              "securityhub:GetFindingAggregator", "securityhub:GetInsights", "securityhub:List*",
              "securitylake:GetSubscriber", "securitylake:List*", "serverlessrepo:GetApplication",
              "servicecatalog:Describe*", "servicecatalog:GetApplication", "servicecatalog:GetAttributeGroup",
              "servicecatalog:List*", "servicediscovery:GetInstance", "servicediscovery:GetNamespace",
              "servicediscovery:GetService*", "servicediscovery:List*", "ses:Describe*", "ses:GetAccount",
              "ses:GetAddon*", "ses:GetAddressList", "ses:GetArchive", "ses:GetConfiguration*", "ses:GetContactList",
              "ses:GetCustomVerificationEmailTemplate", "ses:GetDedicatedIpPool", "ses:GetDedicatedIps",
              "ses:GetEmailIdentity", "ses:GetEmailTemplate", "ses:GetIngressPoint", "ses:GetMultiRegionEndpoint",
              "ses:GetRelay", "ses:GetReputationEntity", "ses:GetRuleSet", "ses:GetTemplate", "ses:GetTenant",
              "ses:GetTrafficPolicy", "ses:List*", "shield:Describe*", "shield:List*", "signer:GetSigningProfile",
              "signer:List*", "simspaceweaver:Describe*", "sms-voice:Describe*",
              "sms-voice:GetProtectConfigurationCountryRuleSet", "sms-voice:GetResourcePolicy", "sms-voice:List*",
              "sns:GetDataProtectionPolicy", "sns:GetSubscriptionAttributes", "sns:GetTopicAttributes", "sns:List*",
              "sqs:GetQueue*", "sqs:List*", "ssm-contacts:GetContact", "ssm-contacts:GetContactChannel",
              "ssm-contacts:GetRotation", "ssm-contacts:List*", "ssm-guiconnect:GetConnectionRecordingPreferences",
              "ssm-incidents:GetReplicationSet", "ssm-incidents:GetResponsePlan", "ssm-incidents:List*",
              "ssm-quicksetup:GetConfigurationManager", "ssm-sap:GetApplication", "ssm-sap:List*",
              "ssm:DescribeAssociation", "ssm:DescribeDocument", "ssm:DescribeDocumentPermission",
              "ssm:DescribeMaintenanceWindows", "ssm:DescribeMaintenanceWindowTargets",
              "ssm:DescribeMaintenanceWindowTasks", "ssm:DescribeParameters", "ssm:DescribePatchBaselines",
              "ssm:GetCloudConnector", "ssm:GetDefaultPatchBaseline", "ssm:GetDocument", "ssm:GetMaintenanceWindow",
              "ssm:GetMaintenanceWindowTask", "ssm:GetOpsItem", "ssm:GetParameters", "ssm:GetPatchBaseline",
              "ssm:GetResourcePolicies", "ssm:GetServiceSetting", "ssm:ListAssociations", "ssm:ListDocuments",
              "ssm:ListResourceDataSync", "ssm:ListTagsForResource", "sso-directory:Describe*",
              "sso-directory:SearchGroups", "sso-directory:SearchUsers", "sso:Describe*",
              "sso:GetApplicationAuthenticationMethod", "sso:GetApplicationGrant",
              "sso:GetInlinePolicyForPermissionSet", "sso:GetManagedApplicationInstance",
              "sso:GetPermissionsBoundaryForPermissionSet", "sso:List*", "states:DescribeActivity",
              "states:DescribeStateMachine", "states:DescribeStateMachineAlias", "states:ListActivities",
              "states:ListStateMachines", "states:ListTagsForResource", "storagegateway:Describe*",
              "storagegateway:List*", "supportapp:GetAccountAlias", "supportapp:List*", "supportauthz:GetSupportPermit",
              "supportauthz:List*", "synthetics:Describe*"]

  ReadPolicy7:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Resource: "*"
            Action: [
              "synthetics:GetCanary", "synthetics:GetGroup", "synthetics:List*", "tag:GetResources",
              "textract:GetAdapter", "thinclient:GetEnvironment", "thinclient:List*", "timestream-influxdb:GetDbBackup",
              "timestream-influxdb:GetDbCluster", "timestream-influxdb:GetDbInstance", "timestream-influxdb:List*",
              "timestream:Describe*", "timestream:List*", "transcribe:GetCallAnalyticsCategory",
              "transcribe:GetMedicalVocabulary", "transcribe:GetVocabulary*", "transcribe:List*", "transfer:Describe*",
              "transfer:List*", "translate:GetParallelData", "translate:GetTerminology", "translate:List*",
              "uxc:GetAccountCustomizations", "verifiedpermissions:GetIdentitySource", "verifiedpermissions:GetPolicy*",
              "verifiedpermissions:GetSchema", "verifiedpermissions:List*", "voiceid:Describe*", "voiceid:List*",
              "vpc-lattice:GetAccessLogSubscription", "vpc-lattice:GetAuthPolicy", "vpc-lattice:GetDomainVerification",
              "vpc-lattice:GetListener", "vpc-lattice:GetResource*", "vpc-lattice:GetRule", "vpc-lattice:GetService*",
              "vpc-lattice:GetTargetGroup", "vpc-lattice:List*", "wafv2:GetIPSet", "wafv2:GetLoggingConfiguration",
              "wafv2:GetRegexPatternSet", "wafv2:GetRuleGroup", "wafv2:GetWeb*", "wafv2:List*",
              "wellarchitected:GetAgentContext", "wellarchitected:GetAgentGoal", "wellarchitected:GetAgentProfile*",
              "wellarchitected:GetLens", "wellarchitected:GetProfile", "wellarchitected:GetReviewTemplate",
              "wellarchitected:GetWorkload", "wellarchitected:List*", "wickr:GetNetwork", "wisdom:GetAIAgent",
              "wisdom:GetAIGuardrail", "wisdom:GetAIPrompt", "wisdom:GetAssistant*", "wisdom:GetContent",
              "wisdom:GetContentAssociation", "wisdom:GetKnowledgeBase", "wisdom:GetMessageTemplate",
              "wisdom:GetQuickResponse", "wisdom:List*", "workspaces-instances:GetWorkspaceInstance",
              "workspaces-instances:List*", "workspaces-web:GetBrowserSettings",
              "workspaces-web:GetDataProtectionSettings", "workspaces-web:GetIdentityProvider",
              "workspaces-web:GetIpAccessSettings", "workspaces-web:GetNetworkSettings", "workspaces-web:GetPortal*",
              "workspaces-web:GetSessionLogger", "workspaces-web:GetTrust*", "workspaces-web:GetUser*",
              "workspaces-web:List*", "workspaces:Describe*", "xray:GetGroup*", "xray:GetGroups",
              "xray:GetIndexingRules", "xray:GetSamplingRules", "xray:GetTraceSegmentDestination", "xray:List*"]
  # END

Outputs:
  TopicArn:
    Description: Alerts as JSON, for programs.
    Value: !Ref FindingsTopic
  EmailTopicArn:
    Description: The same alerts as text, for email.
    Value: !Ref EmailTopic
  ChatTopicArn:
    Description: The same alerts for Amazon Q Developer in chat applications.
    Value: !Ref ChatTopic
  AlarmTopicArn:
    Description: CloudWatch alarms about driftfold itself.
    Value: !Ref AlarmTopic
  MaskKeyArn:
    Description: Allow secretsmanager:GetSecretValue on it to whoever runs the CLI on the store.
    Value: !GetAtt MaskKeyArn.Value
  Store:
    Description: Pass this to the CLI as --store, to share baselines with the functions.
    Value: !If [MakesStore, !Sub "s3://${StoreBucket}", !Sub "s3://${KeptStore}"]
  TrustedPrincipals:
    Description: The value for the parameter of this name in member.yaml.
    Value: !Sub
      - ${SweepRole.Arn},${CheckStackRole.Arn},${ReconcileRole.Arn},${IacReconRole.Arn}${People}
      - People: !If [HasOperators, !Sub ",${Operators}", ""]
  SweepFunctionName:
    Description: Invoke this function to sweep now.
    Value: !Ref SweepFunction
  ReconcileFunctionName:
    Description: 'Invoke this function to compare with Terraform now, or with {"inventory": true} to take the inventory.'
    Value: !Ref ReconcileFunction
  IacReconFunctionName:
    Description: Invoke this function to survey ECS now, or with a cluster's name to ask about that one.
    Value: !Ref IacReconFunction
  ReportFunctionName:
    Description: Invoke this function to make the page anew now.
    Value: !Ref ReportFunction
  ReconcileRoleArn:
    Description: A state bucket in another account must let this role list and read it.
    Value: !GetAtt ReconcileRole.Arn
  IacReadPolicyArn:
    Description: Attach this to whoever may see the Terraform status and generate import blocks.
    Value: !Ref IacReadPolicy
  IacWritePolicyArn:
    Description: Attach this to whoever may upload and delete Terraform states.
    Value: !Ref IacWritePolicy
  DeadLetterQueueUrl:
    Description: Checks that failed five times end here.
    Value: !Ref DeadLetterQueue
  SlackDeadLetterQueueUrl:
    Condition: HasSlack
    Description: Alerts that Slack refused ten times end here.
    Value: !Ref SlackDeadLetterQueue
  SlackButtonsUrl:
    Condition: HasButtons
    Description: The request URL for the Slack app's interactivity.
    Value: !GetAtt SlackButtonsFunctionUrl.FunctionUrl
