//! Averages whose parts may be undefined.

/// What an average does with a part that is 0/0, such as the precision of a class that was never
/// predicted, a query with no relevant item, or a segment that is blank on both sides.
///
/// Either way the full result says how many such parts there were, and an average with no defined
/// part is [`Undefined`](crate::Error::Undefined).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum UndefinedParts {
    /// The part counts as 0, as in the reference tools.
    #[default]
    CountAsZero,
    /// The part is left out. This can reward a model for not answering.
    Skip,
}

impl UndefinedParts {
    /// Its name in signatures.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::CountAsZero => "zero",
            Self::Skip => "skip",
        }
    }

    /// The mean of parts whose defined values add up to `sum`, given the total weight (or number)
    /// of the defined and of the undefined ones.
    pub(crate) fn mean(self, sum: f64, defined: f64, undefined: f64) -> Option<f64> {
        let weight = match self {
            Self::CountAsZero => defined + undefined,
            Self::Skip => defined,
        };
        (defined > 0.0).then(|| sum / weight)
    }
}

/// A running sum that carries its rounding error along, so that a billion small additions agree
/// with one large one.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Sum {
    #[cfg_attr(feature = "serde", serde(with = "crate::state::float"))]
    rounded: f64,
    #[cfg_attr(feature = "serde", serde(with = "crate::state::float"))]
    error: f64,
}

impl From<f64> for Sum {
    #[inline]
    fn from(value: f64) -> Self {
        Self { rounded: value, error: 0.0 }
    }
}

impl Sum {
    /// Adds a value by Knuth's two-sum.
    #[inline]
    pub(crate) fn add(&mut self, value: f64) {
        let rounded = self.rounded + value;
        let absorbed = rounded - self.rounded;
        self.error += (self.rounded - (rounded - absorbed)) + (value - absorbed);
        self.rounded = rounded;
    }

    #[inline]
    pub(crate) fn merge(&mut self, other: Self) {
        self.add(other.rounded);
        self.error += other.error;
    }

    /// The total, which is not finite once the sum has overflowed.
    #[inline]
    pub(crate) fn value(self) -> f64 {
        self.rounded + self.error
    }

    /// Whether a loaded sum is finite and in `range`, give or take rounding, and not made of two
    /// huge parts that cancel, which would swallow what is added to it.
    #[cfg(feature = "serde")]
    pub(crate) fn is_within(self, range: std::ops::RangeInclusive<f64>) -> bool {
        let (value, (least, most)) = (self.value(), range.into_inner());
        // Only terms of both signs can leave a sum smaller than its rounding error.
        let largest_error = if least < 0.0 { most.max(-least) } else { value };
        let reach = value.abs() * 1e-9;
        value.is_finite()
            && value + reach >= least
            && value - reach <= most
            && self.error.abs() <= largest_error
    }
}
