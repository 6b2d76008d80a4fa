//! What to read from one side's files.

/// Where a part of a row's name comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Part {
    Column(usize),
    /// A column in which a time or a fraction is one name however it is spelled.
    Instant(usize),
    /// A column in which a row of totals would say so. Names that are numbered are all one.
    Caption(usize),
    /// The name of a file in a folder, without its extension.
    File,
    /// A column that names the files of the other side's folder.
    FileIn(usize),
    /// The same, in a picture's name such as `clip/00001.jpg` or `clip_00001.jpg`.
    FolderIn(usize),
}

impl Part {
    pub fn column(self) -> Option<usize> {
        match self {
            Self::Column(at) | Self::Instant(at) | Self::Caption(at) => Some(at),
            Self::FileIn(at) | Self::FolderIn(at) => Some(at),
            Self::File => None,
        }
    }
}

/// What orders the rows that share a label.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Clock {
    #[default]
    None,
    Time(usize),
    /// The number in a path such as `clip/00001.jpg`.
    Frame(usize),
    /// The row's place among those with its label.
    Position,
    /// A row number that pandas or R wrote. It may or may not identify the row, so it only checks.
    Index(usize),
}

/// The columns to read from one side.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Plan {
    /// With the clock, this identifies a row.
    pub label: Vec<Part>,
    pub clock: Clock,
    /// In a file that holds both sides: the truths, and then their predictions.
    pub values: Vec<usize>,
    /// The names of the systems, if that file has several. Each one's predictions come in turn.
    pub systems: Vec<String>,
    /// What names a row's recording or subject: its identifiers, without any time.
    pub subject: Vec<Part>,
    pub group: Vec<Part>,
    pub person: Vec<Part>,
    pub by: Vec<Part>,
    /// Where a row of totals would have its caption.
    pub margin: Vec<Part>,
    pub unused: Vec<usize>,
    /// Those of them, and of the key, that could say what each row measures.
    pub suspects: Vec<usize>,
    /// Whether the columns pair only for having the truth's names, and so may be copies.
    pub may_copy: bool,
    /// Whether another column could then be the prediction.
    pub has_spare: bool,
}

impl Plan {
    pub fn is_timed(&self) -> bool {
        matches!(self.clock, Clock::Time(_))
    }

    pub fn is_keyed(&self) -> bool {
        !self.label.is_empty() || self.is_timed()
    }

    /// Whether nothing but their order tells its rows apart, or those of one of its files.
    pub fn is_positional(&self) -> bool {
        !self.is_keyed() || self.clock == Clock::Position
    }

    /// The columns of the key.
    pub fn key(&self) -> Vec<Part> {
        let time = if let Clock::Time(at) = self.clock { Some(Part::Column(at)) } else { None };
        self.label.iter().copied().chain(time).collect()
    }

    /// The columns that have a job.
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        let parts = [&self.key()[..], &self.group, &self.person, &self.by].concat();
        parts.into_iter().filter_map(Part::column).chain(self.values.iter().copied())
    }
}
