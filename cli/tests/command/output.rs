//! What the command prints.

use std::io;

use crate::common::{Folder, columns};

#[test]
fn the_manual_shows_real_output() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
    let page = |path: &str| std::fs::read_to_string(format!("{root}/{path}")).unwrap();
    let manual = page("README.md") + &page("docs/command.md");
    let examples: Vec<_> = manual.split("```console\n$ ordeval ").skip(1).collect();
    assert!(!examples.is_empty());
    for example in examples {
        let (arguments, shown) = example.split_once("```").unwrap().0.split_once('\n').unwrap();
        let output = columns(&[], &[]).command(arguments).current_dir(root).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), shown, "{arguments}");
    }
}

#[test]
fn names_stay_text() {
    let text = "video,=1+1,\"@a,\u{1b}[2J\"\n-x\u{202e},1,2\n-x\u{202e},2,3\nb,3,5\n";
    let folder = Folder::with(&[("a.csv", text)]);
    let line = "score a.csv --truth 2 --prediction 3";
    let csv = folder.text(&format!("{line} --all --csv"));
    assert!(csv.contains("\n'=1+1,\"'@a,\\u{1b}[2J\",'-x\\u{202e},2,mae,1.0,"), "{csv}");
    let table = folder.text(&format!("{line} --all"));
    assert!(
        table.starts_with("@a,\\u{1b}[2J against =1+1") && !table.contains(['\u{1b}', '\u{202e}'])
    );
    folder.refuses("score a.csv --truth other", "'@a,\\u{1b}[2J'");
    assert_eq!(folder.result(line)["prediction"], "@a,\u{1b}[2J");
}

#[test]
fn a_closed_pipe_ends_quietly_and_keeps_the_status() {
    let folder = columns(&[1., 2.], &[2., 1.]);
    for (arguments, status) in
        [("score a.csv", 0), ("completions bash", 0), ("score a.csv --require ccc>0", 3)]
    {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let output = folder.command(arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr.is_empty()), (Some(status), status == 0));
    }
}

#[test]
fn help_has_examples_and_completions_have_the_options() {
    let folder = columns(&[], &[]);
    for command in ["", "score", "questionnaire"] {
        assert!(folder.text(&format!("{command} --help")).contains("Examples:\n  ordeval"));
    }
    for shell in ["bash", "zsh", "fish"] {
        assert!(folder.text(&format!("completions {shell}")).contains("search-lag"));
    }
}
