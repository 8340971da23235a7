//! Keeps the page in the store up to date, and sends the reminders that are due.

use crate::error::Error;
use crate::report_data::{PAGE_KEY, ReportData};
use crate::service::hub::Hub;

pub struct Reporter(Hub);

impl Reporter {
    pub async fn from_env() -> Result<Self, Error> {
        Ok(Self(Hub::from_env().await?))
    }

    /// Returns where the page is. What is no longer enrolled is left out.
    pub async fn refresh(&self, holder: &str) -> Result<String, Error> {
        let (Hub { store, settings, .. }, accounts) = (&self.0, self.0.accounts().await?);
        let is_watched = |account: &str, region: Option<&str>| {
            accounts.contains(account) && region.is_none_or(|region| settings.regions.contains(region))
        };
        store.unlock().await?;
        // A mistake in them has an alert of its own.
        store.rule_files().await.into_iter().for_each(|files| drop(store.use_rules(files)));
        let mut data = ReportData::stored(store, &is_watched).await?;
        data.stacks
            .retain(|examined| !examined.target.is_stack() || settings.filter.admits_name(&examined.target.name));
        data.add_decisions(store, &is_watched).await;
        data.add_commands(&settings.store_url, &settings.hub_profile, |account| self.0.role_in(account));
        data.problems.iter().for_each(|problem| tracing::warn!(problem, "the page lacks something"));
        let page = data.html()?.into_bytes();
        store.modify(PAGE_KEY, |_| Ok((Some(page.clone()), ()))).await?;
        if let Err(error) = store.share_ignore_rules(&accounts).await {
            tracing::warn!(%error, "the teams' copies of the ignore rules stay as they were");
        }
        let scans: Vec<_> = data.stacks.into_iter().filter_map(|it| it.result).chain(data.terraform_scans).collect();
        let directory = self.0.directory(holder).await?;
        let reminding = Box::pin(self.0.remind(&scans, &directory, holder)).await;
        self.0.renew_security_hub(&scans, &directory).await.and(reminding)?;
        Ok(store.locate(PAGE_KEY))
    }
}
