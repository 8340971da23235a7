- name: each resource is found by its identifier, so its deletion is certain
  covers:
    - identifier AWS::ApiGateway::Authorizer
    - identifier AWS::ApiGateway::BasePathMapping
    - identifier AWS::ApiGateway::Deployment
    - identifier AWS::ApiGateway::DocumentationPart
    - identifier AWS::ApiGateway::DocumentationVersion
    - identifier AWS::ApiGateway::GatewayResponse
    - identifier AWS::ApiGateway::Method
    - identifier AWS::ApiGateway::Model
    - identifier AWS::ApiGateway::RequestValidator
    - identifier AWS::ApiGateway::Resource
    - identifier AWS::ApiGateway::Stage
  resources:
    Authorizer:
      type: AWS::ApiGateway::Authorizer
      id: hne9qm
      identifier: k3x9|hne9qm
      declared: &authorizer {RestApiId: k3x9}
      live: *authorizer
    BasePathMapping:
      type: AWS::ApiGateway::BasePathMapping
      id: Shop-Mappi-1A2B3C
      identifier: api.example.com|(none)
      declared: &basePathMapping {DomainName: api.example.com}
      live: *basePathMapping
    Deployment:
      type: AWS::ApiGateway::Deployment
      id: xn6iv8
      identifier: xn6iv8|k3x9
      declared: &deployment {RestApiId: k3x9}
      live: *deployment
    DocumentationPart:
      type: AWS::ApiGateway::DocumentationPart
      id: 9dgubo
      identifier: 9dgubo|k3x9
      declared: &documentationPart {RestApiId: k3x9}
      live: *documentationPart
    DocumentationVersion:
      type: AWS::ApiGateway::DocumentationVersion
      id: Shop-Versi-1A2B3C
      identifier: v1|k3x9
      declared: &documentationVersion {RestApiId: k3x9, DocumentationVersion: v1}
      live: *documentationVersion
    GatewayResponse:
      type: AWS::ApiGateway::GatewayResponse
      id: Shop-Respo-1A2B3C
      identifier: k3x9:DEFAULT_4XX
      declared: &gatewayResponse {RestApiId: k3x9, ResponseType: DEFAULT_4XX}
      live: *gatewayResponse
    Method:
      type: AWS::ApiGateway::Method
      id: Shop-Metho-1A2B3C
      identifier: k3x9|to60x5|GET
      declared: &method {RestApiId: k3x9, ResourceId: to60x5, HttpMethod: GET}
      live: *method
    Model:
      type: AWS::ApiGateway::Model
      id: Order
      identifier: k3x9|Order
      declared: &model {RestApiId: k3x9}
      live: *model
    RequestValidator:
      type: AWS::ApiGateway::RequestValidator
      id: xukvlo
      identifier: k3x9|xukvlo
      declared: &requestValidator {RestApiId: k3x9}
      live: *requestValidator
    Resource:
      type: AWS::ApiGateway::Resource
      id: to60x5
      identifier: k3x9|to60x5
      declared: &resource {RestApiId: k3x9}
      live: *resource
    Stage:
      type: AWS::ApiGateway::Stage
      id: prod
      identifier: k3x9|prod
      declared: &stage {RestApiId: k3x9}
      live: *stage
  steps:
    - expect: []
    - resources:
        Authorizer: &gone {live: null}
        BasePathMapping: *gone
        Deployment: *gone
        DocumentationPart: *gone
        DocumentationVersion: *gone
        GatewayResponse: *gone
        Method: *gone
        Model: *gone
        RequestValidator: *gone
        Resource: *gone
        Stage: *gone
      expect:
        - deleted Authorizer
        - deleted BasePathMapping
        - deleted Deployment
        - deleted DocumentationPart
        - deleted DocumentationVersion
        - deleted GatewayResponse
        - deleted Method
        - deleted Model
        - deleted RequestValidator
        - deleted Resource
        - deleted Stage

- name: what is made by hand under an API is added, and what AWS or a stack made is not
  covers: &children
    - children AWS::ApiGateway::RestApi AWS::ApiGateway::Authorizer
    - children AWS::ApiGateway::RestApi AWS::ApiGateway::GatewayResponse
    - children AWS::ApiGateway::RestApi AWS::ApiGateway::Method
    - children AWS::ApiGateway::RestApi AWS::ApiGateway::Model
    - children AWS::ApiGateway::RestApi AWS::ApiGateway::RequestValidator
    - children AWS::ApiGateway::RestApi AWS::ApiGateway::Resource
    - children AWS::ApiGateway::RestApi AWS::ApiGateway::Stage
  setup:
    - {as: api, call: apigateway:CreateRestApi, input: {name: "${unique}"}}
    - {as: orders, call: apigateway:CreateResource, input: {restApiId: &api "${api.id}", parentId: "${api.rootResourceId}", pathPart: orders}}
    - {call: apigateway:PutMethod, input: &get {restApiId: *api, resourceId: "${orders.id}", httpMethod: GET, authorizationType: NONE}}
    - {call: apigateway:PutIntegration, input: {restApiId: *api, resourceId: "${orders.id}", httpMethod: GET, type: MOCK}}
    - {as: users, call: apigateway:CreateAuthorizer, input: &users {restApiId: *api, name: users, type: TOKEN}}
    - {call: apigateway:CreateModel, input: &order {restApiId: *api, name: Order, contentType: application/json, schema: "{}"}}
    - {as: strict, call: apigateway:CreateRequestValidator, input: {restApiId: *api, name: strict}}
    - {call: apigateway:PutGatewayResponse, input: {restApiId: *api, responseType: DEFAULT_4XX, statusCode: "400"}}
    - {as: deployment, call: apigateway:CreateDeployment, input: {restApiId: *api, stageName: Stage}}
    - {call: apigateway:CreateStage, input: &prod {restApiId: *api, stageName: prod, deploymentId: "${deployment.id}"}}
  resources:
    Api: {type: AWS::ApiGateway::RestApi, id: *api, live: {}}
  stacks:
    routes:
      resources:
        Orders: {type: AWS::ApiGateway::Resource, id: "${orders.id}", declared: &under {RestApiId: *api}}
        Get: {type: AWS::ApiGateway::Method, id: Shop-Get-1A2B3C, declared: {<<: *under, ResourceId: "${orders.id}", HttpMethod: get}}
        Users: {type: AWS::ApiGateway::Authorizer, id: "${users.id}", declared: *under}
        Order: {type: AWS::ApiGateway::Model, id: Order, declared: *under}
        Strict: {type: AWS::ApiGateway::RequestValidator, id: "${strict.id}", declared: *under}
        Refusal: {type: AWS::ApiGateway::GatewayResponse, id: "${api.id}:DEFAULT_4XX", declared: {<<: *under, ResponseType: DEFAULT_4XX}}
        Deployment: {type: AWS::ApiGateway::Deployment, id: "${deployment.id}", declared: {<<: *under, StageName: Stage}}
        Prod: {type: AWS::ApiGateway::Stage, id: prod, declared: *under}
        OtherApisStage: {type: AWS::ApiGateway::Stage, id: test, declared: {RestApiId: k3x9, StageName: test}}
  steps:
    - {record: true, expect: []}
    - calls:
        - {call: apigateway:CreateResource, input: {restApiId: *api, parentId: "${orders.id}", pathPart: all}}
        - {call: apigateway:PutMethod, input: {<<: *get, resourceId: "${api.rootResourceId}", httpMethod: ANY}}
        - {call: apigateway:CreateAuthorizer, input: {<<: *users, name: anyone}}
        - {call: apigateway:CreateModel, input: {<<: *order, name: Refund}}
        - {call: apigateway:CreateRequestValidator, input: {restApiId: *api, name: lax}}
        - {call: apigateway:PutGatewayResponse, input: {restApiId: *api, responseType: UNAUTHORIZED, statusCode: "200"}}
        - {call: apigateway:CreateStage, input: {<<: *prod, stageName: test}}
      expect:
        - added Api AWS::ApiGateway::Authorizer
        - added Api AWS::ApiGateway::GatewayResponse
        - added Api AWS::ApiGateway::Method
        - added Api AWS::ApiGateway::Model
        - added Api AWS::ApiGateway::RequestValidator
        - added Api AWS::ApiGateway::Resource
        - added Api AWS::ApiGateway::Stage

- name: an OpenAPI body accounts for what it defines, and no more
  covers: *children
  empty: [apigateway]
  resources:
    Api:
      type: AWS::ApiGateway::RestApi
      id: k3x9
      live: {}
      declared: &imported
        Body:
          paths:
            /: {get: {}}
            /orders/{id}/: {options: {}, x-amazon-apigateway-any-method: {}}
            /shared: {$ref: "#/x-shared"}
          securityDefinitions: {users: {type: apiKey}}
          components: {securitySchemes: {staff: {type: apiKey}}}
          x-amazon-apigateway-request-validators: {body-only: {validateRequestBody: true}}
          x-amazon-apigateway-gateway-responses: {DEFAULT_4XX: {statusCode: "400"}}
  answers:
    - call: apigateway:GetResources
      pages:
        - &first {items: [{id: root, path: /, resourceMethods: {GET: {}}}, {id: r1, path: /orders}]}
        - items:
            - {id: r2, path: "/orders/{id}", resourceMethods: {ANY: {}, OPTIONS: {}}}
            - {id: r3, path: /shared, resourceMethods: {PUT: {}}}
    - {call: apigateway:GetAuthorizers, pages: [{items: [{id: a1, name: users}]}, {items: [{id: a2, name: staff}]}]}
    - {call: apigateway:GetModels, pages: [{items: [{name: Empty}, {name: Error}]}, {items: [{name: MODEL4a1b2c}]}]}
    - {call: apigateway:GetRequestValidators, output: {items: [{id: v1, name: body-only}]}}
    - call: apigateway:GetGatewayResponses
      output: {items: [{responseType: DEFAULT_4XX, defaultResponse: false}, {responseType: THROTTLED, defaultResponse: true}]}
  steps:
    - expect: []
    - answers:
        - {call: apigateway:GetResources, pages: [*first, {items: [{id: r4, path: /order, resourceMethods: {GET: {}, POST: {}}}]}]}
        - {call: apigateway:GetAuthorizers, pages: [{items: []}, {items: [{id: a3, name: anyone}]}]}
        - {call: apigateway:GetRequestValidators, pages: [{items: []}, {items: [{id: v2, name: lax}]}]}
        - {call: apigateway:GetGatewayResponses, output: {items: [{responseType: THROTTLED, defaultResponse: false}]}}
      expect:
        - &anyone potential-added Api AWS::ApiGateway::Authorizer
        - &response potential-added Api AWS::ApiGateway::GatewayResponse
        - &validator potential-added Api AWS::ApiGateway::RequestValidator
        - potential-added Api AWS::ApiGateway::Method
        - potential-added Api AWS::ApiGateway::Method
        - potential-added Api AWS::ApiGateway::Resource
    - name: a base path moves the paths
      resources: {Api: {declared: {<<: *imported, Parameters: {basepath: prepend}}}}
      expect: [*anyone, *response, *validator]
    - name: a body in S3 could define any of them
      resources: {Api: {declared: {BodyS3Location: {Bucket: assets, Key: api.yaml}}}}
      expect: []
    - name: with no body, only the two models that every API has are its own
      resources: {Api: {declared: {}}}
      answers:
        - {call: apigateway:GetResources, output: {items: [{id: root, path: /}]}}
      expect: [*anyone, *response, *validator, potential-added Api AWS::ApiGateway::Model]

- name: an API's own settings are patched back
  covers: [writer AWS::ApiGateway::RestApi ApiKeySourceType]
  setup:
    - {as: api, call: apigateway:CreateRestApi, input: {name: "${unique}", description: Orders}}
  resources:
    Api: {type: AWS::ApiGateway::RestApi, id: "${api.id}", declared: {Name: "${unique}", Description: Orders}}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: apigateway:UpdateRestApi
          input:
            restApiId: ${api.id}
            patchOperations:
              - {op: replace, path: /name, value: other}
              - {op: replace, path: /description, value: ""}
              - {op: replace, path: /apiKeySource, value: AUTHORIZER}
              - {op: replace, path: /disableExecuteApiEndpoint, value: "true"}
              - {op: replace, path: /minimumCompressionSize, value: "0"}
              - op: replace
                path: /policy
                value: {$json: &invoke {Version: 2012-10-17, Statement: [{Effect: Allow, Principal: "*", Action: execute-api:Invoke, Resource: "*"}]}}
      expect:
        - declared Api.Description
        - declared Api.Name
        - undeclared Api.ApiKeySourceType
        - undeclared Api.DisableExecuteApiEndpoint
        - undeclared Api.MinimumCompressionSize
        - undeclared Api.Policy
    - {revert: true, expect: []}
    - resources: {Api: {declared: {Name: "${unique}", Description: Orders, MinimumCompressionSize: 1024, Policy: *invoke}}}
      expect: [declared Api.MinimumCompressionSize, declared Api.Policy]
    - {revert: true, expect: []}

- name: a stage's settings are patched back, method by method
  covers: [writer AWS::ApiGateway::Stage MethodSettings]
  setup:
    - {as: api, call: apigateway:CreateRestApi, input: {name: "${unique}"}}
    - call: apigateway:CreateStage
      input: {restApiId: "${api.id}", stageName: prod, deploymentId: first, variables: {colour: blue, size: large, kept: as-is}}
    - call: apigateway:UpdateStage
      input:
        <<: &stageId {restApiId: "${api.id}", stageName: prod}
        patchOperations:
          - {op: replace, path: /*/*/logging/loglevel, value: ERROR}
          - {op: replace, path: /~1orders~1new/POST/throttling/rateLimit, value: "2.5"}
          - {op: replace, path: /~1/GET/metrics/enabled, value: "true"}
  resources:
    Prod:
      type: AWS::ApiGateway::Stage
      id: prod
      declared: &patched
        RestApiId: ${api.id}
        StageName: prod
        DeploymentId: first
        Variables: {colour: blue, size: large, kept: as-is}
        MethodSettings:
          - {ResourcePath: /*, HttpMethod: "*", LoggingLevel: ERROR}
          - {ResourcePath: /~1orders~1new, HttpMethod: POST, ThrottlingRateLimit: 2.5}
          - {ResourcePath: /~1, HttpMethod: GET, MetricsEnabled: true}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: apigateway:UpdateStage
          input:
            <<: *stageId
            patchOperations:
              - {op: replace, path: /*/*/logging/loglevel, value: INFO}
              - {op: replace, path: /*/*/logging/dataTrace, value: "true"}
              - {op: replace, path: /*/*/throttling/burstLimit, value: "1"}
              - {op: replace, path: /~1/GET/caching/enabled, value: "true"}
              - {op: replace, path: /~1/GET/caching/dataEncrypted, value: "true"}
              - {op: replace, path: /~1/GET/caching/ttlInSeconds, value: "5"}
      expect:
        - declared Prod.MethodSettings.0.LoggingLevel
        - undeclared Prod.MethodSettings[/*|*].DataTraceEnabled
        - undeclared Prod.MethodSettings[/*|*].ThrottlingBurstLimit
        - undeclared Prod.MethodSettings[/~1|GET].CacheDataEncrypted
        - undeclared Prod.MethodSettings[/~1|GET].CacheTtlInSeconds
        - undeclared Prod.MethodSettings[/~1|GET].CachingEnabled
    - {revert: true, expect: []}
    - calls:
        - call: apigateway:UpdateStage
          input:
            <<: *stageId
            patchOperations:
              - {op: remove, path: /~1orders~1new/POST}
              - {op: replace, path: /admin/GET/metrics/enabled, value: "true"}
      expect: [declared Prod.MethodSettings]
    - {revert: true, expect: []}
    - calls:
        - call: apigateway:UpdateStage
          input:
            <<: *stageId
            patchOperations:
              - {op: replace, path: /variables/colour, value: red}
              - {op: replace, path: /variables/debug, value: "1"}
              - {op: remove, path: /variables/size}
              - {op: replace, path: /accessLogSettings/destinationArn, value: &access "arn:aws:logs:${region}:${account}:log-group:access"}
              - {op: replace, path: /accessLogSettings/format, value: $context.requestId}
              - {op: replace, path: /canarySettings/percentTraffic, value: "50"}
              - {op: replace, path: /canarySettings/deploymentId, value: third}
              - {op: replace, path: /cacheClusterEnabled, value: "true"}
              - {op: replace, path: /cacheClusterSize, value: "1.6"}
              - {op: replace, path: /clientCertificateId, value: abc123}
              - {op: replace, path: /deploymentId, value: second}
              - {op: replace, path: /description, value: by hand}
              - {op: replace, path: /documentationVersion, value: v2}
              - {op: replace, path: /tracingEnabled, value: "true"}
      expect:
        - declared Prod.DeploymentId
        - declared Prod.Variables.colour
        - declared Prod.Variables.size
        - undeclared Prod.AccessLogSetting
        - undeclared Prod.CacheClusterEnabled
        - undeclared Prod.CacheClusterSize
        - undeclared Prod.CanarySetting
        - undeclared Prod.ClientCertificateId
        - undeclared Prod.Description
        - undeclared Prod.DocumentationVersion
        - undeclared Prod.TracingEnabled
        - undeclared Prod.Variables.debug
    - {revert: true, expect: []}
    - resources:
        Prod:
          declared:
            <<: *patched
            AccessLogSetting: {DestinationArn: *access, Format: $context.requestId}
            CanarySetting: {PercentTraffic: 10, UseStageCache: true, StageVariableOverrides: {colour: green}}
      expect: [declared Prod.AccessLogSetting, declared Prod.CanarySetting]
    - {revert: true, expect: []}

- name: an integration's settings and responses are put back
  covers: [writer AWS::ApiGateway::Method Integration.CacheNamespace]
  setup:
    - {as: api, call: apigateway:CreateRestApi, input: {name: "${unique}"}}
    - call: apigateway:PutMethod
      input: {<<: &methodId {restApiId: "${api.id}", resourceId: "${api.rootResourceId}", httpMethod: GET}, authorizationType: NONE}
    - {call: apigateway:PutIntegration, input: {<<: *methodId, type: MOCK}}
    - call: apigateway:UpdateIntegration
      input:
        <<: *methodId
        patchOperations:
          - {op: add, path: /requestTemplates/application~1json, value: one}
          - {op: add, path: /requestTemplates/text~1plain, value: two}
    - call: apigateway:PutIntegrationResponse
      input: &ok {<<: *methodId, statusCode: "200", responseParameters: &origin {method.response.header.Vary: "'Origin'"}}
    - {call: apigateway:PutIntegrationResponse, input: {<<: *methodId, statusCode: "500", selectionPattern: Error.*}}
  resources:
    Get:
      type: AWS::ApiGateway::Method
      id: ${api.id}|${api.rootResourceId}|GET
      declared:
        RestApiId: ${api.id}
        ResourceId: ${api.rootResourceId}
        HttpMethod: GET
        AuthorizationType: NONE
        Integration:
          Type: MOCK
          RequestTemplates: {application/json: one, text/plain: two}
          IntegrationResponses: [{StatusCode: "200", ResponseParameters: *origin}, {StatusCode: "500", SelectionPattern: Error.*}]
  steps:
    - {record: true, expect: []}
    - calls:
        - call: apigateway:UpdateIntegration
          input:
            <<: *methodId
            patchOperations:
              - {op: replace, path: /requestTemplates/application~1json, value: changed}
              - {op: remove, path: /requestTemplates/text~1plain}
              - {op: add, path: /requestTemplates/text~1html, value: three}
              - {op: replace, path: /cacheNamespace, value: shared}
              - {op: replace, path: /contentHandling, value: CONVERT_TO_TEXT}
              - {op: replace, path: /passthroughBehavior, value: NEVER}
              - {op: replace, path: /timeoutInMillis, value: "100"}
        - call: apigateway:PutIntegrationResponse
          input: {<<: *ok, selectionPattern: .*, contentHandling: CONVERT_TO_BINARY, responseTemplates: {text/html: page}}
      expect:
        - declared Get.Integration.RequestTemplates.application/json
        - declared Get.Integration.RequestTemplates.text/plain
        - undeclared Get.Integration.CacheNamespace
        - undeclared Get.Integration.ContentHandling
        - undeclared Get.Integration.IntegrationResponses[200].ContentHandling
        - undeclared Get.Integration.IntegrationResponses[200].ResponseTemplates
        - undeclared Get.Integration.IntegrationResponses[200].SelectionPattern
        - undeclared Get.Integration.PassthroughBehavior
        - undeclared Get.Integration.RequestTemplates.text/html
        - undeclared Get.Integration.TimeoutInMillis
    - {revert: true, expect: []}
    - calls: [{call: apigateway:PutIntegrationResponse, input: {<<: *methodId, statusCode: "500", selectionPattern: Fault.*}}]
      expect: [declared Get.Integration.IntegrationResponses.1.SelectionPattern]
    - {revert: true, expect: []}

- name: what a body made of each method is watched
  covers: [supplement AWS::ApiGateway::RestApi]
  empty: [apigateway]
  resources:
    Api: {type: AWS::ApiGateway::RestApi, id: shop, declared: {Name: shop, Body: {paths: {/orders: {get: {}}}}}, live: {RestApiId: shop, Name: shop}}
  steps:
    - answers:
        - call: apigateway:GetResources
          output: {items: [{id: r1, path: /orders, resourceMethods: {GET: {httpMethod: GET, authorizationType: AWS_IAM}}}]}
      record: true
      expect: []
    - answers:
        - call: apigateway:GetResources
          output: {items: [{id: r1, path: /orders, resourceMethods: {GET: {httpMethod: GET, authorizationType: NONE}}}]}
      expect: [undeclared Api.Definition]
