//! The scores of each class and their averages, by name and as a table.

use std::fmt::Display;

use super::class::{Beta, Score};
use super::evidence::explain_classes;
use super::{Average, ClassReport, entries};
use crate::engine::table::{self, Style, Table};
use crate::{Error, Estimate, ScoreList, UndefinedParts};

/// The most classes that a table lists, one to a line.
pub(super) const MAX_LINES: usize = 100;

/// The scores that each class has. Tables show the first three.
pub(super) const BY_CLASS: [Score; 6] = [
    Score::Precision,
    Score::Recall,
    Score::F(Beta::ONE),
    Score::Specificity,
    Score::Jaccard,
    Score::Dice,
];

/// The numbers of `count` columns, for naming scores when no row has been seen. Until a row shows
/// that so many exist, an absurd count costs no memory.
pub(super) fn columns(count: usize) -> std::ops::Range<usize> {
    0..count.min(1 << 16)
}

/// Lists each score's averages and its value for each class. Where `classes` is the reason why
/// there are no scores, `labels` are the classes to name.
///
/// F-`beta` is listed too, unless it is F1. If each row `has_one_class`, micro precision and
/// recall are shares of the rows.
pub(super) fn list_classes<L: Display + PartialEq>(
    classes: Result<(&[ClassReport<L>], UndefinedParts), &Error>,
    labels: impl Iterator<Item: Display> + Clone,
    has_one_class: bool,
    beta: f64,
    list: &mut ScoreList,
) {
    let known = classes.map_or(&[][..], |(classes, _)| classes);
    let list_missing = |list: &mut ScoreList, entry| {
        let Err(error) = classes else { return };
        for label in labels.clone() {
            list.push(entry, Err(error.clone())).of("class", label);
        }
    };
    let fbeta = Beta::new(beta).ok().filter(|&beta| beta != Beta::ONE);
    let fbeta = fbeta.map(|beta| (Score::F(beta), entries::FBETA));
    for (score, named) in BY_CLASS.map(|score| (score, score.named())).into_iter().chain(fbeta) {
        for (name, average) in Average::OVERALL {
            let value =
                classes.map_err(Error::clone).and_then(|(all, rule)| average.of(score, all, rule));
            let is_share = has_one_class
                && matches!((score, &average), (Score::Precision | Score::Recall, Average::Micro));
            let averaged = if is_share { named } else { named.estimated(Estimate::OfSums) };
            list.push(averaged.entry, value).qualify(name);
            explain_classes(list, (score, &average), known);
        }
        for class in known {
            let listed = list.push(named.entry, named.defined(score.of(class)));
            listed.of("class", &class.label).out_of(score.trials(class));
        }
        list_missing(list, named.entry);
    }
    for class in known {
        list.push(entries::SUPPORT.entry, Ok(class.support())).of("class", &class.label);
    }
    list_missing(list, entries::SUPPORT.entry);
}

/// Precision, recall, F1 and support of each class, and then their averages.
pub(super) fn class_table<L: Display + PartialEq>(
    classes: &[ClassReport<L>],
    undefined_parts: UndefinedParts,
    style: Style,
) -> Table {
    let (mut table, shown) = (Table::default(), BY_CLASS[..3].iter());
    table.row("class", ["precision", "recall", "F1", "support"]);
    for class in classes.iter().take(MAX_LINES) {
        let scores = shown.clone().map(|score| style.score(score.of(class)));
        table.row(table::label(&class.label), scores.chain([table::count(class.support())]));
    }
    end_classes(&mut table, classes.len());
    for (name, average) in Average::OVERALL {
        let scores = shown.clone().map(|&score| average.of(score, classes, undefined_parts).ok());
        table.row(format!("{name} average"), scores.map(|score| style.score(score)));
    }
    table
}

/// Ends a list of classes, with a line for those past [`MAX_LINES`] if there are any.
pub(super) fn end_classes(table: &mut Table, classes: usize) {
    if classes > MAX_LINES {
        table.line(format_args!("({} more)", classes - MAX_LINES));
    }
    table.line("");
}

/// A fact that only chooses the words in a report's text. It is neither saved nor compared, so that
/// reports keep their saved form.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Wording(pub(super) bool);

impl PartialEq for Wording {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Whether `count` is a number of rows. In a loaded report, only a fraction shows that it is not.
pub(super) fn is_rows(count: f64, is_weighted: Wording) -> bool {
    !is_weighted.0 && count.fract() == 0.0
}

/// Says how much data a report covers.
pub(super) fn support(support: f64, is_weighted: Wording) -> String {
    let count = table::count(support);
    if is_rows(support, is_weighted) {
        format!("{count} {}", if support == 1.0 { "row" } else { "rows" })
    } else {
        format!("total weight {count}")
    }
}
