- name: a project is compared with CodeBuild's
  covers: [reader AWS::CodeBuild::Project]
  setup:
    - call: codebuild:CreateProject
      input:
        name: ${unique}
        serviceRole: &role arn:aws:iam::${account}:role/build
        encryptionKey: &key arn:aws:kms:${region}:${account}:alias/aws/s3
        source: {type: NO_SOURCE, buildspec: "version: 0.2"}
        artifacts: {type: NO_ARTIFACTS}
        environment: &environment {type: LINUX_CONTAINER, computeType: BUILD_GENERAL1_SMALL, image: standard, environmentVariables: [{name: STAGE, value: live}]}
        tags: [{key: team, value: shop}]
  resources:
    Build:
      type: AWS::CodeBuild::Project
      id: ${unique}
      declared:
        ServiceRole: *role
        Source: {Type: NO_SOURCE, BuildSpec: "version: 0.2"}
        Artifacts: {Type: no_artifacts}
        Environment: {Type: LINUX_CONTAINER, ComputeType: BUILD_GENERAL1_SMALL, Image: standard, EnvironmentVariables: [{Name: STAGE, Value: live}]}
        Tags: [{Key: team, Value: shop}]
        Triggers: {Webhook: false, BuildType: BUILD_BATCH}
  steps:
    - expect: []
    - calls: [{call: codebuild:UpdateProject, input: {name: "${unique}", environment: {<<: *environment, privilegedMode: true}}}]
      expect: [potential Build.Environment.PrivilegedMode]
    - calls: [{call: codebuild:DeleteProject, input: {name: "${unique}"}}]
      expect: [deleted Build]

- name: a project's webhook, badge and visibility are its own properties
  covers: [reader AWS::CodeBuild::Project]
  resources:
    Pulls:
      type: AWS::CodeBuild::Project
      id: pulls
      declared:
        Source: {Type: GITHUB, Location: shop.git, Auth: {Type: OAUTH}}
        BadgeEnabled: true
        BuildBatchConfig: {ServiceRole: *role}
        Triggers: {Webhook: true, FilterGroups: [[{Type: EVENT, Pattern: PUSH}]]}
    Stage:
      type: AWS::CodeBuild::Project
      id: stage
      declared: {Source: {Type: CODEPIPELINE}, Artifacts: {Type: CODEPIPELINE}}
  steps:
    - answers:
        - call: codebuild:BatchGetProjects
          input: {names: [pulls, stage]}
          output:
            projects:
              - &stage
                name: stage
                source: {type: CODEPIPELINE, insecureSsl: false}
                artifacts: {type: CODEPIPELINE, name: stage, packaging: NONE, encryptionDisabled: false}
                secondarySources: []
                cache: {type: NO_CACHE}
                timeoutInMinutes: 60
                queuedTimeoutInMinutes: 480
                encryptionKey: *key
                badge: {badgeEnabled: false}
                logsConfig: {cloudWatchLogs: {status: ENABLED}, s3Logs: {status: DISABLED, encryptionDisabled: false}}
                projectVisibility: PRIVATE
                autoRetryLimit: 0
                created: 1800000000
              - <<: &pulls
                  name: pulls
                  source: {type: GITHUB, location: shop.git, reportBuildStatus: false}
                  badge: {badgeEnabled: true, badgeRequestUrl: badge}
                  buildBatchConfig: {serviceRole: *role, timeoutInMins: 480, restrictions: {maximumBuildsAllowed: 100}}
                webhook: &webhook
                  url: hook
                  secret: dummy
                  status: ACTIVE
                  buildType: BUILD
                  filterGroups: [[{type: EVENT, pattern: PUSH, excludeMatchedPattern: false}]]
                  pullRequestBuildPolicy: {requiresCommentApproval: ALL_PULL_REQUESTS, approverRoles: [GITHUB_WRITE, GITHUB_MAINTAIN, GITHUB_ADMIN]}
      expect: []
    - answers:
        - call: codebuild:BatchGetProjects
          output: {projects: [*pulls, {<<: *stage, projectVisibility: PUBLIC_READ, webhook: *webhook}]}
      expect: [declared Pulls.Triggers, potential Stage.Visibility, potential Stage.Triggers]
    - answers:
        - call: codebuild:BatchGetProjects
          output: {projects: [{<<: *pulls, webhook: {<<: *webhook, filterGroups: [[{type: EVENT, pattern: PULL_REQUEST_CREATED}]]}}]}
      expect: [declared Pulls.Triggers.FilterGroups, skipped Stage]

- name: a report group is compared with CodeBuild's
  covers: [reader AWS::CodeBuild::ReportGroup]
  resources:
    Tests:
      type: AWS::CodeBuild::ReportGroup
      id: &arn arn:aws:codebuild:${region}:${account}:report-group/tests
      declared: {Type: TEST, DeleteReports: true, ExportConfig: {ExportConfigType: S3, S3Destination: {Bucket: reports}}, Tags: [{Key: team, Value: shop}]}
  steps:
    - answers:
        - call: codebuild:BatchGetReportGroups
          output:
            reportGroups:
              - &group
                arn: *arn
                name: tests
                type: TEST
                status: ACTIVE
                exportConfig: {exportConfigType: S3, s3Destination: {bucket: reports, packaging: NONE, encryptionKey: *key, encryptionDisabled: false}}
                tags: [{key: team, value: shop}]
      expect: []
    - answers: [{call: codebuild:BatchGetReportGroups, output: {reportGroups: [{<<: *group, exportConfig: {exportConfigType: S3, s3Destination: {bucket: other}}}]}}]
      expect: [declared Tests.ExportConfig.S3Destination.Bucket]
    - answers: [{call: codebuild:BatchGetReportGroups, output: {reportGroups: [{<<: *group, status: DELETING}]}}]
      expect: [deleted Tests]
    - answers: [{call: codebuild:BatchGetReportGroups, output: {reportGroups: [], reportGroupsNotFound: [*arn]}}]
      expect: [deleted Tests]

- name: a project is put back
  covers: [writer AWS::CodeBuild::Project Artifacts]
  setup:
    - call: codebuild:CreateProject
      input:
        name: ${unique}
        serviceRole: *role
        encryptionKey: *key
        source: {type: NO_SOURCE, buildspec: "version: 0.2"}
        artifacts: {type: NO_ARTIFACTS}
        environment: *environment
        tags: [{key: team, value: shop}]
  resources:
    Build:
      type: AWS::CodeBuild::Project
      id: ${unique}
      declared:
        ServiceRole: *role
        Source: {Type: NO_SOURCE, BuildSpec: "version: 0.2"}
        Artifacts: {Type: no_artifacts}
        Environment: {Type: LINUX_CONTAINER, ComputeType: BUILD_GENERAL1_SMALL, Image: standard, EnvironmentVariables: [{Name: STAGE, Value: live}]}
        Tags: [{Key: team, Value: shop}]
  steps:
    - {record: true, expect: []}
    - calls:
        - call: codebuild:UpdateProject
          input:
            name: ${unique}
            description: Other
            sourceVersion: main
            timeoutInMinutes: 5
            encryptionKey: arn:aws:kms:${region}:${account}:alias/mine
            serviceRole: arn:aws:iam::${account}:role/admin
            source: {type: NO_SOURCE, buildspec: "version: 0.1"}
            artifacts: {type: S3, location: drop}
            environment: {<<: *environment, privilegedMode: true, environmentVariables: [{name: STAGE, value: test}, {name: DEBUG, value: "1"}]}
            tags: [{key: by, value: hand}]
      expect:
        - undeclared Build.Description
        - declared Build.Artifacts.Type
        - declared Build.Environment.EnvironmentVariables
        - declared Build.ServiceRole
        - declared Build.Source.BuildSpec
        - declared Build.Tags
        - undeclared Build.Artifacts.Location
        - undeclared Build.EncryptionKey
        - undeclared Build.Environment.PrivilegedMode
        - undeclared Build.SourceVersion
        - undeclared Build.Tags[by]
        - undeclared Build.TimeoutInMinutes
    - {revert: true, expect: []}
    - calls: [{call: codebuild:UpdateProject, input: {name: "${unique}", timeoutInMinutes: 5}}]
      revert: true
      expect: []

# ministack keeps none of these. Any other request goes on to it, and fails for want of the project.
- name: a project's other settings are cleared in so many words, and what the schema lacks is kept
  covers: [writer AWS::CodeBuild::Project Artifacts]
  resources:
    Build:
      type: AWS::CodeBuild::Project
      id: ${unique}
      declared:
        Environment: {Type: LINUX_CONTAINER, ComputeType: ATTRIBUTE_BASED_COMPUTE, Image: standard}
        SecondaryArtifacts: [{ArtifactIdentifier: site, Type: S3, Location: site, Name: site}]
  answers:
    - call: codebuild:BatchGetProjects
      output:
        projects:
          - name: ${unique}
            environment: &sized {type: LINUX_CONTAINER, computeType: ATTRIBUTE_BASED_COMPUTE, image: standard, computeConfiguration: {vCpu: 4}}
            secondaryArtifacts: [&site {artifactIdentifier: site, type: S3, location: site, name: site, bucketOwnerAccess: FULL}]
  steps:
    - {record: true, expect: []}
    - answers:
        - call: codebuild:BatchGetProjects
          output:
            projects:
              - name: ${unique}
                environment: {<<: *sized, image: other}
                secondaryArtifacts: [{<<: *site, location: drop}]
                secondarySources: [{type: S3, location: drop/a.zip, sourceIdentifier: more}]
                badge: {badgeEnabled: true}
                cache: {type: LOCAL, modes: [LOCAL_SOURCE_CACHE]}
                concurrentBuildLimit: 2
                logsConfig: {s3Logs: {status: ENABLED, location: drop/logs}}
                vpcConfig: {vpcId: vpc-1, subnets: [subnet-1], securityGroupIds: [sg-1]}
        - call: codebuild:UpdateProject
          input:
            environment: *sized
            secondaryArtifacts: [*site]
            secondarySources: []
            badgeEnabled: false
            cache: {type: NO_CACHE, modes: null}
            concurrentBuildLimit: -1
            logsConfig: {cloudWatchLogs: {status: ENABLED}, s3Logs: {status: DISABLED}}
            vpcConfig: {vpcId: null}
            description: null
            tags: null
          output: {}
      revert: true
      expect:
        - declared Build.Environment.Image
        - declared Build.SecondaryArtifacts.0.Location
        - undeclared Build.BadgeEnabled
        - undeclared Build.Cache
        - undeclared Build.ConcurrentBuildLimit
        - undeclared Build.LogsConfig
        - undeclared Build.SecondarySources
        - undeclared Build.VpcConfig

- name: revert sends a report group its whole export and its tags
  covers: [writer AWS::CodeBuild::ReportGroup ExportConfig]
  resources:
    Tests:
      type: AWS::CodeBuild::ReportGroup
      id: *arn
      declared: {Type: TEST, ExportConfig: {ExportConfigType: S3, S3Destination: {Bucket: reports, Path: unit}}, Tags: [{Key: team, Value: shop}]}
  steps:
    - answers:
        - call: codebuild:BatchGetReportGroups
          output: {reportGroups: [{<<: *group, exportConfig: {exportConfigType: S3, s3Destination: {bucket: other, path: unit}}}]}
      expect: [declared Tests.ExportConfig.S3Destination.Bucket]
    - answers:
        - call: codebuild:UpdateReportGroup
          input: {arn: *arn, exportConfig: &export {exportConfigType: S3, s3Destination: {bucket: reports, path: unit}}, tags: [{key: team, value: shop}]}
          output: {}
        - {call: codebuild:UpdateReportGroup, error: InvalidInputException}
      revert: true
    - answers: [{call: codebuild:BatchGetReportGroups, output: {reportGroups: [{<<: *group, exportConfig: *export}]}}]
      expect: []
