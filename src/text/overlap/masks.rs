//! The match table behind n-grams, LCS and edit distance: for each id, the positions of a short
//! reference that hold it, as bits.

use crate::numeric::ahead::read_ahead;
use crate::numeric::scratch::reset_ids;
use crate::text::tokens::segment::Pair;

/// A table of more words than this would outgrow the cache.
const LARGEST_TABLE: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct Masks {
    /// All zeros between uses.
    table: Vec<u64>,
    /// For each id, one more than a position of the reference that holds it, or else 0.
    places: Vec<u16>,
    /// The pair's tokens as their `places`, which stand in for ids that are too many.
    renumbered: Vec<u32>,
}

impl Masks {
    /// Lends `work` the table of a reference of at most `64 * WORDS` tokens, and for each token of
    /// the candidate its row in that table.
    #[inline(always)]
    pub(crate) fn with<const WORDS: usize, T>(
        &mut self,
        pair: Pair<'_>,
        work: impl FnOnce(&[[u64; WORDS]], &[u32]) -> T,
    ) -> T {
        let Pair { reference, candidate, id_count } = match pair.id_count <= LARGEST_TABLE / WORDS {
            true => pair,
            false => renumber(pair, &mut self.places, &mut self.renumbered),
        };
        if self.table.len() < id_count * WORDS {
            // Fresh zeros take no memory until they are written, and few ids of a long text are.
            self.table = vec![0; (id_count * WORDS).next_power_of_two()];
        }
        let masks = self.table.as_chunks_mut::<WORDS>().0;
        for (word, ids) in (0..WORDS).zip(reference.chunks(64)) {
            let mut bit = 1;
            read_ahead::<4, _, _>(
                ids,
                |&id| id as usize,
                |id| {
                    masks[id][word] |= bit;
                    bit <<= 1;
                },
            );
        }
        let result = work(masks, candidate);
        if id_count * WORDS <= 8 * reference.len() {
            masks[..id_count].fill([0; WORDS]);
        } else {
            reference.iter().for_each(|&id| masks[id as usize] = [0; WORDS]);
        }
        result
    }
}

fn renumber<'a>(pair: Pair<'_>, places: &mut Vec<u16>, ids: &'a mut Vec<u32>) -> Pair<'a> {
    let places = reset_ids(places, pair.id_count, pair.ids(), 0);
    pair.reference.iter().zip(1..).for_each(|(&id, place)| places[id as usize] = place);
    ids.clear();
    ids.extend(pair.ids().map(|&id| u32::from(places[id as usize])));
    let (reference, candidate) = ids.split_at(pair.reference.len());
    Pair { reference, candidate, id_count: reference.len() + 1 }
}
