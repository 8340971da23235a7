//! Every place in the bundled schemas that takes names of the user's choice is masked, or is known to hold no credential.

use std::collections::{BTreeMap, BTreeSet};

use driftfold_catalog::{Catalog, Scalar, Shape};
use driftfold_drift::secrets::stored::mask_model;
use serde_json::{Map, Value, json};

use crate::support::CATALOG;

const READABLE: &str = include_str!("readable_maps.txt");
const CANARY: &str = "canary ";

struct Planter<'s> {
    shapes: &'s [Shape],
    /// The shapes above, since a schema may be recursive.
    open: Vec<usize>,
    /// One shape under one name is planted once, or WAF's statements would have no end.
    seen: BTreeSet<(usize, &'s str)>,
}

impl<'s> Planter<'s> {
    /// A value of that shape, with a canary in each map of texts and each list of names and values.
    fn value(&mut self, index: usize, name: &'s str) -> Option<Value> {
        if self.open.contains(&index) || !self.seen.insert((index, name)) {
            return None;
        }
        self.open.push(index);
        let value = self.of_shape(&self.shapes[index], name);
        self.open.pop();
        value
    }

    fn of_shape(&mut self, shape: &'s Shape, name: &'s str) -> Option<Value> {
        let canary = format!("{CANARY}{name}");
        if let Some(items) = shape.items {
            let pair = self.pair(&self.shapes[items]).map(|(key, value)| json!({ key: "setting", value: canary }));
            return Some(json!([pair.or_else(|| self.value(items, name))?]));
        } else if let Some(values) = shape.values {
            let entry = if self.is_free_text(values) { canary.into() } else { self.value(values, name)? };
            return Some(json!({ "setting": entry }));
        }
        let fields = shape.properties.iter().filter_map(|(name, it)| Some((name.clone(), self.value(*it, name)?)));
        Some(fields.collect::<Map<_, _>>()).filter(|fields| !fields.is_empty()).map(Value::Object)
    }

    fn is_free_text(&self, index: usize) -> bool {
        matches!(self.shapes[index].scalar, Some(Scalar::Text)) && !self.shapes[index].is_enum
    }

    fn pair(&self, element: &'s Shape) -> Option<(&'s str, &'s str)> {
        let text_ending_in = |endings: &[&str]| {
            let fits = |name: &str| endings.iter().any(|ending| name.to_lowercase().ends_with(ending));
            element.properties.iter().find(|(name, it)| fits(name) && self.is_free_text(**it)).map(|it| it.0.as_str())
        };
        text_ending_in(&["name", "key"]).zip(text_ending_in(&["value"]))
    }
}

fn canaries(model: &Value) -> Vec<String> {
    model.to_string().split(CANARY).skip(1).filter_map(|rest| Some(rest.split('"').next()?.to_owned())).collect()
}

#[test]
fn every_free_form_map_is_masked_or_listed_as_readable() {
    let (mut planted, mut shown) = (0, BTreeMap::<String, Vec<&str>>::new());
    for type_name in Catalog::type_names() {
        let shapes = &CATALOG.get(type_name).schema.shapes;
        let Some(mut model) = Planter { shapes, open: Vec::new(), seen: BTreeSet::new() }.value(0, "") else {
            continue;
        };
        planted += canaries(&model).len();
        mask_model(&CATALOG, type_name, &mut model);
        canaries(&model).into_iter().for_each(|name| shown.entry(name).or_default().push(type_name));
    }
    let readable: BTreeSet<&str> =
        READABLE.lines().filter(|it| !it.starts_with('#')).flat_map(str::split_whitespace).collect();
    let unreviewed = shown.iter().filter(|(name, _)| !name.ends_with("Tags") && !readable.contains(name.as_str()));
    let unreviewed: Vec<String> = unreviewed.map(|(name, types)| format!("{name} of {}", types.join(" "))).collect();
    assert!(unreviewed.is_empty(), "add to data/secrets.toml or readable_maps.txt:\n{}", unreviewed.join("\n"));
    assert_eq!(readable.iter().filter(|name| !shown.contains_key(**name)).collect::<Vec<_>>(), [&""; 0]);
    assert!(planted > 1500, "{planted}");
}
