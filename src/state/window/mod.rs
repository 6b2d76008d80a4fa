//! The latest samples, and their exact ranks.

pub(crate) mod classes;
mod order;
pub(crate) mod ranks;
pub(crate) mod ring;
mod sort;
pub(crate) mod sorted;
