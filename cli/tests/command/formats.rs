//! One table in each format, and numbers in each spelling.

use std::fs;
use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::Value;

use crate::common::{Folder, assert_measure, watched};

/// What the tables in `tests/fixtures` hold.
const TABLE: &str = "subject,time,truth,prediction\na,2026-03-01 08:00:00,0.5,0.25\n\
    a,2026-03-02 08:00:00,-0.5,0\nb,2026-03-01 08:00:00,1,0.75\nb,2026-03-02 08:00:00,0,1\n\
    b,2026-03-03 08:00:00,,1\n";

#[track_caller]
fn assert_is_table(result: &Value) {
    assert_eq!(result["n"], 4);
    assert_measure(result, "mae", 0.5);
    assert_measure(result, "bias", 0.25);
}

fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)).unwrap()
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

/// A `.npy` file, by its specification.
fn npy(kind: &str, order: &str, shape: &str, data: impl Iterator<Item = u8>) -> Vec<u8> {
    let header = format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': ({shape}), }}");
    b"\x93NUMPY\x01\x00\x76\x00"
        .iter()
        .copied()
        .chain(format!("{header:117}\n").bytes())
        .chain(data)
        .collect()
}

#[test]
fn tables_in_other_formats_join_text_and_are_watched() {
    let (first, rest) = TABLE.as_bytes().split_at(50);
    let json = TABLE.lines().skip(1).map(|line| {
        let [subject, time, truth, prediction] = line.split(',').collect::<Vec<_>>()[..] else { panic!() };
        let truth = if truth.is_empty() { "null" } else { truth };
        format!(r#"{{"subject": "{subject}", "time": "{time}", "truth": {truth}, "prediction": [{prediction}]}}"#) + "\n"
    });
    let mut files = ["pandas.parquet", "polars.parquet", "pandas.xlsx"].map(fixture).to_vec();
    files.extend([
        [packed(first), packed(rest)].concat(),
        json.collect::<String>().into(),
        packed(&files[0]),
    ]);
    for bytes in files {
        let folder = Folder::with(&[("a", &bytes[..]), ("b.csv", TABLE.as_bytes())]);
        for files in ["a", "a b.csv", "b.csv a"] {
            let result = folder.result(&format!("score {files}"));
            assert_is_table(&result);
            assert_eq!([&result["groups"]["count"], &result["counts"]["missing_truth"]], [2, 1]);
        }
        assert_is_table(&watched(&folder, "a --scale -1..1"));
    }
}

#[test]
fn durations_in_parquet_join_those_in_text() {
    let text = "file,start,end,x\nb,0.5,1.5,3\na,1.5,2.5,6\na,0.5,1.5,2\n";
    let folder = Folder::with(&[("t", fixture("segments.parquet")), ("p", text.into())]);
    assert_measure(&folder.result("score t p"), "rmse", 1.0);
}

#[test]
fn a_workbook_with_several_sheets_needs_one_named() {
    let folder = Folder::with(&[("a", fixture("sheets.xlsx"))]);
    folder.refuses("score a", "it has the sheets 'notes', 'dev'; choose one with --sheet");
    folder.refuses("score a --sheet test", "it has no sheet 'test'");
    assert_is_table(&folder.result("score a --sheet dev"));
    folder.refuses("watch a --scale -1..1", "cannot be followed");
}

#[test]
fn arrays_are_columns_with_no_header() {
    let (truth, prediction) = ([0.5, -0.5, 1.0, 0.0], [0.25, 0.0, 0.75, 1.0]);
    let doubles = |values: Vec<f64>| values.into_iter().flat_map(f64::to_le_bytes);
    let by_row = truth.iter().zip(prediction).flat_map(|(&truth, own)| [truth, own]).collect();
    let folder = Folder::with(&[
        ("rows", npy("<f8", "False", "4, 2", doubles(by_row))),
        ("columns", npy("<f8", "True", "4, 2", doubles([truth, prediction].concat()))),
        ("t", npy("<f8", "False", "4,", doubles(truth.into()))),
        (
            "p",
            npy(
                ">f4",
                "False",
                "4, 1",
                prediction.iter().flat_map(|&at| (at as f32).to_be_bytes()),
            ),
        ),
        ("counts", npy("|i1", "False", "4,", [0, 1, 2, 255].into_iter())),
        ("cube", npy("|i1", "False", "2, 2, 2", 0..8)),
        ("short", npy("<f8", "False", "40,", doubles(truth.into()))),
        ("objects", npy("|O", "False", "4,", 0..40)),
    ]);
    for files in ["rows", "columns", "t p"] {
        assert_is_table(&folder.result(&format!("score {files}")));
    }
    assert_measure(&folder.result("score t counts"), "bias", 0.25);
    folder.refuses("score cube", "the array has 3 axes");
    folder.refuses("score t short", "cannot read short");
    folder.refuses("score t objects", "not plain numbers");
}

#[test]
fn other_formats_and_damaged_files_are_named() {
    let cut = |bytes: Vec<u8>| bytes[..bytes.len() - 9].to_vec();
    for (bytes, cause) in [
        (b"\x80\x04\x95 pickled".to_vec(), "a is a Python pickle"),
        (packed(b"X\n\0\0\0\x03\0\x04"), "a is R data"),
        (b"\x89HDF\r\n\x1a\n".to_vec(), "a is HDF5"),
        (b"PK\x03\x04 an archive".to_vec(), "it is a zip archive"),
        (br#"[{"truth": 1, "prediction": 2}]"#.to_vec(), "a is JSON, but not JSON Lines"),
        (br#"{"truth": {"0": 1}, "prediction": {"0": 2}}"#.to_vec(), "not JSON Lines"),
        (
            b"{\"truth\": 1, \"pred\": 2}\n{\"truth\": NaN}".to_vec(),
            "a:2: this is not a JSON object",
        ),
        (cut(packed(TABLE.as_bytes())), "cannot read a"),
        (cut(fixture("pandas.parquet")), "cannot read a"),
        (cut(fixture("pandas.xlsx")), "cannot read a"),
    ] {
        Folder::with(&[("a", bytes)]).refuses("score a", cause);
    }
}

#[test]
fn arff_is_read_as_weka_reads_it() {
    let file = |rows: &str| {
        let header = "@relation r % made up\n@attribute \"the kind\" {x,y}\n@attribute truth real\n@attribute pred real\n@data\n";
        Folder::with(&[("a", format!("{header}{rows}"))])
    };
    let rows =
        "'x', 0.5, 0.25 % checked\n%y,9,9\n{1 -0.5}\n\"y\" 1 0.75\ny,0,1,{1}\n'it\\'s, %',?,1\n";
    assert_is_table(&file(rows).result("score a"));
    file("x,1,2,{5}\n").refuses("score a", "a:6: the row has a weight");
    file("{7 1}\n").refuses("score a", "a:6: expected a sparse row");
}

#[test]
fn a_serial_log_is_read_among_its_other_lines() {
    let samples = [("0.5", "0.25"), ("-0.5", "0"), ("1", "0.75"), ("0", "1")];
    for form in [
        "truth:T,prediction:P",
        "09:15:00.250 -> truth: T\tpred: P",
        "\u{1b}[0;32mI (1234) main: heap=17 label=T output=P\u{1b}[0m",
        "[00:00:01.234,567] <inf> app: pred=P; truth=T",
        "09:15:00.250 -> T,P",
        "[2026-03-01 09:15:00] T P",
    ] {
        let rows = samples.map(|(truth, own)| form.replace('T', truth).replace('P', own) + "\r\n");
        let text = format!(
            "\0ets Jun  8 2016\r\nload:0x3fff0030,len:1184\r\n{}{}wifi: lost\r\n{}{}",
            rows[0], rows[1], rows[2], rows[3]
        );
        let result = Folder::with(&[("a", text)]).result("score a");
        assert_is_table(&result);
        assert_eq!(result["remarks"][0], "Skipped 3 lines of other text in a.", "{form}");
    }
    Folder::with(&[("a", "truth=1 pred=2\ntruth=2 pred=3\ntruth=4 pred=1 truth=5 pred=5\n")])
        .refuses("score a", "a:3: 'truth' comes twice");
}

#[test]
fn a_log_is_never_taken_for_a_table() {
    for form in [
        "inference done\ntruth:T pred:P\n",
        "truth:T pred:P\nheap:900 rssi:-60\n",
        "heap: 900 rssi: -60\ntruth: T pred: P\n",
        "truth: T, pred: P\n",
        "\u{1b}[0;32mtruth:T pred:P\u{1b}[0m\n",
        "truth = T, pred = P\n",
        "\u{1b}[0;32mI (5) app: truth=T pred=P\u{1b}[0m\n",
    ] {
        let samples = [("0.5", "0.25"), ("-0.5", "0"), ("1", "0.75"), ("0", "1")];
        let rows = samples.map(|(truth, own)| form.replace('T', truth).replace('P', own));
        let folder = Folder::with(&[("a", rows.concat() + "mean truth:0.25 pred:0.5\n")]);
        assert_is_table(&folder.result("score a"));
        assert_is_table(&watched(&folder, "a --scale -1..1"));
    }
}

#[test]
fn numbers_may_be_wrapped_or_have_a_caption() {
    for form in [
        "[N]",
        "[[N]]",
        "tensor(N)",
        "tensor([N], device='cuda:0')",
        "np.float32(N)",
        "N: some of it",
        "N (mild)",
    ] {
        let rows = [(0.5, 0.25), (-0.5, 0.0), (1.0, 0.75), (0.0, 1.0)].map(|(truth, own)| {
            let [truth, own] = [truth, own].map(|value: f64| form.replace('N', &value.to_string()));
            format!("{truth}\t{own}\n")
        });
        assert_is_table(
            &Folder::with(&[("a", format!("truth\tpred\n{}", rows.concat()))]).result("score a"),
        );
    }
    for field in ["[1,2]", "[1 2]", "(1)", "tensor([1, 2], dtype=x)", "12:30"] {
        Folder::with(&[("a", format!("truth\tpred\n1\t2\n3\t{field}\n"))])
            .refuses("score a", "is not a number");
    }
    let flags = Folder::with(&[("a", "truth,pred\nTrue,0.75\nFALSE,0.25\n")]);
    assert_measure(&flags.result("score a"), "mae", 0.25);
}

#[test]
fn class_words_take_their_order_from_an_option_or_a_preset() {
    let rows = "a,None,mild\nb,moderately_severe,Moderately severe\nc,severe,moderate\n";
    for header in ["id,true_label,pred_label\n", ""] {
        let folder = Folder::with(&[("a", format!("{header}{rows}"))]);
        for option in [
            "--classes none,mild,moderate,moderately-severe,severe",
            "--classes phq9",
            "--scale phq9",
        ] {
            let result = folder.result(&format!("score a {option}"));
            assert_measure(&result, "mae", 1.0);
            assert_measure(&result, "accuracy", 1.0 / 3.0);
        }
        folder.refuses("score a", "--classes");
        folder.refuses("watch a --once --scale phq9", "give --classes the same preset");
        assert_measure(&watched(&folder, "a --scale phq9 --classes phq9"), "accuracy", 1.0 / 3.0);
    }
    let mixed = Folder::with(&[("a", "truth,pred\nlow,1.5\nhigh,2.5\n")]);
    mixed.refuses("score a --classes low,high", "give each word its number");
    assert_measure(&mixed.result("score a --classes low=1,high=2"), "bias", 0.5);
}

#[test]
fn a_delimiter_may_be_given() {
    let folder = Folder::with(&[
        ("a", "truth:pred\n1:2\n5:6\n"),
        ("t", "x\n0,5\n1,5\n"),
        ("p", "x\n1\n2,5\n"),
    ]);
    assert_measure(&folder.result("score a --delimiter :"), "rmse", 1.0);
    assert_measure(&folder.result("score t p --delimiter ;"), "bias", 0.75);
}

#[test]
fn an_index_of_pandas_is_a_column_in_every_format() {
    let folder = Folder::with(&[
        ("range", fixture("range.parquet")),
        ("index", fixture("index.parquet")),
        ("merged", fixture("merged.xlsx")),
        ("text", "id,x\n301.0,2\n305.0,10\n303.0,6\n".into()),
    ]);
    folder.refuses("score range index", "share no key");
    for arguments in ["range text", "range index --key 1", "merged"] {
        assert_measure(&folder.result(&format!("score {arguments}")), "rmse", 1.0);
    }
    assert_eq!(folder.result("score merged")["n"], 5);
}

#[test]
fn lines_of_a_log_with_different_tags_are_not_pooled() {
    for form in [
        "[#] truth:T pred:P",
        "# truth=T pred=P",
        "\u{1b}[32mI (10) #: truth=T pred=P",
        "truth=T pred=P (#)",
    ] {
        let rows = [("arousal", 1, 2), ("valence", 5, 8), ("arousal", 2, 3), ("valence", 4, 7)];
        let rows = rows.map(|(tag, truth, own)| {
            form.replace('T', &truth.to_string()).replace('P', &own.to_string()).replace('#', tag)
                + "\n"
        });
        let folder = Folder::with(&[("a", rows.concat() + "Summary: truth=3 pred=5\n")]);
        folder.refuses("score a", "Score each apart with --by tag");
        let all = folder.json("score a --by tag");
        assert_measure(&all["results"][0], "rmse", 1.0);
        assert_measure(&all["results"][1], "rmse", 3.0);
        assert_eq!(folder.run("watch a --once --scale 0..9").status.code(), Some(1));
        assert_measure(&folder.result("score a --as-is"), "mae", 2.0);
        assert_measure(&watched(&folder, "a --scale 0..9 --as-is"), "mae", 2.0);
    }
    let log = "Jan 31 INFO truth=1 pred=2\nFeb 1 WARN truth=2 pred=3\nbest truth=9 pred=0\n";
    assert_measure(&watched(&Folder::with(&[("a", log)]), "a --scale 0..9"), "mae", 1.0);
    Folder::with(&[("a", ">truth:1\n>prediction:2\n>truth:3\n>prediction:4\n")])
        .refuses("score a", "on one line");
}

#[test]
fn r_escapes_quotes_with_a_backslash() {
    let text = r#""text" "truth" "pred"
"1" "he said \"no way\" to it" 1 2
"2" "\"yes\"" 5 6
"#;
    assert_measure(&Folder::with(&[("a", text)]).result("score a"), "rmse", 1.0);
}
