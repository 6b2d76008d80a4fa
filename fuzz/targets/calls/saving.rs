//! Saves, loads and merges.

use std::ptr::null_mut;

use ordeval::{Config, SnapshotForm, SnapshotTag, Status};
use ordeval_ffi::evaluator::ordeval_merge;
use ordeval_ffi::snapshot::*;
use ordeval_fuzz::draw::Draw;

use crate::device::Device;
use crate::model::{MOST_SAMPLES, Model};
use crate::output;

impl Device {
    /// A snapshot in either form, and the model of what it holds.
    pub fn save(&self, draw: &mut Draw) -> (Box<[u8]>, Model) {
        let mut model = self.model.clone();
        let mut form = SnapshotForm::Full as u32;
        if draw.one_in(4) {
            form = SnapshotForm::SumsOnly as u32;
            model.config = Config::new(*model.config.scale()).without_ranks();
        }
        let tag = SnapshotTag { device: 1, model_version: 2, sequence: 3 };
        let (this, mut length) = (self.pointer(), 0);
        let asked = unsafe { ordeval_save_as(this, form, &tag, null_mut(), 0, &mut length) };
        assert!(asked == Status::ShortBuffer && length <= model.config.snapshot_max_size());
        let mut bytes: Box<[u8]> = vec![0; length].into();
        let mut save = |bytes: &mut [u8]| unsafe {
            ordeval_save_as(this, form, &tag, bytes.as_mut_ptr(), bytes.len(), &mut length)
        };
        assert_eq!(save(&mut bytes[1..]), Status::ShortBuffer);
        assert!(bytes.iter().all(|&byte| byte == 0));
        assert_eq!(save(&mut bytes), Status::Ok);
        if draw.one_in(2) {
            assert_eq!(*self.save_in_chunks(form, &tag, 1 + draw.below(256)), *bytes);
        }
        (bytes, model)
    }

    fn save_in_chunks(&self, form: u32, tag: &SnapshotTag, size: usize) -> Vec<u8> {
        let (this, mut saver) = (self.pointer(), ordeval_saver { opaque: [u64::MAX; _] });
        let whole = output(|out| unsafe { ordeval_save_begin(this, form, tag, &mut saver, out) });
        let (mut bytes, mut chunk) = (Vec::new(), vec![0; size]);
        while let length @ 1.. = output(|out| unsafe {
            ordeval_save_next(this, &mut saver, chunk.as_mut_ptr(), size, out)
        })
        .unwrap()
        {
            bytes.extend(&chunk[..length]);
        }
        assert_eq!(whole, Ok(bytes.len()));
        bytes
    }

    pub fn load(&mut self, other: &Self, draw: &mut Draw) {
        let (bytes, saved) = if draw.one_in(2) { self.save(draw) } else { other.save(draw) };
        let before = self.memory.clone();
        let status = unsafe { ordeval_load(self.pointer_mut(), bytes.as_ptr(), bytes.len()) };
        assert_eq!(status, self.model.load(&saved));
        assert!(status == Status::Ok || self.memory == before);
    }

    pub fn merge(&mut self, other: &Self, draw: &mut Draw) {
        if self.model.samples.len() + other.model.samples.len() > MOST_SAMPLES {
            return;
        }
        let (before, this) = (self.memory.clone(), self.pointer_mut());
        let (status, expected) = if draw.one_in(2) {
            let (bytes, saved) = other.save(draw);
            let status = unsafe { ordeval_merge_snapshot(this, bytes.as_ptr(), bytes.len()) };
            (status, self.model.merge(&saved))
        } else {
            (unsafe { ordeval_merge(this, other.pointer()) }, self.model.merge(&other.model))
        };
        assert_eq!(status, expected);
        assert!(status == Status::Ok || self.memory == before);
    }
}
