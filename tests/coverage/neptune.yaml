- name: a parameter that Cloud Control leaves out of a Neptune DBParameterGroup is compared by its effective value
  covers: [supplement AWS::Neptune::DBParameterGroup]
  resources:
    Group: {type: AWS::Neptune::DBParameterGroup, id: tuned, declared: {Parameters: {Timeout: "60", slow: "1"}}, live: {Parameters: {slow: "1"}}}
  steps:
    - answers: [{call: rds:DescribeDBParameters, input: {DBParameterGroupName: tuned}, output: {Parameters: [{ParameterName: timeout, ParameterValue: "60"}]}}]
      expect: []
    - answers: [{call: rds:DescribeDBParameters, output: {Parameters: [{ParameterName: timeout, ParameterValue: "30"}]}}]
      expect: [declared Group.Parameters.Timeout]
    - answers: [{call: rds:DescribeDBParameters, output: {Parameters: [{ParameterName: timeout}]}}]
      expect: [declared Group.Parameters.Timeout]
    - answers: [{call: rds:DescribeDBParameters, error: AccessDenied}]
      expect: [skipped Group.Parameters]

- name: a parameter that Cloud Control leaves out of a Neptune DBClusterParameterGroup is compared by its effective value
  covers: [supplement AWS::Neptune::DBClusterParameterGroup]
  resources:
    Group: {type: AWS::Neptune::DBClusterParameterGroup, id: tuned, declared: {Parameters: {Timeout: "60", slow: "1"}}, live: {Parameters: {slow: "1"}}}
  steps:
    - answers: [{call: rds:DescribeDBClusterParameters, input: {DBClusterParameterGroupName: tuned}, output: {Parameters: [{ParameterName: timeout, ParameterValue: "60"}]}}]
      expect: []
    - answers: [{call: rds:DescribeDBClusterParameters, output: {Parameters: [{ParameterName: timeout, ParameterValue: "30"}]}}]
      expect: [declared Group.Parameters.Timeout]
    - answers: [{call: rds:DescribeDBClusterParameters, output: {Parameters: [{ParameterName: timeout}]}}]
      expect: [declared Group.Parameters.Timeout]
    - answers: [{call: rds:DescribeDBClusterParameters, error: AccessDenied}]
      expect: [skipped Group.Parameters]
