- name: event types come back in another spelling
  resources:
    Events:
      type: AWS::SES::ConfigurationSetEventDestination
      declared: {EventDestination: {MatchingEventTypes: [RENDERING_FAILURE, OPEN]}}
      live: {EventDestination: {MatchingEventTypes: [open, renderingFailure]}}
  expect: []

- name: a dropped event type is drift
  resources:
    Events:
      type: AWS::SES::ConfigurationSetEventDestination
      declared: {EventDestination: {MatchingEventTypes: [RENDERING_FAILURE, OPEN]}}
      live: {EventDestination: {MatchingEventTypes: [open]}}
  expect: [declared Events.EventDestination.MatchingEventTypes medium]

- name: an address may be unsigned
  resources:
    Sender:
      type: AWS::SES::EmailIdentity
      declared: {EmailIdentity: orders@shop.test}
      live: {EmailIdentity: orders@shop.test, DkimAttributes: {SigningEnabled: false}}
  expect: []

- name: a domain that stopped signing is reported
  resources:
    Sender:
      type: AWS::SES::EmailIdentity
      declared: {EmailIdentity: shop.test}
      live: {EmailIdentity: shop.test, DkimAttributes: {SigningEnabled: false}}
  expect: [potential Sender.DkimAttributes high]
