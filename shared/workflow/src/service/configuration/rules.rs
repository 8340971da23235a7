//! The rules that the functions go by: those in the store, or while these have a mistake, the last good ones.

use std::collections::BTreeMap;
use std::sync::Arc;

use driftfold_catalog::{Catalog, RuleFile};
use driftfold_model::text;
use driftfold_store::{IGNORE_KEY, Store, StoreError, TEAMS_FOLDER, team_key};
use driftfold_tracking::IgnoreRules;
use driftfold_tracking::routes::Routing;

use super::{CONFIGURATION, Configuration};
use crate::check::Checker;
use crate::error::Error;
use crate::service::hub::Hub;

/// A file with no mistake, and its text.
struct Good<T> {
    parsed: T,
    text: String,
}

struct Broken {
    problem: String,
    may_mask: bool,
}

/// `None` if there is no such file. Only a passing fault is an error.
async fn read<T>(
    store: &Store,
    key: &str,
    parse: impl Fn(&[u8]) -> Result<T, StoreError>,
) -> Result<Option<Result<Good<T>, Broken>>, StoreError> {
    let bytes = match store.get(key).await {
        Ok(Some(object)) => object.bytes,
        Ok(None) => return Ok(None),
        Err(error) if error.lasting_cause().is_some() => {
            // S3's message has an id of the request or the session, which would make each look seem a new problem.
            let code = error.lasting_cause().and_then(|cause| cause.split(':').next()).unwrap_or_default();
            let problem = format!("cannot read {}: {code}; let the functions read it", store.locate(key));
            return Ok(Some(Err(Broken { problem, may_mask: true })));
        }
        Err(error) => return Err(error),
    };
    let text = text::decode(&bytes).ok();
    Ok(Some(match parse(&bytes) {
        Ok(parsed) => Ok(Good { parsed, text: text.unwrap_or_default().into_owned() }),
        Err(error) => Err(Broken { problem: error.to_string(), may_mask: text.as_deref().is_none_or(may_mask) }),
    }))
}

/// Whether a rule file may have a `secret` rule, even a mistyped one.
fn may_mask(text: &str) -> bool {
    let lower = text.to_lowercase();
    lower.split(|c: char| !c.is_alphabetic()).any(|word| strsim::damerau_levenshtein(word, "secret") <= 2)
}

impl Configuration {
    /// Those of `ignore.yaml`, or of one team's file.
    async fn ignore_rules(&mut self, store: &Store, key: &str) -> Result<IgnoreRules, StoreError> {
        let last_good = match key {
            IGNORE_KEY => &mut self.last_good_ignore,
            _ => self.last_good_teams.entry(key.to_owned()).or_default(),
        };
        let (rules, problem) = match read(store, key, |bytes| store.parse_ignore_rules(key, bytes)).await? {
            Some(Err(Broken { problem, .. })) => {
                (store.parse_ignore_rules(key, last_good.as_bytes()).ok(), Some(problem))
            }
            file => {
                let (rules, text) = file.and_then(Result::ok).map(|good| (good.parsed, good.text)).unzip();
                *last_good = text.unwrap_or_default();
                (rules, None)
            }
        };
        self.last_good_teams.retain(|_, text| !text.is_empty());
        let effect = "Checks go on with the last good ignore rules";
        self.set_problems(key, problem.map(|problem| format!("{effect}: {problem}")));
        Ok(rules.unwrap_or_default())
    }

    async fn routing(&mut self, store: &Store) -> Result<Routing, StoreError> {
        let (routing, problem) = match read(store, Routing::KEY, |bytes| store.parse_routing(bytes)).await? {
            Some(Err(Broken { problem, .. })) => (Routing::parse(self.last_good_routes.as_bytes()).ok(), Some(problem)),
            file => {
                let (routing, text) = file.and_then(Result::ok).map(|good| (good.parsed, good.text)).unzip();
                self.last_good_routes = text.unwrap_or_default();
                (routing, None)
            }
        };
        self.set_problems(Routing::KEY, problem.map(|problem| format!("Alerts go by the last good routes: {problem}")));
        Ok(routing.unwrap_or_default())
    }

    /// `None` when going on could store and publish a secret that a rule used to mask.
    async fn rule_files(&mut self, store: &Store, has_strays: bool) -> Result<Option<Vec<RuleFile>>, StoreError> {
        let (mut files, mut texts, mut broken) = (Vec::new(), BTreeMap::new(), Vec::new());
        for key in store.rule_file_keys().await? {
            match read(store, &key, |bytes| store.parse_rule_file(&key, bytes)).await? {
                Some(Ok(Good { parsed, text })) => {
                    files.push(parsed);
                    texts.insert(key, text);
                }
                Some(Err(file)) => broken.push(file),
                None => {}
            }
        }
        if broken.is_empty() {
            // A file that has gone may be among the strays, under a mistyped name.
            for (key, text) in self.last_good_rules.iter().flatten() {
                if has_strays && !texts.contains_key(key) && may_mask(text) {
                    files.extend(store.parse_rule_file(key, text.as_bytes()));
                    texts.insert(key.clone(), text.clone());
                }
            }
            self.last_good_rules = Some(texts);
            self.set_problems("rules", []);
            return Ok(Some(files));
        }
        let last_good = self.last_good_rules_besides(&texts, store);
        let can_go_on = last_good.is_some() || !broken.iter().any(|file| file.may_mask);
        let effect = match can_go_on {
            true => "Checks go on with the last good rules",
            false => "No stack is checked, as this file may mask a secret and no earlier version is kept",
        };
        self.set_problems("rules", broken.iter().map(|file| format!("{effect}: {}", file.problem)));
        files.extend(last_good.into_iter().flatten());
        Ok(can_go_on.then_some(files))
    }

    /// All of them, and not only those of the broken files, since the edit may have moved a rule between files.
    fn last_good_rules_besides(&self, current: &BTreeMap<String, String>, store: &Store) -> Option<Vec<RuleFile>> {
        let others = self.last_good_rules.as_ref()?.iter().filter(|(key, text)| current.get(*key) != Some(text));
        others.map(|(key, text)| store.parse_rule_file(key, text.as_bytes()).ok()).collect()
    }
}

impl Hub {
    /// `holder` is the id of the message or invocation.
    pub async fn checker(&self, account: &str, holder: &str) -> Result<Checker<'_>, Error> {
        let (rule_files, ignore) = self.rules(Some(account), holder).await?;
        Ok(Checker::new(&self.store, rule_files, ignore))
    }

    /// Without the rules of any team.
    pub async fn central_rules(&self, holder: &str) -> Result<(Arc<Catalog>, IgnoreRules), Error> {
        let (rule_files, ignore) = self.rules(None, holder).await?;
        Ok((self.store.use_rules(rule_files), ignore))
    }

    /// Readies the store's catalog too, which masks Terraform's values.
    pub async fn ignore_rules(&self, account: &str, holder: &str) -> Result<IgnoreRules, Error> {
        let (rule_files, ignore) = self.rules(Some(account), holder).await?;
        self.store.use_rules(rule_files);
        Ok(ignore)
    }

    /// With those of the `SlackRoutes` parameter.
    pub async fn routing(&self, holder: &str) -> Result<Routing, Error> {
        let mut routing =
            self.review(holder, async |configuration| Ok(configuration.routing(&self.store).await?)).await?;
        routing.routes.extend(self.settings.slack_routes.iter().cloned());
        Ok(routing)
    }

    async fn rules(&self, account: Option<&str>, holder: &str) -> Result<(Vec<RuleFile>, IgnoreRules), Error> {
        let store = &*self.store;
        store.unlock().await?;
        let look = async |configuration: &mut Configuration| {
            let strays = store.stray_rules().await?;
            let rule_files = configuration.rule_files(store, !strays.is_empty()).await?;
            configuration.set_problems("strays", strays);
            let effect = |problem| format!("Masked values are not compared: {problem}");
            configuration.set_problems("mask key", store.key_problem().map(effect));
            let mut ignore = configuration.ignore_rules(store, IGNORE_KEY).await?;
            if let Some(account) = account {
                ignore.add(configuration.ignore_rules(store, &team_key(account)).await?);
            }
            Ok((rule_files, ignore))
        };
        let (rule_files, ignore) = self.review(holder, look).await?;
        Ok((rule_files.ok_or(Error::NoGoodRules)?, ignore))
    }
}

/// For the page, which writes and announces nothing.
pub(crate) async fn ignore_rules_or_last_good(store: &Store) -> Result<(IgnoreRules, Option<String>), Error> {
    let error = match store.ignore_rules().await {
        Ok(rules) => return Ok((rules, None)),
        Err(error) => error,
    };
    let mut configuration: Configuration = store.state(CONFIGURATION).await.map_err(|_| error)?;
    let mut rules = IgnoreRules::default();
    for key in [IGNORE_KEY.to_owned()].into_iter().chain(store.team_ignore_keys().await?) {
        rules.add(configuration.ignore_rules(store, &key).await?);
    }
    let mut problems =
        configuration.problems.into_iter().filter(|(key, _)| key == IGNORE_KEY || key.starts_with(TEAMS_FOLDER));
    Ok((rules, problems.next().and_then(|(_, mut problems)| problems.pop())))
}

/// As [`Hub::routing`], with nothing written or announced, and only the file's routes.
pub(crate) async fn routing_or_last_good(store: &Store) -> Result<Routing, Error> {
    match store.routing().await {
        Ok(routing) => Ok(routing),
        Err(error) if error.may_pass() => Err(error.into()),
        Err(_) => Ok(store.state::<Configuration>(CONFIGURATION).await?.routing(store).await?),
    }
}
