# Findings that driftfold should not report.
# Each rule is { path, stack?, account?, region?, reason?, until? }.
formatVersion: 1
ignore:
  - path: "Jobs.DelaySeconds"
    stack: "retired"
    account: "123456789012"
    region: "us-east-1"
    reason: "a trial"
    until: "2099-01-01"
