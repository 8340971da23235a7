- name: an index has reserved attributes
  resources:
    Index:
      type: AWS::QBusiness::Index
      declared: {DocumentAttributeConfigurations: [{Name: team, Type: STRING, Search: ENABLED}]}
      live:
        CapacityConfiguration: {Units: 2}
        DocumentAttributeConfigurations: [{Name: _authors, Type: STRING_LIST, Search: DISABLED}, {Name: team, Type: STRING, Search: ENABLED}]
  expect: [potential Index.CapacityConfiguration medium]
