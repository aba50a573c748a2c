//! Benchmarks of the text module.

fn main() {}
