//! Benchmarks of the classification module.

fn main() {}
