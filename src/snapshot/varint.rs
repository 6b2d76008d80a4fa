//! LEB128 numbers of up to 91 bits, in their shortest form only.

use crate::base::output::Output;

const MORE: u8 = 0x80;
/// The bytes that 91 bits take, and those that 63 do.
const LONGEST: usize = 13;
const LOW_DIGITS: usize = 9;

#[inline]
pub(crate) fn write(mut value: u32, output: &mut Output<'_>) {
    while value >= MORE.into() {
        output.put_byte(value as u8 | MORE);
        value >>= 7;
    }
    output.put_byte(value as u8);
}

#[inline(never)]
pub(crate) fn write_wide(mut value: u128, output: &mut Output<'_>) {
    while value > u32::MAX.into() {
        // Four digits at once: each half of 28 bits is spread to 16, and each quarter to 8.
        let halves = value as u32 & 0x3FFF | (value as u32) << 2 & 0x3FFF_0000;
        let digits = halves & 0x007F_007F | halves << 1 & 0x7F00_7F00;
        output.put(&(digits | u32::from_ne_bytes([MORE; 4])).to_le_bytes());
        value >>= 28;
    }
    write(value as u32, output);
}

/// The number at the front of `bytes`, and the bytes after it.
#[inline(never)]
fn split(bytes: &[u8]) -> Option<(u128, &[u8])> {
    let (mut low, mut high) = (0u64, 0u32);
    for index in 0..LONGEST {
        let byte = *bytes.get(index)?;
        match index.checked_sub(LOW_DIGITS) {
            None => low |= u64::from(byte & !MORE) << (7 * index),
            Some(place) => high |= u32::from(byte & !MORE) << (7 * place),
        }
        if byte < MORE {
            let value = u128::from(high) << (7 * LOW_DIGITS) | u128::from(low);
            return (index == 0 || byte != 0).then_some((value, bytes.get(index + 1..)?));
        }
    }
    None
}

/// Takes a number off the front of `bytes`.
#[inline]
pub(super) fn read_wide(bytes: &mut &[u8]) -> Option<u128> {
    let value;
    (value, *bytes) = split(bytes)?;
    Some(value)
}

#[inline]
pub(super) fn read(bytes: &mut &[u8]) -> Option<u32> {
    let value;
    (value, *bytes) = match **bytes {
        [byte @ ..MORE, ref rest @ ..] => (byte.into(), rest),
        [low, high @ 1..MORE, ref rest @ ..] => {
            (u32::from(low & !MORE) | u32::from(high) << 7, rest)
        }
        _ => return read_wide(bytes)?.try_into().ok(),
    };
    Some(value)
}

/// Numbers 0, -1, 1, -2 and so on from zero up.
pub(crate) fn zigzag(value: i32) -> u32 {
    (value << 1 ^ value >> 31) as u32
}

#[inline]
pub(super) fn read_signed(bytes: &mut &[u8]) -> Option<i32> {
    read(bytes).map(|code| (code >> 1) as i32 ^ -(code as i32 & 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_length_have_their_shortest_form_and_no_other() {
        let around = |bits: u32| [(1u128 << bits) - 1, 1 << bits, 3u128.pow(57) >> (91 - bits)];
        for value in (0..91).flat_map(around).chain([(1 << 91) - 1]) {
            let digits = (u128::BITS - value.leading_zeros()).div_ceil(7).max(1);
            let digit =
                |at| (value >> (7 * at)) as u8 & 127 | if at + 1 < digits { 128 } else { 0 };
            let expected: Vec<u8> = (0..digits).map(digit).collect();
            let mut written = vec![0; expected.len()];
            let mut output = Output::new(&mut written);
            write_wide(value, &mut output);
            assert_eq!((output.length(), &written), (expected.len(), &expected));

            written.push(5);
            let (mut wide, mut narrow) = (&written[..], &written[..]);
            assert_eq!((read_wide(&mut wide), wide), (Some(value), &[5][..]));
            assert_eq!((read(&mut narrow), narrow), (value.try_into().ok(), &[5][..]));

            let mut padded: Vec<u8> = expected.iter().map(|byte| byte | 128).collect();
            assert_eq!((read_wide(&mut &padded[..]), read(&mut &padded[..])), (None, None));
            padded.push(0);
            assert_eq!((read_wide(&mut &padded[..]), read(&mut &padded[..])), (None, None));
        }
        assert_eq!(read_wide(&mut &[[128; 13].as_slice(), &[1]].concat()[..]), None);
    }
}
