//! Runs a kernel with the best instructions of this CPU. Every path gives the same bits.

/// The operations that some CPUs do in one instruction.
pub trait Cpu: Copy {
    /// The nearest whole number, with ties to even.
    fn nearest(self, x: f64) -> f64;
}

/// Work that is compiled once for each kind of [`Cpu`].
pub trait Kernel {
    /// What the work gives.
    type Output;

    /// Does the work. Mark it `#[inline(always)]`, or it will not get the CPU's instructions.
    fn run<C: Cpu>(self, cpu: C) -> Self::Output;
}

/// The entities in one block of a batch.
pub const LANES: usize = 32;

/// For each lane, whether it has left the vectorised path. It is as wide as a number, so that it vectorises too.
pub type Strays = [u64; LANES];

/// Loops over lanes, which are compiled once for each kind of vector.
///
/// A [`Kernel`] would not do: loops only vectorise over separate arguments, which are known not to overlap.
pub trait Wide {
    /// What differs from lane to lane.
    type Block;
    /// What does not.
    type Shared;

    /// Runs the loops. Mark it `#[inline(always)]`.
    ///
    /// Before each, it calls `fetch` with that loop's position among all of the block's, and with their count.
    fn run(block: &mut Self::Block, shared: &Self::Shared, strays: &mut Strays, fetch: impl Fn(usize, usize));
}

#[inline(never)]
fn wide_portable<W: Wide>(block: &mut W::Block, shared: &W::Shared, strays: &mut Strays) {
    W::run(block, shared, strays, |_, _| {});
}

/// Any CPU.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Cpu for Portable {
    #[inline(always)]
    fn nearest(self, x: f64) -> f64 {
        const NO_FRACTION: f64 = (1_u64 << 52) as f64;
        let size = x.abs();
        let shift = if size < NO_FRACTION { NO_FRACTION } else { 0.0 };
        (size + shift - shift).copysign(x)
    }
}

/// Any CPU, for numbers that the compiler has proved to be below 2^51 in size.
#[derive(Clone, Copy, Debug)]
pub struct Bounded;

impl Bounded {
    /// Adding this leaves a bounded number's whole part in the low bits, whatever its sign.
    pub(crate) const SHIFT: f64 = (3_u64 << 51) as f64;
}

impl Cpu for Bounded {
    #[inline(always)]
    fn nearest(self, x: f64) -> f64 {
        x + Self::SHIFT - Self::SHIFT
    }
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(target_env = "sgx"), not(miri)))]
#[allow(unsafe_code, reason = "instructions beyond the target's baseline need a run-time check")]
mod arch {
    use super::{Cpu, Kernel, Level, Portable, Strays, Wide};
    use core::arch::x86_64::{
        __cpuid, __cpuid_count, _MM_FROUND_NO_EXC, _MM_HINT_T1, _mm_cvtsd_f64, _mm_prefetch, _mm_round_pd, _mm_set_sd,
        _xgetbv,
    };
    use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

    const UNKNOWN: u8 = 0;
    const BASELINE: u8 = 1;
    const SSE41: u8 = 2;
    const AVX2: u8 = 3;
    const AVX512: u8 = 4;

    static LEVEL: AtomicU8 = AtomicU8::new(UNKNOWN);

    /// Proof that SSE4.1 was detected.
    #[derive(Clone, Copy)]
    struct Sse41(());

    impl Cpu for Sse41 {
        #[inline(always)]
        fn nearest(self, x: f64) -> f64 {
            // SAFETY: only `run_sse41` makes an `Sse41`.
            unsafe { _mm_cvtsd_f64(_mm_round_pd::<_MM_FROUND_NO_EXC>(_mm_set_sd(x))) }
        }
    }

    #[target_feature(enable = "sse4.1")]
    fn run_sse41<K: Kernel>(kernel: K) -> K::Output {
        kernel.run(Sse41(()))
    }

    #[inline(never)]
    fn run_portable<K: Kernel>(kernel: K) -> K::Output {
        kernel.run(Portable)
    }

    /// Asks the cache for one of `parts` of the next block, whose arrays are visited in an order that the CPU cannot foresee.
    #[inline]
    #[target_feature(enable = "sse")]
    fn fetch<Block>(next: Option<&Block>, part: usize, parts: usize) {
        const LINE: usize = 64;
        let (Some(next), lines) = (next, size_of::<Block>().div_ceil(LINE)) else { return };
        for line in lines * part / parts..lines * (part + 1) / parts {
            _mm_prefetch::<_MM_HINT_T1>(core::ptr::from_ref(next).cast::<i8>().wrapping_add(line * LINE));
        }
    }

    #[target_feature(enable = "avx2")]
    fn wide_avx2<W: Wide>(block: &mut W::Block, shared: &W::Shared, strays: &mut Strays, next: Option<&W::Block>) {
        W::run(block, shared, strays, |part, parts| fetch(next, part, parts));
    }

    #[target_feature(enable = "avx512f,avx512dq,avx512vl,avx512bw")]
    fn wide_avx512<W: Wide>(block: &mut W::Block, shared: &W::Shared, strays: &mut Strays, next: Option<&W::Block>) {
        W::run(block, shared, strays, |part, parts| fetch(next, part, parts));
    }

    fn detect() -> u8 {
        let has = |flags: u32, bits: &[u8]| bits.iter().all(|bit| flags >> bit & 1 != 0);
        let basic = __cpuid(1).ecx;
        if !has(basic, &[19]) {
            return BASELINE;
        }
        if !has(basic, &[20, 27, 28]) || __cpuid(0).eax < 7 {
            return SSE41;
        }
        // SAFETY: bit 27 says that the system has turned this instruction on.
        let saved_registers = unsafe { _xgetbv(0) } as u32;
        let extended = __cpuid_count(7, 0).ebx;
        let has_avx2 = has(saved_registers, &[1, 2]) && has(extended, &[5]);
        let has_avx512 = has(basic, &[12, 29]) && has(saved_registers, &[5, 6, 7]) && has(extended, &[16, 17, 30, 31]);
        if !has_avx2 {
            SSE41
        } else if has_avx512 {
            AVX512
        } else {
            AVX2
        }
    }

    #[inline]
    fn level() -> u8 {
        let level = LEVEL.load(Relaxed);
        if level == UNKNOWN { limit(Level::Best) } else { level }
    }

    #[inline]
    pub(super) fn dispatch<K: Kernel>(kernel: K) -> K::Output {
        // SAFETY: `cpuid` reported SSE4.1.
        if level() >= SSE41 { unsafe { run_sse41(kernel) } } else { run_portable(kernel) }
    }

    #[inline]
    pub(super) fn wide<W: Wide>(
        block: &mut W::Block,
        shared: &W::Shared,
        strays: &mut Strays,
        next: Option<&W::Block>,
    ) {
        match level() {
            // SAFETY: `cpuid` reported these instructions, and the system saves their registers.
            AVX512 => unsafe { wide_avx512::<W>(block, shared, strays, next) },
            // SAFETY: likewise.
            AVX2 => unsafe { wide_avx2::<W>(block, shared, strays, next) },
            _ => super::wide_portable::<W>(block, shared, strays),
        }
    }

    #[cold]
    pub(super) fn limit(most: Level) -> u8 {
        let level = detect().min([BASELINE, AVX2, AVX512][most as usize]);
        LEVEL.store(level, Relaxed);
        level
    }
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2", not(target_env = "sgx"), not(miri))))]
mod arch {
    use super::{Kernel, Level, Portable};

    #[inline(never)]
    pub(super) fn dispatch<K: Kernel>(kernel: K) -> K::Output {
        kernel.run(Portable)
    }

    pub(super) fn wide<W: super::Wide>(
        block: &mut W::Block,
        shared: &W::Shared,
        strays: &mut super::Strays,
        _: Option<&W::Block>,
    ) {
        super::wide_portable::<W>(block, shared, strays);
    }

    pub(super) fn limit(_: Level) -> u8 {
        0
    }
}

/// Runs `kernel` on the best path that this CPU has.
#[inline]
pub fn dispatch<K: Kernel>(kernel: K) -> K::Output {
    arch::dispatch(kernel)
}

/// Runs loops with the widest vectors that this CPU has. `next` is a block that is worth fetching meanwhile.
#[inline]
pub fn wide<W: Wide>(block: &mut W::Block, shared: &W::Shared, strays: &mut Strays, next: Option<&W::Block>) {
    arch::wide::<W>(block, shared, strays, next);
}

/// How much of a CPU is used.
#[derive(Clone, Copy, Debug)]
pub enum Level {
    /// What every CPU of the target has.
    Portable,
    /// Up to AVX2.
    Avx2,
    /// All that it has.
    Best,
}

/// Holds the whole process to a level, so that tests and benchmarks can compare the paths.
pub fn limit(most: Level) {
    arch::limit(most);
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Nearest(f64);

    impl Kernel for Nearest {
        type Output = f64;
        fn run<C: Cpu>(self, cpu: C) -> f64 {
            cpu.nearest(self.0)
        }
    }

    #[test]
    fn every_path_rounds_as_libm_does() {
        for exponent in -4..70 {
            for offset in [-1.5, -1.0, -0.5, -0.25, 0.0, 0.25, 0.499_999_999_999_999_94, 0.5, 1.5] {
                for sign in [1.0, -1.0] {
                    let x = sign * (libm::exp2(f64::from(exponent)) + offset);
                    let expected = libm::rint(x);
                    assert_eq!(dispatch(Nearest(x)).to_bits(), expected.to_bits(), "{x}");
                    assert_eq!(Portable.nearest(x).to_bits(), expected.to_bits(), "{x}");
                    assert!(exponent > 50 || Bounded.nearest(x) == expected, "{x}");
                }
            }
        }
    }
}
