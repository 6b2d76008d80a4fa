//! Every subset of a size, or a seeded sample of them.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;

use crate::shuffle::shuffle_front;

/// Which subsets to take.
pub struct Subsets {
    pub subjects: usize,
    pub size: usize,
    /// How many there are, if that fits.
    pub possible: Option<u64>,
    /// How many are taken.
    pub taken: u64,
    pub seed: u64,
}

impl Subsets {
    /// All of them if there are at most `most`, or else that many. `size` is below `subjects`.
    pub fn new(subjects: usize, size: usize, most: u64, seed: u64) -> Self {
        // Each partial product is a binomial coefficient, so the division is exact. They only
        // grow, so if one overflows, so does the last.
        let possible = (0..size.min(subjects - size)).try_fold(1u64, |ways, step| {
            (u128::from(ways) * (subjects - step) as u128 / (step as u128 + 1)).try_into().ok()
        });
        Self { subjects, size, possible, taken: possible.unwrap_or(most).min(most), seed }
    }

    pub fn is_exhaustive(&self) -> bool {
        self.possible == Some(self.taken)
    }

    /// Visits the members of each subset. Draws are independent, so a subset may come twice.
    pub fn try_for_each<E>(
        &self,
        mut visit: impl FnMut(&[usize]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut order: Vec<_> = (0..self.subjects).collect();
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        for _ in 0..self.taken {
            if self.is_exhaustive() {
                visit(&order[..self.size])?;
                advance(&mut order[..self.size], self.subjects);
            } else {
                shuffle_front(&mut order, self.size, &mut random);
                visit(&order[..self.size])?;
            }
        }
        Ok(())
    }
}

/// Steps to the next subset in dictionary order, if there is one.
fn advance(members: &mut [usize], subjects: usize) {
    let spare = subjects - members.len();
    if let Some(place) = (0..members.len()).rfind(|&place| members[place] < place + spare) {
        let first = members[place] + 1;
        members[place..].iter_mut().zip(first..).for_each(|(member, next)| *member = next);
    }
}
