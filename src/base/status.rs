//! The one numbered list of outcomes, shared by Rust and C.

use core::ffi::CStr;
use core::fmt;

use zerocopy::TryFromBytes;

/// A value, or the [`Status`] that says why there is none.
pub type Result<T> = core::result::Result<T, Status>;

/// The outcome of a call. The numbers never change.
///
/// 1 and 2 are notices: the call took effect. From 10 up, the call changed no measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, TryFromBytes)]
#[repr(i32)]
#[non_exhaustive]
pub enum Status {
    /// Success.
    Ok = 0,
    /// Notice: a prediction lay too far off the scale, and counts as lying at the limit.
    WildPrediction = 1,
    /// Notice: a batch held bad samples, which were counted. The good ones were taken.
    SomeRefused = 2,

    /// The truth is NaN.
    TruthNan = 10,
    /// The truth is infinite.
    TruthInfinite = 11,
    /// The truth is outside the scale, or between two levels of an ordinal one.
    TruthOffScale = 12,
    /// The prediction is NaN.
    PredictionNan = 13,
    /// The prediction is infinite.
    PredictionInfinite = 14,
    /// There is no room for more samples.
    Full = 15,

    /// A pointer is null.
    NullPointer = 20,
    /// A pointer is not aligned for its type. An evaluator's memory needs 8 bytes.
    Misaligned = 21,
    /// A buffer is too short.
    ShortBuffer = 22,
    /// The config breaks a limit, or sets an unknown flag or a reserved field.
    InvalidConfig = 23,
    /// The memory has not been initialised.
    NotInitialised = 24,
    /// The two sides of a merge have different scales.
    UnlikeScales = 25,
    /// Two arguments share memory, as in a merge of an evaluator with itself.
    Overlap = 26,
    /// Nothing merges into a window.
    MergeIntoWindow = 27,
    /// Truth and predictions differ in length.
    UnequalLengths = 28,
    /// A length, stride, option or confidence level is outside its range.
    InvalidArgument = 29,
    /// The config leaves out the state that the call needs.
    NotKept = 30,
    /// This build of the library leaves out the feature that the config asks for.
    NotBuilt = 31,
    /// A level lies outside the scale.
    LevelOffScale = 32,
    /// The bands do not cover the scale, in rising order, each starting on a level.
    InvalidBands = 33,
    /// k is zero, or larger than the number of samples.
    InvalidK = 34,
    /// The weights are not one finite, non-negative number for each pair of classes.
    InvalidWeights = 35,
    /// An answer is not one that its question takes.
    UnknownAnswer = 36,
    /// The number of answers is not the number of questions.
    WrongAnswerCount = 37,

    /// Undefined: there are no samples.
    NoSamples = 50,
    /// Undefined: the measure needs more samples.
    TooFewSamples = 51,
    /// Undefined: the truth does not vary.
    ConstantTruth = 52,
    /// Undefined: the prediction does not vary.
    ConstantPrediction = 53,
    /// Undefined: no sample falls in the class.
    EmptyClass = 54,
    /// Undefined: a constant already scores perfectly, so nothing can beat chance.
    ChanceIsPerfect = 55,
    /// Undefined: the samples depend on each other too much for an honest interval.
    TooFewEffectiveSamples = 56,
    /// Undefined: no pair of samples differs in both truth and prediction level.
    NoOrderedPairs = 57,
    /// Undefined: the bins hide too much of the order for an estimate within about 0.05.
    BinsTooCoarse = 60,
    /// The result is too large for a double, or too small to tell from zero.
    Unrepresentable = 58,

    /// The bytes are not one whole snapshot: they are cut short, too long, or fail their CRC.
    SnapshotDamaged = 70,
    /// The snapshot is intact, but in a newer format than this release reads.
    SnapshotTooNew = 71,
    /// The snapshot's scale, window or flags are not the evaluator's.
    SnapshotUnlikeConfig = 72,
    /// The snapshot passes its CRC, but no samples could have given its content.
    SnapshotInconsistent = 73,
    /// The evaluator changed between two chunks of a snapshot.
    ChangedWhileSaving = 74,
    /// A label's name is malformed, reserved or repeated, or two instances have the same labels.
    InvalidLabel = 75,

    /// No call gives this: a monitor counts a step back of its clock, and carries on.
    ClockSteppedBack = 80,
    /// No prediction lies near enough to the label.
    UnmatchedLabel = 81,
    /// The prediction or the interval has a label already.
    DuplicateLabel = 82,
    /// The label is for a time that the monitor no longer holds.
    ExpiredLabel = 83,
    /// Too little of the label's interval holds predictions.
    LowCoverage = 84,
    /// The queue of events is empty.
    NoEvent = 85,
    /// The rule cannot judge: the truth varies less than it asks for.
    FlatTruth = 86,
    /// A field of the rule is out of range, or it asks for more samples than the window holds.
    InvalidRule = 87,
    /// The monitor has no room for more rules.
    TooManyRules = 88,
    /// No healthy reference has been given.
    NoReference = 89,
    /// The rule cannot judge yet: it is still learning what is normal.
    StillLearning = 90,
}

impl Status {
    /// The status with this number, if there is one.
    pub fn from_code(code: i32) -> Option<Self> {
        zerocopy::try_transmute!(code).ok()
    }

    /// A short phrase for people to read.
    ///
    /// ```
    /// assert_eq!(ordeval::Status::TruthNan.name(), c"truth is NaN");
    /// ```
    pub const fn name(self) -> &'static CStr {
        match self {
            Self::Ok => c"ok",
            Self::WildPrediction => c"wild prediction, counted at the limit",
            Self::SomeRefused => c"some samples were refused",
            Self::TruthNan => c"truth is NaN",
            Self::TruthInfinite => c"truth is infinite",
            Self::TruthOffScale => c"truth is off its scale",
            Self::PredictionNan => c"prediction is NaN",
            Self::PredictionInfinite => c"prediction is infinite",
            Self::Full => c"full",
            Self::NullPointer => c"null pointer",
            Self::Misaligned => c"misaligned pointer",
            Self::ShortBuffer => c"buffer is too short",
            Self::InvalidConfig => c"invalid config",
            Self::NotInitialised => c"not initialised",
            Self::UnlikeScales => c"scales differ",
            Self::Overlap => c"arguments overlap",
            Self::MergeIntoWindow => c"cannot merge into a window",
            Self::UnequalLengths => c"truth and predictions differ in length",
            Self::InvalidArgument => c"argument is out of range",
            Self::NotKept => c"the config does not keep what this needs",
            Self::NotBuilt => c"feature is not in this build",
            Self::LevelOffScale => c"level is outside the scale",
            Self::InvalidBands => c"bands do not cover the scale",
            Self::InvalidK => c"k is zero or larger than the sample count",
            Self::InvalidWeights => c"weights have the wrong shape or values",
            Self::UnknownAnswer => c"unknown answer",
            Self::WrongAnswerCount => c"wrong number of answers",
            Self::ClockSteppedBack => c"clock stepped back",
            Self::UnmatchedLabel => c"label matches no prediction",
            Self::DuplicateLabel => c"duplicate label",
            Self::ExpiredLabel => c"label came too late",
            Self::LowCoverage => c"too few predictions in the interval",
            Self::NoEvent => c"no event",
            Self::FlatTruth => c"truth is too flat to judge",
            Self::InvalidRule => c"invalid rule",
            Self::TooManyRules => c"too many rules",
            Self::NoReference => c"no reference",
            Self::StillLearning => c"still learning what is normal",
            Self::NoSamples => c"no samples",
            Self::TooFewSamples => c"too few samples",
            Self::ConstantTruth => c"truth is constant",
            Self::ConstantPrediction => c"prediction is constant",
            Self::EmptyClass => c"class is empty",
            Self::ChanceIsPerfect => c"a constant scores perfectly",
            Self::TooFewEffectiveSamples => c"too few effective samples",
            Self::BinsTooCoarse => c"the bins hide too much of the order",
            Self::NoOrderedPairs => c"no pair differs in both truth and prediction",
            Self::Unrepresentable => c"result does not fit in a double",
            Self::SnapshotDamaged => c"snapshot is damaged",
            Self::SnapshotTooNew => c"snapshot needs a newer release",
            Self::SnapshotUnlikeConfig => c"snapshot has another config",
            Self::SnapshotInconsistent => c"snapshot contradicts itself",
            Self::ChangedWhileSaving => c"evaluator changed while being saved",
            Self::InvalidLabel => c"labels are malformed or repeated",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name().to_str().unwrap_or_default())
    }
}

impl core::error::Error for Status {}
