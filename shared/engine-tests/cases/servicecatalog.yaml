- name: a product that is declared by name is read by id
  resources:
    Named:
      type: AWS::ServiceCatalog::CloudFormationProvisionedProduct
      declared: {ProductName: vpc, ProvisioningArtifactName: v1}
      live: {ProductName: vpc, ProvisioningArtifactName: v1, ProductId: prod-abc, ProvisioningArtifactId: pa-abc, PathId: lpv3-abc}
    Upgraded:
      type: AWS::ServiceCatalog::CloudFormationProvisionedProduct
      declared: {ProductId: prod-abc, ProvisioningArtifactId: pa-abc}
      live: {ProductId: prod-abc, ProvisioningArtifactId: pa-def}
  expect: [declared Upgraded.ProvisioningArtifactId medium]
