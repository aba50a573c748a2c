//! A history is saved as its options and scores. Loading records them again, so nothing that
//! follows from them can disagree.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{History, Options};
use crate::state::{self, State};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    options: Options,
    #[serde(with = "state::floats")]
    train: Vec<f64>,
    #[serde(with = "state::floats")]
    validation: Vec<f64>,
}

impl State for Saved {
    const KIND: &'static str = "history";

    fn check(&self) -> Result<(), String> {
        self.options.check().map_err(|error| error.to_string())?;
        state::require(self.train.len() == self.validation.len(), "each epoch has two scores")
    }
}

impl Serialize for History {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (train, validation) = self.epochs.iter().map(|e| (e.train, e.validation)).unzip();
        state::serialize(&Saved { options: self.options.clone(), train, validation }, serializer)
    }
}

impl<'de> Deserialize<'de> for History {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved { options, train, validation } = state::deserialize(deserializer)?;
        let mut history = Self::with_options(options);
        for (train, validation) in train.into_iter().zip(validation) {
            history.record(train, validation).map_err(de::Error::custom)?;
        }
        Ok(history)
    }
}
