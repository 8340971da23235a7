- name: zone relocation is on by default for RA3 nodes
  resources:
    Plain:
      type: AWS::Redshift::Cluster
      declared: {NodeType: ra3.xlplus}
      live: {NodeType: ra3.xlplus, AvailabilityZoneRelocationStatus: enabled}
    Dense:
      type: AWS::Redshift::Cluster
      declared: {NodeType: dc2.large}
      live: {NodeType: dc2.large, AvailabilityZoneRelocationStatus: disabled}
    Pinned:
      type: AWS::Redshift::Cluster
      declared: {NodeType: ra3.xlplus}
      live: {NodeType: ra3.xlplus, AvailabilityZoneRelocationStatus: disabled}
  expect: [potential Pinned.AvailabilityZoneRelocationStatus medium]

- name: a cluster changes its zone by itself only with relocation on
  resources:
    Relocated:
      type: AWS::Redshift::Cluster
      declared: {NodeType: ra3.large}
      recorded: {NodeType: ra3.large, AvailabilityZoneRelocationStatus: enabled, AvailabilityZone: eu-west-1a}
      live: {NodeType: ra3.large, AvailabilityZoneRelocationStatus: enabled, AvailabilityZone: eu-west-1b}
    Fixed: {type: AWS::Redshift::Cluster, recorded: {AvailabilityZone: eu-west-1a}, live: {AvailabilityZone: eu-west-1b}}
  expect: [undeclared Fixed.AvailabilityZone medium]

- name: a missing parameter is drift only if its declared value is known not to be the default
  resources:
    Group:
      type: AWS::Redshift::ClusterParameterGroup
      declared:
        ParameterGroupFamily: redshift-1.0
        Parameters:
          - {ParameterName: require_ssl, ParameterValue: "true"}
          - {ParameterName: enable_user_activity_logging, ParameterValue: "false"}
          - {ParameterName: statement_timeout, ParameterValue: "0"}
          - &path {ParameterName: search_path, ParameterValue: shop}
      live: {ParameterGroupFamily: redshift-1.0, Parameters: [*path]}
  expect: [declared Group.Parameters high]

- name: a missing parameter that may be at its default is no drift
  resources:
    Group:
      type: AWS::Redshift::ClusterParameterGroup
      declared:
        ParameterGroupFamily: redshift-2.0
        Parameters:
          - {ParameterName: require_ssl, ParameterValue: "true"}
          - {ParameterName: enable_user_activity_logging, ParameterValue: "false"}
          - *path
      live: {ParameterGroupFamily: redshift-2.0, Parameters: [*path]}
  expect: []
