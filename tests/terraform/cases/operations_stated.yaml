- name: a SAML provider and a server certificate are adopted, without the certificate's key
  answers:
    - {call: iam:GetServerCertificate, output: {ServerCertificate: {CertificateBody: the body}}}
  models:
    - type: AWS::IAM::SAMLProvider
      identifier: &saml arn:aws:iam::${account}:saml-provider/okta
      live:
        Arn: *saml
        Name: okta
        AssertionEncryptionMode: Allowed
        # The provider wants at least 1000 characters.
        SamlMetadataDocument: &metadata |
          <EntityDescriptor>
            <SingleSignOnService Binding="urn:oasis:names:tc:SAML:2.0:bindings:HTTP-POST" Location="https://example.com/sso/1"/>
            <SingleSignOnService Binding="urn:oasis:names:tc:SAML:2.0:bindings:HTTP-POST" Location="https://example.com/sso/2"/>
            <SingleSignOnService Binding="urn:oasis:names:tc:SAML:2.0:bindings:HTTP-POST" Location="https://example.com/sso/3"/>
            <SingleSignOnService Binding="urn:oasis:names:tc:SAML:2.0:bindings:HTTP-POST" Location="https://example.com/sso/4"/>
            <SingleSignOnService Binding="urn:oasis:names:tc:SAML:2.0:bindings:HTTP-POST" Location="https://example.com/sso/5"/>
            <SingleSignOnService Binding="urn:oasis:names:tc:SAML:2.0:bindings:HTTP-POST" Location="https://example.com/sso/6"/>
            <SingleSignOnService Binding="urn:oasis:names:tc:SAML:2.0:bindings:HTTP-POST" Location="https://example.com/sso/7"/>
            <SingleSignOnService Binding="urn:oasis:names:tc:SAML:2.0:bindings:HTTP-POST" Location="https://example.com/sso/8"/>
            <SingleSignOnService Binding="urn:oasis:names:tc:SAML:2.0:bindings:HTTP-POST" Location="https://example.com/sso/9"/>
          </EntityDescriptor>
    - {type: AWS::IAM::SAMLProvider, identifier: "arn:aws:iam::${account}:saml-provider/AWSSSO_1a_DO_NOT_DELETE", live: {}}
    - {type: AWS::IAM::ServerCertificate, identifier: site, live: {ServerCertificateName: site, Path: /, Arn: &certificate "arn:aws:iam::${account}:server-certificate/site"}}
  adopts: ["aws_iam_saml_provider arn:aws:iam::${account}:saml-provider/okta", aws_iam_server_certificate site]
  others: ["awsDefault aws_iam_saml_provider arn:aws:iam::${account}:saml-provider/AWSSSO_1a_DO_NOT_DELETE"]
  state:
    - {type: aws_iam_saml_provider, attributes: {id: *saml, arn: *saml, name: okta, saml_metadata_document: *metadata}}
    - {type: aws_iam_server_certificate, attributes: {id: ASCA1, arn: *certificate, name: site, path: /, certificate_body: 0a1b, private_key: 2c3d}}
  edits:
    - models: [{type: AWS::IAM::SAMLProvider, identifier: *saml, live: {Arn: *saml, Name: okta, SamlMetadataDocument: <EntityDescriptor/>}}]
      expect: ["drifted aws_iam_saml_provider arn:aws:iam::${account}:saml-provider/okta saml_metadata_document"]

- name: a detector, an aggregator and an analyzer are compared
  models:
    - {type: AWS::GuardDuty::Detector, identifier: d1, live: &detector {Id: d1, Enable: true, FindingPublishingFrequency: SIX_HOURS, DataSources: {S3Logs: {Enable: true}}, Features: [{Name: S3_DATA_EVENTS, Status: ENABLED}]}}
    - type: AWS::Config::ConfigurationAggregator
      identifier: all
      live: {ConfigurationAggregatorName: all, AccountAggregationSources: [{AccountIds: ["111122223333"], AllAwsRegions: true}]}
    - {type: AWS::Config::AggregationAuthorization, identifier: 111122223333|eu-west-1, live: {AuthorizedAccountId: "111122223333", AuthorizedAwsRegion: eu-west-1}}
    - type: AWS::AccessAnalyzer::Analyzer
      identifier: &analyzer arn:aws:access-analyzer:${region}:${account}:analyzer/unused
      live: &unused
        Arn: *analyzer
        AnalyzerName: unused
        Type: ACCOUNT_UNUSED_ACCESS
        AnalyzerConfiguration: {UnusedAccessConfiguration: {UnusedAccessAge: 90}}
        ArchiveRules: [{RuleName: known, Filter: [{Property: resourceType, Eq: ["AWS::IAM::Role"]}, {Property: error, Exists: false}]}]
  adopts:
    - aws_guardduty_detector d1
    - aws_config_configuration_aggregator all
    - aws_config_aggregate_authorization 111122223333:eu-west-1
    - aws_accessanalyzer_analyzer unused
    - aws_accessanalyzer_archive_rule unused/known
  state:
    - {type: aws_guardduty_detector, attributes: {id: d1, enable: true, finding_publishing_frequency: SIX_HOURS}}
    - {type: aws_config_configuration_aggregator, attributes: {id: all, name: all, account_aggregation_source: [{account_ids: ["111122223333"], all_regions: true, regions: []}]}}
    - {type: aws_config_aggregate_authorization, attributes: {id: "111122223333:eu-west-1", account_id: "111122223333", authorized_aws_region: eu-west-1}}
    - type: aws_accessanalyzer_analyzer
      attributes: {id: unused, arn: *analyzer, analyzer_name: unused, type: ACCOUNT_UNUSED_ACCESS, configuration: [{unused_access: [{unused_access_age: 90}]}]}
    - type: aws_accessanalyzer_archive_rule
      attributes: {id: unused/known, analyzer_name: unused, rule_name: known, filter: [{criteria: error, exists: "false", eq: []}, {criteria: resourceType, eq: ["AWS::IAM::Role"], exists: ""}]}
  edits:
    - models:
        - {type: AWS::GuardDuty::Detector, identifier: d1, live: {<<: *detector, Enable: false}}
        - {type: AWS::AccessAnalyzer::Analyzer, identifier: *analyzer, live: {<<: *unused, ArchiveRules: [{RuleName: known, Filter: [{Property: error, Exists: false}]}]}}
      expect: [drifted aws_guardduty_detector d1 enable, drifted aws_accessanalyzer_archive_rule unused/known filter]

- name: a deployment group is found within its application
  models:
    - {type: AWS::CodeDeploy::Application, identifier: shop, live: {ApplicationName: shop, ComputePlatform: Server}}
    - type: AWS::CodeDeploy::DeploymentGroup
      identifier: shop|web
      live: &group
        ApplicationName: shop
        DeploymentGroupName: web
        ServiceRoleArn: &role arn:aws:iam::${account}:role/worker
        DeploymentConfigName: CodeDeployDefault.OneAtATime
        DeploymentStyle: {DeploymentType: IN_PLACE, DeploymentOption: WITH_TRAFFIC_CONTROL}
        AlarmConfiguration: {Enabled: true, Alarms: [{Name: errors}]}
        Ec2TagSet: {Ec2TagSetList: [{Ec2TagGroup: [{Key: Role, Type: KEY_AND_VALUE, Value: web}]}]}
        LoadBalancerInfo: {TargetGroupInfoList: [{Name: web}]}
    - type: AWS::CodeDeploy::DeploymentConfig
      identifier: canary
      live: {DeploymentConfigName: canary, ComputePlatform: Lambda, TrafficRoutingConfig: {Type: TimeBasedCanary, TimeBasedCanary: {CanaryInterval: 5, CanaryPercentage: 10}}}
    - {type: AWS::CodeDeploy::DeploymentConfig, identifier: CodeDeployDefault.OneAtATime, live: {}}
  adopts: [aws_codedeploy_app shop, "aws_codedeploy_deployment_group shop:web", aws_codedeploy_deployment_config canary]
  others: [awsDefault aws_codedeploy_deployment_config CodeDeployDefault.OneAtATime]
  state:
    - {type: aws_codedeploy_app, attributes: {id: "1a2b:shop", name: shop, compute_platform: Server}}
    - type: aws_codedeploy_deployment_group
      attributes:
        id: 3c4d
        app_name: shop
        deployment_group_name: web
        service_role_arn: *role
        deployment_config_name: CodeDeployDefault.OneAtATime
        deployment_style: [{deployment_type: IN_PLACE, deployment_option: WITH_TRAFFIC_CONTROL}]
        alarm_configuration: [{enabled: true, alarms: [errors], ignore_poll_alarm_failure: false}]
        ec2_tag_set: [{ec2_tag_filter: [{key: Role, type: KEY_AND_VALUE, value: web}]}]
        load_balancer_info: [{elb_info: [], target_group_info: [{name: web}]}]
    - type: aws_codedeploy_deployment_config
      attributes: {id: canary, deployment_config_name: canary, compute_platform: Lambda, traffic_routing_config: [{type: TimeBasedCanary, time_based_canary: [{interval: 5, percentage: 10}]}]}
  edits:
    - models: [{type: AWS::CodeDeploy::DeploymentGroup, identifier: shop|web, live: {<<: *group, AlarmConfiguration: {Enabled: true, Alarms: [{Name: other}]}}}]
      expect: [drifted aws_codedeploy_deployment_group 3c4d alarm_configuration.alarms]

- name: repositories, their connections and their reports are compared
  models:
    - {type: AWS::CodeCommit::Repository, identifier: 5e6f, live: {RepositoryId: 5e6f, RepositoryName: site, RepositoryDescription: The site}}
    - type: AWS::CodeArtifact::Domain
      identifier: &domain arn:aws:codeartifact:${region}:${account}:domain/shop
      live:
        Arn: *domain
        DomainName: shop
        PermissionsPolicyDocument: &policy {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: {AWS: *role}, Action: "codeartifact:List*", Resource: "*"}]}
    - type: AWS::CodeArtifact::Repository
      identifier: &packages arn:aws:codeartifact:${region}:${account}:repository/shop/npm
      live: &npm {Arn: *packages, DomainName: shop, RepositoryName: npm, Upstreams: [own, public], PermissionsPolicyDocument: *policy}
    - type: AWS::CodeStarConnections::Connection
      identifier: &github arn:aws:codestar-connections:${region}:${account}:connection/7a8b
      live: {ConnectionArn: *github, ConnectionName: github, ProviderType: GitHub}
    - type: AWS::CodeStarNotifications::NotificationRule
      identifier: &failures arn:aws:codestar-notifications:${region}:${account}:notificationrule/9c0d
      live:
        Arn: *failures
        Name: failures
        DetailType: BASIC
        Status: ENABLED
        Resource: &project arn:aws:codebuild:${region}:${account}:project/site
        EventTypeIds: [codebuild-project-build-state-failed]
        Targets: [{TargetType: SNS, TargetAddress: &topic "arn:aws:sns:${region}:${account}:builds"}]
    - type: AWS::CodeBuild::ReportGroup
      identifier: &reports arn:aws:codebuild:${region}:${account}:report-group/tests
      live: {Arn: *reports}
  answers:
    - call: codebuild:BatchGetReportGroups
      output: {reportGroups: [{arn: *reports, name: tests, type: TEST, exportConfig: {exportConfigType: NO_EXPORT}, tags: [{key: Team, value: web}]}]}
  adopts:
    - aws_codecommit_repository site
    - aws_codeartifact_domain arn:aws:codeartifact:${region}:${account}:domain/shop
    - aws_codeartifact_domain_permissions_policy arn:aws:codeartifact:${region}:${account}:domain/shop
    - aws_codeartifact_repository arn:aws:codeartifact:${region}:${account}:repository/shop/npm
    - aws_codeartifact_repository_permissions_policy arn:aws:codeartifact:${region}:${account}:repository/shop/npm
    - aws_codestarconnections_connection arn:aws:codestar-connections:${region}:${account}:connection/7a8b
    - aws_codestarnotifications_notification_rule arn:aws:codestar-notifications:${region}:${account}:notificationrule/9c0d
    - aws_codebuild_report_group arn:aws:codebuild:${region}:${account}:report-group/tests
  state:
    - {type: aws_codecommit_repository, attributes: {id: site, repository_id: 5e6f, repository_name: site, description: The site}}
    - {type: aws_codeartifact_domain, attributes: {id: *domain, arn: *domain, domain: shop}}
    - {type: aws_codeartifact_domain_permissions_policy, attributes: {id: *domain, resource_arn: *domain, domain: shop, policy_document: {$json: *policy}}}
    - {type: aws_codeartifact_repository, attributes: {id: *packages, arn: *packages, domain: shop, repository: npm, external_connections: [], upstream: [{repository_name: own}, {repository_name: public}]}}
    - {type: aws_codeartifact_repository_permissions_policy, attributes: {id: *packages, resource_arn: *packages, domain: shop, repository: npm, policy_document: {$json: *policy}}}
    - {type: aws_codestarconnections_connection, attributes: {id: *github, arn: *github, name: github, provider_type: GitHub}}
    - type: aws_codestarnotifications_notification_rule
      attributes: {id: *failures, arn: *failures, name: failures, detail_type: BASIC, status: ENABLED, resource: *project, event_type_ids: [codebuild-project-build-state-failed], target: [{type: SNS, address: *topic, status: ACTIVE}]}
    - {type: aws_codebuild_report_group, attributes: {id: *reports, arn: *reports, name: tests, type: TEST, export_config: [{type: NO_EXPORT}], tags: {Team: web}}}
  edits:
    - models: [{type: AWS::CodeArtifact::Repository, identifier: *packages, live: {<<: *npm, Upstreams: [public, own]}}]
      expect: ["drifted aws_codeartifact_repository arn:aws:codeartifact:${region}:${account}:repository/shop/npm upstream"]

- name: patching is compared, and a window that is turned off is drift
  answers:
    - {call: ssm:GetMaintenanceWindow, output: {Enabled: true}}
  models:
    - {type: AWS::SSM::Association, identifier: a2, live: {AssociationId: a2, Name: AWS-GatherSoftwareInventory, AssociationName: InspectorInventoryCollection-do-not-delete}}
    - type: AWS::SSM::Association
      identifier: a1
      live: &association
        AssociationId: a1
        Name: AWS-RunPatchBaseline
        DocumentVersion: $DEFAULT
        Parameters: {Operation: [Scan], RebootOption: [NoReboot]}
        Targets: [{Key: "tag:Role", Values: [web]}]
        OutputLocation: {S3Location: {OutputS3BucketName: logs}}
    - {type: AWS::SSM::MaintenanceWindow, identifier: mw-1, live: {WindowId: mw-1, Name: weekly, Schedule: rate(7 days), Duration: 2, Cutoff: 0, AllowUnassociatedTargets: false}}
    - {type: AWS::SSM::MaintenanceWindowTarget, identifier: mw-1|t1, live: {WindowId: mw-1, WindowTargetId: t1, ResourceType: INSTANCE, Targets: [{Key: "tag:Role", Values: [web]}]}}
    - type: AWS::SSM::PatchBaseline
      identifier: pb-1
      live:
        Id: pb-1
        Name: security
        OperatingSystem: AMAZON_LINUX_2
        ApprovalRules: {PatchRules: [{ApproveAfterDays: 7, ComplianceLevel: HIGH, EnableNonSecurity: false, PatchFilterGroup: {PatchFilters: [{Key: CLASSIFICATION, Values: [Security]}]}}]}
  adopts: [aws_ssm_association a1, aws_ssm_maintenance_window mw-1, aws_ssm_maintenance_window_target mw-1/t1, aws_ssm_patch_baseline pb-1]
  others: [unreported aws_ssm_association a2]
  variables: [NoReboot]
  state:
    - type: aws_ssm_association
      attributes:
        id: a1
        name: AWS-RunPatchBaseline
        document_version: $DEFAULT
        parameters: {Operation: Scan, RebootOption: NoReboot}
        targets: [{key: "tag:Role", values: [web]}]
        output_location: [{s3_bucket_name: logs, s3_key_prefix: ""}]
    - {type: aws_ssm_maintenance_window, attributes: {id: mw-1, name: weekly, schedule: rate(7 days), duration: 2, cutoff: 0, enabled: true}}
    - {type: aws_ssm_maintenance_window_target, attributes: {id: t1, window_id: mw-1, resource_type: INSTANCE, targets: [{key: "tag:Role", values: [web]}]}}
    - type: aws_ssm_patch_baseline
      attributes:
        id: pb-1
        name: security
        operating_system: AMAZON_LINUX_2
        approval_rule: [{approve_after_days: 7, approve_until_date: "", compliance_level: HIGH, enable_non_security: false, patch_filter: [{key: CLASSIFICATION, values: [Security]}]}]
  edits:
    - answers: [{call: ssm:GetMaintenanceWindow, output: {Enabled: false}}]
      models: [{type: AWS::SSM::Association, identifier: a1, live: {<<: *association, Parameters: {Operation: [Install], RebootOption: [NoReboot]}}}]
      expect: [drifted aws_ssm_maintenance_window mw-1 enabled, drifted aws_ssm_association a1 parameters.Operation]

- name: a connection's credentials are variables
  answers:
    - call: events:DescribeConnection
      input: {Name: keyed}
      output: {AuthParameters: {ApiKeyAuthParameters: {ApiKeyName: X-Key}, InvocationHttpParameters: {HeaderParameters: [{Key: X-Shop, Value: "${unique}", IsValueSecret: false}]}}}
    - call: events:DescribeConnection
      input: {Name: partner}
      output: {AuthParameters: {OAuthParameters: {AuthorizationEndpoint: "https://example.com/login", HttpMethod: POST, ClientParameters: {ClientID: shop}}}}
  models:
    - {type: AWS::Events::Connection, identifier: keyed, live: {Name: keyed, AuthorizationType: API_KEY}}
    - {type: AWS::Events::Connection, identifier: partner, live: {Name: partner, AuthorizationType: OAUTH_CLIENT_CREDENTIALS}}
  adopts: [aws_cloudwatch_event_connection keyed, aws_cloudwatch_event_connection partner]
  variables: ["${unique}"]
  state:
    - type: aws_cloudwatch_event_connection
      attributes:
        id: keyed
        name: keyed
        authorization_type: API_KEY
        auth_parameters: [{api_key: [{key: X-Key, value: hunter2}], invocation_http_parameters: [{header: [{key: X-Shop, value: "${unique}", is_value_secret: false}]}]}]
    - type: aws_cloudwatch_event_connection
      attributes:
        id: partner
        name: partner
        authorization_type: OAUTH_CLIENT_CREDENTIALS
        auth_parameters:
          - oauth: [{authorization_endpoint: "https://example.com/login", http_method: POST, client_parameters: [{client_id: shop, client_secret: hunter2}], oauth_http_parameters: []}]
  edits:
    - models: [{type: AWS::Events::Connection, identifier: partner, live: {Name: partner, AuthorizationType: BASIC}}]
      expect: [drifted aws_cloudwatch_event_connection partner authorization_type]

- name: traces, metrics and schemas are compared, and their defaults are AWS's
  models:
    - type: AWS::XRay::Group
      identifier: &slow arn:aws:xray:${region}:${account}:group/slow/ABC
      live: {GroupARN: *slow, GroupName: slow, FilterExpression: responsetime > 5, InsightsConfiguration: {InsightsEnabled: false, NotificationsEnabled: false}}
    - {type: AWS::XRay::Group, identifier: "arn:aws:xray:${region}:${account}:group/Default", live: {}}
    - type: AWS::XRay::SamplingRule
      identifier: &api arn:aws:xray:${region}:${account}:sampling-rule/api
      live:
        RuleARN: *api
        RuleName: api
        SamplingRule: &sampling {Priority: 9000, ReservoirSize: 1, FixedRate: 0.05, URLPath: /api/*, Host: "*", ResourceARN: "*", HTTPMethod: GET, ServiceName: "*", ServiceType: "*", Version: 1}
    - {type: AWS::XRay::SamplingRule, identifier: "arn:aws:xray:${region}:${account}:sampling-rule/Default", live: {}}
    - {type: AWS::APS::Workspace, identifier: &workspace "arn:aws:aps:${region}:${account}:workspace/ws-1", live: {Arn: *workspace, WorkspaceId: ws-1, Alias: shop}}
    - type: AWS::CloudWatch::MetricStream
      identifier: out
      live: {Name: out, OutputFormat: json, RoleArn: *role, FirehoseArn: &firehose "arn:aws:firehose:${region}:${account}:deliverystream/out", IncludeFilters: [{Namespace: AWS/S3, MetricNames: []}, {Namespace: AWS/EC2}]}
    - {type: AWS::EventSchemas::Registry, identifier: &registry "arn:aws:schemas:${region}:${account}:registry/shop", live: {RegistryArn: *registry, RegistryName: shop}}
    - {type: AWS::EventSchemas::Registry, identifier: "arn:aws:schemas:${region}:${account}:registry/discovered-schemas", live: {}}
    - type: AWS::EventSchemas::Discoverer
      identifier: &discoverer arn:aws:schemas:${region}:${account}:discoverer/events-event-bus-shop
      live: {DiscovererArn: *discoverer, DiscovererId: events-event-bus-shop, SourceArn: &bus "arn:aws:events:${region}:${account}:event-bus/shop"}
  adopts:
    - aws_xray_group arn:aws:xray:${region}:${account}:group/slow/ABC
    - aws_xray_sampling_rule api
    - aws_prometheus_workspace ws-1
    - aws_cloudwatch_metric_stream out
    - aws_schemas_registry shop
    - aws_schemas_discoverer events-event-bus-shop
  others:
    - awsDefault aws_xray_group arn:aws:xray:${region}:${account}:group/Default
    - awsDefault aws_xray_sampling_rule Default
    - awsDefault aws_schemas_registry discovered-schemas
  state:
    - {type: aws_xray_group, attributes: {id: *slow, arn: *slow, group_name: slow, filter_expression: responsetime > 5, insights_configuration: [{insights_enabled: false}]}}
    - type: aws_xray_sampling_rule
      attributes: {id: api, arn: *api, rule_name: api, priority: 9000, reservoir_size: 1, fixed_rate: 0.05, url_path: /api/*, host: "*", resource_arn: "*", http_method: GET, service_name: "*", service_type: "*", version: 1}
    - {type: aws_prometheus_workspace, attributes: {id: ws-1, arn: *workspace, alias: shop}}
    - {type: aws_cloudwatch_metric_stream, attributes: {id: out, name: out, output_format: json, role_arn: *role, firehose_arn: *firehose, include_filter: [{namespace: AWS/EC2}, {namespace: AWS/S3}]}}
    - {type: aws_schemas_registry, attributes: {id: shop, arn: *registry, name: shop}}
    - {type: aws_schemas_discoverer, attributes: {id: events-event-bus-shop, arn: *discoverer, source_arn: *bus}}
  edits:
    - models: [{type: AWS::XRay::SamplingRule, identifier: *api, live: {RuleARN: *api, SamplingRule: {<<: *sampling, FixedRate: 1}}}]
      expect: [drifted aws_xray_sampling_rule api fixed_rate]

- name: a build's environment is a variable, and a change to it is drift
  answers:
    - {call: codebuild:ListProjects, output: {projects: [site]}}
    - call: codebuild:BatchGetProjects
      output:
        projects:
          - &build
            name: site
            arn: *project
            serviceRole: *role
            source: {type: GITHUB, location: &code "https://github.com/example/site.git", auth: {type: OAUTH}}
            artifacts: {type: S3, location: builds, name: site, packaging: ZIP}
            environment: &image {type: LINUX_CONTAINER, image: alpine, computeType: BUILD_GENERAL1_SMALL, environmentVariables: [{name: RELAY, value: "${unique}", type: PLAINTEXT}]}
  adopts: ["aws_codebuild_project arn:aws:codebuild:${region}:${account}:project/site"]
  variables: ["${unique}"]
  state:
    - type: aws_codebuild_project
      attributes:
        id: *project
        arn: *project
        name: site
        source: [{type: GITHUB, location: *code, auth: [{type: OAUTH, resource: hunter2}]}]
        artifacts: [{type: S3, location: builds, name: site, packaging: ZIP}]
        environment: [{type: LINUX_CONTAINER, image: alpine, compute_type: BUILD_GENERAL1_SMALL, environment_variable: [{name: RELAY, value: "${unique}", type: PLAINTEXT}]}]
  edits:
    - answers:
        - call: codebuild:BatchGetProjects
          output:
            projects:
              - <<: *build
                source: {type: GITHUB, location: "https://github.com/other/site.git"}
                environment: {<<: *image, environmentVariables: [{name: RELAY, value: other, type: PLAINTEXT}]}
      expect:
        - drifted aws_codebuild_project arn:aws:codebuild:${region}:${account}:project/site source.location
        - drifted aws_codebuild_project arn:aws:codebuild:${region}:${account}:project/site environment.environment_variable
