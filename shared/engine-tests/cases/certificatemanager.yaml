- name: a certificate lists its own name, and validates every name
  resources:
    Cert:
      type: AWS::CertificateManager::Certificate
      declared: {DomainName: shop.test, SubjectAlternativeNames: [www.shop.test], DomainValidationOptions: [{DomainName: shop.test, HostedZoneId: Z1}]}
      live: {DomainName: shop.test, SubjectAlternativeNames: [shop.test, www.shop.test], DomainValidationOptions: [{DomainName: shop.test, ValidationDomain: shop.test}, {DomainName: www.shop.test, ValidationDomain: www.shop.test}]}
  expect: []

- name: a name that nobody declared is drift
  resources:
    Cert:
      type: AWS::CertificateManager::Certificate
      declared: {DomainName: shop.test, SubjectAlternativeNames: [www.shop.test], DomainValidationOptions: [{DomainName: shop.test, HostedZoneId: Z1}]}
      live: {DomainName: shop.test, SubjectAlternativeNames: [shop.test, www.shop.test, pay.shop.test]}
  expect: [declared Cert.SubjectAlternativeNames medium]
