//! The `SlackRoutes` parameter: `security: severity=high; payments: account=1111*,2222* stack=pay-*`.

use driftfold_model::Severity;

use super::{Destination, Route, is_name};

pub fn slack_routes(text: &str) -> Result<Vec<Route>, String> {
    text.split(';').map(str::trim).filter(|route| !route.is_empty()).map(route).collect()
}

fn route(text: &str) -> Result<Route, String> {
    let parts = text.split_once(':').filter(|(name, _)| is_name(name.trim()));
    let (channel, conditions) = parts.ok_or_else(|| format!("{text:?} is not of the form `CHANNEL: severity=high`"))?;
    let to =
        if channel.trim() == "none" { Destination::Nowhere } else { Destination::Slack(channel.trim().to_owned()) };
    let mut route = Route { to: vec![to], origin: "SlackRoutes".to_owned(), ..Route::default() };
    let severity = |name: &str| {
        let found =
            [Severity::Info, Severity::Low, Severity::Medium, Severity::High].into_iter().find(|it| it.name() == name);
        found.ok_or_else(|| format!("{name:?} is not high, medium, low or info"))
    };
    for condition in conditions.split_whitespace() {
        let (key, list) = condition.split_once('=').unwrap_or_default();
        let values = list.split(',').map(str::to_owned);
        match key {
            _ if list.split(',').any(str::is_empty) => {
                Err(format!("{condition:?} is not KEY=VALUE,VALUE with no spaces"))?
            }
            "account" => route.account.extend(values),
            "stack" => route.stack.extend(values),
            "severity" => route.severity.extend(list.split(',').map(severity).collect::<Result<Vec<_>, _>>()?),
            _ => Err(format!("{key:?} is not account, stack or severity"))?,
        }
    }
    Ok(route)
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
            let problem = slack_routes(text).unwrap_err();
            assert!(problem.contains(part), "{problem}");
        }
        let routes = crate::routes::Routing {
            routes: slack_routes(" all: ; ops:stack=a,b severity=high;none: account=1*;").unwrap(),
            ..Default::default()
        };
        assert_eq!(Vec::from_iter(routes.channels()), ["all", "default", "ops"]);
    }
}
