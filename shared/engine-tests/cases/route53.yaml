- name: a zone's name comes back in lower case with a final dot
  resources:
    Zone:
      type: AWS::Route53::HostedZone
      declared: {Name: Shop.test}
      live: {Name: shop.test.}
  expect: []

- name: another name with a final dot is drift
  resources:
    Zone:
      type: AWS::Route53::HostedZone
      declared: {Name: Shop.test}
      live: {Name: shops.test.}
  expect: [declared Zone.Name medium]

- name: a wildcard comes back escaped, and a host name with a final dot
  resources:
    Record:
      type: AWS::Route53::RecordSet
      declared: {Name: "*.Shop.test.", Type: CNAME, ResourceRecords: [edge.shop.test]}
      live: {Name: '\052.shop.test', Type: CNAME, ResourceRecords: [edge.shop.test.]}
  expect: []

- name: a record that points elsewhere is drift
  resources:
    Record:
      type: AWS::Route53::RecordSet
      declared: {Name: "*.Shop.test.", Type: CNAME, ResourceRecords: [edge.shop.test]}
      live: {Name: "*.shop.test", Type: CNAME, ResourceRecords: [other.shop.test.]}
  expect: [declared Record.ResourceRecords medium]

- name: a record's values are a set
  resources:
    Record:
      type: AWS::Route53::RecordSet
      declared: {Type: TXT, ResourceRecords: [b, Proof]}
      live: {Type: TXT, ResourceRecords: [Proof, b]}
  expect: []

- name: case counts in a text record
  resources:
    Record:
      type: AWS::Route53::RecordSet
      declared: {Type: TXT, ResourceRecords: [b, Proof]}
      live: {Type: TXT, ResourceRecords: [proof, b]}
  expect: [declared Record.ResourceRecords medium]

- name: an HTTPS check uses port 443 and SNI
  resources:
    Check:
      type: AWS::Route53::HealthCheck
      declared: {HealthCheckConfig: {Type: HTTPS_STR_MATCH}}
      live: {HealthCheckConfig: {Type: HTTPS_STR_MATCH, Port: 443, EnableSNI: true}}
  expect: []

- name: an HTTPS check without SNI is reported
  resources:
    Check:
      type: AWS::Route53::HealthCheck
      declared: {HealthCheckConfig: {Type: HTTPS_STR_MATCH}}
      live: {HealthCheckConfig: {Type: HTTPS_STR_MATCH, Port: 443, EnableSNI: false}}
  expect: [potential Check.HealthCheckConfig.EnableSNI medium]

- name: a sibling's query logging shows on the zone
  resources:
    Zone:
      type: AWS::Route53::HostedZone
      declared: {}
      live: {QueryLoggingConfig: {CloudWatchLogsLogGroupArn: "arn:aws:logs:us-east-1:111122223333:log-group:dns"}}
    Logs:
      type: AWS::Route53::QueryLoggingConfig
      declared: {HostedZoneId: zone, CloudWatchLogsLogGroupArn: "arn:aws:logs:us-east-1:111122223333:log-group:dns"}
  expect: []

- name: query logs that go elsewhere are reported
  resources:
    Zone:
      type: AWS::Route53::HostedZone
      declared: {}
      live: {QueryLoggingConfig: {CloudWatchLogsLogGroupArn: "arn:aws:logs:us-east-1:111122223333:log-group:other"}}
    Logs:
      type: AWS::Route53::QueryLoggingConfig
      declared: {HostedZoneId: zone, CloudWatchLogsLogGroupArn: "arn:aws:logs:us-east-1:111122223333:log-group:dns"}
  expect: [potential Zone.QueryLoggingConfig medium]
