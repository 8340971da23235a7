# ministack has the call, but spells the answer's members in another case than MSK does.
- name: a configuration is compared with its latest revision
  covers: [supplement AWS::MSK::Configuration]
  resources:
    Brokers:
      type: AWS::MSK::Configuration
      id: arn:aws:kafka:${region}:${account}:configuration/brokers/0a1b2c3d-2
      declared: {Name: brokers, ServerProperties: "num.partitions = 3\nlog.retention.hours = 168"}
      live: {Name: brokers, LatestRevision: {Revision: 1}}
  answers:
    - call: kafka:DescribeConfigurationRevision
      containing: revisions/1
      output: {ServerProperties: "log.retention.hours=168\nnum.partitions=3\n"}
    - call: kafka:DescribeConfigurationRevision
      containing: revisions/2
      output: {ServerProperties: "log.retention.hours=1\nnum.partitions=3\n"}
  steps:
    - expect: []
    - resources: {Brokers: {live: {Name: brokers, LatestRevision: {Revision: 2}}}}
      expect: [declared Brokers.ServerProperties]

- name: revert makes a revision with the declared properties
  covers: [writer AWS::MSK::Configuration ServerProperties]
  resources:
    Brokers:
      type: AWS::MSK::Configuration
      id: &brokers arn:aws:kafka:${region}:${account}:configuration/brokers/0a1b2c3d-2
      declared: {Name: brokers, Description: shop, ServerProperties: &properties "num.partitions = 3\nlog.retention.hours = 168"}
      live: {Name: brokers, Description: shop, LatestRevision: {Revision: 2}}
  steps:
    - answers: [{call: kafka:DescribeConfigurationRevision, output: {ServerProperties: "num.partitions=1\n"}}]
      expect: [declared Brokers.ServerProperties]
    - answers:
        - call: kafka:UpdateConfiguration
          input: {Arn: *brokers, Description: shop, ServerProperties: bnVtLnBhcnRpdGlvbnMgPSAzCmxvZy5yZXRlbnRpb24uaG91cnMgPSAxNjg=}
          output: {}
        - {call: kafka:UpdateConfiguration, error: BadRequestException}
      revert: true
    - answers: [{call: kafka:DescribeConfigurationRevision, output: {ServerProperties: *properties}}]
      expect: []
