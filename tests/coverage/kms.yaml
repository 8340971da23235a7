- name: an alias and a grant made by hand are added
  covers:
    - children AWS::KMS::Key AWS::KMS::Alias
    - children AWS::KMS::Key AWS::KMS::Grant
    - children AWS::KMS::ReplicaKey AWS::KMS::Alias
    - children AWS::KMS::ReplicaKey AWS::KMS::Grant
  setup:
    - {as: key, call: kms:CreateKey}
    - {as: replica, call: kms:CreateKey}
    - {call: kms:CreateAlias, input: &alias {AliasName: "alias/${unique}", TargetKeyId: "${key.KeyMetadata.KeyId}"}}
  resources:
    Key:
      type: AWS::KMS::Key
      id: ${key.KeyMetadata.KeyId}
      live: &key
        Enabled: true
        KeyPolicy:
          Version: "2012-10-17"
          Id: key-default-1
          Statement:
            - {Sid: Enable IAM User Permissions, Effect: Allow, Principal: {AWS: "arn:aws:iam::${account}:root"}, Action: "kms:*", Resource: "*"}
    Replica: {type: AWS::KMS::ReplicaKey, id: "${replica.KeyMetadata.KeyId}", live: {Enabled: true}}
    Alias: {type: AWS::KMS::Alias, id: "alias/${unique}", declared: *alias, live: *alias}
  steps:
    - {record: true, expect: []}
    - calls:
        - {call: kms:CreateAlias, input: {AliasName: "alias/${unique}-1", TargetKeyId: "${key.KeyMetadata.KeyId}"}}
        - {call: kms:CreateAlias, input: {AliasName: "alias/${unique}-2", TargetKeyId: "${replica.KeyMetadata.KeyId}"}}
        - call: kms:CreateGrant
          input: &grant {KeyId: "${key.KeyMetadata.KeyId}", GranteePrincipal: "arn:aws:iam::${account}:user/dana", Operations: [Decrypt]}
        - {call: kms:CreateGrant, input: {<<: *grant, KeyId: "${replica.KeyMetadata.KeyId}"}}
      expect: [added Key AWS::KMS::Alias, added Key AWS::KMS::Grant, added Replica AWS::KMS::Alias, added Replica AWS::KMS::Grant]
    - {record: true, expect: []}

- name: a service's grant is not added, unless it lets another account in
  covers: [children AWS::KMS::Key AWS::KMS::Grant, children AWS::KMS::ReplicaKey AWS::KMS::Grant]
  empty: [kms:ListAliases]
  resources:
    Key: {type: AWS::KMS::Key, live: *key}
    Replica: {type: AWS::KMS::ReplicaKey, live: {Enabled: true}}
  steps:
    - answers:
        - call: kms:ListGrants
          pages:
            - &services
              Grants:
                - {GrantId: rds, GranteePrincipal: rds.us-east-1.amazonaws.com}
                - {GrantId: internal, GranteePrincipal: AWS Internal}
                - {GrantId: named, GranteeServicePrincipal: logs.amazonaws.com}
                - {GrantId: volume, GranteePrincipal: "arn:aws:sts::444455556666:assumed-role/aws:ec2-infrastructure/i-1"}
                - {GrantId: linked, GranteePrincipal: "arn:aws:iam::${account}:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling"}
                - {GrantId: retired, GranteePrincipal: "arn:aws:iam::${account}:role/cluster", RetiringPrincipal: eks.us-east-1.amazonaws.com}
                - &function
                  GrantId: function
                  IssuingAccount: arn:aws:iam::${account}:root
                  GranteePrincipal: arn:aws:sts::${account}:assumed-role/worker/worker
                  Constraints: {EncryptionContextEquals: {"aws:lambda:FunctionArn": "arn:aws:lambda:${region}:${account}:function:worker"}}
      expect: []
    - answers:
        - call: kms:ListGrants
          pages: [*services, {Grants: [{<<: *function, GrantId: outsider, GranteePrincipal: "arn:aws:iam::444455556666:root"}]}]
      expect: [potential-added Key AWS::KMS::Grant, potential-added Replica AWS::KMS::Grant]

- name: the account's aliases tell a managed key from another
  covers: [lookup kmsAliases]
  answers:
    - call: kms:ListAliases
      pages:
        - Aliases: [{AliasName: alias/aws/unused}, {AliasName: alias/orders, TargetKeyId: &own 22222222-2222-4222-8222-222222222222}]
        - Aliases: [{AliasName: alias/aws/codecommit, TargetKeyId: &managed 11111111-1111-4111-8111-111111111111}]
  resources:
    Plain: {type: AWS::CodeCommit::Repository, live: {KmsKeyId: *managed}}
    Named: {type: AWS::CodeCommit::Repository, declared: {KmsKeyId: alias/orders}, live: {KmsKeyId: *own}}
  steps:
    - expect: []
    - resources: {Plain: {live: {KmsKeyId: *own}}, Named: {live: {KmsKeyId: *managed}}}
      expect: [potential Plain.KmsKeyId, declared Named.KmsKeyId]

- name: a grant made by hand is revoked, and a recorded one stays
  covers: [deleter AWS::KMS::Grant]
  setup: [{as: key, call: kms:CreateKey}, {call: kms:CreateGrant, input: *grant}]
  resources:
    Key: {type: AWS::KMS::Key, id: "${key.KeyMetadata.KeyId}", live: *key}
  steps:
    - {record: true, expect: []}
    - calls: [{call: kms:CreateGrant, input: {<<: *grant, Operations: [Encrypt]}}]
      expect: [added Key AWS::KMS::Grant]
    - {revert: true, expect: []}
