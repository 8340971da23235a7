- name: only a version of the same major release is quiet
  resources:
    Minor:
      type: AWS::DMS::ReplicationInstance
      declared: {EngineVersion: 3.5.2}
      live: {EngineVersion: 3.5.4}
    Major:
      type: AWS::DMS::ReplicationInstance
      declared: {EngineVersion: 3.5.2}
      live: {EngineVersion: 3.6.1}
  expect: [declared Major.EngineVersion medium]

- name: task settings come back with every default filled in
  resources:
    Plain:
      type: AWS::DMS::ReplicationTask
      declared: {ReplicationTaskSettings: '{"Logging": {"EnableLogging": true}}'}
      live: {ReplicationTaskSettings: '{"Logging": {"EnableLogging": true, "LogComponents": [{"Id": "SORTER", "Severity": "LOGGER_SEVERITY_DEFAULT"}]}, "FullLoadSettings": {"CommitRate": 10000}}'}
    Tuned:
      type: AWS::DMS::ReplicationTask
      declared: {ReplicationTaskSettings: '{"Logging": {"EnableLogging": true}}'}
      live: {ReplicationTaskSettings: '{"Logging": {"EnableLogging": true, "LogComponents": [{"Id": "SORTER", "Severity": "LOGGER_SEVERITY_DEFAULT"}]}, "FullLoadSettings": {"CommitRate": 500}}'}
  expect: [declared Tuned.ReplicationTaskSettings medium]
