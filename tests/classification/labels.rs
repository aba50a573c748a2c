//! Scores of predicted labels.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use metrics::classification::*;
use metrics::{Accumulator, Result, UndefinedParts};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::assert_fails;
use crate::common::{assert_close, seeded};

/// Rows with this many true positives, false positives, false negatives and true negatives.
fn outcomes(counts: [usize; 4]) -> (Vec<bool>, Vec<bool>) {
    let kinds = [(true, true), (false, true), (true, false), (false, false)];
    kinds.into_iter().zip(counts).flat_map(|(row, count)| vec![row; count]).unzip()
}

#[test]
fn worked_examples() -> Result<()> {
    let scores = |counts| -> Result<[f64; 3]> {
        let ((y, p), positive) = (outcomes(counts), Average::Binary(true));
        Ok([accuracy(&y, &p)?, precision(&y, &p, positive)?, recall(&y, &p, positive)?])
    };
    assert_eq!(scores([500, 29, 30, 441])?[0], 0.941);
    assert_eq!(scores([1, 1, 8, 90])?[..2], [0.91, 0.5]);
    assert_eq!(scores([2, 0, 8, 90])?, [0.92, 1.0, 0.2]);
    assert_eq!(scores([2, 3, 0, 95])?[1..], [0.4, 1.0]);
    Ok(())
}

#[test]
fn labels_can_be_strings_or_enums_that_do_not_print() -> Result<()> {
    #[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
    enum Mail {
        Ham,
        Spam,
    }
    let (labels, guesses) = (vec!["spam", "spam", "ham"], vec!["spam", "ham", "ham"]);
    assert_close(fbeta(&labels, &guesses, 2.0, Average::Binary("spam"))?, 5.0 / 9.0);
    assert_close(f1(&labels, &guesses, Average::Macro)?, 2.0 / 3.0);
    assert_close(matthews(&labels, &guesses)?, 0.5);

    let mut matrix = ConfusionMatrix::default();
    matrix.update(&[Mail::Spam, Mail::Ham], &[Mail::Spam, Mail::Spam])?;
    matrix.merge(&matrix.clone())?;
    assert_eq!(matrix.compute()?.precision(Average::Binary(Mail::Spam))?, 0.5);
    Ok(())
}

#[test]
fn precision_and_recall_are_not_swapped() -> Result<()> {
    let (y, p) = ([1, 1, 1, 0], [1, 0, 0, 0]);
    assert_eq!(precision(&y, &p, Average::Binary(1))?, 1.0);
    assert_eq!(recall(&y, &p, Average::Binary(1))?, 0.3333333333333333);
    Ok(())
}

#[test]
fn the_matrix_has_the_sorted_labels_of_both_sides() -> Result<()> {
    let matrix = confusion_matrix(&["b", "b", "a"], &["c", "b", "a"])?;
    assert_eq!(matrix.labels(), [&"a", &"b", &"c"]);
    assert_eq!(matrix.counts()?, [[1.0, 0.0, 0.0], [0.0, 1.0, 1.0], [0.0; 3]]);
    assert_eq!(matrix.normalized(Normalize::Rows)?, [[1.0, 0.0, 0.0], [0.0, 0.5, 0.5], [0.0; 3]]);
    Ok(())
}

#[test]
fn padding_has_no_weight() -> Result<()> {
    let mut matrix = ConfusionMatrix::builder().ignore(-100).build()?;
    matrix.update(&[-100, -100], &[7, 8])?;
    matrix.update(&[-100; 500], &[9; 500])?;
    assert_fails!(matrix.compute(), Empty { .. });
    matrix.update(&[1, -100, -100], &[1, 0, 0])?;
    matrix.update(&[1, 1, 1], &[0, 0, 0])?;
    assert_eq!((matrix.compute()?.accuracy, matrix.labels()), (0.25, vec![&0, &1]));
    Ok(())
}

#[test]
fn predicting_the_ignored_label_is_a_miss_but_not_a_class() -> Result<()> {
    for builder in [ConfusionMatrix::builder(), ConfusionMatrix::builder().classes(0..3)] {
        let mut matrix = builder.ignore(0).build()?;
        matrix.update(&[0, 1, 1, 2], &[2, 0, 1, 2])?;
        let report = matrix.compute()?;
        assert_eq!(report.recall(Average::Macro)?, 0.75);
        assert_eq!(report.precision(Average::Micro)?, 1.0);
        assert_close(report.accuracy, 2.0 / 3.0);
        assert_close(report.kappa.unwrap(), 0.5);
        assert_eq!((report.classes.len(), report.linear_kappa), (2, None));
        assert_eq!(matrix.labels(), [&1, &2, &0]);
    }
    Ok(())
}

#[test]
fn a_declared_class_that_is_never_seen_is_no_part_of_an_average() -> Result<()> {
    let mut matrix = ConfusionMatrix::builder().classes(0..4).build()?;
    matrix.update(&[0, 1, 1], &[0, 1, 1])?;
    let report = matrix.compute()?;
    assert_eq!((report.f1(Average::Macro)?, report.undefined_classes.f1), (1.0, 0));
    assert_eq!((report.classes.len(), report.class(&3).unwrap().f1()), (4, None));
    Ok(())
}

#[test]
fn declared_classes_are_the_scale_of_ordinal_kappa() -> Result<()> {
    let mut matrix = ConfusionMatrix::builder().classes(["low", "mid", "high", "top"]).build()?;
    matrix.update(&["low", "mid", "top", "top"], &["low", "top", "top", "mid"])?;
    // Disagreements cost 2 + 2 and 4 + 4; by chance, 22 / 4 and 54 / 4.
    assert_close(matrix.compute()?.linear_kappa.unwrap(), 1.0 - 16.0 / 22.0);
    assert_close(matrix.compute()?.quadratic_kappa.unwrap(), 1.0 - 32.0 / 54.0);
    Ok(())
}

#[test]
fn a_whole_result_of_zero_over_zero_is_undefined() {
    assert_fails!(precision(&[1, 0], &[0, 0], Average::Binary(1)), Undefined { .. });
    assert_fails!(matthews(&[1, 1, 1], &[1, 1, 1]), Undefined { .. });
    assert_fails!(kappa(&[1, 1], &[1, 1], Kappa::Quadratic), Undefined { .. });
    assert_fails!(adjusted_balanced_accuracy(&[1, 1], &[1, 0]), Undefined { .. });
    assert_fails!(specificity(&[1, 1], &[1, 1], Average::Macro), Undefined { .. });
}

#[test]
fn a_misspelt_positive_label_gets_no_score() {
    let labels = ["spam", "ham"];
    assert_fails!(specificity(&labels, &labels, Average::Binary("Spam")), Undefined { .. });
    assert_eq!(specificity(&["ham"], &["ham"], Average::Binary("spam")), Ok(1.0));
}

#[test]
fn undefined_parts_count_as_zero_unless_skipped() -> Result<()> {
    let (y, p) = ([0, 0, 1, 2], [0, 0, 0, 0]);
    assert_eq!(precision(&y, &p, Average::Macro)?, 0.16666666666666666);
    let mut skipping = ConfusionMatrix::builder().undefined_parts(UndefinedParts::Skip).build()?;
    skipping.update(&y, &p)?;
    let report = skipping.compute()?;
    assert_eq!((report.precision(Average::Macro)?, report.undefined_classes.precision), (0.5, 2));
    Ok(())
}

#[test]
fn bad_input_is_named_and_changes_nothing() -> Result<()> {
    assert_fails!(accuracy::<u8>(&[], &[]), Empty { .. });
    assert_fails!(f1(&[1], &[1, 2], Average::Macro), LengthMismatch { first_len: 1, .. });
    for beta in [-1.0, f64::NAN, f64::INFINITY] {
        assert_fails!(
            fbeta(&[1], &[1], beta, Average::Macro),
            InvalidParameter { name: "beta", .. }
        );
    }
    assert_fails!(
        ConfusionMatrix::builder().classes([1, 2, 1]).build(),
        Duplicate { index: 2, .. }
    );
    assert_fails!(ConfusionMatrix::builder().classes(0..0).build(), InvalidParameter { .. });

    let mut matrix = ConfusionMatrix::builder().classes(0..2).build()?;
    matrix.update(&[0, 1], &[0, 0])?;
    let before = matrix.compute()?;
    assert_fails!(
        matrix.update(&[1, 1], &[1, 2]),
        UnknownClass { input: "predicted", index: 1, .. }
    );
    assert_fails!(
        matrix.update_weighted(&[1, 0], &[1, 1], &[2.0, -1.0]),
        OutOfRange { index: 1, .. }
    );
    assert_fails!(matrix.update_weighted(&[1], &[1], &[f32::NAN]), NotFinite { .. });
    assert_fails!(matrix.update_weighted(&[1, 1], &[1, 1], &[f64::MAX; 2]), Overflow { .. });
    let same = ConfusionMatrix::builder().classes(0..2);
    let skipping = same.clone().undefined_parts(UndefinedParts::Skip);
    for other in
        [same.clone().classes([1, 0]), same.ignore(9), skipping, ConfusionMatrix::builder()]
    {
        assert_fails!(matrix.merge(&other.build()?), ConfigMismatch { .. });
    }
    assert_eq!(matrix.compute()?, before);
    Ok(())
}

#[test]
fn an_undeclared_label_is_found_anywhere_in_a_long_batch() -> Result<()> {
    // 12 has a place of its own among few labels, and 35 wants that of 3.
    for (stray, at) in [12, 35].into_iter().flat_map(|stray| [0, 150, 199].map(|at| (stray, at))) {
        let mut matrix = ConfusionMatrix::builder().classes(0..10).ignore(-100).build()?;
        let mut truth: Vec<i32> = (0..200).map(|row| row % 10).collect();
        let mut predicted = truth.clone();
        predicted[at] = stray;
        let error = metrics::Error::UnknownClass {
            input: "predicted",
            index: at,
            value: None,
            classes: 10,
        };
        assert_eq!(matrix.update(&truth, &predicted), Err(error));
        assert_fails!(matrix.compute(), Empty { .. });

        truth[at] = -100;
        matrix.update(&truth, &predicted)?;
        let report = matrix.compute()?;
        assert_eq!((report.support, report.accuracy, report.classes.len()), (199.0, 1.0, 10));
    }
    Ok(())
}

#[test]
fn extreme_betas_give_precision_and_recall() -> Result<()> {
    let (y, p) = outcomes([1, 1, 3, 5]);
    for (beta, expected) in [(0.0, 0.5), (1e-300, 0.5), (1e300, 0.25)] {
        assert_eq!(fbeta(&y, &p, beta, Average::Binary(true))?, expected);
    }
    assert_eq!(fbeta(&[0], &[1], 1e300, Average::Binary(1))?, 0.0);
    Ok(())
}

#[test]
fn weights_of_any_size_give_the_same_scores() -> Result<()> {
    let scores = |weights: &[f64]| -> Result<Vec<f64>> {
        let mut matrix = ConfusionMatrix::default();
        matrix.update_weighted(&[0, 0, 1, 2, 2], &[0, 1, 1, 2, 0], weights)?;
        let r = matrix.compute()?;
        let averages = [r.specificity(Average::Micro)?, r.f1(Average::Weighted)?];
        Ok([r.matthews, r.kappa, r.quadratic_kappa].into_iter().flatten().chain(averages).collect())
    };
    for scale in [1e-300, 1e300] {
        let (scaled, plain) = (scores(&[scale; 5])?, scores(&[1.0; 5])?);
        (0..5).for_each(|score| assert_close(scaled[score], plain[score]));
    }
    assert_fails!(scores(&[0.0; 5]), Undefined { .. });

    let mut lopsided = ConfusionMatrix::default();
    lopsided.update_weighted(&[0, 1, 1], &[0, 1, 0], &[1e30, 1.0, 1.0])?;
    assert_close(lopsided.compute()?.specificity(Average::Binary(0))?, 0.5);
    assert_close(lopsided.compute()?.matthews.unwrap(), 0.5_f64.sqrt());
    Ok(())
}

#[test]
fn huge_labels_and_many_classes_need_no_square_matrix() -> Result<()> {
    let huge = [4_000_000_000, usize::MAX, 0];
    assert_eq!(confusion_matrix(&huge, &huge)?.counts()?.len(), 3);

    let truth: Vec<u64> = (0..50_000).map(|class| class << 32).collect();
    let predicted: Vec<u64> = (0..50_000).map(|class| (class & !1) << 32).collect();
    let matrix = confusion_matrix(&truth, &predicted)?;
    assert_close(f1(&truth, &predicted, Average::Macro)?, 1.0 / 3.0);
    assert_close(matrix.compute()?.f1(Average::Macro)?, 1.0 / 3.0);
    assert_eq!(matrix.cells().count(), 50_000);
    assert_fails!(matrix.counts(), TooLarge { size: 50_000, .. });
    assert!(format!("{matrix}\n{}", matrix.compute()?).lines().count() < 140);
    Ok(())
}

#[test]
fn a_matrix_counts_the_same_as_it_fills_up_and_gains_classes() {
    // The cells fill up at 200 classes, thin out as 400 more arrive, and fill up again.
    let label = |(row, x): (usize, f64)| (x * if row < 20_000 { 200.0 } else { 600.0 }) as u32;
    let [truth, predicted] =
        [1, 2].map(|seed| Vec::from_iter(crate::noise(seed).take(110_000).enumerate().map(label)));
    let mut expected = std::collections::BTreeMap::new();
    truth.iter().zip(&predicted).for_each(|cell| *expected.entry(cell).or_insert(0.0) += 1.5);

    let mut weighted = ConfusionMatrix::default();
    weighted.update_weighted(&truth, &predicted, &vec![0.5; truth.len()]).unwrap();
    let mut matrix = confusion_matrix(&truth, &predicted).unwrap();
    matrix.merge(&weighted).unwrap();
    assert!(
        matrix.cells().map(|(truth, predicted, count)| ((truth, predicted), count)).eq(expected)
    );
}

#[test]
fn long_runs_of_one_outcome_are_counted_exactly() {
    let (y, p) = outcomes([150_000, 50_000, 0, 1]);
    assert_eq!(precision(&y, &p, Average::Binary(true)), Ok(0.75));
}

#[test]
fn tables_are_aligned_whatever_the_labels_hold() -> Result<()> {
    let matrix = confusion_matrix(&["a\nb", "cat", "cat"], &["cat", "cat", "cat"])?;
    let square = [
        r"truth \ predicted  a\nb  cat",
        r"a\nb                  0    1",
        r"cat                   0    2",
    ];
    assert_eq!(matrix.to_string(), square.join("\n"));
    let report = [
        r"class             precision  recall      F1  support",
        r"a\nb              undefined  0.0000  0.0000        1",
        r"cat                  0.6667  1.0000  0.8000        2",
        r"",
        r"micro average        0.6667  0.6667  0.6667",
        r"macro average        0.3333  0.5000  0.4000",
        r"weighted average     0.4444  0.6667  0.5333",
        r"",
        r"accuracy 0.6667, balanced 0.5000, Matthews undefined, kappa 0.0000 (3 rows)",
    ];
    assert_eq!(matrix.compute()?.to_string(), report.join("\n"));
    let shorter = format!("{:.1}", matrix.compute()?);
    assert!(shorter.ends_with("balanced 0.5, Matthews undefined, kappa 0.0 (3 rows)"), "{shorter}");
    Ok(())
}

/// A label whose hash tells only whether it is odd.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Coarse(u16);

impl Hash for Coarse {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.0 % 2).hash(state);
    }
}

fn assert_counted_as_by_a_map<L: Ord + Hash + Clone>(rows: &[(u16, u16)], label: fn(u16) -> L) {
    let (y, p): (Vec<L>, Vec<L>) = rows.iter().map(|&(y, p)| (label(y), label(p))).unzip();
    let (mut cells, mut classes) = (BTreeMap::new(), BTreeMap::<_, [f64; 2]>::new());
    for (y, p) in y.iter().zip(&p) {
        *cells.entry((y, p)).or_insert(0.0) += 1.0;
        for class in [y, p] {
            let [hits, all] = classes.entry(class).or_default();
            (*hits, *all) = (*hits + f64::from(y == p), *all + 1.0);
        }
    }
    let matrix = confusion_matrix(&y, &p).unwrap();
    assert!(matrix.cells().eq(cells.into_iter().map(|((y, p), count)| (y, p, count))));
    let f1s = classes.values().map(|[hits, all]| hits / all);
    assert_close(f1(&y, &p, Average::Macro).unwrap(), f1s.sum::<f64>() / classes.len() as f64);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn counting_equals_a_sorted_map(rows in prop_oneof![1..40_u16, 1..700_u16].prop_flat_map(|n| vec((0..n, 0..n), 1..500))) {
        assert_counted_as_by_a_map(&rows, usize::from);
        assert_counted_as_by_a_map(&rows, |n| -i64::from(n) << 20);
        assert_counted_as_by_a_map(&rows, |n| n.to_string());
        assert_counted_as_by_a_map(&rows, |n| (n % 7, n / 7));
        assert_counted_as_by_a_map(&rows, Coarse);
    }
}

#[test]
fn tables_keep_the_ends_of_long_labels_and_align_wide_ones() {
    let labels =
        [format!("{}/declined", "path/".repeat(20)), format!("{}/pending", "path/".repeat(20))];
    let shown = metrics::classification::report(&labels, &labels).unwrap().to_string();
    assert!(shown.contains("/declined ") && shown.contains("/pending "), "{shown}");

    let labels = ["ab", "e\u{301}x", "猫"];
    let shown = metrics::classification::report(&labels, &labels).unwrap().to_string();
    let after = |label| shown.lines().find_map(|line| line.strip_prefix(label)).unwrap();
    assert_eq!(labels.map(after), [after("ab"); 3]);
}
