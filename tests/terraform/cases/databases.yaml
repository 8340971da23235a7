- name: the groups of RDS are adopted
  setup:
    - {call: ec2:CreateVpc, input: {CidrBlock: 10.0.0.0/16}, as: vpc}
    - {call: ec2:CreateSubnet, input: {VpcId: "${vpc.Vpc.VpcId}", CidrBlock: 10.0.0.0/24}, as: a}
    - {call: ec2:CreateSubnet, input: {VpcId: "${vpc.Vpc.VpcId}", CidrBlock: 10.0.1.0/24}, as: b}
    - {call: rds:CreateDBSubnetGroup, input: {DBSubnetGroupName: private, DBSubnetGroupDescription: Private, SubnetIds: &both ["${a.Subnet.SubnetId}", "${b.Subnet.SubnetId}"], Tags: [{Key: Team, Value: data}]}}
    - {call: rds:CreateDBParameterGroup, input: {DBParameterGroupName: strict, DBParameterGroupFamily: postgres15, Description: Strict}}
    - {call: rds:ModifyDBParameterGroup, input: {DBParameterGroupName: strict, Parameters: [{ParameterName: rds.force_ssl, ParameterValue: "1", ApplyMethod: pending-reboot}]}}
    - {call: rds:CreateDBParameterGroup, input: {DBParameterGroupName: bare, DBParameterGroupFamily: postgres15, Description: Bare}}
    - {call: rds:CreateDBClusterParameterGroup, input: {DBClusterParameterGroupName: utc, DBParameterGroupFamily: aurora-mysql8.0, Description: UTC}}
    - {call: rds:ModifyDBClusterParameterGroup, input: {DBClusterParameterGroupName: utc, Parameters: [{ParameterName: time_zone, ParameterValue: UTC, ApplyMethod: immediate}]}}
    - {call: rds:CreateDBClusterParameterGroup, input: {DBClusterParameterGroupName: graph, DBParameterGroupFamily: neptune1.3, Description: Neptune}}
    - {call: elasticache:CreateCacheSubnetGroup, input: {CacheSubnetGroupName: cache, CacheSubnetGroupDescription: Cache, SubnetIds: *both}}
  adopts:
    - aws_db_subnet_group private
    - aws_db_parameter_group strict
    - aws_db_parameter_group bare
    - aws_rds_cluster_parameter_group utc
    - aws_elasticache_subnet_group cache
  others: [unreported aws_rds_cluster_parameter_group graph]
  edits:
    - calls:
        - {call: rds:ModifyDBSubnetGroup, input: {DBSubnetGroupName: private, SubnetIds: ["${a.Subnet.SubnetId}"]}}
        - {call: rds:ResetDBParameterGroup, input: {DBParameterGroupName: strict, ResetAllParameters: true}}
        - {call: rds:ModifyDBParameterGroup, input: {DBParameterGroupName: bare, Parameters: [{ParameterName: rds.force_ssl, ParameterValue: "0", ApplyMethod: immediate}]}}
        - {call: rds:ModifyDBClusterParameterGroup, input: {DBClusterParameterGroupName: utc, Parameters: [{ParameterName: time_zone, ParameterValue: Asia/Tokyo, ApplyMethod: immediate}]}}
        - {call: elasticache:ModifyCacheSubnetGroup, input: {CacheSubnetGroupName: cache, SubnetIds: ["${a.Subnet.SubnetId}"]}}
      expect:
        - drifted aws_db_subnet_group private subnet_ids
        - drifted aws_db_parameter_group strict parameter
        - drifted aws_db_parameter_group bare parameter
        - drifted aws_rds_cluster_parameter_group utc parameter
        - drifted aws_elasticache_subnet_group cache subnet_ids

- name: a parameter that a state sets to its default is no drift
  setup:
    - {call: rds:CreateDBParameterGroup, input: {DBParameterGroupName: same, DBParameterGroupFamily: postgres15, Description: Same}}
    - {call: rds:CreateDBParameterGroup, input: {DBParameterGroupName: mixed, DBParameterGroupFamily: postgres15, Description: Mixed}}
  answers:
    - {call: rds:DescribeDBParameters, input: {DBParameterGroupName: same}, output: {Parameters: [&ssl {ParameterName: rds.force_ssl, ParameterValue: "1", Source: system}]}}
    - call: rds:DescribeDBParameters
      input: {DBParameterGroupName: mixed}
      output: {Parameters: [*ssl, {ParameterName: work_mem, Source: engine-default}, {ParameterName: log_statement, ParameterValue: ddl, Source: user, ApplyMethod: immediate}]}
  adopts: [aws_db_parameter_group same, aws_db_parameter_group mixed]
  state:
    - {type: aws_db_parameter_group, attributes: {id: same, name: same, parameter: [&forced {name: rds.force_ssl, value: "1", apply_method: immediate}]}}
    - {type: aws_db_parameter_group, attributes: {id: mixed, name: mixed, parameter: [{name: log_statement, value: ddl, apply_method: pending-reboot}, *forced]}}
  edits:
    - answers:
        - {call: rds:DescribeDBParameters, input: {DBParameterGroupName: same}, output: {Parameters: [{<<: *ssl, ParameterValue: "0", Source: user}]}}
        - {call: rds:DescribeDBParameters, input: {DBParameterGroupName: mixed}, output: {Parameters: [*ssl, {ParameterName: log_statement, ParameterValue: none, Source: system}]}}
      expect: [drifted aws_db_parameter_group same parameter, drifted aws_db_parameter_group mixed parameter]

- name: an option's settings count only where the state has them
  answers:
    - {call: rds:DescribeOptionGroups, output: {OptionGroupsList: [{OptionGroupName: audit}, {OptionGroupName: "default:mysql-8-0"}]}}
  models:
    - type: AWS::RDS::OptionGroup
      identifier: audit
      live: &audit
        OptionGroupName: audit
        OptionGroupDescription: Audit
        EngineName: mysql
        MajorEngineVersion: "8.0"
        OptionConfigurations:
          - &memcached {OptionName: MEMCACHED, Port: 11211, VpcSecurityGroupMemberships: [sg-1], OptionSettings: [{Name: CHUNK_SIZE, Value: "48"}]}
          - {OptionName: MARIADB_AUDIT_PLUGIN, OptionSettings: [{Name: SERVER_AUDIT_EVENTS, Value: CONNECT}, {Name: SERVER_AUDIT_LOGGING, Value: "ON"}]}
  adopts: [aws_db_option_group audit]
  others: ["awsDefault aws_db_option_group default:mysql-8-0"]
  state:
    - type: aws_db_option_group
      attributes:
        {id: audit, name: audit, engine_name: mysql, major_engine_version: "8.0", option_group_description: Audit, tags: null, tags_all: {}, option: [
          {option_name: MARIADB_AUDIT_PLUGIN, port: 0, version: "", vpc_security_group_memberships: [], option_settings: [{name: SERVER_AUDIT_EVENTS, value: CONNECT}]},
          {option_name: MEMCACHED, port: 0, version: "", vpc_security_group_memberships: [sg-1], option_settings: []}]}
  edits:
    - models:
        - type: AWS::RDS::OptionGroup
          identifier: audit
          live: {<<: *audit, OptionConfigurations: [*memcached, {OptionName: MARIADB_AUDIT_PLUGIN, OptionSettings: [{Name: SERVER_AUDIT_EVENTS, Value: QUERY}]}]}
      expect: [drifted aws_db_option_group audit option]

- name: an instance matches by its identifier whatever the provider's id is, and a cluster's instances are its parts
  answers:
    - call: rds:DescribeDBInstances
      output:
        DBInstances:
          - &four {DBInstanceIdentifier: four, Engine: mysql}
          - &five {DBInstanceIdentifier: five, Engine: mysql}
          - &main {DBInstanceIdentifier: main, Engine: postgres}
          - &replica {DBInstanceIdentifier: replica, Engine: postgres, ReadReplicaSourceDBInstanceIdentifier: main}
          - &writer
            DBInstanceIdentifier: writer
            DBClusterIdentifier: shop
            Engine: aurora-mysql
            DBInstanceClass: db.serverless
            AutoMinorVersionUpgrade: true
            PromotionTier: 0
            PubliclyAccessible: false
            MonitoringInterval: 0
            DBParameterGroups: [{DBParameterGroupName: default.aurora-mysql8.0}]
            TagList: [{Key: Team, Value: data}]
          - {<<: *writer, DBInstanceIdentifier: application-autoscaling-1}
          - {<<: *writer, DBInstanceIdentifier: stacked}
          - {DBInstanceIdentifier: documents-1, DBClusterIdentifier: documents, Engine: docdb}
    - {call: rds:DescribeDBClusters, output: {DBClusters: [{DBClusterIdentifier: shop, Engine: aurora-mysql}, {DBClusterIdentifier: documents, Engine: docdb}]}}
  resources:
    Reader: {type: AWS::RDS::DBInstance, id: Stacked, declared: {}}
  models:
    - {type: AWS::RDS::DBInstance, identifier: four, live: {DBInstanceIdentifier: four}}
    - {type: AWS::RDS::DBInstance, identifier: five, live: {DBInstanceIdentifier: five}}
    - type: AWS::RDS::DBInstance
      identifier: main
      live: &instance
        DBInstanceIdentifier: main
        DbiResourceId: db-MAIN
        DBInstanceClass: db.t4g.micro
        Engine: postgres
        EngineVersion: "15.3"
        AutoMinorVersionUpgrade: true
        AllocatedStorage: "20"
        MaxAllocatedStorage: 100
        AvailabilityZone: ${region}a
        MultiAZ: true
        DBName: shop
        MasterUsername: app
        ManageMasterUserPassword: true
        MasterUserSecret: {KmsKeyId: "arn:aws:kms:${region}:${account}:key/1", SecretArn: "arn:aws:secretsmanager:${region}:${account}:secret:rds"}
        Port: "5432"
        BackupRetentionPeriod: 7
        PubliclyAccessible: false
        EnablePerformanceInsights: false
        StorageType: gp2
        StorageThroughput: 0
        VPCSecurityGroups: [sg-1]
    - {type: AWS::RDS::DBInstance, identifier: replica, live: {<<: *instance, DBInstanceIdentifier: replica, DbiResourceId: db-REPLICA}}
    - type: AWS::RDS::DBCluster
      identifier: shop
      live: &cluster
        DBClusterIdentifier: shop
        Engine: aurora-mysql
        EngineMode: provisioned
        EngineVersion: 8.0.mysql_aurora.3.08.0
        AllocatedStorage: 1
        StorageType: aurora
        AvailabilityZones: ["${region}a", "${region}b", "${region}c"]
        DeletionProtection: true
        MasterUsername: admin
        ManageMasterUserPassword: false
        EnableLocalWriteForwarding: false
        ServerlessV2ScalingConfiguration: {MinCapacity: 0.5, MaxCapacity: 2}
        AssociatedRoles: [&export {RoleArn: "arn:aws:iam::${account}:role/export"}]
  adopts:
    - aws_db_instance main
    - aws_db_instance replica
    - aws_rds_cluster shop
    - aws_rds_cluster_instance writer
    - aws_rds_cluster_role_association shop,arn:aws:iam::${account}:role/export
  others:
    - unmanaged aws_db_instance four
    - unmanaged aws_db_instance five
    - unreported aws_db_instance writer
    - unreported aws_db_instance documents-1
    - unreported aws_rds_cluster documents
    - unreported aws_rds_cluster_instance application-autoscaling-1
    - managedElsewhere aws_rds_cluster_instance stacked
  state:
    - {type: aws_db_instance, attributes: {id: four, identifier: four}}
    - {type: aws_db_instance, attributes: {id: db-FIVE, identifier: five}}
    - type: aws_db_instance
      attributes: &stored
        {id: db-MAIN, resource_id: db-MAIN, identifier: main, arn: "arn:aws:rds:${region}:${account}:db:main", instance_class: db.t4g.micro, engine: postgres,
         engine_version: "15.3", auto_minor_version_upgrade: true, allocated_storage: 20, max_allocated_storage: 100, availability_zone: "${region}a", multi_az: true,
         db_name: shop, username: app, password: null, manage_master_user_password: true, port: 5432, backup_retention_period: 7, publicly_accessible: false,
         performance_insights_enabled: false, performance_insights_retention_period: 7, iops: 0, storage_type: gp2, storage_throughput: 0, replicate_source_db: "",
         customer_owned_ip_enabled: false, skip_final_snapshot: false, vpc_security_group_ids: [sg-1], tags: null, tags_all: {}}
    - type: aws_db_instance
      attributes: {<<: *stored, id: db-REPLICA, resource_id: db-REPLICA, identifier: replica, arn: "arn:aws:rds:${region}:${account}:db:replica", manage_master_user_password: null,
                   replicate_source_db: "arn:aws:rds:${region}:${account}:db:main"}
    - type: aws_rds_cluster
      attributes:
        {id: shop, cluster_identifier: shop, engine: aurora-mysql, engine_mode: provisioned, engine_version: 8.0.mysql_aurora.3.08.0, allocated_storage: 1, storage_type: "",
         availability_zones: ["${region}a"], deletion_protection: true, master_username: admin, manage_master_user_password: null, enable_local_write_forwarding: false,
         iam_roles: [], iops: 0, scaling_configuration: [], serverlessv2_scaling_configuration: [{min_capacity: 0.5, max_capacity: 2, seconds_until_auto_pause: 0}]}
    - type: aws_rds_cluster_instance
      attributes:
        {id: writer, identifier: writer, cluster_identifier: shop, engine: aurora-mysql, instance_class: db.serverless, auto_minor_version_upgrade: true, promotion_tier: 0,
         publicly_accessible: false, monitoring_interval: 0, monitoring_role_arn: "", db_parameter_group_name: default.aurora-mysql8.0, tags: {}, tags_all: {Team: data}}
    - type: aws_rds_cluster_role_association
      attributes: {id: "shop,arn:aws:iam::${account}:role/export", db_cluster_identifier: shop, feature_name: "", role_arn: "arn:aws:iam::${account}:role/export"}
  edits:
    # Storage autoscaling, a minor upgrade and a failover are no drift.
    - answers:
        - call: rds:DescribeDBInstances
          output: {DBInstances: [*four, *five, *main, {DBInstanceIdentifier: replica}, {<<: *writer, PubliclyAccessible: true, DBInstanceClass: db.r6g.large}]}
      models:
        - type: AWS::RDS::DBInstance
          identifier: main
          live: {<<: *instance, AllocatedStorage: "30", EngineVersion: "15.7", AvailabilityZone: "${region}b", PubliclyAccessible: true, VPCSecurityGroups: [sg-1, sg-2]}
        - type: AWS::RDS::DBCluster
          identifier: shop
          live: {<<: *cluster, EngineVersion: 8.0.mysql_aurora.3.10.4, DeletionProtection: false, StorageType: aurora-iopt1, AssociatedRoles: [*export, {RoleArn: "arn:aws:iam::${account}:role/admin"}]}
      expect:
        - drifted aws_db_instance db-MAIN publicly_accessible
        - drifted aws_db_instance db-MAIN vpc_security_group_ids
        - drifted aws_db_instance db-REPLICA replicate_source_db
        - drifted aws_rds_cluster shop deletion_protection
        - drifted aws_rds_cluster shop storage_type
        - drifted aws_rds_cluster_instance writer publicly_accessible
        - drifted aws_rds_cluster_instance writer instance_class
        - unmanaged aws_rds_cluster_role_association shop,arn:aws:iam::${account}:role/admin
    - answers: [{call: rds:DescribeDBInstances, output: {DBInstances: [*replica]}}]
      models:
        - {type: AWS::RDS::DBInstance, identifier: four, live: null}
        - {type: AWS::RDS::DBInstance, identifier: five, live: null}
      expect: [stateOnly aws_db_instance four, stateOnly aws_db_instance db-FIVE, stateOnly aws_rds_cluster_instance writer]

- name: a cache's parameters and user are adopted
  setup:
    - {call: elasticache:CreateCacheParameterGroup, input: {CacheParameterGroupName: evicting, CacheParameterGroupFamily: redis7, Description: Evicts}}
    - {call: elasticache:ModifyCacheParameterGroup, input: {CacheParameterGroupName: evicting, ParameterNameValues: [{ParameterName: maxmemory-policy, ParameterValue: allkeys-lru}]}}
    - {call: elasticache:CreateUser, input: {UserId: reader, UserName: reader, Engine: redis, AccessString: on ~app:* -@all +@read, AuthenticationMode: {Type: iam}}}
  # ministack does not filter by source, and the provider relies on that.
  answers:
    - call: elasticache:DescribeCacheParameters
      input: {Source: user}
      output: {Parameters: [{ParameterName: maxmemory-policy, ParameterValue: allkeys-lru, Source: user}]}
  adopts: [aws_elasticache_parameter_group evicting, aws_elasticache_user reader]
  edits:
    - calls:
        - {call: elasticache:ModifyCacheParameterGroup, input: {CacheParameterGroupName: evicting, ParameterNameValues: [{ParameterName: maxmemory-policy, ParameterValue: noeviction}]}}
        - {call: elasticache:ModifyUser, input: {UserId: reader, AccessString: on ~* +@all}}
      expect: [drifted aws_elasticache_parameter_group evicting parameter, drifted aws_elasticache_user reader access_string]

- name: a replication group's members are its own, and a version is spelt as the provider wants
  empty: [application-autoscaling]
  answers:
    - call: elasticache:DescribeCacheClusters
      input: {CacheClusterId: sessions-001}
      output: {CacheClusters: [&member {CacheClusterId: sessions-001, ReplicationGroupId: sessions, EngineVersion: 6.2.6, SecurityGroups: [{SecurityGroupId: sg-1}], CacheParameterGroup: {CacheParameterGroupName: default.redis6.x}}]}
    - {call: elasticache:DescribeCacheClusters, output: {CacheClusters: [*member, {CacheClusterId: pages, EngineVersion: 1.6.22}, {CacheClusterId: locks, EngineVersion: 6.2.6}]}}
    - call: elasticache:DescribeReplicationGroups
      output:
        ReplicationGroups:
          - {ReplicationGroupId: sessions, MemberClusters: [sessions-001], KmsKeyId: &key "arn:aws:kms:${region}:${account}:key/1", NodeGroups: [{NodeGroupMembers: [{CacheClusterId: sessions-001}]}]}
  models:
    - type: AWS::ElastiCache::CacheCluster
      identifier: pages
      live: &pages
        {ClusterName: pages, Engine: memcached, EngineVersion: "1.6", CacheNodeType: cache.t4g.micro, NumCacheNodes: 2, Port: 11211, AutoMinorVersionUpgrade: true,
         AZMode: single-az, PreferredAvailabilityZones: ["${region}a", "${region}a"], VpcSecurityGroupIds: [sg-1]}
    - type: AWS::ElastiCache::CacheCluster
      identifier: locks
      live:
        <<: *pages
        ClusterName: locks
        Engine: redis
        EngineVersion: "6.2"
        NumCacheNodes: 1
        LogDeliveryConfigurations: [{LogType: slow-log, LogFormat: json, DestinationType: cloudwatch-logs, DestinationDetails: {CloudWatchLogsDetails: {LogGroup: slow}}}]
    - type: AWS::ElastiCache::ReplicationGroup
      identifier: sessions
      live: &sessions
        {ReplicationGroupId: sessions, ReplicationGroupDescription: Sessions, Engine: redis, CacheNodeType: cache.t4g.micro, ClusterMode: disabled, NumCacheClusters: 1, Port: 6379,
         AtRestEncryptionEnabled: true, AutoMinorVersionUpgrade: true, TransitEncryptionEnabled: true, TransitEncryptionMode: required, UserGroupIds: [apps]}
  adopts: [aws_elasticache_cluster pages, aws_elasticache_cluster locks, aws_elasticache_replication_group sessions]
  others: [awsDefault aws_elasticache_cluster sessions-001]
  state:
    - type: aws_elasticache_cluster
      attributes:
        {id: pages, cluster_id: pages, engine: memcached, engine_version: 1.6.22, node_type: cache.t4g.micro, num_cache_nodes: 2, port: 11211, auto_minor_version_upgrade: "true",
         az_mode: single-az, preferred_availability_zones: null, notification_topic_arn: null, security_group_ids: [sg-1], log_delivery_configuration: []}
    - type: aws_elasticache_cluster
      attributes:
        {id: locks, cluster_id: locks, engine: redis, engine_version: 6.x,
         log_delivery_configuration: [{destination: slow, destination_type: cloudwatch-logs, log_format: json, log_type: slow-log}]}
    # As provider 4 stores it.
    - type: aws_elasticache_replication_group
      attributes:
        {id: sessions, replication_group_id: sessions, description: Sessions, engine: redis, engine_version: 6.x, node_type: cache.t4g.micro, port: 6379,
         cluster_mode: [{num_node_groups: 1, replicas_per_node_group: 0}], num_cache_clusters: 1, num_node_groups: 1, replicas_per_node_group: 0, kms_key_id: *key,
         at_rest_encryption_enabled: true, auto_minor_version_upgrade: "true", transit_encryption_enabled: true, auth_token: null, user_group_ids: [apps],
         parameter_group_name: default.redis6.x, notification_topic_arn: null, security_group_ids: [sg-1]}
  edits:
    - answers:
        - {call: elasticache:DescribeCacheClusters, input: {CacheClusterId: sessions-001}, output: {CacheClusters: [{<<: *member, SecurityGroups: [{SecurityGroupId: sg-2}]}]}}
      models:
        - {type: AWS::ElastiCache::CacheCluster, identifier: pages, live: {<<: *pages, NumCacheNodes: 3, AutoMinorVersionUpgrade: false}}
        - {type: AWS::ElastiCache::ReplicationGroup, identifier: sessions, live: {<<: *sessions, UserGroupIds: [], TransitEncryptionEnabled: false}}
      expect:
        - drifted aws_elasticache_cluster pages num_cache_nodes
        - drifted aws_elasticache_cluster pages auto_minor_version_upgrade
        - drifted aws_elasticache_replication_group sessions security_group_ids
        - drifted aws_elasticache_replication_group sessions transit_encryption_enabled
        - drifted aws_elasticache_replication_group sessions user_group_ids
