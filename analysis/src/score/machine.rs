//! Results for programs: JSON and CSV.

use ordeval::Measure;
use serde_json::{Value, json};

use super::card::{Card, Entry};
use super::confusion::Confusion;
use super::intervals::Method;
use super::mean::Mean;
use crate::dataset::Group;
use crate::format::{csv_name, csv_number, csv_reason, json_value};
use crate::memory::ensure_room;
use crate::origin;
use crate::subgroups::{self, Gap, Gaps};
use crate::unit::{Unit, intervals_key};

fn keyed(values: impl IntoIterator<Item = (Measure, ordeval::Result<f64>)>) -> Value {
    values.into_iter().map(|(measure, value)| (measure.key(), json_value(value))).collect()
}

/// The shortest decimal that gives `value` back, such as 0.3 for 0.30000001.
fn as_written(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}

/// Refuses to make JSON, or else CSV, that memory would not hold.
pub fn ensure_room_to_write(cards: &[Card], is_json: bool) -> anyhow::Result<()> {
    let values: usize = cards.iter().map(|card| card.groups.len() * card.entries.len()).sum();
    let all = cards.first().map_or("", |card| card.data.caller.pick("--all", "all=True"));
    let bytes_a_value = if is_json { 900 } else { 600 };
    ensure_room(values * bytes_a_value, format_args!("each group's values, which {all} asks for"))
}

/// The results as JSON.
pub fn json(cards: &[Card], gaps: &[Gaps]) -> Value {
    let mut all = json!({"schema": 1, "results": cards.iter().map(Card::json).collect::<Value>()});
    if let Some(mean) = Mean::of(cards) {
        all["mean"] = keyed(mean.values);
    }
    if !gaps.is_empty() {
        all["gaps"] = gaps.iter().map(subgroups::output::json).collect();
    }
    all
}

impl Entry {
    fn json(&self, unit: Option<Unit>) -> Value {
        let mut entry = json_value(self.value);
        match self.interval {
            Some(Ok(bounds)) => {
                (entry["low"], entry["high"]) = (bounds.low.into(), bounds.high.into())
            }
            Some(Err(status)) => {
                (entry["low"], entry["high"]) = (Value::Null, Value::Null);
                entry["interval_reason"] = status.to_string().into();
            }
            None => {}
        }
        if let Some(method) =
            self.interval.and(unit).and_then(|unit| Method::of(self.measure, unit))
        {
            entry["interval_method"] = method.names()[0].into();
        }
        for (key, value) in [("chance", self.chance), ("skill", self.skill)] {
            value.inspect(|&value| entry[key] = value.into());
        }
        entry
    }
}

impl Card<'_> {
    /// One element of `results`.
    pub fn json(&self) -> Value {
        let (data, system) = (self.data, self.system);
        let mut result = json!({
            "truth": data.name,
            "prediction": system.name,
            "n": data.truth.len(),
            "measures": self.entries.iter().map(|entry| (entry.measure.key(), entry.json(self.unit))).collect::<Value>(),
            "ccc_variant": format!("{:?}", self.ccc).to_lowercase(),
            "intervals": intervals_key(self.unit),
            "no_better_than_constant": self.no_better_than_constant().into_iter().map(Measure::key).collect::<Value>(),
            "remarks": data.remarks,
            "counts": {
                "missing_truth": data.missing_truth,
                "bad_truth": data.bad_truth,
                "skipped": system.skipped,
                "filled": system.filled,
                "duplicates": data.duplicates + system.duplicates,
                "without_truth": system.without_truth,
                "wild_predictions": self.wild_predictions,
            },
        });
        if let Some(unit) = self.unit {
            unit.add_to_json(data, self.blocks, &mut result);
        }
        origin::add_to_json(data, &mut result);
        if !data.groups.is_empty() {
            result["groups"] = self.groups_json();
        }
        if let Some(Confusion { starts, counts }) = &self.confusion {
            let starts = Value::from_iter(starts.iter().copied().map(as_written));
            let rows = Value::from_iter(counts.chunks(counts.len().isqrt()));
            result["confusion"] = json!({"starts": starts, "counts": rows});
        }
        if let Some(counts) = self.screening {
            result["screening"] = json!({
                "cutoff": data.scale.and_then(|scale| scale.cutoff()).map(as_written),
                "true_positives": counts.true_positives,
                "false_negatives": counts.false_negatives,
                "false_positives": counts.false_positives,
                "true_negatives": counts.true_negatives,
            });
        }
        if let Some(lag) = self.lag {
            result["lag"] = json!({
                "rows": lag.rows,
                "time": lag.time,
                "ccc": lag.ccc,
                "unshifted_ccc": lag.unshifted.ok(),
                "at_limit": lag.is_at_limit,
            });
        }
        result
    }

    fn groups_json(&self) -> Value {
        let means = self.entries.iter().filter_map(|entry| {
            let mut mean = json_value(entry.mean?.map(|mean| mean.value));
            mean["groups"] = entry.mean?.map_or(0, |mean| mean.groups).into();
            Some((entry.measure.key(), mean))
        });
        let within = self.entries.iter().filter_map(|entry| Some((entry.measure, entry.within?)));
        let mut groups = json!({"count": self.data.groups.len(), "mean": means.collect::<Value>(), "within": keyed(within)});
        if !self.groups.is_empty() {
            let each = self.data.groups.iter().zip(&self.groups).map(|(group, readings)| {
                let values =
                    self.entries.iter().map(|entry| (entry.measure, readings.get(entry.measure)));
                json!({"name": group.name, "n": group.rows.len(), "measures": keyed(values)})
            });
            groups["each"] = each.collect();
        }
        groups
    }
}

/// A row for each measure, pooled and in each group that was kept; and then for each gap.
pub fn csv(cards: &[Card], gaps: &[Gaps]) -> anyhow::Result<Vec<u8>> {
    let heading = "truth,prediction,group,n,measure,value,low,high,chance,mean,within,reason,by,against,p,p_holm";
    let mut rows = vec![heading.split(',').map(String::from).collect()];
    for Card { data, system, entries, groups, .. } in cards {
        let names = |group| [data.name, system.name, group, data.subset.map_or("", |by| by.value)];
        for entry in entries {
            let bounds = entry.interval.and_then(Result::ok);
            let rest = [
                bounds.map(|bounds| bounds.low),
                bounds.map(|bounds| bounds.high),
                entry.chance,
                entry.mean.and_then(Result::ok).map(|mean| mean.value),
                entry.within.and_then(Result::ok),
            ];
            rows.push(row(names(""), Some(data.truth.len()), (entry.measure, entry.value), rest));
        }
        for (Group { name, rows: own }, readings) in data.groups.iter().zip(groups) {
            let values = entries.iter().map(|entry| (entry.measure, readings.get(entry.measure)));
            rows.extend(values.map(|value| row(names(name), Some(own.len()), value, [None; 5])));
        }
    }
    let means = Mean::of(cards).into_iter().flat_map(|mean| mean.values);
    rows.extend(means.map(|mean| row(["(mean)", "(mean)", "", ""], None, mean, [None; 5])));
    let width = heading.split(',').count();
    rows.iter_mut().for_each(|row| row.resize(width, String::new()));
    rows.extend(gaps.iter().flat_map(|gaps| gaps.pairs.iter().map(|gap| gap_row(gaps, gap))));
    origin::csv_with_by(rows, cards.iter().map(|card| card.data))
}

fn gap_row(gaps: &Gaps, gap: &Gap) -> Vec<String> {
    let (card, [low, high, p, p_holm]) = (gaps.cards[0], gap.figures());
    let [first, second] = gap.places.map(|place| gaps.name(place));
    let names = [card.data.name, card.system.name, "", first];
    let mut row = row(names, None, (gap.measure, gap.difference), [low, high, None, None, None]);
    if let (Some(Err(refusal)), [.., reason, _]) = (gap.test, &mut row[..]) {
        *reason = refusal.to_string();
    }
    row.extend([csv_name(second), csv_number(p), csv_number(p_holm)]);
    row
}

/// `rest` holds the columns from `low` to `within`.
fn row(
    [truth, prediction, group, by]: [&str; 4],
    count: Option<usize>,
    (measure, value): (Measure, ordeval::Result<f64>),
    rest: [Option<f64>; 5],
) -> Vec<String> {
    let mut row = [truth, prediction, group].map(csv_name).to_vec();
    row.extend([count.map(|count| count.to_string()).unwrap_or_default(), measure.key().into()]);
    row.extend([value.ok()].into_iter().chain(rest).map(csv_number));
    row.extend([csv_reason(value.err()), csv_name(by)]);
    row
}
