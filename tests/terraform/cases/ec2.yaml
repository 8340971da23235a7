- name: a network is adopted, with a table's routes inline
  setup:
    - {call: ec2:CreateVpc, input: {CidrBlock: 10.0.0.0/16}, as: vpc}
    - {call: ec2:CreateSubnet, input: {VpcId: &vpc "${vpc.Vpc.VpcId}", CidrBlock: 10.0.1.0/24}, as: subnet}
    - {call: ec2:CreateInternetGateway, as: igw}
    - {call: ec2:AttachInternetGateway, input: {InternetGatewayId: &igw "${igw.InternetGateway.InternetGatewayId}", VpcId: *vpc}}
    - {call: ec2:CreateEgressOnlyInternetGateway, input: {VpcId: *vpc}, as: out}
    - {call: ec2:CreateRouteTable, input: {VpcId: *vpc}, as: table}
    - {call: ec2:CreateRoute, input: {RouteTableId: &table "${table.RouteTable.RouteTableId}", DestinationCidrBlock: 0.0.0.0/0, GatewayId: *igw}}
    - {call: ec2:AssociateRouteTable, input: {RouteTableId: *table, SubnetId: &subnet "${subnet.Subnet.SubnetId}"}, as: link}
  adopts:
    - aws_vpc ${vpc.Vpc.VpcId}
    - aws_subnet ${subnet.Subnet.SubnetId}
    - aws_internet_gateway ${igw.InternetGateway.InternetGatewayId}
    - aws_egress_only_internet_gateway ${out.EgressOnlyInternetGateway.EgressOnlyInternetGatewayId}
    - aws_route_table ${table.RouteTable.RouteTableId}
    - aws_route_table_association ${link.AssociationId}
  others:
    - unreported aws_route ${table.RouteTable.RouteTableId}_0.0.0.0/0
    - unreported aws_route ${table.RouteTable.RouteTableId}_10.0.0.0/16
  edits:
    - calls:
        - {call: ec2:ModifySubnetAttribute, input: {SubnetId: *subnet, MapPublicIpOnLaunch: {Value: true}}}
        - {call: ec2:DetachInternetGateway, input: {InternetGatewayId: *igw, VpcId: *vpc}}
        - {call: ec2:CreateRoute, input: {RouteTableId: *table, DestinationCidrBlock: 10.9.0.0/16, NatGatewayId: nat-0a1}}
        - {call: ec2:CreateTags, input: {Resources: ["${out.EgressOnlyInternetGateway.EgressOnlyInternetGatewayId}"], Tags: &tags [{Key: team, Value: web}]}}
        - {call: ec2:ModifyVpcAttribute, input: {VpcId: *vpc, EnableDnsSupport: {Value: false}}}
        - {call: ec2:ModifyVpcAttribute, input: {VpcId: *vpc, EnableDnsHostnames: {Value: true}}}
      expect:
        - drifted aws_vpc ${vpc.Vpc.VpcId} enable_dns_support
        - drifted aws_vpc ${vpc.Vpc.VpcId} enable_dns_hostnames
        - drifted aws_subnet ${subnet.Subnet.SubnetId} map_public_ip_on_launch
        - drifted aws_internet_gateway ${igw.InternetGateway.InternetGatewayId} vpc_id
        - drifted aws_egress_only_internet_gateway ${out.EgressOnlyInternetGateway.EgressOnlyInternetGatewayId} tags.team
        - drifted aws_route_table ${table.RouteTable.RouteTableId} route
    - calls:
        - {call: ec2:DisassociateRouteTable, input: {AssociationId: "${link.AssociationId}"}}
      expect: ["stateOnly aws_route_table_association ${link.AssociationId}"]

- name: a main table and a default list are AWS's, and what someone has added to them is not
  setup:
    - {call: ec2:CreateVpc, input: {CidrBlock: 10.1.0.0/16}, as: vpc}
    - {call: ec2:DescribeRouteTables, input: &inside {Filters: [{Name: vpc-id, Values: [*vpc]}]}, as: main}
    - {call: ec2:DescribeNetworkAcls, input: *inside, as: own}
    - {call: ec2:CreateRoute, input: &route {RouteTableId: "${main.RouteTables[0].RouteTableId}", DestinationCidrBlock: 0.0.0.0/0, GatewayId: igw-0a1}}
    - call: ec2:CreateNetworkAclEntry
      input: &entry {NetworkAclId: "${own.NetworkAcls[0].NetworkAclId}", RuleNumber: 90, Protocol: "-1", RuleAction: deny, Egress: false, CidrBlock: 192.0.2.0/24}
  adopts:
    - aws_route ${main.RouteTables[0].RouteTableId}_0.0.0.0/0
    - aws_network_acl_rule ${own.NetworkAcls[0].NetworkAclId}:90:-1:false
  others:
    - awsDefault aws_route_table ${main.RouteTables[0].RouteTableId}
    - awsDefault aws_network_acl ${own.NetworkAcls[0].NetworkAclId}
    - unreported aws_route ${main.RouteTables[0].RouteTableId}_10.1.0.0/16
    - unreported aws_network_acl_rule ${own.NetworkAcls[0].NetworkAclId}:100:-1:true

- name: a list is adopted with its rules inline
  setup:
    - {call: ec2:CreateVpc, input: {CidrBlock: 10.2.0.0/16}, as: vpc}
    - {call: ec2:CreateNetworkAcl, input: {VpcId: *vpc}, as: acl}
    - {call: ec2:CreateNetworkAclEntry, input: {<<: *entry, NetworkAclId: &acl "${acl.NetworkAcl.NetworkAclId}"}}
    - {call: ec2:CreateNetworkAclEntry, input: {<<: *entry, NetworkAclId: *acl, Egress: true}}
  adopts: ["aws_network_acl ${acl.NetworkAcl.NetworkAclId}"]
  edits:
    - calls: [{call: ec2:CreateNetworkAclEntry, input: {<<: *entry, NetworkAclId: *acl, RuleNumber: 10, RuleAction: allow}}]
      expect: ["drifted aws_network_acl ${acl.NetworkAcl.NetworkAclId} ingress"]

- name: the links to other networks are adopted
  setup:
    - {call: ec2:CreateVpc, input: {CidrBlock: 10.3.0.0/16}, as: vpc}
    - {call: ec2:CreateVpc, input: {CidrBlock: 10.4.0.0/16}, as: peer}
    - {call: ec2:CreateVpcPeeringConnection, input: {VpcId: *vpc, PeerVpcId: "${peer.Vpc.VpcId}"}, as: pcx}
    - {call: ec2:CreateVpnGateway, input: {Type: ipsec.1}, as: vgw}
    - {call: ec2:AttachVpnGateway, input: &attached {VpnGatewayId: "${vgw.VpnGateway.VpnGatewayId}", VpcId: *vpc}}
    - {call: ec2:CreateCustomerGateway, input: {Type: ipsec.1, BgpAsn: 65010, IpAddress: 203.0.113.7}, as: cgw}
    - call: ec2:CreateDhcpOptions
      as: dhcp
      input: {DhcpConfigurations: [{Key: domain-name, Values: [corp.example]}, {Key: domain-name-servers, Values: [10.3.0.9, 10.3.0.2]}]}
  adopts:
    - aws_vpc_peering_connection ${pcx.VpcPeeringConnection.VpcPeeringConnectionId}
    - aws_vpn_gateway ${vgw.VpnGateway.VpnGatewayId}
    - aws_customer_gateway ${cgw.CustomerGateway.CustomerGatewayId}
    - aws_vpc_dhcp_options ${dhcp.DhcpOptions.DhcpOptionsId}
  edits:
    - calls:
        - {call: ec2:DetachVpnGateway, input: *attached}
        - call: ec2:CreateTags
          input: {Resources: ["${pcx.VpcPeeringConnection.VpcPeeringConnectionId}", "${cgw.CustomerGateway.CustomerGatewayId}", "${dhcp.DhcpOptions.DhcpOptionsId}"], Tags: *tags}
      expect:
        - drifted aws_vpc_peering_connection ${pcx.VpcPeeringConnection.VpcPeeringConnectionId} tags.team
        - drifted aws_vpn_gateway ${vgw.VpnGateway.VpnGatewayId} vpc_id
        - drifted aws_customer_gateway ${cgw.CustomerGateway.CustomerGatewayId} tags.team
        - drifted aws_vpc_dhcp_options ${dhcp.DhcpOptions.DhcpOptionsId} tags.team

- name: a prefix list is adopted with its entries
  setup:
    - call: ec2:CreateManagedPrefixList
      as: list
      input: {PrefixListName: offices, AddressFamily: IPv4, MaxEntries: 5, Entries: [{Cidr: 192.0.2.0/24, Description: head office}]}
  adopts:
    - aws_ec2_managed_prefix_list ${list.PrefixList.PrefixListId}
    - aws_ec2_managed_prefix_list_entry ${list.PrefixList.PrefixListId},192.0.2.0/24
  edits:
    - calls: [{call: ec2:ModifyManagedPrefixList, input: {PrefixListId: "${list.PrefixList.PrefixListId}", CurrentVersion: 1, AddEntries: [{Cidr: 0.0.0.0/0}]}}]
      expect: ["unmanaged aws_ec2_managed_prefix_list_entry ${list.PrefixList.PrefixListId},0.0.0.0/0"]

- name: what instances use is adopted
  setup:
    - {call: ec2:CreateVolume, input: {AvailabilityZone: "${region}a", Size: 20, VolumeType: gp2}, as: disk}
    - {call: ec2:CreatePlacementGroup, input: {GroupName: brokers, Strategy: partition, PartitionCount: 3}, as: group}
    - call: ec2:CreateLaunchTemplate
      as: template
      input:
        LaunchTemplateName: workers
        LaunchTemplateData: &data
          ImageId: ami-0a1
          SecurityGroupIds: [sg-0a1]
          IamInstanceProfile: {Name: worker}
          MetadataOptions: {HttpTokens: required, HttpEndpoint: enabled}
          BlockDeviceMappings: [{DeviceName: /dev/xvda, Ebs: {VolumeSize: 30, Encrypted: true, DeleteOnTermination: false}}]
          TagSpecifications: [{ResourceType: instance, Tags: *tags}]
  adopts:
    - aws_ebs_volume ${disk.VolumeId}
    - aws_placement_group brokers
    - aws_launch_template ${template.LaunchTemplate.LaunchTemplateId}
  edits:
    - calls:
        - {call: ec2:ModifyVolume, input: {VolumeId: "${disk.VolumeId}", Size: 30}}
        - {call: ec2:CreateTags, input: {Resources: ["${group.PlacementGroup.GroupId}", &template "${template.LaunchTemplate.LaunchTemplateId}"], Tags: *tags}}
        - call: ec2:CreateLaunchTemplateVersion
          input: {LaunchTemplateId: *template, LaunchTemplateData: {<<: *data, MetadataOptions: {HttpTokens: optional, HttpEndpoint: enabled}}}
      expect:
        - drifted aws_ebs_volume ${disk.VolumeId} size
        - drifted aws_placement_group brokers tags.team
        - drifted aws_launch_template ${template.LaunchTemplate.LaunchTemplateId} tags.team
        - drifted aws_launch_template ${template.LaunchTemplate.LaunchTemplateId} metadata_options.http_tokens

- name: a provider-5.1 table with a route inline is one managed table
  setup:
    - {call: ec2:CreateVpc, input: {CidrBlock: 10.5.0.0/16}, as: vpc}
    - {call: ec2:CreateRouteTable, input: {VpcId: *vpc}, as: table}
    - {call: ec2:CreateRoute, input: {<<: *route, RouteTableId: *table}}
  state:
    - {type: aws_route_table, attributes: {id: *table, vpc_id: *vpc, route: [{cidr_block: 0.0.0.0/0, gateway_id: igw-0a1}]}}
  adopts: ["aws_route_table ${table.RouteTable.RouteTableId}"]
  others: ["unreported aws_route ${table.RouteTable.RouteTableId}_0.0.0.0/0"]
  edits:
    - calls: [{call: ec2:DeleteRoute, input: {RouteTableId: *table, DestinationCidrBlock: 0.0.0.0/0}}]
      expect: ["drifted aws_route_table ${table.RouteTable.RouteTableId} route"]

- name: separate routes, rules and attachments leave their parents' attributes stale
  setup:
    - {call: ec2:CreateVpc, input: {CidrBlock: 10.6.0.0/16}, as: vpc}
    - {call: ec2:CreateInternetGateway, as: igw}
    - {call: ec2:AttachInternetGateway, input: {InternetGatewayId: *igw, VpcId: *vpc}}
    - {call: ec2:CreateVpnGateway, input: {Type: ipsec.1}, as: vgw}
    - {call: ec2:AttachVpnGateway, input: *attached}
    - {call: ec2:CreateRouteTable, input: {VpcId: *vpc}, as: table}
    - {call: ec2:CreateRoute, input: {<<: *route, RouteTableId: *table}}
    - {call: ec2:EnableVgwRoutePropagation, input: {RouteTableId: *table, GatewayId: &vgw "${vgw.VpnGateway.VpnGatewayId}"}}
    - {call: ec2:CreateNetworkAcl, input: {VpcId: *vpc}, as: acl}
    - {call: ec2:CreateNetworkAclEntry, input: {<<: *entry, NetworkAclId: *acl, Egress: true}}
  state:
    - {type: aws_internet_gateway, attributes: {id: *igw, vpc_id: "", tags: null, tags_all: {}}}
    - {type: aws_vpn_gateway, attributes: {id: *vgw, vpc_id: null, amazon_side_asn: "64512", availability_zone: null}}
    - {type: aws_route_table, attributes: {id: *table, vpc_id: *vpc, route: [], propagating_vgws: []}}
    - type: aws_route
      attributes: {id: r-1, route_table_id: *table, destination_cidr_block: 0.0.0.0/0, destination_ipv6_cidr_block: "", gateway_id: igw-0a1, nat_gateway_id: "", network_interface_id: ""}
    - {type: aws_network_acl, attributes: {id: *acl, vpc_id: *vpc, ingress: [], egress: [], subnet_ids: []}}
    - type: aws_network_acl_rule
      attributes: {id: nacl-1, network_acl_id: *acl, rule_number: 90, egress: true, protocol: all, rule_action: deny, cidr_block: 192.0.2.0/24, from_port: 0, to_port: 65535, icmp_type: null}
  edits:
    - calls:
        - {call: ec2:ReplaceRoute, input: {RouteTableId: *table, DestinationCidrBlock: 0.0.0.0/0, NatGatewayId: nat-0a1}}
        - {call: ec2:CreateRoute, input: {<<: *route, RouteTableId: *table, DestinationCidrBlock: 10.9.0.0/16}}
        - {call: ec2:ReplaceNetworkAclEntry, input: {<<: *entry, NetworkAclId: *acl, Egress: true, RuleAction: allow}}
      expect:
        - drifted aws_route r-1 gateway_id
        - drifted aws_route r-1 nat_gateway_id
        - unmanaged aws_route ${table.RouteTable.RouteTableId}_10.9.0.0/16
        - drifted aws_network_acl_rule nacl-1 rule_action

- name: what a stack declares is not unmanaged, however it spells a route
  setup:
    - {call: ec2:CreateVpc, input: {CidrBlock: 10.7.0.0/16}, as: vpc}
    - {call: ec2:DescribeRouteTables, input: *inside, as: main}
    - {call: ec2:CreateRoute, input: {<<: *route, DestinationCidrBlock: 10.9.0.0/16}}
    - {call: ec2:AllocateAddress, input: {Domain: vpc}, as: ip}
  stacks:
    network:
      resources:
        Route: {type: AWS::EC2::Route, id: made-up, declared: {<<: *route, DestinationCidrBlock: 10.9.1.1/16}}
        Ip: {type: AWS::EC2::EIP, id: "${ip.PublicIp}", declared: {}}
  others:
    - managedElsewhere aws_route ${main.RouteTables[0].RouteTableId}_10.9.0.0/16
    - managedElsewhere aws_eip ${ip.AllocationId}

# Terraform plans an update for a value that only becomes sensitive, so this state is written.
- name: a template's user data is a variable, and is compared masked
  setup:
    - {call: ec2:CreateLaunchTemplate, input: {LaunchTemplateName: booted, LaunchTemplateData: {UserData: &script ZXhwb3J0IFRPS0VOPWh1bnRlcjI=}}, as: template}
  variables: [*script]
  adopts: ["aws_launch_template ${template.LaunchTemplate.LaunchTemplateId}"]
  state:
    - type: aws_launch_template
      attributes: {id: *template, name: booted, user_data: *script, default_version: 1, description: "", ebs_optimized: "", disable_api_stop: false, monitoring: [], credit_specification: [{cpu_credits: standard}]}
  edits:
    - calls: [{call: ec2:CreateLaunchTemplateVersion, input: {LaunchTemplateId: *template, LaunchTemplateData: {UserData: ZWNobyBoaQ==, Monitoring: {Enabled: true}}}}]
      expect:
        - drifted aws_launch_template ${template.LaunchTemplate.LaunchTemplateId} user_data
        - drifted aws_launch_template ${template.LaunchTemplate.LaunchTemplateId} monitoring
