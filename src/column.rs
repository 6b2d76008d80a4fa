//! Runs of numbers that a batch can be read from.

use crate::{Result, Status};

/// A number that can be scored.
pub trait Number: Copy {
    /// The nearest `f32`. A finite number stays finite.
    fn narrow(self) -> f32;

    /// The numbers themselves, if they are `f32`s already.
    #[inline(always)]
    fn as_f32s(_numbers: &[Self]) -> Option<&[f32]> {
        None
    }
}

impl Number for f32 {
    #[inline(always)]
    fn narrow(self) -> f32 {
        self
    }

    #[inline(always)]
    fn as_f32s(numbers: &[f32]) -> Option<&[f32]> {
        Some(numbers)
    }
}

impl Number for f64 {
    #[inline(always)]
    fn narrow(self) -> f32 {
        // A huge prediction is wild, and must not be dropped as infinite.
        let narrowed = self as f32;
        if narrowed.is_infinite() & self.is_finite() {
            f32::MAX.copysign(narrowed)
        } else {
            narrowed
        }
    }
}

macro_rules! integers_are_numbers {
    ($($integer:ty),*) => {$(
        impl Number for $integer {
            #[inline(always)]
            fn narrow(self) -> f32 {
                self as f32
            }
        }
    )*};
}
integers_are_numbers!(i8, u8, i16, u16, i32, u32);

/// Truth or predictions for [`Evaluator::push_many`](crate::Evaluator::push_many): a slice of any
/// [`Number`], or a [strided](Column::strided) view of one.
#[derive(Clone, Copy, Debug)]
pub struct Column<'a, T> {
    numbers: &'a [T],
    stride: usize,
    length: usize,
}

impl<'a, T> Column<'a, T> {
    /// Every `stride`-th number from the first, as in one channel of an interleaved tensor.
    ///
    /// ```
    /// use ordeval::Column;
    ///
    /// let arousal_and_valence = [0.1, 0.9, 0.2, 0.8, 0.3, 0.7];
    /// let valence = Column::strided(&arousal_and_valence[1..], 2)?;
    /// assert_eq!(valence.len(), 3);
    /// # Ok::<(), ordeval::Status>(())
    /// ```
    pub fn strided(numbers: &'a [T], stride: usize) -> Result<Self> {
        if stride == 0 {
            return Err(Status::InvalidArgument);
        }
        Ok(Self { numbers, stride, length: numbers.len().div_ceil(stride) })
    }

    /// How many numbers the column has.
    pub fn len(&self) -> usize {
        self.length
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }
}

impl<'a, T: Number, Numbers: AsRef<[T]> + ?Sized> From<&'a Numbers> for Column<'a, T> {
    #[inline]
    fn from(numbers: &'a Numbers) -> Self {
        let numbers = numbers.as_ref();
        Self { numbers, stride: 1, length: numbers.len() }
    }
}

/// A [`Column`] with its type hidden, so that one batch routine serves every pairing of types.
pub(crate) trait Floats {
    /// As many values from `start` as `buffer` could hold, converted into it if need be.
    fn run<'a>(&'a self, start: usize, buffer: &'a mut [f32]) -> &'a [f32];
}

impl<T: Number> Floats for Column<'_, T> {
    fn run<'a>(&'a self, start: usize, buffer: &'a mut [f32]) -> &'a [f32] {
        let numbers = self.numbers.get(start * self.stride..).unwrap_or_default();
        if self.stride != 1 {
            for (float, number) in buffer.iter_mut().zip(numbers.iter().step_by(self.stride.max(1)))
            {
                *float = number.narrow();
            }
        } else if let Some(floats) = T::as_f32s(numbers) {
            return floats.get(..buffer.len()).unwrap_or(floats);
        } else {
            crate::simd::widest(
                #[inline(always)]
                || {
                    buffer
                        .iter_mut()
                        .zip(numbers)
                        .for_each(|(float, number)| *float = number.narrow())
                },
            );
        }
        buffer
    }
}
