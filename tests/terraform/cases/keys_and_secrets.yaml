- name: a key is adopted with its alias, and with a policy that is not the default
  setup:
    - call: kms:CreateKey
      as: data
      input:
        Description: Orders
        Tags: [{TagKey: Team, TagValue: data}]
        Policy:
          $json:
            Version: "2012-10-17"
            Statement:
              - &root {Sid: Root, Effect: Allow, Principal: {AWS: "arn:aws:iam::${account}:root"}, Action: "kms:*", Resource: "*"}
              - {Effect: Allow, Principal: {Service: logs.amazonaws.com}, Action: kms:Encrypt, Resource: "*"}
    - {call: kms:EnableKeyRotation, input: {KeyId: "${data.KeyMetadata.KeyId}", RotationPeriodInDays: 180}}
    - {call: kms:CreateAlias, input: {AliasName: alias/orders, TargetKeyId: "${data.KeyMetadata.KeyId}"}}
    - {call: kms:CreateKey, input: {KeySpec: HMAC_256, KeyUsage: GENERATE_VERIFY_MAC, Policy: {$json: {Version: "2012-10-17", Statement: [*root]}}}, as: signer}
    - {call: kms:CreateKey, as: spare}
    - {call: kms:CreateKey, as: doomed}
    - {call: kms:ScheduleKeyDeletion, input: {KeyId: "${doomed.KeyMetadata.KeyId}"}}
    - {call: kms:CreateKey, as: of_aws}
    - {call: kms:CreateKey, as: replica}
  answers:
    - {call: kms:DescribeKey, input: {KeyId: "${of_aws.KeyMetadata.KeyId}"}, output: {KeyMetadata: {KeyManager: AWS}}}
    - {call: kms:DescribeKey, input: {KeyId: "${replica.KeyMetadata.KeyId}"}, output: {KeyMetadata: {MultiRegionConfiguration: {MultiRegionKeyType: REPLICA}}}}
  adopts:
    - aws_kms_key ${data.KeyMetadata.KeyId}
    - aws_kms_key ${signer.KeyMetadata.KeyId}
    - aws_kms_key ${spare.KeyMetadata.KeyId}
    - aws_kms_key_policy ${data.KeyMetadata.KeyId}
    - aws_kms_alias alias/orders
  others:
    - awsDefault aws_kms_key ${of_aws.KeyMetadata.KeyId}
    - unreported aws_kms_key ${doomed.KeyMetadata.KeyId}
    - unreported aws_kms_key ${replica.KeyMetadata.KeyId}
    - unreported aws_kms_key_policy ${signer.KeyMetadata.KeyId}
  edits:
    - calls:
        - {call: kms:DisableKeyRotation, input: {KeyId: "${data.KeyMetadata.KeyId}"}}
        - call: kms:PutKeyPolicy
          input: {KeyId: "${data.KeyMetadata.KeyId}", PolicyName: default, Policy: &open {$json: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: "*", Action: "*", Resource: "*"}]}}}
        - {call: kms:UpdateAlias, input: {AliasName: alias/orders, TargetKeyId: "${spare.KeyMetadata.KeyId}"}}
        - {call: kms:PutKeyPolicy, input: {KeyId: "${spare.KeyMetadata.KeyId}", PolicyName: default, Policy: *open}}
        - {call: kms:DisableKey, input: {KeyId: "${spare.KeyMetadata.KeyId}"}}
        - {call: kms:ScheduleKeyDeletion, input: {KeyId: "${signer.KeyMetadata.KeyId}"}}
      expect:
        - drifted aws_kms_key ${data.KeyMetadata.KeyId} enable_key_rotation
        - drifted aws_kms_key ${data.KeyMetadata.KeyId} rotation_period_in_days
        - drifted aws_kms_key_policy ${data.KeyMetadata.KeyId} policy
        - drifted aws_kms_alias alias/orders target_key_id
        - drifted aws_kms_key ${spare.KeyMetadata.KeyId} policy
        - drifted aws_kms_key ${spare.KeyMetadata.KeyId} is_enabled
        - stateOnly aws_kms_key ${signer.KeyMetadata.KeyId}

- name: a secret is adopted with its policy, and without its value
  setup:
    - {call: secretsmanager:CreateSecret, input: {Name: app/database, Description: Database, SecretString: hunter2, Tags: [{Key: Team, Value: data}]}, as: database}
    - call: secretsmanager:PutResourcePolicy
      input:
        SecretId: ${database.ARN}
        ResourcePolicy: {$json: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: {AWS: "arn:aws:iam::${account}:root"}, Action: secretsmanager:GetSecretValue, Resource: "*"}]}}
    - {call: secretsmanager:CreateSecret, input: {Name: plain, SecretString: hunter2}, as: plain}
  adopts:
    - aws_secretsmanager_secret ${database.ARN}
    - aws_secretsmanager_secret ${plain.ARN}
    - aws_secretsmanager_secret_policy ${database.ARN}
  edits:
    - calls:
        - {call: secretsmanager:UpdateSecret, input: {SecretId: "${database.ARN}", Description: Other}}
        - {call: secretsmanager:PutResourcePolicy, input: {SecretId: "${database.ARN}", ResourcePolicy: *open}}
        - {call: secretsmanager:PutResourcePolicy, input: {SecretId: "${plain.ARN}", ResourcePolicy: *open}}
      expect:
        - drifted aws_secretsmanager_secret ${database.ARN} description
        - drifted aws_secretsmanager_secret_policy ${database.ARN} policy
        - drifted aws_secretsmanager_secret ${plain.ARN} policy
    - calls: [{call: secretsmanager:DeleteSecret, input: {SecretId: "${plain.ARN}"}}]
      expect: ["stateOnly aws_secretsmanager_secret ${plain.ARN}"]

- name: a parameter's value is a variable
  setup:
    - {call: ssm:PutParameter, input: {Name: /app/greeting, Type: String, Value: good-morning, Description: Greets, Tags: [{Key: Team, Value: web}]}}
    - {call: ssm:PutParameter, input: {Name: /app/signing, Type: SecureString, Value: correct-horse}}
    - {call: ssm:PutParameter, input: {Name: /cdk/exports/Site/Certificate, Type: String, Value: any}}
  adopts: [aws_ssm_parameter /app/greeting, aws_ssm_parameter /app/signing]
  variables: [good-morning, correct-horse]
  others: [awsDefault aws_ssm_parameter /cdk/exports/Site/Certificate]
  edits:
    - calls:
        - {call: ssm:PutParameter, input: {Name: /app/greeting, Type: String, Value: good-morning, Description: Other, Overwrite: true}}
        - {call: ssm:PutParameter, input: {Name: /app/signing, Type: SecureString, Value: correct-horse, KeyId: alias/orders, Overwrite: true}}
      expect: [drifted aws_ssm_parameter /app/greeting description, drifted aws_ssm_parameter /app/signing key_id]
    - calls: [{call: ssm:DeleteParameter, input: {Name: /app/signing}}]
      expect: [stateOnly aws_ssm_parameter /app/signing]

- name: a document is held in the format that it was written in
  answers:
    - {call: ssm:ListDocuments, output: {DocumentIdentifiers: [{Name: restart, Owner: "${account}"}, {Name: AWSQuickSetup-Patch, Owner: "${account}"}]}}
    - call: ssm:DescribeDocument
      output: {Document: {Name: restart, DocumentFormat: YAML, DocumentType: Command, Status: Active, SchemaVersion: "2.2", CreatedDate: 1700000000, TargetType: "/AWS::EC2::Instance"}}
    - call: ssm:GetDocument
      input: {DocumentFormat: YAML}
      output:
        Content: |
          schemaVersion: "2.2"
          mainSteps:
            - {action: "aws:runShellScript", name: restart, inputs: {runCommand: ["systemctl restart ${UNIT}"]}}
    - {call: ssm:DescribeDocumentPermission, output: {AccountIds: ["444455556666", "111122223333"]}}
  models:
    - type: AWS::SSM::Document
      identifier: restart
      live: {Name: restart, DocumentFormat: JSON, DocumentType: Command, TargetType: "/AWS::EC2::Instance", Content: '{"schemaVersion": "2.2"}', Tags: []}
  adopts: [aws_ssm_document restart]
  others: [awsDefault aws_ssm_document AWSQuickSetup-Patch]
  edits:
    - answers:
        - {call: ssm:GetDocument, output: {Content: 'schemaVersion: "2.2"'}}
        - {call: ssm:DescribeDocumentPermission, output: {AccountIds: [all]}}
      expect: [drifted aws_ssm_document restart content, drifted aws_ssm_document restart permissions.account_ids]
