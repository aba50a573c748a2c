//! A metric's numbers, by name.

use std::fmt::{self, Display};
use std::sync::Arc;

use foldhash::HashMap;

use super::evidence::{Detail, Evidence};
use super::names::push_label;
use super::table::{Style, Table};
use super::{Entry, Estimate};
use crate::{Error, Result};

/// One named number, with its [`Entry`].
#[derive(Debug, Clone, PartialEq)]
pub struct Score {
    pub(crate) name: String,
    pub(crate) entry: Entry,
    pub(crate) value: Result<f64>,
    pub(crate) trials: Option<f64>,
    /// The weight of the rows that the score is of, if those are only one group's.
    pub(crate) group_weight: Option<f64>,
    pub(crate) evidence: Option<Arc<Evidence>>,
}

impl Score {
    /// The full name, such as `recall/class/spam`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The score's range, its direction and its kind of estimate.
    pub fn entry(&self) -> Entry {
        self.entry
    }

    /// The value, or the reason why there is none.
    pub fn value(&self) -> Result<f64> {
        self.value.clone()
    }

    /// Replaces the name, for a score that has a parameter in it, such as `ndcg@10`.
    pub fn rename(&mut self, name: impl Display) -> &mut Self {
        self.name = name.to_string();
        self
    }

    /// Adds a qualifier to the name, as `macro` makes `f1/macro`.
    pub fn qualify(&mut self, qualifier: &str) -> &mut Self {
        if !self.name.is_empty() {
            self.name.extend(["/", qualifier]);
        }
        self
    }

    /// Says which class, column or group the score is of, as `class` and `spam` make
    /// `recall/class/spam`. In the label, `/`, `#`, `%` and control characters are percent-encoded.
    pub fn of(&mut self, kind: &str, label: impl Display) -> &mut Self {
        if !self.name.is_empty() {
            self.qualify(kind).name.push('/');
            push_label(&mut self.name, label);
        }
        self
    }

    /// Says how many rows a [proportion](Estimate::Proportion) is a share of, or their weight.
    ///
    /// Another bounded score may say how many rows it rests on, such as the positive rows of an
    /// average precision. It then has error bars even where it is perfect.
    pub fn out_of(&mut self, trials: f64) -> &mut Self {
        self.trials = Some(trials);
        self
    }
}

/// The list that [`Scored::list_scores`](super::Scored::list_scores) fills.
#[derive(Debug, Clone, Default)]
pub struct ScoreList {
    pub(crate) scores: Vec<Score>,
    /// The evidence that error bars ask for.
    pub(crate) detail: Detail,
    /// How many [`ByGroup`](crate::ByGroup)s are around the metric that lists its scores.
    pub(crate) group_depth: usize,
}

impl ScoreList {
    /// Adds a score under its entry's name, and returns it so that the name can be qualified.
    ///
    /// NaN is recorded as [`Undefined`](Error::Undefined), and an infinity as
    /// [`Overflow`](Error::Overflow).
    pub fn push(&mut self, entry: Entry, value: Result<f64>) -> &mut Score {
        let value = value.and_then(|value| match value {
            value if value.is_finite() => Ok(value),
            value if value.is_infinite() => Err(Error::Overflow { what: entry.name }),
            _ => Err(Error::Undefined { metric: entry.name, reason: "it is 0/0" }),
        });
        let index = self.scores.len();
        let (trials, group_weight, evidence) = Default::default();
        self.scores.push(Score {
            name: if self.detail == Detail::Unnamed { "" } else { entry.name }.to_owned(),
            entry,
            value,
            trials,
            group_weight,
            evidence,
        });
        &mut self.scores[index]
    }

    /// A list with no scores, which asks for this much evidence.
    pub(crate) fn asking_for(detail: Detail) -> Self {
        Self { detail, ..Self::default() }
    }

    /// Attaches evidence to the score that was added last, if it has a value and error bars have
    /// asked for that. Otherwise `evidence` is not called.
    pub(crate) fn explain(&mut self, evidence: impl FnOnce() -> Option<Evidence>) {
        let Some(score) = self.scores.last_mut() else { return };
        let is_wanted = match self.detail {
            Detail::Unnamed | Detail::Nothing => false,
            Detail::Bins => score.entry.estimate == Estimate::CalibrationError,
            Detail::Everything => true,
        };
        if is_wanted && score.value.is_ok() {
            score.evidence = evidence().map(Arc::new);
        }
    }

    /// Fails if the scores are those of an accumulator that has seen nothing.
    pub(crate) fn check_not_empty(&self) -> Result<()> {
        let is_empty = |score: &Score| matches!(score.value, Err(Error::Empty { .. }));
        match self.scores.first() {
            None => Err(Error::Empty { input: "rows" }),
            Some(first) if self.scores.iter().all(is_empty) => first.value().map(drop),
            Some(_) => Ok(()),
        }
    }
}

/// Every number of an accumulator, by name. It prints as a table, and serializes as a flat map.
///
/// A name is usually that of the score's function, then any qualifiers after slashes: `mse`, `f1/macro`,
/// `recall/class/spam`. Names are unique. In a label or a key, `/` is written `%2F`, `#` is `%23`
/// and `%` is `%25`. Where two members of a tuple have the same score, the second is `bleu#2`.
///
/// ```
/// use metrics::prelude::*;
///
/// let mut stats = metrics::regression::RegressionStats::default();
/// stats.update(&[3.0, 3.0], &[2.0, 5.0])?;
/// let scores = stats.scores()?;
/// assert_eq!(scores.get("mae")?, 1.5);
///
/// // The truth is constant, so R² has no value.
/// assert!(scores.iter().any(|score| score == ("r2", None)));
/// # Ok::<(), metrics::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Scores {
    scores: Vec<Score>,
    positions: HashMap<String, usize>,
}

impl Scores {
    /// The value of the score called `name`.
    ///
    /// # Errors
    ///
    /// [`UnknownScore`](Error::UnknownScore), which lists the names that there are, or the reason
    /// why this score has no value, which is usually [`Undefined`](Error::Undefined).
    pub fn get(&self, name: &str) -> Result<f64> {
        self.find(name)?.value()
    }

    /// The score called `name`, with its entry, or [`UnknownScore`](Error::UnknownScore).
    pub fn find(&self, name: &str) -> Result<&Score> {
        self.position(name).map(|position| &self.scores[position]).ok_or_else(|| {
            let known = self.scores.iter().map(|score| score.name.clone()).collect();
            Error::UnknownScore { name: name.to_owned(), known }
        })
    }

    /// Each name with its value, or with `None` where it has none.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, Option<f64>)> + Clone {
        self.scores.iter().map(|score| (score.name(), score.value.as_ref().ok().copied()))
    }

    /// The scores with their entries, in the order of [`iter`](Self::iter).
    pub fn as_slice(&self) -> &[Score] {
        &self.scores
    }

    /// Only the scores called `names`, in that order, or [`UnknownScore`](Error::UnknownScore).
    pub fn select(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let chosen = names.into_iter().map(|name| self.find(name.as_ref()).cloned());
        Ok(ScoreList { scores: chosen.collect::<Result<_>>()?, ..ScoreList::default() }.into())
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }
}

/// Finishes the list, and numbers the names that repeat.
impl From<ScoreList> for Scores {
    fn from(ScoreList { mut scores, .. }: ScoreList) -> Self {
        let mut positions = HashMap::default();
        let mut copies = HashMap::<String, usize>::default();
        positions.reserve(scores.len());
        for (position, score) in scores.iter_mut().enumerate() {
            while positions.contains_key(&score.name) {
                let copy = copies.entry(score.name.clone()).or_insert(1);
                *copy += 1;
                score.name += &format!("#{copy}");
            }
            positions.insert(score.name.clone(), position);
        }
        Self { scores, positions }
    }
}

/// Collects numbers of your own, of which nothing is known but their names.
impl<Name: Display> FromIterator<(Name, Option<f64>)> for Scores {
    fn from_iter<I: IntoIterator<Item = (Name, Option<f64>)>>(scores: I) -> Self {
        const ENTRY: Entry = Entry::new("the score", Estimate::Other);
        let mut list = ScoreList::default();
        for (name, value) in scores {
            let missing = Error::Undefined { metric: ENTRY.name, reason: "it was given no value" };
            list.push(ENTRY, value.ok_or(missing)).rename(name);
        }
        list.into()
    }
}

/// Compares the names and the values.
impl PartialEq for Scores {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Display for Scores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (style, mut table) = (Style::of(f), Table::default());
        for Score { name, entry, value, .. } in &self.scores {
            table.row(name, [style.entry(*entry, value)]);
        }
        table.fmt(f)
    }
}

#[cfg(feature = "serde")]
mod flat_map {
    use serde::de::{MapAccess, Visitor};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Scores, fmt};

    impl Serialize for Scores {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_map(self.iter())
        }
    }

    impl<'de> Deserialize<'de> for Scores {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_map(InOrder)
        }
    }

    struct InOrder;

    impl<'de> Visitor<'de> for InOrder {
        type Value = Scores;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map from names to scores")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Scores, A::Error> {
            std::iter::from_fn(|| map.next_entry::<String, Option<f64>>().transpose()).collect()
        }
    }
}
