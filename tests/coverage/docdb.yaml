- name: a cluster is read from DocumentDB
  covers: [reader AWS::DocDB::DBCluster]
  setup:
    - call: docdb:CreateDBCluster
      input:
        <<: &declared
          DBClusterIdentifier: ${unique}
          BackupRetentionPeriod: 3
          MasterUsername: owner
          MasterUserPassword: not-returned
          Tags: &tags [{Key: team, Value: shop}]
        Engine: docdb
  resources:
    Cluster: {type: AWS::DocDB::DBCluster, id: "${unique}", declared: *declared}
  steps:
    - expect: []
    - calls:
        - call: docdb:ModifyDBCluster
          input: {DBClusterIdentifier: "${unique}", BackupRetentionPeriod: 1, ApplyImmediately: true}
      expect: [declared Cluster.BackupRetentionPeriod]
    - calls: [{call: docdb:DeleteDBCluster, input: {DBClusterIdentifier: "${unique}", SkipFinalSnapshot: true}}]
      expect: [deleted Cluster]

# ministack does not keep Performance Insights.
- name: an instance is read from DocumentDB
  covers: [reader AWS::DocDB::DBInstance]
  resources:
    Instance:
      type: AWS::DocDB::DBInstance
      id: writer
      declared: {DBClusterIdentifier: orders, DBInstanceClass: db.t3.medium, Tags: *tags}
  answers:
    - {call: docdb:ListTagsForResource, output: {TagList: *tags}}
    - call: docdb:DescribeDBInstances
      output:
        DBInstances:
          - &writer
            AutoMinorVersionUpgrade: false
            AvailabilityZone: ${region}a
            CACertificateIdentifier: rds-ca-rsa2048-g1
            DBClusterIdentifier: orders
            DBInstanceArn: arn:aws:rds:${region}:${account}:db:writer
            DBInstanceClass: db.t3.medium
            DBInstanceIdentifier: writer
            Endpoint: {Address: writer.example, Port: 27017}
            PreferredMaintenanceWindow: fri:03:49-fri:04:19
  steps:
    - expect: []
    - answers:
        - call: docdb:DescribeDBInstances
          output: {DBInstances: [{<<: *writer, DBInstanceClass: db.r6g.large, PerformanceInsightsEnabled: true}]}
      expect: [declared Instance.DBInstanceClass, potential Instance.EnablePerformanceInsights]
    - answers: [{call: docdb:DescribeDBInstances, error: DBInstanceNotFound, status: 404}]
      expect: [deleted Instance]

- name: a cluster's zones, logs, secret and global cluster are found under other names
  covers: [reader AWS::DocDB::DBCluster]
  resources:
    Cluster:
      type: AWS::DocDB::DBCluster
      id: orders
      declared:
        AvailabilityZones: ["${region}b"]
        EnableCloudwatchLogsExports: [profiler, audit]
        GlobalClusterIdentifier: world
        ManageMasterUserPassword: true
        StorageType: standard
  empty: [docdb:ListTagsForResource]
  answers:
    - call: docdb:DescribeDBClusters
      output:
        DBClusters:
          - &orders
            AvailabilityZones: ["${region}a", "${region}b", "${region}c"]
            DBClusterArn: &arn arn:aws:rds:${region}:${account}:cluster:orders
            DBClusterIdentifier: orders
            EnabledCloudwatchLogsExports: [audit, profiler]
            MasterUserSecret: {SecretArn: "arn:aws:secretsmanager:${region}:${account}:secret:orders"}
    - call: docdb:DescribeGlobalClusters
      pages:
        - GlobalClusters: [{GlobalClusterIdentifier: other}]
        - GlobalClusters: [{GlobalClusterIdentifier: world, GlobalClusterMembers: [{DBClusterArn: *arn}]}]
  steps:
    - expect: []
    - answers:
        - {call: docdb:DescribeDBClusters, output: {DBClusters: [{<<: *orders, EnabledCloudwatchLogsExports: [], MasterUserSecret: {}}]}}
        - {call: docdb:DescribeGlobalClusters, output: {}}
      expect:
        - declared Cluster.EnableCloudwatchLogsExports
        - declared Cluster.GlobalClusterIdentifier
        - declared Cluster.ManageMasterUserPassword

- name: a cluster's settings and tags are put back
  covers: [writer AWS::DocDB::DBCluster BackupRetentionPeriod, writer AWS::DocDB::DBCluster Tags]
  setup:
    - as: made
      call: docdb:CreateDBCluster
      input: {<<: &guarded {<<: *declared, DeletionProtection: true, VpcSecurityGroupIds: [sg-0a1]}, Engine: docdb}
  resources:
    Cluster: {type: AWS::DocDB::DBCluster, id: "${unique}", declared: *guarded}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: docdb:ModifyDBCluster
          input:
            DBClusterIdentifier: ${unique}
            BackupRetentionPeriod: 1
            CopyTagsToSnapshot: true
            DeletionProtection: false
            Port: 27018
            PreferredBackupWindow: 07:00-08:00
            PreferredMaintenanceWindow: mon:01:00-mon:02:00
            VpcSecurityGroupIds: [sg-0a1, sg-0b2]
        - call: docdb:AddTagsToResource
          input: {ResourceName: "${made.DBCluster.DBClusterArn}", Tags: [{Key: team, Value: other}, {Key: by, Value: hand}]}
      expect:
        - declared Cluster.BackupRetentionPeriod
        - declared Cluster.DeletionProtection
        - declared Cluster.Tags
        - declared Cluster.VpcSecurityGroupIds
        - undeclared Cluster.CopyTagsToSnapshot
        - undeclared Cluster.Port
        - undeclared Cluster.PreferredBackupWindow
        - undeclared Cluster.PreferredMaintenanceWindow
        - undeclared Cluster.Tags[by]
    - {revert: true, expect: []}

# ministack keeps none of these. Any other request goes on to it, and fails for want of the cluster.
- name: a cluster's logs, storage and parameter group are written, and nothing else
  covers: [writer AWS::DocDB::DBCluster BackupRetentionPeriod]
  empty: [docdb:ListTagsForResource]
  resources:
    Cluster: {type: AWS::DocDB::DBCluster, id: "${unique}", declared: {EnableCloudwatchLogsExports: [audit]}}
  steps:
    - answers:
        - call: docdb:DescribeDBClusters
          output:
            DBClusters:
              - &logged {DBClusterArn: "arn:aws:rds:${region}:${account}:cluster:${unique}", EngineVersion: 5.0.0, Port: 27017, EnabledCloudwatchLogsExports: [audit]}
      expect: []
    - answers:
        - call: docdb:DescribeDBClusters
          output: {DBClusters: [{<<: *logged, EnabledCloudwatchLogsExports: [profiler], DBClusterParameterGroup: lax, StorageType: iopt1}]}
        - call: docdb:ModifyDBCluster
          input:
            CloudwatchLogsExportConfiguration: {EnableLogTypes: [audit], DisableLogTypes: [profiler]}
            DBClusterParameterGroupName: default.docdb5.0
            StorageType: standard
            Port: null
          output: {}
      revert: true
      expect: [declared Cluster.EnableCloudwatchLogsExports, potential Cluster.DBClusterParameterGroupName, potential Cluster.StorageType]

- name: an instance's settings and tags are put back
  covers: [reader AWS::DocDB::DBInstance, writer AWS::DocDB::DBInstance AutoMinorVersionUpgrade, writer AWS::DocDB::DBInstance Tags]
  setup:
    - {call: docdb:CreateDBCluster, input: {<<: *declared, Engine: docdb}}
    - as: made
      call: docdb:CreateDBInstance
      input:
        <<: &member
          DBClusterIdentifier: ${unique}
          DBInstanceClass: db.t3.medium
          DBInstanceIdentifier: ${unique}-1
          Tags: [{Key: team, Value: shop}, {Key: tier, Value: data}]
        AutoMinorVersionUpgrade: false
        Engine: docdb
  resources:
    Instance: {type: AWS::DocDB::DBInstance, id: "${unique}-1", declared: *member}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: docdb:ModifyDBInstance
          input:
            DBInstanceIdentifier: ${unique}-1
            ApplyImmediately: true
            AutoMinorVersionUpgrade: true
            DBInstanceClass: db.r6g.large
            PreferredMaintenanceWindow: mon:01:00-mon:02:00
        - call: docdb:AddTagsToResource
          input: {ResourceName: "${made.DBInstance.DBInstanceArn}", Tags: [{Key: team, Value: other}, {Key: by, Value: hand}]}
        - {call: docdb:RemoveTagsFromResource, input: {ResourceName: "${made.DBInstance.DBInstanceArn}", TagKeys: [tier]}}
      expect:
        - declared Instance.DBInstanceClass
        - declared Instance.Tags
        - declared Instance.Tags
        - undeclared Instance.AutoMinorVersionUpgrade
        - undeclared Instance.PreferredMaintenanceWindow
        - undeclared Instance.Tags[by]
    - {revert: true, expect: []}
    - calls: [{call: docdb:DeleteDBInstance, input: {DBInstanceIdentifier: "${unique}-1"}}]
      expect: [deleted Instance]

# ministack keeps no certificate, Performance Insights or pending change. Any other request fails for want of the instance.
- name: an instance is changed immediately only for its class or certificate
  covers: [writer AWS::DocDB::DBInstance AutoMinorVersionUpgrade]
  empty: [docdb:ListTagsForResource]
  resources:
    Instance:
      type: AWS::DocDB::DBInstance
      id: ${unique}
      declared: {DBClusterIdentifier: orders, DBInstanceClass: db.t3.medium, CertificateRotationRestart: false}
  steps:
    - answers: [{call: docdb:DescribeDBInstances, output: {DBInstances: [*writer]}}]
      record: true
      expect: []
    - answers:
        - call: docdb:DescribeDBInstances
          output: {DBInstances: [{<<: *writer, PerformanceInsightsEnabled: true, PendingModifiedValues: {DBInstanceClass: db.r6g.large}}]}
        - call: docdb:ModifyDBInstance
          input: {EnablePerformanceInsights: false, ApplyImmediately: null, CertificateRotationRestart: null, DBInstanceClass: null}
          output: {}
      revert: true
      expect: [undeclared Instance.EnablePerformanceInsights]
    - answers:
        - call: docdb:DescribeDBInstances
          output: {DBInstances: [{<<: *writer, CACertificateIdentifier: rds-ca-ecc384-g1}]}
        - call: docdb:ModifyDBInstance
          input: {CACertificateIdentifier: rds-ca-rsa2048-g1, ApplyImmediately: true, CertificateRotationRestart: false, DBInstanceClass: null}
          output: {}
      revert: true
      expect: [undeclared Instance.CACertificateIdentifier]
    - answers:
        - call: docdb:DescribeDBInstances
          output: {DBInstances: [{<<: *writer, DBInstanceClass: db.r6g.large, PendingModifiedValues: {DBInstanceClass: db.r6g.xlarge}}]}
        - call: docdb:ModifyDBInstance
          input: {DBInstanceClass: db.t3.medium, ApplyImmediately: true, CACertificateIdentifier: null, PreferredMaintenanceWindow: null}
          output: {}
      revert: true
      expect: [declared Instance.DBInstanceClass]

- name: a parameter that Cloud Control leaves out of a DocDB DBClusterParameterGroup is compared by its effective value
  covers: [supplement AWS::DocDB::DBClusterParameterGroup]
  resources:
    Group: {type: AWS::DocDB::DBClusterParameterGroup, id: tuned, declared: {Parameters: {Timeout: "60", slow: "1"}}, live: {Parameters: {slow: "1"}}}
  steps:
    - answers: [{call: rds:DescribeDBClusterParameters, input: {DBClusterParameterGroupName: tuned}, output: {Parameters: [{ParameterName: timeout, ParameterValue: "60"}]}}]
      expect: []
    - answers: [{call: rds:DescribeDBClusterParameters, output: {Parameters: [{ParameterName: timeout, ParameterValue: "30"}]}}]
      expect: [declared Group.Parameters.Timeout]
    - answers: [{call: rds:DescribeDBClusterParameters, output: {Parameters: [{ParameterName: timeout}]}}]
      expect: [declared Group.Parameters.Timeout]
    - answers: [{call: rds:DescribeDBClusterParameters, error: AccessDenied}]
      expect: [skipped Group.Parameters]
