//! Generated, awkward text against the reference tools, by way of `text_cases.py`.

use metrics::text::Tokenizer;
use serde_json::{Value, from_value};

use crate::common::reference_cases;
use crate::tools::{compare, tool};

fn check(case: &Value, metric: &str, expected: &Value) {
    let references: Vec<Vec<String>> = from_value(case["references"].clone()).unwrap();
    let candidates: Vec<String> = from_value(case["candidates"].clone()).unwrap();
    let actual = tool(metric, &case["params"])(&references, &candidates);
    compare(actual, expected, None, format_args!("{metric} on {case}"));
}

fn check_all(name: &str) {
    for case in reference_cases(name) {
        check(&case, case["metric"].as_str().unwrap(), &case["expected"]);
    }
}

#[test]
fn tokenizers() {
    for case in reference_cases("text_tokens") {
        let text = case["text"].as_str().unwrap();
        for (name, expected) in case["tokens"].as_object().unwrap() {
            let tokens = name.parse::<Tokenizer>().unwrap().tokenize(text).unwrap();
            assert_eq!(tokens.join(" "), expected.as_str().unwrap(), "{name} on {text:?}");
        }
        let ascii = text.replace(|c: char| !c.is_ascii(), "");
        assert_eq!(Tokenizer::Words.tokenize(&ascii), Tokenizer::RougeScore.tokenize(&ascii));
    }
}

#[test]
fn bleu() {
    check_all("text_bleu");
}

#[test]
fn chrf() {
    check_all("text_chrf");
}

#[test]
fn ter() {
    check_all("text_ter");
}

#[test]
fn rouge() {
    for case in reference_cases("text_rouge") {
        for (variant, expected) in case["expected"].as_object().unwrap() {
            check(&case, variant, expected);
        }
    }
}

#[test]
#[cfg(feature = "wordnet")]
fn meteor() {
    check_all("text_meteor");
}

#[test]
fn wer_and_cer() {
    check_all("text_error_rates");
}
