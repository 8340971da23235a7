- name: a bucket's reports and its ACL are resources of their own
  setup:
    - {call: s3:CreateBucket, input: {Bucket: media}}
    - {call: s3:CreateBucket, input: {Bucket: closed}}
  answers:
    - call: s3:GetBucketAcl
      output:
        Owner: {ID: owner}
        Grants:
          - &own {Grantee: {Type: CanonicalUser, ID: owner}, Permission: FULL_CONTROL}
          - &public {Grantee: {Type: Group, URI: &everyone "http://acs.amazonaws.com/groups/global/AllUsers"}, Permission: READ}
          - {Grantee: {Type: CanonicalUser, ID: c4c1ede66af53448b93c283ce9448c4ba468c9432aa01d700d3878632f77d2d0}, Permission: FULL_CONTROL}
  models:
    - type: AWS::S3::Bucket
      identifier: media
      live: &media
        BucketName: media
        OwnershipControls: {Rules: [{ObjectOwnership: ObjectWriter}]}
        AnalyticsConfigurations:
          - {Id: use, Prefix: a/, StorageClassAnalysis: {DataExport: {OutputSchemaVersion: V_1, Destination: &reports {BucketArn: "arn:aws:s3:::reports", Format: CSV}}}}
        IntelligentTieringConfigurations: [{Id: cold, Status: Enabled, TagFilters: [{Key: Cold, Value: "yes"}], Tierings: [{AccessTier: ARCHIVE_ACCESS, Days: 90}]}]
        InventoryConfigurations: [&weekly {Id: weekly, Enabled: true, IncludedObjectVersions: All, OptionalFields: [Size, ETag], ScheduleFrequency: Weekly, Destination: *reports}]
        MetricsConfigurations: [{Id: EntireBucket}]
  adopts:
    - aws_s3_bucket media
    - aws_s3_bucket_acl media
    - aws_s3_bucket_analytics_configuration media:use
    - aws_s3_bucket_intelligent_tiering_configuration media:cold
    - aws_s3_bucket_inventory media:weekly
    - aws_s3_bucket_metric media:EntireBucket
    - aws_s3_bucket_ownership_controls media
  others: [unreported aws_s3_bucket_acl closed]
  state:
    - {type: aws_s3_bucket, attributes: {id: media, bucket: media}}
    - {type: aws_s3_bucket_ownership_controls, attributes: {id: media, bucket: media}}
    - type: aws_s3_bucket_acl
      attributes:
        id: media,public-read
        bucket: media
        acl: public-read
        access_control_policy:
          - owner: [{id: owner, display_name: ""}]
            grant:
              - {permission: READ, grantee: [{type: Group, id: "", uri: *everyone, email_address: ""}]}
              - {permission: FULL_CONTROL, grantee: [{type: CanonicalUser, id: owner, uri: "", email_address: ""}]}
    - type: aws_s3_bucket_analytics_configuration
      attributes:
        {id: "media:use", bucket: media, name: use, filter: [{prefix: a/, tags: {}}],
         storage_class_analysis: [{data_export: [{output_schema_version: V_1, destination: [{s3_bucket_destination: [{bucket_arn: "arn:aws:s3:::reports", format: CSV, prefix: ""}]}]}]}]}
    - type: aws_s3_bucket_intelligent_tiering_configuration
      attributes: {id: "media:cold", bucket: media, name: cold, status: Enabled, filter: [{prefix: "", tags: {Cold: "yes"}}], tiering: [{access_tier: ARCHIVE_ACCESS, days: 90}]}
    - type: aws_s3_bucket_inventory
      attributes:
        {id: "media:weekly", bucket: media, name: weekly, enabled: true, included_object_versions: All, optional_fields: [ETag, Size], filter: [], schedule: [{frequency: Weekly}],
         destination: [{bucket: [{account_id: "", bucket_arn: "arn:aws:s3:::reports", format: CSV, prefix: "", encryption: [{sse_s3: [{}], sse_kms: []}]}]}]}
    - {type: aws_s3_bucket_metric, attributes: {id: "media:EntireBucket", bucket: media, name: EntireBucket, filter: []}}
  edits:
    - answers: [{call: s3:GetBucketAcl, output: {Owner: {ID: owner}, Grants: [*own, {<<: *public, Permission: WRITE}]}}]
      models:
        - {type: AWS::S3::Bucket, identifier: media, live: {<<: *media, InventoryConfigurations: [{<<: *weekly, Enabled: false}], MetricsConfigurations: []}}
      expect:
        - drifted aws_s3_bucket_acl media,public-read access_control_policy.grant
        - drifted aws_s3_bucket_inventory media:weekly enabled
        - stateOnly aws_s3_bucket_metric media:EntireBucket

- name: an access point is adopted with its policy as a resource
  models:
    - type: AWS::S3::AccessPoint
      identifier: door
      live: &door
        Name: door
        Arn: &doorArn arn:aws:s3:${region}:${account}:accesspoint/door
        Bucket: media
        VpcConfiguration: {VpcId: vpc-1}
        PublicAccessBlockConfiguration: &blocked {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
        Policy: &policy {Version: "2012-10-17", Statement: [{Effect: Deny, Principal: "*", Action: "*", Resource: "*"}]}
  adopts: ["aws_s3_access_point ${account}:door", "aws_s3control_access_point_policy arn:aws:s3:${region}:${account}:accesspoint/door"]
  state:
    - type: aws_s3_access_point
      attributes:
        {id: "${account}:door", arn: *doorArn, account_id: "${account}", name: door, bucket: media, policy: "", vpc_configuration: [{vpc_id: vpc-1}],
         public_access_block_configuration: [{block_public_acls: true, block_public_policy: true, ignore_public_acls: true, restrict_public_buckets: true}]}
    - {type: aws_s3control_access_point_policy, attributes: {id: *doorArn, access_point_arn: *doorArn, policy: {$json: *policy}}}
  edits:
    - models: [{type: AWS::S3::AccessPoint, identifier: door, live: {<<: *door, PublicAccessBlockConfiguration: {<<: *blocked, BlockPublicPolicy: false}}}]
      expect: ["drifted aws_s3_access_point ${account}:door public_access_block_configuration.block_public_policy"]

- name: a vault's settings are resources of their own
  models:
    - type: AWS::Backup::BackupVault
      identifier: locked
      live: &locked
        BackupVaultName: locked
        AccessPolicy: *policy
        LockConfiguration: {MinRetentionDays: 7}
        Notifications: {BackupVaultEvents: [BACKUP_JOB_COMPLETED], SNSTopicArn: &topic "arn:aws:sns:${region}:${account}:alerts"}
    - type: AWS::Backup::ReportPlan
      identifier: &jobsArn arn:aws:backup:${region}:${account}:report-plan:jobs-1
      live: {ReportPlanArn: *jobsArn, ReportPlanName: jobs, ReportDeliveryChannel: {Formats: [CSV], S3BucketName: reports}, ReportSetting: {ReportTemplate: BACKUP_JOB_REPORT}}
  adopts:
    - aws_backup_vault locked
    - aws_backup_vault_lock_configuration locked
    - aws_backup_vault_notifications locked
    - aws_backup_vault_policy locked
    - aws_backup_report_plan jobs
  state:
    - {type: aws_backup_vault, attributes: {id: locked, name: locked}}
    - {type: aws_backup_vault_lock_configuration, attributes: {id: locked, backup_vault_name: locked, changeable_for_days: 3, min_retention_days: 7, max_retention_days: 0}}
    - {type: aws_backup_vault_notifications, attributes: {id: locked, backup_vault_name: locked, backup_vault_events: [BACKUP_JOB_COMPLETED], sns_topic_arn: *topic}}
    - {type: aws_backup_vault_policy, attributes: {id: locked, backup_vault_name: locked, policy: {$json: *policy}}}
    - type: aws_backup_report_plan
      attributes:
        {id: jobs, name: jobs, arn: *jobsArn, report_delivery_channel: [{formats: [CSV], s3_bucket_name: reports, s3_key_prefix: ""}],
         report_setting: [{report_template: BACKUP_JOB_REPORT, number_of_frameworks: 0, accounts: []}]}
  edits:
    - models: [{type: AWS::Backup::BackupVault, identifier: locked, live: {<<: *locked, AccessPolicy: null, LockConfiguration: {MinRetentionDays: 1}}}]
      expect: [stateOnly aws_backup_vault_policy locked, drifted aws_backup_vault_lock_configuration locked min_retention_days]

- name: a domain that the older type manages is reported once
  answers: [{call: opensearch:ListDomainNames, output: {DomainNames: [{DomainName: older, EngineType: Elasticsearch}, {DomainName: stacked, EngineType: Elasticsearch}]}}]
  resources:
    Search: {type: AWS::Elasticsearch::Domain, id: stacked, declared: {}}
  models:
    - type: AWS::OpenSearchService::Domain
      identifier: older
      live: &older
        DomainName: older
        EngineVersion: Elasticsearch_7.10
        AdvancedOptions: {override_main_response_version: "false", rest.action.multi.allow_explicit_index: "true"}
        ClusterConfig: &nodes {InstanceCount: 2, InstanceType: t3.small.search, MultiAZWithStandbyEnabled: false, WarmEnabled: false, DedicatedMasterEnabled: false}
        CognitoOptions: {Enabled: false}
        EncryptionAtRestOptions: {Enabled: true, KmsKeyId: 1234abcd-12ab-34cd-56ef-1234567890ab}
        LogPublishingOptions: {INDEX_SLOW_LOGS: {CloudWatchLogsLogGroupArn: &slow "arn:aws:logs:${region}:${account}:log-group:slow", Enabled: true}}
  adopts: [aws_opensearch_domain older]
  others: [managedElsewhere aws_opensearch_domain stacked]
  state:
    - type: aws_elasticsearch_domain
      attributes:
        {id: "arn:aws:es:${region}:${account}:domain/older", domain_name: older, elasticsearch_version: "7.10", advanced_options: {},
         cluster_config: [{instance_count: 2, instance_type: t3.small.elasticsearch, warm_enabled: false, warm_count: 0, dedicated_master_type: ""}],
         encrypt_at_rest: [{enabled: true, kms_key_id: "arn:aws:kms:${region}:${account}:key/1234abcd-12ab-34cd-56ef-1234567890ab"}],
         cognito_options: [{enabled: false, identity_pool_id: "", role_arn: "", user_pool_id: ""}],
         log_publishing_options: [{log_type: INDEX_SLOW_LOGS, cloudwatch_log_group_arn: *slow, enabled: true}]}
  edits:
    - models: [{type: AWS::OpenSearchService::Domain, identifier: older, live: {<<: *older, ClusterConfig: {<<: *nodes, InstanceCount: 4}}}]
      expect: ["drifted aws_elasticsearch_domain arn:aws:es:${region}:${account}:domain/older cluster_config.instance_count"]

- name: a serverless collection is adopted with its policies
  models:
    - {type: AWS::OpenSearchServerless::Collection, identifier: abc123, live: {Id: abc123, Name: vectors, Type: VECTORSEARCH, StandbyReplicas: DISABLED}}
    - type: AWS::OpenSearchServerless::SecurityPolicy
      identifier: network|vectors
      live: {Name: vectors, Type: network, Policy: &private {$json: [{AllowFromPublic: false, Rules: &rules [{ResourceType: collection, Resource: [collection/vectors]}]}]}}
    - type: AWS::OpenSearchServerless::AccessPolicy
      identifier: data|vectors
      live: {Name: vectors, Type: data, Policy: &readers {$json: [{Principal: [&role "arn:aws:iam::${account}:role/worker"], Rules: *rules}]}}
  adopts:
    - aws_opensearchserverless_collection abc123
    - aws_opensearchserverless_security_policy vectors/network
    - aws_opensearchserverless_access_policy vectors/data
  state:
    - {type: aws_opensearchserverless_collection, attributes: {id: abc123, name: vectors, type: VECTORSEARCH, standby_replicas: DISABLED, description: null}}
    - {type: aws_opensearchserverless_security_policy, attributes: {id: vectors, name: vectors, type: network, policy: *private}}
    - {type: aws_opensearchserverless_access_policy, attributes: {id: vectors, name: vectors, type: data, policy: *readers}}
  edits:
    - models:
        - {type: AWS::OpenSearchServerless::SecurityPolicy, identifier: network|vectors, live: {Name: vectors, Type: network, Policy: {$json: [{AllowFromPublic: true, Rules: *rules}]}}}
      expect: [drifted aws_opensearchserverless_security_policy vectors policy]

- name: a proxy is adopted with its pool and its cluster, and not the cluster's instances
  answers:
    - call: rds:DescribeDBProxyTargetGroups
      output: {TargetGroups: [{TargetGroupName: default, ConnectionPoolConfig: {MaxConnectionsPercent: 80, MaxIdleConnectionsPercent: 40, ConnectionBorrowTimeout: 120}}]}
    - call: rds:DescribeDBProxyTargets
      output: {Targets: [{Type: TRACKED_CLUSTER, RdsResourceId: shop}, {Type: RDS_INSTANCE, RdsResourceId: writer, TrackedClusterId: shop}]}
  models:
    - type: AWS::RDS::DBProxy
      identifier: front
      live: &front
        {DBProxyName: front, EngineFamily: POSTGRESQL, RoleArn: *role, RequireTLS: true, IdleClientTimeout: 1800, VpcSubnetIds: &subnets [subnet-1, subnet-2],
         Auth: [{AuthScheme: SECRETS, IAMAuth: DISABLED, SecretArn: &login "arn:aws:secretsmanager:${region}:${account}:secret:login-abcdef"}]}
    - {type: AWS::RDS::DBProxyEndpoint, identifier: default, live: {DBProxyEndpointName: default, DBProxyName: front}}
    - {type: AWS::RDS::DBProxyEndpoint, identifier: reads, live: {DBProxyEndpointName: reads, DBProxyName: front, TargetRole: READ_ONLY, VpcSubnetIds: *subnets}}
    - {type: AWS::RDS::EventSubscription, identifier: failures, live: &failures {SubscriptionName: failures, Enabled: true, SnsTopicArn: *topic, SourceType: db-instance, EventCategories: [failure], SourceIds: []}}
  adopts:
    - aws_db_proxy front
    - aws_db_proxy_default_target_group front
    - aws_db_proxy_target front/default/TRACKED_CLUSTER/shop
    - aws_db_proxy_endpoint front/reads
    - aws_db_event_subscription failures
  others: [unreported aws_db_proxy_target front/default/RDS_INSTANCE/writer, unreported aws_db_proxy_endpoint front/default]
  state:
    - type: aws_db_proxy
      attributes:
        {id: front, name: front, engine_family: POSTGRESQL, role_arn: *role, require_tls: true, idle_client_timeout: 1800, vpc_subnet_ids: *subnets,
         auth: [{auth_scheme: SECRETS, iam_auth: DISABLED, secret_arn: *login, description: "", username: ""}]}
    - type: aws_db_proxy_default_target_group
      attributes:
        {id: front, db_proxy_name: front,
         connection_pool_config: [{max_connections_percent: 80, max_idle_connections_percent: 40, connection_borrow_timeout: 120, init_query: "", session_pinning_filters: []}]}
    - type: aws_db_proxy_target
      attributes:
        {id: front/default/TRACKED_CLUSTER/shop, db_proxy_name: front, target_group_name: default, type: TRACKED_CLUSTER, rds_resource_id: shop, db_cluster_identifier: shop, db_instance_identifier: null}
    - {type: aws_db_proxy_endpoint, attributes: {id: front/reads, db_proxy_name: front, db_proxy_endpoint_name: reads, target_role: READ_ONLY, vpc_subnet_ids: *subnets}}
    - {type: aws_db_event_subscription, attributes: {id: failures, name: failures, enabled: true, sns_topic: *topic, source_type: db-instance, event_categories: [failure], source_ids: null}}
  edits:
    - models:
        - {type: AWS::RDS::DBProxy, identifier: front, live: {<<: *front, RequireTLS: false}}
        - {type: AWS::RDS::EventSubscription, identifier: failures, live: {<<: *failures, Enabled: false}}
      expect: [drifted aws_db_proxy front require_tls, drifted aws_db_event_subscription failures enabled]

- name: each cluster in RDS's API is reported once, as its own service's
  empty: ["rds:ListTagsForResource"]
  answers:
    - {call: rds:DescribeGlobalClusters, output: {GlobalClusters: [{GlobalClusterIdentifier: world, Engine: aurora-postgresql}, {GlobalClusterIdentifier: papers, Engine: docdb}]}}
    - call: rds:DescribeDBClusters
      output:
        DBClusters:
          - &documents
            {DBClusterIdentifier: documents, DBClusterArn: "arn:aws:rds:${region}:${account}:cluster:documents", Engine: docdb, EngineVersion: 5.0.0, MasterUsername: root, Port: 27017,
             BackupRetentionPeriod: 3, DeletionProtection: true, StorageEncrypted: true, EnabledCloudwatchLogsExports: [audit, profiler]}
          - &graph {DBClusterIdentifier: graph, Engine: neptune}
    - call: rds:DescribeDBInstances
      output:
        DBInstances:
          - {DBInstanceIdentifier: documents-1, DBInstanceArn: "arn:aws:rds:${region}:${account}:db:documents-1", DBClusterIdentifier: documents, Engine: docdb,
             DBInstanceClass: db.t3.medium, PromotionTier: 1}
          - {DBInstanceIdentifier: graph-1, DBClusterIdentifier: graph, Engine: neptune, PromotionTier: 0}
  models:
    - {type: AWS::RDS::GlobalCluster, identifier: world, live: {GlobalClusterIdentifier: world, Engine: aurora-postgresql, EngineVersion: "17.7", DeletionProtection: true}}
    - type: AWS::Neptune::DBCluster
      identifier: graph
      live: &neptune {DBClusterIdentifier: graph, EngineVersion: 1.3.5.0, IamAuthEnabled: true, DBPort: 8182, Port: "8182", AssociatedRoles: [{RoleArn: *role}], BackupRetentionPeriod: 1}
    - {type: AWS::Neptune::DBInstance, identifier: graph-1, live: {DBInstanceIdentifier: graph-1, DBClusterIdentifier: graph, DBInstanceClass: db.t4g.medium, Port: "8182"}}
  adopts:
    - aws_docdb_cluster documents
    - aws_docdb_cluster_instance documents-1
    - aws_neptune_cluster graph
    - aws_neptune_cluster_instance graph-1
    - aws_rds_global_cluster world
  others:
    - unreported aws_db_instance documents-1
    - unreported aws_docdb_cluster graph
    - unreported aws_neptune_cluster documents
    - unreported aws_rds_cluster documents
    - unreported aws_rds_cluster graph
    - unreported aws_rds_global_cluster papers
  state:
    - type: aws_docdb_cluster
      attributes:
        {id: documents, cluster_identifier: documents, engine_version: 5.0.0, master_username: root, port: 27017, backup_retention_period: 3, deletion_protection: true,
         storage_encrypted: true, storage_type: "", enabled_cloudwatch_logs_exports: [profiler, audit], skip_final_snapshot: false}
    - {type: aws_docdb_cluster_instance, attributes: {id: documents-1, identifier: documents-1, cluster_identifier: documents, instance_class: db.t3.medium, promotion_tier: 1}}
    - {type: aws_neptune_cluster, attributes: {id: graph, cluster_identifier: graph, engine_version: 1.3.4.0, iam_database_authentication_enabled: true, port: 8182, iam_roles: [*role]}}
    - {type: aws_neptune_cluster_instance, attributes: {id: graph-1, identifier: graph-1, cluster_identifier: graph, instance_class: db.t4g.medium, port: 8182, promotion_tier: 0}}
    - {type: aws_rds_global_cluster, attributes: {id: world, global_cluster_identifier: world, engine: aurora-postgresql, engine_version: "17.5", deletion_protection: true}}
  edits:
    - answers: [{call: rds:DescribeDBClusters, output: {DBClusters: [{<<: *documents, DeletionProtection: false}, *graph]}}]
      models: [{type: AWS::Neptune::DBCluster, identifier: graph, live: {<<: *neptune, IamAuthEnabled: false}}]
      expect: [drifted aws_docdb_cluster documents deletion_protection, drifted aws_neptune_cluster graph iam_database_authentication_enabled]

- name: a user who was added to a group by hand is adopted as an association
  models:
    - {type: AWS::ElastiCache::UserGroup, identifier: apps, live: {UserGroupId: apps, Engine: redis, UserIds: [default, reader, writer]}}
    - {type: AWS::ElastiCache::UserGroup, identifier: tools, live: {UserGroupId: tools, Engine: redis, UserIds: [default]}}
    - type: AWS::ElastiCache::ServerlessCache
      identifier: hot
      live: &hot {ServerlessCacheName: hot, Engine: valkey, Description: " ", UserGroupId: apps, CacheUsageLimits: {DataStorage: {Maximum: 10, Unit: GB}}}
  earlier:
    - {type: aws_elasticache_user_group, attributes: {id: apps, user_group_id: apps, engine: REDIS, user_ids: [default]}}
    - {type: aws_elasticache_user_group_association, attributes: {id: "apps,reader", user_group_id: apps, user_id: reader}}
  adopts: [aws_elasticache_user_group tools, "aws_elasticache_user_group_association apps,writer", aws_elasticache_serverless_cache hot]
  state:
    - {type: aws_elasticache_user_group, attributes: {id: tools, user_group_id: tools, engine: redis, user_ids: [default]}}
    - {type: aws_elasticache_user_group_association, attributes: {id: "apps,writer", user_group_id: apps, user_id: writer}}
    - type: aws_elasticache_serverless_cache
      attributes: {id: hot, name: hot, engine: valkey, description: " ", user_group_id: apps, cache_usage_limits: [{data_storage: [{maximum: 10, minimum: 0, unit: GB}], ecpu_per_second: []}]}
  edits:
    - models: [{type: AWS::ElastiCache::ServerlessCache, identifier: hot, live: {<<: *hot, UserGroupId: null}}]
      expect: [drifted aws_elasticache_serverless_cache hot user_group_id]

- name: MemoryDB's open ACL is not unmanaged
  models:
    - {type: AWS::MemoryDB::ACL, identifier: open-access, live: {ACLName: open-access}}
    - {type: AWS::MemoryDB::ACL, identifier: apps, live: {ACLName: apps, UserNames: [reader]}}
    - {type: AWS::MemoryDB::SubnetGroup, identifier: inner, live: {SubnetGroupName: inner, SubnetIds: *subnets}}
    - type: AWS::MemoryDB::Cluster
      identifier: carts
      live: &carts
        {ClusterName: carts, ACLName: apps, NodeType: db.t4g.small, NumShards: 1, NumReplicasPerShard: 0, DataTiering: "false", TLSEnabled: true, SnsTopicArn: *topic, SnsTopicStatus: INACTIVE}
  adopts: [aws_memorydb_acl apps, aws_memorydb_cluster carts, aws_memorydb_subnet_group inner]
  others: [awsDefault aws_memorydb_acl open-access]
  state:
    - {type: aws_memorydb_acl, attributes: {id: apps, name: apps, user_names: [reader]}}
    - {type: aws_memorydb_subnet_group, attributes: {id: inner, name: inner, description: "", subnet_ids: *subnets}}
    - type: aws_memorydb_cluster
      attributes: {id: carts, name: carts, acl_name: apps, node_type: db.t4g.small, num_shards: 1, num_replicas_per_shard: 0, data_tiering: false, tls_enabled: true, sns_topic_arn: "", description: ""}
  edits:
    - models: [{type: AWS::MemoryDB::Cluster, identifier: carts, live: {<<: *carts, ACLName: open-access}}]
      expect: [drifted aws_memorydb_cluster carts acl_name]

- name: groups of subnets and of parameters are adopted, and the default ones are not unmanaged
  empty: ["dms:ListTagsForResource"]
  answers:
    - {call: dax:DescribeSubnetGroups, output: {SubnetGroups: [{SubnetGroupName: inner, Subnets: &members [{SubnetIdentifier: subnet-1}, {SubnetIdentifier: subnet-2}]}]}}
    - call: dms:DescribeReplicationSubnetGroups
      output: {ReplicationSubnetGroups: [{ReplicationSubnetGroupIdentifier: inner, ReplicationSubnetGroupDescription: Inner, Subnets: *members}]}
  models:
    - {type: AWS::DAX::SubnetGroup, identifier: inner, live: {}}
    - {type: AWS::DMS::ReplicationSubnetGroup, identifier: inner, live: {}}
    - {type: AWS::DMS::ReplicationSubnetGroup, identifier: default-vpc-0a1b, live: {}}
    - {type: AWS::Redshift::ClusterSubnetGroup, identifier: inner, live: {ClusterSubnetGroupName: inner, Description: Inner, SubnetIds: *subnets}}
    - {type: AWS::Redshift::ClusterParameterGroup, identifier: default.redshift-1.0, live: {}}
    - type: AWS::Redshift::ClusterParameterGroup
      identifier: strict
      live: &strict {ParameterGroupName: strict, ParameterGroupFamily: redshift-1.0, Description: Strict, Parameters: [{ParameterName: require_ssl, ParameterValue: "true"}]}
  adopts: [aws_dax_subnet_group inner, aws_dms_replication_subnet_group inner, aws_redshift_subnet_group inner, aws_redshift_parameter_group strict]
  others: [awsDefault aws_dms_replication_subnet_group default-vpc-0a1b, awsDefault aws_redshift_parameter_group default.redshift-1.0]
  state:
    - {type: aws_dax_subnet_group, attributes: {id: inner, name: inner, description: "", subnet_ids: *subnets}}
    - {type: aws_dms_replication_subnet_group, attributes: {id: inner, replication_subnet_group_id: inner, replication_subnet_group_description: Inner, subnet_ids: *subnets}}
    - {type: aws_redshift_subnet_group, attributes: {id: inner, name: inner, description: Inner, subnet_ids: *subnets}}
    - {type: aws_redshift_parameter_group, attributes: {id: strict, name: strict, family: redshift-1.0, description: Strict, parameter: [{name: require_ssl, value: "true"}]}}
  edits:
    - models: [{type: AWS::Redshift::ClusterParameterGroup, identifier: strict, live: {<<: *strict, Parameters: [{ParameterName: require_ssl, ParameterValue: "false"}]}}]
      expect: [drifted aws_redshift_parameter_group strict parameter]

- name: registries and a security configuration are adopted
  models:
    - {type: AWS::Glue::Registry, identifier: &eventsArn "arn:aws:glue:${region}:${account}:registry/events", live: {Arn: *eventsArn, Name: events}}
    - type: AWS::SageMaker::ModelPackageGroup
      identifier: &rankersArn arn:aws:sagemaker:${region}:${account}:model-package-group/rankers
      live: {ModelPackageGroupArn: *rankersArn, ModelPackageGroupName: rankers}
    - {type: AWS::EMR::SecurityConfiguration, identifier: plain, live: {Name: plain, SecurityConfiguration: &plain {EncryptionConfiguration: {EnableAtRestEncryption: false}}}}
  adopts: ["aws_glue_registry arn:aws:glue:${region}:${account}:registry/events", aws_sagemaker_model_package_group rankers, aws_emr_security_configuration plain]
  state:
    - {type: aws_glue_registry, attributes: {id: *eventsArn, arn: *eventsArn, registry_name: events, description: ""}}
    - {type: aws_sagemaker_model_package_group, attributes: {id: rankers, arn: *rankersArn, model_package_group_name: rankers}}
    - {type: aws_emr_security_configuration, attributes: {id: plain, name: plain, configuration: {$json: *plain}}}
  edits:
    - models: [{type: AWS::SageMaker::ModelPackageGroup, identifier: *rankersArn, live: null}]
      expect: [stateOnly aws_sagemaker_model_package_group rankers]

- name: the parameters that Athena adds to a catalog are no drift
  models:
    - {type: AWS::Athena::DataCatalog, identifier: AwsDataCatalog, live: {Name: AwsDataCatalog}}
    - {type: AWS::Athena::DataCatalog, identifier: theirs, live: &theirs {Name: theirs, Type: GLUE, Description: Theirs, Parameters: {catalog-id: "111122223333"}}}
    - {type: AWS::Athena::DataCatalog, identifier: remote, live: {Name: remote, Type: LAMBDA, Description: Remote, Parameters: {function: reader, record-function: reader}}}
  adopts: [aws_athena_data_catalog theirs, aws_athena_data_catalog remote]
  others: [awsDefault aws_athena_data_catalog AwsDataCatalog]
  state:
    - {type: aws_athena_data_catalog, attributes: {id: theirs, name: theirs, type: GLUE, description: Theirs, parameters: {catalog-id: "111122223333"}}}
    - {type: aws_athena_data_catalog, attributes: {id: remote, name: remote, type: LAMBDA, description: Remote, parameters: {function: reader}}}
  edits:
    - models: [{type: AWS::Athena::DataCatalog, identifier: theirs, live: {<<: *theirs, Parameters: {catalog-id: "444455556666"}}}]
      expect: [drifted aws_athena_data_catalog theirs parameters.catalog-id]
