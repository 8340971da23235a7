- name: backups are on by default only in one zone
  resources:
    Regional:
      type: AWS::EFS::FileSystem
      declared: {}
      live: {BackupPolicy: {Status: DISABLED}}
    Zonal:
      type: AWS::EFS::FileSystem
      declared: {AvailabilityZoneName: eu-west-1a}
      live: {AvailabilityZoneName: eu-west-1a, BackupPolicy: {Status: DISABLED}}
  expect: [potential Zonal.BackupPolicy high]
