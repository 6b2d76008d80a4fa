//! Sequences of C calls, against a list of the samples that should have been taken.
//!
//! Every pointer here keeps the ABI's contract: it is null, misaligned, or valid for its length.
//! Objects and arrays have allocations of their exact size, so a sanitizer sees any overrun.

#![cfg_attr(fuzzing, no_main)]
#![allow(clippy::undocumented_unsafe_blocks, reason = "the contract above covers every call")]

mod device;
mod faults;
mod fleet;
mod model;
mod moments;
mod monitor;
#[expect(dead_code, reason = "the core's tests use the rest")]
#[path = "../../../tests/core/common/oracle.rs"]
mod oracle;
mod reads;
mod saving;
mod steps;

use device::Device;
use fleet::Fleet;
use ordeval_fuzz::draw::Draw;
use ordeval_fuzz::samples;

ordeval_fuzz::target!(check);

const MOST_CALLS: usize = 40;

fn check(input: &[u8]) {
    let draw = &mut Draw::new(input);
    match draw.below(8) {
        7 => moments::check(draw),
        6 => monitor::check(draw),
        _ => evaluators(draw),
    }
}

/// Two evaluators and a fleet's totals, mostly on one scale so that they can merge.
fn evaluators(draw: &mut Draw) {
    let scale = samples::scale(draw);
    let [mut one, mut other] = [(); 2].map(|()| Device::new(samples::config(draw, scale)));
    let mut fleet = Fleet::new(one.model.config);
    for _ in 0..MOST_CALLS {
        if draw.is_empty() {
            break;
        }
        match draw.below(16) {
            0..=2 => one.push(draw),
            3..=6 => one.push_many(draw),
            7 | 8 => std::mem::swap(&mut one, &mut other),
            9 => one.merge(&other, draw),
            10 => one.load(&other, draw),
            11 => reads::check(one.pointer(), &one.model, draw),
            12 => fleet.merge(&one, draw),
            13 => faults::check(&mut one, draw),
            14 => one.reset(),
            _ if draw.one_in(2) => one.init_with_any_config(draw),
            _ => one = Device::new(other.model.config),
        }
        one.check_counts();
    }
    one.check_against_single_pushes();
    reads::check(one.pointer(), &one.model, draw);
    fleet.check(draw);
}

/// What a call writes to its output. One that fails must write nothing.
fn output<T: Copy + Default + PartialEq>(
    call: impl FnOnce(*mut T) -> ordeval::Status,
) -> ordeval::Result<T> {
    let mut value = T::default();
    match call(&mut value) {
        ordeval::Status::Ok => Ok(value),
        refusal => {
            assert!(value == T::default(), "an output was written with '{refusal}'");
            Err(refusal)
        }
    }
}
