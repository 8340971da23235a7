- name: the short form of an API's ARN comes back in full
  resources:
    Api:
      type: AWS::ApiGateway::RestApi
      id: "k3x9"
      declared: {Policy: {Statement: [{Effect: Allow, Principal: "*", Action: "execute-api:Invoke", Resource: ["execute-api:/live/*"]}]}}
      live: {Policy: '{"Statement":[{"Effect":"Allow","Principal":"*","Action":"execute-api:Invoke","Resource":"arn:aws:execute-api:eu-west-1:111122223333:k3x9/live/*"}]}'}
  expect: []

- name: a policy widened to every stage is drift
  resources:
    Api:
      type: AWS::ApiGateway::RestApi
      id: "k3x9"
      declared: {Policy: {Statement: [{Effect: Allow, Principal: "*", Action: "execute-api:Invoke", Resource: ["execute-api:/live/*"]}]}}
      live: {Policy: '{"Statement":[{"Effect":"Allow","Principal":"*","Action":"execute-api:Invoke","Resource":"arn:aws:execute-api:eu-west-1:111122223333:k3x9/*"}]}'}
  expect: [declared Api.Policy high]

- name: an OpenAPI body names the API
  resources:
    Api:
      type: AWS::ApiGateway::RestApi
      declared: {Body: {info: {title: Orders, version: "1.0"}, x-amazon-apigateway-binary-media-types: [image/png]}}
      live: {Name: Orders, Version: "1.0", BinaryMediaTypes: [image/png]}
  expect: []

- name: a name that is not the body's is reported
  resources:
    Api:
      type: AWS::ApiGateway::RestApi
      declared: {Body: {info: {title: Orders, version: "1.0"}, x-amazon-apigateway-binary-media-types: [image/png]}}
      live: {Name: Renamed, Version: "1.0"}
  expect: [potential Api.Name medium]

- name: a private API has its own defaults
  resources:
    Api:
      type: AWS::ApiGateway::RestApi
      declared: {EndpointConfiguration: {Types: [PRIVATE]}}
      live: {EndpointConfiguration: {Types: [PRIVATE], IpAddressType: dualstack}, SecurityPolicy: TLS_1_2}
  expect: []

- name: a private API on old TLS is reported
  resources:
    Api:
      type: AWS::ApiGateway::RestApi
      declared: {EndpointConfiguration: {Types: [PRIVATE]}}
      live: {EndpointConfiguration: {Types: [PRIVATE]}, SecurityPolicy: TLS_1_0}
  expect: [potential Api.SecurityPolicy medium]

- name: a method setting is filled in with the account's quota
  resources:
    Stage:
      type: AWS::ApiGateway::Stage
      declared: {MethodSettings: [{ResourcePath: "/*", HttpMethod: "*"}]}
      live: {MethodSettings: [{ResourcePath: "/*", HttpMethod: "*", CacheTtlInSeconds: 300, ThrottlingBurstLimit: 5000, ThrottlingRateLimit: 10000.0}]}
  expect: []

- name: a stage throttled to nothing is reported
  resources:
    Stage:
      type: AWS::ApiGateway::Stage
      declared: {MethodSettings: [{ResourcePath: "/*", HttpMethod: "*"}]}
      live: {MethodSettings: [{ResourcePath: "/*", HttpMethod: "*", ThrottlingRateLimit: 0}]}
  expect: ["potential Stage.MethodSettings[/*|*].ThrottlingRateLimit medium"]

- name: a policy in the body is the API's policy
  resources:
    Api:
      type: AWS::ApiGateway::RestApi
      id: "k3x9"
      declared: &sam
        Body:
          x-amazon-apigateway-policy:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Principal: {AWS: ["444455556666"]}, Action: "execute-api:Invoke", Resource: ["execute-api:/Prod/GET/orders"]}
              - {Effect: Deny, Principal: "*", Action: "execute-api:Invoke", Resource: ["execute-api:/*"], Condition: {NotIpAddress: {"aws:SourceIp": [10.0.0.0/8]}}}
      live:
        Policy: >-
          {"Version":"2012-10-17","Statement":[
          {"Effect":"Allow","Principal":{"AWS":"arn:aws:iam::444455556666:root"},"Action":"execute-api:Invoke","Resource":"arn:aws:execute-api:eu-west-1:111122223333:k3x9\/Prod\/GET\/orders"},
          {"Effect":"Deny","Principal":"*","Action":"execute-api:Invoke","Resource":"arn:aws:execute-api:eu-west-1:111122223333:k3x9\/*","Condition":{"NotIpAddress":{"aws:SourceIp":"10.0.0.0\/8"}}}]}
  expect: []

- name: a policy that lets in more addresses than the body's is reported
  resources:
    Api:
      type: AWS::ApiGateway::RestApi
      id: "k3x9"
      declared: *sam
      live:
        Policy: >-
          {"Version":"2012-10-17","Statement":[
          {"Effect":"Allow","Principal":{"AWS":"arn:aws:iam::444455556666:root"},"Action":"execute-api:Invoke","Resource":"arn:aws:execute-api:eu-west-1:111122223333:k3x9/Prod/GET/orders"},
          {"Effect":"Deny","Principal":"*","Action":"execute-api:Invoke","Resource":"arn:aws:execute-api:eu-west-1:111122223333:k3x9/*","Condition":{"NotIpAddress":{"aws:SourceIp":"0.0.0.0/0"}}}]}
  expect: [potential Api.Policy high]

- name: a policy that denies on fewer paths than the body's is reported
  resources:
    Api:
      type: AWS::ApiGateway::RestApi
      id: "k3x9"
      declared: *sam
      live:
        Policy: >-
          {"Version":"2012-10-17","Statement":[
          {"Effect":"Allow","Principal":{"AWS":"arn:aws:iam::444455556666:root"},"Action":"execute-api:Invoke","Resource":"arn:aws:execute-api:eu-west-1:111122223333:k3x9/Prod/GET/orders"},
          {"Effect":"Deny","Principal":"*","Action":"execute-api:Invoke","Resource":"arn:aws:execute-api:eu-west-1:111122223333:k3x9/Test/*","Condition":{"NotIpAddress":{"aws:SourceIp":"10.0.0.0/8"}}}]}
  expect: [potential Api.Policy high]

- name: a policy is reported when the body has none
  resources:
    Api:
      type: AWS::ApiGateway::RestApi
      declared: {Body: {swagger: "2.0"}}
      live: {Policy: '{"Statement":[{"Effect":"Allow","Principal":"*","Action":"execute-api:Invoke","Resource":"*"}]}'}
  expect: [potential Api.Policy high]
