use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueEnum};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ReportFormat {
    Html,
    Csv,
}

#[derive(Args)]
pub struct Report {
    /// The file to write
    #[arg(long, short, value_name = "FILE", required_unless_present = "open")]
    pub output: Option<PathBuf>,

    /// Open the service's page in a browser, or a new one if there is none
    #[arg(long)]
    pub open: bool,

    /// [default: csv for a FILE that ends so, or else html]
    #[arg(long, value_enum)]
    pub format: Option<ReportFormat>,

    /// Check the account now, even if the store has the results of a sweep
    #[arg(long, conflicts_with = "snapshot")]
    pub live: bool,

    /// When checking now, look in CloudTrail for who made each confirmed change
    #[arg(long, conflicts_with = "snapshot")]
    pub who: bool,

    /// Check a snapshot file, or a folder of them, instead of AWS
    #[arg(long, value_name = "PATH")]
    pub snapshot: Option<PathBuf>,

    /// The name of driftfold's own stack, whose page --open takes when the store is a folder with no results
    #[arg(long, default_value = "driftfold", value_name = "STACK", value_parser = NonEmptyStringValueParser::new())]
    pub deployment: String,
}

impl Report {
    pub fn format(&self) -> ReportFormat {
        let is_csv =
            self.output.as_ref().and_then(|path| path.extension()).is_some_and(|it| it.eq_ignore_ascii_case("csv"));
        self.format.unwrap_or(if is_csv { ReportFormat::Csv } else { ReportFormat::Html })
    }
}
