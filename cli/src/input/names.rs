//! What a column's name says about its job. Nothing else does, but an option.

const TRUTH: &str = "truth true gold goldstandard groundtruth gt label labels target targets \
    actual reference observed ytrue";
const PREDICTION: &str = "prediction predictions predicted predict pred preds output outputs \
    estimate estimated ypred yhat hat";
/// Words that go with either of the above, and add nothing.
const FILLER: &str = "y ground standard";

const SECONDS: &str = "time timestamp frametime t second seconds times timesec timeseconds date \
    datetime start starttime onset";
const MILLISECONDS: &str = "ms timems timestampms";
const FRAMES: &str = "frame frameid frameindex frameidx framenumber step";
const END: &str = "end endtime offset stop";

/// Those that are surest to be who was rated come first.
const PERSON: &str = "participant subject subj patient person respondent speaker spk user actor \
    subjectkey talker child author spkr sub pid ppt client interviewee student";
const THING: &str = "id sid uid key name instance recording file path wav audio video clip \
    session utterance utt segment sequence device group image";
/// As in `video_id` and `filename`.
const ENDING: &str = "id name no nr num number code path location";

/// What the field rates.
const DIMENSION: &str = "arousal valence dominance liking sentiment anger disgust fear happiness \
    joy sadness surprise anxiety phq bdi hamd hdrs madrs cesd ces epds gad qids ymrs dass";
const SCORE: &str = "score rating total severity intensity depression stress engagement contempt \
    openness conscientiousness extraversion agreeableness neuroticism";
/// What files note about a sample, beside its scores.
const ASIDE: &str =
    "duration length age count tokens words frames fold weight confidence binary flag";
/// A column that says what each row of a long table measures.
pub(super) const MEASURE: &str = "dimension affectdimension dim variable measure trait attribute \
    scale outcome instrument questionnaire";
/// One that may, even if it holds numbers.
pub(super) const TASK: &str = "task item question emotion affect metric";
/// A column that says when a person was measured again.
pub(super) const OCCASION: &str = "visit wave timepoint year month week day trial";
/// A column that sorts people.
pub(super) const TRAIT: &str = "gender sex age ethnicity language lang country culture diagnosis";
const SUMMARY: &str = "total totals grandtotal subtotal sum mean average avg overall median std stdev sd \
    all summary alle gesamt ergebnis gesamtergebnis summe mittelwert moyenne somme promedio 合计 总计 平均";

const STATISTIC: &str =
    "n count min max minimum maximum range var variance se sem iqr q1 q2 q3 25% 50% 75%";

/// Which of a pair a column holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Side {
    Truth,
    Prediction,
}

/// What a column of times counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unit {
    Seconds,
    Milliseconds,
    Frames,
}

/// A column's job.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Identifier,
    Time(Unit),
    /// The end of a segment.
    End,
    /// The row numbers that pandas and R write.
    Index,
    /// The name has a word for one side. It counts if it is all the name, or has a partner.
    Value(Side),
    Unknown,
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|other| other == word)
}

/// A name's words in lower case, split at punctuation, capitals and digits.
fn words(name: &str) -> Vec<String> {
    let (mut words, mut last) = (Vec::<String>::new(), ' ');
    for character in name.chars() {
        let goes_on = last.is_alphanumeric()
            && last.is_numeric() == character.is_numeric()
            && !(last.is_lowercase() && character.is_uppercase());
        match words.last_mut() {
            _ if !character.is_alphanumeric() => {}
            Some(word) if goes_on => word.extend(character.to_lowercase()),
            _ => words.push(character.to_lowercase().collect()),
        }
        last = character;
    }
    words
}

/// A name without case, spaces or punctuation.
pub fn folded(name: &str) -> String {
    name.chars().filter(|at| at.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// What a column measures: `arousal` for `Arousal`, `arousal_true` and `predicted arousal`.
pub fn stem(name: &str) -> String {
    let is_role = |word: &str| [TRUTH, PREDICTION, FILLER].iter().any(|list| is_in(list, word));
    words(name).into_iter().filter(|word| !is_role(word)).collect()
}

/// The place in `nouns` of the one that a name is, alone or with an [`ENDING`].
fn place_among(nouns: &str, name: &str) -> Option<usize> {
    let name = folded(name);
    let is_ending = |ending: &str| ending.is_empty() || is_in(ENDING, ending);
    nouns.split(' ').position(|noun| name.strip_prefix(noun).is_some_and(is_ending))
}

/// If a column names people, how surely: the lowest is the surest.
pub fn person_rank(name: &str) -> Option<usize> {
    place_among(PERSON, name)
}

/// Whether two identifiers name one thing, as `Participant_ID` and `participant` do.
pub(super) fn name_one_thing(first: &str, second: &str) -> bool {
    [PERSON, THING].iter().any(|nouns| {
        place_among(nouns, first).is_some_and(|noun| place_among(nouns, second) == Some(noun))
    })
}

pub(super) fn role(name: &str) -> Role {
    let (words, whole) = (words(name), folded(name));
    let has = |list: &str| words.iter().any(|word| is_in(list, word));
    let units =
        [(SECONDS, Unit::Seconds), (MILLISECONDS, Unit::Milliseconds), (FRAMES, Unit::Frames)];
    if name.is_empty() || matches!(whole.trim_end_matches(char::is_numeric), "index" | "unnamed") {
        Role::Index
    } else if let Some(&(_, unit)) = units.iter().find(|(list, _)| is_in(list, &whole)) {
        Role::Time(unit)
    } else if is_in(END, &whole) {
        Role::End
    } else if person_rank(name).or(place_among(THING, name)).is_some()
        || words.last().is_some_and(|word| word == "id")
    {
        Role::Identifier
    } else if has(PREDICTION) {
        Role::Value(Side::Prediction)
    } else if has(TRUTH) {
        Role::Value(Side::Truth)
    } else {
        Role::Unknown
    }
}

/// Whether a column's name marks it as one that tells rows apart.
pub fn is_identifier(name: &str) -> bool {
    role(name) == Role::Identifier
}

/// The side that a name hints at. That is enough to stop a run, but not to choose.
pub(super) fn hinted_side(name: &str) -> Option<Side> {
    let name = folded(name);
    let starts = |list: &str| list.split(' ').any(|start| name.starts_with(start));
    let ends = |list: &str| list.split(' ').any(|end| name.ends_with(end));
    if starts("pred model system llm") || ends("pred prediction predictions") {
        return Some(Side::Prediction);
    }
    let list = "true truth gold gt human";
    (starts(list) || ends(list)).then_some(Side::Truth)
}

/// What the field rates, if the name has a word for it.
pub(super) fn dimension(name: &str) -> Option<String> {
    words(name).into_iter().find(|word| is_in(DIMENSION, word))
}

/// Whether a name says that its column is a score, and so is no key.
pub(super) fn is_score(name: &str) -> bool {
    words(name).iter().any(|word| is_in(DIMENSION, word) || is_in(SCORE, word))
}

/// Whether it says that its column only describes a sample, as `total_duration` does.
pub(super) fn is_aside(name: &str) -> bool {
    words(name).iter().any(|word| is_in(ASIDE, word))
}

/// Whether a name is one of these nouns.
pub(super) fn is_among(nouns: &str, name: &str) -> bool {
    place_among(nouns, name).is_some()
}

/// Whether a caption is one of these words, whatever its case, spaces and colons.
fn is_caption(list: &str, caption: &[u8]) -> bool {
    let letters =
        || caption.iter().filter(|byte| !b" :".contains(byte)).map(u8::to_ascii_lowercase);
    caption.len() < 16 && list.split(' ').any(|word| letters().eq(word.bytes()))
}

/// Whether a caption is in a list, alone or as a spreadsheet puts it after a group: `A Total`.
fn ends_as(list: &str, caption: &[u8]) -> bool {
    let last = caption.rsplit(|&byte| byte == b' ').next().unwrap_or_default();
    let is_word = last.len() > 2 && last[0].is_ascii_uppercase();
    is_caption(list, caption) || (is_word && is_caption(list, last))
}

/// Whether a row with this caption sums up the others, as `Mean` and `Total 2` do.
pub(super) fn is_summary(caption: &[u8]) -> bool {
    let mut words = caption.splitn(2, |&byte| byte == b' ');
    ends_as(SUMMARY, caption) || words.any(|word| is_caption("total subtotal", word))
}

/// Whether it may, though it could also be a name.
pub(super) fn is_statistic(caption: &[u8]) -> bool {
    ends_as(STATISTIC, caption)
}

/// Whether a caption that is not numbered says that its row sums up others.
pub fn names_a_summary(caption: &[u8]) -> bool {
    is_summary(caption) || is_statistic(caption)
}

/// A file's name without a word for its side at either end: `anger` for `anger-gold`.
pub(super) fn without_side(name: &str) -> &str {
    let is_side = |word: &str| matches!(role(word), Role::Value(_)) && stem(word).is_empty();
    let marks = ['-', '_', '.', ' '];
    let name = name.rsplit_once(marks).filter(|(_, end)| is_side(end)).map_or(name, |at| at.0);
    name.split_once(marks).filter(|(start, _)| is_side(start)).map_or(name, |at| at.1)
}
