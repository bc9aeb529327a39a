//! Feeds arbitrary bytes to the reader of segment files.

use super::{
    Shape,
    layer::{Layer, PageReader},
    page::PageBuilder,
    segment::{self, TRAILER_BYTES},
};
use crate::runtime::store::checksum;
use std::{fs, path::Path};

const SPAN: u64 = 5;

fn shape() -> Shape {
    Shape::new("fuzzing", 2, 8, 4)
}

pub(crate) fn sound_segment(dir: &Path) -> Vec<u8> {
    let (path, shape) = (dir.join("000000.seg"), shape());
    let written = segment::write(&path, &shape, SPAN, &|_| Ok(()), |sink| {
        let mut layer = Layer::new(&shape);
        for digit in 0..3 {
            let mut page = PageBuilder::new(shape.key_len);
            page.push(&[digit, 1], &[1, 0, 1, 1, 1]);
            layer.push_built(&page, sink(&page.bytes)?);
        }
        Ok(layer)
    });
    written.ok().and_then(|()| fs::read(path).ok()).expect("the folder is writable")
}

/// The index gets a right checksum. The pages do not: only their checksums stand between them and the search.
pub(crate) fn segment(dir: &Path, input: &[u8]) -> bool {
    let (path, shape, mut bytes) = (dir.join("000000.seg"), shape(), input.to_vec());
    if let Some(trailer) = bytes.len().checked_sub(TRAILER_BYTES) {
        bytes[trailer + 16..][..8].copy_from_slice(&segment::identity(&path, &shape, SPAN).to_le_bytes());
        let index = trailer.saturating_sub(usize::from(bytes[trailer + 24]) * segment::entry_bytes(&shape));
        let sum = checksum(&bytes[index..trailer + 32]);
        bytes[trailer + 32..].copy_from_slice(&sum.to_le_bytes());
    }
    fs::write(&path, &bytes).expect("the folder is writable");
    let Ok(layer) = segment::open(&path, &shape, SPAN) else { return false };
    assert!(layer.bytes() < bytes.len() as u64 && layer.pages_between(&[0], &[1, 1]).end <= layer.pages());
    let mut reader = PageReader::default();
    (0..layer.pages())
        .map(|index| layer.page(index))
        .all(|page| reader.read(page, &mut &mut vec![0; page.len as usize][..]).is_ok())
}
