- name: only the parameters that were set or declared are compared
  covers: [reader AWS::ElastiCache::ParameterGroup]
  setup:
    - call: elasticache:CreateCacheParameterGroup
      input: {CacheParameterGroupName: "${unique}", CacheParameterGroupFamily: redis7, Description: Carts}
    - call: elasticache:ModifyCacheParameterGroup
      input: {CacheParameterGroupName: "${unique}", ParameterNameValues: [{ParameterName: timeout, ParameterValue: "300"}]}
  resources:
    Group:
      type: AWS::ElastiCache::ParameterGroup
      id: ${unique}
      declared:
        CacheParameterGroupFamily: redis7
        Description: Carts
        Properties: {timeout: "300", maxmemory-policy: volatile-lru}
  steps:
    - expect: []
    - calls:
        - call: elasticache:ModifyCacheParameterGroup
          input:
            CacheParameterGroupName: ${unique}
            ParameterNameValues:
              [{ParameterName: timeout, ParameterValue: "5"}, {ParameterName: tcp-keepalive, ParameterValue: "0"}]
      expect: [declared Group.Properties.timeout, potential Group.Properties.tcp-keepalive]
    - calls: [{call: elasticache:DeleteCacheParameterGroup, input: {CacheParameterGroupName: "${unique}"}}]
      expect: [deleted Group]

- name: a user's rights and way of signing in are compared
  covers: [supplement AWS::ElastiCache::User]
  setup:
    - call: elasticache:CreateUser
      input:
        <<: &user {UserId: "u${unique}", UserName: carts, Engine: redis}
        AccessString: &access on ~cart:* -@all +get
        Passwords: &passwords [sixteen-or-more-letters]
  resources:
    User:
      type: AWS::ElastiCache::User
      id: u${unique}
      declared: {<<: *user, AccessString: *access, Passwords: *passwords}
      live: *user
  steps:
    - expect: []
    - resources: {User: {declared: {<<: *user, AccessString: *access, AuthenticationMode: {Type: password, Passwords: *passwords}}}}
      calls: [{call: elasticache:ModifyUser, input: {UserId: "u${unique}", AccessString: on ~* +@all}}]
      expect: [declared User.AccessString]
    - answers: [{call: elasticache:DescribeUsers, output: {Users: [{AccessString: *access, Authentication: {Type: no-password}}]}}]
      expect: [declared User.AuthenticationMode.Type]
    - resources: {User: {declared: {<<: *user, AccessString: *access, NoPasswordRequired: true}}}
      expect: []

- name: a replication group's settings are read from a member
  covers: [supplement AWS::ElastiCache::ReplicationGroup]
  resources:
    Group:
      type: AWS::ElastiCache::ReplicationGroup
      id: carts
      declared:
        CacheParameterGroupName: tuned
        EngineVersion: 6.x
        NotificationTopicArn: &topic arn:aws:sns:${region}:${account}:news
        ReplicationGroupDescription: Carts
        SecurityGroupIds: [sg-0a1]
      live: {ReplicationGroupId: carts, ReplicationGroupDescription: Carts}
  answers:
    - {call: elasticache:DescribeReplicationGroups, output: {ReplicationGroups: [{MemberClusters: [carts-001, carts-002]}]}}
    - call: elasticache:DescribeCacheClusters
      input: {CacheClusterId: carts-001}
      output:
        CacheClusters:
          - &member
            CacheParameterGroup: {CacheParameterGroupName: global-datastore-0a1b}
            EngineVersion: 6.2.6
            NotificationConfiguration: {TopicArn: *topic, TopicStatus: active}
            PreferredMaintenanceWindow: thu:03:00-thu:04:00
            SecurityGroups: [{SecurityGroupId: sg-0a1, Status: active}]
  steps:
    - expect: []
    - answers:
        - call: elasticache:DescribeCacheClusters
          output:
            CacheClusters:
              - <<: *member
                CacheParameterGroup: {CacheParameterGroupName: default.redis7}
                EngineVersion: 7.1.0
                NotificationConfiguration: {TopicArn: *topic, TopicStatus: inactive}
                SecurityGroups: [{SecurityGroupId: sg-0b2, Status: active}]
      expect:
        - declared Group.CacheParameterGroupName
        - declared Group.EngineVersion
        - declared Group.NotificationTopicArn
        - declared Group.SecurityGroupIds
    # With no member there is nothing to compare, and no other group's cluster stands in.
    - answers: [{call: elasticache:DescribeReplicationGroups, output: {ReplicationGroups: [{MemberClusters: []}]}}]
      expect:
        - skipped Group.CacheParameterGroupName
        - skipped Group.EngineVersion
        - skipped Group.NotificationTopicArn
        - skipped Group.PreferredMaintenanceWindow
        - skipped Group.SecurityGroupIds

- name: parameters are set again or reset, and tags put back
  covers: [writer AWS::ElastiCache::ParameterGroup Properties, writer AWS::ElastiCache::ParameterGroup Tags]
  setup:
    - as: made
      call: elasticache:CreateCacheParameterGroup
      input: {<<: &group {CacheParameterGroupFamily: redis7, Description: Carts}, CacheParameterGroupName: "${unique}"}
    - call: elasticache:ModifyCacheParameterGroup
      input: {CacheParameterGroupName: "${unique}", ParameterNameValues: [{ParameterName: timeout, ParameterValue: "300"}]}
    - {call: elasticache:AddTagsToResource, input: {ResourceName: &arn "${made.CacheParameterGroup.ARN}", Tags: &team [{Key: team, Value: shop}]}}
  resources:
    Group: {type: AWS::ElastiCache::ParameterGroup, id: "${unique}", declared: {<<: *group, Properties: {timeout: 300}, Tags: *team}}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: elasticache:ModifyCacheParameterGroup
          input:
            CacheParameterGroupName: ${unique}
            ParameterNameValues:
              [{ParameterName: timeout, ParameterValue: "5"}, {ParameterName: tcp-keepalive, ParameterValue: "0"}]
        - {call: elasticache:AddTagsToResource, input: {ResourceName: *arn, Tags: [{Key: team, Value: other}, {Key: by, Value: hand}]}}
      expect:
        - declared Group.Properties.timeout
        - declared Group.Tags
        - undeclared Group.Properties.tcp-keepalive
        - undeclared Group.Tags[by]
    - {revert: true, expect: []}

# ministack accepts any name, and any number of them.
- name: parameters are set twenty at a time
  covers: [writer AWS::ElastiCache::ParameterGroup Properties]
  setup:
    - {call: elasticache:CreateCacheParameterGroup, input: {<<: *group, CacheParameterGroupName: "${unique}"}}
    - call: elasticache:ModifyCacheParameterGroup
      input:
        CacheParameterGroupName: ${unique}
        ParameterNameValues:
          - &changed {ParameterName: a, ParameterValue: "2"}
          - {<<: *changed, ParameterName: b}
          - {<<: *changed, ParameterName: c}
          - {<<: *changed, ParameterName: d}
          - {<<: *changed, ParameterName: e}
          - {<<: *changed, ParameterName: f}
          - {<<: *changed, ParameterName: g}
          - {<<: *changed, ParameterName: h}
          - {<<: *changed, ParameterName: i}
          - {<<: *changed, ParameterName: j}
          - {<<: *changed, ParameterName: k}
          - {<<: *changed, ParameterName: l}
          - {<<: *changed, ParameterName: m}
          - {<<: *changed, ParameterName: o}
          - {<<: *changed, ParameterName: p}
          - {<<: *changed, ParameterName: q}
          - {<<: *changed, ParameterName: r}
          - {<<: *changed, ParameterName: s}
          - {<<: *changed, ParameterName: t}
          - {<<: *changed, ParameterName: u}
          - {<<: *changed, ParameterName: v}
  answers: [{call: elasticache:ModifyCacheParameterGroup, containing: ParameterNameValue.21., error: InvalidParameterValue}]
  resources:
    Group:
      type: AWS::ElastiCache::ParameterGroup
      id: ${unique}
      declared:
        <<: *group
        Properties: {a: 1, b: 1, c: 1, d: 1, e: 1, f: 1, g: 1, h: 1, i: 1, j: 1, k: 1, l: 1, m: 1, o: 1, p: 1, q: 1, r: 1, s: 1, t: 1, u: 1, v: 1}
  steps:
    - {revert: true, expect: []}
    - calls:
        - call: elasticache:ModifyCacheParameterGroup
          input: {CacheParameterGroupName: "${unique}", ParameterNameValues: [{ParameterName: v, ParameterValue: "2"}]}
      expect: [declared Group.Properties.v]
