//! The few operations that need the processor's help: NEON on aarch64, SSE on x86-64, and plain
//! code elsewhere. No build flag is needed for any of them.

#[cfg(target_arch = "aarch64")]
pub(super) use neon::{matching, prefetch, shuffle};
#[cfg(not(target_arch = "x86_64"))]
pub(super) use plain::detect;
#[cfg(not(any(target_arch = "aarch64", target_arch = "x86_64")))]
pub(super) use plain::{matching, prefetch, shuffle};
#[cfg(target_arch = "x86_64")]
pub(super) use sse::{detect, matching, prefetch, shuffle};

/// These define what the others must do.
#[allow(dead_code, reason = "each architecture uses its own share")]
mod plain {
    /// Finds out what the processor can do. Until then, the others may be slower.
    pub fn detect() {}

    /// Asks for the cache line of `target`, without waiting for it.
    pub fn prefetch<T>(_target: &T) {}

    /// `bytes[order[i]]` in each place `i`; `order` holds numbers below 16.
    #[inline(always)]
    pub fn shuffle(bytes: [u8; 16], order: [u8; 16]) -> [u8; 16] {
        let bytes = u128::from_le_bytes(bytes);
        let mut order = u128::from_le_bytes(order);
        let mut shuffled = 0;
        for _ in 0..16 {
            shuffled = shuffled >> 8 | bytes >> (order % 16 * 8) << 120;
            order >>= 8;
        }
        shuffled.to_le_bytes()
    }

    /// Bit `i` tells whether `words[i]` is one of the `count` numbers from `first` on.
    pub fn matching(words: &[u32; 16], first: u32, count: u32) -> u32 {
        (0..16).map(|at| u32::from(words[at].wrapping_sub(first) < count) << at).sum()
    }
}

#[cfg(target_arch = "x86_64")]
mod sse {
    use std::arch::x86_64::*;
    use std::sync::atomic::AtomicBool;
    use std::sync::atomic::Ordering::Relaxed;

    use bytemuck::cast;

    #[inline]
    pub fn prefetch<T>(target: &T) {
        // SAFETY: every x86-64 has SSE, and a prefetch changes nothing that a program can see.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(target).cast()) }
    }

    /// Asking the standard library each time would cost a loop its registers.
    static HAS_SSSE3: AtomicBool = AtomicBool::new(false);

    pub fn detect() {
        HAS_SSSE3.store(is_x86_feature_detected!("ssse3"), Relaxed);
    }

    /// Marks a branch as one to keep out of the way.
    #[cold]
    #[inline(always)]
    fn cold_path() {}

    #[inline(always)]
    pub fn shuffle(bytes: [u8; 16], order: [u8; 16]) -> [u8; 16] {
        let mut bytes: __m128i = cast(bytes);
        if !HAS_SSSE3.load(Relaxed) {
            cold_path();
            return super::plain::shuffle(cast(bytes), order);
        }
        // SAFETY: SSSE3 was detected, and the instruction touches only these two registers.
        // Its intrinsic could not be inlined into code that is built without SSSE3.
        unsafe {
            std::arch::asm!(
                "pshufb {0}, {1}", inout(xmm_reg) bytes, in(xmm_reg) cast::<_, __m128i>(order),
                options(pure, nomem, nostack, preserves_flags)
            );
        }
        cast(bytes)
    }

    #[inline]
    pub fn matching(words: &[u32; 16], first: u32, count: u32) -> u32 {
        let [a, b, c, d]: [__m128i; 4] = cast(*words);
        // SAFETY: every x86-64 has SSE2, and these work on values alone.
        unsafe {
            // SSE2 compares signed numbers only, so both sides are moved by half the range.
            let [first, count] = [first, count].map(|word| _mm_set1_epi32(word as i32 ^ i32::MIN));
            let [a, b, c, d] = [a, b, c, d].map(|words| _mm_cmplt_epi32(_mm_sub_epi32(words, first), count));
            let found = _mm_packs_epi16(_mm_packs_epi32(a, b), _mm_packs_epi32(c, d));
            _mm_movemask_epi8(found) as u32
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod neon {
    use std::arch::aarch64::*;

    use bytemuck::cast;

    #[inline]
    pub fn prefetch<T>(target: &T) {
        // SAFETY: a prefetch changes nothing that a program can see. Its intrinsic is not stable.
        unsafe {
            std::arch::asm!(
                "prfm pldl1keep, [{0}]", in(reg) std::ptr::from_ref(target),
                options(readonly, nostack, preserves_flags)
            );
        }
    }

    #[inline]
    pub fn shuffle(bytes: [u8; 16], order: [u8; 16]) -> [u8; 16] {
        // SAFETY: every aarch64 that runs Linux has NEON, and this works on values alone.
        cast(unsafe { vqtbl1q_u8(cast(bytes), cast(order)) })
    }

    #[inline]
    pub fn matching(words: &[u32; 16], first: u32, count: u32) -> u32 {
        let [a, b, c, d]: [uint32x4_t; 4] = cast(*words);
        let [low_bits, high_bits]: [uint16x8_t; 2] = cast(std::array::from_fn::<u16, 16, _>(|at| 1 << at));
        // SAFETY: every aarch64 that runs Linux has NEON, and these work on values alone.
        unsafe {
            let within =
                |words| vreinterpretq_u16_u32(vcltq_u32(vsubq_u32(words, vdupq_n_u32(first)), vdupq_n_u32(count)));
            let found = |low, high, bits| vandq_u16(vuzp1q_u16(within(low), within(high)), bits);
            u32::from(vaddvq_u16(vorrq_u16(found(a, b, low_bits), found(c, d, high_bits))))
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]
        #[test]
        fn vector_code_agrees_with_plain_code(bytes: [u8; 16], order: [u8; 16], words: [u32; 16], at in 0..16usize) {
            super::detect();
            let order = order.map(|from| from % 16);
            prop_assert_eq!(super::shuffle(bytes, order), super::plain::shuffle(bytes, order));
            for (first, count) in [(words[at], 0), (words[at], 1), (words[at].wrapping_sub(9), 9), (words[0], words[1])] {
                prop_assert_eq!(super::matching(&words, first, count), super::plain::matching(&words, first, count));
            }
        }
    }
}
