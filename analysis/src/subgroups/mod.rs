//! Whether one system scores differently on the subsets of a table, such as languages.

mod dependence;
mod gaps;
pub(crate) mod output;
mod test;

pub use gaps::{Gap, Gaps, Refusal};
pub use output::notes;
