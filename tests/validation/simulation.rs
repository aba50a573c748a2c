//! Intervals and tests keep their promises on data whose truth is known.
//!
//! Each bound is about three standard errors from the rate that it checks.

use metrics::classification::{Average, ClassificationReport, ConfusionMatrix};
use metrics::validation::{Resampler, per_row};
use rand_xoshiro::Xoshiro256StarStar;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::{Mean, means};

const TEST_SETS: u64 = 1_000;
const UNITS: usize = 80;

/// The share of test sets on which each of `outcomes` holds. Both systems' values share a unit's
/// difficulty; the first has a true mean of 1, and the second is `lead` above it.
fn rates<const N: usize>(
    lead: f64,
    outcomes: impl Fn(&Resampler, &[Mean], &[Mean]) -> [bool; N],
) -> [f64; N] {
    let mut generator = Xoshiro256StarStar::seed_from_u64(1);
    let mut uniform = || (generator.next_u64() >> 11) as f64 / (1_u64 << 53) as f64;
    let mut counts = [0; N];
    for seed in 0..TEST_SETS {
        let unit = |_| {
            let difficulty = uniform();
            (difficulty + uniform(), difficulty + uniform() + lead)
        };
        let (first, second): (Vec<f64>, Vec<f64>) = (0..UNITS).map(unit).unzip();
        let resampler = Resampler::builder().seed(seed).resamples(199).build().unwrap();
        let outcomes = outcomes(&resampler, &means(&first), &means(&second));
        counts.iter_mut().zip(outcomes).for_each(|(count, holds)| *count += u32::from(holds));
    }
    let rates = counts.map(|count| f64::from(count) / TEST_SETS as f64);
    println!("rates: {rates:?}");
    rates
}

#[test]
fn a_95_percent_interval_covers_the_truth_about_95_percent_of_the_time() {
    let covered = rates(0.1, |resampler, first, second| {
        let paired = resampler.paired_bootstrap(first, second, |&mean| mean).unwrap();
        [paired.baseline.contains(1.0), paired.difference.contains(0.1)]
    });
    assert!(covered.iter().all(|rate| (0.93..0.97).contains(rate)), "{covered:?}");
}

fn rejections(resampler: &Resampler, first: &[Mean], second: &[Mean]) -> [bool; 3] {
    let paired = resampler.paired_bootstrap(first, second, |&mean| mean).unwrap();
    let randomized = resampler.randomization(first, second, |&mean| mean).unwrap();
    [paired.p_value, randomized.p_value, paired.sacrebleu_p_value].map(|p| p <= 0.05)
}

#[test]
fn equal_systems_are_rejected_about_5_percent_of_the_time_but_by_sacrebleus_rule() {
    let [bootstrap, randomization, sacrebleu] = rates(0.0, rejections);
    assert!((0.03..0.07).contains(&bootstrap), "{bootstrap}");
    assert!((0.03..0.07).contains(&randomization), "{randomization}");
    assert!((0.08..0.14).contains(&sacrebleu), "{sacrebleu}");
}

#[test]
fn a_real_difference_is_found_as_often_as_theory_says() {
    // A lead of 2.8 standard errors gives a two-sided 5% test a power of 80%.
    let standard_error = (1.0 / 6.0 / UNITS as f64).sqrt();
    let [bootstrap, randomization, _] = rates(2.8 * standard_error, rejections);
    assert!((0.75..0.84).contains(&bootstrap), "{bootstrap}");
    assert!((0.75..0.84).contains(&randomization), "{randomization}");
}

#[test]
fn macro_f1_over_many_small_classes_is_covered_and_compared_fairly() {
    const CLASSES: u64 = 60;
    const SETS: u32 = 100;
    let mut generator = Xoshiro256StarStar::seed_from_u64(1);
    let truth: Vec<u64> = (0..3 * CLASSES).map(|row| row % CLASSES).collect();
    // Errors are spread evenly, so on an endless test set macro F1 equals the accuracy.
    let mut system = |percent_right| {
        let predict = |&class: &u64| match generator.next_u64() % 100 < percent_right {
            true => class,
            false => (class + 1 + generator.next_u64() % (CLASSES - 1)) % CLASSES,
        };
        let predicted: Vec<u64> = truth.iter().map(predict).collect();
        per_row(&ConfusionMatrix::default(), &truth, &predicted).unwrap()
    };
    let f1 = |report: &ClassificationReport<u64>| report.f1(Average::Macro);
    let mut counts = [0; 4];
    for seed in 0..SETS {
        let resampler = Resampler::builder().seed(seed.into()).resamples(199).build().unwrap();
        let (good, equal, poor) = (system(80), system(80), system(60));
        let unequal = resampler.paired_bootstrap(&poor, &good, f1).unwrap();
        let outcomes = [
            unequal.baseline.contains(0.6),
            unequal.candidate.contains(0.8),
            unequal.difference.contains(0.2),
            resampler.paired_bootstrap(&equal, &good, f1).unwrap().p_value > 0.05,
        ];
        counts.iter_mut().zip(outcomes).for_each(|(count, holds)| *count += u32::from(holds));
    }
    println!("of {SETS}: {counts:?}");
    assert!(counts.iter().all(|&count| count >= 88), "{counts:?}");
}
