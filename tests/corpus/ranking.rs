//! TREC runs against pytrec_eval, and against trec_eval's published output.

use metrics::ranking::{Evaluator, Measure, Qrels, Run};
use metrics::{Accumulator, Error};

use super::cases::{self, Case};
use crate::common::assert_within;

#[test]
#[ignore = "needs METRICS_CORPUS"]
fn retrieval() {
    cases::run("retrieval", |_| true, check);
}

#[test]
#[ignore = "needs METRICS_CORPUS"]
fn published() {
    cases::run("published", |case| case.metric == "trec_eval", check);
}

fn check(case: &Case) {
    assert_eq!(case.metric, "trec_eval", "unknown metric");
    let run = Run::read(cases::path(&case.inputs[0])).unwrap();
    let mut qrels = Qrels::read(cases::path(&case.inputs[1])).unwrap();
    qrels.retain_topics_of(&run);

    let names = case.corpus.as_object().unwrap().keys();
    let measures: Vec<(&String, Measure)> =
        names.map(|name| (name, name.parse().unwrap())).collect();
    let threshold = case.params["relevance_level"].as_i64().unwrap_or(1);
    let mut evaluator = Evaluator::builder(measures.iter().map(|&(_, measure)| measure))
        .relevance_threshold(threshold.try_into().unwrap())
        .build()
        .unwrap();
    let topics = evaluator.update_run(&qrels, &run).unwrap().topics;
    let report = match evaluator.compute() {
        Err(Error::Undefined { .. }) => None,
        report => Some(report.unwrap()),
    };

    for &(name, measure) in &measures {
        assert_eq!(measure.trec_name().as_ref(), Some(name));
        let actual = report.as_ref().and_then(|report| report.get(measure)).unwrap_or(0.0);
        let error = (actual - case.corpus[name].as_f64().unwrap()).abs();
        assert!(error <= case.tolerance.as_f64().unwrap_or(1e-9), "{name} of {case} is {actual}");
    }

    let Some(queries) = case.segments["query"].as_array() else { return };
    assert_eq!(queries.len(), topics.len(), "topics of {case}");
    for (index, query) in queries.iter().enumerate() {
        for &(name, measure) in &measures {
            let actual = topics[query.as_str().unwrap()].get(measure).unwrap_or(0.0);
            let expected = case.segments[name][index].as_f64().unwrap();
            assert_within(
                actual,
                expected,
                1e-9,
                format_args!("{name} of topic {query} of {case}"),
            );
        }
    }
}
