//! What every split promises, and the requests that none can meet.

use std::collections::HashSet;

use metrics::Result;
use metrics::validation::{Split, Splitter, bootstrap_rows};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::assert_fails;
use crate::common::seeded;

fn parts(split: Split) -> [Vec<usize>; 3] {
    [split.train, split.validation, split.test]
}

fn assert_partition(parts: &[Vec<usize>], rows: usize) {
    assert!(parts.iter().all(|part| part.is_sorted()));
    let mut all = parts.concat();
    all.sort_unstable();
    assert_eq!(all, Vec::from_iter(0..rows));
}

/// Uneven keys, with enough kinds and enough of one kind for five folds.
fn keys() -> impl Strategy<Value = Vec<u8>> {
    let skewed = vec(any::<u8>().prop_map(|byte| byte.leading_zeros() as u8), 0..120);
    skewed.prop_map(|keys| [&[0, 0, 0, 0, 0, 1, 2, 3, 4], &keys[..]].concat()).prop_shuffle()
}

fn fraction() -> impl Strategy<Value = f64> {
    prop_oneof![1 => Just(0.0), 1 => Just(1e-300), 4 => 0.0..0.4]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_row_is_in_one_part(
        keys in keys(), seed: u64, validation in fraction(), test in fraction(), k in 2..=5_usize,
    ) {
        let rows = keys.len();
        for splitter in [
            Splitter::shuffled(rows, seed)?,
            Splitter::stratified(&keys, seed)?,
            Splitter::grouped(&keys, seed)?,
        ] {
            let parts = parts(splitter.holdout(validation, test)?);
            assert_partition(&parts, rows);
            prop_assert_eq!(parts.map(|part| part.is_empty()), [false, validation == 0.0, test == 0.0]);

            prop_assert_eq!(splitter.k_fold(k)?.len(), k);
            let mut held_out = Vec::new();
            for fold in splitter.k_fold(k)? {
                prop_assert!(!fold.train.is_empty() && !fold.validation.is_empty());
                assert_partition(&[fold.train, fold.validation.clone()], rows);
                held_out.push(fold.validation);
            }
            assert_partition(&held_out, rows);
        }
    }

    #[test]
    fn stratified_parts_have_their_share_of_each_class(
        keys in keys(), seed: u64, validation in fraction(), test in fraction(), k in 2..=5_usize,
    ) {
        let splitter = Splitter::stratified(&keys, seed)?;
        let split = splitter.holdout(validation, test)?;
        for class in 0..=8 {
            let total = keys.iter().filter(|&&key| key == class).count() as f64;
            let count = |part: &[usize]| part.iter().filter(|&&row| keys[row] == class).count() as f64;
            let excess = |part: &[usize]| count(part) - total * part.len() as f64 / keys.len() as f64;
            prop_assert!(excess(&split.train).abs() < 1.0);
            prop_assert!(excess(&split.validation).abs() < 2.0 && excess(&split.test).abs() < 2.0);
            for fold in splitter.k_fold(k)? {
                prop_assert!((count(&fold.validation) - total / k as f64).abs() < 1.0);
                prop_assert!(fold.validation.len().abs_diff(keys.len() / k) <= 1);
            }
        }
    }

    #[test]
    fn no_group_is_on_two_sides(
        keys in keys(), seed: u64, validation in fraction(), test in fraction(), k in 2..=5_usize,
    ) {
        let splitter = Splitter::grouped(&keys, seed)?;
        let groups = |part: &Vec<usize>| HashSet::<u8>::from_iter(part.iter().map(|&row| keys[row])).len();
        let all = groups(&Vec::from_iter(0..keys.len()));
        prop_assert_eq!(parts(splitter.holdout(validation, test)?).iter().map(groups).sum::<usize>(), all);
        for fold in splitter.k_fold(k)? {
            prop_assert_eq!(groups(&fold.train) + groups(&fold.validation), all);
        }
    }
}

#[test]
fn sizes_are_the_nearest_whole_rows() -> Result<()> {
    // 0.07 × 100 is just above 7, and 0.29 × 100 just below 29.
    let split = Splitter::shuffled(100, 0)?.holdout(0.07, 0.29)?;
    assert_eq!(split.to_string(), "64 training, 7 validation and 29 test rows");
    assert_eq!(parts(Splitter::shuffled(3, 0)?.holdout(0.01, 0.01)?).map(|p| p.len()), [1, 1, 1]);
    Ok(())
}

#[test]
fn every_row_is_equally_likely_to_be_held_out() -> Result<()> {
    let mut counts = [0_u32; 6];
    for seed in 0..6_000 {
        counts[Splitter::shuffled(6, seed)?.holdout(0.0, 0.1)?.test[0]] += 1;
    }
    assert!(counts.iter().all(|count| count.abs_diff(1_000) < 100), "{counts:?}");
    Ok(())
}

#[test]
fn a_rare_class_is_as_likely_to_be_held_out_as_any() -> Result<()> {
    let labels = [vec![true], vec![false; 49]].concat();
    let mut counts = [0_u32; 3];
    for seed in 0..2_000 {
        let parts = parts(Splitter::stratified(&labels, seed)?.holdout(0.2, 0.1)?);
        counts[parts.iter().position(|part| part.contains(&0)).unwrap()] += 1;
    }
    assert!(counts[1].abs_diff(400) < 60 && counts[2].abs_diff(200) < 45, "{counts:?}");
    Ok(())
}

#[test]
fn groups_that_fit_are_taken_before_those_that_overshoot() -> Result<()> {
    let groups = |sizes: &[usize]| -> Vec<usize> {
        sizes.iter().enumerate().flat_map(|(group, &size)| vec![group; size]).collect()
    };
    for seed in 0..10 {
        assert_eq!(
            Splitter::grouped(&groups(&[20, 39, 41]), seed)?.holdout(0.0, 0.2)?.test.len(),
            20
        );
        let mut folds = Splitter::grouped(&groups(&[8, 8, 15, 15]), seed)?.k_fold(2)?;
        assert!(folds.all(|fold| fold.validation.len() == 23));
    }
    Ok(())
}

#[test]
fn a_split_does_not_depend_on_how_labels_are_spelled() -> Result<()> {
    let numbers = [2, 0, 1, 0, 0, 2, 1, 0].repeat(4);
    let names: Vec<_> = numbers.iter().map(|&number| ["z", "m", "a"][number]).collect();
    let split = |splitter: Result<Splitter>| splitter?.holdout(0.2, 0.2);
    assert_eq!(split(Splitter::stratified(&numbers, 5))?, split(Splitter::stratified(&names, 5))?);
    assert_eq!(split(Splitter::grouped(&numbers, 5))?, split(Splitter::grouped(&names, 5))?);
    Ok(())
}

#[test]
fn uneven_groups_give_nearly_even_parts_that_vary_with_the_seed() -> Result<()> {
    let groups: Vec<usize> = (1..=40).flat_map(|size| vec![size; size]).collect();
    let mut first_folds = HashSet::new();
    for seed in 0..10 {
        let splitter = Splitter::grouped(&groups, seed)?;
        let split = splitter.holdout(0.1, 0.2)?;
        assert!(split.validation.len().abs_diff(82) <= 20 && split.test.len().abs_diff(164) <= 20);
        assert!(splitter.k_fold(5)?.all(|fold| fold.validation.len().abs_diff(164) <= 20));
        first_folds.extend(splitter.k_fold(5)?.next().map(|fold| fold.validation));
    }
    assert_eq!(first_folds.len(), 10);
    Ok(())
}

#[test]
fn a_group_that_holds_most_rows_is_trained_on() -> Result<()> {
    let groups = [vec![0; 90], vec![1; 5], vec![2; 5]].concat();
    for seed in 0..10 {
        assert_eq!(Splitter::grouped(&groups, seed)?.holdout(0.2, 0.2)?.train.len(), 90);
    }
    Ok(())
}

#[test]
fn time_ordered_parts_follow_one_another() -> Result<()> {
    let split =
        |gap, validation| Splitter::time_ordered_with_gap(10, gap)?.holdout(validation, 0.2);
    assert_eq!(parts(split(0, 0.3)?), [vec![0, 1, 2, 3, 4], vec![5, 6, 7], vec![8, 9]]);
    assert_eq!(parts(split(2, 0.3)?), [vec![0], vec![3, 4, 5], vec![8, 9]]);
    assert_eq!(parts(split(2, 0.0)?), [vec![0, 1, 2, 3, 4, 5], vec![], vec![8, 9]]);
    for gap in [3, usize::MAX] {
        assert_fails!(split(gap, 0.3), InvalidParameter { name: "the gap", .. });
    }
    let far_apart = Splitter::time_ordered_with_gap(10, usize::MAX)?;
    assert_fails!(far_apart.k_fold(2), InvalidParameter { name: "the gap", .. });
    Ok(())
}

#[test]
fn leaving_one_out_makes_only_the_folds_that_are_asked_for() -> Result<()> {
    let mut folds = Splitter::shuffled(100_000, 0)?.k_fold(100_000)?;
    assert_eq!(folds.nth(99_999).unwrap().to_string(), "99999 training and 1 validation rows");
    assert_eq!(folds.next(), None);
    Ok(())
}

#[test]
fn impossible_requests_are_errors() -> Result<()> {
    let keys = [0, 0, 0, 1, 1, 1, 2, 2, 2, 3];
    for (splitter, most_folds) in [
        (Splitter::shuffled(10, 0)?, 10),
        (Splitter::stratified(&keys, 0)?, 3),
        (Splitter::grouped(&keys, 0)?, 4),
        (Splitter::time_ordered(10)?, 9),
    ] {
        assert_eq!(splitter.k_fold(most_folds)?.count(), most_folds);
        for folds in [0, 1, most_folds + 1, usize::MAX] {
            assert_fails!(splitter.k_fold(folds), InvalidParameter { .. });
        }
        for bad in [-0.1, 1.0, 1.5, 1e300, f64::NAN, f64::INFINITY, 0.9, 0.89] {
            assert_fails!(splitter.holdout(bad, 0.1), InvalidParameter { .. });
            assert_fails!(splitter.holdout(0.1, bad), InvalidParameter { .. });
        }
    }
    let two_groups = Splitter::grouped(&[0, 0, 0, 1, 1, 1], 0)?.holdout(0.2, 0.2);
    let message = "the number of sets is 3, but must be at most the number of groups";
    assert_eq!(two_groups.unwrap_err().to_string(), message);
    assert_fails!(
        Splitter::stratified(&[1, 2, 3, 4], 0)?.holdout(0.0, 0.5),
        InvalidParameter { .. }
    );
    Ok(())
}

#[test]
fn no_rows_and_too_many_are_refused_before_anything_is_allocated() {
    assert_fails!(Splitter::shuffled(0, 0), Empty { .. });
    assert_fails!(Splitter::stratified::<u8>(&[], 0), Empty { .. });
    assert_fails!(Splitter::grouped::<u8>(&[], 0), Empty { .. });
    assert_fails!(Splitter::time_ordered(0), Empty { .. });
    assert_fails!(bootstrap_rows(0, 0), Empty { .. });

    assert_fails!(Splitter::shuffled(usize::MAX, 0), TooLarge { .. });
    assert_fails!(Splitter::stratified(&[(); usize::MAX], 0), TooLarge { .. });
    assert_fails!(Splitter::grouped(&[(); usize::MAX], 0), TooLarge { .. });
    assert_fails!(Splitter::time_ordered(usize::MAX), TooLarge { .. });
    assert_fails!(bootstrap_rows(usize::MAX, 0), TooLarge { .. });
}
