//! The crate's own hash table, which numbers distinct keys 0, 1, 2, … as they first appear.
//!
//! It suits a table that is filled again and again, as for each sentence. Whether a word is new is
//! too random for the CPU to predict, so the table never branches on that. Nor is it ever cleared.
//!
//! On the words of real sentences, hashbrown's `HashTable` with the same hasher took twice as
//! long. For a map that is mostly read it is as quick, so those are `foldhash::HashMap`s.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::RandomState;

use super::scratch::lengthen;

/// A sentence leaves a table with room for this many keys so sparse that collisions are rare.
const LEAST_ROOM: usize = 2048;
/// Room for more keys than this is allocated only when they turn out to be distinct.
const MOST_ROOM_AHEAD: usize = 1 << 16;
/// Up to this many keys, a list is numbered the quicker way, which keeps every copy of a key.
const MOST_COPIES_KEPT: usize = 1 << 18;

#[derive(Clone, Default)]
pub(crate) struct Interner<Key> {
    /// Each id is stored plus `base`, so that raising `base` frees every slot at once.
    slots: Vec<u32>,
    base: u32,
    /// The first `len` keys and hashes are those of each id, and the rest are spare.
    keys: Vec<Key>,
    hashes: Vec<u32>,
    len: usize,
    /// How many keys fit. It is a power of two, and twice as many slots are in use.
    room: usize,
    hasher: RandomState,
}

impl<Key: Copy + Default> Interner<Key> {
    /// Forgets all keys, and prepares for up to about `expected` new ones.
    #[inline]
    pub(crate) fn restart(&mut self, expected: usize) {
        self.make_room(expected.min(self.hashes.len().max(MOST_ROOM_AHEAD)));
        self.len = 0;
    }

    /// The keys, by id.
    #[inline]
    pub(crate) fn keys(&self) -> &[Key] {
        &self.keys[..self.len]
    }

    #[inline(always)]
    pub(crate) fn hasher(&self) -> &RandomState {
        &self.hasher
    }

    #[inline(always)]
    pub(crate) fn hash(&self, value: impl Hash) -> u64 {
        self.hasher.hash_one(value)
    }

    /// The id of a key that is its own value.
    #[inline(always)]
    pub(crate) fn id(&mut self, key: Key) -> u32
    where
        Key: Hash + Eq,
    {
        self.id_by(self.hash(key), key, |held| *held == key)
    }

    /// The id of a key that stands for some value, which `is_same` compares with another key's.
    /// It must hold for `key` itself, even if a user's token does not equal itself.
    #[inline(always)]
    pub(crate) fn id_by(&mut self, hash: u64, key: Key, is_same: impl Fn(&Key) -> bool) -> u32 {
        self.id_where(hash, key, |held, _| is_same(held))
    }

    /// The key is stored as if it were new, and a free slot reads as that key's own id. `accepts`
    /// gets each key that is met, and whether it is that new one.
    #[inline(always)]
    fn id_where(&mut self, hash: u64, key: Key, accepts: impl Fn(&Key, bool) -> bool) -> u32 {
        if self.len == self.room {
            self.grow();
        }
        let (new, mut slot) = (self.len, hash as usize);
        (self.keys[new], self.hashes[new]) = (key, hash as u32);
        loop {
            let held = &mut self.slots[slot & (2 * self.room - 1)];
            let id = new.min(held.wrapping_sub(self.base) as usize);
            if accepts(&self.keys[id], id == new) {
                *held = self.base + id as u32;
                self.len = new + usize::from(id == new);
                return id as u32;
            }
            slot = slot.wrapping_add(1);
        }
    }

    /// Forgets all keys, and fills `ids` with those of as many `items`. The ids may leave gaps,
    /// and no key can be added until the next restart.
    ///
    /// This is quicker than one key at a time, as no key [waits](super::ahead) for the one before.
    #[inline(always)]
    pub(crate) fn number_all<Item>(
        &mut self,
        items: impl Iterator<Item = Item>,
        key_and_hash: impl Fn(Item, &RandomState) -> (Key, u64),
        is_same: impl Fn(&Key, &Key) -> bool,
        ids: &mut [u32],
    ) {
        if ids.len() <= MOST_COPIES_KEPT {
            return self.number_by_first_copies(items, key_and_hash, is_same, ids);
        }
        self.restart(ids.len());
        for (id, item) in ids.iter_mut().zip(items) {
            let (key, hash) = key_and_hash(item, &self.hasher);
            *id = self.id_where(hash, key, |held, is_new| is_same(held, &key) || is_new);
        }
    }

    /// [`number_all`](Self::number_all) with the index of each key's first copy as its id. It keeps
    /// every copy, so it suits a long list only if few keys repeat.
    #[inline(always)]
    pub(crate) fn number_by_first_copies<Item>(
        &mut self,
        items: impl Iterator<Item = Item>,
        key_and_hash: impl Fn(Item, &RandomState) -> (Key, u64),
        is_same: impl Fn(&Key, &Key) -> bool,
        ids: &mut [u32],
    ) {
        self.free_slots(ids.len());
        self.len = ids.len();
        lengthen(&mut self.keys, ids.len());
        let (keys, slots) = (&mut self.keys[..ids.len()], &mut self.slots[..2 * self.room]);

        // Until the last pass, each id's place holds its key's hash.
        let hasher = self.hasher.clone();
        for ((held, id), item) in keys.iter_mut().zip(&mut *ids).zip(items) {
            let (key, hash) = key_and_hash(item, &hasher);
            (*held, *id) = (key, hash as u32);
        }
        find_first_copies(keys, slots, self.base, is_same, ids);
    }

    /// The id of a key that has one already.
    #[inline]
    pub(crate) fn find(&self, hash: u64, is_same: impl Fn(&Key) -> bool) -> Option<u32> {
        (0..self.room)
            .map(|step| (hash as usize).wrapping_add(step) & (2 * self.room - 1))
            .map(|slot| self.slots[slot].wrapping_sub(self.base))
            .take_while(|&id| (id as usize) < self.len)
            .find(|&id| is_same(&self.keys[id as usize]))
    }

    /// [`find`](Self::find) for a key that is its own value.
    #[inline]
    pub(crate) fn find_key(&self, key: Key) -> Option<u32>
    where
        Key: Hash + Eq,
    {
        self.find(self.hash(key), |held| *held == key)
    }

    /// Frees every slot, and makes room for at least so many keys.
    #[inline]
    fn free_slots(&mut self, keys: usize) {
        self.room = keys.next_power_of_two().max(LEAST_ROOM);
        self.base += self.len as u32;
        if 2 * self.room > self.slots.len() || self.base > u32::MAX / 2 {
            (self.slots, self.base) = (vec![0; self.slots.len().max(2 * self.room)], 1);
        }
    }

    /// Frees every slot, for at least so many keys that come one at a time.
    #[inline]
    fn make_room(&mut self, keys: usize) {
        self.free_slots(keys);
        lengthen(&mut self.keys, self.room);
        lengthen(&mut self.hashes, self.room);
    }

    #[cold]
    fn grow(&mut self) {
        self.make_room(self.len + 1);
        for (id, &hash) in (0..).zip(&self.hashes[..self.len]) {
            let mut slot = hash as usize;
            while self.slots[slot & (2 * self.room - 1)] >= self.base {
                slot = slot.wrapping_add(1);
            }
            self.slots[slot & (2 * self.room - 1)] = self.base + id;
        }
    }
}

/// Replaces each key's hash, in `ids`, by the index of its first copy.
///
/// Every key writes its index into its slot, from the last key to the first, so that the earliest
/// is left there. Each key then only reads its slot, and nearly always finds a copy of itself. The
/// few that find another key move on to a free slot.
#[inline(never)]
fn find_first_copies<Key>(
    keys: &[Key],
    slots: &mut [u32],
    base: u32,
    is_same: impl Fn(&Key, &Key) -> bool,
    ids: &mut [u32],
) {
    let Some(last_slot) = slots.len().checked_sub(1) else { return };
    let (rest, groups) = ids.as_rchunks::<4>();
    let mut stored = base + ids.len() as u32;
    // A group's hashes are all read before any is used to write.
    for &group in groups.iter().rev() {
        for hash in group.into_iter().rev() {
            stored -= 1;
            slots[hash as usize & last_slot] = stored;
        }
    }
    for (index, &hash) in rest.iter().enumerate().rev() {
        slots[hash as usize & last_slot] = base + index as u32;
    }
    for (index, (id, key)) in ids.iter_mut().zip(keys).enumerate() {
        let slot = *id as usize & last_slot;
        let first = slots[slot] - base;
        *id = if is_same(&keys[first as usize], key) {
            first
        } else {
            move_on(slots, base, slot, (keys, index), &is_same)
        };
    }
}

/// The id of the key at `index`, which has met another key in its `slot`.
#[cold]
fn move_on<Key>(
    slots: &mut [u32],
    base: u32,
    mut slot: usize,
    (keys, index): (&[Key], usize),
    is_same: impl Fn(&Key, &Key) -> bool,
) -> u32 {
    loop {
        if slots[slot] < base {
            slots[slot] = base + index as u32;
        }
        let id = slots[slot] - base;
        if id as usize == index || is_same(&keys[id as usize], &keys[index]) {
            return id;
        }
        slot = (slot + 1) & (slots.len() - 1);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::with_cases(64) })]

        #[test]
        fn a_list_is_numbered_by_first_copies_however_its_hashes_collide(
            lists in prop::collection::vec(prop::collection::vec(0..50u64, 0..90), 1..4),
            hashes in 1..60u64,
        ) {
            let (mut interner, hash) = (Interner::default(), |key: u64| !(key % hashes));
            for keys in lists {
                let mut ids = vec![0; keys.len()];
                interner.number_all(keys.iter(), |&key, _| (key, hash(key)), u64::eq, &mut ids);
                let first = |key| keys.iter().position(|&held| held == key).map(|at| at as u32);
                prop_assert!(keys.iter().zip(ids).all(|(&key, id)| first(key) == Some(id)));
                prop_assert!((0..50).all(|key| interner.find(hash(key), |&held| held == key) == first(key)));
            }
        }
    }

    #[test]
    fn a_key_that_equals_nothing_gets_an_id_of_its_own_in_a_list_of_any_length() {
        for len in [5, MOST_COPIES_KEPT + 1] {
            let (mut ids, key) = (vec![0; len], |at| if at < 3 { f64::NAN } else { 1.0 });
            Interner::default().number_all(0..len, |at, _| (key(at), 7), f64::eq, &mut ids);
            assert_eq!((&ids[..3], ids[3], ids[len - 1]), (&[0, 1, 2][..], 3, 3));
        }
    }

    #[test]
    fn keys_with_one_hash_stay_apart() {
        let mut interner = Interner::default();
        interner.restart(5);
        let ids = [7, 8, 7, 9, 8].map(|key| interner.id_by(u64::MAX, key, |held| *held == key));
        assert_eq!(ids, [0, 1, 0, 2, 1]);
        assert_eq!(interner.find(u64::MAX, |held| *held == 9), Some(2));
        assert_eq!(interner.find(u64::MAX, |held| *held == 1), None);
    }

    #[test]
    fn keys_outlast_growth_but_not_a_restart_even_when_the_base_starts_over() {
        let mut interner = Interner::default();
        interner.restart(0);
        interner.base = u32::MAX / 2 - 4;
        for (round, count) in (0..).zip([3, 3, 3, 9000, 5000]) {
            interner.restart(3);
            assert!((0..count).chain(0..count).all(|id| interner.id(id + round) == id));
        }
    }
}
