//! The system that UNSL entered in eRisk 2019's third task: an SS3 text classifier whose confidence
//! fills in the Beck Depression Inventory (BDI). This is research code, not a diagnosis.

pub mod corpus;
pub mod experiment;
pub mod figure;
pub mod hints;
pub mod level;
pub mod runs;
pub mod sheet;
pub mod ss3;
pub mod synthetic;
mod words;

/// The generator behind every random choice: a seed gives the same results on any machine.
pub type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// The number of items in the BDI.
pub const ITEMS: usize = 21;
