//! BERTScore against bert-score, which needs `scripts/requirements-bertscore.txt`.
//!
//! These rows take seconds, so each side runs once, with its model loaded and warmed up.

use std::time::Instant;

use metrics::text::BertScore;
use serde_json::json;

use crate::table::{self, Table};

const MODEL: &str = "FacebookAI/roberta-base";

pub fn run(table: &Table) {
    for (input, segments, lines_each, threads, target) in [
        ("200 lines of de-en", 200, 1, 1, 3.0),
        ("200 lines of de-en", 200, 1, 2, 3.0),
        ("8 pairs of 512 tokens", 8, 60, 1, 2.0),
        ("8 pairs of 512 tokens", 8, 60, 2, 2.0),
    ] {
        let plural = if threads == 1 { "" } else { "s" };
        let work = format!("BERTScore, roberta-base, {input}, {threads} thread{plural}");
        if table.wants(&work) {
            let texts = ["mt/de-en.ref-a.txt", "mt/de-en.sys-1.txt"].map(|file| {
                let lines = table::corpus_lines(file);
                lines.chunks(lines_each).take(segments).map(|lines| lines.join(" ")).collect()
            });
            let (ours, peer) = time_both(&texts, threads);
            table.row(&work, "bert-score 0.3.13", target, ours, peer);
        }
    }
}

fn time_both(texts @ [references, candidates]: &[Vec<String>; 2], threads: usize) -> (f64, f64) {
    let scorer = BertScore::from_hub(MODEL).unwrap();
    let (scores, seconds) = table::pool(threads).install(|| {
        scorer.score("Get ready.", "Warm up.").unwrap();
        let start = Instant::now();
        (scorer.segment_scores(references, candidates).unwrap(), start.elapsed().as_secs_f64())
    });

    let file = std::env::temp_dir().join(format!("bertscore-pairs-{}.json", std::process::id()));
    std::fs::write(&file, json!(texts).to_string()).unwrap();
    let arguments = [MODEL, &threads.to_string(), file.to_str().unwrap()];
    let peer = table::python("bertscore_peer.py", &arguments);
    std::fs::remove_file(file).unwrap();

    for (at, score) in scores.into_iter().enumerate() {
        let (ours, theirs) = (score.unwrap().f1, peer["f1"][at].as_f64().unwrap());
        assert!((ours - theirs).abs() < 1e-4, "segment {at}: {ours} against {theirs}");
    }
    (seconds, peer["seconds"].as_f64().unwrap())
}
