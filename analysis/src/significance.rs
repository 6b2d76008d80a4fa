//! What the tests between systems and those between subgroups have in common.

use ordeval::measure::interval::holm;
use ordeval::{Better, Bounds, Measure, Result};
use serde_json::{Value, json};

use crate::format::{cell, json_value, label, range};

pub(crate) const LEVEL: f64 = 0.95;
pub(crate) const SIGNIFICANT: f64 = 0.05;

/// The test of a difference.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    /// The 95% interval of the difference.
    pub interval: Bounds,
    /// The two-sided p-value.
    pub p: f64,
    /// Corrected for all the tests that were made with it.
    pub p_holm: f64,
}

/// Two systems, or two subgroups, by one measure. `E` says why there is no test.
pub struct Pair<E = ordeval::Status> {
    /// Their places in the list of those compared.
    pub places: [usize; 2],
    /// The measure.
    pub measure: Measure,
    /// The first's score less the second's.
    pub difference: Result<f64>,
    /// `None` with intervals off.
    pub test: Option<std::result::Result<Test, E>>,
}

impl<E: Copy + ToString> Pair<E> {
    /// The place of the better one, if the corrected test tells them apart.
    pub fn winner(&self) -> Option<usize> {
        let is_second = (self.difference.ok()? < 0.0) == (self.measure.better() == Better::Higher);
        (self.test?.ok()?.p_holm < SIGNIFICANT).then(|| self.places[usize::from(is_second)])
    }

    /// The interval's ends, p and Holm p.
    pub(crate) fn figures(&self) -> [Option<f64>; 4] {
        self.test.and_then(|test| test.ok()).map_or([None; 4], |test| {
            [test.interval.low, test.interval.high, test.p, test.p_holm].map(Some)
        })
    }

    /// `name` gives that of a place.
    pub(crate) fn json<'a>(&self, name: impl Fn(usize) -> &'a str) -> Value {
        let ([low, high, p, p_holm], mut difference) =
            (self.figures(), json_value(self.difference));
        (difference["low"], difference["high"]) = (low.into(), high.into());
        if let Some(Err(reason)) = self.test {
            difference["interval_reason"] = reason.to_string().into();
        }
        json!({
            "first": name(self.places[0]),
            "second": name(self.places[1]),
            "measure": self.measure.key(),
            "difference": difference,
            "p": p,
            "p_holm": p_holm,
            "better": self.winner().map(name),
        })
    }

    /// A heading, and a row for each of `pairs`, which are by one `measure`.
    pub(crate) fn table<'a, 'b>(
        measure: Measure,
        pairs: impl IntoIterator<Item = &'b Self>,
        name: impl Fn(usize) -> &'a str,
    ) -> Vec<Vec<String>>
    where
        E: 'b,
    {
        let heading = [&label(measure), "difference", "95% interval", "p", "Holm p", "better"];
        let mut rows = vec![heading.map(String::from).to_vec()];
        let p_value = |p: f64| if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") };
        for pair in pairs {
            let mut row = vec![pair.places.map(&name).join(" - "), cell(measure, pair.difference)];
            if let Some(Ok(test)) = pair.test {
                let better = pair.winner().map_or("(unclear)", &name);
                let interval = range(measure, test.interval);
                row.extend([interval, p_value(test.p), p_value(test.p_holm), better.into()]);
            }
            rows.push(row);
        }
        rows
    }
}

/// Corrects each pair's p-value for the number of tests among them.
pub(crate) fn correct<E>(pairs: &mut [Pair<E>]) -> Result<()> {
    let mut tests: Vec<_> =
        pairs.iter_mut().filter_map(|pair| pair.test.as_mut()?.as_mut().ok()).collect();
    tests.sort_by(|a, b| a.p.total_cmp(&b.p));
    let mut p_values: Vec<_> = tests.iter().map(|test| test.p).collect();
    holm(&mut p_values)?;
    tests.into_iter().zip(p_values).for_each(|(test, p)| test.p_holm = p);
    Ok(())
}
