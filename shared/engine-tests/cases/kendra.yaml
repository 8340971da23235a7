- name: an index has Kendra's own fields beside the declared ones
  resources:
    Fresh:
      type: AWS::Kendra::Index
      declared: {DocumentMetadataConfigurations: [{Name: team, Type: STRING_VALUE}]}
      live:
        DocumentMetadataConfigurations:
          - &own {Name: _created_at, Type: DATE_VALUE, Search: {Sortable: true}, Relevance: {Importance: 1, Duration: 25920000s, RankOrder: ASCENDING}}
          - {Name: team, Type: STRING_VALUE, Relevance: {Importance: 1}}
    Bare: {type: AWS::Kendra::Index, declared: {}, live: {DocumentMetadataConfigurations: [*own]}}
    Added: {type: AWS::Kendra::Index, declared: {}, live: {DocumentMetadataConfigurations: [*own, {Name: salary, Type: LONG_VALUE}]}}
  expect: [potential Added.DocumentMetadataConfigurations medium]
