//! BERTScore as the papers write it, in `f64`, one text and one token at a time.

use crate::tiny::{HEADS, MAX_TOKENS, SPECIAL, Tiny, WIDTH, WORDS};

pub type Matrix = Vec<Vec<f64>>;

/// The ids of a text of known words and special tokens.
pub fn ids(text: &str) -> Vec<usize> {
    let id = |word| SPECIAL.iter().chain(&WORDS).position(|&known| known == word).unwrap();
    let words = text.split_whitespace().take(MAX_TOKENS - 2).map(id);
    [0].into_iter().chain(words).chain([2]).collect()
}

pub fn score(model: &Tiny, layer: usize, reference: &str, candidate: &str) -> [f64; 3] {
    weighted_score(model, layer, [reference, candidate].map(ids), |id| {
        f64::from(id != 0 && id != 2)
    })
}

pub fn weighted_score(
    model: &Tiny,
    layer: usize,
    texts: [Vec<usize>; 2],
    weight: impl Fn(usize) -> f64,
) -> [f64; 3] {
    greedy_match(
        texts.map(|ids| (encode(model, layer, &ids), ids.into_iter().map(&weight).collect())),
    )
}

/// Takes the reference's and the candidate's embeddings and weights.
pub fn greedy_match([reference, candidate]: [(Matrix, Vec<f64>); 2]) -> [f64; 3] {
    let cosine = |a: &[f64], b: &[f64]| dot(a, b) / (dot(a, a) * dot(b, b)).sqrt();
    let matched = |(rows, weights): &(Matrix, Vec<f64>), others: &Matrix| {
        let best = |row: &Vec<f64>| others.iter().map(|b| cosine(row, b)).fold(-1.0, f64::max);
        dot(&rows.iter().map(best).collect::<Vec<_>>(), weights) / weights.iter().sum::<f64>()
    };
    let (precision, recall) =
        (matched(&candidate, &reference.0), matched(&reference, &candidate.0));
    [precision, recall, 2.0 * precision * recall / (precision + recall)]
}

fn encode(model: &Tiny, layer: usize, ids: &[usize]) -> Matrix {
    let tensor = |name: String| -> Matrix {
        let (shape, values) = &model.tensors[&name];
        let widen = |row: &[f32]| row.iter().map(|&value| value.into()).collect();
        values.chunks(shape[shape.len() - 1]).map(widen).collect()
    };
    let parameters =
        |name: &str| (tensor(format!("{name}.weight")), tensor(format!("{name}.bias")));
    let linear = |name: &str, rows: &Matrix| {
        let (weights, bias) = parameters(name);
        table(rows.len(), weights.len(), |i, j| dot(&rows[i], &weights[j]) + bias[0][j])
    };
    let norm_of_sum = |name: &str, a: &Matrix, b: &Matrix| {
        let (gain, bias) = parameters(name);
        let epsilon = model.config["layer_norm_eps"].as_f64().unwrap_or(1e-12);
        let sum = table(a.len(), WIDTH, |i, j| a[i][j] + b[i][j]);
        table(a.len(), WIDTH, |i, j| {
            let mean = sum[i].iter().sum::<f64>() / WIDTH as f64;
            let variance = dot(&sum[i], &sum[i]) / WIDTH as f64 - mean * mean;
            (sum[i][j] - mean) / (variance + epsilon).sqrt() * gain[0][j] + bias[0][j]
        })
    };

    let [words, positions, types] = ["word", "position", "token_type"]
        .map(|table| tensor(format!("embeddings.{table}_embeddings.weight")));
    let position = |i: usize| match model.kind {
        "bert" | "distilbert" => i,
        _ if ids[i] == 1 => 1,
        _ => 2 + ids[..i].iter().filter(|&&id| id != 1).count(),
    };
    let has_types = f64::from(model.kind != "distilbert");
    let words = table(ids.len(), WIDTH, |i, j| words[ids[i]][j] + has_types * types[0][j]);
    let positions = table(ids.len(), WIDTH, |i, j| positions[position(i)][j]);
    let mut states = norm_of_sum("embeddings.LayerNorm", &words, &positions);
    for parts in (0..layer).map(|block| model.parts(block)) {
        let attended = attend([0, 1, 2].map(|part| linear(&parts[part], &states)));
        states = norm_of_sum(&parts[4], &states, &linear(&parts[3], &attended));
        let inner = linear(&parts[5], &states);
        let inner = table(ids.len(), inner[0].len(), |i, j| gelu(inner[i][j]));
        states = norm_of_sum(&parts[7], &states, &linear(&parts[6], &inner));
    }
    states
}

fn attend([queries, keys, values]: [Matrix; 3]) -> Matrix {
    let (tokens, size) = (queries.len(), WIDTH / HEADS);
    let shares: Vec<Matrix> = (0..HEADS)
        .map(|head| {
            let score = |i: usize, k: usize| {
                dot(&queries[i][head * size..][..size], &keys[k][head * size..])
            };
            table(tokens, tokens, |i, k| (score(i, k) / (size as f64).sqrt()).exp())
        })
        .collect();
    table(tokens, WIDTH, |i, j| {
        let shares = &shares[j / size][i];
        (0..tokens).map(|k| shares[k] * values[k][j]).sum::<f64>() / shares.iter().sum::<f64>()
    })
}

/// `x · Φ(x)`, from the series Φ(x) = 1/2 + φ(x) · (x + x³/3 + x⁵/15 + …).
fn gelu(x: f64) -> f64 {
    let (mut term, mut series, mut divisor) = (x, 0.0, 1.0);
    while term.abs() > 1e-12 * f64::abs(series) {
        series += term;
        divisor += 2.0;
        term *= x * x / divisor;
    }
    x * (0.5 + series * (-x * x / 2.0).exp() / std::f64::consts::TAU.sqrt())
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn table(rows: usize, columns: usize, cell: impl Fn(usize, usize) -> f64) -> Matrix {
    (0..rows).map(|i| (0..columns).map(|j| cell(i, j)).collect()).collect()
}
