//! Plain-text tables, for `Display`.

use std::fmt::{self, Display};

use unicode_width::UnicodeWidthStr;

use super::class::{Beta, Score};
use super::{Average, ClassReport};
use crate::UndefinedParts;

/// The most classes that a table lists, one to a line.
pub(super) const MAX_LINES: usize = 100;
/// A longer label loses its middle, as paths and names differ most at their ends.
const MAX_LABEL_CHARS: usize = 64;

/// Rows of text. The first column is aligned left, and the others right.
#[derive(Default)]
pub(super) struct Table(Vec<Vec<String>>);

impl Table {
    pub(super) fn row<T: Display>(
        &mut self,
        name: impl Display,
        cells: impl IntoIterator<Item = T>,
    ) {
        let cells = cells.into_iter().map(|cell| cell.to_string());
        self.0.push(std::iter::once(name.to_string()).chain(cells).collect());
    }

    /// Ends a list of classes, with a line for those past [`MAX_LINES`] if there are any.
    pub(super) fn end_classes(&mut self, classes: usize) {
        if classes > MAX_LINES {
            self.0.push(vec![format!("({} more)", classes - MAX_LINES)]);
        }
        self.0.push(Vec::new());
    }

    /// Precision, recall, F1 and support of each class, and then their averages.
    pub(super) fn of_classes<L: Display + PartialEq>(
        classes: &[ClassReport<L>],
        undefined_parts: UndefinedParts,
        score: impl Fn(Option<f64>) -> String,
    ) -> Self {
        const SCORES: [Score; 3] = [Score::Precision, Score::Recall, Score::F(Beta::ONE)];
        let mut table = Self::default();
        table.row("class", ["precision", "recall", "F1", "support"]);
        for class in classes.iter().take(MAX_LINES) {
            let scores = SCORES.map(|kind| score(kind.of(class)));
            table.row(label(&class.label), scores.into_iter().chain([count(class.support())]));
        }
        table.end_classes(classes.len());
        for (name, average) in averages::<L>() {
            let scores = SCORES.map(|kind| score(average.of(kind, classes, undefined_parts).ok()));
            table.row(name, scores);
        }
        table
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut widths = vec![0; self.0.iter().map(Vec::len).max().unwrap_or(0)];
        for (column, cell) in self.0.iter().flat_map(|row| row.iter().enumerate()) {
            widths[column] = cell.width().max(widths[column]);
        }
        for (line, row) in self.0.iter().enumerate() {
            f.write_str(if line == 0 { "" } else { "\n" })?;
            for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
                let padding = width - cell.width();
                match column {
                    0 if row.len() == 1 => f.write_str(cell)?,
                    0 => write!(f, "{cell}{:padding$}", "")?,
                    _ => write!(f, "  {:padding$}{cell}", "")?,
                }
            }
        }
        Ok(())
    }
}

pub(super) fn averages<L>() -> [(&'static str, Average<L>); 3] {
    [
        ("micro average", Average::Micro),
        ("macro average", Average::Macro),
        ("weighted average", Average::Weighted),
    ]
}

/// A label as one short line, whatever characters it holds.
pub(super) fn label(label: &impl Display) -> String {
    let mut characters: Vec<char> = label.to_string().chars().collect();
    if characters.len() > MAX_LABEL_CHARS {
        characters.splice(MAX_LABEL_CHARS / 2..characters.len() - MAX_LABEL_CHARS / 2, ['…']);
    }
    // Line separators and the marks that reverse text would upset a table as controls do.
    let upsets =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let shown = |c: char| if upsets(c) { c.escape_default().to_string() } else { c.to_string() };
    characters.into_iter().map(shown).collect()
}

/// Writes scores to four decimals, unless the format asks for others.
pub(super) fn score_format(
    f: &fmt::Formatter<'_>,
) -> impl Fn(Option<f64>) -> String + Copy + use<> {
    let decimals = f.precision().unwrap_or(4);
    move |score| match score {
        Some(score) if score.abs() < 1e9 => format!("{score:.decimals$}"),
        Some(score) => format!("{score:.decimals$e}"),
        None => "undefined".to_owned(),
    }
}

/// A number of rows, or a sum of weights.
pub(super) fn count(count: f64) -> String {
    if count.fract() == 0.0 && count < 1e16 {
        format!("{count}")
    } else if (0.01..1e9).contains(&count) {
        format!("{count:.2}")
    } else {
        format!("{count:.2e}")
    }
}
