- name: only an on-demand stream moves its own shards
  resources:
    Elastic:
      type: AWS::Kinesis::Stream
      declared: {StreamModeDetails: {StreamMode: ON_DEMAND}}
      recorded: {StreamModeDetails: {StreamMode: ON_DEMAND}, ShardCount: 4}
      live: {StreamModeDetails: {StreamMode: ON_DEMAND}, ShardCount: 16}
    Fixed:
      type: AWS::Kinesis::Stream
      declared: {ShardCount: 2}
      live: {ShardCount: 16}
  expect: [declared Fixed.ShardCount medium]

- name: ALL stands for every shard metric
  resources:
    Every:
      type: AWS::Kinesis::Stream
      declared: {DesiredShardLevelMetrics: [ALL]}
      live: {DesiredShardLevelMetrics: [OutgoingBytes, OutgoingRecords, IncomingBytes, IncomingRecords, IteratorAgeMilliseconds, ReadProvisionedThroughputExceeded, WriteProvisionedThroughputExceeded]}
    Fewer:
      type: AWS::Kinesis::Stream
      declared: {DesiredShardLevelMetrics: [ALL]}
      live: {DesiredShardLevelMetrics: [IncomingBytes]}
  expect: [declared Fewer.DesiredShardLevelMetrics medium]
