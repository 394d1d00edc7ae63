//! What the first row with a number in it is: data, the size, or the names of the columns.

use pathsweep::__private::{Message, Phrase, phrase};
use pathsweep::Result;

use super::row::{Field, Medium, Row, are_years, rise, rise_evenly};
use super::{Size, Survey, or_wall};
use crate::error::{invalid, quote};
use crate::format::Header;

#[derive(Clone, Copy, Debug)]
pub(crate) enum FirstRow {
    /// The row is data. `doubt` is the size that it could also be read as, which is raised with the
    /// user if the other rows turn out to fit that size.
    Data {
        doubt: Option<Size>,
    },
    Size(Size),
    /// The row names the columns, and shows that the first `labels` of them hold labels.
    Names {
        labels: usize,
    },
}

impl FirstRow {
    /// What the first row is, if the user has settled that with a `header` of `size` or `none`.
    /// `size` is the size that the row reads as, if any, and `place` locates the row for an error.
    pub fn stated(header: Header, size: Option<Size>, place: Phrase) -> Result<Option<Self>> {
        match (header, size) {
            (Header::None, _) => Ok(Some(Self::Data { doubt: None })),
            (Header::Size, Some(size)) => Ok(Some(Self::Size(size))),
            (Header::Size, None) => Err(invalid("this is not a size like `5` or `5 4`")
                .advise("correct it")
                .suggest("let the first line be judged", "header", Header::Auto)
                .located(place)),
            _ => Ok(None),
        }
    }
}

impl Survey<'_> {
    /// Judges the first of the rows, which reads as `size` if it is one or two whole numbers.
    pub fn first_row(&self, size: Option<Size>, notes: &mut Vec<Message>) -> Result<FirstRow> {
        let [first, below @ ..] = self.rows else { return Ok(FirstRow::Data { doubt: None }) };
        let (header, place) = (self.settings.header, || self.medium.row(first.number));
        let or_data = |note| Message::new(note).suggest("keep it as data", "header", Header::None);
        if let Some(stated) = FirstRow::stated(header, size, place())? {
            return Ok(stated);
        }
        if let Some(labels) = self.numeric_names(first, below)? {
            if header == Header::Auto {
                let note = phrase!("{row} was skipped, as the names of the columns", row = place());
                notes.push(or_data(note));
            }
            return Ok(FirstRow::Names { labels });
        }
        let next = below.iter().find(|row| row.has_cells()).or(below.first());
        let (Some(size), Some(next), Header::Auto) = (size, next, header) else {
            return Ok(FirstRow::Data { doubt: None });
        };

        let (shorter, longer) =
            if first.width() < next.width() { (first, next) } else { (next, first) };
        // The empty fields that end the shorter row may be cells, and then the two are as wide.
        let may_be_as_wide = shorter.ends_empty
            && (self.names_of(next).is_some()
                || self.settings.empty_is_wall()
                || !self.may_fit(size, next));
        let is_as_wide = [next.width(), next.cells_end()].contains(&first.width());
        if is_as_wide || may_be_as_wide || self.settings.rules.is_ragged() {
            let may_be_size = first.indent() <= next.indent() && self.names_of(first).is_none();
            return Ok(FirstRow::Data { doubt: may_be_size.then_some(size) });
        }
        if shorter.ends_empty && !longer.ends_empty {
            notes.push(or_data(phrase!("{row} was read as the size", row = place())));
        }
        Ok(FirstRow::Size(size))
    }

    /// Whether the rows below the first may be as many as `size` says, and `next` as wide.
    fn may_fit(&self, size: Size, next: &Row) -> bool {
        let seen = self.data().skip(1).filter(|row| row.has_cells()).count();
        (size.rows == seen || size.rows > seen && !self.is_all) && size.cols <= Some(next.width())
    }

    /// Whether `first` holds names that are numbers, and if so how many labels each row has. They
    /// are taken for names only where the row could not be data.
    fn numeric_names(&self, first: &Row, below: &[Row]) -> Result<Option<usize>> {
        if self.names_of(first).is_some() {
            return Ok(None);
        }
        let (corner, next) = (first.indent(), below.first());
        let rest = Survey { rows: below, ..*self };
        let names = &first.fields[corner..first.cells_end().max(corner)];
        let is_from_zero = names.first() == Some(&Field::Count(0)) && rise(names);
        // As pandas writes a frame: an empty corner over the index.
        let has_corner = next.map_or(corner > 0 && first.is_cut, |next| {
            (corner == next.indent() + 1 || corner > next.indent() && is_from_zero)
                && (first.may_match(next) || next.ends_empty && first.width() > next.width())
        });
        if has_corner {
            let index = rest.column(next.map_or(0, Row::indent));
            let is_index = corner > next.map_or(0, Row::indent) + 1
                || !index.iter().any(|field| field.is_cell())
                || rise(&index);
            let is_telling = is_from_zero
                || !self.settings.empty_is_wall()
                    && (names.len() > 1 && index.len() > 1
                        || !index.iter().any(|field| field.is_cell()));
            let numbers: Vec<_> = names.iter().copied().filter(|name| name.is_cell()).collect();
            if is_index && rise(&numbers) && is_telling {
                return Ok(Some(corner));
            } else if !self.settings.empty_is_wall() {
                return Err(invalid(
                    "the first cell is empty, but the numbers beside it and below it do not rise as labels do",
                )
                .advise("fill it")
                .suggest("make it a wall", "blocked", "")
                .suggest("skip the row and the column, as labels", "header", Header::Names)
                .located(self.medium.row(first.number)));
            }
        }
        if let Some(next) = next.filter(|next| first.may_match(next)) {
            // As pandas writes a frame whose index has a name, such as `id`, in the corner.
            if first.get(corner) == Field::Index && next.get(corner).is_cell() {
                return Ok(Some(corner + 1));
            }
            // Names that are numbers, such as years, followed by `Total`.
            if first.fields.last() == Some(&Field::Total) && next.cells_end() == first.width() {
                return Ok(Some(0));
            }
        }
        // As pandas prints a frame: column numbers, over rows that start with their own number.
        let numbers_columns = is_from_zero && names.len() > 1;
        let index = rest.column(0);
        if numbers_columns
            && !self.settings.rules.is_ragged()
            && below.iter().all(|row| row.width() == first.width() + 1 || row.is_cut)
            && index.first() == Some(&Field::Count(0))
            && index.len() > 1
            && rise(&index)
        {
            return Ok(Some(1));
        }
        Ok((numbers_columns && self.settings.header == Header::Names).then_some(0))
    }

    /// Raises a doubt about a first row that is taken as data, but looks like column numbers or a
    /// run of years.
    pub fn doubt_names(&self, notes: &mut Vec<Message>) -> Result<()> {
        let [first, below @ ..] = self.rows else { return Ok(()) };
        let is_alone = below.is_empty() && !first.is_cut;
        if self.settings.header != Header::Auto || is_alone || self.names_of(first).is_some() {
            return Ok(());
        }
        let start = first.cell_columns().next().unwrap_or(0);
        let numbers = &first.fields[start..first.cells_end()];
        let has_label = first.fields[..start].iter().any(|field| field.is_word());
        let is_from_zero =
            numbers.starts_with(&[Field::Count(0), Field::Count(1)]) && rise_evenly(numbers);
        let is_long = numbers.len() > 2 && self.medium.is_aligned();
        let has_years =
            |row: &Row| are_years(row.fields.get(start..row.cells_end()).unwrap_or_default());
        let is_of_years = numbers.len() > 1
            && rise(numbers)
            && are_years(numbers)
            && !below.iter().any(has_years);
        let is_likely =
            is_of_years || is_long && (is_from_zero || has_label && rise_evenly(numbers));
        if !is_likely && !is_from_zero {
            return Ok(());
        }
        let doubt = Message::new("this may be data, or the names of the columns")
            .suggest("skip it", "header", Header::Names)
            .suggest("keep it as data", "header", Header::None);
        self.settings.doubt(doubt.located(self.medium.row(first.number)), is_likely, notes)
    }

    /// Refuses a row that was taken for a title, but has no number only because all its cells are
    /// missing, as in `NA,NA,NA`.
    pub fn refuse_missing_row(&self) -> Result<()> {
        let Some(top) = self.rows.first().filter(|top| top.has_cells()) else { return Ok(()) };
        let is_missing = |row: &&Row| {
            let mut fields = top.cell_columns().map(|col| row.get(col));
            (self.medium == Medium::Sheet || row.may_match(top))
                && fields.clone().any(|field| field == Field::Missing)
                && fields.all(|field| field == Field::Missing || field.is_empty())
        };
        let stated = usize::from(self.settings.header == Header::Names);
        let Some(row) = self.titles.iter().skip(stated).find(is_missing) else { return Ok(()) };
        let cause = phrase!(
            "this row has {text} where the others have numbers",
            text = quote(&row.missing)
        );
        let message = Message::new(cause).advise("correct it");
        let message = or_wall(message, &row.missing, self.settings.purpose);
        let message = match self.titles.len() {
            1 => message.suggest("skip it", "header", Header::Names),
            _ => message,
        };
        Err(invalid(message.located(self.medium.row(row.number))))
    }
}
