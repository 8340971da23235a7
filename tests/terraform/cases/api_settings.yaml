- name: what is under a REST API's methods and stages is adopted
  setup:
    - {call: apigateway:CreateRestApi, input: {name: shop}, as: api}
    - {call: apigateway:GetResources, input: {restApiId: &api "${api.id}"}, as: root}
    - {call: apigateway:PutMethod, input: {<<: &get {restApiId: *api, resourceId: "${root.items[0].id}", httpMethod: GET}, authorizationType: NONE}}
    - {call: apigateway:PutIntegration, input: {<<: *get, type: MOCK}}
    - call: apigateway:PutMethodResponse
      input: &response {<<: *get, statusCode: "200", responseModels: {application/json: Empty}, responseParameters: {method.response.header.Vary: false}}
    - call: apigateway:PutIntegrationResponse
      input: &mapped {<<: *get, statusCode: "200", responseTemplates: {application/json: ""}, responseParameters: {method.response.header.Vary: "'Origin'"}}
    - {call: apigateway:CreateModel, input: {restApiId: *api, name: Order, contentType: application/json, schema: '{"type":"object"}'}, as: model}
    - {call: apigateway:CreateRequestValidator, input: {restApiId: *api, name: bodies, validateRequestBody: true}, as: validator}
    - {call: apigateway:PutGatewayResponse, input: &refusal {restApiId: *api, responseType: UNAUTHORIZED, statusCode: "401", responseTemplates: {application/json: "{}"}}}
    - {call: apigateway:CreateDeployment, input: {restApiId: *api}, as: old}
    - {call: apigateway:CreateDeployment, input: {restApiId: *api, description: Second}, as: deployment}
    - {call: apigateway:CreateStage, input: {restApiId: *api, stageName: prod, deploymentId: "${deployment.id}"}}
  # ministack keeps a method's settings as text.
  answers:
    - call: apigateway:GetStage
      input: {restApiId: *api}
      output: &stage
        stageName: prod
        deploymentId: ${deployment.id}
        methodSettings:
          "*/*": &settings
            {metricsEnabled: true, loggingLevel: ERROR, dataTraceEnabled: false, throttlingBurstLimit: -1, throttlingRateLimit: -1, cachingEnabled: false,
             cacheTtlInSeconds: 300, cacheDataEncrypted: false, requireAuthorizationForCacheControl: true,
             unauthorizedCacheControlHeaderStrategy: SUCCEED_WITH_RESPONSE_HEADER}
    - {call: apigateway:GetStages, input: {restApiId: *api}, output: {item: [*stage]}}
  adopts:
    - aws_api_gateway_method_response ${api.id}/${root.items[0].id}/GET/200
    - aws_api_gateway_integration_response ${api.id}/${root.items[0].id}/GET/200
    - aws_api_gateway_model ${api.id}/Order
    - aws_api_gateway_request_validator ${validator.id}
    - aws_api_gateway_gateway_response ${api.id}/UNAUTHORIZED
    - aws_api_gateway_deployment ${deployment.id}
    - aws_api_gateway_method_settings ${api.id}/prod/*/*
  others: ["unreported aws_api_gateway_deployment ${old.id}", "unreported aws_api_gateway_gateway_response ${api.id}/THROTTLED"]
  edits:
    - calls:
        - {call: apigateway:PutMethodResponse, input: {<<: *response, responseModels: {application/json: Order}}}
        - {call: apigateway:PutIntegrationResponse, input: {<<: *mapped, selectionPattern: 2..}}
        - {call: apigateway:UpdateModel, input: {restApiId: *api, modelName: Order, patchOperations: [{op: replace, path: /schema, value: '{"type":"array"}'}]}}
        - {call: apigateway:UpdateRequestValidator, input: {restApiId: *api, requestValidatorId: "${validator.id}", patchOperations: [{op: replace, path: /name, value: all}]}}
        - {call: apigateway:PutGatewayResponse, input: {<<: *refusal, statusCode: "404"}}
      answers:
        - {call: apigateway:GetStages, input: {restApiId: *api}, output: {item: [{<<: *stage, methodSettings: {"*/*": {<<: *settings, dataTraceEnabled: true}}}]}}
      expect:
        - drifted aws_api_gateway_method_response agmr-${api.id}-${root.items[0].id}-GET-200 response_models.application/json
        - drifted aws_api_gateway_integration_response agir-${api.id}-${root.items[0].id}-GET-200 selection_pattern
        - drifted aws_api_gateway_model ${model.id} schema
        - drifted aws_api_gateway_request_validator ${validator.id} name
        - drifted aws_api_gateway_gateway_response aggr-${api.id}-UNAUTHORIZED status_code
        - drifted aws_api_gateway_method_settings ${api.id}-prod-*/* settings.data_trace_enabled

- name: a key is adopted without its value, with its place in a plan
  setup:
    - {call: apigateway:CreateApiKey, input: {name: partner, enabled: false, tags: {team: web}}, as: key}
    - {call: apigateway:CreateUsagePlan, input: {name: gold}, as: plan}
    - {call: apigateway:CreateUsagePlanKey, input: {usagePlanId: "${plan.id}", keyId: "${key.id}", keyType: API_KEY}}
  models: [{type: AWS::ApiGateway::UsagePlanKey, identifier: &member "${key.id}:${plan.id}", live: {Id: *member, UsagePlanId: "${plan.id}"}}]
  adopts: ["aws_api_gateway_api_key ${key.id}", "aws_api_gateway_usage_plan_key ${plan.id}/${key.id}"]
  edits:
    - calls: [{call: apigateway:UpdateApiKey, input: {apiKey: "${key.id}", patchOperations: [{op: replace, path: /description, value: Theirs}]}}]
      models: [{type: AWS::ApiGateway::UsagePlanKey, identifier: *member, live: null}]
      expect: ["drifted aws_api_gateway_api_key ${key.id} description", "stateOnly aws_api_gateway_usage_plan_key ${key.id}"]

- name: the region's settings, links and a client certificate are adopted
  answers:
    - {call: apigateway:GetAccount, output: {cloudwatchRoleArn: "arn:aws:iam::${account}:role/logs", throttleSettings: {burstLimit: 5000, rateLimit: 10000}}}
    - {call: apigateway:GetClientCertificate, output: {clientCertificateId: ab1cqe, description: Backend, createdDate: 1700000000, expirationDate: 1800000000}}
    - call: apigateway:GetVpcLink
      output: {id: link01, name: inner, status: AVAILABLE, targetArns: &targets ["arn:aws:elasticloadbalancing:${region}:${account}:loadbalancer/net/inner/1a"]}
    - {call: apigatewayv2:GetVpcLink, output: &link {VpcLinkId: link02, Name: inner, SubnetIds: [subnet-1], SecurityGroupIds: []}}
  models:
    - {type: AWS::ApiGateway::ClientCertificate, identifier: ab1cqe, live: {ClientCertificateId: ab1cqe, Description: Backend}}
    - {type: AWS::ApiGateway::VpcLink, identifier: link01, live: {VpcLinkId: link01, Name: inner, TargetArns: *targets}}
    - {type: AWS::ApiGatewayV2::VpcLink, identifier: link02, live: *link}
  adopts:
    - aws_api_gateway_account ${account}
    - aws_api_gateway_client_certificate ab1cqe
    - aws_api_gateway_vpc_link link01
    - aws_apigatewayv2_vpc_link link02
  edits:
    - answers: [{call: apigateway:GetAccount, output: {apiKeyVersion: "4"}}]
      models: [{type: AWS::ApiGatewayV2::VpcLink, identifier: link02, live: {<<: *link, SecurityGroupIds: [sg-1]}}]
      expect: ["drifted aws_api_gateway_account ${account} cloudwatch_role_arn", drifted aws_apigatewayv2_vpc_link link02 security_group_ids]

- name: a domain name is reported once, though both versions of the API show it
  answers:
    - call: apigateway:GetDomainNames
      output:
        items:
          - &edge {domainName: edge.example.com, certificateArn: &certificate "arn:aws:acm:${region}:${account}:certificate/1a", securityPolicy: TLS_1_2, endpointConfiguration: {types: [EDGE]}}
          - {domainName: new.example.com, endpointConfiguration: {types: [REGIONAL]}}
          - {domainName: old.example.com, endpointConfiguration: {types: [REGIONAL]}}
    - {call: apigateway:GetDomainName, output: *edge}
    - {call: apigateway:GetBasePathMappings, output: {items: [&base {basePath: (none), restApiId: rest01, stage: prod}]}}
    - {call: apigateway:GetBasePathMapping, output: *base}
    - call: apigatewayv2:GetDomainNames
      output:
        Items:
          - {DomainName: edge.example.com, DomainNameConfigurations: [{EndpointType: EDGE}]}
          - &new {DomainName: new.example.com, DomainNameConfigurations: [{EndpointType: REGIONAL, CertificateArn: *certificate, SecurityPolicy: TLS_1_2, IpAddressType: ipv4}]}
          - &old {<<: *new, DomainName: old.example.com}
    - {call: apigatewayv2:GetDomainName, output: *new}
    - {call: apigatewayv2:GetApiMappings, input: {DomainName: new.example.com}, output: {Items: [&mapping {ApiMappingId: map001, ApiId: http01, Stage: prod, ApiMappingKey: v1}]}}
    - {call: apigatewayv2:GetApiMappings, output: {Items: [{ApiMappingId: map002, ApiId: rest01, Stage: prod, ApiMappingKey: ""}]}}
    - {call: apigatewayv2:GetApiMapping, output: *mapping}
  models:
    - type: AWS::ApiGateway::DomainName
      identifier: edge.example.com
      live: {DomainName: edge.example.com, CertificateArn: *certificate, SecurityPolicy: TLS_1_2, EndpointConfiguration: {Types: [EDGE]}}
    - {type: AWS::ApiGateway::DomainName, identifier: old.example.com, live: {DomainName: old.example.com, RegionalCertificateArn: *certificate, EndpointConfiguration: {Types: [REGIONAL]}}}
    - {type: AWS::ApiGateway::BasePathMapping, identifier: old.example.com|(none), live: {DomainName: old.example.com, BasePath: "", RestApiId: rest01, Stage: prod}}
    - {type: AWS::ApiGatewayV2::DomainName, identifier: new.example.com, live: *new}
    - {type: AWS::ApiGatewayV2::DomainName, identifier: old.example.com, live: *old}
  earlier:
    - {type: aws_api_gateway_domain_name, attributes: {id: old.example.com, domain_name: old.example.com, regional_certificate_arn: *certificate, endpoint_configuration: [{types: [REGIONAL]}]}}
    - {type: aws_api_gateway_base_path_mapping, attributes: {id: old.example.com/, domain_name: old.example.com, base_path: "", api_id: rest01, stage_name: prod}}
  adopts:
    - aws_api_gateway_domain_name edge.example.com
    - aws_api_gateway_base_path_mapping edge.example.com/
    - aws_apigatewayv2_domain_name new.example.com
    - aws_apigatewayv2_api_mapping map001
  others:
    - unreported aws_api_gateway_domain_name new.example.com
    - unreported aws_apigatewayv2_domain_name edge.example.com
    - managed aws_api_gateway_domain_name old.example.com
    - managed aws_api_gateway_base_path_mapping old.example.com/
    - managed aws_apigatewayv2_domain_name old.example.com
    - managed aws_apigatewayv2_api_mapping map002
  edits:
    - answers:
        - {call: apigateway:GetBasePathMappings, output: {items: [{<<: *base, stage: test}]}}
        - {call: apigatewayv2:GetApiMappings, input: {DomainName: new.example.com}, output: {Items: [{<<: *mapping, Stage: test}]}}
      expect: [drifted aws_api_gateway_base_path_mapping edge.example.com/ stage_name, drifted aws_apigatewayv2_api_mapping map001 stage]

- name: what is under a WebSocket API is adopted
  setup:
    - {call: apigatewayv2:CreateApi, input: {Name: chat, ProtocolType: WEBSOCKET, RouteSelectionExpression: $request.body.action}, as: api}
    - {call: apigatewayv2:CreateIntegration, input: {ApiId: &socket "${api.ApiId}", IntegrationType: MOCK}, as: target}
    - {call: apigatewayv2:CreateIntegrationResponse, input: {ApiId: *socket, IntegrationId: "${target.IntegrationId}", IntegrationResponseKey: $default}, as: mapped}
    - {call: apigatewayv2:CreateRoute, input: {ApiId: *socket, RouteKey: $default}, as: route}
    - {call: apigatewayv2:CreateRouteResponse, input: {ApiId: *socket, RouteId: "${route.RouteId}", RouteResponseKey: $default}, as: response}
    - {call: apigatewayv2:CreateDeployment, input: {ApiId: *socket, Description: First}, as: deployment}
  answers:
    - {call: apigatewayv2:GetStages, input: {ApiId: *socket}, output: {Items: [{StageName: prod, DeploymentId: "${deployment.DeploymentId}"}]}}
    - {call: apigatewayv2:GetModel, output: {ModelId: model1, Name: Message, ContentType: application/json, Schema: '{"type":"object"}'}}
  models:
    - type: AWS::ApiGatewayV2::Model
      identifier: ${api.ApiId}|model1
      live: {ApiId: *socket, ModelId: model1, Name: Message, ContentType: application/json, Schema: {type: object}}
  adopts:
    - aws_apigatewayv2_integration_response ${mapped.IntegrationResponseId}
    - aws_apigatewayv2_route_response ${response.RouteResponseId}
    - aws_apigatewayv2_deployment ${deployment.DeploymentId}
    - aws_apigatewayv2_model model1

- name: an HTTP API's authorizer is adopted
  setup:
    - {call: apigatewayv2:CreateApi, input: {Name: web, ProtocolType: HTTP}, as: api}
    - call: apigatewayv2:CreateAuthorizer
      as: authorizer
      input: &tokens
        {ApiId: "${api.ApiId}", Name: tokens, AuthorizerType: JWT, IdentitySource: [$request.header.Authorization], JwtConfiguration: {Audience: [web], Issuer: "https://example.com"}}
  adopts: ["aws_apigatewayv2_authorizer ${authorizer.AuthorizerId}"]
  edits:
    - calls: [{call: apigatewayv2:UpdateAuthorizer, input: {<<: *tokens, AuthorizerId: "${authorizer.AuthorizerId}", JwtConfiguration: {Audience: [web], Issuer: "https://example.org"}}}]
      expect: ["drifted aws_apigatewayv2_authorizer ${authorizer.AuthorizerId} jwt_configuration.issuer"]
