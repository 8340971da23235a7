- name: a task runs as this account's service-linked role
  resources:
    Same:
      type: AWS::SSM::MaintenanceWindowTask
      declared: {}
      live: {ServiceRoleArn: "arn:aws:iam::111122223333:role/aws-service-role/ssm.amazonaws.com/AWSServiceRoleForAmazonSSM"}
    Changed: {type: AWS::SSM::MaintenanceWindowTask, declared: {}, live: {ServiceRoleArn: "arn:aws:iam::111122223333:role/admin"}}
  expect: [potential Changed.ServiceRoleArn medium]

- name: a document's format does not count, and its content does
  resources:
    Document:
      type: AWS::SSM::Document
      declared: {DocumentFormat: YAML, Content: {description: Restart}}
      live: {DocumentFormat: JSON, Content: '{"description": "Stop"}'}
  expect: [declared Document.Content medium]
