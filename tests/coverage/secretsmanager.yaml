- name: a policy put on a secret is added until a template declares it, and is then compared
  covers:
    - children AWS::SecretsManager::Secret AWS::SecretsManager::ResourcePolicy
    - reader AWS::SecretsManager::ResourcePolicy
  setup: [{as: secret, call: secretsmanager:CreateSecret, input: {Name: "${unique}-orders"}}]
  resources:
    Secret: {type: AWS::SecretsManager::Secret, id: "${secret.ARN}", declared: &name {Name: "${unique}-orders"}, live: *name}
  steps:
    - expect: []
    - calls:
        - call: secretsmanager:PutResourcePolicy
          input:
            SecretId: ${secret.ARN}
            ResourcePolicy:
              $json: &policy
                Version: 2012-10-17
                Statement:
                  - &statement {Effect: Allow, Principal: {AWS: "arn:aws:iam::${account}:root"}, Action: "secretsmanager:DescribeSecret", Resource: "*"}
      expect: [potential-added Secret AWS::SecretsManager::ResourcePolicy]
    - resources:
        Policy:
          type: AWS::SecretsManager::ResourcePolicy
          id: ${secret.ARN}
          declared: {SecretId: "${unique}-orders", ResourcePolicy: *policy, BlockPublicPolicy: true}
      expect: []
    - resources: {Policy: {id: "${stack}-Policy-1A2B3C", declared: {SecretId: "${secret.ARN}", ResourcePolicy: *policy}}}
      calls:
        - call: secretsmanager:PutResourcePolicy
          input: {SecretId: "${secret.ARN}", ResourcePolicy: {$json: {Version: 2012-10-17, Statement: [{<<: *statement, Action: "*"}]}}}
      expect: [declared Policy.ResourcePolicy]
    - calls:
        - {call: secretsmanager:DeleteResourcePolicy, input: {SecretId: "${secret.ARN}"}}
        - {call: secretsmanager:DeleteSecret, input: {SecretId: "${secret.ARN}", ForceDeleteWithoutRecovery: true}}
      expect: [deleted Policy, deleted Secret]

- name: a secret's policy is deleted, or put back as it was recorded or declared
  covers: [deleter AWS::SecretsManager::ResourcePolicy, writer AWS::SecretsManager::ResourcePolicy ResourcePolicy]
  setup: [{as: secret, call: secretsmanager:CreateSecret, input: {Name: "${unique}-orders"}}]
  resources:
    Secret: {type: AWS::SecretsManager::Secret, id: "${secret.ARN}", declared: *name, live: *name}
  steps:
    - {record: true, expect: []}
    - calls: [&put {call: secretsmanager:PutResourcePolicy, input: {SecretId: "${secret.ARN}", ResourcePolicy: {$json: *policy}}}]
      expect: [added Secret AWS::SecretsManager::ResourcePolicy]
    - {revert: true, expect: []}
    - {calls: [*put], record: true, expect: []}
    - calls:
        - &widen
          call: secretsmanager:PutResourcePolicy
          input: {SecretId: "${secret.ARN}", ResourcePolicy: {$json: {Version: 2012-10-17, Statement: [{<<: *statement, Action: "*"}]}}}
      expect: [added Secret AWS::SecretsManager::ResourcePolicy]
    - {revert: true, expect: []}
    - resources:
        Policy:
          type: AWS::SecretsManager::ResourcePolicy
          id: ${stack}-Policy-1A2B3C
          declared: {SecretId: "${unique}-orders", ResourcePolicy: *policy, BlockPublicPolicy: "true"}
      record: true
      expect: []
    - {calls: [*widen], expect: [declared Policy.ResourcePolicy]}
    - {revert: true, expect: []}

- name: a secret's settings are put back without its value, which is not known
  covers: [identifier AWS::SecretsManager::Secret]
  setup: [{as: secret, call: secretsmanager:CreateSecret, input: {Name: "${unique}-orders"}}]
  resources:
    Secret:
      type: AWS::SecretsManager::Secret
      id: ${secret.ARN}
      declared: {<<: *name, Description: orders, SecretString: "{{resolve:secretsmanager:source}}"}
  steps:
    - calls: [{call: secretsmanager:UpdateSecret, input: {SecretId: "${secret.ARN}", Description: by hand}}]
      expect: [declared Secret.Description]
    - {revert: true, expect: []}

- name: a secret's settings are read without its value
  covers: [reader AWS::SecretsManager::Secret]
  setup:
    - {call: secretsmanager:CreateSecret, as: secret, input: {Name: "${unique}", Description: orders, SecretString: hunter2, Tags: [&team {Key: Team, Value: shop}]}}
  resources:
    Secret: {type: AWS::SecretsManager::Secret, id: "${secret.ARN}", declared: {Name: "${unique}", Description: orders, SecretString: hunter2, Tags: [*team]}}
  steps:
    - answers: [{call: secretsmanager:GetSecretValue, error: AccessDeniedException}]
      expect: []
    - calls: [{call: secretsmanager:UpdateSecret, input: {SecretId: "${secret.ARN}", Description: other}}]
      expect: [declared Secret.Description]
    - calls: [{call: secretsmanager:DeleteSecret, input: {SecretId: "${secret.ARN}"}}]
      expect: [deleted Secret]

- name: revert changes a replica's key on the replica itself
  covers: [writer AWS::SecretsManager::Secret ReplicaRegions.*.KmsKeyId]
  empty: [secretsmanager:GetResourcePolicy]
  resources:
    Secret:
      type: AWS::SecretsManager::Secret
      id: &primary arn:aws:secretsmanager:${region}:${account}:secret:db-AbCdEf
      declared: {ReplicaRegions: &replicas [&kept {Region: ap-south-1, KmsKeyId: alias/kept}, {Region: eu-north-1, KmsKeyId: alias/shop}]}
  steps:
    - answers: [{call: secretsmanager:DescribeSecret, output: {ARN: *primary, ReplicationStatus: [*kept, {Region: eu-north-1, KmsKeyId: alias/other}]}}]
      expect: [declared Secret.ReplicaRegions.1.KmsKeyId]
    - answers:
        - call: secretsmanager:UpdateSecret
          input: {SecretId: "arn:aws:secretsmanager:eu-north-1:${account}:secret:db-AbCdEf", KmsKeyId: alias/shop, SecretString: null}
          output: {}
        - {call: secretsmanager:UpdateSecret, error: InvalidParameterException}
      revert: true
    - answers: [{call: secretsmanager:DescribeSecret, output: {ARN: *primary, ReplicationStatus: *replicas}}]
      expect: []
