//! Best epochs, early stopping and diagnoses.

use metrics::Result;
use metrics::validation::{Diagnosis, Goal, History, HistoryBuilder};

use crate::assert_fails;

/// Records losses, and checks that their negatives under the other goal tell the same story.
/// `options` gets the sign to give its baseline or target.
fn run(
    options: impl Fn(HistoryBuilder, f64) -> HistoryBuilder,
    train: &[f64],
    validation: &[f64],
) -> History {
    let [loss, gain] = [(Goal::Minimize, 1.0), (Goal::Maximize, -1.0)].map(|(goal, sign)| {
        let mut history = options(History::builder(goal), sign).build().unwrap();
        for (train, validation) in train.iter().zip(validation) {
            history.record(sign * train, sign * validation).unwrap();
        }
        history
    });
    let story = |history: &History| {
        let summary = history.summary().unwrap();
        (summary.best.index, summary.last.gap, summary.should_stop, summary.diagnosis)
    };
    assert_eq!(story(&loss), story(&gain));
    loss
}

fn diagnosis(
    options: impl Fn(HistoryBuilder, f64) -> HistoryBuilder,
    train: &[f64],
    validation: &[f64],
) -> Diagnosis {
    run(options, train, validation).summary().unwrap().diagnosis.unwrap()
}

const FALLING: [f64; 6] = [9.0, 7.0, 5.0, 3.0, 2.0, 1.0];
const TURNING: [f64; 6] = [9.0, 8.0, 6.0, 7.0, 8.0, 9.0];
const FLAT: [f64; 6] = [9.0, 8.0, 8.0, 8.0, 8.0, 8.0];

#[test]
fn the_best_epoch_is_the_first_with_the_best_validation_score() -> Result<()> {
    assert_eq!(run(|options, _| options, &FALLING, &FLAT).best().unwrap().index, 1);
    assert_eq!(
        run(|options, _| options, &FALLING, &TURNING).summary()?.to_string(),
        "best epoch 2: training 5.0000, validation 6.0000, gap 1.0000\n\
         last epoch 5: training 1.0000, validation 9.0000, gap 8.0000\n\
         diagnosis: overfitting"
    );
    Ok(())
}

#[test]
fn training_stops_after_patience_epochs_without_improvement() -> Result<()> {
    let mut history = History::builder(Goal::Maximize).patience(2).build()?;
    let steps = [0.5, 0.4, 0.6, 0.6, 0.5].map(|score| history.record(1.0, score).unwrap());
    assert_eq!(steps.map(|step| step.is_best), [true, false, true, false, false]);
    assert_eq!(steps.map(|step| step.should_stop), [false, false, false, false, true]);
    assert!(!run(|options, _| options.patience(usize::MAX), &FLAT, &FLAT).should_stop());
    Ok(())
}

#[test]
fn a_gain_within_the_minimum_change_is_best_but_buys_no_patience() -> Result<()> {
    let mut history = History::builder(Goal::Minimize).patience(2).min_change(1.0).build()?;
    let [.., last] = [9.0, 8.5, 8.0].map(|loss| history.record(0.0, loss).unwrap());
    assert!(last.is_best && last.should_stop);
    Ok(())
}

#[test]
fn small_gains_add_up_to_an_improvement() -> Result<()> {
    let mut history = History::builder(Goal::Minimize).patience(3).min_change(1.0).build()?;
    for epoch in 0..20 {
        assert!(!history.record(0.0, 20.0 - 0.5 * f64::from(epoch))?.should_stop);
    }
    Ok(())
}

#[test]
fn a_recent_improvement_is_still_improving() {
    let far_target = |options: HistoryBuilder, _| options.target(0.0);
    assert_eq!(diagnosis(far_target, &FALLING, &FALLING), Diagnosis::StillImproving);

    let one_bad_epoch = [9.0, 7.0, 5.0, 3.0, 2.0, 2.5];
    assert_eq!(diagnosis(|o, _| o, &FALLING, &one_bad_epoch), Diagnosis::StillImproving);
    assert_eq!(diagnosis(|o, _| o.patience(1), &FALLING, &one_bad_epoch), Diagnosis::Overfitting);
}

#[test]
fn underfitting_needs_a_baseline_or_a_target() {
    let flat =
        |options: fn(HistoryBuilder, f64) -> HistoryBuilder| diagnosis(options, &FLAT, &FLAT);
    assert_eq!(flat(|o, _| o), Diagnosis::Stalled);
    assert_eq!(flat(|o, sign| o.target(sign * 7.0)), Diagnosis::Underfitting);
    assert_eq!(flat(|o, sign| o.target(sign * 8.0)), Diagnosis::Stalled);
    assert_eq!(flat(|o, sign| o.baseline(sign * 8.0)), Diagnosis::Underfitting);
    assert_eq!(flat(|o, sign| o.baseline(sign * 8.5)), Diagnosis::Stalled);
    assert_eq!(flat(|o, sign| o.baseline(sign * 8.5).min_change(0.5)), Diagnosis::Underfitting);
    assert_eq!(flat(|o, sign| o.target(sign * 7.0).baseline(sign * 9.0)), Diagnosis::Underfitting);
}

#[test]
fn overfitting_is_curves_that_part_or_a_target_met_only_in_training() {
    assert_eq!(diagnosis(|o, _| o, &FALLING, &TURNING), Diagnosis::Overfitting);
    assert_eq!(diagnosis(|o, _| o.min_change(4.0), &FALLING, &TURNING), Diagnosis::Stalled);
    assert_eq!(diagnosis(|o, _| o, &TURNING, &TURNING), Diagnosis::Stalled);
    assert_eq!(diagnosis(|o, sign| o.target(sign), &[0.0; 6], &FLAT), Diagnosis::Overfitting);
    assert_eq!(diagnosis(|o, _| o, &FALLING, &[9.0; 6]), Diagnosis::Overfitting);
    let within_noise = |o: HistoryBuilder, sign: f64| o.target(sign * 0.3).min_change(0.01);
    assert_eq!(diagnosis(within_noise, &[0.299; 6], &[0.301; 6]), Diagnosis::Stalled);
}

#[test]
fn training_that_ends_worse_than_it_began_is_diverging() {
    let rising = [1.0, 100.0, 1e6];
    assert_eq!(diagnosis(|o, _| o.patience(2).target(0.0), &rising, &rising), Diagnosis::Diverging);
}

#[test]
fn a_history_too_short_for_an_answer_gives_none() -> Result<()> {
    let mut history = History::new(Goal::Minimize);
    assert_fails!(history.summary(), Empty { input: "epochs" });
    assert_eq!((history.best(), history.should_stop()), (None, false));
    history.record(1.0, 2.0)?;
    assert_eq!(history.summary()?.diagnosis, None);
    let one_bad_epoch = run(|o, _| o, &[1.0, 0.8, 0.6, 0.5], &[1.0, 0.8, 0.6, 0.6001]);
    assert_eq!(one_bad_epoch.summary()?.diagnosis, None);
    Ok(())
}

#[test]
fn a_diverged_epoch_is_an_error_that_changes_nothing() {
    let before = run(|options, _| options, &FALLING, &TURNING);
    let mut history = before.clone();
    assert_fails!(history.record(f64::NAN, 1.0), NotFinite { input: "train", index: 6, .. });
    assert_fails!(history.record(1.0, f64::NEG_INFINITY), NotFinite { input: "validation", .. });
    assert_fails!(history.record(f64::MAX, f64::MIN), Overflow { .. });
    assert_eq!(history, before);
}

#[test]
fn impossible_options_are_refused() {
    let options = || History::builder(Goal::Minimize);
    assert_fails!(options().patience(0).build(), InvalidParameter { .. });
    assert_fails!(options().min_change(-0.1).build(), InvalidParameter { .. });
    for bad in [f64::NAN, f64::INFINITY] {
        for options in [options().min_change(bad), options().baseline(bad), options().target(bad)] {
            assert_fails!(options.build(), InvalidParameter { .. });
        }
    }
}
