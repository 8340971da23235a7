# ministack lacks these services, or keeps too little of them.

- name: EC2's endpoints, hosts and mirrors are adopted
  answers:
    - {call: ec2:DescribeVpcEndpointServicePermissions, output: {AllowedPrincipals: [{Principal: "arn:aws:iam::999988887777:root"}]}}
    - call: ec2:DescribeClientVpnEndpoints
      output:
        ClientVpnEndpoints:
          - &vpn
            ClientVpnEndpointId: cvpn-endpoint-0a1
            Status: {Code: available}
            ClientCidrBlock: 10.8.0.0/22
            ServerCertificateArn: &certificate arn:aws:acm:${region}:${account}:certificate/vpn
            AuthenticationOptions: [{Type: certificate-authentication, MutualAuthentication: {ClientRootCertificateChain: *certificate}}]
            ConnectionLogOptions: {Enabled: false}
            ClientConnectOptions: {Enabled: false}
            SelfServicePortalUrl: https://self-service.clientvpn.amazonaws.com/endpoints/cvpn-endpoint-0a1
            SessionTimeoutHours: 24
            SplitTunnel: true
            TransportProtocol: udp
            VpnPort: 443
            Tags: [{Key: team, Value: web}]
  models:
    - type: AWS::EC2::VPCEndpointService
      identifier: vpce-svc-0a1
      live: &service
        {ServiceId: vpce-svc-0a1, AcceptanceRequired: true, GatewayLoadBalancerArns: [], SupportedIpAddressTypes: [ipv4], SupportedRegions: ["${region}"],
         NetworkLoadBalancerArns: [&nlb "arn:aws:elasticloadbalancing:${region}:${account}:loadbalancer/net/web/1"]}
    - {type: AWS::EC2::InstanceConnectEndpoint, identifier: eice-0a1, live: {Id: eice-0a1, SubnetId: subnet-0a1, SecurityGroupIds: [sg-0a1], PreserveClientIp: false, State: create-complete}}
    - {type: AWS::EC2::CarrierGateway, identifier: cagw-0a1, live: {CarrierGatewayId: cagw-0a1, VpcId: vpc-0a1, State: available}}
    - {type: AWS::EC2::Host, identifier: h-0a1, live: {HostId: h-0a1, AvailabilityZone: "${region}a", AutoPlacement: "on", HostRecovery: "off", InstanceType: m5.large, InstanceFamily: m5}}
    - {type: AWS::EC2::IPAM, identifier: ipam-0a1, live: {IpamId: ipam-0a1, Tier: advanced, OperatingRegions: [{RegionName: "${region}"}], EnablePrivateGua: false}}
    - {type: AWS::EC2::TrafficMirrorFilter, identifier: tmf-0a1, live: {Id: tmf-0a1, NetworkServices: [amazon-dns]}}
    - {type: AWS::EC2::TrafficMirrorTarget, identifier: tmt-0a1, live: {Id: tmt-0a1, NetworkLoadBalancerArn: *nlb}}
    - type: AWS::EC2::TrafficMirrorSession
      identifier: tms-0a1
      live: &session {Id: tms-0a1, NetworkInterfaceId: eni-0a1, SessionNumber: 1, TrafficMirrorFilterId: tmf-0a1, TrafficMirrorTargetId: tmt-0a1, VirtualNetworkId: 7}
  adopts:
    - aws_vpc_endpoint_service vpce-svc-0a1
    - aws_ec2_client_vpn_endpoint cvpn-endpoint-0a1
    - aws_ec2_instance_connect_endpoint eice-0a1
    - aws_ec2_carrier_gateway cagw-0a1
    - aws_ec2_host h-0a1
    - aws_vpc_ipam ipam-0a1
    - aws_ec2_traffic_mirror_filter tmf-0a1
    - aws_ec2_traffic_mirror_target tmt-0a1
    - aws_ec2_traffic_mirror_session tms-0a1
  state:
    - type: aws_vpc_endpoint_service
      attributes:
        {id: vpce-svc-0a1, acceptance_required: true, allowed_principals: [], network_load_balancer_arns: [*nlb], gateway_load_balancer_arns: [], private_dns_name: "",
         supported_ip_address_types: [ipv4], supported_regions: ["${region}"]}
    - type: aws_ec2_client_vpn_endpoint
      attributes:
        {id: cvpn-endpoint-0a1, client_cidr_block: 10.8.0.0/22, server_certificate_arn: *certificate, session_timeout_hours: 24, split_tunnel: true, transport_protocol: udp, vpn_port: 443,
         authentication_options: [{type: certificate-authentication, root_certificate_chain_arn: *certificate, active_directory_id: "", saml_provider_arn: ""}], self_service_portal: enabled,
         connection_log_options: [{enabled: false, cloudwatch_log_group: ""}], client_connect_options: [{enabled: false, lambda_function_arn: ""}], dns_servers: [], tags: {team: web}}
    - {type: aws_ec2_instance_connect_endpoint, attributes: {id: eice-0a1, subnet_id: subnet-0a1, security_group_ids: [sg-0a1], preserve_client_ip: false}}
    - {type: aws_ec2_carrier_gateway, attributes: {id: cagw-0a1, vpc_id: vpc-0a1}}
    - {type: aws_ec2_host, attributes: {id: h-0a1, availability_zone: "${region}a", auto_placement: "on", host_recovery: "off", instance_type: m5.large, instance_family: ""}}
    - {type: aws_vpc_ipam, attributes: {id: ipam-0a1, tier: advanced, description: "", operating_regions: [{region_name: "${region}"}], enable_private_gua: false}}
    - {type: aws_ec2_traffic_mirror_filter, attributes: {id: tmf-0a1, description: "", network_services: [amazon-dns]}}
    - {type: aws_ec2_traffic_mirror_target, attributes: {id: tmt-0a1, network_load_balancer_arn: *nlb, network_interface_id: ""}}
    - type: aws_ec2_traffic_mirror_session
      attributes: {id: tms-0a1, network_interface_id: eni-0a1, session_number: 1, packet_length: 0, traffic_mirror_filter_id: tmf-0a1, traffic_mirror_target_id: tmt-0a1, virtual_network_id: 7}
  edits:
    - answers: [{call: ec2:DescribeClientVpnEndpoints, output: {ClientVpnEndpoints: [{<<: *vpn, SplitTunnel: false}]}}]
      models:
        - {type: AWS::EC2::VPCEndpointService, identifier: vpce-svc-0a1, live: {<<: *service, AcceptanceRequired: false}}
        - {type: AWS::EC2::TrafficMirrorSession, identifier: tms-0a1, live: {<<: *session, TrafficMirrorTargetId: tmt-0a2}}
        - {type: AWS::EC2::Host, identifier: h-0a1, live: null}
      expect:
        - drifted aws_ec2_client_vpn_endpoint cvpn-endpoint-0a1 split_tunnel
        - drifted aws_vpc_endpoint_service vpce-svc-0a1 acceptance_required
        - drifted aws_ec2_traffic_mirror_session tms-0a1 traffic_mirror_target_id
        - stateOnly aws_ec2_host h-0a1

- name: a resolver's endpoint, rule and logging are adopted, and not what AWS defines or another account shares
  models:
    - type: AWS::Route53Resolver::ResolverEndpoint
      identifier: rslvr-out-1
      live:
        {ResolverEndpointId: rslvr-out-1, Name: out, Direction: OUTBOUND, Protocols: [Do53], ResolverEndpointType: IPV4, SecurityGroupIds: [sg-0a1], IpAddressCount: "2",
         IpAddresses: [{Ip: 10.0.1.9, SubnetId: subnet-0a2}, {Ip: 10.0.0.9, SubnetId: subnet-0a1}], RniEnhancedMetricsEnabled: false, Ipv6InternetAccessEnabled: false}
    - type: AWS::Route53Resolver::ResolverRule
      identifier: rslvr-rr-1
      live: &rule
        {ResolverRuleId: rslvr-rr-1, Arn: "arn:aws:route53resolver:${region}:${account}:resolver-rule/rslvr-rr-1", Name: office, DomainName: office.internal., RuleType: FORWARD,
         ResolverEndpointId: rslvr-out-1, TargetIps: [{Ip: 10.9.0.53, Port: "53", Protocol: Do53}]}
    - {type: AWS::Route53Resolver::ResolverRule, identifier: rslvr-rr-2, live: {<<: *rule, ResolverRuleId: rslvr-rr-2, Arn: "arn:aws:route53resolver:${region}:999988887777:resolver-rule/rslvr-rr-2"}}
    - {type: AWS::Route53Resolver::ResolverRule, identifier: rslvr-autodefined-rr-internet-resolver, live: {DomainName: ., RuleType: RECURSIVE}}
    - {type: AWS::Route53Resolver::ResolverRuleAssociation, identifier: rslvr-rrassoc-1, live: {ResolverRuleAssociationId: rslvr-rrassoc-1, ResolverRuleId: rslvr-rr-1, VPCId: vpc-0a1}}
    - {type: AWS::Route53Resolver::ResolverRuleAssociation, identifier: rslvr-autodefined-assoc-vpc-0a1-internet-resolver, live: {VPCId: vpc-0a1}}
    - {type: AWS::Route53Resolver::ResolverQueryLoggingConfig, identifier: rqlc-1, live: {Id: rqlc-1, Name: queries, DestinationArn: "arn:aws:s3:::queries", ShareStatus: NOT_SHARED}}
    - {type: AWS::Route53Resolver::ResolverQueryLoggingConfigAssociation, identifier: rqlca-1, live: {Id: rqlca-1, ResolverQueryLogConfigId: rqlc-1, ResourceId: vpc-0a1}}
    - {type: AWS::Route53::CidrCollection, identifier: c8c02a84, live: {Id: c8c02a84, Name: offices, Locations: [{LocationName: north, CidrList: [203.0.113.0/24]}]}}
  adopts:
    - aws_route53_resolver_endpoint rslvr-out-1
    - aws_route53_resolver_rule rslvr-rr-1
    - aws_route53_resolver_rule_association rslvr-rrassoc-1
    - aws_route53_resolver_query_log_config rqlc-1
    - aws_route53_resolver_query_log_config_association rqlca-1
    - aws_route53_cidr_collection c8c02a84
  others:
    - unreported aws_route53_resolver_rule rslvr-rr-2
    - awsDefault aws_route53_resolver_rule rslvr-autodefined-rr-internet-resolver
    - awsDefault aws_route53_resolver_rule_association rslvr-autodefined-assoc-vpc-0a1-internet-resolver
  state:
    - type: aws_route53_resolver_endpoint
      attributes:
        {id: rslvr-out-1, name: out, direction: OUTBOUND, protocols: [Do53], resolver_endpoint_type: IPV4, security_group_ids: [sg-0a1],
         ip_address: [{ip: 10.0.0.9, ip_id: rni-1, ipv6: "", subnet_id: subnet-0a1}, {ip: 10.0.1.9, ip_id: rni-2, ipv6: "", subnet_id: subnet-0a2}]}
    - type: aws_route53_resolver_rule
      attributes: {id: rslvr-rr-1, name: office, domain_name: office.internal, rule_type: FORWARD, resolver_endpoint_id: rslvr-out-1, target_ip: [{ip: 10.9.0.53, ipv6: "", port: 53, protocol: Do53}]}
    - {type: aws_route53_resolver_rule_association, attributes: {id: rslvr-rrassoc-1, name: "", resolver_rule_id: rslvr-rr-1, vpc_id: vpc-0a1}}
    - {type: aws_route53_resolver_query_log_config, attributes: {id: rqlc-1, name: queries, destination_arn: "arn:aws:s3:::queries"}}
    - {type: aws_route53_resolver_query_log_config_association, attributes: {id: rqlca-1, resolver_query_log_config_id: rqlc-1, resource_id: vpc-0a1}}
    - {type: aws_route53_cidr_collection, attributes: {id: c8c02a84, name: offices}}
  edits:
    - models: [{type: AWS::Route53Resolver::ResolverRule, identifier: rslvr-rr-1, live: {<<: *rule, TargetIps: [{Ip: 10.9.0.54, Port: "53", Protocol: Do53}]}}]
      expect: [drifted aws_route53_resolver_rule rslvr-rr-1 target_ip]

- name: a firewall is adopted with its policy and rules
  models:
    - type: AWS::NetworkFirewall::RuleGroup
      identifier: &group arn:aws:network-firewall:${region}:${account}:stateful-rulegroup/egress
      live: &rules
        RuleGroupArn: *group
        RuleGroupName: egress
        Type: STATEFUL
        Capacity: 10
        RuleGroup:
          RuleVariables: &variables {IPSets: {HOME_NET: {Definition: [10.0.0.0/16]}, OFFICE: {Definition: [10.9.0.0/16, 10.8.0.0/16]}}}
          RulesSource: {RulesSourceList: &list {GeneratedRulesType: ALLOWLIST, TargetTypes: [TLS_SNI], Targets: [.example.com]}}
    - type: AWS::NetworkFirewall::FirewallPolicy
      identifier: &policy arn:aws:network-firewall:${region}:${account}:firewall-policy/egress
      live:
        FirewallPolicyArn: *policy
        FirewallPolicyName: egress
        FirewallPolicy:
          PolicyVariables: {RuleVariables: {HOME_NET: {Definition: [10.0.0.0/8]}}}
          StatefulRuleGroupReferences: [{ResourceArn: *group}]
          StatelessDefaultActions: ["aws:forward_to_sfe"]
          StatelessFragmentDefaultActions: ["aws:drop"]
    - type: AWS::NetworkFirewall::Firewall
      identifier: &firewall arn:aws:network-firewall:${region}:${account}:firewall/egress
      live: &wall {FirewallArn: *firewall, FirewallName: egress, FirewallPolicyArn: *policy, VpcId: vpc-0a1, SubnetMappings: [{SubnetId: subnet-0a1}], DeleteProtection: true}
  adopts:
    - aws_networkfirewall_rule_group arn:aws:network-firewall:${region}:${account}:stateful-rulegroup/egress
    - aws_networkfirewall_firewall_policy arn:aws:network-firewall:${region}:${account}:firewall-policy/egress
    - aws_networkfirewall_firewall arn:aws:network-firewall:${region}:${account}:firewall/egress
  state:
    - type: aws_networkfirewall_rule_group
      attributes:
        id: *group
        arn: *group
        name: egress
        type: STATEFUL
        capacity: 10
        rule_group:
          - reference_sets: []
            rule_variables:
              - ip_sets: [{key: OFFICE, ip_set: [{definition: [10.8.0.0/16, 10.9.0.0/16]}]}, {key: HOME_NET, ip_set: [{definition: [10.0.0.0/16]}]}]
                port_sets: []
            rules_source: [{rules_string: "", stateful_rule: [], rules_source_list: [{generated_rules_type: ALLOWLIST, target_types: [TLS_SNI], targets: [.example.com]}]}]
    - type: aws_networkfirewall_firewall_policy
      attributes:
        id: *policy
        arn: *policy
        name: egress
        firewall_policy:
          - policy_variables: [{rule_variables: [{key: HOME_NET, ip_set: [{definition: [10.0.0.0/8]}]}]}]
            stateful_rule_group_reference: [{resource_arn: *group, priority: 0, override: [], deep_threat_inspection: "false"}]
            stateless_default_actions: ["aws:forward_to_sfe"]
            stateless_fragment_default_actions: ["aws:drop"]
    - type: aws_networkfirewall_firewall
      attributes: {id: *firewall, arn: *firewall, name: egress, firewall_policy_arn: *policy, vpc_id: vpc-0a1, subnet_mapping: [{subnet_id: subnet-0a1, ip_address_type: IPV4}], delete_protection: true}
  edits:
    - models:
        - {type: AWS::NetworkFirewall::RuleGroup, identifier: *group, live: {<<: *rules, RuleGroup: {RuleVariables: *variables, RulesSource: {RulesSourceList: {<<: *list, Targets: [.com]}}}}}
        - {type: AWS::NetworkFirewall::Firewall, identifier: *firewall, live: {<<: *wall, DeleteProtection: false}}
      expect:
        - drifted aws_networkfirewall_rule_group arn:aws:network-firewall:${region}:${account}:stateful-rulegroup/egress rule_group.rules_source.rules_source_list.targets
        - drifted aws_networkfirewall_firewall arn:aws:network-firewall:${region}:${account}:firewall/egress delete_protection

- name: an accelerator is adopted with its listener and endpoints
  models:
    - type: AWS::GlobalAccelerator::Accelerator
      identifier: &accelerator arn:aws:globalaccelerator::${account}:accelerator/a
      live: {AcceleratorArn: *accelerator, Name: web, Enabled: true, IpAddressType: IPV4, IpAddresses: [203.0.113.1, 203.0.113.2]}
    - type: AWS::GlobalAccelerator::Listener
      identifier: &listener arn:aws:globalaccelerator::${account}:accelerator/a/listener/b
      live: {ListenerArn: *listener, AcceleratorArn: *accelerator, Protocol: TCP, ClientAffinity: NONE, PortRanges: [{FromPort: 443, ToPort: 443}]}
    - type: AWS::GlobalAccelerator::EndpointGroup
      identifier: &endpoints arn:aws:globalaccelerator::${account}:accelerator/a/listener/b/endpoint-group/c
      live: &dialled
        {EndpointGroupArn: *endpoints, ListenerArn: *listener, EndpointGroupRegion: "${region}", HealthCheckIntervalSeconds: 30, HealthCheckPort: 443, HealthCheckProtocol: TCP,
         ThresholdCount: 3, TrafficDialPercentage: 100, EndpointConfigurations: [{EndpointId: *nlb, Weight: 128, ClientIPPreservationEnabled: false}]}
  adopts:
    - aws_globalaccelerator_accelerator arn:aws:globalaccelerator::${account}:accelerator/a
    - aws_globalaccelerator_listener arn:aws:globalaccelerator::${account}:accelerator/a/listener/b
    - aws_globalaccelerator_endpoint_group arn:aws:globalaccelerator::${account}:accelerator/a/listener/b/endpoint-group/c
  state:
    - type: aws_globalaccelerator_accelerator
      attributes: {id: *accelerator, name: web, enabled: true, ip_address_type: IPV4, ip_addresses: null, attributes: [{flow_logs_enabled: false, flow_logs_s3_bucket: ""}]}
    - {type: aws_globalaccelerator_listener, attributes: {id: *listener, accelerator_arn: *accelerator, protocol: TCP, client_affinity: NONE, port_range: [{from_port: 443, to_port: 443}]}}
    - type: aws_globalaccelerator_endpoint_group
      attributes:
        {id: *endpoints, listener_arn: *listener, endpoint_group_region: "${region}", health_check_interval_seconds: 30, health_check_port: 443, health_check_protocol: TCP, health_check_path: "",
         threshold_count: 3, traffic_dial_percentage: 100, endpoint_configuration: [{endpoint_id: *nlb, weight: 128, client_ip_preservation_enabled: false, attachment_arn: ""}]}
  edits:
    - models: [{type: AWS::GlobalAccelerator::EndpointGroup, identifier: *endpoints, live: {<<: *dialled, TrafficDialPercentage: 50}}]
      expect: ["drifted aws_globalaccelerator_endpoint_group arn:aws:globalaccelerator::${account}:accelerator/a/listener/b/endpoint-group/c traffic_dial_percentage"]

- name: a service network is adopted, whether a state names it by id or by ARN
  models:
    - type: AWS::VpcLattice::ServiceNetwork
      identifier: &network arn:aws:vpc-lattice:${region}:${account}:servicenetwork/sn-0123456789abcdef0
      live: &mesh {Arn: *network, Name: mesh, AuthType: AWS_IAM, SharingConfig: {enabled: true}}
    - {type: AWS::VpcLattice::ServiceNetwork, identifier: "arn:aws:vpc-lattice:${region}:999988887777:servicenetwork/sn-2", live: {Name: shared}}
    - type: AWS::VpcLattice::Service
      identifier: &api arn:aws:vpc-lattice:${region}:${account}:service/svc-1
      live: {Arn: *api, Name: api, AuthType: NONE}
    - type: AWS::VpcLattice::ServiceNetworkServiceAssociation
      identifier: &member arn:aws:vpc-lattice:${region}:${account}:servicenetworkserviceassociation/snsa-1
      live: {Arn: *member, ServiceId: svc-1, ServiceNetworkId: sn-0123456789abcdef0}
    - type: AWS::VpcLattice::ServiceNetworkVpcAssociation
      identifier: &client arn:aws:vpc-lattice:${region}:${account}:servicenetworkvpcassociation/snva-1
      live: {Arn: *client, VpcId: vpc-0a1, ServiceNetworkId: sn-0123456789abcdef0, SecurityGroupIds: [], PrivateDnsEnabled: false, DnsOptions: {PrivateDnsSpecifiedDomains: []}}
    - type: AWS::VpcLattice::TargetGroup
      identifier: &targets arn:aws:vpc-lattice:${region}:${account}:targetgroup/tg-1
      live:
        {Arn: *targets, Name: api, Type: IP, Targets: [{Id: 10.0.0.5, Port: 80}],
         Config: {Port: 80, Protocol: HTTP, ProtocolVersion: HTTP1, VpcIdentifier: vpc-0a1, HealthCheck: {Enabled: true, Path: /health, Matcher: {HttpCode: "200"}}}}
  adopts:
    - aws_vpclattice_service_network sn-0123456789abcdef0
    - aws_vpclattice_service svc-1
    - aws_vpclattice_service_network_service_association snsa-1
    - aws_vpclattice_service_network_vpc_association snva-1
    - aws_vpclattice_target_group tg-1
  others: [unreported aws_vpclattice_service_network sn-2]
  state:
    - {type: aws_vpclattice_service_network, attributes: {id: sn-0123456789abcdef0, arn: *network, name: mesh, auth_type: AWS_IAM}}
    - {type: aws_vpclattice_service, attributes: {id: svc-1, arn: *api, name: api, auth_type: NONE, certificate_arn: ""}}
    - {type: aws_vpclattice_service_network_service_association, attributes: {id: snsa-1, arn: *member, service_identifier: *api, service_network_identifier: *network}}
    - {type: aws_vpclattice_service_network_vpc_association, attributes: {id: snva-1, arn: *client, vpc_identifier: vpc-0a1, service_network_identifier: *network, security_group_ids: []}}
    - type: aws_vpclattice_target_group
      attributes:
        {id: tg-1, arn: *targets, name: api, type: IP,
         config: [{port: 80, protocol: HTTP, protocol_version: HTTP1, vpc_identifier: vpc-0a1, health_check: [{enabled: true, path: /health, port: 0, matcher: [{value: "200"}]}]}]}
  edits:
    - models:
        - {type: AWS::VpcLattice::ServiceNetwork, identifier: *network, live: {<<: *mesh, AuthType: NONE}}
        - {type: AWS::VpcLattice::Service, identifier: *api, live: null}
      expect: [drifted aws_vpclattice_service_network sn-0123456789abcdef0 auth_type, stateOnly aws_vpclattice_service svc-1]

- name: a share, a gateway, a transfer server and a task are adopted
  models:
    - type: AWS::RAM::ResourceShare
      identifier: &share arn:aws:ram:${region}:${account}:resource-share/1
      live: &shared {Arn: *share, Name: subnets, Status: ACTIVE, FeatureSet: STANDARD, AllowExternalPrincipals: false, ResourceShareConfiguration: {RetainSharingOnAccountLeaveOrganization: false}}
    - {type: AWS::RAM::ResourceShare, identifier: "arn:aws:ram:${region}:${account}:resource-share/2", live: {Name: policy, Status: ACTIVE, FeatureSet: CREATED_FROM_POLICY}}
    - type: AWS::DirectConnect::DirectConnectGateway
      identifier: &gateway arn:aws:directconnect::${account}:dx-gateway/abcd1234
      live: {DirectConnectGatewayArn: *gateway, DirectConnectGatewayId: abcd1234, DirectConnectGatewayName: office, AmazonSideAsn: "64512"}
    - type: AWS::Transfer::Server
      identifier: &server arn:aws:transfer:${region}:${account}:server/s-0123456789abcdef0
      live:
        {Arn: *server, ServerId: s-0123456789abcdef0, Domain: S3, EndpointType: PUBLIC, IdentityProviderType: SERVICE_MANAGED, IpAddressType: IPV4, Protocols: [SFTP],
         SecurityPolicyName: TransferSecurityPolicy-2018-11, ProtocolDetails: {PassiveIp: AUTO, SetStatOption: DEFAULT, TlsSessionResumptionMode: ENFORCED},
         S3StorageOptions: {DirectoryListingOptimization: DISABLED}, StructuredLogDestinations: []}
    - type: AWS::Transfer::User
      identifier: &user arn:aws:transfer:${region}:${account}:user/s-0123456789abcdef0/partner
      live: &partner
        {Arn: *user, ServerId: s-0123456789abcdef0, UserName: partner, Role: &role "arn:aws:iam::${account}:role/partner", HomeDirectoryType: LOGICAL,
         HomeDirectoryMappings: [{Entry: /, Target: /inbox/partner}], SshPublicKeys: [ssh-ed25519 AAAAC3Nz]}
    - type: AWS::DataSync::Task
      identifier: &task arn:aws:datasync:${region}:${account}:task/task-1
      live: &copy
        TaskArn: *task
        Name: copy
        TaskMode: BASIC
        SourceLocationArn: &source arn:aws:datasync:${region}:${account}:location/loc-1
        DestinationLocationArn: &destination arn:aws:datasync:${region}:${account}:location/loc-2
        Excludes: [{FilterType: SIMPLE_PATTERN, Value: /tmp}]
        Options: &options {BytesPerSecond: -1, Gid: NONE, Uid: NONE, PreserveDeletedFiles: PRESERVE}
  adopts:
    - aws_ram_resource_share arn:aws:ram:${region}:${account}:resource-share/1
    - aws_dx_gateway abcd1234
    - aws_transfer_server s-0123456789abcdef0
    - aws_transfer_user s-0123456789abcdef0/partner
    - aws_datasync_task arn:aws:datasync:${region}:${account}:task/task-1
  others: ["unreported aws_ram_resource_share arn:aws:ram:${region}:${account}:resource-share/2"]
  state:
    - {type: aws_ram_resource_share, attributes: {id: *share, arn: *share, name: subnets, allow_external_principals: false, permission_arns: ["arn:aws:ram::aws:permission/AWSRAMDefaultPermissionSubnet"]}}
    - {type: aws_dx_gateway, attributes: {id: abcd1234, arn: *gateway, name: office, amazon_side_asn: "64512"}}
    - type: aws_transfer_server
      attributes:
        {id: s-0123456789abcdef0, arn: *server, domain: S3, endpoint_type: PUBLIC, endpoint_details: [], identity_provider_type: SERVICE_MANAGED, protocols: [SFTP], url: "",
         security_policy_name: TransferSecurityPolicy-2018-11, protocol_details: [{as2_transports: [], passive_ip: AUTO, set_stat_option: DEFAULT, tls_session_resumption_mode: ENFORCED}]}
    - type: aws_transfer_user
      attributes:
        {id: s-0123456789abcdef0/partner, arn: *user, server_id: s-0123456789abcdef0, user_name: partner, role: *role, policy: "", home_directory_type: LOGICAL,
         home_directory_mappings: [{entry: /, target: /inbox/partner}]}
    - type: aws_datasync_task
      attributes:
        {id: *task, arn: *task, name: copy, task_mode: BASIC, source_location_arn: *source, destination_location_arn: *destination, excludes: [{filter_type: SIMPLE_PATTERN, value: /tmp}],
         options: [{bytes_per_second: -1, gid: NONE, uid: NONE, preserve_deleted_files: PRESERVE}], schedule: []}
  edits:
    - models:
        - {type: AWS::RAM::ResourceShare, identifier: *share, live: {<<: *shared, AllowExternalPrincipals: true}}
        - {type: AWS::Transfer::User, identifier: *user, live: {<<: *partner, Role: "arn:aws:iam::${account}:role/admin"}}
        - {type: AWS::DataSync::Task, identifier: *task, live: {<<: *copy, Options: {<<: *options, PreserveDeletedFiles: REMOVE}}}
      expect:
        - drifted aws_ram_resource_share arn:aws:ram:${region}:${account}:resource-share/1 allow_external_principals
        - drifted aws_transfer_user s-0123456789abcdef0/partner role
        - drifted aws_datasync_task arn:aws:datasync:${region}:${account}:task/task-1 options.preserve_deleted_files
