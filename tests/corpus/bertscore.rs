//! BERTScore with real models, which are downloaded unless they are cached.
//!
//! `METRICS_MODELS=distilbert-base-uncased,roberta-base` leaves out the other models.

use std::collections::BTreeMap;

use metrics::Accumulator;
use metrics::text::{BertScore, BertScoreSegment};
use serde::Deserialize;
use serde_json::Value;

use super::cases;
use crate::common::{assert_within, fixtures};

const TOLERANCE: f64 = 1e-4;

#[derive(Deserialize)]
struct Expected {
    inputs: Vec<Input>,
    models: BTreeMap<String, Model>,
    settings: Value,
}

#[derive(Deserialize)]
struct Input {
    name: String,
    candidate: String,
    references: Vec<String>,
}

#[derive(Deserialize)]
struct Model {
    repo: String,
    layer: usize,
    results: Vec<Results>,
}

#[derive(Deserialize)]
struct Results {
    idf: bool,
    rescale: bool,
    #[serde(flatten)]
    columns: BTreeMap<String, Vec<f64>>,
}

fn is_wanted(repo: &str) -> bool {
    let wanted = std::env::var("METRICS_MODELS");
    wanted.map_or(true, |names| names.split(',').any(|name| repo.ends_with(&format!("/{name}"))))
}

fn numbers(score: &BertScoreSegment) -> [f64; 3] {
    [score.precision, score.recall, score.f1]
}

#[test]
#[ignore = "needs METRICS_CORPUS and models"]
fn bertscore_gives_every_expected_value() {
    let path = cases::path("expected/bertscore.json");
    if !path.exists() {
        return println!("bertscore.json: not in this corpus");
    }
    let Expected { inputs, models, settings } =
        serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let (references, candidates): (Vec<_>, Vec<_>) =
        inputs.iter().map(|input| (&input.references, &input.candidate)).unzip();

    let mut count = 0;
    for (name, model) in models.iter().filter(|(_, model)| is_wanted(&model.repo)) {
        for Results { idf, rescale, columns } in &model.results {
            let language = settings["baseline_lang"].as_str().unwrap();
            let builder = BertScore::builder().hub(&model.repo).language(language);
            let mut scorer = builder.rescale(*rescale).build().unwrap();
            if *idf {
                scorer = scorer.with_idf(&references).unwrap();
            }
            let scores = scorer.segment_scores(&references, &candidates).unwrap();
            for (at, (input, score)) in inputs.iter().zip(scores).enumerate() {
                let what = format!("{name}, idf {idf}, rescale {rescale}, {}", input.name);
                let Some(score) = score else {
                    let f1 = columns["F"][at];
                    assert!(f1 == 0.0 || (*rescale && f1 < 0.0), "{what} is undefined");
                    continue;
                };
                for (actual, column) in numbers(&score).into_iter().zip(["P", "R", "F"]) {
                    let expected = columns[column][at];
                    assert!(
                        (actual - expected).abs() < TOLERANCE,
                        "{what}: {actual}, not {expected}"
                    );
                }
            }
            scorer.update(&references[..1], &candidates[..1]).unwrap();
            let signature = scorer.compute().unwrap().signature;
            assert!(signature.contains(&format!("|layer:{}|", model.layer)), "{signature}");
            count += 1;
        }
    }
    assert!(count > 0, "METRICS_MODELS names no model of the corpus");
    println!("bertscore.json: bertscore: {count} cases");
}

#[test]
#[ignore = "needs METRICS_CORPUS and models"]
fn bertscore_equals_bert_score_on_real_translations() {
    #[derive(Deserialize)]
    struct Case {
        model: String,
        inputs: [String; 2],
        adler32: u32,
        scores: Vec<[f64; 3]>,
    }
    let text = std::fs::read_to_string(fixtures().join("bertscore_corpus.jsonl")).unwrap();
    let all = text.lines().map(|line| serde_json::from_str::<Case>(line).unwrap());
    for case in all.filter(|case| is_wanted(&case.model)) {
        let [candidates, references]: [Vec<String>; 2] = case.inputs.map(|name| {
            let lines = cases::path(&name).exists().then(|| cases::lines(&name));
            lines.into_iter().flatten().take(case.scores.len()).collect()
        });
        if adler32(&(candidates.concat() + &references.concat())) != case.adler32 {
            return println!("bertscore_corpus.jsonl: its translations are not in this corpus");
        }
        let scorer = BertScore::from_hub(&case.model).unwrap();
        let scores = scorer.segment_scores(&references, &candidates).unwrap();
        let actual = scores.iter().flat_map(|score| numbers(score.as_ref().unwrap()));
        let errors = actual.zip(case.scores.as_flattened()).map(|(a, e)| (a - e).abs());
        let worst = errors.fold(0.0, f64::max);
        assert_within(worst, 0.0, TOLERANCE, &case.model);
        println!("{}: {} real pairs, off by at most {worst:.1e}", case.model, scores.len());
    }
}

fn adler32(text: &str) -> u32 {
    let step = |(a, b), byte| ((a + u32::from(byte)) % 65521, (b + a + u32::from(byte)) % 65521);
    let (a, b) = text.bytes().fold((1u32, 0u32), step);
    b << 16 | a
}
