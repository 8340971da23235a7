- name: an interface is adopted, unless a service or an instance made it
  answers:
    - {call: ec2:DescribeNetworkInterfaces, containing: 0a1, output: {NetworkInterfaces: [&eni {
        NetworkInterfaceId: eni-0a1, OwnerId: "${account}", InterfaceType: interface, Description: appliance, Status: in-use, SubnetId: subnet-0a1, SourceDestCheck: false,
        PrivateIpAddress: 10.0.1.5, PrivateIpAddresses: &addresses [{PrivateIpAddress: 10.0.1.5, Primary: true}], Groups: [{GroupId: sg-0a1}, {GroupId: sg-0a2}],
        Attachment: {AttachmentId: eni-attach-0a1, InstanceId: i-0a1, DeviceIndex: 1, NetworkCardIndex: 0, Status: attached, DeleteOnTermination: false}}]}}
    - call: ec2:DescribeNetworkInterfaces
      output:
        NetworkInterfaces:
          - *eni
          - {NetworkInterfaceId: eni-0b1, OwnerId: "${account}", InterfaceType: interface, RequesterManaged: true, Description: ELB app/web/1}
          - {NetworkInterfaceId: eni-0b2, OwnerId: "${account}", InterfaceType: lambda, RequesterManaged: false}
          - {NetworkInterfaceId: eni-0b3, OwnerId: "${account}", InterfaceType: interface, Attachment: {AttachmentId: eni-attach-0b3, InstanceId: i-0a1, DeviceIndex: 0}}
          - {NetworkInterfaceId: eni-0b4, OwnerId: "${account}", InterfaceType: interface, Description: aws-K8S-i-0a1}
          - {NetworkInterfaceId: eni-0b5, OwnerId: "999988887777", InterfaceType: interface}
  models:
    - type: AWS::EC2::NetworkInterface
      identifier: eni-0a1
      live: &interface
        {Id: eni-0a1, InterfaceType: interface, Description: appliance, SubnetId: subnet-0a1, SourceDestCheck: false, PrivateIpAddress: 10.0.1.5, PrivateIpAddresses: *addresses,
         GroupSet: [sg-0a1, sg-0a2], SecondaryPrivateIpAddressCount: 0, Ipv4Prefixes: [], Ipv4PrefixCount: 0}
  earlier: [{type: aws_network_interface_sg_attachment, attributes: {id: sg-0a1_eni-0a1, network_interface_id: eni-0a1, security_group_id: sg-0a1}}]
  adopts: [aws_network_interface eni-0a1, aws_network_interface_attachment eni-attach-0a1, aws_network_interface_sg_attachment eni-0a1_sg-0a2]
  others:
    - awsDefault aws_network_interface eni-0b1
    - awsDefault aws_network_interface eni-0b2
    - awsDefault aws_network_interface eni-0b3
    - awsDefault aws_network_interface eni-0b4
    - unreported aws_network_interface eni-0b5
    - unreported aws_network_interface_attachment eni-attach-0b3
  edits:
    - models: [{type: AWS::EC2::NetworkInterface, identifier: eni-0a1, live: {<<: *interface, SourceDestCheck: true, GroupSet: [sg-0a1, sg-0a2, sg-0a3]}}]
      expect: [drifted aws_network_interface eni-0a1 source_dest_check, unmanaged aws_network_interface_sg_attachment eni-0a1_sg-0a3]

- name: a volume's attachment is adopted
  answers:
    - {call: ec2:DescribeVolumes, output: {Volumes: [&volume {
        VolumeId: vol-0c1, State: in-use, CreateTime: 1700000000,
        Attachments: [{VolumeId: vol-0c1, InstanceId: i-0c1, Device: /dev/sdf, State: attached, DeleteOnTermination: false, AttachTime: 1700000600}]}]}}
  models: [{type: AWS::EC2::Volume, identifier: vol-0c1, live: {VolumeId: vol-0c1, AvailabilityZone: "${region}a", Size: 8, VolumeType: gp2}}]
  adopts: ["aws_volume_attachment /dev/sdf:vol-0c1:i-0c1"]

- name: a VPN connection is adopted
  setup:
    - {call: ec2:CreateCustomerGateway, input: {Type: ipsec.1, BgpAsn: 65000, IpAddress: 203.0.113.1}, as: customer}
    - {call: ec2:CreateVpnGateway, input: {Type: ipsec.1}, as: gateway}
    - call: ec2:CreateVpnConnection
      as: vpn
      input: {Type: ipsec.1, CustomerGatewayId: "${customer.CustomerGateway.CustomerGatewayId}", VpnGatewayId: "${gateway.VpnGateway.VpnGatewayId}", Options: {StaticRoutesOnly: true}}
  # ministack gives an empty transit gateway id, so the provider looks for an attachment.
  answers: [{call: ec2:DescribeTransitGatewayAttachments, output: {TransitGatewayAttachments: [{State: available}]}}]
  adopts: ["aws_vpn_connection ${vpn.VpnConnection.VpnConnectionId}"]
  edits:
    - calls: [{call: ec2:CreateTags, input: {Resources: ["${vpn.VpnConnection.VpnConnectionId}"], Tags: &tags [{Key: team, Value: web}]}}]
      expect: ["drifted aws_vpn_connection ${vpn.VpnConnection.VpnConnectionId} tags.team"]

- name: a file system is adopted with all that belongs to it
  setup:
    - {call: ec2:CreateVpc, input: {CidrBlock: 10.1.0.0/16}, as: vpc}
    - {call: ec2:CreateSubnet, input: {VpcId: "${vpc.Vpc.VpcId}", CidrBlock: 10.1.1.0/24}, as: subnet}
    - {call: ec2:CreateSecurityGroup, input: {VpcId: "${vpc.Vpc.VpcId}", GroupName: nfs, Description: nfs}, as: group}
    - {call: efs:CreateFileSystem, input: {CreationToken: shared, ThroughputMode: elastic, Tags: *tags}, as: fs}
    - {call: efs:PutLifecycleConfiguration, input: {FileSystemId: &fs "${fs.FileSystemId}", LifecyclePolicies: [{TransitionToIA: AFTER_30_DAYS}, {TransitionToArchive: AFTER_90_DAYS}]}}
    - {call: efs:PutBackupPolicy, input: {FileSystemId: *fs, BackupPolicy: {Status: ENABLED}}}
    - call: efs:PutFileSystemPolicy
      input: {FileSystemId: *fs, Policy: {$json: {Version: "2012-10-17", Statement: [&mount {Effect: Allow, Principal: {AWS: "*"}, Action: "elasticfilesystem:ClientMount"}]}}}
    - {call: efs:CreateMountTarget, input: {FileSystemId: *fs, SubnetId: "${subnet.Subnet.SubnetId}"}, as: target}
    - call: efs:CreateAccessPoint
      as: point
      input: {FileSystemId: *fs, PosixUser: {Uid: 1000, Gid: 1000}, RootDirectory: {Path: /app, CreationInfo: {OwnerUid: 1000, OwnerGid: 1000, Permissions: "755"}}}
    - {call: efs:CreateAccessPoint, input: {FileSystemId: *fs, Tags: [{Key: efs.csi.aws.com/cluster, Value: "true"}]}, as: claim}
  adopts:
    - aws_efs_file_system ${fs.FileSystemId}
    - aws_efs_backup_policy ${fs.FileSystemId}
    - aws_efs_file_system_policy ${fs.FileSystemId}
    - aws_efs_mount_target ${target.MountTargetId}
    - aws_efs_access_point ${point.AccessPointId}
  others: ["awsDefault aws_efs_access_point ${claim.AccessPointId}"]
  edits:
    - calls:
        - {call: efs:PutLifecycleConfiguration, input: {FileSystemId: *fs, LifecyclePolicies: [{TransitionToArchive: AFTER_90_DAYS}, {TransitionToIA: AFTER_30_DAYS}]}}
        - {call: efs:PutBackupPolicy, input: {FileSystemId: *fs, BackupPolicy: {Status: DISABLED}}}
        - {call: efs:PutFileSystemPolicy, input: {FileSystemId: *fs, Policy: {$json: {Version: "2012-10-17", Statement: [{<<: *mount, Action: "elasticfilesystem:ClientWrite"}]}}}}
        - {call: efs:ModifyMountTargetSecurityGroups, input: {MountTargetId: "${target.MountTargetId}", SecurityGroups: ["${group.GroupId}"]}}
        - {call: efs:DeleteAccessPoint, input: {AccessPointId: "${point.AccessPointId}"}}
      expect:
        - drifted aws_efs_backup_policy ${fs.FileSystemId} backup_policy.status
        - drifted aws_efs_file_system_policy ${fs.FileSystemId} policy
        - drifted aws_efs_mount_target ${target.MountTargetId} security_groups
        - stateOnly aws_efs_access_point ${point.AccessPointId}

- name: a launch configuration and a hook are adopted, and a group stands for its initial hooks
  setup:
    - {call: autoscaling:CreateLaunchConfiguration, input: {LaunchConfigurationName: workers, ImageId: ami-0d1, InstanceType: t3.micro}}
    - {call: autoscaling:CreateAutoScalingGroup, input: {AutoScalingGroupName: workers, LaunchConfigurationName: workers, MinSize: 0, MaxSize: 0, AvailabilityZones: ["${region}a"]}}
    - {call: autoscaling:PutLifecycleHook, input: &hook {AutoScalingGroupName: workers, LifecycleHookName: drain, LifecycleTransition: "autoscaling:EC2_INSTANCE_TERMINATING", HeartbeatTimeout: 300}}
    - {call: autoscaling:PutLifecycleHook, input: {<<: *hook, LifecycleHookName: first}}
    - {call: autoscaling:PutLifecycleHook, input: {<<: *hook, LifecycleHookName: ecs-managed-draining-termination-hook}}
  answers:
    - {call: ec2:DescribeImages, output: {Images: [{ImageId: ami-0d1, RootDeviceName: /dev/xvda, RootDeviceType: ebs, BlockDeviceMappings: [{DeviceName: /dev/xvda}]}]}}
    # ministack ignores the names.
    - {call: autoscaling:DescribeLifecycleHooks, input: {LifecycleHookNames: [drain]}, output: {LifecycleHooks: [{<<: *hook, DefaultResult: ABANDON}]}}
  earlier: [{type: aws_autoscaling_group, attributes: {id: workers, name: workers, initial_lifecycle_hook: [{name: first}]}}]
  adopts: [aws_launch_configuration workers, aws_autoscaling_lifecycle_hook workers/drain]
  others:
    - managed aws_autoscaling_lifecycle_hook workers/first
    - awsDefault aws_autoscaling_lifecycle_hook workers/ecs-managed-draining-termination-hook
  edits:
    - calls: [{call: autoscaling:PutLifecycleHook, input: {<<: *hook, HeartbeatTimeout: 60}}]
      expect: [drifted aws_autoscaling_lifecycle_hook drain heartbeat_timeout]

- name: a function's attachment and a listener's certificate are adopted, and addresses are left to their service
  answers:
    - call: elbv2:DescribeTargetGroups
      output:
        TargetGroups:
          - {TargetGroupArn: &functions "arn:aws:elasticloadbalancing:${region}:${account}:targetgroup/functions/1", TargetGroupName: functions}
          - {TargetGroupArn: &tasks "arn:aws:elasticloadbalancing:${region}:${account}:targetgroup/tasks/2", TargetGroupName: tasks}
    - call: elbv2:DescribeTargetHealth
      output: {TargetHealthDescriptions: [{Target: {Id: &function "arn:aws:lambda:${region}:${account}:function:web"}, TargetHealth: {State: unavailable}}]}
    - {call: elbv2:DescribeLoadBalancers, output: {LoadBalancers: [{LoadBalancerArn: &lb "arn:aws:elasticloadbalancing:${region}:${account}:loadbalancer/net/web/1", Type: network}]}}
    - {call: elbv2:DescribeListeners, output: {Listeners: [{ListenerArn: &listener "arn:aws:elasticloadbalancing:${region}:${account}:listener/net/web/1/2", LoadBalancerArn: *lb}]}}
    - {call: elbv2:DescribeTags, output: {TagDescriptions: []}}
    - call: elbv2:DescribeListenerCertificates
      output:
        Certificates:
          - {CertificateArn: &main "arn:aws:acm:${region}:${account}:certificate/main", IsDefault: true}
          - {CertificateArn: *main, IsDefault: false}
          - {CertificateArn: "arn:aws:acm:${region}:${account}:certificate/shop", IsDefault: false}
  models:
    - {type: AWS::ElasticLoadBalancingV2::TargetGroup, identifier: *functions, live: {TargetGroupArn: *functions, TargetType: lambda, Targets: [{Id: *function, AvailabilityZone: all}]}}
    - {type: AWS::ElasticLoadBalancingV2::TargetGroup, identifier: *tasks, live: &of_tasks {TargetGroupArn: *tasks, TargetType: ip, Targets: [{Id: 10.0.1.5, Port: 80}, {Id: 10.0.1.6, Port: 80}]}}
    - {type: AWS::ElasticLoadBalancingV2::Listener, identifier: *listener, live: {ListenerArn: *listener, LoadBalancerArn: *lb, Protocol: TLS, Port: 443, Certificates: [{CertificateArn: *main}]}}
  earlier: [{type: aws_lb_target_group_attachment, attributes: {id: tasks-2024, target_group_arn: *tasks, target_id: 10.0.1.5, port: null}}]
  adopts:
    - aws_lb_target_group_attachment arn:aws:elasticloadbalancing:${region}:${account}:targetgroup/functions/1,arn:aws:lambda:${region}:${account}:function:web
    - aws_lb_listener_certificate arn:aws:elasticloadbalancing:${region}:${account}:listener/net/web/1/2_arn:aws:acm:${region}:${account}:certificate/shop
  others:
    - managed aws_lb_target_group_attachment tasks-2024
    - unreported aws_lb_target_group_attachment arn:aws:elasticloadbalancing:${region}:${account}:targetgroup/tasks/2,10.0.1.6,80
    - unreported aws_lb_listener_certificate arn:aws:elasticloadbalancing:${region}:${account}:listener/net/web/1/2_arn:aws:acm:${region}:${account}:certificate/main
  edits:
    - models: [{type: AWS::ElasticLoadBalancingV2::TargetGroup, identifier: *tasks, live: {<<: *of_tasks, Targets: [{Id: 10.0.1.7, Port: 80}]}}]
      expect: [stateOnly aws_lb_target_group_attachment tasks-2024]

- name: namespaces and a service are adopted
  setup:
    - {call: servicediscovery:CreateHttpNamespace, input: {Name: mesh, Description: calls}, as: made}
    - {call: servicediscovery:GetOperation, input: {OperationId: "${made.OperationId}"}, as: http}
    - {call: servicediscovery:CreatePrivateDnsNamespace, input: {Name: shop.internal, Vpc: vpc-0e1}, as: made}
    - {call: servicediscovery:GetOperation, input: {OperationId: "${made.OperationId}"}, as: private}
    - {call: servicediscovery:CreatePublicDnsNamespace, input: {Name: shop.example.com}, as: made}
    - {call: servicediscovery:GetOperation, input: {OperationId: "${made.OperationId}"}, as: public}
    - call: servicediscovery:CreateService
      as: service
      input:
        Name: api
        NamespaceId: &namespace ${private.Operation.Targets.NAMESPACE}
        DnsConfig: {NamespaceId: *namespace, RoutingPolicy: MULTIVALUE, DnsRecords: [{Type: A, TTL: 10}]}
  answers: [{call: route53:GetHostedZone, output: {VPCs: [{VPCId: vpc-0e1, VPCRegion: "${region}"}]}}]
  adopts:
    - aws_service_discovery_http_namespace ${http.Operation.Targets.NAMESPACE}
    - aws_service_discovery_private_dns_namespace ${private.Operation.Targets.NAMESPACE}
    - aws_service_discovery_public_dns_namespace ${public.Operation.Targets.NAMESPACE}
    - aws_service_discovery_service ${service.Service.Id}
  edits:
    - calls: [{call: servicediscovery:UpdateService, input: {Id: "${service.Service.Id}", Service: {DnsConfig: {DnsRecords: [{Type: A, TTL: 300}]}}}}]
      expect: ["drifted aws_service_discovery_service ${service.Service.Id} dns_config.dns_records"]

- name: a transit gateway's attachments and tables are adopted, and its default table keeps what joins it
  answers:
    - {call: ec2:DescribeTransitGateways, output: {TransitGateways: [{TransitGatewayId: tgw-0f1, State: available, OwnerId: "${account}", Options: {}}]}}
    - {call: ec2:DescribeTransitGatewayVpcAttachments, containing: tgw-attach-0f1, output: {TransitGatewayVpcAttachments: [&attachment {
        TransitGatewayAttachmentId: tgw-attach-0f1, TransitGatewayId: tgw-0f1, VpcId: vpc-0f1, VpcOwnerId: "${account}", State: available, SubnetIds: [subnet-0f1],
        Options: &options {DnsSupport: disable, Ipv6Support: disable, ApplianceModeSupport: enable, SecurityGroupReferencingSupport: enable}}]}}
    - call: ec2:DescribeTransitGatewayVpcAttachments
      output: {TransitGatewayVpcAttachments: [*attachment, {<<: *attachment, TransitGatewayAttachmentId: tgw-attach-0f2, VpcOwnerId: "999988887777"}]}
    - call: ec2:DescribeTransitGatewayPeeringAttachments
      output:
        TransitGatewayPeeringAttachments:
          - TransitGatewayAttachmentId: tgw-attach-0f3
            State: available
            RequesterTgwInfo: {TransitGatewayId: tgw-0f1, OwnerId: "${account}", Region: "${region}"}
            AccepterTgwInfo: {TransitGatewayId: tgw-0f9, OwnerId: "${account}", Region: eu-west-1}
    - {call: ec2:DescribeTransitGatewayRouteTables, containing: tgw-rtb-0f1, output: {TransitGatewayRouteTables: [&table {
        TransitGatewayRouteTableId: tgw-rtb-0f1, TransitGatewayId: tgw-0f1, State: available, DefaultAssociationRouteTable: false, DefaultPropagationRouteTable: false}]}}
    - call: ec2:DescribeTransitGatewayRouteTables
      output: {TransitGatewayRouteTables: [*table, {<<: *table, TransitGatewayRouteTableId: tgw-rtb-0f2, DefaultAssociationRouteTable: true, DefaultPropagationRouteTable: true}]}
    - call: ec2:SearchTransitGatewayRoutes
      output: {Routes: [&route {DestinationCidrBlock: 0.0.0.0/0, Type: static, State: active, TransitGatewayAttachments: [{TransitGatewayAttachmentId: tgw-attach-0f1}]}]}
    - {call: ec2:GetTransitGatewayRouteTableAssociations, output: {Associations: [{TransitGatewayAttachmentId: tgw-attach-0f1, State: associated}]}}
    - {call: ec2:GetTransitGatewayRouteTablePropagations, output: {TransitGatewayRouteTablePropagations: [{TransitGatewayAttachmentId: tgw-attach-0f1, State: enabled}]}}
  models:
    - type: AWS::EC2::TransitGatewayVpcAttachment
      identifier: tgw-attach-0f1
      live: &attached {Id: tgw-attach-0f1, TransitGatewayId: tgw-0f1, VpcId: vpc-0f1, SubnetIds: [subnet-0f1], Options: *options}
    - type: AWS::EC2::TransitGatewayPeeringAttachment
      identifier: tgw-attach-0f3
      live: {TransitGatewayAttachmentId: tgw-attach-0f3, TransitGatewayId: tgw-0f1, PeerTransitGatewayId: tgw-0f9, PeerAccountId: "${account}", PeerRegion: eu-west-1, State: available}
    - {type: AWS::EC2::TransitGatewayRouteTable, identifier: tgw-rtb-0f1, live: {TransitGatewayRouteTableId: tgw-rtb-0f1, TransitGatewayId: tgw-0f1}}
    - {type: AWS::EC2::TransitGatewayRouteTable, identifier: tgw-rtb-0f2, live: {TransitGatewayRouteTableId: tgw-rtb-0f2, TransitGatewayId: tgw-0f1}}
  adopts:
    - aws_ec2_transit_gateway_vpc_attachment tgw-attach-0f1
    - aws_ec2_transit_gateway_peering_attachment tgw-attach-0f3
    - aws_ec2_transit_gateway_route_table tgw-rtb-0f1
    - aws_ec2_transit_gateway_route tgw-rtb-0f1_0.0.0.0/0
    - aws_ec2_transit_gateway_route_table_association tgw-rtb-0f1_tgw-attach-0f1
    - aws_ec2_transit_gateway_route_table_propagation tgw-rtb-0f1_tgw-attach-0f1
  others:
    - unreported aws_ec2_transit_gateway_vpc_attachment tgw-attach-0f2
    - awsDefault aws_ec2_transit_gateway_route_table tgw-rtb-0f2
    - unmanaged aws_ec2_transit_gateway_route tgw-rtb-0f2_0.0.0.0/0
    - unreported aws_ec2_transit_gateway_route_table_association tgw-rtb-0f2_tgw-attach-0f1
    - unreported aws_ec2_transit_gateway_route_table_propagation tgw-rtb-0f2_tgw-attach-0f1
  edits:
    - answers: [{call: ec2:SearchTransitGatewayRoutes, output: {Routes: [{<<: *route, State: blackhole, TransitGatewayAttachments: []}]}}]
      models: [{type: AWS::EC2::TransitGatewayVpcAttachment, identifier: tgw-attach-0f1, live: {<<: *attached, Options: {<<: *options, DnsSupport: enable}}}]
      expect:
        - drifted aws_ec2_transit_gateway_vpc_attachment tgw-attach-0f1 dns_support
        - drifted aws_ec2_transit_gateway_route tgw-rtb-0f1_0.0.0.0/0 blackhole
        - drifted aws_ec2_transit_gateway_route tgw-rtb-0f1_0.0.0.0/0 transit_gateway_attachment_id
