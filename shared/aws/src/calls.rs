//! Retries and paging. The SDK's own retries are off, so that all services share these.

use std::collections::HashSet;
use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use aws_smithy_runtime_api::client::orchestrator::HttpResponse;
use aws_smithy_runtime_api::client::result::SdkError;
use aws_smithy_types::error::metadata::ProvideErrorMetadata;
use backon::{BackoffBuilder, ExponentialBuilder};

use crate::error::{CallError, ErrorKind};
use crate::pace::{Cost, Gate, Pace};

const FIRST_PAUSE: Duration = Duration::from_millis(200);
const MAX_PAUSE: Duration = Duration::from_secs(8);
const MAX_PAGES: usize = 10_000;

static THROTTLES: AtomicUsize = AtomicUsize::new(0);

/// How many tries AWS has throttled in this process since the last time of asking.
pub fn take_throttles() -> usize {
    THROTTLES.swap(0, Ordering::Relaxed)
}

/// The way to one service.
#[derive(Clone)]
pub(crate) struct ServiceCaller {
    gate: Arc<Gate>,
    cost: Cost,
    /// Off for a write with no idempotency token.
    may_repeat: bool,
}

/// For what is our own, or is called once, and so is in no budget.
impl Default for ServiceCaller {
    fn default() -> Self {
        Self::new(&Pace::default(), "")
    }
}

impl ServiceCaller {
    pub fn new(pace: &Pace, service: &str) -> Self {
        Self { gate: pace.gate(service), cost: Cost::default(), may_repeat: true }
    }

    /// The same caller, for calls that take this from the budget.
    pub fn costing(&self, cost: Cost) -> Self {
        Self { gate: Arc::clone(&self.gate), cost, may_repeat: self.may_repeat }
    }

    /// The same caller, trying a call again only when AWS has clearly not acted on it.
    pub fn without_repeats(&self) -> Self {
        Self { may_repeat: false, ..self.clone() }
    }

    /// Makes a call through an SDK client.
    pub async fn sdk<T, E, F>(&self, action: &str, send: impl Fn() -> F) -> Result<T, CallError>
    where
        F: Future<Output = Result<T, SdkError<E, HttpResponse>>>,
        E: ProvideErrorMetadata + Error + 'static,
    {
        self.call(|| async { send().await.map_err(|error| CallError::from_sdk(action, &error)) }).await
    }

    pub async fn call<T, F: Future<Output = Result<T, CallError>>>(
        &self,
        attempt: impl Fn() -> F,
    ) -> Result<T, CallError> {
        // Before the slot, or Cloud Control's reads of a slow service would hold up those of the others.
        self.cost.pay().await;
        let _slot = self.gate.slot().await;
        let backoff = ExponentialBuilder::new().with_min_delay(FIRST_PAUSE / 2).with_max_delay(MAX_PAUSE / 2);
        let mut pauses = backoff.with_jitter().with_jitter_seed(fastrand::u64(..)).without_max_times().build();
        let mut failures = 0;
        loop {
            // Boxed, so that a call which is only waiting for a slot takes little memory.
            let outcome = self.gate.pass(Box::pin(attempt())).await?;
            let is_throttled = outcome.as_ref().is_err_and(|error| error.kind == ErrorKind::Throttled);
            THROTTLES.fetch_add(is_throttled.into(), Ordering::Relaxed);
            match outcome {
                Err(error) if !self.may_repeat && error.is_inconclusive() => return Err(error),
                Err(error) if error.is_worth_retrying() && failures + 1 < max_tries(error.kind) => {
                    tracing::debug!(%error, failures, "retrying");
                    tokio::time::sleep(pauses.next().unwrap_or(MAX_PAUSE)).await;
                    self.cost.pay().await;
                    failures += 1;
                }
                outcome => return outcome,
            }
        }
    }
}

/// An idempotency token, in the one form that every service takes.
pub(crate) fn new_token() -> String {
    uuid::Uuid::new_v4().to_string()
}

/// Throttling passes with time. Other faults either pass at once or last.
fn max_tries(kind: ErrorKind) -> u32 {
    if kind == ErrorKind::Throttled { 7 } else { 4 }
}

/// Every item of a listing. Only a missing token ends it, since a page may be empty and still have one.
pub(crate) async fn all_pages<T, F>(action: &str, page: impl Fn(Option<String>) -> F) -> Result<Vec<T>, CallError>
where
    F: Future<Output = Result<(Vec<T>, Option<String>), CallError>>,
{
    let (mut items, mut seen, mut token) = (Vec::new(), HashSet::new(), None);
    loop {
        let (found, next) = page(token).await?;
        items.extend(found);
        token = match next.filter(|next| !next.is_empty()) {
            None => return Ok(items),
            Some(next) if seen.insert(next.clone()) && seen.len() < MAX_PAGES => Some(next),
            Some(_) => return Err(CallError::new(action, ErrorKind::Other, "the listing never ends")),
        };
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use futures::future::join_all;
    use tokio::time::Instant;

    use super::*;
    use crate::Budget;
    use crate::pace::Allowances;

    async fn tries_until(succeeds_on: u32, kind: ErrorKind) -> (u32, bool) {
        let tries = Cell::new(0);
        let attempt = || async {
            tries.set(tries.get() + 1);
            if tries.get() == succeeds_on { Ok(()) } else { Err(CallError::new("x:Y", kind, "")) }
        };
        let outcome = ServiceCaller::default().call(attempt).await;
        (tries.get(), outcome.is_ok())
    }

    #[tokio::test(start_paused = true)]
    async fn only_passing_faults_are_retried_and_not_forever() {
        assert_eq!(tries_until(5, ErrorKind::Throttled).await, (5, true));
        assert_eq!(tries_until(99, ErrorKind::Throttled).await, (7, false));
        assert_eq!(tries_until(99, ErrorKind::Transient).await, (4, false));
        assert_eq!(tries_until(2, ErrorKind::Denied).await, (1, false));
    }

    #[tokio::test(start_paused = true)]
    async fn a_write_is_repeated_only_when_it_was_clearly_refused() {
        for (kind, expected) in [(ErrorKind::Transient, 1), (ErrorKind::Throttled, 7)] {
            let tries = Cell::new(0);
            let attempt = || async {
                tries.set(tries.get() + 1);
                Err::<(), _>(CallError::new("x:Y", kind, ""))
            };
            assert!(ServiceCaller::default().without_repeats().call(attempt).await.is_err());
            assert_eq!(tries.get(), expected);
        }
    }

    /// Makes 500 calls of 100 ms to a service with a bucket of so many tokens a second. Gives seconds, throttles and failures.
    async fn against(caller: ServiceCaller, per_second: f64) -> (f64, u32, usize) {
        fastrand::seed(1);
        let (start, bucket, throttles) = (Instant::now(), Cell::new((per_second, Instant::now())), Cell::new(0));
        let attempt = || async {
            let tokens = (bucket.get().0 + bucket.get().1.elapsed().as_secs_f64() * per_second).min(per_second);
            bucket.set((if tokens >= 1.0 { tokens - 1.0 } else { tokens }, Instant::now()));
            tokio::time::sleep(Duration::from_millis(100)).await;
            throttles.set(throttles.get() + u32::from(tokens < 1.0));
            if tokens >= 1.0 { Ok(()) } else { Err(CallError::new("x:Y", ErrorKind::Throttled, "")) }
        };
        let failures = join_all((0..500).map(|_| caller.call(attempt))).await.iter().filter(|it| it.is_err()).count();
        (start.elapsed().as_secs_f64(), throttles.get(), failures)
    }

    /// The clock is simulated, so these times are exact and no machine's.
    #[tokio::test(start_paused = true)]
    async fn concurrency_grows_until_it_is_throttled_and_then_keeps_near_the_limit() {
        assert!(matches!(against(ServiceCaller::default(), 1e6).await, (..2.0, 0, 0)));
        for limit in [2.0, 10.0, 50.0] {
            let (seconds, throttles, failures) = against(ServiceCaller::default(), limit).await;
            assert!(
                failures == 0 && throttles < 50 && seconds < 1.5 * 500.0 / limit,
                "{limit}: {seconds} {throttles} {failures}"
            );
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_service_that_only_throttles_is_given_up_on_and_later_tried_again() {
        let caller = ServiceCaller::default();
        assert!(matches!(against(caller.clone(), 0.0).await, (..40.0, ..60, 500)));
        tokio::time::sleep(Duration::from_secs(60)).await;
        assert!(matches!(against(caller, 1e6).await, (..10.0, 0, 0)));
    }

    #[tokio::test(start_paused = true)]
    async fn a_budget_caps_the_rate() {
        let allowances = Allowances::new(Some(Budget { per_second: 50, ledger: None, account: String::new() }), "");
        let caller = ServiceCaller::default().costing(allowances.of_call("sqs", "ListQueues"));
        assert!(matches!(against(caller, 51.0).await, (9.9..11.0, 0, 0)));
    }

    #[tokio::test]
    async fn an_empty_page_does_not_end_a_listing() {
        let page = |token: Option<String>| async move {
            Ok(match token.as_deref() {
                None => (vec![1], Some("a".to_owned())),
                Some("a") => (vec![], Some("b".to_owned())),
                _ => (vec![2], None),
            })
        };
        assert_eq!(all_pages("x:Y", page).await.unwrap(), [1, 2]);
    }

    #[tokio::test]
    async fn a_token_that_repeats_is_an_error() {
        let page = |_| async { Ok((vec![1], Some("same".to_owned()))) };
        let error = all_pages("x:Y", page).await.unwrap_err();
        assert!(error.to_string().contains("never ends") && error.is_transient());
    }
}
