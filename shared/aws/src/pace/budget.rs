//! A ceiling on calls a second, which processes can share through a ledger.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use futures::future::BoxFuture;
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep_until};

use super::quotas::{Scope, is_global, quota};

/// The part of a quota that the default budget takes. The rest is left to deploys.
const SHARE_OF_QUOTA: f64 = 0.4;
/// The default of `CallsPerSecond`. A higher budget is for an account whose quotas were raised.
const DEFAULT_PER_SECOND: f64 = 40.0;
/// A process that makes a few calls must not keep the others waiting for a second of a large budget.
const MAX_BOOKING: f64 = 200.0;

#[derive(Clone)]
pub struct Budget {
    pub per_second: u32,
    /// Without one, the budget is this process's alone.
    pub ledger: Option<Arc<dyn Ledger>>,
    pub account: String,
}

pub trait Ledger: Send + Sync {
    /// Books the next free stretch of time under that name, and returns how long it is until that begins.
    fn book<'a>(&'a self, name: &'a str, length: Duration) -> BoxFuture<'a, Duration>;
}

/// The part of a budget that is for one quota.
struct Allowance {
    name: String,
    ledger: Option<Arc<dyn Ledger>>,
    /// How many calls are booked at a time, and the time that they stand for.
    booking: (u32, Duration),
    /// How many are left, and when the next booking may begin.
    left: Mutex<(u32, Instant)>,
}

impl Budget {
    fn allowance(&self, region: &str, name: &str) -> Allowance {
        let ceiling = f64::from(self.per_second.max(1));
        let of_quota = |(quota, _)| quota * SHARE_OF_QUOTA * (ceiling / DEFAULT_PER_SECOND).max(1.0);
        let per_second = quota(name).map_or(ceiling, of_quota).min(ceiling);
        let place = if is_global(name) { "global" } else { region };
        // A booking in a ledger costs a write, so it is of a second's calls.
        let calls = if self.ledger.is_some() { per_second.floor().clamp(1.0, MAX_BOOKING) } else { 1.0 };
        Allowance {
            name: format!("{}-{place}-{}", self.account, name.replace(':', "-")),
            ledger: self.ledger.clone(),
            booking: (calls as u32, Duration::from_secs_f64(calls / per_second)),
            left: Mutex::new((0, Instant::now())),
        }
    }
}

impl Allowance {
    async fn spend(&self) {
        let ((calls, length), mut left) = (self.booking, self.left.lock().await);
        if left.0 == 0 {
            let wait = match &self.ledger {
                Some(ledger) => ledger.book(&self.name, length).await,
                None => Duration::ZERO,
            };
            let start = left.1.max(Instant::now() + wait);
            sleep_until(start).await;
            *left = (calls, start + length);
        }
        left.0 -= 1;
    }
}

/// The allowances of one account and region.
pub(crate) struct Allowances {
    budget: Option<Budget>,
    region: String,
    by_quota: std::sync::Mutex<HashMap<String, Arc<Allowance>>>,
}

/// What one try of a call takes: one from each of these, which may repeat.
#[derive(Clone, Default)]
pub(crate) struct Cost(Vec<Arc<Allowance>>);

impl Cost {
    pub async fn pay(&self) {
        for allowance in &self.0 {
            allowance.spend().await;
        }
    }
}

impl Allowances {
    pub fn new(budget: Option<Budget>, region: &str) -> Self {
        Self { budget, region: region.to_owned(), by_quota: Default::default() }
    }

    /// `service` is the name that its requests are signed with.
    pub fn of_call(&self, service: &str, operation: &str) -> Cost {
        let service = if service == "monitoring" { "cloudwatch" } else { service };
        self.cost(|| quotas_spent(service, [operation]))
    }

    /// A handler makes its calls with our credentials. `actions` are those that its schema lists.
    pub fn of_cloud_control_read(&self, actions: &[String]) -> Cost {
        self.cost(|| {
            let mut by_service = BTreeMap::<&str, Vec<&str>>::new();
            for (service, operation) in actions.iter().filter_map(|action| action.split_once(':')) {
                by_service.entry(service).or_default().push(operation);
            }
            // The other services are asked only about what the resource refers to, if at all.
            let own =
                by_service.into_iter().max_by_key(|(service, all)| (!matches!(*service, "iam" | "kms"), all.len()));
            let behind = own.map(|(service, operations)| quotas_spent(service, operations)).unwrap_or_default();
            [behind, vec!["cloudcontrol".to_owned()]].concat()
        })
    }

    fn cost(&self, quotas: impl FnOnce() -> Vec<String>) -> Cost {
        let Some(budget) = &self.budget else { return Cost::default() };
        let mut known = self.by_quota.lock().unwrap_or_else(PoisonError::into_inner);
        let allowance = |name: String| {
            Arc::clone(known.entry(name).or_insert_with_key(|name| Arc::new(budget.allowance(&self.region, name))))
        };
        Cost(quotas().into_iter().map(allowance).collect())
    }
}

/// The names of the quotas that one call of each operation draws on.
fn quotas_spent<'o>(service: &str, operations: impl IntoIterator<Item = &'o str>) -> Vec<String> {
    let (mut names, mut of_service) = (Vec::new(), 0);
    for action in operations.into_iter().map(|operation| format!("{service}:{operation}")) {
        let own = quota(&action);
        of_service += usize::from(own.is_none_or(|(_, scope)| scope == Scope::Shared));
        names.extend(own.map(|_| action));
    }
    let is_shared = quota(service).is_some_and(|(_, scope)| scope == Scope::Shared);
    names.extend(std::iter::repeat_n(service.to_owned(), if is_shared { of_service } else { of_service.min(1) }));
    names
}

#[cfg(test)]
mod tests {
    use driftfold_catalog::Catalog;

    use super::*;

    /// How many of these are paid for in a second. The clock is simulated.
    async fn rate(per_second: u32, costs: impl Fn(&Allowances) -> Vec<Cost>) -> f64 {
        let allowances = Allowances::new(Some(Budget { per_second, ledger: None, account: String::new() }), "");
        let (costs, start) = (costs(&allowances), Instant::now());
        for cost in costs.iter().cycle().take(1000) {
            cost.pay().await;
        }
        (10_000.0 / start.elapsed().as_secs_f64()).round() / 10.0
    }

    #[tokio::test(start_paused = true)]
    async fn the_default_budget_takes_two_fifths_of_a_quota() {
        for (budget, service, operation, expected) in [
            (40, "lambda", "ListAliases", 6.0),
            (40, "apigateway", "GetStages", 4.0),
            (40, "apigateway", "GetResources", 1.0),
            (40, "monitoring", "DescribeAlarms", 3.6),
            (40, "sqs", "GetQueueAttributes", 40.0),
            (2, "lambda", "ListAliases", 2.0),
            (80, "lambda", "ListAliases", 12.0),
        ] {
            assert_eq!(rate(budget, |it| vec![it.of_call(service, operation)]).await, expected, "{operation}");
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_cloud_control_read_draws_on_the_service_behind_it() {
        let read = |it: &Allowances, name| it.of_cloud_control_read(&Catalog::default().get(name).schema.read_actions);
        assert_eq!(rate(40, |it| vec![read(it, "AWS::Lambda::Function")]).await, 1.5);
        let mixed = |it: &Allowances| vec![read(it, "AWS::ApiGateway::Stage"), it.of_call("apigateway", "GetStages")];
        assert_eq!(rate(40, mixed).await, 4.0);
    }
}
