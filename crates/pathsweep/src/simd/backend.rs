//! The instruction sets that kernels are compiled for, and the choice among them at run time.
#![allow(missing_docs)]

use std::sync::LazyLock;

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use fearless_simd::Level;
use fearless_simd::Simd;

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug)]
pub enum Backend {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::x86::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Sse2(fearless_simd::x86::Sse2),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::aarch64::Neon),
    /// Every x86-64 CPU has SSE2 and every Arm64 CPU has NEON, so optimised builds for those leave
    /// this out: it would take longer to compile than all the others together.
    #[cfg(any(debug_assertions, not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
    Portable(fearless_simd::Fallback),
}

impl Backend {
    /// Every back end that this CPU has, the fastest first.
    pub fn all() -> impl Iterator<Item = Self> {
        [
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx512().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx2().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_sse2().map(Self::Sse2),
            #[cfg(target_arch = "aarch64")]
            Level::new().as_neon().map(Self::Neon),
            #[cfg(any(
                debug_assertions,
                not(any(target_arch = "x86_64", target_arch = "aarch64"))
            ))]
            Some(Self::Portable(fearless_simd::Fallback::new())),
        ]
        .into_iter()
        .flatten()
    }

    /// The back end that `PATHSWEEP_SIMD` names, if this CPU has it; or else the fastest. Both
    /// `off` and `portable` name the plainest.
    pub fn chosen() -> Self {
        static CHOSEN: LazyLock<Backend> =
            LazyLock::new(|| Backend::named(&std::env::var("PATHSWEEP_SIMD").unwrap_or_default()));
        *CHOSEN
    }

    fn named(name: &str) -> Self {
        let is = |other: &str| other.eq_ignore_ascii_case(name);
        let named = match is("off") || is("portable") {
            true => Self::all().last(),
            false => Self::all().find(|backend| is(backend.name())),
        };
        named.or(Self::all().next()).expect("every CPU has a back end")
    }

    /// The back end to use for a loop that only waits for memory. That is AVX2 in place of AVX-512,
    /// which on Zen 5 streams a quarter slower.
    pub(crate) fn for_streaming(self) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Self::Avx512(simd) = self {
            return simd.level().as_avx2().map_or(self, Self::Avx2);
        }
        self
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Sse2(_) => "sse2",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
            #[cfg(any(
                debug_assertions,
                not(any(target_arch = "x86_64", target_arch = "aarch64"))
            ))]
            Self::Portable(_) => "portable",
        }
    }
}

/// The width of a register of the back end `S`. Code for one back end goes behind a `const` test of
/// this, so that it is never compiled for the others.
pub(crate) const fn register_bytes<S: Simd>() -> usize {
    size_of::<S::f32s>()
}

#[cfg(target_arch = "x86_64")]
pub(super) const fn is_avx2<S: Simd>() -> bool {
    register_bytes::<S>() == 32
}

/// The token of a back end that [`is_avx2`].
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn avx2_token<S: Simd>(simd: S) -> fearless_simd::x86::Avx2 {
    simd.level().as_avx2().expect("only AVX2 has registers of 32 bytes")
}

/// Compiles `$body` once for each back end, with `$simd` as its token, and runs the one for
/// `$backend`. Only code that is inlined into `$body` gets the instructions. The larger helpers are
/// inlined only when optimising, which keeps debug builds quick to compile.
#[doc(hidden)]
#[macro_export]
macro_rules! __vectorize {
    ($backend:expr, $simd:ident => $body:expr) => {
        match $backend {
            #[cfg(target_arch = "x86_64")]
            $crate::__private::Backend::Avx512($simd) => $crate::__vectorize!(@with $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::__private::Backend::Avx2($simd) => $crate::__vectorize!(@with $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::__private::Backend::Sse2($simd) => $crate::__vectorize!(@with $simd, $body),
            #[cfg(target_arch = "aarch64")]
            $crate::__private::Backend::Neon($simd) => $crate::__vectorize!(@with $simd, $body),
            #[cfg(any(debug_assertions, not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
            $crate::__private::Backend::Portable($simd) => $crate::__vectorize!(@with $simd, $body),
        }
    };
    (@with $simd:ident, $body:expr) => {
        fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body)
    };
}

/// Runs plain loops, which the compiler may vectorise with the widest instructions of `$backend`.
macro_rules! autovectorize {
    ($backend:expr, $body:expr) => {
        match $backend {
            #[cfg(target_arch = "x86_64")]
            $crate::__private::Backend::Avx512(simd) => $crate::__vectorize!(@with simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::__private::Backend::Avx2(simd) => $crate::__vectorize!(@with simd, $body),
            _ => $body,
        }
    };
}
pub(crate) use autovectorize;

#[cfg(test)]
mod tests {
    use super::Backend;

    #[test]
    fn each_back_end_can_be_named() {
        for backend in Backend::all() {
            assert_eq!(Backend::named(backend.name()).name(), backend.name());
        }
        assert_eq!(Backend::named("off").name(), Backend::all().last().unwrap().name());
        assert_eq!(Backend::named("").name(), Backend::all().next().unwrap().name());
    }
}
