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
