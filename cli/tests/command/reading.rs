//! Files as people save them.

use std::io::Write;

use ordeval_cli::input::{BadRow, Cell, Flow, Hints, Source, Table, pairs_within};

use crate::common::{Folder, assert_measure};

const CLEAN: &str = "time,truth,prediction\n0,0.5,0.25\n1,-0.5,0.0\n2,1.0,0.75\n3,0.0,1.0\n";
const ARFF: &str = "% made up\n@RELATION r\n@attribute name string\n@attribute 'frame time' numeric\n\
    @attribute gold numeric\n@attribute model numeric\n@data\n'a, b',0,0.5,0.25\n% aside\n\
    'a, b',1,-0.5,0\n'a, b',2,1,0.75\n'a, b',3,0,1\n'a, b',4,?,1\n";

fn each_line(change: impl Fn(usize, &str) -> String) -> String {
    CLEAN.lines().enumerate().map(|(index, line)| change(index, line) + "\n").collect()
}

#[test]
fn every_form_gives_the_clean_result() {
    let body = CLEAN.split_once('\n').unwrap().1;
    let texts = [
        CLEAN.trim_end().into(),
        ARFF.into(),
        body.lines().map(|line| line[2..].to_owned() + "\n").collect(),
        "id,truth,prediction\na,,\nb,0.5,0.25\nc,-0.5,0\nd,1,0.75\ne,0,1\n".into(),
        format!("\u{feff}{CLEAN}"),
        format!("# {CLEAN}"),
        CLEAN.replacen('\n', "\n# a note\n", 2),
        format!("Study 2024\nExported by A, on Monday\n\n{CLEAN}"),
        format!("Results,,\n,,\n{CLEAN},,\n"),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        "sep=;\n0,5;0,25\n-0,5;0\n1;0,75\n0;1\n".into(),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\n\n"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "   "),
        CLEAN.replace(',', " , "),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace(',', " ").replace('.', ","),
        CLEAN.replace('-', "\u{2212}"),
        CLEAN.to_uppercase(),
        CLEAN.replace("truth,prediction", "y_true,y_pred"),
        each_line(|_, line| format!("\"{}\"", line.replace(',', "\",\"").replace('.', ","))),
        each_line(
            |index, line| if index == 0 { format!(",{line}") } else { format!("{index},{line}") },
        ),
        each_line(|index, line| {
            format!("{line},{}", if index == 0 { "note" } else { "\"a,\n\"\"b\"\"\"" })
        }),
        each_line(|_, line| line.rsplit(',').collect::<Vec<_>>().join(",")),
    ];
    let wide = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(bytes).collect()
    };
    for form in texts
        .map(String::into_bytes)
        .into_iter()
        .chain([wide(u16::to_le_bytes), wide(u16::to_be_bytes)])
    {
        println!("{}", String::from_utf8_lossy(&form));
        let result = Folder::with(&[("a.csv", form)]).result("score a.csv");
        assert_eq!(result["n"], 4);
        assert_measure(&result, "mae", 0.5);
        assert_measure(&result, "bias", 0.25);
    }
}

#[test]
fn columns_are_found_and_rows_checked_among_many_that_are_not_read() {
    // Fields of every length up to 70, so that delimiters fall anywhere in a block of 64 bytes.
    let others = |count: usize, row: usize| format!("{},", "7".repeat(row)).repeat(count);
    for [before, between, after] in [[0, 0, 90], [90, 0, 0], [0, 90, 0], [40, 70, 50]] {
        let line = |row: usize, truth: &str, prediction: &str| {
            let [before, between, after] = [before, between, after].map(|count| others(count, row));
            format!("{before}{truth},{between}{prediction},{after}1\n")
        };
        let rows = (0..=70).rev().map(|row| line(row, &row.to_string(), &format!("{row}.5")));
        let text = line(1, "truth", "prediction").replace(['7', '1'], "x")
            + &rows.collect::<String>()
            + &line(0, "", "").replace('1', "");
        let with = |last: &str| Folder::with(&[("a.csv", format!("{text}{last}"))]);
        let result = with(&line(1, "", "")).result("score a.csv --intervals off");
        assert_eq!([&result["n"], &result["counts"]["missing_truth"]], [71, 1]);
        assert_measure(&result, "rmse", 0.5);
        let width = before + between + after + 3;
        for found in [width - 45, width + 1] {
            let cause = format!("a.csv:74: expected {width} fields, but found {found}");
            with(&format!("{}1\n", others(found - 1, 9))).refuses("score a.csv", &cause);
        }
        let quoted = format!("{}\"1,1\",{}1\n", others(80, 9), others(width - 83, 9));
        with(&quoted).refuses("score a.csv", &format!("but found {}", width - 1));
    }
}

#[test]
fn decimal_commas_are_not_taken_for_the_delimiter() {
    for text in [
        "0,5|3,25\n4,25|1,25\n1,75|5,75\n",
        "a|0,5|3,25\nb|4,25|1,25\nc|1,75|5,75\n",
        "a 0,5 3,25\nb 4,25 1,25\nc 1,75 5,75\n",
        "run 1,3,0.25\nrun 2,4,1\nrun 3,1,5\n",
    ] {
        let result = Folder::with(&[("a.csv", text)]).result("score a.csv");
        assert_measure(&result, "mae", 3.25);
    }
    // Under a header that has no comma, the rows' first pieces could pass for R's row names.
    let beside = |truth| Folder::with(&[("a.csv", truth), ("b.csv", "prediction\n7\n1\n")]);
    let line = "score a.csv b.csv --by-position";
    for truth in ["\"\" time truth\n0 0 7,5\n1 1 1,5\n", "\"truth\"\n\"a 1\",7.5\n\"b 1\",1.5\n"] {
        assert_measure(&beside(truth).result(line), "mae", 0.5);
    }
    let spaced = beside("\"truth\"\n\"a\" 7,5\n\"b\" 1,5\n");
    assert_measure(&spaced.result(line), "mae", 0.5);
}

#[test]
fn doubtful_files_are_refused_with_the_cause() {
    for (text, cause) in [
        ("", "a.csv: found no rows"),
        ("truth,prediction\n", "a.csv: found no rows"),
        ("truth,prediction\n1,2\n3\n", "a.csv:3: expected 2 fields, but found 1"),
        ("truth,prediction\n1,2\n3,4,5\n", "a.csv:3: expected 2 fields, but found 3"),
        (
            "truth,prediction\r\n1,2\r\n\r\n3,inf\r\n",
            "a.csv:4: 'inf' in 'prediction' is not a number",
        ),
        ("truth,prediction\n1,2\nlow,3\n", "a.csv:3: 'low' in 'truth' is not a number"),
        ("truth,prediction\n1,2\n\"3,4\n5,6\n", "a.csv:3: a quote is not closed"),
        ("truth;prediction\n0,5;1\n1.234;2\n", "a.csv:3: 'truth' has both points and commas"),
        (
            "score\n0,5\n0,25\n",
            "a.csv:2: 2 fields, but line 1 has 1. If the commas are decimal marks, give --delimiter",
        ),
        ("score\n4\n4,5\n3,5\n", "one column with decimal commas"),
        ("0,1\n10,11\n20,19\n", "a.csv:1: this line could be a header or data"),
        ("id,0,1\na,10,11\nb,20,19\n", "a.csv:1: this line could be a header or data"),
        ("name,pred,truth\n\"a,1,2\nb,5,4\nc,9,9\nd,3,1\n", "a.csv:2: a quote is not closed"),
        ("name,pred,truth\n\"a,1,2\n\"b\",5,4\nc,9,9\n", "a.csv:2: a quote is not closed"),
        ("name pred truth\n\"a 1 2\nb 5 4\nc 9 9\n", "a.csv:2: a quote is not closed"),
        ("x,y\n\"1,2\n5,4\n9,9\n", "a.csv:2: a quote is not closed"),
        ("\"a,1,2\n\nb,5,4\nc,9,9\n", "a.csv:1: a quote is not closed"),
        (
            "pred truth\n\n1,2\n3,4\n",
            "a.csv:3: 2 fields, but line 1 has 1. If line 1 is the header",
        ),
        ("time,pred,truth\nms,a,b\n0,1,2\n", "a.csv:2: this line or line 1"),
        ("pred,truth\n\na,b\n1,2\n", "a.csv:3: 'b' in 'truth' is not a number"),
        ("truth,pred\n1\n2,3\n", "a.csv:2: expected 2 fields, but found 1"),
        ("truth,pred\n1,0,5\n2,0,25\n3,1,5\n", "a.csv:2: expected 2 fields, but found 3"),
        ("x,y\n1,2,3\n4,5\n6,7\n", "a.csv:2: expected 2 fields, but found 3"),
        ("truth pred\n1 2 3\n4 5\n6 7\n", "a.csv:2: expected 2 fields, but found 3"),
        ("a,1\n\nb,5,4\nc,9,9\n", "a.csv:1: expected 3 fields, but found 2"),
        ("1,2,3\n4,5\n6,7,8\n9,8,7\n", "a.csv:2: expected 3 fields, but found 2"),
        ("1,2,3\n4,5\n6,7\n", "a.csv:1: expected 2 fields, but found 3"),
        ("0,1\n0.5,0.25\n0.1,0.2\n", "a.csv:1: this line could be a header or data"),
        ("oops,1\n0.5,0.25\n0.1,0.2\n", "a.csv:1: this line could be a header or data"),
        ("left,right\nvolts,volts\n1,2\n", "a.csv:2: this line or line 1"),
        ("a,b,c\n1,2,3\n", "cannot tell which columns"),
        ("1,2,\n3,5,\n2,2,\n", "its first row is '1', '2', ''. Name each"),
        ("truth,truth,prediction\n1,2,3\n", "several columns like 'truth'"),
        ("t\0r\0u\0t\0h\0", "UTF-16 with no byte-order mark"),
    ] {
        Folder::with(&[("a.csv", text)]).refuses("score a.csv", cause);
    }
    let numbered = Folder::with(&[("a.csv", "0,1\n0.5,0.25\n0.1,0.2\n")]);
    assert_eq!(numbered.result("score a.csv --header yes")["n"], 2);
    assert_eq!(numbered.result("score a.csv --header no")["n"], 3);
    numbered.refuses("score b.csv", "cannot open b.csv");
}

#[test]
fn a_header_of_numbers_is_taken_on_request() {
    for header in ["0,1", "2023,2024"] {
        let folder = Folder::with(&[("a.csv", format!("{header}\n10,11\n20,19\n15,17\n"))]);
        assert_measure(&folder.result("score a.csv --header yes"), "mae", 4.0 / 3.0);
        assert_measure(&folder.result("score a.csv --header no"), "mae", 5.0 / 4.0);
    }
}

#[test]
fn the_headers_of_numpy_and_r_name_the_columns() {
    for text in [
        "# pred truth\n2 1\n2 5\n3 9\n",
        "#pred truth\n2 1\n2 5\n3 9\n",
        "# pred,truth\n2 1\n2 5\n3 9\n",
        "# pred truth\n2,1\n2,5\n3,9\n",
        "# run 3\n# columns: pred truth\n# by me\n2 1\n2 5\n3 9\n",
        "pred,truth\n# a note\n2,1\n2,5\n3,9\n",
        "\"pred\" \"truth\"\n\"1\" 2 1\n\"2\" 2 5\n\"3\" 3 9\n",
        "\"pred\",\"truth\"\n\"4\",2,1\n\"7\",2,5\n\"9\",3,9\n",
        "\"name\" \"pred\" \"true score\"\n\"1\" \"A B\" 2 1\n\"2\" \"C\" 2 5\n\"3\" \"D\" 3 9\n",
        "pred\ttruth\n1\t2\t1\n2\t2\t5\n3\t3\t9\n",
        "pred truth\nann 2 1\nbo 2 5\ncy 3 9\n",
    ] {
        println!("{text}");
        let result = Folder::with(&[("a.csv", text)]).result("score a.csv");
        assert_eq!((&result["n"], &result["prediction"]), (&3.into(), &"pred".into()));
        assert_measure(&result, "bias", -8.0 / 3.0);
    }
}

#[test]
fn limits_hold_exactly() {
    let long = |length: usize| {
        Folder::with(&[(
            "a.csv",
            format!("truth,prediction\n1,2\n3,{}4\n", " ".repeat(length - 3)),
        )])
    };
    assert_eq!(long(1 << 20).result("score a.csv")["n"], 2);
    long((1 << 20) + 1).refuses("score a.csv", "a.csv:3: the line is longer than the limit");
    let wide = |columns: usize| {
        let line = |start: &str, rest: &str| format!("{start}{}\n", rest.repeat(columns - 2));
        Folder::with(&[("a.csv", line("truth,prediction", ",x") + &line("1,2", ",0"))])
    };
    assert_eq!(wide(16_384).result("score a.csv")["n"], 1);
    wide(16_385).refuses("score a.csv", "a.csv:1: more than the limit of 16,384 columns");
}

#[test]
fn standard_input_is_a_file() {
    let folder = Folder::with(&[("a.csv", CLEAN)]);
    let input = std::fs::File::open(folder.path().join("a.csv")).unwrap();
    let output = folder.command("score -").stdin(input).output().unwrap();
    assert_eq!(output.stdout, folder.text("score a.csv").as_bytes());
    folder.refuses("score - -", "only one file can be standard input");
}

#[test]
fn a_live_source_gives_whole_rows_and_survives_a_bad_one() {
    let (pipe, mut writer) = std::io::pipe().unwrap();
    writer.write_all(b"truth,prediction\n1,2\n3,4").unwrap();
    let mut table =
        Table::new(Source::new("pipe", pipe).with_flow(Flow::Live), Hints::default()).unwrap();
    assert_eq!(pairs_within(&table, &Default::default()).unwrap().columns, [[0, 1]]);
    let mut next = || table.advance().and_then(|_| Ok((table.line(), table.score(1)?)));
    assert_eq!(next().unwrap(), (2, Cell::Number(2.0)));
    writer.write_all(b".5\nshort\n6,NA\n").unwrap();
    assert_eq!(next().unwrap(), (3, Cell::Number(4.5)));
    assert!(next().unwrap_err().is::<BadRow>());
    assert_eq!(next().unwrap(), (5, Cell::Blank));
}
