//! Benchmarks of the validation module.

fn main() {}
