//! Every tokenizer, and the metrics on the two halves of a text.
#![no_main]

use metrics::text::{self, Chrf, Ter, Tokenizer};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let visible = |text: &str| text.replace(|c: char| c.is_whitespace() || c.is_control(), "");
    for name in ["13a", "intl", "zh", "char", "none", "words", "rouge_score", "jiwer"] {
        let tokens = name.parse::<Tokenizer>().unwrap().tokenize(text).unwrap();
        assert!(tokens.iter().all(|token| !token.is_empty()), "{name}");
        if !["13a", "words", "rouge_score"].contains(&name) {
            assert_eq!(visible(&tokens.concat()), visible(text), "{name}");
        }
    }

    let (reference, candidate) = text.split_once('|').unwrap_or((text, text));
    let shares = [
        text::bleu(reference, candidate),
        text::meteor(reference, candidate),
        Chrf::builder().word_order(2).lowercase(true).build().unwrap().score(reference, candidate),
        text::rouge_lsum(reference, candidate).map(|score| score.f1),
        text::rouge_su(reference, candidate, Some(2)).map(|score| score.f1),
    ];
    assert!(shares.iter().flatten().all(|share| (0.0..=1.0).contains(share)), "{shares:?}");
    let ter = Ter::builder().normalized(true).no_punct(true).asian_support(true).build().unwrap();
    let rates = [ter.score(reference, candidate), text::cer(reference, candidate)];
    assert!(rates.iter().flatten().all(|rate| rate.is_finite()), "{rates:?}");
});
