- name: the order of regions and exemptions does not count
  resources:
    Zone:
      type: AWS::ControlTower::LandingZone
      declared: {Manifest: {governedRegions: [us-east-1, eu-west-1]}}
      live: {Manifest: {governedRegions: [eu-west-1, us-east-1]}}
    Untouched:
      type: AWS::ControlTower::EnabledControl
      declared: &regions {Parameters: [{Key: AllowedRegions, Value: [us-east-1, eu-west-1]}]}
      live: {Parameters: [{Key: AllowedRegions, Value: [eu-west-1, us-east-1]}]}
    Widened: {type: AWS::ControlTower::EnabledControl, declared: *regions, live: {Parameters: [{Key: AllowedRegions, Value: [eu-west-1, us-east-1, sa-east-1]}]}}
  expect: [declared Widened.Parameters.0.Value high]
