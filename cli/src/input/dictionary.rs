//! Numbers names as they first appear.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use hashbrown::{DefaultHashBuilder, HashTable};
use rayon::prelude::*;

/// How many names are looked up together.
const AT_ONCE: usize = 1024;
/// In place of the number of a name that was not found.
const NEW: u32 = u32::MAX;

/// Each name's short hash, which spares reading it again as the table grows, and its number.
type Index = HashTable<(u32, u32)>;

/// The names lie end to end, since there may be one for each of millions of rows.
#[derive(Default)]
pub struct Dictionary {
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// Names that come in rising order, as serial numbers do, need none.
    index: OnceLock<Index>,
    hasher: DefaultHashBuilder,
}

impl Dictionary {
    /// How many different names there are.
    pub fn count(&self) -> u32 {
        self.ends.len() as u32
    }

    /// About how many bytes it holds.
    pub fn size(&self) -> usize {
        let index = self.index.get().map_or(0, Index::allocation_size);
        self.bytes.len() + size_of_val(&*self.ends) + index
    }

    /// The name with this number.
    #[inline]
    pub fn name(&self, number: u32) -> &[u8] {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.bytes[start..self.ends[number as usize]]
    }

    /// The names, by number.
    pub fn names(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.count()).map(|number| self.name(number))
    }

    /// A name's number, which is the next one if the name is new.
    #[inline]
    pub fn number(&mut self, name: &[u8]) -> u32 {
        let next = self.count();
        let follows = |last: &[u8]| (last.len(), last) < (name.len(), name);
        if self.index.get().is_some() || (next > 0 && !follows(self.name(next - 1))) {
            let hash = self.hash(name);
            if let Some(number) = self.find(hash, name) {
                return number;
            }
            self.index.get_mut().into_iter().for_each(|index| insert(index, hash, next));
        }
        self.append(name)
    }

    /// Gives a name the next number, even if it has one. Nothing may be looked up here afterwards.
    #[inline]
    pub fn append(&mut self, name: &[u8]) -> u32 {
        self.bytes.extend_from_slice(name);
        self.ends.push(self.bytes.len());
        self.count() - 1
    }

    /// For each of the names in `other`, the number that [`Self::number`] would give it.
    pub fn numbers_of(&self, other: &Self) -> Vec<u32> {
        if (&self.ends, &self.bytes) == (&other.ends, &other.bytes) {
            return (0..self.count()).collect();
        }
        let (index, mut numbers) = (self.index(), vec![0; other.count() as usize]);
        // A short loop for each step lets the cache misses of many names overlap.
        numbers.par_chunks_mut(AT_ONCE).enumerate().for_each(|(part, numbers)| {
            let names = ((part * AT_ONCE) as u32..).take(numbers.len()).map(|own| other.name(own));
            let hashes: Vec<_> = names.clone().map(|name| self.hash(name)).collect();
            for (guess, &hash) in numbers.iter_mut().zip(&hashes) {
                let entry = index.find(widened(hash), |entry| entry.0 == hash);
                *guess = entry.map_or(NEW, |entry| entry.1);
            }
            let name_of = |&guess: &u32| (guess != NEW).then(|| self.name(guess));
            let guessed: Vec<_> = numbers.iter().map(name_of).collect();
            for ((number, guessed), name) in numbers.iter_mut().zip(guessed).zip(names) {
                if guessed.is_some_and(|guessed| guessed != name) {
                    *number = self.find(self.hash(name), name).unwrap_or(NEW);
                }
            }
        });
        let mut new = Self::default();
        for (number, own) in numbers.iter_mut().zip(0..).filter(|(number, _)| **number == NEW) {
            *number = self.count() + new.number(other.name(own));
        }
        numbers
    }

    #[inline]
    fn hash(&self, name: &[u8]) -> u32 {
        self.hasher.hash_one(name) as u32
    }

    #[inline]
    fn find(&self, hash: u32, name: &[u8]) -> Option<u32> {
        let is_it = |&(other, number): &(u32, u32)| other == hash && self.name(number) == name;
        self.index().find(widened(hash), is_it).map(|&(_, number)| number)
    }

    #[inline]
    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut index = Index::with_capacity(self.ends.len());
            let hashes: Vec<_> = self.names().map(|name| self.hash(name)).collect();
            hashes.into_iter().zip(0..).for_each(|(hash, number)| insert(&mut index, hash, number));
            index
        })
    }
}

#[inline]
fn insert(index: &mut Index, hash: u32, number: u32) {
    index.insert_unique(widened(hash), (hash, number), |&(hash, _)| widened(hash));
}

/// The table reads both ends of a hash.
#[inline]
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_keep_their_numbers_when_short_hashes_collide() {
        // So many names hold about ten pairs with one hash.
        const NAMES: u32 = 300_000;
        let (mut rising, mut falling) = (Dictionary::default(), Dictionary::default());
        for number in 0..NAMES {
            assert_eq!(rising.number(number.to_string().as_bytes()), number);
            assert_eq!(falling.number((NAMES - number).to_string().as_bytes()), number);
        }
        let expected = (0..NAMES).map(|number| NAMES - number);
        assert!(rising.numbers_of(&falling).into_iter().eq(expected));
        assert_eq!([rising.number(b"299999"), rising.number(b"7")], [NAMES - 1, 7]);
    }
}
