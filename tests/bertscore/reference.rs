//! bert-score's own values, from `scripts/reference/bertscore_cases.py`.

use metrics::Error;
use metrics::text::{BertScoreSegment, TokenEmbeddings};
use serde_json::Value;

use crate::common::reference_cases;
use crate::matching::scorer;
use crate::numbers;

fn floats(value: &Value) -> Vec<f64> {
    serde_json::from_value(value.clone()).unwrap()
}

/// Our Undefined stands for the reference's NaN, which is saved as null, for its 0, or for an F1
/// of opposite signs.
pub fn agrees(actual: &metrics::Result<BertScoreSegment>, expected: &Value) -> bool {
    match (actual, expected.as_array().map(|_| floats(expected))) {
        (Ok(actual), Some(expected)) => {
            numbers(actual).into_iter().zip(expected).all(|(a, e)| (a - e).abs() < 1e-5)
        }
        (Err(Error::Undefined { .. }), expected) => {
            expected.is_none_or(|e| e[0] == -e[1] || e[0] * e[1] < 0.0)
        }
        _ => false,
    }
}

#[test]
fn matching_equals_bert_score() {
    for case in reference_cases("bertscore_matching") {
        let [reference, candidate] = ["reference", "candidate"].map(|side| {
            let width = case["width"].as_u64().unwrap() as usize;
            let rows = TokenEmbeddings::new(&floats(&case[side]["rows"]), width).unwrap();
            rows.with_start_and_end().with_weights(&floats(&case[side]["weights"])).unwrap()
        });
        let score = scorer().score_embeddings(reference, &candidate);
        assert!(agrees(&score, &case["scores"]), "{score:?} for {case}");
    }
}
