- name: a service named like its cluster is imported as test/test, and not replaced
  empty: [application-autoscaling]
  setup:
    - {call: ecs:CreateCluster, input: {clusterName: test, settings: [{name: containerInsights, value: enabled}]}, as: cluster}
    - {call: ecs:RegisterTaskDefinition, input: {family: web, containerDefinitions: [{name: web, image: "nginx:1", memory: 64}]}, as: old}
    - call: ecs:RegisterTaskDefinition
      as: task
      input:
        family: web
        networkMode: awsvpc
        requiresCompatibilities: [FARGATE]
        cpu: "256"
        memory: "512"
        containerDefinitions:
          - name: web
            image: nginx:2
            essential: true
            command: [nginx]
            dockerLabels: {Team: shop}
            portMappings: [{containerPort: 80, hostPort: 80, protocol: tcp}]
            logConfiguration: {logDriver: awslogs, options: {awslogs-group: web}}
          - {name: router, image: "fluent-bit:3", essential: false, logConfiguration: {logDriver: awsfirelens, secretOptions: []}}
    - call: ecs:CreateService
      as: service
      input:
        cluster: test
        serviceName: test
        taskDefinition: web:2
        desiredCount: 0
        launchType: FARGATE
        networkConfiguration: {awsvpcConfiguration: {subnets: [subnet-1], securityGroups: [sg-1], assignPublicIp: DISABLED}}
  adopts:
    - aws_ecs_cluster ${cluster.cluster.clusterArn}
    - aws_ecs_service ${service.service.serviceArn}
    - aws_ecs_task_definition ${task.taskDefinition.taskDefinitionArn}
  others: ["unreported aws_ecs_task_definition ${old.taskDefinition.taskDefinitionArn}"]
  edits:
    - calls:
        - call: ecs:UpdateService
          input:
            cluster: test
            service: test
            desiredCount: 1
            taskDefinition: web:1
            networkConfiguration: {awsvpcConfiguration: {subnets: [subnet-1], securityGroups: [sg-1], assignPublicIp: ENABLED}}
        - {call: ecs:UpdateClusterSettings, input: {cluster: test, settings: [{name: containerInsights, value: disabled}]}}
        - {call: ecs:TagResource, input: {resourceArn: "${task.taskDefinition.taskDefinitionArn}", tags: [{key: team, value: shop}]}}
      expect:
        - drifted aws_ecs_cluster ${cluster.cluster.clusterArn} setting
        - drifted aws_ecs_service ${service.service.serviceArn} desired_count
        - drifted aws_ecs_service ${service.service.serviceArn} network_configuration.assign_public_ip
        - drifted aws_ecs_service ${service.service.serviceArn} task_definition
        - drifted aws_ecs_task_definition web tags.team
    - calls: [{call: ecs:DeleteService, input: {cluster: test, service: test, force: true}}]
      expect: ["stateOnly aws_ecs_service ${service.service.serviceArn}"]

- name: a service whose ARN has no cluster is imported by the cluster that lists it, and its autoscaler sets its count
  setup: [{call: ecs:CreateCluster, input: {clusterName: legacy}}]
  answers:
    - {call: ecs:ListServices, input: {cluster: legacy}, output: {serviceArns: [&old "arn:aws:ecs:${region}:${account}:service/legacy"]}}
    - call: ecs:DescribeServices
      containing: legacy
      output:
        services:
          - serviceArn: *old
            serviceName: legacy
            clusterArn: arn:aws:ecs:${region}:${account}:cluster/legacy
            status: ACTIVE
            taskDefinition: arn:aws:ecs:${region}:${account}:task-definition/web:2
            desiredCount: 2
            launchType: EC2
            schedulingStrategy: REPLICA
            propagateTags: NONE
            enableExecuteCommand: false
            deploymentController: {type: ECS}
            deploymentConfiguration: {maximumPercent: 200, minimumHealthyPercent: 50, strategy: ROLLING, bakeTimeInMinutes: 0, deploymentCircuitBreaker: {enable: false, rollback: false}}
            deployments: [{status: PRIMARY}]
    - {call: ecs:ListTagsForResource, input: {resourceArn: *old}, output: {tags: []}}
    - call: application-autoscaling:DescribeScalableTargets
      input: {ServiceNamespace: ecs}
      output: {ScalableTargets: [{ServiceNamespace: ecs, ResourceId: service/legacy/legacy, ScalableDimension: "ecs:service:DesiredCount"}]}
  models:
    - type: AWS::ECS::Service
      identifier: &old_id arn:aws:ecs:${region}:${account}:service/legacy|legacy
      live: &old_model
        ServiceArn: *old
        ServiceName: legacy
        Cluster: legacy
        TaskDefinition: arn:aws:ecs:${region}:${account}:task-definition/web:2
        DesiredCount: 2
        LaunchType: EC2
        SchedulingStrategy: REPLICA
        EnableExecuteCommand: false
        DeploymentController: {Type: ECS}
        DeploymentConfiguration: {MaximumPercent: 200, MinimumHealthyPercent: 50, Strategy: ROLLING, BakeTimeInMinutes: 0, DeploymentCircuitBreaker: {Enable: false, Rollback: false}}
  adopts: ["aws_ecs_service arn:aws:ecs:${region}:${account}:service/legacy"]
  edits:
    - models: [{type: AWS::ECS::Service, identifier: *old_id, live: {<<: *old_model, DesiredCount: 9, EnableExecuteCommand: true}}]
      # The provider's import makes up an ARN of the new form.
      expect: ["drifted aws_ecs_service arn:aws:ecs:${region}:${account}:service/legacy/legacy enable_execute_command"]

- name: a stack's service is not unmanaged
  setup:
    - {call: ecs:CreateCluster, input: {clusterName: shared}}
    - {call: ecs:CreateService, input: {cluster: shared, serviceName: api, taskDefinition: "web:2", desiredCount: 0}}
  stacks:
    Api:
      resources:
        Service: {type: AWS::ECS::Service, id: "arn:aws:ecs:${region}:${account}:service/api", declared: {Cluster: shared}}
  others: ["managedElsewhere aws_ecs_service arn:aws:ecs:${region}:${account}:service/shared/api"]

- name: a capacity provider is adopted, and Fargate's are not
  setup:
    - call: ecs:CreateCapacityProvider
      as: made
      input:
        name: spot
        autoScalingGroupProvider:
          autoScalingGroupArn: arn:aws:autoscaling:${region}:${account}:autoScalingGroup:1:autoScalingGroupName/spot
          managedScaling: {status: ENABLED, targetCapacity: 90, minimumScalingStepSize: 1, maximumScalingStepSize: 10, instanceWarmupPeriod: 300}
  adopts: ["aws_ecs_capacity_provider ${made.capacityProvider.capacityProviderArn}"]
  others: ["unreported aws_ecs_capacity_provider arn:aws:ecs:${region}:${account}:capacity-provider/FARGATE"]
  edits:
    - calls:
        - call: ecs:UpdateCapacityProvider
          input:
            name: spot
            autoScalingGroupProvider: {managedScaling: {status: ENABLED, targetCapacity: 100, minimumScalingStepSize: 1, maximumScalingStepSize: 10, instanceWarmupPeriod: 300}}
      expect: ["drifted aws_ecs_capacity_provider ${made.capacityProvider.capacityProviderArn} auto_scaling_group_provider.managed_scaling.target_capacity"]

- name: a repository is adopted with its two policies, and one that a cache made is not
  setup:
    - {call: ecr:CreateRepository, input: {repositoryName: shop/web, imageTagMutability: IMMUTABLE, imageScanningConfiguration: {scanOnPush: true}, tags: [{Key: team, Value: shop}]}}
    - {call: ecr:CreateRepository, input: {repositoryName: hub/nginx}}
    - call: ecr:SetRepositoryPolicy
      input:
        repositoryName: shop/web
        policyText: {$json: {Version: "2012-10-17", Statement: [&pull {Sid: Pull, Effect: Allow, Principal: {AWS: "arn:aws:iam::444455556666:root"}, Action: "ecr:BatchGetImage"}]}}
    - call: ecr:PutLifecyclePolicy
      input:
        repositoryName: shop/web
        lifecyclePolicyText: {$json: {rules: [{rulePriority: 1, selection: {tagStatus: any, countType: imageCountMoreThan, countNumber: 30}, action: {type: expire}}]}}
  answers: [{call: ecr:DescribePullThroughCacheRules, output: {pullThroughCacheRules: [{ecrRepositoryPrefix: hub}]}}]
  adopts: [aws_ecr_repository shop/web, aws_ecr_repository_policy shop/web, aws_ecr_lifecycle_policy shop/web]
  others: [awsDefault aws_ecr_repository hub/nginx]
  edits:
    - calls:
        - {call: ecr:PutImageTagMutability, input: {repositoryName: shop/web, imageTagMutability: MUTABLE}}
        - {call: ecr:PutImageScanningConfiguration, input: {repositoryName: shop/web, imageScanningConfiguration: {scanOnPush: false}}}
        - {call: ecr:SetRepositoryPolicy, input: {repositoryName: shop/web, policyText: {$json: {Version: "2012-10-17", Statement: [{<<: *pull, Principal: "*"}]}}}}
        - call: ecr:PutLifecyclePolicy
          input:
            repositoryName: shop/web
            lifecyclePolicyText: {$json: {rules: [{rulePriority: 1, selection: {tagStatus: any, countType: imageCountMoreThan, countNumber: 1}, action: {type: expire}}]}}
      expect:
        - drifted aws_ecr_repository shop/web image_tag_mutability
        - drifted aws_ecr_repository shop/web image_scanning_configuration.scan_on_push
        - drifted aws_ecr_repository_policy shop/web policy
        - drifted aws_ecr_lifecycle_policy shop/web policy
    - calls: [{call: ecr:DeleteLifecyclePolicy, input: {repositoryName: shop/web}}]
      expect: [stateOnly aws_ecr_lifecycle_policy shop/web]

- name: a Kubernetes cluster is adopted with its nodes, add-ons and profiles, and the autoscaler sets the size
  answers:
    - {call: eks:ListClusters, output: {clusters: [main]}}
    - {call: eks:ListNodegroups, output: {nodegroups: [workers]}}
    - {call: eks:ListAddons, output: {addons: [vpc-cni, aws-guardduty-agent]}}
    - {call: eks:ListFargateProfiles, output: {fargateProfileNames: [jobs]}}
    - call: eks:DescribeCluster
      output:
        cluster:
          name: main
          arn: &cluster arn:aws:eks:${region}:${account}:cluster/main
          status: ACTIVE
          createdAt: 1700000000
          version: "1.33"
          roleArn: &role arn:aws:iam::${account}:role/eks
          deletionProtection: false
          accessConfig: {authenticationMode: API}
          logging: {clusterLogging: [{enabled: true, types: [api, audit]}, {enabled: false, types: [authenticator, controllerManager, scheduler]}]}
          kubernetesNetworkConfig: {serviceIpv4Cidr: 172.20.0.0/16, ipFamily: ipv4, elasticLoadBalancing: {enabled: false}}
          upgradePolicy: {supportType: EXTENDED}
          controlPlaneScalingConfig: {tier: standard}
          resourcesVpcConfig: {subnetIds: [subnet-1, subnet-2], vpcId: vpc-1, endpointPublicAccess: false, endpointPrivateAccess: true, publicAccessCidrs: [0.0.0.0/0]}
    - call: eks:DescribeNodegroup
      output:
        nodegroup:
          clusterName: main
          nodegroupName: workers
          nodegroupArn: &nodes arn:aws:eks:${region}:${account}:nodegroup/main/workers/1
          status: ACTIVE
          version: "1.33"
          releaseVersion: 1.33.0-20260101
          amiType: AL2023_x86_64_STANDARD
          capacityType: ON_DEMAND
          instanceTypes: [m7i.large]
          nodeRole: *role
          subnets: [subnet-1, subnet-2]
          labels: {tier: web}
          taints: [{key: dedicated, value: web, effect: NO_SCHEDULE}]
          launchTemplate: {id: lt-0123456789abcdef0, name: workers, version: "3"}
          scalingConfig: {minSize: 0, maxSize: 5, desiredSize: 2}
          updateConfig: {maxUnavailable: 1}
    - call: eks:DescribeAddon
      output:
        addon:
          clusterName: main
          addonName: vpc-cni
          addonArn: &addon arn:aws:eks:${region}:${account}:addon/main/vpc-cni/1
          addonVersion: v1.19.0-eksbuild.1
          status: ACTIVE
          createdAt: 1700000000
          modifiedAt: 1700000000
          namespaceConfig: {namespace: kube-system}
          podIdentityAssociations: ["arn:aws:eks:${region}:${account}:podidentityassociation/main/a-1"]
    - {call: eks:DescribePodIdentityAssociation, output: {association: {serviceAccount: aws-node, roleArn: *role}}}
    - call: eks:DescribeFargateProfile
      output:
        fargateProfile:
          clusterName: main
          fargateProfileName: jobs
          fargateProfileArn: &profile arn:aws:eks:${region}:${account}:fargateprofile/main/jobs/1
          status: ACTIVE
          podExecutionRoleArn: *role
          subnets: [subnet-1]
          selectors: [{namespace: jobs, labels: {kind: batch}}]
  models:
    - type: AWS::EKS::Cluster
      identifier: main
      live: &cluster_model
        Name: main
        Arn: *cluster
        Version: "1.33"
        RoleArn: *role
        DeletionProtection: false
        AccessConfig: {AuthenticationMode: API}
        EncryptionConfig: []
        Logging: {ClusterLogging: {EnabledTypes: [{Type: api}, {Type: audit}]}}
        KubernetesNetworkConfig: {ServiceIpv4Cidr: 172.20.0.0/16, IpFamily: ipv4, ElasticLoadBalancing: {Enabled: false}}
        UpgradePolicy: {SupportType: EXTENDED}
        ControlPlaneScalingConfig: {Tier: standard}
        ResourcesVpcConfig: &network {SubnetIds: [subnet-1, subnet-2], SecurityGroupIds: [], EndpointPublicAccess: false, EndpointPrivateAccess: true, PublicAccessCidrs: [0.0.0.0/0]}
    - type: AWS::EKS::Nodegroup
      identifier: main/workers
      live: &nodes_model
        Id: main/workers
        Arn: *nodes
        ClusterName: main
        NodegroupName: workers
        Version: "1.33"
        ReleaseVersion: 1.33.0-20260101
        AmiType: AL2023_x86_64_STANDARD
        CapacityType: ON_DEMAND
        InstanceTypes: [m7i.large]
        NodeRole: *role
        Subnets: [subnet-1, subnet-2]
        Labels: {tier: web}
        Taints: [{Key: dedicated, Value: web, Effect: NO_SCHEDULE}]
        LaunchTemplate: {Id: lt-0123456789abcdef0, Name: workers, Version: "3"}
        ScalingConfig: {MinSize: 0, MaxSize: 5, DesiredSize: 2}
        UpdateConfig: {MaxUnavailable: 1}
    - type: AWS::EKS::Addon
      identifier: main|vpc-cni
      live: &addon_model {Arn: *addon, ClusterName: main, AddonName: vpc-cni, AddonVersion: v1.19.0-eksbuild.1, NamespaceConfig: {Namespace: kube-system}}
    - type: AWS::EKS::FargateProfile
      identifier: main|jobs
      live: &profile_model
        Arn: *profile
        ClusterName: main
        FargateProfileName: jobs
        PodExecutionRoleArn: *role
        Subnets: [subnet-1]
        Selectors: [{Namespace: jobs, Labels: [{Key: kind, Value: batch}]}]
  adopts: [aws_eks_cluster main, "aws_eks_node_group main:workers", "aws_eks_addon main:vpc-cni", "aws_eks_fargate_profile main:jobs"]
  others: ["awsDefault aws_eks_addon main:aws-guardduty-agent"]
  edits:
    - answers: [{call: eks:DescribePodIdentityAssociation, output: {association: {serviceAccount: aws-node, roleArn: "arn:aws:iam::${account}:role/admin"}}}]
      models:
        - type: AWS::EKS::Cluster
          identifier: main
          live: {<<: *cluster_model, Logging: {ClusterLogging: {EnabledTypes: []}}, ResourcesVpcConfig: {<<: *network, EndpointPublicAccess: true}}
        - {type: AWS::EKS::Nodegroup, identifier: main/workers, live: {<<: *nodes_model, ScalingConfig: {MinSize: 0, MaxSize: 50, DesiredSize: 40}}}
        - {type: AWS::EKS::Addon, identifier: main|vpc-cni, live: {<<: *addon_model, AddonVersion: v1.20.0-eksbuild.1}}
        - {type: AWS::EKS::FargateProfile, identifier: main|jobs, live: {<<: *profile_model, Tags: [{Key: team, Value: data}]}}
      expect:
        - drifted aws_eks_cluster main enabled_cluster_log_types
        - drifted aws_eks_cluster main vpc_config.endpoint_public_access
        - drifted aws_eks_node_group main:workers scaling_config.max_size
        - drifted aws_eks_addon main:vpc-cni addon_version
        - drifted aws_eks_addon main:vpc-cni pod_identity_association
        - drifted aws_eks_fargate_profile main:jobs tags.team

- name: a container's environment is masked, and a service's state may use names or ARNs
  setup:
    - {call: ecs:CreateCluster, input: {clusterName: jobs}}
    - call: ecs:RegisterTaskDefinition
      as: task
      input:
        family: mailer
        volumes: [{name: spool, host: {sourcePath: /var/spool}}]
        containerDefinitions:
          - name: mailer
            image: mailer:1
            memory: 64
            environment: [{name: RELAY, value: "${unique}a"}]
            logConfiguration: {logDriver: awsfirelens, options: {Header: "${unique}b"}}
    - {call: ecs:CreateService, input: {cluster: jobs, serviceName: mailer, taskDefinition: "mailer:1", desiredCount: 0, launchType: EC2}, as: service}
  adopts: ["aws_ecs_task_definition ${task.taskDefinition.taskDefinitionArn}"]
  variables: ["${unique}a", "${unique}b"]
  state:
    - type: aws_ecs_task_definition
      attributes:
        id: mailer
        arn: ${task.taskDefinition.taskDefinitionArn}
        family: mailer
        revision: 1
        container_definitions: {$json: [{name: mailer, image: "mailer:1", memory: 64, essential: true, environment: [{name: RELAY, value: "${unique}a"}]}]}
    - type: aws_ecs_service
      attributes:
        id: ${service.service.serviceArn}
        name: mailer
        cluster: jobs
        task_definition: ${task.taskDefinition.taskDefinitionArn}
        desired_count: 0
        launch_type: EC2
        platform_version: ""
        iam_role: /aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS
        propagate_tags: null
        scheduling_strategy: REPLICA
        deployment_maximum_percent: 200
        deployment_minimum_healthy_percent: 100
        deployment_circuit_breaker: []
        deployment_configuration: []
        deployment_controller: []
        alarms: []
        network_configuration: []
        service_connect_configuration: []
  edits:
    - calls: [{call: ecs:DeregisterTaskDefinition, input: {taskDefinition: "mailer:1"}}]
      expect: [stateOnly aws_ecs_task_definition mailer]
