//! The simplest PNG there is: 8-bit RGB, with no filter.

use std::io::Write;

use flate2::write::ZlibEncoder;
use flate2::{Compression, Crc};

use super::Bitmap;

pub(super) fn encode(bitmap: &Bitmap) -> Vec<u8> {
    let mut pixels = ZlibEncoder::new(Vec::new(), Compression::default());
    for row in bitmap.colours.chunks(bitmap.width) {
        pixels.write_all(&[&[0], row.as_flattened()].concat()).expect("memory takes any bytes");
    }
    let pixels = pixels.finish().expect("memory takes any bytes");
    let size = [bitmap.width, bitmap.height()].map(|side| (side as u32).to_be_bytes());
    let header = [size.as_flattened(), &[8, 2, 0, 0, 0]].concat();

    let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
    for (name, data) in [(b"IHDR", &header[..]), (b"IDAT", &pixels), (b"IEND", &[])] {
        let mut check = Crc::new();
        check.update(name);
        check.update(data);
        for part in [&(data.len() as u32).to_be_bytes(), name, data, &check.sum().to_be_bytes()] {
            file.extend_from_slice(part);
        }
    }
    file
}
