//! Splits text into words: runs of letters and digits, in lower case.

use std::fmt;
use std::hash::{Hash, Hasher};

const WINDOW: usize = size_of::<u128>();
const BLOCK: usize = u64::BITS as usize;
/// Blocks overlap, so that a short word ends in the block that it starts in.
const STRIDE: usize = BLOCK - WINDOW;

/// For each length, the mask that keeps that many bytes.
const FIRST_BYTES: [u128; WINDOW + 1] = {
    let (mut masks, mut length) = ([0; WINDOW + 1], 1);
    while length <= WINDOW {
        masks[length] = masks[length - 1] << 8 | 0xff;
        length += 1;
    }
    masks
};

/// Nearly every word fits in two registers, so looking it up allocates and copies nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Word {
    /// Up to 16 bytes of UTF-8, little-endian and padded with zeros.
    Short([u64; 2]),
    Long(Box<str>),
}

impl Word {
    pub fn new(lower_case: &str) -> Self {
        match lower_case.len() {
            ..=WINDOW => Self::packed(u128::from_le_bytes(padded(lower_case.as_bytes()))),
            _ => Self::Long(lower_case.into()),
        }
    }

    fn packed(bytes: u128) -> Self {
        Self::Short([bytes as u64, (bytes >> 64) as u64])
    }
}

fn joined([low, high]: [u64; 2]) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

impl Hash for Word {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Short(halves) => state.write_u128(joined(*halves)),
            Self::Long(text) => state.write(text.as_bytes()),
        }
    }
}

impl fmt::Display for Word {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Short(halves) => {
                let bytes = joined(*halves).to_le_bytes();
                out.write_str(String::from_utf8_lossy(&bytes).trim_end_matches('\0'))
            }
            Self::Long(text) => out.write_str(text),
        }
    }
}

/// The first `N` bytes, padded with zeros.
#[inline]
fn padded<const N: usize>(bytes: &[u8]) -> [u8; N] {
    bytes.first_chunk().copied().unwrap_or_else(|| {
        let mut all = [0; N];
        all[..bytes.len()].copy_from_slice(bytes);
        all
    })
}

const fn each_byte(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// Whether a byte can be part of a word. Outside ASCII that takes a closer look.
#[inline]
fn in_word(byte: u8) -> bool {
    ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'0') < 10) | !byte.is_ascii()
}

/// A bit for each byte that is [`in_word`].
#[inline]
fn word_bits(block: &[u8; BLOCK]) -> u64 {
    let flags = block.map(|byte| u8::from(in_word(byte)));
    // The product gathers the low bits of eight bytes in its top byte.
    let gather = |eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |bits, &eight| bits << 8 | gather(eight))
}

/// Calls `visit` with each word of `text`, in order.
///
/// Finding a block's words all at once lets the processor overlap their look-ups.
#[inline]
pub fn for_each(text: &str, mut visit: impl FnMut(&Word)) {
    let mut mid_word = 0;
    for offset in (0..text.len()).step_by(STRIDE) {
        let block = padded(&text.as_bytes()[offset..]);
        let bits = word_bits(&block);
        let mut starts = bits & !(bits << 1 | mid_word) & ((1 << STRIDE) - 1);
        mid_word = bits >> (STRIDE - 1) & 1;
        while starts != 0 {
            let start = starts.trailing_zeros() as usize;
            starts &= starts - 1;
            let length = (bits >> start).trailing_ones() as usize;
            let bytes = u128::from_le_bytes(padded(&block[start..]));
            let kept = FIRST_BYTES[length.min(WINDOW)];
            if length < WINDOW && bytes & kept & joined([each_byte(0x80); 2]) == 0 {
                // The bit that makes a letter lower case is already set in digits.
                visit(&Word::packed((bytes | joined([each_byte(0x20); 2])) & kept));
            } else {
                unusual_words(&text[offset + start..]).iter().for_each(&mut visit);
            }
        }
    }
}

/// The words in the run of [`in_word`] bytes that `text` starts with.
#[cold]
fn unusual_words(text: &str) -> Vec<Word> {
    let run = &text[..text.bytes().take_while(|&byte| in_word(byte)).count()];
    let words = run.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| Word::new(&word.to_lowercase())).collect()
}
