//! An evaluator that is driven from C, beside its model.

use ordeval::summary::Binning;
use ordeval::{Config, Evaluator, Measure, SnapshotForm, SnapshotTag, Status};
use ordeval_ffi::config::{ordeval_config, ordeval_size};
use ordeval_ffi::evaluator::*;
use ordeval_ffi::integers::{ordeval_push_i32, ordeval_push_quantised};
use ordeval_ffi::read::{ordeval_count, ordeval_get_counters};
use ordeval_fuzz::draw::Draw;
use ordeval_fuzz::forge::{self, Owned};
use ordeval_fuzz::samples::{self, MOST_WORDS, Style};

use crate::model::Model;
use crate::output;

/// Long enough for every batch method to take over.
const LONGEST_BATCH: usize = 5000;

pub struct Device {
    pub memory: Owned,
    pub model: Model,
}

/// Memory that holds rubbish, and then whatever `ordeval_init` makes of it.
fn init(config: &ordeval_config, size: usize) -> ordeval::Result<Owned> {
    let mut memory = vec![u64::MAX; size.div_ceil(8)];
    let address = memory.as_mut_ptr().cast();
    let evaluator = output(|out| unsafe { ordeval_init(address, size, config, out) })?;
    assert_eq!(evaluator, address.cast());
    Ok(Owned(memory))
}

impl Device {
    pub fn new(config: Config) -> Self {
        let in_c = ordeval_config::from(&config);
        let size = unsafe { ordeval_size(&in_c) };
        assert_eq!(init(&in_c, size - 1).err(), Some(Status::ShortBuffer));
        Self { memory: init(&in_c, size).unwrap(), model: Model::new(config) }
    }

    /// Overwrites some of a config's words. It has a size if and only if it is accepted.
    pub fn init_with_any_config(&mut self, draw: &mut Draw) {
        let mut config = ordeval_config::from(&self.model.config);
        for _ in 0..draw.below(4) {
            let word = if draw.one_in(2) { draw.float().to_bits() } else { draw.byte().into() };
            unsafe { (&raw mut config).cast::<u32>().add(draw.below(16)).write(word) };
        }
        match unsafe { ordeval_size(&config) } {
            0 => {
                let refusal = init(&config, 1 << 12).err();
                assert!(matches!(refusal, Some(Status::InvalidConfig | Status::InvalidBands)));
            }
            size if size > 8 * MOST_WORDS => {}
            size => *self = Self::new(*init(&config, size).unwrap().get().config()),
        }
    }

    pub fn pointer(&self) -> *const ordeval_evaluator {
        self.memory.0.as_ptr().cast()
    }

    pub fn pointer_mut(&mut self) -> *mut ordeval_evaluator {
        self.memory.0.as_mut_ptr().cast()
    }

    pub fn reset(&mut self) {
        assert_eq!(unsafe { ordeval_reset(self.pointer_mut()) }, Status::Ok);
        self.model = Model::new(self.model.config);
        assert!(self.memory == Owned::new(&self.model.config));
    }

    pub fn push(&mut self, draw: &mut Draw) {
        let (t, p) = Style::new(draw).sample(draw, self.model.config.scale());
        let (whole_t, whole_p, this) = (t as i32, p as i32, self.pointer_mut());
        let (status, sample) = unsafe {
            match draw.below(4) {
                2 => (ordeval_push_i32(this, whole_t, whole_p), (whole_t as f32, whole_p as f32)),
                3 => (ordeval_push_quantised(this, t, whole_p), (t, whole_p as f32)),
                _ => (ordeval_push(this, t, p), (t, p)),
            }
        };
        assert_eq!(status, self.model.push(sample), "{sample:?}");
    }

    pub fn push_many(&mut self, draw: &mut Draw) {
        let mut samples = samples::batch(draw, self.model.config.scale(), LONGEST_BATCH);
        let (this, n) = (self.pointer_mut(), samples.len());
        // Converts both columns, and leaves in `samples` the floats that they stand for.
        macro_rules! push_as {
            ($call:ident, $truth:ty, $prediction:ty) => {{
                let truth: Box<[_]> = samples.iter().map(|at| at.0 as $truth).collect();
                let prediction: Box<[_]> = samples.iter().map(|at| at.1 as $prediction).collect();
                samples = (0..n).map(|at| (truth[at] as f32, prediction[at] as f32)).collect();
                unsafe { $call(this, truth.as_ptr(), prediction.as_ptr(), n) }
            }};
        }
        let status = match draw.below(6) {
            2 => push_as!(ordeval_push_many_f64, f64, f64),
            3 => push_as!(ordeval_push_many_i32, i32, i32),
            4 => push_as!(ordeval_push_many_i8, f32, i8),
            5 => {
                let strides = [1 + draw.below(3), 1 + draw.below(3)];
                let truth = strided(samples.iter().map(|at| at.0), strides[0]);
                let prediction = strided(samples.iter().map(|at| at.1), strides[1]);
                let (truth, prediction) = (truth.as_ptr(), prediction.as_ptr());
                unsafe {
                    ordeval_push_many_strided(this, truth, strides[0], prediction, strides[1], n)
                }
            }
            _ => push_as!(ordeval_push_many, f32, f32),
        };
        assert_eq!(status, self.model.push_many(&samples));
    }

    pub fn check_counts(&self) {
        let count = output(|out| unsafe { ordeval_count(self.pointer(), out) });
        let counters = output(|out| unsafe { ordeval_get_counters(self.pointer(), out) });
        assert_eq!(
            (count, counters),
            (Ok(self.model.samples.len() as u64), Ok(self.model.counters))
        );
    }

    /// However the samples came, the content and the measures are those of pushing each. This
    /// covers the lists that are too long for the naive formulas.
    pub fn check_against_single_pushes(&self) {
        let mut fresh = Owned::new(&self.model.config);
        fresh.push_each(&self.model.samples);
        let (found, fresh) = (self.memory.get(), fresh.get());
        let readings = |evaluator: &Evaluator| {
            let report = evaluator.report();
            // Merges, and samples that have left a window, shape the bins that move.
            let is_fixed = self.model.has_fresh_bins || fresh.binning() == Ok(Binning::Exact);
            Measure::ALL
                .map(|measure| (is_fixed || !measure.is_rank()).then(|| report.get(measure)))
        };
        assert_eq!(readings(found), readings(fresh));
        // Checkpoints record the merges, and the counters what was refused.
        if !self.model.config.has_intervals() && self.model.has_fresh_bins {
            let content = |evaluator| {
                let bytes = forge::save(evaluator, SnapshotForm::Full, &SnapshotTag::default());
                bytes[112..bytes.len() - 4].to_vec()
            };
            assert_eq!(content(found), content(fresh));
        }
    }
}

/// The values with NaN between them, and nothing after the last.
fn strided(values: impl Iterator<Item = f32>, stride: usize) -> Box<[f32]> {
    let padded = values.flat_map(|value| std::iter::repeat_n(f32::NAN, stride - 1).chain([value]));
    padded.skip(stride - 1).collect()
}
