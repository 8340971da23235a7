//! Answers that the checks of one sweep share for a minute.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use chrono::{DateTime, TimeDelta, Utc};
use tokio::sync::OnceCell;

const SHARED_FOR: TimeDelta = TimeDelta::minutes(1);

type Entry<V> = (DateTime<Utc>, Arc<OnceCell<V>>);

pub struct Recent<V>(Mutex<HashMap<String, Entry<V>>>);

impl<V> Default for Recent<V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<V: Clone> Recent<V> {
    /// An answer that was asked for at `since` or later will do. With `None`, none will. A failure is not kept.
    pub async fn get<E>(
        &self,
        key: &str,
        since: Option<DateTime<Utc>>,
        fetch: impl Future<Output = Result<V, E>>,
    ) -> Result<V, E> {
        match since {
            Some(since) => self.cell(key, since).get_or_try_init(|| fetch).await.cloned(),
            None => fetch.await,
        }
    }

    fn cell(&self, key: &str, since: DateTime<Utc>) -> Arc<OnceCell<V>> {
        let (mut entries, now) = (self.0.lock().unwrap_or_else(PoisonError::into_inner), Utc::now());
        entries.retain(|_, (asked_at, _)| *asked_at >= since.max(now - SHARED_FOR));
        Arc::clone(&entries.entry(key.to_owned()).or_insert_with(|| (now, Arc::default())).1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn an_answer_is_shared_within_a_sweep_and_a_failure_is_not() {
        let (recent, sweep) = (Recent::default(), Some(Utc::now()));
        let get = async |since, answer: Result<u8, ()>| recent.get("key", since, async { answer }).await;
        assert_eq!([get(sweep, Err(())).await, get(sweep, Ok(1)).await], [Err(()), Ok(1)]);
        assert_eq!([get(sweep, Ok(2)).await, get(None, Ok(3)).await], [Ok(1), Ok(3)]);
        assert_eq!(get(Some(Utc::now() + TimeDelta::seconds(1)), Ok(4)).await, Ok(4));
    }
}
