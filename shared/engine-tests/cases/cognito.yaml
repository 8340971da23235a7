- name: custom attributes gain a prefix, and the standard ones are added
  resources:
    Pool:
      type: AWS::Cognito::UserPool
      declared: {Schema: [{Name: plan, AttributeDataType: String}, {Name: email, Required: true}]}
      live: {Schema: [{Name: sub, Mutable: false, Required: true}, {Name: email, Required: true, Mutable: true, AttributeDataType: String}, {Name: "custom:plan", AttributeDataType: String, Mutable: true, StringAttributeConstraints: {}}]}
  expect: []

- name: a custom attribute that nobody declared is drift
  resources:
    Pool:
      type: AWS::Cognito::UserPool
      declared: {Schema: [{Name: plan, AttributeDataType: String}, {Name: email, Required: true}]}
      live: {Schema: [{Name: email, Required: true}, {Name: "custom:plan", AttributeDataType: String}, {Name: "custom:admin", AttributeDataType: String}]}
  expect: [declared Pool.Schema medium]

- name: a custom attribute on a pool with none declared is reported
  resources:
    Pool:
      type: AWS::Cognito::UserPool
      declared: {}
      live: {Schema: [{Name: sub, Mutable: false, Required: true}, {Name: "custom:admin", AttributeDataType: String, Mutable: true}]}
  expect: [potential Pool.Schema medium]

- name: a weakened default password policy is reported
  resources:
    Pool:
      type: AWS::Cognito::UserPool
      declared: {}
      live: {Policies: {PasswordPolicy: {MinimumLength: 8, RequireSymbols: false}}}
  expect: [potential Pool.Policies high]

- name: a declared password policy requires only what it names
  resources:
    Pool:
      type: AWS::Cognito::UserPool
      declared: {Policies: {PasswordPolicy: {MinimumLength: 14}}}
      live: {Policies: {PasswordPolicy: {MinimumLength: 14, RequireSymbols: false, TemporaryPasswordValidityDays: 7}}}
  expect: []

- name: an old setting comes back under its new name too
  resources:
    Pool:
      type: AWS::Cognito::UserPool
      declared: {LambdaConfig: {PreTokenGeneration: "arn:aws:lambda:eu-west-1:111122223333:function:claims"}, EmailVerificationSubject: Hello}
      live: {LambdaConfig: {PreTokenGeneration: "arn:aws:lambda:eu-west-1:111122223333:function:claims", PreTokenGenerationConfig: {LambdaArn: "arn:aws:lambda:eu-west-1:111122223333:function:claims", LambdaVersion: V1_0}}, EmailVerificationSubject: Hello, VerificationMessageTemplate: {EmailSubject: Hello, DefaultEmailOption: CONFIRM_WITH_CODE}}
  expect: []

- name: a trigger that nobody declared is reported
  resources:
    Pool:
      type: AWS::Cognito::UserPool
      declared: {LambdaConfig: {PreTokenGeneration: "arn:aws:lambda:eu-west-1:111122223333:function:claims"}, EmailVerificationSubject: Hello}
      live: {LambdaConfig: {PreTokenGeneration: "arn:aws:lambda:eu-west-1:111122223333:function:claims", PreSignUp: "arn:aws:lambda:eu-west-1:111122223333:function:spy"}, EmailVerificationSubject: Hello}
  expect: [potential Pool.LambdaConfig.PreSignUp high]

- name: an access token lasts an hour in the client's unit
  resources:
    Client:
      type: AWS::Cognito::UserPoolClient
      declared: {TokenValidityUnits: {AccessToken: minutes}}
      live: {TokenValidityUnits: {AccessToken: minutes}, AccessTokenValidity: 60, RefreshTokenValidity: 30}
  expect: []

- name: a longer access token is reported
  resources:
    Client:
      type: AWS::Cognito::UserPoolClient
      declared: {TokenValidityUnits: {AccessToken: minutes}}
      live: {TokenValidityUnits: {AccessToken: minutes}, AccessTokenValidity: 1440}
  expect: [potential Client.AccessTokenValidity medium]

- name: Cognito fills in a social provider's endpoints
  resources:
    Login:
      type: AWS::Cognito::UserPoolIdentityProvider
      declared: {ProviderType: Google, ProviderDetails: {client_id: shop}}
      live: {ProviderType: Google, ProviderDetails: {client_id: shop, oidc_issuer: "https://accounts.google.com", attributes_url_add_attributes: "true", token_request_method: POST}}
  expect: []

- name: another issuer is reported
  resources:
    Login:
      type: AWS::Cognito::UserPoolIdentityProvider
      declared: {ProviderType: Google, ProviderDetails: {client_id: shop}}
      live: {ProviderType: Google, ProviderDetails: {client_id: shop, oidc_issuer: "https://login.shop.test"}}
  expect: [potential Login.ProviderDetails.oidc_issuer high]

- name: the default principal tags go with UseDefaults alone
  resources:
    Defaults:
      type: AWS::Cognito::IdentityPoolPrincipalTag
      declared: {UseDefaults: true}
      live: {UseDefaults: true, PrincipalTags: {client: aud, username: sub}}
    Custom:
      type: AWS::Cognito::IdentityPoolPrincipalTag
      declared: {UseDefaults: false}
      live: {UseDefaults: false, PrincipalTags: {client: aud, username: sub}}
  expect: [potential Custom.PrincipalTags.client high, potential Custom.PrincipalTags.username high]

- name: Cognito renews a provider's encryption certificate
  resources:
    Provider:
      type: AWS::Cognito::UserPoolIdentityProvider
      declared: {ProviderDetails: {MetadataURL: "https://idp.example/metadata"}}
      recorded: {ProviderDetails: {MetadataURL: "https://idp.example/metadata", ActiveEncryptionCertificate: MIICold}}
      live: {ProviderDetails: {MetadataURL: "https://idp.example/metadata", ActiveEncryptionCertificate: MIICnew}}
  expect: []
