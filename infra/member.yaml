AWSTemplateFormatVersion: "2010-09-09"
Description: Lets driftfold read this account's configuration, and forwards its deploy and write events. For a StackSet, or one stack in each region.

Parameters:
  HubAccount:
    Type: String
    AllowedPattern: '[0-9]{12}'
    ConstraintDescription: must be an account id of 12 digits
    Description: The account in which driftfold is deployed.
  HubRegion:
    Type: String
    AllowedPattern: '[a-z]+(-[a-z]+)+-[0-9]+'
    ConstraintDescription: must be a region, such as eu-west-1
    Description: The region in which driftfold is deployed. The role is made by the stack in that region.
  TrustedPrincipals:
    Type: String
    AllowedPattern: 'arn:[^,\s]+(,arn:[^,\s]+)*'
    ConstraintDescription: must be ARNs with commas between them
    Description: Who in the hub may assume the role. driftfold's stack has an output of this name.
  HubStack:
    Type: String
    Default: driftfold
    AllowedPattern: '[A-Za-z][A-Za-z0-9-]*'
    ConstraintDescription: must be a stack name
    Description: The name of driftfold's stack.
  RoleName:
    Type: String
    Default: driftfold-reader
    AllowedPattern: '[A-Za-z0-9._-]{1,48}'
    ConstraintDescription: must be up to 48 letters, digits, dots, hyphens and underscores
    Description: The same as driftfold's own RoleName.
  ChangeEvents:
    Type: String
    Default: "true"
    AllowedValues: ["true", "false"]
    Description: Whether writes that CloudTrail reports are forwarded.
  StateBuckets:
    Type: String
    Default: ""
    AllowedPattern: '([a-z0-9][a-z0-9.-]{2,62}(,[a-z0-9][a-z0-9.-]{2,62})*)?'
    ConstraintDescription: must be bucket names with commas and no spaces between them, and without s3://
    Description: The same as driftfold's own StateBuckets.
  ReadObjects:
    Type: String
    Default: ""
    AllowedPattern: '(arn:[a-z-]+:s3:::[^,]+(,arn:[a-z-]+:s3:::[^,]+)*)?'
    ConstraintDescription: must be S3 object ARNs with commas between them, such as arn:aws:s3:::scripts/*
    Description: The same as driftfold's own ReadObjects.

Conditions:
  IsHubAccount: !Equals [!Ref HubAccount, !Ref AWS::AccountId]
  IsHubRegion: !Equals [!Ref HubRegion, !Ref AWS::Region]
  # A role is global, so only one region's stack may make it. The hub reads its own account directly.
  MakesRole: !And [!Condition IsHubRegion, !Not [!Condition IsHubAccount]]
  Forwards: !Not [!And [!Condition IsHubRegion, !Condition IsHubAccount]]
  ForwardsWrites: !And [!Condition Forwards, !Equals [!Ref ChangeEvents, "true"]]
  ForwardsStates: !And [!Condition Forwards, !Not [!Equals [!Ref StateBuckets, ""]]]
  ReadsObjects: !Not [!Equals [!Ref ReadObjects, ""]]

Resources:
  # Forwarding

  StackEventRule:
    Type: AWS::Events::Rule
    Condition: Forwards
    Properties:
      Name: !Sub ${RoleName}-stack-events
      Description: Tells driftfold that a deploy has ended.
      EventPattern:
        source: [aws.cloudformation]
        detail-type: [CloudFormation Stack Status Change]
        detail:
          status-details:
            status: [{suffix: _COMPLETE}, {suffix: _FAILED}]
      Targets:
        - Id: driftfold
          Arn: !Sub arn:${AWS::Partition}:events:${HubRegion}:${HubAccount}:event-bus/${HubStack}
          RoleArn: !GetAtt ForwardingRole.Arn

  WriteRule:
    Type: AWS::Events::Rule
    Condition: ForwardsWrites
    Properties:
      Name: !Sub ${RoleName}-writes
      Description: Tells driftfold of a write that may be drift.
      EventPattern:
        # BEGIN WRITES: `make generated` writes this.
        detail-type: [AWS API Call via CloudTrail]
        source: [
          aws.acm, aws.airflow, aws.apigateway, aws.application-autoscaling, aws.apprunner, aws.appsync,
          aws.athena, aws.autoscaling, aws.backup, aws.batch, aws.cloudcontrolapi, aws.cloudfront,
          aws.cloudtrail, aws.codebuild, aws.codedeploy, aws.codepipeline, aws.cognito-idp, aws.config,
          aws.dynamodb, aws.ec2, aws.ecr, aws.ecs, aws.eks, aws.elasticache, aws.elasticfilesystem,
          aws.elasticloadbalancing, aws.es, aws.events, aws.firehose, aws.fsx, aws.glue, aws.guardduty, aws.iam,
          aws.kafka, aws.kinesis, aws.kms, aws.lambda, aws.logs, aws.monitoring, aws.rds, aws.redshift,
          aws.route53, aws.route53resolver, aws.s3, aws.sagemaker, aws.scheduler, aws.secretsmanager, aws.sns,
          aws.sqs, aws.ssm, aws.states, aws.tagging, aws.transfer, aws.wafv2]
        detail:
          # Data events would cost dearly, and those of change-event itself would never end.
          eventCategory: [{exists: false}, Management]
          errorCode: [{exists: false}]
          userIdentity:
            invokedBy: [{exists: false}, {anything-but: cloudformation.amazonaws.com}]
          eventName:
            - anything-but:
                wildcard: [
                  "Admin*", BatchCreatePartition, ChangePassword, CompleteLayerUpload, ConfirmForgotPassword,
                  ConfirmSignUp, CreateGrant, CreateInvalidation, CreateLogStream, CreateNetworkInterface,
                  CreateSnapshot, DeleteNetworkInterface, DeregisterTargets, ForgotPassword, GlobalSignOut,
                  InitiateAuth, InitiateLayerUpload, PutComplianceItems, PutEvaluations, PutImage, PutInventory,
                  RegisterTargets, ResendConfirmationCode, RespondToAuthChallenge, RetireGrant, RevokeToken,
                  RunTask, SendCommand, SignUp, StartBuild, StartExecution, StartJobRun, StartQuery,
                  SubmitContainerStateChange, SubmitTaskStateChange, UpdateInstanceAssociationStatus,
                  UpdateInstanceInformation, UploadLayerPart]
        # END
      Targets:
        - Id: driftfold
          Arn: !Sub arn:${AWS::Partition}:events:${HubRegion}:${HubAccount}:event-bus/${HubStack}
          RoleArn: !GetAtt ForwardingRole.Arn

  StateRule:
    Type: AWS::Events::Rule
    Condition: ForwardsStates
    Properties:
      Name: !Sub ${RoleName}-states
      Description: Tells driftfold that a Terraform state was written.
      EventPattern:
        source: [aws.s3]
        detail-type: [Object Created, Object Deleted]
        detail:
          bucket:
            name: !Split [",", !Ref StateBuckets]
      Targets:
        - Id: driftfold
          Arn: !Sub arn:${AWS::Partition}:events:${HubRegion}:${HubAccount}:event-bus/${HubStack}
          RoleArn: !GetAtt ForwardingRole.Arn

  ForwardingRole:
    Type: AWS::IAM::Role
    Condition: Forwards
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: events.amazonaws.com
            Action: sts:AssumeRole
      Policies:
        - PolicyName: forward
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: events:PutEvents
                Resource: !Sub arn:${AWS::Partition}:events:${HubRegion}:${HubAccount}:event-bus/${HubStack}

  # Reading

  ReaderRole:
    Type: AWS::IAM::Role
    Condition: MakesRole
    Properties:
      RoleName: !Ref RoleName
      Description: Reads configuration for driftfold. It can write nothing.
      # A condition may have globs, and outlives a role that is made again. A principal does neither.
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              AWS: !Sub arn:${AWS::Partition}:iam::${HubAccount}:root
            Action: sts:AssumeRole
            Condition:
              ArnLike:
                aws:PrincipalArn: !Split [",", !Ref TrustedPrincipals]
      ManagedPolicyArns:
        - !Ref DenyDataPolicy
        # BEGIN ATTACHED: `make generated` writes this.
        - !Ref ReadPolicy1
        - !Ref ReadPolicy2
        - !Ref ReadPolicy3
        - !Ref ReadPolicy4
        - !Ref ReadPolicy5
        - !Ref ReadPolicy6
        - !Ref ReadPolicy7
        # END
      Policies:
        - !If
          - ReadsObjects
          - PolicyName: read-scripts
            PolicyDocument:
              Version: "2012-10-17"
              Statement:
                - Effect: Allow
                  Action: s3:GetObject
                  Resource: !Split [",", !Ref ReadObjects]
          - !Ref AWS::NoValue

  DenyDataPolicy:
    Type: AWS::IAM::ManagedPolicy
    Condition: MakesRole
    Properties:
      Description: Denies access to the data that workloads hold, even where a resource's own policy would allow it.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Sid: DenyObjects
            Effect: Deny
            Action: [s3:GetObject, s3:GetObjectVersion, s3:GetObjectTorrent, s3:GetObjectVersionForReplication]
            Resource: !If [ReadsObjects, !Ref AWS::NoValue, "*"]
            NotResource: !If [ReadsObjects, !Split [",", !Ref ReadObjects], !Ref AWS::NoValue]
          - Sid: DenyMessages
            Effect: Deny
            Action: sqs:ReceiveMessage
            Resource: "*"
          - Sid: DenySecretValues
            Effect: Deny
            Action: secretsmanager:GetSecretValue
            Resource: "*"
          # BEGIN DENIALS: `make generated` writes this.
          - Sid: DenyStoredData
            Effect: Deny
            Action:
              - athena:GetQueryResults
              - cassandra:Select
              - dynamodb:BatchGetItem
              - dynamodb:GetItem
              - dynamodb:GetRecords
              - dynamodb:PartiQLSelect
              - dynamodb:Query
              - dynamodb:Scan
              - es:ESHttpGet
              - kinesis:GetRecords
            Resource: "*"
          - Sid: DenyLogs
            Effect: Deny
            Action:
              - logs:FilterLogEvents
              - logs:GetLogEvents
              - logs:GetLogRecord
              - logs:GetQueryResults
              - logs:StartLiveTail
              - logs:StartQuery
              - rds:DownloadCompleteDBLogFile
              - rds:DownloadDBLogFilePortion
              - states:GetExecutionHistory
            Resource: "*"
          # lambda:GetFunction stays: Cloud Control needs it to read a function.
          - Sid: DenyCode
            Effect: Deny
            Action:
              - codecommit:GetBlob
              - codecommit:GetFile
              - codecommit:GitPull
              - ecr:BatchGetImage
              - ecr:GetDownloadUrlForLayer
            Resource: "*"
          # ssm:GetParameters stays: Cloud Control needs it to read a parameter.
          - Sid: DenySecretsAndPeople
            Effect: Deny
            Action:
              - cognito-idp:AdminGetUser
              - cognito-idp:ListUsers
              - ec2:GetConsoleOutput
              - ec2:GetConsoleScreenshot
              - ec2:GetPasswordData
              - secretsmanager:BatchGetSecretValue
              - ssm:GetParameter
              - ssm:GetParameterHistory
              - ssm:GetParametersByPath
            Resource: "*"
          # A service decrypts a resource's settings with its caller's rights. What holds data is denied above.
          - Sid: DecryptSettings
            Effect: Allow
            Action: kms:Decrypt
            Resource: "*"
            Condition:
              "Null":
                kms:ViaService: "false"
          # The aws/ssm key lets anyone in the account decrypt a SecureString, so a missing Allow is not enough.
          # A Deny without the condition would also stop Lambda from decrypting this function's environment.
          - Sid: DenySecureStrings
            Effect: Deny
            Action: kms:Decrypt
            Resource: "*"
            Condition:
              StringLike:
                kms:ViaService: ssm.*
          # END

  # BEGIN POLICIES: `make generated` writes this.
  ReadPolicy1:
    Type: AWS::IAM::ManagedPolicy
    Condition: MakesRole
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Resource: "*"
            Action: [
              "access-analyzer:GetAnalyzer", "access-analyzer:GetArchiveRule", "access-analyzer:List*",
              "account-access:GetApplication", "account-access:GetEntitlement", "account-access:List*",
              "acm-pca:Describe*", "acm-pca:GetCertificate*", "acm-pca:List*", "acm:Describe*",
              "acm:GetAccountConfiguration", "acm:List*", "aco-automation:GetAutomationRule",
              "agent-registry:GetPublisher", "agent-registry:GetRegistry*", "agent-registry:List*",
              "aidevops:Describe*", "aidevops:GetAgentSpace", "aidevops:GetAsset", "aidevops:GetAssociation",
              "aidevops:GetOperatorApp", "aidevops:GetService", "aidevops:GetTrigger", "aidevops:List*",
              "aiops:GetInvestigationGroup*", "aiops:List*", "airflow-serverless:GetWorkflow",
              "airflow-serverless:List*", "airflow:GetEnvironment", "airflow:List*", "amplify:GetApp",
              "amplify:GetBranch", "amplify:GetDomainAssociation", "amplify:GetWeb*", "amplify:GetWebhook",
              "amplify:List*", "amplifygen3:GetApp", "amplifygen3:GetDomainAssociation", "amplifygen3:GetEnvironment",
              "amplifygen3:GetIntegration*", "amplifygen3:GetNetworkConnector", "amplifygen3:GetWebACLForResource",
              "amplifygen3:List*", "amplifyuibuilder:GetComponent", "amplifyuibuilder:GetForm",
              "amplifyuibuilder:GetTheme", "aoss:BatchGetCollection*", "aoss:BatchGetLifecyclePolicy",
              "aoss:BatchGetVpcEndpoint", "aoss:GetAccessPolicy", "aoss:GetIndex", "aoss:GetSecurity*", "aoss:List*",
              "apigateway:GET", "apigateway:GetPortalProduct", "apigateway:GetRoutingRule",
              "apiportal:GetDiscoveryConfiguration", "apiportal:GetManagedApi",
              "apiportal:GetOrganizationDiscoveryConfiguration", "apiportal:GetPortal", "apiportal:GetProduct*",
              "apiportal:List*", "app-integrations:GetApplication", "app-integrations:GetDataIntegration",
              "app-integrations:GetEventIntegration", "app-integrations:List*", "appconfig:GetApplication",
              "appconfig:GetConfigurationProfile", "appconfig:GetDeployment*", "appconfig:GetEnvironment",
              "appconfig:GetExperiment*", "appconfig:GetExtension*", "appconfig:GetHostedConfigurationVersion",
              "appconfig:List*", "appfabric:GetApp*", "appfabric:GetIngestion*", "appfabric:List*", "appflow:Describe*",
              "appflow:List*", "application-autoscaling:Describe*", "application-autoscaling:List*",
              "application-signals:GetInstrumentationConfiguration", "application-signals:GetServiceLevelObjective",
              "application-signals:List*", "applicationinsights:Describe*", "applicationinsights:List*",
              "apprunner:Describe*", "apprunner:List*", "appstream:Describe*", "appstream:List*", "appsync:GetApi*",
              "appsync:GetChannelNamespace", "appsync:GetDataSource", "appsync:GetDomainName", "appsync:GetFunction",
              "appsync:GetGraphql*", "appsync:GetIntrospectionSchema", "appsync:GetResolver",
              "appsync:GetSourceApiAssociation", "appsync:GetType", "appsync:GetWebACLForResource", "appsync:List*",
              "apptest:GetTestCase", "apptest:List*", "aps:Describe*", "aps:List*", "arc-region-switch:GetPlan",
              "arc-region-switch:List*", "arc-zonal-shift:GetAutoshiftObserverNotificationStatus",
              "arc-zonal-shift:GetManagedResource", "assurance:GetEnvironment", "assurance:List*",
              "athena:GetCapacity*", "athena:GetDataCatalog", "athena:GetNamedQuery", "athena:GetPreparedStatement",
              "athena:GetSystemTableConfiguration", "athena:GetWorkGroup", "athena:List*", "auditmanager:GetAssessment",
              "auditmanager:GetAssessmentFramework", "auditmanager:GetControl", "auditmanager:List*",
              "autoscaling-plans:Describe*", "autoscaling:Describe*", "aws-external-anthropic:GetWorkspace",
              "aws-external-anthropic:List*", "b2bi:GetCapability", "b2bi:GetPartnership", "b2bi:GetProfile",
              "b2bi:GetTransformer", "b2bi:List*", "backup-external:GetAppliance", "backup-external:GetNode",
              "backup-external:GetResource*", "backup-external:List*", "backup-gateway:GetHypervisor",
              "backup-gateway:List*", "backup:Describe*", "backup:GetBackupPlan", "backup:GetBackupSelection",
              "backup:GetBackupVaultAccessPolicy", "backup:GetBackupVaultNotifications", "backup:GetLegalHold",
              "backup:GetRestoreTestingPlan", "backup:GetRestoreTestingSelection", "backup:GetTieringConfiguration",
              "backup:List*", "batch:Describe*", "batch:List*", "bcm-dashboards:GetDashboard",
              "bcm-dashboards:GetScheduledReport", "bcm-dashboards:List*", "bcm-data-exports:GetExport",
              "bcm-data-exports:List*", "bcm-pricing-calculator:GetBill*", "bcm-pricing-calculator:GetWorkloadEstimate",
              "bcm-pricing-calculator:List*", "bedrock-agentcore:GatewayGetWebACLForResource",
              "bedrock-agentcore:GetAgentRuntime*", "bedrock-agentcore:GetApiKeyCredentialProvider",
              "bedrock-agentcore:GetBrowser", "bedrock-agentcore:GetBrowserProfile",
              "bedrock-agentcore:GetCapacityProvider", "bedrock-agentcore:GetCodeInterpreter",
              "bedrock-agentcore:GetConfigurationBundle", "bedrock-agentcore:GetConsentPortal",
              "bedrock-agentcore:GetDataset", "bedrock-agentcore:GetEvaluator", "bedrock-agentcore:GetGateway*",
              "bedrock-agentcore:GetHarness*", "bedrock-agentcore:GetMemory",
              "bedrock-agentcore:GetOauth2CredentialProvider", "bedrock-agentcore:GetOnlineEvaluationConfig",
              "bedrock-agentcore:GetPaymentConnector", "bedrock-agentcore:GetPaymentCredentialProvider",
              "bedrock-agentcore:GetPaymentManager", "bedrock-agentcore:GetPolicy", "bedrock-agentcore:GetPolicyEngine",
              "bedrock-agentcore:GetResourcePolicy", "bedrock-agentcore:GetWorkloadIdentity",
              "bedrock-agentcore:ListTagsForResource", "bedrock-mantle:GetProject", "bedrock-mantle:List*",
              "bedrock:GetAgent", "bedrock:GetAgentActionGroup", "bedrock:GetAgentAlias",
              "bedrock:GetAgentCollaborator", "bedrock:GetAgentKnowledgeBase", "bedrock:GetAutomatedReasoningPolicy",
              "bedrock:GetBlueprint", "bedrock:GetDataAutomationLibrary", "bedrock:GetDataAutomationProject",
              "bedrock:GetDataSource", "bedrock:GetFlow", "bedrock:GetFlowAlias", "bedrock:GetFlowVersion",
              "bedrock:GetGuardrail", "bedrock:GetInferenceProfile", "bedrock:GetKnowledgeBase", "bedrock:GetPrompt*",
              "bedrock:GetResourcePolicy", "bedrock:GetRetrievalInstruction", "bedrock:GetSession", "bedrock:List*",
              "billing:GetBillingView", "billing:List*", "billingconductor:List*", "braket:List*",
              "braket:SearchSpendingLimits", "budgets:Describe*", "budgets:List*", "budgets:ViewBudget",
              "cases:BatchGet*", "cases:GetCase", "cases:GetDomain", "cases:GetLayout", "cases:GetTemplate",
              "cases:List*", "cases:SearchRelatedItems", "ce:Describe*", "ce:GetAnomaly*", "ce:List*",
              "chatbot:Describe*"]

  ReadPolicy2:
    Type: AWS::IAM::ManagedPolicy
    Condition: MakesRole
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Resource: "*"
            Action: [
              "chatbot:GetCustomAction", "chatbot:GetMicrosoftTeamsChannelConfiguration", "chatbot:List*",
              "chime:DescribeAppInstance", "chime:DescribeAppInstanceBot", "chime:DescribeAppInstanceUser",
              "chime:DescribeChannel", "chime:DescribeChannelFlow", "chime:GetMediaInsightsPipelineConfiguration",
              "chime:GetMediaPipelineKinesisVideoStreamPool", "chime:GetSipMediaApplication", "chime:GetVoiceConnector",
              "chime:ListTagsForResource", "cleanrooms-ml:GetConfiguredModel*", "cleanrooms-ml:GetTrainingDataset",
              "cleanrooms:GetAnalysisTemplate", "cleanrooms:GetCollaboration", "cleanrooms:GetConfiguredTable*",
              "cleanrooms:GetId*", "cleanrooms:GetIntermediate*", "cleanrooms:GetMembership",
              "cleanrooms:GetPrivacyBudgetTemplate", "cleanrooms:List*", "cloud9:Describe*", "cloud9:List*",
              "cloudextensions:GetProfile*", "cloudextensions:List*", "cloudformation:BatchDescribeTypeConfigurations",
              "cloudformation:Describe*", "cloudformation:GetResource", "cloudformation:GetTemplate",
              "cloudformation:GetTypePolicy", "cloudformation:List*", "cloudfront:Describe*",
              "cloudfront:GetAnycastIpList", "cloudfront:GetCachePolicy",
              "cloudfront:GetCloudFrontOriginAccessIdentity", "cloudfront:GetConnectionFunction",
              "cloudfront:GetConnectionGroup", "cloudfront:GetContinuousDeploymentPolicy", "cloudfront:GetDistribution",
              "cloudfront:GetDistributionConfig", "cloudfront:GetDistributionTenant",
              "cloudfront:GetFieldLevelEncryption", "cloudfront:GetFieldLevelEncryptionProfile",
              "cloudfront:GetFunction", "cloudfront:GetKeyGroup", "cloudfront:GetMonitoringSubscription",
              "cloudfront:GetOriginAccessControl", "cloudfront:GetOriginRequestPolicy", "cloudfront:GetPublicKey",
              "cloudfront:GetRealtimeLogConfig", "cloudfront:GetResponseHeadersPolicy", "cloudfront:GetTrustStore",
              "cloudfront:GetVpcOrigin", "cloudfront:List*", "cloudhsm:Describe*", "cloudhsm:List*",
              "cloudtrail:Describe*", "cloudtrail:GetChannel", "cloudtrail:GetDashboard",
              "cloudtrail:GetEventConfiguration", "cloudtrail:GetEventDataStore", "cloudtrail:GetEventSelectors",
              "cloudtrail:GetInsightSelectors", "cloudtrail:GetResourcePolicy", "cloudtrail:GetTrail*",
              "cloudtrail:List*", "cloudtrail:LookupEvents", "cloudwatch:Describe*", "cloudwatch:GetAccess*",
              "cloudwatch:GetAlarmMuteRule", "cloudwatch:GetAlert", "cloudwatch:GetDashboard", "cloudwatch:GetDomain*",
              "cloudwatch:GetExperiment", "cloudwatch:GetIntegration", "cloudwatch:GetMetricDataQueryDefinition",
              "cloudwatch:GetMetricStream", "cloudwatch:GetOmniDashboard", "cloudwatch:GetOTelEnrichment",
              "cloudwatch:GetResourceMetricsConfiguration", "cloudwatch:GetSpace", "cloudwatch:GetView",
              "cloudwatch:List*", "codeartifact:Describe*", "codeartifact:GetDomainPermissionsPolicy",
              "codeartifact:GetRepositoryPermissionsPolicy", "codeartifact:List*", "codebuild:BatchGetFleets",
              "codebuild:BatchGetProjects", "codebuild:BatchGetReportGroups", "codebuild:List*",
              "codecommit:GetRepository*", "codecommit:List*", "codeconnections:GetConnection",
              "codeconnections:GetHost", "codeconnections:List*", "codedeploy:GetApplication",
              "codedeploy:GetDeployment", "codedeploy:GetDeploymentConfig", "codedeploy:GetDeploymentGroup",
              "codedeploy:List*", "codeguru-profiler:Describe*", "codeguru-profiler:GetNotificationConfiguration",
              "codeguru-profiler:GetPolicy", "codeguru-profiler:List*", "codeguru-reviewer:Describe*",
              "codeguru-reviewer:List*", "codepipeline:GetPipeline", "codepipeline:GetPipelineState",
              "codepipeline:List*", "codestar-connections:GetConnection", "codestar-connections:GetRepositoryLink",
              "codestar-connections:GetSyncConfiguration", "codestar-connections:List*",
              "codestar-notifications:Describe*", "codestar-notifications:List*", "cognito-identity:Describe*",
              "cognito-identity:GetIdentityPoolRoles", "cognito-identity:GetPrincipalTagAttributeMap",
              "cognito-identity:List*", "cognito-idp:DescribeCIMDPolicy", "cognito-idp:DescribeIdentityProvider",
              "cognito-idp:DescribeManagedLoginBranding", "cognito-idp:DescribeResourceServer",
              "cognito-idp:DescribeRiskConfiguration", "cognito-idp:DescribeTerms", "cognito-idp:DescribeUserPool*",
              "cognito-idp:GetGroup", "cognito-idp:GetLogDeliveryConfiguration", "cognito-idp:GetUICustomization",
              "cognito-idp:GetUserPool*", "cognito-idp:GetWebACLForResource", "cognito-idp:ListGroups",
              "cognito-idp:ListIdentityProviders", "cognito-idp:ListResourceServers", "cognito-idp:ListTagsForResource",
              "cognito-idp:ListUserPool*", "cognito-idp:ListUserPools", "cognito-sync:GetCognitoEvents",
              "cognito-sync:GetIdentityPoolConfiguration", "comprehend:Describe*", "comprehend:List*",
              "config:Describe*", "config:GetConnector", "config:GetOrganizationCustomRulePolicy",
              "config:GetStoredQuery", "config:List*", "connect-campaigns:Describe*",
              "connect-campaigns:GetConnectInstanceConfig", "connect-campaigns:List*", "connect:Describe*",
              "connect:GetTaskTemplate", "connect:List*", "connect:SearchWorkspaceAssociations",
              "controltower:GetEnabled*", "controltower:GetLandingZone", "controltower:List*",
              "credentialbroker:GetCredential*", "credentialbroker:List*", "cur:Describe*", "cur:List*",
              "databrew:Describe*", "databrew:List*", "dataexchange:GetDataSet", "dataexchange:GetEventAction",
              "dataexchange:List*", "datapipeline:Describe*", "datapipeline:GetPipelineDefinition",
              "datasync:Describe*", "datasync:List*", "datazone:GetConnection", "datazone:GetDataSource",
              "datazone:GetDomain", "datazone:GetDomainUnit", "datazone:GetEnvironment",
              "datazone:GetEnvironmentAction", "datazone:GetEnvironmentBlueprintConfiguration",
              "datazone:GetEnvironmentProfile", "datazone:GetFormType", "datazone:GetGroupProfile",
              "datazone:GetProject*", "datazone:GetSubscriptionTarget", "datazone:GetUserProfile", "datazone:List*",
              "dax:Describe*", "dax:List*", "deadline:GetBudget", "deadline:GetFarm", "deadline:GetFleet",
              "deadline:GetLicenseEndpoint", "deadline:GetLimit", "deadline:GetMonitor", "deadline:GetQueue*",
              "deadline:GetStorageProfile", "deadline:GetWorker", "deadline:List*", "detective:Describe*",
              "detective:GetMembers", "detective:List*", "devicefarm:GetDevicePool", "devicefarm:GetInstanceProfile",
              "devicefarm:GetNetworkProfile", "devicefarm:GetProject", "devicefarm:GetTestGridProject",
              "devicefarm:GetUpload", "devicefarm:GetVPCEConfiguration", "devicefarm:List*", "devops-guru:Describe*",
              "devops-guru:GetResourceCollection"]

  ReadPolicy3:
    Type: AWS::IAM::ManagedPolicy
    Condition: MakesRole
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Resource: "*"
            Action: [
              "devops-guru:List*", "directconnect:Describe*", "directconnect:GetResiliencyGroup", "directconnect:List*",
              "dlm:GetLifecyclePolicy", "dms:Describe*", "dms:List*", "docdb-elastic:GetCluster*",
              "docdb-elastic:List*", "drs:Describe*", "drs:GetRecoveryPlan", "drs:List*", "ds:Describe*", "ds:List*",
              "dsql:GetCluster*", "dsql:GetStream", "dsql:GetVpcEndpointServiceName", "dsql:List*",
              "dynamodb:Describe*", "dynamodb:GetResourcePolicy", "dynamodb:List*", "ec2:Describe*",
              "ec2:GetAssociatedEnclaveCertificateIamRoles", "ec2:GetClientVpnEndpointAuthorizationPolicy",
              "ec2:GetEbsEncryptionByDefault", "ec2:GetIpamPool*", "ec2:GetIpamPrefixListResolverRules",
              "ec2:GetManagedPrefixListEntries", "ec2:GetNetworkInsightsAccessScopeContent",
              "ec2:GetRouteServerAssociations", "ec2:GetRouteServerPropagations",
              "ec2:GetSnapshotBlockPublicAccessState", "ec2:GetSubnetCidrReservations",
              "ec2:GetTransitGatewayAttachmentNatConfiguration", "ec2:GetTransitGatewayMeteringPolicyEntries",
              "ec2:GetTransitGatewayMulticastDomainAssociations", "ec2:GetTransitGatewayPolicy*",
              "ec2:GetTransitGatewayRoute*", "ec2:GetVerifiedAccessEndpointPolicy", "ec2:GetVerifiedAccessGroupPolicy",
              "ec2:GetVerifiedAccessInstanceWebAcl", "ec2:SearchLocalGatewayRoutes", "ec2:SearchTransit*",
              "ecr-public:Describe*", "ecr-public:GetPremiumRepository*", "ecr-public:GetRepository*",
              "ecr-public:List*", "ecr:Describe*", "ecr:GetLifecyclePolicy", "ecr:GetRegistry*",
              "ecr:GetRepositoryPolicy", "ecr:GetSigningConfiguration", "ecr:List*", "ecs:Describe*", "ecs:List*",
              "eks:Describe*", "eks:List*", "elasticache:Describe*", "elasticache:List*", "elasticbeanstalk:Describe*",
              "elasticbeanstalk:List*", "elasticfilesystem:Describe*", "elasticloadbalancing:Describe*",
              "elasticloadbalancing:GetLoadBalancerWebACL", "elasticloadbalancing:GetProxy",
              "elasticloadbalancing:GetProxyAttributes", "elasticloadbalancing:GetTrustStoreCaCertificatesBundle",
              "elasticloadbalancing:List*", "elasticmapreduce:Describe*", "elasticmapreduce:GetAutoTerminationPolicy",
              "elasticmapreduce:GetManagedScalingPolicy", "elasticmapreduce:GetStudioSessionMapping",
              "elasticmapreduce:List*", "elemental-inference:GetDictionary", "elemental-inference:GetFeed",
              "elemental-inference:List*", "emr-containers:Describe*", "emr-containers:List*",
              "emr-serverless:GetApplication", "emr-serverless:List*", "entityresolution:GetIdMappingWorkflow",
              "entityresolution:GetIdNamespace", "entityresolution:GetMatchingWorkflow", "entityresolution:GetPolicy",
              "entityresolution:GetSchemaMapping", "entityresolution:List*", "es:Describe*", "es:GetApplication",
              "es:GetDataSource", "es:List*", "events:Describe*", "events:GetResourcePolicy", "events:List*",
              "evs:GetEnvironment", "evs:List*", "finspace:GetEnvironment", "firehose:Describe*", "firehose:List*",
              "fis:GetExperimentTemplate", "fis:GetTargetAccountConfiguration", "fis:List*", "fms:GetAppsList",
              "fms:GetNotificationChannel", "fms:GetPolicy", "fms:GetProtocolsList", "fms:GetResourceSet", "fms:List*",
              "forecast:Describe*", "frauddetector:BatchGetVariable", "frauddetector:Describe*",
              "frauddetector:GetDetector*", "frauddetector:GetDetectors", "frauddetector:GetEntityTypes",
              "frauddetector:GetEventTypes", "frauddetector:GetExternalModels", "frauddetector:GetLabels",
              "frauddetector:GetList*", "frauddetector:GetListsMetadata", "frauddetector:GetModelVersion",
              "frauddetector:GetOutcomes", "frauddetector:GetRules", "frauddetector:GetVariables",
              "frauddetector:List*", "fsx:Describe*", "fsx:List*", "gamelift:Describe*", "gamelift:List*",
              "gamelift:ValidateMatchmakingRuleSet", "gameliftstreams:GetApplication", "gameliftstreams:GetStreamGroup",
              "gameliftstreams:List*", "geo:Describe*", "geo:List*", "globalaccelerator:Describe*",
              "globalaccelerator:List*", "glue:Describe*", "glue:GetBlueprint", "glue:GetCatalog", "glue:GetClassifier",
              "glue:GetConnection", "glue:GetCrawler", "glue:GetCustomEntityType", "glue:GetDatabase*",
              "glue:GetDatabases", "glue:GetDataCatalogEncryptionSettings", "glue:GetDataQualityRuleset",
              "glue:GetGlueIdentityCenterConfiguration", "glue:GetIntegrationResourceProperty", "glue:GetJob",
              "glue:GetMLTransform", "glue:GetPartition", "glue:GetPartitions", "glue:GetRegistry", "glue:GetSchema",
              "glue:GetSchemaVersion", "glue:GetSecurity*", "glue:GetSession", "glue:GetTable",
              "glue:GetTableOptimizer", "glue:GetTables", "glue:GetTags", "glue:GetTrigger", "glue:GetUsageProfile",
              "glue:GetUserDefinedFunction", "glue:GetWorkflow", "glue:List*", "glue:QuerySchemaVersionMetadata",
              "grafana:Describe*", "grafana:List*", "greengrass:Describe*", "greengrass:GetDeployment",
              "greengrass:List*", "groundstation:GetConfig", "groundstation:GetDataflowEndpointGroup",
              "groundstation:GetMissionProfile", "groundstation:List*", "guardduty:Describe*",
              "guardduty:GetAdministratorAccount", "guardduty:GetCustomDetectionRuleAssociation",
              "guardduty:GetDetector", "guardduty:GetFilter", "guardduty:GetIPSet",
              "guardduty:GetMalwareProtectionPlan", "guardduty:GetMasterAccount", "guardduty:GetMembers",
              "guardduty:GetThreat*", "guardduty:GetTrustedEntitySet", "guardduty:List*", "health-agent:GetDomain",
              "health-agent:List*", "healthlake:Describe*", "healthlake:GetDataTransformationProfile",
              "healthlake:List*", "iam:GetGroup*", "iam:GetInstanceProfile", "iam:GetLoginProfile",
              "iam:GetOpenIDConnectProvider", "iam:GetPolicy*", "iam:GetRole", "iam:GetRolePolicy",
              "iam:GetSAMLProvider", "iam:GetServerCertificate", "iam:GetServiceLinkedRoleDeletionStatus",
              "iam:GetUser*", "iam:GetWorkloadIdentityProvider", "iam:GetWorkloadIdentityProviderResourcePolicy",
              "iam:GetWorkloadIdentityTemplate*", "iam:List*", "identitystore:Describe*", "identitystore:List*",
              "imagebuilder:GetComponent", "imagebuilder:GetContainerRecipe",
              "imagebuilder:GetDistributionConfiguration", "imagebuilder:GetImage", "imagebuilder:GetImagePipeline",
              "imagebuilder:GetImageRecipe", "imagebuilder:GetInfrastructureConfiguration",
              "imagebuilder:GetLifecyclePolicy", "imagebuilder:GetWorkflow", "imagebuilder:List*",
              "inspector2:GetCodeSecurityIntegration", "inspector2:GetCodeSecurityScanConfiguration",
              "inspector2:List*", "inspector:Describe*", "interconnect:GetConnection", "interconnect:List*",
              "internetmonitor:GetMonitor", "internetmonitor:List*", "invoicing:GetInvoiceUnit",
              "invoicing:GetProcurementPortalPreference"]

  ReadPolicy4:
    Type: AWS::IAM::ManagedPolicy
    Condition: MakesRole
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Resource: "*"
            Action: [
              "invoicing:List*", "iot:Describe*", "iot:GetCommand", "iot:GetOTAUpdate", "iot:GetPackage",
              "iot:GetPackageVersion", "iot:GetPolicy", "iot:GetThingShadow", "iot:GetTopic*",
              "iot:GetV2LoggingOptions", "iot:List*", "iotanalytics:Describe*", "iotanalytics:List*",
              "iotdeviceadvisor:GetSuiteDefinition", "iotfleetwise:GetCampaign", "iotfleetwise:GetDecoderManifest",
              "iotfleetwise:GetFleet", "iotfleetwise:GetModelManifest", "iotfleetwise:GetSignalCatalog",
              "iotfleetwise:GetStateTemplate", "iotfleetwise:GetVehicle", "iotfleetwise:List*",
              "iotmanagedintegrations:GetAccountAssociation", "iotmanagedintegrations:GetCloudConnector",
              "iotmanagedintegrations:GetCredentialLocker", "iotmanagedintegrations:GetManagedThing",
              "iotmanagedintegrations:GetManagedThingCapabilities", "iotmanagedintegrations:GetManagedThingCertificate",
              "iotmanagedintegrations:GetManagedThingMetaData", "iotmanagedintegrations:GetOtaTask",
              "iotmanagedintegrations:GetProvisioningProfile", "iotmanagedintegrations:List*", "iotsitewise:Describe*",
              "iotsitewise:List*", "iottwinmaker:GetComponentType", "iottwinmaker:GetEntity", "iottwinmaker:GetScene",
              "iottwinmaker:GetSyncJob", "iottwinmaker:GetWorkspace", "iottwinmaker:List*",
              "iotwireless:GetDestination", "iotwireless:GetDeviceProfile", "iotwireless:GetFuotaTask",
              "iotwireless:GetMulticastGroup", "iotwireless:GetNetworkAnalyzerConfiguration",
              "iotwireless:GetPartnerAccount", "iotwireless:GetServiceProfile", "iotwireless:GetWirelessDevice",
              "iotwireless:GetWirelessDeviceImportTask", "iotwireless:GetWirelessGateway",
              "iotwireless:GetWirelessGatewayTaskDefinition", "iotwireless:List*", "ivs:GetAdConfiguration",
              "ivs:GetChannel", "ivs:GetEncoderConfiguration", "ivs:GetIngestConfiguration", "ivs:GetPlayback*",
              "ivs:GetPublicKey", "ivs:GetRecordingConfiguration", "ivs:GetStage", "ivs:GetStorageConfiguration",
              "ivs:GetStreamKey", "ivs:List*", "ivschat:GetLoggingConfiguration", "ivschat:GetRoom", "ivschat:List*",
              "kafka-cluster:Connect", "kafka-cluster:Describe*", "kafka:Describe*", "kafka:GetClusterPolicy",
              "kafka:List*", "kafkaconnect:Describe*", "kafkaconnect:List*", "kendra-ranking:Describe*",
              "kendra-ranking:List*", "kendra:Describe*", "kendra:List*", "kinesis:Describe*",
              "kinesis:GetResourcePolicy", "kinesis:List*", "kinesisanalytics:Describe*", "kinesisanalytics:List*",
              "kinesisvideo:Describe*", "kinesisvideo:List*", "kms:Describe*", "kms:GetKeyPolicy",
              "kms:GetKeyRotationStatus", "kms:GetParametersForImport", "kms:GetPublicKey", "kms:List*",
              "lakeformation:Describe*", "lakeformation:GetDataLakeSettings", "lakeformation:GetLFTag",
              "lakeformation:GetResourceLFTags", "lakeformation:List*", "lambda:GetAlias", "lambda:GetCapacityProvider",
              "lambda:GetCodeSigningConfig", "lambda:GetEventSourceMapping", "lambda:GetFunction",
              "lambda:GetFunctionCodeSigningConfig", "lambda:GetFunctionConfiguration",
              "lambda:GetFunctionEventInvokeConfig", "lambda:GetFunctionRecursionConfig",
              "lambda:GetFunctionScalingConfig", "lambda:GetFunctionUrlConfig", "lambda:GetLayer*",
              "lambda:GetMicrovmImage", "lambda:GetNetworkConnector", "lambda:GetPolicy",
              "lambda:GetProvisionedConcurrencyConfig", "lambda:GetResourcePolicy", "lambda:GetRuntime*",
              "lambda:GetWebFunction*", "lambda:List*", "launchwizard:GetDeployment", "launchwizard:List*",
              "lex:Describe*", "lex:GetBotAlias", "lex:List*",
              "license-manager-linux-subscriptions:GetRegisteredSubscriptionProvider",
              "license-manager-linux-subscriptions:List*", "license-manager-user-subscriptions:List*",
              "license-manager:GetGrant", "license-manager:GetLicense", "license-manager:GetLicenseAsset*",
              "license-manager:GetLicenseConfiguration", "license-manager:GetLicenseManagerReportGenerator",
              "license-manager:List*", "lightsail:GetAlarms", "lightsail:GetBuckets", "lightsail:GetCertificates",
              "lightsail:GetContactMethods", "lightsail:GetContainerServices", "lightsail:GetDisk",
              "lightsail:GetDisks", "lightsail:GetDiskSnapshot", "lightsail:GetDistributions", "lightsail:GetDomain",
              "lightsail:GetInstance", "lightsail:GetInstances", "lightsail:GetInstanceSnapshot",
              "lightsail:GetKeyPair", "lightsail:GetLoadBalancer", "lightsail:GetLoadBalancers",
              "lightsail:GetLoadBalancerTlsCertificates", "lightsail:GetRelationalDatabase",
              "lightsail:GetRelationalDatabases", "lightsail:GetRelationalDatabaseSnapshot", "lightsail:GetStatic*",
              "logs:Describe*", "logs:GetDataProtectionPolicy", "logs:GetDelivery*", "logs:GetIntegration",
              "logs:GetLogAnomalyDetector", "logs:GetLogDelivery", "logs:GetScheduledQuery",
              "logs:GetStorageTierPolicy", "logs:GetTransformer", "logs:List*", "lookoutequipment:Describe*",
              "m2:GetApplication", "m2:GetDeployment", "m2:GetEnvironment", "m2:List*", "macie2:GetAllowList",
              "macie2:GetCustomDataIdentifier", "macie2:GetFindingsFilter", "macie2:GetMacieSession",
              "macie2:GetMember", "macie2:List*", "managedblockchain:GetAccessor", "mediaconnect:Describe*",
              "mediaconnect:GetDestinationEndpoint", "mediaconnect:GetRouterInput",
              "mediaconnect:GetRouterNetworkInterface", "mediaconnect:GetRouterOutput",
              "mediaconnect:GetSourceEndpoint", "mediaconnect:List*", "mediaconvert:GetJobTemplate",
              "mediaconvert:GetPreset", "mediaconvert:GetQueue", "mediaconvert:List*", "medialive:Describe*",
              "medialive:GetCloud*", "medialive:GetEvent*", "medialive:GetSignalMap", "medialive:List*",
              "mediapackage-vod:Describe*", "mediapackage:Describe*", "mediapackagev2:GetChannel*",
              "mediapackagev2:GetOrigin*", "mediatailor:Describe*", "mediatailor:GetChannelPolicy",
              "mediatailor:GetPlaybackConfiguration", "mediatailor:GetPrefetchSchedule", "mediatailor:List*",
              "medical-imaging:GetDatastore", "medical-imaging:List*", "memorydb:Describe*", "memorydb:List*",
              "mgn:Describe*", "mgn:GetNetworkMigrationDefinition", "mgn:List*", "mobiletargeting:GetInAppTemplate",
              "mobiletargeting:List*", "mpa:GetApprovalTeam", "mpa:GetIdentitySource", "mpa:List*", "mq:Describe*",
              "mq:List*", "neptune-graph:GetGraph", "neptune-graph:GetGraphSnapshot",
              "neptune-graph:GetPrivateGraphEndpoint", "neptune-graph:List*", "network-firewall:Describe*",
              "network-firewall:List*", "network-security-manager:GetDeployment", "network-security-manager:GetPolicy",
              "network-security-manager:GetRule", "network-security-manager:GetScope",
              "network-security-manager:GetTemplate", "network-security-manager:List*"]

  ReadPolicy5:
    Type: AWS::IAM::ManagedPolicy
    Condition: MakesRole
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Resource: "*"
            Action: [
              "networkflowmonitor:GetMonitor", "networkflowmonitor:GetPerformanceMonitor",
              "networkflowmonitor:GetScope", "networkflowmonitor:List*", "networkmanager:Describe*",
              "networkmanager:GetConnectAttachment", "networkmanager:GetConnections", "networkmanager:GetConnectPeer",
              "networkmanager:GetContextStore*", "networkmanager:GetCoreNetwork", "networkmanager:GetCoreNetworkPolicy",
              "networkmanager:GetCustomerGatewayAssociations", "networkmanager:GetDevices",
              "networkmanager:GetDirectConnectGatewayAttachment", "networkmanager:GetLink*", "networkmanager:GetLinks",
              "networkmanager:GetSite*", "networkmanager:GetSites", "networkmanager:GetSseConnect",
              "networkmanager:GetSseConnectTransitGatewayAttachment", "networkmanager:GetTransitGatewayPeering",
              "networkmanager:GetTransitGatewayRegistrations", "networkmanager:GetTransitGatewayRouteTableAttachment",
              "networkmanager:GetVpcAttachment", "networkmanager:List*", "networkmonitor:GetMonitor",
              "networkmonitor:GetProbe", "networkmonitor:List*", "nimble:GetStudio",
              "notifications-contacts:GetEmailContact", "notifications-contacts:List*", "notifications:GetEventRule",
              "notifications:GetNotificationConfiguration", "notifications:List*", "nova-act:GetWorkflowDefinition",
              "oam:GetLink", "oam:GetSink*", "oam:List*", "observabilityadmin:GetCentralizationRuleForOrganization",
              "observabilityadmin:GetConnector", "observabilityadmin:GetConnectorTelemetryManifest",
              "observabilityadmin:GetDatasetIntegration", "observabilityadmin:GetS3TableIntegration",
              "observabilityadmin:GetTelemetry*", "observabilityadmin:List*", "odb:GetAutonomousDatabase",
              "odb:GetAutonomousDatabaseBackup", "odb:GetCloudAutonomousVmCluster", "odb:GetCloudExadataInfrastructure",
              "odb:GetCloudVmCluster", "odb:GetDbNode", "odb:GetOdb*", "odb:List*", "omics:GetAnnotationStore",
              "omics:GetConfiguration", "omics:GetReferenceStore", "omics:GetRunCache", "omics:GetRunGroup",
              "omics:GetS3AccessPolicy", "omics:GetSequenceStore", "omics:GetVariantStore", "omics:GetWorkflow*",
              "omics:List*", "organizations:Describe*", "organizations:List*", "osis:GetPipeline",
              "osis:GetResourcePolicy", "osis:List*", "osm:GetSpace", "osm:List*", "outposts:GetOutpost",
              "outposts:GetSite*", "panorama:Describe*", "panorama:List*", "payment-cryptography:GetAlias",
              "payment-cryptography:GetKey", "payment-cryptography:GetResourcePolicy", "payment-cryptography:List*",
              "pca-connector-ad:GetConnector", "pca-connector-ad:GetDirectoryRegistration",
              "pca-connector-ad:GetServicePrincipalName", "pca-connector-ad:GetTemplate*", "pca-connector-ad:List*",
              "pca-connector-scep:GetChallengeMetadata", "pca-connector-scep:GetConnector", "pca-connector-scep:List*",
              "pcs:GetCluster", "pcs:GetComputeNodeGroup", "pcs:GetQueue", "pcs:List*", "personalize:Describe*",
              "personalize:List*", "pi:GetPerformanceAnalysisReport", "pi:List*", "pipes:Describe*", "pipes:List*",
              "polly:GetLexicon", "pricingplanmanager:GetSubscription", "profile:GetCalculatedAttributeDefinition",
              "profile:GetDomain", "profile:GetDomainObjectType", "profile:GetEvent*", "profile:GetIntegration",
              "profile:GetIntentDefinition", "profile:GetProfileObjectType", "profile:GetRecommender*",
              "profile:GetSegmentDefinition", "profile:ListTagsForResource", "proton:GetEnvironmentAccountConnection",
              "proton:GetEnvironmentTemplate", "proton:GetServiceTemplate", "proton:List*", "qbusiness:GetApplication",
              "qbusiness:GetData*", "qbusiness:GetIndex", "qbusiness:GetPlugin", "qbusiness:GetPolicy",
              "qbusiness:GetRetriever", "qbusiness:GetWebExperience", "qbusiness:ListTagsForResource", "qldb:Describe*",
              "qldb:List*", "quicksight:Describe*", "quicksight:GetFlowPermissions", "quicksight:List*",
              "ram:GetPermission", "ram:GetResourceShareAssociations", "ram:GetResourceShares", "ram:List*",
              "rbin:GetRule", "rbin:List*", "rds:Describe*", "rds:List*", "redshift-serverless:GetExpressConfiguration",
              "redshift-serverless:GetNamespace", "redshift-serverless:GetSnapshot", "redshift-serverless:GetWorkgroup",
              "redshift-serverless:List*", "redshift:Describe*", "redshift:GetResourcePolicy",
              "refactor-spaces:GetApplication", "refactor-spaces:GetEnvironment", "refactor-spaces:GetRoute",
              "refactor-spaces:GetService", "refactor-spaces:List*", "rekognition:Describe*", "rekognition:List*",
              "resiliencehub:Describe*", "resiliencehub:GetPolicy", "resiliencehub:GetService",
              "resiliencehub:GetSystem", "resiliencehub:GetTestTemplate", "resiliencehub:GetUserJourney",
              "resiliencehub:List*", "resource-explorer-2:GetDefaultView", "resource-explorer-2:GetIndex",
              "resource-explorer-2:GetView", "resource-groups:GetGroup", "resource-groups:GetGroupConfiguration",
              "resource-groups:GetGroupQuery", "resource-groups:GetTag*", "resource-groups:GetTags*",
              "resource-groups:List*", "robomaker:Describe*", "rolesanywhere:GetCrl", "rolesanywhere:GetProfile",
              "rolesanywhere:GetTrustAnchor", "rolesanywhere:List*", "route53-recovery-control-config:Describe*",
              "route53-recovery-control-config:List*", "route53-recovery-readiness:GetCell",
              "route53-recovery-readiness:GetReadinessCheck", "route53-recovery-readiness:GetRecoveryGroup",
              "route53-recovery-readiness:GetResourceSet", "route53-recovery-readiness:List*", "route53:GetDNSSEC",
              "route53:GetHealthCheck", "route53:GetHealthCheckSource", "route53:GetHostedZone",
              "route53:GetQueryLoggingConfig", "route53:GetReusableDelegationSet", "route53:GetTrafficPolicyInstance",
              "route53:List*", "route53globalresolver:GetAccessSource", "route53globalresolver:GetCoreNetworkEndpoint",
              "route53globalresolver:GetDNSView", "route53globalresolver:GetFirewall*",
              "route53globalresolver:GetGlobalResolver", "route53globalresolver:GetHostedZoneAssociation",
              "route53globalresolver:List*", "route53profiles:GetProfile", "route53profiles:GetProfileAssociation",
              "route53profiles:GetProfileResourceAssociation", "route53profiles:List*",
              "route53resolver:GetFirewallConfig", "route53resolver:GetFirewallDomainList",
              "route53resolver:GetFirewallRuleGroup", "route53resolver:GetFirewallRuleGroupAssociation",
              "route53resolver:GetOutpostResolver", "route53resolver:GetResolverConfig",
              "route53resolver:GetResolverEndpoint", "route53resolver:GetResolverQueryLogConfig",
              "route53resolver:GetResolverQueryLogConfigAssociation", "route53resolver:GetResolverRule",
              "route53resolver:GetResolverRuleAssociation"]

  ReadPolicy6:
    Type: AWS::IAM::ManagedPolicy
    Condition: MakesRole
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Resource: "*"
            Action: [
              "route53resolver:List*", "rtbfabric:GetCertificateAssociation", "rtbfabric:GetInboundExternalLink",
              "rtbfabric:GetLink*", "rtbfabric:GetOutboundExternalLink", "rtbfabric:GetRequesterGateway",
              "rtbfabric:GetResponderGateway", "rtbfabric:List*", "rum:BatchGetRumMetricDefinitions",
              "rum:GetAppMonitor", "rum:GetResourcePolicy", "rum:List*", "s3-outposts:GetAccess*",
              "s3-outposts:GetBucket", "s3-outposts:GetBucketPolicy", "s3-outposts:GetBucketTagging",
              "s3-outposts:GetLifecycleConfiguration", "s3-outposts:List*", "s3:GetAccelerateConfiguration",
              "s3:GetAccessGrant", "s3:GetAccessGrantsInstance", "s3:GetAccessGrantsLocation", "s3:GetAccessPoint",
              "s3:GetAccessPointConfigurationForObjectLambda", "s3:GetAccessPointForObjectLambda",
              "s3:GetAccessPointPolicy", "s3:GetAccessPointPolicyForObjectLambda",
              "s3:GetAccessPointPolicyStatusForObjectLambda", "s3:GetAnalyticsConfiguration", "s3:GetBucketAbac",
              "s3:GetBucketAcl", "s3:GetBucketCORS", "s3:GetBucketDefaultStorageClass", "s3:GetBucketLocation",
              "s3:GetBucketLogging", "s3:GetBucketMetadataTableConfiguration", "s3:GetBucketNotification",
              "s3:GetBucketObjectLockConfiguration", "s3:GetBucketOwnershipControls", "s3:GetBucketPolicy",
              "s3:GetBucketPublicAccessBlock", "s3:GetBucketTagging", "s3:GetBucketVersioning", "s3:GetBucketWebsite",
              "s3:GetEncryptionConfiguration", "s3:GetIntelligentTieringConfiguration", "s3:GetInventoryConfiguration",
              "s3:GetLifecycleConfiguration", "s3:GetMetricsConfiguration", "s3:GetMultiRegionAccessPoint",
              "s3:GetMultiRegionAccessPointPolicy*", "s3:GetReplicationConfiguration",
              "s3:GetStorageLensConfiguration*", "s3:GetStorageLensGroup", "s3:ListAccessPoints", "s3:ListAllMyBuckets",
              "s3:ListBucket", "s3:ListTagsForResource", "s3express:GetAccess*", "s3express:GetBucketPolicy",
              "s3express:GetEncryptionConfiguration", "s3express:GetInventoryConfiguration",
              "s3express:GetLifecycleConfiguration", "s3express:GetMetricsConfiguration", "s3express:List*",
              "s3files:GetAccessPoint", "s3files:GetFile*", "s3files:GetMountTarget",
              "s3files:GetSynchronizationConfiguration", "s3files:List*", "s3tables:GetNamespace",
              "s3tables:GetStorageLensConfiguration", "s3tables:GetTable", "s3tables:GetTableBucket*",
              "s3tables:GetTableMaintenanceConfiguration", "s3tables:GetTablePolicy", "s3tables:GetTableStorageClass",
              "s3tables:List*", "s3vectors:GetIndex", "s3vectors:GetVectorBucket*", "s3vectors:ListTagsForResource",
              "sagemaker:Describe*", "sagemaker:GetEndpointPolicy", "sagemaker:GetModelPackageGroupPolicy",
              "sagemaker:List*", "scheduler:GetSchedule*", "scheduler:List*", "schemas:Describe*",
              "schemas:GetResourcePolicy", "schemas:List*", "scn:GetDataIntegrationFlow", "scn:GetDataLake*",
              "scn:GetInstance", "scn:List*", "sdb:DomainMetadata", "secretsmanager:Describe*",
              "secretsmanager:GetResourcePolicy", "secretsmanager:List*", "securityagent:BatchGetAgentSpaces",
              "securityagent:BatchGetPentests", "securityagent:BatchGetSecurityRequirements",
              "securityagent:BatchGetTargetDomains", "securityagent:Describe*", "securityagent:GetApplication",
              "securityagent:GetArtifact", "securityagent:GetIntegration", "securityagent:GetSecurityRequirementPack",
              "securityagent:List*", "securityhub:BatchGetAutomationRules", "securityhub:BatchGetSecurityControls",
              "securityhub:Describe*", "securityhub:GetAggregatorV2", "securityhub:GetAutomationRuleV2",
              "securityhub:GetConfiguration*", "securityhub:GetConnector*", "securityhub:GetEnabledStandards",
              "securityhub:GetFindingAggregator", "securityhub:GetInsights", "securityhub:List*",
              "securitylake:GetSubscriber", "securitylake:List*", "serverlessrepo:GetApplication",
              "servicecatalog:Describe*", "servicecatalog:GetApplication", "servicecatalog:GetAttributeGroup",
              "servicecatalog:List*", "servicediscovery:GetInstance", "servicediscovery:GetNamespace",
              "servicediscovery:GetService*", "servicediscovery:List*", "ses:Describe*", "ses:GetAccount",
              "ses:GetAddon*", "ses:GetAddressList", "ses:GetArchive", "ses:GetConfiguration*", "ses:GetContactList",
              "ses:GetCustomVerificationEmailTemplate", "ses:GetDedicatedIpPool", "ses:GetDedicatedIps",
              "ses:GetEmailIdentity", "ses:GetEmailTemplate", "ses:GetIngressPoint", "ses:GetMultiRegionEndpoint",
              "ses:GetRelay", "ses:GetReputationEntity", "ses:GetRuleSet", "ses:GetTemplate", "ses:GetTenant",
              "ses:GetTrafficPolicy", "ses:List*", "shield:Describe*", "shield:List*", "signer:GetSigningProfile",
              "signer:List*", "simspaceweaver:Describe*", "sms-voice:Describe*",
              "sms-voice:GetProtectConfigurationCountryRuleSet", "sms-voice:GetResourcePolicy", "sms-voice:List*",
              "sns:GetDataProtectionPolicy", "sns:GetSubscriptionAttributes", "sns:GetTopicAttributes", "sns:List*",
              "sqs:GetQueue*", "sqs:List*", "ssm-contacts:GetContact", "ssm-contacts:GetContactChannel",
              "ssm-contacts:GetRotation", "ssm-contacts:List*", "ssm-guiconnect:GetConnectionRecordingPreferences",
              "ssm-incidents:GetReplicationSet", "ssm-incidents:GetResponsePlan", "ssm-incidents:List*",
              "ssm-quicksetup:GetConfigurationManager", "ssm-sap:GetApplication", "ssm-sap:List*",
              "ssm:DescribeAssociation", "ssm:DescribeDocument", "ssm:DescribeDocumentPermission",
              "ssm:DescribeMaintenanceWindows", "ssm:DescribeMaintenanceWindowTargets",
              "ssm:DescribeMaintenanceWindowTasks", "ssm:DescribeParameters", "ssm:DescribePatchBaselines",
              "ssm:GetCloudConnector", "ssm:GetDefaultPatchBaseline", "ssm:GetDocument", "ssm:GetMaintenanceWindow",
              "ssm:GetMaintenanceWindowTask", "ssm:GetOpsItem", "ssm:GetParameters", "ssm:GetPatchBaseline",
              "ssm:GetResourcePolicies", "ssm:GetServiceSetting", "ssm:ListAssociations", "ssm:ListDocuments",
              "ssm:ListResourceDataSync", "ssm:ListTagsForResource", "sso-directory:Describe*",
              "sso-directory:SearchGroups", "sso-directory:SearchUsers", "sso:Describe*",
              "sso:GetApplicationAuthenticationMethod", "sso:GetApplicationGrant",
              "sso:GetInlinePolicyForPermissionSet", "sso:GetManagedApplicationInstance",
              "sso:GetPermissionsBoundaryForPermissionSet", "sso:List*", "states:DescribeActivity",
              "states:DescribeStateMachine", "states:DescribeStateMachineAlias", "states:ListActivities",
              "states:ListStateMachines", "states:ListTagsForResource", "storagegateway:Describe*",
              "storagegateway:List*", "supportapp:GetAccountAlias", "supportapp:List*", "supportauthz:GetSupportPermit",
              "supportauthz:List*", "synthetics:Describe*"]

  ReadPolicy7:
    Type: AWS::IAM::ManagedPolicy
    Condition: MakesRole
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Resource: "*"
            Action: [
              "synthetics:GetCanary", "synthetics:GetGroup", "synthetics:List*", "tag:GetResources",
              "textract:GetAdapter", "thinclient:GetEnvironment", "thinclient:List*", "timestream-influxdb:GetDbBackup",
              "timestream-influxdb:GetDbCluster", "timestream-influxdb:GetDbInstance", "timestream-influxdb:List*",
              "timestream:Describe*", "timestream:List*", "transcribe:GetCallAnalyticsCategory",
              "transcribe:GetMedicalVocabulary", "transcribe:GetVocabulary*", "transcribe:List*", "transfer:Describe*",
              "transfer:List*", "translate:GetParallelData", "translate:GetTerminology", "translate:List*",
              "uxc:GetAccountCustomizations", "verifiedpermissions:GetIdentitySource", "verifiedpermissions:GetPolicy*",
              "verifiedpermissions:GetSchema", "verifiedpermissions:List*", "voiceid:Describe*", "voiceid:List*",
              "vpc-lattice:GetAccessLogSubscription", "vpc-lattice:GetAuthPolicy", "vpc-lattice:GetDomainVerification",
              "vpc-lattice:GetListener", "vpc-lattice:GetResource*", "vpc-lattice:GetRule", "vpc-lattice:GetService*",
              "vpc-lattice:GetTargetGroup", "vpc-lattice:List*", "wafv2:GetIPSet", "wafv2:GetLoggingConfiguration",
              "wafv2:GetRegexPatternSet", "wafv2:GetRuleGroup", "wafv2:GetWeb*", "wafv2:List*",
              "wellarchitected:GetAgentContext", "wellarchitected:GetAgentGoal", "wellarchitected:GetAgentProfile*",
              "wellarchitected:GetLens", "wellarchitected:GetProfile", "wellarchitected:GetReviewTemplate",
              "wellarchitected:GetWorkload", "wellarchitected:List*", "wickr:GetNetwork", "wisdom:GetAIAgent",
              "wisdom:GetAIGuardrail", "wisdom:GetAIPrompt", "wisdom:GetAssistant*", "wisdom:GetContent",
              "wisdom:GetContentAssociation", "wisdom:GetKnowledgeBase", "wisdom:GetMessageTemplate",
              "wisdom:GetQuickResponse", "wisdom:List*", "workspaces-instances:GetWorkspaceInstance",
              "workspaces-instances:List*", "workspaces-web:GetBrowserSettings",
              "workspaces-web:GetDataProtectionSettings", "workspaces-web:GetIdentityProvider",
              "workspaces-web:GetIpAccessSettings", "workspaces-web:GetNetworkSettings", "workspaces-web:GetPortal*",
              "workspaces-web:GetSessionLogger", "workspaces-web:GetTrust*", "workspaces-web:GetUser*",
              "workspaces-web:List*", "workspaces:Describe*", "xray:GetGroup*", "xray:GetGroups",
              "xray:GetIndexingRules", "xray:GetSamplingRules", "xray:GetTraceSegmentDestination", "xray:List*"]
  # END
