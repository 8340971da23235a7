- name: a broker upgrades itself unless that is switched off
  resources:
    Managed: {type: AWS::AmazonMQ::Broker, declared: {EngineVersion: 5.17.2}, live: {EngineVersion: 5.17.6}}
    Pinned:
      type: AWS::AmazonMQ::Broker
      declared: {EngineVersion: 5.17.2, AutoMinorVersionUpgrade: false}
      live: {EngineVersion: 5.17.6, AutoMinorVersionUpgrade: false}
  expect: [declared Pinned.EngineVersion medium]
