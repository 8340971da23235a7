- name: an inline policy is compared with each holder's copy
  covers: [reader AWS::IAM::Policy]
  setup:
    - &role
      call: iam:CreateRole
      input:
        RoleName: ${unique}
        AssumeRolePolicyDocument:
          $json: {Version: 2012-10-17, Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: "sts:AssumeRole"}]}
    - &user {call: iam:CreateUser, input: {UserName: "${unique}"}}
    - &group {call: iam:CreateGroup, input: {GroupName: "${unique}"}}
    - call: iam:PutRolePolicy
      input:
        RoleName: ${unique}
        PolicyName: send
        PolicyDocument: &text
          $json: &policy {Version: 2012-10-17, Statement: [{Effect: Allow, Action: "sqs:SendMessage", Resource: "*"}]}
    - {call: iam:PutUserPolicy, input: {UserName: "${unique}", PolicyName: send, PolicyDocument: *text}}
    - {call: iam:PutGroupPolicy, input: {GroupName: "${unique}", PolicyName: send, PolicyDocument: *text}}
  resources:
    Policy:
      type: AWS::IAM::Policy
      declared: {PolicyName: send, PolicyDocument: *policy, Roles: ["${unique}"], Users: ["${unique}"], Groups: ["${unique}"]}
    Respelt:
      type: AWS::IAM::Policy
      declared:
        PolicyName: send
        PolicyDocument: {Version: 2012-10-17, Statement: {Effect: Allow, Action: ["sqs:SendMessage"], Resource: ["*"]}}
        Roles: ["${unique}"]
        Users: ["${unique}"]
  steps:
    - expect: []
    - calls:
        - call: iam:PutUserPolicy
          input:
            UserName: ${unique}
            PolicyName: send
            PolicyDocument: &wide {$json: {Version: 2012-10-17, Statement: [{Effect: Allow, Action: "*", Resource: "*"}]}}
      expect: [declared Policy.PolicyDocument, declared Respelt.Users]
    - calls: [{call: iam:DeleteUserPolicy, input: {UserName: "${unique}", PolicyName: send}}]
      expect: [declared Policy.Users, declared Respelt.Users]
    - calls:
        - {call: iam:DeleteRolePolicy, input: {RoleName: "${unique}", PolicyName: send}}
        - {call: iam:DeleteGroupPolicy, input: {GroupName: "${unique}", PolicyName: send}}
      expect: [deleted Policy, deleted Respelt]

- name: a managed policy is its default version and its holders
  covers: [reader AWS::IAM::ManagedPolicy]
  setup:
    - *role
    - *user
    - {as: made, call: iam:CreatePolicy, input: {PolicyName: "${unique}", PolicyDocument: *text}}
    - {call: iam:AttachRolePolicy, input: &attachment {RoleName: "${unique}", PolicyArn: "${made.Policy.Arn}"}}
  resources:
    Policy: {type: AWS::IAM::ManagedPolicy, id: "${made.Policy.Arn}", declared: {PolicyDocument: *policy, Roles: ["${unique}"]}}
  steps:
    - expect: []
    - calls:
        - {call: iam:CreatePolicyVersion, input: {PolicyArn: "${made.Policy.Arn}", PolicyDocument: *wide, SetAsDefault: true}}
        - {call: iam:DetachRolePolicy, input: *attachment}
        - {call: iam:AttachUserPolicy, input: &stranger {UserName: "${unique}", PolicyArn: "${made.Policy.Arn}"}}
      expect: [declared Policy.PolicyDocument, declared Policy.Roles, potential Policy.Users]
    - calls:
        - {call: iam:DetachUserPolicy, input: *stranger}
        - {call: iam:DeletePolicyVersion, input: {PolicyArn: "${made.Policy.Arn}", VersionId: v1}}
        - {call: iam:DeletePolicy, input: {PolicyArn: "${made.Policy.Arn}"}}
      expect: [deleted Policy]

- name: a managed policy's holders come in pages, without those that it only bounds
  covers: [reader AWS::IAM::ManagedPolicy]
  setup: [{as: made, call: iam:CreatePolicy, input: {PolicyName: "${unique}", PolicyDocument: *text}}]
  resources:
    Policy: {type: AWS::IAM::ManagedPolicy, id: "${made.Policy.Arn}", declared: {PolicyDocument: *policy, Roles: [one, two]}}
  steps:
    - answers:
        - call: iam:ListEntitiesForPolicy
          input: {PolicyUsageFilter: PermissionsPolicy}
          pages: [{PolicyRoles: [{RoleName: Two}]}, {PolicyRoles: [{RoleName: one}]}]
      expect: []
    - answers: [{call: iam:ListEntitiesForPolicy, error: AccessDenied, status: 403}]
      expect: [skipped Policy]

- name: an access key and a group membership are read from their user
  covers: [reader AWS::IAM::AccessKey, reader AWS::IAM::UserToGroupAddition]
  setup:
    - *user
    - *group
    - {call: iam:CreateUser, input: {UserName: "${unique}-2"}}
    - {call: iam:AddUserToGroup, input: &first {GroupName: "${unique}", UserName: "${unique}"}}
    - {call: iam:AddUserToGroup, input: &second {GroupName: "${unique}", UserName: "${unique}-2"}}
    - {call: iam:CreateAccessKey, input: {UserName: "${unique}"}}
    - {as: key, call: iam:CreateAccessKey, input: {UserName: "${unique}"}}
  resources:
    Key: {type: AWS::IAM::AccessKey, id: "${key.AccessKey.AccessKeyId}", declared: {UserName: "${unique}", Serial: 2}}
    Join: {type: AWS::IAM::UserToGroupAddition, declared: {GroupName: "${unique}", Users: ["${unique}", "${unique}-2"]}}
  steps:
    - expect: []
    - calls:
        - {call: iam:UpdateAccessKey, input: {UserName: "${unique}", AccessKeyId: "${key.AccessKey.AccessKeyId}", Status: Inactive}}
        - {call: iam:RemoveUserFromGroup, input: *first}
      expect: [potential Key.Status, declared Join.Users]
    - calls:
        - {call: iam:DeleteAccessKey, input: {UserName: "${unique}", AccessKeyId: "${key.AccessKey.AccessKeyId}"}}
        - {call: iam:RemoveUserFromGroup, input: *second}
      expect: [deleted Key, deleted Join]

- name: a role's inline policies are put back, and a sibling's stays
  covers: [writer AWS::IAM::Role Policies]
  setup:
    - *role
    - {call: iam:PutRolePolicy, input: {RoleName: "${unique}", PolicyName: changed, PolicyDocument: *text}}
    - {call: iam:PutRolePolicy, input: {RoleName: "${unique}", PolicyName: removed, PolicyDocument: *text}}
    - {call: iam:PutRolePolicy, input: {RoleName: "${unique}", PolicyName: sibling, PolicyDocument: *text}}
  resources:
    Holder:
      type: AWS::IAM::Role
      id: ${unique}
      declared: &inline {Policies: [{PolicyName: changed, PolicyDocument: *policy}, {PolicyName: removed, PolicyDocument: *policy}]}
    Sibling: {type: AWS::IAM::Policy, declared: {PolicyName: sibling, PolicyDocument: *policy, Roles: ["${unique}"]}}
  steps:
    - {record: true, expect: []}
    - calls:
        - {call: iam:PutRolePolicy, input: {RoleName: "${unique}", PolicyName: changed, PolicyDocument: *wide}}
        - {call: iam:PutRolePolicy, input: {RoleName: "${unique}", PolicyName: added, PolicyDocument: *wide}}
        - {call: iam:DeleteRolePolicy, input: {RoleName: "${unique}", PolicyName: removed}}
      expect: [declared Holder.Policies]
    - {revert: true, expect: []}

- name: a user's inline policies are put back, and a sibling's stays
  covers: [writer AWS::IAM::User Policies]
  setup:
    - *user
    - {call: iam:PutUserPolicy, input: {UserName: "${unique}", PolicyName: changed, PolicyDocument: *text}}
    - {call: iam:PutUserPolicy, input: {UserName: "${unique}", PolicyName: removed, PolicyDocument: *text}}
    - {call: iam:PutUserPolicy, input: {UserName: "${unique}", PolicyName: sibling, PolicyDocument: *text}}
  resources:
    Holder:
      type: AWS::IAM::User
      id: ${unique}
      declared: *inline
    Sibling: {type: AWS::IAM::Policy, declared: {PolicyName: sibling, PolicyDocument: *policy, Users: ["${unique}"]}}
  steps:
    - {record: true, expect: []}
    - calls:
        - {call: iam:PutUserPolicy, input: {UserName: "${unique}", PolicyName: changed, PolicyDocument: *wide}}
        - {call: iam:PutUserPolicy, input: {UserName: "${unique}", PolicyName: added, PolicyDocument: *wide}}
        - {call: iam:DeleteUserPolicy, input: {UserName: "${unique}", PolicyName: removed}}
      expect: [declared Holder.Policies]
    - {revert: true, expect: []}

- name: a group's inline policies are put back, and a sibling's stays
  covers: [writer AWS::IAM::Group Policies]
  setup:
    - *group
    - {call: iam:PutGroupPolicy, input: {GroupName: "${unique}", PolicyName: changed, PolicyDocument: *text}}
    - {call: iam:PutGroupPolicy, input: {GroupName: "${unique}", PolicyName: removed, PolicyDocument: *text}}
    - {call: iam:PutGroupPolicy, input: {GroupName: "${unique}", PolicyName: sibling, PolicyDocument: *text}}
  resources:
    Holder:
      type: AWS::IAM::Group
      id: ${unique}
      declared: *inline
    Sibling: {type: AWS::IAM::Policy, declared: {PolicyName: sibling, PolicyDocument: *policy, Groups: ["${unique}"]}}
  steps:
    - {record: true, expect: []}
    - calls:
        - {call: iam:PutGroupPolicy, input: {GroupName: "${unique}", PolicyName: changed, PolicyDocument: *wide}}
        - {call: iam:PutGroupPolicy, input: {GroupName: "${unique}", PolicyName: added, PolicyDocument: *wide}}
        - {call: iam:DeleteGroupPolicy, input: {GroupName: "${unique}", PolicyName: removed}}
      expect: [declared Holder.Policies]
    - {revert: true, expect: []}

- name: a role's only inline policy is taken off
  covers: [writer AWS::IAM::Role Policies]
  setup: [*role]
  resources:
    Role: {type: AWS::IAM::Role, id: "${unique}"}
  steps:
    - {record: true, expect: []}
    - calls:
        - {call: iam:PutRolePolicy, input: {RoleName: "${unique}", PolicyName: added, PolicyDocument: *wide}}
      expect: [undeclared Role.Policies]
    - {revert: true, expect: []}

- name: an inline policy is put back on each of its holders
  covers: [writer AWS::IAM::Policy PolicyDocument]
  setup:
    - *role
    - *user
    - *group
    - {call: iam:PutRolePolicy, input: {RoleName: "${unique}", PolicyName: send, PolicyDocument: *text}}
    - {call: iam:PutUserPolicy, input: {UserName: "${unique}", PolicyName: send, PolicyDocument: *text}}
    - {call: iam:PutGroupPolicy, input: {GroupName: "${unique}", PolicyName: send, PolicyDocument: *text}}
  resources:
    Policy:
      type: AWS::IAM::Policy
      declared: {PolicyName: send, PolicyDocument: *policy, Roles: ["${unique}"], Users: ["${unique}"], Groups: ["${unique}"]}
  steps:
    - {record: true, expect: []}
    - calls:
        - {call: iam:PutRolePolicy, input: {RoleName: "${unique}", PolicyName: send, PolicyDocument: *wide}}
        - {call: iam:DeleteGroupPolicy, input: {GroupName: "${unique}", PolicyName: send}}
      expect: [declared Policy.PolicyDocument, declared Policy.Groups]
    - {revert: true, expect: []}
    - calls: [{call: iam:DeleteUserPolicy, input: {UserName: "${unique}", PolicyName: send}}]
      expect: [declared Policy.Users]
    - {revert: true, expect: []}
    - name: a document that is not known to be the declared one is not copied
      calls:
        - {call: iam:PutRolePolicy, input: {RoleName: "${unique}", PolicyName: secret, PolicyDocument: *text}}
        - {call: iam:DeleteUserPolicy, input: {UserName: "${unique}", PolicyName: send}}
      resources:
        Secret:
          type: AWS::IAM::Policy
          declared:
            PolicyName: secret
            PolicyDocument: {Version: 2012-10-17, Statement: [{Effect: Allow, Action: "sqs:SendMessage", Resource: "{{resolve:secretsmanager:queue}}"}]}
            Roles: ["${unique}"]
            Users: ["${unique}"]
      revert: true
      expect: [declared Secret.Users, skipped Secret]

- name: a managed policy gets its document and its holders back
  covers: [writer AWS::IAM::ManagedPolicy PolicyDocument]
  setup:
    - *role
    - *user
    - *group
    - {as: made, call: iam:CreatePolicy, input: {PolicyName: "${unique}", PolicyDocument: *text}}
    - &attachRole {call: iam:AttachRolePolicy, input: *attachment}
    - &attachUser {call: iam:AttachUserPolicy, input: *stranger}
    - &attachGroup {call: iam:AttachGroupPolicy, input: &grouped {GroupName: "${unique}", PolicyArn: "${made.Policy.Arn}"}}
  resources:
    Policy:
      type: AWS::IAM::ManagedPolicy
      id: ${made.Policy.Arn}
      declared: {PolicyDocument: *policy, Roles: ["${unique}"], Users: ["${unique}"], Groups: ["${unique}"]}
  steps:
    - {record: true, expect: []}
    - calls:
        - {call: iam:CreatePolicyVersion, input: {PolicyArn: "${made.Policy.Arn}", PolicyDocument: *wide, SetAsDefault: true}}
        - {call: iam:DetachRolePolicy, input: *attachment}
        - {call: iam:DetachUserPolicy, input: *stranger}
        - {call: iam:DetachGroupPolicy, input: *grouped}
      expect: [declared Policy.PolicyDocument, declared Policy.Roles, declared Policy.Users, declared Policy.Groups]
    - {revert: true, expect: []}
    - name: with room to spare, no version was deleted
      calls:
        - {call: iam:GetPolicyVersion, input: {PolicyArn: "${made.Policy.Arn}", VersionId: v1}}

- name: of a managed policy's five versions, the oldest that is not the default makes room
  covers: [writer AWS::IAM::ManagedPolicy PolicyDocument]
  setup:
    - {as: made, call: iam:CreatePolicy, input: {PolicyName: "${unique}", PolicyDocument: *wide}}
    - &draft {call: iam:CreatePolicyVersion, input: {PolicyArn: "${made.Policy.Arn}", PolicyDocument: *wide}}
    - *draft
    - *draft
    - *draft
  resources:
    Policy: {type: AWS::IAM::ManagedPolicy, id: "${made.Policy.Arn}", declared: {PolicyDocument: *policy}}
  steps:
    - expect: [declared Policy.PolicyDocument]
    - {revert: true, expect: []}
    - calls:
        - {call: iam:GetPolicyVersion, input: {PolicyArn: "${made.Policy.Arn}", VersionId: v1}}
        - {call: iam:GetPolicyVersion, input: {PolicyArn: "${made.Policy.Arn}", VersionId: v3}}
        - {call: iam:GetPolicyVersion, input: {PolicyArn: "${made.Policy.Arn}", VersionId: v4}}
        - {call: iam:GetPolicyVersion, input: {PolicyArn: "${made.Policy.Arn}", VersionId: v5}}

- name: a managed policy is taken from new holders, and left with the one that another stack gave it
  covers: [writer AWS::IAM::ManagedPolicy PolicyDocument]
  setup:
    - *role
    - *user
    - *group
    - {as: made, call: iam:CreatePolicy, input: {PolicyName: "${unique}", PolicyDocument: *text}}
    - {call: iam:CreateUser, input: {UserName: "${unique}-2"}}
    - {call: iam:AttachUserPolicy, input: &theirs {UserName: "${unique}-2", PolicyArn: "${made.Policy.Arn}"}}
  resources:
    Policy: {type: AWS::IAM::ManagedPolicy, id: "${made.Policy.Arn}", declared: {PolicyDocument: *policy}}
  stacks:
    other:
      resources:
        User: {type: AWS::IAM::User, id: "${unique}-2", declared: {ManagedPolicyArns: ["${made.Policy.Arn}"]}}
  steps:
    - {record: true, expect: []}
    - calls: [*attachRole, *attachUser, *attachGroup]
      expect: [undeclared Policy.Roles, undeclared Policy.Users, undeclared Policy.Groups]
    - {revert: true, expect: []}
    - {stacks: {other: null}, expect: [undeclared Policy.Users]}

- name: revert turns off an access key that is declared inactive
  covers: [writer AWS::IAM::AccessKey Status]
  setup: [*user, {as: key, call: iam:CreateAccessKey, input: {UserName: "${unique}"}}]
  resources:
    Key: {type: AWS::IAM::AccessKey, id: "${key.AccessKey.AccessKeyId}", declared: {UserName: "${unique}", Status: Inactive}}
  steps:
    - expect: [declared Key.Status]
    - {revert: true, expect: []}
