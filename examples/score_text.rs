//! Scores a file of candidates against files of references, with one segment on each line.
//!
//! `cargo run --release --example score_text -- [--tokenizer NAME] CANDIDATES REFERENCE...`

#[path = "common/arguments.rs"]
mod arguments;
#[path = "common/lines.rs"]
mod lines;

use std::error::Error;
use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use metrics::Update;
use metrics::text::{Bleu, Cer, Chrf, Meteor, Rouge, Ter, Wer};

const USAGE: &str = "usage: score_text [--tokenizer NAME] CANDIDATES REFERENCE...

Each file has one segment on each line. WER and CER use the first reference only.
A tokenizer applies to BLEU, METEOR, TER and WER, which otherwise use their own defaults.";

fn main() -> ExitCode {
    match run() {
        Ok(code) => code,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<ExitCode, Box<dyn Error>> {
    let (tokenizer, paths) = arguments::parse(USAGE, |paths| paths >= 2)?;
    let (candidates, references) = lines::read_aligned(&paths[0], &paths[1..])?;
    let first_references: Vec<_> = references.iter().map(|all| &all[0]).collect();

    let (mut bleu, mut meteor) = (Bleu::builder(), Meteor::builder());
    let (mut ter, mut wer) = (Ter::builder(), Wer::builder());
    if let Some(tokenizer) = tokenizer {
        bleu = bleu.tokenizer(tokenizer.clone());
        meteor = meteor.tokenizer(tokenizer.clone());
        ter = ter.tokenizer(tokenizer.clone());
        wer = wer.tokenizer(tokenizer);
    }
    let results = [
        score(bleu.build()?, &references, &candidates),
        score(Chrf::default(), &references, &candidates),
        score(Chrf::builder().word_order(2).build()?, &references, &candidates),
        score(meteor.build()?, &references, &candidates),
        score(ter.build()?, &references, &candidates),
        score(wer.build()?, &first_references, &candidates),
        score(Cer::default(), &first_references, &candidates),
        score(Rouge::default(), &references, &candidates),
    ];

    // One metric without a value does not cost the others theirs.
    let mut code = ExitCode::SUCCESS;
    for result in results {
        match result {
            Ok(report) => writeln!(io::stdout(), "{report}")?,
            Err(undefined @ metrics::Error::Undefined { .. }) => {
                writeln!(io::stdout(), "{undefined}")?;
            }
            Err(error) => {
                eprintln!("{}", arguments::explain(&error));
                code = ExitCode::FAILURE;
            }
        }
    }
    Ok(code)
}

fn score<R>(
    mut metric: impl Update<[R], [String], Output: Display>,
    references: &[R],
    candidates: &[String],
) -> metrics::Result<String> {
    metric.accumulate(references, candidates)?;
    Ok(metric.compute()?.to_string())
}
