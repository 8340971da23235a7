- name: a table is found by each form of its physical id, and its statistics are not drift
  covers: [reader AWS::Glue::Table]
  setup:
    - {call: glue:CreateDatabase, input: {DatabaseInput: {Name: "${unique}"}}}
    - call: glue:CreateTable
      input: &table
        CatalogId: ${account}
        DatabaseName: ${unique}
        TableInput: &input
          Name: orders
          Parameters: {classification: json}
          PartitionKeys: [{Name: day, Type: string}]
          StorageDescriptor: {Columns: [{Name: id, Type: string}], Location: "s3://lake/orders/"}
          TableType: EXTERNAL_TABLE
  resources:
    Table: {type: AWS::Glue::Table, id: orders, declared: *table}
    Piped: {type: AWS::Glue::Table, id: "${account}|${unique}|orders", declared: *table}
    Slashed: {type: AWS::Glue::Table, id: "${unique}/orders", declared: *table}
  steps:
    - calls:
        - call: glue:UpdateTable
          input: {<<: *table, TableInput: {<<: *input, Parameters: {classification: json, recordCount: "7"}}}
      expect: []
    - resources: {Piped: null, Slashed: null}
      calls: [{call: glue:UpdateTable, input: {<<: *table, TableInput: {<<: *input, Parameters: {classification: csv}}}}]
      expect: [declared Table.TableInput.Parameters.classification]
    - calls: [{call: glue:DeleteTable, input: {DatabaseName: "${unique}", Name: orders}}]
      expect: [deleted Table]

- name: what Glue fills in for an Iceberg table or a link is not drift
  covers: [reader AWS::Glue::Table]
  resources:
    Iceberg:
      type: AWS::Glue::Table
      id: sales
      declared:
        <<: &place {CatalogId: "${account}", DatabaseName: lake}
        Name: sales
        OpenTableFormatInput:
          IcebergInput:
            MetadataOperation: CREATE
            IcebergTableInput: {Location: "s3://lake/sales/", Schema: {Fields: [{Id: 1, Name: id, Required: true, Type: string}]}}
    Link:
      type: AWS::Glue::Table
      id: link
      declared: {<<: *place, TableInput: &link {Name: link, TargetTable: {<<: *place, Name: sales}}}
  answers:
    - call: glue:GetTable
      input: {Name: sales}
      output:
        Table: &sales
          <<: *place
          Name: sales
          Parameters: {table_type: ICEBERG, metadata_location: "s3://lake/sales/1.json"}
          StorageDescriptor: {Columns: [{Name: id, Type: string, Parameters: {iceberg.field.id: "1"}}], Location: "s3://lake/sales"}
          TableType: EXTERNAL_TABLE
    - {call: glue:GetTable, input: {Name: link}, output: {Table: {<<: [*link, *sales]}}}
  steps:
    - expect: []
    - record: true
    - answers:
        - call: glue:GetTable
          input: {Name: sales}
          output: {Table: {<<: *sales, Parameters: {table_type: ICEBERG, metadata_location: "s3://lake/sales/2.json"}}}
        - {call: glue:GetTable, input: {Name: link}, error: EntityNotFoundException}
      expect: [deleted Link]

- name: a table made by hand is added, and a crawler's or a stack's is not
  covers: [children AWS::Glue::Database AWS::Glue::Table]
  setup:
    - {call: glue:CreateDatabase, input: {DatabaseInput: {Name: "${unique}"}}}
    - call: glue:CreateTable
      input: &orders {CatalogId: "${account}", DatabaseName: "${unique}", TableInput: {Name: orders, TableType: EXTERNAL_TABLE}}
  resources:
    Database:
      type: AWS::Glue::Database
      id: ${unique}
      declared: &database {CatalogId: "${account}", DatabaseInput: {Name: "${unique}"}}
      live: *database
    Link:
      type: AWS::Glue::Database
      id: link
      declared: &linked {CatalogId: "${account}", DatabaseInput: {Name: link, TargetDatabase: {DatabaseName: "${unique}"}}}
      live: *linked
    Table: {type: AWS::Glue::Table, id: orders, declared: *orders}
  steps:
    - {record: true, expect: []}
    - calls:
        - {call: glue:CreateTable, input: {<<: *orders, TableInput: {Name: crawled, Parameters: {UPDATED_BY_CRAWLER: nightly}}}}
        - {call: glue:CreateTable, input: &extra {<<: *orders, TableInput: {Name: extra, StorageDescriptor: {Columns: [{Name: id}]}}}}
      expect: [added Database AWS::Glue::Table]
    - stacks: {tables: {resources: {Extra: {type: AWS::Glue::Table, id: extra, declared: *extra}}}}
      answers:
        - call: glue:GetTables
          pages:
            - TableList: [{DatabaseName: "${unique}", Name: extra}]
            - TableList:
                - {DatabaseName: "${unique}", Name: written, CreatedBy: "arn:aws:sts::${account}:assumed-role/etl/GlueJobRunnerSession"}
      expect: []

- name: classifiers, connections, security configurations and workflows are read from Glue
  covers:
    - reader AWS::Glue::Classifier
    - reader AWS::Glue::Connection
    - reader AWS::Glue::SecurityConfiguration
    - reader AWS::Glue::Workflow
  setup:
    - call: glue:CreateClassifier
      input: {CsvClassifier: &csv {Name: "${unique}", Delimiter: ";", Header: [id], CustomDatatypes: [DATE]}}
    - call: glue:CreateConnection
      input: &connection
        CatalogId: ${account}
        ConnectionInput: &jdbc
          Name: ${unique}
          ConnectionType: JDBC
          ConnectionProperties: &login {JDBC_CONNECTION_URL: "jdbc:mysql://db.example/shop", USERNAME: reader, PASSWORD: not-returned}
          PhysicalConnectionRequirements: {SubnetId: subnet-0a1, SecurityGroupIdList: [sg-0a1]}
    - call: glue:CreateSecurityConfiguration
      input: {Name: "${unique}", EncryptionConfiguration: {S3Encryption: &s3 [{S3EncryptionMode: SSE-S3}]}}
    - call: glue:CreateWorkflow
      input: &workflow {Name: "${unique}", DefaultRunProperties: {env: test}, MaxConcurrentRuns: 3, Tags: {team: data}}
  resources:
    Classifier:
      type: AWS::Glue::Classifier
      id: ${unique}
      declared: {CsvClassifier: {Delimiter: ";", Header: [id], ContainsCustomDatatype: [DATE]}}
    Connection: {type: AWS::Glue::Connection, id: "${unique}", declared: *connection}
    Security:
      type: AWS::Glue::SecurityConfiguration
      id: ${unique}
      declared: {Name: "${unique}", EncryptionConfiguration: {S3Encryptions: *s3}}
    Workflow: {type: AWS::Glue::Workflow, id: "${unique}", declared: *workflow}
  steps:
    - expect: []
    - resources: {Connection: {id: "${account}|${unique}"}}
      calls:
        - &noClassifier {call: glue:DeleteClassifier, input: {Name: "${unique}"}}
        - {call: glue:CreateClassifier, input: {CsvClassifier: {<<: *csv, Delimiter: "|"}}}
        - &noConnection {call: glue:DeleteConnection, input: {ConnectionName: "${unique}"}}
        - {call: glue:CreateConnection, input: {ConnectionInput: {<<: *jdbc, ConnectionProperties: {<<: *login, USERNAME: root}}}}
        - &noSecurity {call: glue:DeleteSecurityConfiguration, input: {Name: "${unique}"}}
        - call: glue:CreateSecurityConfiguration
          input: {Name: "${unique}", EncryptionConfiguration: {S3Encryption: [{S3EncryptionMode: DISABLED}]}}
        - {call: glue:UpdateWorkflow, input: {Name: "${unique}", MaxConcurrentRuns: 9}}
      expect:
        - declared Classifier.CsvClassifier.Delimiter
        - declared Connection.ConnectionInput.ConnectionProperties.USERNAME
        - declared Security.EncryptionConfiguration.S3Encryptions.0.S3EncryptionMode
        - declared Workflow.MaxConcurrentRuns
    - calls: [*noClassifier, *noConnection, *noSecurity, {call: glue:DeleteWorkflow, input: {Name: "${unique}"}}]
      expect: [deleted Classifier, deleted Connection, deleted Security, deleted Workflow]

- name: a swapped script is drift when objects may be read, unless a deploy moved it
  covers: [supplement AWS::Glue::Job]
  setup:
    - {call: s3:CreateBucket, input: {Bucket: "${unique}"}}
    - {call: s3:PutObject, input: {Bucket: "${unique}", Key: jobs/a.py, Body: print(1)}}
    - {call: s3:PutObject, input: {Bucket: "${unique}", Key: jobs/b.py, Body: print(2)}}
  resources:
    Job:
      type: AWS::Glue::Job
      id: etl
      declared: &first {Role: etl, Command: {Name: glueetl, ScriptLocation: "s3://${unique}/jobs/a.py"}}
      live: *first
  steps:
    - {record: true, flags: &objects [--read-objects], expect: []}
    - calls: [{call: s3:PutObject, input: {Bucket: "${unique}", Key: jobs/a.py, Body: print(3)}}]
      flags: *objects
      expect: [undeclared Job.ScriptSha256]
    - expect: []
    - calls: [{call: s3:DeleteObject, input: {Bucket: "${unique}", Key: jobs/a.py}}]
      flags: *objects
      expect: [undeclared Job.ScriptSha256]
    - resources:
        Job:
          declared: &second {Role: etl, Command: {Name: glueetl, ScriptLocation: "s3://${unique}/jobs/b.py"}}
          live: *second
      flags: *objects
      expect: [skipped Job.ScriptSha256]

- name: a table is put back, with its statistics and its columns' parameters
  covers: [writer AWS::Glue::Table TableInput]
  setup:
    - {call: glue:CreateDatabase, input: {DatabaseInput: {Name: "${unique}"}}}
    - call: glue:CreateTable
      input: &described {<<: *table, TableInput: {<<: *input, Description: Orders}}
  resources:
    Table: {type: AWS::Glue::Table, id: orders, declared: *described}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: glue:UpdateTable
          input:
            <<: *table
            TableInput:
              <<: *input
              Description: Other
              Parameters: {recordCount: "7", skip: "1"}
              StorageDescriptor:
                Columns: [{Name: id, Type: int, Parameters: {pii: "no"}}, {Name: note, Type: string}]
                Location: s3://other/
                Parameters: {sizeKey: "9", escape: "yes"}
      expect:
        - declared Table.TableInput.Description
        - declared Table.TableInput.Parameters.classification
        - undeclared Table.TableInput.Parameters.skip
        - declared Table.TableInput.StorageDescriptor.Columns
        - declared Table.TableInput.StorageDescriptor.Location
        - undeclared Table.TableInput.StorageDescriptor.Parameters
    - {revert: true, expect: []}
    # A statistic is compared once it is declared, which shows that it was kept.
    - resources:
        Table:
          declared:
            <<: *table
            TableInput:
              <<: *input
              Description: Orders
              Parameters: {classification: json, recordCount: "7"}
              StorageDescriptor: {Columns: [{Name: id, Type: string}], Location: "s3://lake/orders/", Parameters: {sizeKey: "9"}}
      expect: []

- name: a recorded table is put back, and one made since is deleted
  covers: [writer AWS::Glue::Table TableInput, deleter AWS::Glue::Table]
  setup:
    - {call: glue:CreateDatabase, input: {DatabaseInput: {Name: "${unique}"}}}
    - {call: glue:CreateTable, input: *table}
  resources:
    Database: {type: AWS::Glue::Database, id: "${unique}", declared: *database, live: *database}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: glue:UpdateTable
          input: {<<: *table, TableInput: {<<: *input, StorageDescriptor: {Columns: [{Name: id, Type: int}], Location: "s3://other/"}}}
        - {call: glue:CreateTable, input: *extra}
      expect: [added Database AWS::Glue::Table, added Database AWS::Glue::Table]
    - {revert: true, expect: []}
    # What the listing's model lacks is still there.
    - resources: {Table: {type: AWS::Glue::Table, id: orders, declared: *table}}
      expect: [skipped Table]

- name: an Iceberg table's columns are not written, and a workflow is put back
  covers: [writer AWS::Glue::Workflow DefaultRunProperties, writer AWS::Glue::Workflow Tags]
  setup:
    - {call: glue:CreateWorkflow, input: *workflow}
    - {call: glue:CreateDatabase, input: {DatabaseInput: {Name: "${unique}"}}}
    - call: glue:CreateTable
      input: &iceberg {<<: *table, TableInput: &frozen {<<: *input, Parameters: {table_type: ICEBERG}}}
  resources:
    Workflow: {type: AWS::Glue::Workflow, id: "${unique}", declared: *workflow}
    Table: {type: AWS::Glue::Table, id: orders, declared: *iceberg}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: glue:UpdateWorkflow
          input: {Name: "${unique}", Description: Other, DefaultRunProperties: {env: live, debug: "1"}, MaxConcurrentRuns: 9}
        - call: glue:TagResource
          input: {ResourceArn: "arn:aws:glue:${region}:${account}:workflow/${unique}", TagsToAdd: {team: other, by: hand}}
      expect:
        - declared Workflow.DefaultRunProperties.env
        - undeclared Workflow.DefaultRunProperties.debug
        - undeclared Workflow.Description
        - declared Workflow.MaxConcurrentRuns
        - declared Workflow.Tags.team
        - undeclared Workflow.Tags.by
    - calls:
        - call: glue:UpdateTable
          input: {<<: *table, TableInput: {<<: *frozen, StorageDescriptor: {Columns: [{Name: id, Type: string}], Location: "s3://other/"}}}
      revert: true
      expect: [declared Table.TableInput.StorageDescriptor.Location]

- name: a job is put back, in whichever form it has its capacity
  covers: [writer AWS::Glue::Job AllocatedCapacity, writer AWS::Glue::Job Tags]
  setup:
    - call: glue:CreateJob
      input: &workers
        <<: &spark {Role: etl, GlueVersion: "4.0", Command: {Name: glueetl, ScriptLocation: "s3://jobs/a.py"}}
        Name: ${unique}-workers
        Description: Nightly
        DefaultArguments: {--stage: live}
        WorkerType: G.2X
        NumberOfWorkers: 3
    - call: glue:TagResource
      input: {ResourceArn: &job "arn:aws:glue:${region}:${account}:job/${unique}-workers", TagsToAdd: {team: data}}
    - {call: glue:CreateJob, input: {<<: *spark, Name: "${unique}-units", NumberOfWorkers: 4}}
    - call: glue:CreateJob
      input: &shell {Name: "${unique}-shell", Role: etl, Command: {Name: pythonshell, ScriptLocation: "s3://jobs/b.py"}, MaxCapacity: 0.0625}
  resources:
    Workers: {type: AWS::Glue::Job, id: "${unique}-workers", declared: {<<: *workers, Tags: {team: data}}}
    Units: {type: AWS::Glue::Job, id: "${unique}-units", declared: {<<: *spark, MaxCapacity: 4}}
    Shell: {type: AWS::Glue::Job, id: "${unique}-shell", declared: *shell}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: glue:UpdateJob
          input:
            JobName: ${unique}-workers
            JobUpdate: {Role: admin, DefaultArguments: {--debug: "1"}, Timeout: 5, WorkerType: G.1X, NumberOfWorkers: 20}
        - {call: glue:TagResource, input: {ResourceArn: *job, TagsToAdd: {team: other, by: hand}}}
        - {call: glue:UpdateJob, input: {JobName: "${unique}-units", JobUpdate: {WorkerType: G.2X, NumberOfWorkers: 9}}}
        - {call: glue:UpdateJob, input: {JobName: "${unique}-shell", JobUpdate: {MaxCapacity: 1}}}
      expect:
        - declared Workers.Role
        - declared Workers.DefaultArguments.--stage
        - undeclared Workers.DefaultArguments.--debug
        - undeclared Workers.Timeout
        - declared Workers.WorkerType
        - declared Workers.NumberOfWorkers
        - declared Workers.Tags.team
        - undeclared Workers.Tags.by
        - declared Units.MaxCapacity
        - undeclared Units.WorkerType
        - undeclared Units.NumberOfWorkers
        - declared Shell.MaxCapacity
        - undeclared Shell.AllocatedCapacity
        - undeclared Units.AllocatedCapacity
        - undeclared Workers.AllocatedCapacity
        - undeclared Workers.MaxCapacity
    - {revert: true, expect: []}

# No read shows these, so only the right request is accepted.
- name: a column's parameters and a job's graph are sent back, with one form of the capacity
  covers: [writer AWS::Glue::Table TableInput, writer AWS::Glue::Job AllocatedCapacity]
  setup:
    - {call: glue:CreateDatabase, input: {DatabaseInput: {Name: "${unique}"}}}
    - {call: glue:CreateTable, input: *table}
    - {call: glue:CreateJob, input: *workers}
  resources:
    Table: {type: AWS::Glue::Table, id: orders, declared: *table}
    Job: {type: AWS::Glue::Job, id: "${unique}-workers", declared: *workers}
  steps:
    - expect: []
    - calls:
        - call: glue:UpdateTable
          input:
            <<: *table
            TableInput:
              <<: *input
              StorageDescriptor: {Columns: [&marked {Name: id, Type: int, Parameters: {pii: "no"}}], Location: "s3://lake/orders/"}
        - {call: glue:UpdateJob, input: {JobName: "${unique}-workers", JobUpdate: {Role: admin}}}
      answers:
        - call: glue:GetJob
          output:
            Job:
              <<: *workers
              Role: admin
              AllocatedCapacity: 6
              MaxCapacity: 6
              CodeGenConfigurationNodes: &graph {one: {DropDuplicates: {Name: once, Inputs: [source]}}}
        - call: glue:UpdateJob
          input: {JobUpdate: {Role: etl, NumberOfWorkers: 3, AllocatedCapacity: null, MaxCapacity: null, CodeGenConfigurationNodes: *graph}}
          output: {}
        - call: glue:UpdateTable
          input: {VersionId: "2", TableInput: {StorageDescriptor: {Columns: [{<<: *marked, Type: string}]}}}
          output: {}
        - {call: glue:UpdateJob, error: InvalidInputException}
        - {call: glue:UpdateTable, error: InvalidInputException}
      revert: true
      expect: [declared Table.TableInput.StorageDescriptor.Columns.0.Type, declared Job.Role]

- name: revert keeps a classifier's Serde
  covers: [writer AWS::Glue::Classifier CsvClassifier]
  resources:
    Classifier: {type: AWS::Glue::Classifier, id: "${unique}", declared: {CsvClassifier: {Delimiter: ";", Header: [id], ContainsCustomDatatype: [DATE]}}}
  steps:
    - answers: [{call: glue:GetClassifier, output: {Classifier: {CsvClassifier: {<<: *csv, Delimiter: "|", Serde: OpenCSVSerDe, Version: 2}}}}]
      expect: [declared Classifier.CsvClassifier.Delimiter]
    - answers:
        - {call: glue:UpdateClassifier, input: &withSerde {CsvClassifier: {<<: *csv, Serde: OpenCSVSerDe}}, output: {}}
        - {call: glue:UpdateClassifier, error: InvalidInputException}
      revert: true
    - answers: [{call: glue:GetClassifier, output: {Classifier: *withSerde}}]
      expect: []

- name: revert replaces a connection, unless it has a password
  covers: [writer AWS::Glue::Connection ConnectionInput.AthenaProperties]
  empty: [glue:GetTags]
  resources:
    Login: {type: AWS::Glue::Connection, id: "${unique}", declared: *connection}
    Stored:
      type: AWS::Glue::Connection
      id: stored
      declared:
        CatalogId: ${account}
        ConnectionInput: &stored {<<: *jdbc, Name: stored, ConnectionProperties: {JDBC_CONNECTION_URL: "jdbc:mysql://db.example/shop", SECRET_ID: db}}
  steps:
    - answers:
        - call: glue:GetConnection
          input: {Name: stored}
          output: {Connection: {<<: *stored, PhysicalConnectionRequirements: &moved {SubnetId: subnet-0b2, SecurityGroupIdList: [sg-0a1]}}}
        - {call: glue:GetConnection, output: {Connection: {<<: *jdbc, PhysicalConnectionRequirements: *moved}}}
      expect:
        - declared Login.ConnectionInput.PhysicalConnectionRequirements.SubnetId
        - declared Stored.ConnectionInput.PhysicalConnectionRequirements.SubnetId
    - answers:
        - {call: glue:UpdateConnection, input: {CatalogId: "${account}", Name: stored, ConnectionInput: *stored}, output: {}}
        - {call: glue:UpdateConnection, error: InvalidInputException}
      revert: true
    - answers:
        - {call: glue:GetConnection, input: {Name: stored}, output: {Connection: *stored}}
        - {call: glue:GetConnection, output: {Connection: *jdbc}}
      expect: []
