//! Storage whose size is fixed at compile time.

use zerocopy::FromBytes;

use crate::{Config, Evaluator, Result};

/// Aligned, zeroed room for an [`Evaluator`]. As a `static`, it costs no flash.
///
/// ```
/// use ordeval::{Config, Memory, Scale};
///
/// const CONFIG: Config = Config::new(Scale::AFFECT).without_ranks();
/// let mut memory = Memory::<{ CONFIG.size() }>::new();
/// memory.init(&CONFIG)?.push(0.5, 0.25)?;
/// let copy = memory.clone();
/// assert_eq!(copy.evaluator()?.mae()?, 0.25);
/// # Ok::<(), ordeval::Status>(())
/// ```
#[derive(Clone)]
#[repr(C, align(8))]
pub struct Memory<const BYTES: usize>([u8; BYTES]);

impl<const BYTES: usize> Memory<BYTES> {
    /// Memory that holds no evaluator yet.
    pub const fn new() -> Self {
        Self([0; BYTES])
    }

    /// Sets up an empty evaluator.
    pub fn init(&mut self, config: &Config) -> Result<&mut Evaluator> {
        Evaluator::init(self.words_mut(), config)
    }

    /// The evaluator that [`Memory::init`] set up.
    #[inline]
    pub fn evaluator(&self) -> Result<&Evaluator> {
        Evaluator::attach(self.words())
    }

    /// [`Memory::evaluator`], for writing.
    #[inline]
    pub fn evaluator_mut(&mut self) -> Result<&mut Evaluator> {
        Evaluator::attach_mut(self.words_mut())
    }

    /// The memory as words.
    #[inline]
    pub fn words(&self) -> &[u64] {
        <[u64]>::ref_from_prefix(&self.0).map_or(&[], |(words, _)| words)
    }

    /// [`Memory::words`], for writing.
    #[inline]
    pub fn words_mut(&mut self) -> &mut [u64] {
        <[u64]>::mut_from_prefix(&mut self.0).map_or(&mut [], |(words, _)| words)
    }
}

impl<const BYTES: usize> Default for Memory<BYTES> {
    fn default() -> Self {
        Self::new()
    }
}
