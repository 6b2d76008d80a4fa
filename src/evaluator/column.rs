//! Runs of numbers that a batch can be read from.

use crate::arch::sizes::RUN;
use crate::{Result, Status};

/// A number that can be scored.
pub trait Number: Copy {
    /// The nearest `f32`. A finite number stays finite.
    fn narrow(self) -> f32;

    /// The numbers themselves, if they are `f32`s already.
    #[inline]
    fn as_f32s(_numbers: &[Self]) -> Option<&[f32]> {
        None
    }
}

impl Number for f32 {
    #[inline]
    fn narrow(self) -> f32 {
        self
    }

    #[inline]
    fn as_f32s(numbers: &[f32]) -> Option<&[f32]> {
        Some(numbers)
    }
}

impl Number for f64 {
    #[inline]
    fn narrow(self) -> f32 {
        // A huge prediction is wild, and must not be dropped as infinite.
        let narrowed = crate::arch::float::narrow(self);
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
            #[inline]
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
    #[inline]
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

impl<T: Number> Column<'_, T> {
    #[inline]
    pub(crate) fn floats(&self) -> impl Iterator<Item = f32> {
        (0..self.length).map_while(|index| Some(self.numbers.get(index * self.stride)?.narrow()))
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
            crate::arch::widest(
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

/// Some rows of a pair of columns.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    truth: &'a dyn Floats,
    prediction: &'a dyn Floats,
    start: usize,
    length: usize,
}

impl<'a> Batch<'a> {
    #[inline]
    pub fn new(truth: &'a dyn Floats, prediction: &'a dyn Floats, length: usize) -> Self {
        Self { truth, prediction, start: 0, length }
    }

    #[inline]
    pub fn len(self) -> usize {
        self.length
    }

    /// Up to `length` samples, and the rest.
    #[inline]
    pub fn split_at(self, length: usize) -> (Self, Self) {
        let length = length.min(self.length);
        let rest = Self { start: self.start + length, length: self.length - length, ..self };
        (Self { length, ..self }, rest)
    }

    #[inline]
    pub fn for_each_run(self, mut visit: impl FnMut(&[f32], &[f32])) {
        let (mut truth, mut prediction) = ([0.0; RUN], [0.0; RUN]);
        for start in (0..self.length).step_by(RUN) {
            let length = (self.length - start).min(RUN);
            visit(
                self.truth.run(self.start + start, &mut truth[..length]),
                self.prediction.run(self.start + start, &mut prediction[..length]),
            );
        }
    }

    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(f32, f32)) {
        self.for_each_run(|truth, prediction| {
            truth.iter().zip(prediction).for_each(|(&truth, &prediction)| visit(truth, prediction));
        });
    }
}
