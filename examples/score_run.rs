//! Scores a TREC run, and prints a table laid out as trec_eval's.

#[path = "common/command_line.rs"]
mod command_line;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use metrics::Accumulator;
use metrics::ranking::{Evaluator, Measure, Qrels, Run};

const USAGE: &str = "\
usage: score_run [OPTION]... QRELS RUN

  -m MEASURE  show this in place of the usual measures: ndcg@10, P.5,10 or ndcg_cut; repeatable
  -l GRADE    the lowest grade that is relevant (default 1)
  -q          show each topic too
  --answered  leave out the judged topics that the run does not answer, which otherwise score 0";

const USUAL_MEASURES: &str = "num_ret num_rel num_rel_ret map Rprec bpref recip_rank \
    P_5 P_10 P_15 P_20 P_30 P_100 P_200 P_500 P_1000 recall_10 recall_100 recall_1000 \
    ndcg ndcg_cut_5 ndcg_cut_10 ndcg_cut_20 ndcg_cut_100 success_1 success_5 success_10";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Default)]
struct Options {
    files: Vec<String>,
    measures: Vec<Measure>,
    threshold: Option<i32>,
    per_topic: bool,
    only_answered: bool,
    help: bool,
}

fn main() -> ExitCode {
    match options().and_then(score_run) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("score_run: {error}");
            ExitCode::FAILURE
        }
    }
}

fn options() -> Result<Options> {
    let mut options = Options::default();
    let mut arguments = command_line::arguments()?;
    while let Some(argument) = arguments.next() {
        let mut value = || arguments.next().ok_or(format!("{argument} needs a value"));
        match argument.as_str() {
            "-m" => options.measures.extend(Measure::parse_family(&value()?)?),
            "-l" => options.threshold = Some(value()?.parse().or(Err("-l needs an integer"))?),
            "-q" => options.per_topic = true,
            "--answered" => options.only_answered = true,
            "-h" | "--help" => options.help = true,
            flag if flag.starts_with('-') => Err(format!("unknown option {flag}\n{USAGE}"))?,
            _ => options.files.push(argument),
        }
    }
    if options.measures.is_empty() {
        let usual = USUAL_MEASURES.split_whitespace().map(str::parse);
        options.measures = usual.collect::<metrics::Result<_>>()?;
    }
    Ok(options)
}

fn score_run(options: Options) -> Result<()> {
    let mut out = io::stdout().lock();
    if options.help {
        return Ok(writeln!(out, "{USAGE}")?);
    }
    let [qrels, run] = &options.files[..] else { Err(format!("expected two files\n{USAGE}"))? };
    let (mut qrels, run) = (Qrels::read(qrels)?, Run::read(run)?);
    if options.only_answered {
        qrels.retain_topics_of(&run);
    }
    let threshold = options.threshold.unwrap_or(1);
    let mut evaluator =
        Evaluator::builder(options.measures).relevance_threshold(threshold).build()?;
    let scores = evaluator.update_run(&qrels, &run)?;
    let report = evaluator.compute()?;

    // Notes go to standard error, so that the table can be piped.
    eprintln!("{scores}");
    if let Some(count @ 1..) = report.measures.iter().map(|mean| mean.undefined_queries).max() {
        eprintln!("topics with no relevant document, which count as 0: {count}");
    }
    if options.per_topic {
        for (topic, scores) in &scores.topics {
            scores.iter().try_for_each(|(measure, score)| row(&mut out, measure, topic, score))?;
        }
    }
    writeln!(out, "{:22}\tall\t{}", "num_q", report.queries)?;
    Ok(report
        .measures
        .iter()
        .try_for_each(|mean| row(&mut out, mean.measure, "all", mean.score))?)
}

fn row(out: &mut impl Write, measure: Measure, topic: &str, score: Option<f64>) -> io::Result<()> {
    let name = measure.trec_name().unwrap_or_else(|| measure.to_string());
    let decimals = if measure.is_count() { 0 } else { 4 };
    let score = score.map_or("undefined".to_owned(), |score| format!("{score:.decimals$}"));
    writeln!(out, "{name:22}\t{}\t{score}", topic.escape_debug())
}
