- name: a service's Service Connect and volumes are read from its primary deployment
  covers: [identifier AWS::ECS::Service, supplement AWS::ECS::Service]
  resources:
    Web:
      type: AWS::ECS::Service
      id: arn:aws:ecs:${region}:${account}:service/main/web
      identifier: arn:aws:ecs:${region}:${account}:service/main/web|main
      declared:
        Cluster: main
        ServiceConnectConfiguration:
          Enabled: true
          Namespace: shop.local
          Services: [{PortName: http, ClientAliases: [{Port: 80}]}]
          LogConfiguration: {LogDriver: awslogs, Options: {awslogs-group: connect}}
        VolumeConfigurations: [{Name: data, ManagedEBSVolume: {SizeInGiB: 10, RoleArn: volumes}}]
      live: {Cluster: main}
    Old:
      type: AWS::ECS::Service
      id: arn:aws:ecs:${region}:${account}:service/old
      identifier: arn:aws:ecs:${region}:${account}:service/old|default
      declared: {DeploymentController: {Type: EXTERNAL}}
      live: {Cluster: default, DeploymentController: {Type: EXTERNAL}}
  answers:
    - {call: ecs:DescribeServices, input: {cluster: default}, output: {services: [{deploymentController: {type: EXTERNAL}}]}}
    - {call: servicediscovery:GetNamespace, input: {Id: ns-shop}, output: {Namespace: {Name: shop.local}}}
    - {call: servicediscovery:GetNamespace, input: {Id: ns-other}, output: {Namespace: {Name: other.local}}}
  steps:
    - answers:
        - &described
          call: ecs:DescribeServices
          input: {cluster: main, services: ["arn:aws:ecs:${region}:${account}:service/main/web"]}
          output:
            services:
              - deployments:
                  - {status: ACTIVE, serviceConnectConfiguration: {enabled: false}}
                  - status: PRIMARY
                    serviceConnectConfiguration: &connect
                      enabled: true
                      namespace: arn:aws:servicediscovery:${region}:${account}:namespace/ns-shop
                      services: [{portName: http, discoveryName: http, clientAliases: [{port: 80, dnsName: http.shop.local}]}]
                      logConfiguration: {logDriver: awslogs, options: {awslogs-group: connect}, secretOptions: []}
                    volumeConfigurations: [{name: data, managedEBSVolume: {sizeInGiB: 10, roleArn: volumes, filesystemType: xfs}}]
      expect: []
    - answers:
        - <<: *described
          output:
            services:
              - deployments:
                  - status: PRIMARY
                    serviceConnectConfiguration: {<<: *connect, namespace: "arn:aws:servicediscovery:${region}:${account}:namespace/ns-other"}
      resources: {Old: {live: null}}
      expect: [declared Web.ServiceConnectConfiguration.Namespace, declared Web.VolumeConfigurations, deleted Old]
    - name: a service that is not described is a gap
      answers: [{<<: *described, output: {failures: [{reason: MISSING}]}}]
      resources: {Old: null}
      expect: [skipped Web.ServiceConnectConfiguration, skipped Web.VolumeConfigurations]

- name: a service made by hand is added, and may scale
  covers: [children AWS::ECS::Cluster AWS::ECS::Service]
  setup:
    - {call: ecs:CreateCluster, input: {clusterName: "${unique}"}}
    - {call: ecs:RegisterTaskDefinition, input: {family: "${unique}", containerDefinitions: [{name: web, image: web}]}}
    - {as: web, call: ecs:CreateService, input: &service {cluster: "${unique}", serviceName: web, taskDefinition: "${unique}", desiredCount: 0}}
  resources:
    Cluster: {type: AWS::ECS::Cluster, id: "${unique}", declared: {}, live: {ClusterName: "${unique}"}}
  stacks:
    services:
      resources:
        Web: {type: AWS::ECS::Service, id: "${web.service.serviceArn}", declared: {Cluster: "${unique}"}}
  steps:
    - {record: true, expect: []}
    - calls: [{as: extra, call: ecs:CreateService, input: {<<: *service, serviceName: extra}}]
      models: [&extra {type: AWS::ECS::Service, identifier: "${extra.service.serviceArn}|${unique}", live: {Cluster: "${unique}", DesiredCount: 2}}]
      expect: [added Cluster AWS::ECS::Service]
    - record: true
    - models: [{<<: *extra, live: {Cluster: "${unique}", DesiredCount: 5}}]
      expect: []
    - models: [{<<: *extra, live: {Cluster: "${unique}", DesiredCount: 5, EnableExecuteCommand: true}}]
      expect: [added Cluster AWS::ECS::Service]

- name: an Express service is claimed, and so is one under its old ARN
  covers: [children AWS::ECS::Cluster AWS::ECS::Service]
  resources:
    Cluster: {type: AWS::ECS::Cluster, id: main, declared: {}, live: {ClusterName: main}}
    Express: {type: AWS::ECS::ExpressGatewayService, id: &express "arn:aws:ecs:${region}:${account}:service/main/express", declared: {}, live: {}}
  stacks:
    services:
      resources:
        Old: {type: AWS::ECS::Service, id: "arn:aws:ecs:${region}:${account}:service/old", declared: {Cluster: main}}
  answers:
    - {call: ecs:ListServices, pages: [{serviceArns: [*express]}, {serviceArns: ["arn:aws:ecs:${region}:${account}:service/main/old"]}]}
  steps:
    - expect: []
    - stacks: {services: null}
      expect: [potential-added Cluster AWS::ECS::Service]

- name: a service's deployment settings are put back, and those set by hand are switched off
  covers: [writer AWS::ECS::Service DeploymentConfiguration]
  setup:
    - {call: ecs:CreateCluster, input: {clusterName: "${unique}"}}
    - {call: ecs:RegisterTaskDefinition, input: {family: "${unique}", containerDefinitions: [{name: web, image: web}]}}
    - as: web
      call: ecs:CreateService
      input:
        <<: *service
        deploymentConfiguration: &rolling {maximumPercent: 200, minimumHealthyPercent: 50, deploymentCircuitBreaker: {enable: true, rollback: true}}
  resources:
    Web:
      type: AWS::ECS::Service
      id: ${web.service.serviceArn}
      declared: &web
        Cluster: ${unique}
        ServiceName: web
        DesiredCount: 0
        DeploymentConfiguration: &settings {MinimumHealthyPercent: 50, DeploymentCircuitBreaker: {Enable: true, Rollback: true}}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: ecs:UpdateService
          input:
            cluster: ${unique}
            service: web
            deploymentConfiguration:
              <<: *rolling
              maximumPercent: 150
              deploymentCircuitBreaker: {enable: false, rollback: false}
              alarms: {alarmNames: [errors], enable: true, rollback: true}
              strategy: BLUE_GREEN
              bakeTimeInMinutes: 5
              lifecycleHooks: [{hookTargetArn: check, roleArn: hooks, lifecycleStages: [PRE_SCALE_UP]}]
      expect:
        - declared Web.DeploymentConfiguration.DeploymentCircuitBreaker.Enable
        - declared Web.DeploymentConfiguration.DeploymentCircuitBreaker.Rollback
        - undeclared Web.DeploymentConfiguration.Alarms
        - undeclared Web.DeploymentConfiguration.BakeTimeInMinutes
        - undeclared Web.DeploymentConfiguration.LifecycleHooks
        - undeclared Web.DeploymentConfiguration.MaximumPercent
        - undeclared Web.DeploymentConfiguration.Strategy
    - {revert: true, expect: []}
    - resources:
        Web:
          declared:
            <<: *web
            DeploymentConfiguration:
              <<: *settings
              Alarms: {AlarmNames: [errors], Enable: true, Rollback: false}
              LifecycleHooks: [{HookTargetArn: check, RoleArn: hooks, LifecycleStages: [POST_SCALE_UP], HookDetails: {Keep: Case}}]
      expect:
        - declared Web.DeploymentConfiguration.Alarms.AlarmNames
        - declared Web.DeploymentConfiguration.Alarms.Enable
        - declared Web.DeploymentConfiguration.LifecycleHooks
    - {revert: true, expect: []}
