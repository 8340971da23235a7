AWSTemplateFormatVersion: "2010-09-09"
Description: Common resources for driftfold's live test. None of them is billed while it is idle, but for the alarm.

Parameters:
  FindingsTopic:
    Type: String

Resources:
  Alerts:
    Type: AWS::SQS::Queue
  AlertsPolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref Alerts]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: { Service: sns.amazonaws.com }
            Action: sqs:SendMessage
            Resource: !GetAtt Alerts.Arn
            Condition:
              ArnEquals: { "aws:SourceArn": !Ref FindingsTopic }
  AlertsSubscription:
    Type: AWS::SNS::Subscription
    Properties:
      TopicArn: !Ref FindingsTopic
      Protocol: sqs
      Endpoint: !GetAtt Alerts.Arn

  Jobs:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 60
  Notices:
    Type: AWS::SNS::Topic
    Properties:
      DisplayName: Notices
  Files:
    Type: AWS::S3::Bucket
    Properties:
      VersioningConfiguration: { Status: Enabled }
  FilesPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref Files
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:GetObject
            Resource: !Sub ${Files.Arn}/*
            Condition:
              Bool: { "aws:SecureTransport": "false" }
  Items:
    Type: AWS::DynamoDB::Table
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{ AttributeName: id, AttributeType: S }]
      KeySchema: [{ AttributeName: id, KeyType: HASH }]
  Setting:
    Type: AWS::SSM::Parameter
    Properties:
      Name: !Sub /${AWS::StackName}/mode
      Type: String
      Value: steady

  WorkerRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: { Service: [lambda.amazonaws.com, states.amazonaws.com] }
            Action: sts:AssumeRole
  ReadJobs:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: "sqs:GetQueueAttributes", Resource: !GetAtt Jobs.Arn }
  Worker:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: python3.13
      Handler: index.handler
      Role: !GetAtt WorkerRole.Arn
      Environment:
        Variables: { TABLE: !Ref Items }
      Code:
        ZipFile: |
          def handler(event, context):
              return "ok"
  Steps:
    Type: AWS::StepFunctions::StateMachine
    Properties:
      RoleArn: !GetAtt WorkerRole.Arn
      DefinitionString: '{"StartAt": "Done", "States": {"Done": {"Type": "Succeed"}}}'
  Api:
    Type: AWS::ApiGateway::RestApi
    Properties:
      EndpointConfiguration: {Types: [REGIONAL]}
      Name: !Ref AWS::StackName
  JobEvents:
    Type: AWS::Events::Rule
    Properties:
      EventPattern: { source: [driftfold.live] }
      Targets: [{ Id: jobs, Arn: !GetAtt Jobs.Arn }]

  Log:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /${AWS::StackName}/log
      RetentionInDays: 7
  Backlog:
    Type: AWS::CloudWatch::Alarm
    Properties:
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{ Name: QueueName, Value: !GetAtt Jobs.QueueName }]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 5
      Threshold: 600
      ComparisonOperator: GreaterThanThreshold

  Images:
    Type: AWS::ECR::Repository
  Network:
    Type: AWS::EC2::VPC
    Properties:
      CidrBlock: 10.99.0.0/24
  Firewall:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: Nothing uses this group.
      VpcId: !Ref Network
      SecurityGroupIngress:
        - { IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: 10.99.0.0/24 }
