//! All pairs of a pool, self-BLEU, prepared references, and long texts.

use metrics::Accumulator;
use metrics::text::{self, Bleu, Cer, Chrf, Rouge, RougeVariant, Wer};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::inputs::Texts;
use crate::table::{Table, assert_agree, python, seconds};

const POOL: usize = 1024;

pub fn run(table: &Table) {
    let de_en = Texts::translations("de-en", "de-en", "ab");
    let paragraphs = Texts::translations("paragraphs", "de-en-para", "a");
    all_pairs(table, &de_en.first(POOL));
    self_bleu(table, &de_en.candidates[..1000]);
    prepared(table, &de_en);
    long_chrf(table, &paragraphs);
    long_chrf(table, &Texts::summaries("whole papers", "pubmed-article"));
    long_transcript(table, &paragraphs);
}

/// The seconds that a Python peer takes for some `work`, and the sum of its results.
fn peer(work: &str, references: &[impl AsRef<str>], candidates: &[impl AsRef<str>]) -> (f64, f64) {
    let references: Vec<_> = references.iter().map(AsRef::as_ref).collect();
    let candidates: Vec<_> = candidates.iter().map(AsRef::as_ref).collect();
    let path = std::env::temp_dir().join(format!("metrics-peer-{}.json", std::process::id()));
    std::fs::write(&path, serde_json::json!([references, candidates]).to_string()).unwrap();
    let result = python("text_peers.py", &[work, path.to_str().unwrap()]);
    std::fs::remove_file(path).unwrap();
    ["seconds", "sum"].map(|key| result[key].as_f64().unwrap()).into()
}

fn all_pairs(table: &Table, pool: &Texts) {
    let (references, candidates) = (pool.first_references(), &pool.candidates);
    let name = "all pairs: chrF, 1,024 sentences";
    if table.wants(name) {
        // The peer's time is in step with the pairs, so it runs on an eighth of the candidates.
        let (time, sum) = peer("all chrf", &references, &candidates[..POOL / 8]);
        let ours = || Chrf::default().pairwise(&references, candidates).unwrap();
        assert_agree(100.0 * ours()[..POOL * POOL / 8].iter().sum::<f64>() / sum, 1.0);
        table.row(name, "fastchrf", 200.0, seconds(ours), 8.0 * time);
    }

    // RapidFuzz is quickest on strings, so each word's id becomes one character.
    let (reference_ids, candidate_ids) = pool.ids();
    let reference_ids: Vec<_> = reference_ids.into_iter().map(|mut all| all.remove(0)).collect();
    let spelled = |texts: &[Vec<u32>]| -> Vec<String> {
        texts.iter().map(|ids| ids.iter().filter_map(|&id| char::from_u32(id)).collect()).collect()
    };
    let lens =
        || candidate_ids.iter().flat_map(|c| reference_ids.iter().map(|r| (r.len(), c.len())));
    let name = "all pairs: ROUGE-L, 1,024 sentences as ids";
    if table.wants(name) {
        let (time, sum) =
            peer("all subsequences", &spelled(&reference_ids), &spelled(&candidate_ids));
        let rouge = Rouge::builder().variants([RougeVariant::L]).build().unwrap();
        let ours = || rouge.pairwise_tokens(&reference_ids, &candidate_ids).unwrap();
        let common = ours().into_iter().zip(lens()).map(|(f1, (r, c))| f1 * (r + c) as f64 / 2.0);
        assert_agree(common.map(f64::round).sum(), sum);
        table.row(name, "rapidfuzz", 1.0, seconds(ours), time);
    }
    let name = "all pairs: WER, 1,024 sentences as ids";
    if table.wants(name) {
        let (time, sum) = peer("all distances", &spelled(&reference_ids), &spelled(&candidate_ids));
        let ours = || Wer::default().pairwise_tokens(&reference_ids, &candidate_ids).unwrap();
        assert_agree(
            ours().iter().zip(lens()).map(|(rate, (r, _))| (rate * r as f64).round()).sum(),
            sum,
        );
        table.row(name, "rapidfuzz", 2.0, seconds(ours), time);
    }
    let name = "all pairs: CER, 1,024 sentences";
    if table.wants(name) {
        let (time, sum) = peer("all distances", &references, candidates);
        let ours = || Cer::default().pairwise(&references, candidates).unwrap();
        let lens = references.iter().map(|text| text.chars().count() as f64).cycle();
        assert_agree(ours().iter().zip(lens).map(|(rate, len)| (rate * len).round()).sum(), sum);
        table.row(name, "rapidfuzz", 2.0, seconds(ours), time);
    }
}

fn self_bleu(table: &Table, texts: &[String]) {
    let name = "self-BLEU, 1,000 sentences";
    if table.wants(name) {
        let against_others = |at: usize| {
            let others = texts[..at].iter().chain(&texts[at + 1..]).collect::<Vec<_>>();
            text::bleu(others, &texts[at]).unwrap()
        };
        let start = std::time::Instant::now();
        let mean = (0..texts.len()).map(against_others).sum::<f64>() / texts.len() as f64;
        let (time, ours) = (start.elapsed().as_secs_f64(), || text::self_bleu(texts).unwrap());
        assert_agree(ours(), mean);
        table.row(name, "a loop over our `bleu`", 200.0, seconds(ours), time);
    }
}

fn prepared(table: &Table, texts: &Texts) {
    let name = "prepared references: BLEU, de-en";
    if table.wants(name) {
        let (bleu, segments) = (Bleu::default(), Vec::from_iter(0..texts.candidates.len()));
        let prepared = bleu.prepare(&texts.references).unwrap();
        let ours = || prepared.segment_scores(&segments, &texts.candidates).unwrap();
        let unprepared = || bleu.segment_scores(&texts.references, &texts.candidates).unwrap();
        assert_eq!(ours(), unprepared());
        table.compare(name, "our `segment_scores`", 1.0, ours, unprepared);
    }
}

fn long_chrf(table: &Table, texts: &Texts) {
    let name = format!("long texts: chrF, {} over 256 characters", texts.name);
    if table.wants(&name) {
        let is_long = |text: &str| text.chars().filter(|c| !c.is_whitespace()).count() > 256;
        let pairs = texts.first_references().into_iter().zip(&texts.candidates);
        let (references, candidates): (Vec<_>, Vec<_>) =
            pairs.filter(|pair| is_long(pair.0)).unzip();
        let (time, sum) = peer("each chrf", &references, &candidates);
        let ours = || Chrf::default().segment_scores(&references, &candidates).unwrap();
        assert_agree(100.0 * ours().iter().flatten().sum::<f64>() / sum, 1.0);
        table.row(&name, "fastchrf", 10.0, seconds(ours), time);
    }
}

/// A copy in which one token in twenty is dropped, replaced by another or followed by another.
fn with_errors<T: Copy>(tokens: &[T]) -> Vec<T> {
    let (mut rng, mut copy) = (Xoshiro256PlusPlus::seed_from_u64(1), Vec::new());
    for &token in tokens {
        let other = tokens[rng.next_u32() as usize % tokens.len()];
        match rng.next_u32() % 60 {
            0 => {}
            1 => copy.push(other),
            2 => copy.extend([token, other]),
            _ => copy.push(token),
        }
    }
    copy
}

fn long_transcript(table: &Table, texts: &Texts) {
    let characters: Vec<_> = texts.first_references().join(" ").chars().take(191_000).collect();
    let reference = String::from_iter(&characters);
    let (reference, words) = (reference.trim(), Vec::from_iter(reference.split_whitespace()));
    let row = |name: &str, work, candidate: &str, len: usize, ours: &dyn Fn(&str) -> f64| {
        let name = format!("long texts: {name}, 191,000 characters with 5% errors");
        if table.wants(&name) {
            let (time, distance) = peer(work, &[reference], &[candidate]);
            assert_agree(ours(candidate), distance / len as f64);
            table.row(&name, "rapidfuzz", 2.0, seconds(|| ours(candidate)), time);
        }
    };
    let (candidate, len) = (String::from_iter(with_errors(&characters)), reference.chars().count());
    row("CER", "character distance", candidate.trim(), len, &|text| {
        text::cer(reference, text).unwrap()
    });
    row("CER by kind of edit", "character edits", candidate.trim(), len, &|text| {
        let mut cer = Cer::default();
        cer.update(&[reference], &[text]).and_then(|()| cer.compute()).unwrap().score
    });
    let candidate = with_errors(&words).join(" ");
    row("WER", "word distance", &candidate, words.len(), &|text| {
        text::wer(reference, text).unwrap()
    });
    row("WER by kind of edit", "word edits", &candidate, words.len(), &|text| {
        let mut wer = Wer::default();
        wer.update(&[reference], &[text]).and_then(|()| wer.compute()).unwrap().score
    });
}
