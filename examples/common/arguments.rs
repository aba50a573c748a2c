//! The command line of the examples that score text: files, and perhaps a tokenizer.

#[path = "command_line.rs"]
mod command_line;

use std::error::Error;
use std::io::{Write, stdout};

use metrics::text::Tokenizer;

const TOKENIZERS: &str =
    "The tokenizer is one of 13a, intl, zh, char, none, words, rouge_score and jiwer.";

/// The choice of `--tokenizer` and the paths, provided that their number is `enough`.
pub fn parse(
    usage: &str,
    enough: fn(usize) -> bool,
) -> Result<(Option<Tokenizer>, Vec<String>), Box<dyn Error>> {
    let usage = || format!("{usage}\n{TOKENIZERS}");
    let (mut tokenizer, mut paths) = (None, Vec::new());
    let mut arguments = command_line::arguments()?;
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--tokenizer" => tokenizer = Some(arguments.next().ok_or_else(usage)?.parse()?),
            "-h" | "--help" => {
                writeln!(stdout(), "{}", usage())?;
                std::process::exit(0);
            }
            option if option.starts_with('-') => return Err(usage().into()),
            _ => paths.push(argument),
        }
    }
    if enough(paths.len()) { Ok((tokenizer, paths)) } else { Err(usage().into()) }
}

/// An error's message, with any advice in terms of the command line.
pub fn explain(error: &(dyn Error + 'static)) -> String {
    match error.downcast_ref() {
        Some(metrics::Error::TokenizerNeeded { metric }) => {
            format!("{metric} needs `--tokenizer zh` or `char` for a script without spaces")
        }
        _ => error.to_string(),
    }
}
