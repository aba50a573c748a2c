//! Benchmarks of the ranking module.

fn main() {}
