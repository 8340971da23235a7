# A Slack app for driftfold's buttons. docs/slack-buttons.md says how to install it.
display_information:
  name: driftfold
  description: Tells of drift in AWS, and lets you snooze or accept it.
features:
  bot_user:
    display_name: driftfold
oauth_config:
  scopes:
    bot: [chat:write]
settings:
  interactivity:
    is_enabled: true
    # Replace this with the stack's output SlackButtonsUrl.
    request_url: https://example.com/
