//! Arithmetic and machinery that know no metric: floats, input checks, SIMD, sorting and threads.

pub(crate) mod ahead;
pub(crate) mod check;
#[cfg(feature = "serde")]
pub(crate) mod exact;
pub(crate) mod float;
pub(crate) mod interner;
pub(crate) mod labels;
pub(crate) mod logarithm;
pub(crate) mod parallel;
pub(crate) mod retain;
pub(crate) mod scratch;
pub(crate) mod simd;
pub(crate) mod sort;
pub(crate) mod sum;
