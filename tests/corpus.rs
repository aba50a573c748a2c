//! Real system outputs against the reference tools' scores.
//!
//! Run with `METRICS_CORPUS=FOLDER cargo test --release --test corpus -- --ignored --nocapture`.

mod common;

mod corpus {
    #[cfg(feature = "hub")]
    mod bertscore;
    pub mod cases;
    mod classification;
    mod ranking;
    mod regression;
    mod text;
    mod validation;
}
