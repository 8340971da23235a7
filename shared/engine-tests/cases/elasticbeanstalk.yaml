- name: the default group size follows the environment type
  resources:
    One:
      type: AWS::ElasticBeanstalk::Environment
      declared: {OptionSettings: [{Namespace: 'aws:elasticbeanstalk:environment', OptionName: EnvironmentType, Value: SingleInstance}]}
      live: {OptionSettings: [{Namespace: 'aws:autoscaling:asg', OptionName: MaxSize, Value: '1'}, {Namespace: 'aws:elasticbeanstalk:environment', OptionName: EnvironmentType, Value: SingleInstance}]}
    Many:
      type: AWS::ElasticBeanstalk::Environment
      declared: {}
      live: {OptionSettings: [{Namespace: 'aws:autoscaling:asg', OptionName: MaxSize, Value: '4'}]}
    Grown:
      type: AWS::ElasticBeanstalk::Environment
      declared: {OptionSettings: [{Namespace: 'aws:elasticbeanstalk:environment', OptionName: EnvironmentType, Value: SingleInstance}]}
      live: {OptionSettings: [{Namespace: 'aws:autoscaling:asg', OptionName: MaxSize, Value: '4'}, {Namespace: 'aws:elasticbeanstalk:environment', OptionName: EnvironmentType, Value: SingleInstance}]}
  expect: ['potential Grown.OptionSettings[aws:autoscaling:asg|MaxSize] medium']

- name: Beanstalk adds its own security group and no other
  resources:
    Web:
      type: AWS::ElasticBeanstalk::Environment
      declared: {OptionSettings: [{Namespace: 'aws:autoscaling:launchconfiguration', OptionName: SecurityGroups, Value: web}]}
      live: {OptionSettings: [{Namespace: 'aws:autoscaling:launchconfiguration', OptionName: SecurityGroups, Value: 'awseb-e-abc123-stack-AWSEBSecurityGroup-Q1,web'}]}
    Open:
      type: AWS::ElasticBeanstalk::Environment
      declared: {OptionSettings: [{Namespace: 'aws:autoscaling:launchconfiguration', OptionName: SecurityGroups, Value: web}]}
      live: {OptionSettings: [{Namespace: 'aws:autoscaling:launchconfiguration', OptionName: SecurityGroups, Value: 'web,wide'}]}
  expect: [declared Open.OptionSettings high]

- name: an added variable is reported by name
  resources:
    Web:
      type: AWS::ElasticBeanstalk::Environment
      declared: {OptionSettings: [{Namespace: 'aws:elasticbeanstalk:application:environment', OptionName: MODE, Value: shop}]}
      live: {OptionSettings: [{Namespace: 'aws:elasticbeanstalk:application:environment', OptionName: MODE, Value: shop}, {Namespace: 'aws:elasticbeanstalk:application:environment', OptionName: RACK_ENV, Value: production}, {Namespace: 'aws:elasticbeanstalk:application:environment', OptionName: DEBUG, Value: '0'}]}
  expect: ['potential Web.OptionSettings[aws:elasticbeanstalk:application:environment|DEBUG] medium']

- name: only managed updates move the platform version
  resources:
    Managed:
      type: AWS::ElasticBeanstalk::Environment
      declared: {SolutionStackName: 64bit Amazon Linux 2023 v4.1.0 running Go 1, OptionSettings: [{Namespace: 'aws:elasticbeanstalk:managedactions', OptionName: ManagedActionsEnabled, Value: 'true'}]}
      live: {SolutionStackName: 64bit Amazon Linux 2023 v4.2.1 running Go 1, OptionSettings: [{Namespace: 'aws:elasticbeanstalk:managedactions', OptionName: ManagedActionsEnabled, Value: 'true'}]}
    Pinned:
      type: AWS::ElasticBeanstalk::Environment
      declared: {SolutionStackName: 64bit Amazon Linux 2023 v4.1.0 running Go 1}
      live: {SolutionStackName: 64bit Amazon Linux 2023 v4.2.1 running Go 1}
  expect: [declared Pinned.SolutionStackName medium]

- name: an environment takes the options of its template
  resources:
    Template:
      type: AWS::ElasticBeanstalk::ConfigurationTemplate
      declared: {ApplicationName: shop, OptionSettings: [{Namespace: 'aws:autoscaling:asg', OptionName: MinSize, Value: '2'}, {Namespace: 'aws:autoscaling:asg', OptionName: MaxSize, Value: '6'}]}
    Web:
      type: AWS::ElasticBeanstalk::Environment
      declared: {ApplicationName: shop, TemplateName: template}
      live: {ApplicationName: shop, OptionSettings: [{ResourceName: AWSEBAutoScalingGroup, Namespace: 'aws:autoscaling:asg', OptionName: MinSize, Value: '2'}, {ResourceName: AWSEBAutoScalingGroup, Namespace: 'aws:autoscaling:asg', OptionName: MaxSize, Value: '9'}]}
  expect: ['potential Web.OptionSettings[aws:autoscaling:asg|MaxSize] medium']

- name: a managed update moves the version and its image past a baseline, and never the branch
  resources:
    Updated:
      type: AWS::ElasticBeanstalk::Environment
      declared: &managed
        SolutionStackName: 64bit Amazon Linux 2023 v4.1.0 running Python 3.11
        OptionSettings: [&updates {Namespace: 'aws:elasticbeanstalk:managedactions', OptionName: ManagedActionsEnabled, Value: 'true'}]
      recorded:
        SolutionStackName: 64bit Amazon Linux 2023 v4.1.2 running Python 3.11
        PlatformArn: arn:aws:elasticbeanstalk:eu-west-1::platform/Python 3.11 running on 64bit Amazon Linux 2023/4.1.2
        OptionSettings: [*updates, {Namespace: 'aws:autoscaling:launchconfiguration', OptionName: ImageId, Value: ami-0a}]
      live:
        SolutionStackName: 64bit Amazon Linux 2023 v4.10.0 running Python 3.11
        PlatformArn: arn:aws:elasticbeanstalk:eu-west-1::platform/Python 3.11 running on 64bit Amazon Linux 2023/4.10.0
        OptionSettings: [*updates, {Namespace: 'aws:autoscaling:launchconfiguration', OptionName: ImageId, Value: ami-0b}]
    Switched:
      type: AWS::ElasticBeanstalk::Environment
      declared: *managed
      live: {SolutionStackName: 64bit Amazon Linux 2023 v4.2.0 running Python 3.12, OptionSettings: [*updates]}
    RolledBack:
      type: AWS::ElasticBeanstalk::Environment
      declared: *managed
      live: {SolutionStackName: 64bit Amazon Linux 2023 v4.0.9 running Python 3.11, OptionSettings: [*updates]}
  expect: [declared Switched.SolutionStackName medium, declared RolledBack.SolutionStackName medium]

- name: a template explains nothing in an environment that was not made from it
  resources:
    Template:
      type: AWS::ElasticBeanstalk::ConfigurationTemplate
      declared: {ApplicationName: shop, OptionSettings: [&size {Namespace: 'aws:autoscaling:asg', OptionName: MinSize, Value: '2'}]}
    Web:
      type: AWS::ElasticBeanstalk::Environment
      declared: {ApplicationName: shop}
      live: {ApplicationName: shop, OptionSettings: [*size]}
  expect: ['potential Web.OptionSettings[aws:autoscaling:asg|MinSize] medium']
