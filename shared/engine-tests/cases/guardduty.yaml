- name: features that the template leaves out are at their defaults
  resources:
    Detector:
      type: AWS::GuardDuty::Detector
      declared: {Features: [{Name: S3_DATA_EVENTS, Status: DISABLED}]}
      live: {DataSources: {S3Logs: {Enable: false}}, Features: [{Name: FLOW_LOGS, Status: ENABLED}, {Name: S3_DATA_EVENTS, Status: DISABLED}, {Name: RUNTIME_MONITORING, Status: DISABLED, AdditionalConfiguration: [{Name: EC2_AGENT_MANAGEMENT, Status: DISABLED}]}]}
  expect: []

- name: a default feature that was switched off is reported
  resources:
    Detector:
      type: AWS::GuardDuty::Detector
      declared: {Features: [{Name: S3_DATA_EVENTS, Status: DISABLED}]}
      live: {Features: [{Name: RDS_LOGIN_EVENTS, Status: DISABLED}, {Name: S3_DATA_EVENTS, Status: DISABLED}]}
  expect: ["potential Detector.Features[RDS_LOGIN_EVENTS] high"]

- name: an operator comes back under its long name
  resources:
    Filter:
      type: AWS::GuardDuty::Filter
      declared: {FindingCriteria: {Criterion: {severity: {Lt: 3}}}}
      live: {FindingCriteria: {Criterion: {severity: {LessThan: 3}}}}
  expect: []

- name: a widened filter is drift
  resources:
    Filter:
      type: AWS::GuardDuty::Filter
      declared: {FindingCriteria: {Criterion: {severity: {Lt: 3}}}}
      live: {FindingCriteria: {Criterion: {severity: {LessThan: 9}}}}
  expect: [declared Filter.FindingCriteria.Criterion.severity.Lt high]

- name: a member may accept its invitation, but not leave
  resources:
    Joined: {type: AWS::GuardDuty::Member, declared: {Status: Invited}, live: {Status: Enabled}}
    Left: {type: AWS::GuardDuty::Member, declared: {Status: Invited}, live: {Status: Resigned}}
  expect: [declared Left.Status high]
