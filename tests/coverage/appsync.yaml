- name: a key is found in its API's list
  covers: [reader AWS::AppSync::ApiKey]
  setup:
    - {as: api, call: appsync:CreateGraphqlApi, input: {name: "${unique}", authenticationType: API_KEY}}
    - {as: key, call: appsync:CreateApiKey, input: {apiId: &api "${api.graphqlApi.apiId}", description: web}}
  resources:
    Key:
      type: AWS::AppSync::ApiKey
      id: ${api.graphqlApi.arn}/apikeys/${key.apiKey.id}
      declared: {ApiId: *api, Description: web}
  steps:
    - {record: true, expect: []}
    - calls: [{call: appsync:UpdateApiKey, input: {apiId: *api, id: "${key.apiKey.id}", description: anyone, expires: 4102444800}}]
      expect: [declared Key.Description, undeclared Key.Expires]
    - calls: [{call: appsync:DeleteApiKey, input: {apiId: *api, id: "${key.apiKey.id}"}}]
      expect: [deleted Key]

- name: a key is known by each form of its physical id
  covers: [reader AWS::AppSync::ApiKey, children AWS::AppSync::Api AWS::AppSync::ApiKey]
  resources:
    Events: {type: AWS::AppSync::Api, id: &arn "arn:aws:appsync:${region}:${account}:apis/k3x9", live: {}}
    One: {type: AWS::AppSync::ApiKey, id: "arn:aws:appsync:${region}:${account}:apis/k3x9/apikey/da2-first", declared: {ApiId: k3x9}}
    Two: {type: AWS::AppSync::ApiKey, id: k3x9|da2-second, declared: {ApiId: k3x9, Expires: 1800001234}}
  answers:
    - call: appsync:ListApiKeys
      input: {apiId: k3x9}
      pages: [&first {apiKeys: [{id: da2-first, expires: 1800000000}]}, &second {apiKeys: [{id: da2-second, expires: 1800000000}]}]
  steps:
    - expect: []
    - answers: [{call: appsync:ListApiKeys, pages: [*first, *second, {apiKeys: [{id: da2-third}]}]}]
      expect: [potential-added Events AWS::AppSync::ApiKey]
    - resources: {Events: {live: null}}
      answers: [{call: appsync:ListApiKeys, error: NotFoundException, status: 404}]
      expect: [deleted Events, deleted One, deleted Two]

- name: what is made by hand under an API is added, and what a stack made is not
  covers:
    - children AWS::AppSync::GraphQLApi AWS::AppSync::ApiKey
    - children AWS::AppSync::GraphQLApi AWS::AppSync::DataSource
    - children AWS::AppSync::GraphQLApi AWS::AppSync::FunctionConfiguration
    - children AWS::AppSync::GraphQLApi AWS::AppSync::Resolver
  setup:
    - {as: api, call: appsync:CreateGraphqlApi, input: {name: "${unique}", authenticationType: API_KEY}}
    - {as: key, call: appsync:CreateApiKey, input: {apiId: *api}}
    - {as: source, call: appsync:CreateDataSource, input: {apiId: *api, name: local, type: NONE}}
    - {as: function, call: appsync:CreateFunction, input: {apiId: *api, name: fetch, dataSourceName: local}}
    - {call: appsync:CreateType, input: {apiId: *api, format: SDL, definition: "type Query { order: ID, all: ID }"}}
    - {as: resolver, call: appsync:CreateResolver, input: &order {apiId: *api, typeName: Query, fieldName: order, dataSourceName: local}}
  resources:
    Api: {type: AWS::AppSync::GraphQLApi, id: "${api.graphqlApi.arn}", live: {}}
  stacks:
    orders:
      resources:
        Key: {type: AWS::AppSync::ApiKey, id: "${api.graphqlApi.arn}/apikeys/${key.apiKey.id}"}
        Source: {type: AWS::AppSync::DataSource, id: "${source.dataSource.dataSourceArn}"}
        Fetch: {type: AWS::AppSync::FunctionConfiguration, id: "${function.functionConfiguration.functionArn}"}
        Order: {type: AWS::AppSync::Resolver, id: "${resolver.resolver.resolverArn}"}
  steps:
    - {record: true, expect: []}
    - calls:
        - {call: appsync:CreateApiKey, input: {apiId: *api}}
        - {call: appsync:CreateDataSource, input: {apiId: *api, name: other, type: NONE}}
        - {call: appsync:CreateFunction, input: {apiId: *api, name: copy, dataSourceName: other}}
        - {call: appsync:CreateResolver, input: {<<: *order, fieldName: all}}
      expect:
        - added Api AWS::AppSync::ApiKey
        - added Api AWS::AppSync::DataSource
        - added Api AWS::AppSync::FunctionConfiguration
        - added Api AWS::AppSync::Resolver

- name: what a merged API gets from its sources is its own
  covers:
    - identifier AWS::AppSync::GraphQLApi
    - children AWS::AppSync::GraphQLApi AWS::AppSync::DataSource
    - children AWS::AppSync::GraphQLApi AWS::AppSync::FunctionConfiguration
    - children AWS::AppSync::GraphQLApi AWS::AppSync::Resolver
  empty: [appsync:ListApiKeys]
  resources:
    Api: {type: AWS::AppSync::GraphQLApi, id: k3x9, identifier: *arn, declared: {ApiType: MERGED}, live: {ApiType: MERGED}}
  answers:
    - call: appsync:ListDataSources
      pages: [{dataSources: []}, {dataSources: [{name: local, dataSourceArn: "arn:aws:appsync:${region}:${account}:apis/k3x9/datasources/local"}]}]
    - call: appsync:ListFunctions
      pages: [{functions: []}, {functions: [{name: fetch, functionArn: "arn:aws:appsync:${region}:${account}:apis/k3x9/functions/f1"}]}]
    - call: appsync:ListTypes
      pages: [{types: [{name: Size, definition: "enum Size { BIG }"}]}, {types: [{name: Query, definition: "type Query { all: ID }"}]}]
    - call: appsync:ListResolvers
      input: {typeName: Query}
      pages: [{resolvers: []}, {resolvers: [{resolverArn: "arn:aws:appsync:${region}:${account}:apis/k3x9/types/Query/resolvers/all"}]}]
    - {call: appsync:ListResolvers, error: BadRequestException}
  steps:
    - expect: []
    - resources: {Api: {declared: {}, live: {}}}
      expect:
        - potential-added Api AWS::AppSync::DataSource
        - potential-added Api AWS::AppSync::FunctionConfiguration
        - potential-added Api AWS::AppSync::Resolver
    - resources: {Api: {live: null}}
      expect: [deleted Api]

- name: a key made by hand is deleted, and the stack's is kept
  covers: [deleter AWS::AppSync::ApiKey]
  setup:
    - {as: api, call: appsync:CreateGraphqlApi, input: {name: "${unique}", authenticationType: API_KEY}}
    - {as: key, call: appsync:CreateApiKey, input: {apiId: *api}}
  resources:
    Api: {type: AWS::AppSync::GraphQLApi, id: "${api.graphqlApi.arn}", live: {}}
    Key: {type: AWS::AppSync::ApiKey, id: "${api.graphqlApi.arn}/apikeys/${key.apiKey.id}", declared: {ApiId: *api}}
  steps:
    - {record: true, expect: []}
    - calls: [{call: appsync:CreateApiKey, input: {apiId: *api, description: anyone}}]
      expect: [added Api AWS::AppSync::ApiKey]
    - {revert: true, expect: []}

- name: a schema is watched by its digest
  covers: [reader AWS::AppSync::GraphQLSchema]
  resources:
    Schema: {type: AWS::AppSync::GraphQLSchema, id: shopGraphQLSchema, declared: {ApiId: shop, Definition: "type Query {a: Int}"}}
  steps:
    - answers: [{call: appsync:GetIntrospectionSchema, output: {schema: "type Query {\n  a: Int\n}"}}]
      record: true
      expect: []
    - answers: [{call: appsync:GetIntrospectionSchema, output: {schema: "type Query {\n  a: Int @aws_api_key\n}"}}]
      expect: [undeclared Schema.DefinitionSha256]
    - answers: [{call: appsync:GetIntrospectionSchema, error: NotFoundException, status: 404}]
      expect: [deleted Schema]
