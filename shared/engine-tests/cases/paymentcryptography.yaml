- name: the check value's algorithm follows the key's
  resources:
    Aes:
      type: AWS::PaymentCryptography::Key
      declared: {KeyAttributes: {KeyAlgorithm: AES_256}}
      live: {KeyAttributes: {KeyAlgorithm: AES_256}, KeyCheckValueAlgorithm: CMAC}
    Tdes:
      type: AWS::PaymentCryptography::Key
      declared: {KeyAttributes: {KeyAlgorithm: TDES_3KEY}}
      live: {KeyAttributes: {KeyAlgorithm: TDES_3KEY}, KeyCheckValueAlgorithm: CMAC}
  expect: [potential Tdes.KeyCheckValueAlgorithm medium]
