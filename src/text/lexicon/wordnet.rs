//! English base forms and synonyms from WordNet 3.0, as NLTK's reader finds them.
//!
//! The table is read where it lies in the program. `scripts/wordnet_table.py` writes it, and
//! describes its layout.

/// A word of WordNet, in some parts of speech. Its index is in the high bits, so it sorts by that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Lemma(u32);

impl Lemma {
    fn new(slot: u32, parts: Parts) -> Self {
        Self(slot << 4 | u32::from(parts))
    }

    /// A number that no other word has.
    pub(crate) fn index(self) -> u32 {
        self.0 >> 4
    }

    fn parts(self) -> Parts {
        self.0 as Parts & ANY_PART
    }

    /// Whether both are the same word, in some part of speech that they share.
    #[inline]
    pub(crate) fn is_also(self, other: Self) -> bool {
        self.index() == other.index() && self.parts() & other.parts() != 0
    }

    /// Visits the one-word lemmas of this one's synsets, itself among them. Each comes in the parts
    /// of speech where they meet, and with whether WordNet writes it with capitals there.
    #[inline]
    pub(crate) fn visit_synonyms(self, mut visit: impl FnMut(Self, bool)) {
        let entry = Entry::at(self.index());
        if entry.lemma_in & self.parts() != 0 {
            visit(Self::new(entry.slot, entry.lemma_in & self.parts()), false);
        }
        for link in entry.links().filter(|it| it.parts & self.parts() != 0 && !it.is_base_form) {
            visit(Self::new(link.slot, link.parts & self.parts()), link.is_capitalized);
        }
    }
}

/// The lemma that is spelled `word`, in lower case, if there is one.
pub(crate) fn lemma(word: &str) -> Option<Lemma> {
    let entry = Entry::find(word.as_bytes(), b"")?;
    (entry.lemma_in != 0).then_some(Lemma::new(entry.slot, entry.lemma_in))
}

/// Visits each base form of the lower-case `word`, which may be one itself. In each part of speech
/// they come from WordNet's list of exceptions, or else from one rule for suffixes.
pub(crate) fn base_forms(word: &str, mut visit: impl FnMut(Lemma)) {
    let mut offer = |base: Entry, parts: Parts| {
        let senses = base.links().filter(|link| !link.is_base_form);
        let parts = parts & senses.fold(base.lemma_in, |all, link| all | link.parts);
        if parts != 0 {
            visit(Lemma::new(base.slot, parts));
        }
    };
    let (word, mut regular_in) = (word.as_bytes(), ANY_PART);
    if let Some(entry) = Entry::find(word, b"") {
        offer(entry, ANY_PART);
        regular_in &= !entry.irregular_in;
        for base in entry.links().filter(|link| link.is_base_form) {
            offer(Entry::at(base.slot), base.parts);
        }
    }
    for &(suffix_length, ending, parts) in inflections(word) {
        if let Some(base) = Entry::find(&word[..word.len() - suffix_length], ending.as_bytes()) {
            offer(base, parts & regular_in);
        }
    }
}

/// A set of parts of speech.
type Parts = u8;
const NOUN: Parts = 1;
const VERB: Parts = 2;
const ADJECTIVE: Parts = 4;
const ADVERB: Parts = 8;
const ANY_PART: Parts = NOUN | VERB | ADJECTIVE | ADVERB;

/// The ways in which `word` could be a regular inflection: how many letters to take off, what to
/// put in their place, and in which parts of speech.
fn inflections(word: &[u8]) -> &'static [(usize, &'static str, Parts)] {
    const PLAIN_S: (usize, &str, Parts) = (1, "", NOUN | VERB);
    const VERB_ES: (usize, &str, Parts) = (2, "", VERB);
    match word {
        [.., b's' | b'x' | b'z', b'e', b's'] | [.., b'c' | b's', b'h', b'e', b's'] => {
            &[PLAIN_S, (2, "", NOUN | VERB)]
        }
        [.., b'v', b'e', b's'] => &[PLAIN_S, VERB_ES, (3, "f", NOUN)],
        [.., b'i', b'e', b's'] => &[PLAIN_S, VERB_ES, (3, "y", NOUN | VERB)],
        [.., b'e', b's'] => &[PLAIN_S, VERB_ES],
        [.., b's'] => &[PLAIN_S],
        [.., b'm', b'e', b'n'] => &[(2, "an", NOUN)],
        [.., b'e', b'd'] => &[(1, "", VERB), (2, "", VERB)],
        [.., b'i', b'n', b'g'] => &[(3, "e", VERB), (3, "", VERB)],
        [.., b'e', b'r'] => &[(1, "", ADJECTIVE), (2, "", ADJECTIVE)],
        [.., b'e', b's', b't'] => &[(2, "", ADJECTIVE), (3, "", ADJECTIVE)],
        _ => &[],
    }
}

const BUCKETS: usize = 35_000;
const SLOTS: usize = 107_000;
const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;
const STARTS_AT: usize = 2 * BUCKETS;

static TABLE: &[u8] = include_bytes!("../../../data/wordnet.bin");

/// What the table holds for one word.
#[derive(Clone, Copy)]
struct Entry {
    slot: u32,
    word: &'static [u8],
    /// Where the word is itself a lemma, in lower case.
    lemma_in: Parts,
    /// Where its base forms are listed, and not found by rule.
    irregular_in: Parts,
    links: &'static [u8],
}

/// A synonym or an irregular base form of an entry's word.
struct Link {
    slot: u32,
    parts: Parts,
    is_base_form: bool,
    is_capitalized: bool,
}

impl Entry {
    /// The entry for the word made of `stem` and `ending`.
    #[inline]
    fn find(stem: &[u8], ending: &[u8]) -> Option<Self> {
        let entry = Self::at(only_possible_slot(stem, ending));
        let (head, tail) = entry.word.split_at_checked(stem.len())?;
        (tail.iter().eq(ending) && head == stem).then_some(entry)
    }

    #[inline]
    fn at(slot: u32) -> Self {
        let starts = &TABLE[STARTS_AT + 3 * slot as usize..][..6];
        let record = &TABLE[number(&starts[..3]) as usize..number(&starts[3..]) as usize];
        let (word, links) = record[2..].split_at(usize::from(record[1]));
        Self { slot, word, lemma_in: record[0] & ANY_PART, irregular_in: record[0] >> 4, links }
    }

    #[inline]
    fn links(self) -> impl Iterator<Item = Link> {
        self.links.as_chunks::<3>().0.iter().map(|bytes| number(bytes)).map(|link| Link {
            slot: link >> 6,
            parts: link as u8 & ANY_PART,
            is_base_form: link & 16 != 0,
            is_capitalized: link & 32 != 0,
        })
    }
}

/// A perfect hash: each bucket of words has a salt that sends them to slots of their own.
#[inline]
fn only_possible_slot(stem: &[u8], ending: &[u8]) -> u32 {
    let mix = |hash: u64, value: u64| (hash ^ value).wrapping_mul(MULTIPLIER);
    let below = |limit: usize, hash: u64| ((hash >> 32) * limit as u64) >> 32;
    let hash = stem.iter().chain(ending).fold(0, |hash, &byte| mix(hash, byte.into()));
    let salt = number(&TABLE[2 * below(BUCKETS, hash) as usize..][..2]);
    below(SLOTS, mix(hash, salt.into())) as u32
}

/// A little-endian number of up to four bytes.
#[inline]
fn number(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::text::lexicon::porter::tests::reference_cases;

    /// The synonyms that NLTK's METEOR can match.
    fn synonym_names(word: &str) -> BTreeSet<&'static str> {
        let mut names = BTreeSet::new();
        base_forms(word, |base| {
            base.visit_synonyms(|synonym, is_capitalized| {
                let name = str::from_utf8(Entry::at(synonym.index()).word).unwrap();
                if !is_capitalized {
                    assert!(lemma(name).unwrap().is_also(synonym));
                    names.insert(name);
                }
            });
        });
        names
    }

    #[test]
    fn only_the_word_looked_up_is_reduced_to_its_base_form() {
        assert!(synonym_names("went").contains("go"));
        assert!(!synonym_names("go").contains("went"));
    }

    #[test]
    fn lemmas_with_capitals_or_underscores_never_match() {
        assert!(synonym_names("usa").is_empty());
        assert_eq!(lemma("america"), None);
        assert_eq!(lemma("railway_car"), None);
        assert!(synonym_names("railway_car").contains("car"));
    }

    #[test]
    fn other_strings_are_not_found() {
        for word in ["", "\0", "\0car", "car\0", "кот", "cär", &"car".repeat(100_000)] {
            assert_eq!(lemma(word), None);
            assert!(synonym_names(word).is_empty());
        }
    }

    #[test]
    fn the_table_is_small_and_each_word_is_in_its_slot() {
        assert!(TABLE.len() <= 2_250_000);
        for entry in (0..SLOTS as u32).map(Entry::at).filter(|entry| !entry.word.is_empty()) {
            assert_eq!(only_possible_slot(entry.word, b""), entry.slot);
        }
    }

    #[test]
    fn equals_the_reference() {
        for case in reference_cases("lexicon_synonyms") {
            let word = case["word"].as_str().unwrap();
            let expected = case["synonyms"].as_str().unwrap().split_whitespace().collect();
            assert_eq!(synonym_names(word), expected, "synonyms of {word:?}");
        }
    }
}
