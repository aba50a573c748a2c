//! Are these systems really better than the baseline?
//!
//! `cargo run --release --example compare_systems -- [OPTION]... BASELINE CANDIDATE REFERENCE...`

#[path = "common/arguments.rs"]
mod arguments;
#[path = "common/lines.rs"]
mod lines;
#[path = "common/random.rs"]
mod random;

use std::error::Error;
use std::io::{Write, stdout};
use std::process::ExitCode;

use arguments::Arguments;
use metrics::classification::ConfusionMatrix;
use metrics::ranking::{Evaluator, Qrels, Run};
use metrics::text::MetricSet;
use metrics::validation::{ErrorBars, Resampling, SystemTable};
use random::Random;

const USAGE: &str = "\
usage: compare_systems [OPTION]... BASELINE CANDIDATE... REFERENCE...
       compare_systems [OPTION]... --qrels FILE BASELINE_RUN RUN...

Text files have one segment on each line. With no files, it compares simulated classifiers.

  --candidates COUNT  how many of the text files are candidates (default 1)
  --qrels FILE        compare TREC runs on these judgments
  --metrics NAMES     the default is bleu,chrf,ter for text, and map,ndcg@10,mrr for runs
  --test NAME         bootstrap or randomization, in place of each score's own test
  --tokenizer NAME    the tokenizer of BLEU, METEOR, TER and WER, in place of their own defaults
  --ids FORM          pair transcripts by id: kaldi for `utt1 go north`, sclite for `go north (utt1)`;
                      none scores lines that only seem to have ids as they are
";
const OPTIONS: [&str; 6] = [
    "--candidates COUNT",
    "--qrels FILE",
    "--metrics NAMES",
    "--test NAME",
    "--tokenizer NAME",
    "--ids FORM",
];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    if let Err(error) = run() {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run() -> Result<()> {
    let arguments = Arguments::parse(USAGE, &OPTIONS, |paths| paths != 1)?;
    let bars = match arguments.value::<String>("--test")?.as_deref() {
        None => ErrorBars::builder(),
        Some("bootstrap") => ErrorBars::builder().resampling(Resampling::Bootstrap),
        Some("randomization") => ErrorBars::builder().resampling(Resampling::Randomization),
        Some(other) => Err(format!("--test is {other}, but must be bootstrap or randomization"))?,
    };
    let table = match arguments.value::<String>("--qrels")? {
        Some(qrels) => compare_runs(&bars.build()?, &qrels, &arguments)?,
        None if arguments.paths.is_empty() => compare_classifiers(&bars.build()?)?,
        None => compare_texts(&bars.build()?, &arguments)?,
    };
    Ok(writeln!(stdout(), "{table}\n\n* The system differs from the baseline by more than luck.")?)
}

fn compare_texts(bars: &ErrorBars, arguments: &Arguments) -> Result<SystemTable> {
    let (paths, candidates) =
        (&arguments.paths, arguments.value::<usize>("--candidates")?.unwrap_or(1));
    if candidates == 0 || candidates >= paths.len() - 1 {
        return Err(USAGE.into());
    }
    let names = arguments.value("--metrics")?.unwrap_or("bleu,chrf,ter".to_owned());
    let mut metrics = MetricSet::builder(names.split(',').map(str::trim));
    if let Some(tokenizer) = arguments.value("--tokenizer")? {
        metrics = metrics.tokenizer(tokenizer);
    }

    // The candidates are read as more references, so that all the files' lines are paired at once.
    let (baseline, others) = lines::read_paired(&paths[0], &paths[1..], arguments.value("--ids")?)?;
    let references: Vec<_> = others.iter().map(|lines| &lines[candidates..]).collect();
    let system = |file: usize| others.iter().map(|lines| lines[file].clone()).collect::<Vec<_>>();
    let systems = (0..candidates).map(|file| (&paths[file + 1], system(file)));
    Ok(bars.compare_many(&metrics.build()?, &references, &baseline, systems)?)
}

fn compare_runs(bars: &ErrorBars, qrels: &str, arguments: &Arguments) -> Result<SystemTable> {
    let measures: Evaluator = arguments.value("--metrics")?.unwrap_or("map,ndcg@10,mrr".parse()?);
    let (qrels, paths) = (Qrels::read(qrels)?, &arguments.paths);
    let runs = paths.iter().map(Run::read).collect::<metrics::Result<Vec<_>>>()?;
    let rankings = runs
        .iter()
        .zip(paths)
        .map(|(run, path)| qrels.rankings(run).map_err(|it| format!("{path}: {it}")));
    let rankings = rankings.collect::<std::result::Result<Vec<_>, _>>()?;
    let (baseline, candidates) = rankings.split_first().ok_or(USAGE)?;
    Ok(bars.compare_many(
        &measures,
        &qrels.judgments(),
        baseline,
        paths[1..].iter().zip(candidates),
    )?)
}

/// One row in ten is spam. Both candidates catch more of it, but one raises more false alarms.
fn compare_classifiers(bars: &ErrorBars) -> Result<SystemTable> {
    let mut random = Random::new(1);
    let label = |is_spam| if is_spam { "spam" } else { "ham" };
    let truth: Vec<_> = (0..2_000).map(|_| label(random.uniform() < 0.1)).collect();
    let [baseline, eager, careful] =
        [(0.5, 0.01), (0.85, 0.045), (0.55, 0.01)].map(|(caught, false_alarms)| {
            let chances =
                truth.iter().map(|&truth| if truth == "spam" { caught } else { false_alarms });
            chances.map(|chance| label(random.uniform() < chance)).collect::<Vec<_>>()
        });
    let systems = [("eager", eager), ("careful", careful)];
    let table = bars.compare_many(&ConfusionMatrix::default(), &truth, &baseline, systems)?;
    Ok(table.select(["accuracy", "recall/class/spam", "f1/class/spam"])?)
}
