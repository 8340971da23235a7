//! Makes a revert's plan, with all that can be learned of who else owns what it would touch.

use driftfold_aws::{DescribedStack, Session, stacks_in_other_regions, stacks_in_same_region};
use driftfold_drift::Stack;
use driftfold_drift::revert::{self, Owners, Plan, Planner, Refusal};
use driftfold_model::{Finding, StackId, Tier};
use driftfold_terraform::TerraformClaims;

use super::Reverter;
use crate::check::Checker;
use crate::error::Error;

/// What a plan may hold besides the undoing of confirmed drift.
#[derive(Clone, Copy)]
pub struct PlanOptions {
    pub unrecorded: bool,
    pub irreversible: bool,
}

impl Checker<'_> {
    /// The most that a revert could do. It asks nobody about other owners, so the real plan may be smaller.
    pub async fn draft_plan(&self, stack: &Stack, findings: &[Finding]) -> Result<Plan, Error> {
        let baseline = self.baseline(stack).await?;
        Ok(revert::plan(stack, baseline.as_ref(), &*self.ignore_rules(), findings))
    }

    pub(super) async fn owners(&self, session: &Session, stack: &DescribedStack, findings: &[Finding]) -> Owners {
        let (mut owners, catalog) = (Owners::default(), &self.catalog);
        if findings.iter().any(|finding| finding.tier() == Tier::Added) {
            owners = owners.with_same_region(stacks_in_same_region(session, stack, catalog).await, catalog);
        }
        if findings.iter().any(|finding| Owners::spans_regions(finding, catalog)) {
            owners = owners.with_other_regions(stacks_in_other_regions(session, stack, catalog).await, catalog);
        }
        if findings.is_empty() { owners } else { owners.with_tool(self.terraform_claims(&stack.info.id).await) }
    }

    async fn terraform_claims(&self, stack: &StackId) -> TerraformClaims {
        let mut terraform_claims = TerraformClaims::new(stack);
        match self.store.uploads().await {
            Err(error) => terraform_claims.add_problem(format!("the states could not be listed ({error})")),
            Ok(uploads) => {
                for upload in uploads.current() {
                    terraform_claims.add(upload, crate::terraform::projection(self.store, upload).await);
                }
            }
        }
        terraform_claims
    }
}

impl Reverter<'_> {
    pub async fn plan<'f>(
        &self,
        stack: &Stack,
        findings: impl Iterator<Item = &'f Finding>,
        reach: PlanOptions,
    ) -> Result<Plan, Error> {
        let baseline = self.checker.baseline(stack).await?;
        let (wanted, held): (Vec<_>, _) = findings.cloned().partition(|it| reach.unrecorded || !it.is_potential());
        let owners = &self.checker.owners(self.session, self.described, &wanted).await;
        let (baseline, ignore) = (baseline.as_ref(), &self.checker.ignore_rules());
        let mut plan = Planner { stack, baseline, ignore: &**ignore, owners, allow_irreversible: reach.irreversible }
            .plan(&wanted);
        plan.refused.extend(held.into_iter().map(|finding| (finding, Refusal::Unrecorded)));
        Ok(plan)
    }
}
