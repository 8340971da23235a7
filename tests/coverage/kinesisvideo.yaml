- name: revert lengthens a stream's retention, and never shortens it
  covers: [writer AWS::KinesisVideo::Stream DataRetentionInHours, writer AWS::KinesisVideo::Stream StreamStorageConfiguration]
  resources:
    Door:
      type: AWS::KinesisVideo::Stream
      id: door
      declared: &door {DataRetentionInHours: 24, StreamStorageConfiguration: &warm {DefaultStorageTier: WARM}}
      live: {DataRetentionInHours: 2, StreamStorageConfiguration: {DefaultStorageTier: HOT}}
    Yard: {type: AWS::KinesisVideo::Stream, id: yard, declared: &day {DataRetentionInHours: 24}, live: {DataRetentionInHours: 48}}
  steps:
    - expect: [declared Door.DataRetentionInHours, declared Door.StreamStorageConfiguration.DefaultStorageTier, declared Yard.DataRetentionInHours]
    - answers:
        - {call: kinesisvideo:DescribeStream, output: {StreamInfo: {Version: v7, DataRetentionInHours: 2}}}
        - call: kinesisvideo:UpdateDataRetention
          input: {StreamName: door, CurrentVersion: v7, Operation: INCREASE_DATA_RETENTION, DataRetentionChangeInHours: 22}
          output: {}
        - {call: kinesisvideo:UpdateDataRetention, error: InvalidArgumentException}
        - {call: kinesisvideo:UpdateStreamStorageConfiguration, input: {StreamName: door, CurrentVersion: v7, StreamStorageConfiguration: *warm}, output: {}}
        - {call: kinesisvideo:UpdateStreamStorageConfiguration, error: InvalidArgumentException}
      revert: true
    - {resources: {Door: {live: *door}, Yard: {live: *day}}, expect: []}

- name: revert gives a channel's messages their default lifetime
  covers: [writer AWS::KinesisVideo::SignalingChannel MessageTtlSeconds]
  resources:
    Calls: {type: AWS::KinesisVideo::SignalingChannel, id: calls, live: {MessageTtlSeconds: 10}}
  steps:
    - expect: [potential Calls.MessageTtlSeconds]
    - answers:
        - call: kinesisvideo:DescribeSignalingChannel
          input: {ChannelName: calls}
          output: {ChannelInfo: {ChannelARN: &channel "arn:aws:kinesisvideo:${region}:${account}:channel/calls/1", Version: v3}}
        - call: kinesisvideo:UpdateSignalingChannel
          input: {ChannelARN: *channel, CurrentVersion: v3, SingleMasterConfiguration: &minute {MessageTtlSeconds: 60}}
          output: {}
        - {call: kinesisvideo:UpdateSignalingChannel, error: InvalidArgumentException}
      revert: true
    - {resources: {Calls: {live: *minute}}, expect: []}
