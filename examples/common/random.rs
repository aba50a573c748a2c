//! Seeded random numbers for the examples' data and starting weights.
#![allow(dead_code, reason = "each example uses its own part")]

use std::f64::consts::TAU;

use rand_xoshiro::Xoshiro256StarStar;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

pub struct Random(Xoshiro256StarStar);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256StarStar::seed_from_u64(seed))
    }

    /// At least 0 and below 1.
    pub fn uniform(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// Normal with mean 0, by the Box-Muller transform.
    pub fn normal(&mut self, std_dev: f64) -> f64 {
        std_dev * (-2.0 * (1.0 - self.uniform()).ln()).sqrt() * (TAU * self.uniform()).cos()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        items.sort_by_cached_key(|_| self.0.next_u64());
    }
}
