//! Benchmarks of the regression module.

fn main() {}
