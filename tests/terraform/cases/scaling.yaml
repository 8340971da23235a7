- name: a load balancer is adopted with its listener, rule and target group
  setup:
    - {call: elbv2:CreateLoadBalancer, input: {Name: web, Scheme: internal, Subnets: [subnet-1, subnet-2], SecurityGroups: [sg-1], Tags: [{Key: team, Value: shop}]}, as: lb}
    # ministack starts without the attributes that AWS gives.
    - call: elbv2:ModifyLoadBalancerAttributes
      input:
        LoadBalancerArn: &lb ${lb.LoadBalancers[0].LoadBalancerArn}
        Attributes:
          - {Key: client_keep_alive.seconds, Value: "3600"}
          - {Key: deletion_protection.enabled, Value: "true"}
          - {Key: load_balancing.cross_zone.enabled, Value: "true"}
          - {Key: routing.http.desync_mitigation_mode, Value: defensive}
          - {Key: routing.http.drop_invalid_header_fields.enabled, Value: "false"}
          - {Key: routing.http.preserve_host_header.enabled, Value: "false"}
          - {Key: routing.http.x_amzn_tls_version_and_cipher_suite.enabled, Value: "false"}
          - {Key: routing.http.xff_client_port.enabled, Value: "false"}
          - {Key: routing.http.xff_header_processing.mode, Value: append}
          - {Key: routing.http2.enabled, Value: "true"}
          - {Key: waf.fail_open.enabled, Value: "false"}
          - {Key: zonal_shift.config.enabled, Value: "false"}
          - {Key: access_logs.s3.enabled, Value: "true"}
          - {Key: access_logs.s3.bucket, Value: logs}
    - {call: elbv2:CreateTargetGroup, input: {Name: web, Protocol: HTTP, Port: 8080, VpcId: vpc-1, TargetType: ip, HealthCheckPath: /health}, as: group}
    - call: elbv2:ModifyTargetGroupAttributes
      input:
        TargetGroupArn: &group ${group.TargetGroups[0].TargetGroupArn}
        Attributes:
          - {Key: slow_start.duration_seconds, Value: "0"}
          - {Key: stickiness.lb_cookie.duration_seconds, Value: "86400"}
          - {Key: load_balancing.algorithm.type, Value: round_robin}
          - {Key: load_balancing.cross_zone.enabled, Value: use_load_balancer_configuration}
    - {call: elbv2:CreateListener, input: {LoadBalancerArn: *lb, Protocol: HTTP, Port: 80, DefaultActions: [{Type: forward, TargetGroupArn: *group}]}, as: listener}
    - call: elbv2:CreateRule
      as: rule
      input:
        ListenerArn: &listener ${listener.Listeners[0].ListenerArn}
        Priority: 10
        Conditions: [{Field: path-pattern, PathPatternConfig: {Values: [/admin/*]}}]
        Actions: [&refuse {Type: fixed-response, FixedResponseConfig: {StatusCode: "403", ContentType: text/plain}}]
    - {call: elbv2:CreateLoadBalancer, input: {Name: k8s-shop-web-0123456789, Subnets: [subnet-1]}, as: ingress}
  answers: [{call: elbv2:DescribeCapacityReservation, output: {}}]
  adopts:
    - aws_lb ${lb.LoadBalancers[0].LoadBalancerArn}
    - aws_lb_listener ${listener.Listeners[0].ListenerArn}
    - aws_lb_listener_rule ${rule.Rules[0].RuleArn}
    - aws_lb_target_group ${group.TargetGroups[0].TargetGroupArn}
  others: ["awsDefault aws_lb ${ingress.LoadBalancers[0].LoadBalancerArn}"]
  edits:
    - calls:
        - {call: elbv2:ModifyLoadBalancerAttributes, input: {LoadBalancerArn: *lb, Attributes: [{Key: deletion_protection.enabled, Value: "false"}, {Key: access_logs.s3.enabled, Value: "false"}]}}
        - {call: elbv2:SetSecurityGroups, input: {LoadBalancerArn: *lb, SecurityGroups: [sg-1, sg-2]}}
        - {call: elbv2:ModifyTargetGroup, input: {TargetGroupArn: *group, HealthCheckPath: /}}
        - {call: elbv2:ModifyTargetGroupAttributes, input: {TargetGroupArn: *group, Attributes: [{Key: stickiness.enabled, Value: "true"}]}}
        - {call: elbv2:ModifyListener, input: {ListenerArn: *listener, DefaultActions: [*refuse]}}
        - {call: elbv2:ModifyRule, input: {RuleArn: "${rule.Rules[0].RuleArn}", Conditions: [{Field: path-pattern, PathPatternConfig: {Values: [/none]}}]}}
      expect:
        - drifted aws_lb ${lb.LoadBalancers[0].LoadBalancerArn} access_logs
        - drifted aws_lb ${lb.LoadBalancers[0].LoadBalancerArn} enable_deletion_protection
        - drifted aws_lb ${lb.LoadBalancers[0].LoadBalancerArn} security_groups
        - drifted aws_lb_listener ${listener.Listeners[0].ListenerArn} default_action
        - drifted aws_lb_listener_rule ${rule.Rules[0].RuleArn} condition
        - drifted aws_lb_target_group ${group.TargetGroups[0].TargetGroupArn} health_check.path
        - drifted aws_lb_target_group ${group.TargetGroups[0].TargetGroupArn} stickiness

- name: a classic load balancer is adopted, and its instances are not compared
  answers:
    - call: elb:DescribeLoadBalancers
      output:
        LoadBalancerDescriptions:
          - LoadBalancerName: classic
            Scheme: internet-facing
            AvailabilityZones: ["${region}a"]
            Subnets: [subnet-1]
            SecurityGroups: [sg-1]
            Instances: [{InstanceId: i-1}]
            HealthCheck: {Target: "HTTP:80/", HealthyThreshold: 2, UnhealthyThreshold: 5, Interval: 30, Timeout: 5}
            ListenerDescriptions: [{Listener: {Protocol: HTTP, LoadBalancerPort: 80, InstanceProtocol: HTTP, InstancePort: 8080}}]
    - call: elb:DescribeLoadBalancerAttributes
      output:
        LoadBalancerAttributes:
          AccessLog: {Enabled: false}
          ConnectionDraining: {Enabled: false, Timeout: 300}
          ConnectionSettings: {IdleTimeout: 60}
          CrossZoneLoadBalancing: {Enabled: false}
          AdditionalAttributes: [{Key: elb.http.desyncmitigationmode, Value: strictest}]
    - {call: elb:DescribeTags, output: {TagDescriptions: [{LoadBalancerName: classic, Tags: []}]}}
  models:
    - type: AWS::ElasticLoadBalancing::LoadBalancer
      identifier: classic
      live: &classic
        LoadBalancerName: classic
        Scheme: internet-facing
        AvailabilityZones: ["${region}a"]
        Subnets: [subnet-1]
        SecurityGroups: [sg-1]
        Instances: [i-1]
        HealthCheck: {Target: "HTTP:80/", HealthyThreshold: "2", UnhealthyThreshold: "5", Interval: "30", Timeout: "5"}
        Listeners: [&http {Protocol: HTTP, LoadBalancerPort: "80", InstanceProtocol: HTTP, InstancePort: "8080", PolicyNames: []}]
        ConnectionDrainingPolicy: {Enabled: false, Timeout: 300}
        ConnectionSettings: {IdleTimeout: 60}
        CrossZone: false
  adopts: [aws_elb classic]
  edits:
    - models:
        - type: AWS::ElasticLoadBalancing::LoadBalancer
          identifier: classic
          live: {<<: *classic, Instances: [i-2], Listeners: [*http, {Protocol: TCP, LoadBalancerPort: "22", InstanceProtocol: TCP, InstancePort: "22"}]}
      expect: [drifted aws_elb classic listener]

- name: a group is adopted with its policy and schedule, and the sizes that those set are not drift
  setup:
    - call: autoscaling:CreateAutoScalingGroup
      input:
        AutoScalingGroupName: web
        MinSize: 0
        MaxSize: 4
        VPCZoneIdentifier: subnet-1,subnet-2
        LaunchTemplate: {LaunchTemplateId: lt-0123456789abcdef0, Version: $Latest}
        Tags: &group_tags [{Key: team, Value: shop, PropagateAtLaunch: true}, {Key: AmazonECSManaged, Value: "", PropagateAtLaunch: true}]
    - call: autoscaling:PutScalingPolicy
      input: &steps
        AutoScalingGroupName: web
        PolicyName: busy
        PolicyType: StepScaling
        AdjustmentType: ChangeInCapacity
        MetricAggregationType: Average
        StepAdjustments: [{MetricIntervalLowerBound: 0, MetricIntervalUpperBound: 10.5, ScalingAdjustment: 1}, {MetricIntervalLowerBound: 10.5, ScalingAdjustment: 2}]
    - {call: autoscaling:PutScheduledUpdateGroupAction, input: &morning {AutoScalingGroupName: web, ScheduledActionName: morning, Recurrence: 0 7 * * *, MinSize: 2}}
    - call: autoscaling:CreateAutoScalingGroup
      input: {AutoScalingGroupName: eks-workers, MinSize: 0, MaxSize: 1, LaunchConfigurationName: nodes, Tags: [{Key: "eks:nodegroup-name", Value: workers}]}
  # The provider needs the defaults that ministack lacks. Only it asks by name.
  answers:
    - call: autoscaling:DescribeAutoScalingGroups
      input: {AutoScalingGroupNames: [web]}
      output:
        AutoScalingGroups:
          - AutoScalingGroupName: web
            MinSize: 0
            MaxSize: 4
            DesiredCapacity: 0
            DefaultCooldown: 300
            HealthCheckType: EC2
            HealthCheckGracePeriod: 300
            NewInstancesProtectedFromScaleIn: false
            AvailabilityZones: ["${region}a"]
            VPCZoneIdentifier: subnet-1,subnet-2
            TerminationPolicies: [Default]
            LaunchTemplate: {LaunchTemplateId: lt-0123456789abcdef0, LaunchTemplateName: web, Version: $Latest}
            AvailabilityZoneDistribution: {CapacityDistributionStrategy: balanced-best-effort}
            CapacityReservationSpecification: {CapacityReservationPreference: default}
            Tags: *group_tags
  adopts: [aws_autoscaling_group web, aws_autoscaling_policy web/busy, aws_autoscaling_schedule web/morning]
  others: [awsDefault aws_autoscaling_group eks-workers]
  edits:
    - calls:
        - {call: autoscaling:UpdateAutoScalingGroup, input: {AutoScalingGroupName: web, MinSize: 2, DesiredCapacity: 3, MaxSize: 9}}
        - {call: autoscaling:PutScalingPolicy, input: {<<: *steps, StepAdjustments: [{MetricIntervalLowerBound: 0, ScalingAdjustment: 5}]}}
        - {call: autoscaling:PutScheduledUpdateGroupAction, input: {<<: *morning, DesiredCapacity: 0}}
      expect:
        - drifted aws_autoscaling_group web max_size
        - drifted aws_autoscaling_policy busy step_adjustment
        - drifted aws_autoscaling_schedule morning desired_capacity
    - calls: [{call: autoscaling:DeleteScheduledAction, input: {AutoScalingGroupName: web, ScheduledActionName: morning}}]
      expect: [stateOnly aws_autoscaling_schedule morning, drifted aws_autoscaling_group web min_size]

- name: a scalable target is adopted with its policy, and a global table's own are its stack's
  empty: [application-autoscaling]
  answers:
    - call: application-autoscaling:DescribeScalableTargets
      input: {ServiceNamespace: ecs}
      output:
        ScalableTargets:
          - {<<: &target {ServiceNamespace: ecs, ResourceId: service/shop/web, ScalableDimension: "ecs:service:DesiredCount"}, MinCapacity: 1, MaxCapacity: 4, SuspendedState: &running {DynamicScalingInSuspended: false, DynamicScalingOutSuspended: false, ScheduledScalingSuspended: false}, ScalableTargetARN: "arn:aws:application-autoscaling:${region}:${account}:scalable-target/1"}
    - {call: application-autoscaling:ListTagsForResource, output: {Tags: {team: shop}}}
    - call: application-autoscaling:DescribeScalingPolicies
      input: {ServiceNamespace: ecs}
      output:
        ScalingPolicies:
          - <<: *target
            PolicyARN: &policy arn:aws:autoscaling:${region}:${account}:scalingPolicy:1:resource/ecs/service/shop/web:policyName/requests
            PolicyName: requests
            PolicyType: TargetTrackingScaling
            TargetTrackingScalingPolicyConfiguration:
              TargetValue: 500
              PredefinedMetricSpecification: {PredefinedMetricType: ALBRequestCountPerTarget, ResourceLabel: app/web/1/targetgroup/web/2}
    - call: application-autoscaling:DescribeScalableTargets
      input: {ServiceNamespace: dynamodb}
      output: {ScalableTargets: [&table {ServiceNamespace: dynamodb, ResourceId: table/orders, ScalableDimension: "dynamodb:table:WriteCapacityUnits"}]}
    - call: application-autoscaling:DescribeScalingPolicies
      input: {ServiceNamespace: dynamodb}
      output: {ScalingPolicies: [{<<: *table, PolicyName: writes, PolicyARN: "arn:aws:autoscaling:${region}:${account}:scalingPolicy:2"}]}
    - {call: application-autoscaling:DescribeScalableTargets, input: {ServiceNamespace: workspaces}, error: ValidationException}
  stacks: {Data: {resources: {Orders: {type: AWS::DynamoDB::GlobalTable, id: orders}}}}
  models:
    - type: AWS::ApplicationAutoScaling::ScalableTarget
      identifier: &target_id service/shop/web|ecs:service:DesiredCount|ecs
      live: {<<: *target, MinCapacity: 1, MaxCapacity: 4, SuspendedState: *running}
    - type: AWS::ApplicationAutoScaling::ScalingPolicy
      identifier: &policy_id arn:aws:autoscaling:${region}:${account}:scalingPolicy:1:resource/ecs/service/shop/web:policyName/requests|ecs:service:DesiredCount
      live: &tracking
        <<: *target
        Arn: *policy
        PolicyName: requests
        PolicyType: TargetTrackingScaling
        TargetTrackingScalingPolicyConfiguration: {TargetValue: 500, PredefinedMetricSpecification: &metric {PredefinedMetricType: ALBRequestCountPerTarget}}
  adopts:
    - aws_appautoscaling_target ecs/service/shop/web/ecs:service:DesiredCount
    - aws_appautoscaling_policy ecs/service/shop/web/ecs:service:DesiredCount/requests
  others:
    - managedElsewhere aws_appautoscaling_target dynamodb/table/orders/dynamodb:table:WriteCapacityUnits
    - managedElsewhere aws_appautoscaling_policy dynamodb/table/orders/dynamodb:table:WriteCapacityUnits/writes
  edits:
    - models:
        - type: AWS::ApplicationAutoScaling::ScalableTarget
          identifier: *target_id
          live: {<<: *target, MinCapacity: 3, MaxCapacity: 40, ScheduledActions: [{ScheduledActionName: peak, Schedule: "cron(0 7 * * ? *)", ScalableTargetAction: {MinCapacity: 3}}]}
        - type: AWS::ApplicationAutoScaling::ScalingPolicy
          identifier: *policy_id
          live: {<<: *tracking, TargetTrackingScalingPolicyConfiguration: {TargetValue: 50, PredefinedMetricSpecification: *metric}}
      expect:
        - drifted aws_appautoscaling_target service/shop/web max_capacity
        - drifted aws_appautoscaling_policy requests target_tracking_scaling_policy_configuration.target_value

- name: what an apply stores for a network load balancer and its target groups is not drift
  models:
    - type: AWS::ElasticLoadBalancingV2::LoadBalancer
      identifier: &nlb arn:aws:elasticloadbalancing:${region}:${account}:loadbalancer/net/edge/1
      live: &nlb_model
        LoadBalancerArn: *nlb
        Name: edge
        Type: network
        Scheme: internal
        IpAddressType: ipv4
        SecurityGroups: []
        Subnets: [subnet-1]
        SubnetMappings: [{SubnetId: subnet-1}]
        EnablePrefixForIpv6SourceNat: "off"
        LoadBalancerAttributes:
          - {Key: access_logs.s3.enabled, Value: "false"}
          - {Key: access_logs.s3.bucket, Value: ""}
          - {Key: load_balancing.cross_zone.enabled, Value: "false"}
          - {Key: dns_record.client_routing_policy, Value: any_availability_zone}
          - {Key: secondary_ips.auto_assigned.per_subnet, Value: "0"}
    - type: AWS::ElasticLoadBalancingV2::TargetGroup
      identifier: &tcp arn:aws:elasticloadbalancing:${region}:${account}:targetgroup/tcp/1
      live: &tcp_model
        TargetGroupArn: *tcp
        Name: tcp
        Protocol: TCP
        Port: 22
        TargetType: instance
        VpcId: vpc-1
        IpAddressType: ipv4
        HealthCheckEnabled: true
        HealthCheckProtocol: TCP
        HealthCheckPort: traffic-port
        HealthCheckIntervalSeconds: 30
        HealthCheckTimeoutSeconds: 10
        HealthyThresholdCount: 5
        UnhealthyThresholdCount: 2
        Targets: [{Id: i-1, Port: 22}]
        TargetGroupAttributes:
          - {Key: deregistration_delay.timeout_seconds, Value: "300"}
          - {Key: preserve_client_ip.enabled, Value: "true"}
          - {Key: proxy_protocol_v2.enabled, Value: "false"}
          - {Key: stickiness.enabled, Value: "false"}
          - {Key: stickiness.type, Value: source_ip}
          - {Key: target_group_health.dns_failover.minimum_healthy_targets.count, Value: "1"}
          - {Key: target_group_health.dns_failover.minimum_healthy_targets.percentage, Value: "off"}
          - {Key: target_health_state.unhealthy.connection_termination.enabled, Value: "true"}
          - {Key: target_health_state.unhealthy.draining_interval_seconds, Value: "0"}
    - type: AWS::ElasticLoadBalancingV2::TargetGroup
      identifier: &invoked arn:aws:elasticloadbalancing:${region}:${account}:targetgroup/invoked/1
      live:
        TargetGroupArn: *invoked
        Name: invoked
        TargetType: lambda
        HealthCheckEnabled: false
        HealthCheckPath: /
        HealthCheckIntervalSeconds: 35
        HealthCheckTimeoutSeconds: 30
        HealthyThresholdCount: 5
        UnhealthyThresholdCount: 2
        Matcher: {HttpCode: "200"}
        TargetGroupAttributes: [{Key: lambda.multi_value_headers.enabled, Value: "false"}]
    - type: AWS::ElasticLoadBalancingV2::Listener
      identifier: &ssh arn:aws:elasticloadbalancing:${region}:${account}:listener/net/edge/1/1
      live:
        ListenerArn: *ssh
        LoadBalancerArn: *nlb
        Protocol: TCP
        Port: 22
        ListenerAttributes: [{Key: tcp.idle_timeout.seconds, Value: "350"}]
        DefaultActions: [{Type: forward, TargetGroupArn: *tcp, ForwardConfig: {TargetGroupStickinessConfig: {Enabled: false}, TargetGroups: [{TargetGroupArn: *tcp}]}}]
  answers: [{call: elbv2:DescribeTags, input: {ResourceArns: [*ssh]}, output: {TagDescriptions: []}}]
  state:
    - type: aws_alb
      attributes:
        id: *nlb
        arn: *nlb
        name: edge
        load_balancer_type: network
        internal: true
        ip_address_type: ipv4
        security_groups: []
        subnets: [subnet-1]
        idle_timeout: 60
        enable_http2: true
        desync_mitigation_mode: defensive
        enable_cross_zone_load_balancing: false
        dns_record_client_routing_policy: null
        enforce_security_group_inbound_rules_on_private_link_traffic: ""
        access_logs: [{bucket: "", enabled: false, prefix: ""}]
        connection_logs: []
    - type: aws_lb_target_group
      attributes:
        id: *tcp
        arn: *tcp
        name: tcp
        protocol: TCP
        protocol_version: null
        port: 22
        target_type: instance
        vpc_id: vpc-1
        deregistration_delay: "300"
        preserve_client_ip: "true"
        proxy_protocol_v2: false
        slow_start: 0
        load_balancing_algorithm_type: null
        lambda_multi_value_headers_enabled: false
        health_check: [{enabled: true, protocol: TCP, port: traffic-port, interval: 30, timeout: 10, healthy_threshold: 5, unhealthy_threshold: 2, matcher: "", path: ""}]
        stickiness: [{enabled: false, type: source_ip, cookie_duration: 0, cookie_name: ""}]
        target_failover: [{on_deregistration: null, on_unhealthy: null}]
        target_group_health: []
        target_health_state: [{enable_unhealthy_connection_termination: true}]
    - type: aws_lb_target_group
      attributes:
        id: *invoked
        arn: *invoked
        name: invoked
        target_type: lambda
        protocol: null
        port: null
        vpc_id: null
        deregistration_delay: "300"
        health_check: [{enabled: false, protocol: "", port: "", interval: 35, timeout: 30, healthy_threshold: 5, unhealthy_threshold: 2, matcher: "200", path: /}]
        stickiness: []
    - type: aws_lb_listener
      attributes:
        id: *ssh
        arn: *ssh
        load_balancer_arn: *nlb
        protocol: TCP
        port: 22
        ssl_policy: ""
        alpn_policy: null
        mutual_authentication: []
        tcp_idle_timeout_seconds: null
        default_action: [{type: forward, order: 1, target_group_arn: *tcp, forward: [], redirect: [], fixed_response: []}]
  edits:
    - models:
        - {type: AWS::ElasticLoadBalancingV2::LoadBalancer, identifier: *nlb, live: {<<: *nlb_model, Subnets: [subnet-1, subnet-2]}}
        - {type: AWS::ElasticLoadBalancingV2::TargetGroup, identifier: *tcp, live: {<<: *tcp_model, Targets: [], HealthCheckPort: "80"}}
      expect:
        - drifted aws_alb arn:aws:elasticloadbalancing:${region}:${account}:loadbalancer/net/edge/1 subnets
        - drifted aws_lb_target_group arn:aws:elasticloadbalancing:${region}:${account}:targetgroup/tcp/1 health_check.port

- name: a rule's header is a secret, and its weights are compared
  setup:
    - {call: elbv2:CreateLoadBalancer, input: {Name: origin, Subnets: [subnet-1]}, as: lb}
    - {call: elbv2:CreateListener, input: {LoadBalancerArn: *lb, Protocol: HTTP, Port: 80, DefaultActions: [*refuse]}, as: listener}
    - {call: elbv2:CreateRule, input: {ListenerArn: *listener, Priority: 1, Conditions: [], Actions: [*refuse]}, as: rule}
  models:
    - type: AWS::ElasticLoadBalancingV2::ListenerRule
      identifier: &rule ${rule.Rules[0].RuleArn}
      live: &weighted
        RuleArn: *rule
        IsDefault: false
        Priority: 1
        Conditions:
          - {Field: http-header, Values: [], HttpHeaderConfig: {HttpHeaderName: X-Origin, Values: ["${unique}"]}}
          - &host {Field: host-header, Values: [b.example.com, a.example.com], HostHeaderConfig: {Values: [b.example.com, a.example.com]}}
        Actions:
          - Type: forward
            ForwardConfig:
              TargetGroupStickinessConfig: {Enabled: false}
              TargetGroups: [{TargetGroupArn: *tcp, Weight: 9}, {TargetGroupArn: *invoked, Weight: 0}]
  adopts: ["aws_lb_listener_rule ${rule.Rules[0].RuleArn}"]
  variables: ["${unique}"]
  state:
    - type: aws_lb_listener_rule
      attributes:
        id: *rule
        arn: *rule
        listener_arn: *listener
        priority: 1
        condition:
          - {host_header: [{values: [a.example.com, b.example.com]}], http_header: [], query_string: []}
          - {host_header: [], http_header: [{http_header_name: X-Origin, values: ["${unique}"]}], query_string: []}
        action:
          - type: forward
            order: 1
            target_group_arn: ""
            forward: [{stickiness: [{enabled: false, duration: 0}], target_group: [{arn: *invoked, weight: 0}, {arn: *tcp, weight: 9}]}]
  edits:
    - models:
        - type: AWS::ElasticLoadBalancingV2::ListenerRule
          identifier: *rule
          live:
            <<: *weighted
            Conditions: [*host, {Field: http-header, HttpHeaderConfig: {HttpHeaderName: X-Origin, Values: [other]}}]
            Actions: [{Type: forward, ForwardConfig: {TargetGroups: [{TargetGroupArn: *tcp, Weight: 0}, {TargetGroupArn: *invoked, Weight: 9}]}}]
      expect:
        - drifted aws_lb_listener_rule ${rule.Rules[0].RuleArn} action
        - drifted aws_lb_listener_rule ${rule.Rules[0].RuleArn} condition
