- name: only a permission of AWS's is one that RAM picked
  resources:
    Picked: {type: AWS::RAM::ResourceShare, live: {PermissionArns: ["arn:aws:ram::aws:permission/AWSRAMDefaultPermissionSubnet"]}}
    Custom: {type: AWS::RAM::ResourceShare, live: {PermissionArns: ["arn:aws:ram:eu-west-1:111122223333:permission/everything"]}}
  expect: [potential Custom.PermissionArns high]
