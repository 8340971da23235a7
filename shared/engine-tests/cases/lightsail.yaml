- name: a port that no blueprint opens is high
  resources:
    Plain:
      type: AWS::Lightsail::Instance
      declared: {}
      live: {Networking: {Ports: [{FromPort: 22, ToPort: 22, Protocol: tcp, Cidrs: ["0.0.0.0/0"], AccessType: public}]}}
    Opened:
      type: AWS::Lightsail::Instance
      declared: {}
      live: {Networking: {Ports: [{FromPort: 3306, ToPort: 3306, Protocol: tcp, Cidrs: ["0.0.0.0/0"], AccessType: public}]}}
  expect: [potential Opened.Networking high]
