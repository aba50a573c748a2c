//! Tuples, groups, means and named scores, on values worked out by hand.

use std::collections::BTreeMap;

use metrics::classification::{ConfusionMatrix, OutputStats};
use metrics::prelude::*;
use metrics::regression::RegressionStats;
use metrics::{
    ByGroup, Entry, Error, Estimate, Goal, Mean, Result, ScoreList, UndefinedParts, text,
};

use crate::common::{assert_close, assert_within};

fn loss() -> Mean {
    Mean::builder().name("loss").goal(Goal::Minimize).build().unwrap()
}

fn names(metric: &impl Scored) -> Vec<String> {
    metric.scores().unwrap().iter().map(|(name, _)| name.to_owned()).collect()
}

#[test]
fn a_mean_has_the_usual_standard_error() -> Result<()> {
    let mut mean = Mean::default();
    mean.update(&[1e9 + 1.0])?;
    assert!(matches!(mean.scores()?.get("standard_error"), Err(Error::Undefined { .. })));
    mean.update(&[1e9 + 2.0, 1e9 + 6.0])?;
    // The deviations are -2, -1 and 3, so the variance is 14 / 2.
    assert_eq!(mean.scores()?.get("mean")?, 1e9 + 3.0);
    assert_within(mean.scores()?.get("standard_error")?, (7.0_f64 / 3.0).sqrt(), 1e-7, "error");
    Ok(())
}

#[test]
fn a_weighted_standard_error_ignores_the_scale_of_the_weights() -> Result<()> {
    for scale in [1e-90, 1.0, 1e90] {
        let mut mean = Mean::default();
        mean.update_weighted(&[1.0, f64::NAN, 5.0], &[3.0 * scale, 0.0, scale])?;
        // The mean is 2, and the weighted deviations are -3 and 3: √(2 · 18) / 4.
        let report = mean.compute()?;
        assert_close(report.mean, 2.0);
        assert_close(report.standard_error.unwrap(), 1.5);
    }
    Ok(())
}

#[test]
fn a_mean_refuses_what_it_cannot_hold() {
    let mut mean = Mean::default();
    assert!(matches!(mean.update(&[f64::MAX, f64::MAX]), Err(Error::Overflow { .. })));
    assert!(matches!(mean.update_weighted(&[1.0], &[1e-200]), Err(Error::OutOfRange { .. })));
    assert!(matches!(mean.compute(), Err(Error::Empty { .. })));
    assert!(matches!(Mean::builder().name(" ").build(), Err(Error::InvalidParameter { .. })));
}

#[test]
fn an_unknown_name_lists_the_known_ones() -> Result<()> {
    let mut mean = Mean::default();
    mean.update(&[1.0])?;
    let message = mean.scores()?.get("men").unwrap_err().to_string();
    assert_eq!(message, "there is no score called `men`: the scores are mean, standard_error");
    Ok(())
}

#[test]
fn a_member_without_a_score_costs_only_its_own() -> Result<()> {
    let mut both = (text::Wer::default(), text::Chrf::default());
    both.accumulate(&["", ""], &["uh", "oh"])?;
    assert!(matches!(both.scores()?.get("wer"), Err(Error::Undefined { .. })));
    assert_eq!(both.scores()?.get("chrf")?, 0.0);
    assert!(matches!(both.compute()?, (None, Some(_))));

    // A member that has seen nothing keeps its name, so the second is never taken for the first.
    let mut means = (Mean::default(), Mean::default());
    means.1.update(&[4.0])?;
    assert!(matches!(means.scores()?.get("mean"), Err(Error::Empty { .. })));
    assert_eq!(means.scores()?.get("mean#2")?, 4.0);
    Ok(())
}

#[test]
fn a_tuple_changes_no_member_when_one_fails() -> Result<()> {
    // BLEU takes two references, and WER does not.
    let mut metrics = (text::Bleu::default(), text::Wer::default(), text::Chrf::default());
    let error = metrics.accumulate(&[["a b", "a c"]], &["a b"]).unwrap_err();
    assert!(matches!(error, Error::InvalidParameter { .. }));
    assert!(matches!(metrics.scores(), Err(Error::Empty { .. })));

    let (mut ours, mut theirs) = ((Mean::default(), loss()), (Mean::default(), Mean::default()));
    theirs.accumulate(&[()], &[1.0])?;
    assert!(matches!(ours.merge(&theirs), Err(Error::ConfigMismatch { .. })));
    assert!(matches!(ours.scores(), Err(Error::Empty { .. })));
    Ok(())
}

#[test]
fn groups_give_sizes_a_mean_and_the_worst() -> Result<()> {
    let mut losses = ByGroup::new(loss());
    losses.update_weighted(&["a", "b", "a"], &[(); 3], &[1.0, 8.0, 4.0], &[2.0, 1.0, 1.0])?;
    let scores = losses.scores()?;
    for (name, expected) in [
        ("loss", 3.5),
        ("loss/group/a", 2.0),
        ("loss/mean_of_groups", 5.0),
        ("loss/worst_group", 8.0),
        ("rows/group/a", 2.0),
        ("weight/group/a", 3.0),
    ] {
        assert_eq!(scores.get(name)?, expected, "{name}");
    }
    assert_eq!(losses.worst_group("loss")?, (&"b", 8.0));
    Ok(())
}

#[test]
fn a_group_without_a_score_follows_the_rule_for_undefined_parts() -> Result<()> {
    let mean_and_worst = |rule| {
        // The truth of group 2 is constant, and group 1 has an R² of 0.5.
        let mut r2 = ByGroup::new(RegressionStats::default()).undefined_parts(rule);
        r2.update(&[1, 1, 1, 2], &[1.0, 2.0, 3.0, 5.0], &[1.0, 2.0, 4.0, 5.0]).unwrap();
        ["r2/mean_of_groups", "r2/worst_group"].map(|name| r2.scores().unwrap().get(name).ok())
    };
    assert_eq!(mean_and_worst(UndefinedParts::Propagate), [None, None]);
    assert_eq!(mean_and_worst(UndefinedParts::Skip), [Some(0.5), Some(0.5)]);
    assert_eq!(mean_and_worst(UndefinedParts::CountAsZero), [Some(0.25), Some(0.0)]);
    Ok(())
}

#[test]
fn groups_name_the_true_row_of_a_fault_and_change_nothing() {
    let mut means = ByGroup::new(Mean::default());
    let error = means.update(&[1, 2, 1, 2], &[(); 4], &[0.0, 0.0, 0.0, f64::NAN]).unwrap_err();
    assert!(matches!(error, Error::NotFinite { index: 3, .. }));
    let error = means.update(&[1], &[(); 2], &[0.0, 0.0]).unwrap_err();
    assert!(matches!(error, Error::LengthMismatch { first: "keys", .. }));
    assert_eq!(means.groups().len(), 0);
}

#[test]
fn each_group_gets_its_own_rows_however_the_keys_are_ordered() -> Result<()> {
    // The rows fill several of the blocks that are sorted at a time.
    let values: Vec<f64> = (0..150_000).map(f64::from).collect();
    let orders: [fn(usize) -> usize; 5] = [
        |row| row * row % 53,
        |row| row / 255 % 7,
        |row| row / 256 % 7,
        |row| if row % 70_000 < 900 { row / 70_000 } else { row % 5 },
        |row| row % 70_001,
    ];
    for key_of in orders {
        let (keys, mut expected) = (Vec::from_iter((0..values.len()).map(key_of)), BTreeMap::new());
        for (key, value) in keys.iter().zip(&values) {
            let (count, sum) = expected.entry(key).or_insert((0, 0.0));
            (*count, *sum) = (*count + 1, *sum + value);
        }
        let mut groups = ByGroup::new(Mean::default());
        groups.update(&keys, &values, &values)?;
        assert_eq!(groups.groups().len(), expected.len());
        for (key, mean) in groups.groups() {
            let (report, (count, sum)) = (mean.compute()?, expected[key]);
            assert_eq!((report.count, report.mean), (count, sum / count as f64), "key {key}");
        }
    }
    Ok(())
}

#[test]
fn groups_nest_and_take_rows_of_logits() -> Result<()> {
    let mut nested = ByGroup::new(ByGroup::new(OutputStats::new(Outputs::logits(2))?));
    let targets = [("qa", 0), ("qa", 1), ("mt", 1)];
    nested.update(&["de", "en", "de"], &targets, &[1.0, 0.0, 1.0, 0.0, 0.0, 1.0])?;
    assert_eq!(nested.scores()?.get("accuracy/subgroup/qa")?, 0.5);
    assert_eq!(nested.scores()?.get("accuracy/subgroup/qa/group/en")?, 0.0);
    Ok(())
}

#[test]
fn no_label_or_key_can_pass_for_another_score() -> Result<()> {
    let labels = ["a", "a/group/b", "a%2Fgroup%2Fb", "a#2", "a\nb"];
    let mut grouped = ByGroup::new(ConfusionMatrix::default());
    grouped.update(&["b"; 5], &labels, &["a"; 5])?;
    assert!(names(&grouped).iter().all(|name| !name.contains(['#', '\n'])));
    assert_eq!(grouped.scores()?.get("recall/class/a/group/b")?, 1.0);
    assert_eq!(grouped.scores()?.get("recall/class/a%2Fgroup%2Fb")?, 0.0);
    Ok(())
}

/// A user's own metric, with only the methods that have no default.
#[derive(Clone, Default)]
struct Longest(Option<usize>);

impl Accumulator for Longest {
    type Output = f64;

    fn merge(&mut self, other: &Self) -> Result<()> {
        self.0 = self.0.max(other.0);
        Ok(())
    }

    fn compute(&self) -> Result<f64> {
        self.0.map(|bytes| bytes as f64).ok_or(Error::Empty { input: "answers" })
    }

    fn reset(&mut self) {
        self.0 = None;
    }
}

impl Update<[&str], [&str]> for Longest {
    fn accumulate(&mut self, _: &[&str], answers: &[&str]) -> Result<()> {
        self.merge(&Self(answers.iter().map(|answer| answer.len()).max()))
    }
}

impl Scored for Longest {
    fn list_scores(&self, list: &mut ScoreList) {
        list.push(Entry::loss("longest", Estimate::Extreme), self.compute());
    }
}

#[test]
fn a_users_own_metric_joins_tuples_and_groups() -> Result<()> {
    let mut grouped = ByGroup::new((Longest::default(), text::Wer::default()));
    grouped.update(&[1, 2, 1], &["go", "halt", "on"], &["go", "halt", "off"])?;
    assert_eq!(grouped.scores()?.get("longest/group/1")?, 3.0);
    assert_eq!(grouped.scores()?.get("wer/group/1")?, 0.5);
    Ok(())
}

#[test]
fn scores_print_as_a_table() -> Result<()> {
    let mut means = ByGroup::new(Mean::default());
    means.update(&["東京"], &[()], &[0.25])?;
    let scores = means.scores()?.select(["mean", "standard_error", "rows/group/東京"])?;
    let table =
        "mean                  0.25\nstandard_error   undefined\nrows/group/東京          1";
    assert_eq!(format!("{scores:.2}"), table);
    Ok(())
}

#[cfg(feature = "serde")]
#[test]
fn scores_serialize_as_a_flat_map() -> Result<()> {
    let mut mean = Mean::default();
    mean.update(&[0.25])?;
    let saved = serde_json::to_string(&mean.scores()?).unwrap();
    assert_eq!(saved, r#"{"mean":0.25,"standard_error":null}"#);
    assert_eq!(serde_json::from_str::<metrics::Scores>(&saved).unwrap(), mean.scores()?);
    Ok(())
}
