//! Objects that live in the caller's words. The first word holds a mark, which tells the kind of
//! object, and the length of its unsized tail.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{Result, Status};

/// The length of the tail, if the mark is `magic`.
#[inline(always)]
pub(crate) fn cells(first_word: &u64, magic: u32) -> Result<usize> {
    let &[mark, cells]: &[u32; 2] = zerocopy::transmute_ref!(first_word);
    if mark == magic { Ok(cells as usize) } else { Err(Status::NotInitialised) }
}

/// The object marked `magic` at the start of `memory`.
#[inline]
pub(crate) fn attach<T>(memory: &[u64], magic: u32) -> Result<&T>
where
    T: FromBytes + Immutable + KnownLayout<PointerMetadata = usize> + ?Sized,
{
    let cells = cells(memory.first().unwrap_or(&0), magic)?;
    let cast = T::ref_from_prefix_with_elems(memory.as_bytes(), cells);
    cast.map(|(object, _)| object).map_err(|_| Status::ShortBuffer)
}

/// [`attach`], for writing.
#[inline]
pub(crate) fn attach_mut<T>(memory: &mut [u64], magic: u32) -> Result<&mut T>
where
    T: FromBytes + IntoBytes + KnownLayout<PointerMetadata = usize> + ?Sized,
{
    cast_mut(memory, cells(memory.first().unwrap_or(&0), magic)?)
}

/// The start of `memory`, marked or not, as an object with so many cells.
#[inline]
pub(crate) fn cast_mut<T>(memory: &mut [u64], cells: usize) -> Result<&mut T>
where
    T: FromBytes + IntoBytes + KnownLayout<PointerMetadata = usize> + ?Sized,
{
    let cast = T::mut_from_prefix_with_elems(memory.as_mut_bytes(), cells);
    cast.map(|(object, _)| object).map_err(|_| Status::ShortBuffer)
}
