//! Inverse document frequencies, which make rare tokens count for more.

use std::collections::BTreeMap;

use super::fingerprint::Fingerprint;
use super::model::Tokenizer;
use crate::{Error, Result};

pub(super) struct Idf {
    documents: u64,
    /// How many documents hold each token.
    frequencies: BTreeMap<u32, u64>,
}

impl Idf {
    pub(super) fn fit<'a>(
        tokenizer: &Tokenizer,
        documents: impl Iterator<Item = &'a str>,
    ) -> Result<Self> {
        let mut idf = Self { documents: 0, frequencies: BTreeMap::new() };
        for document in documents {
            let mut ids = tokenizer.tokenize(document)?.ids;
            ids.sort_unstable();
            ids.dedup();
            ids.into_iter().for_each(|id| *idf.frequencies.entry(id).or_default() += 1);
            idf.documents += 1;
        }
        if idf.documents == 0 { Err(Error::Empty { input: "references" }) } else { Ok(idf) }
    }

    pub(super) fn weight(&self, id: u32) -> f64 {
        let frequency = self.frequencies.get(&id).copied().unwrap_or(0);
        ((self.documents + 1) as f64 / (frequency + 1) as f64).ln()
    }

    /// The same for the same references in any order.
    pub(super) fn fingerprint(&self) -> u64 {
        let mut fingerprint = Fingerprint::default();
        fingerprint.add(self.documents);
        for (&id, &frequency) in &self.frequencies {
            fingerprint.add(id.into());
            fingerprint.add(frequency);
        }
        fingerprint.value()
    }
}
