- name: the cooling period follows the tiering policy
  resources:
    Auto:
      type: AWS::FSx::Volume
      declared: {OntapConfiguration: {SizeInMegabytes: "64", TieringPolicy: {Name: AUTO}}}
      live: {OntapConfiguration: {SizeInMegabytes: "64", SizeInBytes: "67108864", TieringPolicy: {Name: AUTO, CoolingPeriod: 31}}}
    Snapshots:
      type: AWS::FSx::Volume
      declared: {OntapConfiguration: {SizeInMegabytes: "64", TieringPolicy: {Name: SNAPSHOT_ONLY}}}
      live: {OntapConfiguration: {SizeInMegabytes: "64", SizeInBytes: "67108864", TieringPolicy: {Name: SNAPSHOT_ONLY, CoolingPeriod: 31}}}
  expect: [potential Snapshots.OntapConfiguration.TieringPolicy.CoolingPeriod medium]
