//! Decides from the first rows where a sheet's block of numbers lies.

use std::collections::VecDeque;

use pathsweep::__private::{Message, phrase};
use pathsweep::Result;

use super::sheet::{Sheet, SheetCell, SheetRow};
use crate::format::Header;
use crate::settings::Settings;
use crate::tabular::{
    self, Columns, Field, FirstRow, KEPT_TITLES, Medium, SAMPLE_ROWS, Size, Survey,
};

/// The guesses are made from fewer rows than usual if they come to this many cells.
const SAMPLE_CELLS: usize = 1 << 14;

#[derive(Default)]
pub(super) struct SheetLayout {
    /// The first rows of the grid, which were read to guess from.
    pub sample: VecDeque<SheetRow>,
    /// The roles of the columns, which are counted from column A. Their `end` is always known.
    pub columns: Columns,
    pub size: Option<Size>,
    /// The size that the first row could also be read as, if that row is taken as data. It is
    /// raised with the user if the other rows turn out to fit it.
    pub doubt: Option<Size>,
    pub notes: Vec<Message>,
    /// The numbers of the rows that the workbook marks as totals, in order.
    marked: Vec<usize>,
    /// The last rows of words above the block.
    titles: VecDeque<SheetRow>,
    is_all_sampled: bool,
}

impl SheetLayout {
    /// `None` if the sheet has no numbers. The rows that are `marked` hold totals.
    pub fn read(
        sheet: &mut Sheet,
        settings: &Settings,
        marked: Vec<usize>,
    ) -> Result<Option<Self>> {
        let mut layout = Self { marked, ..Self::default() };
        layout.take_sample(sheet, settings.header)?;
        let Some(origin) = layout.sample.iter().map(SheetRow::first).min() else { return Ok(None) };
        let unmarked = layout.sample.iter().filter(|row| !layout.is_marked(row));
        let (mut titles, rows) =
            (surveyed(layout.titles.iter(), origin), surveyed(unmarked, origin));
        if rows.is_empty() {
            return Ok(None);
        }
        let (medium, is_all) = (Medium::Sheet, layout.is_all_sampled);
        let survey = Survey { settings, medium, titles: &titles, rows: &rows, is_all };
        let counts = rows[0].fields[rows[0].indent()..].iter().map(|field| field.count());
        let first_row = survey.first_row(Size::of(rows[0].number, counts), &mut layout.notes)?;

        let mut labels = 0;
        match first_row {
            FirstRow::Data { doubt } => layout.doubt = doubt,
            FirstRow::Size(size) => layout.size = Some(size),
            FirstRow::Names { labels: shown } => {
                labels = shown;
                titles.push(rows[0].clone());
            }
        }
        let has_header = !matches!(first_row, FirstRow::Data { .. });
        if has_header {
            layout.sample.pop_front();
        }
        let rows = &rows[usize::from(has_header)..];
        let survey = Survey { settings, medium, titles: &titles, rows, is_all };
        survey.refuse_missing_row()?;
        let columns = survey.columns(labels);
        if columns.end <= Some(columns.first) {
            return Ok(None);
        }
        if !has_header {
            survey.doubt_names(&mut layout.notes)?;
        }
        survey.review(&columns, origin, &mut layout.notes)?;
        layout.columns = columns.moved_to(origin);
        if !settings.empty_is_wall() && !settings.rules.is_ragged() {
            layout.note_bare_name();
        }
        Ok(Some(layout))
    }

    /// One past the block's last column.
    pub fn end(&self) -> usize {
        self.columns.end.expect("a sheet's block has an end")
    }

    /// Whether the workbook marks `row` as the totals of a table.
    pub fn is_marked(&self, row: &SheetRow) -> bool {
        self.marked.binary_search(&row.number).is_ok()
    }

    /// The label that names `row` as one of totals, if it has one.
    pub fn total_name<'a>(&self, row: &'a SheetRow) -> Option<&'a [u8]> {
        let mut labels = row.cells.iter().take_while(|cell| cell.col < self.columns.first);
        let name = labels.find(|cell| cell.field() == Field::Total);
        name.filter(|_| self.columns.has_total_rows)?.text()
    }

    fn take_sample(&mut self, sheet: &mut Sheet, header: Header) -> Result<()> {
        let (mut cells, mut first_title) = (0, None);
        while self.sample.len() < SAMPLE_ROWS && (cells < SAMPLE_CELLS || self.sample.len() < 3) {
            let Some(row) = sheet.next_row()? else {
                self.is_all_sampled = true;
                break;
            };
            let is_title = match header {
                Header::None => false,
                Header::Names if self.titles.is_empty() => true,
                _ => self.sample.is_empty() && !row.has_numbers(),
            };
            if is_title {
                first_title.get_or_insert(row.number);
                self.titles.drain(..self.titles.len().saturating_sub(KEPT_TITLES - 1));
                self.titles.push_back(row);
            } else {
                cells += row.cells.len();
                self.sample.push_back(row);
            }
        }
        if let (Some(first), Some(SheetRow { number: last, .. })) =
            (first_title, self.titles.back())
        {
            self.notes.push(Message::new(match first == *last {
                true => format!("row {first} was skipped, as a title or the names of the columns"),
                false => format!("rows {first} to {last} were skipped, as titles and names"),
            }));
        }
        Ok(())
    }

    /// The last title, if it has several names.
    fn names(&self) -> Option<&SheetRow> {
        self.titles.back().filter(|names| names.cells.len() > 1)
    }

    fn is_bare_from(&self, col: usize) -> bool {
        self.sample.iter().all(|row| row.last() < col)
    }

    fn note_bare_name(&mut self) {
        if let Some(last) = self.names().map(SheetRow::last).filter(|&last| self.is_bare_from(last))
        {
            let column = Medium::Sheet.column(last);
            self.notes.push(
                phrase!("{column} has a name but no numbers, and was skipped", column = column)
                    .into(),
            );
        }
    }

    /// Widens the block to take in every number in `sheet`. This is needed when empty cells are
    /// walls, since a gap then does not mark the edge of the block.
    pub fn span_all(&mut self, mut sheet: Sheet) -> Result<()> {
        let (top, mut first, mut end) = (self.sample[0].number, self.columns.first, self.end());
        while let Some(row) = sheet.next_row()? {
            let is_data = |cell: &&SheetCell| !self.columns.skips(cell.col);
            if row.number >= top && !self.is_marked(&row) && self.total_name(&row).is_none() {
                for cell in row.numbers().filter(is_data) {
                    (first, end) = (first.min(cell.col), end.max(cell.col + 1));
                }
            }
        }
        // A named column may be all walls.
        if let Some(names) = self.names() {
            let is_full = names.last() - names.first() + 1 == names.cells.len();
            if is_full && names.first() <= first && self.is_bare_from(end) {
                end = end.max(names.last() + 1);
            }
        }
        // The columns just after the labels may be all walls too.
        let labels = self.columns.labels;
        let mut cells = self.sample.iter().flat_map(|row| &row.cells);
        if labels > 0 && !cells.any(|cell| (labels..first).contains(&cell.col)) {
            first = labels;
        }
        (self.columns.first, self.columns.end) = (first, Some(end));
        Ok(())
    }
}

/// `rows` as a survey sees them, from column `origin` on.
fn surveyed<'a>(
    rows: impl Iterator<Item = &'a SheetRow> + Clone,
    origin: usize,
) -> Vec<tabular::Row> {
    let last = rows.clone().map(SheetRow::last).max();
    let convert = |row: &SheetRow| {
        let mut fields = vec![Field::Empty; (row.last() + 1).saturating_sub(origin)];
        for cell in row.cells.iter().filter(|cell| cell.col >= origin) {
            fields[cell.col - origin] = cell.field();
        }
        let (number, ends_empty) = (row.number as u64, Some(row.last()) < last);
        let missing = row.cells.iter().find(|cell| cell.field() == Field::Missing);
        let missing = missing.and_then(SheetCell::text).unwrap_or_default().into();
        tabular::Row { number, fields, ends_empty, missing, ..tabular::Row::default() }
    };
    rows.map(convert).collect()
}
