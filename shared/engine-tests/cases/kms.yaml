- name: a key with no policy gets the default one
  resources:
    Key:
      type: AWS::KMS::Key
      declared: {}
      live: {KeyPolicy: {Version: "2012-10-17", Id: key-default-1, Statement: [{Sid: Enable IAM User Permissions, Effect: Allow, Principal: {AWS: "arn:aws:iam::111122223333:root"}, Action: "kms:*", Resource: "*"}]}}
  expect: []

- name: the default policy for another account is reported
  resources:
    Key:
      type: AWS::KMS::Key
      declared: {}
      live: {KeyPolicy: {Version: "2012-10-17", Id: key-default-1, Statement: [{Sid: Enable IAM User Permissions, Effect: Allow, Principal: {AWS: "arn:aws:iam::444455556666:root"}, Action: "kms:*", Resource: "*"}]}}
  expect: [potential Key.KeyPolicy high]

- name: a disabled key is reported
  resources:
    Key:
      type: AWS::KMS::Key
      declared: {}
      live: {Enabled: false}
  expect: [potential Key.Enabled high]

- name: a key whose policy was left out of the read has not lost it
  resources:
    Key:
      type: AWS::KMS::Key
      declared: {KeyPolicy: {Statement: [{Effect: Allow, Principal: {AWS: "111122223333"}, Action: "kms:*", Resource: "*"}]}}
      live: {}
  expect: []
