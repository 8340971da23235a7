- name: an export lists the table properties that it did not declare
  resources:
    Untouched:
      type: AWS::BCMDataExports::Export
      declared: &daily {Export: {DataQuery: {TableConfigurations: {COST_AND_USAGE_REPORT: {TIME_GRANULARITY: DAILY}}}}}
      live:
        Export:
          DataQuery:
            TableConfigurations:
              COST_AND_USAGE_REPORT: {TIME_GRANULARITY: DAILY, INCLUDE_RESOURCES: "FALSE", BILLING_VIEW_ARN: "arn:aws:billing::111122223333:billingview/primary"}
    Changed:
      type: AWS::BCMDataExports::Export
      declared: *daily
      live: {Export: {DataQuery: {TableConfigurations: {COST_AND_USAGE_REPORT: {TIME_GRANULARITY: DAILY, INCLUDE_RESOURCES: "TRUE"}}}}}
  expect: [potential Changed.Export.DataQuery.TableConfigurations.COST_AND_USAGE_REPORT.INCLUDE_RESOURCES medium]
