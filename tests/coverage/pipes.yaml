- name: a pipe's parameters are compared and watched
  covers: [supplement AWS::Pipes::Pipe]
  resources:
    Pipe:
      type: AWS::Pipes::Pipe
      id: orders
      declared: {SourceParameters: {FilterCriteria: &paid {Filters: [{Pattern: '{"paid": [true]}'}]}}}
      live: {Name: orders}
  steps:
    - answers: [{call: pipes:DescribePipe, output: {SourceParameters: &source {FilterCriteria: *paid, SqsQueueParameters: {BatchSize: 10}}}}]
      expect: []
    - {record: true, expect: []}
    - answers: [{call: pipes:DescribePipe, output: {SourceParameters: {SqsQueueParameters: {BatchSize: 1}}, TargetParameters: {InputTemplate: x}}}]
      expect: [declared Pipe.SourceParameters.FilterCriteria, undeclared Pipe.SourceParameters.SqsQueueParameters, undeclared Pipe.TargetParameters]
