//! Severity bands: runs of levels that count as one class.

use core::ops::Range;

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{Result, Status};

/// Up to nine severity bands that cover a scale. All zeros means no bands.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(C)]
pub struct Bands {
    /// The level, counted from the scale's lowest, at which each band after the first starts.
    /// Unused entries are zero.
    pub cuts: [u16; 8],
}

impl Bands {
    /// The most bands that a scale may have.
    pub const MAX: usize = 9;
    /// No bands.
    pub const NONE: Self = Self { cuts: [0; 8] };
    pub(super) const PHQ: Self = Self { cuts: [5, 10, 15, 20, 0, 0, 0, 0] };
    pub(super) const BDI: Self = Self { cuts: [10, 19, 30, 0, 0, 0, 0, 0] };
    pub(super) const BDI2: Self = Self { cuts: [14, 20, 29, 0, 0, 0, 0, 0] };

    /// Whether these are [`Bands::NONE`].
    pub const fn is_none(&self) -> bool {
        self.cuts[0] == 0
    }

    /// The number of bands. With no cuts, the whole scale is one band.
    pub fn count(&self) -> u32 {
        self.band_of(u32::MAX) + 1
    }

    /// The band that holds a level, both counted from zero.
    pub fn band_of(&self, level: u32) -> u32 {
        self.cuts.iter().filter(|&&cut| cut != 0 && u32::from(cut) <= level).count() as u32
    }

    /// The levels in each band of a scale that has `levels` of them.
    pub fn ranges(&self, levels: u32) -> heapless::Vec<Range<u32>, { Self::MAX }> {
        let cuts = self.cuts.iter().filter(|&&cut| cut != 0).map(|&cut| u32::from(cut));
        let (mut ranges, mut start) = (heapless::Vec::new(), 0);
        for end in cuts.chain([levels]) {
            // Eight cuts and the end always fit.
            let _ = ranges.push(start..end);
            start = end;
        }
        ranges
    }

    /// Checks that the cuts rise, and lie within a scale of `levels` levels.
    pub const fn check(&self, levels: u32) -> Result<()> {
        let (mut index, mut previous) = (0, 0);
        while index < self.cuts.len() {
            let cut = self.cuts[index] as u32;
            if cut != 0 && (cut <= previous || cut >= levels) {
                return Err(Status::InvalidBands);
            }
            previous = if cut == 0 { u32::MAX } else { cut };
            index += 1;
        }
        Ok(())
    }
}
