- name: a trail has no block for the default selector
  setup:
    - {call: s3:CreateBucket, input: {Bucket: "${unique}"}}
    - {call: cloudtrail:CreateTrail, input: {Name: audit, S3BucketName: "${unique}", EnableLogFileValidation: true, IncludeGlobalServiceEvents: false}, as: trail}
    - {call: cloudtrail:StartLogging, input: {Name: audit}}
    - {call: cloudtrail:CreateTrail, input: {Name: aws-controltower-BaselineCloudTrail, S3BucketName: "${unique}"}, as: tower}
  models:
    - type: AWS::CloudTrail::Trail
      identifier: audit
      live: &trail
        TrailName: audit
        Arn: ${trail.TrailARN}
        S3BucketName: ${unique}
        IsLogging: true
        EnableLogFileValidation: true
        IncludeGlobalServiceEvents: false
        IsMultiRegionTrail: false
        EventSelectors: [{IncludeManagementEvents: true, ReadWriteType: All, ExcludeManagementEventSources: [], DataResources: []}]
  adopts: ["aws_cloudtrail ${trail.TrailARN}"]
  others: ["awsDefault aws_cloudtrail ${tower.TrailARN}"]
  edits:
    - models:
        - {type: AWS::CloudTrail::Trail, identifier: audit, live: {<<: *trail, IsLogging: false, EventSelectors: [{IncludeManagementEvents: true, ReadWriteType: ReadOnly}]}}
      expect: ["drifted aws_cloudtrail ${trail.TrailARN} enable_logging", "drifted aws_cloudtrail ${trail.TrailARN} event_selector"]

- name: a build project is read from CodeBuild
  answers:
    - {call: codebuild:ListProjects, output: {projects: [site]}}
    - call: codebuild:BatchGetProjects
      output:
        projects:
          - &project
            name: site
            arn: arn:aws:codebuild:${region}:${account}:project/site
            serviceRole: &role arn:aws:iam::${account}:role/worker
            source: {type: GITHUB, location: "https://github.com/example/site.git", buildspec: ci.yml, gitCloneDepth: 1, gitSubmodulesConfig: {fetchSubmodules: false}}
            artifacts: {type: NO_ARTIFACTS}
            cache: {type: NO_CACHE}
            environment: {type: LINUX_CONTAINER, image: "aws/codebuild/standard:7.0", computeType: BUILD_GENERAL1_SMALL, imagePullCredentialsType: CODEBUILD, privilegedMode: false}
            logsConfig: {cloudWatchLogs: {status: ENABLED, groupName: builds}}
            badge: {badgeEnabled: false}
            timeoutInMinutes: 20
            queuedTimeoutInMinutes: 480
            projectVisibility: PRIVATE
            tags: [{key: Team, value: web}]
  adopts: ["aws_codebuild_project arn:aws:codebuild:${region}:${account}:project/site"]
  edits:
    - answers: [{call: codebuild:BatchGetProjects, output: {projects: [{<<: *project, timeoutInMinutes: 30, projectVisibility: PUBLIC_READ}]}}]
      expect:
        - drifted aws_codebuild_project arn:aws:codebuild:${region}:${account}:project/site build_timeout
        - drifted aws_codebuild_project arn:aws:codebuild:${region}:${account}:project/site project_visibility

- name: a pipeline is adopted with its stages
  answers:
    - call: codepipeline:GetPipeline
      output:
        metadata: {pipelineArn: "arn:aws:codepipeline:${region}:${account}:release"}
        pipeline:
          name: release
          roleArn: *role
          pipelineType: V2
          executionMode: QUEUED
          artifactStore: {type: S3, location: artifacts, encryptionKey: {id: alias/builds, type: KMS}}
          stages:
            - name: Source
              actions:
                - {name: Fetch, runOrder: 1, actionTypeId: {category: Source, owner: AWS, provider: S3, version: "1"}, configuration: {S3Bucket: code, S3ObjectKey: a.zip}, outputArtifacts: [{name: Code}]}
            - name: Build
              actions:
                - {name: Make, runOrder: 1, actionTypeId: {category: Build, owner: AWS, provider: CodeBuild, version: "1"}, configuration: {ProjectName: site}, inputArtifacts: [{name: Code}]}
    - {call: codepipeline:ListTagsForResource, output: {tags: []}}
  models:
    - type: AWS::CodePipeline::Pipeline
      identifier: release
      live: &pipeline
        Name: release
        Arn: arn:aws:codepipeline:${region}:${account}:release
        RoleArn: *role
        PipelineType: V2
        ExecutionMode: QUEUED
        ArtifactStores: []
        ArtifactStore: {Type: S3, Location: artifacts, EncryptionKey: {Id: alias/builds, Type: KMS}}
        Stages:
          - &source
            Name: Source
            Actions:
              - {Name: Fetch, RunOrder: 1, ActionTypeId: {Category: Source, Owner: AWS, Provider: S3, Version: "1"}, Configuration: {S3Bucket: code, S3ObjectKey: a.zip}, InputArtifacts: [], OutputArtifacts: [{Name: Code, Files: []}]}
          - Name: Build
            Actions:
              - {Name: Make, RunOrder: 1, ActionTypeId: {Category: Build, Owner: AWS, Provider: CodeBuild, Version: "1"}, Configuration: {ProjectName: site}, InputArtifacts: [{Name: Code}]}
  adopts: [aws_codepipeline release]
  edits:
    - models: [{type: AWS::CodePipeline::Pipeline, identifier: release, live: {<<: *pipeline, Stages: [*source], ArtifactStore: {Type: S3, Location: artifacts}}}]
      expect: [drifted aws_codepipeline release stage, drifted aws_codepipeline release artifact_store]

- name: only a service-linked role with a suffix is unmanaged
  setup:
    - {call: iam:CreateServiceLinkedRole, input: {AWSServiceName: ecs.amazonaws.com}, as: plain}
  answers:
    - call: iam:ListRoles
      output:
        Roles:
          - &linked
            RoleName: AWSServiceRoleForAutoScaling_web
            RoleId: AROA0000000000000WEB
            Path: /aws-service-role/autoscaling.amazonaws.com/
            Arn: arn:aws:iam::${account}:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling_web
            CreateDate: 1700000000
          - {RoleName: "${plain.Role.RoleName}", Path: "${plain.Role.Path}", Arn: "${plain.Role.Arn}"}
    - {call: iam:GetRole, input: {RoleName: AWSServiceRoleForAutoScaling_web}, output: {Role: *linked}}
  models:
    - {type: AWS::IAM::ServiceLinkedRole, identifier: AWSServiceRoleForAutoScaling_web, live: {RoleName: AWSServiceRoleForAutoScaling_web}}
    - {type: AWS::IAM::ServiceLinkedRole, identifier: "${plain.Role.RoleName}", live: {RoleName: "${plain.Role.RoleName}"}}
  adopts: ["aws_iam_service_linked_role arn:aws:iam::${account}:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling_web"]
  others: ["unreported aws_iam_service_linked_role ${plain.Role.Arn}"]

- name: a deleted MFA device is found, and one that a user has enrolled is not reported
  answers:
    - call: iam:ListVirtualMFADevices
      output:
        VirtualMFADevices:
          - {SerialNumber: &spare "arn:aws:iam::${account}:mfa/ops/spare"}
          - {SerialNumber: "arn:aws:iam::${account}:mfa/phone", User: {UserName: ada}}
    - {call: iam:ListMFADeviceTags, output: {Tags: []}}
  models:
    - {type: AWS::IAM::VirtualMFADevice, identifier: *spare, live: {SerialNumber: *spare, Users: []}}
    - {type: AWS::IAM::VirtualMFADevice, identifier: "arn:aws:iam::${account}:mfa/phone", live: {SerialNumber: "arn:aws:iam::${account}:mfa/phone", Users: [ada]}}
  adopts: ["aws_iam_virtual_mfa_device arn:aws:iam::${account}:mfa/ops/spare"]
  others: ["unreported aws_iam_virtual_mfa_device arn:aws:iam::${account}:mfa/phone"]
  edits:
    - answers: [{call: iam:ListVirtualMFADevices, output: {VirtualMFADevices: []}}]
      models: [{type: AWS::IAM::VirtualMFADevice, identifier: *spare, live: null}]
      expect: ["stateOnly aws_iam_virtual_mfa_device arn:aws:iam::${account}:mfa/ops/spare"]

- name: a recorder is adopted with its switch, channel and rules
  answers:
    - call: config:DescribeConfigurationRecorders
      output:
        ConfigurationRecorders:
          - name: default
            roleARN: *role
            recordingGroup: {allSupported: false, resourceTypes: ["AWS::S3::Bucket"], exclusionByResourceTypes: {resourceTypes: []}, recordingStrategy: {useOnly: INCLUSION_BY_RESOURCE_TYPES}}
            recordingMode: {recordingFrequency: DAILY}
    - {call: config:DescribeConfigurationRecorderStatus, output: {ConfigurationRecordersStatus: [{name: default, recording: true}]}}
    - {call: config:DescribeDeliveryChannels, output: {DeliveryChannels: [{name: default, s3BucketName: history, configSnapshotDeliveryProperties: {deliveryFrequency: Six_Hours}}]}}
    - call: config:DescribeConfigRules
      input: {ConfigRuleNames: [rotated]}
      output:
        ConfigRules:
          - ConfigRuleName: rotated
            ConfigRuleArn: &rotated arn:aws:config:${region}:${account}:config-rule/config-rule-a1
            Source: {Owner: AWS, SourceIdentifier: ACCESS_KEYS_ROTATED}
            InputParameters: '{"maxAccessKeyAge":"90"}'
            EvaluationModes: [{Mode: DETECTIVE}]
    - {call: config:DescribeConfigRules, output: {ConfigRules: [{ConfigRuleName: rotated}, {ConfigRuleName: securityhub-mfa, CreatedBy: securityhub.amazonaws.com}]}}
    - {call: config:ListTagsForResource, output: {Tags: [{Key: Team, Value: security}]}}
  models:
    - type: AWS::Config::ConfigRule
      identifier: rotated
      live: &rule {ConfigRuleName: rotated, Arn: *rotated, Source: {Owner: AWS, SourceIdentifier: ACCESS_KEYS_ROTATED}, InputParameters: {maxAccessKeyAge: "90"}, EvaluationModes: [{Mode: DETECTIVE}], Compliance: {Type: COMPLIANT}}
  adopts:
    - aws_config_configuration_recorder default
    - aws_config_configuration_recorder_status default
    - aws_config_delivery_channel default
    - aws_config_config_rule rotated
  others: [awsDefault aws_config_config_rule securityhub-mfa]
  edits:
    - answers: [{call: config:DescribeConfigurationRecorderStatus, output: {ConfigurationRecordersStatus: [{name: default, recording: false}]}}]
      models: [{type: AWS::Config::ConfigRule, identifier: rotated, live: {<<: *rule, InputParameters: {maxAccessKeyAge: "900"}}}]
      expect: [drifted aws_config_configuration_recorder_status default is_enabled, drifted aws_config_config_rule rotated input_parameters]

- name: an application is adopted with its environment and profile
  setup:
    - {call: appconfig:CreateApplication, input: {Name: shop}, as: app}
    - {call: appconfig:CreateEnvironment, input: {ApplicationId: "${app.Id}", Name: live}, as: env}
    - {call: appconfig:CreateConfigurationProfile, input: {ApplicationId: "${app.Id}", Name: flags, LocationUri: hosted, Type: AWS.Freeform}, as: profile}
    - {call: appconfig:CreateDeploymentStrategy, input: {Name: slow, DeploymentDurationInMinutes: 10, GrowthFactor: 25, GrowthType: LINEAR, ReplicateTo: NONE}, as: slow}
  models:
    - {type: AWS::AppConfig::Application, identifier: "${app.Id}", live: {ApplicationId: "${app.Id}", Name: shop}}
    - {type: AWS::AppConfig::Environment, identifier: "${app.Id}|${env.Id}", live: {ApplicationId: "${app.Id}", EnvironmentId: "${env.Id}", Name: live}}
    - type: AWS::AppConfig::ConfigurationProfile
      identifier: ${app.Id}|${profile.Id}
      live: {ApplicationId: "${app.Id}", ConfigurationProfileId: "${profile.Id}", Name: flags, LocationUri: hosted, Type: AWS.Freeform}
    - type: AWS::AppConfig::DeploymentStrategy
      identifier: ${slow.Id}
      live: {Id: "${slow.Id}", Name: slow, DeploymentDurationInMinutes: 10, GrowthFactor: 25, GrowthType: LINEAR, ReplicateTo: NONE}
    - {type: AWS::AppConfig::DeploymentStrategy, identifier: AppConfig.AllAtOnce, live: {Id: AppConfig.AllAtOnce}}
  adopts:
    - aws_appconfig_application ${app.Id}
    - aws_appconfig_environment ${env.Id}:${app.Id}
    - aws_appconfig_configuration_profile ${profile.Id}:${app.Id}
    - aws_appconfig_deployment_strategy ${slow.Id}
  others: [awsDefault aws_appconfig_deployment_strategy AppConfig.AllAtOnce]
  edits:
    - models: [{type: AWS::AppConfig::Environment, identifier: "${app.Id}|${env.Id}", live: null}]
      expect: ["stateOnly aws_appconfig_environment ${env.Id}:${app.Id}"]

- name: who may enter a cluster is adopted, but for its nodes and add-ons
  answers:
    - {call: eks:ListClusters, output: {clusters: [main]}}
    - {call: eks:DescribeAccessEntry, output: {accessEntry: {clusterName: main, principalArn: *role, type: STANDARD, username: worker, kubernetesGroups: [viewers], createdAt: 1700000000, modifiedAt: 1700000000}}}
    - call: eks:ListAssociatedAccessPolicies
      output:
        associatedAccessPolicies:
          - {policyArn: &view "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy", accessScope: {type: namespace, namespaces: [shop]}, associatedAt: 1700000000, modifiedAt: 1700000000}
    - call: eks:ListPodIdentityAssociations
      output:
        associations:
          - {clusterName: main, associationId: a-1, associationArn: &pod "arn:aws:eks:${region}:${account}:podidentityassociation/main/a-1"}
          - {clusterName: main, associationId: a-2, associationArn: "arn:aws:eks:${region}:${account}:podidentityassociation/main/a-2", ownerArn: "arn:aws:eks:${region}:${account}:addon/main/vpc-cni/1"}
    - call: eks:DescribePodIdentityAssociation
      output: {association: {clusterName: main, associationId: a-1, associationArn: *pod, namespace: shop, serviceAccount: web, roleArn: *role, disableSessionTags: false}}
  models:
    - type: AWS::EKS::AccessEntry
      identifier: arn:aws:iam::${account}:role/worker|main
      live: &entry {ClusterName: main, PrincipalArn: *role, Type: STANDARD, Username: worker, KubernetesGroups: [viewers], AccessPolicies: [{PolicyArn: *view, AccessScope: {Type: namespace, Namespaces: [shop]}}]}
    - type: AWS::EKS::AccessEntry
      identifier: arn:aws:iam::${account}:role/node|main
      live: {ClusterName: main, PrincipalArn: "arn:aws:iam::${account}:role/node", Type: EC2_LINUX}
    - type: AWS::EKS::PodIdentityAssociation
      identifier: *pod
      live: {ClusterName: main, AssociationId: a-1, AssociationArn: *pod, Namespace: shop, ServiceAccount: web, RoleArn: *role, DisableSessionTags: false}
  adopts:
    - aws_eks_access_entry main:arn:aws:iam::${account}:role/worker
    - aws_eks_access_policy_association main#arn:aws:iam::${account}:role/worker#arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy
    - aws_eks_pod_identity_association main,a-1
  others:
    - unreported aws_eks_access_entry main:arn:aws:iam::${account}:role/node
    - awsDefault aws_eks_pod_identity_association main,a-2
  edits:
    - models:
        - type: AWS::EKS::AccessEntry
          identifier: arn:aws:iam::${account}:role/worker|main
          live: {<<: *entry, KubernetesGroups: [viewers, admins], AccessPolicies: [{PolicyArn: *view, AccessScope: {Type: cluster, Namespaces: [shop]}}]}
      expect:
        - drifted aws_eks_access_entry main:arn:aws:iam::${account}:role/worker kubernetes_groups
        - drifted aws_eks_access_policy_association main#arn:aws:iam::${account}:role/worker#arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy access_scope.type

- name: Batch's desired size is not drift
  answers:
    - call: batch:DescribeComputeEnvironments
      output:
        computeEnvironments:
          - computeEnvironmentName: pool
            computeEnvironmentArn: &pool arn:aws:batch:${region}:${account}:compute-environment/pool
            type: MANAGED
            state: ENABLED
            status: VALID
            computeResources: {type: EC2, minvCpus: 0, maxvCpus: 16, desiredvCpus: 4, instanceTypes: [optimal], instanceRole: &profile "arn:aws:iam::${account}:instance-profile/batch", subnets: [subnet-1], securityGroupIds: [sg-1]}
    - call: batch:DescribeJobQueues
      output:
        jobQueues:
          - {jobQueueName: nightly, jobQueueArn: &queue "arn:aws:batch:${region}:${account}:job-queue/nightly", state: ENABLED, status: VALID, priority: 1, computeEnvironmentOrder: [{order: 1, computeEnvironment: *pool}]}
    - call: batch:DescribeSchedulingPolicies
      output:
        schedulingPolicies:
          - {name: fair, arn: &fair "arn:aws:batch:${region}:${account}:scheduling-policy/fair", fairsharePolicy: {shareDecaySeconds: 3600, computeReservation: 1, shareDistribution: [{shareIdentifier: A, weightFactor: 0.5}]}}
    - {call: batch:ListTagsForResource, output: {tags: {}}}
  models:
    - type: AWS::Batch::ComputeEnvironment
      identifier: *pool
      live: &environment
        ComputeEnvironmentName: pool
        ComputeEnvironmentArn: *pool
        Type: MANAGED
        State: ENABLED
        ComputeResources: &resources {Type: EC2, MinvCpus: 0, MaxvCpus: 16, DesiredvCpus: 4, InstanceTypes: [optimal], InstanceRole: *profile, Subnets: [subnet-1], SecurityGroupIds: [sg-1]}
    - {type: AWS::Batch::JobQueue, identifier: *queue, live: {JobQueueName: nightly, JobQueueArn: *queue, State: ENABLED, Priority: 1, ComputeEnvironmentOrder: [{Order: 1, ComputeEnvironment: *pool}]}}
    - type: AWS::Batch::SchedulingPolicy
      identifier: *fair
      live: {Name: fair, Arn: *fair, FairsharePolicy: {ShareDecaySeconds: 3600, ComputeReservation: 1, ShareDistribution: [{ShareIdentifier: A, WeightFactor: 0.5}]}}
  adopts:
    - aws_batch_compute_environment pool
    - aws_batch_job_queue arn:aws:batch:${region}:${account}:job-queue/nightly
    - aws_batch_scheduling_policy arn:aws:batch:${region}:${account}:scheduling-policy/fair
  edits:
    - models: [{type: AWS::Batch::ComputeEnvironment, identifier: *pool, live: {<<: *environment, ComputeResources: {<<: *resources, DesiredvCpus: 12, MaxvCpus: 64}}}]
      expect: [drifted aws_batch_compute_environment pool compute_resources.max_vcpus]

- name: a pipe, an API destination and a schedule group are adopted by name
  setup:
    - {call: events:CreateConnection, input: {Name: hooks, AuthorizationType: BASIC, AuthParameters: {BasicAuthParameters: {Username: shop, Password: hunter2}}}, as: hooks}
    - {call: events:CreateApiDestination, input: {Name: orders, ConnectionArn: "${hooks.ConnectionArn}", HttpMethod: POST, InvocationEndpoint: "https://example.com/orders", InvocationRateLimitPerSecond: 10}}
    - {call: scheduler:CreateScheduleGroup, input: {Name: reports}}
  answers:
    - call: pipes:DescribePipe
      output: &pipe
        Name: orders
        Arn: arn:aws:pipes:${region}:${account}:pipe/orders
        RoleArn: *role
        Source: &from arn:aws:sqs:${region}:${account}:in
        Target: &to arn:aws:sqs:${region}:${account}:out.fifo
        Description: Orders
        DesiredState: RUNNING
        SourceParameters: {SqsQueueParameters: {BatchSize: 5}, FilterCriteria: {Filters: [{Pattern: '{"body":{"kind":["order"]}}'}]}}
        TargetParameters: {SqsQueueParameters: {MessageGroupId: all}}
    - {call: pipes:ListTagsForResource, output: {tags: {}}}
  models:
    - {type: AWS::Pipes::Pipe, identifier: orders, live: {Name: orders, RoleArn: *role, Source: *from, Target: *to, Description: Orders, DesiredState: RUNNING, EnrichmentParameters: {}}}
    - type: AWS::Events::ApiDestination
      identifier: orders
      live: {Name: orders, ConnectionArn: "${hooks.ConnectionArn}", HttpMethod: POST, InvocationEndpoint: "https://example.com/orders", InvocationRateLimitPerSecond: 10}
    - {type: AWS::Scheduler::ScheduleGroup, identifier: reports, live: {Name: reports, State: ACTIVE}}
    - {type: AWS::Scheduler::ScheduleGroup, identifier: default, live: {Name: default, State: ACTIVE}}
  adopts: [aws_pipes_pipe orders, aws_cloudwatch_event_api_destination orders, aws_scheduler_schedule_group reports]
  others: [awsDefault aws_scheduler_schedule_group default]
  edits:
    - answers: [{call: pipes:DescribePipe, output: {<<: *pipe, TargetParameters: {SqsQueueParameters: {MessageGroupId: other}}}}]
      expect: [drifted aws_pipes_pipe orders target_parameters.sqs_queue_parameters.message_group_id]

- name: adopting a rotation does not rotate the secret
  answers:
    - {call: secretsmanager:ListSecrets, output: {SecretList: [{ARN: &secret "arn:aws:secretsmanager:${region}:${account}:secret:db-AbCdEf", Name: db, RotationEnabled: true}]}}
    - call: secretsmanager:DescribeSecret
      output: {ARN: *secret, Name: db, RotationEnabled: true, RotationLambdaARN: &rotator "arn:aws:lambda:${region}:${account}:function:rotate", RotationRules: &days {ScheduleExpression: rate(30 days), AutomaticallyAfterDays: 30}}
  models:
    - {type: AWS::SecretsManager::RotationSchedule, identifier: *secret, live: {Id: *secret, SecretId: *secret, RotationLambdaARN: *rotator, RotationRules: *days}}
  adopts: ["aws_secretsmanager_secret_rotation arn:aws:secretsmanager:${region}:${account}:secret:db-AbCdEf"]
  edits:
    - answers: [{call: secretsmanager:ListSecrets, output: {SecretList: []}}]
      models: [{type: AWS::SecretsManager::RotationSchedule, identifier: *secret, live: null}]
      expect: ["stateOnly aws_secretsmanager_secret_rotation arn:aws:secretsmanager:${region}:${account}:secret:db-AbCdEf"]

- name: a saved query is imported by its ARN
  answers:
    - {call: logs:DescribeQueryDefinitions, output: {queryDefinitions: [{queryDefinitionId: &query 269951d7-6f75-496d-9d7b-6b7a5486bdbd, name: errors, queryString: fields @message, logGroupNames: [web]}]}}
  models:
    - {type: AWS::Logs::QueryDefinition, identifier: *query, live: {QueryDefinitionId: *query, Name: errors, QueryString: fields @message, LogGroupNames: [web], QueryLanguage: CWLI}}
  adopts: ["aws_cloudwatch_query_definition arn:aws:logs:${region}:${account}:query-definition:269951d7-6f75-496d-9d7b-6b7a5486bdbd"]

- name: a log destination is adopted with its policy
  setup:
    - {call: logs:PutDestination, input: {destinationName: central, roleArn: *role, targetArn: &stream "arn:aws:kinesis:${region}:${account}:stream/logs"}}
    - call: logs:PutDestinationPolicy
      input: {destinationName: central, accessPolicy: &access {$json: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: {AWS: "111122223333"}, Action: logs:PutSubscriptionFilter, Resource: "*"}]}}}
  answers: [{call: logs:ListTagsForResource, containing: "destination:central", output: {tags: {}}}]
  models:
    - {type: AWS::Logs::Destination, identifier: central, live: {DestinationName: central, RoleArn: *role, TargetArn: *stream, DestinationPolicy: *access}}
  adopts: [aws_cloudwatch_log_destination central, aws_cloudwatch_log_destination_policy central]

- name: a cluster's capacity providers and a registry's cache are adopted
  setup:
    - {call: ecs:CreateCluster, input: {clusterName: spot}}
    - {call: ecs:PutClusterCapacityProviders, input: {cluster: spot, capacityProviders: [FARGATE_SPOT], defaultCapacityProviderStrategy: [{capacityProvider: FARGATE_SPOT, weight: 1, base: 0}]}}
  answers:
    - {call: ecr:DescribePullThroughCacheRules, output: {pullThroughCacheRules: [{ecrRepositoryPrefix: quay, upstreamRegistryUrl: quay.io, registryId: "${account}"}]}}
  models:
    - {type: AWS::ECR::PullThroughCacheRule, identifier: quay, live: {EcrRepositoryPrefix: quay, UpstreamRegistryUrl: quay.io}}
    - type: AWS::ECS::Cluster
      identifier: spot
      live: {ClusterName: spot, CapacityProviders: [FARGATE_SPOT], DefaultCapacityProviderStrategy: [{CapacityProvider: FARGATE_SPOT, Weight: 1, Base: 0}]}
  adopts: [aws_ecs_cluster spot, aws_ecs_cluster_capacity_providers spot, aws_ecr_pull_through_cache_rule quay]

- name: a resource group's query is JSON
  answers:
    - {call: resource-groups:GetGroup, output: {Group: {Name: live, GroupArn: "arn:aws:resource-groups:${region}:${account}:group/live"}}}
    - call: resource-groups:GetGroupQuery
      output: {GroupQuery: {GroupName: live, ResourceQuery: {Type: TAG_FILTERS_1_0, Query: '{"ResourceTypeFilters":["AWS::AllSupported"],"TagFilters":[{"Key":"env","Values":["live"]}]}'}}}
    - {call: resource-groups:GetGroupConfiguration, error: BadRequestException}
    - {call: resource-groups:GetTags, output: {Tags: {}}}
  models:
    - type: AWS::ResourceGroups::Group
      identifier: live
      live: {Name: live, ResourceQuery: {Type: TAG_FILTERS_1_0, Query: {ResourceTypeFilters: ["AWS::AllSupported"], TagFilters: [{Key: env, Values: [live]}]}}}
  adopts: [aws_resourcegroups_group live]
