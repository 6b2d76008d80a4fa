//! The C example reads what people give it, or says where and why it cannot.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use ordeval_ffi_tests::{build_program, run};

static STREAM: LazyLock<PathBuf> = LazyLock::new(|| build_program("examples/c/stream.c", "stream"));

/// The scores, or the message that the program stopped with.
fn stream(options: &str, input: &str) -> Result<String, String> {
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(input.as_bytes()).unwrap();
    drop(writer);
    let output =
        Command::new(&*STREAM).args(options.split_whitespace()).stdin(reader).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[test]
fn every_layout_gives_the_same_scores() {
    let scores = "n 3  RMSE 1.0000  MAE 1.0000  Pearson 1.0000  CCC 0.57143  tau-b 1.0000\n";
    for input in [
        "1,2\n2,3\n3,4\n",
        "1,2\r2,3\r3,4",
        "prediction,time,truth\n2,0,1\n3,1,2\n\n4,2,3\n,,\n",
        "\u{feff}\"Truth\", Prediction ,note\r\n1.0,\"2\",\"a, \"\"b\"\"\"\r\n2, 3,\r\n+3,4e0,c\r\n",
    ] {
        assert_eq!(stream("", input).as_deref(), Ok(scores), "{input:?}");
    }
}

#[test]
fn bad_input_is_named_with_its_line() {
    for (options, input, message) in [
        ("", "1,2\r\n5,3\r\n", ":2: truth is off its scale (5)"),
        ("", "1,2\n\n0.5,3\n", ":3: truth is off its scale (0.5)"),
        ("", "1,nan\n", ":1: prediction is NaN"),
        ("", "1,2\n1,\n", ":2: prediction \"\" is not a number"),
        ("", "1,\"2,5\"\n", ":1: prediction \"2,5\" is not a number"),
        ("", "1,2\n1,2,5\n", ":2: expected 2 comma-separated fields, found 3"),
        ("", "truth;prediction\n1;2\n", ":1: expected a header"),
        ("", "truth,truth,prediction\n", ":1: two columns are named \"truth\""),
        ("", "1,\"2\n", ":1: a quote is not closed"),
        ("", &",".repeat(5000), ":1: the line is too long"),
        ("", "truth,prediction\n", "no samples"),
        ("--ordinal 3 1", "", "invalid scale"),
        ("--continuous 0 1", "", "--continuous: a number is missing"),
        ("--every 0", "", "--every: needs a whole number"),
    ] {
        let error = stream(options, input).expect_err(input);
        assert!(error.contains(message), "{input:?} gave {error}");
    }
}

#[test]
fn a_binned_tau_says_so() {
    // More values than there are bins, so that some must share one.
    let row = |at: u32| format!("{},{}\n", f64::from(at) / 200.0, f64::from(at * 37 % 200) / 200.0);
    let scores = stream("--continuous 0 1 2", &(0..200).map(row).collect::<String>()).unwrap();
    assert!(scores.contains("binned"), "{scores}");
}

#[test]
fn no_input_scores_a_generated_trace() {
    let scores = run(Command::new(&*STREAM).stdin(Stdio::null()));
    assert_eq!(scores.lines().count(), 8);
    assert!(scores.lines().last().unwrap().starts_with("n 7500  RMSE "), "{scores}");
}
