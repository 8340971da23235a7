"""The code that `check --suggest` and `adopt` give for a CDK stack, pasted into one and run by the real CDK."""

import json
import os
import subprocess

import pytest

from sandbox import CannedStack
from sandbox.artifacts import REPOSITORY

MODULES = REPOSITORY / "build/cdk/node_modules"
STREAM, AMPLIFY = "AWS::Kinesis::Stream", "AWS::Amplify::App"
APP = """\
import {{ App, Stack, aws_kinesis }} from "aws-cdk-lib";

class Shop extends Stack {{
  constructor(app: App) {{
    super(app, "Shop");
    const cfn = new aws_kinesis.Stream(this, "Orders", {{ encryption: aws_kinesis.StreamEncryption.UNENCRYPTED }});
    cfn.node.addMetadata("note", "a name that the pasted code has too");
{pasted}
  }}
}}
new Shop(new App());
"""


def synth(cli, pasted=""):
    """With the type checker as strict as `cdk init` makes it."""
    folder = cli.directory / "app"
    folder.mkdir(exist_ok=True)
    if not (folder / "node_modules").exists():
        (folder / "node_modules").symlink_to(MODULES)
    (folder / "app.ts").write_text(APP.format(pasted=pasted))
    environment = cli.environment | {"PATH": os.environ["PATH"], "CDK_DISABLE_CLI_TELEMETRY": "true"}
    for command in (
        ["tsc", "--strict", "--skipLibCheck", "--target", "es2022", "--module", "nodenext", "app.ts"],
        ["cdk", "synth", "--quiet", "--no-notices", "--no-lookups", "--app", "node app.js"],
    ):
        command[0] = str(MODULES / ".bin" / command[0])
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
    return json.loads((folder / "cdk.out/Shop.template.json").read_text())


@pytest.fixture
def deployed(sandbox, cli):
    """The stream's logical id."""
    template = synth(cli)
    (logical_id,) = (name for name, resource in template["Resources"].items() if resource["Type"] == STREAM)
    template["Resources"] = {logical_id: template["Resources"][logical_id]}
    sandbox.cloudformation.add_stack(CannedStack("Shop", template, {logical_id: "orders"}))
    changed = {"Name": "orders", "RetentionPeriodHours": 48, "Tags": [{"Key": "team", "Value": 'pay "ments"'}]}
    sandbox.cloudcontrol.set_model(STREAM, "orders", template["Resources"][logical_id]["Properties"] | changed)
    return logical_id


def test_suggested_code_declares_the_live_values(cli, deployed):
    (report,) = json.loads(cli.run("check", "Shop", "--suggest", "--json").stdout)

    properties = synth(cli, report["suggestion"]["cdk"])["Resources"][deployed]["Properties"]

    assert (properties["RetentionPeriodHours"], properties["Tags"]) == (48, [{"Key": "team", "Value": 'pay "ments"'}])


def test_an_adopted_construct_is_the_resource_of_the_mapping(sandbox, cli, deployed):  # noqa: ARG001
    arn, secret = "arn:aws:amplify:us-east-1:123456789012:apps/d1", {"Name": "DB_PASSWORD", "Value": "hunter2-hunter2"}
    sandbox.cloudcontrol.set_model(AMPLIFY, arn, {"Arn": arn, "Name": "site", "EnvironmentVariables": [secret]})
    done = cli.run("adopt", f"{AMPLIFY}:{arn}", "--into", "Shop", "-o", "out")
    assert "cdk import Shop --resource-mapping out/cdk-mapping.json" in done.stdout, done.stderr

    template = synth(cli, (cli.directory / "out/constructs.ts").read_text())

    ((logical_id, identifier),) = json.loads((cli.directory / "out/cdk-mapping.json").read_text()).items()
    resource, written = template["Resources"][logical_id], json.loads((cli.directory / "out/template.yaml").read_text())
    assert (identifier, resource["DeletionPolicy"]) == ({"Arn": arn}, "Retain")
    assert resource["Properties"] == written["Resources"][logical_id]["Properties"]
    assert template["Parameters"][f"{logical_id}DbPassword"]["NoEcho"] is True
