- name: a role is adopted with its policies as resources of their own
  setup:
    - call: iam:CreateRole
      input:
        RoleName: deployer
        Description: Deploys $${things}
        Tags: [{Key: Team, Value: platform}]
        AssumeRolePolicyDocument: {$json: {Version: 2012-10-17, Statement: [{Effect: Allow, Principal: {Service: ec2.amazonaws.com}, Action: sts:AssumeRole}]}}
    - call: iam:PutRolePolicy
      input: {RoleName: deployer, PolicyName: logs, PolicyDocument: {$json: {Version: 2012-10-17, Statement: [{Effect: Allow, Action: [logs:PutLogEvents], Resource: "*"}]}}}
    - {call: iam:AttachRolePolicy, input: {RoleName: deployer, PolicyArn: arn:aws:iam::aws:policy/ReadOnlyAccess}}
  adopts:
    - aws_iam_role deployer
    - aws_iam_role_policy deployer:logs
    - aws_iam_role_policy_attachment deployer/arn:aws:iam::aws:policy/ReadOnlyAccess
  edits:
    - calls:
        - {call: iam:UpdateRole, input: {RoleName: deployer, MaxSessionDuration: 7200}}
        - {call: iam:TagRole, input: {RoleName: deployer, Tags: [{Key: Team, Value: nobody}]}}
        - {call: iam:AttachRolePolicy, input: {RoleName: deployer, PolicyArn: arn:aws:iam::aws:policy/AdministratorAccess}}
        - call: iam:PutRolePolicy
          input: {RoleName: deployer, PolicyName: logs, PolicyDocument: {$json: {Version: 2012-10-17, Statement: [{Effect: Allow, Action: "*", Resource: "*"}]}}}
      expect:
        - drifted aws_iam_role deployer max_session_duration
        - drifted aws_iam_role deployer tags.Team
        - drifted aws_iam_role_policy deployer:logs policy
        - unmanaged aws_iam_role_policy_attachment deployer/arn:aws:iam::aws:policy/AdministratorAccess

- name: a policy with a policy variable is imported with no change
  setup:
    - call: iam:CreatePolicy
      as: own
      input:
        PolicyName: own-keys
        Path: /people/
        Description: Lets a user manage their own keys
        Tags: [{Key: Team, Value: security}]
        PolicyDocument: {$json: {Version: "2012-10-17", Statement: [{Effect: Allow, Action: ["iam:*AccessKey*"], Resource: "arn:aws:iam::111122223333:user/${aws:username}"}]}}
    - {call: iam:CreateGroup, input: {GroupName: staff}}
    - {call: iam:AttachGroupPolicy, input: {GroupName: staff, PolicyArn: "${own.Policy.Arn}"}}
    - call: iam:PutGroupPolicy
      input: {GroupName: staff, PolicyName: list, PolicyDocument: &list {$json: {Version: "2012-10-17", Statement: [{Effect: Allow, Action: s3:ListAllMyBuckets, Resource: "*"}]}}}
  adopts:
    - aws_iam_policy ${own.Policy.Arn}
    - aws_iam_group staff
    - aws_iam_group_policy staff:list
    - aws_iam_group_policy_attachment staff/${own.Policy.Arn}
  edits:
    - calls:
        - call: iam:CreatePolicyVersion
          input: {PolicyArn: "${own.Policy.Arn}", SetAsDefault: true, PolicyDocument: &all {$json: {Version: "2012-10-17", Statement: [{Effect: Allow, Action: "*", Resource: "*"}]}}}
        - {call: iam:TagPolicy, input: {PolicyArn: "${own.Policy.Arn}", Tags: [{Key: Stage, Value: test}]}}
        - {call: iam:PutGroupPolicy, input: {GroupName: staff, PolicyName: list, PolicyDocument: *all}}
        - {call: iam:DetachGroupPolicy, input: {GroupName: staff, PolicyArn: "${own.Policy.Arn}"}}
      expect:
        - drifted aws_iam_policy ${own.Policy.Arn} policy
        - drifted aws_iam_policy ${own.Policy.Arn} tags.Stage
        - drifted aws_iam_group_policy staff:list policy
        - stateOnly aws_iam_group_policy_attachment staff-${own.Policy.Arn}

- name: a user is adopted with its policies, another's groups are adopted as one, and each membership is then judged alone
  setup:
    - {call: iam:CreateUser, input: {UserName: dana, Path: /people/, Tags: [{Key: Team, Value: data}]}}
    - {call: iam:CreateUser, input: {UserName: gale}}
    - {call: iam:CreateGroup, input: {GroupName: analysts}}
    - {call: iam:CreateGroup, input: {GroupName: oncall}}
    - {call: iam:CreateGroup, input: {GroupName: admins}}
    - {call: iam:AddUserToGroup, input: {UserName: gale, GroupName: analysts}}
    - {call: iam:AddUserToGroup, input: {UserName: gale, GroupName: oncall}}
    - {call: iam:PutUserPolicy, input: {UserName: dana, PolicyName: list, PolicyDocument: *list}}
    - {call: iam:AttachUserPolicy, input: {UserName: dana, PolicyArn: &reader arn:aws:iam::aws:policy/ReadOnlyAccess}}
  adopts:
    - aws_iam_user dana
    - aws_iam_user_group_membership gale/analysts/oncall
    - aws_iam_user_policy dana:list
    - aws_iam_user_policy_attachment dana/arn:aws:iam::aws:policy/ReadOnlyAccess
  edits:
    - calls:
        - {call: iam:TagUser, input: {UserName: dana, Tags: [{Key: Team, Value: nobody}]}}
        - {call: iam:AddUserToGroup, input: {UserName: gale, GroupName: admins}}
        - {call: iam:RemoveUserFromGroup, input: {UserName: gale, GroupName: oncall}}
        - {call: iam:PutUserPolicy, input: {UserName: dana, PolicyName: list, PolicyDocument: *all}}
        - {call: iam:AttachUserPolicy, input: {UserName: dana, PolicyArn: arn:aws:iam::aws:policy/AdministratorAccess}}
      expect:
        - drifted aws_iam_user dana tags.Team
        - unmanaged aws_iam_user_group_membership admins:gale
        - stateOnly aws_iam_user_group_membership oncall:gale
        - drifted aws_iam_user_policy dana:list policy
        - unmanaged aws_iam_user_policy_attachment dana/arn:aws:iam::aws:policy/AdministratorAccess

- name: an instance profile and an identity provider
  setup:
    - call: iam:CreateRole
      input: {RoleName: web, AssumeRolePolicyDocument: {$json: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: {Service: ec2.amazonaws.com}, Action: sts:AssumeRole}]}}}
    - {call: iam:CreateInstanceProfile, input: {InstanceProfileName: web}}
    - {call: iam:TagInstanceProfile, input: {InstanceProfileName: web, Tags: [{Key: Team, Value: web}]}}
    - {call: iam:AddRoleToInstanceProfile, input: {InstanceProfileName: web, RoleName: web}}
    - call: iam:CreateOpenIDConnectProvider
      as: ci
      input: {Url: "https://ci.example.com", ClientIDList: [sts.amazonaws.com], ThumbprintList: [9e99a48a9960b14926bb7f3b02e22da2b0ab7280]}
  adopts: [aws_iam_instance_profile web, "aws_iam_openid_connect_provider ${ci.OpenIDConnectProviderArn}"]
  edits:
    - calls:
        - {call: iam:RemoveRoleFromInstanceProfile, input: {InstanceProfileName: web, RoleName: web}}
        - {call: iam:AddRoleToInstanceProfile, input: {InstanceProfileName: web, RoleName: deployer}}
        - {call: iam:DeleteOpenIDConnectProvider, input: {OpenIDConnectProviderArn: "${ci.OpenIDConnectProviderArn}"}}
        - {call: iam:CreateOpenIDConnectProvider, input: {Url: "https://ci.example.com", ClientIDList: [sts.amazonaws.com], ThumbprintList: [aaaaa48a9960b14926bb7f3b02e22da2b0ab7280]}}
      expect:
        - drifted aws_iam_instance_profile web role
        - drifted aws_iam_openid_connect_provider ${ci.OpenIDConnectProviderArn} thumbprint_list

- name: resources that stand for several memberships or attachments
  setup:
    - {call: iam:CreateUser, input: {UserName: erin}}
    - {call: iam:CreateGroup, input: {GroupName: red}}
    - {call: iam:CreateGroup, input: {GroupName: green}}
    - {call: iam:CreateGroup, input: {GroupName: blue}}
    - {call: iam:AddUserToGroup, input: {UserName: erin, GroupName: red}}
    - {call: iam:AddUserToGroup, input: {UserName: erin, GroupName: green}}
    - {call: iam:AddUserToGroup, input: {UserName: erin, GroupName: blue}}
    - {call: iam:AttachUserPolicy, input: {UserName: erin, PolicyArn: *reader}}
    - {call: iam:AttachGroupPolicy, input: {GroupName: red, PolicyArn: *reader}}
    - {call: iam:AttachGroupPolicy, input: {GroupName: blue, PolicyArn: *reader}}
  state:
    - {type: aws_iam_user, attributes: {id: erin, name: erin, arn: "arn:aws:iam::${account}:user/erin", path: /, permissions_boundary: "", tags: null, tags_all: {}}}
    - {type: aws_iam_user_group_membership, attributes: {id: terraform-20240101000000000000000001, user: erin, groups: [red]}}
    - {type: aws_iam_user_group_membership, attributes: {id: terraform-20240101000000000000000002, user: erin, groups: [green]}}
    - {type: aws_iam_group_membership, attributes: {id: blues, name: blues, group: blue, users: [erin]}}
    - {type: aws_iam_policy_attachment, attributes: {id: readers, name: readers, policy_arn: *reader, users: [erin], groups: [red], roles: []}}
    - {type: aws_iam_group_policy_attachments_exclusive, attributes: {group_name: blue, policy_arns: [*reader]}}
  edits:
    - calls:
        - {call: iam:RemoveUserFromGroup, input: {UserName: erin, GroupName: blue}}
        - {call: iam:DetachUserPolicy, input: {UserName: erin, PolicyArn: *reader}}
        - {call: iam:DetachGroupPolicy, input: {GroupName: red, PolicyArn: *reader}}
        - {call: iam:DetachGroupPolicy, input: {GroupName: blue, PolicyArn: *reader}}
      expect:
        - stateOnly aws_iam_user_group_membership blue:erin
        - stateOnly aws_iam_user_policy_attachment erin/arn:aws:iam::aws:policy/ReadOnlyAccess
        - stateOnly aws_iam_group_policy_attachment red/arn:aws:iam::aws:policy/ReadOnlyAccess
        - stateOnly aws_iam_group_policy_attachment blue/arn:aws:iam::aws:policy/ReadOnlyAccess

- name: what a stack gives to a user that it did not make is the stack's
  setup:
    - {call: iam:CreateUser, input: {UserName: femi}}
    - {call: iam:CreateGroup, input: {GroupName: guests}}
    - {call: iam:AddUserToGroup, input: {UserName: femi, GroupName: guests}}
    - {call: iam:PutUserPolicy, input: {UserName: femi, PolicyName: list, PolicyDocument: *list}}
    - {call: iam:PutGroupPolicy, input: {GroupName: guests, PolicyName: list, PolicyDocument: *list}}
    - {call: iam:CreatePolicy, input: {PolicyName: shared, PolicyDocument: *list}, as: shared}
    - {call: iam:AttachUserPolicy, input: {UserName: femi, PolicyArn: "${shared.Policy.Arn}"}}
  stacks:
    access:
      resources:
        Joined: {type: AWS::IAM::UserToGroupAddition, declared: {GroupName: guests, Users: [femi]}}
        Inline: {type: AWS::IAM::Policy, declared: {PolicyName: list, Users: [femi], Groups: [guests]}}
        Shared: {type: AWS::IAM::ManagedPolicy, id: "${shared.Policy.Arn}", declared: {Users: [femi]}}
  others:
    - managedElsewhere aws_iam_user_group_membership femi/guests
    - managedElsewhere aws_iam_user_group_membership guests:femi
    - managedElsewhere aws_iam_user_policy femi:list
    - managedElsewhere aws_iam_group_policy guests:list
    - managedElsewhere aws_iam_policy ${shared.Policy.Arn}
    - managedElsewhere aws_iam_user_policy_attachment femi/${shared.Policy.Arn}

- name: an access key that is switched off is drift
  setup:
    - {call: iam:CreateUser, input: {UserName: robot}}
    - {call: iam:CreateAccessKey, as: key, input: {UserName: robot}}
  adopts:
    - aws_iam_user robot
    - aws_iam_access_key ${key.AccessKey.AccessKeyId}
  edits:
    - calls: [{call: iam:UpdateAccessKey, input: {UserName: robot, AccessKeyId: "${key.AccessKey.AccessKeyId}", Status: Inactive}}]
      expect: ["drifted aws_iam_access_key ${key.AccessKey.AccessKeyId} status"]
