- name: a listener or a rule made by hand is added, and the default rule is not
  covers:
    - children AWS::ElasticLoadBalancingV2::LoadBalancer AWS::ElasticLoadBalancingV2::Listener
    - children AWS::ElasticLoadBalancingV2::Listener AWS::ElasticLoadBalancingV2::ListenerRule
  setup:
    - {as: balancer, call: elbv2:CreateLoadBalancer, input: {Name: "${unique}"}}
    - as: listener
      call: elbv2:CreateListener
      input: &listener
        LoadBalancerArn: ${balancer.LoadBalancers[0].LoadBalancerArn}
        Protocol: HTTP
        Port: 80
        DefaultActions: &actions [{Type: fixed-response, FixedResponseConfig: {StatusCode: "404"}}]
    - as: rule
      call: elbv2:CreateRule
      input: &rule
        ListenerArn: ${listener.Listeners[0].ListenerArn}
        Priority: 1
        Conditions: [{Field: path-pattern, Values: [/old]}]
        Actions: *actions
  resources:
    Balancer: {type: AWS::ElasticLoadBalancingV2::LoadBalancer, id: "${balancer.LoadBalancers[0].LoadBalancerArn}", declared: {}, live: {}}
    Listener: {type: AWS::ElasticLoadBalancingV2::Listener, id: "${listener.Listeners[0].ListenerArn}", declared: {}, live: {}}
  stacks:
    service:
      resources:
        Rule: {type: AWS::ElasticLoadBalancingV2::ListenerRule, id: "${rule.Rules[0].RuleArn}", declared: {}}
  steps:
    - {record: true, expect: []}
    - calls:
        - {as: port, call: elbv2:CreateListener, input: {<<: *listener, Port: 8080}}
        - {call: elbv2:CreateRule, input: {<<: *rule, Priority: 2}}
      models: [{type: AWS::ElasticLoadBalancingV2::Listener, identifier: "${port.Listeners[0].ListenerArn}", live: {Port: 8080}}]
      expect: &added [added Balancer AWS::ElasticLoadBalancingV2::Listener, added Listener AWS::ElasticLoadBalancingV2::ListenerRule]
    - answers:
        - {call: elbv2:DescribeListeners, pages: [{Listeners: []}, {Listeners: [{ListenerArn: "${port.Listeners[0].ListenerArn}"}]}]}
        - {call: elbv2:DescribeRules, pages: [{Rules: [{RuleArn: default, IsDefault: true}]}, {Rules: [{RuleArn: extra, Priority: "2"}]}]}
      expect: *added

- name: each attachment is compared by its own certificates
  covers: [reader AWS::ElasticLoadBalancingV2::ListenerCertificate]
  resources:
    Pair:
      type: AWS::ElasticLoadBalancingV2::ListenerCertificate
      id: Shop-Pair-1A2B3C4D5E6F
      declared:
        ListenerArn: &arn arn:aws:elasticloadbalancing:${region}:${account}:listener/app/shop/01/02
        Certificates:
          - &a {CertificateArn: "arn:aws:acm:${region}:${account}:certificate/a"}
          - &b {CertificateArn: "arn:aws:acm:${region}:${account}:certificate/b"}
    One:
      type: AWS::ElasticLoadBalancingV2::ListenerCertificate
      id: Shop-One-1A2B3C4D5E6F
      declared: {ListenerArn: *arn, Certificates: [&c {CertificateArn: "arn:aws:acm:${region}:${account}:certificate/c"}]}
    Unknown:
      type: AWS::ElasticLoadBalancingV2::ListenerCertificate
      id: Shop-Unknown-1A2B3C4D5E6F
      declared: {ListenerArn: *arn, Certificates: [{CertificateArn: "{{resolve:ssm:certificate}}"}]}
  steps:
    - answers: [{call: elbv2:DescribeListenerCertificates, pages: [{Certificates: [{<<: *a, IsDefault: true}, *b]}, {Certificates: [*c, *a]}]}]
      expect: []
    - answers: [{call: elbv2:DescribeListenerCertificates, output: {Certificates: [*a]}}]
      expect: [declared Pair.Certificates, deleted One]
    - answers: [{call: elbv2:DescribeListenerCertificates, error: ListenerNotFound}]
      expect: [deleted Pair, deleted One, deleted Unknown]

- name: a swapped bundle is drift, unless a deploy swapped it
  covers: [supplement AWS::ElasticLoadBalancingV2::TrustStore]
  setup:
    - {call: s3:CreateBucket, input: {Bucket: "${unique}"}}
    - {call: s3:PutObject, input: {Bucket: "${unique}", Key: bundle.pem, Body: first}}
  resources:
    Store:
      type: AWS::ElasticLoadBalancingV2::TrustStore
      id: arn:aws:elasticloadbalancing:${region}:${account}:truststore/clients/0a1b2c3d4e5f6071
      declared: {Name: clients, CaCertificatesBundleS3Bucket: bundles, CaCertificatesBundleS3Key: first.pem}
      live: {Name: clients}
  answers: [{call: elbv2:GetTrustStoreCaCertificatesBundle, output: {Location: "${endpoint}/${unique}/bundle.pem"}}]
  steps:
    - {record: true, expect: []}
    - calls: [{call: s3:PutObject, input: {Bucket: "${unique}", Key: bundle.pem, Body: second}}]
      expect: [undeclared Store.CaCertificatesBundleSha256]
    - resources: {Store: {declared: {Name: clients, CaCertificatesBundleS3Bucket: bundles, CaCertificatesBundleS3Key: second.pem}}}
      expect: [skipped Store.CaCertificatesBundleSha256]

- name: a load balancer's attributes are put back
  covers: [writer AWS::ElasticLoadBalancingV2::LoadBalancer LoadBalancerAttributes]
  setup:
    - {as: balancer, call: elbv2:CreateLoadBalancer, input: {Name: "${unique}"}}
    - call: elbv2:ModifyLoadBalancerAttributes
      input: {LoadBalancerArn: &balancer "${balancer.LoadBalancers[0].LoadBalancerArn}", Attributes: &idle [{Key: idle_timeout.timeout_seconds, Value: "90"}]}
  resources:
    Balancer: {type: AWS::ElasticLoadBalancingV2::LoadBalancer, id: *balancer, declared: {Name: "${unique}", LoadBalancerAttributes: *idle}}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: elbv2:ModifyLoadBalancerAttributes
          input: {LoadBalancerArn: *balancer, Attributes: [{Key: idle_timeout.timeout_seconds, Value: "5"}]}
      expect: [declared Balancer.LoadBalancerAttributes]
    - {revert: true, expect: []}

- name: more attributes than a call takes go in several
  covers: [writer AWS::ElasticLoadBalancingV2::LoadBalancer LoadBalancerAttributes]
  setup: [{as: balancer, call: elbv2:CreateLoadBalancer, input: {Name: "${unique}"}}]
  answers: [{call: elbv2:ModifyLoadBalancerAttributes, containing: Attributes.member.21., error: ValidationError}]
  resources:
    Balancer: {type: AWS::ElasticLoadBalancingV2::LoadBalancer, id: *balancer, declared: {Name: "${unique}", LoadBalancerAttributes: *idle}}
  steps:
    - {record: true, expect: [declared Balancer.LoadBalancerAttributes]}
    - calls:
        - call: elbv2:ModifyLoadBalancerAttributes
          input:
            LoadBalancerArn: *balancer
            Attributes:
              - {Key: deletion_protection.enabled, Value: "true"}
              - {Key: zonal_shift.config.enabled, Value: "true"}
              - {Key: waf.fail_open.enabled, Value: "true"}
              - {Key: ipv6.deny_all_igw_traffic, Value: "true"}
              - {Key: routing.http.drop_invalid_header_fields.enabled, Value: "true"}
              - {Key: routing.http.preserve_host_header.enabled, Value: "true"}
              - {Key: routing.http.x_amzn_tls_version_and_cipher_suite.enabled, Value: "true"}
              - {Key: routing.http.xff_client_port.enabled, Value: "true"}
        - call: elbv2:ModifyLoadBalancerAttributes
          input:
            LoadBalancerArn: *balancer
            Attributes:
              - {Key: access_logs.s3.enabled, Value: "true"}
              - {Key: access_logs.s3.bucket, Value: "logs"}
              - {Key: access_logs.s3.prefix, Value: "shop"}
              - {Key: connection_logs.s3.enabled, Value: "true"}
              - {Key: connection_logs.s3.bucket, Value: "logs"}
              - {Key: connection_logs.s3.prefix, Value: "shop"}
              - {Key: health_check_logs.s3.enabled, Value: "true"}
              - {Key: health_check_logs.s3.bucket, Value: "logs"}
              - {Key: health_check_logs.s3.prefix, Value: "shop"}
              - {Key: client_keep_alive.seconds, Value: "120"}
              - {Key: routing.http.desync_mitigation_mode, Value: "monitor"}
              - {Key: routing.http.xff_header_processing.mode, Value: "remove"}
              - {Key: routing.http2.enabled, Value: "false"}
      revert: true
      expect: []

- name: a target group's attributes are put back, or to their defaults
  covers: [writer AWS::ElasticLoadBalancingV2::TargetGroup TargetGroupAttributes]
  setup:
    - {as: group, call: elbv2:CreateTargetGroup, input: &web {Name: "${unique}", Protocol: HTTP, Port: 80}}
    - call: elbv2:ModifyTargetGroupAttributes
      input: {TargetGroupArn: &group "${group.TargetGroups[0].TargetGroupArn}", Attributes: &delay [{Key: deregistration_delay.timeout_seconds, Value: "30"}]}
  resources:
    Group: {type: AWS::ElasticLoadBalancingV2::TargetGroup, id: *group, declared: {<<: *web, TargetGroupAttributes: *delay}}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: elbv2:ModifyTargetGroupAttributes
          input:
            TargetGroupArn: *group
            Attributes:
              - {Key: deregistration_delay.timeout_seconds, Value: "5"}
              - {Key: load_balancing.algorithm.anomaly_mitigation, Value: "on"}
              - {Key: stickiness.app_cookie.cookie_name, Value: cart}
              - {Key: stickiness.enabled, Value: "true"}
              - {Key: target_group_health.dns_failover.minimum_healthy_targets.percentage, Value: "50"}
      expect:
        - declared Group.TargetGroupAttributes
        - undeclared Group.TargetGroupAttributes[load_balancing.algorithm.anomaly_mitigation]
        - undeclared Group.TargetGroupAttributes[stickiness.app_cookie.cookie_name]
        - undeclared Group.TargetGroupAttributes[stickiness.enabled]
        - undeclared Group.TargetGroupAttributes[target_group_health.dns_failover.minimum_healthy_targets.percentage]
    - {revert: true, expect: []}
    - name: one whose default is not known is left
      calls:
        - {as: other, call: elbv2:CreateTargetGroup, input: {<<: *web, Name: "${unique}-2"}}
        - {call: elbv2:ModifyTargetGroupAttributes, input: {TargetGroupArn: *group, Attributes: [{Key: new.mode, Value: fast}]}}
      resources:
        Other:
          type: AWS::ElasticLoadBalancingV2::TargetGroup
          id: ${other.TargetGroups[0].TargetGroupArn}
          declared: {<<: *web, Name: "${unique}-2", TargetGroupAttributes: *delay}
      revert: true
      expect: ["undeclared Group.TargetGroupAttributes[new.mode]", skipped Other]
