# Route 53 gives a zone's id with a prefix, and ListHostedZonesByName gives it back without.
- name: a zone is adopted with records of each kind, and one whose name starts with a digit gets a valid label
  setup:
    - {call: route53:CreateHostedZone, input: {Name: example.com, CallerReference: "${unique}"}, as: made}
    - &bare {call: route53:ListHostedZonesByName, input: {HostedZoneId: "${made.HostedZone.Id}"}, as: zone}
    - call: route53:CreateHealthCheck
      as: check
      input:
        CallerReference: ${unique}
        HealthCheckConfig: {Type: HTTP, FullyQualifiedDomainName: example.com, Port: 80, ResourcePath: /up, RequestInterval: 30, FailureThreshold: 3}
    - call: route53:ChangeResourceRecordSets
      input:
        HostedZoneId: &zone ${zone.HostedZoneId}
        ChangeBatch:
          Changes:
            - {Action: CREATE, ResourceRecordSet: &a {Name: 171.example.com, Type: A, TTL: 300, ResourceRecords: [{Value: 192.0.2.1}]}}
            - {Action: CREATE, ResourceRecordSet: &text {Name: example.com, Type: TXT, TTL: 60, ResourceRecords: [{Value: '"v=spf1 -all"'}, {Value: '"first" "second"'}]}}
            - {Action: CREATE, ResourceRecordSet: {<<: *a, Name: '\052.example.com'}}
            - {Action: CREATE, ResourceRecordSet: &blue {<<: *a, Name: app.example.com, SetIdentifier: blue, Weight: 0}}
            - {Action: CREATE, ResourceRecordSet: &near {<<: *a, Name: near.example.com, SetIdentifier: eu, Region: eu-west-1}}
            - {Action: CREATE, ResourceRecordSet: {<<: *a, Name: geo.example.com, SetIdentifier: rest, GeoLocation: {CountryCode: "*"}}}
            - {Action: CREATE, ResourceRecordSet: &main {<<: *a, Name: db.example.com, SetIdentifier: main, Failover: PRIMARY, HealthCheckId: "${check.HealthCheck.Id}"}}
            - {Action: CREATE, ResourceRecordSet: &www {Name: www.example.com, Type: A, AliasTarget: &target {DNSName: d1.cloudfront.net., HostedZoneId: Z2FDTNDATAQYW2, EvaluateTargetHealth: false}}}
            - {Action: CREATE, ResourceRecordSet: {Name: _1.example.com, Type: CNAME, TTL: 300, ResourceRecords: [{Value: _2.a.acm-validations.aws.}]}}
  adopts:
    - aws_route53_zone ${zone.HostedZoneId}
    - aws_route53_health_check ${check.HealthCheck.Id}
    - aws_route53_record ${zone.HostedZoneId}_171.example.com_A
    - aws_route53_record ${zone.HostedZoneId}_example.com_TXT
    - aws_route53_record ${zone.HostedZoneId}_*.example.com_A
    - aws_route53_record ${zone.HostedZoneId}_app.example.com_A_blue
    - aws_route53_record ${zone.HostedZoneId}_near.example.com_A_eu
    - aws_route53_record ${zone.HostedZoneId}_geo.example.com_A_rest
    - aws_route53_record ${zone.HostedZoneId}_db.example.com_A_main
    - aws_route53_record ${zone.HostedZoneId}_www.example.com_A
  others:
    - unreported aws_route53_record ${zone.HostedZoneId}_example.com_NS
    - unreported aws_route53_record ${zone.HostedZoneId}_example.com_SOA
    - unreported aws_route53_record ${zone.HostedZoneId}__1.example.com_CNAME
  edits:
    - answers:
        # ministack spells a health check's booleans as Python does.
        - {call: route53:GetHealthCheck, output: {HealthCheck: {HealthCheckConfig: {Disabled: true}}}}
      calls:
        - {call: route53:UpdateHostedZoneComment, input: {Id: *zone, Comment: Shop}}
        - {call: route53:UpdateHealthCheck, input: {HealthCheckId: "${check.HealthCheck.Id}", ResourcePath: /}}
        - call: route53:ChangeResourceRecordSets
          input:
            HostedZoneId: *zone
            ChangeBatch:
              Changes:
                - {Action: DELETE, ResourceRecordSet: *a}
                - {Action: UPSERT, ResourceRecordSet: {<<: *text, TTL: 0, ResourceRecords: [{Value: '"v=spf1 +all"'}, {Value: '"first" "second"'}]}}
                - {Action: UPSERT, ResourceRecordSet: {<<: *blue, Weight: 5}}
                - {Action: UPSERT, ResourceRecordSet: {<<: *near, Region: us-west-2}}
                - {Action: UPSERT, ResourceRecordSet: {<<: *main, Failover: SECONDARY}}
                - {Action: UPSERT, ResourceRecordSet: {<<: *www, AliasTarget: {<<: *target, DNSName: d2.cloudfront.net.}}}
      expect:
        - drifted aws_route53_zone ${zone.HostedZoneId} comment
        - drifted aws_route53_health_check ${check.HealthCheck.Id} disabled
        - drifted aws_route53_health_check ${check.HealthCheck.Id} resource_path
        - stateOnly aws_route53_record ${zone.HostedZoneId}_171.example.com_A
        - drifted aws_route53_record ${zone.HostedZoneId}_example.com_TXT records
        - drifted aws_route53_record ${zone.HostedZoneId}_example.com_TXT ttl
        - drifted aws_route53_record ${zone.HostedZoneId}_app.example.com_A_blue weighted_routing_policy.weight
        - drifted aws_route53_record ${zone.HostedZoneId}_near.example.com_A_eu latency_routing_policy.region
        - drifted aws_route53_record ${zone.HostedZoneId}_db.example.com_A_main failover_routing_policy.type
        - drifted aws_route53_record ${zone.HostedZoneId}_www.example.com_A alias.name

- name: a record is one and the same with a wildcard in octal, a relative name, or a text that is split another way
  setup:
    - {call: route53:CreateHostedZone, input: {Name: myzone, CallerReference: "${unique}"}, as: made}
    - *bare
    - call: route53:ChangeResourceRecordSets
      input:
        HostedZoneId: *zone
        ChangeBatch:
          Changes:
            - {Action: CREATE, ResourceRecordSet: &star {Name: '\052.name.myzone.', Type: TXT, TTL: 300, ResourceRecords: [{Value: '"example-value"'}]}}
            - {Action: CREATE, ResourceRecordSet: &long {Name: long.myzone., Type: TXT, TTL: 300, ResourceRecords: [{Value: '"first" "second"'}]}}
            - {Action: CREATE, ResourceRecordSet: {Name: myzone., Type: A, AliasTarget: {DNSName: dualstack.web.us-east-1.elb.amazonaws.com., HostedZoneId: Z35SXDOTRQ7X7K, EvaluateTargetHealth: true}}}
  adopts:
    - aws_route53_record ${zone.HostedZoneId}_*.name.myzone_TXT
    - aws_route53_record ${zone.HostedZoneId}_long.myzone_TXT
    - aws_route53_record ${zone.HostedZoneId}_myzone_A
  state:
    - type: aws_route53_record
      attributes: &record
        {id: "${zone.HostedZoneId}_*.name.myzone_TXT", zone_id: *zone, name: "*.name.myzone", fqdn: "*.name.myzone", type: TXT, ttl: 300, records: [example-value],
         alias: [], allow_overwrite: null, health_check_id: "", set_identifier: "", multivalue_answer_routing_policy: false, weighted_routing_policy: []}
    - type: aws_route53_record
      attributes: {<<: *record, id: "${zone.HostedZoneId}_long_TXT", name: long, fqdn: long.myzone, records: ['first""second']}
    - type: aws_route53_record
      attributes:
        {<<: *record, id: "${zone.HostedZoneId}__A", name: "", fqdn: myzone, type: A, ttl: 0, records: null,
         alias: [{name: web.us-east-1.elb.amazonaws.com, zone_id: Z35SXDOTRQ7X7K, evaluate_target_health: true}]}
  edits:
    - calls:
        - call: route53:ChangeResourceRecordSets
          input:
            HostedZoneId: *zone
            ChangeBatch: {Changes: [{Action: UPSERT, ResourceRecordSet: {<<: *star, TTL: 60}}, {Action: DELETE, ResourceRecordSet: *long}]}
      expect:
        - drifted aws_route53_record ${zone.HostedZoneId}_*.name.myzone_TXT ttl
        - stateOnly aws_route53_record ${zone.HostedZoneId}_long_TXT

- name: a stack's records are its own, by the zone's id or name, and a namesake in another zone is not
  setup:
    - {call: route53:CreateHostedZone, input: {Name: shop.test, CallerReference: "${unique}"}, as: made}
    - *bare
    - {call: route53:CreateHostedZone, input: {Name: b.shop.test, CallerReference: "${unique}b"}, as: made}
    - {<<: *bare, as: other}
    - call: route53:ChangeResourceRecordSets
      input:
        HostedZoneId: *zone
        ChangeBatch:
          Changes:
            - &namesake {Action: CREATE, ResourceRecordSet: {<<: *a, Name: a.b.shop.test}}
            - {Action: CREATE, ResourceRecordSet: {<<: *a, Name: '\052.shop.test'}}
            - {Action: CREATE, ResourceRecordSet: {<<: *blue, Name: app.shop.test}}
            - {Action: CREATE, ResourceRecordSet: {<<: *a, Name: 'a\100b.shop.test'}}
    - {call: route53:ChangeResourceRecordSets, input: {HostedZoneId: "${other.HostedZoneId}", ChangeBatch: {Changes: [*namesake]}}}
  stacks:
    dns:
      resources:
        One: {type: AWS::Route53::RecordSet, id: a.b.shop.test, declared: {HostedZoneId: *zone, Name: A.b.shop.test., Type: A}}
        Group:
          type: AWS::Route53::RecordSetGroup
          declared: {HostedZoneName: shop.test., RecordSets: [{Name: "*.shop.test", Type: A}, {Name: app.shop.test., Type: A, SetIdentifier: blue}]}
  adopts: ["aws_route53_record ${zone.HostedZoneId}_a@b.shop.test_A"]
  others:
    - managedElsewhere aws_route53_record ${zone.HostedZoneId}_a.b.shop.test_A
    - managedElsewhere aws_route53_record ${zone.HostedZoneId}_*.shop.test_A
    - managedElsewhere aws_route53_record ${zone.HostedZoneId}_app.shop.test_A_blue
    - unmanaged aws_route53_record ${other.HostedZoneId}_a.b.shop.test_A

- name: a private zone is adopted with its networks, and one more is unmanaged
  setup:
    - {call: route53:CreateHostedZone, input: {Name: corp.test, CallerReference: "${unique}", VPC: {VPCId: vpc-1, VPCRegion: "${region}"}, HostedZoneConfig: {PrivateZone: true, Comment: Corp}}, as: made}
    - *bare
    - {call: route53:AssociateVPCWithHostedZone, input: {HostedZoneId: *zone, VPC: {VPCId: vpc-2, VPCRegion: "${region}"}}}
  adopts:
    - aws_route53_zone ${zone.HostedZoneId}
    - aws_route53_zone_association ${zone.HostedZoneId}:vpc-1:${region}
    - aws_route53_zone_association ${zone.HostedZoneId}:vpc-2:${region}
  edits:
    - calls: [{call: route53:AssociateVPCWithHostedZone, input: {HostedZoneId: *zone, VPC: {VPCId: vpc-3, VPCRegion: "${region}"}}}]
      expect: ["unmanaged aws_route53_zone_association ${zone.HostedZoneId}:vpc-3:${region}"]

- name: a zone's own network and a separate association are both managed
  setup:
    - {call: route53:CreateHostedZone, input: {Name: lab.test, CallerReference: "${unique}", VPC: {VPCId: vpc-4, VPCRegion: "${region}"}, HostedZoneConfig: {PrivateZone: true}}, as: made}
    - *bare
    - {call: route53:AssociateVPCWithHostedZone, input: {HostedZoneId: *zone, VPC: {VPCId: vpc-5, VPCRegion: "${region}"}}}
  state:
    - {type: aws_route53_zone, attributes: {id: *zone, zone_id: *zone, name: lab.test, comment: "", delegation_set_id: "", tags: null, tags_all: {}, vpc: [{vpc_id: vpc-4, vpc_region: "${region}"}]}}
    - {type: aws_route53_zone_association, attributes: {id: "${zone.HostedZoneId}:vpc-5:${region}", zone_id: *zone, vpc_id: vpc-5, vpc_region: "${region}"}}
  edits:
    - calls: [{call: route53:DisassociateVPCFromHostedZone, input: {HostedZoneId: *zone, VPC: {VPCId: vpc-4, VPCRegion: "${region}"}}}]
      expect: ["stateOnly aws_route53_zone_association ${zone.HostedZoneId}:vpc-4"]

- name: a record that is routed by proximity or by network is compared
  setup:
    - {call: route53:CreateHostedZone, input: {Name: far.test, CallerReference: "${unique}"}, as: made}
    - *bare
  answers:
    - call: route53:ListResourceRecordSets
      input: {HostedZoneId: *zone}
      output:
        ResourceRecordSets:
          - &place {<<: *a, Name: a.far.test., SetIdentifier: here, GeoProximityLocation: {Coordinates: &point {Latitude: "49.22", Longitude: "-74.01"}, Bias: 0}}
          - &network {<<: *a, Name: b.far.test., SetIdentifier: lan, CidrRoutingConfig: {CollectionId: c1, LocationName: office}}
          - &steered {<<: *a, Name: c.far.test., TrafficPolicyInstanceId: t1}
  adopts:
    - aws_route53_record ${zone.HostedZoneId}_a.far.test_A_here
    - aws_route53_record ${zone.HostedZoneId}_b.far.test_A_lan
  others: ["awsDefault aws_route53_record ${zone.HostedZoneId}_c.far.test_A"]
  state:
    - type: aws_route53_record
      attributes:
        {<<: *record, id: "${zone.HostedZoneId}_a_A_here", name: a, fqdn: a.far.test, type: A, records: [192.0.2.1], set_identifier: here, cidr_routing_policy: [],
         geoproximity_routing_policy: [{aws_region: "", bias: 0, local_zone_group: "", coordinates: [{latitude: "49.22", longitude: "-74.01"}]}]}
    - type: aws_route53_record
      attributes:
        {<<: *record, id: "${zone.HostedZoneId}_b_A_lan", name: b, fqdn: b.far.test, type: A, records: [192.0.2.1], set_identifier: lan,
         cidr_routing_policy: [{collection_id: c1, location_name: office}], geoproximity_routing_policy: []}
  edits:
    - answers:
        - call: route53:ListResourceRecordSets
          input: {HostedZoneId: *zone}
          output:
            ResourceRecordSets:
              - {<<: *place, GeoProximityLocation: {Coordinates: *point, Bias: 20}}
              - {<<: *network, CidrRoutingConfig: {CollectionId: c1, LocationName: "*"}}
              - *steered
      expect:
        - drifted aws_route53_record ${zone.HostedZoneId}_a_A_here geoproximity_routing_policy.bias
        - drifted aws_route53_record ${zone.HostedZoneId}_b_A_lan cidr_routing_policy.location_name
