# What holds for a type that has no rule file. The type is made up, so that only common.toml applies.

- name: windows and zones that AWS picks are quiet
  resources:
    Store:
      type: Example::Data::Store
      declared: {}
      live:
        PreferredMaintenanceWindow: "tue:04:10-tue:04:40"
        PreferredBackupWindow: "01:15-01:45"
        AvailabilityZone: eu-west-1c
        AvailabilityZoneId: euw1-az2
        EngineVersion: "4.2.1"
  expect: []

- name: a window that AWS picked is held by the baseline
  resources:
    Store:
      type: Example::Data::Store
      declared: {}
      recorded: {PreferredBackupWindow: "01:15-01:45"}
      live: {PreferredBackupWindow: "12:00-12:30"}
  expect: [undeclared Store.PreferredBackupWindow medium]

- name: the keys, roles and groups that AWS owns are quiet
  resources:
    Store:
      type: Example::Data::Store
      declared: {}
      live:
        KeyType: AWS_OWNED_KMS_KEY
        KmsKeyId: arn:aws:kms:eu-west-1:111122223333:alias/aws/example
        ServiceRole: arn:aws:iam::111122223333:role/aws-service-role/example.amazonaws.com/AWSServiceRoleForExample
        ParameterGroupName: default.example4
  expect: []

- name: a declared AWS-managed key that is taken off is drift
  resources:
    Store: {type: Example::Data::Store, declared: {Size: 1, KmsKeyId: alias/aws/example}, live: {Size: 1}}
  expect: [declared Store.KmsKeyId high]

- name: someone's own key, role and group are reported
  resources:
    Store:
      type: Example::Data::Store
      declared: {}
      live:
        KmsKeyId: alias/orders
        ServiceRole: arn:aws:iam::111122223333:role/admin
        ParameterGroupName: tuned
  expect:
    - potential Store.KmsKeyId medium
    - potential Store.ServiceRole medium
    - potential Store.ParameterGroupName medium

- name: the usual values of common settings are quiet
  resources:
    Store:
      type: Example::Data::Store
      declared: {Engine: postgres, VolumeType: gp3}
      live:
        Engine: postgres
        VolumeType: gp3
        Port: 5432
        Iops: 3000
        NetworkType: IPV4
        Timezone: Etc/UTC
        Status: AVAILABLE
        AutoMinorVersionUpgrade: true
  expect: []

- name: other values of those settings are reported
  resources:
    Store:
      type: Example::Data::Store
      declared: {Engine: postgres, VolumeType: io2}
      live:
        Engine: postgres
        VolumeType: io2
        Port: 3306
        Iops: 3000
        NetworkType: DUAL
        Timezone: Europe/Dublin
        Status: DISABLED
        AutoMinorVersionUpgrade: false
  expect:
    - potential Store.Port medium
    - potential Store.Iops medium
    - potential Store.NetworkType medium
    - potential Store.Timezone medium
    - potential Store.Status medium
    - potential Store.AutoMinorVersionUpgrade medium

- name: the default security group is quiet, and another is reported
  resources:
    Plain: {type: Example::Data::Store, declared: {}, live: {SecurityGroupIds: [sg-0aaa1111]}}
    Opened: {type: Example::Data::Store, declared: {}, live: {SecurityGroupIds: [sg-0aaa1111, sg-0bbb2222]}}
  lookups: {defaultSecurityGroups: [sg-0aaa1111]}
  expect: [potential Opened.SecurityGroupIds medium]

- name: common respellings are one value
  resources:
    Store:
      type: Example::Data::Store
      declared: {Protocol: https, DomainName: Shop.Example.com, ScheduleExpression: rate(120 minutes), EngineVersion: "4.2"}
      live: {Protocol: HTTPS, DomainName: shop.example.com., ScheduleExpression: rate(2 hours), EngineVersion: "4.2.1"}
  expect: []

- name: another rate or version is drift
  resources:
    Store:
      type: Example::Data::Store
      declared: {ScheduleExpression: rate(120 minutes), EngineVersion: "4.2"}
      live: {ScheduleExpression: rate(3 hours), EngineVersion: "4.20"}
  expect: [declared Store.ScheduleExpression medium, declared Store.EngineVersion medium]

- name: losing the last tag matters no more than losing another
  resources:
    Queue: {type: AWS::SQS::Queue, id: orders, declared: {Tags: [{Key: team, Value: shop}]}, live: {}}
  expect: [declared Queue.Tags low]

- name: a service's role or key is AWS's own only in this account
  resources:
    Own: {type: AWS::Made::Up, live: {Role: "arn:aws:iam::111122223333:role/aws-service-role/a/b", Key: "arn:aws:kms:eu-west-1:111122223333:alias/aws/s3"}}
    Foreign: {type: AWS::Made::Up, live: {Role: "arn:aws:iam::999999999999:role/aws-service-role/a/b", Key: "arn:aws:kms:eu-west-1:999999999999:alias/aws/s3"}}
  expect: [potential Foreign.Role medium, potential Foreign.Key medium]

- name: AWS may spell the stack's own account SELF, and no other
  resources:
    Own: {type: AWS::InspectorV2::CisScanConfiguration, declared: {Targets: {AccountIds: ["111122223333"]}}, live: &self {Targets: {AccountIds: [SELF]}}}
    Other: {type: AWS::InspectorV2::CisScanConfiguration, declared: {Targets: {AccountIds: ["444455556666"]}}, live: *self}
  expect: [declared Other.Targets.AccountIds medium]
