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
    use super::{Cpu, Kernel, Portable};
    use core::arch::x86_64::{__cpuid, _MM_FROUND_NO_EXC, _mm_cvtsd_f64, _mm_round_pd, _mm_set_sd};
    use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

    const UNKNOWN: u8 = 0;
    const BASELINE: u8 = 1;
    const SSE41: u8 = 2;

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

    #[cold]
    fn detect() -> u8 {
        let level = if __cpuid(1).ecx & (1 << 19) == 0 { BASELINE } else { SSE41 };
        LEVEL.store(level, Relaxed);
        level
    }

    #[inline]
    pub(super) fn dispatch<K: Kernel>(kernel: K) -> K::Output {
        let level = LEVEL.load(Relaxed);
        if level == SSE41 || (level == UNKNOWN && detect() == SSE41) {
            // SAFETY: `cpuid` reported SSE4.1.
            unsafe { run_sse41(kernel) }
        } else {
            run_portable(kernel)
        }
    }

    pub(super) fn force_portable(forced: bool) {
        LEVEL.store(if forced { BASELINE } else { UNKNOWN }, Relaxed);
    }
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2", not(target_env = "sgx"), not(miri))))]
mod arch {
    use super::{Kernel, Portable};

    #[inline(never)]
    pub(super) fn dispatch<K: Kernel>(kernel: K) -> K::Output {
        kernel.run(Portable)
    }

    pub(super) fn force_portable(_: bool) {}
}

/// Runs `kernel` on the best path that this CPU has.
#[inline]
pub fn dispatch<K: Kernel>(kernel: K) -> K::Output {
    arch::dispatch(kernel)
}

/// Makes the whole process take the portable path, so that tests can compare it with the others.
pub fn force_portable(forced: bool) {
    arch::force_portable(forced);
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
