//! Ignore rules.

use driftfold_drift::ignore::IgnoreRule;
use driftfold_drift::{Finding, IgnoreRules, StackId, Tier};

fn prod() -> StackId {
    StackId::from_arn("arn:aws:cloudformation:eu-west-1:012345678901:stack/Prod/1").unwrap()
}

fn finding(tier: Tier, construct: &str, path: &str) -> Finding {
    let construct_path = Some(format!("Prod/{construct}"));
    Finding { tier, logical_id: "Logical".into(), construct_path, path: path.into(), ..Finding::default() }
}

fn is_ignored(file: &str, finding: Finding) -> bool {
    let mut findings = [finding];
    IgnoreRules::parse("ignore.yaml", file.as_bytes()).unwrap().apply(&prod(), &mut findings);
    findings[0].tier == Tier::Ignored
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
