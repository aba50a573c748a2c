//! The names of the methods, and of the reasons for giving no result.

use std::fmt::{self, Display};

use crate::Error;

/// How an interval or a p-value was found. It follows from the score's [`Entry`](crate::Entry).
///
/// On an ordinary test set, each method is the published one that it names, unless it says otherwise.
/// Where a few rows decide a score, those methods give intervals that are too narrow, so this crate
/// adds guards of its own, which are listed here. The guards rest on simulation and not on a proof.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Method {
    /// Wilson's (1927) score interval of a proportion.
    Wilson,
    /// Wilson's interval with a Poisson bound at the end that is within three rows of 0 or 1, or two
    /// if there are under 50 (Brown, Cai and DasGupta, 2001).
    ModifiedWilson,
    /// Wilson's interval on the effective number of rows (Korn and Graubard, 1998), which comes
    /// from the jackknife's variance. Korn and Graubard treat proportions; using it for any score
    /// with two bounds, and shifting it by the jackknife's bias, is this crate's adaptation.
    ///
    /// It has four guards. A skewed mean's long side reaches as far as [`Jackknife`](Self::Jackknife)'s.
    /// With weights or units, the variance allows for an error that was not seen. In an average, a
    /// class that is all right or all wrong adds its own Wilson interval. If the rows show no spread,
    /// the interval is Wilson's on their number.
    JackknifeWilson,
    /// The jackknife's variance and bias (Tukey, 1958) with Student's t. A skewed score's long side
    /// reaches as far as the ABC interval of DiCiccio and Efron (1992), while the short side, unlike
    /// theirs, is not shortened. What R² lacks of 1 is taken on a logarithmic scale.
    ///
    /// It has two guards. The standard error of a difference between counts of rows, or of a match
    /// between clusterings, is at least about one row's share. The interval of a difference holds
    /// the ends both with and without the bias.
    Jackknife,
    /// The variance of a ROC-AUC by DeLong, DeLong and Clarke-Pearson (1988), on the logit scale
    /// for an interval. As a test on few rows it uses Student's t (Brunner and Munzel, 2000). As a
    /// guard, that test allows for one row on which the systems are unrelated.
    DeLong,
    /// The smallest interval that holds both DeLong's and Newcombe's (2006) score interval, where few
    /// rows are misranked. Joining the two is this crate's choice.
    DeLongNewcombe,
    /// The smallest interval that holds both the jackknife's and Newcombe's, for units of several
    /// rows or binned scores.
    JackknifeNewcombe,
    /// Woodruff's (1952) interval of a median, from the quantiles around it.
    Woodruff,
    /// A calibration error, plus and minus a percentile of the summed absolute noise in its bins.
    ///
    /// This is not a published interval, but a bound from the triangle inequality, whose noise comes
    /// from a multiplier bootstrap (Wu, 1986). As a guard, a bin whose rows all agree still gets some.
    BinNoise,
    /// Bonett and Price's (2012) interval of the difference between paired proportions.
    BonettPrice,
    /// McNemar's (1947) exact test.
    McNemar,
    /// The percentile bootstrap (Efron, 1979).
    Bootstrap,
    /// Approximate randomization (Noreen, 1989).
    Randomization,
}

impl Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Wilson => "Wilson",
            Self::ModifiedWilson => "modified Wilson",
            Self::JackknifeWilson => "jackknife, Wilson",
            Self::Jackknife => "jackknife",
            Self::DeLong => "DeLong",
            Self::DeLongNewcombe => "DeLong, Newcombe",
            Self::JackknifeNewcombe => "jackknife, Newcombe",
            Self::Woodruff => "Woodruff",
            Self::BinNoise => "noise in the bins",
            Self::BonettPrice => "Bonett-Price",
            Self::McNemar => "McNemar",
            Self::Bootstrap => "bootstrap",
            Self::Randomization => "randomization",
        })
    }
}

/// Why a score has no interval and no test.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Refusal {
    /// The score itself is undefined, for one system or both.
    NoScore,
    /// It is a fact about the data, such as its number of rows.
    NotAnEstimate,
    /// It is a maximum or a minimum.
    Extreme,
    /// No sound method is known for its kind of estimate.
    NoMethod,
    /// It rests on too few units.
    TooFewUnits,
    /// The units all agree, and nothing bounds how far another one could differ.
    NoSpread,
    /// An end of the interval is too large for an `f64`.
    TooLarge,
}

impl Refusal {
    /// The [`Undefined`](Error::Undefined) error that gives this reason.
    pub fn error(self) -> Error {
        Error::Undefined { metric: "the interval", reason: self.reason() }
    }

    fn reason(self) -> &'static str {
        match self {
            Self::NoScore => "the score itself is undefined",
            Self::NotAnEstimate => "it describes the data, and is not an estimate",
            Self::Extreme => "a test set cannot bound a maximum or a minimum",
            Self::NoMethod => "no sound method is known for this kind of score",
            Self::TooFewUnits => "it rests on too few rows or units",
            Self::NoSpread => "the rows agree too closely to show how far it could vary",
            Self::TooLarge => "an end is too large to represent",
        }
    }
}

impl Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.reason())
    }
}
