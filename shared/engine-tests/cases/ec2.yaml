- name: a rule added to an empty list is drift
  resources:
    Group:
      type: AWS::EC2::SecurityGroup
      id: sg-0abc1234
      declared: {SecurityGroupIngress: []}
      live: {SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}], GroupId: sg-0abc1234}
  expect: [declared Group.SecurityGroupIngress medium]

- name: open ingress added to an empty list is high
  resources:
    Group:
      type: AWS::EC2::SecurityGroup
      id: sg-0abc1234
      declared: {SecurityGroupIngress: []}
      live: {SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 22, ToPort: 22, CidrIp: "198.51.100.0/24"}], GroupId: sg-0abc1234}
  expect: [declared Group.SecurityGroupIngress high]

- name: open IPv6 ingress on a group that declares none is high
  resources:
    Group:
      type: AWS::EC2::SecurityGroup
      id: sg-0abc1234
      declared: {}
      live: {GroupId: sg-0abc1234, SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 22, ToPort: 22, CidrIpv6: "::/0"}]}
  expect: [potential Group.SecurityGroupIngress high]

- name: a private rule beside an untouched open one is medium
  resources:
    Group:
      type: AWS::EC2::SecurityGroup
      id: sg-0abc1234
      declared: {SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: "0.0.0.0/0"}]}
      live: {SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}, {IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: "0.0.0.0/0"}], GroupId: sg-0abc1234}
  expect: [declared Group.SecurityGroupIngress medium]

- name: widening the ports of an open rule is high
  resources:
    Group:
      type: AWS::EC2::SecurityGroup
      id: sg-0abc1234
      declared: {SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: "0.0.0.0/0"}]}
      live: {SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 443, ToPort: 9000, CidrIp: "0.0.0.0/0"}], GroupId: sg-0abc1234}
  expect: [declared Group.SecurityGroupIngress.0.ToPort high]

- name: a standalone rule is accounted for
  resources:
    Group:
      type: AWS::EC2::SecurityGroup
      id: sg-0abc1234
      declared: {SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: "0.0.0.0/0"}]}
      live: {SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}, {IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: "0.0.0.0/0"}], GroupId: sg-0abc1234}
    Db:
      type: AWS::EC2::SecurityGroupIngress
      declared: {GroupId: sg-0abc1234, IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}
      live: {GroupId: sg-0abc1234, IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}
  expect: []

- name: a rogue rule shows beside a standalone one
  resources:
    Group:
      type: AWS::EC2::SecurityGroup
      id: sg-0abc1234
      declared: {SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: "0.0.0.0/0"}]}
      live: {SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}, {IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: "0.0.0.0/0"}, {IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "0.0.0.0/0"}], GroupId: sg-0abc1234}
    Db:
      type: AWS::EC2::SecurityGroupIngress
      declared: {GroupId: sg-0abc1234, IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}
      live: {GroupId: sg-0abc1234, IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}
  expect: [declared Group.SecurityGroupIngress high]

- name: a standalone rule of another group explains nothing
  resources:
    Group:
      type: AWS::EC2::SecurityGroup
      id: sg-0abc1234
      declared: {}
      live: {GroupId: sg-0abc1234, SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}]}
    Db:
      type: AWS::EC2::SecurityGroupIngress
      declared: {GroupId: sg-0def5678, IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}
      live: {GroupId: sg-0def5678, IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}
  expect: [potential Group.SecurityGroupIngress medium]

- name: a standalone rule with an unknown source accounts for one rule only
  resources:
    Group:
      type: AWS::EC2::SecurityGroup
      id: sg-0abc1234
      declared: {}
      live: {GroupId: sg-0abc1234, SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}, {IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.9.0.0/16"}]}
    Db:
      type: AWS::EC2::SecurityGroupIngress
      declared: {GroupId: sg-0abc1234, IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: {"Fn::ImportValue": OfficeRange}}
      live: {GroupId: sg-0abc1234, IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}
  expect: [potential Group.SecurityGroupIngress medium]

- name: standalone rules come back with protocol names, owners and no ports
  resources:
    Group:
      type: AWS::EC2::SecurityGroup
      id: sg-0abc1234
      declared: {}
      live: {GroupId: sg-0abc1234, SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}, {IpProtocol: "-1", FromPort: -1, ToPort: -1, SourceSecurityGroupId: sg-0abc1234, SourceSecurityGroupOwnerId: "111122223333"}]}
    Db:
      type: AWS::EC2::SecurityGroupIngress
      declared: {GroupId: sg-0abc1234, IpProtocol: "6", FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}
      live: {GroupId: sg-0abc1234, IpProtocol: "6", FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}
    Self:
      type: AWS::EC2::SecurityGroupIngress
      declared: {GroupId: sg-0abc1234, IpProtocol: "-1", FromPort: 0, ToPort: 65535, SourceSecurityGroupId: sg-0abc1234}
      live: {GroupId: sg-0abc1234, IpProtocol: "-1", FromPort: 0, ToPort: 65535, SourceSecurityGroupId: sg-0abc1234}
  expect: []

- name: a standalone rule finds a group whose physical id is its name
  resources:
    Group:
      type: AWS::EC2::SecurityGroup
      id: shop-web
      declared: {}
      live: {GroupId: sg-0abc1234, SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}]}
    Db:
      type: AWS::EC2::SecurityGroupIngress
      declared: {GroupId: sg-0abc1234, IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}
      live: {GroupId: sg-0abc1234, IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}
  expect: []

- name: a group allows all traffic out by default
  resources:
    Group:
      type: AWS::EC2::SecurityGroup
      id: sg-0abc1234
      declared: {}
      live: {GroupId: sg-0abc1234, SecurityGroupEgress: [{IpProtocol: "-1", FromPort: -1, ToPort: -1, CidrIp: "0.0.0.0/0"}]}
  expect: []

- name: a standalone egress rule replaces the default
  resources:
    Group:
      type: AWS::EC2::SecurityGroup
      id: sg-0abc1234
      declared: {}
      live: {GroupId: sg-0abc1234, SecurityGroupEgress: [{IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}]}
    Out:
      type: AWS::EC2::SecurityGroupEgress
      declared: {GroupId: sg-0abc1234, IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}
      live: {GroupId: sg-0abc1234, IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}
  expect: []

- name: the default egress rule is reported once a standalone rule has replaced it
  resources:
    Group:
      type: AWS::EC2::SecurityGroup
      id: sg-0abc1234
      declared: {}
      live: {GroupId: sg-0abc1234, SecurityGroupEgress: [{IpProtocol: "-1", FromPort: -1, ToPort: -1, CidrIp: "0.0.0.0/0"}, {IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}]}
    Other:
      type: AWS::EC2::SecurityGroup
      id: sg-0def5678
      declared: {}
      live: {GroupId: sg-0def5678, SecurityGroupEgress: [{IpProtocol: "-1", FromPort: -1, ToPort: -1, CidrIp: "0.0.0.0/0"}]}
    Out:
      type: AWS::EC2::SecurityGroupEgress
      declared: {GroupId: sg-0abc1234, IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}
      live: {GroupId: sg-0abc1234, IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}
  expect: [potential Group.SecurityGroupEgress medium]

- name: an egress rule beside the default is reported
  resources:
    Group:
      type: AWS::EC2::SecurityGroup
      id: sg-0abc1234
      declared: {}
      live: {GroupId: sg-0abc1234, SecurityGroupEgress: [{IpProtocol: "-1", FromPort: -1, ToPort: -1, CidrIp: "0.0.0.0/0"}, {IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: "10.8.0.0/16"}]}
  expect: [potential Group.SecurityGroupEgress medium]

- name: the root volume and a declared attachment are harmless
  resources:
    Host:
      type: AWS::EC2::Instance
      declared: {}
      live: {BlockDeviceMappings: [{DeviceName: /dev/xvda, Ebs: {VolumeType: gp3, Iops: 3000, VolumeSize: 30, DeleteOnTermination: true}}, {DeviceName: /dev/sdh, Ebs: {VolumeType: gp3, Iops: 3000, VolumeSize: 30, DeleteOnTermination: false}}], Volumes: [{Device: /dev/xvda, VolumeId: vol-0aaa1111}, {Device: /dev/sdh, VolumeId: vol-0bbb2222}]}
    Data:
      type: AWS::EC2::VolumeAttachment
      declared: {Device: /dev/sdh, VolumeId: vol-0bbb2222, InstanceId: host}
      live: {Device: /dev/sdh, VolumeId: vol-0bbb2222, InstanceId: host}
  expect: []

- name: a volume attached by hand is reported
  resources:
    Host:
      type: AWS::EC2::Instance
      declared: {}
      live: {BlockDeviceMappings: [{DeviceName: /dev/xvda, Ebs: {VolumeType: gp3, Iops: 3000, VolumeSize: 30, DeleteOnTermination: true}}, {DeviceName: /dev/sdh, Ebs: {VolumeType: gp3, Iops: 3000, VolumeSize: 30, DeleteOnTermination: false}}], Volumes: [{Device: /dev/xvda, VolumeId: vol-0aaa1111}, {Device: /dev/sdh, VolumeId: vol-0bbb2222}]}
  expect: [potential Host.Volumes medium]

- name: an instance store mapping is not in the read
  resources:
    Host:
      type: AWS::EC2::Instance
      declared: {BlockDeviceMappings: [{DeviceName: /dev/sdb, VirtualName: ephemeral0}, {DeviceName: /dev/sdh, Ebs: {VolumeSize: 30}}]}
      live: {BlockDeviceMappings: [{DeviceName: /dev/xvda, Ebs: {VolumeType: gp3, Iops: 3000, VolumeSize: 30, DeleteOnTermination: true}}, {DeviceName: /dev/sdh, Ebs: {VolumeType: gp3, Iops: 3000, VolumeSize: 30, DeleteOnTermination: false}}], Volumes: [{Device: /dev/xvda, VolumeId: vol-0aaa1111}, {Device: /dev/sdh, VolumeId: vol-0bbb2222}]}
  expect: []

- name: a resized mapping is drift
  resources:
    Host:
      type: AWS::EC2::Instance
      declared: {BlockDeviceMappings: [{DeviceName: /dev/sdh, Ebs: {VolumeSize: 20}}]}
      live: {BlockDeviceMappings: [{DeviceName: /dev/xvda, Ebs: {VolumeType: gp3, Iops: 3000, VolumeSize: 30, DeleteOnTermination: true}}, {DeviceName: /dev/sdh, Ebs: {VolumeType: gp3, Iops: 3000, VolumeSize: 30, DeleteOnTermination: false}}], Volumes: [{Device: /dev/xvda, VolumeId: vol-0aaa1111}, {Device: /dev/sdh, VolumeId: vol-0bbb2222}]}
  expect: [declared Host.BlockDeviceMappings.0.Ebs.VolumeSize medium]

- name: unlimited credits are the default for T3 and not for T2
  resources:
    New:
      type: AWS::EC2::Instance
      declared: {InstanceType: t3.small}
      live: {InstanceType: t3.small, CreditSpecification: {CPUCredits: unlimited}}
    Old:
      type: AWS::EC2::Instance
      declared: {InstanceType: t2.small}
      live: {InstanceType: t2.small, CreditSpecification: {CPUCredits: unlimited}}
  expect: [potential Old.CreditSpecification medium]

- name: allowing IMDSv1 again is high
  resources:
    Host:
      type: AWS::EC2::Instance
      declared: {MetadataOptions: {HttpTokens: required}}
      live: {MetadataOptions: {HttpTokens: optional}}
  expect: [declared Host.MetadataOptions.HttpTokens high]

- name: an instance takes what its launch template sets, and no more
  resources:
    Host:
      type: AWS::EC2::Instance
      declared: {LaunchTemplate: {LaunchTemplateId: lt-0abc1234, Version: "1"}}
      live: {LaunchTemplate: {LaunchTemplateId: lt-0abc1234, Version: "1"}, InstanceType: m6i.large, Monitoring: true, IamInstanceProfile: shop-web}
    Other:
      type: AWS::EC2::Instance
      declared: {LaunchTemplate: {LaunchTemplateId: lt-0abc1234, Version: "1"}}
      live: {LaunchTemplate: {LaunchTemplateId: lt-0abc1234, Version: "1"}, IamInstanceProfile: admin}
    Template:
      type: AWS::EC2::LaunchTemplate
      id: lt-0abc1234
      declared: {LaunchTemplateData: {Monitoring: {Enabled: true}, IamInstanceProfile: {Name: shop-web}}}
      live: {LaunchTemplateData: {Monitoring: {Enabled: true}, IamInstanceProfile: {Name: shop-web}}}
  expect: [potential Other.IamInstanceProfile high]

- name: an instance has its interface's groups
  resources:
    Host:
      type: AWS::EC2::Instance
      declared: {NetworkInterfaces: [{DeviceIndex: "0", GroupSet: [sg-0abc1234]}]}
      live: {NetworkInterfaces: [{DeviceIndex: "0", GroupSet: [sg-0abc1234]}], SecurityGroupIds: [sg-0abc1234]}
    Other:
      type: AWS::EC2::Instance
      declared: {NetworkInterfaces: [{DeviceIndex: "0", GroupSet: [sg-0abc1234]}]}
      live: {NetworkInterfaces: [{DeviceIndex: "0", GroupSet: [sg-0abc1234]}], SecurityGroupIds: [sg-0abc1234, sg-0def5678]}
  expect: [potential Other.SecurityGroupIds high]

- name: an attachment accounts for an interface of its own instance
  resources:
    Host:
      type: AWS::EC2::Instance
      declared: {NetworkInterfaces: [{DeviceIndex: "0", GroupSet: [sg-0abc1234]}]}
      live: {NetworkInterfaces: [{DeviceIndex: "0", GroupSet: [sg-0abc1234]}, {DeviceIndex: "1", NetworkInterfaceId: eni-0abc1234, PrivateIpAddress: "10.8.0.9", AssociatePublicIpAddress: false, DeleteOnTermination: false, SubnetId: subnet-0abc1234}]}
    Other:
      type: AWS::EC2::Instance
      declared: {NetworkInterfaces: [{DeviceIndex: "0", GroupSet: [sg-0abc1234]}]}
      live: {NetworkInterfaces: [{DeviceIndex: "0", GroupSet: [sg-0abc1234]}, {DeviceIndex: "1", NetworkInterfaceId: eni-0abc1234, PrivateIpAddress: "10.8.0.9", AssociatePublicIpAddress: false, DeleteOnTermination: false, SubnetId: subnet-0abc1234}]}
    Link:
      type: AWS::EC2::NetworkInterfaceAttachment
      declared: {DeviceIndex: "1", NetworkInterfaceId: eni-0abc1234, InstanceId: host}
      live: {DeviceIndex: "1", NetworkInterfaceId: eni-0abc1234, InstanceId: host}
  expect: [declared Other.NetworkInterfaces medium]

- name: the IOPS of a gp2 volume follow its size
  resources:
    Big:
      type: AWS::EC2::Volume
      declared: {Size: 200}
      live: {Size: 200, VolumeType: gp2, Iops: 600}
    Fast:
      type: AWS::EC2::Volume
      declared: {Size: 200, VolumeType: gp3}
      live: {Size: 200, VolumeType: gp3, Iops: 6000}
  expect: [potential Fast.Iops medium]

- name: encryption by default overrides the template
  resources:
    Disk:
      type: AWS::EC2::Volume
      declared: {Encrypted: false}
      live: {Encrypted: true}
  lookups: {ebsEncryptionByDefault: true}
  expect: []

- name: an encrypted volume is unexpected without that setting
  resources:
    Disk:
      type: AWS::EC2::Volume
      declared: {}
      live: {Encrypted: true}
  lookups: {ebsEncryptionByDefault: false}
  expect: [potential Disk.Encrypted medium]

- name: secondary addresses are harmless only when asked for
  resources:
    Asked:
      type: AWS::EC2::NetworkInterface
      declared: {SecondaryPrivateIpAddressCount: 1}
      live: {SecondaryPrivateIpAddressCount: 1, PrivateIpAddresses: [{PrivateIpAddress: "10.8.0.4", Primary: true}, {PrivateIpAddress: "10.8.0.5", Primary: false}]}
    Plain:
      type: AWS::EC2::NetworkInterface
      declared: {}
      live: {PrivateIpAddresses: [{PrivateIpAddress: "10.8.0.4", Primary: true}, {PrivateIpAddress: "10.8.0.5", Primary: false}]}
  expect: [potential Plain.PrivateIpAddresses medium]

- name: only a VPC's default group is an interface's default
  resources:
    Plain:
      type: AWS::EC2::NetworkInterface
      declared: {}
      live: {GroupSet: [sg-0abc1234]}
    Swapped:
      type: AWS::EC2::NetworkInterface
      declared: {}
      live: {GroupSet: [sg-0def5678]}
  lookups: {defaultSecurityGroups: [sg-0abc1234]}
  expect: [potential Swapped.GroupSet high]

- name: an association accounts for an address's instance
  resources:
    Ip:
      type: AWS::EC2::EIP
      declared: {}
      live: {AllocationId: eipalloc-0aaa1111, InstanceId: i-0abc1234}
    Spare:
      type: AWS::EC2::EIP
      declared: {}
      live: {AllocationId: eipalloc-0bbb2222, InstanceId: i-0abc1234}
    Link:
      type: AWS::EC2::EIPAssociation
      declared: {AllocationId: eipalloc-0aaa1111, InstanceId: i-0abc1234}
      live: {AllocationId: eipalloc-0aaa1111, InstanceId: i-0abc1234}
  expect: [potential Spare.InstanceId medium]

- name: a standalone block accounts for the IPv6 range of its subnet
  resources:
    Dual:
      type: AWS::EC2::Subnet
      declared: {}
      live: {Ipv6CidrBlock: "2001:db8:0:1::/64"}
    Plain:
      type: AWS::EC2::Subnet
      declared: {}
      live: {Ipv6CidrBlock: "2001:db8:0:1::/64"}
    Block:
      type: AWS::EC2::SubnetCidrBlock
      declared: {Ipv6CidrBlock: "2001:db8:0:1::/64", SubnetId: dual}
      live: {Ipv6CidrBlock: "2001:db8:0:1::/64", SubnetId: dual}
  expect: [potential Plain.Ipv6CidrBlock medium]

- name: an endpoint allows everything by default
  resources:
    Plain:
      type: AWS::EC2::VPCEndpoint
      declared: {}
      live: {PolicyDocument: {Version: "2008-10-17", Statement: [{Effect: Allow, Principal: "*", Action: "*", Resource: "*"}]}}
    Edited:
      type: AWS::EC2::VPCEndpoint
      declared: {}
      live: {PolicyDocument: {Version: "2008-10-17", Statement: [{Effect: Allow, Principal: "*", Action: "s3:GetObject", Resource: "*"}]}}
  expect: [potential Edited.PolicyDocument high]

- name: an endpoint service is also offered in its own region
  resources:
    Same:
      type: AWS::EC2::VPCEndpointService
      declared: {SupportedRegions: [eu-west-2]}
      live: {SupportedRegions: [eu-west-1, eu-west-2]}
    Wider:
      type: AWS::EC2::VPCEndpointService
      declared: {SupportedRegions: [eu-west-2]}
      live: {SupportedRegions: [eu-west-1, eu-west-2, us-west-2]}
  expect: [declared Wider.SupportedRegions medium]

- name: a VPN has a second tunnel with default options
  resources:
    Plain:
      type: AWS::EC2::VPNConnection
      declared: {VpnTunnelOptionsSpecifications: [{TunnelInsideCidr: "169.254.20.0/30"}]}
      live: {VpnTunnelOptionsSpecifications: [{TunnelInsideCidr: "169.254.77.4/30"}, {TunnelInsideCidr: "169.254.20.0/30"}]}
    Edited:
      type: AWS::EC2::VPNConnection
      declared: {}
      live: {VpnTunnelOptionsSpecifications: [{TunnelInsideCidr: "169.254.20.0/30"}, {TunnelInsideCidr: "169.254.77.4/30", DPDTimeoutSeconds: 90}]}
  expect: [potential Edited.VpnTunnelOptionsSpecifications medium]

- name: a Verified Access policy starts enabled, and DNS is not mirrored unless asked for
  resources:
    Fresh: {type: AWS::EC2::VerifiedAccessGroup, declared: &policy {PolicyDocument: "permit(principal, action, resource);"}, live: {PolicyDocument: "permit(principal, action, resource);\n", PolicyEnabled: true}}
    Lifted: {type: AWS::EC2::VerifiedAccessGroup, declared: *policy, live: {PolicyDocument: "permit(principal, action, resource);", PolicyEnabled: false}}
    Tracking: {type: AWS::EC2::IPAMPrefixListResolverTarget, declared: {TrackLatestVersion: true}, live: {TrackLatestVersion: true, DesiredVersion: 7}}
    Plain: {type: AWS::EC2::TrafficMirrorFilter, declared: {}, live: {NetworkServices: []}}
    Mirror: {type: AWS::EC2::TrafficMirrorFilter, declared: {}, live: {NetworkServices: [amazon-dns]}}
  expect: [potential Lifted.PolicyEnabled high, potential Mirror.NetworkServices medium]

- name: a rule that is declared twice is stored once, with either description
  resources:
    Group:
      type: AWS::EC2::SecurityGroup
      declared:
        SecurityGroupIngress: &twice
          - {IpProtocol: tcp, FromPort: 80, ToPort: 80, CidrIp: 10.0.0.0/8, Description: first}
          - {IpProtocol: tcp, FromPort: "80", ToPort: "80", CidrIp: 10.0.0.0/8, Description: second}
        SecurityGroupEgress: *twice
      live:
        SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 80, ToPort: 80, CidrIp: 10.0.0.0/8, Description: first}]
        SecurityGroupEgress: [{IpProtocol: tcp, FromPort: 80, ToPort: 80, CidrIp: 10.0.0.0/8, Description: second}]
    Emptied:
      type: AWS::EC2::SecurityGroup
      declared: {SecurityGroupIngress: *twice}
      live: {SecurityGroupIngress: []}
    Instance:
      type: AWS::EC2::Instance
      declared: {SecurityGroupIds: [sg-1, sg-1]}
      live: {SecurityGroupIds: [sg-1]}
    Role:
      type: AWS::IAM::Role
      declared: {ManagedPolicyArns: [arn:aws:iam::aws:policy/ReadOnlyAccess, arn:aws:iam::aws:policy/ReadOnlyAccess]}
      live: {ManagedPolicyArns: [arn:aws:iam::aws:policy/ReadOnlyAccess]}
  expect: [declared Emptied.SecurityGroupIngress medium]

- name: a peer's owner need not be returned, and another owner is drift
  resources:
    Rule:
      type: AWS::EC2::SecurityGroupIngress
      declared: &peer {IpProtocol: tcp, SourceSecurityGroupId: sg-2, SourceSecurityGroupOwnerId: "444455556666"}
      live: {IpProtocol: tcp, SourceSecurityGroupId: sg-2}
    Group:
      type: AWS::EC2::SecurityGroup
      declared: {SecurityGroupIngress: [*peer]}
      live: {SecurityGroupIngress: [{IpProtocol: tcp, SourceSecurityGroupId: sg-2}]}
    Swapped:
      type: AWS::EC2::SecurityGroupIngress
      declared: *peer
      live: {IpProtocol: tcp, SourceSecurityGroupId: sg-2, SourceSecurityGroupOwnerId: "999999999999"}
  expect: [declared Swapped.SourceSecurityGroupOwnerId medium]
