- name: a backup plan's rules and settings are put back
  covers: [writer AWS::Backup::BackupPlan BackupPlan]
  setup:
    - as: plan
      call: backup:CreateBackupPlan
      input:
        BackupPlan:
          BackupPlanName: ${unique}
          Rules:
            - &daily {RuleName: daily, TargetBackupVaultName: main, Lifecycle: {DeleteAfterDays: 35}}
            - {RuleName: weekly, TargetBackupVaultName: main, CopyActions: &copies [{DestinationBackupVaultArn: "arn:aws:backup:us-west-2:${account}:backup-vault:far"}]}
            - &kept {RuleName: kept, TargetBackupVaultName: main, RecoveryPointTags: {RuleId: mine}}
  resources:
    Plan:
      type: AWS::Backup::BackupPlan
      id: ${plan.BackupPlanId}
      declared:
        BackupPlan:
          BackupPlanName: ${unique}
          BackupPlanRule: &rules
            - {RuleName: daily, TargetBackupVault: main, Lifecycle: {DeleteAfterDays: 35}}
            - {RuleName: weekly, TargetBackupVault: main, CopyActions: *copies}
            - {RuleName: kept, TargetBackupVault: main, RecoveryPointTags: {RuleId: mine}}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: backup:UpdateBackupPlan
          input:
            BackupPlanId: ${plan.BackupPlanId}
            BackupPlan:
              BackupPlanName: renamed
              AdvancedBackupSettings: &vss [{ResourceType: EC2, BackupOptions: {WindowsVSS: enabled}}]
              Rules:
                - {<<: *daily, Lifecycle: {DeleteAfterDays: 1}}
                - *kept
                - {RuleName: extra, TargetBackupVaultName: other}
      expect:
        - declared Plan.BackupPlan.BackupPlanName
        - declared Plan.BackupPlan.BackupPlanRule
        - undeclared Plan.BackupPlan.AdvancedBackupSettings
    - {revert: true, expect: []}
    - calls:
        - call: backup:UpdateBackupPlan
          input:
            BackupPlanId: ${plan.BackupPlanId}
            BackupPlan:
              BackupPlanName: ${unique}
              Rules:
                - {<<: *daily, StartWindowMinutes: 60, EnableContinuousBackup: true, CopyActions: [{DestinationBackupVaultArn: "arn:aws:backup:${region}:999988887777:backup-vault:theirs"}]}
                - {RuleName: weekly, TargetBackupVaultName: main, CopyActions: *copies}
                - *kept
      expect:
        - undeclared Plan.BackupPlan.BackupPlanRule[daily].CopyActions
        - undeclared Plan.BackupPlan.BackupPlanRule[daily].EnableContinuousBackup
        - undeclared Plan.BackupPlan.BackupPlanRule[daily].StartWindowMinutes
    - {revert: true, expect: []}
    - resources: {Plan: {declared: {BackupPlan: {BackupPlanName: "${unique}", BackupPlanRule: *rules, AdvancedBackupSettings: *vss}}}}
      expect: [declared Plan.BackupPlan.AdvancedBackupSettings]
    - {revert: true, expect: []}
