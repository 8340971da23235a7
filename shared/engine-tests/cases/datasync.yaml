- name: how a task verifies follows its mode
  resources:
    Enhanced:
      type: AWS::DataSync::Task
      declared: {TaskMode: ENHANCED}
      live: {TaskMode: ENHANCED, Options: {VerifyMode: ONLY_FILES_TRANSFERRED}}
    Basic: {type: AWS::DataSync::Task, declared: {}, live: {TaskMode: BASIC, Options: {VerifyMode: ONLY_FILES_TRANSFERRED}}}
  expect: [potential Basic.Options medium]

- name: an object store's port follows its protocol
  resources:
    Plain: {type: AWS::DataSync::LocationObjectStorage, declared: {ServerProtocol: HTTP}, live: {ServerProtocol: HTTP, ServerPort: 80}}
    Secure: {type: AWS::DataSync::LocationObjectStorage, declared: {}, live: {ServerProtocol: HTTPS, ServerPort: 443}}
    Moved: {type: AWS::DataSync::LocationObjectStorage, declared: {}, live: {ServerProtocol: HTTPS, ServerPort: 80}}
  expect: [potential Moved.ServerPort medium]
