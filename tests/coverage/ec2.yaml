- name: an address is found by either of its ids
  covers: [reader AWS::EC2::EIP]
  setup:
    - {as: ip, call: ec2:AllocateAddress, input: {Domain: vpc}}
    - {call: ec2:CreateTags, input: {Resources: ["${ip.AllocationId}"], Tags: &tags [{Key: team, Value: shop}]}}
  resources:
    Ip: {type: AWS::EC2::EIP, id: "${ip.PublicIp}", declared: {Tags: *tags}}
    Both: {type: AWS::EC2::EIP, id: "${ip.PublicIp}|${ip.AllocationId}", declared: {Tags: *tags}}
  steps:
    - expect: []
    - calls: [{call: ec2:AssociateAddress, input: {AllocationId: "${ip.AllocationId}", InstanceId: i-0abc1234}}]
      expect: [potential Ip.InstanceId, potential Both.InstanceId]
    - calls: [{call: ec2:ReleaseAddress, input: {AllocationId: "${ip.AllocationId}"}}]
      expect: [deleted Ip, deleted Both]

- name: a launch template is its latest version
  covers: [reader AWS::EC2::LaunchTemplate]
  setup:
    - {as: made, call: ec2:CreateLaunchTemplate, input: {LaunchTemplateName: "${unique}", LaunchTemplateData: {InstanceType: t3.nano}}}
    - call: ec2:CreateLaunchTemplateVersion
      input: {LaunchTemplateId: &template "${made.LaunchTemplate.LaunchTemplateId}", LaunchTemplateData: &data {InstanceType: t3.micro, KeyName: ops}}
  resources:
    Template: {type: AWS::EC2::LaunchTemplate, id: *template, declared: {LaunchTemplateData: *data, VersionDescription: first}}
  steps:
    - {record: true, expect: []}
    - calls:
        - {call: ec2:CreateLaunchTemplateVersion, input: {LaunchTemplateId: *template, LaunchTemplateData: {InstanceType: t3.large}}}
        - {call: ec2:ModifyLaunchTemplate, input: {LaunchTemplateId: *template, DefaultVersion: "3"}}
      expect:
        - declared Template.LaunchTemplateData.InstanceType
        - declared Template.LaunchTemplateData.KeyName
        - undeclared Template.DefaultVersionNumber
    - calls: [{call: ec2:DeleteLaunchTemplate, input: {LaunchTemplateId: *template}}]
      expect: [deleted Template]

- name: a launch template's respelt values are quiet, and what is removed is drift
  covers: [reader AWS::EC2::LaunchTemplate]
  answers:
    - {call: ec2:DescribeLaunchTemplates, output: {LaunchTemplates: [{Tags: [{Key: team, Value: shop}, {Key: "aws:cloudformation:logical-id", Value: T}]}]}}
    - call: ec2:DescribeLaunchTemplateVersions
      output:
        LaunchTemplateVersions:
          - LaunchTemplateData:
              BlockDeviceMappings: [{DeviceName: /dev/sdb, NoDevice: ""}]
              InstanceMarketOptions: {SpotOptions: {MaxPrice: "0.050000", ValidUntil: "2030-01-01T00:00:00Z"}}
              MetadataOptions: {State: pending, HttpTokens: required}
              UserData: ZWNobw==
  resources:
    Template:
      type: AWS::EC2::LaunchTemplate
      id: lt-0abc1234
      declared:
        TagSpecifications: [{ResourceType: launch-template, Tags: *tags}]
        LaunchTemplateData:
          BlockDeviceMappings: [{DeviceName: /dev/sdb, NoDevice: "true"}]
          InstanceMarketOptions: {SpotOptions: {MaxPrice: "0.05", ValidUntil: "2030-01-01T00:00:00Z"}}
          MetadataOptions: {HttpTokens: required}
          UserData: {"Fn::Base64": echo}
  steps:
    - expect: []
    - answers:
        - {call: ec2:DescribeLaunchTemplates, output: {LaunchTemplates: [{LaunchTemplateId: lt-0abc1234}]}}
        - {call: ec2:DescribeLaunchTemplateVersions, output: {LaunchTemplateVersions: [{LaunchTemplateData: {UserData: cm0=}}]}}
      expect:
        - declared Template.TagSpecifications.0.Tags
        - declared Template.LaunchTemplateData.BlockDeviceMappings
        - declared Template.LaunchTemplateData.InstanceMarketOptions
        - declared Template.LaunchTemplateData.MetadataOptions
        - declared Template.LaunchTemplateData.UserData
    - {answers: [{call: ec2:DescribeLaunchTemplates, error: InvalidLaunchTemplateId.NotFound}], expect: [deleted Template]}

- name: an ACL's entries are known by number and direction
  covers: [reader AWS::EC2::NetworkAclEntry, children AWS::EC2::NetworkAcl AWS::EC2::NetworkAclEntry]
  setup:
    - &vpc {as: vpc, call: ec2:CreateVpc, input: {CidrBlock: 10.8.0.0/16}}
    - &makeAcl {as: acl, call: ec2:CreateNetworkAcl, input: &inVpc {VpcId: &vpcId "${vpc.Vpc.VpcId}"}}
    - call: ec2:CreateNetworkAclEntry
      input: &entry {NetworkAclId: &acl "${acl.NetworkAcl.NetworkAclId}", RuleNumber: 100, Egress: false, Protocol: "-1", RuleAction: deny, CidrBlock: 10.0.0.0/8}
  resources:
    Acl: {type: AWS::EC2::NetworkAcl, id: *acl, declared: {}, live: {}}
    In:
      type: AWS::EC2::NetworkAclEntry
      declared: {NetworkAclId: *acl, RuleNumber: "100", Protocol: -1, RuleAction: Deny, CidrBlock: 10.0.0.0/8, PortRange: {From: 0, To: 65535}}
  steps:
    - expect: []
    - calls:
        - {call: ec2:ReplaceNetworkAclEntry, input: {<<: *entry, RuleAction: allow}}
        - {call: ec2:CreateNetworkAclEntry, input: {<<: *entry, Egress: true}}
      expect: [declared In.RuleAction, potential-added Acl AWS::EC2::NetworkAclEntry]
    - calls: [{call: ec2:DeleteNetworkAclEntry, input: {NetworkAclId: *acl, RuleNumber: 100, Egress: false}}]
      resources: {Out: {type: AWS::EC2::NetworkAclEntry, declared: {<<: *entry, Egress: &unknown "{{resolve:secretsmanager:net}}"}}}
      expect: [deleted In, skipped Out]
    - answers:
        - call: ec2:DescribeNetworkAcls
          output:
            NetworkAcls:
              - NetworkAclId: *acl
                Entries:
                  - &icmp {RuleNumber: 100, Egress: false, Protocol: "1", RuleAction: deny, CidrBlock: 10.0.0.0/8, IcmpTypeCode: {Code: -1, Type: 8}}
                  - {<<: *icmp, Egress: true, Protocol: "6", IcmpTypeCode: {}, PortRange: {From: 22, To: 25}}
                  - {<<: *icmp, RuleNumber: 32767}
                  - {<<: *icmp, RuleNumber: 32768}
      resources:
        In: {declared: {<<: *entry, Protocol: 1, Icmp: {Code: -1, Type: 8}}}
        Out: {declared: {<<: *entry, Egress: "True", Protocol: 6, PortRange: {From: 25, To: 25}}}
      expect: [declared Out.PortRange.From]

- name: a network ACL entry made by hand is deleted, and the one in the other direction stays
  covers: [deleter AWS::EC2::NetworkAclEntry]
  setup: [*vpc, *makeAcl, {call: ec2:CreateNetworkAclEntry, input: *entry}]
  resources:
    Acl: {type: AWS::EC2::NetworkAcl, id: *acl, declared: {}, live: {}}
    In: {type: AWS::EC2::NetworkAclEntry, declared: *entry}
  steps:
    - {record: true, expect: []}
    - calls:
        - {call: ec2:CreateNetworkAclEntry, input: {<<: *entry, Egress: true}}
        - {call: ec2:CreateNetworkAclEntry, input: {<<: *entry, RuleNumber: 90}}
      expect: [added Acl AWS::EC2::NetworkAclEntry, added Acl AWS::EC2::NetworkAclEntry]
    - {revert: true, expect: []}

- name: a Client VPN endpoint, with its rule, route and network
  covers:
    - reader AWS::EC2::ClientVpnEndpoint
    - supplement AWS::EC2::ClientVpnEndpoint
    - reader AWS::EC2::ClientVpnAuthorizationRule
    - reader AWS::EC2::ClientVpnRoute
    - reader AWS::EC2::ClientVpnTargetNetworkAssociation
  answers:
    - call: ec2:DescribeClientVpnEndpoints
      output:
        ClientVpnEndpoints:
          - &endpoint
            ClientVpnEndpointId: &cvpn cvpn-endpoint-0abc1234
            Status: {Code: available}
            AuthenticationOptions:
              - {Type: certificate-authentication, MutualAuthentication: {ClientRootCertificateChain: &cert "arn:aws:acm:${region}:${account}:certificate/1"}}
              - {Type: federated-authentication, FederatedAuthentication: {SamlProviderArn: &saml "arn:aws:iam::${account}:saml-provider/sso"}}
            ConnectionLogOptions: {Enabled: true, CloudwatchLogGroup: vpn, CloudwatchLogStream: cvpn-endpoint-0abc1234-x1}
            ClientConnectOptions: {Enabled: false, Status: {Code: applied}}
            ClientLoginBannerOptions: {Enabled: false}
            Description: ""
            DisconnectOnSessionTimeout: true
            EndpointIpAddressType: ipv4
            SessionTimeoutHours: 24
            SplitTunnel: false
            Tags: *tags
            TransportProtocol: udp
            VpcId: vpc-0abc1234
            VpnPort: 443
            VpnProtocol: openvpn
    - {call: ec2:GetClientVpnEndpointAuthorizationPolicy, output: {PolicyDocument: &cedar "permit(principal, action, resource);", ShadowMode: disabled, Status: active}}
    - call: ec2:DescribeClientVpnAuthorizationRules
      pages:
        - AuthorizationRules: [&rule {ClientVpnEndpointId: *cvpn, DestinationCidr: 10.8.0.0/16, AccessAll: false, GroupId: ops, Status: {Code: active}}]
        - AuthorizationRules: [&open {<<: *rule, AccessAll: true, GroupId: "", Description: all}]
    - call: ec2:DescribeClientVpnRoutes
      output: {Routes: [&route {ClientVpnEndpointId: *cvpn, DestinationCidr: 0.0.0.0/0, TargetSubnet: subnet-0abc1234, Status: {Code: active}}]}
    - call: ec2:DescribeClientVpnTargetNetworks
      output:
        ClientVpnTargetNetworks: [&network {ClientVpnEndpointId: *cvpn, AssociationId: cvpn-assoc-0abc1234, TargetNetworkId: subnet-0abc1234, Status: {Code: associated}}]
  resources:
    Vpn:
      type: AWS::EC2::ClientVpnEndpoint
      id: *cvpn
      declared:
        AuthenticationOptions:
          - {Type: certificate-authentication, MutualAuthentication: {ClientRootCertificateChainArn: *cert}}
          - {Type: federated-authentication, FederatedAuthentication: {SAMLProviderArn: *saml}}
        AuthorizationPolicy: {PolicyDocument: *cedar}
        ConnectionLogOptions: {Enabled: true, CloudwatchLogGroup: vpn}
        SelfServicePortal: enabled
        TagSpecifications: [{ResourceType: client-vpn-endpoint, Tags: *tags}]
    Ops: {type: AWS::EC2::ClientVpnAuthorizationRule, declared: {ClientVpnEndpointId: *cvpn, TargetNetworkCidr: 10.8.0.0/16, AccessGroupId: ops}}
    All: {type: AWS::EC2::ClientVpnAuthorizationRule, declared: {ClientVpnEndpointId: *cvpn, TargetNetworkCidr: 10.8.0.0/16, AuthorizeAllGroups: true, Description: all}}
    Out: {type: AWS::EC2::ClientVpnRoute, declared: {ClientVpnEndpointId: *cvpn, DestinationCidrBlock: 0.0.0.0/0, TargetVpcSubnetId: subnet-0abc1234}}
    Net: {type: AWS::EC2::ClientVpnTargetNetworkAssociation, id: cvpn-assoc-0abc1234, declared: {ClientVpnEndpointId: *cvpn, SubnetId: subnet-0abc1234}}
  steps:
    - expect: []
    - answers:
        - {call: ec2:DescribeClientVpnEndpoints, output: {ClientVpnEndpoints: [{<<: *endpoint, SplitTunnel: true, Tags: [], VpcId: ""}]}}
        - {call: ec2:GetClientVpnEndpointAuthorizationPolicy, output: {}}
        - {call: ec2:DescribeClientVpnAuthorizationRules, output: {AuthorizationRules: [{<<: *open, Description: ""}]}}
        - {call: ec2:DescribeClientVpnRoutes, output: {Routes: [{<<: *route, Description: again}]}}
        - {call: ec2:DescribeClientVpnTargetNetworks, output: {ClientVpnTargetNetworks: [{<<: *network, Status: {Code: disassociated}}]}}
      expect:
        - potential Vpn.SplitTunnel
        - declared Vpn.AuthorizationPolicy
        - declared Vpn.TagSpecifications.0.Tags
        - deleted Ops
        - declared All.Description
        - potential Out.Description
        - deleted Net
    - answers:
        - {call: ec2:DescribeClientVpnEndpoints, output: {ClientVpnEndpoints: [{<<: *endpoint, Status: {Code: deleted}}]}}
        - {call: ec2:DescribeClientVpnAuthorizationRules, error: &gone InvalidClientVpnEndpointId.NotFound}
        - {call: ec2:DescribeClientVpnRoutes, error: *gone}
        - {call: ec2:DescribeClientVpnTargetNetworks, error: *gone}
      resources: {Ops: {declared: {ClientVpnEndpointId: *cvpn, TargetNetworkCidr: *unknown}}}
      expect: [deleted Vpn, skipped Ops, deleted All, deleted Out, deleted Net]

- name: older physical ids are turned into identifiers
  covers:
    - identifier AWS::EC2::Route
    - identifier AWS::EC2::SecurityGroupEgress
    - identifier AWS::EC2::SecurityGroupIngress
    - identifier AWS::EC2::TransitGatewayRoute
    - identifier AWS::EC2::TransitGatewayRouteTableAssociation
    - identifier AWS::EC2::TransitGatewayRouteTablePropagation
    - identifier AWS::EC2::VPCCidrBlock
    - identifier AWS::EC2::VPCDHCPOptionsAssociation
    - identifier AWS::EC2::VPCGatewayAttachment
    - identifier AWS::EC2::VPNConnectionRoute
    - identifier AWS::EC2::VolumeAttachment
  resources:
    Route: {type: AWS::EC2::Route, identifier: rtb-1|10.8.0.0/16, declared: &a {RouteTableId: rtb-1, DestinationCidrBlock: 10.8.0.0/16}, live: *a}
    Six: {type: AWS::EC2::Route, identifier: "rtb-1|::/0", declared: &b {RouteTableId: rtb-1, DestinationIpv6CidrBlock: "::/0"}, live: *b}
    In: {type: AWS::EC2::SecurityGroupIngress, id: sgr-1, declared: {}, live: {}}
    Out: {type: AWS::EC2::SecurityGroupEgress, id: sgr-2, declared: {}, live: {}}
    Hop: {type: AWS::EC2::TransitGatewayRoute, identifier: tgw-rtb-1|10.8.0.0/16, declared: &c {TransitGatewayRouteTableId: tgw-rtb-1, DestinationCidrBlock: 10.8.0.0/16}, live: *c}
    Link: &link
      type: AWS::EC2::TransitGatewayRouteTableAssociation
      id: tgw-attach-1_tgw-rtb-1
      identifier: tgw-rtb-1|tgw-attach-1
      declared: &d {TransitGatewayRouteTableId: tgw-rtb-1, TransitGatewayAttachmentId: tgw-attach-1}
      live: *d
    Spread: {<<: *link, type: AWS::EC2::TransitGatewayRouteTablePropagation}
    Block: {type: AWS::EC2::VPCCidrBlock, id: vpc-cidr-assoc-1, identifier: vpc-cidr-assoc-1|vpc-1, declared: &e {VpcId: vpc-1}, live: *e}
    Dhcp: {type: AWS::EC2::VPCDHCPOptionsAssociation, identifier: dopt-1|vpc-1, declared: &f {VpcId: vpc-1, DhcpOptionsId: dopt-1}, live: *f}
    Igw: {type: AWS::EC2::VPCGatewayAttachment, identifier: IGW|vpc-1, declared: &g {VpcId: vpc-1, InternetGatewayId: igw-1}, live: *g}
    Vgw: {type: AWS::EC2::VPCGatewayAttachment, identifier: VGW|vpc-1, declared: &h {VpcId: vpc-1, VpnGatewayId: vgw-1}, live: *h}
    Office: {type: AWS::EC2::VPNConnectionRoute, identifier: 10.9.0.0/16|vpn-1, declared: &i {VpnConnectionId: vpn-1, DestinationCidrBlock: 10.9.0.0/16}, live: *i}
    Disk: {type: AWS::EC2::VolumeAttachment, identifier: vol-1|i-1, declared: &j {VolumeId: vol-1, InstanceId: i-1}, live: *j}
  steps:
    - expect: []
    - resources:
        Route: {live: null}
        Spread: {live: null}
        Block: {live: null}
        Vgw: {live: null}
        In: {id: InFromOffice}
        Six: {declared: {RouteTableId: rtb-1, DestinationIpv6CidrBlock: "::0/0"}}
        Loose: {type: AWS::EC2::Route, declared: {RouteTableId: rtb-1, DestinationCidrBlock: 10.8.0.1/16}}
      expect: [deleted Route, deleted Spread, deleted Block, deleted Vgw, skipped In, skipped Six, skipped Loose]

- name: what is made by hand in a VPC is added
  covers:
    - children AWS::EC2::VPC AWS::EC2::FlowLog
    - children AWS::EC2::VPC AWS::EC2::NatGateway
    - children AWS::EC2::VPC AWS::EC2::NetworkAcl
    - children AWS::EC2::VPC AWS::EC2::RouteTable
    - children AWS::EC2::VPC AWS::EC2::SecurityGroup
    - children AWS::EC2::VPC AWS::EC2::Subnet
    - children AWS::EC2::VPC AWS::EC2::SubnetRouteTableAssociation
    - children AWS::EC2::VPC AWS::EC2::VPCEndpoint
    - children AWS::EC2::VPC AWS::EC2::VPCGatewayAttachment
    - children AWS::EC2::RouteTable AWS::EC2::Route
  setup:
    - *vpc
    - {as: subnet, call: ec2:CreateSubnet, input: {VpcId: *vpcId, CidrBlock: 10.8.0.0/24}}
    - {as: table, call: ec2:CreateRouteTable, input: *inVpc}
    - {as: igw, call: ec2:CreateInternetGateway, input: {}}
  resources:
    Vpc: {type: AWS::EC2::VPC, id: *vpcId, declared: {}, live: {}}
    Subnet: {type: AWS::EC2::Subnet, id: &subnet "${subnet.Subnet.SubnetId}", declared: {}, live: {}}
    Table: {type: AWS::EC2::RouteTable, id: &table "${table.RouteTable.RouteTableId}", declared: {}, live: {}}
  steps:
    - {record: true, expect: []}
    - calls:
        - {call: ec2:CreateFlowLogs, input: {ResourceIds: [*vpcId], ResourceType: VPC, TrafficType: ALL, LogDestinationType: s3, LogDestination: "arn:aws:s3:::logs"}}
        - {call: ec2:CreateNatGateway, input: {SubnetId: *subnet, ConnectivityType: private}}
        - *makeAcl
        - {call: ec2:CreateRouteTable, input: *inVpc}
        - {call: ec2:CreateSecurityGroup, input: {VpcId: *vpcId, GroupName: "${unique}", Description: by hand}}
        - {call: ec2:CreateSubnet, input: {VpcId: *vpcId, CidrBlock: 10.8.1.0/24}}
        - {call: ec2:AssociateRouteTable, input: {RouteTableId: *table, SubnetId: *subnet}}
        - {call: ec2:CreateVpcEndpoint, input: {VpcId: *vpcId, ServiceName: "com.amazonaws.${region}.s3"}}
        - {call: ec2:AttachInternetGateway, input: {VpcId: *vpcId, InternetGatewayId: &igw "${igw.InternetGateway.InternetGatewayId}"}}
        - {call: ec2:CreateRoute, input: {RouteTableId: *table, DestinationCidrBlock: 0.0.0.0/0, GatewayId: *igw}}
      expect:
        - added Vpc AWS::EC2::FlowLog
        - added Vpc AWS::EC2::NatGateway
        - added Vpc AWS::EC2::NetworkAcl
        - added Vpc AWS::EC2::RouteTable
        - added Vpc AWS::EC2::SecurityGroup
        - added Vpc AWS::EC2::Subnet
        - added Vpc AWS::EC2::SubnetRouteTableAssociation
        - added Vpc AWS::EC2::VPCEndpoint
        - added Vpc AWS::EC2::VPCGatewayAttachment
        - added Table AWS::EC2::Route

- name: what AWS, other accounts and other stacks put in a VPC is not added
  covers: [children AWS::EC2::VPC AWS::EC2::VPCCidrBlock, children AWS::EC2::RouteTable AWS::EC2::Route]
  empty: [ec2]
  answers:
    - call: ec2:DescribeVpcs
      output:
        Vpcs:
          - VpcId: vpc-1
            CidrBlock: 10.8.0.0/16
            CidrBlockAssociationSet:
              - {AssociationId: vpc-cidr-assoc-1, CidrBlock: 10.8.0.0/16, CidrBlockState: {State: associated}}
              - {AssociationId: vpc-cidr-assoc-2, CidrBlock: 10.9.0.0/16, CidrBlockState: {State: disassociated}}
              - {AssociationId: vpc-cidr-assoc-3, CidrBlock: 10.7.0.0/16, CidrBlockState: {State: associated}}
            Ipv6CidrBlockAssociationSet: [{AssociationId: vpc-cidr-assoc-4, Ipv6CidrBlock: "2001:db8::/56", Ipv6CidrBlockState: {State: associated}}]
    - call: ec2:DescribeSecurityGroups
      pages:
        - SecurityGroups:
            - {VpcId: vpc-1, GroupId: sg-1, GroupName: default}
            - {VpcId: vpc-1, GroupId: sg-2, GroupName: eks-cluster-sg-shop-1}
            - {VpcId: vpc-1, GroupId: sg-3, GroupName: k8s-traffic-shop, Tags: [{Key: elbv2.k8s.aws/cluster, Value: shop}]}
            - {VpcId: vpc-1, GroupId: sg-4, GroupName: guest, OwnerId: "444455556666"}
        - SecurityGroups: [{VpcId: vpc-1, GroupId: sg-0123456789abcdef5, GroupName: default-web, OwnerId: "${account}"}]
    - call: ec2:DescribeVpcEndpoints
      output:
        VpcEndpoints:
          - {VpcId: vpc-1, VpcEndpointId: vpce-1, State: Available, RequesterManaged: true}
          - {VpcId: vpc-1, VpcEndpointId: vpce-2, State: Available, Tags: [{Key: GuardDutyManaged, Value: "true"}]}
          - {VpcId: vpc-1, VpcEndpointId: vpce-3, State: Deleted}
          - {VpcId: vpc-1, VpcEndpointId: vpce-4, State: Available}
    - call: ec2:DescribeNatGateways
      output: {NatGateways: [{VpcId: vpc-1, NatGatewayId: nat-1, State: deleted}, {VpcId: vpc-1, NatGatewayId: nat-2, State: available, RouteTableId: rtb-2}]}
    - {call: ec2:DescribeSubnets, output: {Subnets: [{VpcId: vpc-1, SubnetId: subnet-1, Tags: [{Key: FMManaged, Value: "true"}]}]}}
    - {call: ec2:DescribeNetworkAcls, output: {NetworkAcls: [{VpcId: vpc-1, NetworkAclId: acl-1, IsDefault: true}]}}
    - {call: ec2:DescribeVpnGateways, output: {VpnGateways: [{VpnGatewayId: vgw-1, VpcAttachments: [{VpcId: vpc-1, State: attached}]}]}}
    - call: ec2:DescribeRouteTables
      output:
        RouteTables:
          - {VpcId: vpc-1, RouteTableId: rtb-2}
          - {VpcId: vpc-1, RouteTableId: rtb-3, Associations: [{Main: true, RouteTableAssociationId: rtbassoc-1}]}
          - VpcId: vpc-1
            RouteTableId: rtb-1
            Tags: &fsx [{Key: AmazonFSx, Value: ManagedByAmazonFSx}]
            Routes:
              - {Origin: CreateRouteTable, DestinationCidrBlock: 10.8.0.0/16, GatewayId: local}
              - {Origin: EnableVgwRoutePropagation, DestinationCidrBlock: 10.1.0.0/16, GatewayId: vgw-1}
              - {Origin: CreateRoute, DestinationPrefixListId: pl-1, GatewayId: vpce-4}
              - {Origin: CreateRoute, DestinationCidrBlock: 169.254.171.0/24, GatewayId: VpcLattice}
              - {Origin: CreateRoute, DestinationCidrBlock: 198.19.0.9/32, NetworkInterfaceId: eni-1}
              - {Origin: CreateRoute, DestinationCidrBlock: 100.68.0.0/18, NetworkInterfaceId: eni-2}
              - {Origin: CreateRoute, DestinationIpv6CidrBlock: "2001:db8::/48", GatewayId: vgw-1}
              - {Origin: CreateRoute, DestinationPrefixListId: pl-2, GatewayId: vgw-1}
  resources:
    Vpc: {type: AWS::EC2::VPC, id: vpc-1, declared: {}, live: {}}
    Table: {type: AWS::EC2::RouteTable, id: rtb-1, declared: {}, live: {Tags: *fsx}}
    Nat: {type: AWS::EC2::NatGateway, id: nat-2, declared: {}, live: {}}
  stacks:
    other:
      resources:
        Four: {type: AWS::EC2::VPCCidrBlock, id: vpc-cidr-assoc-3, declared: {VpcId: vpc-1}}
        Six: {type: AWS::EC2::VPCCidrBlock, id: vpc-cidr-assoc-4|vpc-1, declared: {VpcId: vpc-1}}
        Web: {type: AWS::EC2::SecurityGroup, id: sg-0123456789abcdef5, declared: {}}
        Search: {type: AWS::OpenSearchServerless::VpcEndpoint, id: vpce-4, declared: {}}
        Vgw: {type: AWS::EC2::VPCGatewayAttachment, declared: {VpcId: vpc-1, VpnGatewayId: vgw-1}}
        Loose: {type: AWS::EC2::Route, declared: {RouteTableId: rtb-1, DestinationCidrBlock: 100.68.0.18/18}}
        Long: {type: AWS::EC2::Route, declared: {RouteTableId: rtb-1, DestinationIpv6CidrBlock: "2001:0DB8:0::/48"}}
        Listed: {type: AWS::EC2::Route, declared: {RouteTableId: rtb-1, DestinationPrefixListId: pl-2}}
  steps:
    - expect: []
    - stacks: {other: null}
      expect:
        - potential-added Vpc AWS::EC2::VPCCidrBlock
        - potential-added Vpc AWS::EC2::VPCCidrBlock
        - potential-added Vpc AWS::EC2::SecurityGroup
        - potential-added Vpc AWS::EC2::VPCEndpoint
        - potential-added Vpc AWS::EC2::VPCGatewayAttachment
        - potential-added Table AWS::EC2::Route
        - potential-added Table AWS::EC2::Route
        - potential-added Table AWS::EC2::Route

- name: a transit gateway's attachments and route tables
  covers:
    - children AWS::EC2::TransitGateway AWS::EC2::TransitGatewayAttachment
    - children AWS::EC2::TransitGateway AWS::EC2::TransitGatewayRouteTable
  answers:
    - call: ec2:DescribeTransitGatewayAttachments
      pages:
        - TransitGatewayAttachments:
            - &attachment {TransitGatewayId: tgw-1, TransitGatewayAttachmentId: tgw-attach-1, ResourceType: vpc, ResourceOwnerId: "${account}", State: deleted}
            - {<<: *attachment, TransitGatewayAttachmentId: tgw-attach-2, State: available, ResourceType: vpn}
            - {<<: *attachment, TransitGatewayAttachmentId: tgw-attach-3, State: available, ResourceOwnerId: "444455556666"}
        - TransitGatewayAttachments: [{<<: *attachment, TransitGatewayAttachmentId: tgw-attach-4, State: available}]
    - call: ec2:DescribeTransitGatewayRouteTables
      output:
        TransitGatewayRouteTables:
          - {TransitGatewayId: tgw-1, TransitGatewayRouteTableId: tgw-rtb-1, State: available, DefaultAssociationRouteTable: true}
          - {TransitGatewayId: tgw-1, TransitGatewayRouteTableId: tgw-rtb-2, State: available, DefaultAssociationRouteTable: false}
  resources:
    Hub: {type: AWS::EC2::TransitGateway, id: tgw-1, declared: {}, live: {}}
    Spoke: {type: AWS::EC2::TransitGatewayVpcAttachment, id: tgw-attach-4, declared: {}, live: {}}
    Table: {type: AWS::EC2::TransitGatewayRouteTable, id: tgw-rtb-2, declared: {}, live: {}}
  steps:
    - expect: []
    - resources: {Spoke: null, Table: null}
      expect: [potential-added Hub AWS::EC2::TransitGatewayAttachment, potential-added Hub AWS::EC2::TransitGatewayRouteTable]

- name: only a VPC's default group is harmless when undeclared
  covers: [lookup defaultSecurityGroups]
  setup:
    - *vpc
    - {as: groups, call: ec2:DescribeSecurityGroups, input: {Filters: [{Name: vpc-id, Values: [*vpcId]}]}}
    - {as: group, call: ec2:CreateSecurityGroup, input: {VpcId: *vpcId, GroupName: "${unique}", Description: by hand}}
  resources:
    Card: {type: AWS::EC2::NetworkInterface, declared: {}, live: {GroupSet: ["${groups.SecurityGroups[0].GroupId}"]}}
  steps:
    - expect: []
    - {resources: {Card: {live: {GroupSet: ["${group.GroupId}"]}}}, expect: [potential Card.GroupSet]}

- name: default subnets and encryption by default come from the account
  covers: [lookup defaultSubnets, lookup ebsEncryptionByDefault]
  answers:
    - call: ec2:DescribeSubnets
      input: {Filters: [{Name: default-for-az, Values: ["true"]}]}
      pages: [{Subnets: [{SubnetId: subnet-0aaa1111}]}, {Subnets: [{SubnetId: subnet-0bbb2222}]}]
    - {call: ec2:GetEbsEncryptionByDefault, output: {EbsEncryptionByDefault: true}}
  resources:
    Endpoint: {type: AWS::EC2::VPCEndpoint, declared: {}, live: {SubnetIds: [subnet-0aaa1111, subnet-0bbb2222]}}
    Disk: {type: AWS::EC2::Volume, declared: {}, live: {Encrypted: true}}
  steps:
    - expect: []
    - answers:
        - {call: ec2:DescribeSubnets, output: {Subnets: [{SubnetId: subnet-0aaa1111}]}}
        - {call: ec2:GetEbsEncryptionByDefault, output: {EbsEncryptionByDefault: false}}
      expect: [potential Endpoint.SubnetIds, potential Disk.Encrypted]

- name: the zones are those with a default subnet
  covers: [lookup availabilityZones]
  answers:
    - call: ec2:DescribeAvailabilityZones
      output: {AvailabilityZones: [{ZoneName: "${region}c"}, {ZoneName: "${region}a"}, {ZoneName: "${region}b"}]}
    - {call: ec2:DescribeSubnets, output: {Subnets: [{AvailabilityZone: "${region}c"}, {AvailabilityZone: "${region}b"}]}}
  resources:
    Fleet:
      type: AWS::EC2::CapacityReservation
      id: cr-1
      declared: {AvailabilityZone: {"Fn::Select": [1, {"Fn::GetAZs": ""}]}, InstanceCount: 1}
      live: {AvailabilityZone: "${region}c", InstanceCount: 1}
  steps:
    - expect: []
    - resources: {Fleet: {live: {AvailabilityZone: "${region}c", InstanceCount: 2}}}
      expect: [declared Fleet.InstanceCount]

- name: revert replaces an ACL entry whole
  covers: [writer AWS::EC2::NetworkAclEntry CidrBlock]
  setup: [*vpc, *makeAcl, {call: ec2:CreateNetworkAclEntry, input: *entry}]
  resources:
    In: {type: AWS::EC2::NetworkAclEntry, declared: {<<: *entry, RuleAction: Deny}}
  steps:
    - calls: [{call: ec2:ReplaceNetworkAclEntry, input: {<<: *entry, RuleAction: allow, CidrBlock: 0.0.0.0/0}}]
      expect: [declared In.CidrBlock, declared In.RuleAction]
    - {revert: true, expect: []}
    - name: the ports come back with the protocol
      resources: {In: {declared: {<<: *entry, Protocol: 6, PortRange: &sshPorts {From: 22, To: 22}}}}
      answers:
        - {call: ec2:ReplaceNetworkAclEntry, input: {<<: *entry, Protocol: "6", PortRange: *sshPorts}, output: {}}
        - {call: ec2:ReplaceNetworkAclEntry, error: InvalidParameterValue}
      revert: true

- name: revert sends a Client VPN endpoint only what changed
  covers: [writer AWS::EC2::ClientVpnEndpoint ClientConnectOptions]
  empty: [ec2:GetClientVpnEndpointAuthorizationPolicy]
  resources:
    Vpn:
      type: AWS::EC2::ClientVpnEndpoint
      id: *cvpn
      declared: &vpnSettings
        ConnectionLogOptions: &vpnLogs {Enabled: true, CloudwatchLogGroup: vpn}
        DnsServers: [10.0.0.2]
        SecurityGroupIds: [sg-0a1]
        VpcId: vpc-0abc1234
  steps:
    - answers:
        - call: ec2:DescribeClientVpnEndpoints
          output:
            ClientVpnEndpoints:
              - <<: &vpnRead {<<: *vpnSettings, ClientVpnEndpointId: *cvpn, Status: {Code: available}}
                ConnectionLogOptions: {Enabled: false}
                SecurityGroupIds: [sg-0b2]
                SplitTunnel: true
      expect: [declared Vpn.ConnectionLogOptions.Enabled, declared Vpn.ConnectionLogOptions.CloudwatchLogGroup, declared Vpn.SecurityGroupIds, potential Vpn.SplitTunnel]
    - answers:
        - call: ec2:ModifyClientVpnEndpoint
          input: {ClientVpnEndpointId: *cvpn, ConnectionLogOptions: *vpnLogs, SecurityGroupIds: [sg-0a1], VpcId: vpc-0abc1234, SplitTunnel: false, DnsServers: null}
          output: {}
        - {call: ec2:ModifyClientVpnEndpoint, error: InvalidParameterValue}
      revert: true
    - answers: [{call: ec2:DescribeClientVpnEndpoints, output: {ClientVpnEndpoints: [*vpnRead]}}]
      expect: []
