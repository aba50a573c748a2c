//! The matching step on embeddings from elsewhere.

use metrics::text::{BertScore, BertScoreSegment, TokenEmbeddings};
use metrics::{Accumulator, Error, Result};
use proptest::prelude::*;

use crate::common::{self, assert_close};
use crate::tiny::Tiny;
use crate::{assert_scores, naive, numbers};

pub fn scorer() -> BertScore {
    BertScore::builder().own_embeddings("mine").build().unwrap()
}

pub fn plane(rows: &[[f64; 2]]) -> TokenEmbeddings {
    TokenEmbeddings::new(rows.as_flattened(), 2).unwrap()
}

fn score(reference: TokenEmbeddings, candidate: TokenEmbeddings) -> Result<BertScoreSegment> {
    scorer().score_embeddings(reference, &candidate)
}

proptest! {
    #![proptest_config(common::seeded(12))]

    #[test]
    fn matching_equals_its_naive_twin(
        texts in prop::array::uniform2(prop::collection::vec(
            (prop::collection::vec(-0.5..1.0f64, 19), 0.1..5.0f64), 1..110,
        )),
    ) {
        let texts: [(Vec<_>, Vec<_>); 2] = texts.map(|tokens| tokens.into_iter().unzip());
        let [reference, candidate] = texts.each_ref().map(|(rows, weights)| {
            TokenEmbeddings::new(&rows.concat(), 19).unwrap().with_weights(weights).unwrap()
        });
        assert_scores(&score(reference, candidate).unwrap(), naive::greedy_match(texts));
    }
}

#[test]
fn start_and_end_tokens_have_no_weight_but_can_be_matched() {
    let reference = plane(&[[0.0, 1.0], [1.0, 0.0], [-1.0, 0.0]]).with_start_and_end();
    let candidate = plane(&[[-1.0, 0.0], [3.0, 4.0], [0.0, -1.0]]).with_start_and_end();
    assert_scores(&score(reference, candidate.clone()).unwrap(), [0.8, 0.6, 0.96 / 1.4]);

    for empty in [&[][..], &[[1.0, 0.0]], &[[1.0, 0.0]; 2]] {
        let score = score(plane(empty).with_start_and_end(), candidate.clone()).unwrap();
        assert_eq!(numbers(&score), [0.0; 3]);
    }
}

#[test]
fn a_negative_cosine_stays_negative_beside_a_longer_pair_or_a_blank_reference() {
    let (across, back) = (plane(&[[1.0, 0.0]]), plane(&[[-0.6, 0.8]]));
    let long = plane(&[[1.0, 0.0]; 40]);
    let mut scorer = scorer();
    assert_scores(
        &scorer.score_embeddings([plane(&[]), across.clone()], &back).unwrap(),
        [-0.6; 3],
    );
    scorer.update_embeddings(&[across, long.clone()], &[back, long]).unwrap();
    common::assert_within(scorer.compute().unwrap().f1, 0.2, 1e-7, "mean");
}

#[test]
fn precision_and_recall_of_opposite_signs_are_undefined_but_two_zeros_are_zero() {
    let candidate = plane(&[[1.0, 0.0]]);
    let reference = plane(&[[0.6, 0.8], [-0.6, 0.8]]).with_weights(&[0.0, 1.0]).unwrap();
    assert!(matches!(score(reference, candidate.clone()), Err(Error::Undefined { .. })));
    let both_ways = plane(&[[0.3, 0.954], [-0.9001, 0.4357]]);
    assert!(matches!(score(candidate.clone(), both_ways.clone()), Err(Error::Undefined { .. })));
    assert!(matches!(score(both_ways, candidate.clone()), Err(Error::Undefined { .. })));
    assert_eq!(numbers(&score(plane(&[[0.0, 1.0]]), candidate).unwrap()), [0.0; 3]);
}

#[test]
fn only_directions_and_the_ratios_of_weights_matter() {
    for size in [1e300, 1e-300, 5e-324] {
        let reference = plane(&[[3.0 * size, 4.0 * size], [size, 0.0]]);
        let score = score(reference.with_weights(&[f64::MAX; 2]).unwrap(), plane(&[[size, 0.0]]));
        assert_scores(&score.unwrap(), [1.0, 0.8, 1.6 / 1.8]);
    }
    let halves = TokenEmbeddings::new(&[0.0, 2.0].map(half::f16::from_f32), 2).unwrap();
    assert_close(score(halves, plane(&[[0.0, 1.0]])).unwrap().f1, 1.0);
}

#[test]
fn bad_embeddings_are_refused() {
    let new = |values: &[f32], width| TokenEmbeddings::new(values, width).unwrap_err();
    assert!(matches!(new(&[1.0], 0), Error::InvalidParameter { .. }));
    assert!(matches!(new(&[1.0; 3], 2), Error::ShapeMismatch { .. }));
    assert!(matches!(new(&[1.0; 3], usize::MAX), Error::ShapeMismatch { .. }));
    assert!(matches!(new(&[1.0, f32::NAN], 2), Error::NotFinite { index: 1, .. }));
    assert!(matches!(new(&[1.0, 0.0, 0.0, 0.0], 2), Error::OutOfRange { index: 2, .. }));

    let one = || plane(&[[1.0, 0.0]]);
    assert!(matches!(one().with_weights(&[1.0; 2]), Err(Error::LengthMismatch { .. })));
    assert!(matches!(one().with_weights(&[-1.0]), Err(Error::OutOfRange { .. })));
    assert!(matches!(one().with_weights(&[f64::INFINITY]), Err(Error::NotFinite { .. })));

    let line = |tokens| TokenEmbeddings::new(&vec![1.0; tokens], 1).unwrap();
    let mismatch = scorer().update_embeddings(&[one(), one()], &[one(), line(1)]).unwrap_err();
    assert!(mismatch.to_string().contains("2 in segment 1, where the candidate's is 1"));
    assert!(matches!(score(line(70_000), line(70_000)), Err(Error::TooLarge { .. })));
    assert_eq!(scorer().score_embeddings([], &one()), Err(Error::NoReference { segment: 0 }));

    let widest = TokenEmbeddings::new::<f32>(&[], usize::MAX).unwrap();
    assert!(matches!(score(widest.clone(), widest), Err(Error::Undefined { .. })));
}

#[test]
fn own_embeddings_of_different_layers_do_not_merge() {
    let one = [plane(&[[1.0, 0.0]])];
    for name in ["roberta-large", "mine"] {
        let builder = BertScore::builder().own_embeddings(name);
        let at = |layer| builder.clone().layer(layer).build().unwrap();
        assert!(matches!(at(17).merge(&at(3)), Err(Error::ConfigMismatch { .. })));
        // 17 is roberta-large's default.
        assert_eq!(at(17).merge(&builder.clone().build().unwrap()).is_ok(), name != "mine");

        let mut scorer = at(3);
        scorer.update_embeddings(&one, &one).unwrap();
        assert!(scorer.compute().unwrap().signature.contains(&format!("model:{name}|layer:3|")));
    }
}

#[test]
fn text_and_embeddings_do_not_mix_in_one_accumulator() {
    let (mut with_model, one) = (Tiny::new("bert").scorer(), [plane(&[[1.0, 0.0]])]);
    assert!(matches!(
        with_model.update_embeddings(&one, &one),
        Err(Error::InvalidParameter { .. })
    ));
    assert!(matches!(scorer().update(&["a"], &["a"]), Err(Error::InvalidParameter { .. })));
    let other = BertScore::builder().own_embeddings("theirs").build().unwrap();
    assert!(matches!(scorer().merge(&other), Err(Error::ConfigMismatch { .. })));
}
