- name: Firewall Manager fills in resource types and its own settings
  resources:
    Shield:
      type: AWS::FMS::Policy
      declared: {ResourceTypeList: [AWS::EC2::EIP, AWS::ElasticLoadBalancing::LoadBalancer], SecurityServicePolicyData: {ManagedServiceData: '{"type":"SHIELD_ADVANCED"}'}}
      live:
        ResourceType: ResourceTypeList
        ResourceTypeList: [AWS::ElasticLoadBalancing::LoadBalancer, AWS::EC2::EIP]
        SecurityServicePolicyData: {ManagedServiceData: '{"type":"SHIELD_ADVANCED","automaticResponseConfiguration":{"automaticResponseStatus":"IGNORED","automaticResponseAction":null},"overrideCustomerWebaclClassic":false}'}
    Exempt:
      type: AWS::FMS::Policy
      declared: {ResourceType: AWS::EC2::VPC}
      live: {ResourceType: AWS::EC2::VPC, ResourceTypeList: [AWS::EC2::VPC], ExcludeMap: {ACCOUNT: ["444455556666"]}}
  expect: [potential Exempt.ExcludeMap high]
