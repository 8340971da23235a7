- name: records are found in their zone, however they are spelt
  covers:
    - reader AWS::Route53::RecordSet
    - reader AWS::Route53::RecordSetGroup
    - children AWS::Route53::HostedZone AWS::Route53::RecordSet
  setup:
    - {as: zone, call: route53:CreateHostedZone, input: {Name: "${unique}.test", CallerReference: "${unique}"}}
    - call: route53:ChangeResourceRecordSets
      input:
        HostedZoneId: &zone ${zone.HostedZone.Id}
        ChangeBatch:
          Changes:
            - {Action: CREATE, ResourceRecordSet: &www {Name: "www.${unique}.test.", Type: A, TTL: 60, ResourceRecords: [{Value: 192.0.2.1}]}}
            - {Action: CREATE, ResourceRecordSet: &api {<<: *www, Name: "api.${unique}.test."}}
            - {Action: CREATE, ResourceRecordSet: &blue {<<: *www, Name: "app.${unique}.test.", SetIdentifier: blue, Weight: 0}}
            - {Action: CREATE, ResourceRecordSet: &green {<<: *blue, SetIdentifier: green, Weight: 9}}
  resources:
    Zone: {type: AWS::Route53::HostedZone, id: *zone, declared: {}, live: {}}
    Www:
      type: AWS::Route53::RecordSet
      id: www.${unique}.test
      declared: {<<: &a {Type: A, TTL: "60", ResourceRecords: [192.0.2.1]}, HostedZoneId: *zone, Name: "WWW.${unique}.test", Comment: web}
    Api:
      type: AWS::Route53::RecordSet
      id: api.${unique}.test
      declared: {<<: *a, HostedZoneName: "${unique}.test.", Name: "api.${unique}.test."}
    App:
      type: AWS::Route53::RecordSetGroup
      declared:
        HostedZoneName: ${unique}.test.
        Comment: weighted
        RecordSets:
          - {<<: *a, Name: "App.${unique}.test", SetIdentifier: green, Weight: "9"}
          - {<<: *a, Name: "App.${unique}.test", SetIdentifier: blue, Weight: 0, HostedZoneId: *zone}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: route53:ChangeResourceRecordSets
          input:
            HostedZoneId: *zone
            ChangeBatch:
              Changes:
                - {Action: UPSERT, ResourceRecordSet: &moved {<<: *www, ResourceRecords: [{Value: 192.0.2.9}]}}
                - {Action: UPSERT, ResourceRecordSet: &heavy {<<: *blue, Weight: 5}}
                - {Action: CREATE, ResourceRecordSet: &red {<<: *blue, SetIdentifier: red}}
      expect: [declared Www.ResourceRecords, declared App.RecordSets.1.Weight, added Zone AWS::Route53::RecordSet]
    - calls:
        - call: route53:ChangeResourceRecordSets
          input:
            HostedZoneId: *zone
            ChangeBatch:
              Changes:
                - {Action: DELETE, ResourceRecordSet: *moved}
                - {Action: DELETE, ResourceRecordSet: *api}
                - {Action: DELETE, ResourceRecordSet: *heavy}
                - {Action: DELETE, ResourceRecordSet: *red}
      expect: [deleted Www, deleted Api, declared App.RecordSets]
    - calls:
        - call: route53:ChangeResourceRecordSets
          input: {HostedZoneId: *zone, ChangeBatch: {Changes: [{Action: DELETE, ResourceRecordSet: *green}]}}
        - {call: route53:DeleteHostedZone, input: {Id: *zone}}
      resources: {Zone: null}
      expect: [deleted Www, deleted Api, deleted App]

- name: escaped names match on any page, and the records of AWS and controllers are not added
  covers: [reader AWS::Route53::RecordSet, children AWS::Route53::HostedZone AWS::Route53::RecordSet]
  answers:
    - call: route53:ListResourceRecordSets
      pages:
        - ResourceRecordSets:
            - {Name: shop.test., Type: NS}
            - {Name: shop.test., Type: SOA}
            - {Name: _1f.shop.test., Type: CNAME, ResourceRecords: [{Value: _2e.abc.acm-validations.aws.}]}
            - {Name: _acme-challenge.shop.test., Type: TXT}
            - {Name: a-pod.shop.test., Type: TXT, ResourceRecords: [{Value: '"heritage=external-dns,external-dns/owner=eks"'}]}
            - {Name: pod.shop.test., Type: A}
            - {Name: geo.shop.test., Type: A, TrafficPolicyInstanceId: 1a2b}
        - ResourceRecordSets:
            - {Name: '\052.shop.test.', Type: A, AliasTarget: {DNSName: edge.shop.test., HostedZoneId: Z1, EvaluateTargetHealth: false}}
            - {Name: '0\05725.shop.test.', Type: PTR, TTL: 60, ResourceRecords: [{Value: host.shop.test.}]}
            - {Name: dev.shop.test., Type: NS, TTL: 60, ResourceRecords: [{Value: ns.example.test.}]}
            - {Name: site.shop.test., Type: CNAME}
  resources:
    Zone: {type: AWS::Route53::HostedZone, id: Z1, declared: {}, live: {}}
    Any:
      type: AWS::Route53::RecordSet
      id: "*.shop.test"
      declared: &any {HostedZoneId: Z1, Name: "*.shop.test.", Type: A, AliasTarget: {DNSName: Edge.shop.test, HostedZoneId: Z1}}
    Reverse:
      type: AWS::Route53::RecordSet
      id: 0/25.shop.test
      declared: {HostedZoneId: Z1, Name: 0/25.shop.test, Type: PTR, TTL: 60, ResourceRecords: [host.shop.test]}
  stacks:
    other:
      resources:
        Site: {type: AWS::Amplify::Domain, declared: {DomainName: shop.test, SubDomainSettings: [{Prefix: site, BranchName: main}]}}
        Dev: {type: Custom::CrossAccountZoneDelegation, declared: {DelegatedZoneName: dev.shop.test}}
  steps:
    - expect: []
    - name: an unknown name comes from the physical id, and an unknown type is a gap
      stacks: {other: null}
      resources:
        Any: {declared: {<<: *any, Name: &unknown "{{resolve:secretsmanager:dns}}"}}
        Reverse: {declared: {HostedZoneId: Z1, Name: 0/25.shop.test, Type: *unknown}}
        Group: {type: AWS::Route53::RecordSetGroup, declared: {HostedZoneId: Z1, RecordSets: [{Name: *unknown, Type: MX}]}}
      expect: [skipped Reverse, skipped Group, potential-added Zone AWS::Route53::RecordSet, potential-added Zone AWS::Route53::RecordSet]

- name: of two zones with one name, the one that has the record counts
  covers: [reader AWS::Route53::RecordSet]
  answers:
    - call: route53:ListHostedZones
      pages: [{HostedZones: [{Id: /hostedzone/ZPRIVATE, Name: shop.test.}]}, {HostedZones: [{Id: /hostedzone/ZPUBLIC, Name: shop.test.}]}]
    - {call: route53:ListResourceRecordSets, containing: ZPRIVATE, output: {ResourceRecordSets: []}}
    - {call: route53:ListResourceRecordSets, output: {ResourceRecordSets: [{Name: shop.test., Type: A, TTL: 60}]}}
  resources:
    Apex: {type: AWS::Route53::RecordSet, id: shop.test, declared: {HostedZoneName: shop.test., Name: shop.test., Type: A, TTL: "60"}}
  steps:
    - expect: []
    - answers: [{call: route53:ListResourceRecordSets, containing: ZPRIVATE, output: {ResourceRecordSets: [{Name: shop.test., Type: A, TTL: 5}]}}]
      expect: [skipped Apex]

- name: a record is put back, whether its zone is given by id or by name
  covers: [writer AWS::Route53::RecordSet AliasTarget]
  setup:
    - &makeZone {as: zone, call: route53:CreateHostedZone, input: {Name: "${unique}.test", CallerReference: "${unique}"}}
    - {call: route53:CreateHostedZone, input: {Name: "${unique}.test", CallerReference: "${unique}-twin"}}
    - &makeRecords
      call: route53:ChangeResourceRecordSets
      input:
        HostedZoneId: *zone
        ChangeBatch:
          Changes:
            - {Action: CREATE, ResourceRecordSet: *www}
            - Action: CREATE
              ResourceRecordSet: &alias
                Name: api.${unique}.test.
                Type: A
                AliasTarget: {DNSName: edge.shop.test., HostedZoneId: Z1, EvaluateTargetHealth: false}
            - {Action: CREATE, ResourceRecordSet: *blue}
            - {Action: CREATE, ResourceRecordSet: *green}
  resources:
    Zone: &hosted {type: AWS::Route53::HostedZone, id: *zone, declared: {}, live: {}}
    Www: {type: AWS::Route53::RecordSet, id: "www.${unique}.test", declared: {<<: *a, HostedZoneId: *zone, Name: "WWW.${unique}.test", Comment: web}}
    Api:
      type: AWS::Route53::RecordSet
      id: api.${unique}.test
      declared: {HostedZoneName: "${unique}.test.", Name: "api.${unique}.test.", Type: A, AliasTarget: &edge {DNSName: edge.shop.test, HostedZoneId: Z1}}
    Blue: {type: AWS::Route53::RecordSet, id: "app.${unique}.test", declared: {<<: *a, HostedZoneId: *zone, Name: "app.${unique}.test", SetIdentifier: blue, Weight: 0}}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: route53:ChangeResourceRecordSets
          input:
            HostedZoneId: *zone
            ChangeBatch:
              Changes:
                - {Action: UPSERT, ResourceRecordSet: {<<: *alias, Name: "www.${unique}.test."}}
                - {Action: UPSERT, ResourceRecordSet: *api}
                - {Action: UPSERT, ResourceRecordSet: {<<: *heavy, HealthCheckId: 1a2b, ResourceRecords: [{Value: 192.0.2.1}, {Value: 192.0.2.9}]}}
      expect:
        - declared Www.ResourceRecords
        - declared Www.TTL
        - undeclared Www.AliasTarget
        - declared Api.AliasTarget
        - undeclared Api.ResourceRecords
        - undeclared Api.TTL
        - declared Blue.ResourceRecords
        - declared Blue.Weight
        - undeclared Blue.HealthCheckId
    - {revert: true, expect: []}
    - name: values are not written beside an alias that has been accepted
      calls:
        - call: route53:ChangeResourceRecordSets
          input:
            HostedZoneId: *zone
            ChangeBatch:
              Changes:
                - {Action: UPSERT, ResourceRecordSet: {<<: *alias, Name: "www.${unique}.test."}}
                - {Action: UPSERT, ResourceRecordSet: *heavy}
      record: true
      revert: true
      expect: [declared Www.ResourceRecords, declared Www.TTL]

- name: a group's changed and missing records are put back, each in its own zone
  covers: [writer AWS::Route53::RecordSetGroup RecordSets]
  setup:
    - *makeZone
    - *makeRecords
    - {as: far, call: route53:CreateHostedZone, input: {Name: "${unique}.example", CallerReference: "${unique}-far"}}
    - call: route53:ChangeResourceRecordSets
      input:
        HostedZoneId: &far ${far.HostedZone.Id}
        ChangeBatch: {Changes: [{Action: CREATE, ResourceRecordSet: &abroad {<<: *www, Name: "www.${unique}.example."}}]}
  resources:
    Zone: *hosted
    Far: {<<: *hosted, id: *far}
    App:
      type: AWS::Route53::RecordSetGroup
      declared:
        HostedZoneName: ${unique}.test.
        RecordSets:
          - {<<: *a, Name: "App.${unique}.test", SetIdentifier: green, Weight: "9"}
          - {<<: *a, Name: "App.${unique}.test", SetIdentifier: blue, Weight: 0}
          - {Name: "api.${unique}.test", Type: A, AliasTarget: *edge, Comment: edge}
          - {<<: *a, Name: "www.${unique}.example", HostedZoneId: *far}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: route53:ChangeResourceRecordSets
          input: {HostedZoneId: *zone, ChangeBatch: {Changes: [{Action: UPSERT, ResourceRecordSet: {<<: *heavy, HealthCheckId: 1a2b}}]}}
      expect: [declared App.RecordSets.1.Weight, "undeclared App.RecordSets[App.${unique}.test|A|blue].HealthCheckId"]
    - {revert: true, expect: []}
    - calls:
        - call: route53:ChangeResourceRecordSets
          input:
            HostedZoneId: *zone
            ChangeBatch: {Changes: [{Action: DELETE, ResourceRecordSet: *green}, {Action: DELETE, ResourceRecordSet: *alias}]}
        - call: route53:ChangeResourceRecordSets
          input: {HostedZoneId: *far, ChangeBatch: {Changes: [{Action: UPSERT, ResourceRecordSet: {<<: *abroad, TTL: 5}}]}}
      expect: [declared App.RecordSets]
    - {revert: true, expect: []}

- name: a record made by hand is deleted, or put back as it was recorded
  covers: [deleter AWS::Route53::RecordSet, writer AWS::Route53::RecordSet AliasTarget]
  setup: [*makeZone]
  resources: {Zone: *hosted}
  steps:
    - {record: true, expect: []}
    - calls: [*makeRecords]
      expect: [&added added Zone AWS::Route53::RecordSet, *added, *added, *added]
    - {revert: true, expect: []}
    - calls:
        - *makeRecords
        - call: route53:ChangeResourceRecordSets
          input: {HostedZoneId: *zone, ChangeBatch: {Changes: [{Action: CREATE, ResourceRecordSet: &star {<<: *www, Name: '\052.${unique}.test.'}}]}}
      record: true
      expect: []
    - calls:
        - call: route53:ChangeResourceRecordSets
          input:
            HostedZoneId: *zone
            ChangeBatch:
              Changes:
                - {Action: UPSERT, ResourceRecordSet: {<<: *star, TTL: 5}}
                - {Action: UPSERT, ResourceRecordSet: *api}
                - {Action: UPSERT, ResourceRecordSet: *heavy}
                - {Action: CREATE, ResourceRecordSet: *red}
      expect: [*added, *added, *added, *added]
    - {revert: true, expect: []}
