//! A fleet's totals, beside the model of one evaluator that holds every sample.

use ordeval::summary::Binning;
use ordeval::{Config, Measure, Report, Status};
use ordeval_ffi::config::ordeval_config;
use ordeval_ffi::totals::*;
use ordeval_fuzz::draw::Draw;

use crate::device::Device;
use crate::model::{MOST_SAMPLES, Model};
use crate::{output, reads};

pub struct Fleet {
    memory: Vec<u64>,
    model: Model,
    devices: u64,
}

impl Fleet {
    pub fn new(config: Config) -> Self {
        let in_c = ordeval_config::from(&config);
        let size = unsafe { ordeval_totals_size(&in_c) };
        let mut memory = vec![u64::MAX; size / 8];
        let address = memory.as_mut_ptr().cast();
        let init = |size| output(|out| unsafe { ordeval_totals_init(address, size, &in_c, out) });
        assert_eq!((init(size - 1), init(size)), (Err(Status::ShortBuffer), Ok(address.cast())));
        let whole = Config::new(*config.scale());
        let whole =
            if config == config.with_fixed_bins() { whole.with_fixed_bins() } else { whole };
        let model = Model::new(if config.has_ranks() { whole } else { whole.without_ranks() });
        Self { memory, model, devices: 0 }
    }

    pub fn merge(&mut self, device: &Device, draw: &mut Draw) {
        if self.model.samples.len() > MOST_SAMPLES {
            return;
        }
        let this = self.memory.as_mut_ptr().cast();
        let (status, expected) = if draw.one_in(2) {
            let (bytes, saved) = device.save(draw);
            let status =
                unsafe { ordeval_totals_merge_snapshot(this, bytes.as_ptr(), bytes.len()) };
            (status, self.model.merge(&saved))
        } else {
            (
                unsafe { ordeval_totals_merge(this, device.pointer()) },
                self.model.merge(&device.model),
            )
        };
        assert_eq!(status, expected);
        self.devices += u64::from(status == Status::Ok);
    }

    pub fn check(&self, draw: &mut Draw) {
        let (this, mut report) = (self.memory.as_ptr().cast(), Report::new());
        assert_eq!(output(|out| unsafe { ordeval_totals_devices(this, out) }), Ok(self.devices));
        assert_eq!(unsafe { ordeval_totals_report(this, &mut report) }, Status::Ok);
        let Model { samples, counters, .. } = &self.model;
        assert_eq!((report.count, report.counters), (samples.len() as u64, *counters));
        reads::assert_bounds(&self.model, |low, high| unsafe {
            ordeval_totals_kendall_bounds(this, low, high)
        });
        for measure in [Measure::Ccc, Measure::KendallTauB, draw.pick(&Measure::ALL)] {
            let found = output(|out| unsafe { ordeval_totals_pooled(this, measure as u32, out) });
            assert_eq!(found, report.get(measure));
            reads::assert_reading(measure, found, &self.model, report.binning == Binning::Exact);
        }
    }
}
