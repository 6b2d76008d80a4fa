//! Numbers names as they first appear.

use std::hash::BuildHasher;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

/// The names lie end to end, since there may be one for each of millions of rows.
#[derive(Default)]
pub struct Dictionary {
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// Each name's short hash, which spares reading it again as the table grows, and its number.
    table: HashTable<(u32, u32)>,
    hasher: DefaultHashBuilder,
}

impl Dictionary {
    /// How many different names there are.
    pub fn count(&self) -> u32 {
        self.ends.len() as u32
    }

    /// The name with this number.
    #[inline]
    pub fn name(&self, number: u32) -> &[u8] {
        name_in(&self.bytes, &self.ends, number)
    }

    /// The names, by number.
    pub fn names(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.count()).map(|number| self.name(number))
    }

    /// A name's number, if it has one.
    #[inline]
    pub fn find(&self, name: &[u8]) -> Option<u32> {
        let hash = self.hasher.hash_one(name) as u32;
        let is_it = |&(other, number): &(u32, u32)| other == hash && self.name(number) == name;
        self.table.find(widened(hash), is_it).map(|&(_, number)| number)
    }

    /// A name's number, which is the next one if the name is new.
    #[inline]
    pub fn number(&mut self, name: &[u8]) -> u32 {
        let (hash, next) = (self.hasher.hash_one(name) as u32, self.count());
        let is_it = |&(other, number): &(u32, u32)| {
            other == hash && name_in(&self.bytes, &self.ends, number) == name
        };
        match self.table.entry(widened(hash), is_it, |&(hash, _)| widened(hash)) {
            Entry::Occupied(entry) => entry.get().1,
            Entry::Vacant(entry) => {
                entry.insert((hash, next));
                self.bytes.extend_from_slice(name);
                self.ends.push(self.bytes.len());
                next
            }
        }
    }
}

#[inline]
fn name_in<'a>(bytes: &'a [u8], ends: &[usize], number: u32) -> &'a [u8] {
    let start = number.checked_sub(1).map_or(0, |before| ends[before as usize]);
    &bytes[start..ends[number as usize]]
}

/// The table reads both ends of a hash.
#[inline]
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
