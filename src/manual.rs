//! Includes the README and each page under `docs/` that has Rust code, to run that code as doctests.

#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(feature = "hub")]
#[doc = include_str!("../docs/bertscore.md")]
struct BertScore;

#[cfg(feature = "wordnet")]
#[doc = include_str!("../docs/choosing-a-metric.md")]
struct ChoosingAMetric;

#[doc = include_str!("../docs/combining-metrics.md")]
struct CombiningMetrics;

#[doc = include_str!("../docs/coming-from-python.md")]
struct ComingFromPython;

#[doc = include_str!("../docs/error-bars.md")]
struct ErrorBars;

#[cfg(feature = "wordnet")]
#[doc = include_str!("../docs/text.md")]
struct ScoringText;

#[cfg(feature = "serde")]
#[doc = include_str!("../docs/training-loops.md")]
struct TrainingLoops;
