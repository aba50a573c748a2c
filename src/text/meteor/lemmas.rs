//! Finds WordNet synonyms among a segment's words, mostly without reading WordNet.
//!
//! Few words have a synonym on the other side. A rough set of each recent word's synonyms is
//! remembered, and WordNet is read only if that may hold a wanted word.

use crate::text::lexicon::memo::Memo;
use crate::text::lexicon::wordnet::{self, Lemma};
use crate::text::tokens::vocabulary::Vocabulary;

/// With more wanted lemmas than this, reading WordNet is quicker than testing each.
const MOST_TESTED: usize = 64;

/// A set of lemmas that may seem to hold others too.
#[derive(Clone, Copy, Default)]
struct RoughSet([u64; 4]);

impl RoughSet {
    /// The set of one lemma, which has one bit in each half.
    #[inline(always)]
    fn of(lemma: Lemma) -> Self {
        let mixed = lemma.index().wrapping_mul(0x9e37_79b9) >> 18;
        let pair = |n: u32| [0, 1].map(|half| u64::from(n / 64 % 2 == half) << (n % 64));
        let ([a, b], [c, d]) = (pair(mixed), pair(mixed >> 7));
        Self([a, b, c, d])
    }

    #[inline(always)]
    fn insert(&mut self, lemma: Lemma) {
        self.0.iter_mut().zip(Self::of(lemma).0).for_each(|(word, bit)| *word |= bit);
    }

    #[inline(always)]
    fn covers(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).fold(0, |missing, (ours, theirs)| missing | theirs & !ours) == 0
    }
}

/// What WordNet says about a word.
#[derive(Clone, Copy, Default)]
struct Summary {
    /// The lemma that the word itself spells, if `is_lemma`.
    lemma: Lemma,
    is_lemma: bool,
    /// The word's first two base forms, and how many it has in all.
    bases: [Lemma; 2],
    base_count: u8,
    synonyms: RoughSet,
}

impl Summary {
    #[inline(always)]
    fn of(words: &Vocabulary, id: u32, memo: &mut Memo<Self>) -> Self {
        match words.short_word(id).and_then(|word| memo.get(word)) {
            Some(&summary) => summary,
            None => Self::look_up(words, id, memo),
        }
    }

    #[cold]
    fn look_up(words: &Vocabulary, id: u32, memo: &mut Memo<Self>) -> Self {
        let (word, mut summary) = (words.word(id), Self::default());
        if let Some(lemma) = wordnet::lemma(word) {
            (summary.lemma, summary.is_lemma) = (lemma, true);
        }
        wordnet::base_forms(word, |base| {
            if let Some(slot) = summary.bases.get_mut(usize::from(summary.base_count)) {
                *slot = base;
            }
            summary.base_count += 1;
            base.visit_synonyms(|lemma, _| summary.synonyms.insert(lemma));
        });
        if let Some(word) = words.short_word(id) {
            memo.insert(word, summary);
        }
        summary
    }

    /// Visits the base forms of the word that this is about.
    #[inline]
    fn visit_bases(&self, words: &Vocabulary, id: u32, visit: impl FnMut(Lemma)) {
        match self.bases.get(..self.base_count.into()) {
            Some(bases) => bases.iter().copied().for_each(visit),
            None => wordnet::base_forms(words.word(id), visit),
        }
    }
}

#[derive(Default)]
pub(super) struct Lemmas {
    memo: Memo<Summary>,
    /// The lemmas that the wanted words stand for, each with its word's id. If there are more than
    /// [`MOST_TESTED`], they are sorted.
    wanted: Vec<(Lemma, u32)>,
    /// The rough set of each wanted lemma, unless they are sorted.
    rough: Vec<RoughSet>,
    is_sorted: bool,
    by_base_forms: bool,
}

impl Lemmas {
    /// Sets the words that [`visit_synonyms`](Self::visit_synonyms) finds. Each stands for its base
    /// forms, or else only for the lower-case lemma that it spells, as in NLTK.
    #[inline]
    pub(super) fn want(
        &mut self,
        words: &Vocabulary,
        ids: impl Iterator<Item = u32>,
        by_base_forms: bool,
    ) {
        let Self { memo, wanted, rough, .. } = self;
        self.by_base_forms = by_base_forms;
        wanted.clear();
        for id in ids {
            let summary = Summary::of(words, id, memo);
            let (lemmas, count) = if by_base_forms {
                (summary.bases, usize::from(summary.base_count))
            } else {
                ([summary.lemma; 2], usize::from(summary.is_lemma))
            };
            if count > lemmas.len() {
                summary.visit_bases(words, id, |base| wanted.push((base, id)));
            } else {
                // Both are written, and then kept or not, which spares a branch for each.
                wanted.extend(lemmas.map(|lemma| (lemma, id)));
                wanted.truncate(wanted.len() - lemmas.len() + count);
            }
        }
        rough.clear();
        self.is_sorted = wanted.len() > MOST_TESTED;
        if self.is_sorted {
            wanted.sort_unstable();
            wanted.dedup();
        } else {
            rough.extend(wanted.iter().map(|&(lemma, _)| RoughSet::of(lemma)));
        }
    }

    /// Visits, perhaps more than once, the id of each wanted synonym of the word with `id`.
    #[inline]
    pub(super) fn visit_synonyms(
        &mut self,
        words: &Vocabulary,
        id: u32,
        mut visit: impl FnMut(u32),
    ) {
        let summary = Summary::of(words, id, &mut self.memo);
        let mut offer = |(lemma, id): (Lemma, u32), synonym: Lemma, is_capitalized: bool| {
            if lemma.is_also(synonym) && (self.by_base_forms || !is_capitalized) {
                visit(id);
            }
        };
        if !self.is_sorted {
            let suspects =
                self.wanted.iter().zip(&self.rough).filter(|it| summary.synonyms.covers(it.1));
            for (&wanted, _) in suspects {
                summary.visit_bases(words, id, |base| {
                    base.visit_synonyms(|synonym, is_capitalized| {
                        offer(wanted, synonym, is_capitalized)
                    });
                });
            }
            return;
        }
        summary.visit_bases(words, id, |base| {
            base.visit_synonyms(|synonym, is_capitalized| {
                let first = self.wanted.partition_point(|it| it.0.index() < synonym.index());
                let same =
                    self.wanted[first..].iter().take_while(|it| it.0.index() == synonym.index());
                same.for_each(|&wanted| offer(wanted, synonym, is_capitalized));
            });
        });
    }
}
