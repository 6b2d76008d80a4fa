//! Who asked for a result, so that a message can name what they would type.

/// The interface whose options a message names.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Caller {
    /// The `ordeval` command.
    #[default]
    Command,
    /// The Python package.
    Python,
}

impl Caller {
    /// The command's `option`, or Python's `argument`.
    pub(crate) fn pick(self, option: &'static str, argument: &'static str) -> &'static str {
        match self {
            Self::Command => option,
            Self::Python => argument,
        }
    }
}
