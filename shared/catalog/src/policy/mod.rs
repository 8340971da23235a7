//! IAM policy documents, which mean the same in many spellings.

mod additions;
mod canonical;
mod matching;

use driftfold_masking::{Sameness, SecretTable};
use driftfold_model::StackId;
use driftfold_model::unknown::Unknown;
use driftfold_model::value::{any_leaf, items};
use serde_json::Value;

pub(crate) use self::additions::is_added_by_aws;
use self::matching::Matcher;

/// What a document with no `Version` is read as.
const IMPLIED_VERSION: &str = "2008-10-17";

pub fn is_document(value: &Value) -> bool {
    let is_statement = |statement: &Value| statement.get("Effect").is_some() || Unknown::whole(statement).is_some();
    value.get("Statement").is_some_and(|statements| items(statements).iter().any(is_statement))
}

pub fn compare(declared: &Value, live: &Value, stack: &StackId, secret_table: &SecretTable) -> Sameness {
    let (mut declared, mut live) = (canonical::document(declared, stack), canonical::document(live, stack));
    canonical::spell_identities_as_stored(&mut declared, &live, stack);
    drop_filled_in_labels(&declared, &mut live);

    let matcher = Matcher::new(secret_table);
    let [ours, theirs] = [&mut declared, &mut live].map(|document| document["Statement"].take());
    let statements = match Unknown::whole(&ours) {
        Some(unknown) => Sameness::Unverifiable(unknown),
        None => matcher.sets(items(&ours), items(&theirs), |statement| is_added_by_aws(statement, stack)),
    };
    matching::all([statements, matcher.values(&declared, &live)])
}

/// The statements of a live document that AWS appended.
pub fn added_by_aws<'l>(live: &'l Value, stack: &StackId) -> Vec<&'l Value> {
    let statements = live.get("Statement").into_iter().flat_map(items);
    statements.filter(|statement| is_added_by_aws(statement, stack)).collect()
}

/// A service may fill in a document's `Id` and `Version`. A later version switches `${...}` variables on, and so
/// is more than a label in a document that has any.
fn drop_filled_in_labels(declared: &Value, live: &mut Value) {
    let has_variables = any_leaf(live, &mut |leaf| leaf.as_str().is_some_and(|text| text.contains("${")));
    let Value::Object(fields) = live else { return };
    fields.retain(|name, value| {
        let is_label = name == "Id" || name == "Version" && (!has_variables || value == IMPLIED_VERSION);
        !is_label || declared.get(name).is_some()
    });
}
