- name: sizes in vCPU and GB come back as numbers
  resources:
    Web:
      type: AWS::AppRunner::Service
      declared: {InstanceConfiguration: {Cpu: 0.25 vCPU, Memory: 0.5 GB}}
      live: {InstanceConfiguration: {Cpu: '256', Memory: '512'}}
    Grown:
      type: AWS::AppRunner::Service
      declared: {InstanceConfiguration: {Cpu: 1 vCPU, Memory: 2 GB}}
      live: {InstanceConfiguration: {Cpu: '1024', Memory: '3072'}}
  expect: [declared Grown.InstanceConfiguration.Memory medium]

- name: only the account's own images deploy by themselves
  resources:
    Own:
      type: AWS::AppRunner::Service
      declared: {SourceConfiguration: {ImageRepository: {ImageRepositoryType: ECR, ImageIdentifier: '111122223333.dkr.ecr.eu-west-1.amazonaws.com/web:1'}, AuthenticationConfiguration: {AccessRoleArn: 'arn:aws:iam::111122223333:role/pull'}}}
      live: {SourceConfiguration: {ImageRepository: {ImageRepositoryType: ECR, ImageIdentifier: '111122223333.dkr.ecr.eu-west-1.amazonaws.com/web:1'}, AuthenticationConfiguration: {AccessRoleArn: 'arn:aws:iam::111122223333:role/pull'}, AutoDeploymentsEnabled: true}}
    Public:
      type: AWS::AppRunner::Service
      declared: {SourceConfiguration: {ImageRepository: {ImageRepositoryType: ECR_PUBLIC, ImageIdentifier: 'public.ecr.aws/shop/web:1'}}}
      live: {SourceConfiguration: {ImageRepository: {ImageRepositoryType: ECR_PUBLIC, ImageIdentifier: 'public.ecr.aws/shop/web:1'}, AutoDeploymentsEnabled: false}}
    Paused:
      type: AWS::AppRunner::Service
      declared: {SourceConfiguration: {ImageRepository: {ImageRepositoryType: ECR, ImageIdentifier: '111122223333.dkr.ecr.eu-west-1.amazonaws.com/web:1'}, AuthenticationConfiguration: {AccessRoleArn: 'arn:aws:iam::111122223333:role/pull'}}}
      live: {SourceConfiguration: {ImageRepository: {ImageRepositoryType: ECR, ImageIdentifier: '111122223333.dkr.ecr.eu-west-1.amazonaws.com/web:1'}, AuthenticationConfiguration: {AccessRoleArn: 'arn:aws:iam::111122223333:role/pull'}, AutoDeploymentsEnabled: false}}
  expect: [potential Paused.SourceConfiguration.AutoDeploymentsEnabled medium]
