//! The CRC-32 that ends saved bytes. Hosts spend 17 KB on tables, and firmware 1 KB.

use crc::{CRC_32_ISO_HDLC, Crc};

/// The CRC of some bytes, whose own is `$crc`, and then of each of `$pieces`.
macro_rules! extended {
    ($method:ty, $crc:expr, $pieces:expr) => {{
        static CRC: Crc<u32, $method> = Crc::<u32, $method>::new(&CRC_32_ISO_HDLC);
        // Undoing the CRC's final inversion and reflection lets it carry on.
        let mut digest = CRC.digest_with_initial((!$crc).reverse_bits());
        for piece in $pieces {
            digest.update(piece);
        }
        digest.finalize()
    }};
}

/// The CRC of some bytes, whose own is `crc`, and then `more`. That of no bytes is 0.
#[inline(never)]
pub(crate) fn extend(crc: u32, more: &[u8]) -> u32 {
    if !cfg!(large_stack) {
        return extended!(crc::Table<1>, crc, [more]);
    }
    // Given a slice of any length, the wide table's loop keeps a path to a panic.
    let (blocks, rest) = more.as_chunks::<16>();
    let crc = extended!(crc::Table<16>, crc, blocks);
    extended!(crc::Table<1>, crc, [rest])
}
