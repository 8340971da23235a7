//! Every call in the rule files is one that this client can make.

use driftfold_catalog::{Call, Catalog, account_lookups};

use crate::api::model::Service;
use crate::api::{s3, web};

pub(super) fn calls() -> Vec<Call> {
    let catalog = Catalog::default();
    let mut calls: Vec<Call> = account_lookups().values().flat_map(|lookup| lookup.calls.clone()).collect();
    for spec in Catalog::ruled_type_names().map(|name| catalog.get(name)) {
        calls.extend(spec.reader.iter().chain(&spec.supplement).flat_map(|reader| reader.calls.clone()));
        calls.extend(spec.omissions.iter().flat_map(|omission| omission.calls.clone()));
        calls.extend(spec.writers.iter().flat_map(|writer| writer.calls.clone()));
        calls.extend(spec.deleter.iter().flat_map(|deleter| deleter.calls.clone()));
        calls.extend(spec.inventory.iter().flat_map(|inventory| inventory.all_calls().cloned()));
        calls.extend(spec.children.iter().flat_map(|children| children.calls.clone()));
        let backups = spec.children.iter().flat_map(|children| &children.backup);
        calls.extend(backups.flat_map(|backup| backup.calls.clone()));
    }
    calls
}

fn input_members(action: &str) -> Option<Vec<&'static str>> {
    if let Some((_, members)) = s3::OPERATIONS.iter().chain(&[(web::GET, &["Url"][..])]).find(|(it, _)| *it == action) {
        return Some(members.to_vec());
    }
    let (service, operation) = action.split_once(':')?;
    let service = Service::bundled(service)?;
    let input = service.shape(service.operations.get(operation)?.input.as_ref());
    Some(input.members.iter().map(|(name, _)| name.as_str()).collect())
}

#[test]
fn every_call_has_its_operation_and_its_members() {
    let calls = calls();
    assert!(calls.len() > 100);
    for call in calls {
        let members = input_members(&call.call).unwrap_or_else(|| panic!("no {}; run `make generated`", call.call));
        call.input.keys().for_each(|name| assert!(members.contains(&name.as_str()), "{} has no {name}", call.call));
    }
}
