- name: a policy's actions may come back in another order
  resources:
    Policy:
      type: AWS::IAM::ManagedPolicy
      id: "arn:aws:iam::111122223333:policy/ship"
      declared: {PolicyDocument: {Statement: [{Effect: Allow, Action: ["sqs:SendMessage", "sqs:GetQueueUrl"], Resource: "*"}]}}
      live: {PolicyDocument: {Statement: [{Effect: Allow, Action: ["sqs:GetQueueUrl", "sqs:SendMessage"], Resource: ["*"]}]}}
  expect: []

- name: an action removed from a policy is drift
  resources:
    Policy:
      type: AWS::IAM::ManagedPolicy
      id: "arn:aws:iam::111122223333:policy/ship"
      declared: {PolicyDocument: {Statement: [{Effect: Allow, Action: ["sqs:SendMessage", "sqs:GetQueueUrl"], Resource: "*"}]}}
      live: {PolicyDocument: {Statement: [{Effect: Allow, Action: ["sqs:SendMessage"], Resource: "*"}]}}
  expect: [declared Policy.PolicyDocument high]

- name: an action added to a policy is drift
  resources:
    Policy:
      type: AWS::IAM::ManagedPolicy
      id: "arn:aws:iam::111122223333:policy/ship"
      declared: {PolicyDocument: {Statement: [{Effect: Allow, Action: ["sqs:SendMessage", "sqs:GetQueueUrl"], Resource: "*"}]}}
      live: {PolicyDocument: {Statement: [{Effect: Allow, Action: ["sqs:SendMessage", "sqs:GetQueueUrl", "sqs:PurgeQueue"], Resource: "*"}]}}
  expect: [declared Policy.PolicyDocument high]

- name: a sibling's inline policy is not the role's drift
  resources:
    Role:
      type: AWS::IAM::Role
      declared: {}
      live: {Policies: [{PolicyName: send, PolicyDocument: {Statement: [{Effect: Allow, Action: ["sqs:SendMessage", "sqs:GetQueueUrl"], Resource: "*"}]}}]}
    Send:
      type: AWS::IAM::RolePolicy
      declared: {RoleName: role, PolicyName: send, PolicyDocument: {Statement: [{Effect: Allow, Action: ["sqs:SendMessage", "sqs:GetQueueUrl"], Resource: "*"}]}}
  expect: []

- name: a rogue inline policy shows beside a sibling's
  resources:
    Role:
      type: AWS::IAM::Role
      declared: {}
      live: {Policies: [{PolicyName: send, PolicyDocument: {Statement: [{Effect: Allow, Action: ["sqs:SendMessage", "sqs:GetQueueUrl"], Resource: "*"}]}}, {PolicyName: debug, PolicyDocument: {Statement: [{Effect: Allow, Action: "*", Resource: "*"}]}}]}
    Send:
      type: AWS::IAM::RolePolicy
      declared: {RoleName: role, PolicyName: send, PolicyDocument: {Statement: [{Effect: Allow, Action: ["sqs:SendMessage", "sqs:GetQueueUrl"], Resource: "*"}]}}
  expect: [potential Role.Policies high]

- name: an action removed from a sibling's inline policy shows on the role
  resources:
    Role:
      type: AWS::IAM::Role
      declared: {}
      live: {Policies: [{PolicyName: send, PolicyDocument: {Statement: [{Effect: Allow, Action: "sqs:SendMessage", Resource: "*"}]}}]}
    Send:
      type: AWS::IAM::RolePolicy
      declared: {RoleName: role, PolicyName: send, PolicyDocument: {Statement: [{Effect: Allow, Action: ["sqs:SendMessage", "sqs:GetQueueUrl"], Resource: "*"}]}}
  expect: [potential Role.Policies high]

- name: one inline policy is accounted for on each of its holders
  resources:
    User:
      type: AWS::IAM::User
      declared: {}
      live: {Policies: [{PolicyName: read, PolicyDocument: {Statement: [{Effect: Allow, Action: "s3:GetObject", Resource: "*"}]}}]}
    Group:
      type: AWS::IAM::Group
      declared: {}
      live: {Policies: [{PolicyName: read, PolicyDocument: {Statement: [{Effect: Allow, Action: "s3:GetObject", Resource: "*"}]}}]}
    Read:
      type: AWS::IAM::Policy
      declared: {Users: [user], Groups: [group], PolicyName: read, PolicyDocument: {Statement: [{Effect: Allow, Action: "s3:GetObject", Resource: "*"}]}}
  expect: []

- name: a managed policy that attaches itself is not the role's drift
  resources:
    Role:
      type: AWS::IAM::Role
      declared: {ManagedPolicyArns: ["arn:aws:iam::aws:policy/ReadOnlyAccess"]}
      live: {ManagedPolicyArns: ["arn:aws:iam::111122223333:policy/ship", "arn:aws:iam::aws:policy/ReadOnlyAccess"]}
    Policy:
      type: AWS::IAM::ManagedPolicy
      id: "arn:aws:iam::111122223333:policy/ship"
      declared: {Roles: [role]}
  expect: []

- name: a rogue attachment shows beside a sibling's
  resources:
    Role:
      type: AWS::IAM::Role
      declared: {ManagedPolicyArns: ["arn:aws:iam::aws:policy/ReadOnlyAccess"]}
      live: {ManagedPolicyArns: ["arn:aws:iam::111122223333:policy/ship", "arn:aws:iam::aws:policy/ReadOnlyAccess", "arn:aws:iam::aws:policy/AdministratorAccess"]}
    Policy:
      type: AWS::IAM::ManagedPolicy
      id: "arn:aws:iam::111122223333:policy/ship"
      declared: {Roles: [role]}
  expect: [declared Role.ManagedPolicyArns high]

- name: a holder from outside the stack is an undeclared value
  resources:
    Role:
      type: AWS::IAM::Role
      declared: {ManagedPolicyArns: ["arn:aws:iam::aws:policy/ReadOnlyAccess"]}
    Policy:
      type: AWS::IAM::ManagedPolicy
      id: "arn:aws:iam::111122223333:policy/ship"
      declared: {Roles: [role]}
      live: {Roles: [role, stranger]}
  expect: ["potential Policy.Roles[stranger] high"]

- name: a detached holder is drift
  resources:
    Role:
      type: AWS::IAM::Role
      declared: {ManagedPolicyArns: ["arn:aws:iam::aws:policy/ReadOnlyAccess"]}
    Policy:
      type: AWS::IAM::ManagedPolicy
      id: "arn:aws:iam::111122223333:policy/ship"
      declared: {Roles: [role]}
      live: {Roles: []}
  expect: [declared Policy.Roles high]

- name: a role that names a managed policy is not the policy's drift
  resources:
    Role:
      type: AWS::IAM::Role
      declared: {ManagedPolicyArns: ["arn:aws:iam::111122223333:policy/ship"]}
    Policy:
      type: AWS::IAM::ManagedPolicy
      id: "arn:aws:iam::111122223333:policy/ship"
      declared: {}
      live: {Roles: [role]}
  expect: []

- name: a sibling's group membership is not the user's drift
  resources:
    User:
      type: AWS::IAM::User
      declared: {}
      live: {Groups: [packers]}
    Join:
      type: AWS::IAM::UserToGroupAddition
      declared: {GroupName: packers, Users: [user]}
  expect: []

- name: a rogue membership shows beside a sibling's
  resources:
    User:
      type: AWS::IAM::User
      declared: {}
      live: {Groups: [packers, admins]}
    Join:
      type: AWS::IAM::UserToGroupAddition
      declared: {GroupName: packers, Users: [user]}
  expect: [potential User.Groups high]

- name: a console password that nobody declared is reported
  resources:
    User:
      type: AWS::IAM::User
      declared: {}
      live: {LoginProfile: {PasswordResetRequired: false}}
  expect: [potential User.LoginProfile high]

- name: a user who has picked a password is no longer asked to
  resources:
    User:
      type: AWS::IAM::User
      declared: {LoginProfile: {PasswordResetRequired: true}}
      live: {LoginProfile: {PasswordResetRequired: false}}
  expect: []

- name: a console password that was taken away is drift
  resources:
    User:
      type: AWS::IAM::User
      declared: {LoginProfile: {PasswordResetRequired: true}}
      live: {}
  expect: [declared User.LoginProfile high]

- name: IAM fetches one thumbprint, so a second is someone's
  resources:
    Fetched: {type: AWS::IAM::OIDCProvider, live: {ThumbprintList: [9e99a48a9960b14926bb7f3b02e22da2b0ab7280]}}
    Extended: {type: AWS::IAM::OIDCProvider, live: {ThumbprintList: [9e99a48a9960b14926bb7f3b02e22da2b0ab7280, ffffffffffffffffffffffffffffffffffffffff]}}
  expect: [potential Extended.ThumbprintList high]
