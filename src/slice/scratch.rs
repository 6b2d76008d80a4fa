//! The size and the layout of the caller's scratch.

use zerocopy::{FromBytes, IntoBytes};

use super::radix::{self, Sorter};
use crate::{Result, Status};

/// The most samples that a call takes: 2^31 - 1, or 2^26 - 1 where addresses have 32 bits.
pub const MAX_LENGTH: usize = if usize::BITS > 32 { i32::MAX as usize } else { usize::MAX >> 6 };

/// The `u64` words of scratch that any function here needs for `length` samples.
///
/// That is 20 bytes a sample and at most 16 KB more. A length above [`MAX_LENGTH`] needs none,
/// since it is refused.
pub const fn scratch_words(length: usize) -> usize {
    if length == 0 || length > MAX_LENGTH {
        return 0;
    }
    2 * length + length.div_ceil(2) + radix::counters(length) / 2
}

/// The part of `scratch` that `length` samples need.
pub(super) fn fit(scratch: &mut [u64], length: usize) -> Result<&mut [u64]> {
    if length > MAX_LENGTH {
        return Err(Status::InvalidArgument);
    }
    scratch.get_mut(..scratch_words(length)).ok_or(Status::ShortBuffer)
}

/// The same memory as narrower integers.
#[inline]
pub(super) fn recast<T: FromBytes + IntoBytes>(words: &mut [u64]) -> &mut [T] {
    <[T]>::mut_from_bytes(words.as_mut_bytes()).unwrap_or_default()
}

/// Splits the first `length` elements off `memory`.
#[inline]
pub(super) fn take<'a, T>(memory: &mut &'a mut [T], length: usize) -> Option<&'a mut [T]> {
    let (front, rest) = core::mem::take(memory).split_at_mut_checked(length)?;
    *memory = rest;
    Some(front)
}

/// Scratch as the sorts use it, with an item and a rank for each sample.
pub(super) struct Parts<'a> {
    pub(super) items: &'a mut [u64],
    pub(super) ranks: &'a mut [u32],
    pub(super) sorter: Sorter<'a>,
}

impl<'a> Parts<'a> {
    pub(super) fn new(mut scratch: &'a mut [u64], length: usize) -> Option<Self> {
        let (items, spare) = (take(&mut scratch, length)?, take(&mut scratch, length)?);
        let (ranks, counters) = recast(scratch).split_at_mut_checked(length)?;
        Some(Self { items, ranks, sorter: Sorter { spare, counters } })
    }
}
