//! The secrets inside a text.

use driftfold_drift::secrets::mask_attribute;
use driftfold_masking::MaskKey;
use proptest::prelude::*;
use serde_json::{Value, json};

const SECRET: &str = "hunter2Xyz";
/// Long and random enough to be taken for a token by its shape.
const TOKEN: &str = "Zq8RkV3mT7wLp2XcN5bHy9DfGs4JaE6uK1oQ";

fn key() -> MaskKey {
    MaskKey::from_secret("test")
}

fn masked(mut value: Value) -> Value {
    mask_attribute(&key(), "", "description", &mut value);
    value
}

/// Each has `§` where the secret is, and nothing else may be masked.
fn assert_only_the_secret_is_masked(secret: &str, texts: &[&str]) {
    let wrong = texts.iter().filter_map(|text| {
        let once = masked(text.replace('§', secret).into());
        let is_right = once == text.replace('§', &key().mask(secret)) && masked(once.clone()) == once;
        (!is_right).then(|| format!("{text} gave {once}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_password_of_a_url_or_a_connection_string() {
    let texts = [
        "https://deploy:§@git.example.com/shop.git",
        "git clone https://deploy:§@git.example.com/shop.git && make",
        "redis://:§@cache.internal:6379/0",
        "mongodb+srv://app:§@a.example.com,b.example.com/shop?w=1",
        "jdbc:postgresql://db.internal:5432/shop?user=app&password=§&ssl=true",
        "jdbc:sqlserver://db.internal:1433;user=app;password=§;encrypt=true",
        "jdbc:oracle:thin:app/§@db.internal:1521/shop",
        "app:§@tcp(db.internal:3306)/shop",
        "Server=db.internal;User Id=app;Password=§;Pooling=true",
        "Driver={ODBC};Uid=app;Pwd=§",
        "host=db.internal user=app password=§ sslmode=require",
        "DefaultEndpointsProtocol=https;AccountName=shop;AccountKey=§;EndpointSuffix=core.windows.net",
        "https://api.example.com/v1/orders?api_key=§&page=2",
        "https://shop.azurewebsites.net/api/hook?code=§",
    ];
    assert_only_the_secret_is_masked(SECRET, &texts);
    assert_only_the_secret_is_masked("p@ss/w?rd#1", &["postgres://app:§@db.internal:5432/shop"]);
}

#[test]
fn the_password_of_a_command() {
    let texts = [
        "migrate --password § --host db",
        "migrate --db-password=§ --host db",
        "mysql -u app -p§ shop",
        "/usr/bin/redis-cli -h cache -a § ping",
        "curl -u deploy:§ https://example.com",
        "curl -H 'Authorization: Bearer §' https://example.com",
        "curl -H \"X-Api-Key: §\" https://example.com",
        "docker login -u ci -p § registry.example.com",
        "echo § | docker login -u ci --password-stdin",
        "export DB_PASSWORD=§ && ./run",
        "PGPASSWORD='§' psql -h db",
        "java -Dspring.datasource.password=§ -jar app.jar",
        "aws configure set aws_secret_access_key §",
        "CREATE USER app IDENTIFIED BY '§';",
    ];
    assert_only_the_secret_is_masked(SECRET, &texts);
}

#[test]
fn an_argument_in_a_list() {
    let command = |secret: &str| json!(["redis-server", "--requirepass", secret, "--port", "6379"]);
    assert_eq!(masked(command(SECRET)), command(&key().mask(SECRET)));
}

#[test]
fn a_value_of_a_document_and_its_layout_stays() {
    let texts = [
        r#"{ "user": "app",   "password": "§" }"#,
        r#"{"input": "{\"apiKey\": \"§\", \"page\": 2}"}"#,
        r#"{"States": {"Call": {"Parameters": {"Headers": {"X-Anything": "§"}}}}}"#,
        r#"[{"name": "DB_PASSWORD", "value": "§"}, {"name": "PORT", "value": "80"}]"#,
        "version: 0.2\nenv:\n  variables:\n    ANYTHING: § # é\nphases:\n  build:\n    commands:\n      - make\n",
        "# é\ndatabase:\n  password: '§'\n  port: 5432\n",
        "steps:\n  - run: |\n      set -e\n      mysql -p§ shop\n",
        "[database]\nuser = app\npassword = §\n",
        "<server><username>ci</username><password>§</password></server>",
    ];
    assert_only_the_secret_is_masked(SECRET, &texts);
}

#[test]
fn a_number_and_each_value_of_a_repeated_key() {
    for text in [r#"{"pin": 482913}"#, r#"{"password": "482913", "password": "other"}"#, "a: 1\npin: 482913\npin: 5\n"]
    {
        assert!(!masked(text.into()).to_string().contains("482913"), "{text}");
    }
}

#[test]
fn a_token_by_its_shape_or_its_place() {
    let in_urls = [
        "https://hooks.slack.com/services/T0001/B0001/§",
        "https://events.pagerduty.com/integration/§/enqueue",
        "https://§@github.com/shop/app.git",
        "https://example.com/hook?t=§",
    ];
    assert_only_the_secret_is_masked(TOKEN, &in_urls);
    let web_token = format!("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0NTY3ODkwIn0.{TOKEN}");
    for token in
        ["ghp_", "xoxb-", "glpat-", "sk_live_"].map(|start| format!("{start}{TOKEN}")).iter().chain([&web_token])
    {
        assert_only_the_secret_is_masked(token, &["§", "Ask Dana for §."]);
    }
    let marker = "RSA PRIVATE KEY-----";
    assert_only_the_secret_is_masked(&format!("\n{TOKEN}\n"), &[&format!("-----BEGIN {marker}§-----END {marker}")]);
}

#[test]
fn ordinary_text_stays_readable() {
    let texts = [
        "arn:aws:secretsmanager:eu-west-1:111122223333:secret:shop/db-password-AbCdEf",
        "secretsmanager:GetSecretValue",
        "iam:ChangePassword",
        "https://example.com:8443/orders?page=2&sort=name",
        "ssh://git@github.com/shop/app.git",
        "https://oidc.eks.eu-west-1.amazonaws.com/id/0123456789ABCDEF0123456789ABCDEF",
        "111122223333.dkr.ecr.eu-west-1.amazonaws.com/token:1.2.3",
        "mkdir -p /srv/app && docker run -p 8080:80 shop",
        "migrate --password $DB_PASSWORD --no-password",
        "Rotates the password of the database every month",
        "Checks the bearer token of each request",
        "cron(0 12 * * ? *)",
        r#"{"password.$": "$.input.password", "token": "${Token}", "bypass": "yes"}"#,
        r#"{"Statement": [{"Effect": "Allow", "Action": "sts:GetSessionToken", "Resource": "*"}]}"#,
    ];
    let changed: Vec<Value> =
        texts.map(|text| masked(text.into())).into_iter().filter(|it| !texts.contains(&it.as_str().unwrap())).collect();
    assert_eq!(changed, [Value::Null; 0]);
}

const PIECES: [&str; 30] = [
    "password",
    "token",
    "=",
    ":",
    ": ",
    " ",
    "\n",
    "\"",
    "'",
    "\\",
    "{",
    "}",
    "[",
    "]",
    "https://",
    "@",
    "/",
    "?",
    "&",
    ";",
    "-p",
    "--",
    "mysql",
    "é",
    "<",
    ">",
    "<redacted:3 chars:0123abcd>",
    "Bearer ",
    "- ",
    "x1",
];

proptest! {
    #![proptest_config(crate::support::seeded(2000))]

    #[test]
    fn json_stays_json(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..24)) {
        let text = masked(json!({ "note": pieces.concat(), "password": SECRET }).to_string().into());
        let document: Value = serde_json::from_str(text.as_str().unwrap()).unwrap();
        prop_assert_eq!(&document["password"], &key().mask(SECRET));
    }
}
