//! The saved model: versioned JSON that holds counts, from which loading derives the values.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{Model, Parameters};
use crate::corpus::{read_text, write_text};
use crate::words::Word;

const VERSION: u64 = 1;

/// Read first, so that another version is named as such whatever its other fields are.
#[derive(Deserialize)]
struct Header {
    ss3_model_version: u64,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    ss3_model_version: u64,
    parameters: Parameters,
    categories: Vec<String>,
    counts: BTreeMap<String, Vec<u64>>,
}

impl Model {
    /// Writes the model. The same corpus always gives the same bytes.
    pub fn save(&self, path: &Path) -> Result<()> {
        let row = |start: usize| self.counts[start..][..self.categories.len()].to_vec();
        let saved = Saved {
            ss3_model_version: VERSION,
            parameters: self.parameters,
            categories: self.categories.clone(),
            counts: self.rows.iter().map(|(word, &start)| (word.to_string(), row(start))).collect(),
        };
        write_text(path, &(serde_json::to_string(&saved)? + "\n"))
    }

    /// Reads what [`Self::save`] wrote.
    pub fn load(path: &Path) -> Result<Self> {
        read_text(path)
            .and_then(|json| Self::from_json(&json))
            .with_context(|| format!("cannot load the model {}", path.display()))
    }

    fn from_json(json: &str) -> Result<Self> {
        const FOREIGN: &str = "it is damaged, or was not written by `train`";
        let version = serde_json::from_str::<Header>(json).context(FOREIGN)?.ss3_model_version;
        ensure!(version == VERSION, "it has version {version}, and this program reads {VERSION}");
        let saved: Saved = serde_json::from_str(json).context(FOREIGN)?;
        let (mut rows, mut counts) = (HashMap::default(), Vec::new());
        for (word, row) in saved.counts {
            ensure!(row.len() == saved.categories.len(), "`{word}` needs a count a category");
            rows.insert(Word::new(&word), counts.len());
            counts.extend(row);
        }
        Self::from_counts(saved.parameters, saved.categories, rows, counts)
    }
}
