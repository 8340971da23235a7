//! Dependency order, which is also how cycles are found.

use std::collections::{BTreeMap, BTreeSet};

use super::TemplateError;

pub type Dependencies = BTreeMap<String, BTreeSet<String>>;

/// The names, each after those that it depends on. Names that are not keys of the graph are left out.
pub fn dependencies_first<'g>(graph: &'g Dependencies, kind: &str) -> Result<Vec<&'g str>, TemplateError> {
    let mut order = Vec::new();
    let mut finished = BTreeMap::new();
    for (start, needs) in graph {
        if finished.contains_key(start) {
            continue;
        }
        finished.insert(start, false);
        let mut trail = vec![(start, needs.iter())];
        while let Some((name, needs)) = trail.last_mut() {
            let Some(next) = needs.next() else {
                finished.insert(*name, true);
                order.push(name.as_str());
                trail.pop();
                continue;
            };
            match (finished.get(next), graph.get(next)) {
                (Some(false), _) => {
                    let ring = trail.iter().map(|(name, _)| name.as_str()).skip_while(|name| name != next);
                    let ring: Vec<_> = ring.take(10).chain([next.as_str()]).collect();
                    return Err(TemplateError::Cyclic(format!("{kind} {}", ring.join(" -> "))));
                }
                (None, Some(needs)) => {
                    finished.insert(next, false);
                    trail.push((next, needs.iter()));
                }
                _ => {}
            }
        }
    }
    Ok(order)
}
