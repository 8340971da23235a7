- name: a queue and a job template are compared with MediaConvert's
  covers: [reader AWS::MediaConvert::Queue, reader AWS::MediaConvert::JobTemplate]
  resources:
    Queue: {type: AWS::MediaConvert::Queue, id: video, declared: {Tags: &tags {team: shop}}}
    Template:
      type: AWS::MediaConvert::JobTemplate
      id: audio
      declared:
        Tags: *tags
        SettingsJson: &settings
          OutputGroups:
            - OutputGroupSettings: {Type: FILE_GROUP_SETTINGS, FileGroupSettings: {}}
              Outputs: [{AudioDescriptions: [{CodecSettings: {Codec: AAC, AacSettings: {Bitrate: 96000}}}]}]
          TimecodeConfig: {Source: ZEROBASED}
  answers:
    - {call: mediaconvert:ListTagsForResource, output: {ResourceTags: {Tags: *tags}}}
    - call: mediaconvert:GetQueue
      output:
        Queue: &queue
          Name: video
          Arn: arn:aws:mediaconvert:${region}:${account}:queues/video
          PricingPlan: ON_DEMAND
          Status: ACTIVE
          ConcurrentJobs: 200
          SubmittedJobsCount: 3
    - call: mediaconvert:GetJobTemplate
      output:
        JobTemplate: &template
          Name: audio
          Arn: arn:aws:mediaconvert:${region}:${account}:jobTemplates/audio
          Priority: 0
          StatusUpdateInterval: SECONDS_60
          AccelerationSettings: {Mode: DISABLED}
          Settings: *settings
  steps:
    - expect: []
    - answers:
        - {call: mediaconvert:GetQueue, output: {Queue: {<<: *queue, Status: PAUSED}}}
        - call: mediaconvert:GetJobTemplate
          output: {JobTemplate: {<<: *template, Settings: {<<: *settings, TimecodeConfig: {Source: EMBEDDED}}}}
      expect: [potential Queue.Status, declared Template.SettingsJson.TimecodeConfig.Source]
    - answers:
        - {call: mediaconvert:GetQueue, error: NotFoundException, status: 404}
        - {call: mediaconvert:GetJobTemplate, error: NotFoundException, status: 404}
      expect: [deleted Queue, deleted Template]

- name: revert resumes a paused queue and clears its description
  covers: [writer AWS::MediaConvert::Queue ConcurrentJobs]
  empty: [mediaconvert:ListTagsForResource]
  resources:
    Queue: {type: AWS::MediaConvert::Queue, id: video}
  steps:
    - answers: [{call: mediaconvert:GetQueue, output: {Queue: {<<: *queue, Status: PAUSED, Description: by hand}}}]
      expect: [potential Queue.Description, potential Queue.Status]
    - answers:
        - {call: mediaconvert:UpdateQueue, input: {Name: video, Status: ACTIVE, Description: "", ConcurrentJobs: null}, output: {}}
        - {call: mediaconvert:UpdateQueue, error: BadRequestException}
      revert: true
    - answers: [{call: mediaconvert:GetQueue, output: {Queue: *queue}}]
      expect: []
