Transform: AWS::LanguageExtensions
Parameters:
  Names: {Type: CommaDelimitedList, Default: "a,b"}
  Token: {Type: String, NoEcho: true}
Mappings:
  Sizes: {us-east-1: {Delay: 5}}
Conditions:
  Near: !Equals [!Ref AWS::Region, us-east-1]
  Both: !And [!Condition Near, !Not [!Or [!Equals [1, 2], !Equals [a, b]]]]
Resources:
  Fn::ForEach::Topics:
    - Name
    - !Ref Names
    - Topic${Name}: {Type: AWS::SNS::Topic, Properties: {TopicName: !Sub "&{Name}-${!Literal}"}}
  OrderQueue:
    Type: AWS::SQS::Queue
    Condition: Both
    Properties: &queue
      DelaySeconds: !FindInMap [Sizes, !Ref AWS::Region, Delay, {DefaultValue: 0}]
      VisibilityTimeout: {Fn::Length: !Ref Names}
      QueueName: !Join ["-", [!Select [1, !Cidr [10.0.0.0/16, 4, 8]], !Select [0, !Split [":", "a:b"]], !Ref Token]]
      RedrivePolicy: !If [Near, {deadLetterTargetArn: !GetAtt WorkerRole.Arn}, !Ref AWS::NoValue]
      Tags: [{Key: a, Value: !Base64 "{{resolve:ssm:x:1}}"}, {Key: b, Value: {Fn::ToJsonString: {c: !ImportValue d}}}]
  Other: {Type: AWS::SQS::Queue, Properties: {<<: *queue, FifoQueue: yes, DelaySeconds: 0x10}}
  WorkerRole: {Type: AWS::IAM::Role, Properties: {Path: !Sub ["/${a}/${AWS::StackName}/", {a: !Select [0, !GetAZs ""]}]}}
