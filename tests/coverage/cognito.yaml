- name: each resource is found by its identifier, so its deletion is certain
  covers:
    - identifier AWS::Cognito::IdentityPoolRoleAttachment
    - identifier AWS::Cognito::UserPoolClient
    - identifier AWS::Cognito::UserPoolDomain
    - identifier AWS::Cognito::UserPoolGroup
    - identifier AWS::Cognito::UserPoolIdentityProvider
    - identifier AWS::Cognito::UserPoolResourceServer
    - identifier AWS::Cognito::UserPoolRiskConfigurationAttachment
    - identifier AWS::Cognito::UserPoolUICustomizationAttachment
    - identifier AWS::Cognito::UserPoolUser
    - identifier AWS::Cognito::UserPoolUserToGroupAttachment
  resources:
    IdentityPoolRoleAttachment:
      type: AWS::Cognito::IdentityPoolRoleAttachment
      id: Shop-Roles-1A2B3C
      identifier: eu-west-1:0a1b
      declared: &identityPoolRoleAttachment {IdentityPoolId: "eu-west-1:0a1b"}
      live: *identityPoolRoleAttachment
    UserPoolClient:
      type: AWS::Cognito::UserPoolClient
      id: mr9u1v
      identifier: eu-west-1_Ab1|mr9u1v
      declared: &userPoolClient {UserPoolId: eu-west-1_Ab1}
      live: *userPoolClient
    UserPoolDomain:
      type: AWS::Cognito::UserPoolDomain
      id: shop
      identifier: eu-west-1_Ab1|shop
      declared: &userPoolDomain {UserPoolId: eu-west-1_Ab1}
      live: *userPoolDomain
    UserPoolGroup:
      type: AWS::Cognito::UserPoolGroup
      id: staff
      identifier: eu-west-1_Ab1|staff
      declared: &userPoolGroup {UserPoolId: eu-west-1_Ab1}
      live: *userPoolGroup
    UserPoolIdentityProvider:
      type: AWS::Cognito::UserPoolIdentityProvider
      id: Google
      identifier: eu-west-1_Ab1|Google
      declared: &userPoolIdentityProvider {UserPoolId: eu-west-1_Ab1}
      live: *userPoolIdentityProvider
    UserPoolResourceServer:
      type: AWS::Cognito::UserPoolResourceServer
      id: https://api.example.com
      identifier: eu-west-1_Ab1|https://api.example.com
      declared: &userPoolResourceServer {UserPoolId: eu-west-1_Ab1}
      live: *userPoolResourceServer
    UserPoolRiskConfigurationAttachment:
      type: AWS::Cognito::UserPoolRiskConfigurationAttachment
      id: Shop-Risk-1A2B3C
      identifier: eu-west-1_Ab1|ALL
      declared: &userPoolRiskConfigurationAttachment {UserPoolId: eu-west-1_Ab1, ClientId: ALL}
      live: *userPoolRiskConfigurationAttachment
    UserPoolUICustomizationAttachment:
      type: AWS::Cognito::UserPoolUICustomizationAttachment
      id: Shop-Look-1A2B3C
      identifier: eu-west-1_Ab1|ALL
      declared: &userPoolUICustomizationAttachment {UserPoolId: eu-west-1_Ab1, ClientId: ALL}
      live: *userPoolUICustomizationAttachment
    UserPoolUser:
      type: AWS::Cognito::UserPoolUser
      id: dana
      identifier: eu-west-1_Ab1|dana
      declared: &userPoolUser {UserPoolId: eu-west-1_Ab1}
      live: *userPoolUser
    UserPoolUserToGroupAttachment:
      type: AWS::Cognito::UserPoolUserToGroupAttachment
      id: Shop-Member-1A2B3C
      identifier: eu-west-1_Ab1|staff|dana
      declared: &userPoolUserToGroupAttachment {UserPoolId: eu-west-1_Ab1, GroupName: staff, Username: dana}
      live: *userPoolUserToGroupAttachment
  steps:
    - expect: []
    - resources:
        IdentityPoolRoleAttachment: &gone {live: null}
        UserPoolClient: *gone
        UserPoolDomain: *gone
        UserPoolGroup: *gone
        UserPoolIdentityProvider: *gone
        UserPoolResourceServer: *gone
        UserPoolRiskConfigurationAttachment: *gone
        UserPoolUICustomizationAttachment: *gone
        UserPoolUser: *gone
        UserPoolUserToGroupAttachment: *gone
      expect:
        - deleted IdentityPoolRoleAttachment
        - deleted UserPoolClient
        - deleted UserPoolDomain
        - deleted UserPoolGroup
        - deleted UserPoolIdentityProvider
        - deleted UserPoolResourceServer
        - deleted UserPoolRiskConfigurationAttachment
        - deleted UserPoolUICustomizationAttachment
        - deleted UserPoolUser
        - deleted UserPoolUserToGroupAttachment

- name: an identity pool's Sync settings are read from Cognito Sync
  covers: [supplement AWS::Cognito::IdentityPool]
  resources:
    Pool:
      type: AWS::Cognito::IdentityPool
      id: ${region}:0a1b
      live: {}
      declared:
        CognitoEvents: &events {SyncTrigger: "arn:aws:lambda:${region}:${account}:function:sync"}
        CognitoStreams: &streams {StreamName: changes, StreamingStatus: ENABLED}
  answers:
    - {call: cognito-sync:GetCognitoEvents, output: {Events: *events}}
    - {call: cognito-sync:GetIdentityPoolConfiguration, output: {CognitoStreams: *streams}}
  steps:
    - expect: []
    - answers:
        - {call: cognito-sync:GetCognitoEvents, output: {Events: {SyncTrigger: "arn:aws:lambda:${region}:${account}:function:other"}}}
        - {call: cognito-sync:GetIdentityPoolConfiguration, output: {}}
      expect: [declared Pool.CognitoEvents.SyncTrigger, declared Pool.CognitoStreams]
    - name: a trigger set by hand
      resources: {Pool: {declared: {}}}
      expect: [potential Pool.CognitoEvents]
    - name: an account that cannot use Sync
      answers: [{call: cognito-sync:GetCognitoEvents, error: NotAuthorizedException, status: 403}]
      expect: []

- name: what is made by hand in a user pool is added, and what a stack made is not
  covers:
    - children AWS::Cognito::UserPool AWS::Cognito::UserPoolClient
    - children AWS::Cognito::UserPool AWS::Cognito::UserPoolDomain
    - children AWS::Cognito::UserPool AWS::Cognito::UserPoolGroup
    - children AWS::Cognito::UserPool AWS::Cognito::UserPoolIdentityProvider
    - children AWS::Cognito::UserPool AWS::Cognito::UserPoolResourceServer
  setup:
    - {as: pool, call: cognito-idp:CreateUserPool, input: {PoolName: "${unique}"}}
    - {as: web, call: cognito-idp:CreateUserPoolClient, input: {UserPoolId: &pool "${pool.UserPool.Id}", ClientName: web}}
    - {call: cognito-idp:CreateGroup, input: {UserPoolId: *pool, GroupName: staff}}
    - {call: cognito-idp:CreateResourceServer, input: {UserPoolId: *pool, Identifier: orders, Name: Orders}}
    - call: cognito-idp:CreateIdentityProvider
      input: &google {UserPoolId: *pool, ProviderName: Google, ProviderType: Google, ProviderDetails: {client_id: shop}}
  resources:
    Pool: {type: AWS::Cognito::UserPool, id: *pool, live: {}}
  stacks:
    users:
      resources:
        Web: {type: AWS::Cognito::UserPoolClient, id: "${web.UserPoolClient.ClientId}", declared: {UserPoolId: *pool}}
        Staff: {type: AWS::Cognito::UserPoolGroup, id: staff, declared: {UserPoolId: *pool}}
        Orders: {type: AWS::Cognito::UserPoolResourceServer, id: orders, declared: {UserPoolId: *pool, Identifier: orders}}
        Google: {type: AWS::Cognito::UserPoolIdentityProvider, id: Google, declared: {UserPoolId: *pool, ProviderName: Google}}
        OtherPoolsGroup: {type: AWS::Cognito::UserPoolGroup, id: admins, declared: {UserPoolId: eu-west-1_Ab1}}
  steps:
    - {record: true, expect: []}
    - calls:
        - {call: cognito-idp:CreateUserPoolClient, input: {UserPoolId: *pool, ClientName: script}}
        - {call: cognito-idp:CreateUserPoolDomain, input: {UserPoolId: *pool, Domain: "${unique}"}}
        - {call: cognito-idp:CreateGroup, input: {UserPoolId: *pool, GroupName: admins}}
        - {call: cognito-idp:CreateIdentityProvider, input: {<<: *google, ProviderName: Facebook, ProviderType: Facebook}}
        - {call: cognito-idp:CreateResourceServer, input: {UserPoolId: *pool, Identifier: refunds, Name: Refunds}}
      models:
        - type: AWS::Cognito::UserPoolIdentityProvider
          identifier: ${pool.UserPool.Id}|Facebook
          live: {ProviderName: Facebook, ProviderType: Facebook, ProviderDetails: {client_id: shop, client_secret: made-up-secret}}
      expect:
        - added Pool AWS::Cognito::UserPoolClient
        - added Pool AWS::Cognito::UserPoolDomain
        - added Pool AWS::Cognito::UserPoolGroup
        - added Pool AWS::Cognito::UserPoolIdentityProvider
        - added Pool AWS::Cognito::UserPoolResourceServer

- name: the clients and groups that AWS makes in a user pool are its own
  covers:
    - children AWS::Cognito::UserPool AWS::Cognito::UserPoolClient
    - children AWS::Cognito::UserPool AWS::Cognito::UserPoolDomain
    - children AWS::Cognito::UserPool AWS::Cognito::UserPoolGroup
  empty: [cognito-idp]
  resources:
    Pool: {type: AWS::Cognito::UserPool, id: eu-west-1_Ab1, live: {}}
    Domain: {type: AWS::Cognito::UserPoolDomain, id: shop, identifier: eu-west-1_Ab1|shop, declared: *userPoolDomain, live: *userPoolDomain}
  answers:
    - call: cognito-idp:ListUserPoolClients
      pages:
        - UserPoolClients: [{ClientId: c1, ClientName: AmazonOpenSearchService-logs-eu-west-1-hiwdpm}]
        - UserPoolClients: [{ClientId: c2, ClientName: AWSElasticsearch-logs-eu-west-1-hiwdpm}]
    - {call: opensearch:ListDomainNames, output: {DomainNames: [{DomainName: logs}, {DomainName: search}]}}
    - call: opensearch:DescribeDomain
      input: {DomainName: logs}
      output: {DomainStatus: {DomainName: logs, CognitoOptions: {Enabled: true, UserPoolId: eu-west-1_Ab1}}}
    - {call: cognito-idp:ListGroups, output: {Groups: [{GroupName: eu-west-1_Ab1_Google}]}}
    - {call: cognito-idp:DescribeUserPool, output: {UserPool: {Domain: shop}}}
  steps:
    - expect: []
    - answers:
        - {call: opensearch:DescribeDomain, output: {DomainStatus: {DomainName: logs, CognitoOptions: {Enabled: false}}}}
        - call: cognito-idp:ListGroups
          pages: [{Groups: []}, {Groups: [{GroupName: eu-west-1_Ab1_Google, RoleArn: "arn:aws:iam::${account}:role/admin"}]}]
        - {call: cognito-idp:DescribeUserPool, output: {UserPool: {Domain: shop, CustomDomain: login.example.com}}}
        - {call: cognito-idp:ListIdentityProviders, pages: [{Providers: []}, {Providers: [{ProviderName: Google}]}]}
        - {call: cognito-idp:ListResourceServers, pages: [{ResourceServers: []}, {ResourceServers: [{Identifier: orders}]}]}
      expect:
        - potential-added Pool AWS::Cognito::UserPoolClient
        - potential-added Pool AWS::Cognito::UserPoolClient
        - potential-added Pool AWS::Cognito::UserPoolDomain
        - potential-added Pool AWS::Cognito::UserPoolGroup
        - potential-added Pool AWS::Cognito::UserPoolIdentityProvider
        - potential-added Pool AWS::Cognito::UserPoolResourceServer

- name: revert removes a Sync trigger with an empty value, and restores a declared one
  covers: [writer AWS::Cognito::IdentityPool CognitoEvents]
  empty: [cognito-sync:GetIdentityPoolConfiguration]
  resources:
    Pool: {type: AWS::Cognito::IdentityPool, id: "${region}:0a1b", live: {}}
  answers: [{call: cognito-sync:SetCognitoEvents, error: InvalidParameterException}]
  steps:
    - answers: [{call: cognito-sync:GetCognitoEvents, output: {Events: *events}}]
      expect: [potential Pool.CognitoEvents]
    - answers: [{call: cognito-sync:SetCognitoEvents, input: {Events: {SyncTrigger: ""}}, output: {}}]
      revert: true
    - answers: [{call: cognito-sync:GetCognitoEvents, output: {}}]
      expect: []
    - resources: {Pool: {declared: {CognitoEvents: *events}}}
      answers:
        - {call: cognito-sync:SetCognitoEvents, input: {Events: *events}, output: {}}
        - {call: cognito-sync:SetCognitoEvents, error: InvalidParameterException}
      revert: true
