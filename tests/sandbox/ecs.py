"""Clusters that exist only as answers, with the paging, limits and old ARNs that ministack lacks."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field

from sandbox.calls import Call
from sandbox.environment import ACCOUNT, REGION
from sandbox.errors import ServiceError
from sandbox.models import Json, Operation
from sandbox.outputs import output_response
from sandbox.principals import Principals
from sandbox.wire import Response

DEFAULT_PAGE, LARGEST_PAGE, MAX_DESCRIBED = 10, 100, 10


@dataclass
class CannedService:
    arn: str
    tags: Mapping[str, str]
    fields: Json
    """More of its description."""
    failure: str | None = None
    """It is listed, and DescribeServices has it under `failures` with this reason."""

    def description(self, *, with_tags: bool) -> Json:
        usual = {"serviceArn": self.arn, "serviceName": _name(self.arn), "status": "ACTIVE", "desiredCount": 2}
        return usual | self.fields | ({"tags": _listed(self.tags)} if with_tags and self.tags else {})


@dataclass
class CannedCluster:
    name: str
    tags: Mapping[str, str] = field(default_factory=dict)
    account: str = ACCOUNT
    region: str = REGION
    services: dict[str, CannedService] = field(default_factory=dict)

    @property
    def arn(self) -> str:
        return self._arn(f"cluster/{self.name}")

    def add(
        self, name: str, tags: Mapping[str, str] | None = None, *, old_arn: bool = False, **fields: object
    ) -> CannedService:
        arn = self._arn(f"service/{name}" if old_arn else f"service/{self.name}/{name}")
        self.services[name] = CannedService(arn, tags or {}, {"createdAt": time.time(), **fields})
        return self.services[name]

    def _arn(self, resource: str) -> str:
        return f"arn:aws:ecs:{self.region}:{self.account}:{resource}"


class Ecs:
    """Where an account and region have a canned cluster, ministack's own are not seen."""

    def __init__(self, principals: Principals) -> None:
        self._principals = principals
        self._clusters: list[CannedCluster] = []

    def add_cluster(self, cluster: CannedCluster) -> CannedCluster:
        self._clusters.append(cluster)
        return cluster

    def clear(self) -> None:
        self._clusters.clear()

    def answer(self, call: Call) -> Response | None:
        if call.service != "ecs":
            return None
        place = (self._principals.account_of(call), call.region)
        clusters = {each.name: each for each in self._clusters if (each.account, each.region) == place}
        output = _output(call.operation, call.parameters, clusters) if clusters else None
        return None if output is None else output_response(Operation("ecs", call.operation), call.protocol, output)


def _output(operation: str, asked: Json, clusters: Mapping[str, CannedCluster]) -> Json | None:
    cluster = clusters.get(_name(asked.get("cluster", "default")))
    match operation:
        case "ListClusters":
            return _page("clusterArns", [each.arn for each in clusters.values()], asked)
        case "DescribeClusters":
            names = [_name(each) for each in asked["clusters"]]
            return {
                "clusters": [
                    {"clusterArn": clusters[name].arn, "status": "ACTIVE"} for name in names if name in clusters
                ],
                "failures": [{"arn": name, "reason": "MISSING"} for name in names if name not in clusters],
            }
        case "ListTagsForResource":
            return {"tags": _listed(_tags_of(asked["resourceArn"], clusters))}
        case "ListServices" if cluster:
            return _page("serviceArns", [each.arn for each in cluster.services.values()], asked)
        case "DescribeServices" if cluster:
            return _described(cluster, asked)
        case "ListServices" | "DescribeServices":
            raise ServiceError("ClusterNotFoundException", "Cluster not found.")
    return None


def _described(cluster: CannedCluster, asked: Json) -> Json:
    if len(asked["services"]) > MAX_DESCRIBED:
        raise ServiceError("InvalidParameterException", "service names can have at most 10 items.")
    missing = {name: CannedService(name, {}, {}, "MISSING") for name in map(_name, asked["services"])}
    found = [cluster.services.get(name, otherwise) for name, otherwise in missing.items()]
    with_tags = "TAGS" in asked.get("include", [])
    return {
        "services": [each.description(with_tags=with_tags) for each in found if not each.failure],
        "failures": [{"arn": each.arn, "reason": each.failure} for each in found if each.failure],
    }


def _tags_of(arn: str, clusters: Mapping[str, CannedCluster]) -> Mapping[str, str]:
    if ":service/" in arn and arn.count("/") == 1:
        raise ServiceError("InvalidParameterException", "Long arn format must be used for tagging operations")
    tags = {service.arn: service.tags for cluster in clusters.values() for service in cluster.services.values()}
    tags |= {cluster.arn: cluster.tags for cluster in clusters.values()}
    if arn not in tags:
        raise ServiceError("InvalidParameterException", "The specified resource could not be found.")
    return tags[arn]


def _page(member: str, arns: list[str], asked: Json) -> Json:
    start = int(asked.get("nextToken", 0))
    end = start + min(asked.get("maxResults", DEFAULT_PAGE), LARGEST_PAGE)
    return {member: arns[start:end]} | ({"nextToken": str(end)} if end < len(arns) else {})


def _listed(tags: Mapping[str, str]) -> list[Json]:
    return [{"key": key, "value": value} for key, value in tags.items()]


def _name(arn: str) -> str:
    return arn.rpartition("/")[2]
