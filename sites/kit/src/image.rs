//! An uploaded picture that is small enough to keep in a row.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// A PNG, JPEG, GIF or WebP file, going by its first bytes. SVG is left out, since it can hold
/// scripts.
pub struct Image<'a> {
    content_type: &'static str,
    bytes: &'a [u8],
}

impl<'a> Image<'a> {
    pub const MOST_BYTES: usize = 512 << 10;

    /// Text, since tables hold no blobs, which also serves as an `img`'s `src`.
    pub fn data_url(&self) -> String {
        format!("data:{};base64,{}", self.content_type, STANDARD.encode(self.bytes))
    }

    pub(crate) fn read(bytes: &'a [u8]) -> Option<Self> {
        let content_type = match bytes {
            [0x89, b'P', b'N', b'G', ..] => "image/png",
            [0xff, 0xd8, 0xff, ..] => "image/jpeg",
            [b'G', b'I', b'F', b'8', ..] => "image/gif",
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "image/webp",
            _ => return None,
        };
        (bytes.len() <= Self::MOST_BYTES).then_some(Self { content_type, bytes })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_small_pictures_are_kept() {
        assert_eq!(Image::read(b"GIF89a").unwrap().data_url(), "data:image/gif;base64,R0lGODlh");
        assert!(Image::read(b"<svg/>").is_none());
        assert!(Image::read(&b"GIF89a".repeat(100_000)).is_none());
    }
}
