- name: a user pool is adopted with all that is under it
  setup:
    - call: cognito-idp:CreateUserPool
      as: pool
      input:
        PoolName: customers
        UsernameAttributes: [email]
        UserPoolTags: {team: web}
        Policies: {PasswordPolicy: &passwords {MinimumLength: 12, RequireNumbers: true, TemporaryPasswordValidityDays: 7}}
        Schema: [{Name: tenant, AttributeDataType: String, Mutable: true, StringAttributeConstraints: {MinLength: "1", MaxLength: "64"}}]
    - call: cognito-idp:CreateUserPoolClient
      as: client
      input: {UserPoolId: &pool "${pool.UserPool.Id}", ClientName: web, GenerateSecret: true, CallbackURLs: ["https://example.com/back"], ExplicitAuthFlows: [ALLOW_USER_SRP_AUTH]}
    - {call: cognito-idp:CreateUserPoolDomain, input: {UserPoolId: *pool, Domain: customers}}
    - {call: cognito-idp:CreateGroup, input: {UserPoolId: *pool, GroupName: staff, Precedence: 1}}
    - {call: cognito-idp:CreateGroup, input: {UserPoolId: *pool, GroupName: "${pool.UserPool.Id}_corp"}}
    - {call: cognito-idp:CreateResourceServer, input: &server {UserPoolId: *pool, Identifier: orders, Name: Orders, Scopes: [{ScopeName: read, ScopeDescription: Reads}]}}
    - call: cognito-idp:CreateIdentityProvider
      input: {UserPoolId: *pool, ProviderName: corp, ProviderType: SAML, ProviderDetails: {MetadataURL: "https://example.com/saml"}, AttributeMapping: {email: mail}}
  adopts:
    - aws_cognito_user_pool ${pool.UserPool.Id}
    - aws_cognito_user_pool_client ${client.UserPoolClient.ClientId}
    - aws_cognito_user_pool_domain customers
    - aws_cognito_user_group ${pool.UserPool.Id}/staff
    - aws_cognito_resource_server ${pool.UserPool.Id}|orders
    - aws_cognito_identity_provider ${pool.UserPool.Id}:corp
  others: ["awsDefault aws_cognito_user_group ${pool.UserPool.Id}/${pool.UserPool.Id}_corp"]
  edits:
    - calls:
        - {call: cognito-idp:UpdateUserPool, input: {UserPoolId: *pool, Policies: {PasswordPolicy: {<<: *passwords, MinimumLength: 6}}}}
        - {call: cognito-idp:AddCustomAttributes, input: {UserPoolId: *pool, CustomAttributes: [{Name: role, AttributeDataType: String}]}}
        - {call: cognito-idp:UpdateUserPoolClient, input: {UserPoolId: *pool, ClientId: "${client.UserPoolClient.ClientId}", CallbackURLs: ["https://example.org/back"]}}
        - {call: cognito-idp:DeleteGroup, input: {UserPoolId: *pool, GroupName: staff}}
        - {call: cognito-idp:CreateGroup, input: {UserPoolId: *pool, GroupName: staff, Precedence: 1, RoleArn: &admin "arn:aws:iam::${account}:role/admin"}}
        - {call: cognito-idp:UpdateResourceServer, input: {<<: *server, Name: Sales}}
        - {call: cognito-idp:UpdateIdentityProvider, input: {UserPoolId: *pool, ProviderName: corp, ProviderDetails: {MetadataURL: "https://example.org/saml"}}}
      expect:
        - drifted aws_cognito_user_pool ${pool.UserPool.Id} password_policy.minimum_length
        - drifted aws_cognito_user_pool ${pool.UserPool.Id} schema
        - drifted aws_cognito_user_pool_client ${client.UserPoolClient.ClientId} callback_urls
        - drifted aws_cognito_user_group ${pool.UserPool.Id}/staff role_arn
        - drifted aws_cognito_resource_server ${pool.UserPool.Id}|orders name
        - drifted aws_cognito_identity_provider ${pool.UserPool.Id}:corp provider_details.MetadataURL

- name: a provider's secret is a variable, and a state may name a standard attribute
  setup:
    - {call: cognito-idp:CreateUserPool, input: {PoolName: partners, Schema: [{Name: tenant, AttributeDataType: String}]}, as: pool}
    - call: cognito-idp:CreateIdentityProvider
      input: {UserPoolId: *pool, ProviderName: Google, ProviderType: Google, ProviderDetails: &details {client_id: web, client_secret: only-we-know, authorize_scopes: email}}
    - {call: cognito-idp:CreateUserPoolClient, input: {UserPoolId: *pool, ClientName: app, AccessTokenValidity: 30, TokenValidityUnits: {AccessToken: minutes}}, as: client}
  adopts: ["aws_cognito_identity_provider ${pool.UserPool.Id}:Google", "aws_cognito_user_pool_client ${client.UserPoolClient.ClientId}"]
  variables: [only-we-know]
  state:
    - type: aws_cognito_user_pool
      attributes: {id: *pool, name: partners, schema: [{name: tenant, attribute_data_type: String}, {name: email, attribute_data_type: String, mutable: true}]}
    - type: aws_cognito_identity_provider
      attributes: {id: "${pool.UserPool.Id}:Google", user_pool_id: *pool, provider_name: Google, provider_type: Google, provider_details: *details}
    - type: aws_cognito_user_pool_client
      attributes:
        {id: "${client.UserPoolClient.ClientId}", user_pool_id: *pool, name: app, access_token_validity: 30, generate_secret: null,
         token_validity_units: [{access_token: minutes, id_token: null, refresh_token: null}]}
  edits:
    - calls: [{call: cognito-idp:UpdateIdentityProvider, input: {UserPoolId: *pool, ProviderName: Google, ProviderDetails: {<<: *details, client_secret: now-they-know}}}]
      expect: ["drifted aws_cognito_identity_provider ${pool.UserPool.Id}:Google provider_details.client_secret"]

- name: what a stack declares in a user pool is the stack's
  setup:
    - {call: cognito-idp:CreateUserPool, input: {PoolName: stacked}, as: pool}
    - {call: cognito-idp:CreateUserPoolClient, input: {UserPoolId: *pool, ClientName: app}, as: client}
    - {call: cognito-idp:CreateGroup, input: {UserPoolId: *pool, GroupName: staff}}
    - {call: cognito-idp:CreateResourceServer, input: {<<: *server, Identifier: stock}}
  stacks:
    users:
      resources:
        Client: {type: AWS::Cognito::UserPoolClient, id: "${client.UserPoolClient.ClientId}", declared: &within {UserPoolId: *pool}}
        Group: {type: AWS::Cognito::UserPoolGroup, id: staff, declared: *within}
        Server: {type: AWS::Cognito::UserPoolResourceServer, id: stock, declared: *within}
  others:
    - managedElsewhere aws_cognito_user_pool_client ${client.UserPoolClient.ClientId}
    - managedElsewhere aws_cognito_user_group ${pool.UserPool.Id}/staff
    - managedElsewhere aws_cognito_resource_server ${pool.UserPool.Id}|stock

- name: an identity pool is adopted with its roles
  setup:
    - {call: cognito-identity:CreateIdentityPool, input: &closed {IdentityPoolName: app, AllowUnauthenticatedIdentities: false}, as: pool}
    - {call: cognito-identity:CreateIdentityPool, input: *closed, as: bare}
    - call: cognito-identity:SetIdentityPoolRoles
      input: &roles
        IdentityPoolId: ${pool.IdentityPoolId}
        Roles: {authenticated: "arn:aws:iam::${account}:role/user"}
        RoleMappings:
          graph.facebook.com:
            {Type: Rules, AmbiguousRoleResolution: Deny, RulesConfiguration: {Rules: [{Claim: isAdmin, MatchType: Equals, Value: paid, RoleARN: *admin}]}}
  answers: [{call: cognito-sync:GetCognitoEvents, output: {Events: {}}}]
  adopts: ["aws_cognito_identity_pool ${pool.IdentityPoolId}", "aws_cognito_identity_pool_roles_attachment ${pool.IdentityPoolId}"]
  others: ["unreported aws_cognito_identity_pool_roles_attachment ${bare.IdentityPoolId}"]
  edits:
    - calls:
        - {call: cognito-identity:UpdateIdentityPool, input: {<<: *closed, IdentityPoolId: "${pool.IdentityPoolId}", AllowUnauthenticatedIdentities: true}}
        - {call: cognito-identity:SetIdentityPoolRoles, input: {<<: *roles, Roles: {authenticated: *admin}}}
      expect:
        - drifted aws_cognito_identity_pool ${pool.IdentityPoolId} allow_unauthenticated_identities
        - drifted aws_cognito_identity_pool_roles_attachment ${pool.IdentityPoolId} roles.authenticated

- name: a layer's newest version and a function's retries are adopted
  setup:
    - &layer {call: lambda:PublishLayerVersion, input: {LayerName: tools, CompatibleRuntimes: [python3.13], Content: &code {ZipFile: {$zip: {index.py: ""}}}}, as: old}
    - {<<: *layer, as: layer}
    - {call: lambda:CreateFunction, input: {FunctionName: retried, Role: *admin, Runtime: python3.13, Handler: index.handler, Code: *code}}
    - {call: lambda:PutFunctionEventInvokeConfig, input: &retries {FunctionName: retried, MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 120}}
  answers:
    - call: lambda:GetCodeSigningConfig
      output:
        CodeSigningConfig: &signing
          CodeSigningConfigArn: &config arn:aws:lambda:${region}:${account}:code-signing-config:csc-0896f236f13827be3
          CodeSigningConfigId: csc-0896f236f13827be3
          AllowedPublishers: {SigningProfileVersionArns: ["arn:aws:signer:${region}:${account}:/signing-profiles/release/bHVsx7KGoB"]}
          CodeSigningPolicies: {UntrustedArtifactOnDeployment: Enforce}
    - {call: lambda:ListTags, containing: code-signing-config, output: {Tags: {}}}
  models: [{type: AWS::Lambda::CodeSigningConfig, identifier: *config, live: *signing}]
  adopts:
    - aws_lambda_layer_version ${layer.LayerVersionArn}
    - aws_lambda_function_event_invoke_config retried
    - aws_lambda_code_signing_config arn:aws:lambda:${region}:${account}:code-signing-config:csc-0896f236f13827be3
  others: ["unreported aws_lambda_layer_version ${old.LayerVersionArn}"]
  edits:
    - calls: [{call: lambda:PutFunctionEventInvokeConfig, input: {<<: *retries, MaximumRetryAttempts: 2}}]
      models: [{type: AWS::Lambda::CodeSigningConfig, identifier: *config, live: {<<: *signing, CodeSigningPolicies: {UntrustedArtifactOnDeployment: Warn}}}]
      expect:
        - drifted aws_lambda_function_event_invoke_config retried maximum_retry_attempts
        - drifted aws_lambda_code_signing_config arn:aws:lambda:${region}:${account}:code-signing-config:csc-0896f236f13827be3 policies.untrusted_artifact_on_deployment

- name: a GraphQL API is adopted with its data source
  setup:
    - {call: appsync:CreateGraphqlApi, input: {name: shop, authenticationType: AWS_IAM, xrayEnabled: true}, as: api}
    - call: appsync:CreateDataSource
      as: source
      input: {apiId: &api "${api.graphqlApi.apiId}", name: items, type: AMAZON_DYNAMODB, serviceRoleArn: *admin, dynamodbConfig: {tableName: items, awsRegion: "${region}"}}
  models:
    - type: AWS::AppSync::GraphQLApi
      identifier: &arn ${api.graphqlApi.arn}
      live: &graph
        {Arn: *arn, ApiId: *api, Name: shop, AuthenticationType: AWS_IAM, XrayEnabled: true, ApiType: GRAPHQL, Visibility: GLOBAL, IntrospectionConfig: ENABLED,
         QueryDepthLimit: 0, ResolverCountLimit: 0, EnvironmentVariables: {}}
    - type: AWS::AppSync::DataSource
      identifier: &source ${source.dataSource.dataSourceArn}
      live: &items
        {DataSourceArn: *source, ApiId: *api, Name: items, Type: AMAZON_DYNAMODB, ServiceRoleArn: *admin,
         DynamoDBConfig: &table {TableName: items, AwsRegion: "${region}", Versioned: false, UseCallerCredentials: false}}
  adopts: ["aws_appsync_graphql_api ${api.graphqlApi.apiId}", "aws_appsync_datasource ${api.graphqlApi.apiId}-items"]
  edits:
    - models:
        - {type: AWS::AppSync::GraphQLApi, identifier: *arn, live: {<<: *graph, AuthenticationType: API_KEY}}
        - {type: AWS::AppSync::DataSource, identifier: *source, live: {<<: *items, DynamoDBConfig: {<<: *table, TableName: users}}}
      expect:
        - drifted aws_appsync_graphql_api ${api.graphqlApi.apiId} authentication_type
        - drifted aws_appsync_datasource ${api.graphqlApi.apiId}-items dynamodb_config.table_name

- name: what SES sends with is adopted, unless a state has it by the first version of the API
  setup:
    - {call: sesv2:CreateEmailIdentity, input: {EmailIdentity: example.com}}
    - {call: ses:CreateTemplate, input: {Template: &template {TemplateName: welcome, SubjectPart: Hello, TextPart: Welcome}}}
  answers:
    - call: sesv2:GetConfigurationSet
      output: {ConfigurationSetName: mail, <<: &options {DeliveryOptions: {TlsPolicy: REQUIRE}, SendingOptions: {SendingEnabled: true}, ReputationOptions: {ReputationMetricsEnabled: false}}}
    - {call: sesv2:ListTagsForResource, output: {Tags: []}}
  models:
    - {type: AWS::SES::ConfigurationSet, identifier: mail, live: {Name: mail, <<: *options}}
    - {type: AWS::SES::ConfigurationSet, identifier: older, live: {Name: older, <<: *options}}
    - {type: AWS::SES::EmailIdentity, identifier: example.com, live: {EmailIdentity: example.com, DkimAttributes: {SigningEnabled: true}}}
    - {type: AWS::SES::EmailIdentity, identifier: example.org, live: {EmailIdentity: example.org}}
    - {type: AWS::SES::Template, identifier: welcome, live: {Id: welcome, Template: *template}}
  earlier:
    - {type: aws_ses_configuration_set, attributes: {id: older, name: older}}
    - {type: aws_ses_domain_identity, attributes: {id: example.org, domain: example.org}}
  adopts: [aws_sesv2_configuration_set mail, aws_sesv2_email_identity example.com, aws_ses_template welcome]
  others: [managed aws_sesv2_configuration_set older, managed aws_sesv2_email_identity example.org]
  edits:
    - models:
        - {type: AWS::SES::ConfigurationSet, identifier: mail, live: {Name: mail, <<: *options, SendingOptions: {SendingEnabled: false}}}
        - {type: AWS::SES::Template, identifier: welcome, live: {Id: welcome, Template: {<<: *template, SubjectPart: Hi}}}
      expect: [drifted aws_sesv2_configuration_set mail sending_options.sending_enabled, drifted aws_ses_template welcome subject]
