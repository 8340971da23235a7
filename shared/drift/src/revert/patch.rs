//! The patch for Cloud Control, which applies it to a fresh read of its own and hands the result to the type's handler.

use json_patch::jsonptr::PointerBuf;
use json_patch::{AddOperation, PatchOperation, RemoveOperation, ReplaceOperation, TestOperation};
use serde_json::{Value, json};

use super::literal::placeholder_in;
use super::refusal::Refusal;
use super::resource::Reverter;
use crate::diff::absence::{AbsenceReason, absence_reason};
use crate::diff::lists::each_element;
use crate::diff::raw_pointer::{Edit, RawPointer, edited};
use crate::diff::walk::{field, is_starred_out};
use crate::node::{DiffNode, Subject};

impl Reverter<'_> {
    pub(super) fn patch(&self, wanted: &Value) -> Result<Value, Refusal> {
        let mut edits = Vec::new();
        self.resend(&Subject { live: wanted, ..*self.subject }.root(), wanted, &mut edits)?;
        let whole = edited(wanted, &edits);
        edits.clear();
        rejected(&Subject { declared: &json!({}), live: &whole, ..*self.subject }.root(), &whole, &mut edits);

        let (resource, secret_table) = (self.subject.resource, &self.subject.stack.secret_table);
        let [mut before, mut after] = [self.raw, &edited(&whole, &edits)].map(|model| secret_table.reveal(model));
        // What a supplement read is not in Cloud Control's own read. A write-only part of it would be lost.
        for property in &resource.read.supplied {
            let is_changed = self.raw.get(property) != wanted.get(property);
            let is_sent = resource.spec.is_resent(property);
            before.as_object_mut().and_then(|model| model.shift_remove(property));
            after.as_object_mut().filter(|_| !is_changed && !is_sent).and_then(|model| model.shift_remove(property));
        }
        if let Some(property) = resource.read.unread.keys().find(|it| resource.spec.is_resent(it)) {
            return Err(Refusal::WriteOnly(property.clone()));
        }
        for property in resource.spec.property_names() {
            let fixed = resource.spec.at(property).clauses().find_map(|clause| clause.with_update.clone());
            after.as_object_mut().zip(fixed).and_then(|(model, value)| model.insert(property.clone(), value));
        }
        let mut operations = Vec::new();
        differences(PointerBuf::root(), Some(&before), Some(&after), &mut operations);
        match operations.iter().filter_map(written).find_map(placeholder_in) {
            Some(refusal) => Err(refusal),
            None if operations.is_empty() => Err(Refusal::Unsupported),
            None => Ok(json!(operations)),
        }
    }

    /// The fresh read lacks or stars out some values, so a handler would take them for removed, or write the stars.
    fn resend(&self, node: &DiffNode, wanted: &Value, edits: &mut Vec<Edit>) -> Result<(), Refusal> {
        let is_fixed = node.rules.is_create_only() || node.rules.is_read_only();
        let is_left_out =
            is_fixed || node.clauses(|it| it.resend == Some(false) || it.with_update.is_some()).next().is_some();
        let Some(declared) = node.declared.filter(|_| !is_left_out) else { return Ok(()) };
        if node
            .live
            .map_or_else(|| absence_reason(node).is_some_and(|why| why >= AbsenceReason::NotReturned), is_starred_out)
        {
            let lost = || Refusal::WriteOnly(node.path().by_position());
            let value = self.literal(node, declared, None).map_err(|_| lost())?;
            edits.extend(RawPointer::of(node, wanted).map(|pointer| pointer.edit(Some(value))));
            return Ok(());
        }
        match (declared, node.live) {
            (Value::Object(fields), Some(Value::Object(_))) => {
                fields.keys().try_for_each(|name| self.resend(&field(node, name), wanted, edits))
            }
            (Value::Array(_), Some(Value::Array(_))) => {
                each_element(node, |element| self.resend(element, wanted, edits)).into_iter().collect()
            }
            _ => Ok(()),
        }
    }
}

/// What a handler reads out and will not take back, a null in a list of structures included.
fn rejected(node: &DiffNode, model: &Value, edits: &mut Vec<Edit>) {
    let is_structure = node.rules.shape().is_some_and(|shape| !shape.properties.is_empty());
    match node.live {
        Some(live) if live.is_null() && is_structure || node.clauses(|clause| clause.rejected).next().is_some() => {
            edits.extend(RawPointer::of(node, model).map(|pointer| pointer.edit(None)));
        }
        Some(Value::Object(fields)) => fields.keys().for_each(|name| rejected(&node.key(name), model, edits)),
        Some(Value::Array(_)) => drop(each_element(node, |element| rejected(element, model, edits))),
        _ => {}
    }
}

/// Unlike `json_patch::diff`, it replaces a list whole, as its order may change, and tests what it overwrites.
fn differences(path: PointerBuf, before: Option<&Value>, after: Option<&Value>, operations: &mut Vec<PatchOperation>) {
    if before == after {
        return;
    }
    if let (Some(Value::Object(before)), Some(Value::Object(after))) = (before, after) {
        for name in before.keys().chain(after.keys().filter(|name| !before.contains_key(*name))) {
            differences(path.with_trailing_token(name), before.get(name), after.get(name), operations);
        }
        return;
    }
    operations.extend(before.cloned().map(|value| PatchOperation::Test(TestOperation { path: path.clone(), value })));
    operations.push(match after.cloned() {
        None => PatchOperation::Remove(RemoveOperation { path }),
        Some(value) if before.is_some() => PatchOperation::Replace(ReplaceOperation { path, value }),
        Some(value) => PatchOperation::Add(AddOperation { path, value }),
    });
}

fn written(operation: &PatchOperation) -> Option<&Value> {
    match operation {
        PatchOperation::Add(AddOperation { value, .. }) | PatchOperation::Replace(ReplaceOperation { value, .. }) => {
            Some(value)
        }
        _ => None,
    }
}
