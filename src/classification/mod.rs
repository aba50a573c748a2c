//! Scores for classifiers.

mod average;
mod class;
mod labels;
mod table;
mod weights;

pub use average::{Average, UndefinedClasses};
pub use class::ClassReport;
pub use labels::*;
