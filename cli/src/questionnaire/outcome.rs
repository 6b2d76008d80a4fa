//! The scores as text, JSON and CSV.

use anyhow::Result;
use serde_json::{Map, json};

use crate::input::listed;
use crate::output::{self, counted, printable};

/// Each measure's key, and what it compares.
const MEASURES: [(&str, &str); 4] = [
    ("ahr", "same answer"),
    ("acr", "close answer"),
    ("adodl", "close total"),
    ("dchr", "same category"),
];

pub(super) struct Outcome {
    pub files: [String; 2],
    pub subjects: usize,
    /// For each of [`MEASURES`]: the model's, that of random answers, and the best constant's.
    pub scores: [[f64; 3]; 4],
    pub skipped: usize,
    pub duplicates: usize,
    pub without_truth: usize,
    pub skipped_lines: usize,
    /// The columns that were given no job.
    pub unused: Vec<String>,
}

impl Outcome {
    fn rows(&self) -> impl Iterator<Item = ((&str, &str), [f64; 3])> {
        MEASURES.into_iter().zip(self.scores)
    }

    fn remarks(&self) -> Vec<String> {
        let mut remarks =
            output::count_notes(&[(self.skipped_lines, "Skipped", "line", "of other text")]);
        remarks.extend(
            (!self.unused.is_empty()).then(|| format!("Not used: {}.", listed(&self.unused))),
        );
        remarks
    }

    pub fn json(&self) -> String {
        let measures = self.rows().map(|((key, _), [value, random, chance])| {
            (key.to_owned(), json!({"value": value, "random": random, "chance": chance}))
        });
        let result = json!({
            "truth": self.files[0],
            "prediction": self.files[1],
            "n": self.subjects,
            "measures": measures.collect::<Map<_, _>>(),
            "counts": {"skipped": self.skipped, "duplicates": self.duplicates, "without_truth": self.without_truth},
            "remarks": self.remarks(),
        });
        format!("{:#}\n", json!({"schema": 1, "results": [result]}))
    }

    pub fn csv(&self) -> Result<Vec<u8>> {
        let heading =
            ["measure", "n", "value", "random", "chance", "skipped", "duplicates", "without_truth"];
        let rows = self.rows().map(|((key, _), scores)| {
            let counts =
                [self.skipped, self.duplicates, self.without_truth].map(|count| count.to_string());
            [
                &[key.into(), self.subjects.to_string()][..],
                &scores.map(|score| score.to_string()),
                &counts,
            ]
            .concat()
        });
        output::csv_text([heading.map(String::from).into()].into_iter().chain(rows))
    }

    pub fn text(&self) -> String {
        let mut rows = vec![["", "model", "random", "best constant"].map(String::from).to_vec()];
        let mut beaten = Vec::new();
        for ((key, meaning), scores) in self.rows() {
            let name = format!("{:5}  {meaning}", key.to_uppercase());
            rows.push(
                [name]
                    .into_iter()
                    .chain(scores.map(|score| format!("{:.2}%", 100.0 * score)))
                    .collect(),
            );
            beaten.extend((scores[0] <= scores[2] + 1e-12).then(|| key.to_uppercase()));
        }
        let title = format!("{}: {}", printable(&self.files[1]), counted(self.subjects, "subject"));
        let mut text = format!("{title}\n\n{}", output::aligned(&rows));
        let counts = [
            (self.skipped, "Skipped", "subject", "with an unknown answer or no prediction"),
            (self.duplicates, "Skipped", "line", "with a repeated subject"),
            (self.without_truth, "Ignored", "prediction", "with no truth"),
        ];
        let mut notes = output::count_notes(&counts);
        notes.extend(self.remarks());
        if !beaten.is_empty() {
            notes.insert(
                0,
                format!(
                    "No better than giving everyone the same answers, by {}.",
                    beaten.join(", ")
                ),
            );
        }
        text += &output::notes(&notes);
        text
    }
}
