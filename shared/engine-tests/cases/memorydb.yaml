- name: only a version of the same major release is quiet
  resources:
    Minor:
      type: AWS::MemoryDB::Cluster
      declared: {EngineVersion: '7.0'}
      live: {EngineVersion: '7.1'}
    Major:
      type: AWS::MemoryDB::Cluster
      declared: {EngineVersion: '7.0'}
      live: {EngineVersion: '8.0'}
  expect: [declared Major.EngineVersion medium]

- name: the leading -@all is implied, and a new grant is not
  resources:
    Same:
      type: AWS::MemoryDB::User
      declared: {AccessString: 'on ~cart:* +get'}
      live: {AccessString: 'on ~cart:* -@all +get'}
    Wider:
      type: AWS::MemoryDB::User
      declared: {AccessString: 'on ~cart:* +get'}
      live: {AccessString: 'on ~cart:* -@all +get +set'}
    Revoked:
      type: AWS::MemoryDB::User
      declared: {AccessString: 'on ~cart:* +get'}
      live: {AccessString: 'on ~cart:* +get -@all'}
  expect: [declared Wider.AccessString high, declared Revoked.AccessString high]
