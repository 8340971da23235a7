- name: a user's rights and a group's parameters are compared
  covers: [supplement AWS::MemoryDB::User, supplement AWS::MemoryDB::ParameterGroup]
  resources:
    User:
      type: AWS::MemoryDB::User
      id: carts
      declared:
        AccessString: on ~cart:* +get
        AuthenticationMode: {Type: password, Passwords: [sixteen-or-more-letters]}
        UserName: carts
      live: {UserName: carts}
    Group:
      type: AWS::MemoryDB::ParameterGroup
      id: tuned
      declared:
        <<: &group {ParameterGroupName: tuned, Family: memorydb_redis7}
        Parameters: {timeout: 300, maxmemory-policy: noeviction}
      live: *group
  answers:
    - call: memorydb:DescribeUsers
      output: {Users: [{AccessString: "on ~cart:* -@all +get", Authentication: {Type: password, PasswordCount: 1}}]}
    - call: memorydb:DescribeParameterGroups
      pages:
        - ParameterGroups: [{Name: default.memorydb-redis6, Family: memorydb_redis6}, {Name: tuned, Family: memorydb_redis7}]
        - ParameterGroups:
            - {Name: default.memorydb-redis7.search, Family: memorydb_redis7}
            - {Name: default.memorydb-redis7, Family: memorydb_redis7}
    - call: memorydb:DescribeParameters
      input: {ParameterGroupName: default.memorydb-redis7}
      pages:
        - Parameters: [&unset {Name: timeout, Value: "0"}]
        - &usual
          Parameters:
            [&policy {Name: maxmemory-policy, Value: noeviction}, {Name: tcp-keepalive, Value: "300"}, {Name: notify-keyspace-events}]
    - call: memorydb:DescribeParameters
      input: {ParameterGroupName: tuned}
      pages: [{Parameters: [{Name: timeout, Value: "300"}]}, *usual]
  steps:
    - expect: []
    - answers:
        - {call: memorydb:DescribeUsers, output: {Users: [{AccessString: on ~* +@all, Authentication: {Type: iam}}]}}
        - call: memorydb:DescribeParameters
          input: {ParameterGroupName: tuned}
          output: {Parameters: [*unset, *policy, {Name: tcp-keepalive, Value: "0"}]}
      expect:
        - declared User.AccessString
        - declared User.AuthenticationMode.Type
        - declared Group.Parameters.timeout
        - potential Group.Parameters.tcp-keepalive

- name: revert sets a declared parameter and resets another
  covers: [writer AWS::MemoryDB::ParameterGroup Parameters]
  resources:
    Group: {type: AWS::MemoryDB::ParameterGroup, id: tuned, declared: {<<: *group, Parameters: {timeout: 300}}, live: *group}
  answers:
    - {call: memorydb:DescribeParameterGroups, output: {ParameterGroups: [{Name: default.memorydb-redis7, Family: memorydb_redis7}]}}
    - {call: memorydb:DescribeParameters, output: {Parameters: [*unset, *policy]}}
  steps:
    - answers:
        - call: memorydb:DescribeParameters
          input: &tuned {ParameterGroupName: tuned}
          output: {Parameters: [*unset, {<<: *policy, Value: allkeys-lru}]}
      expect: [declared Group.Parameters.timeout, potential Group.Parameters.maxmemory-policy]
    - answers:
        - {call: memorydb:ResetParameterGroup, input: {<<: *tuned, AllParameters: false, ParameterNames: [maxmemory-policy]}, output: {}}
        - {call: memorydb:ResetParameterGroup, error: InvalidParameterValueException}
        - {call: memorydb:UpdateParameterGroup, input: {<<: *tuned, ParameterNameValues: [{ParameterName: timeout, ParameterValue: "300"}]}, output: {}}
        - {call: memorydb:UpdateParameterGroup, error: InvalidParameterValueException}
      revert: true
    - answers: [{call: memorydb:DescribeParameters, input: *tuned, output: {Parameters: [{Name: timeout, Value: "300"}, *policy]}}]
      expect: []
