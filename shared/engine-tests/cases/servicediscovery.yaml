- name: a service with records is found by DNS too
  resources:
    Service:
      type: AWS::ServiceDiscovery::Service
      declared: {DnsConfig: {DnsRecords: [{Type: SRV, TTL: 10}, {Type: A, TTL: 10}]}}
      live: {Type: DNS_HTTP, DnsConfig: {DnsRecords: [{Type: A, TTL: 10}, {Type: SRV, TTL: 10}]}}
  expect: []

- name: a changed time to live is drift
  resources:
    Service:
      type: AWS::ServiceDiscovery::Service
      declared: {DnsConfig: {DnsRecords: [{Type: SRV, TTL: 10}, {Type: A, TTL: 10}]}}
      live: {Type: DNS_HTTP, DnsConfig: {DnsRecords: [{Type: A, TTL: 10}, {Type: SRV, TTL: 99}]}}
  expect: [declared Service.DnsConfig.DnsRecords.0.TTL medium]
