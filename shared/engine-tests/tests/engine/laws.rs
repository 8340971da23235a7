//! What must hold for any model. The seed is fixed, so a failure repeats.

use driftfold_catalog::{Catalog, Scalar, Schema};
use driftfold_model::value::scalar_text;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Map, Value, json};

use crate::reverting::assert_converges;
use crate::secrets::{everything_written, hiding_places};
use crate::support::{CATALOG, NOTHING, findings, loud, one, record};

fn scalar() -> impl Strategy<Value = Value> + Clone {
    let words = ["", "ENABLED", "default", "0", "a?", "é", "10.0.0.1/8", "arn:aws:iam::111122223333:role/x", "[1]"];
    prop_oneof![
        any::<bool>().prop_map(Value::from),
        (-1..4000).prop_map(Value::from),
        "[a-zA-Z][a-zA-Z0-9 ./:-]{0,12}".prop_map(Value::from),
        prop::sample::select(words.to_vec()).prop_map(Value::from),
    ]
}

/// A value with the shape that the schema gives, made from a supply of scalars and choices.
fn shaped(schema: &Schema, index: usize, depth: usize, supply: &mut impl Iterator<Item = (u8, Value)>) -> Value {
    let shape = &schema.shapes[index];
    let (choice, scalar) = supply.next().unwrap();
    match shape.items {
        _ if depth == 0 => scalar,
        Some(item) => (0..choice % 4).map(|_| shaped(schema, item, depth - 1, supply)).collect(),
        None if shape.properties.is_empty() => scalar,
        None => {
            let mut fields = Map::new();
            for (name, index) in &shape.properties {
                if supply.next().unwrap().0 < 128 {
                    fields.insert(name.clone(), shaped(schema, *index, depth - 1, supply));
                }
            }
            fields.into()
        }
    }
}

/// Any bundled type, half the time one with many rules, and a model of it.
fn typed_model() -> impl Strategy<Value = (&'static str, Value)> {
    let all: Vec<&str> = Catalog::type_names().collect();
    let is_common =
        |name: &&str| ["EC2", "ECS", "IAM", "Lambda", "RDS", "S3"].contains(&name.split("::").nth(1).unwrap());
    let common: Vec<&str> = all.iter().copied().filter(is_common).collect();
    let kind = prop_oneof![prop::sample::select(all), prop::sample::select(common)];
    (kind, prop::collection::vec((any::<u8>(), scalar()), 61)).prop_map(|(kind, supply)| {
        let model = shaped(&CATALOG.get(kind).schema, 0, 4, &mut supply.into_iter().cycle());
        (kind, if model.is_object() { model } else { json!({}) })
    })
}

/// A model, and the same with some of its top-level properties taken from another of its type.
fn model_and_change() -> impl Strategy<Value = (&'static str, Value, Value)> {
    (typed_model(), prop::collection::vec((any::<u8>(), scalar()), 61), any::<u64>()).prop_map(
        |((kind, model), supply, choices)| {
            let other = shaped(&CATALOG.get(kind).schema, 0, 4, &mut supply.into_iter().cycle());
            let mut changed = without_some(&model, choices | choices >> 7).as_object().cloned().unwrap();
            changed.extend(
                other
                    .as_object()
                    .cloned()
                    .unwrap_or_default()
                    .into_iter()
                    .enumerate()
                    .filter(|(n, _)| choices >> (n % 64) & 3 == 0)
                    .map(|it| it.1),
            );
            let schema = &CATALOG.get(kind).schema;
            (kind, as_aws_has_it(schema, 0, &model), as_aws_has_it(schema, 0, &changed.into()))
        },
    )
}

/// A revert writes the schema's types, so it is held to converge only on models that have them.
fn as_aws_has_it(schema: &Schema, index: usize, value: &Value) -> Value {
    let shape = &schema.shapes[index];
    let fitting = |index: usize, value: &Value| Some(as_aws_has_it(schema, index, value)).filter(|it| !it.is_null());
    match (shape.scalar, value) {
        (Some(Scalar::Text), _) => scalar_text(value).into(),
        (Some(Scalar::Number), _) => value.to_string().len().into(),
        (Some(Scalar::Boolean), _) => value.to_string().len().is_multiple_of(2).into(),
        (_, Value::Array(items)) => items.iter().filter_map(|item| fitting(shape.items?, item)).collect(),
        (_, Value::Object(fields))
            if ["Key", "Value"].iter().all(|it| fields.contains_key(*it) || !shape.properties.contains_key(*it)) =>
        {
            fields
                .iter()
                .filter_map(|(name, field)| Some((name.clone(), fitting(shape.properties[name], field)?)))
                .collect()
        }
        _ if index == 0 => json!({}),
        _ => Value::Null,
    }
}

fn without_some(model: &Value, choices: u64) -> Value {
    let fields = model.as_object().unwrap().iter().enumerate();
    fields.filter(|(n, _)| choices >> (n % 64) & 1 == 1).map(|(_, (k, v))| (k.clone(), v.clone())).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_model_equals_itself((kind, model) in typed_model()) {
        let mut found = findings(&one(kind, model.clone(), model.clone()), None);
        // A protection that neither side has is reported for its absence, and not as a difference.
        found.retain(|finding| finding.is_drift() && !(finding.is_potential() && finding.actual().is_none()));
        prop_assert_eq!(found, []);
    }

    #[test]
    fn record_then_check_is_clean((kind, model) in typed_model(), declared: u64) {
        let snapshot = one(kind, without_some(&model, declared), model);
        prop_assert_eq!(loud(&snapshot, Some(&record(&snapshot, None))), NOTHING);
    }

    #[test]
    fn a_revert_undoes_what_it_says_and_sends_no_placeholder((kind, before, after) in model_and_change(), declared: u64) {
        let (then, now) = (one(kind, without_some(&before, declared), before.clone()), one(kind, without_some(&before, declared), after));
        assert_converges(&now, Some(&record(&then, None)));
    }

    #[test]
    fn normalising_twice_equals_once((kind, model) in typed_model(), declared: u64) {
        let declared = without_some(&model, declared);
        let normalised = |live| record(&one(kind, declared.clone(), live), None).resources.remove("It").unwrap().live;
        let once = normalised(model);
        prop_assert_eq!(normalised(once.clone()), once);
    }

    #[test]
    fn any_two_models_can_be_compared_and_the_answer_repeats((kind, declared) in typed_model(), (_, live) in typed_model()) {
        let snapshot = one(kind, declared, live);
        prop_assert_eq!(findings(&snapshot, None), findings(&snapshot, None));
    }

    #[test]
    fn reordering_a_set_changes_nothing(
        (ports, shuffled) in prop::collection::btree_set(1..9000u16, 1..8)
            .prop_map(Vec::from_iter)
            .prop_flat_map(|ports| (Just(ports.clone()), Just(ports).prop_shuffle())),
    ) {
        let group = |ports: &[u16]| {
            let rule = |port: &u16| json!({ "IpProtocol": "tcp", "FromPort": port, "ToPort": port, "CidrIp": "10.0.0.0/8" });
            let tag = |port: &u16| json!({ "Key": format!("k{port}"), "Value": "v" });
            json!({
                "SecurityGroupIngress": ports.iter().map(rule).collect::<Value>(),
                "Tags": ports.iter().map(tag).collect::<Value>(),
            })
        };
        let kind = "AWS::EC2::SecurityGroup";
        prop_assert_eq!(loud(&one(kind, group(&ports), group(&shuffled)), None), NOTHING);
        let baseline = record(&one(kind, json!({}), group(&ports)), None);
        prop_assert_eq!(loud(&one(kind, json!({}), group(&shuffled)), Some(&baseline)), NOTHING);
        prop_assert_ne!(loud(&one(kind, group(&ports), group(&shuffled[1..])), None), NOTHING);
    }

    #[test]
    fn a_planted_secret_appears_in_no_output(
        padding in "[ -~]{0,10}", place: prop::sample::Index, is_declared: bool, is_live: bool,
    ) {
        let pick = |holds: bool| {
            let text = if holds { format!("{padding}planted{padding}") } else { "other".to_owned() };
            let mut places = hiding_places(&text);
            places.swap_remove(place.index(places.len()))
        };
        let ((kind, declared), (_, live)) = (pick(is_declared), pick(is_live));
        for declared in [declared, json!({})] {
            prop_assert!(!everything_written(&one(kind, declared, live.clone())).contains("planted"));
        }
    }
}
