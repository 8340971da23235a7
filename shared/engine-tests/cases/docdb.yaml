- name: only a version of the same major release is quiet
  resources:
    Minor:
      type: AWS::DocDB::DBCluster
      declared: {EngineVersion: '4.0'}
      live: {EngineVersion: 4.0.0}
    Major:
      type: AWS::DocDB::DBCluster
      declared: {EngineVersion: '4.0'}
      live: {EngineVersion: 5.0.0}
  expect: [declared Major.EngineVersion medium]
