- name: capacity follows the workers and the kind of job
  resources:
    Spark:
      type: AWS::Glue::Job
      declared: {WorkerType: G.2X, NumberOfWorkers: 3}
      live: {WorkerType: G.2X, NumberOfWorkers: 3, MaxCapacity: 6, AllocatedCapacity: 6}
    Shell:
      type: AWS::Glue::Job
      declared: {Command: {Name: pythonshell}}
      live: {Command: {Name: pythonshell}, MaxCapacity: 0.0625, AllocatedCapacity: 0}
    Odd:
      type: AWS::Glue::Job
      declared: {WorkerType: G.2X, NumberOfWorkers: 3}
      live: {WorkerType: G.2X, NumberOfWorkers: 3, MaxCapacity: 10}
  expect: [potential Odd.MaxCapacity medium]

- name: the timeout follows the version
  resources:
    New:
      type: AWS::Glue::Job
      declared: {GlueVersion: '5.0'}
      live: {GlueVersion: '5.0', Timeout: 480}
    Plain:
      type: AWS::Glue::Job
      declared: {GlueVersion: '4.0'}
      live: {GlueVersion: '4.0', Timeout: 2880}
    Old:
      type: AWS::Glue::Job
      declared: {GlueVersion: '4.0'}
      live: {GlueVersion: '4.0', Timeout: 480}
  expect: [potential Old.Timeout medium]

- name: an Iceberg commit is quiet, and reordered columns are not
  resources:
    Sales:
      type: AWS::Glue::Table
      declared: {TableInput: {Name: sales}, OpenTableFormatInput: {IcebergInput: {MetadataOperation: CREATE}}}
      recorded: {TableInput: {Name: sales, Parameters: {table_type: ICEBERG, metadata_location: 's3://lake/1.json'}}}
      live: {TableInput: {Name: sales, Parameters: {table_type: ICEBERG, metadata_location: 's3://lake/2.json', previous_metadata_location: 's3://lake/1.json'}}}
    Swapped:
      type: AWS::Glue::Table
      declared: {TableInput: {StorageDescriptor: {Columns: [{Name: a}, {Name: b}]}}}
      live: {TableInput: {StorageDescriptor: {Columns: [{Name: b}, {Name: a}]}}}
  expect: [declared Swapped.TableInput.StorageDescriptor.Columns medium]

- name: a trigger's operator counts only with several conditions
  resources:
    One: {type: AWS::Glue::Trigger, declared: {Predicate: {Conditions: [{JobName: a}]}}, live: {Predicate: {Logical: ANY, Conditions: [{JobName: a}]}}}
    Two: {type: AWS::Glue::Trigger, declared: {Predicate: {Logical: AND, Conditions: &both [{JobName: a}, {JobName: b}]}}, live: {Predicate: {Logical: ANY, Conditions: *both}}}
  expect: [declared Two.Predicate.Logical medium]
