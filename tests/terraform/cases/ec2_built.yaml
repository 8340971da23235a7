# ministack keeps too little of these types. Terraform reads the same built answers as the listings do.

- name: a NAT gateway is adopted, and a deleted one is gone
  answers:
    - {call: ec2:DescribeNatGateways, input: {NatGatewayIds: [nat-0a1]}, output: {NatGateways: [&nat {
        NatGatewayId: nat-0a1, State: available, VpcId: vpc-0a1, SubnetId: subnet-0a1, ConnectivityType: public, AvailabilityMode: zonal,
        NatGatewayAddresses: [{AllocationId: eipalloc-0a2, IsPrimary: true, PrivateIp: 10.0.1.9, NetworkInterfaceId: eni-0a2, Status: succeeded}]}]}}
    - {call: ec2:DescribeNatGateways, output: {NatGateways: [*nat, {NatGatewayId: nat-0a2, State: deleted}]}}
  models:
    - type: AWS::EC2::NatGateway
      identifier: nat-0a1
      live: {NatGatewayId: nat-0a1, VpcId: vpc-0a1, SubnetId: subnet-0a1, ConnectivityType: public, AvailabilityMode: zonal, AllocationId: eipalloc-0a2, PrivateIpAddress: 10.0.1.9}
  adopts: [aws_nat_gateway nat-0a1]
  others: [unreported aws_nat_gateway nat-0a2]
  edits:
    - answers: [{call: ec2:DescribeNatGateways, output: {NatGateways: [{<<: *nat, State: deleted}]}}]
      models: [{type: AWS::EC2::NatGateway, identifier: nat-0a1, live: null}]
      expect: [stateOnly aws_nat_gateway nat-0a1]

- name: an address is adopted with its association to an instance
  answers:
    - {call: ec2:DescribeAddresses, containing: 0a1, output: {Addresses: [&ip {
        AllocationId: eipalloc-0a1, PublicIp: 203.0.113.1, Domain: vpc, PublicIpv4Pool: amazon, NetworkBorderGroup: "${region}",
        AssociationId: eipassoc-0a1, InstanceId: i-0a1, NetworkInterfaceId: eni-0a1, PrivateIpAddress: 10.0.1.5}]}}
    - call: ec2:DescribeAddresses
      output:
        Addresses:
          - *ip
          - &of_nat {AllocationId: eipalloc-0a2, PublicIp: 203.0.113.2, Domain: vpc, AssociationId: eipassoc-0a2, NetworkInterfaceId: eni-0a2}
          - &of_alb {AllocationId: eipalloc-0a3, PublicIp: 203.0.113.3, Domain: vpc, ServiceManaged: alb}
          - &spare {AllocationId: eipalloc-0a4, PublicIp: 203.0.113.4, Domain: vpc}
    - {call: ec2:DescribeAddressesAttribute, output: {Addresses: [{AllocationId: eipalloc-0a1}]}}
  adopts: [aws_eip eipalloc-0a1, aws_eip_association eipassoc-0a1]
  others: [awsDefault aws_eip eipalloc-0a3, unreported aws_eip_association eipassoc-0a2]

- name: an address that a NAT gateway takes has not drifted, and one that an instance takes has
  state:
    - {type: aws_eip, attributes: {id: eipalloc-0a2, public_ip: 203.0.113.2, domain: vpc, instance: "", network_interface: ""}}
    - {type: aws_eip, attributes: {id: eipalloc-0a4, public_ip: 203.0.113.4, domain: vpc, instance: "", network_interface: ""}}
  edits:
    - answers:
        - call: ec2:DescribeAddresses
          output: {Addresses: [*ip, *of_nat, *of_alb, {<<: *spare, AssociationId: eipassoc-0a4, InstanceId: i-0a4, NetworkInterfaceId: eni-0a4}]}
      expect: [drifted aws_eip eipalloc-0a4 network_interface]

- name: endpoints are adopted with their associations and a policy that is not the default
  answers:
    - {call: ec2:DescribeVpcEndpoints, input: {VpcEndpointIds: [vpce-0a1]}, output: {VpcEndpoints: [&gateway {
        VpcEndpointId: vpce-0a1, VpcEndpointType: Gateway, VpcId: vpc-0a1, ServiceName: "com.amazonaws.${region}.s3", State: available, OwnerId: "${account}",
        RouteTableIds: [rtb-0a1], PrivateDnsEnabled: false, IpAddressType: ipv4, DnsOptions: {DnsRecordIpType: service-defined},
        PolicyDocument: {$json: &reads {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: "*", Action: "s3:GetObject", Resource: "*"}]}}}]}}
    - {call: ec2:DescribeVpcEndpoints, input: {VpcEndpointIds: [vpce-0a2]}, output: {VpcEndpoints: [&interface {
        VpcEndpointId: vpce-0a2, VpcEndpointType: Interface, VpcId: vpc-0a1, ServiceName: "com.amazonaws.${region}.kms", State: available, OwnerId: "${account}",
        SubnetIds: [subnet-0a1], Groups: [{GroupId: sg-0a1, GroupName: clients}, {GroupId: sg-0a2, GroupName: default}],
        PrivateDnsEnabled: true, IpAddressType: ipv4, DnsOptions: {DnsRecordIpType: ipv4},
        PolicyDocument: {$json: &anything {Statement: [{Effect: Allow, Principal: "*", Action: "*", Resource: "*"}]}}}]}}
    - call: ec2:DescribeVpcEndpoints
      output: {VpcEndpoints: [*gateway, *interface, {<<: *interface, VpcEndpointId: vpce-0a3, RequesterManaged: true}, {<<: *interface, VpcEndpointId: vpce-0a4, OwnerId: "999988887777"}]}
  models:
    - type: AWS::EC2::VPCEndpoint
      identifier: vpce-0a1
      live: &s3
        {Id: vpce-0a1, VpcEndpointType: Gateway, VpcId: vpc-0a1, ServiceName: "com.amazonaws.${region}.s3", ServiceRegion: "${region}", RouteTableIds: [rtb-0a1], SubnetIds: [],
         SecurityGroupIds: [], PrivateDnsEnabled: false, IpAddressType: not-specified, DnsOptions: {DnsRecordIpType: not-specified}, PolicyDocument: *reads}
    - type: AWS::EC2::VPCEndpoint
      identifier: vpce-0a2
      live: &kms
        {Id: vpce-0a2, VpcEndpointType: Interface, VpcId: vpc-0a1, ServiceName: "com.amazonaws.${region}.kms", ServiceRegion: "${region}", RouteTableIds: [], SubnetIds: [subnet-0a1],
         SecurityGroupIds: [sg-0a1, sg-0a2], PrivateDnsEnabled: true, IpAddressType: ipv4, ResourceConfigurationArn: "", ServiceNetworkArn: "", PolicyDocument: *anything,
         DnsOptions: {DnsRecordIpType: ipv4, PrivateDnsOnlyForInboundResolverEndpoint: NotSpecified, PrivateDnsPreference: VERIFIED_DOMAINS_ONLY, PrivateDnsSpecifiedDomains: ["*"]}}
  adopts:
    - aws_vpc_endpoint vpce-0a1
    - aws_vpc_endpoint_policy vpce-0a1
    - aws_vpc_endpoint_route_table_association vpce-0a1/rtb-0a1
    - aws_vpc_endpoint vpce-0a2
    - aws_vpc_endpoint_security_group_association vpce-0a2/sg-0a1
    - aws_vpc_endpoint_subnet_association vpce-0a2/subnet-0a1
  others:
    - unreported aws_vpc_endpoint_policy vpce-0a2
    - unreported aws_vpc_endpoint_security_group_association vpce-0a2/sg-0a2
    - awsDefault aws_vpc_endpoint vpce-0a3
    - unreported aws_vpc_endpoint vpce-0a4
  edits:
    - models:
        - {type: AWS::EC2::VPCEndpoint, identifier: vpce-0a1, live: {<<: *s3, PolicyDocument: *anything, RouteTableIds: [rtb-0a1, rtb-0a2]}}
        - {type: AWS::EC2::VPCEndpoint, identifier: vpce-0a2, live: {<<: *kms, PolicyDocument: *reads, PrivateDnsEnabled: false, SubnetIds: [subnet-0a1, subnet-0a2], SecurityGroupIds: [sg-0a1, sg-0a3]}}
      expect:
        - drifted aws_vpc_endpoint_policy vpce-0a1 policy
        - unmanaged aws_vpc_endpoint_route_table_association vpce-0a1/rtb-0a2
        - drifted aws_vpc_endpoint vpce-0a2 policy
        - drifted aws_vpc_endpoint vpce-0a2 private_dns_enabled
        - unmanaged aws_vpc_endpoint_security_group_association vpce-0a2/sg-0a3
        - unmanaged aws_vpc_endpoint_subnet_association vpce-0a2/subnet-0a2

- name: a flow log that was made with a group's name is adopted
  answers:
    - {call: ec2:DescribeFlowLogs, output: {FlowLogs: [{FlowLogId: fl-0a1, <<: &log {
        ResourceId: vpc-0a1, TrafficType: ALL, LogDestinationType: cloud-watch-logs, LogGroupName: flows, MaxAggregationInterval: 600,
        DeliverLogsPermissionArn: "arn:aws:iam::${account}:role/flows", LogFormat: "$${srcaddr} $${dstaddr}"}}]}}
  models: [{type: AWS::EC2::FlowLog, identifier: fl-0a1, live: {<<: *log, Id: fl-0a1, ResourceType: VPC}}]
  adopts: [aws_flow_log fl-0a1]
  edits:
    - models: [{type: AWS::EC2::FlowLog, identifier: fl-0a1, live: {<<: *log, Id: fl-0a1, ResourceType: VPC, Tags: &tags [{Key: team, Value: web}]}}]
      expect: [drifted aws_flow_log fl-0a1 tags.team]

- name: a transit gateway is adopted, unless another account shares it
  answers:
    - {call: ec2:DescribeTransitGateways, containing: tgw-0a1, output: {TransitGateways: [&tgw {
        TransitGatewayId: tgw-0a1, State: available, OwnerId: "${account}", Description: hub, Options: &options {
          AmazonSideAsn: 64600, AutoAcceptSharedAttachments: disable, DefaultRouteTableAssociation: disable, DefaultRouteTablePropagation: disable,
          DnsSupport: enable, MulticastSupport: disable, SecurityGroupReferencingSupport: disable, VpnEcmpSupport: enable}}]}}
    - {call: ec2:DescribeTransitGateways, output: {TransitGateways: [*tgw, {<<: *tgw, TransitGatewayId: tgw-0a2, OwnerId: "999988887777"}]}}
  models: [{type: AWS::EC2::TransitGateway, identifier: tgw-0a1, live: &hub {<<: *options, Id: tgw-0a1, Description: hub, TransitGatewayCidrBlocks: []}}]
  adopts: [aws_ec2_transit_gateway tgw-0a1]
  others: [unreported aws_ec2_transit_gateway tgw-0a2]
  edits:
    - models: [{type: AWS::EC2::TransitGateway, identifier: tgw-0a1, live: {<<: *hub, AutoAcceptSharedAttachments: enable}}]
      expect: [drifted aws_ec2_transit_gateway tgw-0a1 auto_accept_shared_attachments]

- name: a key pair is adopted without being replaced
  setup: [{call: ec2:CreateKeyPair, input: {KeyName: deploy}}]
  models: [{type: AWS::EC2::KeyPair, identifier: deploy, live: &pair {KeyName: deploy, KeyType: ed25519, PublicKeyMaterial: "ssh-ed25519 AAAAC3Nz deploy\n", Tags: []}}]
  adopts: [aws_key_pair deploy]
  edits:
    - models: [{type: AWS::EC2::KeyPair, identifier: deploy, live: {<<: *pair, Tags: *tags}}]
      expect: [drifted aws_key_pair deploy tags.team]

- name: a list's ports, types and subnets are adopted
  answers:
    - {call: ec2:DescribeNetworkAcls, output: {NetworkAcls: [&acl {
        NetworkAclId: acl-0a1, VpcId: vpc-0a1, OwnerId: "${account}", IsDefault: false,
        Associations: [&member {NetworkAclAssociationId: aclassoc-0a1, NetworkAclId: acl-0a1, SubnetId: subnet-0a1}],
        Entries: [
          {RuleNumber: 100, Egress: false, Protocol: "6", RuleAction: allow, CidrBlock: 0.0.0.0/0, PortRange: {From: 443, To: 443}},
          {RuleNumber: 110, Egress: false, Protocol: "58", RuleAction: allow, Ipv6CidrBlock: "::/0", IcmpTypeCode: {Type: -1, Code: -1}},
          {RuleNumber: 32767, Egress: false, Protocol: "-1", RuleAction: deny, CidrBlock: 0.0.0.0/0}]}]}}
  models: [{type: AWS::EC2::NetworkAcl, identifier: acl-0a1, live: {Id: acl-0a1, VpcId: vpc-0a1}}]
  adopts: [aws_network_acl acl-0a1, aws_network_acl_association aclassoc-0a1]
  edits:
    - answers: [{call: ec2:DescribeNetworkAcls, output: {NetworkAcls: [{<<: *acl, Associations: [{<<: *member, NetworkAclAssociationId: aclassoc-0a2, SubnetId: subnet-0a2}]}]}}]
      expect: [stateOnly aws_network_acl_association aclassoc-0a1, unmanaged aws_network_acl_association aclassoc-0a2]

- name: a VPC keeps its IPv6 block, and a table leaves out the routes that AWS keeps
  answers:
    - {call: ec2:DescribeVpcs, containing: vpc-0a1, output: {Vpcs: [&vpc {
        VpcId: vpc-0a1, OwnerId: "${account}", State: available, CidrBlock: 10.0.0.0/16, InstanceTenancy: default, IsDefault: false,
        Ipv6CidrBlockAssociationSet: [{AssociationId: vpc-cidr-assoc-0a1, Ipv6CidrBlock: "2001:db8::/56", Ipv6Pool: Amazon, NetworkBorderGroup: "${region}", Ipv6CidrBlockState: {State: associated}}]}]}}
    - {call: ec2:DescribeVpcs, output: {Vpcs: [*vpc, {VpcId: vpc-0d1, OwnerId: "${account}", IsDefault: true}, {VpcId: vpc-0f1, OwnerId: "999988887777"}]}}
    - {call: ec2:DescribeVpcAttribute, output: {EnableDnsSupport: {Value: true}, EnableDnsHostnames: {Value: true}, EnableNetworkAddressUsageMetrics: {Value: false}}}
    - {call: ec2:DescribeRouteTables, containing: rtb-0a1, output: {RouteTables: [&table {
        RouteTableId: rtb-0a1, VpcId: vpc-0a1, OwnerId: "${account}", PropagatingVgws: [{GatewayId: vgw-0a1}],
        Routes: [
          {DestinationCidrBlock: 10.0.0.0/16, GatewayId: local, Origin: CreateRouteTable},
          {DestinationCidrBlock: 172.16.0.0/16, GatewayId: vgw-0a1, Origin: EnableVgwRoutePropagation},
          {DestinationPrefixListId: pl-0a1, GatewayId: vpce-0a1, Origin: CreateRoute},
          {DestinationCidrBlock: 0.0.0.0/0, GatewayId: vpce-0a9, Origin: CreateRoute},
          {DestinationIpv6CidrBlock: "::/0", EgressOnlyInternetGatewayId: eigw-0a1, Origin: CreateRoute}]}]}}
    - call: ec2:DescribeRouteTables
      output:
        RouteTables:
          - *table
          - {RouteTableId: rtb-0d1, VpcId: vpc-0d1, OwnerId: "${account}", Associations: [{Main: true}], Routes: [{DestinationCidrBlock: 0.0.0.0/0, GatewayId: igw-0d1, Origin: CreateRoute}]}
    - {call: ec2:DescribeInternetGateways, output: {InternetGateways: [{InternetGatewayId: igw-0d1, OwnerId: "${account}", Attachments: [{VpcId: vpc-0d1}]}]}}
    - {call: ec2:DescribeSubnets, output: {Subnets: [{SubnetId: subnet-0d1, OwnerId: "${account}", DefaultForAz: true}]}}
    - call: ec2:DescribeDhcpOptions
      output: {DhcpOptions: [{DhcpOptionsId: dopt-0d1, OwnerId: "${account}", DhcpConfigurations: [
        {Key: domain-name, Values: [{Value: ec2.internal}]}, {Key: domain-name-servers, Values: [{Value: AmazonProvidedDNS}]}]}]}
  models:
    - {type: AWS::EC2::VPC, identifier: vpc-0a1, live: {VpcId: vpc-0a1, CidrBlock: 10.0.0.0/16, InstanceTenancy: default, EnableDnsSupport: true, EnableDnsHostnames: true, Ipv6CidrBlocks: ["2001:db8::/56"]}}
    - {type: AWS::EC2::RouteTable, identifier: rtb-0a1, live: {RouteTableId: rtb-0a1, VpcId: vpc-0a1}}
    - {type: AWS::EC2::RouteTable, identifier: rtb-0d1, live: {RouteTableId: rtb-0d1, VpcId: vpc-0d1}}
  adopts: [aws_vpc vpc-0a1, aws_route_table rtb-0a1]
  others:
    - awsDefault aws_vpc vpc-0d1
    - awsDefault aws_subnet subnet-0d1
    - awsDefault aws_internet_gateway igw-0d1
    - awsDefault aws_route_table rtb-0d1
    - awsDefault aws_vpc_dhcp_options dopt-0d1
    - unreported aws_route rtb-0d1_0.0.0.0/0
    - unreported aws_vpc vpc-0f1

- name: an instance is adopted without its user data, and has not drifted by stopping
  answers:
    - {call: ec2:DescribeInstances, input: {InstanceIds: [i-0a1]}, output: {Reservations: [{Instances: [&instance {
        InstanceId: i-0a1, ImageId: ami-0a1, InstanceType: t3.micro, State: {Name: running}, SubnetId: subnet-0a1, VpcId: vpc-0a1, PrivateIpAddress: 10.0.1.5,
        Placement: {AvailabilityZone: "${region}a", Tenancy: default}, Monitoring: {State: disabled}, SourceDestCheck: true, EbsOptimized: false,
        SecurityGroups: [{GroupId: sg-0a1, GroupName: clients}], HibernationOptions: {Configured: false}, RootDeviceName: /dev/xvda, RootDeviceType: ebs,
        BlockDeviceMappings: [{DeviceName: /dev/xvda, Ebs: {VolumeId: vol-0a1, DeleteOnTermination: true}}],
        MetadataOptions: &metadata {HttpEndpoint: enabled, HttpTokens: required, HttpPutResponseHopLimit: 2, HttpProtocolIpv6: disabled, InstanceMetadataTags: disabled}}]}]}}
    - {call: ec2:DescribeInstances, input: {InstanceIds: [i-0a4]}, output: {Reservations: [{Instances: [&spot {<<: *instance, InstanceId: i-0a4, SpotInstanceRequestId: sir-0a1}]}]}}
    - call: ec2:DescribeInstances
      output:
        Reservations:
          - Instances: [*instance, *spot, {InstanceId: i-0a2, State: {Name: terminated}}]
          - Instances: [{InstanceId: i-0a3, State: {Name: running}, Tags: [{Key: "aws:autoscaling:groupName", Value: web}]}]
    - {call: ec2:DescribeVolumes, containing: 0a1, output: {Volumes: [&root {
        VolumeId: vol-0a1, State: in-use, Size: 8, VolumeType: gp3, Iops: 3000, Throughput: 125, Encrypted: false, CreateTime: 1700000000, Tags: *tags,
        Attachments: [{InstanceId: i-0a1, Device: /dev/xvda, DeleteOnTermination: true, AttachTime: 1700000000}]}]}}
    - call: ec2:DescribeVolumes
      output:
        Volumes:
          - *root
          - {VolumeId: vol-0a2, State: in-use, CreateTime: 1700000000, Attachments: [{DeleteOnTermination: false, AttachTime: 1700000000}]}
          - {VolumeId: vol-0a3, State: in-use, CreateTime: 1700000000, Attachments: [{DeleteOnTermination: false, AttachTime: 1700000600}]}
    - {call: ec2:DescribeTags, containing: vol-0a1, output: {Tags: *tags}}
    - {call: ec2:DescribeInstanceAttribute, output: {
        UserData: {Value: &script ZXhwb3J0IFRPS0VOPWh1bnRlcjI=}, DisableApiTermination: {Value: false}, DisableApiStop: {Value: false}, InstanceInitiatedShutdownBehavior: {Value: stop}}}
    - {call: ec2:DescribeInstanceCreditSpecifications, output: {InstanceCreditSpecifications: [{InstanceId: i-0a1, CpuCredits: unlimited}]}}
  models:
    - type: AWS::EC2::Instance
      identifier: i-0a1
      live: &server
        {InstanceId: i-0a1, ImageId: ami-0a1, InstanceType: t3.micro, State: {Name: running}, SubnetId: subnet-0a1, PrivateIpAddress: 10.0.1.5, AvailabilityZone: "${region}a",
         Tenancy: default, Monitoring: false, SourceDestCheck: true, EbsOptimized: false, DisableApiTermination: false, InstanceInitiatedShutdownBehavior: stop,
         SecurityGroups: [clients], SecurityGroupIds: [sg-0a1], HibernationOptions: {Configured: false}, PlacementGroupName: "", UserData: *script,
         CreditSpecification: {CPUCredits: unlimited}, MetadataOptions: *metadata, Volumes: [{Device: /dev/xvda, VolumeId: vol-0a1}],
         BlockDeviceMappings: [{DeviceName: /dev/xvda, Ebs: &ebs {VolumeType: gp3, VolumeSize: 8, Iops: 3000, Encrypted: false, DeleteOnTermination: true}}]}
    - {type: AWS::EC2::Instance, identifier: i-0a4, live: {<<: *server, InstanceId: i-0a4}}
  adopts: [aws_instance i-0a1]
  others:
    - unreported aws_instance i-0a2
    - awsDefault aws_instance i-0a3
    - unreported aws_ebs_volume vol-0a1
    - unreported aws_ebs_volume vol-0a2
    - unmanaged aws_ebs_volume vol-0a3
  edits:
    - answers:
        - {call: ec2:DescribeInstances, input: {InstanceIds: [i-0a1]}, output: {Reservations: [{Instances: [{<<: *instance, State: {Name: stopped}, SecurityGroups: [{GroupId: sg-0a3}]}]}]}}
      models:
        - type: AWS::EC2::Instance
          identifier: i-0a1
          live: {<<: *server, State: {Name: stopped}, IamInstanceProfile: admin, MetadataOptions: {<<: *metadata, HttpTokens: optional},
                 BlockDeviceMappings: [{DeviceName: /dev/xvda, Ebs: {<<: *ebs, VolumeSize: 50}}]}
      expect:
        - drifted aws_instance i-0a1 iam_instance_profile
        - drifted aws_instance i-0a1 metadata_options.http_tokens
        - drifted aws_instance i-0a1 root_block_device.volume_size
        - drifted aws_instance i-0a1 vpc_security_group_ids

- name: a spot request stands for its instance
  state: [{type: aws_spot_instance_request, attributes: {id: sir-0a1, spot_instance_id: null}}]
  adopts: [aws_instance i-0a4]
