use super::*;

/// A little-endian file of one strip for each page. `tags` replace those of 8-bit greyscale.
fn tiff(size: [u32; 2], tags: &[(u16, &[u32])], strip: &[u8], pages: u32) -> Vec<u8> {
    let usual =
        [(256, size[0]), (257, size[1]), (258, 8), (262, 1), (273, 8), (279, strip.len() as u32)];
    let mut all = std::collections::BTreeMap::from(usual.map(|(tag, value)| (tag, vec![value])));
    all.extend(tags.iter().map(|&(tag, values)| (tag, values.to_vec())));
    let (mut file, mut entries) = ([b"II*\0\0\0\0\0", strip].concat(), Vec::new());
    for (tag, values) in &all {
        let field = if let [only] = values[..] { only } else { file.len() as u32 };
        file.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        let words = [u32::from(*tag) | 4 << 16, values.len() as u32, field];
        entries.extend(words.map(u32::to_le_bytes).concat());
    }
    let mut link = 4;
    for _ in 0..pages {
        let here = file.len() as u32;
        file[link..link + 4].copy_from_slice(&here.to_le_bytes());
        file.extend([&(all.len() as u16).to_le_bytes()[..], &entries, &[0; 4]].concat());
        link = file.len() - 4;
    }
    file
}

pub fn small() -> Vec<u8> {
    tiff([2, 2], &[], &[1, 2, 3, 4], 1)
}

fn text(text: &str) -> Vec<u32> {
    text.bytes().chain([0]).map(u32::from).collect()
}

#[test]
fn files_from_other_programs_are_read() {
    for name in ["packbits.tif", "lzw.tif", "planar.tif"] {
        assert_eq!(read(&saved(name)).0, saved_grid(|cell| cell), "{name}");
    }
    for name in ["float.tif", "half.tif"] {
        assert_eq!(read(&saved(name)).0, saved_grid(f64::from), "{name}");
    }
    assert_eq!(read(&saved("fax.tif")).0, saved_grid(|cell| i32::from(cell % 5 < 2)));
    let (lossy, exact) = (read(&saved("jpeg.tif")).0.concat(), saved_grid(|cell| cell).concat());
    assert_eq!(lossy.len(), exact.len());
    assert!(
        lossy
            .iter()
            .zip(exact)
            .all(|(a, b)| (a.unwrap().to_f64() - b.unwrap().to_f64()).abs() <= 2.0)
    );
}

#[test]
fn samples_may_be_packed_coloured_or_indexed() {
    let row = |tags: &[(u16, &[u32])], strip: &[u8]| read(&tiff([2, 1], tags, strip, 1)).0;
    assert_eq!(row(&[(258, &[12])], &[0xff, 0xf0, 0x12]), grid(&[[4095, 18]]));
    assert_eq!(row(&[(258, &[1]), (266, &[2])], &[0b01]), grid(&[[1, 0]]));
    assert_eq!(row(&[(262, &[2]), (277, &[3])], &[255, 0, 0, 0, 0, 255]), grid(&[[76, 29]]));
    let palette = [(258, &[1][..]), (262, &[3]), (320, &[65535, 0, 0, 65535, 0, 0])];
    assert_eq!(row(&palette, &[0x80]), grid(&[[150, 76]]));
}

#[test]
fn what_could_be_misread_gets_a_note() {
    assert_eq!(read(&small()), (grid(&[[1, 2], [3, 4]]), String::new()));
    for (bytes, words) in [
        (tiff([1, 1], &[(262, &[0])], &[7], 1), "0 as white"),
        (tiff([1, 1], &[], &[7], 2), "several pages"),
        (tiff([1, 1], &[(277, &[2])], &[7, 8], 1), "2 channels"),
        (tiff([1, 1], &[(274, &[3])], &[7], 1), "turns the image"),
        (tiff([1, 1], &[], &[7, 8, 9], 1), "data past"),
    ] {
        let (cells, notes) = read(&bytes);
        assert_eq!(cells, grid(&[[7]]));
        assert!(notes.contains(words), "{notes}");
    }
}

#[test]
fn no_data_is_a_wall() {
    for (spelling, value) in [("nan", f32::NAN), ("-9999", -9999.0), ("-3.40282e+38", f32::MIN)] {
        let tags = [(258, &[32][..]), (339, &[3]), (42113, &text(spelling))];
        let (cells, notes) =
            read(&tiff([2, 1], &tags, &[value, 1.5].map(f32::to_le_bytes).concat(), 1));
        assert_eq!(cells, [[None, Some(1.5.into())]]);
        assert!(notes.contains("no-data"));
    }
    let bytes = |spelling| read(&tiff([2, 1], &[(42113, &text(spelling))], &[255, 0], 1)).0;
    assert_eq!(bytes("255.0"), [[None, Some(0.into())]]);
    assert_eq!(bytes("-1"), grid(&[[255, 0]]));
    let absent = tiff([2, 1], &[(273, &[0]), (42113, &text("9"))], &[], 1);
    assert_eq!(read(&absent).0, [[None, None]]);
}

#[test]
fn a_strip_streams_but_tiles_must_fit_the_budget() {
    let (raw, tight) = (vec![3; 100 * 2000], reader().memory(1000));
    for bytes in
        [tiff([100, 2000], &[], &raw, 1), tiff([100, 2000], &[(259, &[8])], &zlib(&raw), 1)]
    {
        let cells = drain(&mut stream(&tight, &bytes).unwrap(), 7).unwrap();
        assert_eq!(cells, grid(&vec![[3; 100]; 2000]));
    }
    assert_needs_more(1000, &saved("float.tif"));
}

#[test]
fn lies_bombs_and_other_kinds_are_refused() {
    let deflate = [(259, &[8][..])];
    for (bytes, words) in [
        (tiff([60_000, 60_000], &[], &[0; 4], 1), "too short"),
        (tiff([60_000, 60_000], &deflate, &zlib(&[0; 4]), 1), "too short"),
        (tiff([2, 2], &deflate, &zlib(&[0; 3]), 1), "fewer pixels"),
        (tiff([2, 2], &deflate, &zlib(&vec![0; 1 << 20]), 1), "more pixels"),
        (tiff([2, 2], &[(278, &[1])], &[0; 4], 1), "2 strips"),
        (tiff([1, 1], &[(259, &[34712])], &[0], 1), "JPEG 2000"),
        (tiff([1, 1], &[(262, &[5]), (277, &[4])], &[0; 4], 1), "CMYK"),
        (tiff([1, 1], &[(258, &[64]), (339, &[6])], &[0; 8], 1), "complex"),
    ] {
        assert_refused(&reader(), &bytes, words);
    }
}
