"""Nothing that a user has put in a file or a variable is passed over in silence."""

import json

import pytest

from sandbox import ACCOUNT, REGION
from support import check_json, drift, labels, only_error, put, record, reports, stored_files, unique, writes

MASK = b'["AWS::Kinesis::Stream".properties]\nName = { secret = true }\n'
STREAM_YAML = "  Orders:\n    Type: AWS::Kinesis::Stream\n    Properties:\n      ShardCount: {}\n"


def nested(levels):
    return json.loads('{"a":' * levels + '"x"' + "}" * levels)


@pytest.fixture
def bucket(sandbox):
    name = unique("store")
    sandbox.backstage.s3.create_bucket(Bucket=name)
    return name


@pytest.mark.parametrize("name", ["Masks.TOML", "masks.toml.txt", "team/masks.toml"])
def test_a_rule_file_under_a_near_name_masks(cli, streams, name):
    streams.set(Name="hunter2-hunter2")
    assert "hunter2" in cli.run("check", streams.name, "--json").stdout
    put(cli, f"rules/{name}", MASK)

    assert "hunter2" not in json.dumps(check_json(cli, streams))


@pytest.mark.parametrize(
    "path",
    [
        ".driftfold/ignore.yml",
        ".driftfold/rules/masks.tml",
        ".driftfold/baselines/{stack}.json",
        f".driftfold/baselines/{{upper}}.{ACCOUNT}.{REGION}.json",
        ".cdkrd/Ignore.yaml",
        ".cdkrd/rules/masks.toml",
        f".cdkrd/baselines/{{stack}}.{ACCOUNT}.{REGION}.json.txt",
    ],
)
def test_a_file_that_is_not_read_is_named(cli, streams, path):
    file = cli.directory / path.format(stack=streams.name, upper=streams.name.upper())
    file.parent.mkdir(parents=True)
    file.write_bytes(MASK)

    result = cli.run("check", streams.name)

    (warning,) = [line for line in result.stderr.splitlines() if line.startswith("warning")]
    assert (result.returncode, file.name in warning) == (0, True)


@pytest.mark.parametrize("link", [".cdkrd", ".driftfold", "cdk.json"])
def test_a_dangling_link_is_an_error(cli, streams, link):
    (cli.directory / link).symlink_to("not-mounted")

    assert f"{link} is a link to not-mounted" in only_error(cli.run("check", streams.name))


@pytest.mark.parametrize("on_s3", [False, True])
def test_a_named_store_that_does_not_exist_stops_a_gate_and_a_revert(sandbox, cli, streams, bucket, on_s3):
    store = f"s3://{bucket}/tema" if on_s3 else "tema"
    named = cli.with_variables(DRIFTFOLD_STORE=store)
    streams.set(ShardCount=9)

    for arguments in (["check", "--fail"], ["check", "--strict"], ["revert", "--yes"]):
        assert "does not exist" in only_error(cli.run(*arguments, streams.name, "--store", store))
        assert "does not exist" in only_error(named.run(*arguments, streams.name))
    for arguments in (["check", streams.name], ["history"], ["terraform", "list"]):
        result = named.run(*arguments)
        assert (result.returncode, "does not exist" in result.stderr) == (0, True)
    assert (writes(sandbox), stored_files(cli)) == ([], {})

    record(named, streams)
    assert named.run("check", streams.name, "--fail").returncode == 1


def test_an_empty_store_and_a_missing_default_one_are_fine_and_a_missing_bucket_is_not(cli, streams, bucket):
    (cli.directory / "empty").mkdir()

    for store in ([], ["--store", "empty"], ["--store", f"s3://{bucket}"]):
        result = cli.run("check", streams.name, "--fail", *store)
        assert (result.returncode, "does not exist" in result.stderr) == (0, False)
    assert "NoSuchBucket" in only_error(cli.run("check", streams.name, "--fail", "--store", f"s3://{bucket}x"))


def test_a_tilde_in_the_store_is_the_home_folder(cli, streams):
    record(cli.with_variables(HOME=str(cli.directory / "home"), DRIFTFOLD_STORE="~/drift"), streams)

    assert {path.rsplit("/", 1)[0] for path in stored_files(cli)} == {"home/drift/baselines", "home/drift/history"}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DRIFTFOLD_TIMEOUT_SECONDS", "2m"),
        ("DRIFTFOLD_TIMEOUT_SECONDS", "0"),
        ("DRIFTFOLD_CONCURRENCY", "lots"),
        ("DRIFTFOLD_CALLS_PER_SECOND", "-1"),
        ("DRIFTFOLD_STORE", ""),
        ("DRIFTFOLD_STORE", "$HOME/drift"),
        ("DRIFTFOLD_STORE_PROFILE", "\udcff"),
    ],
)
def test_a_bad_value_is_an_error_that_names_its_variable(sandbox, cli, name, value):
    result = cli.with_variables(**{name: value}).run("check")

    assert (result.returncode, f"${name}" in result.stderr, sandbox.calls.find()) == (2, True, [])


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("DRIFTFOLD_STROE", "$DRIFTFOLD_STORE?"),
        ("driftfold_store", "$DRIFTFOLD_STORE?"),
        ("DRIFTFOLD_TIMEOUT", "$DRIFTFOLD_TIMEOUT_SECONDS?"),
        ("DRIFTFOLD_ACCOUNT", "--account"),
    ],
)
def test_a_misspelt_variable_is_named(cli, name, advice):
    result = cli.with_variables(DRIFTFOLD_VERSION="1", **{name: "5"}).run("explain", "AWS::SQS::Queue")

    (warning,) = result.stderr.splitlines()
    assert warning.startswith(f"warning: ${name} has no effect")
    assert warning.endswith(advice)


def test_a_repeated_key_on_disk_is_named_and_a_second_document_is_refused(cli, streams):
    file, first = cli.directory / "t.yaml", "Resources:\n" + STREAM_YAML.format(5)
    command = ("check", streams.name, "--pre-deploy", "--template", "t.yaml", "--fail")

    # The first value would keep this change, and the last undoes it.
    streams.set(ShardCount=5)
    file.write_text(first + STREAM_YAML.format(9))
    repeated = cli.run(*command)
    file.write_text(first + "---\nResources:\n" + STREAM_YAML.format(9))

    assert repeated.returncode == 1
    assert "in t.yaml, the key Resources.Orders is repeated on line 6" in repeated.stderr
    assert "a second document starts on line 7" in only_error(cli.run(*command))


def test_a_deployed_template_with_a_repeated_key_and_a_second_document_is_still_checked(cli, streams):
    file = cli.directory / "snapshot.json"
    reports(cli, "snapshot", streams.name, "-o", file.name)
    body = "Resources:\n" + STREAM_YAML.format(2) + STREAM_YAML.format(9) + "---\nOutputs: {}\n"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"template": body}))

    result = cli.run("check", "--snapshot", file.name, "--json")

    assert labels(json.loads(result.stdout)[0], "declared") == ["Orders.ShardCount"]
    assert "Resources.Orders is repeated" in result.stderr
    assert "a second document" in result.stderr


def test_the_deepest_read_can_be_recorded_snapshotted_and_checked(cli, streams):
    streams.set(Extra=nested(126))
    record(cli, streams)
    reports(cli, "snapshot", streams.name, "-o", "snapshot.json")

    assert drift(check_json(cli, streams)) == drift(check_json(cli, streams, "--snapshot", "snapshot.json")) == []
    assert [entry["kind"] for entry in reports(cli, "history")] == ["record"]


def test_a_snapshot_that_check_would_refuse_is_not_written(cli, streams):
    template = streams.stack.template
    template["Mappings"] = {"M": {"A": {"B": "x" * 900_000}}}
    template["Resources"]["Orders"]["Properties"]["Extra"] = [{"Fn::FindInMap": ["M", "A", "B"]}] * 12

    error = only_error(cli.run("snapshot", streams.name, "-o", "snapshot.json"))

    assert ("10 MB" in error, stored_files(cli)) == (True, {})
