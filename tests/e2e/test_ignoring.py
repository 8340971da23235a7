"""What a rule that `ignore` wrote covers, and the size of the file."""

import yaml

from support import check_json, labels, only_error, put, reports

LIMIT = 8 << 20


def encrypt(streams, key):
    streams.set(StreamEncryption={"EncryptionType": "KMS", "KeyId": key})


def test_another_value_is_reported_again_and_can_be_ignored_in_turn(cli, streams):
    encrypt(streams, "first")
    assert "while it has this value" in cli.run("ignore", streams.name, "--yes").stdout
    assert labels(check_json(cli, streams), "undeclared") == []

    encrypt(streams, "second")
    assert labels(check_json(cli, streams), "undeclared") == ["Orders.StreamEncryption"]
    assert "was made for another value" in cli.run("check", streams.name).stderr
    assert reports(cli, "ignore", streams.name, "--yes")[0]["added"] == 1
    assert labels(check_json(cli, streams), "undeclared") == []


def test_any_value_makes_a_rule_with_no_condition(cli, streams):
    encrypt(streams, "first")
    reports(cli, "ignore", streams.name, "--yes", "--any-value")
    encrypt(streams, "second")

    (rule,) = yaml.safe_load((cli.directory / ".driftfold/ignore.yaml").read_text())["ignore"]
    assert set(rule) == {"path", "stack", "account", "region", "by", "at"}
    assert labels(check_json(cli, streams), "ignored") == ["Orders.StreamEncryption"]


def test_a_file_at_its_limit_is_left_as_it_is_and_not_called_damaged(cli, streams):
    full = b"#" * (LIMIT - 20) + b"\nignore: []\n"
    path = put(cli, "ignore.yaml", full)
    streams.set(ShardCount=9)

    refused = only_error(cli.run("ignore", streams.name, "--yes"))

    assert "1 more rule(s) would take it over the limit of 8 MiB" in refused
    assert path.read_bytes() == full
    put(cli, "ignore.yaml", full + b"#" * 20)
    too_large = only_error(cli.run("check", streams.name))
    assert "over the limit of 8 MiB" in too_large
    assert "damaged" not in refused + too_large
