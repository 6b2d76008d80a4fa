//! The metric families: their names, their help and their values.

use super::Source;
use crate::base::output::Output;
use crate::measure::summary::Binning;
use crate::state::long_sums::LongSums;
use crate::{Bounds, Counters, Measure, Summaries, Totals};

/// Families of one kind. A measure's key goes after `name`, and between the two parts of `help`.
struct Kind {
    name: &'static str,
    help: [&'static str; 2],
    value: Reading,
}

enum Reading {
    Counter(fn(Counters) -> u64),
    /// A sum, by its power and its term. Windows make these fall, so they are gauges.
    Sum(usize, usize),
    Gauge(fn(Source<'_>) -> Option<f64>),
    /// Each measure over all the samples.
    Pooled,
    EachMeasure(fn(Source<'_>, Measure) -> Option<f64>),
}

const fn single(name: &'static str, help: &'static str, value: Reading) -> Kind {
    Kind { name, help: [help, ""], value }
}

/// The kinds after these are for totals alone.
const COMMON_KINDS: usize = 14;

static KINDS: [Kind; 18] = [
    single(
        "samples",
        "Samples being scored.",
        Reading::Gauge(|source| Some(source.sums().count as f64)),
    ),
    single(
        "bad_truth_total",
        "Samples refused for a truth that was NaN, infinite or off its scale.",
        Reading::Counter(|counters| counters.bad_truth),
    ),
    single(
        "bad_predictions_total",
        "Samples refused for a prediction that was NaN or infinite.",
        Reading::Counter(|counters| counters.bad_predictions),
    ),
    single(
        "wild_predictions_total",
        "Predictions so far off the scale that they count as lying at the limit.",
        Reading::Counter(|counters| counters.wild_predictions),
    ),
    single("sum_of_truth", "Sum of truth less the scale's minimum.", Reading::Sum(1, 0)),
    single("sum_of_predictions", "Sum of prediction less the scale's minimum.", Reading::Sum(1, 1)),
    single("sum_of_absolute_errors", "Sum of the errors' magnitudes.", Reading::Sum(1, 2)),
    single(
        "sum_of_squared_truth",
        "Sum of the squares of truth less the scale's minimum.",
        Reading::Sum(2, 0),
    ),
    single(
        "sum_of_squared_predictions",
        "Sum of the squares of prediction less the scale's minimum.",
        Reading::Sum(2, 1),
    ),
    single("sum_of_squared_errors", "Sum of the errors' squares.", Reading::Sum(2, 2)),
    single(
        "ranks_binned",
        "1 if rank measures saw some values only by their bin, 0 if they are exact.",
        Reading::Gauge(|source| Some(u8::from(source.binning()? != Binning::Exact).into())),
    ),
    Kind {
        name: "",
        help: ["The measure ", " over all the samples. Do not average it across instances."],
        value: Reading::Pooled,
    },
    single(
        "kendall_taub_low",
        "The least that the raw values' tau-b can be, whatever their bins hide.",
        Reading::Gauge(|source| Some(source.kendall_bounds()?.low)),
    ),
    single(
        "kendall_taub_high",
        "The most that the raw values' tau-b can be, whatever their bins hide.",
        Reading::Gauge(|source| Some(source.kendall_bounds()?.high)),
    ),
    single(
        "devices",
        "Evaluators and snapshots merged.",
        Reading::Gauge(|source| Some(source.totals()?.devices() as f64)),
    ),
    Kind {
        name: "device_mean_",
        help: ["The mean of ", " over the devices that have a value for it."],
        value: Reading::EachMeasure(|source, measure| {
            Some(source.totals()?.mean(measure).ok()?.value)
        }),
    },
    Kind {
        name: "devices_with_",
        help: ["Devices that have a value for ", "."],
        value: Reading::EachMeasure(|source, measure| {
            Some(source.totals()?.mean(measure).ok()?.groups as f64)
        }),
    },
    Kind {
        name: "within_device_",
        help: ["The measure ", " with each device centred on its own means."],
        value: Reading::EachMeasure(|source, measure| source.totals()?.within(measure).ok()),
    },
];

/// Each measure's value, or NaN.
pub(super) type Measures = [f64; Measure::COUNT];

impl<'a> Source<'a> {
    /// Reads every measure at once, which shares passes over the table.
    pub(super) fn measures(self, values: &mut Measures) {
        let report = match self {
            Self::Evaluator(evaluator) => evaluator.report(),
            Self::Totals(totals) => totals.report(),
        };
        values.iter_mut().zip(report.values).for_each(|(value, read)| *value = read);
    }

    fn totals(self) -> Option<&'a Totals> {
        if let Self::Totals(totals) = self { Some(totals) } else { None }
    }

    fn sums(self) -> LongSums {
        let mut sums = LongSums::default();
        match self {
            Self::Evaluator(evaluator) => sums.merge(evaluator.sums()),
            Self::Totals(totals) => sums = *totals.sums(),
        }
        sums
    }

    #[inline(never)]
    fn sum(self, power: usize, term: usize) -> Option<f64> {
        let step = match self {
            Self::Evaluator(evaluator) => evaluator.step(),
            Self::Totals(totals) => totals.config().scale().step(),
        };
        self.sums().in_units(power, term, step)
    }

    fn counters(self) -> Counters {
        match self {
            Self::Evaluator(evaluator) => evaluator.counters(),
            Self::Totals(totals) => totals.counters(),
        }
    }

    fn kendall_bounds(self) -> Option<Bounds> {
        match self {
            Self::Evaluator(evaluator) => evaluator.kendall_bounds().ok(),
            Self::Totals(totals) => totals.kendall_bounds().ok(),
        }
    }

    fn binning(self) -> Option<Binning> {
        match self {
            Self::Evaluator(evaluator) => evaluator.binning().ok(),
            Self::Totals(totals) => totals.binning().ok(),
        }
    }
}

pub(super) struct Family {
    kind: &'static Kind,
    measure: Option<Measure>,
}

pub(super) fn all(with_totals: bool) -> impl Iterator<Item = Family> {
    // Two numbers, since nested iterators would sit on the stack beneath each read.
    let (mut index, mut place) = (0, 0);
    core::iter::from_fn(move || {
        let kind = KINDS.get(index).filter(|_| with_totals || index < COMMON_KINDS)?;
        let each = matches!(kind.value, Reading::Pooled | Reading::EachMeasure(_));
        let measure = Measure::ALL.get(place).copied().filter(|_| each);
        (index, place) =
            if each && place + 1 < Measure::COUNT { (index, place + 1) } else { (index + 1, 0) };
        Some(Family { kind, measure })
    })
}

impl Family {
    /// `None` if the value is undefined, or the source has none. `known` is its [`Source::measures`].
    pub fn value(&self, source: Source<'_>, known: Option<&Measures>) -> Option<f64> {
        let value = match self.kind.value {
            Reading::Pooled => match (known, source) {
                (Some(known), _) => *known.get(self.measure? as usize)?,
                (_, Source::Evaluator(evaluator)) => evaluator.measure(self.measure?).ok()?,
                (_, Source::Totals(totals)) => totals.pooled(self.measure?).ok()?,
            },
            Reading::Counter(pick) => pick(source.counters()) as f64,
            Reading::Sum(power, term) => source.sum(power, term)?,
            Reading::Gauge(read) => read(source)?,
            Reading::EachMeasure(read) => read(source, self.measure?)?,
        };
        value.is_finite().then_some(value)
    }

    #[inline(never)]
    pub fn name(&self, text: &mut Output<'_>) {
        // To Prometheus a lone "b" or "d" is a unit, bytes or days, which names may not abbreviate.
        let key = match self.measure {
            Some(Measure::KendallTauA) => "kendall_taua",
            Some(Measure::KendallTauB) => "kendall_taub",
            Some(Measure::KendallTauC) => "kendall_tauc",
            Some(Measure::SomersDPrediction) => "somersd_prediction",
            Some(Measure::SomersDTruth) => "somersd_truth",
            _ => self.key(),
        };
        for part in ["ordeval_", self.kind.name, key] {
            text.put(part.as_bytes());
        }
    }

    /// Writes the HELP and TYPE lines.
    #[inline(never)]
    pub fn introduce(&self, text: &mut Output<'_>) {
        text.put(b"# HELP ");
        self.name(text);
        for part in [" ", self.kind.help[0], self.key(), self.kind.help[1], "\n# TYPE "] {
            text.put(part.as_bytes());
        }
        self.name(text);
        let is_counter = matches!(self.kind.value, Reading::Counter(_));
        text.put(if is_counter { b" counter\n" } else { b" gauge\n" });
    }

    fn key(&self) -> &'static str {
        self.measure.map_or("", Measure::key)
    }
}
