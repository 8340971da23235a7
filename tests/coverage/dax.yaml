- name: a cluster and its groups are read from DAX
  covers: [reader AWS::DAX::Cluster, reader AWS::DAX::ParameterGroup, reader AWS::DAX::SubnetGroup]
  resources:
    Cluster:
      type: AWS::DAX::Cluster
      id: carts
      declared:
        ClusterName: Carts
        IAMRoleARN: &role arn:aws:iam::${account}:role/dax
        NodeType: dax.t3.small
        ReplicationFactor: 2
        SSESpecification: {SSEEnabled: true}
        SecurityGroupIds: [sg-0a1]
        Tags: {team: shop}
    Parameters: {type: AWS::DAX::ParameterGroup, id: ttl, declared: {ParameterNameValues: {query-ttl-millis: "1000"}}}
    Subnets: {type: AWS::DAX::SubnetGroup, id: private, declared: {SubnetIds: [subnet-0a1]}}
  answers:
    - call: dax:DescribeClusters
      input: {ClusterNames: [carts]}
      output:
        Clusters:
          - &cluster
            ClusterName: carts
            ClusterArn: &arn arn:aws:dax:${region}:${account}:cache/carts
            ClusterDiscoveryEndpoint: {Address: carts.example, Port: 8111, URL: "dax://carts.example"}
            ClusterEndpointEncryptionType: NONE
            IamRoleArn: *role
            NetworkType: ipv4
            NodeType: dax.t3.small
            Nodes: [{AvailabilityZone: "${region}a"}, {AvailabilityZone: "${region}b"}]
            ParameterGroup: {ParameterGroupName: default.dax1.0}
            PreferredMaintenanceWindow: sat:05:00-sat:06:00
            SSEDescription: {Status: ENABLED}
            SecurityGroups: [{SecurityGroupIdentifier: sg-0a1, Status: active}]
            Status: available
            SubnetGroup: default
            TotalNodes: 2
    - {call: dax:ListTags, pages: [{Tags: []}, {Tags: [{Key: team, Value: shop}]}]}
    - {call: dax:DescribeParameterGroups, output: {ParameterGroups: [{ParameterGroupName: ttl, Description: " "}]}}
    - call: dax:DescribeParameters
      pages:
        - Parameters: [&query {ParameterName: query-ttl-millis, ParameterValue: "1000"}]
        - Parameters: [{ParameterName: record-ttl-millis, ParameterValue: "300000"}]
    - call: dax:DescribeSubnetGroups
      output: {SubnetGroups: [{SubnetGroupName: private, VpcId: vpc-0a1, Subnets: [{SubnetIdentifier: subnet-0a1}]}]}
  steps:
    - expect: []
    - resources: {Cluster: {id: *arn}}
      answers:
        - call: dax:DescribeClusters
          input: {ClusterNames: [carts]}
          output:
            Clusters:
              - <<: *cluster
                TotalNodes: 3
                NotificationConfiguration: {TopicArn: "arn:aws:sns:${region}:${account}:news", TopicStatus: active}
        - call: dax:DescribeParameters
          output: {Parameters: [*query, {ParameterName: record-ttl-millis, ParameterValue: "5"}]}
        - call: dax:DescribeSubnetGroups
          output: {SubnetGroups: [{SubnetGroupName: private, Subnets: [{SubnetIdentifier: subnet-0b2}]}]}
      expect:
        - declared Cluster.ReplicationFactor
        - potential Cluster.NotificationTopicARN
        - potential Parameters.ParameterNameValues.record-ttl-millis
        - declared Subnets.SubnetIds
    - answers:
        - {call: dax:DescribeClusters, error: ClusterNotFoundFault}
        - {call: dax:DescribeParameterGroups, error: ParameterGroupNotFoundFault}
        - {call: dax:DescribeSubnetGroups, error: SubnetGroupNotFoundFault}
      expect: [deleted Cluster, deleted Parameters, deleted Subnets]

- name: revert keeps a cluster's security groups, and turns off a topic
  covers: [writer AWS::DAX::Cluster Description]
  empty: [dax:ListTags]
  resources:
    Cluster:
      type: AWS::DAX::Cluster
      id: carts
      declared: {IAMRoleARN: *role, NodeType: dax.t3.small, ReplicationFactor: 2, SSESpecification: {SSEEnabled: true}, SecurityGroupIds: [sg-0a1]}
  steps:
    - answers:
        - call: dax:DescribeClusters
          output:
            Clusters:
              - <<: *cluster
                NotificationConfiguration: {TopicArn: "arn:aws:sns:${region}:${account}:other", TopicStatus: active}
                ParameterGroup: {ParameterGroupName: lax}
      expect: [potential Cluster.NotificationTopicARN, potential Cluster.ParameterGroupName]
    - answers:
        - call: dax:UpdateCluster
          input: {ClusterName: carts, NotificationTopicStatus: inactive, ParameterGroupName: default.dax1.0, SecurityGroupIds: [sg-0a1], Description: null}
          output: {}
        - {call: dax:UpdateCluster, error: InvalidParameterValueException}
      revert: true
    - answers: [{call: dax:DescribeClusters, output: {Clusters: [*cluster]}}]
      expect: []

- name: revert gives a parameter its declared value or its default
  covers: [writer AWS::DAX::ParameterGroup ParameterNameValues]
  resources:
    Group: {type: AWS::DAX::ParameterGroup, id: ttl, declared: {ParameterNameValues: {query-ttl-millis: "1000"}}}
  answers: [{call: dax:DescribeParameterGroups, output: {ParameterGroups: [{ParameterGroupName: ttl}]}}]
  steps:
    - answers:
        - call: dax:DescribeParameters
          output: {Parameters: [{<<: *query, ParameterValue: "1"}, {ParameterName: record-ttl-millis, ParameterValue: "2"}]}
      expect: [declared Group.ParameterNameValues.query-ttl-millis, potential Group.ParameterNameValues.record-ttl-millis]
    - answers:
        - call: dax:UpdateParameterGroup
          input: {ParameterGroupName: ttl, ParameterNameValues: &restored [*query, {ParameterName: record-ttl-millis, ParameterValue: "300000"}]}
          output: {}
        - {call: dax:UpdateParameterGroup, error: InvalidParameterValueException}
      revert: true
    - answers: [{call: dax:DescribeParameters, output: {Parameters: *restored}}]
      expect: []
