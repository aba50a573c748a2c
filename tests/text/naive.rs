//! The plainest forms of the text algorithms, to compare the fast ones with.

use std::collections::HashMap;
use std::hash::Hash;

pub fn tally<T: Eq + Hash>(items: impl IntoIterator<Item = T>) -> HashMap<T, u64> {
    let mut counts = HashMap::new();
    items.into_iter().for_each(|item| *counts.entry(item).or_insert(0) += 1);
    counts
}

pub fn clipped<T: Eq + Hash>(references: &[HashMap<T, u64>], candidate: &HashMap<T, u64>) -> u64 {
    let most = |item| references.iter().filter_map(|counts| counts.get(item)).max().unwrap_or(&0);
    candidate.iter().map(|(item, count)| count.min(most(item))).sum()
}

pub fn skip_bigrams(tokens: &[u8], max_gap: Option<usize>) -> HashMap<(u8, u8), u64> {
    let reach = max_gap.map_or(usize::MAX, |gap| gap + 1);
    let pairs_from = |at: usize| tokens[at + 1..].iter().take(reach).map(move |&b| (tokens[at], b));
    tally((0..tokens.len()).flat_map(pairs_from))
}

/// The positions of rouge_score's longest common subsequence.
pub fn lcs(reference: &[u8], candidate: &[u8]) -> Vec<(usize, usize)> {
    let mut table = vec![vec![0; candidate.len() + 1]; reference.len() + 1];
    for (i, a) in reference.iter().enumerate() {
        for (j, b) in candidate.iter().enumerate() {
            table[i + 1][j + 1] =
                if a == b { table[i][j] + 1 } else { table[i][j + 1].max(table[i + 1][j]) };
        }
    }
    let (mut i, mut j, mut positions) = (reference.len(), candidate.len(), Vec::new());
    while i > 0 && j > 0 {
        if reference[i - 1] == candidate[j - 1] {
            (i, j) = (i - 1, j - 1);
            positions.insert(0, (i, j));
        } else if table[i][j - 1] > table[i - 1][j] {
            j -= 1;
        } else {
            i -= 1;
        }
    }
    positions
}

pub fn lsum_hits(reference: &[Vec<u8>], candidate: &[Vec<u8>]) -> u64 {
    let in_union = reference.iter().flat_map(|line| {
        let union = tally(candidate.iter().flat_map(|other| lcs(line, other)).map(|(at, _)| at));
        union.into_keys().map(|at| line[at])
    });
    clipped(&[tally(candidate.concat())], &tally(in_union))
}

pub fn edit_distance(reference: &[u8], candidate: &[u8]) -> u64 {
    let mut row: Vec<u64> = (0..=candidate.len() as u64).collect();
    for a in reference {
        let mut next = vec![row[0] + 1];
        for (j, b) in candidate.iter().enumerate() {
            next.push((row[j] + u64::from(a != b)).min(row[j + 1] + 1).min(next[j] + 1));
        }
        row = next;
    }
    row[candidate.len()]
}

/// METEOR with the default weights, where each stage says which candidate and reference words fit.
pub fn meteor(reference: &[u8], candidate: &[u8], stages: &[fn(u8, u8) -> bool]) -> f64 {
    let mut pairs: Vec<(usize, usize)> = Vec::new();
    for fits in stages {
        for i in (0..candidate.len()).rev() {
            let is_free = |j: usize| pairs.iter().all(|pair| pair.0 != i && pair.1 != j);
            let last =
                (0..reference.len()).rfind(|&j| fits(candidate[i], reference[j]) && is_free(j));
            pairs.extend(last.map(|j| (i, j)));
        }
    }
    if pairs.is_empty() {
        return 0.0;
    }
    pairs.sort_unstable();
    let chunks = pairs.chunk_by(|a, b| *b == (a.0 + 1, a.1 + 1)).count() as f64;
    let matches = pairs.len() as f64;
    let mean = matches / (0.9 * reference.len() as f64 + 0.1 * candidate.len() as f64);
    mean * (1.0 - 0.5 * (chunks / matches).powi(3))
}

/// TER's edits, with a full banded table for every move tried.
pub fn ter_edits(reference: &[u8], candidate: &[u8]) -> u64 {
    let (mut words, mut moves, mut tried) = (candidate.to_vec(), 0, 0);
    loop {
        let table = banded(reference, &words);
        let distance = table[words.len()][reference.len()];
        let mut best = None;
        for (start, len, target) in ter_moves(reference, &words, &table) {
            tried += 1;
            let mut moved = words.clone();
            let phrase: Vec<_> = moved.drain(start..start + len).collect();
            let at = if target > start + len { target - len } else { target.min(moved.len()) };
            moved.splice(at..at, phrase);
            let after = banded(reference, &moved)[moved.len()][reference.len()];
            let ranked = (after, usize::MAX - len, start, target, moved);
            best = best.into_iter().chain([ranked]).min();
            if tried >= 1000 {
                return moves + distance;
            }
        }
        match best {
            Some((after, .., moved)) if after < distance => (words, moves) = (moved, moves + 1),
            _ => return moves + distance,
        }
    }
}

fn banded(reference: &[u8], words: &[u8]) -> Vec<Vec<u64>> {
    let ratio = reference.len() as f64 / words.len().max(1) as f64;
    let half = if ratio > 50.0 { (ratio / 2.0 + 25.0).ceil() as usize } else { 25 };
    let mut table = vec![vec![1 << 40; reference.len() + 1]; words.len() + 1];
    table[0] = (0..=reference.len() as u64).collect();
    for i in 1..=words.len() {
        let diagonal = (i as f64 * ratio) as usize;
        let end = if i == words.len() { usize::MAX } else { diagonal + half };
        for j in diagonal.saturating_sub(half)..end.min(reference.len() + 1) {
            table[i][j] = table[i - 1][j] + 1;
            if j > 0 {
                let paired = table[i - 1][j - 1] + u64::from(words[i - 1] != reference[j - 1]);
                table[i][j] = table[i][j].min(paired).min(table[i][j - 1] + 1);
            }
        }
    }
    table
}

/// The start, length and target of each move that Tercom would try.
fn ter_moves(reference: &[u8], words: &[u8], table: &[Vec<u64>]) -> Vec<(usize, usize, usize)> {
    let (mut i, mut j) = (words.len(), reference.len());
    let (mut hits, mut after) = (Vec::new(), vec![0; j + 1]);
    while i > 0 && j > 0 {
        after[j] = i;
        let is_hit = words[i - 1] == reference[j - 1];
        if table[i][j] == table[i - 1][j - 1] + u64::from(!is_hit) {
            (i, j) = (i - 1, j - 1);
            hits.extend(is_hit.then_some((i, j)));
        } else if table[i][j] == table[i - 1][j] + 1 {
            i -= 1;
        } else {
            j -= 1;
        }
    }
    let mut moves = Vec::new();
    for start in 0..words.len() {
        for found in (0..reference.len()).filter(|found| found.abs_diff(start) <= 50) {
            let same = words[start..].iter().zip(&reference[found..]).take_while(|(a, b)| a == b);
            for len in 1..=same.count().min(10) {
                let here = hits.iter().filter(|hit| (start..start + len).contains(&hit.0));
                let there = hits.iter().filter(|hit| (found..found + len).contains(&hit.1));
                let is_inside = (start + 1..=start + len).contains(&after[found + 1]);
                if here.count() < len && there.count() < len && !is_inside {
                    let mut targets = after[found..=found + len].to_vec();
                    targets.dedup();
                    moves.extend(targets.into_iter().map(|target| (start, len, target)));
                }
            }
        }
    }
    moves
}
