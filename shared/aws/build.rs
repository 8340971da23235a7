//! Lists the API models, so that calling another service takes no code change.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=data");
    let mut table = String::from("&[\n");
    for entry in fs::read_dir("data")? {
        let file = entry?.file_name().to_string_lossy().into_owned();
        if let Some(service) = file.strip_suffix(".json") {
            writeln!(
                table,
                "({service:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/data/\", {file:?}))),"
            )?;
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("api_models.rs"), table + "]")?)
}
