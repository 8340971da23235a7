- name: an instance put in a cluster by hand is added, and those that AWS makes are not
  covers: [children AWS::RDS::DBCluster AWS::RDS::DBInstance]
  resources:
    Aurora: {type: AWS::RDS::DBCluster, id: orders, declared: &aurora {Engine: aurora-mysql}, live: *aurora}
    MultiAz: {type: AWS::RDS::DBCluster, id: stock, declared: &postgres {Engine: postgres}, live: *postgres}
    Writer:
      type: AWS::RDS::DBInstance
      id: Writer
      declared: &member {DBClusterIdentifier: orders, DBInstanceClass: db.r6g.large, Engine: aurora-mysql}
      live: *member
  models: [{type: AWS::RDS::DBInstance, identifier: extra, live: *member}]
  answers:
    - call: rds:DescribeDBInstances
      output: &own
        DBInstances:
          - {<<: *member, DBInstanceIdentifier: writer}
          - {<<: *member, DBInstanceIdentifier: application-autoscaling-0a1b2c3d}
          - {DBClusterIdentifier: stock, DBInstanceIdentifier: stock-instance-1, Engine: postgres}
  steps:
    - {record: true, expect: []}
    - answers: [{call: rds:DescribeDBInstances, pages: [*own, {DBInstances: [{<<: *member, DBInstanceIdentifier: extra}]}]}]
      expect: [added Aurora AWS::RDS::DBInstance]
    - stacks: {readers: {resources: {Reader: {type: AWS::RDS::DBInstance, id: extra, declared: *member}}}}
      expect: []

- name: a parameter that Cloud Control leaves out of a RDS DBParameterGroup is compared by its effective value
  covers: [supplement AWS::RDS::DBParameterGroup]
  resources:
    Group: {type: AWS::RDS::DBParameterGroup, id: tuned, declared: {Parameters: {Timeout: "60", slow: "1"}}, live: {Parameters: {slow: "1"}}}
  steps:
    - answers: [{call: rds:DescribeDBParameters, input: {DBParameterGroupName: tuned}, output: {Parameters: [{ParameterName: timeout, ParameterValue: "60"}]}}]
      expect: []
    - answers: [{call: rds:DescribeDBParameters, output: {Parameters: [{ParameterName: timeout, ParameterValue: "30"}]}}]
      expect: [declared Group.Parameters.Timeout]
    - answers: [{call: rds:DescribeDBParameters, output: {Parameters: [{ParameterName: timeout}]}}]
      expect: [declared Group.Parameters.Timeout]
    - answers: [{call: rds:DescribeDBParameters, error: AccessDenied}]
      expect: [skipped Group.Parameters]

- name: a parameter that Cloud Control leaves out of a RDS DBClusterParameterGroup is compared by its effective value
  covers: [supplement AWS::RDS::DBClusterParameterGroup]
  resources:
    Group: {type: AWS::RDS::DBClusterParameterGroup, id: tuned, declared: {Parameters: {Timeout: "60", slow: "1"}}, live: {Parameters: {slow: "1"}}}
  steps:
    - answers: [{call: rds:DescribeDBClusterParameters, input: {DBClusterParameterGroupName: tuned}, output: {Parameters: [{ParameterName: timeout, ParameterValue: "60"}]}}]
      expect: []
    - answers: [{call: rds:DescribeDBClusterParameters, output: {Parameters: [{ParameterName: timeout, ParameterValue: "30"}]}}]
      expect: [declared Group.Parameters.Timeout]
    - answers: [{call: rds:DescribeDBClusterParameters, output: {Parameters: [{ParameterName: timeout}]}}]
      expect: [declared Group.Parameters.Timeout]
    - answers: [{call: rds:DescribeDBClusterParameters, error: AccessDenied}]
      expect: [skipped Group.Parameters]
