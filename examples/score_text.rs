//! Scores a file of candidates against files of references, with one segment on each line.
//!
//! `cargo run --release --example score_text -- [OPTION]... CANDIDATES REFERENCE...`

#[path = "common/arguments.rs"]
mod arguments;
#[path = "common/lines.rs"]
mod lines;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use arguments::Arguments;
use metrics::prelude::*;
use metrics::text::{MetricSet, Normalizer, Tokenizer};
use serde_json::{Map, json};

const USAGE: &str = "\
usage: score_text [OPTION]... CANDIDATES REFERENCE...

Each file has one segment on each line. WER and CER use the first reference only.

  --metrics NAMES    the metrics to show (default bleu,chrf,chrf++,meteor,ter,wer,cer,rouge);
                     ROUGE's variants go by names such as rouge_2, rouge_lsum and rouge_su4
  --tokenizer NAME   the tokenizer of BLEU, METEOR, TER and WER, in place of their own defaults
  --normalizer NAME  change every text first, as with lowercase, nfkc or whisper_basic
  --ids FORM         pair transcripts by id: kaldi for `utt1 go north`, sclite for `go north (utt1)`;
                     none scores lines that only seem to have ids as they are
  --json             print the scores by name as JSON, with every digit
";
const OPTIONS: [&str; 5] =
    ["--metrics NAMES", "--tokenizer NAME", "--normalizer NAME", "--ids FORM", "--json"];
const USUAL_METRICS: &str = "bleu,chrf,chrf++,meteor,ter,wer,cer,rouge";

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("{error}");
        ExitCode::FAILURE
    })
}

fn run() -> Result<ExitCode, Box<dyn Error>> {
    let arguments = Arguments::parse(USAGE, &OPTIONS, |paths| paths >= 2)?;
    let names = arguments.value("--metrics")?.unwrap_or(USUAL_METRICS.to_owned()).to_lowercase();
    // A name that is unknown or repeated is reported before any file is read.
    names.parse::<MetricSet>()?;
    let tokenizer: Option<Tokenizer> = arguments.value("--tokenizer")?;
    let normalizer: Normalizer = arguments.value("--normalizer")?.unwrap_or_default();
    let (paths, ids) = (&arguments.paths, arguments.value("--ids")?);
    let (candidates, references) = lines::read_paired(&paths[0], &paths[1..], ids)?;

    // Each metric has a set of its own, so that one which fails does not cost the others their scores.
    let (mut code, mut by_name) = (ExitCode::SUCCESS, Map::new());
    for name in names.split(',').map(str::trim).filter(|name| !name.is_empty()) {
        let set = MetricSet::builder([name]).normalizer(normalizer.clone());
        let mut set = match tokenizer.clone() {
            Some(tokenizer) => set.tokenizer(tokenizer).build()?,
            None => set.build()?,
        };
        let used = if matches!(name, "wer" | "mer" | "wil" | "cer") { 1 } else { paths.len() - 1 };
        let references: Vec<_> = references.iter().map(|all| &all[..used]).collect();
        if let Err(error) = set.update(&references, &candidates) {
            eprintln!("{name}: {error}");
            code = ExitCode::FAILURE;
        } else if arguments.has("--json") {
            by_name
                .extend(set.scores()?.iter().map(|(name, value)| (name.to_owned(), json!(value))));
        } else {
            for report in set.reports()? {
                writeln!(
                    io::stdout(),
                    "{}",
                    report.unwrap_or_else(|undefined| undefined.to_string())
                )?;
            }
        }
    }
    if arguments.has("--json") {
        writeln!(io::stdout(), "{:#}", json!({ "scores": by_name, "segments": candidates.len() }))?;
    }
    Ok(code)
}
