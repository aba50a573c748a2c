//! Least-squares polynomials on -1 to 1.

/// Coefficients of Chebyshev polynomials, which unlike plain powers keep the fit well conditioned.
pub struct Polynomial(Vec<f64>);

impl Polynomial {
    /// Solves the normal equations for `points`, which must have more distinct `x` than `degree`.
    pub fn fit(degree: usize, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let terms = degree + 1;
        let mut equations = vec![vec![0.0; terms + 1]; terms];
        for (x, y) in points {
            let row: Vec<f64> = chebyshev(x).take(terms).chain([y]).collect();
            for (equation, &factor) in equations.iter_mut().zip(&row) {
                add_multiple(equation, factor, &row);
            }
        }
        // The matrix is positive definite, so Gauss-Jordan elimination needs no row swaps.
        for term in 0..terms {
            let pivot = equations[term].clone();
            for (_, equation) in equations.iter_mut().enumerate().filter(|(i, _)| *i != term) {
                let factor = -equation[term] / pivot[term];
                add_multiple(equation, factor, &pivot);
            }
        }
        Self((0..terms).map(|term| equations[term][terms] / equations[term][term]).collect())
    }

    pub fn at(&self, x: f64) -> f64 {
        self.0.iter().zip(chebyshev(x)).map(|(coefficient, term)| coefficient * term).sum()
    }
}

fn chebyshev(x: f64) -> impl Iterator<Item = f64> {
    let next = move |&(term, above): &(f64, f64)| Some((above, 2.0 * x * above - term));
    std::iter::successors(Some((1.0, x)), next).map(|(term, _)| term)
}

fn add_multiple(target: &mut [f64], factor: f64, source: &[f64]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target += factor * source);
}
