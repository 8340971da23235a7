- name: a stage that deploys itself moves to new deployments
  resources:
    Stage:
      type: AWS::ApiGatewayV2::Stage
      declared: {AutoDeploy: true}
      recorded: {AutoDeploy: true, DeploymentId: aaa111}
      live: {AutoDeploy: true, DeploymentId: bbb222}
  expect: []

- name: a sibling deploys to the stage
  resources:
    Stage:
      type: AWS::ApiGatewayV2::Stage
      declared: {ApiId: chat, StageName: live}
      live: {ApiId: chat, StageName: live, DeploymentId: aaa111}
    Release:
      type: AWS::ApiGatewayV2::Deployment
      id: "aaa111"
      declared: {ApiId: chat, StageName: live}
  expect: []

- name: a deployment from outside the stack is reported
  resources:
    Stage:
      type: AWS::ApiGatewayV2::Stage
      declared: {ApiId: chat, StageName: live}
      live: {ApiId: chat, StageName: live, DeploymentId: bbb222}
    Release:
      type: AWS::ApiGatewayV2::Deployment
      id: "aaa111"
      declared: {ApiId: chat, StageName: live}
  expect: [potential Stage.DeploymentId medium]

- name: CORS headers come back in lower case
  resources:
    Api:
      type: AWS::ApiGatewayV2::Api
      declared: {CorsConfiguration: {AllowHeaders: [X-Cart]}}
      live: {CorsConfiguration: {AllowHeaders: [x-cart]}}
  expect: []

- name: another CORS header is drift
  resources:
    Api:
      type: AWS::ApiGatewayV2::Api
      declared: {CorsConfiguration: {AllowHeaders: [X-Cart]}}
      live: {CorsConfiguration: {AllowHeaders: [x-cart, x-debug]}}
  expect: [declared Api.CorsConfiguration.AllowHeaders medium]
