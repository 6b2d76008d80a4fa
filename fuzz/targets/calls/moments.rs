//! `ordeval_moments`, whose sums round, against two passes over the samples.

use ordeval::{Counters, Measure, Status};
use ordeval_ffi::moments::*;
use ordeval_fuzz::draw::Draw;
use ordeval_fuzz::samples;

use crate::model::MOST_SAMPLES;
use crate::{MOST_CALLS, oracle, output};

struct Subject {
    moments: Box<ordeval_moments>,
    /// Floats, which the naive formulas can square as doubles.
    samples: Vec<(f32, f32)>,
    counters: Counters,
}

impl Subject {
    fn new() -> Self {
        let moments = Box::new(ordeval_moments { opaque: [0; _] });
        Self { moments, samples: Vec::new(), counters: Counters::default() }
    }

    /// Pushes the samples times `gain`, a power of two.
    fn push(&mut self, samples: &[(f32, f32)], gain: f64, draw: &mut Draw) {
        let (this, n, before) = (&raw mut *self.moments, samples.len(), self.counters);
        for &(truth, prediction) in samples {
            match (truth.is_finite(), prediction.is_finite()) {
                (false, _) => self.counters.bad_truth += 1,
                (_, false) => self.counters.bad_predictions += 1,
                _ => self.samples.push((truth, prediction)),
            }
        }
        let (t, p): (Vec<f32>, Vec<f32>) = samples.iter().copied().unzip();
        let widen = |values: &[f32]| values.iter().map(|&at| f64::from(at) * gain).collect();
        let [wide_t, wide_p]: [Box<[f64]>; 2] = [widen(&t), widen(&p)];
        let statuses: Vec<_> = unsafe {
            match (gain == 1.0 && !draw.one_in(2), draw.one_in(3)) {
                (true, false) => vec![ordeval_moments_push_many(this, t.as_ptr(), p.as_ptr(), n)],
                (true, true) => (0..n).map(|at| ordeval_moments_push(this, t[at], p[at])).collect(),
                (false, false) => {
                    vec![ordeval_moments_push_many_f64(this, wide_t.as_ptr(), wide_p.as_ptr(), n)]
                }
                (false, true) => (0..n)
                    .map(|at| ordeval_moments_push_f64(this, wide_t[at], wide_p[at]))
                    .collect(),
            }
        };
        assert_eq!(statuses.iter().all(|&status| status == Status::Ok), self.counters == before);
    }

    fn merge(&mut self, other: &Self) {
        assert_eq!(
            unsafe { ordeval_moments_merge(&mut *self.moments, &*other.moments) },
            Status::Ok
        );
        self.samples.extend(&other.samples);
        self.counters.bad_truth += other.counters.bad_truth;
        self.counters.bad_predictions += other.counters.bad_predictions;
    }

    fn check(&self, gain: f64) {
        let (this, pairs) = (&raw const *self.moments, oracle::widened(&self.samples));
        let count = output(|out| unsafe { ordeval_moments_count(this, out) });
        let counters = output(|out| unsafe { ordeval_moments_counters(this, out) });
        assert_eq!((count, counters), (Ok(pairs.len() as u64), Ok(self.counters)));
        let naive = |measure| oracle::moment_measure(measure, &pairs);
        let (rmse, mae) = (naive(Measure::Rmse), naive(Measure::Mae));
        let bias = oracle::mean(pairs.iter().map(|pair| pair.1 - pair.0));
        type Read = unsafe extern "C" fn(*const ordeval_moments, *mut f64) -> Status;
        let readings: [(&str, Read, f64, f64); 5] = [
            ("RMSE", ordeval_moments_rmse, rmse * gain, rmse * gain),
            ("MAE", ordeval_moments_mae, mae * gain, mae * gain),
            ("bias", ordeval_moments_bias, bias * gain, mae * gain),
            ("Pearson", ordeval_moments_pearson, naive(Measure::Pearson), 1.0),
            ("CCC", ordeval_moments_ccc, naive(Measure::Ccc), 1.0),
        ];
        for (name, read, expected, size) in readings {
            let found = output(|out| unsafe { read(this, out) });
            let agrees =
                found.map_or(expected.is_nan(), |found| (found - expected).abs() <= 1e-6 * size);
            assert!(agrees, "{name} is {found:?}, not {expected:e}");
        }
    }
}

pub fn check(draw: &mut Draw) {
    let gain = 2f64.powi(draw.pick(&[0, 0, 0, 400, -400, 850, -800]));
    let mut scale = samples::scale(draw);
    let (mut one, mut other) = (Subject::new(), Subject::new());
    for _ in 0..MOST_CALLS {
        if draw.is_empty() || one.samples.len() > MOST_SAMPLES {
            break;
        }
        match draw.below(9) {
            0..=4 => one.push(&samples::batch(draw, &scale, 5000), gain, draw),
            5 => std::mem::swap(&mut one, &mut other),
            6 => one.merge(&other),
            7 => scale = samples::scale(draw),
            _ => {
                one.check(gain);
                assert_eq!(unsafe { ordeval_moments_reset(&mut *one.moments) }, Status::Ok);
                one = Subject { moments: one.moments, ..Subject::new() };
            }
        }
    }
    one.check(gain);
}
