- name: only a version of the same major release is quiet
  resources:
    Minor:
      type: AWS::Neptune::DBCluster
      declared: {EngineVersion: 1.2.1.0}
      live: {EngineVersion: 1.2.1.2}
    Major:
      type: AWS::Neptune::DBCluster
      declared: {EngineVersion: 1.2.1.0}
      live: {EngineVersion: 1.3.0.0}
  expect: [declared Major.EngineVersion medium]
