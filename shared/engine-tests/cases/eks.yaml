- name: a node group scales within its sizes
  resources:
    Nodes:
      type: AWS::EKS::Nodegroup
      declared: {ScalingConfig: {MinSize: 1, MaxSize: 5, DesiredSize: 2}}
      live: {ScalingConfig: {MinSize: 1, MaxSize: 5, DesiredSize: 5}}
    Big:
      type: AWS::EKS::Nodegroup
      declared: {ScalingConfig: {MinSize: 1, MaxSize: 5, DesiredSize: 2}}
      live: {ScalingConfig: {MinSize: 1, MaxSize: 5, DesiredSize: 6}}
  expect: [declared Big.ScalingConfig.DesiredSize medium]

- name: user names and groups follow the kind of entry
  resources:
    Person:
      type: AWS::EKS::AccessEntry
      declared: {PrincipalArn: 'arn:aws:iam::111122223333:role/teams/ops'}
      live: {PrincipalArn: 'arn:aws:iam::111122223333:role/teams/ops', Type: STANDARD, Username: 'arn:aws:sts::111122223333:assumed-role/ops/{{SessionName}}'}
    Node:
      type: AWS::EKS::AccessEntry
      declared: {PrincipalArn: 'arn:aws:iam::111122223333:role/teams/ops', Type: EC2_LINUX}
      live: {PrincipalArn: 'arn:aws:iam::111122223333:role/teams/ops', Type: EC2_LINUX, Username: 'system:node:{{EC2PrivateDNSName}}', KubernetesGroups: ['system:nodes']}
  expect: []

- name: another user name or group is serious
  resources:
    Person:
      type: AWS::EKS::AccessEntry
      declared: {PrincipalArn: 'arn:aws:iam::111122223333:role/teams/ops'}
      live: {PrincipalArn: 'arn:aws:iam::111122223333:role/teams/ops', Type: STANDARD, Username: admin, KubernetesGroups: ['system:nodes']}
  expect: [potential Person.Username high, potential Person.KubernetesGroups high]

- name: the control plane starts with the settings of Kubernetes
  resources:
    Fresh:
      type: AWS::EKS::Cluster
      declared: {}
      live:
        KubeApiServerConfig: {EventTtl: 60m, ServiceNodePortRange: {MinPort: 30000, MaxPort: 32767}}
        KubeControllerManagerConfig: {PodGcControllerConfig: {TerminatedPodGcThreshold: 12500}, HorizontalPodAutoscalerControllerConfig: {HorizontalPodAutoscalerSyncPeriod: 15s}}
        KubeSchedulerConfig: {NodeResourcesFit: {ScoringStrategy: {Type: LeastAllocated, Resources: [{Name: cpu, Weight: 1}, {Name: memory, Weight: 1}]}}}
    Tuned: {type: AWS::EKS::Cluster, declared: {}, live: {KubeApiServerConfig: {EventTtl: 10m}}}
  expect: [potential Tuned.KubeApiServerConfig medium]
