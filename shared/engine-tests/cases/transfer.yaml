- name: a server in a VPC gains an endpoint, and does not return its groups
  resources:
    Server:
      type: AWS::Transfer::Server
      declared: {EndpointType: VPC, EndpointDetails: {VpcId: vpc-1, SecurityGroupIds: [sg-1]}}
      live: {EndpointType: VPC, EndpointDetails: {VpcId: vpc-1, VpcEndpointId: vpce-1}, Protocols: [SFTP]}
  expect: []

- name: a protocol that nobody declared is reported
  resources:
    Server:
      type: AWS::Transfer::Server
      declared: {EndpointType: VPC, EndpointDetails: {VpcId: vpc-1, SecurityGroupIds: [sg-1]}}
      live: {EndpointType: VPC, EndpointDetails: {VpcId: vpc-1}, Protocols: [SFTP, FTP]}
  expect: [potential Server.Protocols high]

- name: a connector's egress follows its configuration
  resources:
    Public:
      type: AWS::Transfer::Connector
      declared: {}
      live: {EgressType: SERVICE_MANAGED, SecurityPolicyName: TransferSFTPConnectorSecurityPolicy-2024-03}
    Weakened:
      type: AWS::Transfer::Connector
      declared: {EgressConfig: {VpcLattice: {PortNumber: 22}}}
      live: {EgressConfig: {VpcLattice: {PortNumber: 22}}, EgressType: VPC_LATTICE, SecurityPolicyName: TransferSFTPConnectorSecurityPolicy-2023-07}
  expect: [potential Weakened.SecurityPolicyName high]
