//! One HTML page that needs nothing else. Every name reaches it through the templates, which
//! escape it.

mod agreement;
mod names;
mod overview;
mod page;
mod plot;
mod scores;
mod section;
mod traces;

pub use page::{render, render_tables};
pub use section::Section;
