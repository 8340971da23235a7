env:
  variables:
    NPM_TOKEN: "a b" # é
phases:
  - mysql -u app -psecret && curl -u a:b -H 'Authorization: Bearer Abcdefgh12' https://a:b@c/d?key=e
  - |
    echo x | docker login --password-stdin
    Server=db;Pwd={a;b};{"pin": 1, "in": "{\"token\": \"<redacted:3 chars:0123abcd>\"}"}
  - <password>x</password> jdbc:oracle:thin:a/b@c -----BEGIN PRIVATE KEY-----x-----END
