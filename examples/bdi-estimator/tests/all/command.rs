use std::fs;
use std::process::{Command, Output};

use bdi_estimator::corpus::{read_subjects, write_text};
use bdi_estimator::sheet;
use ordeval::questionnaire::Form;
use tempfile::TempDir;

const ESTIMATE: &str = "estimate model.json people out";

struct Folder(TempDir);

impl Folder {
    fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a model, and a subject whose confidence is 1/2.
    fn trained() -> Self {
        let folder = Self::empty();
        folder.write("texts/depressed/1.txt", "café café");
        folder.write("texts/control/1.txt", "sun sun");
        folder.write("people/one.txt", "Café sun\n\ncafé\n");
        folder.succeed("train texts model.json");
        folder
    }

    fn write(&self, name: &str, text: &str) {
        write_text(&self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn run(&self, arguments: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bdi-estimator"));
        command.current_dir(&self.0).args(arguments.split(' ')).output().unwrap()
    }

    fn succeed(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn refuse(&self, arguments: &str, message: &str) {
        let output = self.run(arguments);
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{output:?}");
    }
}

#[test]
fn the_demo_gives_the_published_figure_and_table() {
    let folder = Folder::empty();
    let report = folder.succeed("demo out");
    assert!(report.contains("not a diagnosis"));
    let figure = include_str!("../../../../docs/images/erisk-runs.svg");
    assert!(folder.read("out/runs.svg") == figure, "copy the demo's runs.svg to docs/images");
    let page = include_str!("../../../../docs/papers-erisk.md");
    let table = report.split("\n\n").find(|part| part.starts_with("Scores over")).unwrap();
    assert!(page.contains(table), "{table}");
}

#[test]
fn the_demo_overwrites_only_itself() {
    let folder = Folder::empty();
    assert_eq!(folder.succeed("demo out --repeats 2"), folder.succeed("demo out --repeats 2"));
    folder.write("mine/truth.txt", "precious");
    folder.refuse("demo mine", "mine is in use");
    assert_eq!(folder.read("mine/truth.txt"), "precious");
}

#[test]
fn own_texts_get_levels_and_answers() {
    let folder = Folder::trained();
    folder.write("people/silent.txt", "");
    folder.write("people/two/1.txt", "café");
    folder.write("people/two/2.TXT", "sun sun");
    folder.write("people/.DS_Store", "\0");
    let report = folder.succeed(ESTIMATE);
    let rows = [
        "one          2      0       0.500     19  moderate",
        "silent       0      0       0.000      0  no evidence",
        "two          2      0      -1.000      0  minimal",
    ];
    assert!(report.contains(&rows.join("\n")), "{report}");
    let subjects = read_subjects(&folder.0.path().join("people")).unwrap();
    let answers = sheet::read(&folder.0.path().join("out/run-A.txt"), &subjects).unwrap();
    assert!(answers.iter().map(|form| Form::BDI.total(form).unwrap()).eq([19, 0, 0]));

    let reversed: Vec<_> = folder.read("out/run-A.txt").lines().rev().map(String::from).collect();
    folder.write("truth.txt", &reversed.join("\n"));
    let scored = folder.succeed(&format!("{ESTIMATE} --truth truth.txt"));
    let run_a = scored.lines().find(|line| line.starts_with("A ")).unwrap();
    assert!(run_a.split_whitespace().rev().take(2).eq(["100.00"; 2]), "{run_a}");
}

#[test]
fn texts_are_read_however_they_were_saved() {
    let folder = Folder::trained();
    let explain = "explain model.json people/one.txt";
    let plain = folder.succeed(explain);
    assert!(
        plain.contains("    1       0.000      0  minimal\n    2       0.500     19  moderate")
    );
    assert!(plain.contains("    2.000      2  café"));

    let save = |bytes: Vec<u8>| fs::write(folder.0.path().join("people/one.txt"), bytes).unwrap();
    let text = "\u{feff}Café sun\r\ncafé";
    for bytes in [
        text.into(),
        text.replace('\n', "").into(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ] {
        save(bytes);
        assert_eq!(folder.succeed(explain), plain);
    }
    for bytes in [&b"caf\xe9"[..], b"s\0u\0n\0"] {
        save(bytes.into());
        folder.refuse(explain, "one.txt is not UTF-8 text");
    }
}

#[test]
fn a_poor_corpus_is_refused() {
    let (folder, train) = (Folder::empty(), "train texts model.json");
    folder.refuse(train, "texts is not a folder");
    folder.write("texts/.keep", "");
    folder.refuse(train, "the corpus is empty");
    folder.write("texts/a/1.txt", "x x");
    folder.refuse(train, "`a` is the only category");
    folder.write("texts/b/1.doc", "y y");
    folder.refuse(train, "b has no .txt files");
    folder.write("texts/b/1.txt", "");
    folder.refuse(train, "`b` has too little text");
    assert!(!folder.0.path().join("model.json").exists());
}

#[test]
fn an_unreadable_model_is_refused() {
    let folder = Folder::trained();
    folder.refuse("estimate absent.json people out", "cannot load the model absent.json");
    folder.refuse(&format!("{ESTIMATE} --positive x"), "one of: control, depressed");
    let json = folder.read("model.json");
    for (text, message) in [
        ("", "it is damaged"),
        (&json[..json.len() / 2], "it is damaged"),
        (r#"{"ss3_model_version":2}"#, "it has version 2, and this program reads 1"),
        (&json.replace("[2,0]", "[2]"), "`sun` needs a count a category"),
    ] {
        folder.write("model.json", text);
        folder.refuse(ESTIMATE, message);
    }
}

#[test]
fn edited_hints_apply_and_bad_ones_are_refused() {
    let (folder, command) = (Folder::trained(), format!("{ESTIMATE} --hints hints.txt"));
    folder.write("people/one.txt", "My café");
    folder.write("hints.txt", "# mine\n7 tea\n7 café\n");
    assert!(folder.succeed(&command).contains("one          1      1 "));
    for (text, message) in [
        ("1 ok\n2 (open", "hints.txt: line 2: bad pattern `(open`"),
        ("1 a)(b", "bad pattern `a)(b`"),
        ("1 sad|", "it would match every sentence"),
        ("22 x", "is not an item from 1 to 21"),
        ("# none", "there are no hints"),
    ] {
        folder.write("hints.txt", text);
        folder.refuse(&command, message);
    }
}

#[test]
fn truths_must_match_the_subjects() {
    let (folder, command) = (Folder::trained(), format!("{ESTIMATE} --truth truth.txt"));
    let row = |name: &str, answer: &str| format!("{name}{}\n", format!(" {answer}").repeat(21));
    for (text, message) in [
        (row("other", "0"), "one has texts but no answers"),
        (row("one", "0") + &row("other", "0"), "no texts for other"),
        (row("one", "0").repeat(2), "line 2: one is there twice"),
        (row("one", "1"), "line 1: item 16 has no answer `1`"),
        ("one 0 0".into(), "found 2"),
    ] {
        folder.write("truth.txt", &text);
        folder.refuse(&command, message);
    }
    folder.write("people/a b.txt", "");
    folder.refuse(ESTIMATE, "name has no spaces");
}
