//! The regression rows.

use std::hint::black_box;

use linfa::prelude::SingleTargetRegression;
use metrics::regression;
use ndarray_stats::DeviationExt;
use numkong::Euclidean;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::table::Table;

/// Positive true values, and predictions within a tenth of them.
fn data(rows: usize) -> [Vec<f64>; 2] {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut unit = || f64::from(random.next_u32()) / f64::from(u32::MAX);
    let truth: Vec<f64> = (0..rows).map(|_| 1.0 + 9.0 * unit()).collect();
    let predicted = truth.iter().map(|y| y * (0.9 + 0.2 * unit())).collect();
    [truth, predicted]
}

fn compare(
    table: &Table,
    (work, peer_name, target): (&str, &str, f64),
    ours: impl Fn() -> f64,
    peer: impl Fn() -> f64,
) {
    // Loose, because the peers sum `f32` input in `f32`.
    assert!((ours() / peer() - 1.0).abs() < 1e-3, "{work}: {} against {}", ours(), peer());
    table.compare(work, peer_name, target, ours, peer);
}

/// The rows for one float type and length. The peers' traits are too unlike for a generic function.
macro_rules! compare_with_crates {
    ($table:expr, $float:ty, $rows:expr) => {{
        let [y, p] = data($rows).map(|side| side.iter().map(|&v| v as $float).collect::<Vec<_>>());
        let work = |metric| format!("{metric}, {}, {} rows", stringify!($float), $rows);
        let ours = |metric: fn(&[$float], &[$float]) -> metrics::Result<f64>| {
            let (y, p) = (&y, &p);
            move || metric(black_box(y), black_box(p)).unwrap()
        };
        let (linfa_y, linfa_p) = (linfa_ndarray::aview1(&y), linfa_ndarray::aview1(&p));
        let (stats_y, stats_p) = (ndarray::aview1(&y), ndarray::aview1(&p));
        macro_rules! linfa {
            ($name:literal, $ours:ident, $theirs:ident) => {
                compare($table, (&work($name), "linfa 0.9.0", 2.0), ours(regression::$ours), || {
                    f64::from(black_box(&linfa_p).$theirs(black_box(&linfa_y)).unwrap())
                })
            };
        }
        macro_rules! stats {
            ($name:literal, $ours:ident, $theirs:ident) => {
                let row = (&*work($name), "ndarray-stats 0.7.0", 2.0);
                compare($table, row, ours(regression::$ours), || {
                    f64::from(black_box(&stats_p).$theirs(black_box(&stats_y)).unwrap())
                })
            };
        }
        linfa!("MSE", mse, mean_squared_error);
        stats!("MSE", mse, mean_sq_err);
        linfa!("MAE", mae, mean_absolute_error);
        stats!("MAE", mae, mean_abs_err);
        linfa!("Max error", max_error, max_error);
        stats!("Max error", max_error, linf_dist);
        linfa!("Median absolute error", median_absolute_error, median_absolute_error);
        linfa!("MSLE", msle, mean_squared_log_error);
        linfa!("R²", r2, r2);
        linfa!("Explained variance", explained_variance, explained_variance);
        // This one divides by its receiver.
        compare($table, (&work("MAPE"), "linfa 0.9.0", 2.0), ours(regression::mape), || {
            f64::from(black_box(&linfa_y).mean_absolute_percentage_error(&linfa_p).unwrap())
        });
    }};
}

pub fn run(table: &Table) {
    for rows in [256, 100_000] {
        compare_with_crates!(table, f32, rows);
        compare_with_crates!(table, f64, rows);
    }

    let work = "MSE, f32, 10 million rows";
    if table.wants(work) {
        let [y, p] =
            data(10_000_000).map(|side| side.iter().map(|&v| v as f32).collect::<Vec<_>>());
        numkong::configure_thread();
        compare(
            table,
            (work, "numkong 7.8.7", 0.95),
            || regression::mse(black_box(&y), &p).unwrap(),
            || f32::sqeuclidean(black_box(&y), &p).unwrap() / y.len() as f64,
        );
    }
}
