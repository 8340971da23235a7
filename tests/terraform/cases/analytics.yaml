- name: Athena's own workgroup is not unmanaged
  setup:
    - call: athena:CreateWorkGroup
      input:
        Name: reports
        Description: Reports
        Configuration: &settings
          EnforceWorkGroupConfiguration: true
          PublishCloudWatchMetricsEnabled: false
          RequesterPaysEnabled: false
          BytesScannedCutoffPerQuery: 20000000
          EngineVersion: {SelectedEngineVersion: AUTO}
          ResultConfiguration: {OutputLocation: "s3://results/reports/", EncryptionConfiguration: {EncryptionOption: SSE_KMS, KmsKey: "arn:aws:kms:${region}:${account}:key/1"}}
  models:
    - {type: AWS::Athena::WorkGroup, identifier: primary, live: {Name: primary}}
    - {type: AWS::Athena::WorkGroup, identifier: reports, live: &reports {Name: reports, Description: Reports, State: ENABLED, WorkGroupConfiguration: *settings}}
  adopts: [aws_athena_workgroup reports]
  others: [awsDefault aws_athena_workgroup primary]
  edits:
    - models:
        - {type: AWS::Athena::WorkGroup, identifier: reports, live: {<<: *reports, WorkGroupConfiguration: {<<: *settings, EnforceWorkGroupConfiguration: false}}}
      expect: [drifted aws_athena_workgroup reports configuration.enforce_workgroup_configuration]

- name: a saved query is adopted
  setup:
    - {call: athena:CreateNamedQuery, as: saved, input: &query {Name: errors, Database: logs, QueryString: SELECT 1, WorkGroup: primary}}
  models:
    - {type: AWS::Athena::NamedQuery, identifier: "${saved.NamedQueryId}", live: {<<: *query, NamedQueryId: "${saved.NamedQueryId}"}}
  adopts: ["aws_athena_named_query ${saved.NamedQueryId}"]

- name: a stream that scales itself has no shard count
  setup:
    - {call: kinesis:CreateStream, input: {StreamName: clicks, ShardCount: 2}}
    - {call: kinesis:CreateStream, input: {StreamName: views, StreamModeDetails: {StreamMode: ON_DEMAND}}}
  models:
    - type: AWS::Kinesis::Stream
      identifier: clicks
      live: &clicks {Name: clicks, ShardCount: 2, RetentionPeriodHours: 24, DesiredShardLevelMetrics: [], StreamModeDetails: {StreamMode: PROVISIONED}}
    - {type: AWS::Kinesis::Stream, identifier: views, live: &views {<<: *clicks, Name: views, ShardCount: 4, StreamModeDetails: {StreamMode: ON_DEMAND}}}
  adopts: [aws_kinesis_stream clicks, aws_kinesis_stream views]
  edits:
    - models:
        - {type: AWS::Kinesis::Stream, identifier: clicks, live: {<<: *clicks, ShardCount: 3, RetentionPeriodHours: 48}}
        - {type: AWS::Kinesis::Stream, identifier: views, live: {<<: *views, ShardCount: 8}}
      expect:
        - drifted aws_kinesis_stream arn:aws:kinesis:${region}:${account}:stream/clicks shard_count
        - drifted aws_kinesis_stream arn:aws:kinesis:${region}:${account}:stream/clicks retention_period

- name: a delivery stream keeps its source, and not the parameters that Firehose adds
  answers:
    - call: firehose:DescribeDeliveryStream
      output:
        DeliveryStreamDescription:
          DeliveryStreamName: archive
          DeliveryStreamARN: &archiveArn arn:aws:firehose:${region}:${account}:deliverystream/archive
          DeliveryStreamStatus: ACTIVE
          VersionId: "1"
          Source: {KinesisStreamSourceDescription: {KinesisStreamARN: "arn:aws:kinesis:${region}:${account}:stream/clicks", RoleARN: &role "arn:aws:iam::${account}:role/worker"}}
          Destinations:
            - DestinationId: destinationId-000000000001
              ExtendedS3DestinationDescription: &bucket
                BucketARN: arn:aws:s3:::archive
                RoleARN: *role
                BufferingHints: {IntervalInSeconds: 120, SizeInMBs: 64}
                CloudWatchLoggingOptions: {Enabled: false}
                CompressionFormat: UNCOMPRESSED
                CustomTimeZone: UTC
                EncryptionConfiguration: {NoEncryptionConfig: NoEncryption}
                Prefix: clicks/
                S3BackupMode: Disabled
                DataFormatConversionConfiguration:
                  Enabled: true
                  InputFormatConfiguration: {Deserializer: {OpenXJsonSerDe: {}}}
                  OutputFormatConfiguration: {Serializer: {ParquetSerDe: {}}}
                  SchemaConfiguration: {DatabaseName: sales, TableName: orders, RoleARN: *role, Region: "${region}", VersionId: LATEST}
                ProcessingConfiguration:
                  Enabled: true
                  Processors:
                    - Type: Lambda
                      Parameters:
                        - {ParameterName: LambdaArn, ParameterValue: "arn:aws:lambda:${region}:${account}:function:tidy"}
                        - {ParameterName: NumberOfRetries, ParameterValue: "3"}
                        - {ParameterName: RoleArn, ParameterValue: *role}
                        - {ParameterName: BufferSizeInMBs, ParameterValue: "1"}
                        - {ParameterName: BufferIntervalInSeconds, ParameterValue: "61"}
  empty: ["firehose:ListTagsForDeliveryStream"]
  models:
    - type: AWS::KinesisFirehose::DeliveryStream
      identifier: archive
      live: &archive {DeliveryStreamName: archive, Arn: *archiveArn, DeliveryStreamType: KinesisStreamAsSource, ExtendedS3DestinationConfiguration: *bucket}
  adopts: ["aws_kinesis_firehose_delivery_stream arn:aws:firehose:${region}:${account}:deliverystream/archive"]
  edits:
    - models:
        - {type: AWS::KinesisFirehose::DeliveryStream, identifier: archive, live: {<<: *archive, ExtendedS3DestinationConfiguration: {<<: *bucket, BucketARN: "arn:aws:s3:::other"}}}
      expect: ["drifted aws_kinesis_firehose_delivery_stream arn:aws:firehose:${region}:${account}:deliverystream/archive extended_s3_configuration.bucket_arn"]

- name: a crawler's tables are its own, and statistics are no drift
  setup:
    - {call: glue:CreateDatabase, input: {DatabaseInput: &sales {Name: sales, Description: Sales}}}
    - call: glue:CreateTable
      input:
        DatabaseName: sales
        TableInput: &orders
          Name: orders
          TableType: EXTERNAL_TABLE
          Parameters: {classification: json}
          PartitionKeys: [{Name: day, Type: string}]
          StorageDescriptor: {Location: "s3://sales/orders/", Columns: [{Name: total, Type: double}], SerdeInfo: {SerializationLibrary: org.openx.data.jsonserde.JsonSerDe}}
    - {call: glue:CreateTable, input: {DatabaseName: sales, TableInput: {Name: found, Parameters: {UPDATED_BY_CRAWLER: finder}}}}
    - call: glue:CreateCrawler
      input:
        <<: &finder
          {Name: finder, Role: worker, DatabaseName: sales, Targets: {S3Targets: [{Path: "s3://sales/"}]}, RecrawlPolicy: {RecrawlBehavior: CRAWL_EVERYTHING},
           SchemaChangePolicy: {DeleteBehavior: LOG, UpdateBehavior: LOG}}
        LineageConfiguration: {CrawlerLineageSettings: DISABLE}
  models:
    - {type: AWS::Glue::Database, identifier: default, live: {DatabaseName: default}}
    - {type: AWS::Glue::Database, identifier: sales, live: {CatalogId: "${account}", DatabaseName: sales, DatabaseInput: *sales}}
    - {type: AWS::Glue::Crawler, identifier: finder, live: *finder}
  adopts: ["aws_glue_catalog_database ${account}:sales", "aws_glue_catalog_table ${account}:sales:orders", aws_glue_crawler finder]
  others: ["awsDefault aws_glue_catalog_database ${account}:default", "awsDefault aws_glue_catalog_table ${account}:sales:found"]
  edits:
    - calls:
        - {call: glue:UpdateTable, input: {DatabaseName: sales, TableInput: {<<: *orders, Parameters: {classification: csv, numRows: "5"}}}}
      models:
        - {type: AWS::Glue::Crawler, identifier: finder, live: {<<: *finder, Targets: {S3Targets: [{Path: "s3://other/"}]}}}
      expect: ["drifted aws_glue_catalog_table ${account}:sales:orders parameters.classification", drifted aws_glue_crawler finder s3_target]

- name: a job is adopted with its workflow and its trigger
  setup:
    - call: glue:CreateJob
      input: &load
        {Name: load, Role: *role, Command: {Name: glueetl, ScriptLocation: "s3://code/load.py", PythonVersion: "3"}, GlueVersion: "5.0",
         WorkerType: G.1X, NumberOfWorkers: 2, Timeout: 60, DefaultArguments: {--job-language: python}}
    - {call: glue:CreateWorkflow, input: {Name: nightly, Description: Nightly}}
    - {call: glue:CreateTrigger, input: &start {Name: start, Type: SCHEDULED, Schedule: cron(0 1 * * ? *), WorkflowName: nightly, Actions: [{JobName: load}]}}
    - call: glue:CreateSecurityConfiguration
      input:
        Name: sealed
        EncryptionConfiguration:
          {S3Encryption: [{S3EncryptionMode: SSE-S3}], CloudWatchEncryption: {CloudWatchEncryptionMode: DISABLED}, JobBookmarksEncryption: {JobBookmarksEncryptionMode: DISABLED}}
  # ministack gives a scheduled trigger an empty predicate.
  answers: [{call: glue:GetTrigger, output: {Trigger: {<<: *start, State: ACTIVATED}}}]
  models:
    - {type: AWS::Glue::Job, identifier: load, live: {<<: *load, MaxCapacity: 2, AllocatedCapacity: 2}}
    - {type: AWS::Glue::Workflow, identifier: nightly, live: {Name: nightly}}
    - {type: AWS::Glue::Trigger, identifier: start, live: *start}
  adopts: [aws_glue_job load, aws_glue_workflow nightly, aws_glue_trigger start, aws_glue_security_configuration sealed]
  edits:
    - answers: [{call: glue:GetTrigger, output: {Trigger: {<<: *start, State: DEACTIVATED}}}]
      models: [{type: AWS::Glue::Job, identifier: load, live: {<<: *load, NumberOfWorkers: 20, MaxCapacity: 20, AllocatedCapacity: 20}}]
      expect: [drifted aws_glue_job load number_of_workers, drifted aws_glue_trigger start enabled]

- name: a domain is adopted with its policy as a resource
  setup:
    - call: opensearch:CreateDomain
      input:
        DomainName: search
        EngineVersion: OpenSearch_2.19
        AccessPolicies: {$json: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: {AWS: *role}, Action: "es:ESHttpGet", Resource: "*"}]}}
  adopts: [aws_opensearch_domain search, aws_opensearch_domain_policy esd-policy-search]
  edits:
    - calls:
        - call: opensearch:UpdateDomainConfig
          input: {DomainName: search, AccessPolicies: {$json: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: "*", Action: "es:*", Resource: "*"}]}}}
      expect: [drifted aws_opensearch_domain_policy esd-policy-search access_policies]

- name: a backup plan is adopted with its vault and its selection, and EFS's are not unmanaged
  setup:
    - {call: backup:CreateBackupVault, input: {BackupVaultName: safe}}
    - call: backup:CreateBackupPlan
      as: plan
      input:
        BackupPlan:
          BackupPlanName: daily
          Rules:
            - {RuleName: daily, TargetBackupVaultName: safe, ScheduleExpression: cron(0 5 * * ? *), ScheduleExpressionTimezone: Etc/UTC,
               StartWindowMinutes: 480, CompletionWindowMinutes: 10080, Lifecycle: {DeleteAfterDays: 35}}
    - call: backup:CreateBackupSelection
      as: chosen
      input:
        BackupPlanId: ${plan.BackupPlanId}
        BackupSelection: &selection
          SelectionName: tagged
          IamRoleArn: *role
          Resources: ["*"]
          Conditions: {StringEquals: [{ConditionKey: "aws:ResourceTag/Backup", ConditionValue: daily}]}
  models:
    - {type: AWS::Backup::BackupVault, identifier: safe, live: {BackupVaultName: safe}}
    - {type: AWS::Backup::BackupVault, identifier: aws/efs/automatic-backup-vault, live: {}}
    - {type: AWS::Backup::BackupPlan, identifier: aws/efs/1, live: {}}
    - {type: AWS::Backup::BackupSelection, identifier: 2_aws/efs/1, live: {}}
    - type: AWS::Backup::BackupPlan
      identifier: ${plan.BackupPlanId}
      live:
        BackupPlanId: ${plan.BackupPlanId}
        BackupPlan:
          BackupPlanName: daily
          BackupPlanRule:
            - &daily {RuleName: daily, TargetBackupVault: safe, ScheduleExpression: cron(0 5 * * ? *), ScheduleExpressionTimezone: Etc/UTC,
                      StartWindowMinutes: 480, CompletionWindowMinutes: 10080, Lifecycle: {DeleteAfterDays: 35}, CopyActions: [], RecoveryPointTags: {}}
    - type: AWS::Backup::BackupSelection
      identifier: ${chosen.SelectionId}_${plan.BackupPlanId}
      live: {BackupPlanId: "${plan.BackupPlanId}", SelectionId: "${chosen.SelectionId}", BackupSelection: *selection}
  adopts: [aws_backup_vault safe, "aws_backup_plan ${plan.BackupPlanId}", "aws_backup_selection ${chosen.SelectionId}"]
  others:
    - awsDefault aws_backup_vault aws/efs/automatic-backup-vault
    - awsDefault aws_backup_plan aws/efs/1
    - awsDefault aws_backup_selection 2
  edits:
    - models:
        - type: AWS::Backup::BackupPlan
          identifier: ${plan.BackupPlanId}
          live: {BackupPlanId: "${plan.BackupPlanId}", BackupPlan: {BackupPlanName: daily, BackupPlanRule: [{<<: *daily, Lifecycle: {DeleteAfterDays: 1}}]}}
      expect: ["drifted aws_backup_plan ${plan.BackupPlanId} rule"]
