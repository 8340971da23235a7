- name: central configuration enables no standards by itself
  resources:
    Config:
      type: AWS::SecurityHub::OrganizationConfiguration
      declared: {ConfigurationType: CENTRAL}
      live: {ConfigurationType: CENTRAL, AutoEnableStandards: NONE}
  expect: []

- name: local configuration that stopped enabling standards is reported
  resources:
    Config:
      type: AWS::SecurityHub::OrganizationConfiguration
      declared: {}
      live: {AutoEnableStandards: NONE}
  expect: [potential Config.AutoEnableStandards medium]
