- name: the order of Rules counts in Cognito::IdentityPoolRoleAttachment
  resources:
    It:
      type: AWS::Cognito::IdentityPoolRoleAttachment
      declared: {RoleMappings: {pool: {RulesConfiguration: {Rules: [{Value: guest, RoleARN: reader}, {Value: staff, RoleARN: admin}]}}}}
      live: {RoleMappings: {pool: {RulesConfiguration: {Rules: [{Value: staff, RoleARN: admin}, {Value: guest, RoleARN: reader}]}}}}
  expect:
    - declared It.RoleMappings.pool.RulesConfiguration.Rules.0.Value high
    - declared It.RoleMappings.pool.RulesConfiguration.Rules.0.RoleARN high
    - declared It.RoleMappings.pool.RulesConfiguration.Rules.1.Value high
    - declared It.RoleMappings.pool.RulesConfiguration.Rules.1.RoleARN high

- name: the order of EvaluateOnExit counts in Batch::JobDefinition
  resources:
    It:
      type: AWS::Batch::JobDefinition
      declared: {RetryStrategy: {EvaluateOnExit: [{Action: RETRY, OnReason: AGENT}, {Action: EXIT, OnReason: "*"}]}}
      live: {RetryStrategy: {EvaluateOnExit: [{Action: EXIT, OnReason: "*"}, {Action: RETRY, OnReason: AGENT}]}}
  expect:
    - declared It.RetryStrategy.EvaluateOnExit.0.Action medium
    - declared It.RetryStrategy.EvaluateOnExit.0.OnReason medium
    - declared It.RetryStrategy.EvaluateOnExit.1.Action medium
    - declared It.RetryStrategy.EvaluateOnExit.1.OnReason medium

- name: the order of DnsServers counts in EC2::ClientVpnEndpoint
  resources:
    It:
      type: AWS::EC2::ClientVpnEndpoint
      declared: {DnsServers: ["10.0.0.2", "10.0.0.3"]}
      live: {DnsServers: ["10.0.0.3", "10.0.0.2"]}
  expect:
    - declared It.DnsServers.0 medium
    - declared It.DnsServers.1 medium

- name: the order of Steps counts in ARCRegionSwitch::Plan
  resources:
    It:
      type: AWS::ARCRegionSwitch::Plan
      declared: {Workflows: [{Steps: [{Name: first}, {Name: second}]}]}
      live: {Workflows: [{Steps: [{Name: second}, {Name: first}]}]}
  expect:
    - declared It.Workflows.0.Steps medium

- name: the order of Conditions counts in Cases::CaseRule
  resources:
    It:
      type: AWS::Cases::CaseRule
      declared: {Rule: {Required: {Conditions: [{EqualTo: {Result: true}}, {EqualTo: {Result: false}}]}}}
      live: {Rule: {Required: {Conditions: [{EqualTo: {Result: false}}, {EqualTo: {Result: true}}]}}}
  expect:
    - declared It.Rule.Required.Conditions.0.EqualTo.Result medium
    - declared It.Rule.Required.Conditions.1.EqualTo.Result medium

- name: the order of Fields counts in Cases::Layout
  resources:
    It:
      type: AWS::Cases::Layout
      declared: {Content: {Basic: {MoreInfo: {Sections: [{FieldGroup: {Fields: [{Id: first}, {Id: second}]}}]}}}}
      live: {Content: {Basic: {MoreInfo: {Sections: [{FieldGroup: {Fields: [{Id: second}, {Id: first}]}}]}}}}
  expect:
    - declared It.Content.Basic.MoreInfo.Sections.0.FieldGroup.Fields medium

- name: the order of MatchingRules counts in CustomerProfiles::Domain
  resources:
    It:
      type: AWS::CustomerProfiles::Domain
      declared: {RuleBasedMatching: {MatchingRules: [{Rule: [PhoneNumber]}, {Rule: [EmailAddress]}]}}
      live: {RuleBasedMatching: {MatchingRules: [{Rule: [EmailAddress]}, {Rule: [PhoneNumber]}]}}
  expect:
    - declared It.RuleBasedMatching.MatchingRules.0.Rule medium
    - declared It.RuleBasedMatching.MatchingRules.1.Rule medium

- name: the order of Attributes counts in CustomerProfiles::SegmentDefinition
  resources:
    It:
      type: AWS::CustomerProfiles::SegmentDefinition
      declared: {SegmentSort: {Attributes: [{Name: first}, {Name: second}]}}
      live: {SegmentSort: {Attributes: [{Name: second}, {Name: first}]}}
  expect:
    - declared It.SegmentSort.Attributes medium

- name: the order of Rules counts in FraudDetector::Detector
  resources:
    It:
      type: AWS::FraudDetector::Detector
      declared: {Rules: [{RuleId: first}, {RuleId: second}]}
      live: {Rules: [{RuleId: second}, {RuleId: first}]}
  expect:
    - declared It.Rules.0.RuleId medium
    - declared It.Rules.1.RuleId medium

- name: the order of SortColumns counts in Glue::Partition
  resources:
    It:
      type: AWS::Glue::Partition
      declared: {PartitionInput: {StorageDescriptor: {SortColumns: [{Column: first}, {Column: second}]}}}
      live: {PartitionInput: {StorageDescriptor: {SortColumns: [{Column: second}, {Column: first}]}}}
  expect:
    - declared It.PartitionInput.StorageDescriptor.SortColumns.0.Column medium
    - declared It.PartitionInput.StorageDescriptor.SortColumns.1.Column medium

- name: the order of MediaTailorPlaybackConfigurations counts in IVS::AdConfiguration
  resources:
    It:
      type: AWS::IVS::AdConfiguration
      declared: {MediaTailorPlaybackConfigurations: [{PlaybackConfigurationArn: first}, {PlaybackConfigurationArn: second}]}
      live: {MediaTailorPlaybackConfigurations: [{PlaybackConfigurationArn: second}, {PlaybackConfigurationArn: first}]}
  expect:
    - declared It.MediaTailorPlaybackConfigurations.0.PlaybackConfigurationArn medium
    - declared It.MediaTailorPlaybackConfigurations.1.PlaybackConfigurationArn medium

- name: the order of DefaultValueList counts in Lex::Bot
  resources:
    It:
      type: AWS::Lex::Bot
      declared: {BotLocales: [{Intents: [{Slots: [{ValueElicitationSetting: {DefaultValueSpecification: {DefaultValueList: [{DefaultValue: first}, {DefaultValue: second}]}}}]}]}]}
      live: {BotLocales: [{Intents: [{Slots: [{ValueElicitationSetting: {DefaultValueSpecification: {DefaultValueList: [{DefaultValue: second}, {DefaultValue: first}]}}}]}]}]}
  expect:
    - declared It.BotLocales.0.Intents.0.Slots.0.ValueElicitationSetting.DefaultValueSpecification.DefaultValueList.0.DefaultValue medium
    - declared It.BotLocales.0.Intents.0.Slots.0.ValueElicitationSetting.DefaultValueSpecification.DefaultValueList.1.DefaultValue medium

- name: the order of Sources counts in MediaPackageV2::OriginEndpoint
  resources:
    It:
      type: AWS::MediaPackageV2::OriginEndpoint
      declared: {HlsManifests: [{FilterConfiguration: {Multiview: {Sources: [first, second]}}}]}
      live: {HlsManifests: [{FilterConfiguration: {Multiview: {Sources: [second, first]}}}]}
  expect:
    - declared It.HlsManifests.0.FilterConfiguration.Multiview.Sources.0 medium
    - declared It.HlsManifests.0.FilterConfiguration.Multiview.Sources.1 medium

- name: the order of SsmDocuments counts in MGN::LaunchConfigurationTemplate
  resources:
    It:
      type: AWS::MGN::LaunchConfigurationTemplate
      declared: {PostLaunchActions: {SsmDocuments: [{ActionName: first}, {ActionName: second}]}}
      live: {PostLaunchActions: {SsmDocuments: [{ActionName: second}, {ActionName: first}]}}
  expect:
    - declared It.PostLaunchActions.SsmDocuments.0.ActionName medium
    - declared It.PostLaunchActions.SsmDocuments.1.ActionName medium

- name: the order of PathParameterValues counts in Pipes::Pipe
  resources:
    It:
      type: AWS::Pipes::Pipe
      declared: {EnrichmentParameters: {HttpParameters: {PathParameterValues: [first, second]}}}
      live: {EnrichmentParameters: {HttpParameters: {PathParameterValues: [second, first]}}}
  expect:
    - declared It.EnrichmentParameters.HttpParameters.PathParameterValues.0 medium
    - declared It.EnrichmentParameters.HttpParameters.PathParameterValues.1 medium

- name: the order of SpecifedOrder counts in QuickSight::Topic
  resources:
    It:
      type: AWS::QuickSight::Topic
      declared: {DataSets: [{CalculatedFields: [{ComparativeOrder: {SpecifedOrder: [first, second]}}]}]}
      live: {DataSets: [{CalculatedFields: [{ComparativeOrder: {SpecifedOrder: [second, first]}}]}]}
  expect:
    - declared It.DataSets.0.CalculatedFields.0.ComparativeOrder.SpecifedOrder.0 medium
    - declared It.DataSets.0.CalculatedFields.0.ComparativeOrder.SpecifedOrder.1 medium

- name: the order of AddressFields counts in WAFv2::WebACL
  resources:
    It:
      type: AWS::WAFv2::WebACL
      declared: {Rules: [{Statement: {ManagedRuleGroupStatement: {ManagedRuleGroupConfigs: [{AWSManagedRulesACFPRuleSet: {RequestInspection: {AddressFields: [{Identifier: first}, {Identifier: second}]}}}]}}}]}
      live: {Rules: [{Statement: {ManagedRuleGroupStatement: {ManagedRuleGroupConfigs: [{AWSManagedRulesACFPRuleSet: {RequestInspection: {AddressFields: [{Identifier: second}, {Identifier: first}]}}}]}}}]}
  expect:
    - declared It.Rules.0.Statement.ManagedRuleGroupStatement.ManagedRuleGroupConfigs.0.AWSManagedRulesACFPRuleSet.RequestInspection.AddressFields.0.Identifier high
    - declared It.Rules.0.Statement.ManagedRuleGroupStatement.ManagedRuleGroupConfigs.0.AWSManagedRulesACFPRuleSet.RequestInspection.AddressFields.1.Identifier high

- name: the order of PhoneNumberFields counts in WAFv2::WebACL
  resources:
    It:
      type: AWS::WAFv2::WebACL
      declared: {Rules: [{Statement: {ManagedRuleGroupStatement: {ManagedRuleGroupConfigs: [{AWSManagedRulesACFPRuleSet: {RequestInspection: {PhoneNumberFields: [{Identifier: first}, {Identifier: second}]}}}]}}}]}
      live: {Rules: [{Statement: {ManagedRuleGroupStatement: {ManagedRuleGroupConfigs: [{AWSManagedRulesACFPRuleSet: {RequestInspection: {PhoneNumberFields: [{Identifier: second}, {Identifier: first}]}}}]}}}]}
  expect:
    - declared It.Rules.0.Statement.ManagedRuleGroupStatement.ManagedRuleGroupConfigs.0.AWSManagedRulesACFPRuleSet.RequestInspection.PhoneNumberFields.0.Identifier high
    - declared It.Rules.0.Statement.ManagedRuleGroupStatement.ManagedRuleGroupConfigs.0.AWSManagedRulesACFPRuleSet.RequestInspection.PhoneNumberFields.1.Identifier high

- name: the order of PillarPriorities counts in WellArchitected::Workload
  resources:
    It:
      type: AWS::WellArchitected::Workload
      declared: {PillarPriorities: [security, reliability]}
      live: {PillarPriorities: [reliability, security]}
  expect:
    - declared It.PillarPriorities.0 medium
    - declared It.PillarPriorities.1 medium

- name: the order of ProductPageArns counts in APIPortal::ProductDisplayOrder
  resources:
    It:
      type: AWS::APIPortal::ProductDisplayOrder
      declared: {ProductPageArns: ["arn:aws:apigateway:eu-west-1:111122223333:first", "arn:aws:apigateway:eu-west-1:111122223333:second"]}
      live: {ProductPageArns: ["arn:aws:apigateway:eu-west-1:111122223333:second", "arn:aws:apigateway:eu-west-1:111122223333:first"]}
  expect:
    - declared It.ProductPageArns.0 medium
    - declared It.ProductPageArns.1 medium

- name: the order of ProductApiPageArns counts in APIPortal::ProductDisplayOrder
  resources:
    It:
      type: AWS::APIPortal::ProductDisplayOrder
      declared: {Contents: [{ProductApiPageArns: ["arn:aws:apigateway:eu-west-1:111122223333:first", "arn:aws:apigateway:eu-west-1:111122223333:second"]}]}
      live: {Contents: [{ProductApiPageArns: ["arn:aws:apigateway:eu-west-1:111122223333:second", "arn:aws:apigateway:eu-west-1:111122223333:first"]}]}
  expect:
    - declared It.Contents.0.ProductApiPageArns.0 medium
    - declared It.Contents.0.ProductApiPageArns.1 medium

- name: the order of TerminationPolicies counts in AutoScaling::AutoScalingGroup
  resources:
    It:
      type: AWS::AutoScaling::AutoScalingGroup
      declared: {TerminationPolicies: ["arn:aws:lambda:eu-west-1:111122223333:first", "arn:aws:lambda:eu-west-1:111122223333:second"]}
      live: {TerminationPolicies: ["arn:aws:lambda:eu-west-1:111122223333:second", "arn:aws:lambda:eu-west-1:111122223333:first"]}
  expect:
    - declared It.TerminationPolicies.0 medium
    - declared It.TerminationPolicies.1 medium

- name: the order of RecordFields counts in Logs::Delivery
  resources:
    It:
      type: AWS::Logs::Delivery
      declared: {RecordFields: [first, second]}
      live: {RecordFields: [second, first]}
  expect:
    - declared It.RecordFields.0 medium
    - declared It.RecordFields.1 medium

- name: the order of ContainerArguments counts in SageMaker::AppImageConfig
  resources:
    It:
      type: AWS::SageMaker::AppImageConfig
      declared: {JupyterLabAppImageConfig: {ContainerConfig: {ContainerArguments: [first, second]}}}
      live: {JupyterLabAppImageConfig: {ContainerConfig: {ContainerArguments: [second, first]}}}
  expect:
    - declared It.JupyterLabAppImageConfig.ContainerConfig.ContainerArguments.0 medium
    - declared It.JupyterLabAppImageConfig.ContainerConfig.ContainerArguments.1 medium

- name: a detector that runs all its rules has them in any order
  resources:
    It:
      type: AWS::FraudDetector::Detector
      declared: {RuleExecutionMode: ALL_MATCHED, Rules: [{RuleId: first}, {RuleId: second}]}
      live: {RuleExecutionMode: ALL_MATCHED, Rules: [{RuleId: second}, {RuleId: first}]}
  expect: []
