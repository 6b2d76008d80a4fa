//! The latest samples, and their exact ranks.

pub(crate) mod afresh;
mod bisect;
#[cfg(not(vectors))]
mod moves;
#[cfg(vectors)]
mod pass;
pub(crate) mod ranks;
pub(crate) mod ring;
