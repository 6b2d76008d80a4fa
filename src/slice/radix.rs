//! Radix sorts of items: words that hold a key in their high half and a payload in the low.

/// Runs up to this length are sorted by insertion.
pub(super) const SHORT: usize = 16;
const WIDEST_DIGIT: u32 = 11;

/// Whether this many items, with their spare, are too many for the cache. Firmware saves flash
/// and stack by never thinking so.
#[inline(always)]
pub(super) fn outgrows_cache(length: usize) -> bool {
    !cfg!(target_os = "none") && length > 1 << 16
}

#[inline(always)]
pub(super) fn item(key: u32, payload: u32) -> u64 {
    u64::from(key) << 32 | u64::from(payload)
}

#[inline(always)]
pub(super) fn key(item: u64) -> u32 {
    (item >> 32) as u32
}

#[inline(always)]
pub(super) fn payload(item: u64) -> u32 {
    item as u32
}

/// The number of bits that hold `value`.
#[inline(always)]
pub(super) const fn bit_length(value: u64) -> u32 {
    u64::BITS - value.leading_zeros()
}

/// The widest digit whose counters are worth clearing for this many items.
const fn digit_bits(length: usize) -> u32 {
    let bits = bit_length(length as u64 | SHORT as u64);
    if bits < WIDEST_DIGIT { bits } else { WIDEST_DIGIT }
}

/// The counters that a sort of `length` items needs: two sets, for a split and for its parts.
pub(super) const fn counters(length: usize) -> usize {
    2 << digit_bits(length)
}

/// Working memory: a spare item for each one to be sorted, and [`counters`].
pub(super) struct Sorter<'a> {
    pub(super) spare: &'a mut [u64],
    pub(super) counters: &'a mut [u32],
}

impl Sorter<'_> {
    /// Sorts items whose keys differ only in their low `bits`.
    pub(super) fn sort(&mut self, items: &mut [u64], bits: u32) {
        if items.len() <= SHORT {
            return insertion_sort(items);
        }
        if items.iter().is_sorted() {
            return;
        }
        let Some(spare) = self.spare.get_mut(..items.len()) else { return };
        let widest = digit_bits(items.len());
        let passes = bits.div_ceil(widest.max(1));
        let width = bits.div_ceil(passes.max(1));
        let Some(counters) = self.counters.get_mut(..1 << width) else { return };
        let (mut from, mut to) = (items, spare);
        for pass in 0..passes {
            distribute(from.iter().copied(), to, counters, pass * width);
            (from, to) = (to, from);
        }
        if passes % 2 == 1 {
            to.iter_mut().zip(from).for_each(|(to, from)| *to = *from);
        }
    }

    /// Fills `items` from `source`, sorted by keys of `bits` bits.
    ///
    /// A long array is first split by its top digit. The parts are then sorted within the cache,
    /// and most of the spare is never touched.
    #[inline(always)]
    pub(super) fn sort_from(
        &mut self,
        source: impl Iterator<Item = u64> + Clone,
        items: &mut [u64],
        bits: u32,
    ) {
        if !outgrows_cache(items.len()) {
            crate::arch::widest(
                #[inline(always)]
                || items.iter_mut().zip(source).for_each(|(slot, item)| *slot = item),
            );
            return self.sort(items, bits);
        }
        let width = if bits == 32 { WIDEST_DIGIT } else { split_bits(items.len()) }.min(bits);
        let Some((ends, counters)) = self.counters.split_at_mut_checked(1 << width) else { return };
        distribute(source, items, ends, bits - width);
        let mut parts = Sorter { spare: self.spare, counters };
        let mut start = 0;
        for &mut end in ends {
            if let Some(part) = items.get_mut(start..end as usize) {
                parts.sort(part, bits - width);
            }
            start = end as usize;
        }
    }
}

/// A top digit that leaves parts of a few thousand items.
fn split_bits(length: usize) -> u32 {
    bit_length(length as u64 >> 12).min(WIDEST_DIGIT)
}

/// A stable counting sort by the digit at `shift`. `counters` has a power-of-two length, and is
/// left holding where each digit's items end.
#[inline(always)]
fn distribute(
    source: impl Iterator<Item = u64> + Clone,
    to: &mut [u64],
    counters: &mut [u32],
    shift: u32,
) {
    let Some(mask) = counters.len().checked_sub(1) else { return };
    let digit = |item: u64| (item >> (32 + shift)) as usize & mask;
    counters.fill(0);
    for item in source.clone() {
        if let Some(count) = counters.get_mut(digit(item)) {
            *count += 1;
        }
    }
    let mut start = 0;
    for counter in counters.iter_mut() {
        start += core::mem::replace(counter, start);
    }
    for item in source {
        let Some(next) = counters.get_mut(digit(item)) else { continue };
        let position = *next;
        *next = position + 1;
        if let Some(slot) = to.get_mut(position as usize) {
            *slot = item;
        }
    }
}

/// For runs of a bounded length only.
#[inline(always)]
pub(super) fn insertion_sort(items: &mut [u64]) {
    for end in 2..=items.len() {
        let mut sorted = items.get_mut(..end).unwrap_or_default();
        while let [.., earlier, later] = sorted
            && earlier > later
        {
            core::mem::swap(earlier, later);
            let [rest @ .., _] = sorted else { break };
            sorted = rest;
        }
    }
}
