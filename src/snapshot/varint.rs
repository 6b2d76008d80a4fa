//! LEB128 numbers of up to 91 bits, in their shortest form only.

const MORE: u8 = 0x80;
/// The bytes that 91 bits take.
const LONGEST: usize = 13;

pub(super) fn write(mut value: u128, mut put: impl FnMut(u8)) {
    while value >= MORE.into() {
        put(value as u8 | MORE);
        value >>= 7;
    }
    put(value as u8);
}

/// Takes a number off the front of `bytes`.
#[inline(never)]
pub(super) fn read_wide(bytes: &mut &[u8]) -> Option<u128> {
    let last = bytes.iter().take(LONGEST).position(|byte| byte & MORE == 0)?;
    let digits;
    (digits, *bytes) = bytes.split_at_checked(last + 1)?;
    let value = digits.iter().rfold(0, |value, digit| value << 7 | u128::from(digit & !MORE));
    let shortest = last == 0 || digits.last() != Some(&0);
    shortest.then_some(value)
}

#[inline(never)]
pub(super) fn read(bytes: &mut &[u8]) -> Option<u32> {
    read_wide(bytes)?.try_into().ok()
}

/// Numbers 0, -1, 1, -2 and so on from zero up.
pub(crate) fn zigzag(value: i32) -> u32 {
    (value << 1 ^ value >> 31) as u32
}

pub(super) fn read_signed(bytes: &mut &[u8]) -> Option<i32> {
    read(bytes).map(|code| (code >> 1) as i32 ^ -(code as i32 & 1))
}
