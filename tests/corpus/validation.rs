//! Intervals and paired tests on the two `de-en` systems, against sacreBLEU's.
//!
//! Its values are in a fixture, from 10,000 resamples with its own generator, so the tolerances
//! are four standard errors of the difference between two such runs.

use metrics::text::{Bleu, Chrf};
use metrics::validation::{Resampler, per_row};
use metrics::{Result, Update};
use serde::Deserialize;

use super::cases;
use crate::common::{assert_within, reference_cases};

const FILES: [&str; 4] =
    ["mt/de-en.sys-1.txt", "mt/de-en.sys-2.txt", "mt/de-en.ref-a.txt", "mt/de-en.ref-b.txt"];
const RESAMPLES: usize = 10_000;

#[derive(Deserialize)]
struct Case {
    metric: String,
    /// The length of each file's text, which tells whether this corpus is the one scored.
    bytes: [usize; 4],
    /// Each system is `sys-1`, with the lines of `sys-2` at this period and phase.
    mixtures: [(usize, usize); 2],
    systems: [Estimate; 2],
    bootstrap_p: f64,
    randomization_p: f64,
}

#[derive(Deserialize)]
struct Estimate {
    score: f64,
    mean: f64,
    ci: f64,
}

fn check<A: Update<[[String; 2]], [String]> + Sync>(
    case: &Case,
    [first, second, reference_a, reference_b]: &[Vec<String>; 4],
    metric: &A,
    score: fn(&A::Output) -> f64,
) -> Result<()> {
    let lines = 0..first.len();
    let references = lines.clone().map(|i| [reference_a[i].clone(), reference_b[i].clone()]);
    let references: Vec<_> = references.collect();
    let [baseline, candidate] = case.mixtures.map(|(period, phase)| {
        let line = |i: usize| if i % period == phase { &second[i] } else { &first[i] }.clone();
        per_row(metric, &references, &lines.clone().map(line).collect::<Vec<_>>())
    });
    let (baseline, candidate) = (baseline?, candidate?);
    let resampler = Resampler::builder().resamples(RESAMPLES).build()?;
    let paired = resampler.paired_bootstrap(&baseline, &candidate, score)?;
    let randomized = resampler.randomization(&baseline, &candidate, score)?;

    let name = format!("{} of {:?}", case.metric, case.mixtures);
    for (ours, theirs) in [paired.baseline, paired.candidate].iter().zip(&case.systems) {
        assert_within(ours.score, theirs.score, 1e-9, &name);
        assert_within(ours.mean, theirs.mean, 0.03 * theirs.ci, &name);
        assert_within(ours.half_width(), theirs.ci, 0.055 * theirs.ci, &name);
    }
    for (test, ours, theirs) in [
        ("bootstrap by sacreBLEU's rule", paired.sacrebleu_p_value, case.bootstrap_p),
        ("randomization", randomized.p_value, case.randomization_p),
        // On this many segments, two sound tests of the same question agree.
        ("bootstrap against randomization", paired.p_value, case.randomization_p),
    ] {
        println!("{name}: {test}: p = {ours:.4}, sacreBLEU {theirs:.4}");
        let standard_error = (2.0 * theirs * (1.0 - theirs) / RESAMPLES as f64).sqrt();
        assert_within(ours, theirs, 4.0 * standard_error, format_args!("{name}: {test}"));
    }
    Ok(())
}

#[test]
#[ignore = "needs METRICS_CORPUS"]
fn paired_tests_agree_with_sacrebleus() -> Result<()> {
    let files =
        FILES.map(|file| if cases::path(file).exists() { cases::lines(file) } else { vec![] });
    let bytes = files.each_ref().map(|lines| lines.iter().map(String::len).sum::<usize>());
    for case in reference_cases("validation_paired_tests") {
        let case: Case = serde_json::from_value(case).unwrap();
        match case.metric.as_str() {
            _ if case.bytes != bytes => println!("paired test: its files are not in this corpus"),
            "bleu" => check(&case, &files, &Bleu::default(), |report| report.score)?,
            "chrf" => check(&case, &files, &Chrf::default(), |report| report.score)?,
            other => panic!("unknown metric {other}"),
        }
    }
    Ok(())
}
