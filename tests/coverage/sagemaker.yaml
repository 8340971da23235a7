- name: an endpoint configuration and a monitoring schedule are compared with SageMaker's
  covers: [reader AWS::SageMaker::EndpointConfig, reader AWS::SageMaker::MonitoringSchedule]
  resources:
    Config:
      type: AWS::SageMaker::EndpointConfig
      id: &config arn:aws:sagemaker:${region}:${account}:endpoint-config/shop
      declared:
        EndpointConfigName: Shop
        ProductionVariants: [&variant {VariantName: All, ModelName: shop, InitialInstanceCount: 1, InstanceType: ml.m5.large}]
        Tags: [&tag {Key: team, Value: shop}]
    Schedule:
      type: AWS::SageMaker::MonitoringSchedule
      id: &schedule arn:aws:sagemaker:${region}:${account}:monitoring-schedule/nightly
      declared:
        MonitoringScheduleName: nightly
        MonitoringScheduleConfig:
          ScheduleConfig: &nightly {ScheduleExpression: cron(0 23 ? * * *)}
          MonitoringJobDefinition: {MonitoringInputs: [{BatchTransformInput: {LocalPath: /in, DatasetFormat: {Parquet: true}}}]}
        Tags: [*tag]
  answers:
    - {call: sagemaker:ListTags, pages: [{Tags: []}, {Tags: [*tag]}]}
    - call: sagemaker:DescribeEndpointConfig
      input: {EndpointConfigName: Shop}
      output: &read
        EndpointConfigName: Shop
        EndpointConfigArn: *config
        ProductionVariants: [{<<: *variant, InitialVariantWeight: 1, VolumeSizeInGB: 4}]
        EnableNetworkIsolation: false
        CreationTime: 1767225600
    - call: sagemaker:DescribeMonitoringSchedule
      input: {MonitoringScheduleName: nightly}
      output: &running
        MonitoringScheduleArn: *schedule
        MonitoringScheduleName: nightly
        MonitoringScheduleStatus: Scheduled
        CreationTime: 1767225600
        LastMonitoringExecutionSummary: {MonitoringExecutionStatus: Failed, ScheduledTime: 1767225600}
        MonitoringScheduleConfig:
          MonitoringType: DataQuality
          ScheduleConfig: *nightly
          MonitoringJobDefinition:
            StoppingCondition: {MaxRuntimeInSeconds: 3600}
            MonitoringInputs:
              - BatchTransformInput: {LocalPath: /in, DatasetFormat: {Parquet: {}}, S3InputMode: File, S3DataDistributionType: FullyReplicated}
  steps:
    - expect: []
    - answers:
        - {call: sagemaker:DescribeEndpointConfig, output: {<<: *read, ProductionVariants: [{<<: *variant, ModelName: other}]}}
        - {call: sagemaker:DescribeMonitoringSchedule, output: {<<: *running, MonitoringScheduleStatus: Stopped}}
      expect: [declared Config.ProductionVariants.0.ModelName, potential Schedule.MonitoringScheduleStatus]
    - answers:
        - {call: sagemaker:DescribeEndpointConfig, error: ValidationException, message: Could not find endpoint configuration "Shop".}
        - {call: sagemaker:DescribeMonitoringSchedule, error: ResourceNotFound}
      expect: [deleted Config, deleted Schedule]

- name: revert keeps what a schedule's schema lacks, and starts it again
  covers:
    - writer AWS::SageMaker::MonitoringSchedule MonitoringScheduleConfig
    - writer AWS::SageMaker::MonitoringSchedule MonitoringScheduleStatus
  empty: [sagemaker:ListTags]
  resources:
    Schedule:
      type: AWS::SageMaker::MonitoringSchedule
      id: *schedule
      declared:
        MonitoringScheduleName: nightly
        MonitoringScheduleConfig:
          ScheduleConfig: *nightly
          MonitoringJobDefinition: &job
            MonitoringAppSpecification: {ImageUri: monitor}
            MonitoringInputs: [{EndpointInput: &input {EndpointName: shop, LocalPath: /in}}]
            MonitoringOutputConfig: {MonitoringOutputs: [{S3Output: {S3Uri: "s3://reports", LocalPath: /out}}]}
            MonitoringResources: {ClusterConfig: {InstanceCount: 1, InstanceType: ml.m5.large, VolumeSizeInGB: 20}}
            RoleArn: arn:aws:iam::${account}:role/monitor
  steps:
    - answers:
        - call: sagemaker:DescribeMonitoringSchedule
          output:
            <<: *running
            MonitoringScheduleStatus: Stopped
            MonitoringScheduleConfig:
              ScheduleConfig: *nightly
              MonitoringJobDefinition: {<<: *job, MonitoringInputs: [{EndpointInput: {<<: *input, LocalPath: /other, FeaturesAttribute: f}}]}
      expect: [declared Schedule.MonitoringScheduleConfig.MonitoringJobDefinition.MonitoringInputs.0.EndpointInput.LocalPath, potential Schedule.MonitoringScheduleStatus]
    - answers:
        - call: sagemaker:UpdateMonitoringSchedule
          input: &reverted
            MonitoringScheduleName: nightly
            MonitoringScheduleConfig:
              ScheduleConfig: *nightly
              MonitoringJobDefinition: {<<: *job, MonitoringInputs: [{EndpointInput: {<<: *input, FeaturesAttribute: f}}]}
          output: {}
        - {call: sagemaker:UpdateMonitoringSchedule, error: ResourceNotFound}
        - {call: sagemaker:StartMonitoringSchedule, input: {MonitoringScheduleName: nightly}, output: {}}
        - {call: sagemaker:StopMonitoringSchedule, error: ResourceNotFound}
      revert: true
    - answers: [{call: sagemaker:DescribeMonitoringSchedule, output: {<<: [*reverted, *running]}}]
      expect: []
