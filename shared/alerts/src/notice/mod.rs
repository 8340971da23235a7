//! An alert as people read it: worded once here, and then laid out for email, Slack or Amazon Q.

pub mod amazon_q;
mod backlog;
pub mod buttons;
pub mod email;
mod findings;
mod inventory;
mod markup;
mod ownership;
pub mod slack;
mod values;

use std::collections::HashSet;

use chrono::{DateTime, SecondsFormat, Utc};
use driftfold_model::ChangedBy;
use driftfold_tracking::lifecycle::Transition;
use driftfold_tracking::routes::AccountInfo;

pub use self::backlog::AlertBacklog;
pub use self::buttons::{Answer, Choice};
pub(crate) use self::values::values_text;
use crate::alert::{
    Alert, AlertBody, Cause, ConfigurationAlert, Coverage, ExpiringException, FindingSummary, Headline, WeeklySummary,
    shell_line,
};

/// Findings past these are only summarised.
const MAX_IN_DETAIL: usize = 8;

#[derive(Debug, Default)]
pub struct Notice {
    title: String,
    context: Line,
    details: Vec<Detail>,
    lists: Vec<List>,
    /// Each with its purpose.
    commands: Vec<(&'static str, String)>,
    footer: Line,
}

#[derive(Clone, Debug, Default)]
struct Line(Vec<Span>);

#[derive(Clone, Debug)]
enum Span {
    Prose(String),
    Strong(String),
    /// A name or a value, which no markup may reach into.
    Code(String),
    /// Its name, and a URL in which an account's text is percent-encoded.
    Link(&'static str, String),
}

#[derive(Debug, Default)]
struct Detail {
    lines: Vec<Line>,
    /// Before and after.
    values: Vec<(&'static str, String)>,
    /// Set where someone may decide on it.
    choice: Option<Choice>,
}

#[derive(Debug)]
struct List {
    heading: &'static str,
    lines: Vec<Line>,
    /// How many lines there would be with room for all.
    total: usize,
}

impl Line {
    fn of(text: impl Into<String>) -> Self {
        Self::default().prose(text)
    }

    fn with(mut self, span: Span) -> Self {
        self.0.push(span);
        self
    }

    fn prose(self, text: impl Into<String>) -> Self {
        self.with(Span::Prose(text.into()))
    }

    fn code(self, text: impl Into<String>) -> Self {
        self.with(Span::Code(text.into()))
    }
}

impl Notice {
    pub fn of(alert: &Alert) -> Self {
        let mut notice = Self {
            title: alert.first_line(),
            context: whose(alert),
            footer: Line::of(format!("Alert {}, {}", alert.id, time(alert.time))),
            ..Self::default()
        };
        match &alert.body {
            AlertBody::Drift(body) | AlertBody::Resolved(body) | AlertBody::Reminder(body) => {
                return notice.about_findings(alert, body);
            }
            AlertBody::Expiring(ExpiringException { path, stack, decision }) => {
                notice.say(Line::default().code(path).prose(" in ").code(stack.as_deref().unwrap_or("every stack")));
                notice.say(findings::decided("Ignored", decision));
                notice.say(Line::of("What it hides is then reported again."));
            }
            AlertBody::Summary(WeeklySummary { summary, store, .. }) => {
                notice.context = Line::of("All accounts");
                if summary.total() > 0 {
                    notice.summarise(summary, &[]);
                    notice.commands.push((
                        "see them all",
                        shell_line(["driftfold", "report", "--open", "--store", store].into_iter()),
                    ));
                }
            }
            AlertBody::Digest { unchecked, gaps, summary, store, .. } => {
                notice.say(Line::of("The account is watched. From now on, only what changes is announced."));
                if unchecked + gaps > 0 {
                    notice.say(Line::of(format!(
                        "Not checked: {unchecked} stack(s), and {gaps} resource(s) in the others."
                    )));
                }
                if summary.total() > 0 {
                    notice.summarise(summary, &[]);
                    notice.point_to_history(store, &["--account", &alert.account]);
                }
            }
            AlertBody::Coverage(Coverage::Lost { scope, cause }) => {
                notice.say(Line::of(format!("{}. Open findings there stay open.", lost(scope))));
                notice.say(Line::default().code(cause));
                notice.commands.push(("find what to fix", "driftfold doctor".to_owned()));
            }
            AlertBody::Coverage(Coverage::Restored { since }) => {
                notice.say(Line::of(format!("The account is watched again, after a gap since {}.", time(*since))));
            }
            AlertBody::Inventory { digest, store } => return notice.about_inventory(digest, store, &alert.account),
            AlertBody::Ownership(body) => return notice.about_services(body),
            AlertBody::Configuration(ConfigurationAlert::Broken { problems }) => {
                problems.iter().take(MAX_IN_DETAIL).for_each(|problem| notice.say(Line::of(problem)));
                if let left @ 1.. = problems.len().saturating_sub(MAX_IN_DETAIL) {
                    notice.say(Line::of(format!("{left} more.")));
                }
                notice.commands.push(("check the correction", "driftfold doctor".to_owned()));
            }
            AlertBody::Configuration(ConfigurationAlert::Mended) => {
                notice.say(Line::of("No mistake is left. The rules in the store apply."));
            }
            AlertBody::Test { by } => notice.say(Line::of("Alerts reach you. This one was sent by ").code(by)),
        }
        notice
    }

    /// A CloudWatch alarm about driftfold itself.
    pub fn of_alarm(name: &str, description: &str) -> Self {
        let mut notice = Self { title: "driftfold needs attention".to_owned(), ..Self::default() };
        notice.context = Line::of("Alarm ").code(name);
        notice.say(Line::of(description));
        notice
    }

    fn say(&mut self, line: Line) {
        self.details.push(Detail { lines: vec![line], ..Detail::default() });
    }

    fn summarise(&mut self, tally: &FindingSummary, shown: &[Transition]) {
        let shown: HashSet<&String> = shown.iter().map(|it| &it.finding.id).collect();
        let lines: Vec<Line> = tally.high.iter().filter(|it| !shown.contains(&it.id)).map(headline).collect();
        let total = (tally.total_high() + lines.len()).saturating_sub(tally.high.len());
        self.list("High severity", lines, total);
        self.list("By cause", tally.all_causes().map(cause).collect(), 0);
    }

    fn list(&mut self, heading: &'static str, lines: Vec<Line>, total: usize) {
        let total = total.max(lines.len());
        self.lists.extend((total > 0).then_some(List { heading, lines, total }));
    }

    fn point_to_history(&mut self, store: &str, options: &[&str]) {
        let words =
            ["driftfold", "history", "--limit", "100000", "--store", store].into_iter().chain(options.iter().copied());
        self.commands.push(("see every finding", shell_line(words)));
    }
}

fn lost(scope: &str) -> String {
    match (scope, scope.split_once('/')) {
        ("role", _) => "driftfold's role cannot be assumed, so nothing in the account is checked".to_owned(),
        ("organization", _) => "The organization's accounts cannot be listed, so new ones are not watched".to_owned(),
        ("terraform", _) => {
            "A Terraform state cannot be read, so nothing that it may hold is called unmanaged".to_owned()
        }
        (_, Some(("ecs", region))) => format!("Who manages the ECS services of {region} cannot be told in full"),
        (_, Some((region, target))) => format!("Stack {target} in {region} cannot be read in full, and perhaps others"),
        (region, None) => format!("The stacks of {region} cannot be listed, and perhaps those of other regions"),
    }
}

fn whose(alert: &Alert) -> Line {
    let mut line = Line::of(format!("Account {}", alert.account));
    let AccountInfo { name, ou, .. } = &alert.account_info;
    let team = alert.team_of(alert.body.findings().and_then(|body| Some(&body.findings.first()?.finding)));
    for (label, text) in [(" ", name.as_deref()), (" · OU ", ou.as_deref()), (" · team ", team)] {
        if let Some(text) = text {
            line = line.prose(label).code(text);
        }
    }
    line
}

fn actor(by: &ChangedBy) -> Line {
    match (&by.actor, &by.action, by.time) {
        (Some(actor), Some(action), Some(at)) => Line::of("Changed by ")
            .code(actor)
            .prose(" with ")
            .code(action)
            .prose(format!(" at {} ({})", time(at), by.confidence.name())),
        _ => Line::of(format!(
            "Changed by: unknown{}",
            by.note.as_ref().map(|it| format!(" ({it})")).unwrap_or_default()
        )),
    }
}

/// `Changed by Admin/dana with …`, for a terminal.
pub fn actor_text(by: &ChangedBy) -> String {
    markup::plain(&actor(by))
}

fn headline(it: &Headline) -> Line {
    Line::default().code(&it.label).prose(format!(" in {} ({} {})", it.stack, it.account, it.region))
}

fn cause(it: &Cause) -> Line {
    let potential = if it.potential { ", potential" } else { "" };
    let (severity, examples) = (it.severity.name(), it.examples.join(", "));
    Line::of(format!("{} × ", it.count)).code(&it.what).prose(format!(" ({severity}{potential}), as in {examples}"))
}

pub fn time(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}
