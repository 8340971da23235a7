//! Prints, for one resource of each type in a folder of snapshots, the template that `adopt` would write for it.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;

use driftfold_catalog::Catalog;
use driftfold_catalog::reading::{Identifier, Scope};
use driftfold_cloudformation::Snapshot;
use driftfold_cloudformation::import::{Import, with_imports};
use driftfold_cloudformation::template::Template;
use driftfold_drift::StandaloneResource;
use serde_json::json;

const STACK: &str = "Resources:\n  Existing:\n    Type: AWS::SNS::Topic\n";

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args().nth(1).ok_or("give a folder of snapshots")?;
    let paths: BTreeSet<_> =
        std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>()?;
    let (catalog, mut outcomes) = (Catalog::default(), BTreeMap::new());
    for path in paths {
        let mut snapshot = Snapshot::parse(&std::fs::read(path)?)?;
        let template = Template::parse(snapshot.template.take())?;
        let stack = snapshot.into_stack_with_local(&template, None, &catalog)?;
        for resource in stack.resources.iter().filter(|resource| Import::is_possible(&resource.spec)) {
            let (Some(live), Some(id)) = (&resource.read.live, &resource.read.physical_id) else { continue };
            outcomes.entry(resource.spec.type_name.clone()).or_insert_with(|| {
                let standalone = StandaloneResource { spec: &resource.spec, place: &stack.info.id, physical_id: id };
                let derived =
                    Identifier::derive(&resource.spec, &Scope::of_stack(&stack.info.id), id, &resource.declared);
                match Import::of(
                    standalone,
                    derived.as_ref().map_or(id, |it| &it.text),
                    live.clone(),
                    &mut BTreeSet::new(),
                ) {
                    Ok(import) => {
                        json!({ "missing": import.missing, "template": with_imports(STACK, &[import]).ok() })
                    }
                    Err(error) => json!({ "error": error.to_string() }),
                }
            });
        }
    }
    println!("{}", json!(outcomes));
    Ok(())
}
