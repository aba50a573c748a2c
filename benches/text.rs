//! The text primitives from 10 to 100,000 tokens, and each metric on sentences and paragraphs.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use metrics::Update;
use metrics::text::{
    Bleu, Cer, Chrf, CommonErrors, ExactMatch, Meteor, Normalizer, Rouge, RougeVariant, Stemmer,
    Ter, TokenF1, Tokenizer, Wer, distinct_n, lcs, ngram, self_bleu,
};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

const LENGTHS: [usize; 5] = [10, 100, 1000, 10_000, 100_000];
/// The tokens on each side of every benchmark: too many for the branch predictor to learn.
const TOKENS: usize = 100_000;

/// Pairs of `len` token ids, skewed as words are, that agree in about two places of three.
fn pairs(len: usize) -> Vec<[Vec<u32>; 2]> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut token = || 20_000f64.powf(f64::from(rng.next_u32()) / f64::from(u32::MAX)) as u32;
    let pair = |_| {
        let reference: Vec<u32> = (0..len).map(|_| token()).collect();
        let candidate = reference.iter().map(|&id| if token() < 27 { token() } else { id });
        let mut candidate: Vec<u32> = candidate.collect();
        candidate.rotate_left(len / 5);
        [reference, candidate]
    };
    (0..TOKENS / len).map(pair).collect()
}

/// Spells ids as words of these letters, with some punctuation and line breaks.
fn spell(ids: &[u32], letters: &str, space: &str) -> String {
    let letters: Vec<char> = letters.chars().collect();
    let word = |&id: &u32| {
        let digits = std::iter::successors(Some(id as usize * 7), |n| (*n > 9).then_some(n / 10));
        let word: String = digits.map(|n| letters[n % letters.len()]).collect();
        word + [".\n", ","].get(id as usize % 23).unwrap_or(&"") + space
    };
    ids.iter().map(word).collect()
}

const LATIN: &str = "etaoinshrdlucmfwyp";

fn time<T>(c: &mut Criterion, group: &str, name: String, mut work: impl FnMut() -> T) {
    let mut group = c.benchmark_group(group);
    group.throughput(Throughput::Elements(TOKENS as u64)).sample_size(10);
    group.bench_function(name, |b| b.iter(|| black_box(work())));
}

fn primitives(c: &mut Criterion) {
    for len in LENGTHS {
        let pairs = pairs(len);
        for order in 1..=4 {
            time(c, "ngram_counts", format!("order {order}/{len}"), || {
                pairs.iter().map(|[r, _]| ngram::counts(r, order).unwrap().len()).sum::<usize>()
            });
            time(c, "ngram_matches", format!("orders 1 to {order}/{len}"), || {
                let matches = pairs.iter().map(|[r, c]| ngram::clipped_matches(r, c, order));
                matches.map(|matches| matches.unwrap()[0]).sum::<u64>()
            });
        }
        time(c, "lcs", format!("length/{len}"), || {
            pairs.iter().map(|[r, c]| lcs::length(r, c).unwrap()).sum::<usize>()
        });
        time(c, "lcs", format!("alignment/{len}"), || {
            pairs.iter().map(|[r, c]| lcs::alignment(r, c).unwrap().len()).sum::<usize>()
        });
    }
}

fn tokenizers(c: &mut Criterion) {
    let scripts = [
        ("latin", LATIN, " "),
        ("cyrillic", "оеаинтсрвлкмдпуя", " "),
        ("devanagari", "कारेनिसीतमहलो", " "),
        ("han", "的一是在不了有和人", ""),
        ("thai", "านรอกเงมยวดทีส", ""),
    ];
    for (script, letters, space) in scripts {
        let texts: Vec<_> = pairs(25).iter().map(|[ids, _]| spell(ids, letters, space)).collect();
        let whisper = Normalizer::whisper_basic();
        time(c, "normalize", format!("whisper_basic/{script}"), || {
            texts.iter().map(|text| whisper.normalize(text).unwrap().len()).sum::<usize>()
        });
        for name in ["13a", "intl", "zh", "char", "none", "words"] {
            let tokenizer: Tokenizer = name.parse().unwrap();
            time(c, "tokenize", format!("{name}/{script}"), || {
                texts.iter().map(|text| tokenizer.tokenize(text).unwrap().len()).sum::<usize>()
            });
        }
    }
}

fn metric<A: Update<[String], [String]>>(c: &mut Criterion, name: &str, empty: metrics::Result<A>) {
    let empty = empty.unwrap();
    for len in [25, 200] {
        let spelled = |[r, c]: &[Vec<u32>; 2]| (spell(r, LATIN, " "), spell(c, LATIN, " "));
        let (references, candidates): (Vec<_>, Vec<_>) = pairs(len).iter().map(spelled).unzip();
        time(c, "metric", format!("{name}/{len}"), || {
            let mut metric = empty.clone();
            metric.accumulate(&references, &candidates).and_then(|()| metric.compute()).unwrap()
        });
    }
}

fn metrics(c: &mut Criterion) {
    metric(c, "BLEU", Bleu::builder().build());
    metric(c, "ROUGE-1+2+L", Rouge::builder().build());
    metric(c, "ROUGE-1+2+L stemmed", Rouge::builder().stemmer(Stemmer::Porter).build());
    for variant in [RougeVariant::Lsum, RougeVariant::S(None), RougeVariant::Su(Some(4))] {
        metric(c, &variant.to_string(), Rouge::builder().variants([variant]).build());
    }
    metric(c, "METEOR", Meteor::builder().build());
    metric(c, "chrF", Chrf::builder().build());
    metric(c, "chrF++", Chrf::builder().word_order(2).build());
    metric(c, "TER", Ter::builder().build());
    metric(c, "WER", Wer::builder().build());
    metric(c, "CER", Cer::builder().build());
    metric(c, "common errors", CommonErrors::builder().build());
    metric(c, "exact match", ExactMatch::builder().build());
    metric(c, "token F1", TokenF1::builder().build());
}

/// The kernels for many texts at once, on pools of sentences.
fn pools(c: &mut Criterion) {
    let sentences: Vec<_> = pairs(25).iter().map(|[ids, _]| spell(ids, LATIN, " ")).collect();
    for size in [16, 128, 1024] {
        let (pool, mut group) = (&sentences[..size], c.benchmark_group("all pairs"));
        group.throughput(Throughput::Elements((size * size) as u64)).sample_size(10);
        let mut time = |name: &str, work: &dyn Fn() -> metrics::Result<Vec<f64>>| {
            group.bench_function(format!("{name}/{size}"), |b| b.iter(|| work().unwrap()));
        };
        time("BLEU", &|| Bleu::default().pairwise(pool, pool));
        time("chrF", &|| Chrf::default().pairwise(pool, pool));
        time("ROUGE-1+2+L", &|| Rouge::default().pairwise(pool, pool));
        time("WER", &|| Wer::default().pairwise(pool, pool));
        time("CER", &|| Cer::default().pairwise(pool, pool));
    }
    time(c, "diversity", "self-BLEU".into(), || self_bleu(&sentences).unwrap());
    time(c, "diversity", "distinct-2".into(), || distinct_n(&sentences, 2).unwrap());
}

/// The band of edit distance, on one long text with more or fewer errors.
fn long_edit_distance(c: &mut Criterion) {
    let [reference, unrelated] = &pairs(TOKENS)[0];
    for percent in [1, 5, 30, 100] {
        let mut candidate = reference.clone();
        (0..TOKENS).filter(|at| at % 100 < percent).for_each(|at| candidate[at] = unrelated[at]);
        time(c, "long edit distance", format!("{percent}% errors"), || {
            Wer::default().update_tokens(&[reference], &[&candidate]).unwrap()
        });
    }
}

/// Alignments by character, of which the two longer ones are cut into parts.
fn alignments(c: &mut Criterion) {
    for len in [25, 1000, 10_000] {
        let texts: Vec<_> =
            pairs(len).into_iter().map(|pair| pair.map(|ids| spell(&ids, LATIN, " "))).collect();
        time(c, "alignment", len.to_string(), || {
            texts
                .iter()
                .map(|[r, c]| Cer::default().align(r, c).unwrap().edits().len())
                .sum::<usize>()
        });
    }
}

criterion_group!(benches, alignments, primitives, tokenizers, metrics, pools, long_edit_distance);
criterion_main!(benches);
