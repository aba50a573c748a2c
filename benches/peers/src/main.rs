//! Prints our time, a peer's time and their ratio, all from one run.
//!
//! Usage: `peers [FILTER]`, where only rows whose name contains the filter run. Text rows read
//! the folder named by `METRICS_CORPUS`, and Python peers run under `METRICS_PYTHON`.

#[cfg(feature = "text")]
mod answers;
#[cfg(feature = "bertscore")]
mod bertscore;
#[cfg(feature = "classification")]
mod classification;
#[cfg(feature = "clustering")]
mod clustering;
#[cfg(feature = "text")]
mod combined;
#[cfg(feature = "classification")]
mod entities;
#[cfg(feature = "classification")]
mod logits;
#[cfg(feature = "ranking")]
mod ranking;
#[cfg(feature = "regression")]
mod regression;
mod table;
#[cfg(feature = "text")]
mod text;
#[cfg(feature = "ranking")]
mod trec;
#[cfg(feature = "validation")]
mod validation;

fn main() {
    let table = table::Table::start(std::env::args().nth(1).unwrap_or_default());
    // Each side gets one thread, unless a row asks for more.
    table::pool(1).install(|| {
        #[cfg(feature = "regression")]
        regression::run(&table);
        #[cfg(feature = "classification")]
        classification::run(&table);
        #[cfg(feature = "classification")]
        entities::run(&table);
        #[cfg(feature = "classification")]
        logits::run(&table);
        #[cfg(feature = "clustering")]
        clustering::run(&table);
        #[cfg(feature = "ranking")]
        ranking::run(&table);
        #[cfg(feature = "ranking")]
        trec::run(&table);
        #[cfg(feature = "text")]
        text::run(&table);
        #[cfg(feature = "text")]
        answers::run(&table);
        #[cfg(feature = "text")]
        combined::run(&table);
        #[cfg(feature = "validation")]
        validation::run(&table);
        #[cfg(feature = "bertscore")]
        bertscore::run(&table);
    });
}
