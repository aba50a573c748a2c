//! Each text metric through its other interfaces, against its own one call on one thread.

use metrics::text::{Bleu, Cer, Chrf, Meteor, Rouge, Stemmer, Synonyms, Ter, Wer};

use super::inputs::Texts;
use crate::table::{Table, pool};

pub fn run(table: &Table) {
    let texts = Texts::translations("en-de", "en-de", "a");
    let (reference_ids, candidate_ids) = texts.ids();
    let large = texts.repeated(10);
    let Texts { references, candidates, .. } = &texts;
    let (one_thread, two_threads) = (pool(1), pool(2));

    macro_rules! rows {
        ($name:literal, $metric:expr, $for_ids:expr) => {
            let (metric, for_ids) = ($metric, $for_ids);
            let batch = |t: &Texts| metric.clone().update(&t.references, &t.candidates).unwrap();
            let against_batch = |interface: &str, work: &dyn Fn()| {
                let name = format!("interface: {}, {interface}", $name);
                table.compare(&name, "one batch", 0.5, work, || batch(&texts));
            };
            against_batch("an update a segment", &|| {
                let mut metric = metric.clone();
                texts.segments().for_each(|(r, c)| metric.update(&[r], &[c]).unwrap());
            });
            against_batch("a call a segment", &|| {
                texts.segments().for_each(|(r, c)| drop(std::hint::black_box(metric.score(r, c))));
            });
            against_batch("segment scores", &|| {
                drop(metric.segment_scores(references, candidates).unwrap());
            });
            against_batch("token ids", &|| {
                for_ids.clone().update_tokens::<u32>(&reference_ids, &candidate_ids).unwrap();
            });
            table.compare(
                &format!("two threads: {}, en-de ten times", $name),
                "one thread",
                1.7,
                || two_threads.install(|| batch(&large)),
                || one_thread.install(|| batch(&large)),
            );
        };
    }
    rows!("BLEU", Bleu::default(), Bleu::default());
    rows!("ROUGE-1+2+L", Rouge::default(), Rouge::default());
    let exact = Meteor::builder().stemmer(Stemmer::None).synonyms(Synonyms::None);
    rows!("METEOR", Meteor::default(), exact.build().unwrap());
    rows!("chrF", Chrf::default(), Chrf::default());
    rows!("TER", Ter::default(), Ter::default());
    rows!("WER", Wer::default(), Wer::default());
    rows!("CER", Cer::default(), Cer::default());
}
