//! Loading any bytes as saved state of many kinds, and going on with what loads.
#![no_main]

use std::fmt::Debug;

use metrics::classification::{
    self, BinnedAuc, ConfusionMatrix, Curves, Divergence, EntityStats, MulticlassCurves,
    MultilabelCurves, MultilabelOutputs, MultilabelStats, OutputConfusion, OutputMetricSet,
    OutputStats,
};
use metrics::clustering::ClusterStats;
use metrics::ranking::{self, Judgments, TieAveragedNdcg};
use metrics::regression::{self, PerColumn, RegressionStats};
use metrics::text::{
    self, BertScore, Bleu, Cer, Chrf, CommonErrors, DistinctN, ExactMatch, Meteor, Rouge, Ter,
    TokenF1, Wer,
};
use metrics::validation::History;
use metrics::{Accumulator, ByGroup, Mean, Update};
use serde::de::DeserializeOwned;

fn load<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    serde_json::from_slice(bytes).ok().or_else(|| postcard::from_bytes(bytes).ok())
}

fn assert_no_nan(result: impl Debug) {
    let shown = format!("{result:?}");
    // Every other piece is inside a string, such as a label.
    assert!(!shown.split('"').step_by(2).any(|piece| piece.contains("NaN")), "{shown}");
}

fn go_on<A, T, P>(loaded: Option<A>, truth: &[T], predicted: &[P])
where
    A: Update<[T], [P]> + Accumulator<Output: Debug>,
{
    let Some(mut metric) = loaded else { return };
    assert_no_nan(metric.compute().ok());
    let _ = metric.merge(&metric.clone());
    // Some of these lengths fit the state's number of columns.
    for len in 1..=truth.len() {
        let _ = metric.accumulate(&truth[..len], predicted);
    }
    assert_no_nan(metric.compute().ok());
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (numbers, scores) = ([1.0, 4.0, 2.0, 0.5, 3.0, 9.0], [0.2, 0.3, 0.5, 0.1, 0.1, 0.8]);
    let (flags, classes) = ([true, false, false, true, true, false], [0u32, 1, 2]);
    let (labels, texts) = (["a", "b"].map(String::from), ["the cat sat on the mat", "a dog ran"]);
    macro_rules! go_on {
        ($($metric:ty),+: $truth:expr, $predicted:expr) => {
            $(go_on(load::<$metric>(bytes), &$truth, &$predicted);)+
        };
    }
    go_on!(RegressionStats, regression::Evaluator, PerColumn: numbers, scores);
    go_on!(ConfusionMatrix<String>: labels, labels);
    go_on!(ConfusionMatrix<u32>: classes, [2, 1, 9]);
    go_on!(Curves, BinnedAuc, MultilabelCurves: flags, scores);
    go_on!(MulticlassCurves, OutputStats: classes, scores);
    go_on!(MultilabelStats: flags, flags);
    go_on!(ranking::Evaluator: [Judgments::relevant([1, 7])], [[3, 1, 2]]);
    go_on!(TieAveragedNdcg: [numbers], [scores]);
    go_on!(Mean, regression::MetricSet: numbers, scores);
    go_on!(ByGroup<u32, RegressionStats>: [(1, 2.0), (7, 0.5)], [0.2, 0.3]);
    go_on!(classification::MetricSet<u32>, ClusterStats<u32, u32>: classes, [2, 1, 9]);
    go_on!(OutputConfusion, OutputMetricSet: classes, scores);
    go_on!(MultilabelOutputs: flags, scores);
    go_on!(Divergence: numbers, scores);
    go_on!(EntityStats: [["B-PER", "O"]], [["B-PER", "I-LOC"]]);
    go_on!(ExactMatch, TokenF1, CommonErrors, DistinctN, text::MetricSet: texts, ["a cat", ""]);
    go_on!(BertScore, Bleu, Rouge, Meteor, Chrf, Ter, Wer, Cer: texts, ["a cat sat on the mat", ""]);
    if let Some(mut history) = load::<History>(bytes) {
        let _ = history.record(0.5, 0.7);
        assert_no_nan(history.summary().ok());
    }
});
