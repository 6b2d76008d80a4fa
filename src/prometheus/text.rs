//! A buffer that goes on counting once it is full.

pub(super) struct Text<'a> {
    buffer: &'a mut [u8],
    length: usize,
}

impl<'a> Text<'a> {
    pub fn new(buffer: &'a mut [u8]) -> Self {
        Self { buffer, length: 0 }
    }

    pub fn length(&self) -> usize {
        self.length
    }

    #[inline(never)]
    pub fn put(&mut self, bytes: &[u8]) {
        let room = self.buffer.get_mut(self.length..).unwrap_or_default();
        room.iter_mut().zip(bytes).for_each(|(slot, byte)| *slot = *byte);
        self.length = self.length.saturating_add(bytes.len());
    }

    /// Ends a sample's line with a finite value, in the fewest digits that read back exactly.
    #[inline(never)]
    pub fn put_value(&mut self, value: f64) {
        let mut digits = zmij::Buffer::new();
        let digits = digits.format_finite(value).as_bytes();
        self.put(b" ");
        self.put(digits.strip_suffix(b".0").unwrap_or(digits));
        self.put(b"\n");
    }
}
