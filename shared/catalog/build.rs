//! Lists the rule files, so that adding a service takes no code change.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=rules");
    let mut names: Vec<String> = Vec::new();
    for entry in fs::read_dir("rules")? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.ends_with(".toml") && !["common.toml", "lookups.toml"].contains(&name.as_str()) {
            names.push(name);
        }
    }
    names.sort();
    let mut table = String::from("&[\n");
    for name in names {
        writeln!(table, "({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/rules/\", {name:?}))),")?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("rule_files.rs"), table + "]")?)
}
