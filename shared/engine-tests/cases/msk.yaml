- name: server properties are compared as a properties file
  resources:
    Same:
      type: AWS::MSK::Configuration
      declared: {ServerProperties: 'num.partitions=3

    log.cleaner.threads=2'}
      live: {ServerProperties: 'log.cleaner.threads = 2

    num.partitions = 3'}
    Changed:
      type: AWS::MSK::Configuration
      declared: {ServerProperties: 'num.partitions=3

    log.cleaner.threads=2'}
      live: {ServerProperties: 'log.cleaner.threads=2

    num.partitions=4'}
  expect: [declared Changed.ServerProperties medium]
