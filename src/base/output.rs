//! A buffer that goes on counting once it is full, so that an empty one measures what it is given.

pub(crate) struct Output<'a> {
    buffer: &'a mut [u8],
    length: usize,
}

impl<'a> Output<'a> {
    pub fn new(buffer: &'a mut [u8]) -> Self {
        Self { buffer, length: 0 }
    }

    /// The bytes that were put, whether or not they fitted.
    pub fn length(&self) -> usize {
        self.length
    }

    #[inline]
    pub fn put(&mut self, bytes: &[u8]) {
        let room = self.buffer.get_mut(self.length..).and_then(|room| room.get_mut(..bytes.len()));
        if let Some(room) = room {
            room.iter_mut().zip(bytes).for_each(|(slot, byte)| *slot = *byte);
        }
        self.length = self.length.saturating_add(bytes.len());
    }

    #[inline]
    pub fn put_byte(&mut self, byte: u8) {
        if let Some(slot) = self.buffer.get_mut(self.length) {
            *slot = byte;
        }
        self.length += 1;
    }
}
