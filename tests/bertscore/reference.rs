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

/// Our Undefined stands for the reference's NaN, which is saved as null, or for its 0.
fn agrees(actual: &metrics::Result<BertScoreSegment>, expected: &Value) -> bool {
    match (actual, expected.as_array().map(|_| floats(expected))) {
        (Ok(actual), Some(expected)) => {
            // F1 magnifies rounding where precision and recall nearly cancel.
            let size = expected[0].abs() + expected[1].abs();
            let magnified = (size / (expected[0] + expected[1])).powi(2).max(1.0);
            let errors = numbers(actual).into_iter().zip(expected).map(|(a, e)| (a - e).abs());
            errors.zip([1.0, 1.0, magnified]).all(|(error, scale)| error < 1e-5 * scale)
        }
        (Err(Error::Undefined { .. }), expected) => expected.is_none_or(|e| e[0] == -e[1]),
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

#[test]
#[ignore = "downloads four models"]
#[cfg(feature = "hub")]
fn awkward_texts_equal_bert_score() {
    let cases = reference_cases("bertscore_texts");
    let mut differences = 0;
    for group in cases.chunk_by(|a, b| a["model"] == b["model"] && a["layer"] == b["layer"]) {
        let builder = metrics::text::BertScore::builder().hub(group[0]["model"].as_str().unwrap());
        let scorer = builder.layer(group[0]["layer"].as_u64().unwrap() as usize).build().unwrap();
        for case in group {
            let [reference, candidate] =
                ["reference", "candidate"].map(|k| case[k].as_str().unwrap());
            let score = scorer.score(reference, candidate);
            if !agrees(&score, &case["scores"]) {
                println!("{score:?} for {case}");
                differences += 1;
            }
        }
    }
    assert_eq!(differences, 0);
}

#[test]
#[ignore = "downloads roberta-base"]
#[cfg(all(feature = "hub", unix))]
fn roberta_base_finds_a_paraphrase_from_any_folder() {
    use metrics::text::BertScore;

    let from_hub = BertScore::from_hub("FacebookAI/roberta-base").unwrap();
    let model = hf_hub::resolve_cache_dir().join("models--FacebookAI--roberta-base");
    let commit = std::fs::read_to_string(model.join("refs/main")).unwrap();
    let folder = crate::tiny::Folder::new("links");
    let link = folder.path().join("any-name");
    std::os::unix::fs::symlink(model.join("snapshots").join(commit.trim()), &link).unwrap();

    for scorer in [from_hub, BertScore::from_dir(link).unwrap()] {
        let score = scorer.score("He rapidly consumed the goodies", "He quickly ate the treats");
        crate::assert_scores(&score.unwrap(), [0.969166; 3]);
    }
}
