- name: a major version is answered by any of its releases
  resources:
    Pg:
      type: AWS::RDS::DBInstance
      declared: {Engine: postgres, EngineVersion: '15'}
      live: {Engine: postgres, EngineVersion: '15.7'}
    My:
      type: AWS::RDS::DBInstance
      declared: {Engine: mysql, EngineVersion: '8.4'}
      live: {Engine: mysql, EngineVersion: 8.4.3}
    Aurora:
      type: AWS::RDS::DBCluster
      declared: {Engine: aurora-mysql, EngineVersion: '8.0'}
      live: {Engine: aurora-mysql, EngineVersion: 8.0.mysql_aurora.3.05.2}
  expect: []

- name: another major version is drift
  resources:
    Pg:
      type: AWS::RDS::DBInstance
      declared: {Engine: postgres, EngineVersion: '15'}
      live: {Engine: postgres, EngineVersion: '16.1'}
    My:
      type: AWS::RDS::DBInstance
      declared: {Engine: mysql, EngineVersion: '8.0'}
      live: {Engine: mysql, EngineVersion: 8.4.3}
  expect: [declared Pg.EngineVersion medium, declared My.EngineVersion medium]

- name: a minor upgrade is quiet, declared or recorded
  resources:
    Pinned:
      type: AWS::RDS::DBInstance
      declared: {Engine: postgres, EngineVersion: '15.4'}
      recorded: {Engine: postgres, EngineVersion: '15.4'}
      live: {Engine: postgres, EngineVersion: '15.12'}
    Free:
      type: AWS::RDS::DBInstance
      declared: {Engine: mysql}
      recorded: {Engine: mysql, EngineVersion: 8.0.39}
      live: {Engine: mysql, EngineVersion: 8.0.41}
  expect: []

- name: a minor upgrade is drift when automatic upgrades are off
  resources:
    Db:
      type: AWS::RDS::DBInstance
      declared: {Engine: postgres, EngineVersion: '15.4', AutoMinorVersionUpgrade: false}
      live: {Engine: postgres, EngineVersion: '15.12', AutoMinorVersionUpgrade: false}
  expect: [declared Db.EngineVersion medium]

- name: a major upgrade of a recorded version is drift
  resources:
    Db:
      type: AWS::RDS::DBInstance
      declared: {Engine: postgres}
      recorded: {Engine: postgres, EngineVersion: '15.4'}
      live: {Engine: postgres, EngineVersion: '16.2'}
  expect: [undeclared Db.EngineVersion medium]

- name: the port and licence follow the engine
  resources:
    Db2:
      type: AWS::RDS::DBInstance
      declared: {Engine: db2-se}
      live: {Engine: db2-se, Port: '50000', LicenseModel: bring-your-own-license}
    Odd:
      type: AWS::RDS::DBInstance
      declared: {Engine: postgres}
      live: {Engine: postgres, Port: '3306', LicenseModel: postgresql-license}
  expect: [potential Odd.Port medium]

- name: storage grows by itself only up to its limit
  resources:
    Grown:
      type: AWS::RDS::DBInstance
      declared: {Engine: mysql, AllocatedStorage: '50', MaxAllocatedStorage: 200}
      recorded: {Engine: mysql, AllocatedStorage: '50', MaxAllocatedStorage: 200}
      live: {Engine: mysql, AllocatedStorage: '110', MaxAllocatedStorage: 200}
    Over:
      type: AWS::RDS::DBInstance
      declared: {Engine: mysql, AllocatedStorage: '50', MaxAllocatedStorage: 200}
      live: {Engine: mysql, AllocatedStorage: '300', MaxAllocatedStorage: 200}
  expect: [declared Over.AllocatedStorage medium]

- name: the gp3 baseline follows the size
  resources:
    Large:
      type: AWS::RDS::DBInstance
      declared: {Engine: mysql, StorageType: gp3, AllocatedStorage: '500'}
      live: {Engine: mysql, StorageType: gp3, AllocatedStorage: '500', Iops: 12000, StorageThroughput: 500}
    Small:
      type: AWS::RDS::DBInstance
      declared: {Engine: mysql, StorageType: gp3, AllocatedStorage: '50'}
      live: {Engine: mysql, StorageType: gp3, AllocatedStorage: '50', Iops: 12000, StorageThroughput: 125}
  expect: [potential Small.Iops medium]

- name: only a Multi-AZ instance changes zone by itself
  resources:
    Multi:
      type: AWS::RDS::DBInstance
      declared: {Engine: mysql, MultiAZ: true}
      recorded: {Engine: mysql, MultiAZ: true, AvailabilityZone: eu-west-1a}
      live: {Engine: mysql, MultiAZ: true, AvailabilityZone: eu-west-1b}
    Single:
      type: AWS::RDS::DBInstance
      declared: {Engine: mysql}
      recorded: {Engine: mysql, AvailabilityZone: eu-west-1a}
      live: {Engine: mysql, AvailabilityZone: eu-west-1b}
  expect: [undeclared Single.AvailabilityZone medium]

- name: an instance is public by default only in the default subnet group
  resources:
    Plain:
      type: AWS::RDS::DBInstance
      declared: {Engine: mysql}
      live: {Engine: mysql, DBSubnetGroupName: default, PubliclyAccessible: true}
    Own:
      type: AWS::RDS::DBInstance
      declared: {Engine: mysql, DBSubnetGroupName: private}
      live: {Engine: mysql, DBSubnetGroupName: private, PubliclyAccessible: true}
  expect: [potential Own.PubliclyAccessible high]

- name: an instance inherits from its cluster
  resources:
    Orders:
      type: AWS::RDS::DBCluster
      declared: {Engine: aurora-postgresql, Port: 6000, BackupRetentionPeriod: 14, VpcSecurityGroupIds: [sg-0aa11bb22]}
      live: {Engine: aurora-postgresql, Port: 6000, BackupRetentionPeriod: 14, VpcSecurityGroupIds: [sg-0aa11bb22]}
    Writer:
      type: AWS::RDS::DBInstance
      declared: {Engine: aurora-postgresql, DBClusterIdentifier: orders}
      live: {Engine: aurora-postgresql, DBClusterIdentifier: orders, Port: '6000', BackupRetentionPeriod: 14, VPCSecurityGroups: [sg-0aa11bb22]}
    Stray:
      type: AWS::RDS::DBInstance
      declared: {Engine: aurora-postgresql, DBClusterIdentifier: orders}
      live: {Engine: aurora-postgresql, DBClusterIdentifier: orders, Port: '6001'}
  expect: [potential Stray.Port medium]

- name: a replica inherits from its source, named or by ARN
  resources:
    Main:
      type: AWS::RDS::DBInstance
      declared: {Engine: mysql, AllocatedStorage: '80', DBParameterGroupName: tuned}
      live: {Engine: mysql, AllocatedStorage: '80', DBParameterGroupName: tuned}
    Copy:
      type: AWS::RDS::DBInstance
      declared: {SourceDBInstanceIdentifier: 'arn:aws:rds:eu-west-1:111122223333:db:main'}
      live: {Engine: mysql, AllocatedStorage: '80', DBParameterGroupName: tuned, BackupRetentionPeriod: 0}
    Stray:
      type: AWS::RDS::DBInstance
      declared: {SourceDBInstanceIdentifier: main}
      live: {AllocatedStorage: '90'}
  expect: [potential Stray.AllocatedStorage medium]

- name: backups switched off are reported
  resources:
    Db:
      type: AWS::RDS::DBInstance
      declared: {Engine: mysql}
      live: {Engine: mysql, BackupRetentionPeriod: 0}
  expect: [potential Db.BackupRetentionPeriod high]

- name: a global cluster accounts for its source joining it
  resources:
    World:
      type: AWS::RDS::GlobalCluster
      declared: {SourceDBClusterIdentifier: orders}
      live: {SourceDBClusterIdentifier: orders}
    Orders:
      type: AWS::RDS::DBCluster
      declared: {Engine: aurora-mysql}
      live: {Engine: aurora-mysql, GlobalClusterIdentifier: world}
    Other:
      type: AWS::RDS::DBCluster
      declared: {Engine: aurora-mysql}
      live: {Engine: aurora-mysql, GlobalClusterIdentifier: world}
  expect: [potential Other.GlobalClusterIdentifier medium]

- name: only the default security group is assumed
  resources:
    Plain:
      type: AWS::RDS::DBInstance
      declared: {Engine: mysql}
      live: {Engine: mysql, VPCSecurityGroups: [sg-0aa11bb22]}
    Swapped:
      type: AWS::RDS::DBInstance
      declared: {Engine: mysql}
      live: {Engine: mysql, VPCSecurityGroups: [sg-0cc33dd44]}
  lookups: {defaultSecurityGroups: [sg-0aa11bb22]}
  expect: [potential Swapped.VPCSecurityGroups medium]

- name: a switch in a parameter group may be respelled
  resources:
    Same:
      type: AWS::RDS::DBParameterGroup
      declared: {Parameters: {general_log: 'ON'}}
      live: {Parameters: {general_log: '1'}}
    Flipped:
      type: AWS::RDS::DBParameterGroup
      declared: {Parameters: {general_log: 'ON'}}
      live: {Parameters: {general_log: '0'}}
  expect: [declared Flipped.Parameters.general_log medium]

- name: idle connections default to half of the pool
  resources:
    Plain:
      type: AWS::RDS::DBProxyTargetGroup
      declared: {ConnectionPoolConfigurationInfo: {MaxConnectionsPercent: 80}}
      live: {ConnectionPoolConfigurationInfo: {MaxConnectionsPercent: 80, MaxIdleConnectionsPercent: 40}}
    Tuned:
      type: AWS::RDS::DBProxyTargetGroup
      declared: {ConnectionPoolConfigurationInfo: {MaxConnectionsPercent: 80}}
      live: {ConnectionPoolConfigurationInfo: {MaxConnectionsPercent: 80, MaxIdleConnectionsPercent: 50}}
  expect: [potential Tuned.ConnectionPoolConfigurationInfo.MaxIdleConnectionsPercent medium]

- name: an option comes back with all of its settings
  resources:
    Plain:
      type: AWS::RDS::OptionGroup
      declared: {OptionConfigurations: [{OptionName: MARIADB_AUDIT_PLUGIN, OptionSettings: [{Name: SERVER_AUDIT_EVENTS, Value: CONNECT}]}]}
      live: {OptionConfigurations: [{OptionName: MARIADB_AUDIT_PLUGIN, OptionSettings: [{Name: SERVER_AUDIT_EVENTS, Value: CONNECT}, {Name: SERVER_AUDIT_QUERY_LOG_LIMIT, Value: '1024'}]}]}
    Changed:
      type: AWS::RDS::OptionGroup
      declared: {OptionConfigurations: [{OptionName: MARIADB_AUDIT_PLUGIN, OptionSettings: [{Name: SERVER_AUDIT_EVENTS, Value: CONNECT}]}]}
      live: {OptionConfigurations: [{OptionName: MARIADB_AUDIT_PLUGIN, OptionSettings: [{Name: SERVER_AUDIT_EVENTS, Value: QUERY}, {Name: SERVER_AUDIT_QUERY_LOG_LIMIT, Value: '1024'}]}]}
  expect: [declared Changed.OptionConfigurations.0.OptionSettings medium]

- name: an integration copies every table by default
  resources:
    All:
      type: AWS::RDS::Integration
      declared: {SourceArn: "arn:aws:rds:eu-west-1:111122223333:cluster:orders"}
      live: {SourceArn: "arn:aws:rds:eu-west-1:111122223333:cluster:orders", DataFilter: "include: *.*"}
    Some:
      type: AWS::RDS::Integration
      declared: {SourceArn: "arn:aws:rds:eu-west-1:111122223333:cluster:orders"}
      live: {SourceArn: "arn:aws:rds:eu-west-1:111122223333:cluster:orders", DataFilter: "include: shop.*"}
  expect: [potential Some.DataFilter medium]

- name: an assumed default that appears after the record is drift
  resources:
    It: {type: AWS::RDS::Integration, recorded: {}, live: {DataFilter: 'include: *.*'}}
  expect: [undeclared It.DataFilter medium]

- name: a declared parameter that a read leaves out may be at its default, in every kind of group
  resources:
    Instances: {type: AWS::RDS::DBParameterGroup, declared: &two {Parameters: {a: "1", b: "2"}}, live: {Parameters: {b: "3"}}}
    Clusters: {type: AWS::RDS::DBClusterParameterGroup, declared: *two, live: {}}
    Documents: {type: AWS::DocDB::DBClusterParameterGroup, declared: *two, live: {Parameters: {}}}
    Graphs: {type: AWS::Neptune::DBParameterGroup, declared: *two, live: {Parameters: {a: "1"}}}
    Known: {type: AWS::Neptune::DBClusterParameterGroup, declared: *two, live: {Parameters: {a: "1", b: ""}}}
    Caches: {type: AWS::ElastiCache::ParameterGroup, declared: {Properties: {timeout: "0"}}, live: {Properties: {}}}
    Warehouses:
      type: AWS::Redshift::ClusterParameterGroup
      declared: {Parameters: [{ParameterName: a, ParameterValue: "1"}, {ParameterName: b, ParameterValue: "2"}]}
      live: {Parameters: [{ParameterName: a, ParameterValue: "1"}]}
    Options:
      type: AWS::RDS::OptionGroup
      declared: {OptionConfigurations: [{OptionName: A, OptionSettings: [{Name: B, Value: "1"}]}]}
      live: {OptionConfigurations: [{OptionName: A, OptionSettings: []}]}
  expect: [declared Instances.Parameters.b medium, declared Known.Parameters.b medium]
