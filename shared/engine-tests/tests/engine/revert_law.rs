//! No sequence of deploys, records and checks lets a revert bring back a value that the latest deploy removed.
//!
//! A small model of CloudFormation runs the sequence on one role. The seed is fixed.

use std::collections::BTreeMap;

use driftfold_drift::Baseline;
use driftfold_drift::record::{Deployed, Evidence};
use driftfold_model::Attribution;
use driftfold_tracking::IgnoreRules;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Map, Value, json};

use crate::reverting::planned;
use crate::support::{deployed, minute, one, record, stack};

const PROPERTIES: [&str; 4] = ["ManagedPolicyArns", "PermissionsBoundary", "Description", "MaxSessionDuration"];

fn value_of(property: &str, variant: u8) -> Value {
    match property {
        "ManagedPolicyArns" => json!([format!("arn:aws:iam::aws:policy/Grant{variant}")]),
        "PermissionsBoundary" => json!(format!("arn:aws:iam::aws:policy/Boundary{variant}")),
        "Description" => json!(format!("text {variant}")),
        _ => json!(7200 + u32::from(variant)),
    }
}

#[derive(Clone, Debug)]
enum Step {
    /// For each property, the variant that the template declares.
    Deploy([Option<u8>; 4]),
    /// A deploy that makes the stack again under its name.
    Recreate,
    ByHand(usize, u8),
    /// With `--yes`, or declining everything.
    Record(bool),
    /// One by the service, which takes the deploys in. A check in the CLI changes nothing.
    Check,
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        5 => prop::array::uniform4(prop::option::of(0..2u8)).prop_map(Step::Deploy),
        1 => Just(Step::Recreate),
        3 => (0..4usize, 0..2u8).prop_map(|(property, variant)| Step::ByHand(property, variant)),
        3 => any::<bool>().prop_map(Step::Record),
        2 => Just(Step::Check),
    ]
}

#[derive(Default)]
struct World {
    now: i64,
    incarnation: i64,
    deployed_at: i64,
    declared: Map<String, Value>,
    live: Map<String, Value>,
    /// By the latest deploy that touched each property.
    removed: BTreeMap<String, Value>,
    baseline: Option<Baseline>,
}

impl World {
    fn snapshot(&self) -> Value {
        let role = one("AWS::IAM::Role", self.declared.clone().into(), self.live.clone().into());
        let mut snapshot = deployed(role, self.deployed_at);
        let id = format!("arn:aws:cloudformation:eu-west-1:111122223333:stack/Shop/{}", self.incarnation);
        snapshot["stack"]["id"] = id.into();
        snapshot
    }

    /// CloudFormation writes only the properties whose declaration has changed.
    fn deploy(&mut self, variants: [Option<u8>; 4]) {
        for (property, variant) in PROPERTIES.into_iter().zip(variants) {
            let wanted = variant.map(|variant| value_of(property, variant));
            if wanted.as_ref() == self.declared.get(property) {
                continue;
            }
            self.deployed_at = self.now;
            self.removed.remove(property);
            self.declared.remove(property);
            let before = self.live.remove(property);
            match wanted {
                Some(value) => {
                    self.declared.insert(property.to_owned(), value.clone());
                    self.live.insert(property.to_owned(), value);
                }
                None => self.removed.extend(before.map(|value| (property.to_owned(), value))),
            }
        }
    }

    fn take(&mut self, step: Step) {
        self.now += 1;
        let (none, attribution) =
            (IgnoreRules::default(), Attribution { at: minute(self.now), ..Attribution::default() });
        let (snapshot, previous) = (self.snapshot(), self.baseline.as_ref());
        match step {
            Step::Deploy(variants) => self.deploy(variants),
            Step::Recreate => {
                self.removed = std::mem::take(&mut self.live).into_iter().collect();
                (self.declared, self.incarnation, self.deployed_at) = (Map::new(), self.now, self.now);
            }
            Step::ByHand(property, variant) => {
                let (property, value) = (PROPERTIES[property], value_of(PROPERTIES[property], variant));
                // Whoever puts a removed value back may record it, and have it restored from then on.
                self.removed.retain(|name, removed| name != property || *removed != value);
                self.live.insert(property.to_owned(), value);
            }
            Step::Record(true) => self.baseline = Some(record(&snapshot, previous)),
            Step::Record(false) => {
                self.baseline =
                    Some(Baseline::record(&stack(&snapshot), previous, &none, &|_| false, &attribution).baseline);
            }
            Step::Check => {
                let it = Deployed {
                    physical_id: "it".into(),
                    born_at: Some(minute(self.incarnation)),
                    at: minute(self.now),
                };
                let evidence = Evidence {
                    deployed: &BTreeMap::from([("It".into(), it)]),
                    last_check: None,
                    read_by: minute(self.now),
                };
                let birth = Baseline::after_deploy(&stack(&snapshot), previous, &none, evidence, &attribution);
                self.baseline = birth.map(|birth| birth.baseline).or(self.baseline.take());
            }
        }
    }

    /// What a revert would write of that which a deploy removed.
    fn resurrected(&self) -> Vec<String> {
        let plan = planned(&self.snapshot(), self.baseline.as_ref());
        let is_removed = |op: &&driftfold_drift::revert::Op| {
            let removed = self.removed.get(op.finding.property());
            removed.is_some_and(|removed| json!(op.action)["value"] == *removed)
        };
        plan.ops().filter(is_removed).map(|op| format!("{:?}", op.action)).collect()
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500, rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_revert_never_writes_what_the_latest_deploy_removed(steps in prop::collection::vec(step(), 1..12)) {
        let mut world = World::default();
        for step in steps {
            world.take(step);
            prop_assert_eq!(world.resurrected(), Vec::<String>::new());
        }
    }
}

#[test]
fn with_no_deploy_a_recorded_grant_is_restored() {
    let mut world = World::default();
    [Step::ByHand(0, 0), Step::Record(true), Step::ByHand(0, 1)].into_iter().for_each(|step| world.take(step));
    assert_eq!(planned(&world.snapshot(), world.baseline.as_ref()).ops().count(), 1);
}
