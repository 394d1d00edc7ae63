//! The instruction sets that the scanner is compiled for. They are few, to keep programs small.

use fearless_simd::{Fallback, Level};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Sse2(fearless_simd::Sse2),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    Portable(Fallback),
}

impl Backend {
    /// Those that this CPU can run, the fastest first.
    pub fn all() -> impl Iterator<Item = Self> {
        [
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx2().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_sse2().map(Self::Sse2),
            #[cfg(target_arch = "aarch64")]
            Level::new().as_neon().map(Self::Neon),
            Some(Self::Portable(Fallback::new())),
        ]
        .into_iter()
        .flatten()
    }

    /// The fastest, unless `PATHSWEEP_SIMD=off`.
    pub fn chosen() -> Self {
        let is_off = std::env::var_os("PATHSWEEP_SIMD").is_some_and(|value| value == "off");
        Self::all().find(|_| !is_off).unwrap_or(Self::Portable(Fallback::new()))
    }
}

/// Evaluates `$body`, compiled for `$backend`, with `$simd` bound to its token.
macro_rules! vectorize {
    ($backend:expr, $simd:ident => $body:expr) => {
        match $backend {
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2($simd) => vectorize!(@with $simd, $body),
            #[cfg(target_arch = "x86_64")]
            Backend::Sse2($simd) => vectorize!(@with $simd, $body),
            #[cfg(target_arch = "aarch64")]
            Backend::Neon($simd) => vectorize!(@with $simd, $body),
            Backend::Portable($simd) => vectorize!(@with $simd, $body),
        }
    };
    (@with $simd:ident, $body:expr) => {
        fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body)
    };
}
pub(super) use vectorize;
