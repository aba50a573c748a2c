//! Resampling BLEU, against sacreBLEU.

use metrics::text::{Bleu, BleuReport};
use metrics::validation::{Resampler, per_row};

use crate::table::{self, Table};

const FILES: [&str; 4] =
    ["mt/de-en.sys-1.txt", "mt/de-en.sys-2.txt", "mt/de-en.ref-a.txt", "mt/de-en.ref-b.txt"];

/// Each row's name, and the script's name for its task.
const ROWS: [(&str, &str); 4] = [
    ("Significance: interval from 1,000 BLEU resamples, `de-en`", "interval"),
    ("Significance: the same, from ready statistics", "resampling"),
    ("Significance: paired bootstrap of two systems, 1,000 resamples", "bs"),
    ("Significance: randomization of two systems, 10,000 trials", "ar"),
];

pub fn run(table: &Table) {
    if !ROWS.iter().any(|(work, _)| table.wants(work)) {
        return;
    }
    let [baseline, candidate, first, second] = FILES.map(table::corpus_lines);
    let references: Vec<[String; 2]> = first.into_iter().zip(second).map(Into::into).collect();
    let segments = |system: &[String]| per_row(&Bleu::default(), &references, system).unwrap();
    let (resampler, bleu) = (Resampler::default(), |report: &BleuReport| report.score);

    let ready = segments(&baseline);
    let ours = |task| match task {
        "interval" => resampler.interval(&segments(&baseline), bleu).unwrap().half_width(),
        "resampling" => resampler.interval(&ready, bleu).unwrap().half_width(),
        "bs" => {
            let test =
                resampler.paired_bootstrap(&segments(&baseline), &segments(&candidate), bleu);
            test.unwrap().sacrebleu_p_value
        }
        _ => {
            let test = resampler.randomization(&segments(&baseline), &segments(&candidate), bleu);
            test.unwrap().p_value
        }
    };
    for (work, task) in ROWS.into_iter().filter(|(work, _)| table.wants(work)) {
        let paths = FILES.map(table::corpus_path);
        let arguments: Vec<&str> =
            [task].into_iter().chain(paths.iter().map(|path| &**path)).collect();
        let peer = table::python("sacrebleu_resampling.py", &arguments);
        // The generators differ, and an interval from 1,000 resamples varies by about 3%.
        let ratio = ours(task) / peer["value"].as_f64().unwrap();
        assert!((ratio - 1.0).abs() < 0.15, "{work}: our result is {ratio} times the peer's");
        let seconds = table::seconds(|| ours(task));
        table.row(work, "sacrebleu", 5.0, seconds, peer["seconds"].as_f64().unwrap());
    }
}
