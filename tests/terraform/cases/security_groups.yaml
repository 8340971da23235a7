- name: a group is adopted with its rules inline, and a rule that is added or removed is its drift
  setup:
    - {call: ec2:CreateVpc, input: {CidrBlock: 10.0.0.0/16}, as: vpc}
    - {call: ec2:CreateSecurityGroup, input: {GroupName: web, Description: Web servers, VpcId: "${vpc.Vpc.VpcId}"}, as: web}
    - call: ec2:AuthorizeSecurityGroupIngress
      input:
        GroupId: ${web.GroupId}
        IpPermissions:
          - {IpProtocol: tcp, FromPort: 443, ToPort: 443, IpRanges: [{CidrIp: 10.0.0.0/24}, {CidrIp: 10.0.1.0/24}]}
          - {IpProtocol: tcp, FromPort: 22, ToPort: 22, IpRanges: [{CidrIp: 10.0.9.0/24, Description: bastion}]}
          - {IpProtocol: "-1", UserIdGroupPairs: [{GroupId: "${web.GroupId}"}]}
  adopts: ["aws_security_group ${web.GroupId}"]
  edits:
    - calls:
        - call: ec2:AuthorizeSecurityGroupIngress
          input: {GroupId: "${web.GroupId}", IpPermissions: [{IpProtocol: tcp, FromPort: 22, ToPort: 22, IpRanges: [{CidrIp: 0.0.0.0/0}]}]}
      expect: ["drifted aws_security_group ${web.GroupId} ingress"]
    - calls:
        - call: ec2:RevokeSecurityGroupEgress
          input: {GroupId: "${web.GroupId}", IpPermissions: [{IpProtocol: "-1", IpRanges: [{CidrIp: 0.0.0.0/0}]}]}
      expect: ["drifted aws_security_group ${web.GroupId} egress"]

- name: a default group is AWS's, and the rules that someone has added to it are not
  setup:
    - {call: ec2:CreateVpc, input: {CidrBlock: 10.1.0.0/16}, as: vpc}
    - {call: ec2:DescribeSecurityGroups, input: {Filters: [{Name: vpc-id, Values: ["${vpc.Vpc.VpcId}"]}]}, as: own}
    - call: ec2:AuthorizeSecurityGroupIngress
      as: way_in
      input: {GroupId: "${own.SecurityGroups[0].GroupId}", IpPermissions: [{IpProtocol: tcp, FromPort: 80, ToPort: 80, IpRanges: [{CidrIp: 0.0.0.0/0}]}]}
    - call: ec2:AuthorizeSecurityGroupEgress
      as: way_out
      input: {GroupId: "${own.SecurityGroups[0].GroupId}", IpPermissions: [{IpProtocol: udp, FromPort: 53, ToPort: 53, IpRanges: [{CidrIp: 10.1.0.2/32}]}]}
  adopts:
    - aws_vpc_security_group_ingress_rule ${way_in.SecurityGroupRules[0].SecurityGroupRuleId}
    - aws_vpc_security_group_egress_rule ${way_out.SecurityGroupRules[0].SecurityGroupRuleId}
  others: ["awsDefault aws_security_group ${own.SecurityGroups[0].GroupId}"]
  edits:
    - calls:
        - call: ec2:RevokeSecurityGroupIngress
          input: {GroupId: "${own.SecurityGroups[0].GroupId}", IpPermissions: [{IpProtocol: tcp, FromPort: 80, ToPort: 80, IpRanges: [{CidrIp: 0.0.0.0/0}]}]}
      expect: ["stateOnly aws_vpc_security_group_ingress_rule ${way_in.SecurityGroupRules[0].SecurityGroupRuleId}"]

- name: one rule of the older type stands for several, and makes the group's own list a stale copy
  setup:
    - {call: ec2:CreateVpc, input: {CidrBlock: 10.2.0.0/16}, as: vpc}
    - {call: ec2:CreateSecurityGroup, input: {GroupName: db, Description: Databases, VpcId: "${vpc.Vpc.VpcId}"}, as: db}
    - call: ec2:AuthorizeSecurityGroupIngress
      input: {GroupId: "${db.GroupId}", IpPermissions: &postgres [{IpProtocol: tcp, FromPort: 5432, ToPort: 5432, IpRanges: [{CidrIp: 10.2.0.0/24}, {CidrIp: 10.2.1.0/24}]}]}
  state:
    - type: aws_security_group
      attributes: {id: "${db.GroupId}", name: db, ingress: [], egress: [{protocol: "-1", from_port: 0, to_port: 0, cidr_blocks: [0.0.0.0/0], self: false, description: ""}]}
    - type: aws_security_group_rule
      attributes: {id: sgrule-1, type: ingress, security_group_id: "${db.GroupId}", protocol: tcp, from_port: 5432, to_port: 5432, cidr_blocks: [10.2.0.0/24, 10.2.1.0/24], ipv6_cidr_blocks: null, self: false, source_security_group_id: null, description: null}
  edits:
    - calls:
        - call: ec2:AuthorizeSecurityGroupIngress
          as: added
          input: {GroupId: "${db.GroupId}", IpPermissions: [{IpProtocol: tcp, FromPort: 22, ToPort: 22, IpRanges: [{CidrIp: 0.0.0.0/0}]}]}
        - call: ec2:RevokeSecurityGroupIngress
          input: {GroupId: "${db.GroupId}", IpPermissions: *postgres}
      expect:
        - unmanaged aws_vpc_security_group_ingress_rule ${added.SecurityGroupRules[0].SecurityGroupRuleId}
        - stateOnly aws_vpc_security_group_ingress_rule ${db.GroupId}_ingress_tcp_5432_5432_10.2.1.0/24
        - stateOnly aws_vpc_security_group_ingress_rule ${db.GroupId}_ingress_tcp_5432_5432_10.2.0.0/24
