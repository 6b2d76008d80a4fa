//! The SS3 text classifier, on single words, with addition as its summary operator.

mod file;
mod value;

use anyhow::{Result, bail, ensure};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::corpus::Category;
use crate::words::{self, Word};

/// SS3's hyperparameters. The default is the paper's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameters {
    /// Smoothness: the power of a word's relative frequency.
    pub sigma: f64,
    /// Significance: how far a word must stand out in a category.
    pub lambda: f64,
    /// Sanction: the penalty for standing out in other categories too.
    pub rho: f64,
}

impl Default for Parameters {
    fn default() -> Self {
        Self { sigma: 0.455, lambda: 1.0, rho: 1.0 }
    }
}

/// A trained classifier.
#[derive(Debug)]
pub struct Model {
    parameters: Parameters,
    categories: Vec<String>,
    /// Where each word's row starts in `counts` and `values`. A row has a cell for each category.
    rows: HashMap<Word, usize>,
    counts: Vec<u64>,
    values: Vec<f64>,
}

impl Model {
    /// Learns from two or more categories, each with some words.
    pub fn train(corpus: &[Category], parameters: Parameters) -> Result<Self> {
        let (mut rows, mut counts) = (HashMap::default(), Vec::new());
        for (column, category) in corpus.iter().enumerate() {
            for text in &category.texts {
                words::for_each(text, |word| match rows.get(word) {
                    Some(row) => counts[row + column] += 1,
                    None => {
                        rows.insert(word.clone(), counts.len());
                        counts.extend((0..corpus.len()).map(|cell| u64::from(cell == column)));
                    }
                });
            }
        }
        let categories = corpus.iter().map(|category| category.name.clone()).collect();
        Self::from_counts(parameters, categories, rows, counts)
    }

    fn from_counts(
        parameters: Parameters,
        categories: Vec<String>,
        rows: HashMap<Word, usize>,
        counts: Vec<u64>,
    ) -> Result<Self> {
        let Parameters { sigma, lambda, rho } = parameters;
        ensure!(
            [sigma, lambda, rho].iter().all(|value| value.is_finite() && *value > 0.0),
            "sigma, lambda and rho must be above 0, but are {sigma}, {lambda} and {rho}"
        );
        match &categories[..] {
            [] => bail!("the corpus is empty: it needs a folder of .txt files for each category"),
            [only] => bail!("`{only}` is the only category: SS3 needs two or more to compare"),
            _ => {}
        }
        let width = categories.len();
        let mut highest = Vec::new();
        for (column, name) in categories.iter().enumerate() {
            let most = counts.chunks(width).map(|row| row[column]).max().unwrap_or(0);
            ensure!(most > 1, "category `{name}` has too little text: no word occurs twice");
            highest.push(most);
        }
        let values = value::global_values(&counts, &highest, parameters);
        Ok(Self { parameters, categories, rows, counts, values })
    }

    /// The categories, in the order of every confidence vector.
    pub fn categories(&self) -> &[String] {
        &self.categories
    }

    /// The number of different words seen in training.
    pub fn vocabulary(&self) -> usize {
        self.rows.len()
    }

    /// Adds a post's evidence to a subject's confidence vector, which has a cell a category.
    pub fn update(&self, confidence: &mut [f64], post: &str) {
        assert_eq!(confidence.len(), self.categories.len());
        // With the usual two categories, the sums stay in registers.
        match <&mut [f64; 2]>::try_from(&mut *confidence) {
            Ok(pair) => {
                let mut sums = *pair;
                self.add(&mut sums, post);
                *pair = sums;
            }
            Err(_) => self.add(confidence, post),
        }
    }

    #[inline]
    fn add(&self, sums: &mut (impl AsMut<[f64]> + ?Sized), post: &str) {
        words::for_each(post, |word| {
            if let Some(&row) = self.rows.get(word) {
                let sums = sums.as_mut();
                let values = &self.values[row..][..sums.len()];
                sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
            }
        });
    }

    /// The confidence vector of a whole history: the paper's equation 1.
    pub fn classify(&self, posts: &[impl AsRef<str>]) -> Vec<f64> {
        let mut confidence = vec![0.0; self.categories.len()];
        posts.iter().for_each(|post| self.update(&mut confidence, post.as_ref()));
        confidence
    }

    /// The words that add to the confidence in the category at `column`, the weightiest first.
    pub fn evidence(&self, posts: &[impl AsRef<str>], column: usize) -> Vec<Evidence> {
        assert!(column < self.categories.len());
        let mut uses = HashMap::<Word, u64>::default();
        for post in posts {
            words::for_each(post.as_ref(), |word| *uses.entry(word.clone()).or_default() += 1);
        }
        let known = uses.into_iter().filter_map(|(word, uses)| {
            let weight = self.values[self.rows.get(&word)? + column] * uses as f64;
            (weight > 0.0).then(|| Evidence { word: word.to_string(), uses, weight })
        });
        let mut evidence: Vec<_> = known.collect();
        evidence.sort_by(|a, b| b.weight.total_cmp(&a.weight).then_with(|| a.word.cmp(&b.word)));
        evidence
    }
}

/// One word's part in a result.
#[derive(Debug, PartialEq)]
pub struct Evidence {
    /// The word, in lower case.
    pub word: String,
    /// How often the subject used it.
    pub uses: u64,
    /// What those uses add to the category's confidence.
    pub weight: f64,
}
