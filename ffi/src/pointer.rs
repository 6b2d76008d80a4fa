//! Turns C pointers into references, checking all that can be checked.

use ordeval::{Result, Status};

/// Refuses a null or misaligned pointer.
#[inline(always)]
pub(crate) fn check<T>(pointer: *const T) -> Result<()> {
    if pointer.is_null() {
        Err(Status::NullPointer)
    } else if pointer.is_aligned() {
        Ok(())
    } else {
        Err(Status::Misaligned)
    }
}

#[inline(always)]
fn check_array<T>(pointer: *const T, length: usize) -> Result<()> {
    check(pointer)?;
    let fits = length <= isize::MAX as usize / size_of::<T>()
        && pointer.addr().checked_add(length * size_of::<T>()).is_some();
    if fits { Ok(()) } else { Err(Status::InvalidArgument) }
}

/// Refuses two objects that share any memory.
#[inline(always)]
pub(crate) fn apart<A: ?Sized, B: ?Sized>(
    a: (*const A, usize),
    b: (*const B, usize),
) -> Result<()> {
    let (a_start, b_start) = (a.0.addr(), b.0.addr());
    let overlap = (b_start.wrapping_sub(a_start) < a.1 && b.1 != 0)
        || (a_start.wrapping_sub(b_start) < b.1 && a.1 != 0);
    if overlap { Err(Status::Overlap) } else { Ok(()) }
}

/// The cursor that a saver holds and the chunk to fill, if they lie apart from each other and from
/// what is being saved. Any bytes must be a valid `Cursor`.
#[inline(always)]
pub(crate) unsafe fn cursor_and_chunk<'a, Source: ?Sized, Saver, Cursor>(
    source: &Source,
    saver: *mut Saver,
    chunk: *mut u8,
    capacity: usize,
) -> Result<(&'a mut Cursor, &'a mut [u8])> {
    const { assert!(size_of::<Cursor>() <= size_of::<Saver>()) };
    let source = (&raw const *source, size_of_val(source));
    let (state, output) =
        ((saver.cast_const(), size_of::<Saver>()), (chunk.cast_const(), capacity));
    apart(source, state).and(apart(source, output)).and(apart(state, output))?;
    // SAFETY: the crate's contract, and nothing else that the call borrows overlaps either.
    unsafe { Ok((exclusive(saver.cast())?, array_mut(chunk, capacity)?)) }
}

#[inline(always)]
pub(crate) unsafe fn shared<'a, T>(pointer: *const T) -> Result<&'a T> {
    check(pointer)?;
    // SAFETY: the pointer is aligned and not null, so the crate's contract makes it valid.
    Ok(unsafe { &*pointer })
}

#[inline(always)]
pub(crate) unsafe fn exclusive<'a, T>(pointer: *mut T) -> Result<&'a mut T> {
    check(pointer)?;
    // SAFETY: the pointer is aligned and not null, so the crate's contract makes it valid.
    Ok(unsafe { &mut *pointer })
}

/// An input array. An empty one may be null, as an empty `std::vector`'s is.
#[inline(always)]
pub(crate) unsafe fn array<'a, T>(pointer: *const T, length: usize) -> Result<&'a [T]> {
    if length == 0 {
        return Ok(&[]);
    }
    check_array(pointer, length)?;
    // SAFETY: the pointer and length passed the checks, so the crate's contract makes them valid.
    Ok(unsafe { core::slice::from_raw_parts(pointer, length) })
}

/// An output or scratch array. An empty one may be null.
#[inline(always)]
pub(crate) unsafe fn array_mut<'a, T>(pointer: *mut T, length: usize) -> Result<&'a mut [T]> {
    if length == 0 {
        return Ok(&mut []);
    }
    check_array(pointer, length)?;
    // SAFETY: the pointer and length passed the checks, so the crate's contract makes them valid.
    Ok(unsafe { core::slice::from_raw_parts_mut(pointer, length) })
}

/// The status of a call with no output.
#[inline(always)]
pub(crate) fn run(call: impl FnOnce() -> Result<()>) -> Status {
    call().err().unwrap_or(Status::Ok)
}

/// The status of a call that may succeed with a notice.
#[inline(always)]
pub(crate) fn notice<T: Into<Status>>(call: impl FnOnce() -> Result<T>) -> Status {
    call().map_or_else(|status| status, Into::into)
}

/// Writes what `call` gives to `output`, and nothing if it fails.
#[inline(always)]
pub(crate) unsafe fn give<T>(output: *mut T, call: impl FnOnce() -> Result<T>) -> Status {
    run(|| {
        check(output)?;
        let value = call()?;
        // SAFETY: the pointer is aligned and not null, so the crate's contract makes it valid.
        unsafe { output.write(value) };
        Ok(())
    })
}

/// [`give`] for both ends of a range.
#[inline(always)]
pub(crate) unsafe fn give_bounds(
    (low, high): (*mut f64, *mut f64),
    reading: impl FnOnce() -> Result<ordeval::Bounds>,
) -> Status {
    // SAFETY: the crate's contract; `high` is checked before it is written.
    unsafe {
        give(low, || {
            check(high)?;
            let bounds = reading()?;
            high.write(bounds.high);
            Ok(bounds.low)
        })
    }
}
