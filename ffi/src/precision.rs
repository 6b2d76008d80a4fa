//! How C asks for a precision@k.

use ordeval::measure::precision::{End, K, PrecisionAt, Threshold};
use ordeval::{Result, Status};

/// For `ordeval_precision_at.flags`: judge the lowest predictions, not the highest.
pub const ORDEVAL_PRECISION_LOWEST: u32 = 1;
/// For `ordeval_precision_at.flags`: use `threshold`, not the truth's median.
pub const ORDEVAL_PRECISION_THRESHOLD: u32 = 2;

/// Which precision@k to compute. Zero is each field's default, so `{.k = 10}` asks for the ten
/// highest predictions against the truth's median. A hit is a truth strictly beyond the threshold.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct ordeval_precision_at {
    /// How many predictions to judge. Set this or `share`, not both.
    pub k: u64,
    /// k as a share of the samples, up to 1: the nearest count, and at least one.
    pub share: f64,
    /// In the truth's units. Must be 0 without `ORDEVAL_PRECISION_THRESHOLD`.
    pub threshold: f64,
    /// Any of the `ORDEVAL_PRECISION_` flags.
    pub flags: u32,
}

impl ordeval_precision_at {
    pub(crate) fn checked(&self) -> Result<PrecisionAt> {
        let has = |flag: u32| self.flags & flag != 0;
        if has(!(ORDEVAL_PRECISION_LOWEST | ORDEVAL_PRECISION_THRESHOLD)) {
            return Err(Status::InvalidArgument);
        }
        let end = if has(ORDEVAL_PRECISION_LOWEST) { End::Lowest } else { End::Highest };
        let k = match self.k {
            0 => K::Share(self.share),
            k if self.share == 0.0 => K::Count(k),
            _ => return Err(Status::InvalidArgument),
        };
        let threshold = match has(ORDEVAL_PRECISION_THRESHOLD) {
            true => Threshold::Value(self.threshold),
            false if self.threshold == 0.0 => Threshold::Median,
            false => return Err(Status::InvalidArgument),
        };
        Ok(PrecisionAt { end, k, threshold })
    }
}
