- name: an account starts at the root
  resources:
    Account:
      type: AWS::Organizations::Account
      declared: {}
      live: {ParentIds: [r-ab12]}
  expect: []

- name: an account that was moved is reported
  resources:
    Account:
      type: AWS::Organizations::Account
      declared: {}
      live: {ParentIds: [ou-ab12-cdef3456]}
  expect: [potential Account.ParentIds high]
