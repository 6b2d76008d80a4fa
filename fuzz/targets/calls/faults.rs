//! Calls with one bad argument, which the ABI promises to refuse without changing anything.

use std::ptr::{null, null_mut};

use ordeval::{Measure, Status};
use ordeval_ffi::classes::ordeval_confusion;
use ordeval_ffi::evaluator::*;
use ordeval_ffi::integers::{ordeval_push_i32, ordeval_push_quantised};
use ordeval_ffi::read::{ordeval_kendall_bounds, ordeval_rmse};
use ordeval_ffi::report::ordeval_get_measure;
use ordeval_ffi::snapshot::*;
use ordeval_ffi::totals::ordeval_totals_merge;
use ordeval_fuzz::draw::Draw;

use crate::device::Device;

pub fn check(device: &mut Device, draw: &mut Draw) {
    let before = device.memory.clone();
    let (found, expected) =
        if draw.one_in(2) { bad_evaluator(device, draw) } else { bad_argument(device, draw) };
    assert_eq!(found, expected);
    assert!(device.memory == before);
}

fn bad_evaluator(device: &mut Device, draw: &mut Draw) -> (Status, Status) {
    let (bytes, _) = device.save(draw);
    let (good, mut zeroed) = (device.pointer_mut(), vec![0u64; device.memory.0.len()]);
    let (bad, expected) = match draw.below(3) {
        0 => (null_mut(), Status::NullPointer),
        1 => (good.wrapping_byte_add(1 + draw.below(7)), Status::Misaligned),
        _ => (zeroed.as_mut_ptr().cast(), Status::NotInitialised),
    };
    let (mut value, mut high, mut length, mut buffer) = (0.0, 0.0, 0, [0; 8]);
    let found = unsafe {
        match draw.below(13) {
            0 => ordeval_push(bad, draw.float(), draw.float()),
            1 => ordeval_push_i32(bad, 0, 0),
            2 => ordeval_push_quantised(bad, 0.0, 0),
            3 => ordeval_push_many(bad, &0.0, &0.0, 1),
            4 => ordeval_push_many_i8(bad, null(), null(), 0),
            5 => ordeval_reset(bad),
            6 => ordeval_merge(bad, good),
            7 => ordeval_merge(good, bad),
            8 => ordeval_get_measure(bad, draw.pick(&Measure::ALL) as u32, &mut value),
            9 => ordeval_kendall_bounds(bad, &mut value, &mut high),
            10 => ordeval_save(bad, buffer.as_mut_ptr(), buffer.len(), &mut length),
            11 => ordeval_load(bad, bytes.as_ptr(), bytes.len()),
            _ => ordeval_merge_snapshot(bad, bytes.as_ptr(), bytes.len()),
        }
    };
    assert!(zeroed.iter().all(|&word| word == 0) && (value, high, length) == (0.0, 0.0, 0));
    (found, expected)
}

fn bad_argument(device: &mut Device, draw: &mut Draw) -> (Status, Status) {
    use Status::*;
    let (this, config) = (device.pointer_mut(), device.model.config);
    let inside = this.wrapping_byte_add(8 * draw.below(device.memory.0.len()));
    let (floats, mut values, mut length) = ([0f32; 4], [0f64; 2], 0);
    let (array, value) = (floats.as_ptr(), values.as_mut_ptr());
    let askew = array.wrapping_byte_add(1 + draw.below(3));
    let endless = usize::MAX >> draw.below(3);
    unsafe {
        match draw.below(16) {
            0 => (ordeval_push_many(this, null(), array, 1), NullPointer),
            1 => (ordeval_push_many(this, array, askew, 2), Misaligned),
            2 => (ordeval_push_many(this, array, inside.cast(), 1), Overlap),
            3 => (ordeval_push_many(this, array, array, endless), InvalidArgument),
            4 => (ordeval_push_many_strided(this, array, 0, array, 1, 2), InvalidArgument),
            5 => (ordeval_push_many_strided(this, array, 1, array, endless, 3), InvalidArgument),
            6 => (ordeval_merge(this, this), Overlap),
            7 => (ordeval_rmse(this, null_mut()), NullPointer),
            8 => (ordeval_rmse(this, value.byte_add(1 + draw.below(7))), Misaligned),
            9 => {
                let unknown = (Measure::COUNT + draw.below(1000)) as u32;
                (ordeval_get_measure(this, unknown, value), InvalidArgument)
            }
            10 => (ordeval_save(this, inside.cast(), 8, &mut length), Overlap),
            11 => (ordeval_load(this, inside.cast(), 8), Overlap),
            12 => {
                let (bytes, _) = device.save(draw);
                let short: Box<[u8]> = bytes[..draw.below(bytes.len())].into();
                (ordeval_load(this, short.as_ptr(), short.len()), SnapshotDamaged)
            }
            13 => {
                let (mut bytes, _) = device.save(draw);
                bytes[draw.below(bytes.len())] ^= draw.byte().max(1);
                (ordeval_merge_snapshot(this, bytes.as_ptr(), bytes.len()), SnapshotDamaged)
            }
            14 => {
                let mut cells = vec![0; config.scale().levels().pow(2) as usize - 1];
                let expected = if config.has_ranks() { ShortBuffer } else { NotKept };
                (ordeval_confusion(this, cells.as_mut_ptr(), cells.len()), expected)
            }
            _ => (ordeval_totals_merge(this.cast(), this), NotInitialised),
        }
    }
}
