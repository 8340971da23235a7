- name: a version or a template made by hand is added, and a pipeline's version is not
  covers:
    - identifier AWS::ElasticBeanstalk::ApplicationVersion
    - identifier AWS::ElasticBeanstalk::ConfigurationTemplate
    - children AWS::ElasticBeanstalk::Application AWS::ElasticBeanstalk::ApplicationVersion
    - children AWS::ElasticBeanstalk::Application AWS::ElasticBeanstalk::ConfigurationTemplate
  resources:
    Shop: {type: AWS::ElasticBeanstalk::Application, id: shop, declared: {}, live: &shop {ApplicationName: shop}}
    Blog: {type: AWS::ElasticBeanstalk::Application, id: blog, declared: {}, live: {ApplicationName: blog}}
    Version: {type: AWS::ElasticBeanstalk::ApplicationVersion, id: first, identifier: shop|first, declared: *shop, live: *shop}
    Template: {type: AWS::ElasticBeanstalk::ConfigurationTemplate, id: small, identifier: shop|small, declared: *shop, live: *shop}
  empty: [elasticbeanstalk]
  steps:
    - answers:
        - call: elasticbeanstalk:DescribeApplicationVersions
          input: *shop
          output: {ApplicationVersions: [{VersionLabel: first}, {VersionLabel: code-pipeline-1800000000000-1a2b}, {VersionLabel: Sample Application}]}
        - call: elasticbeanstalk:DescribeApplications
          input: {ApplicationNames: [shop, blog]}
          output: {Applications: [{ApplicationName: shop, ConfigurationTemplates: [small]}, {ApplicationName: blog}]}
      expect: []
    - answers:
        - call: elasticbeanstalk:DescribeApplicationVersions
          input: *shop
          pages: [{ApplicationVersions: []}, {ApplicationVersions: [{VersionLabel: patch, SourceBundle: {S3Bucket: code, S3Key: patch.zip}}]}]
        - call: elasticbeanstalk:DescribeApplications
          output: {Applications: [{ApplicationName: shop}, {ApplicationName: blog, ConfigurationTemplates: [saved]}]}
      resources: {Version: {live: null}, Template: {live: null}}
      expect:
        - potential-added Shop AWS::ElasticBeanstalk::ApplicationVersion
        - potential-added Blog AWS::ElasticBeanstalk::ConfigurationTemplate
        - deleted Version
        - deleted Template

- name: an environment's options are those that are deployed
  covers: [supplement AWS::ElasticBeanstalk::Environment]
  resources:
    Web:
      type: AWS::ElasticBeanstalk::Environment
      id: web
      declared:
        ApplicationName: shop
        OptionSettings:
          - &size {Namespace: "aws:autoscaling:asg", OptionName: MinSize, Value: "2"}
          - &password {Namespace: "aws:rds:dbinstance", OptionName: DBPassword, Value: dummy}
      live: *shop
  steps:
    - answers:
        - call: elasticbeanstalk:DescribeConfigurationSettings
          input: {ApplicationName: shop, EnvironmentName: web}
          output:
            ConfigurationSettings:
              - &failed {DeploymentStatus: failed, OptionSettings: [{<<: *size, Value: "3"}]}
              - DeploymentStatus: deployed
                OptionSettings:
                  - {<<: *size, ResourceName: AWSEBAutoScalingGroup}
                  - {<<: *password, Value: "****"}
                  - &cooldown {Namespace: "aws:autoscaling:asg", OptionName: Cooldown, Value: "360"}
                  - {Namespace: "aws:ec2:vpc", OptionName: VPCId}
      expect: []
    - answers:
        - call: elasticbeanstalk:DescribeConfigurationSettings
          output: {ConfigurationSettings: [{DeploymentStatus: deployed, OptionSettings: [{<<: *size, Value: "3"}, {<<: *cooldown, Value: "10"}]}]}
      expect: [declared Web.OptionSettings, "potential Web.OptionSettings[aws:autoscaling:asg|Cooldown]"]
    - answers: [{call: elasticbeanstalk:DescribeConfigurationSettings, output: {ConfigurationSettings: [*failed]}}]
      expect: [skipped Web.OptionSettings]

- name: revert clears an application's description and turns off its lifecycle rule
  covers: [writer AWS::ElasticBeanstalk::Application Description, writer AWS::ElasticBeanstalk::Application ResourceLifecycleConfig]
  empty: [elasticbeanstalk:DescribeApplicationVersions, elasticbeanstalk:DescribeApplications]
  resources:
    App:
      type: AWS::ElasticBeanstalk::Application
      id: shop
      declared: &keeping
        ApplicationName: shop
        ResourceLifecycleConfig: &lifecycle
          ServiceRole: arn:aws:iam::${account}:role/beanstalk
          VersionLifecycleConfig: {MaxCountRule: {Enabled: false, MaxCount: 50}}
      live:
        ApplicationName: shop
        Description: by hand
        ResourceLifecycleConfig: {<<: *lifecycle, VersionLifecycleConfig: {MaxCountRule: {Enabled: true, MaxCount: 50}}}
  steps:
    - expect: [potential App.Description, declared App.ResourceLifecycleConfig.VersionLifecycleConfig.MaxCountRule.Enabled]
    - answers:
        - {call: elasticbeanstalk:UpdateApplication, input: {ApplicationName: shop, Description: ""}, output: {}}
        - {call: elasticbeanstalk:UpdateApplication, error: InvalidParameterValue}
        - {call: elasticbeanstalk:UpdateApplicationResourceLifecycle, input: *keeping, output: {}}
        - {call: elasticbeanstalk:UpdateApplicationResourceLifecycle, error: InvalidParameterValue}
      revert: true
    - {resources: {App: {live: *keeping}}, expect: []}

- name: revert sets and removes an environment's options
  covers: [writer AWS::ElasticBeanstalk::Environment Description]
  resources:
    Web: {type: AWS::ElasticBeanstalk::Environment, id: web, declared: {ApplicationName: shop, OptionSettings: [*size, *password]}, live: *shop}
  steps:
    - answers:
        - call: elasticbeanstalk:DescribeConfigurationSettings
          output:
            ConfigurationSettings:
              - DeploymentStatus: deployed
                OptionSettings:
                  - {<<: *size, ResourceName: AWSEBAutoScalingGroup, Value: "3"}
                  - {<<: &sshKey {Namespace: "aws:autoscaling:launchconfiguration", OptionName: EC2KeyName}, Value: mine}
                  - *cooldown
      expect: [declared Web.OptionSettings, "potential Web.OptionSettings[aws:autoscaling:launchconfiguration|EC2KeyName]"]
    - answers:
        - {call: elasticbeanstalk:UpdateEnvironment, containing: DBPassword, error: InvalidParameterValue}
        - {call: elasticbeanstalk:UpdateEnvironment, containing: Cooldown, error: InvalidParameterValue}
        - {call: elasticbeanstalk:UpdateEnvironment, input: {EnvironmentName: web, OptionSettings: [*size], OptionsToRemove: [*sshKey], Description: null}, output: {}}
        - {call: elasticbeanstalk:UpdateEnvironment, error: InvalidParameterValue}
      revert: true
    - answers:
        - call: elasticbeanstalk:DescribeConfigurationSettings
          output: {ConfigurationSettings: [{DeploymentStatus: deployed, OptionSettings: [*size, *sshKey, *cooldown]}]}
      expect: []
