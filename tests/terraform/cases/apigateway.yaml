- name: a REST API is adopted with all that is under it
  setup:
    - call: apigateway:CreateRestApi
      as: api
      input:
        name: shop
        binaryMediaTypes: [image/png]
        minimumCompressionSize: 0
        tags: {team: web}
        policy: {$json: {Version: "2012-10-17", Statement: [&allow {Effect: Allow, Principal: {AWS: "arn:aws:iam::${account}:root"}, Action: "execute-api:Invoke", Resource: "*"}]}}
    - &root {call: apigateway:GetResources, input: {restApiId: &api "${api.id}"}, as: root}
    - &items {call: apigateway:CreateResource, input: {restApiId: *api, parentId: "${root.items[0].id}", pathPart: items}, as: items}
    - &authorizer
      call: apigateway:CreateAuthorizer
      as: authorizer
      input:
        restApiId: *api
        name: tokens
        type: TOKEN
        authorizerResultTtlInSeconds: 0
        authorizerUri: arn:aws:apigateway:${region}:lambda:path/2015-03-31/functions/arn:aws:lambda:${region}:${account}:function:check/invocations
    - &method
      call: apigateway:PutMethod
      input:
        <<: &get {restApiId: *api, resourceId: "${items.id}", httpMethod: GET}
        authorizationType: CUSTOM
        authorizerId: ${authorizer.id}
        requestParameters: {method.request.querystring.page: false}
    - &integration
      call: apigateway:PutIntegration
      input: &proxy {<<: *get, type: HTTP, integrationHttpMethod: POST, uri: "https://example.com/items", requestTemplates: {application/json: '{"page": 1}'}}
    - &deployment {call: apigateway:CreateDeployment, input: {restApiId: *api}, as: deployment}
    - {call: apigateway:CreateStage, input: {restApiId: *api, stageName: prod, deploymentId: "${deployment.id}", tracingEnabled: true}}
    - call: apigateway:UpdateStage
      input:
        restApiId: *api
        stageName: prod
        patchOperations:
          - {op: replace, path: /accessLogSettings/destinationArn, value: "arn:aws:logs:${region}:${account}:log-group:access"}
          - {op: replace, path: /accessLogSettings/format, value: $context.requestId}
    - call: apigateway:CreateUsagePlan
      as: plan
      input:
        name: gold
        quota: {limit: 1000, offset: 0, period: MONTH}
        throttle: {burstLimit: 5, rateLimit: 10}
        apiStages: [{apiId: *api, stage: prod, throttle: {/items/GET: {burstLimit: 2, rateLimit: 1.5}}}]
  adopts:
    - aws_api_gateway_rest_api ${api.id}
    - aws_api_gateway_rest_api_policy ${api.id}
    - aws_api_gateway_resource ${items.id}
    - aws_api_gateway_authorizer ${authorizer.id}
    - aws_api_gateway_method ${api.id}/${items.id}/GET
    - aws_api_gateway_integration ${api.id}/${items.id}/GET
    - aws_api_gateway_stage ${api.id}/prod
    - aws_api_gateway_usage_plan ${plan.id}
  others: ["unreported aws_api_gateway_resource ${root.items[0].id}"]
  edits:
    - calls:
        - call: apigateway:UpdateRestApi
          input:
            restApiId: *api
            patchOperations:
              - {op: replace, path: /description, value: Shop}
              - {op: replace, path: /policy, value: {$json: {Version: "2012-10-17", Statement: [{<<: *allow, Principal: "*"}]}}}
        - {call: apigateway:UpdateResource, input: {restApiId: *api, resourceId: "${items.id}", patchOperations: [{op: replace, path: /pathPart, value: goods}]}}
        - {call: apigateway:UpdateAuthorizer, input: {restApiId: *api, authorizerId: "${authorizer.id}", patchOperations: [{op: replace, path: /authorizerResultTtlInSeconds, value: "300"}]}}
        - {call: apigateway:PutIntegration, input: {<<: *proxy, uri: "https://example.org/items"}}
        - {call: apigateway:PutMethod, input: {<<: *get, httpMethod: DELETE, authorizationType: NONE}}
        - {call: apigateway:UpdateStage, input: {restApiId: *api, stageName: prod, patchOperations: [{op: replace, path: /description, value: Live}]}}
        - {call: apigateway:UpdateUsagePlan, input: {usagePlanId: "${plan.id}", patchOperations: [{op: replace, path: /quota/period, value: DAY}]}}
      expect:
        - drifted aws_api_gateway_rest_api ${api.id} description
        - drifted aws_api_gateway_rest_api_policy ${api.id} policy
        - drifted aws_api_gateway_resource ${items.id} path_part
        - drifted aws_api_gateway_authorizer ${authorizer.id} authorizer_result_ttl_in_seconds
        - drifted aws_api_gateway_integration agi-${api.id}-${items.id}-GET uri
        - unmanaged aws_api_gateway_method ${api.id}/${items.id}/DELETE
        - drifted aws_api_gateway_stage ags-${api.id}-prod description
        - drifted aws_api_gateway_usage_plan ${plan.id} quota_settings.period
    - calls:
        - {call: apigateway:DeleteResource, input: {restApiId: *api, resourceId: "${items.id}"}}
        - {call: apigateway:DeleteAuthorizer, input: {restApiId: *api, authorizerId: "${authorizer.id}"}}
      expect:
        - stateOnly aws_api_gateway_resource ${items.id}
        - stateOnly aws_api_gateway_authorizer ${authorizer.id}
        - stateOnly aws_api_gateway_method agm-${api.id}-${items.id}-GET
        - stateOnly aws_api_gateway_integration agi-${api.id}-${items.id}-GET

- name: a method is adopted, secrets are variables, and a change to either is drift
  setup:
    - call: apigateway:CreateRestApi
      as: api
      input:
        name: keyed
        policy: {$json: {Version: "2012-10-17", Statement: [{<<: *allow, Resource: "execute-api:/*"}]}}
    - *root
    - *items
    - {call: apigateway:PutMethod, input: {<<: *get, authorizationType: AWS_IAM, apiKeyRequired: true, requestParameters: {method.request.header.Authorization: true}}}
    - {call: apigateway:PutIntegration, input: {<<: *proxy, requestParameters: {integration.request.header.x-api-key: "'only-we-know'"}}}
    - *deployment
    - {call: apigateway:CreateStage, input: {restApiId: *api, stageName: prod, deploymentId: "${deployment.id}", variables: {backend: inner-host}}}
  models:
    - type: AWS::ApiGateway::RestApi
      identifier: *api
      live:
        RestApiId: *api
        Name: keyed
        Policy: {$json: {Version: "2012-10-17", Statement: [{<<: *allow, Resource: "arn:aws:execute-api:${region}:${account}:${api.id}/*"}]}}
  adopts:
    - aws_api_gateway_method ${api.id}/${items.id}/GET
    - aws_api_gateway_integration ${api.id}/${items.id}/GET
    - aws_api_gateway_stage ${api.id}/prod
  variables: [only-we-know, inner-host]
  state:
    - type: aws_api_gateway_rest_api
      attributes: {id: *api, name: keyed, body: null, policy: {$json: {Version: "2012-10-17", Statement: [{<<: *allow, Resource: "execute-api:/*"}]}}}
    - type: aws_api_gateway_method
      attributes:
        {<<: &place {rest_api_id: *api, resource_id: "${items.id}", http_method: GET}, id: "agm-${api.id}-${items.id}-GET", authorization: AWS_IAM, api_key_required: true,
         authorization_scopes: null, authorizer_id: "", operation_name: "", request_models: null, request_parameters: {method.request.header.Authorization: true}}
    - type: aws_api_gateway_integration
      attributes:
        {<<: *place, id: "agi-${api.id}-${items.id}-GET", type: HTTP, uri: "https://example.com/items", integration_http_method: POST, connection_type: INTERNET,
         cache_key_parameters: null, cache_namespace: "${items.id}", credentials: "", passthrough_behavior: WHEN_NO_MATCH, timeout_milliseconds: 29000, tls_config: [],
         response_transfer_mode: BUFFERED, request_templates: {application/json: '{"page": 1}'}, request_parameters: {integration.request.header.x-api-key: "'only-we-know'"}}
    - type: aws_api_gateway_stage
      attributes:
        {id: "ags-${api.id}-prod", rest_api_id: *api, stage_name: prod, deployment_id: "${deployment.id}", variables: {backend: inner-host},
         access_log_settings: [], cache_cluster_enabled: false, cache_cluster_size: "", canary_settings: [], xray_tracing_enabled: false}
  edits:
    - calls:
        - {call: apigateway:PutMethod, input: {<<: *get, authorizationType: NONE, requestParameters: {method.request.header.Authorization: true}}}
        - {call: apigateway:PutIntegration, input: {<<: *proxy, requestParameters: {integration.request.header.x-api-key: "'now-they-know'"}}}
        - {call: apigateway:UpdateStage, input: {restApiId: *api, stageName: prod, patchOperations: [{op: replace, path: /variables/backend, value: other-host}]}}
      expect:
        - drifted aws_api_gateway_method agm-${api.id}-${items.id}-GET authorization
        - drifted aws_api_gateway_method agm-${api.id}-${items.id}-GET api_key_required
        - drifted aws_api_gateway_integration agi-${api.id}-${items.id}-GET request_parameters.integration.request.header.x-api-key
        - drifted aws_api_gateway_stage ags-${api.id}-prod variables.backend
    - calls: [{call: apigateway:DeleteMethod, input: *get}]
      expect:
        - stateOnly aws_api_gateway_method agm-${api.id}-${items.id}-GET
        - stateOnly aws_api_gateway_integration agi-${api.id}-${items.id}-GET

- name: a REST API's body accounts for what it defines, and an older provider's deployment for its stage
  setup: &imported
    - {call: apigateway:CreateRestApi, input: {name: imported}, as: api}
    - *root
    - *items
    - *authorizer
    - *method
    - *integration
    - *deployment
    - {call: apigateway:CreateStage, input: {restApiId: *api, stageName: prod, deploymentId: "${deployment.id}"}}
  adopts:
    - aws_api_gateway_resource ${items.id}
    - aws_api_gateway_authorizer ${authorizer.id}
    - aws_api_gateway_method ${api.id}/${items.id}/GET
    - aws_api_gateway_integration ${api.id}/${items.id}/GET
    - aws_api_gateway_stage ${api.id}/prod
  state:
    - type: aws_api_gateway_rest_api
      attributes:
        {id: *api, name: imported, body: "openapi: 3.0.1", description: "", policy: "", api_key_source: HEADER, binary_media_types: [], minimum_compression_size: -1,
         disable_execute_api_endpoint: false, endpoint_configuration: [{types: [REGIONAL], vpc_endpoint_ids: []}], tags: null, tags_all: {}}
    - {type: aws_api_gateway_deployment, attributes: {id: "${deployment.id}", rest_api_id: *api, stage_name: prod}}

- name: what is under a stack's REST API is the stack's
  setup: *imported
  stacks: {rest: {resources: {Api: {type: AWS::ApiGateway::RestApi, id: *api}, Stage: {type: AWS::ApiGateway::Stage, id: prod, declared: {RestApiId: *api}}}}}
  others:
    - managedElsewhere aws_api_gateway_resource ${items.id}
    - managedElsewhere aws_api_gateway_authorizer ${authorizer.id}
    - managedElsewhere aws_api_gateway_stage ${api.id}/prod
    - unreported aws_api_gateway_method ${api.id}/${items.id}/GET
    - unreported aws_api_gateway_integration ${api.id}/${items.id}/GET

- name: an HTTP API is adopted with all that is under it
  setup:
    - {call: apigatewayv2:CreateApi, input: {Name: web, ProtocolType: HTTP, CorsConfiguration: {AllowOrigins: ["https://example.com"], MaxAge: 60}}, as: api}
    - &target
      call: apigatewayv2:CreateIntegration
      as: target
      input:
        ApiId: &http ${api.ApiId}
        IntegrationType: HTTP_PROXY
        IntegrationMethod: ANY
        IntegrationUri: https://example.com
        PayloadFormatVersion: "1.0"
        ResponseParameters: {"500": {"overwrite:statuscode": "403"}}
    - &route
      call: apigatewayv2:CreateRoute
      as: route
      input: {ApiId: *http, RouteKey: GET /items, Target: "integrations/${target.IntegrationId}", AuthorizationType: JWT, AuthorizerId: abc123}
    - call: apigatewayv2:CreateStage
      input: {ApiId: *http, StageName: $default, AutoDeploy: true, RouteSettings: {GET /items: {ThrottlingBurstLimit: 5, ThrottlingRateLimit: 10}}}
  adopts:
    - aws_apigatewayv2_api ${api.ApiId}
    - aws_apigatewayv2_integration ${target.IntegrationId}
    - aws_apigatewayv2_route ${route.RouteId}
    - aws_apigatewayv2_stage ${api.ApiId}/$default
  edits:
    - calls:
        - {call: apigatewayv2:UpdateApi, input: {ApiId: *http, CorsConfiguration: {AllowOrigins: ["*"], MaxAge: 60}}}
        - {call: apigatewayv2:UpdateIntegration, input: {ApiId: *http, IntegrationId: "${target.IntegrationId}", IntegrationUri: "https://example.org"}}
        - {call: apigatewayv2:UpdateRoute, input: {ApiId: *http, RouteId: "${route.RouteId}", AuthorizerId: def456}}
        - {call: apigatewayv2:UpdateStage, input: {ApiId: *http, StageName: $default, RouteSettings: {GET /items: {ThrottlingBurstLimit: 50, ThrottlingRateLimit: 10}}}}
      expect:
        - drifted aws_apigatewayv2_api ${api.ApiId} cors_configuration.allow_origins
        - drifted aws_apigatewayv2_integration ${target.IntegrationId} integration_uri
        - drifted aws_apigatewayv2_route ${route.RouteId} authorizer_id
        - drifted aws_apigatewayv2_stage $default route_settings
    - calls: [{call: apigatewayv2:UpdateRoute, input: {ApiId: *http, RouteId: "${route.RouteId}", AuthorizationType: NONE}}]
      expect: ["drifted aws_apigatewayv2_route ${route.RouteId} authorization_type"]

- name: a WebSocket API's route keeps its parameters
  setup:
    - {call: apigatewayv2:CreateApi, input: {Name: chat, ProtocolType: WEBSOCKET, RouteSelectionExpression: $request.body.action}, as: api}
    - {call: apigatewayv2:CreateRoute, input: {ApiId: *http, RouteKey: $connect, RequestParameters: {route.request.querystring.room: {Required: true}}}, as: route}
  adopts: ["aws_apigatewayv2_api ${api.ApiId}", "aws_apigatewayv2_route ${route.RouteId}"]

- name: an HTTP API's body accounts for its routes and integrations
  setup: [{call: apigatewayv2:CreateApi, input: {Name: imported, ProtocolType: HTTP}, as: api}, *target, *route]
  adopts: ["aws_apigatewayv2_integration ${target.IntegrationId}", "aws_apigatewayv2_route ${route.RouteId}"]
  state:
    - type: aws_apigatewayv2_api
      attributes:
        {id: *http, name: imported, body: "openapi: 3.0.1", protocol_type: HTTP, api_key_selection_expression: $request.header.x-api-key, version: "",
         route_selection_expression: $request.method $request.path, cors_configuration: [], description: "", disable_execute_api_endpoint: false}

- name: a state machine and an activity are adopted
  setup:
    - {call: stepfunctions:CreateActivity, input: {name: approve, tags: [{key: team, value: web}]}, as: activity}
    - call: stepfunctions:CreateStateMachine
      as: machine
      input:
        name: orders
        roleArn: arn:aws:iam::${account}:role/orders
        definition: {$json: {StartAt: Done, States: {Done: {Type: Pass, End: true}}}}
        loggingConfiguration: {level: ERROR, destinations: [{cloudWatchLogsLogGroup: {logGroupArn: "arn:aws:logs:${region}:${account}:log-group:orders:*"}}]}
  adopts: ["aws_sfn_activity ${activity.activityArn}", "aws_sfn_state_machine ${machine.stateMachineArn}"]
  edits:
    - calls:
        - {call: stepfunctions:TagResource, input: {resourceArn: "${activity.activityArn}", tags: [{key: team, value: data}]}}
        - call: stepfunctions:UpdateStateMachine
          input:
            stateMachineArn: ${machine.stateMachineArn}
            roleArn: arn:aws:iam::${account}:role/admin
            definition: {$json: {StartAt: Done, States: {Done: {Type: Fail}}}}
            loggingConfiguration: {level: ERROR, destinations: [{cloudWatchLogsLogGroup: {logGroupArn: "arn:aws:logs:${region}:${account}:log-group:other:*"}}]}
      expect:
        - drifted aws_sfn_activity ${activity.activityArn} tags.team
        - drifted aws_sfn_state_machine ${machine.stateMachineArn} definition
        - drifted aws_sfn_state_machine ${machine.stateMachineArn} role_arn
        - drifted aws_sfn_state_machine ${machine.stateMachineArn} logging_configuration.log_destination

- name: a definition that names a token is the same on both sides
  setup:
    - call: stepfunctions:CreateStateMachine
      as: machine
      input:
        name: waits
        roleArn: &role arn:aws:iam::${account}:role/waits
        definition: &waits {$json: {StartAt: Done, States: {Done: {Type: Pass, Parameters: {TaskToken.$: $$.Task.Token, password: not-for-you}, End: true}}}}
  adopts: ["aws_sfn_state_machine ${machine.stateMachineArn}"]
  variables: [not-for-you]
  state:
    - type: aws_sfn_state_machine
      attributes:
        {id: "${machine.stateMachineArn}", arn: "${machine.stateMachineArn}", name: waits, definition: *waits, role_arn: *role, type: STANDARD,
         logging_configuration: [{include_execution_data: false, level: "OFF", log_destination: ""}], tracing_configuration: [{enabled: false}],
         encryption_configuration: [{kms_data_key_reuse_period_seconds: 0, kms_key_id: "", type: AWS_OWNED_KEY}]}
  edits:
    - calls: [{call: stepfunctions:UpdateStateMachine, input: {stateMachineArn: "${machine.stateMachineArn}", definition: {$json: {StartAt: Done, States: {Done: {Type: Fail}}}}}}]
      expect: ["drifted aws_sfn_state_machine ${machine.stateMachineArn} definition"]
