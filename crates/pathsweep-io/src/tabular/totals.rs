//! Finds the rows and columns that are named as totals.

use super::tally::Sum;
use super::{Claim, Field, Medium, Row, Survey};

/// A name that ends in one of these names a total.
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "total", "totals", "subtotal", "subtotals", "sum", "sums", "summe", "gesamt", "insgesamt",
    "somme", "suma", "soma", "totale", "totales", "totaal", "합계", "총계", "소계", "누계", "총합",
    "총합계", "계", "합", "合計", "総計", "小計", "計", "合计", "总计", "小计", "總計", "Итого",
    "итого", "ИТОГО", "Всего", "всего", "ВСЕГО", "Σ",
];
/// 합계, 총계, 소계 and 계 in CP949, which Korean Excel saves a CSV file in.
const CP949_WORDS: &[&[u8]] =
    &[b"\xc7\xd5\xb0\xe8", b"\xc3\xd1\xb0\xe8", b"\xbc\xd2\xb0\xe8", b"\xb0\xe8"];

/// Whether a label is like `Total`, `Grand total`, `Sum (kg)`, `Total cost`, or pandas' `All`.
pub(crate) fn names_total(label: &[u8]) -> bool {
    let name = label.split(|&byte| byte == b'(').next().unwrap_or_default();
    let parts = name.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    let mut words = parts.filter(|word| !word.is_empty());
    let Some(first) = words.next() else { return false };
    let last = words.next_back().unwrap_or(first);
    first.eq_ignore_ascii_case(b"total")
        || label == b"All"
        || WORDS.iter().any(|word| last.eq_ignore_ascii_case(word.as_bytes()))
        || CP949_WORDS.contains(&last)
}

impl Survey<'_> {
    /// Whether rows that are named like totals are skipped. If every row is so named, there is
    /// nothing for them to be totals of, and they are the data.
    pub(super) fn skips_total_rows(&self) -> bool {
        self.rows.iter().any(|row| row.has_cells() && !row.is_total())
    }

    /// The columns from `first` on that some title names as totals. `top` is the first row.
    pub(super) fn total_columns(&self, top: &Row, first: usize) -> Vec<usize> {
        let end = top.cells_end();
        let mut totals = Vec::new();
        for names in self.titles.iter().filter(|names| names.fields.len() > names.indent() + 1) {
            // Names line up on the right if the corner is left out, or if they may be of two words.
            let is_flush_right = match self.medium {
                Medium::Spaced => true,
                Medium::Delimited => names.width() + 1 == end && first > 0,
                Medium::Sheet => false,
            };
            let column = |at: usize| match is_flush_right {
                true => (at + end).checked_sub(names.width()),
                false => Some(at),
            };
            let named = (0..names.width()).filter(|&at| names.get(at) == Field::Total);
            // In text with blanks between its cells, the words may be a title such as
            // `Least path sum`. So there a column is taken for totals only if it adds up.
            let is_proved = |&col: &usize| self.medium.is_aligned() || self.adds_up(first, col);
            totals.extend(named.filter_map(column).filter(|&col| col >= first).filter(is_proved));
        }
        totals.sort_unstable();
        totals.dedup();
        if (first..end).all(|col| totals.binary_search(&col).is_ok()) {
            totals.clear();
        }
        totals
    }

    /// Whether in every row `col` holds the sum of the columns from `first` up to it. The column
    /// `first` may be left out of the sum, since it may be an index.
    fn adds_up(&self, first: usize, col: usize) -> bool {
        let holds = |start: usize, row: &Row| {
            let sum = Sum::of((start..col).filter_map(|part| row.get(part).value()));
            row.is_cut
                || row.get(col).value().is_some_and(|total| sum.bears_out(Claim::new(total, 0)))
        };
        (first..col)
            .take(2)
            .any(|start| self.data().all(|row| !row.has_cells() || holds(start, row)))
            && self.data().any(|row| !row.is_cut)
    }
}
