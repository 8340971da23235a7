- name: either target group of the pair may hold the tasks
  resources:
    Group:
      type: AWS::CodeDeploy::DeploymentGroup
      declared: {LoadBalancerInfo: {TargetGroupPairInfoList: [{ProdTrafficRoute: {ListenerArns: ['arn:aws:elasticloadbalancing:eu-west-1:111122223333:listener/app/shop/01/02']}, TargetGroups: [{Name: east}, {Name: west}]}]}}
    West:
      type: AWS::ElasticLoadBalancingV2::TargetGroup
      id: arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/west/0a1b2c3d4e5f6071
      declared: {Name: west}
      live: {Name: west, Targets: [{Id: 10.0.3.7}]}
  expect: []

- name: a listener that forwards outside the pair is drift
  resources:
    Group:
      type: AWS::CodeDeploy::DeploymentGroup
      declared: {LoadBalancerInfo: {TargetGroupPairInfoList: [{ProdTrafficRoute: {ListenerArns: ['arn:aws:elasticloadbalancing:eu-west-1:111122223333:listener/app/shop/01/02']}, TargetGroups: [{Name: east}, {Name: west}]}]}}
    Listener:
      type: AWS::ElasticLoadBalancingV2::Listener
      id: arn:aws:elasticloadbalancing:eu-west-1:111122223333:listener/app/shop/01/02
      declared: {DefaultActions: [{Type: forward, TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071'}]}
      live: {DefaultActions: [{Type: forward, TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/north/0a1b2c3d4e5f6071'}]}
  expect: [declared Listener.DefaultActions.0 medium]

- name: only its own copy may replace the Auto Scaling group
  resources:
    Copied:
      type: AWS::CodeDeploy::DeploymentGroup
      declared: {AutoScalingGroups: [web], BlueGreenDeploymentConfiguration: {GreenFleetProvisioningOption: {Action: COPY_AUTO_SCALING_GROUP}}}
      live: {AutoScalingGroups: [CodeDeploy_web_d-A1B2C3D4E], BlueGreenDeploymentConfiguration: {GreenFleetProvisioningOption: {Action: COPY_AUTO_SCALING_GROUP}}}
    Swapped:
      type: AWS::CodeDeploy::DeploymentGroup
      declared: {AutoScalingGroups: [web], BlueGreenDeploymentConfiguration: {GreenFleetProvisioningOption: {Action: COPY_AUTO_SCALING_GROUP}}}
      live: {AutoScalingGroups: [batch], BlueGreenDeploymentConfiguration: {GreenFleetProvisioningOption: {Action: COPY_AUTO_SCALING_GROUP}}}
  expect: [declared Swapped.AutoScalingGroups medium]

- name: a blue/green swap between the declared target groups is quiet
  resources:
    Group:
      type: AWS::CodeDeploy::DeploymentGroup
      declared: {ECSServices: [{ClusterName: main, ServiceName: web}], LoadBalancerInfo: {TargetGroupPairInfoList: [{ProdTrafficRoute: {ListenerArns: ['arn:aws:elasticloadbalancing:eu-west-1:111122223333:listener/app/shop/01/02']}, TargetGroups: [{Name: east}, {Name: west}]}]}}
    Listener:
      type: AWS::ElasticLoadBalancingV2::Listener
      id: arn:aws:elasticloadbalancing:eu-west-1:111122223333:listener/app/shop/01/02
      declared: {DefaultActions: [{Type: forward, TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071'}]}
      live: {DefaultActions: [{Type: forward, TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/west/8192a3b4c5d6e7f8', ForwardConfig: {TargetGroups: [{TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/west/8192a3b4c5d6e7f8', Weight: 1}]}}]}
    Web:
      type: AWS::ECS::Service
      id: arn:aws:ecs:eu-west-1:111122223333:service/main/web
      declared: {DeploymentController: {Type: CODE_DEPLOY}, LoadBalancers: [{ContainerName: web, ContainerPort: 80, TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/east/0a1b2c3d4e5f6071'}]}
      live: {DeploymentController: {Type: CODE_DEPLOY}, LoadBalancers: [{ContainerName: web, ContainerPort: 80, TargetGroupArn: 'arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/west/8192a3b4c5d6e7f8'}]}
  expect: []

- name: a group added beside a blue/green copy is drift
  resources:
    Group:
      type: AWS::CodeDeploy::DeploymentGroup
      declared: {AutoScalingGroups: [web], BlueGreenDeploymentConfiguration: &copy {GreenFleetProvisioningOption: {Action: COPY_AUTO_SCALING_GROUP}}}
      live: {AutoScalingGroups: [CodeDeploy_web_d-1, other], BlueGreenDeploymentConfiguration: *copy}
  expect: [declared Group.AutoScalingGroups medium]
