//! The corpus's text cases.

#[path = "../text/tools.rs"]
mod tools;

use metrics::Accumulator;
use metrics::text::{Rouge, RougeVariant, Tokenizer};
use serde_json::{Value, json};
use tools::{compare, number, rouge_fields};

use super::cases::{self, Case};
use crate::common::assert_within;

struct Texts {
    references: Vec<Vec<String>>,
    candidates: Vec<String>,
}

impl Texts {
    fn of(case: &Case) -> Self {
        let lines = cases::lines(&case.inputs[0]);
        if case.inputs[0].ends_with(".jsonl") {
            #[derive(serde::Deserialize)]
            struct Row {
                references: Vec<String>,
                candidate: String,
            }
            let rows = lines.iter().map(|line| serde_json::from_str::<Row>(line).unwrap());
            let (references, candidates) = rows.map(|row| (row.references, row.candidate)).unzip();
            return Self { references, candidates };
        }
        let files: Vec<_> = case.inputs[1..].iter().map(|name| cases::lines(name)).collect();
        let row = |index: usize| files.iter().map(|file| file[index].clone()).collect();
        Self { references: (0..lines.len()).map(row).collect(), candidates: lines }
    }
}

/// The case's columns of segment values, as rows.
fn segments(case: &Case) -> Vec<Value> {
    let columns = case.segments.as_object().unwrap();
    let len = columns.values().next().map_or(0, |column| column.as_array().unwrap().len());
    let row = |index: usize| {
        columns.iter().map(|(key, column)| (key.clone(), column[index].clone())).collect()
    };
    (0..len).map(row).collect()
}

/// Compares the result for the corpus, and for each listed segment, with the case's.
fn check(case: &Case) {
    let Texts { references, candidates } = Texts::of(case);
    let tool = tools::tool(&case.metric, &case.params);
    compare(tool(&references, &candidates), &case.corpus, case.tolerance.as_f64(), case);
    for (index, expected) in segments(case).iter().enumerate() {
        let actual = tool(&references[index..=index], &candidates[index..=index]);
        compare(actual, expected, None, format_args!("{case}, segment {index}"));
    }
}

#[test]
#[ignore = "needs METRICS_CORPUS"]
fn sacrebleu_rouge_score_nltk_and_jiwer() {
    for file in ["bleu", "chrf", "ter", "rouge", "meteor", "wer"] {
        cases::run(file, |_| true, check);
    }
}

#[test]
#[ignore = "needs METRICS_CORPUS"]
fn published_tables() {
    cases::run("published", |case| case.metric != "trec_eval", check);
}

#[test]
#[ignore = "needs METRICS_CORPUS"]
fn rouge_155() {
    cases::run("rouge155", |case| case.params["formula"] == "A", check_skip_bigrams);
}

/// ROUGE-1.5.5 rounds its scores, so they are worked out again from its exact counts.
fn check_skip_bigrams(case: &Case) {
    let max_gap = case.params["max_gap"].as_u64().map(|gap| gap as usize);
    let has_unigrams = case.metric.starts_with("ROUGE-SU");
    let variant = if has_unigrams { RougeVariant::Su(max_gap) } else { RougeVariant::S(max_gap) };
    assert_eq!(variant.to_string(), case.metric);
    // The script works on bytes, so it lower-cases ASCII letters only.
    let script = Tokenizer::custom("ROUGE-1.5.5", |text| {
        Tokenizer::RougeScore.tokenize(&text.replace(|c: char| !c.is_ascii(), " ")).unwrap()
    });
    let rouge = Rouge::builder().variants([variant]).tokenizer(script).pool_references(true);
    let mut rouge = rouge.build().unwrap();

    let Texts { references, candidates } = Texts::of(case);
    let scores = rouge.segment_scores(&references, &candidates).unwrap();
    for (index, (counts, scores)) in segments(case).iter().zip(scores).enumerate() {
        let [hits, candidate, reference] =
            ["hits", "candidate_count", "reference_count"].map(|key| number(&counts[key]));
        let expected = json!({
            "precision": hits / candidate.max(1.0),
            "recall": hits / reference.max(1.0),
            "fmeasure": 2.0 * hits / (candidate + reference).max(1.0),
        });
        let actual = rouge_fields(scores.and_then(|scores| scores.get(variant)));
        compare(Ok(actual), &expected, None, format_args!("{case}, segment {index}"));
    }

    // The corpus has only means of values that were rounded to five decimals.
    rouge.update(&references, &candidates).unwrap();
    let means = rouge_fields(rouge.compute().unwrap().get(variant));
    for key in ["precision", "recall"] {
        assert_within(number(&means[key]), number(&case.corpus[key]), 5e-6, case);
    }
}
