//! What a column's name says about its job.

const TRUTH: &[&str] = &[
    "truth",
    "true",
    "gold",
    "goldstandard",
    "groundtruth",
    "gt",
    "label",
    "labels",
    "target",
    "actual",
    "reference",
    "observed",
    "ytrue",
];
const PREDICTION: &[&str] = &[
    "prediction",
    "predictions",
    "predicted",
    "pred",
    "preds",
    "output",
    "estimate",
    "ypred",
    "yhat",
    "hat",
];
/// Words that go with either of the above, and add nothing.
const FILLER: &[&str] = &["y", "ground", "standard"];
const TIME: &[&str] = &[
    "time",
    "timestamp",
    "frametime",
    "frame",
    "frameid",
    "frameindex",
    "framenumber",
    "t",
    "second",
    "seconds",
    "ms",
    "times",
    "timesec",
    "timeseconds",
    "timems",
    "timestampms",
    "step",
    "date",
    "datetime",
];
const PERSON: &[&str] = &["subject", "subj", "participant", "patient", "person", "user"];
const IDENTIFIER: &[&str] = &[
    "id",
    "pid",
    "sid",
    "uid",
    "key",
    "name",
    "instance",
    "recording",
    "file",
    "video",
    "clip",
    "session",
    "speaker",
    "utterance",
    "segment",
    "sequence",
    "device",
    "group",
    "image",
];

/// What the field rates, which never identifies a row.
const SCORE: &[&str] =
    &["arousal", "valence", "dominance", "liking", "sentiment", "phq", "bdi", "score", "rating"];

const SUMMARY: &[&str] = &[
    "total",
    "totals",
    "grand total",
    "sum",
    "mean",
    "average",
    "avg",
    "overall",
    "median",
    "std",
    "stdev",
    "sd",
];

/// A column's job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Truth,
    Prediction,
    Time,
    Identifier,
    /// The row numbers that pandas and R write.
    Index,
    Unknown,
}

fn words(name: &str) -> Vec<String> {
    let words = name.split(|character: char| !character.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// A name without case, spaces or punctuation.
pub(super) fn folded(name: &str) -> String {
    words(name).concat()
}

/// What a column measures: `arousal` for `Arousal`, `arousal_true` and `predicted arousal`.
pub(super) fn stem(name: &str) -> String {
    let is_role = |word: &str| [TRUTH, PREDICTION, FILLER].iter().any(|list| list.contains(&word));
    words(name).into_iter().filter(|word| !is_role(word)).collect()
}

/// Whether a name is one of `nouns`, alone or as in `video_id` and `filename`.
fn is_one_of(name: &str, nouns: &[&str]) -> bool {
    let name = folded(name);
    let mut endings = nouns.iter().filter_map(|noun| name.strip_prefix(noun));
    endings.any(|ending| matches!(ending, "" | "id" | "name" | "no" | "nr" | "num" | "number"))
}

/// Whether a row with this label sums up the others. A spreadsheet's may have no label.
#[inline]
pub(super) fn is_summary(label: &[u8]) -> bool {
    let label = label.strip_suffix(b":").unwrap_or(label);
    label.first().is_none_or(|first| {
        first.is_ascii_alphabetic()
            && SUMMARY.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(label))
    })
}

/// Whether a column of times counts frames.
pub(super) fn counts_frames(name: &str) -> bool {
    let name = folded(name);
    name == "step" || (name.starts_with("frame") && name != "frametime")
}

pub(super) fn is_score(name: &str) -> bool {
    words(name).iter().any(|word| SCORE.contains(&word.trim_end_matches(char::is_numeric)))
}

pub(super) fn is_person(name: &str) -> bool {
    is_one_of(name, PERSON)
}

pub(super) fn role(name: &str) -> Role {
    let (words, whole) = (words(name), folded(name));
    let has =
        |list: &[&str]| list.contains(&&*whole) || words.iter().any(|word| list.contains(&&**word));
    if name.is_empty() || matches!(&*whole, "unnamed0" | "index") {
        Role::Index
    } else if TIME.contains(&&*whole) {
        Role::Time
    } else if is_person(name)
        || is_one_of(name, IDENTIFIER)
        || words.last().is_some_and(|word| word == "id")
    {
        Role::Identifier
    } else if has(PREDICTION) {
        Role::Prediction
    } else if has(TRUTH) {
        Role::Truth
    } else {
        Role::Unknown
    }
}
