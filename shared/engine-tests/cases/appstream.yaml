- name: a fleet's image is returned by name and by ARN, and decides its platform
  resources:
    ByName:
      type: AWS::AppStream::Fleet
      declared: {ImageName: base}
      live: &fleet {ImageName: base, ImageArn: "arn:aws:appstream:eu-west-1::image/base", Platform: WINDOWS_SERVER_2022, MaxUserDurationInSeconds: 57600}
    ByArn: {type: AWS::AppStream::Fleet, declared: {ImageArn: "arn:aws:appstream:eu-west-1::image/base"}, live: *fleet}
    Swapped: {type: AWS::AppStream::Fleet, declared: {ImageName: hardened}, live: *fleet}
  expect: [declared Swapped.ImageName medium]

- name: a stack lists the actions that it did not declare
  resources:
    Untouched:
      type: AWS::AppStream::Stack
      declared: &settings {UserSettings: [{Action: FILE_DOWNLOAD, Permission: DISABLED}]}
      live:
        UserSettings:
          - {Action: CLIPBOARD_COPY_TO_LOCAL_DEVICE, Permission: ENABLED, MaximumLength: 20971520}
          - {Action: FILE_DOWNLOAD, Permission: DISABLED}
          - {Action: DOMAIN_SMART_CARD_SIGNIN, Permission: DISABLED}
    Bare: {type: AWS::AppStream::Stack, declared: {}, live: {UserSettings: [{Action: FILE_UPLOAD, Permission: ENABLED}]}}
    Opened: {type: AWS::AppStream::Stack, declared: *settings, live: {UserSettings: [{Action: FILE_DOWNLOAD, Permission: ENABLED}]}}
  expect: [declared Opened.UserSettings.0.Permission high]
