- name: a location uses the service-linked role when asked to
  resources:
    Plain:
      type: AWS::LakeFormation::Resource
      declared: {UseServiceLinkedRole: true}
      live: {UseServiceLinkedRole: true, RoleArn: 'arn:aws:iam::111122223333:role/aws-service-role/lakeformation.amazonaws.com/AWSServiceRoleForLakeFormationDataAccess'}
    Swapped:
      type: AWS::LakeFormation::Resource
      declared: {UseServiceLinkedRole: true}
      live: {UseServiceLinkedRole: true, RoleArn: 'arn:aws:iam::111122223333:role/Analyst'}
  expect: [potential Swapped.RoleArn medium]
