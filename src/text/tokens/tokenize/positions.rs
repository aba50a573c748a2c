//! Turns a mask of 64 bits into a list of positions.

use fearless_simd::{prelude::*, u8x64, u32x8};

use crate::numeric::scratch::lengthen;

/// Writes `base` plus the index of each set bit after the first `len` positions, and returns how
/// many there are then.
///
/// They are written in whole groups, which spares a branch for each. AVX-512 finds them all in one
/// instruction. Elsewhere a table gives those of each eight bits.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn put_positions<S: Simd>(
    simd: S,
    bits: u64,
    base: usize,
    positions: &mut Vec<u32>,
    len: usize,
) -> usize {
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

    lengthen(positions, len + 64);
    let (room, count) = (&mut positions[len..][..64], bits.count_ones() as usize);
    if has_avx512(simd) {
        let indices = u8x64::from_fn(simd, |index| index as u8);
        let indices = indices.compress(SimdMask::from_bitmask(simd, bits)).to_array();
        let groups = room.as_chunks_mut::<16>().0.iter_mut().zip(indices.as_chunks::<16>().0);
        for (room, group) in groups.take(count.div_ceil(16)) {
            *room = group.map(|index| base as u32 + u32::from(index));
        }
    } else {
        let (mut base, mut written) = (u32x8::splat(simd, base as u32), 0);
        for byte in bits.to_le_bytes() {
            let group = u32x8::load_array_ref(simd, &SET_BITS[usize::from(byte)]) + base;
            group.store_slice(&mut room[written..][..8]);
            (base, written) = (base + 8, written + byte.count_ones() as usize);
        }
    }
    len + count
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn has_avx512<S: Simd>(_simd: S) -> bool {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return _simd.level().as_avx512().is_some();
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    false
}
