- name: a function is adopted without its code, with what lives under it, and swapped code is drift
  setup:
    - {call: sqs:CreateQueue, input: {QueueName: jobs}}
    - call: lambda:CreateFunction
      as: function
      input:
        FunctionName: worker
        Role: &role arn:aws:iam::${account}:role/worker
        Runtime: python3.13
        Handler: index.handler
        Timeout: 20
        Code: &code {ZipFile: {$zip: {index.py: "def handler(event, context): pass"}}}
        Tags: {team: shop}
    - {call: lambda:PublishVersion, input: {FunctionName: worker}}
    - {call: lambda:CreateAlias, input: {FunctionName: worker, Name: live, FunctionVersion: "1"}, as: alias}
    - {call: lambda:AddPermission, input: &grant {FunctionName: worker, StatementId: events, Action: "lambda:InvokeFunction", Principal: events.amazonaws.com, SourceArn: "arn:aws:events:${region}:${account}:rule/nightly"}}
    - {call: lambda:CreateFunctionUrlConfig, input: {FunctionName: worker, AuthType: AWS_IAM, Cors: {AllowOrigins: ["https://example.com"]}}}
    - {call: lambda:CreateEventSourceMapping, input: {FunctionName: worker, EventSourceArn: "arn:aws:sqs:${region}:${account}:jobs", BatchSize: 5}, as: trigger}
  adopts:
    - aws_lambda_function worker
    - aws_lambda_alias ${alias.AliasArn}
    - aws_lambda_permission worker/events
    - aws_lambda_function_url worker
    - aws_lambda_event_source_mapping ${trigger.UUID}
  edits:
    - calls:
        - {call: lambda:UpdateFunctionCode, input: {FunctionName: worker, ZipFile: {$zip: {index.py: "def handler(event, context): return 1"}}}}
        - {call: lambda:PutFunctionConcurrency, input: {FunctionName: worker, ReservedConcurrentExecutions: 0}}
        - {call: lambda:UpdateAlias, input: {FunctionName: worker, Name: live, FunctionVersion: $LATEST}}
        - {call: lambda:UpdateFunctionUrlConfig, input: {FunctionName: worker, AuthType: NONE}}
        - {call: lambda:AddPermission, input: {FunctionName: worker, StatementId: FunctionURLAllowPublicAccess, Action: "lambda:InvokeFunctionUrl", Principal: "*", FunctionUrlAuthType: NONE}}
        - {call: lambda:UpdateEventSourceMapping, input: {UUID: "${trigger.UUID}", Enabled: false}}
        - {call: lambda:RemovePermission, input: {FunctionName: worker, StatementId: events}}
        - {call: lambda:AddPermission, input: {FunctionName: worker, StatementId: events, Action: "lambda:InvokeFunction", Principal: events.amazonaws.com}}
      expect:
        - drifted aws_lambda_function worker code_sha256
        - drifted aws_lambda_function worker reserved_concurrent_executions
        - drifted aws_lambda_alias ${alias.AliasArn} function_version
        - drifted aws_lambda_function_url worker authorization_type
        - drifted aws_lambda_event_source_mapping ${trigger.UUID} enabled
        - drifted aws_lambda_permission events source_arn
    - calls:
        - {call: lambda:RemovePermission, input: {FunctionName: worker, StatementId: events}}
        - {call: lambda:AddPermission, input: {FunctionName: worker, StatementId: anyone, Action: "lambda:InvokeFunction", Principal: "*"}}
        - {call: lambda:DeleteFunctionUrlConfig, input: {FunctionName: worker}}
      expect:
        - stateOnly aws_lambda_permission events
        - unmanaged aws_lambda_permission worker/anyone
        - stateOnly aws_lambda_function_url worker

- name: a function's environment becomes variables, and is compared while masked
  setup:
    - call: lambda:CreateFunction
      as: function
      input: {FunctionName: mailer, Role: *role, Runtime: python3.13, Handler: index.handler, Code: *code, Environment: {Variables: {RELAY: "${unique}"}}}
  adopts: [aws_lambda_function mailer]
  variables: ["${unique}"]
  # A plan would show an update that changes no value, as the state gains the variables' sensitive marks.
  state:
    - type: aws_lambda_function
      attributes:
        id: mailer
        arn: ${function.FunctionArn}
        function_name: mailer
        role: *role
        runtime: python3.13
        handler: index.handler
        package_type: Zip
        architectures: [x86_64]
        memory_size: 128
        timeout: 3
        filename: build/mailer.zip
        code_sha256: ${function.CodeSha256}
        source_code_hash: a digest of the sources
        image_uri: ""
        description: ""
        kms_key_arn: ""
        layers: []
        publish: false
        reserved_concurrent_executions: -1
        environment: [{variables: {RELAY: "${unique}"}}]
        ephemeral_storage: [{size: 512}]
        logging_config: [{application_log_level: "", log_format: Text, log_group: /aws/lambda/mailer, system_log_level: ""}]
        tracing_config: [{mode: PassThrough}]
        snap_start: []
        vpc_config: [{ipv6_allowed_for_dual_stack: false, security_group_ids: [], subnet_ids: [], vpc_id: ""}]
        tags: null
        tags_all: {}
  edits:
    - calls: [{call: lambda:UpdateFunctionConfiguration, input: {FunctionName: mailer, Environment: {Variables: {RELAY: elsewhere}}}}]
      expect: [drifted aws_lambda_function mailer environment.variables.RELAY]

- name: a version's permission is not listed, and is found by its qualifier
  answers:
    - call: lambda:GetPolicy
      input: {Qualifier: "7"}
      output: {Policy: {$json: {Statement: [{Sid: partner, Effect: Allow, Action: "lambda:InvokeFunction", Principal: {AWS: "arn:aws:iam::444455556666:root"}}]}}}
  state:
    - type: aws_lambda_permission
      attributes: {id: partner, statement_id: partner, function_name: "arn:aws:lambda:${region}:${account}:function:pinned", qualifier: "7", action: "lambda:InvokeFunction", principal: "444455556666", source_arn: null, source_account: null, event_source_token: null}
  edits:
    - answers: [{call: lambda:GetPolicy, input: {Qualifier: "7"}, error: ResourceNotFoundException, status: 404}]
      expect: [stateOnly aws_lambda_permission partner]
