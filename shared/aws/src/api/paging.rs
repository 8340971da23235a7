//! Joins the pages of a listing into one answer.

use driftfold_model::path::select;
use driftfold_model::value::is_empty;
use serde_json::{Map, Value};

use super::model::Paging;
use crate::calls::all_pages;
use crate::error::CallError;

pub(super) async fn joined<F: Future<Output = Result<Value, CallError>>>(
    action: &str,
    paging: &Paging,
    input: &Value,
    send: impl Fn(Value) -> F,
) -> Result<Value, CallError> {
    let pages = all_pages(action, |tokens| {
        let mut input = input.clone();
        if let Some(tokens) = tokens.and_then(|text| serde_json::from_str::<Value>(&text).ok()) {
            paging.tokens.iter().for_each(|(member, _)| input[member] = tokens[member].clone());
        }
        let page = send(input);
        async { page.await.map(|page| (next_tokens(paging, &page), page)).map(|(next, page)| (vec![page], next)) }
    });
    let mut whole = Value::Object(Map::new());
    pages.await?.into_iter().for_each(|page| extend(&mut whole, page));
    Ok(whole)
}

/// As one text, since a listing may have several.
fn next_tokens(paging: &Paging, page: &Value) -> Option<String> {
    let at = |path: &str| select(page, path).pop().filter(|value| !is_empty(value));
    let tokens: Map<_, _> =
        paging.tokens.iter().filter_map(|(member, path)| Some((member.clone(), at(path)?.clone()))).collect();
    let has_more = paging.more.as_deref().is_none_or(|path| at(path) == Some(&Value::Bool(true)));
    (has_more && !tokens.is_empty()).then(|| Value::from(tokens).to_string())
}

fn extend(whole: &mut Value, page: Value) {
    match (whole, page) {
        (Value::Array(items), Value::Array(more)) => items.extend(more),
        (Value::Object(fields), Value::Object(more)) => {
            more.into_iter().for_each(|(name, value)| extend(fields.entry(name).or_insert(Value::Null), value));
        }
        (whole @ Value::Null, page) => *whole = page,
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[tokio::test]
    async fn several_tokens_are_passed_on_and_a_stale_one_is_dropped() {
        let tokens = vec![("StartName".into(), "NextName".into()), ("StartId".into(), "NextId".into())];
        let paging = Paging { tokens, more: Some("IsTruncated".into()) };
        let send = |input: Value| async move {
            Ok(match (input["StartName"].as_str(), input["StartId"].as_str()) {
                (None, _) => json!({ "Records": [1], "IsTruncated": true, "NextName": "b", "NextId": "x" }),
                (Some("b"), Some("x")) => json!({ "IsTruncated": true, "NextName": "c" }),
                (Some("c"), None) => json!({ "Records": [2], "IsTruncated": false, "NextName": "d" }),
                other => panic!("{other:?}"),
            })
        };
        assert_eq!(joined("x:Y", &paging, &json!({}), send).await.unwrap()["Records"], json!([1, 2]));
    }
}
