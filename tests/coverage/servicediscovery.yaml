- name: namespaces and a service are compared with Cloud Map's
  covers:
    - reader AWS::ServiceDiscovery::HttpNamespace
    - reader AWS::ServiceDiscovery::PrivateDnsNamespace
    - reader AWS::ServiceDiscovery::PublicDnsNamespace
    - reader AWS::ServiceDiscovery::Service
  setup:
    - {as: made, call: servicediscovery:CreateHttpNamespace, input: &http {Name: "${unique}", Description: shop, Tags: &tags [{Key: team, Value: shop}]}}
    - {as: http, call: servicediscovery:GetOperation, input: &operation {OperationId: "${made.OperationId}"}}
    - as: made
      call: servicediscovery:CreatePrivateDnsNamespace
      input: &private {Name: "${unique}.internal", Vpc: vpc-1, Properties: {DnsProperties: {SOA: {TTL: 100}}}, Tags: *tags}
    - {as: private, call: servicediscovery:GetOperation, input: *operation}
    - {as: made, call: servicediscovery:CreatePublicDnsNamespace, input: &public {Name: "${unique}.example", Tags: *tags}}
    - {as: public, call: servicediscovery:GetOperation, input: *operation}
    - as: web
      call: servicediscovery:CreateService
      input: &web {Name: web, NamespaceId: "${private.Operation.Targets.NAMESPACE}", DnsConfig: {DnsRecords: [{Type: A, TTL: 60}]}, Tags: *tags}
    - {call: servicediscovery:UpdateServiceAttributes, input: {ServiceId: "${web.Service.Id}", Attributes: {port: "80"}}}
  resources:
    Http: {type: AWS::ServiceDiscovery::HttpNamespace, id: &httpId "${http.Operation.Targets.NAMESPACE}", declared: *http}
    Private: {type: AWS::ServiceDiscovery::PrivateDnsNamespace, id: &privateId "${private.Operation.Targets.NAMESPACE}", declared: *private}
    Public: {type: AWS::ServiceDiscovery::PublicDnsNamespace, id: &publicId "${public.Operation.Targets.NAMESPACE}", declared: *public}
    Web: {type: AWS::ServiceDiscovery::Service, id: &webId "${web.Service.Id}", declared: {<<: *web, ServiceAttributes: {port: "80"}}}
  steps:
    - expect: []
    - calls:
        - {call: servicediscovery:UpdateHttpNamespace, input: {Id: *httpId, Namespace: {Description: other}}}
        - {call: servicediscovery:UpdatePrivateDnsNamespace, input: {Id: *privateId, Namespace: {Properties: {DnsProperties: {SOA: {TTL: 5}}}}}}
        - {call: servicediscovery:UpdatePublicDnsNamespace, input: {Id: *publicId, Namespace: {Description: other}}}
        - {call: servicediscovery:UpdateServiceAttributes, input: {ServiceId: *webId, Attributes: {port: "81"}}}
      expect: [declared Http.Description, declared Private.Properties.DnsProperties.SOA.TTL, potential Public.Description, declared Web.ServiceAttributes.port]
    - calls:
        - {call: servicediscovery:DeleteService, input: {Id: *webId}}
        - {call: servicediscovery:DeleteNamespace, input: {Id: *httpId}}
        - {call: servicediscovery:DeleteNamespace, input: {Id: *privateId}}
        - {call: servicediscovery:DeleteNamespace, input: {Id: *publicId}}
      expect: [deleted Http, deleted Private, deleted Public, deleted Web]

- name: a namespace and a service are put back
  covers:
    - writer AWS::ServiceDiscovery::HttpNamespace Description
    - writer AWS::ServiceDiscovery::HttpNamespace Tags
    - writer AWS::ServiceDiscovery::Service Description
    - writer AWS::ServiceDiscovery::Service ServiceAttributes
    - writer AWS::ServiceDiscovery::Service Tags
  setup:
    - {as: made, call: servicediscovery:CreateHttpNamespace, input: *http}
    - {as: http, call: servicediscovery:GetOperation, input: *operation}
    - {as: got, call: servicediscovery:GetNamespace, input: {Id: *httpId}}
    - {as: made, call: servicediscovery:CreatePublicDnsNamespace, input: *public}
    - {as: public, call: servicediscovery:GetOperation, input: *operation}
    - as: web
      call: servicediscovery:CreateService
      input: &checked {<<: *web, NamespaceId: *publicId, HealthCheckConfig: {Type: HTTP, ResourcePath: /up, FailureThreshold: 2}}
    - {call: servicediscovery:UpdateServiceAttributes, input: {ServiceId: *webId, Attributes: {port: "80"}}}
  resources:
    Http: {type: AWS::ServiceDiscovery::HttpNamespace, id: *httpId, declared: *http}
    Web: {type: AWS::ServiceDiscovery::Service, id: *webId, declared: {<<: *checked, ServiceAttributes: {port: "80"}}}
  steps:
    - {record: true, expect: []}
    - calls:
        - {call: servicediscovery:UpdateHttpNamespace, input: {Id: *httpId, Namespace: {Description: other}}}
        - call: servicediscovery:UpdateService
          input:
            Id: *webId
            Service: {Description: other, DnsConfig: {DnsRecords: [{Type: A, TTL: 5}]}, HealthCheckConfig: {Type: HTTP, ResourcePath: /, FailureThreshold: 2}}
        - {call: servicediscovery:UpdateServiceAttributes, input: {ServiceId: *webId, Attributes: {port: "81", debug: "1"}}}
        - call: servicediscovery:TagResource
          input: {ResourceARN: "${got.Namespace.Arn}", Tags: &others [{Key: team, Value: other}, {Key: by, Value: hand}]}
        - {call: servicediscovery:TagResource, input: {ResourceARN: "${web.Service.Arn}", Tags: *others}}
      expect:
        - declared Http.Description
        - declared Http.Tags
        - undeclared Http.Tags[by]
        - declared Web.DnsConfig.DnsRecords.0.TTL
        - declared Web.HealthCheckConfig.ResourcePath
        - declared Web.ServiceAttributes.port
        - declared Web.Tags
        - undeclared Web.Description
        - undeclared Web.ServiceAttributes.debug
        - undeclared Web.Tags[by]
    - {revert: true, expect: []}
