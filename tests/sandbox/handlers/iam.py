"""Users and groups, for their inline policies."""

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads, unless_empty


@reads("AWS::IAM::Group", "NoSuchEntity")
def group(aws: Clients, name: str) -> Model:
    live = aws.iam.get_group(GroupName=name)["Group"]
    inline = [
        pick(aws.iam.get_group_policy(GroupName=name, PolicyName=policy), "PolicyName", "PolicyDocument")
        for policy in aws.iam.list_group_policies(GroupName=name)["PolicyNames"]
    ]
    return {**pick(live, "Arn", "GroupName", "Path"), **unless_empty(Policies=inline)}


@reads("AWS::IAM::User", "NoSuchEntity")
def user(aws: Clients, name: str) -> Model:
    live = aws.iam.get_user(UserName=name)["User"]
    inline = [
        pick(aws.iam.get_user_policy(UserName=name, PolicyName=policy), "PolicyName", "PolicyDocument")
        for policy in aws.iam.list_user_policies(UserName=name)["PolicyNames"]
    ]
    return {**pick(live, "Arn", "UserName", "Path"), **unless_empty(Policies=inline)}
