//! Each MPI rank scores its own shard. Rank 0 gathers their states, merges them, and checks the
//! result against a single process's.
//!
//! In this folder, run `cargo build`, then `mpirun -n 2 target/debug/mpi-example`.

#[path = "../../common/random.rs"]
mod random;

use std::error::Error;
use std::ops::Range;

use metrics::Accumulator;
use metrics::classification::{ConfusionMatrix, Curves};
use metrics::regression::RegressionStats;
use mpi::Count;
use mpi::datatype::PartitionMut;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Root};
use random::Random;
use serde::Serialize;
use serde::de::DeserializeOwned;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const ROWS: usize = 10_000;

/// Merges every rank's accumulator on rank 0. The other ranks get `None`.
fn gather<A>(world: &SimpleCommunicator, local: &A) -> Result<Option<A>>
where
    A: Accumulator + Serialize + DeserializeOwned,
{
    let root = world.process_at_rank(0);
    let state = postcard::to_stdvec(local)?;
    let length = Count::try_from(state.len())?;
    if world.rank() != 0 {
        root.gather_into(&length);
        root.gather_varcount_into(&state[..]);
        return Ok(None);
    }

    let mut lengths: Vec<Count> = vec![0; world.size() as usize];
    root.gather_into_root(&length, &mut lengths[..]);
    let starts: Vec<Count> = (0..lengths.len()).map(|rank| lengths[..rank].iter().sum()).collect();
    let mut states = vec![0_u8; lengths.iter().sum::<Count>() as usize];
    let mut slots = PartitionMut::new(&mut states[..], &lengths[..], &starts[..]);
    root.gather_varcount_into_root(&state[..], &mut slots);

    let mut merged = local.clone();
    for (&start, &length) in starts.iter().zip(&lengths).skip(1) {
        merged.merge(&postcard::from_bytes(&states[start as usize..][..length as usize])?)?;
    }
    Ok(Some(merged))
}

/// Three families' scores of a simulated temperature forecast.
#[derive(Default)]
struct Scores {
    degrees: RegressionStats,
    weather: ConfusionMatrix<String>,
    frost: Curves,
}

impl Scores {
    /// Later rows are warmer and harder to forecast, so shards differ in labels and in scores.
    fn of(rows: Range<usize>) -> Result<Self> {
        let forecast = |row: usize| {
            let (mut random, season) = (Random::new(row as u64), row as f64 / ROWS as f64);
            let actual = 30.0 * season - 5.0 + random.normal(3.0);
            (actual, actual + random.normal(1.0 + 4.0 * season))
        };
        let (actual, predicted): (Vec<f64>, Vec<f64>) = rows.map(forecast).unzip();
        let weather =
            |degrees: &[f64]| degrees.iter().map(|&d| describe(d).into()).collect::<Vec<_>>();
        let is_frost: Vec<bool> = actual.iter().map(|&degrees| degrees < 0.0).collect();
        let coldness: Vec<f64> = predicted.iter().map(|degrees| -degrees).collect();

        let mut scores = Self::default();
        scores.degrees.update(&actual, &predicted)?;
        scores.weather.update(&weather(&actual), &weather(&predicted))?;
        scores.frost.update(&is_frost, &coldness)?;
        Ok(scores)
    }
}

fn describe(degrees: f64) -> &'static str {
    match degrees {
        ..0.0 => "frost",
        ..20.0 => "mild",
        _ => "warm",
    }
}

fn run(world: &SimpleCommunicator) -> Result {
    let (rank, ranks) = (world.rank() as usize, world.size() as usize);
    let edge = |rank: usize| ROWS * rank.pow(2) / ranks.pow(2);
    let shard = edge(rank)..edge(rank + 1);
    let local = Scores::of(shard.clone())?;
    println!("rank {rank} of {ranks} scored rows {shard:?}");

    let degrees = gather(world, &local.degrees)?;
    let weather = gather(world, &local.weather)?;
    let frost = gather(world, &local.frost)?;
    let (Some(degrees), Some(weather), Some(frost)) = (degrees, weather, frost) else {
        return Ok(());
    };
    let (degrees, weather, frost) = (degrees.compute()?, weather.compute()?, frost.compute()?);
    println!("\n{degrees}\n\n{weather}\n\n{frost}\n");

    // Counts and ranks merge exactly. Float sums differ by their rounding.
    let single = Scores::of(0..ROWS)?;
    let expected = single.degrees.compute()?;
    let close = |(a, b): (f64, f64)| (a - b).abs() <= 1e-12 * b.abs();
    let agree = weather == single.weather.compute()?
        && frost == single.frost.compute()?
        && degrees.rows == expected.rows
        && [(degrees.mse, expected.mse), (degrees.mae, expected.mae)].into_iter().all(close)
        && degrees.r2.zip(expected.r2).is_some_and(close);
    if !agree {
        return Err("the merged scores differ from a single process's".into());
    }
    println!("The merged scores equal a single process's.");
    Ok(())
}

fn main() -> Result {
    let universe = mpi::initialize().ok_or("MPI is already initialized")?;
    let world = universe.world();
    if let Err(error) = run(&world) {
        eprintln!("rank {}: {error}", world.rank());
        // Returning would leave the other ranks waiting for this one.
        world.abort(1);
    }
    Ok(())
}
