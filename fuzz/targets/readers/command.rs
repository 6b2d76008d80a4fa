//! Runs the command, and checks what any run must do whatever its input.

use std::fs::{self, File};
use std::io::{Read, Seek};
use std::sync::LazyLock;

use clap::Parser;
use ordeval::Measure;
use ordeval_cli::Arguments;
use ordeval_fuzz::possible;
use rustix::process::Signal;
use serde_json::Value;
use tempfile::TempDir;

/// Takes the place of this process's standard output.
static OUTPUT: LazyLock<File> = LazyLock::new(|| {
    let file = tempfile::tempfile().unwrap();
    rustix::stdio::dup2_stdout(&file).unwrap();
    file
});

/// The output's JSON values, if it has any, or the error's message.
pub type Outcome = Result<Vec<Value>, String>;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::with_prefix("ordeval-fuzz-").unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).into_os_string().into_string().unwrap()
    }

    pub fn write(&self, name: &str, content: &[u8]) {
        if let Some((parent, _)) = name.split_once('/') {
            fs::create_dir_all(self.path(parent)).unwrap();
        }
        fs::write(self.path(name), content).unwrap();
    }

    /// Runs a line of arguments, in which `@name` is a path in this folder.
    pub fn run(&self, line: &str) -> Outcome {
        let word = |word: &str| word.strip_prefix('@').map_or(word.into(), |name| self.path(name));
        let words = ["ordeval"].into_iter().chain(line.split_whitespace()).map(word);
        let arguments = Arguments::try_parse_from(words).unwrap_or_else(|error| panic!("{error}"));
        let mut output = &*OUTPUT;
        output.set_len(0).and_then(|()| output.rewind()).unwrap();
        let outcome = arguments.run();
        for signal in [Signal::INT, Signal::TERM] {
            #[expect(deprecated, reason = "each watch adds handlers, and keeps no key to them")]
            signal_hook_registry::unregister_signal(signal.as_raw());
        }

        let mut text = String::new();
        output.rewind().and_then(|()| output.read_to_string(&mut text)).expect("output is UTF-8");
        let mut values = Vec::new();
        if line.contains("--json") {
            let stream = serde_json::Deserializer::from_str(&text).into_iter();
            values = stream.collect::<Result<_, _>>().expect("output is JSON");
            values.iter().for_each(assert_possible);
        } else {
            assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
        }
        assert!(outcome.is_err() || !text.is_empty(), "no output and no error");
        outcome.map(|_| values).map_err(|error| format!("{error:#}"))
    }
}

/// Every measure has a value in its range, or a reason. JSON gives NaN as null.
fn assert_possible(json: &Value) {
    match json {
        Value::Array(items) => items.iter().for_each(assert_possible),
        Value::Object(fields) => {
            for (key, field) in fields {
                if let (Some(measure), Some(value)) = (Measure::from_key(key), field.get("value")) {
                    // With no declared scale, errors have no bound.
                    let range = possible::range(measure, f64::MAX);
                    let is_explained = field["reason"].is_string();
                    let is_sound = value.as_f64().map_or(is_explained, |at| range.contains(&at));
                    assert!(is_sound, "{key} is {field}");
                }
                assert_possible(field);
            }
        }
        _ => {}
    }
}

/// A result has the count, the MAE and the bias of these samples.
#[track_caller]
pub fn assert_scores(result: &Value, samples: &[(f64, f64)]) {
    assert_eq!(result["n"], samples.len(), "{result}");
    for (key, term) in [("mae", f64::abs as fn(f64) -> f64), ("bias", |error| error)] {
        let sum: f64 = samples.iter().map(|(truth, prediction)| term(prediction - truth)).sum();
        let expected = sum / samples.len() as f64;
        let found = result["measures"][key]["value"].as_f64().unwrap();
        assert!((found - expected).abs() < 1e-9, "{key} is {found}, not {expected}");
    }
}
