//! Turns a mask of 64 bits into a list of positions.

use fearless_simd::{prelude::*, u8x64, u32x8};

use crate::numeric::scratch::lengthen;

/// Writes `base` plus the index of each set bit after the first `len` positions, and returns how
/// many there are then. They are written in whole groups, which spares a branch for each.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn put_positions<S: Simd>(
    simd: S,
    bits: u64,
    base: usize,
    positions: &mut Vec<u32>,
    len: usize,
) -> usize {
    lengthen(positions, len + 64);
    let room = &mut positions[len..][..64];
    if has_avx512(simd) {
        by_compressing(simd, bits, base as u32, room);
    } else {
        by_table(simd, bits, base as u32, room);
    }
    len + bits.count_ones() as usize
}

/// AVX-512 gathers the indices of the set bits in one instruction.
#[cfg_attr(not(debug_assertions), inline(always))]
fn by_compressing<S: Simd>(simd: S, bits: u64, base: u32, room: &mut [u32]) {
    let indices = u8x64::from_fn(simd, |index| index as u8);
    let indices = indices.compress(SimdMask::from_bitmask(simd, bits)).to_array();
    for group in 0..bits.count_ones().div_ceil(16) as usize {
        for at in 16 * group..16 * (group + 1) {
            room[at] = base + u32::from(indices[at]);
        }
    }
}

/// Elsewhere a table gives the indices for each eight bits.
#[cfg_attr(not(debug_assertions), inline(always))]
fn by_table<S: Simd>(simd: S, bits: u64, base: u32, room: &mut [u32]) {
    static SET_BITS: [[u32; 8]; 256] = {
        let (mut table, mut byte) = ([[0; 8]; 256], 0);
        while byte < 256 {
            let (mut bits, mut found) = (byte as u8, 0);
            while bits != 0 {
                table[byte][found] = bits.trailing_zeros();
                (bits, found) = (bits & (bits - 1), found + 1);
            }
            byte += 1;
        }
        table
    };
    let (mut base, mut written) = (u32x8::splat(simd, base), 0);
    for byte in bits.to_le_bytes() {
        let group = u32x8::load_array_ref(simd, &SET_BITS[usize::from(byte)]) + base;
        group.store_slice(&mut room[written..][..8]);
        (base, written) = (base + 8, written + byte.count_ones() as usize);
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn has_avx512<S: Simd>(_simd: S) -> bool {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return _simd.level().as_avx512().is_some();
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    false
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::numeric::simd;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::with_cases(64) })]

        #[test]
        fn both_ways_list_the_set_bits_on_any_cpu((a, b) in any::<(u64, u64)>()) {
            for bits in [0, a & b, a, a | b, u64::MAX] {
                let expected: Vec<u32> = (0..64).filter(|at| bits >> at & 1 == 1).map(|at| 7 + at).collect();
                let [mut compressed, mut looked_up] = [[0; 64]; 2];
                dispatch!(simd::level(), simd => by_compressing(simd, bits, 7, &mut compressed));
                dispatch!(simd::level(), simd => by_table(simd, bits, 7, &mut looked_up));
                prop_assert!(compressed.starts_with(&expected) && looked_up.starts_with(&expected));
            }
        }
    }
}
