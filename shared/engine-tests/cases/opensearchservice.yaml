- name: the gp3 baseline follows the size
  resources:
    Large:
      type: AWS::OpenSearchService::Domain
      declared: {EBSOptions: {VolumeType: gp3, VolumeSize: 2000}}
      live: {EBSOptions: {VolumeType: gp3, VolumeSize: 2000, Iops: 6000}}
    Small:
      type: AWS::OpenSearchService::Domain
      declared: {EBSOptions: {VolumeType: gp3, VolumeSize: 20}}
      live: {EBSOptions: {VolumeType: gp3, VolumeSize: 20, Iops: 6000}}
  expect: [potential Small.EBSOptions.Iops medium]

- name: explicit indexes are allowed by default
  resources:
    Plain:
      type: AWS::OpenSearchService::Domain
      declared: {}
      live: {AdvancedOptions: {rest.action.multi.allow_explicit_index: 'true', override_main_response_version: 'false'}}
    Closed:
      type: AWS::OpenSearchService::Domain
      declared: {}
      live: {AdvancedOptions: {rest.action.multi.allow_explicit_index: 'false', override_main_response_version: 'false'}}
  expect: [potential Closed.AdvancedOptions medium]
