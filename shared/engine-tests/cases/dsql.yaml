- name: a cluster is its own peer, and no other is added
  resources:
    Alone:
      type: AWS::DSQL::Cluster
      declared: &witness {MultiRegionProperties: {WitnessRegion: eu-west-3}}
      live: {MultiRegionProperties: {WitnessRegion: eu-west-3, Clusters: ["arn:aws:dsql:eu-west-1:111122223333:cluster/alone"]}}
    Peered:
      type: AWS::DSQL::Cluster
      declared: *witness
      live: {MultiRegionProperties: {WitnessRegion: eu-west-3, Clusters: ["arn:aws:dsql:eu-west-2:111122223333:cluster/other"]}}
  expect: [potential Peered.MultiRegionProperties.Clusters high]
