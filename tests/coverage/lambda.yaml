- name: code that is swapped outside a deploy is drift
  covers: [supplement AWS::Lambda::Function]
  setup:
    - &create
      as: function
      call: lambda:CreateFunction
      input:
        FunctionName: ${unique}
        Runtime: python3.13
        Handler: index.handler
        Role: arn:aws:iam::${account}:role/worker
        Code: {ZipFile: {$zip: {index.py: one}}}
  resources:
    Function: &function
      type: AWS::Lambda::Function
      id: ${unique}
      declared: &declared
        Runtime: python3.13
        Handler: index.handler
        Role: arn:aws:iam::${account}:role/worker
        Code: {S3Bucket: assets, S3Key: one.zip}
  steps:
    - {record: true, expect: []}
    - calls: [{call: lambda:UpdateFunctionCode, input: {FunctionName: "${unique}", ZipFile: {$zip: {index.py: two}}}}]
      expect: [undeclared Function.CodeSha256]
    - name: a deploy of something else does not excuse it
      resources: {Function: {declared: {<<: *declared, Timeout: 3}}}
      expect: [undeclared Function.CodeSha256]
    - resources: {Function: {declared: {<<: *declared, Code: {S3Bucket: assets, S3Key: two.zip}}}}
      expect: [skipped Function.CodeSha256]

- name: a permission is its statement in the function's policy
  covers: [reader AWS::Lambda::Permission]
  setup:
    - *create
    - {call: lambda:AddPermission, input: {StatementId: events, <<: &events {FunctionName: "${function.FunctionArn}", Action: "lambda:InvokeFunction", Principal: s3.amazonaws.com, SourceArn: "arn:aws:s3:::uploads", SourceAccount: "${account}"}}}
    - {call: lambda:AddPermission, input: {StatementId: public, <<: &url {FunctionName: "${unique}", Action: "lambda:InvokeFunction", Principal: "*", InvokedViaFunctionUrl: true, PrincipalOrgID: o-1234567890}}}
  resources:
    Events: {type: AWS::Lambda::Permission, id: events, declared: *events}
    Url: {type: AWS::Lambda::Permission, id: "${unique}|public", declared: *url}
  steps:
    - expect: []
    - calls:
        - {call: lambda:RemovePermission, input: {FunctionName: "${unique}", StatementId: events}}
        - {call: lambda:RemovePermission, input: {FunctionName: "${unique}", StatementId: public}}
        - {call: lambda:AddPermission, input: {FunctionName: "${unique}", StatementId: public, Action: "lambda:*", Principal: "*"}}
      expect: [deleted Events, declared Url.Action, declared Url.InvokedViaFunctionUrl, declared Url.PrincipalOrgID]

- name: an account comes back as its root, and a rewritten statement shows
  covers: [reader AWS::Lambda::Permission]
  resources:
    Partner:
      type: AWS::Lambda::Permission
      declared: {FunctionName: "worker:live", Action: "lambda:InvokeFunction", Principal: "444455556666", EventSourceToken: skill-1}
  steps:
    - answers:
        - call: lambda:GetPolicy
          output:
            Policy:
              $json:
                Statement:
                  - &partner
                    Sid: partner
                    Effect: Allow
                    Principal: {AWS: "arn:aws:iam::444455556666:root"}
                    Action: lambda:InvokeFunction
                    Condition: &token {StringEquals: {"lambda:EventSourceToken": skill-1}}
      expect: []
    - answers:
        - call: lambda:GetPolicy
          output:
            Policy:
              $json:
                Statement:
                  - <<: *partner
                    Effect: Deny
                    Principal: {AWS: "arn:aws:iam::777788889999:root"}
                    Condition: {<<: *token, IpAddress: {"aws:SourceIp": 192.0.2.0/24}}
      expect: [declared Partner.Principal, potential Partner.Effect, potential Partner.Condition]
    - answers: [{call: lambda:GetPolicy, error: ResourceNotFoundException, status: 404}]
      expect: [deleted Partner]

- name: what is put on a function by hand is added, unless a stack declares it
  covers:
    - children AWS::Lambda::Function AWS::Lambda::Alias
    - children AWS::Lambda::Function AWS::Lambda::EventSourceMapping
    - children AWS::Lambda::Function AWS::Lambda::Permission
    - children AWS::Lambda::Function AWS::Lambda::Url
    - children AWS::Lambda::Function AWS::Lambda::Version
  setup: [*create, {call: sqs:CreateQueue, input: {QueueName: "${unique}"}}]
  resources: {Function: *function}
  steps:
    - {record: true, expect: []}
    - calls:
        - {call: lambda:PublishVersion, input: {FunctionName: "${unique}"}}
        - {call: lambda:CreateAlias, input: {FunctionName: "${unique}", Name: live, FunctionVersion: "1"}}
        - {call: lambda:CreateFunctionUrlConfig, input: {FunctionName: "${unique}", AuthType: NONE}}
        - {call: lambda:AddPermission, input: {StatementId: events, <<: *events}}
        - as: mapping
          call: lambda:CreateEventSourceMapping
          input: {FunctionName: "${unique}", EventSourceArn: "arn:aws:sqs:${region}:${account}:${unique}", Enabled: false}
      expect:
        - added Function AWS::Lambda::Alias
        - added Function AWS::Lambda::EventSourceMapping
        - added Function AWS::Lambda::Permission
        - added Function AWS::Lambda::Url
        - added Function AWS::Lambda::Version
    - stacks:
        other:
          resources:
            Alias: {type: AWS::Lambda::Alias, id: "${function.FunctionArn}:live"}
            Mapping: {type: AWS::Lambda::EventSourceMapping, id: "${mapping.UUID}"}
            Events: {type: AWS::Lambda::Permission, id: events, declared: *events}
            Url: {type: AWS::Lambda::Url, id: "${function.FunctionArn}"}
            Version: {type: AWS::Lambda::Version, id: "${function.FunctionArn}:1"}
      expect: []

- name: retained versions and services' own statements are not added, and what is put on an alias is
  covers:
    - children AWS::Lambda::Function AWS::Lambda::EventSourceMapping
    - children AWS::Lambda::Function AWS::Lambda::Permission
    - children AWS::Lambda::Function AWS::Lambda::Url
    - children AWS::Lambda::Function AWS::Lambda::Version
  setup: [*create]
  resources:
    Function: *function
    Version: {type: AWS::Lambda::Version, id: "${function.FunctionArn}:10", live: {Version: "10"}}
    Alias: {type: AWS::Lambda::Alias, id: &live "${function.FunctionArn}:live", declared: {Name: live}, live: {Name: live}}
    Whole:
      type: AWS::Lambda::ResourcePolicy
      id: ${function.FunctionArn}
      declared: &whole
        ResourceArn: ${function.FunctionArn}
        PolicyDocument: {Statement: [*partner, &nameless {Effect: Allow, Principal: {Service: sns.amazonaws.com}, Action: "lambda:InvokeFunction"}]}
      live: *whole
  answers:
    - {call: lambda:ListAliases, output: {Aliases: [{Name: live, AliasArn: *live}]}}
    - {call: lambda:GetPolicy, input: {FunctionName: "${unique}:live"}, error: ResourceNotFoundException, status: 404}
    - call: lambda:GetPolicy
      output:
        Policy:
          $json:
            Statement:
              - *partner
              - *nameless
              - Sid: connect-1
                Effect: Allow
                Principal: {Service: connect.amazonaws.com}
                Condition: {ArnLike: {"AWS:SourceArn": "arn:aws:connect:${region}:${account}:instance/1"}}
    - call: lambda:ListVersionsByFunction
      pages:
        - &retained
          Versions:
            - {Version: $LATEST, FunctionArn: "${function.FunctionArn}:$LATEST"}
            - {Version: $LATEST.PUBLISHED, FunctionArn: "${function.FunctionArn}:$LATEST.PUBLISHED"}
            - {Version: "9", FunctionArn: "${function.FunctionArn}:9"}
            - {Version: "10", FunctionArn: "${function.FunctionArn}:10"}
    - call: lambda:ListEventSourceMappings
      pages: [&anothers {EventSourceMappings: [{UUID: anothers, FunctionArn: "${function.FunctionArn}-2", State: Enabled}]}]
  steps:
    - expect: []
    - answers:
        - {call: lambda:ListVersionsByFunction, pages: [*retained, {Versions: [{Version: "11", FunctionArn: "${function.FunctionArn}:11"}]}]}
        - {call: lambda:ListEventSourceMappings, pages: [*anothers, {EventSourceMappings: [{UUID: 11111111-1111-4111-8111-111111111111, FunctionArn: *live, State: Enabled}]}]}
        - {call: lambda:ListFunctionUrlConfigs, output: {FunctionUrlConfigs: [{FunctionArn: *live, AuthType: NONE}]}}
        - call: lambda:GetPolicy
          input: {FunctionName: "${unique}:live"}
          output: {Policy: {$json: {Statement: [{<<: *nameless, Sid: open, Principal: "*"}]}}}
      expect:
        - potential-added Function AWS::Lambda::EventSourceMapping
        - potential-added Function AWS::Lambda::Permission
        - potential-added Function AWS::Lambda::Url
        - potential-added Function AWS::Lambda::Version

- name: an older stack's invoke configuration is found by its function and qualifier
  covers: [identifier AWS::Lambda::EventInvokeConfig]
  resources:
    Retries:
      type: AWS::Lambda::EventInvokeConfig
      id: ${stack}-Retries-1A2B3C
      identifier: worker|live
      declared: &retries {FunctionName: worker, Qualifier: live, MaximumRetryAttempts: 0}
      live: *retries
  steps:
    - expect: []
    - {resources: {Retries: {live: null}}, expect: [deleted Retries]}

- name: a permission's statement is made again, and no copy of it is left
  covers: [writer AWS::Lambda::Permission Action]
  setup:
    - *create
    - &addEvents {call: lambda:AddPermission, input: {StatementId: events, <<: *events}}
    - {call: lambda:AddPermission, input: {StatementId: public, <<: *url}}
  resources:
    Function: *function
    Events: {type: AWS::Lambda::Permission, id: events, declared: *events}
    Url: {type: AWS::Lambda::Permission, id: "${unique}|public", declared: *url}
  steps:
    - {record: true, expect: []}
    - calls:
        - &removeEvents {call: lambda:RemovePermission, input: {FunctionName: "${unique}", StatementId: events}}
        - &loosen
          call: lambda:AddPermission
          input:
            FunctionName: ${unique}
            StatementId: events
            Action: lambda:InvokeFunction
            Principal: sns.amazonaws.com
            SourceAccount: ${account}
            EventSourceToken: skill-1
            FunctionUrlAuthType: NONE
            InvokedViaFunctionUrl: true
        - {call: lambda:RemovePermission, input: {FunctionName: "${unique}", StatementId: public}}
        - {call: lambda:AddPermission, input: {FunctionName: "${unique}", StatementId: public, Action: "lambda:*", Principal: "*"}}
      expect:
        - declared Events.Principal
        - declared Events.SourceArn
        - undeclared Events.EventSourceToken
        - undeclared Events.FunctionUrlAuthType
        - undeclared Events.InvokedViaFunctionUrl
        - declared Url.Action
        - declared Url.InvokedViaFunctionUrl
        - declared Url.PrincipalOrgID
    - {revert: true, expect: []}

- name: a permission made by hand is removed, or put back as it was recorded
  covers: [deleter AWS::Lambda::Permission, writer AWS::Lambda::Permission Action]
  setup: [*create]
  resources: {Function: *function}
  steps:
    - {record: true, expect: []}
    - {calls: [*addEvents], expect: [added Function AWS::Lambda::Permission]}
    - {revert: true, expect: []}
    - {calls: [*addEvents], record: true, expect: []}
    - {calls: [*removeEvents, *loosen], expect: [added Function AWS::Lambda::Permission]}
    - {revert: true, expect: []}

- name: a function's description is taken off without its code being deployed
  covers: [supplement AWS::Lambda::Function]
  setup: [*create]
  resources: {Function: *function}
  steps:
    - {record: true, expect: []}
    - calls: [{call: lambda:UpdateFunctionConfiguration, input: {FunctionName: "${unique}", Description: by hand}}]
      expect: [undeclared Function.Description]
    - {revert: true, expect: []}

- name: a statement that AddPermission cannot say is left as it is
  covers: [writer AWS::Lambda::Permission Action]
  setup: [*create, *loosen]
  answers:
    - call: lambda:GetPolicy
      input: {FunctionName: worker}
      output: {Policy: {$json: {Statement: [{<<: *partner, Condition: {IpAddress: {"aws:SourceIp": 192.0.2.0/24}}}]}}}
  resources:
    Events: {type: AWS::Lambda::Permission, id: events, declared: *events}
    Partner: {type: AWS::Lambda::Permission, declared: {FunctionName: worker, Action: "lambda:GetFunction", Principal: "444455556666"}}
  steps:
    - {record: true, revert: true, expect: [declared Partner.Action]}
    - {resources: {Partner: null}, expect: []}

- name: a log level goes with the JSON format, and layers and a key are taken off
  covers: [supplement AWS::Lambda::Function]
  setup: [*create]
  resources:
    Function:
      <<: *function
      declared: {Code: {S3Bucket: assets, S3Key: one.zip}, LoggingConfig: {LogFormat: Text}}
      live: {Code: {}, LoggingConfig: {LogFormat: Text}}
  steps:
    - expect: []
    - resources: {Function: {live: &logging {Code: {}, LoggingConfig: {LogFormat: JSON, ApplicationLogLevel: DEBUG}}}}
      record: true
      expect: [declared Function.LoggingConfig.LogFormat]
    - resources:
        Function:
          live:
            <<: *logging
            Layers: ["arn:aws:lambda:${region}:${account}:layer:tools:1"]
            KmsKeyArn: arn:aws:kms:${region}:${account}:key/22222222-2222-4222-8222-222222222222
      revert: true
      expect: [undeclared Function.LoggingConfig.ApplicationLogLevel]
