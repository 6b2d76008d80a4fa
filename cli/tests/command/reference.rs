//! The field's layouts, against numpy's and scipy's values.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::common::{assert_measure, columns};

#[test]
#[ignore = "needs ORDEVAL_REFERENCE_DATA"]
fn every_layout_matches() {
    let folder = Path::new(&std::env::var_os("ORDEVAL_REFERENCE_DATA").unwrap()).join("layouts");
    let expected: Value =
        serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    for (arguments, names) in [
        ("score plain.csv", &["arousal"][..]),
        ("score recola-raters.csv", &["arousal"]),
        ("score recola-truth.arff recola-predictions.arff", &["arousal"]),
        ("score avec-truth.csv avec-predictions.csv", &["arousal", "valence"]),
        ("score affwild-truth.txt affwild-predictions.txt --missing -5", &["valence", "arousal"]),
        ("questionnaire erisk-truth.txt erisk-predictions.txt", &["erisk"]),
    ] {
        let output = columns(&[], &[])
            .command(arguments)
            .arg("--json")
            .current_dir(&folder)
            .output()
            .unwrap();
        let found: Value = serde_json::from_slice(&output.stdout).expect(arguments);
        assert_eq!(found["results"].as_array().unwrap().len(), names.len());
        for (index, name) in names.iter().enumerate() {
            for (key, value) in expected[name].as_object().unwrap() {
                match key.as_str() {
                    "n" => assert_eq!(&found["results"][index]["n"], value),
                    _ => assert_measure(&found["results"][index], key, value.as_f64().unwrap()),
                }
            }
        }
    }
}
