//! Python's numbers, and its arrays with no copy.

use ordeval::{Column, Number};
use ordeval_analysis::Float;
use pyo3::buffer::PyUntypedBuffer;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyFloat, PyInt};

/// A flat array of `f32` or `f64` with a rising stride, held for as long as this lives.
pub struct Numbers {
    buffer: PyUntypedBuffer,
    /// In items.
    stride: usize,
}

/// The numbers as the type that they have.
#[derive(Clone, Copy)]
pub enum Typed<'a> {
    Single(Column<'a, f32>),
    Double(Column<'a, f64>),
}

impl FromPyObject<'_, '_> for Numbers {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let buffer = PyUntypedBuffer::get(&object)?;
        let size = buffer.item_size();
        let native = if cfg!(target_endian = "little") { b"<" } else { b">" };
        let format = buffer.format().to_bytes();
        let format = format.strip_prefix(native).unwrap_or(format);
        let is_float = matches!((format, size), (b"f", 4) | (b"d", 8));
        let bytes = match (buffer.shape(), buffer.strides(), buffer.suboffsets()) {
            ([0 | 1], _, None) => size,
            ([_], &[bytes], None) => usize::try_from(bytes).unwrap_or(0),
            _ => 0,
        };
        let is_aligned = |address: usize| address.is_multiple_of(size);
        let start = if buffer.item_count() == 0 { 0 } else { buffer.buf_ptr().addr() };
        if is_float && bytes > 0 && is_aligned(bytes) && is_aligned(start) {
            Ok(Self { buffer, stride: bytes / size })
        } else {
            Err(PyTypeError::new_err("expected a flat, aligned array of float32 or float64"))
        }
    }
}

impl Numbers {
    pub fn len(&self) -> usize {
        self.buffer.item_count()
    }

    /// The numbers, if they are of this type and side by side.
    pub fn contiguous<T: Float>(&self) -> PyResult<&[T]> {
        let numbers = self.span().filter(|_| self.stride == 1);
        numbers.ok_or_else(|| PyTypeError::new_err("expected contiguous arrays of one type"))
    }

    pub fn is_single(&self) -> bool {
        self.buffer.item_size() == size_of::<f32>()
    }

    pub fn typed(&self) -> Typed<'_> {
        if self.is_single() { Typed::Single(self.column()) } else { Typed::Double(self.column()) }
    }

    /// Each number, as an evaluator takes it.
    pub fn narrowed(&self) -> impl Iterator<Item = f32> {
        let singles = self.span::<f32>().unwrap_or_default().iter().step_by(self.stride);
        let doubles = self.span::<f64>().unwrap_or_default().iter().step_by(self.stride);
        singles.copied().chain(doubles.map(|double| double.narrow()))
    }

    fn column<T: Float>(&self) -> Column<'_, T> {
        Column::strided(self.span().unwrap_or_default(), self.stride).expect("a stride is not zero")
    }

    /// The memory from the first number to the last, if they are of this type.
    fn span<T: Float>(&self) -> Option<&[T]> {
        if self.len() == 0 {
            return Some(&[]);
        } else if self.buffer.item_size() != size_of::<T>() {
            return None;
        }
        let start = self.buffer.buf_ptr().cast();
        // SAFETY: the buffer is flat, aligned and of `T`, which is `f32` or `f64`, and its
        // owner keeps the memory in place until it is released. As with numpy's own routines,
        // another thread must not write to an array during a call.
        Some(unsafe { std::slice::from_raw_parts(start, (self.len() - 1) * self.stride + 1) })
    }
}

/// One of the usual kinds of single number. Anything else takes the way of arrays.
#[inline]
pub fn scalar(object: &Bound<'_, PyAny>) -> Option<f32> {
    if let Ok(float) = object.cast::<PyFloat>() {
        return Some(float.value().narrow());
    }
    let is_number = object.is_instance_of::<PyInt>() || is_numpy_scalar(object);
    is_number.then(|| object.extract().ok().map(f64::narrow))?
}

fn is_numpy_scalar(object: &Bound<'_, PyAny>) -> bool {
    static TYPES: [PyOnceLock<Py<PyAny>>; 2] = [const { PyOnceLock::new() }; 2];
    TYPES.iter().zip(["float32", "int64"]).any(|(cell, name)| {
        cell.import(object.py(), "numpy", name).is_ok_and(|kind| object.get_type().is(kind))
    })
}
