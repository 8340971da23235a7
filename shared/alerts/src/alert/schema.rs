//! `docs/alert.schema.json` is made from the types. Set `UPDATE_SCHEMA` to write it anew.

use schemars::generate::SchemaSettings;

use super::Alert;

#[test]
fn the_published_schema_is_that_of_the_types() {
    let schema = SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<Alert>();
    let text = format!("{:#}\n", schema.as_value());
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/alert.schema.json");
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == text, "run `make generated`");
}
