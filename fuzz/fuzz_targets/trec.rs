//! The TREC readers, and the measures of what they accept.
#![no_main]

use metrics::Accumulator;
use metrics::ranking::{Evaluator, Measure, Qrels, Run};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = text.parse::<Measure>();
    let (qrels, run) = text.split_once('|').unwrap_or((text, text));
    if let (Ok(qrels), Ok(run)) = (qrels.parse::<Qrels>(), run.parse::<Run>()) {
        use Measure::*;
        let measures = [PrecisionAt(2), AveragePrecision, Ndcg, ExponentialNdcg, Bpref, RPrecision];
        let mut queries = Evaluator::new(measures).unwrap();
        if let Ok(report) = queries.update_run(&qrels, &run).and_then(|_| queries.compute()) {
            let mut scores = measures.into_iter().filter_map(|measure| report.get(measure));
            assert!(scores.all(|score| (0.0..=1.0).contains(&score)), "{report}");
        }
    }
});
