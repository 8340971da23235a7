//! Which channels hear of an alert: `security: severity=high; payments: account=1111*,2222* stack=pay-*`.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use driftfold_alerts::alert::Alert;
use driftfold_model::Severity;

use crate::select::matches;

/// Takes what no route does.
pub(super) const DEFAULT: &str = "default";
/// A route to here posts nothing.
const NOWHERE: &str = "none";
const SEVERITIES: [Severity; 4] = [Severity::Info, Severity::Low, Severity::Medium, Severity::High];

#[derive(Debug, Default)]
pub(crate) struct Routes(Vec<Route>);

/// An empty list admits everything.
#[derive(Debug, Default)]
struct Route {
    channel: String,
    accounts: Vec<String>,
    stacks: Vec<String>,
    severities: Vec<Severity>,
}

impl FromStr for Routes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split(';').map(str::trim).filter(|route| !route.is_empty()).map(route).collect::<Result<_, _>>().map(Self)
    }
}

fn route(text: &str) -> Result<Route, String> {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    let parts = text.split_once(':').filter(|(name, _)| is_name(name.trim()));
    let (channel, conditions) = parts.ok_or_else(|| format!("{text:?} is not of the form `CHANNEL: severity=high`"))?;
    let mut route = Route { channel: channel.trim().to_owned(), ..Route::default() };
    let severity = |name: &str| {
        let found = SEVERITIES.into_iter().find(|severity| severity.name() == name);
        found.ok_or_else(|| format!("{name:?} is not high, medium, low or info"))
    };
    for condition in conditions.split_whitespace() {
        let (key, list) = condition.split_once('=').unwrap_or_default();
        let values = list.split(',').map(str::to_owned);
        match key {
            _ if list.split(',').any(str::is_empty) => {
                Err(format!("{condition:?} is not KEY=VALUE,VALUE with no spaces"))?
            }
            "account" => route.accounts.extend(values),
            "stack" => route.stacks.extend(values),
            "severity" => route.severities.extend(list.split(',').map(severity).collect::<Result<Vec<_>, _>>()?),
            _ => Err(format!("{key:?} is not account, stack or severity"))?,
        }
    }
    Ok(route)
}

impl Routes {
    /// Those that need a webhook.
    pub fn channels(&self) -> BTreeSet<&str> {
        self.0.iter().map(|route| route.channel.as_str()).chain([DEFAULT]).filter(|name| *name != NOWHERE).collect()
    }

    /// Each finding goes to every route that it fits. A test goes everywhere.
    pub(super) fn of(&self, alert: &Alert) -> Vec<(&str, Alert)> {
        if alert.is_test() {
            return self.channels().into_iter().map(|channel| (channel, alert.clone())).collect();
        }
        let fits = |globs: &[String], name: Option<&String>| {
            globs.is_empty() || name.is_some_and(|name| globs.iter().any(|glob| matches(glob, name)))
        };
        let stack = alert.target().map(|stack| &stack.name);
        let routes = || self.0.iter().filter(|it| fits(&it.accounts, Some(&alert.account)) && fits(&it.stacks, stack));
        let mut heard: BTreeMap<&str, Vec<Severity>> = BTreeMap::new();
        for severity in SEVERITIES {
            let takers = routes().filter(|route| route.severities.is_empty() || route.severities.contains(&severity));
            let channels: Vec<&str> = takers.map(|route| route.channel.as_str()).collect();
            for channel in if channels.is_empty() { vec![DEFAULT] } else { channels } {
                heard.entry(channel).or_default().push(severity);
            }
        }
        heard.remove(NOWHERE);
        heard.into_iter().filter_map(|(channel, severities)| Some((channel, alert.narrowed(&severities)?))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_route_that_cannot_be_read_says_which_part() {
        for (text, part) in [
            ("security", "CHANNEL: "),
            ("#ops: severity=high", "CHANNEL: "),
            ("ops: severity=critical", "critical"),
            ("ops: region=eu-west-1", "region"),
            ("ops: stack=a, b", "no spaces"),
            ("ops: stack", "KEY=VALUE"),
        ] {
            let problem = text.parse::<Routes>().unwrap_err();
            assert!(problem.contains(part), "{problem}");
        }
        let routes: Routes = " all: ; ops:stack=a,b severity=high;none: account=1*;".parse().unwrap();
        assert_eq!(Vec::from_iter(routes.channels()), ["all", "default", "ops"]);
    }
}
