//! Metrics for generated text, such as translations, summaries, transcripts and answers.
//!
//! A *candidate* is a generated text, and its [`References`] are one or several right texts. A
//! candidate with its references is a *segment*, and many segments are a *corpus*. The references
//! come first in each call, and in a batch `references[i]` belongs to `candidates[i]`.
//!
//! Scores are fractions: BLEU is 0.337, not 33.7. A report's `signature` lists the options behind
//! its score.
//!
//! | Metric | One segment | A corpus | Accumulator, with options |
//! | --- | --- | --- | --- |
//! | BLEU | [`bleu`] | [`corpus_bleu`] | [`Bleu`] |
//! | ROUGE | [`rouge_n`], [`rouge_l`], [`rouge_lsum`], [`rouge_s`], [`rouge_su`] | [`corpus_rouge`] | [`Rouge`] |
//! | METEOR | [`meteor`] | [`corpus_meteor`] | [`Meteor`] |
//! | chrF, chrF++ | [`chrf`] | [`corpus_chrf`] | [`Chrf`] |
//! | TER | [`ter`] | [`corpus_ter`] | [`Ter`] |
//! | WER, CER | [`wer`], [`cer`] | [`corpus_wer`], [`corpus_cer`] | [`Wer`], [`Cer`] |
//! | MER, WIL | [`mer`], [`wil`] | [`corpus_mer`], [`corpus_wil`] | [`Wer`] |
//! | Exact match, token F1 | [`exact_match`], [`token_f1`] | | [`ExactMatch`], [`TokenF1`] |
//!
//! These accumulators all have `update`, `score` and `segment_scores`, and their memory does not
//! grow with the segments seen. The `bertscore` feature adds `BertScore`.
//!
//! | To | Use |
//! | --- | --- |
//! | Choose several metrics by name | [`MetricSet`] |
//! | Ignore case, punctuation or Unicode forms | [`Normalizer`] |
//! | Pass token ids to tuples, groups and error bars | [`OnTokens`] |
//! | Compare many texts with each other | [`Chrf::pairwise`], [`Chrf::mbr`], [`Prepared`] |
//! | Measure how varied some texts are | [`self_bleu`], [`distinct_n`] |
//! | Score sampled programs from how many passed | [`pass_at_k`], [`PassAtK`] |
//! | See the edits behind an error rate | [`Wer::align`], [`CommonErrors`] |
//!
//! ```
//! use metrics::{Accumulator, text};
//!
//! let references = [["We sail at dawn.", "We set sail at dawn."], ["It rained all day.", ""]];
//! let candidates = ["We sail at dawn.", "It snowed all day."];
//!
//! let mut bleu = text::Bleu::default();
//! bleu.update(&references, &candidates)?;
//! println!("{}", bleu.compute()?);
//!
//! // A score for each segment, and the same from a model's token ids.
//! assert_eq!(bleu.segment_scores(&references, &candidates)?[0], Some(1.0));
//! assert_eq!(bleu.segment_scores_tokens(&[vec![5u32, 9, 2]], &[vec![5, 9, 2]])?, [Some(1.0)]);
//! # Ok::<(), metrics::Error>(())
//! ```
//!
//! # Scripts without spaces
//!
//! Unless you choose a tokenizer, BLEU, METEOR, TER and WER decide from each segment's references
//! how to split that segment. If the references have more letters of unspaced scripts than words of
//! other scripts, Chinese is split as by [`Tokenizer::Zh`], kana by character, Tibetan by syllable,
//! and Thai, Lao, Khmer and Burmese into words. The signature then has `unspaced:split`.
//!
//! References count as already split if spaces divide such letters into words of three letters or
//! fewer on average. Their segment is then read as any spaced script is. chrF and CER need no
//! words, and ROUGE's [`Tokenizer::Words`] splits these scripts wherever they appear.
//!
//! # Limits and primitives
//!
//! A segment may have up to 2²⁶ bytes or tokens, and some metrics have lower limits. To build a
//! metric of your own, see [`Tokenizer`], [`ngram`] and [`lcs`].

// Primitives, which know no metric.
mod lexicon;
mod overlap;
mod tokens;

// What runs a metric.
mod pairwise;
mod scoring;

// The metrics.
mod answers;
#[cfg(feature = "bertscore")]
mod bertscore;
mod bleu;
mod chrf;
mod distinct;
mod meteor;
mod rouge;
mod set;
mod ter;
mod wer;
mod word_matches;

pub use answers::*;
#[cfg(feature = "bertscore")]
pub use bertscore::*;
pub use bleu::{Bleu, BleuBuilder, BleuReport, Smoothing, bleu, corpus_bleu, self_bleu};
pub use chrf::{Chrf, ChrfBuilder, ChrfReport, chrf, corpus_chrf};
pub use distinct::{DistinctN, DistinctNBuilder, DistinctNReport, distinct_n};
pub use lexicon::stemmer::Stemmer;
pub use meteor::{Meteor, MeteorBuilder, MeteorReport, Synonyms, corpus_meteor, meteor};
pub use overlap::{lcs, ngram};
pub use pairwise::{Consensus, Prepared};
pub use rouge::{
    Rouge, RougeBuilder, RougeReport, RougeScore, RougeScores, RougeVariant, corpus_rouge, rouge_l,
    rouge_lsum, rouge_n, rouge_s, rouge_su,
};
pub use scoring::on_tokens::{OnTokens, Tokens};
pub use set::{MetricSet, MetricSetBuilder};
pub use ter::{Ter, TerBuilder, TerReport, corpus_ter, ter};
pub use tokens::custom::Custom;
pub use tokens::normalizer::Normalizer;
pub use tokens::references::{Alternatives, References, TokenReferences};
pub use tokens::tokenize::Tokenizer;
pub use wer::{
    Alignment, AlignmentDisplay, Cer, CerBuilder, CommonErrors, CommonErrorsBuilder,
    CommonErrorsReport, Edit, ErrorRateReport, Wer, WerBuilder, cer, corpus_cer, corpus_mer,
    corpus_wer, corpus_wil, mer, wer, wil,
};
pub use word_matches::{MatchStage, WordMatch, WordMatches};
