//! What a study reports: gaps between subgroups, a baseline, one file of systems, and tables.

use serde_json::{Value, json};

use crate::common::{Folder, assert_near, noise};
use crate::compare::{study, three_systems};

/// 40 speakers in each of `languages`, each with that size of error.
fn speakers(languages: &[(&str, f64)], are_shared: bool) -> Folder {
    let (mut draw, mut file) = (noise(1), String::from("speaker,language,truth,prediction\n"));
    for speaker in 0..40 {
        let (truth, error) = (draw(), draw());
        for (language, size) in languages {
            let (own, prediction) = (if are_shared { "" } else { language }, truth + size * error);
            file += &format!("{own}{speaker},{language},{truth},{}\n", prediction + 0.02 * draw());
        }
    }
    Folder::with(&[("a.csv", file)])
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_gap_between_different_people_joins_their_intervals() {
    let folder = speakers(&[("de", 0.3), ("en", 0.9)], false);
    let all = folder.json("score a.csv --by language");
    let gap = &all["gaps"][0]["pairs"][2];
    assert_eq!(
        [&gap["first"], &gap["second"], &gap["measure"], &gap["better"]],
        ["de", "en", "rmse", "de"]
    );
    let [de, en] = [0, 1].map(|place| {
        ["low", "value", "high"].map(|key| number(&all["results"][place]["measures"]["rmse"][key]))
    });
    assert_near(&gap["difference"]["value"], de[1] - en[1]);
    // Forty people each get a little more room than their own intervals have.
    let [low, high] = ["low", "high"].map(|end| number(&gap["difference"][end]) - (de[1] - en[1]));
    assert!((1.0..1.05).contains(&(-low / (de[1] - de[0]).hypot(en[2] - en[1]))));
    assert!((1.0..1.05).contains(&(high / (de[2] - de[1]).hypot(en[1] - en[0]))));
    let text = folder.text("score a.csv --by language --report r.html");
    assert!(
        text.contains("different people in each subgroup. Holm p allows for 3 tests."),
        "{text}"
    );
    let page = std::fs::read_to_string(folder.path().join("r.html")).unwrap();
    assert!(page.contains("CCC of each subgroup") && page.contains(">de - en</th>"));
    let csv = folder.text("score a.csv --by language --csv");
    let end = format!(",de,en,{:?},{:?}\n", number(&gap["p"]), number(&gap["p_holm"]));
    assert!(csv.contains(",reason,by,against,p,p_holm\n") && csv.ends_with(&end), "{csv}");
    assert!(
        folder.json("score a.csv --by language --intervals off")["gaps"][0]["pairs"][0]["p"]
            .is_null()
    );
}

#[test]
fn the_same_people_show_a_gap_that_different_people_would_not() {
    let [apart, shared] = [false, true].map(|are_shared| {
        let folder = speakers(&[("de", 0.6), ("en", 0.78)], are_shared);
        folder.json("score a.csv --by language")["gaps"][0]["pairs"][2].take()
    });
    assert_eq!(apart["difference"]["value"], shared["difference"]["value"]);
    assert!(number(&shared["p"]) < 0.5 * number(&apart["p"]), "{shared} {apart}");
}

#[test]
fn many_subgroups_show_the_clearest_gaps_or_say_that_there_are_too_many() {
    let names: Vec<_> = (0..65).map(|number| format!("l{number}")).collect();
    let languages: Vec<_> = names.iter().map(|name| (name.as_str(), 0.5)).collect();
    let text = |count| speakers(&languages[..count], true).text("score a.csv --by language");
    assert!(text(6).contains("the 10 clearest of 15 pairs"));
    assert!(text(65).contains("No gaps are tested among more than 64 subgroups."));
}

#[test]
fn only_the_pairs_with_a_baseline_are_tested_and_corrected_for() {
    let (folder, line) = (three_systems(), "compare truth.csv noisy.csv good.csv shifted.csv");
    let (all, own) = (folder.result(line), folder.result(&format!("{line} --baseline noisy")));
    assert_eq!(own, folder.result(&format!("{line} --baseline noisy.csv")));
    assert_eq!((&all["baseline"], &own["baseline"]), (&json!(null), &json!("noisy")));
    let [good, shifted] = &own["pairs"].as_array().unwrap()[..] else { panic!("{own}") };
    assert_eq!([&good["first"], &good["second"], &good["better"]], ["good", "noisy", "good"]);
    assert_eq!(
        [&shifted["first"], &shifted["second"], &shifted["better"]],
        ["shifted", "noisy", "noisy"]
    );
    assert_near(&shifted["difference"]["high"], -number(&all["pairs"][2]["difference"]["low"]));
    let least = |key: &str| number(&good[key]).min(number(&shifted[key]));
    assert_eq!(least("p_holm"), 2.0 * least("p"));
    folder
        .refuses(&format!("{line} --baseline svm"), "not among the systems: noisy, good, shifted");
}

/// A file with these columns after `participant`, each a noisier copy of the first.
fn wide(heading: &str) -> String {
    let (mut draw, mut file) = (noise(3), format!("participant,{heading}\n"));
    for row in 0..30 {
        let truth = draw();
        let values =
            (0..).zip(heading.split(',')).map(|(at, _)| truth + 0.2 * f64::from(at) * draw());
        file += &format!("p{row},{}\n", Vec::from_iter(values.map(|at| at.to_string())).join(","));
    }
    file
}

#[test]
fn one_file_compares_as_a_file_for_each_system_would_and_skips_a_row_for_all() {
    let file = wide("truth,svm,lstm") + "p30,0.5,0.4,\n";
    let column = |at: usize| {
        let rows = file.lines().skip(1).map(|line| Vec::from_iter(line.split(',')));
        let rows: String = rows.map(|row| format!("{},{}\n", row[0], row[at])).collect();
        format!("participant,score\n{rows}")
    };
    let files = [("t.csv", column(1)), ("svm.csv", column(2)), ("lstm.csv", column(3))];
    let folder = Folder::with(&[&files[..], &[("a.csv", file.clone())]].concat());
    folder.refuses("compare a.csv", "'lstm' is not a number");
    let [one, several] = ["a.csv", "t.csv svm.csv lstm.csv"]
        .map(|files| folder.result(&format!("compare {files} --skip-bad")));
    assert_eq!((&one["n"], &one["pairs"]), (&json!(30), &several["pairs"]));
}

#[test]
fn names_and_options_choose_the_systems_of_one_file() {
    for (heading, options, truths, systems) in [
        ("truth,svm,lstm,age,gender", "", 1, ["svm", "lstm"]),
        ("phq8,svm,prediction", "", 1, ["svm", "prediction"]),
        ("label,pred_svm,pred_rf,snr", "", 1, ["pred_svm", "pred_rf"]),
        ("arousal,valence,svm,lstm", "--truth arousal", 1, ["svm", "lstm"]),
        ("y,a,b,c", "--truth y --prediction a --prediction c", 1, ["a", "c"]),
        ("arousal,valence,svm_arousal,svm_valence,Valence.w2v,Arousal.w2v", "", 2, ["svm", "w2v"]),
    ] {
        let all =
            Folder::with(&[("a.csv", wide(heading))]).json(&format!("compare a.csv {options}"));
        let results = all["results"].as_array().unwrap();
        assert_eq!(results.len(), truths, "{heading}");
        for result in results {
            let found = result["systems"].as_array().unwrap();
            assert_eq!(Vec::from_iter(found.iter().map(|own| own["name"].clone())), systems);
            let holds_truth = |own: &Value| {
                let column = own["prediction"].as_str().unwrap().to_lowercase();
                column.contains(result["truth"].as_str().unwrap())
            };
            assert!(truths == 1 || found.iter().all(holds_truth), "{result}");
        }
    }
    for (heading, expected) in [
        ("a,b,c", "cannot tell which column is the truth"),
        ("truth,prediction", "2 to 64 systems, and found 1"),
        ("arousal,valence,svm,lstm", "and found 0"),
        ("arousal,valence,a_arousal,a_valence,b_arousal", "'b' has no column for 'valence'"),
    ] {
        Folder::with(&[("a.csv", wide(heading))]).refuses("compare a.csv", expected);
    }
}

#[test]
fn a_table_has_a_row_for_each_system_and_a_column_for_each_dimension() {
    let heading = "arousal,valence,svm_arousal,rnn_valence,svm_valence,rnn_arousal";
    let folder = Folder::with(&[("a.csv", wide(heading))]);
    let line = "compare a.csv --measure rmse --baseline rnn";
    let (all, text) = (folder.json(line), folder.text(&format!("{line} --markdown")));
    let rows: Vec<Vec<_>> =
        text.lines().map(|line| line.split('|').map(str::trim).collect()).collect();
    assert_eq!(rows[0], ["", "System", "arousal RMSE", "valence RMSE", ""]);
    assert_eq!([rows[2][1], rows[3][1]], ["svm", "rnn"]);
    let best = &all["results"][0]["systems"][0]["measures"]["rmse"];
    let [value, low, high] = ["value", "low", "high"].map(|key| number(&best[key]));
    assert_eq!(rows[2][2], format!("**{value:.3}**† ({low:.3}, {high:.3})"));
    assert!(rows[3][3].starts_with("**") && !rows[3][2].contains(['*', '†']), "{text}");
}

#[test]
fn names_in_tables_stay_text() {
    let names = ["[a_b&c%$#{~^}.csv", "*<b>|\\x--'`@www.y.csv"];
    let folder = study(4, 10, &names.map(|name| (name, (|truth, noise| truth + noise) as _)));
    let text = |form| folder.text(&format!("compare truth.csv {} {form}", names.join(" ")));
    let (markdown, latex) = (text("--markdown"), text("--latex"));
    for (text, expected) in [
        (&markdown, r"| \[a\_b\&c%\$\#\{\~\^\} "),
        (&markdown, r"| \*\<b\>\|\\x--'\`<!---->@www\.y "),
        (&latex, r"{[}a\_b\&c\%\$\#\{\textasciitilde{}\textasciicircum{}\} "),
        (
            &latex,
            r"{*}\textless{}b\textgreater{}\textbar{}\textbackslash{}x-{}-\textquotesingle{}\textasciigrave{}@",
        ),
    ] {
        assert!(text.contains(expected), "{expected} is not in {text}");
    }
}

#[test]
fn a_note_on_several_systems_comes_once_and_the_report_shortens_its_names() {
    let rows = (0..20).map(|row| format!("p{row},{row},{row},3,4\n"));
    let file = format!("participant,truth,run_a,run_b,run_c\n{}", String::from_iter(rows));
    let folder = Folder::with(&[("a.csv", file)]);
    let text = folder.text("compare a.csv --report r.html");
    assert!(text.contains("  run_b, run_c: No better than a constant"), "{text}");
    let page = std::fs::read_to_string(folder.path().join("r.html")).unwrap();
    assert!(page.contains(">b, c: No better than a constant"));
}
