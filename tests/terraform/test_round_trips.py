"""What only real Terraform can judge: awkward text in a stanza, and a state that an ordinary apply wrote."""

import json
from pathlib import Path

from sandbox.terraform.workspace import beyond_imports

AWKWARD = [
    "${aws:username}",
    "$${already}",
    "$$${thrice}",
    "%{ if true }x%{ endif }",
    "%%{already}",
    "$",
    'a "quote", a \\ and a \\n',
    "two\nlines\tand a\rreturn",
    "EOT\n}\n# no comment",
    "é 日本語 🙂 \u2028 \x7f \x01",
]


def driftfold(cli, *arguments):
    done = cli.run("terraform", *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_users_text_comes_back_from_terraform_as_it_was(sandbox, cli, workspace):
    tags = {f"{text} {index}": text for index, text in enumerate(AWKWARD)}
    policy = {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sqs:*", "Resource": AWKWARD}]}
    url = sandbox.backstage.sqs.create_queue(QueueName="odd", tags=tags)["QueueUrl"]
    sandbox.backstage.sqs.set_queue_attributes(QueueUrl=url, Attributes={"Policy": json.dumps(policy)})

    blocks = driftfold(cli, "import-blocks", "--all", "--type", "aws_sqs_queue*")
    workspace.write("imports.tf", blocks["hcl"])
    changes = workspace.plan()

    assert beyond_imports(changes) == []
    queue, queue_policy = (it["change"]["after"] for it in changes)
    assert queue["tags"] == tags
    assert sorted(json.loads(queue_policy["policy"])["Statement"][0]["Resource"]) == sorted(AWKWARD)


def test_an_ordinary_apply_leaves_nothing_drifted_or_unmanaged(cli, workspace):
    workspace.write("main.tf", Path(__file__).with_name("ordinary.tf").read_text(encoding="utf-8"))
    workspace.run("apply", "-auto-approve", "-no-color")
    workspace.write("shown.json", workspace.run("show", "-json"))

    for state in ("terraform.tfstate", "shown.json"):
        uploaded = driftfold(cli, "upload", str(workspace.directory / state), "--label", "app")
        rows = [row for row in driftfold(cli, "status")["resources"] if row["status"] != "awsDefault"]

        assert [row for row in rows if row["status"] != "managed" or row.get("driftUnknown")] == []
        assert len({row["address"] for row in rows}) == uploaded["resources"]
