//! BERTScore's matching step, and the whole of it on distilbert-base-uncased (270 MB to download).
#![allow(missing_docs, reason = "criterion's macros define public functions")]

use std::cell::LazyCell;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use metrics::text::{BertScore, TokenEmbeddings};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

fn matching(criterion: &mut Criterion) {
    const WIDTH: usize = 768;
    let scorer = BertScore::builder().own_embeddings("random").build().unwrap();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut group = criterion.benchmark_group("bertscore/embeddings");
    for tokens in [8, 32, 512, 4096] {
        let values: Vec<f32> = (0..2 * tokens * WIDTH).map(|_| random.next_u32() as f32).collect();
        let (reference, candidate) = values.split_at(tokens * WIDTH);
        let embed = |values| TokenEmbeddings::new(values, WIDTH).unwrap();
        group.throughput(Throughput::Elements(2 * tokens as u64));
        group.bench_function(format!("{tokens} tokens"), |bencher| {
            bencher.iter(|| scorer.score_embeddings(embed(reference), &embed(candidate)).unwrap());
        });
    }
}

fn encoding(criterion: &mut Criterion) {
    let scorer =
        LazyCell::new(|| BertScore::from_hub("distilbert/distilbert-base-uncased").unwrap());
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut group = criterion.benchmark_group("bertscore/text");
    group.sample_size(10);
    let english = "the a river team day level wrote measured on down and water";
    for (name, vocabulary, segments, words, references) in [
        ("one short pair", english, 1, 6, 1),
        ("32 sentences", english, 32, 20, 1),
        ("8 sentences, 4 references", english, 8, 20, 4),
        ("8 Russian sentences", "кот спит дома пёс лает на реке весь день", 8, 20, 1),
        ("512 tokens", english, 1, 510, 1),
        ("a book, cut to 512 tokens", english, 1, 200_000, 1),
    ] {
        let vocabulary: Vec<_> = vocabulary.split(' ').collect();
        let mut text = || {
            let word = |_| vocabulary[random.next_u32() as usize % vocabulary.len()];
            (0..words).map(word).collect::<Vec<_>>().join(" ")
        };
        let candidates: Vec<_> = (0..segments).map(|_| text()).collect();
        let references: Vec<Vec<_>> =
            (0..segments).map(|_| (0..references).map(|_| text()).collect()).collect();
        group.bench_function(name, |bencher| {
            let mut scorer = scorer.clone();
            bencher.iter(|| scorer.update(&references, &candidates).unwrap());
        });
    }
}

criterion_group!(benches, matching, encoding);
criterion_main!(benches);
