"""Stacks in which every kind of container holds a random secret."""

import base64
import json
import random
import string
from dataclasses import dataclass

from sandbox import ACCOUNT, CannedStack, Sandbox
from support import unique

# Each has a secret where § is.
TEXTS = [
    "postgres://app:§@db.internal:5432/shop",
    "migrate -database mysql://app:§@db/shop up",
    "jdbc:sqlserver://db:1433;user=app;password=§",
    "Server=db;User Id=app;Password=§;",
    "https://example.com/hook?token=§&page=2",
    "https://hooks.example.com/services/T01/§",
    "worker --db-password § --verbose",
    "export API_TOKEN='§' && ./run",
    "curl -H 'Authorization: Bearer §' https://example.com",
    '{"user": "app", "password": "§"}',
    '{"input": "{\\"apiKey\\": \\"§\\"}"}',
    "env:\n  variables:\n    SETTING: §\n",
]


def container(**fields):
    return {"ContainerDefinitions": [{"Name": "app", "Image": "app", **fields}]}


def machine(login, state="Run"):
    return json.dumps({"StartAt": state, "States": {state: {"Type": "Pass", "Result": {"login": login}, "End": True}}})


# These take one of TEXTS.
FREE_TEXTS = [
    ("AWS::CloudWatch::Alarm", lambda text: {"AlarmDescription": text}),
    ("AWS::ECS::TaskDefinition", lambda text: container(Command=["sh", "-c", text])),
    ("AWS::StepFunctions::StateMachine", lambda text: {"DefinitionString": machine(text)}),
    ("AWS::Kinesis::Stream", lambda text: {"Tags": [{"Key": "note", "Value": text}]}),
]
# These take the bare secret.
SECRET_PLACES = [
    ("AWS::ECS::TaskDefinition", lambda it: container(Environment=[{"Name": "SETTING", "Value": it}])),
    ("AWS::ECS::TaskDefinition", lambda it: container(Command=["redis-server", "--requirepass", it])),
    ("AWS::ECS::TaskDefinition", lambda it: container(LogConfiguration={"LogDriver": "splunk", "Options": {"id": it}})),
    ("AWS::MWAA::Environment", lambda it: {"AirflowConfigurationOptions": {"setting": it}}),
    ("AWS::SSM::Association", lambda it: {"Parameters": {"setting": [it]}}),
    ("AWS::KafkaConnect::Connector", lambda it: {"ConnectorConfiguration": {"setting": it}}),
    ("AWS::Kinesis::Stream", lambda it: {"Tags": [{"Key": "db-password", "Value": it}]}),
]
# What the template hides: its properties, and the live ones for a secret.
HIDDEN = [
    ("AWS::CloudWatch::Alarm", {"AlarmDescription": {"Ref": "Hidden"}}, lambda it: {"AlarmDescription": it}),
    (
        "AWS::CloudWatch::Alarm",
        {"AlarmDescription": "login {{resolve:secretsmanager:db}}"},
        lambda it: {"AlarmDescription": f"login {it}"},
    ),
    (
        "AWS::StepFunctions::StateMachine",
        {"DefinitionString": machine("${login}"), "DefinitionSubstitutions": {"login": {"Ref": "Hidden"}}},
        lambda it: {"DefinitionString": machine(it, "Renamed")},
    ),
]


@dataclass
class Canaries:
    sandbox: Sandbox
    rng: random.Random
    stack: CannedStack = None

    def __post_init__(self):
        self.secrets, self._places = [], {}

    @classmethod
    def plant(cls, sandbox, seed, account=ACCOUNT):
        """Each text is in a random one of the places that take one, and about half of all is undeclared."""
        self = cls(sandbox, random.Random(seed))
        in_texts = [self._in_text(text, *self.rng.choice(FREE_TEXTS)) for text in TEXTS]
        resources, first = {}, {}
        for index, (kind, place) in enumerate(in_texts + SECRET_PLACES):
            self._places[f"R{index}"], first[f"R{index}"] = place, place(self.new_secret())
            resources[f"R{index}"] = {"Type": kind, "Properties": self.rng.choice([first[f"R{index}"], {}])}
        for index, (kind, declared, place) in enumerate(HIDDEN):
            self._places[f"H{index}"], first[f"H{index}"] = place, place(self.new_secret())
            resources[f"H{index}"] = {"Type": kind, "Properties": declared}
        template = {"Parameters": {"Hidden": {"Type": "String", "NoEcho": True}}, "Resources": resources}
        ids = {each: unique("thing") for each in resources}
        options = {"tags": {"api-token": self.new_secret()}, "parameters": {"Hidden": "x"}, "account": account}
        self.stack = sandbox.cloudformation.add_stack(CannedStack(unique("vault"), template, ids, **options))
        self._set(first)
        return self

    @staticmethod
    def _in_text(text, kind, place):
        return kind, lambda secret: place(text.replace("§", secret))

    def new_secret(self):
        self.secrets.append("".join(self.rng.choices(string.ascii_letters + string.digits, k=self.rng.randint(24, 40))))
        return self.secrets[-1]

    def change_all(self):
        """By hand. Returns the new models."""
        models = {logical_id: place(self.new_secret()) for logical_id, place in self._places.items()}
        self._set(models)
        return models

    def _set(self, models):
        for logical_id, model in models.items():
            kind = self.stack.template["Resources"][logical_id]["Type"]
            self.sandbox.cloudcontrol.set_model(kind, self.stack.physical_ids[logical_id], model)

    def found_in(self, outputs):
        """The names of the outputs that show a secret, plainly or in base64."""
        forms = self.secrets + [base64.b64encode(secret.encode()).decode() for secret in self.secrets]
        return sorted(name for name, output in outputs.items() if any(form in str(output) for form in forms))
