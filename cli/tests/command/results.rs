//! What the output says with `--by`, and about the columns and the unit that were used.

use serde_json::json;

use crate::common::{Folder, assert_measure, assert_near, noise};

/// Arousal's errors are 1, and valence's 3.
const LONG: &str = "\
clip,dimension,truth,prediction
a,arousal,1,2
a,valence,11,14
b,arousal,2,3
b,valence,12,15
c,arousal,3,4
c,valence,13,16
";

#[test]
fn each_value_of_by_is_named_in_every_form_of_output() {
    let folder = Folder::with(&[("a.csv", LONG)]);
    let json = folder.json("score a.csv --by dimension");
    for (place, (value, error)) in [("arousal", 1.0), ("valence", 3.0)].into_iter().enumerate() {
        let result = &json["results"][place];
        assert_eq!(result["by"], json!({"column": "dimension", "value": value}));
        assert_measure(result, "mae", error);
    }
    assert_near(&json["mean"]["mae"]["value"], 2.0);

    let text = folder.text("score a.csv --by dimension --report r.html");
    let page = std::fs::read_to_string(folder.path().join("r.html")).unwrap();
    let title = "prediction against truth, dimension = valence: 3 rows";
    assert!(text.contains(title) && page.contains(title), "{text}");
    assert!(text.contains("mean of dimension = arousal and valence"), "{text}");

    let csv = folder.text("score a.csv --by dimension --csv");
    assert!(csv.lines().next().unwrap().ends_with(",reason,by,against,p,p_holm"));
    assert!(
        csv.lines().any(|row| row.contains(",mae,3.0,") && row.ends_with(",valence,,,")),
        "{csv}"
    );
    let plain = Folder::with(&[("a.csv", "truth,prediction\n1,2\n")]).text("score a.csv --csv");
    assert!(plain.lines().next().unwrap().ends_with(",reason"));
}

#[test]
fn a_requirement_holds_for_every_value_or_for_the_one_named() {
    let folder = Folder::with(&[("a.csv", LONG)]);
    let run = |test| folder.run(&format!("score a.csv --by dimension --require {test}"));
    for (test, status) in [
        ("mae<4", 0),
        ("mae<2.5", 3),
        ("Arousal:mae<2", 0),
        ("valence:mae<2", 3),
        ("dimension:arousal:mae<2", 0),
        ("truth:valence:mae<2", 3),
        ("liking:mae<2", 1),
    ] {
        assert_eq!(run(test).status.code(), Some(status), "{test}");
    }
    let message = String::from_utf8(run("mae<2.5").stderr).unwrap();
    assert!(message.contains("dimension = valence has 3") && !message.contains("arousal"));
    folder.refuses("score a.csv --by dimension --search-lag 5", "where dimension is 'arousal'");
}

#[test]
fn a_value_of_by_stays_text() {
    let folder = Folder::with(&[("a.csv", LONG.replace("valence", "=<b>\u{202e}"))]);
    let text = folder.text("score a.csv --by dimension --report r.html");
    let page = std::fs::read_to_string(folder.path().join("r.html")).unwrap();
    assert!(text.contains("=<b>\\u{202e}") && !text.contains('\u{202e}'), "{text}");
    assert!(!page.contains("<b>") && !page.contains('\u{202e}'));
    assert!(folder.text("score a.csv --by dimension --csv").contains(",'=<b>"));
}

/// `t.csv`, `a.csv` and `b.csv`: 12 people with `each` rows. `cells` fills the `heading`'s columns
/// from the row and its person.
fn people(heading: &str, each: usize, cells: fn(usize, usize) -> String) -> Folder {
    let mut draw = noise(1);
    let truth: Vec<_> = (0..12 * each).map(|_| draw()).collect();
    let mut file = |error: f64| {
        let line = |(row, truth)| format!("{},{}\n", cells(row, row % 12), truth + error * draw());
        format!("{heading},arousal\n{}", truth.iter().enumerate().map(line).collect::<String>())
    };
    Folder::with(&[("t.csv", file(0.0)), ("a.csv", file(0.3)), ("b.csv", file(0.6))])
}

#[test]
fn people_are_the_unit_wherever_their_column_stands() {
    let layouts = [
        people("file,speaker", 5, |row, person| format!("f{row},s{person}")),
        people("speaker,file", 5, |row, person| format!("s{person},f{row}")),
        people("speaker,session_id", 5, |row, person| format!("s{person},{}", row / 12)),
    ];
    let low =
        |folder: &Folder| folder.result("score t.csv a.csv")["measures"]["rmse"]["low"].take();
    for folder in &layouts {
        assert_near(&low(folder), low(&layouts[0]).as_f64().unwrap());
        for command in ["score t.csv a.csv", "compare t.csv a.csv b.csv"] {
            let result = folder.result(command);
            assert_eq!(result["interval_unit"], "person");
            assert_eq!(result["interval_units"], 12);
            assert_eq!(result["used"]["people"], "speaker");
            assert!(folder.text(command).contains("jackknife over 12 people (speaker)"));
        }
    }
    let text = layouts[0].text("score t.csv a.csv --intervals independent");
    assert!(text.contains("over 60 rows") && text.contains("may be too narrow"), "{text}");
}

#[test]
fn subjects_grouped_or_split_by_gender_stay_independent() {
    let folder =
        people("participant,gender", 1, |row, _| format!("p{row},{}", ["f", "m"][row % 2]));
    let [plain, grouped, split] = ["", "--group gender", "--by gender"]
        .map(|option| folder.result(&format!("score t.csv a.csv {option}")));
    for result in [&plain, &grouped, &split] {
        assert_eq!([&result["intervals"], &result["interval_unit"]], ["independent", "person"]);
        assert_eq!(result["measures"]["ccc"]["interval_method"], "jackknife");
        assert_eq!(result["measures"]["mae"]["interval_method"], "student_t");
    }
    assert_near(
        &grouped["measures"]["ccc"]["low"],
        plain["measures"]["ccc"]["low"].as_f64().unwrap(),
    );
    let compared = folder.json("compare t.csv a.csv b.csv --by gender");
    assert_eq!(compared["results"][1]["by"]["value"], "m");
    assert_eq!(compared["results"][1]["interval_units"], 6);
}

#[test]
fn the_output_says_which_columns_were_used() {
    let folder = Folder::with(&[
        ("t.csv", "video,frame,arousal,room\na,1,1,x\na,2,2,x\nb,1,4,y\nb,2,3,y\n"),
        ("p.csv", "video,frame,arousal\nb,2,3\nb,1,5\na,2,2\na,1,0\n"),
        ("one.csv", "arousal\n1\n2\n"),
        ("two.csv", "arousal\n2\n4\n"),
    ]);
    let used = json!({
        "key": ["video", "frame"],
        "paired_in_order": false,
        "groups": ["video"],
        "people": null,
        "left_over": ["room"],
    });
    for command in
        ["score t.csv p.csv", "compare t.csv p.csv p.csv", "agreement t.csv p.csv --subset 1"]
    {
        assert_eq!(folder.result(command)["used"], used);
        let text = folder.text(command);
        assert!(
            text.contains("Joined on video and frame. Grouped by video. Not used: room."),
            "{text}"
        );
    }
    assert!(folder.text("score one.csv two.csv").contains("Rows are paired in order."));
}

#[test]
fn a_long_list_of_unused_columns_is_cut() {
    let names: String = (0..300).map(|feature| format!(",mfcc{feature}")).collect();
    let cells = ",0.5".repeat(300);
    let folder =
        Folder::with(&[("a.csv", format!("truth,prediction{names}\n1,2{cells}\n3,5{cells}\n"))]);
    assert!(folder.text("score a.csv").contains("mfcc6 and others."));
    let used = folder.result("score a.csv")["used"].take();
    assert_eq!((&used["left_over"][99], &used["left_over"][100]), (&json!("mfcc99"), &json!(null)));
}

#[test]
fn other_names_for_people_are_known_or_can_be_given() {
    let cells = |row, _| format!("p{row},{}", ["f", "m"][row % 2]);
    let unit = |name: &str, option: &str| {
        let arguments = format!("score t.csv a.csv --group gender {option}");
        people(&format!("{name},gender"), 1, cells).result(&arguments)["interval_unit"].take()
    };
    for name in [
        "child_id",
        "talker",
        "subjectkey",
        "author",
        "pid",
        "sub",
        "spkr",
        "client",
        "interviewee",
    ] {
        assert_eq!(unit(name, ""), "person", "{name}");
    }
    assert_eq!([unit("id", ""), unit("id", "--person id")], ["person"; 2]);
    // Grouped by anything else, an `id` may as well number one speaker's utterances.
    let (sites, question) = (people("id,site", 1, cells), "may be subjects or a trace");
    sites.refuses("score t.csv a.csv --group site", question);
    people("utterance,sex", 1, cells).refuses("score t.csv a.csv --group sex", question);
    Folder::with(&[("f", "sex,truth,pred\nf,1,2\nm,5,3\nf,4,4\nm,2,1\n")])
        .refuses("score f --group sex", question);
    for (option, unit) in [("--person id", "person"), ("--intervals serial", "stretch")] {
        let result = sites.result(&format!("score t.csv a.csv --group site {option}"));
        assert_eq!(result["interval_unit"], unit);
    }
    assert!(sites.text("score t.csv a.csv").contains("with --person"));
    for option in ["", "--by gender"] {
        let result = people("id,gender", 1, cells).result(&format!("score t.csv a.csv {option}"));
        assert_eq!(result["interval_unit"], "person");
    }
}
