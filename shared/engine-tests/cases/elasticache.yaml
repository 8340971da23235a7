- name: the leading -@all is implied, and a new grant is not
  resources:
    Same:
      type: AWS::ElastiCache::User
      declared: {AccessString: 'on ~cart:* +get'}
      live: {AccessString: 'on ~cart:* -@all +get'}
    Wider:
      type: AWS::ElastiCache::User
      declared: {AccessString: 'on ~cart:* +get'}
      live: {AccessString: 'on ~cart:* -@all +get +set'}
    Revoked:
      type: AWS::ElastiCache::User
      declared: {AccessString: 'on ~cart:* +get'}
      live: {AccessString: 'on ~cart:* +get -@all'}
  expect: [declared Wider.AccessString high, declared Revoked.AccessString high]

- name: node counts follow from one another
  resources:
    Sharded:
      type: AWS::ElastiCache::ReplicationGroup
      declared: {NumNodeGroups: 3, ReplicasPerNodeGroup: 1}
      live: {NumNodeGroups: 3, ReplicasPerNodeGroup: 1, NumCacheClusters: 6, ClusterMode: enabled, AutomaticFailoverEnabled: true}
    Plain:
      type: AWS::ElastiCache::ReplicationGroup
      declared: {NumCacheClusters: 3}
      live: {NumCacheClusters: 3, ReplicasPerNodeGroup: 2, ClusterMode: disabled}
    Grown:
      type: AWS::ElastiCache::ReplicationGroup
      declared: {NumCacheClusters: 3}
      live: {NumCacheClusters: 3, ReplicasPerNodeGroup: 4}
  expect: [potential Grown.ReplicasPerNodeGroup medium]

- name: optional encryption in transit is reported
  resources:
    Strict:
      type: AWS::ElastiCache::ReplicationGroup
      declared: {TransitEncryptionEnabled: true}
      live: {TransitEncryptionEnabled: true, TransitEncryptionMode: required}
    Loose:
      type: AWS::ElastiCache::ReplicationGroup
      declared: {TransitEncryptionEnabled: true}
      live: {TransitEncryptionEnabled: true, TransitEncryptionMode: preferred}
  expect: [potential Loose.TransitEncryptionMode high]
