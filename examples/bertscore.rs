//! Shows a paraphrase that BLEU and ROUGE miss and BERTScore finds, or scores files.
//!
//! `cargo run --release --features hub --example bertscore -- [OPTION]... [CANDIDATES REFERENCE...]`

#[path = "common/command_line.rs"]
mod command_line;
#[path = "common/lines.rs"]
mod lines;

use std::error::Error;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};
use metrics::Accumulator;
use metrics::text::{self, BertScore, BertScoreBuilder};

const USAGE: &str = "\
usage: bertscore [OPTION]... [CANDIDATES REFERENCE...]

Each file has one segment on each line. With no files, it scores a paraphrase.

  --model MODEL  a folder, or a name on the hub (default FacebookAI/roberta-base, 500 MB)
  --lang CODE    the texts' language; without --model, it picks bert-score's model for it
  --layer N      the layer to compare, for a model that bert-score does not list
  --idf          weight tokens by how rare they are in the references
  --rescale      rescale so that unrelated texts score about 0";

/// A third of the size of roberta-large, which `--lang en` picks.
const USUAL_MODEL: &str = "FacebookAI/roberta-base";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
    let mut builder = BertScore::builder();
    let (mut model, mut language, mut idf, mut paths) = (None, None, false, Vec::new());
    let mut arguments = command_line::arguments()?;
    while let Some(argument) = arguments.next() {
        let mut value = || arguments.next().ok_or(format!("{argument} needs a value"));
        match argument.as_str() {
            "--model" => model = Some(value()?),
            "--lang" => language = Some(value()?),
            "--layer" => {
                builder = builder.layer(value()?.parse().or(Err("--layer needs a number"))?)
            }
            "--idf" => idf = true,
            "--rescale" => builder = builder.rescale(true),
            "-h" | "--help" => return Ok(writeln!(io::stdout(), "{USAGE}")?),
            option if option.starts_with('-') => Err(format!("unknown option {option}\n{USAGE}"))?,
            _ => paths.push(argument),
        }
    }
    builder = match model {
        Some(path) if path.starts_with(['.', '/']) || Path::new(&path).is_dir() => {
            builder.dir(path)
        }
        Some(name) => builder.hub(&name),
        None if language.is_some() => builder,
        None => builder.hub(USUAL_MODEL),
    };
    if let Some(language) = language {
        builder = builder.language(&language);
    }
    match &paths[..] {
        [] if !idf => show_paraphrase(&load(builder)?),
        [] | [_] => Err(format!("expected a file of candidates and one of references\n{USAGE}"))?,
        [candidates, references @ ..] => score_files(builder, idf, candidates, references),
    }
}

fn load(builder: BertScoreBuilder) -> Result<BertScore> {
    eprintln!("Loading the model, which is downloaded on first use.");
    Ok(builder.build()?)
}

fn show_paraphrase(scorer: &BertScore) -> Result<()> {
    let reference = "He rapidly consumed the goodies";
    let mut out = io::stdout().lock();
    writeln!(out, "Reference: {reference}\n")?;
    writeln!(out, "{:34}  BLEU  ROUGE-2  BERTScore", "Candidate")?;
    // The first says the same in other words. The second says something else in the same words.
    for candidate in ["He quickly ate the treats", "He rapidly consumed the lecture"] {
        let bleu = text::bleu(reference, candidate)?;
        let rouge = text::rouge_n(reference, candidate, 2)?.f1;
        let bertscore = scorer.score(reference, candidate)?.f1;
        writeln!(out, "{candidate:33}  {bleu:5.3}  {rouge:7.3}  {bertscore:9.3}")?;
    }
    Ok(writeln!(out, "\nTo score files, add `-- CANDIDATES REFERENCE...`.")?)
}

fn score_files(
    builder: BertScoreBuilder,
    idf: bool,
    candidates: &str,
    references: &[String],
) -> Result<()> {
    let (candidates, references) = lines::read_aligned(candidates, references)?;
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} segments, {eta} left")?;
    let bar = ProgressBar::new(candidates.len() as u64).with_style(style);
    let shown = bar.clone();
    let mut scorer = load(builder.progress(move |done, _| shown.set_position(done as u64)))?;
    if idf {
        scorer = scorer.with_idf(&references)?;
    }
    bar.reset();
    let updated = scorer.update(&references, &candidates);
    bar.finish_and_clear();
    updated?;
    Ok(writeln!(io::stdout(), "{}", scorer.compute()?)?)
}
