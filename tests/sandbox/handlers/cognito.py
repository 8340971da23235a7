"""Reads and listings of Cognito."""

from sandbox.clients import Clients
from sandbox.handlers.base import Model, lists, pick, reads, tag_list

GONE = "ResourceNotFoundException"
POOL_SETTINGS = (
    "AccountRecoverySetting AdminCreateUserConfig AliasAttributes Arn AutoVerifiedAttributes DeletionProtection "
    "DeviceConfiguration EmailConfiguration LambdaConfig MfaConfiguration Policies UserPoolAddOns UserPoolTags "
    "UserPoolTier UsernameAttributes UsernameConfiguration VerificationMessageTemplate"
)


def undated(live: Model) -> Model:
    return pick(live, *(key for key in live if key not in ("CreationDate", "LastModifiedDate", "ResponseMetadata")))


@lists("AWS::Cognito::UserPool")
def user_pools(aws: Clients, _: Model) -> list[str]:
    return [pool["Id"] for pool in aws.untyped("cognito-idp").list_user_pools(MaxResults=60)["UserPools"]]


@reads("AWS::Cognito::UserPool", GONE)
def user_pool(aws: Clients, pool_id: str) -> Model:
    live = aws.untyped("cognito-idp").describe_user_pool(UserPoolId=pool_id)["UserPool"]
    return {
        "UserPoolId": pool_id,
        "UserPoolName": live["Name"],
        "Schema": live.get("SchemaAttributes", []),
        **pick(live, *POOL_SETTINGS.split()),
    }


@reads("AWS::Cognito::UserPoolClient", GONE)
def client(aws: Clients, identifier: str) -> Model:
    pool_id, client_id = identifier.split("|")
    answer = aws.untyped("cognito-idp").describe_user_pool_client(UserPoolId=pool_id, ClientId=client_id)
    live = undated(answer["UserPoolClient"])
    return {**live, "Name": live["ClientName"], "GenerateSecret": "ClientSecret" in live}


@lists("AWS::Cognito::UserPoolResourceServer")
def resource_servers(aws: Clients, within: Model) -> list[str]:
    servers = aws.untyped("cognito-idp").list_resource_servers(**within, MaxResults=50)["ResourceServers"]
    return [f"{within['UserPoolId']}|{server['Identifier']}" for server in servers]


@reads("AWS::Cognito::UserPoolResourceServer", GONE)
def resource_server(aws: Clients, identifier: str) -> Model:
    pool_id, name = identifier.split("|")
    answer = aws.untyped("cognito-idp").describe_resource_server(UserPoolId=pool_id, Identifier=name)
    return undated(answer["ResourceServer"])


@lists("AWS::Cognito::UserPoolIdentityProvider")
def identity_providers(aws: Clients, within: Model) -> list[str]:
    providers = aws.untyped("cognito-idp").list_identity_providers(**within)["Providers"]
    return [f"{within['UserPoolId']}|{provider['ProviderName']}" for provider in providers]


@reads("AWS::Cognito::UserPoolIdentityProvider", GONE)
def identity_provider(aws: Clients, identifier: str) -> Model:
    pool_id, name = identifier.split("|")
    answer = aws.untyped("cognito-idp").describe_identity_provider(UserPoolId=pool_id, ProviderName=name)
    return undated(answer["IdentityProvider"])


@lists("AWS::Cognito::IdentityPool")
def identity_pools(aws: Clients, _: Model) -> list[str]:
    pools = aws.untyped("cognito-identity").list_identity_pools(MaxResults=60)["IdentityPools"]
    return [pool["IdentityPoolId"] for pool in pools]


@reads("AWS::Cognito::IdentityPool", GONE)
def identity_pool(aws: Clients, pool_id: str) -> Model:
    live = undated(aws.untyped("cognito-identity").describe_identity_pool(IdentityPoolId=pool_id))
    return {"Id": live.pop("IdentityPoolId"), **live, "IdentityPoolTags": tag_list(live.get("IdentityPoolTags", {}))}


@lists("AWS::Cognito::IdentityPoolRoleAttachment")
def role_attachments(_: Clients, within: Model) -> list[str]:
    return [within["IdentityPoolId"]]


@reads("AWS::Cognito::IdentityPoolRoleAttachment", GONE)
def role_attachment(aws: Clients, pool_id: str) -> Model:
    return {"Id": pool_id, **undated(aws.untyped("cognito-identity").get_identity_pool_roles(IdentityPoolId=pool_id))}
