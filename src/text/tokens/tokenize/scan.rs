//! Finds token boundaries a block of bytes at a time, for any set of [`Rules`].
//!
//! A few vector instructions class most characters of a block by their first byte. Only the others,
//! and the few whose class depends on their neighbors, are looked at one by one.
//!
//! The classes become two bit masks: the bytes that are in no token, and the places where a token
//! must end. Shifting the masks by one byte shows where every token of the block starts and ends.

use fearless_simd::{dispatch, prelude::*, u8x16, u8x64};

use super::positions::put_positions;
use super::rules::{ByteSet, Class, Rules};
use super::spans::Spans;
use crate::numeric::simd;
use crate::text::tokens::unicode::{PADDING, Properties};

/// The bytes settled in one step. A character that starts among them, and the boundary after it,
/// still fit in a 64-bit mask.
const STEP: usize = 60;

/// What a scan notices on its way.
#[derive(Default)]
pub(super) struct Survey {
    /// Whether there are letters that only a dictionary can split into words.
    pub(super) spells_words: bool,
    /// Whether there may be any character of a script without spaces.
    pub(super) may_be_unspaced: bool,
    pub(super) has_markup: bool,
}

/// Appends the spans of the tokens in `buffer[start..]`.
pub(super) fn scan(rules: Rules, buffer: &mut String, start: usize, spans: &mut Spans) -> Survey {
    let end = buffer.len();
    buffer.push_str(PADDING);
    let (text, padded) = (&buffer[start..end], &buffer.as_bytes()[start..]);
    let survey = dispatch!(simd::level(), simd => blocks(simd, rules, text, padded, start, spans));
    buffer.truncate(end);
    survey
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn blocks<S: Simd>(
    simd: S,
    rules: Rules,
    text: &str,
    padded: &[u8],
    offset: usize,
    spans: &mut Spans,
) -> Survey {
    let mut scan = Scan { rules, text, survey: Survey::default(), gaps: 0, cuts: 0, in_token: 0 };
    let (mut started, mut ended) = (spans.len, spans.len);
    let (mut base, mut earlier) = (0, (0, 0));
    // Each block's tokens are written once the next block is classed, so that the CPU does both at once.
    loop {
        let is_inside = base <= text.len();
        let found =
            if is_inside { scan.block(simd, &padded[base..base + 64], base) } else { (0, 0) };
        if base > 0 {
            let position = offset + base - STEP;
            started = put_positions(simd, earlier.0, position, &mut spans.starts, started);
            ended = put_positions(simd, earlier.1, position, &mut spans.ends, ended);
        }
        if !is_inside {
            spans.len = ended;
            return scan.survey;
        }
        (base, earlier) = (base + STEP, found);
    }
}

/// What one block hands on to the next.
struct Scan<'a> {
    rules: Rules,
    text: &'a str,
    survey: Survey,
    /// Bit `i` is set if byte `i` is in no token.
    gaps: u64,
    /// Bit `i` is set if no token runs on into byte `i`.
    cuts: u64,
    /// Bit 0 is set if the byte before the block is in a token.
    in_token: u64,
}

impl Scan<'_> {
    /// The places where tokens start, and where they end, in the block at `base`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn block<S: Simd>(&mut self, simd: S, bytes: &[u8], base: usize) -> (u64, u64) {
        let sets = self.rules.byte_sets();
        let inside = (1u64 << STEP.min(self.text.len() - base)) - 1;
        let bytes = u8x64::from_slice(simd, bytes);
        let (ascii, lookup) = (bytes.simd_lt(0x80).to_bitmask() & inside, Lookup::new(bytes));

        self.gaps |= lookup.among(&sets.gap) & ascii;
        let mut asked = 0;
        if sets.has_marks {
            let solo = lookup.among(&sets.solo) & ascii;
            self.cuts |= solo | solo << 1;
            self.survey.has_markup |= lookup.among(&sets.markup) & ascii != 0;
            asked = lookup.among(&sets.asked) & ascii;
        }
        if ascii != inside {
            let firsts = bytes.simd_ge(0xc0).to_bitmask() & inside;
            let solo = lookup.among(&sets.solo_leads) & firsts;
            let three_bytes = bytes.simd_ge(0xe0).to_bitmask();
            self.cuts |= solo | (solo & !three_bytes) << 2 | (solo & three_bytes) << 3;
            asked |= lookup.among(&sets.asked_leads) & firsts;
            if sets.is_indic_plain {
                // These characters start with 0xe0, and then a byte below that of Thai.
                let is_next_low = bytes.simd_lt(0xb8).to_bitmask() >> 1;
                asked &= !(bytes.simd_eq(0xe0).to_bitmask() & is_next_low);
            }
            // Most of Han is classed by its first byte, and `ask` sees every other such script.
            self.survey.may_be_unspaced |= bytes.simd_ge(0xe5).to_bitmask() & inside != 0;
        }
        if asked != 0 {
            let (gaps, cuts) = ask(self.rules, self.text, base, asked, &mut self.survey);
            (self.gaps, self.cuts) = (self.gaps | gaps, self.cuts | cuts);
        }

        let kept = !self.gaps & inside;
        let after_kept = kept << 1 | self.in_token;
        let starts = kept & (!after_kept | self.cuts);
        let ends = after_kept & (!kept | self.cuts) & ((1 << STEP) - 1);
        (self.gaps, self.cuts) = (self.gaps >> STEP, self.cuts >> STEP);
        self.in_token = kept >> (STEP - 1);
        (starts, ends)
    }
}

/// For each byte of a block, the entry and the bit that stand for it in a [`ByteSet`].
struct Lookup<S: Simd> {
    entries: u8x64<S>,
    bits: u8x64<S>,
}

impl<S: Simd> Lookup<S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(bytes: u8x64<S>) -> Self {
        const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];
        Self { entries: bytes & 0x0f, bits: Self::pick(&BITS, bytes >> 4) }
    }

    /// The bytes whose low seven bits are in the `set`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn among(&self, set: &ByteSet) -> u64 {
        !(Self::pick(set, self.entries) & self.bits).simd_eq(0).to_bitmask()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pick(table: &[u8; 16], indices: u8x64<S>) -> u8x64<S> {
        let table = u8x64::block_splat(u8x16::from_slice(indices.simd, table));
        table.swizzle_dyn_within_blocks(indices)
    }
}

/// The gaps and cuts due to the characters that start at the `asked` bits.
fn ask(rules: Rules, text: &str, base: usize, mut asked: u64, survey: &mut Survey) -> (u64, u64) {
    let (mut gaps, mut cuts) = (0, 0);
    while asked != 0 {
        let bit = asked.trailing_zeros();
        asked &= asked - 1;
        let (before, rest) = text.split_at(base + bit as usize);
        let mut after = rest.chars();
        let Some(character) = after.next() else { break };
        let properties = Properties::of(character);
        let class = rules.class(before, character, properties, after.as_str());
        survey.may_be_unspaced |= properties.is(Properties::UNSPACED);
        survey.spells_words |= properties.is(Properties::SPELLS_WORDS);

        let (first, next) = (1u64 << bit, 1u64 << bit << (rest.len() - after.as_str().len()));
        match class {
            Class::Gap => gaps |= next - first,
            Class::Solo => cuts |= first | next,
            Class::Opens => cuts |= first,
            Class::Markup => survey.has_markup = true,
            Class::Plain => {}
        }
    }
    (gaps, cuts)
}
