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
