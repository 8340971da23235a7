- name: a plain S3 destination comes back as an extended one
  resources:
    Same:
      type: AWS::KinesisFirehose::DeliveryStream
      declared: {S3DestinationConfiguration: {BucketARN: 'arn:aws:s3:::clicks'}}
      live: {ExtendedS3DestinationConfiguration: {BucketARN: 'arn:aws:s3:::clicks', CompressionFormat: UNCOMPRESSED}}
    Moved:
      type: AWS::KinesisFirehose::DeliveryStream
      declared: {S3DestinationConfiguration: {BucketARN: 'arn:aws:s3:::clicks'}}
      live: {ExtendedS3DestinationConfiguration: {BucketARN: 'arn:aws:s3:::elsewhere', CompressionFormat: UNCOMPRESSED}}
    Zipped:
      type: AWS::KinesisFirehose::DeliveryStream
      declared: {S3DestinationConfiguration: {BucketARN: 'arn:aws:s3:::clicks'}}
      live: {ExtendedS3DestinationConfiguration: {BucketARN: 'arn:aws:s3:::clicks', CompressionFormat: GZIP}}
  expect: [declared Moved.S3DestinationConfiguration.BucketARN medium, potential Zipped.ExtendedS3DestinationConfiguration.CompressionFormat medium]

- name: format conversion raises the default buffer
  resources:
    Parquet:
      type: AWS::KinesisFirehose::DeliveryStream
      declared: {ExtendedS3DestinationConfiguration: {DataFormatConversionConfiguration: {Enabled: true}}}
      live: {ExtendedS3DestinationConfiguration: {DataFormatConversionConfiguration: {Enabled: true}, BufferingHints: {SizeInMBs: 128}}}
    Raw:
      type: AWS::KinesisFirehose::DeliveryStream
      declared: {ExtendedS3DestinationConfiguration: {DataFormatConversionConfiguration: {Enabled: false}}}
      live: {ExtendedS3DestinationConfiguration: {DataFormatConversionConfiguration: {Enabled: false}, BufferingHints: {SizeInMBs: 128}}}
  expect: [potential Raw.ExtendedS3DestinationConfiguration.BufferingHints medium]
