//! NumPy's `.npy`: an array of numbers, whose first axis is the rows.

use std::io::Cursor;

use anyhow::{Result, bail, ensure};
use npyz::half::f16;
use npyz::{DType, Deserialize, NpyFile, Order, TypeChar};

use super::rows::{Rows, number};
use crate::input::record::MAX_COLUMNS;

type Array = NpyFile<Cursor<Vec<u8>>>;

pub(super) fn rows(bytes: Vec<u8>) -> Result<Rows> {
    let size = bytes.len() as u64;
    let array = NpyFile::new(Cursor::new(bytes))?;
    // A model often leaves axes of length 1, which say nothing.
    let shape: Vec<_> = array.shape().iter().copied().filter(|&length| length != 1).collect();
    let (rows, width) = match shape[..] {
        [] => (1, 1),
        [rows] => (rows, 1),
        [rows, width] => (rows, width),
        _ => bail!("the array has {} axes; save it with a row for each sample", shape.len()),
    };
    ensure!(rows.saturating_mul(width) <= size, "the array is cut short");
    ensure!(width > 0, "the array is empty");
    ensure!(
        width <= MAX_COLUMNS as u64,
        "more than the limit of 16,384 columns; save it with a row for each sample"
    );
    let DType::Plain(kind) = array.dtype() else {
        bail!("the array holds records; save it as CSV")
    };
    let shape = (rows, width);
    match (kind.type_char(), kind.size_field()) {
        (TypeChar::Float, 8) => of::<f64>(array, shape, number),
        (TypeChar::Float, 4) => of::<f32>(array, shape, number),
        (TypeChar::Float, 2) => of::<f16>(array, shape, |value| number(value.to_f64())),
        (TypeChar::Int, 8) => of::<i64>(array, shape, whole),
        (TypeChar::Int, 4) => of::<i32>(array, shape, whole),
        (TypeChar::Int, 2) => of::<i16>(array, shape, whole),
        (TypeChar::Int, 1) => of::<i8>(array, shape, whole),
        (TypeChar::Uint, 8) => of::<u64>(array, shape, whole),
        (TypeChar::Uint, 4) => of::<u32>(array, shape, whole),
        (TypeChar::Uint, 2) => of::<u16>(array, shape, whole),
        (TypeChar::Uint, 1) => of::<u8>(array, shape, whole),
        (TypeChar::Bool, _) => of::<bool>(array, shape, whole),
        _ => bail!("the array holds '{kind}', and not plain numbers; save it as CSV"),
    }
}

fn whole(value: impl Into<i128>) -> String {
    value.into().to_string()
}

fn of<T: Deserialize + Copy + Send + 'static>(
    array: Array,
    (rows, width): (u64, u64),
    text: fn(T) -> String,
) -> Result<Rows> {
    let (down, across) = if array.order() == Order::Fortran { (1, rows) } else { (width, 1) };
    let values = array.into_vec::<T>()?;
    let row = move |row| {
        Ok((0..width).map(|at| text(values[(row * down + at * across) as usize])).collect())
    };
    Ok(Box::new((0..rows).map(row)))
}
