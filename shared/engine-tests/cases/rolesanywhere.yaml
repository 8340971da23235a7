- name: a trust anchor warns of expiry 45 days ahead
  resources:
    Anchor:
      type: AWS::RolesAnywhere::TrustAnchor
      declared: {}
      live: {NotificationSettings: [{Event: CA_CERTIFICATE_EXPIRY, Channel: ALL, Enabled: true, Threshold: 45}]}
  expect: []

- name: a warning that was switched off is reported
  resources:
    Anchor:
      type: AWS::RolesAnywhere::TrustAnchor
      declared: {}
      live: {NotificationSettings: [{Event: CA_CERTIFICATE_EXPIRY, Channel: ALL, Enabled: false, Threshold: 45}]}
  expect: [potential Anchor.NotificationSettings medium]
