//! Ignore rules.

use driftfold_model::finding::FindingJson;
use driftfold_model::{Finding, Source, StackId, Target, Tier};
use driftfold_tracking::IgnoreRules;
use driftfold_tracking::ignore::IgnoreRule;

fn prod() -> Target {
    StackId::from_arn("arn:aws:cloudformation:eu-west-1:012345678901:stack/Prod/1").unwrap().into()
}

fn finding(tier: Tier, construct: &str, path: &str) -> Finding {
    let construct_path = Some(format!("Prod/{construct}"));
    FindingJson { tier, logical_id: "Logical".into(), construct_path, path: path.into(), ..FindingJson::default() }
        .into()
}

fn is_ignored(file: &str, finding: Finding) -> bool {
    let mut findings = [finding];
    IgnoreRules::parse("ignore.yaml", file.as_bytes()).unwrap().apply(&prod(), &mut findings);
    findings[0].tier() == Tier::Ignored
}

#[test]
fn a_wildcard_stays_within_its_segment_and_a_parent_covers_its_subtree() {
    for (glob, construct, path, expected) in [
        ("*.DesiredCount", "Web", "DesiredCount", true),
        ("*.DesiredCount", "Web", "Config.DesiredCount", false),
        ("Api/*.Prop", "Api/Child", "Prop", true),
        ("Api/*.Prop", "Api/Child/Method", "Prop", false),
        ("Api/Child", "Api/Child/Method", "Prop", true),
        ("Api/Chil", "Api/Child", "Prop", false),
        ("Alb.Attributes[routing.*]", "Alb", "Attributes[routing.http2.enabled]", true),
        ("Alb.Attributes[*]", "Alb", "Attributes[routing.http2.enabled]", true),
        (r"Stage.Settings[\*]", "Stage", "Settings[*]", true),
        (r"Stage.Settings[\*]", "Stage", "Settings[GET]", false),
        ("Prod/Web.Size", "Web", "Size", true),
        ("Logical.S?ze", "Web", "Size", true),
    ] {
        let file = format!("ignore:\n  - path: '{glob}'");
        assert_eq!(is_ignored(&file, finding(Tier::Declared, construct, path)), expected, "{glob} on {path}");
    }
}

#[test]
fn every_scope_must_match() {
    for (scope, expected) in [
        ("stack: Pro*", true),
        ("stack: Dev*", false),
        ("account: 012345678901, region: eu-*", true),
        ("account: '012345678901', region: us-*", false),
    ] {
        let file = format!("ignore: [{{path: Web, {scope}}}]");
        assert_eq!(is_ignored(&file, finding(Tier::Undeclared, "Web", "Size")), expected, "{scope}");
    }
}

#[test]
fn a_deleted_resource_is_never_ignored() {
    assert!(!is_ignored("ignore: [{path: Web}]", finding(Tier::Deleted, "Web", "")));
}

#[test]
fn a_file_with_no_rules_is_fine() {
    for file in ["", "\u{FEFF}", "# nothing yet\r\n", "ignore:\n", "ignore: []\n", "---\n"] {
        assert_eq!(IgnoreRules::parse("ignore.yaml", file.as_bytes()).unwrap().rules().count(), 0, "{file:?}");
    }
}

#[test]
fn a_rule_that_would_not_do_what_it_seems_to_is_refused_with_its_line() {
    for rule in ["{path: A, stak: B}", "{path: '*.*'}", "{path: A, stack: ''}", "{path: A, region: }", "{stack: A}"] {
        let error =
            IgnoreRules::parse("ignore.yaml", format!("ignore:\n  - path: Fine\n  - {rule}\n").as_bytes()).unwrap_err();
        assert!(error.to_string().starts_with("line 3: "), "{rule}: {error}");
    }
}

#[test]
fn appending_keeps_every_byte_and_matches_that_finding_alone() {
    let starred = finding(Tier::Declared, "Stage", "Settings[*]");
    let rule = [IgnoreRule::for_finding(&prod(), &starred)];
    for existing in ["# why\r\nignore:\r\n- path: Old # reason\r\n", "ignore:\n    - path: Old", "# only words\n"] {
        let file = IgnoreRules::append(existing.as_bytes(), &rule).unwrap();
        assert!(file.starts_with(existing), "{file}");
        assert!(is_ignored(&file, starred.clone()), "{file}");
        assert!(!is_ignored(&file, finding(Tier::Declared, "Stage", "Settings[GET]")), "{file}");
    }
}

fn rules_at(file: &str, now: &str) -> IgnoreRules {
    let mut rules = IgnoreRules::default();
    rules.merge(IgnoreRules::parse("ignore.yaml", file.as_bytes()).unwrap(), now.parse().unwrap());
    rules
}

#[test]
fn a_rule_holds_to_the_end_of_its_day_or_until_its_time() {
    for (until, now, holds) in [
        ("2027-01-31", "2027-01-31T23:59:59Z", true),
        ("2027-01-31", "2027-02-01T00:00:00Z", false),
        ("2027-01-31T18:00:00+02:00", "2027-01-31T15:59:59Z", true),
        ("2027-01-31T18:00:00+02:00", "2027-01-31T16:00:00Z", false),
    ] {
        let rules = rules_at(&format!("ignore:\n- path: Web\n  until: {until}\n  reason: incident 42"), now);
        let mut findings = [finding(Tier::Declared, "Web", "Size")];
        rules.apply(&prod(), &mut findings);
        assert_eq!(
            findings[0].note.as_ref().is_some_and(|note| note.ends_with(": incident 42")),
            holds,
            "{until} at {now}"
        );
        assert_eq!(rules.idle(false).any(|line| line.contains("line 2") && line.contains("expired")), !holds);
    }
}

#[test]
fn an_until_that_is_no_time_is_refused_with_its_line() {
    for until in ["", "soon", "2027-02-30", "2027-01-31T18:00:00", "4h"] {
        let file = format!("ignore:\n  - path: Fine\n  - {{path: A, until: {until} }}\n");
        let error = IgnoreRules::parse("ignore.yaml", file.as_bytes()).unwrap_err();
        assert!(error.to_string().starts_with("line 3: "), "{until}: {error}");
    }
}

#[test]
fn a_rule_is_idle_when_it_could_have_matched_and_did_not() {
    let file = "ignore:
- path: Web.Size
- path: Web
- path: Web.Sise
- path: Web.Quiet
- {path: Web, stack: Prdo}
- {path: Gone, region: us-east-1}";
    let rules = rules_at(file, "2027-01-01T00:00:00Z");
    let mut findings = [finding(Tier::Declared, "Web", "Size"), finding(Tier::AtDefault, "Web", "Quiet")];
    rules.apply(&prod(), &mut findings);

    let lines = |all| rules.idle(all).map(|line| line.split(':').next().unwrap().to_owned()).collect::<Vec<_>>();
    assert_eq!(lines(false), ["ignore.yaml line 4"]);
    assert_eq!(lines(true), ["ignore.yaml line 4", "ignore.yaml line 6"]);
    assert_eq!(findings[1].tier(), Tier::AtDefault);
}

#[test]
fn any_text_can_be_a_reason_and_any_line_ending_is_kept() {
    let reason = Some("# \"x\": [y\n\u{2028}\u{85}\u{7f} é".to_owned());
    let rule = [IgnoreRule {
        reason,
        until: "2027-01-31".parse().ok(),
        ..IgnoreRule::for_finding(&prod(), &finding(Tier::Declared, "A", "B"))
    }];
    for existing in
        ["\u{FEFF}ignore:\r\n  - path: Old\r\n", "# why\rignore:\r- path: Old\r", "ignore:\n-\n  path: Old\n"]
    {
        let file = IgnoreRules::append(existing.as_bytes(), &rule).unwrap();
        assert!(file.starts_with(existing), "{file:?}");
        assert_eq!(IgnoreRules::parse("", file.as_bytes()).unwrap().rules().last(), rule.first());
    }
    let error = IgnoreRules::append(b"# flow\nignore: [{path: Old}]\n", &rule).unwrap_err();
    assert!(error.to_string().starts_with("line 2: "), "{error}");
}

#[test]
fn a_rule_for_an_added_resource_covers_no_other_whose_name_starts_alike() {
    let added = |id: &str| {
        Finding::from(FindingJson {
            tier: Tier::Added,
            logical_id: format!("Logs/{id}"),
            parent_logical_id: Some("Logs".into()),
            ..FindingJson::default()
        })
    };
    for (glob, id, expected) in
        [("Logs/errors", "errors", true), ("Logs/errors", "errors.v2", false), ("Logs", "errors.v2", true)]
    {
        assert_eq!(is_ignored(&format!("ignore:\n  - path: {glob}"), added(id)), expected, "{glob} on {id}");
    }
}

#[test]
fn a_rule_for_an_account_or_region_that_cannot_exist_is_idle() {
    for (scope, count) in [("account: '1234'", 1), ("region: eu-west", 1), ("region: ap-south-1", 0), ("region: e*", 0)]
    {
        let rules = IgnoreRules::parse("ignore.yaml", format!("ignore: [{{path: A, {scope}}}]").as_bytes()).unwrap();
        assert_eq!(rules.idle(false).count(), count, "{scope}");
    }
}

#[test]
fn a_rule_covers_its_own_source_alone() {
    let (account, region) = ("012345678901", "eu-west-1");
    let stack = |name| Target::from(StackId::named(name, account, region).unwrap());
    let [terraform, ecs] = [Source::Terraform, Source::Ecs].map(|source| Target::new(source, account, region));
    let targets = [stack("terraform"), terraform, stack("ecs"), ecs];
    for (rule, expected) in [
        ("{path: '*.Size', stack: terraform}", [false, true, false, false]),
        ("{path: '*.Size', stack: terraform, source: stack}", [true, false, false, false]),
        ("{path: '*.Size', stack: ecs}", [false, false, true, false]),
        ("{path: '*.Size', source: ECS}", [false, false, false, true]),
        ("{path: '*.Size'}", [true, true, true, false]),
    ] {
        let rules = IgnoreRules::parse("", format!("ignore: [{rule}]").as_bytes()).unwrap();
        let is_covered = |target| {
            let mut findings = [finding(Tier::Declared, "Queue", "Size")];
            rules.apply(target, &mut findings);
            findings[0].tier() == Tier::Ignored
        };
        assert_eq!(targets.each_ref().map(is_covered), expected, "{rule}");
    }
    let error = IgnoreRules::parse("", b"ignore: [{path: A, source: pulumi}]").unwrap_err().to_string();
    assert!(error.contains("source must be one of stack, terraform, ecs"), "{error}");
}
