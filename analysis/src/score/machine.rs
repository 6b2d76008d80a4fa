//! Results for programs: JSON and CSV.

use ordeval::Measure;
use serde_json::{Value, json};

use super::card::{Card, Entry, mean_of_columns};
use crate::format::{csv_name, csv_text, json_value};
use crate::unit::intervals_key;

fn keyed(values: impl IntoIterator<Item = (Measure, ordeval::Result<f64>)>) -> Value {
    values.into_iter().map(|(measure, value)| (measure.key(), json_value(value))).collect()
}

/// The results as JSON.
pub fn json(cards: &[Card]) -> Value {
    let mut all = json!({"schema": 1, "results": cards.iter().map(Card::json).collect::<Value>()});
    let mean = mean_of_columns(cards);
    if !mean.is_empty() {
        all["mean"] = keyed(mean);
    }
    all
}

impl Entry {
    fn json(&self) -> Value {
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
            "measures": self.entries.iter().map(|entry| (entry.measure.key(), entry.json())).collect::<Value>(),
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
        if !data.groups.is_empty() {
            result["groups"] = self.groups_json();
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

/// A row for each measure, pooled and in each group that was kept.
pub fn csv(cards: &[Card]) -> anyhow::Result<Vec<u8>> {
    let heading = "truth,prediction,group,n,measure,value,low,high,chance,mean,within,reason";
    let mut rows = vec![heading.split(',').map(String::from).collect()];
    let mut add = |names: [&str; 3],
                   count: Option<usize>,
                   measure: Measure,
                   value: ordeval::Result<f64>,
                   rest: [Option<f64>; 5]| {
        let mut row = names.map(csv_name).to_vec();
        row.extend([
            count.map(|count| count.to_string()).unwrap_or_default(),
            measure.key().into(),
        ]);
        row.extend(
            [value.ok()]
                .into_iter()
                .chain(rest)
                .map(|number| number.map(|number| format!("{number:?}")).unwrap_or_default()),
        );
        row.push(value.err().map(|status| status.to_string()).unwrap_or_default());
        rows.push(row);
    };
    for Card { data, system, entries, groups, .. } in cards {
        for entry in entries {
            let bounds = entry.interval.and_then(Result::ok);
            let rest = [
                bounds.map(|bounds| bounds.low),
                bounds.map(|bounds| bounds.high),
                entry.chance,
                entry.mean.and_then(Result::ok).map(|mean| mean.value),
                entry.within.and_then(Result::ok),
            ];
            add(
                [data.name, system.name, ""],
                Some(data.truth.len()),
                entry.measure,
                entry.value,
                rest,
            );
        }
        for (group, readings) in data.groups.iter().zip(groups) {
            for &Entry { measure, .. } in entries {
                add(
                    [data.name, system.name, &group.name],
                    Some(group.rows.len()),
                    measure,
                    readings.get(measure),
                    [None; 5],
                );
            }
        }
    }
    for (measure, value) in mean_of_columns(cards) {
        add(["(mean)", "(mean)", ""], None, measure, value, [None; 5]);
    }
    csv_text(rows)
}
