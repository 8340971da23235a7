//! Masks the texts that cost the scanners most, each at two sizes. Linear time gives a ratio near ten.

use std::hint::black_box;
use std::time::{Duration, Instant};

use driftfold_drift::secrets::mask_attribute;
use driftfold_masking::MaskKey;
use serde_json::Value;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A start, what is repeated, and an end.
const TEXTS: [(&str, &str, &str); 22] = [
    ("", "plain words, ", ""),
    ("", "password=", ""),
    ("", "password=\"", ""),
    ("", ";pwd={", ""),
    ("", "<token>", ""),
    ("", "?token=a", ""),
    ("", "'token=a", ""),
    ("", "a://", ""),
    ("https://", "a:", "@"),
    ("https://a/", "0123456789-", ""),
    ("", "--password '", ""),
    ("", "echo \"a ", ""),
    ("mysql ", "-p\\\" ", ""),
    ("", "Bearer ", ""),
    ("", "-----BEGIN PRIVATE KEY-----", ""),
    ("", "-----BEGIN A-", ""),
    ("password=", "<redacted:3 chars:0123abcd>a", ""),
    ("password=", "${", ""),
    ("[", "{\"token\":\"a\"},", "1]"),
    ("a:\n", "- token: é\n", ""),
    ("", "token: a\n", ""),
    ("a: |\n", "  mysql -pa\n", ""),
];

fn time(key: &MaskKey, (start, middle, end): (&str, &str, &str), bytes: usize) -> Duration {
    let text = Value::from(format!("{start}{}{end}", middle.repeat(bytes / middle.len())));
    let once = |mut text: Value| {
        let started = Instant::now();
        mask_attribute(key, "", "description", black_box(&mut text));
        started.elapsed()
    };
    std::iter::repeat_n(text, 3).map(once).min().unwrap_or_default()
}

fn main() {
    let key = MaskKey::from_secret("bench");
    for text in TEXTS {
        let [small, large] = [100_000, 1_000_000].map(|bytes| time(&key, text, bytes));
        println!("{large:>8.1?} for 1 MB, {:>4.1} times that for 100 kB: {text:?}", large.div_duration_f64(small));
    }
}
