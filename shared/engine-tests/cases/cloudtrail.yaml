- name: a trail logs all management events unless it has advanced selectors
  resources:
    Basic:
      type: AWS::CloudTrail::Trail
      declared: {EventSelectors: []}
      live: {EventSelectors: [{IncludeManagementEvents: true, ReadWriteType: All, DataResources: []}]}
    Advanced:
      type: AWS::CloudTrail::Trail
      declared: {AdvancedEventSelectors: &selectors [{FieldSelectors: [{Field: eventCategory, Equals: [Data]}]}]}
      live: {AdvancedEventSelectors: *selectors, EventSelectors: []}
    Narrowed:
      type: AWS::CloudTrail::Trail
      declared: {}
      live: {EventSelectors: [{IncludeManagementEvents: true, ReadWriteType: ReadOnly}]}
  expect: [potential Narrowed.EventSelectors high]

- name: an event data store's retention follows its billing mode
  resources:
    Fixed:
      type: AWS::CloudTrail::EventDataStore
      declared: {BillingMode: FIXED_RETENTION_PRICING}
      live: {BillingMode: FIXED_RETENTION_PRICING, RetentionPeriod: 2557}
    Extendable: {type: AWS::CloudTrail::EventDataStore, declared: {}, live: {RetentionPeriod: 2557}}
  expect: [potential Extendable.RetentionPeriod medium]
