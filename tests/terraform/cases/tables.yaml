- name: a table is adopted, and the capacity that is autoscaled is not drift
  setup:
    - call: dynamodb:CreateTable
      input: &table
        TableName: orders
        AttributeDefinitions: &attributes [{AttributeName: pk, AttributeType: S}]
        KeySchema: &keys [{AttributeName: pk, KeyType: HASH}]
        ProvisionedThroughput: {ReadCapacityUnits: 5, WriteCapacityUnits: 5}
        Tags: [{Key: Team, Value: web}]
    - {call: dynamodb:UpdateTimeToLive, input: {TableName: orders, TimeToLiveSpecification: {Enabled: true, AttributeName: expires}}}
    - {call: dynamodb:UpdateContinuousBackups, input: {TableName: orders, PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}}}
  answers:
    - call: application-autoscaling:DescribeScalableTargets
      output: {ScalableTargets: [{ServiceNamespace: dynamodb, ResourceId: table/orders, ScalableDimension: "dynamodb:table:ReadCapacityUnits", MinCapacity: 5, MaxCapacity: 50}]}
  adopts: [aws_dynamodb_table orders]
  edits:
    - calls:
        - {call: dynamodb:UpdateTable, input: {TableName: orders, ProvisionedThroughput: {ReadCapacityUnits: 40, WriteCapacityUnits: 9}}}
        - {call: dynamodb:UpdateContinuousBackups, input: {TableName: orders, PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: false}}}
        - {call: dynamodb:UpdateTimeToLive, input: {TableName: orders, TimeToLiveSpecification: {Enabled: false, AttributeName: expires}}}
      expect:
        - drifted aws_dynamodb_table orders write_capacity
        - drifted aws_dynamodb_table orders point_in_time_recovery.enabled
        - drifted aws_dynamodb_table orders ttl
    - answers: [{call: application-autoscaling:DescribeScalableTargets, error: AccessDeniedException}]
      calls: [{call: dynamodb:UpdateTable, input: {TableName: orders, DeletionProtectionEnabled: true}}]
      expect: [drifted aws_dynamodb_table orders deletion_protection_enabled]

- name: a table is adopted with its indexes and its stream
  setup:
    - call: dynamodb:CreateTable
      input:
        <<: &events
          TableName: events
          BillingMode: PAY_PER_REQUEST
          AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}, {AttributeName: at, AttributeType: N}]
          KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
          GlobalSecondaryIndexes:
            - &by_kind {IndexName: by-kind, KeySchema: [{AttributeName: sk, KeyType: HASH}, {AttributeName: at, KeyType: RANGE}], Projection: {ProjectionType: INCLUDE, NonKeyAttributes: [body]}}
          LocalSecondaryIndexes:
            - {IndexName: by-time, KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: at, KeyType: RANGE}], Projection: {ProjectionType: ALL}}
        StreamSpecification: {StreamEnabled: true, StreamViewType: NEW_IMAGE}
  models:
    - {type: AWS::DynamoDB::Table, identifier: events, live: {<<: *events, SSESpecification: {SSEEnabled: false}, StreamSpecification: {StreamViewType: NEW_IMAGE}}}
  adopts: [aws_dynamodb_table events]
  edits:
    - models: [{type: AWS::DynamoDB::Table, identifier: events, live: {<<: *events, SSESpecification: {SSEEnabled: false}, GlobalSecondaryIndexes: []}}]
      expect: [drifted aws_dynamodb_table events global_secondary_index, drifted aws_dynamodb_table events stream_enabled]

- name: a table whose tags are all the provider's defaults is in sync
  setup: [{call: dynamodb:CreateTable, input: {<<: *table, TableName: tagged}, as: made}]
  state: [{type: aws_dynamodb_table, attributes: {id: tagged, name: tagged, tags: {}, tags_all: {Team: web}}}]
  edits:
    - calls: [{call: dynamodb:TagResource, input: {ResourceArn: "${made.TableDescription.TableArn}", Tags: [{Key: Team, Value: data}]}}]
      expect: [drifted aws_dynamodb_table tagged tags.Team]

- name: an older provider's spelling of an index, of recovery and of AWS's key is no drift
  setup:
    - {call: dynamodb:CreateTable, input: {<<: *events, TableName: older}}
    - {call: dynamodb:CreateTable, input: {<<: *table, TableName: newer}}
  answers:
    - {call: dynamodb:DescribeTable, input: {TableName: older}, output: &with_aws_key {Table: {SSEDescription: {KMSMasterKeyArn: &aws_key "arn:aws:kms:${region}:${account}:key/11111111-1111-4111-8111-111111111111"}}}}
    - {call: dynamodb:DescribeTable, input: {TableName: newer}, output: *with_aws_key}
    - {call: kms:DescribeKey, input: {KeyId: *aws_key}, output: {KeyMetadata: {KeyManager: AWS}}}
  models:
    - type: AWS::DynamoDB::Table
      identifier: older
      live:
        <<: *events
        TableName: older
        SSESpecification: &encrypted {SSEEnabled: true, SSEType: KMS, KMSMasterKeyId: *aws_key}
        PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true, RecoveryPeriodInDays: 35}
    - {type: AWS::DynamoDB::Table, identifier: newer, live: {<<: *table, TableName: newer, SSESpecification: *encrypted}}
  adopts: [aws_dynamodb_table older, aws_dynamodb_table newer]
  state:
    - type: aws_dynamodb_table
      attributes:
        {id: older, name: older, billing_mode: PAY_PER_REQUEST, read_capacity: 0, table_class: "", stream_enabled: false, stream_view_type: "", replica: [],
         point_in_time_recovery: [{enabled: true}], ttl: [{attribute_name: "", enabled: false}], server_side_encryption: [{enabled: true, kms_key_arn: *aws_key}],
         global_secondary_index: [{name: by-kind, hash_key: sk, range_key: at, projection_type: INCLUDE, non_key_attributes: [body], read_capacity: 0, write_capacity: 0}]}
    - {type: aws_dynamodb_table, attributes: {id: newer, name: newer, server_side_encryption: [{enabled: true, kms_key_arn: ""}]}}
  edits:
    - answers:
        - {call: dynamodb:DescribeTable, input: {TableName: newer}, output: {Table: {SSEDescription: {KMSMasterKeyArn: &own_key "arn:aws:kms:${region}:${account}:key/22222222-2222-4222-8222-222222222222"}}}}
        - {call: kms:DescribeKey, input: {KeyId: *own_key}, output: {KeyMetadata: {KeyManager: CUSTOMER}}}
      expect: [drifted aws_dynamodb_table newer server_side_encryption.kms_key_arn]

- name: an index of its own makes the table's list a stale copy
  setup: [{call: dynamodb:CreateTable, input: {<<: *events, TableName: split}}]
  models:
    - type: AWS::DynamoDB::Table
      identifier: split
      live: {<<: *events, TableName: split, GlobalSecondaryIndexes: [*by_kind]}
  adopts: [aws_dynamodb_table split]
  state:
    - {type: aws_dynamodb_table, attributes: {id: split, name: split, global_secondary_index: []}}
    - type: aws_dynamodb_global_secondary_index
      attributes:
        {table_name: split, index_name: by-kind, projection: [{projection_type: INCLUDE, non_key_attributes: [body]}], on_demand_throughput: [], provisioned_throughput: [],
         key_schema: [{attribute_name: sk, attribute_type: S, key_type: HASH}, {attribute_name: at, attribute_type: N, key_type: RANGE}]}
  edits:
    - models: [{type: AWS::DynamoDB::Table, identifier: split, live: {<<: *events, TableName: split, GlobalSecondaryIndexes: [*by_kind, {<<: *by_kind, IndexName: extra}]}}]
      expect: ["unmanaged aws_dynamodb_global_secondary_index split,extra"]

- name: an index that its table's state does not hold is adopted by itself
  setup: [{call: dynamodb:CreateTable, input: {<<: *events, TableName: grown}}]
  models:
    - type: AWS::DynamoDB::Table
      identifier: grown
      live: {<<: *events, TableName: grown, GlobalSecondaryIndexes: [*by_kind, {<<: *by_kind, IndexName: late}]}
  earlier:
    - {type: aws_dynamodb_table, attributes: {id: grown, name: grown, global_secondary_index: []}}
    - {type: aws_dynamodb_global_secondary_index, attributes: {table_name: grown, index_name: by-kind}}
  adopts: ["aws_dynamodb_global_secondary_index grown,late"]
  state: [{type: aws_dynamodb_global_secondary_index, attributes: {table_name: grown, index_name: late}}]

- name: a global table is reported only where it is oldest
  setup:
    - {call: dynamodb:CreateTable, input: {<<: *table, TableName: home}}
    - {call: dynamodb:CreateTable, input: {<<: *table, TableName: copy}}
    - {call: dynamodb:CreateTable, input: {<<: *table, TableName: stacked}}
  answers:
    - {call: dynamodb:DescribeTable, input: {TableName: home}, output: {Table: {CreationDateTime: 1700000000, Replicas: [{RegionName: eu-west-1}]}}}
    - {call: dynamodb:DescribeContinuousBackups, input: {TableName: home}, output: {}}
    - {call: dynamodb:DescribeTable, input: {TableName: copy}, output: {Table: {Replicas: [{RegionName: eu-west-1}]}}}
  resources:
    Stacked: {type: AWS::DynamoDB::GlobalTable, id: stacked, declared: {}}
  adopts: [aws_dynamodb_table home]
  others: [managedElsewhere aws_dynamodb_table stacked]
  state: [{type: aws_dynamodb_table, attributes: {id: home, name: home, replica: [{region_name: eu-west-1, kms_key_arn: "", point_in_time_recovery: false, propagate_tags: true}]}}]
  edits:
    - answers: [{call: dynamodb:DescribeTable, input: {TableName: home}, output: {Table: {CreationDateTime: 1700000000, Replicas: [{RegionName: eu-west-1}, {RegionName: sa-east-1}]}}}]
      expect: [drifted aws_dynamodb_table home replica]
