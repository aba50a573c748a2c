//! Metrics for how well rows were divided into clusters.
//!
//! | To get | Use |
//! | --- | --- |
//! | Agreement with known classes, corrected for chance | [`adjusted_rand`], [`adjusted_mutual_info`] |
//! | Whether clusters mix classes, or split them | [`homogeneity`], [`completeness`], [`v_measure`] |
//! | Every comparison with known classes, batch by batch | [`ClusterStats`] |
//! | How well the clusters are separated, with no classes known | [`silhouette()`] |
//!
//! ```
//! use metrics::clustering;
//!
//! let (classes, clusters) = (["cat", "cat", "dog", "dog"], [7, 7, 3, 4]);
//! assert_eq!(clustering::adjusted_rand(&classes, &clusters)?, 4.0 / 7.0);
//! assert_eq!(clustering::homogeneity(&classes, &clusters)?, 1.0);
//! # Ok::<(), metrics::Error>(())
//! ```
//!
//! Only which rows share a label matters, so classes and clusters may have labels of different
//! types. A label for noise, such as DBSCAN's −1, is one more cluster, as in scikit-learn.
//!
//! # Errors
//!
//! Inputs of different lengths are refused. A score is [`Empty`](crate::Error::Empty) if there are
//! no rows, and [`Undefined`](crate::Error::Undefined) if it is 0/0, as the adjusted Rand index is
//! when all rows share one class and one cluster.

mod chance;
mod distances;
mod formulas;
mod functions;
#[cfg(feature = "serde")]
mod saved;
mod silhouette;
mod stats;
mod table;

pub use formulas::EntropyMean;
pub use functions::*;
pub use silhouette::{Distance, silhouette, silhouette_samples, silhouette_with};
pub use stats::{ClusterReport, ClusterStats, ClusterStatsBuilder};
