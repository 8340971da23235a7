"""Users, groups, instance profiles and identity providers."""

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads, unless_empty, user_tags


@reads("AWS::IAM::Group", "NoSuchEntity")
def group(aws: Clients, name: str) -> Model:
    live = aws.iam.get_group(GroupName=name)["Group"]
    attached = aws.iam.list_attached_group_policies(GroupName=name)["AttachedPolicies"]
    inline = [
        pick(aws.iam.get_group_policy(GroupName=name, PolicyName=policy), "PolicyName", "PolicyDocument")
        for policy in aws.iam.list_group_policies(GroupName=name)["PolicyNames"]
    ]
    return {
        **pick(live, "Arn", "GroupName", "Path"),
        **unless_empty(ManagedPolicyArns=[policy["PolicyArn"] for policy in attached], Policies=inline),
    }


@reads("AWS::IAM::InstanceProfile", "NoSuchEntity")
def instance_profile(aws: Clients, name: str) -> Model:
    live = aws.iam.get_instance_profile(InstanceProfileName=name)["InstanceProfile"]
    return {**pick(live, "Arn", "InstanceProfileName", "Path"), "Roles": [role["RoleName"] for role in live["Roles"]]}


@reads("AWS::IAM::OIDCProvider", "NoSuchEntity")
def oidc_provider(aws: Clients, arn: str) -> Model:
    live = aws.iam.get_open_id_connect_provider(OpenIDConnectProviderArn=arn)
    return {
        "Arn": arn,
        "Url": f"https://{live['Url'].removeprefix('https://')}",
        "ClientIdList": live["ClientIDList"],
        "ThumbprintList": live["ThumbprintList"],
        "Tags": live.get("Tags", []),
    }


@reads("AWS::IAM::User", "NoSuchEntity")
def user(aws: Clients, name: str) -> Model:
    live = aws.iam.get_user(UserName=name)["User"]
    attached = aws.iam.list_attached_user_policies(UserName=name)["AttachedPolicies"]
    inline = [
        pick(aws.iam.get_user_policy(UserName=name, PolicyName=policy), "PolicyName", "PolicyDocument")
        for policy in aws.iam.list_user_policies(UserName=name)["PolicyNames"]
    ]
    return {
        **pick(live, "Arn", "UserName", "Path"),
        **unless_empty(
            Groups=[it["GroupName"] for it in aws.iam.list_groups_for_user(UserName=name)["Groups"]],
            ManagedPolicyArns=[policy["PolicyArn"] for policy in attached],
            PermissionsBoundary=live.get("PermissionsBoundary", {}).get("PermissionsBoundaryArn"),
            Policies=inline,
            Tags=user_tags(live.get("Tags", [])),
        ),
    }
