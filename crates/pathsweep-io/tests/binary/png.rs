use super::*;

/// `lines` are the image's bytes, with a filter byte before each row.
pub fn png(
    size: [u32; 2],
    [bits, colour, interlace]: [u8; 3],
    extra: &[(&[u8; 4], &[u8])],
    lines: &[u8],
) -> Vec<u8> {
    let header =
        [&size.map(u32::to_be_bytes).concat()[..], &[bits, colour, 0, 0, interlace]].concat();
    let data = zlib(lines);
    let chunks = [&[(b"IHDR", &header[..])], extra, &[(b"IDAT", &data), (b"IEND", &[])]].concat();
    let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
    for (name, data) in chunks {
        let body = [name, data].concat();
        file.extend((data.len() as u32).to_be_bytes());
        file.extend(&body);
        file.extend(crc32fast::hash(&body).to_be_bytes());
    }
    file
}

/// 2 x 3 pixels come in passes 1, 4, 6 and 7.
pub fn interlaced() -> Vec<u8> {
    png([3, 2], [8, 0, 1], &[], &[0, 1, 0, 3, 0, 2, 0, 4, 5, 6])
}

#[test]
fn grey_keeps_its_values_at_every_depth() {
    let two_rows = |bits, lines: &[u8]| read(&png([2, 2], [bits, 0, 0], &[], lines)).0;
    assert_eq!(two_rows(1, &[0, 0x80, 0, 0x40]), grid(&[[1, 0], [0, 1]]));
    assert_eq!(two_rows(2, &[0, 0xd0, 0, 0x20]), grid(&[[3, 1], [0, 2]]));
    assert_eq!(two_rows(4, &[0, 0xf1, 0, 0x27]), grid(&[[15, 1], [2, 7]]));
    assert_eq!(two_rows(8, &[1, 200, 5, 2, 1, 1]), grid(&[[200, 205], [201, 206]]));
    assert_eq!(two_rows(16, &[0, 1, 2, 0, 3, 0, 255, 255, 0, 0]), grid(&[[258, 3], [65535, 0]]));
    assert_eq!(read(&interlaced()), (grid(&[[1, 2, 3], [4, 5, 6]]), String::new()));
}

#[test]
fn colour_becomes_luma_with_a_note() {
    let primaries = [255, 0, 0, 0, 255, 0, 0, 0, 255];
    for bytes in [
        png([3, 1], [8, 2, 0], &[], &[&[0], &primaries[..]].concat()),
        png([3, 1], [8, 6, 0], &[], &[0, 255, 0, 0, 9, 0, 255, 0, 9, 0, 0, 255, 9]),
        png([3, 1], [2, 3, 0], &[(b"PLTE", &primaries)], &[0, 0b0001_1000]),
    ] {
        let (cells, notes) = read(&bytes);
        assert_eq!(cells, grid(&[[76, 150, 29]]));
        assert!(notes.contains("luma"));
    }
    let with_alpha = png([2, 1], [8, 4, 0], &[], &[0, 7, 0, 8, 255]);
    assert_eq!(read(&with_alpha), (grid(&[[7, 8]]), "transparency was ignored".into()));
    assert_refused(
        &reader(),
        &png([1, 1], [8, 3, 0], &[(b"PLTE", &primaries)], &[0, 3]),
        "palette",
    );
}

#[test]
fn only_an_interlaced_image_must_fit_the_budget() {
    // Its seven passes have 375 rows in all.
    assert_needs_more(10_000, &png([200, 200], [8, 0, 1], &[], &vec![0; 200 * 200 + 375]));
    let plain = png([200, 200], [8, 0, 0], &[], &vec![0; 200 * 201]);
    assert_eq!(
        drain(&mut stream(&reader().memory(10_000), &plain).unwrap(), 9).unwrap().len(),
        200
    );
}

#[test]
fn lies_are_refused_and_bombs_are_not_unpacked() {
    for interlace in [0, 1] {
        assert_refused(
            &reader(),
            &png([20_000, 20_000], [8, 0, interlace], &[], &[0; 9]),
            "too short",
        );
    }
    assert_refused(&reader(), &png([1, 3], [8, 0, 0], &[], &[0; 4]), "corrupt");
    let bomb = [b"name\0\0", &zlib(&vec![0; 1 << 20])[..]].concat();
    let bytes = png([1, 1], [8, 0, 0], &[(b"iCCP", &bomb), (b"zTXt", &bomb)], &[0, 5]);
    assert!(damage::largest_allocation(|| drop(stream(&reader(), &bytes))) < 1 << 20);
    assert_eq!(read(&bytes).0, grid(&[[5]]));
}
