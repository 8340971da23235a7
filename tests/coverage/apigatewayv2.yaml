- name: each resource is found by its identifier, so its deletion is certain
  covers:
    - identifier AWS::ApiGatewayV2::ApiMapping
    - identifier AWS::ApiGatewayV2::Authorizer
    - identifier AWS::ApiGatewayV2::Deployment
    - identifier AWS::ApiGatewayV2::Integration
    - identifier AWS::ApiGatewayV2::IntegrationResponse
    - identifier AWS::ApiGatewayV2::Model
    - identifier AWS::ApiGatewayV2::Route
    - identifier AWS::ApiGatewayV2::RouteResponse
    - identifier AWS::ApiGatewayV2::Stage
  empty: [apigatewayv2]
  resources:
    ApiMapping:
      type: AWS::ApiGatewayV2::ApiMapping
      id: zqeejp
      identifier: zqeejp|api.example.com
      declared: &apiMapping {DomainName: api.example.com}
      live: *apiMapping
    Authorizer:
      type: AWS::ApiGatewayV2::Authorizer
      id: hne9qm
      identifier: hne9qm|k3x9
      declared: &authorizer {ApiId: k3x9}
      live: *authorizer
    Deployment:
      type: AWS::ApiGatewayV2::Deployment
      id: e60xod
      identifier: k3x9|e60xod
      declared: &deployment {ApiId: k3x9}
      live: *deployment
    Integration:
      type: AWS::ApiGatewayV2::Integration
      id: ic5d7an
      identifier: k3x9|ic5d7an
      declared: &integration {ApiId: k3x9}
      live: *integration
    IntegrationResponse:
      type: AWS::ApiGatewayV2::IntegrationResponse
      id: 236eb93
      identifier: k3x9|ic5d7an|236eb93
      declared: &integrationResponse {ApiId: k3x9, IntegrationId: ic5d7an}
      live: *integrationResponse
    Model:
      type: AWS::ApiGatewayV2::Model
      id: 7hpyny
      identifier: k3x9|7hpyny
      declared: &model {ApiId: k3x9}
      live: *model
    Route:
      type: AWS::ApiGatewayV2::Route
      id: s2sushb
      identifier: k3x9|s2sushb
      declared: &route {ApiId: k3x9}
      live: *route
    RouteResponse:
      type: AWS::ApiGatewayV2::RouteResponse
      id: ysm3tp
      identifier: k3x9|s2sushb|ysm3tp
      declared: &routeResponse {ApiId: k3x9, RouteId: s2sushb}
      live: *routeResponse
    Stage:
      type: AWS::ApiGatewayV2::Stage
      id: $default
      identifier: k3x9|$default
      declared: &stage {ApiId: k3x9}
      live: *stage
  steps:
    - expect: []
    - resources:
        ApiMapping: &gone {live: null}
        Authorizer: *gone
        Deployment: *gone
        Integration: *gone
        IntegrationResponse: *gone
        Model: *gone
        Route: *gone
        RouteResponse: *gone
        Stage: *gone
      expect:
        - deleted ApiMapping
        - deleted Authorizer
        - deleted Deployment
        - deleted Integration
        - deleted IntegrationResponse
        - deleted Model
        - deleted Route
        - deleted RouteResponse
        - deleted Stage

- name: what is made by hand under an API is added, and a swapped authorizer is drift
  covers:
    - children AWS::ApiGatewayV2::Api AWS::ApiGatewayV2::Authorizer
    - children AWS::ApiGatewayV2::Api AWS::ApiGatewayV2::Integration
    - children AWS::ApiGatewayV2::Api AWS::ApiGatewayV2::Route
    - children AWS::ApiGatewayV2::Api AWS::ApiGatewayV2::Stage
    - supplement AWS::ApiGatewayV2::Authorizer
    - supplement AWS::ApiGatewayV2::Route
  setup:
    - {as: api, call: apigatewayv2:CreateApi, input: {Name: "${unique}", ProtocolType: HTTP}}
    - as: users
      call: apigatewayv2:CreateAuthorizer
      input: &users
        ApiId: &api ${api.ApiId}
        Name: users
        AuthorizerType: REQUEST
        IdentitySource: [$request.header.Authorization]
        AuthorizerUri: &check arn:aws:apigateway:${region}:lambda:path/2015-03-31/functions/arn:aws:lambda:${region}:${account}:function:check/invocations
    - {as: backend, call: apigatewayv2:CreateIntegration, input: &backend {ApiId: *api, IntegrationType: HTTP_PROXY, IntegrationUri: "https://example.com"}}
    - {as: orders, call: apigatewayv2:CreateRoute, input: {ApiId: *api, RouteKey: GET /orders, AuthorizationType: CUSTOM, AuthorizerId: "${users.AuthorizerId}"}}
    - {call: apigatewayv2:CreateStage, input: {ApiId: *api, StageName: live}}
  resources:
    Api: {type: AWS::ApiGatewayV2::Api, id: *api, live: {}}
    Users:
      type: AWS::ApiGatewayV2::Authorizer
      id: ${users.AuthorizerId}
      identifier: ${users.AuthorizerId}|${api.ApiId}
      declared: {ApiId: *api, AuthorizerUri: *check}
      live: {ApiId: *api}
    Orders:
      type: AWS::ApiGatewayV2::Route
      id: ${orders.RouteId}
      identifier: ${api.ApiId}|${orders.RouteId}
      declared: {ApiId: *api, AuthorizationType: CUSTOM, AuthorizerId: "${users.AuthorizerId}"}
      live: {ApiId: *api, AuthorizationType: CUSTOM}
  stacks:
    routes:
      resources:
        Backend: {type: AWS::ApiGatewayV2::Integration, id: "${backend.IntegrationId}", declared: {ApiId: *api}}
        Live: {type: AWS::ApiGatewayV2::Stage, id: live, declared: {ApiId: *api, StageName: live}}
        OtherApisStage: {type: AWS::ApiGatewayV2::Stage, id: test, declared: {ApiId: k3x9, StageName: test}}
  steps:
    - {record: true, expect: []}
    - calls:
        - {as: anyone, call: apigatewayv2:CreateAuthorizer, input: {<<: *users, Name: anyone}}
        - {call: apigatewayv2:CreateIntegration, input: *backend}
        - {call: apigatewayv2:CreateRoute, input: {ApiId: *api, RouteKey: ANY /debug}}
        - {call: apigatewayv2:CreateStage, input: {ApiId: *api, StageName: test}}
        - {call: apigatewayv2:UpdateRoute, input: {ApiId: *api, RouteId: "${orders.RouteId}", AuthorizerId: "${anyone.AuthorizerId}"}}
        - call: apigatewayv2:UpdateAuthorizer
          input:
            ApiId: *api
            AuthorizerId: ${users.AuthorizerId}
            AuthorizerUri: arn:aws:apigateway:${region}:lambda:path/2015-03-31/functions/arn:aws:lambda:${region}:${account}:function:allow/invocations
      expect:
        - added Api AWS::ApiGatewayV2::Authorizer
        - added Api AWS::ApiGatewayV2::Integration
        - added Api AWS::ApiGatewayV2::Route
        - added Api AWS::ApiGatewayV2::Stage
        - declared Orders.AuthorizerId
        - declared Users.AuthorizerUri

- name: an OpenAPI body or quick create accounts for what it makes, and no more
  covers:
    - children AWS::ApiGatewayV2::Api AWS::ApiGatewayV2::Authorizer
    - children AWS::ApiGatewayV2::Api AWS::ApiGatewayV2::Integration
    - children AWS::ApiGatewayV2::Api AWS::ApiGatewayV2::Route
    - children AWS::ApiGatewayV2::Api AWS::ApiGatewayV2::Stage
  empty: [apigatewayv2]
  resources:
    Api:
      type: AWS::ApiGatewayV2::Api
      id: k3x9
      live: {}
      declared:
        Body:
          paths:
            $default: {x-amazon-apigateway-any-method: {isDefaultRoute: true, x-amazon-apigateway-integration: {uri: *check}}}
            /: {get: {}}
            /orders/: {x-amazon-apigateway-any-method: {}, post: {x-amazon-apigateway-integration: {integrationSubtype: SQS-SendMessage}}}
          components: {securitySchemes: {users: {type: oauth2}}}
    Quick: {type: AWS::ApiGatewayV2::Api, id: q7q7, live: {}, declared: {Target: "https://example.com"}}
  answers:
    - call: apigatewayv2:GetRoutes
      input: &imported {ApiId: k3x9}
      pages:
        - &first {Items: [{RouteId: r1, RouteKey: $default, Target: integrations/i1}, {RouteId: r2, RouteKey: GET /}]}
        - Items: [{RouteId: r3, RouteKey: ANY /orders}, {RouteId: r4, RouteKey: POST /orders, Target: integrations/i2}]
    - call: apigatewayv2:GetIntegrations
      input: *imported
      pages:
        - Items: [{IntegrationId: i1, IntegrationUri: "arn:aws:lambda:${region}:${account}:function:check"}]
        - Items: [{IntegrationId: i2, IntegrationSubtype: SQS-SendMessage}, {IntegrationId: i3, IntegrationUri: "https://example.org"}]
    - {call: apigatewayv2:GetAuthorizers, input: *imported, output: {Items: [{AuthorizerId: a1, Name: users}]}}
    - {call: apigatewayv2:GetRoutes, output: {Items: [{RouteId: r9, RouteKey: $default, ApiGatewayManaged: true}]}}
    - {call: apigatewayv2:GetIntegrations, output: {Items: [{IntegrationId: i9, ApiGatewayManaged: true}]}}
    - {call: apigatewayv2:GetStages, input: {ApiId: q7q7}, output: {Items: [{StageName: $default, ApiGatewayManaged: true}]}}
  steps:
    - expect: []
    - answers:
        - {call: apigatewayv2:GetRoutes, input: *imported, pages: [*first, {Items: [{RouteId: r5, RouteKey: PUT /orders, Target: integrations/i3}]}]}
        - {call: apigatewayv2:GetAuthorizers, input: *imported, pages: [{Items: []}, {Items: [{AuthorizerId: a2, Name: anyone}]}]}
        - {call: apigatewayv2:GetStages, input: *imported, pages: [{Items: []}, {Items: [{StageName: test}]}]}
      expect:
        - potential-added Api AWS::ApiGatewayV2::Authorizer
        - potential-added Api AWS::ApiGatewayV2::Integration
        - potential-added Api AWS::ApiGatewayV2::Route
        - potential-added Api AWS::ApiGatewayV2::Stage
    - name: a target that is not known could be any integration's
      resources:
        Api: {declared: {Body: {paths: {/orders: {put: {x-amazon-apigateway-integration: {uri: "{{resolve:secretsmanager:backend}}"}}}, /: {get: {}}, $default: {}}}}}
      answers: [{call: apigatewayv2:GetIntegrations, input: *imported, output: {Items: [{IntegrationId: i3, IntegrationUri: "https://example.org"}]}}]
      expect: [potential-added Api AWS::ApiGatewayV2::Authorizer, potential-added Api AWS::ApiGatewayV2::Stage]
    - name: a body in S3 could define anything but a stage
      resources: {Api: {declared: {BodyS3Location: {Bucket: assets, Key: api.yaml}}}}
      expect: [potential-added Api AWS::ApiGatewayV2::Stage]

- name: a stage's settings are put back, and those set by hand are cleared
  covers: [writer AWS::ApiGatewayV2::Stage AccessLogSettings]
  setup:
    - {as: api, call: apigatewayv2:CreateApi, input: {Name: "${unique}", ProtocolType: HTTP}}
    - call: apigatewayv2:CreateStage
      input: &written
        ApiId: ${api.ApiId}
        StageName: live
        AutoDeploy: false
        DeploymentId: first
        AccessLogSettings: &log {DestinationArn: "arn:aws:logs:${region}:${account}:log-group:access", Format: $context.requestId}
        DefaultRouteSettings: {ThrottlingBurstLimit: 10}
        RouteSettings: {GET /a: {ThrottlingRateLimit: 5}, GET /b: {ThrottlingRateLimit: 6}}
        StageVariables: {colour: blue, size: large, kept: as-is}
  resources:
    Live: {type: AWS::ApiGatewayV2::Stage, id: live, declared: *written}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: apigatewayv2:UpdateStage
          input:
            <<: *written
            AccessLogSettings: {<<: *log, Format: $context.status}
            ClientCertificateId: abc123
            DefaultRouteSettings: {ThrottlingBurstLimit: 0, DetailedMetricsEnabled: true}
            DeploymentId: second
            Description: by hand
            RouteSettings: {GET /a: {ThrottlingRateLimit: 50, DetailedMetricsEnabled: true}}
            StageVariables: {colour: red, debug: "1", kept: as-is}
      expect:
        - declared Live.AccessLogSettings.Format
        - declared Live.DefaultRouteSettings.ThrottlingBurstLimit
        - declared Live.DeploymentId
        - declared Live.RouteSettings.GET /a.ThrottlingRateLimit
        - declared Live.RouteSettings.GET /b
        - declared Live.StageVariables.colour
        - declared Live.StageVariables.size
        - undeclared Live.ClientCertificateId
        - undeclared Live.DefaultRouteSettings.DetailedMetricsEnabled
        - undeclared Live.Description
        - undeclared Live.RouteSettings.GET /a.DetailedMetricsEnabled
        - undeclared Live.StageVariables.debug
    - {revert: true, expect: []}
    - calls: [{call: apigatewayv2:UpdateStage, input: {ApiId: "${api.ApiId}", StageName: live, AutoDeploy: true, AccessLogSettings: {}}}]
      expect: [declared Live.AccessLogSettings, declared Live.AutoDeploy]
    - {revert: true, expect: []}

# ministack has neither deletion, and would take each for one of the stage. So a request that fits no answer fails the case.
- name: a stage's access log and route settings are deleted by calls of their own
  covers: [writer AWS::ApiGatewayV2::Stage AccessLogSettings]
  setup:
    - {as: api, call: apigatewayv2:CreateApi, input: {Name: "${unique}", ProtocolType: HTTP}}
    - {call: apigatewayv2:CreateStage, input: &bare {ApiId: "${api.ApiId}", StageName: live, RouteSettings: {GET /a: {ThrottlingRateLimit: 5}}}}
  resources:
    Live: {type: AWS::ApiGatewayV2::Stage, id: live, declared: *bare}
  answers:
    - {call: apigatewayv2:DeleteRouteSettings, input: {StageName: live, RouteKey: $default}, output: {}}
    - {call: apigatewayv2:DeleteAccessLogSettings, input: {StageName: live}, output: {}}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: apigatewayv2:UpdateStage
          input: {<<: *bare, AccessLogSettings: *log, RouteSettings: {GET /a: {ThrottlingRateLimit: 5}, $default: {ThrottlingRateLimit: 0}}}
      expect:
        - undeclared Live.AccessLogSettings
        - undeclared Live.RouteSettings.$default
    - {revert: true, expect: [undeclared Live.AccessLogSettings]}

- name: what a body made of each route is watched
  covers: [supplement AWS::ApiGatewayV2::Api]
  empty: [apigatewayv2]
  resources:
    Api: {type: AWS::ApiGatewayV2::Api, id: shop, declared: {Name: shop, Body: {paths: {/orders: {get: {}}}}}, live: {ApiId: shop, Name: shop}}
  steps:
    - answers: [{call: apigatewayv2:GetRoutes, output: {Items: [{RouteId: r1, RouteKey: GET /orders, AuthorizationType: JWT}]}}]
      record: true
      expect: []
    - answers: [{call: apigatewayv2:GetRoutes, output: {Items: [{RouteId: r1, RouteKey: GET /orders, AuthorizationType: NONE}]}}]
      expect: [undeclared Api.Definition]
