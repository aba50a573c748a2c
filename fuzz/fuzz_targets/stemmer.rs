//! The Porter stemmer.
#![no_main]

libfuzzer_sys::fuzz_target!(|word: &str| {
    let (stem, word) = (metrics::text::Stemmer::Porter.stem(word).unwrap(), word.to_lowercase());
    assert!(stem.len() <= word.len() && stem.is_empty() == word.is_empty(), "{stem:?}");
});
