//! ROUGE of many pairs at once.

use fearless_simd::dispatch;

use super::options::{Buffers, Means, Options};
use super::overlap::{max_order, ratios};
use super::{Rouge, RougeScores, RougeVariant};
use crate::numeric::simd;
use crate::text::Stemmer;
use crate::text::pairwise::dictionary::{ByView, View};
use crate::text::pairwise::metric::{PairMetric, Plan, Row, Table};
use crate::text::pairwise::pairwise_methods;
use crate::text::tokens::segment::{Reader, Segment};
use crate::{Goal, Result};

pairwise_methods!(Rouge, score: RougeScores);

impl PairMetric for Options {
    const GOAL: Goal = Goal::Maximize;

    fn plan(&self) -> Option<Plan> {
        let (order, mut table) = (max_order(&self.variants), None);
        for variant in &self.variants {
            match variant {
                RougeVariant::N(_) => {}
                RougeVariant::L => table = Some(Table::Subsequence),
                RougeVariant::Lsum | RougeVariant::S(_) | RougeVariant::Su(_) => return None,
            }
        }
        Some(Plan { max_orders: [order, 0], table, shortest: order.max(1) })
    }

    fn grids(&self) -> usize {
        self.variants.len()
    }

    fn number(scores: &RougeScores, grid: usize) -> f64 {
        scores.0[grid].1.map_or(0.0, |score| score.f1)
    }

    fn read<'a>(
        &self,
        text: &str,
        _: bool,
        reader: &'a mut Reader,
        Buffers { stems, .. }: &'a mut Buffers,
    ) -> Result<ByView<View<'a>>> {
        self.read(std::iter::once(text), reader, stems)?;
        let words =
            if self.stemmer == Stemmer::None { &reader.vocabulary } else { &stems.vocabulary };
        Ok([View::Words(&reader.segment.ids, words), View::None])
    }

    fn add_read(
        &self,
        [words, _]: &ByView<Segment>,
        buffers: &mut Buffers,
        means: &mut Means,
    ) -> Result<()> {
        buffers.counter.check_size(&self.variants, words)?;
        self.compare_ids(words, None, buffers).map(|()| buffers.add_to(means))
    }

    fn score_row(&self, row: &Row<'_>, scores: &mut [f64]) {
        let (lens, len) = (&row.reference_lens[0], row.candidate_lens[0] as u16);
        for (variant, scores) in self.variants.iter().zip(scores.chunks_mut(lens.len())) {
            // The plan allows only ROUGE-N and ROUGE-L.
            let (hits, order) = if let RougeVariant::N(n) = *variant {
                (row.matches(0, n), n)
            } else {
                (row.table, 1)
            };
            let units = |len: u16| f64::from(len.saturating_sub(order as u16 - 1));
            dispatch!(simd::level(), _ => {
                for ((score, &hits), &reference) in scores.iter_mut().zip(hits).zip(lens) {
                    let [_, _, f1] = ratios(hits.into(), units(reference), units(len));
                    *score = if hits == 0 { 0.0 } else { f1 };
                }
            });
        }
    }
}
