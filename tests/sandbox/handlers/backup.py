"""Reads of AWS Backup."""

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads

RULE_DEFAULTS: Model = {
    "CompletionWindowMinutes": 10080,
    "CopyActions": [],
    "RecoveryPointTags": {},
    "ScheduleExpressionTimezone": "Etc/UTC",
    "StartWindowMinutes": 480,
}


def rule(live: Model) -> Model:
    kept = {name: value for name, value in live.items() if name not in ("RuleId", "TargetBackupVaultName")}
    return {**RULE_DEFAULTS, **kept, "TargetBackupVault": live["TargetBackupVaultName"]}


@reads("AWS::Backup::BackupPlan", "ResourceNotFoundException")
def plan(aws: Clients, plan_id: str) -> Model:
    live = aws.untyped("backup").get_backup_plan(BackupPlanId=plan_id)
    return {
        **pick(live, "BackupPlanId", "BackupPlanArn", "VersionId"),
        "BackupPlan": {
            "BackupPlanName": live["BackupPlan"]["BackupPlanName"],
            "BackupPlanRule": [rule(it) for it in live["BackupPlan"]["Rules"]],
            **{name: live["BackupPlan"].get(name, []) for name in ("AdvancedBackupSettings", "ScanSettings")},
        },
    }
