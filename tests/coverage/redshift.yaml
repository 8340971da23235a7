- name: a parameter that Cloud Control leaves out is compared by its effective value
  covers: [supplement AWS::Redshift::ClusterParameterGroup]
  resources:
    Group:
      type: AWS::Redshift::ClusterParameterGroup
      id: tuned
      declared: {Parameters: [&ssl {ParameterName: require_ssl, ParameterValue: "true"}]}
      live: {Parameters: []}
  steps:
    - answers: [{call: redshift:DescribeClusterParameters, output: {Parameters: [*ssl, {ParameterName: other, ParameterValue: "1"}]}}]
      expect: []
    - answers: [{call: redshift:DescribeClusterParameters, output: {Parameters: [{ParameterName: require_ssl, ParameterValue: "false"}]}}]
      expect: [declared Group.Parameters]
