//! Which columns of a table hold the grid, and which hold labels or totals.

use pathsweep::__private::{Message, phrase};
use pathsweep::Result;

use super::row::{are_years, rise_evenly};
use super::{Field, Medium, Row, Survey};

/// What the fields of a column are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Cell,
    /// Labels, which are skipped whatever they hold.
    Label,
    /// Totals, which are skipped if they add up.
    Total,
    /// Fields that are guessed to be labels, because the sample has no number in their column. A
    /// number further down proves the guess wrong, and is an error.
    Words,
}

/// Which columns of a table hold cells, which hold labels, and which hold totals.
#[derive(Clone, Debug, Default)]
pub(crate) struct Columns {
    /// How many columns at the front are labels, according to the row of names or to the user.
    pub labels: usize,
    /// The first column that holds cells.
    pub first: usize,
    /// One past the last column that holds cells, if that is known.
    pub end: Option<usize>,
    /// The columns that hold totals, in order.
    pub totals: Vec<usize>,
    /// Whether a row with a label such as `Total` is one of totals.
    pub has_total_rows: bool,
}

impl Columns {
    pub fn role(&self, col: usize) -> Role {
        if col < self.labels {
            Role::Label
        } else if self.totals.binary_search(&col).is_ok() {
            Role::Total
        } else if col < self.first || self.end.is_some_and(|end| col >= end) {
            Role::Words
        } else {
            Role::Cell
        }
    }

    /// Whether `col` is skipped even if it holds numbers.
    pub fn skips(&self, col: usize) -> bool {
        matches!(self.role(col), Role::Label | Role::Total)
    }

    /// The index in a row of the grid of the cell in `col`.
    pub fn cell_of(&self, col: usize) -> usize {
        col - self.first
            - self.totals.iter().filter(|total| (self.first..col).contains(total)).count()
    }

    /// Whether every column from the first on holds cells.
    pub fn is_open_ended(&self) -> bool {
        self.end.is_none() && self.totals.is_empty()
    }

    /// The column that holds the cell at `index` in a row of the grid.
    pub fn of_cell(&self, index: usize) -> usize {
        let totals = self.totals.iter().filter(|&&total| total >= self.first);
        totals.fold(self.first.saturating_add(index), |col, &total| {
            col.saturating_add((total <= col).into())
        })
    }

    /// The same columns, in a table that starts at column `origin`.
    pub fn moved_to(mut self, origin: usize) -> Self {
        // If the table begins with labels, the columns to its left count as labels too, whatever
        // they hold. If not, `labels` stays 0, so that a number there is an error.
        let labels = Some(&mut self.labels).filter(|labels| **labels > 0);
        let cols = labels.into_iter().chain([&mut self.first]).chain(&mut self.end);
        cols.chain(&mut self.totals).for_each(|col| *col = col.saturating_add(origin));
        self
    }
}

impl Survey<'_> {
    /// Decides the role of each column. `shown` is how many columns at the front a row of numeric
    /// names has shown to be labels.
    pub fn columns(&self, shown: usize) -> Columns {
        let Some(top) = self.data().next() else { return Columns::default() };
        let labels = self
            .settings
            .labels
            .unwrap_or_else(|| shown.max(self.named_labels(top)).max(self.indexes(top)));
        // A column of nothing but `NA` and the like holds missing cells, not labels.
        let has_cells = |col: usize| {
            self.data().any(|row| row.get(col).is_cell())
                || self.data().all(|row| row.get(col) == Field::Missing)
        };
        let mut cells_end = self.data().map(Row::cells_end).max().unwrap_or(0);
        while has_cells(cells_end) {
            cells_end += 1;
        }
        let is_data = |&col: &usize| has_cells(col) || !self.may_be_labels(col, top);
        let mut first = match self.settings.labels {
            Some(0) => 0,
            _ => (labels..cells_end).find(is_data).unwrap_or(labels),
        };
        let totals = self.total_columns(top, first);
        // If a sheet's numbers begin with a column of totals, the grid begins at the next column of
        // numbers that are not totals.
        if self.medium == Medium::Sheet && totals.first() == Some(&first) {
            let is_grid = |col: &usize| has_cells(*col) && totals.binary_search(col).is_err();
            first = (first..cells_end).find(is_grid).unwrap_or(cells_end);
        }
        let end = match self.medium {
            // A sheet's block is the first run of columns that have numbers.
            Medium::Sheet => (first.saturating_add(1)..cells_end)
                .find(|col| !has_cells(*col) && totals.binary_search(col).is_err())
                .or(Some(cells_end)),
            _ => self.start_of_remarks(top, cells_end),
        };
        let has_total_rows = first > 0 && self.skips_total_rows();
        Columns { labels, first, end, totals, has_total_rows }
    }

    /// How many columns at the front are labels because of a name like `id`. Columns of words
    /// before such a column count too.
    fn indexes(&self, top: &Row) -> usize {
        let Some(names) = self.names_of(top) else { return 0 };
        let is_index = |col: &usize| names.get(*col) == Field::Index;
        let cols = 0..top.cells_end().saturating_sub(1);
        let leading = cols.take_while(|col| is_index(col) || top.get(*col).is_word());
        leading.filter(is_index).last().map_or(0, |col| col + 1)
    }

    /// How many columns at the front are labels because the row of names gives them no name.
    fn named_labels(&self, top: &Row) -> usize {
        let counts_rows = |col| {
            let column = self.column(col);
            matches!(
                column[..],
                [Field::Count(0), Field::Count(1), ..] | [Field::Count(1), Field::Count(2), ..]
            ) && rise_evenly(&column)
        };
        let as_wide = self.titles.iter().filter(|names| {
            let is_as_wide = match self.medium {
                Medium::Sheet => names.width() >= top.width(),
                _ => names.may_match(top) || top.ends_empty,
            };
            names.width() > 1 && names.is_full() && is_as_wide
        });
        let corner = as_wide.min_by_key(|names| names.indent()).filter(|names| {
            let corner = names.indent();
            // One word in a sheet may be a title that is centred over the table.
            let is_lone = self.medium == Medium::Sheet && names.width() == corner + 1;
            (corner == 1 || corner == top.indent() + 1) && (!is_lone || counts_rows(corner - 1))
        });
        if let Some(names) = corner {
            return names.indent();
        }
        // In text, R and pandas leave the corner out, so that there is one name too few.
        let is_one_short = self.titles.last().is_some_and(|names| {
            let is_marked =
                self.medium == Medium::Delimited && names.width() > 1 || names.is_indented;
            let is_from_r = names.quoted == names.width() && top.quoted == 1 && top.width() > 1;
            names.width() + 1 == top.cells_end() && (is_from_r || is_marked && counts_rows(0))
        });
        is_one_short.into()
    }

    /// Whether `col`, which has no number in it, is more likely to hold labels than mistyped cells.
    fn may_be_labels(&self, col: usize, top: &Row) -> bool {
        let all = |kind: Field| self.data().all(|row| row.get(col) == kind);
        // With no row below to compare, an empty field or one like `1o` is likelier a slip.
        let is_alone = self.rows.len() == 1;
        match top.get(col) {
            Field::Spoilt | Field::Missing if is_alone && self.titles.is_empty() && !top.is_cut => {
                false
            }
            _ if self.medium == Medium::Sheet => true,
            Field::Empty => !(all(Field::Empty) && (is_alone || self.settings.empty_is_wall())),
            _ => {
                col == 0
                    || !self
                        .data()
                        .all(|row| matches!(row.get(col), Field::Spoilt | Field::Missing))
            }
        }
    }

    /// The first column of the labels that follow the cells of a text, if it has any. They must
    /// have a name or be on every line, since one stray word is a mistake.
    fn start_of_remarks(&self, top: &Row, cells_end: usize) -> Option<usize> {
        let whole = || self.data().filter(|row| !row.is_cut);
        let has_word = |col: &usize| whole().any(|row| row.get(*col).is_word());
        let first_word = (cells_end..whole().map(Row::width).max()?).find(has_word)?;
        let is_named = self.medium.is_aligned()
            && self.titles.iter().any(|names| !names.get(first_word).is_empty());
        let is_everywhere = whole().count() > 1 && whole().all(|row| row.width() > cells_end);
        let is_sound = (is_named || is_everywhere)
            && whole().all(|row| row.get(first_word) != Field::Spoilt)
            && whole().any(|row| !matches!(row.get(first_word), Field::Missing | Field::Empty))
            && cells_end > 0
            && !top.is_cut
            && !self.settings.rules.is_ragged();
        is_sound.then_some(if self.settings.empty_is_wall() { first_word } else { cells_end })
    }

    /// Notes the totals that `columns` skip, and questions a first column of cells that may be
    /// labels. The table starts at column `origin`.
    pub fn review(&self, columns: &Columns, origin: usize, notes: &mut Vec<Message>) -> Result<()> {
        let (name, first) = (|col| self.medium.column(origin + col), columns.first);
        if let [total, others @ ..] = &columns.totals[..] {
            notes.push(Message::new(match others.len() {
                0 => phrase!("{column} was skipped, as totals", column = name(*total)),
                count => phrase!(
                    "{column} and {count} more were skipped, as totals",
                    column = name(*total),
                    count = count
                ),
            }));
        }
        let (Some(top), None) = (self.data().next(), self.settings.labels) else { return Ok(()) };
        let (column, is_named) = (self.column(first), self.names_of(top).is_some());
        let is_even = rise_evenly(&column) && top.cells_end() > first + 1;
        let counts_rows =
            is_even && column[1].value() == column[0].value().map(|start| start + 1.0);
        let is_long = column.len() > 2;
        let has_total_in_it = self.medium.is_aligned()
            && self.rows.iter().any(|row| row.get(first) == Field::Total && row.may_match(top));
        let is_likely = first == 0
            && (has_total_in_it
                || is_named && is_even && (is_long || counts_rows && are_years(&column)));
        if !(is_likely || counts_rows && is_long) {
            return Ok(());
        }
        let doubt = Message::new("this may be data, or the labels of the rows")
            .suggest("skip it", "labels", first + 1)
            .suggest("keep it as data", "labels", first);
        self.settings.doubt(doubt.located(name(first)), is_likely, notes)
    }
}
