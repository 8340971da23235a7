- name: a domain's changed settings are put back, and features turned on by hand are turned off
  covers: [writer AWS::OpenSearchService::Domain AccessPolicies]
  setup:
    - call: opensearch:CreateDomain
      input: &domain
        DomainName: d${unique}
        ClusterConfig: &cluster {InstanceType: t3.small.search, InstanceCount: 1, DedicatedMasterEnabled: false, WarmEnabled: false, ZoneAwarenessEnabled: false}
        DomainEndpointOptions: {EnforceHTTPS: true, CustomEndpointEnabled: false}
        EBSOptions: {EBSEnabled: true, VolumeType: gp2, VolumeSize: 10}
        OffPeakWindowOptions: {Enabled: true}
        SnapshotOptions: {AutomatedSnapshotStartHour: 3}
        VPCOptions: {SubnetIds: [subnet-1], SecurityGroupIds: [sg-1]}
  resources:
    Search: {type: AWS::OpenSearchService::Domain, id: "d${unique}", declared: *domain}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: opensearch:UpdateDomainConfig
          input:
            DomainName: d${unique}
            AccessPolicies: {$json: &policy {Version: 2012-10-17, Statement: [{Effect: Allow, Principal: "*", Action: "es:*", Resource: "*"}]}}
            AdvancedOptions: {indices.fielddata.cache.size: "40", rest.action.multi.allow_explicit_index: "false"}
            ClusterConfig:
              <<: *cluster
              InstanceCount: 3
              DedicatedMasterEnabled: true
              DedicatedMasterCount: 3
              DedicatedMasterType: m6g.large.search
              WarmEnabled: true
              WarmCount: 2
              ZoneAwarenessEnabled: true
              ZoneAwarenessConfig: {AvailabilityZoneCount: 3}
            CognitoOptions: {Enabled: true, UserPoolId: us-east-1_abc}
            DomainEndpointOptions: {EnforceHTTPS: false, CustomEndpointEnabled: true, CustomEndpoint: search.example.com}
            EBSOptions: {EBSEnabled: true, VolumeType: gp3, VolumeSize: 20, Iops: 3000, Throughput: 125}
            OffPeakWindowOptions: {Enabled: false}
            SnapshotOptions: {AutomatedSnapshotStartHour: 12}
            SoftwareUpdateOptions: {AutoSoftwareUpdateEnabled: true}
            VPCOptions: {SubnetIds: [subnet-1], SecurityGroupIds: [sg-1, sg-2]}
      expect:
        - declared Search.ClusterConfig.DedicatedMasterEnabled
        - declared Search.ClusterConfig.InstanceCount
        - declared Search.ClusterConfig.WarmEnabled
        - declared Search.ClusterConfig.ZoneAwarenessEnabled
        - declared Search.DomainEndpointOptions.CustomEndpointEnabled
        - declared Search.DomainEndpointOptions.EnforceHTTPS
        - declared Search.EBSOptions.VolumeSize
        - declared Search.EBSOptions.VolumeType
        - declared Search.OffPeakWindowOptions.Enabled
        - declared Search.SnapshotOptions.AutomatedSnapshotStartHour
        - declared Search.VPCOptions.SecurityGroupIds
        - undeclared Search.AccessPolicies
        - undeclared Search.AdvancedOptions
        - undeclared Search.ClusterConfig.ColdStorageOptions
        - undeclared Search.ClusterConfig.DedicatedMasterType
        - undeclared Search.ClusterConfig.WarmCount
        - undeclared Search.ClusterConfig.ZoneAwarenessConfig
        - undeclared Search.CognitoOptions
        - undeclared Search.DomainEndpointOptions.CustomEndpoint
        - undeclared Search.SoftwareUpdateOptions
    - {revert: true, expect: []}
    - resources:
        Search:
          declared: {<<: *domain, AccessPolicies: *policy, AdvancedOptions: {indices.fielddata.cache.size: "40"}}
      expect: [declared Search.AccessPolicies, declared Search.AdvancedOptions.indices.fielddata.cache.size]
    - {revert: true, expect: []}
