//! The text rows: raw strings in, and a score out.

mod bulk;
mod inputs;
mod interfaces;

use std::hint::black_box;
use std::time::Instant;

use bleuscore::RefLenMethod;
use inputs::{Texts, transposed};
use metrics::text::{
    self, Bleu, Meteor, Rouge, RougeVariant, Smoothing, Stemmer, Ter, Tokenizer, Wer,
};
use metrics::{Accumulator, Update};
use rougers::RougeScorer;

use crate::table::{Table, assert_agree, corpus_path, pool, python, seconds};

const USUAL: [RougeVariant; 3] = [RougeVariant::N(1), RougeVariant::N(2), RougeVariant::L];

pub fn run(table: &Table) {
    headline(&Rows { table, prefix: "text" });
    varied(&Rows { table, prefix: "varied" });
    interfaces::run(table);
    bulk::run(table);
}

fn headline(rows: &Rows<'_>) {
    let de_en = Texts::translations("de-en", "de-en", "ab");
    let cnndm = Texts::summaries("cnndm", "cnndm");
    rows.bleu(&de_en, 50.0);
    rows.rouge(&cnndm, &USUAL, false, 5.0);
    rows.rouge(&cnndm, &USUAL, true, 6.0);
    rows.rouge(&Texts::summaries("pubmed", "pubmed"), &USUAL, false, 3.0);
    rows.rouge(&cnndm, &[RougeVariant::Lsum], false, 4.0);
    let skip_bigrams = Rouge::builder().variants([RougeVariant::S(None)]).build().unwrap();
    rows.table.compare(
        &rows.name("ROUGE-S*", &cnndm),
        "our ROUGE-1+2+L",
        0.2,
        || result(&skip_bigrams, &cnndm),
        || result(&Rouge::default(), &cnndm),
    );
    rows.meteor(&de_en, 300.0);
    rows.chrf(&de_en, 40.0);
    rows.ter(&de_en, 5.0);
    rows.wer(&de_en, 4.0);
    rows.wer(&de_en.in_devanagari(), 4.0);
}

fn varied(rows: &Rows<'_>) {
    let sentence = ["The cat sat on the mat.", "A cat was sitting on the mat."].map(String::from);
    let paragraphs = Texts::translations("paragraphs", "de-en-para", "a");
    let inputs = [
        Texts::pair("one sentence", sentence[0].clone(), sentence[1].clone()),
        Texts::translations("German", "en-de", "ab"),
        Texts::translations("Russian", "en-ru", "a"),
        Texts::translations("Chinese", "en-zh", "ab"),
        Texts::summaries("four references", "squality"),
        Texts::summaries("whole papers", "pubmed-article"),
        Texts::pair("one token repeated", "a ".repeat(2000), "a ".repeat(1500)),
        paragraphs.joined("a book"),
        paragraphs,
    ];
    for texts in &inputs {
        rows.bleu(texts, 2.0);
        rows.rouge(texts, &USUAL, false, if texts.name == "one sentence" { 3.0 } else { 2.0 });
        rows.rouge(texts, &USUAL, true, 2.0);
        rows.rouge(texts, &[RougeVariant::Lsum], false, 2.0);
        rows.chrf(texts, 2.0);
        rows.cer(texts, 2.0);
        // These peers cannot find Chinese words.
        if texts.name != "Chinese" {
            rows.wer(texts, 2.0);
        }
        // The peer's TER takes seconds on one long segment.
        match texts.name {
            "Chinese" | "a book" => {}
            "four references" | "whole papers" => rows.ter(&texts.first(2), 2.0),
            _ => rows.ter(&texts.first(300), 2.0),
        }
    }
}

fn result<A: Update<[Vec<String>], [String]>>(empty: &A, texts: &Texts) -> A::Output {
    let mut metric = empty.clone();
    metric.accumulate(&texts.references, &texts.candidates).unwrap();
    metric.compute().unwrap()
}

/// The best time of `work` on a new thread, which remembers no stems or synonyms.
fn first_call_seconds<T>(work: impl Fn() -> T + Sync) -> f64 {
    let timed = || {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64()
    };
    (0..30).map(|_| pool(1).install(timed)).fold(f64::INFINITY, f64::min)
}

struct Rows<'a> {
    table: &'a Table,
    prefix: &'static str,
}

impl Rows<'_> {
    fn name(&self, metric: &str, texts: &Texts) -> String {
        format!("{}: {metric}, {}", self.prefix, texts.name)
    }

    /// Times both sides, once they are seen to agree.
    fn compare(
        &self,
        name: &str,
        peer_name: &str,
        target: f64,
        ours: impl Fn() -> f64,
        peer: impl Fn() -> f64,
    ) {
        if self.table.wants(name) {
            assert_agree(ours(), peer());
            self.table.compare(name, peer_name, target, ours, peer);
        }
    }

    fn bleu(&self, texts: &Texts, target: f64) {
        let name = self.name("BLEU", texts);
        let is_chinese = texts.name == "Chinese";
        // Neither peer has the `zh` tokenizer.
        let tokenizer = if is_chinese { Tokenizer::Char } else { Tokenizer::V13a };
        let peer = sacrebleu_rs::Bleu { tokenize: tokenizer.to_string(), ..Default::default() };
        let bleu = Bleu::builder().tokenizer(tokenizer).build().unwrap();
        let (ours, streams) = (|| result(&bleu, texts).score, transposed(&texts.references));
        if self.prefix == "varied" {
            let peer = || peer.corpus_score(&texts.candidates, &streams).score / 100.0;
            self.compare(&name, "sacrebleu-rs", target, ours, peer);
        }
        if self.table.wants(&name) && !is_chinese {
            // bleuscore has no smoothing, and caches every line that it has tokenized, so each
            // pass gets new lines.
            let unsmoothed = Bleu::builder().smoothing(Smoothing::None).build().unwrap();
            let expected = result(&unsmoothed, texts).score;
            let pass = |spaces| {
                let Texts { references, candidates, .. } = &texts.padded(spaces);
                let start = Instant::now();
                let peer = bleuscore::compute_score(
                    references,
                    candidates,
                    4,
                    false,
                    RefLenMethod::Closest,
                );
                let seconds = start.elapsed().as_secs_f64();
                assert_agree(expected, peer.bleu);
                seconds
            };
            let peer = (1..=9).map(pass).fold(f64::INFINITY, f64::min);
            self.table.row(&name, "bleuscore", target, seconds(ours), peer);
        }
    }

    fn rouge(&self, texts: &Texts, variants: &[RougeVariant], stems: bool, target: f64) {
        let names: Vec<_> = variants.iter().map(|v| v.to_string().replace("ROUGE-", "")).collect();
        let name = format!("ROUGE-{}{}", names.join("+"), if stems { " stemmed" } else { "" });
        let mut peer = RougeScorer::new(names.iter().map(|n| format!("rouge{n}")), stems).unwrap();
        let is_english = !matches!(texts.name, "German" | "Russian" | "Chinese");
        if !is_english {
            // Its default tokenizer would drop their letters.
            let types = peer.rouge_types().to_vec();
            peer = RougeScorer::with_tokenizer(types, rougers::Tokenizer::unicode()).unwrap();
            if stems {
                return;
            }
        }
        let stemmer = if stems { Stemmer::Porter } else { Stemmer::None };
        let options = Rouge::builder().variants(variants.to_vec()).stemmer(stemmer);
        let rouge = options.clone().build().unwrap();
        let score = |(references, candidate): (&Vec<String>, &String)| match &references[..] {
            [reference] => Some(peer.score(reference, candidate)),
            _ => peer.score_multi(references, candidate),
        };
        let ours = || match &texts.candidates[..] {
            [only] => drop(black_box(rouge.score(&texts.references[0], only).unwrap())),
            all => drop(black_box(rouge.segment_scores(&texts.references, all).unwrap())),
        };
        let name = self.name(&name, texts);
        if !self.table.wants(&name) {
            return;
        }
        // Our defaults read more scripts and find sentences, so the values are compared on the peer's terms.
        let tokens = *peer.tokenizer();
        let as_peer = Tokenizer::custom("rougers", move |text| tokens.tokenize(text));
        let as_peer = if is_english {
            options.tokenizer(Tokenizer::RougeScore)
        } else {
            options.tokenizer(as_peer)
        };
        let as_peer = as_peer.split_sentences(false).compare_short_texts(false).build().unwrap();
        for (ours, segment) in as_peer
            .segment_scores(&texts.references, &texts.candidates)
            .unwrap()
            .iter()
            .zip(texts.segments())
        {
            let ours =
                ours.iter().flat_map(|all| all.iter()).filter_map(|(_, score)| Some(score?.f1));
            assert_agree(
                ours.sum(),
                score(segment).unwrap().iter().map(|(_, score)| score.fmeasure).sum(),
            );
        }
        let peer = || texts.segments().for_each(|segment| drop(black_box(score(segment))));
        if stems && texts.candidates.len() > 1 {
            self.table.row(&name, "rougers", target, first_call_seconds(ours), seconds(peer));
        } else {
            self.table.compare(&name, "rougers", target, ours, peer);
        }
    }

    fn meteor(&self, de_en: &Texts, target: f64) {
        let name = self.name("METEOR", de_en);
        if self.table.wants(&name) {
            let paths =
                ["sys-1", "ref-a", "ref-b"].map(|f| corpus_path(&format!("mt/de-en.{f}.txt")));
            let peer = python("nltk_meteor.py", &paths.each_ref().map(String::as_str));
            let [score, first, later] =
                ["score", "first", "later"].map(|k| peer[k].as_f64().unwrap());
            let ours = || result(&Meteor::default(), de_en).score;
            // The default finds more synonyms than NLTK, so the values are compared in NLTK's mode.
            let as_nltk = Meteor::builder().whole_word_synonyms(false).build().unwrap();
            assert_agree(result(&as_nltk, de_en).score, score);
            // Both sides remember what they have looked up, so like is compared with like.
            self.table.row(
                &format!("{name}, first pass"),
                "NLTK",
                target,
                first_call_seconds(ours),
                first,
            );
            self.table.row(&format!("{name}, later passes"), "NLTK", target, seconds(ours), later);
        }
    }

    fn chrf(&self, texts: &Texts, target: f64) {
        let (peer, streams) = (sacrebleu_rs::Chrf::default(), transposed(&texts.references));
        self.compare(
            &self.name("chrF", texts),
            "sacrebleu-rs",
            target,
            || text::corpus_chrf(&texts.references, &texts.candidates).unwrap(),
            || peer.corpus_score(&texts.candidates, &streams).score / 100.0,
        );
    }

    fn ter(&self, texts: &Texts, target: f64) {
        let ter = Ter::builder().tokenizer(Tokenizer::Whitespace).build().unwrap();
        let (peer, streams) = (sacrebleu_rs::Ter::default(), transposed(&texts.references));
        self.compare(
            &self.name("TER", texts),
            "sacrebleu-rs",
            target,
            || result(&ter, texts).score,
            || peer.corpus_score(&texts.candidates, &streams).score / 100.0,
        );
    }

    fn wer(&self, texts: &Texts, target: f64) {
        let wer = Wer::builder().tokenizer(Tokenizer::Whitespace).build().unwrap();
        let references = texts.first_references();
        let ours = || match &texts.candidates[..] {
            [only] => wer.score(references[0], only).unwrap(),
            all => {
                let mut wer = wer.clone();
                wer.update(&references, all).and_then(|()| wer.compute()).unwrap().score
            }
        };
        let peer = || texts.segments().map(|(r, c)| rwer::wer(&r[0], c)).sum::<f64>();
        let name = self.name("WER", texts);
        if self.table.wants(&name) {
            let rates = wer.segment_scores(&references, &texts.candidates).unwrap();
            assert_agree(rates.iter().flatten().sum(), peer());
            self.table.compare(&name, "rwer", target, ours, peer);
        }
    }

    fn cer(&self, texts: &Texts, target: f64) {
        let references = texts.first_references();
        let ours = || text::corpus_cer(&references, &texts.candidates).unwrap();
        let peer = || texts.segments().map(|(r, c)| rwer::cer(&r[0], c)).sum::<f64>();
        let name = self.name("CER", texts);
        if self.table.wants(&name) {
            // The peer counts a letter and its marks as one character, so it is checked on ASCII.
            let ascii = |text: &str| {
                text.replace(|c: char| !c.is_ascii() || c == '\r', "?").trim().to_owned()
            };
            for (reference, candidate) in references.iter().zip(&texts.candidates) {
                let (reference, candidate) = (ascii(reference), ascii(candidate));
                assert_agree(
                    text::cer(&reference, &candidate).unwrap(),
                    rwer::cer(&reference, &candidate),
                );
            }
            self.table.compare(&name, "rwer", target, ours, peer);
        }
    }
}
