//! Gathers lines by topic, in a few bytes more than their documents' ids.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use foldhash::HashMap;

use crate::numeric::check;
use crate::numeric::interner::Interner;
use crate::ranking::order::check_length;
use crate::{Error, Result};

/// A list of ids in one string. A `String` for each would take five times the memory.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Ids {
    text: String,
    lengths: Vec<u32>,
}

impl Ids {
    pub(super) fn new(ids: &[&str]) -> Self {
        Self { text: ids.concat(), lengths: ids.iter().map(|id| id.len() as u32).collect() }
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        let mut rest = self.text.as_str();
        self.lengths.iter().map(move |&length| {
            let id;
            (id, rest) = rest.split_at(length as usize);
            id
        })
    }
}

/// What one line says about its document.
#[derive(Clone, Copy)]
pub(super) struct Row {
    /// The grade, the score or the rank.
    pub(super) value: f64,
    /// A digest of a TREC run's rank. It tells a repeated line from a document that is ranked twice.
    pub(super) rank: u32,
    /// The line's number, or its index if it came from memory.
    pub(super) line: u32,
}

#[derive(Default)]
struct Rows {
    documents: Ids,
    rows: Vec<Row>,
}

/// The lines read so far. Topics may come in any order.
#[derive(Default)]
pub(super) struct Topics {
    earlier: HashMap<String, Rows>,
    /// The latest lines, which share a topic. They are filed together when the topic changes, which
    /// spares a look-up for each line, and gives the topic just the memory that it needs.
    latest: Rows,
    latest_topic: String,
}

/// One topic's documents, each of them once, with their values.
pub(super) struct Topic<'a> {
    pub(super) documents: Vec<&'a str>,
    pub(super) values: Vec<f64>,
    pub(super) first_line: usize,
}

impl Topics {
    /// Gathers each topic, document and value, once `check_value` has passed the value and its index.
    pub(super) fn from_memory(
        lines: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>, impl Into<f64>)>,
        check_value: fn(usize, f64) -> Result<()>,
    ) -> Result<Self> {
        let mut topics = Self::default();
        for (index, (topic, document, value)) in lines.into_iter().enumerate() {
            let (document, value) = (document.as_ref(), value.into());
            check_value(index, value)?;
            let length = document.len() as u64;
            check::limit("the length of an id", length, u32::MAX.into())?;
            let line = u32::try_from(index).unwrap_or(u32::MAX);
            topics.push(topic.as_ref(), document, Row { value, rank: 0, line });
        }
        Ok(topics)
    }

    #[inline(always)]
    pub(super) fn push(&mut self, topic: &str, document: &str, row: Row) {
        if topic != self.latest_topic {
            self.file_latest();
            topic.clone_into(&mut self.latest_topic);
        }
        self.latest.documents.text.push_str(document);
        self.latest.documents.lengths.push(document.len() as u32);
        self.latest.rows.push(row);
    }

    fn file_latest(&mut self) {
        let Rows { documents, rows } = &mut self.latest;
        if rows.is_empty() {
            return;
        }
        let filed = match self.earlier.get_mut(&self.latest_topic) {
            Some(filed) => filed,
            None => self.earlier.entry(self.latest_topic.clone()).or_default(),
        };
        filed.rows.append(rows);
        filed.documents.lengths.append(&mut documents.lengths);
        filed.documents.text.push_str(&documents.text);
        documents.text.clear();
    }

    /// Turns each topic into a `T`. A line that repeats another is dropped, and one that says
    /// something else about the same document is an error.
    pub(super) fn finish<T>(
        mut self,
        source: Source,
        mut convert: impl FnMut(Topic) -> Result<T>,
    ) -> Result<BTreeMap<String, T>> {
        self.file_latest();
        let (mut seen, mut firsts) = (Interner::default(), Vec::new());
        let finish_topic = |(topic, Rows { documents, rows }): (String, Rows)| {
            check_length(rows.len())?;
            let (mut documents, mut repeats): (Vec<&str>, _) =
                (documents.iter().collect(), Vec::new());
            let document = |&row: &usize| documents[row];
            let is_same = |a: &_, b: &_| a == b || document(a) == document(b);
            firsts.resize(rows.len(), 0);
            seen.number_by_first_copies(
                0..rows.len(),
                |row, by| (row, by.hash_one(document(&row))),
                is_same,
                &mut firsts,
            );
            for (index, (&first, &document)) in firsts.iter().zip(&documents).enumerate() {
                let first = first as usize;
                if first != index {
                    source.check_repeat((&topic, document), &rows[first], &rows[index])?;
                    repeats.push(index);
                }
            }
            let mut values: Vec<f64> = rows.iter().map(|row| row.value).collect();
            remove_all(&mut documents, &repeats);
            remove_all(&mut values, &repeats);
            let first_line = rows[0].line as usize;
            Ok((topic, convert(Topic { documents, values, first_line })?))
        };
        // In the order of their names, the topics of a bad file always give the same error.
        let topics: BTreeMap<String, Rows> = self.earlier.into_iter().collect();
        topics.into_iter().map(finish_topic).collect()
    }
}

/// Removes the items at `indices`, which rise.
fn remove_all<T>(items: &mut Vec<T>, indices: &[usize]) {
    if !indices.is_empty() {
        let (mut indices, mut all) = (indices.iter().copied().peekable(), 0..);
        items.retain(|_| all.next().and_then(|index| indices.next_if_eq(&index)).is_none());
    }
}

/// Where lines came from, with the name that errors give it.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Text(&'a str),
    Memory(&'static str),
}

impl Source<'_> {
    /// Checks that two rows about one document say the same.
    fn check_repeat(
        self,
        (topic, document): (&str, &str),
        first: &Row,
        second: &Row,
    ) -> Result<()> {
        if (first.value, first.rank) == (second.value, second.rank) {
            return Ok(());
        }
        Err(match self {
            Self::Memory(input) => Error::Duplicate { input, index: second.line as usize },
            Self::Text(input) => Error::Parse {
                input: input.to_owned(),
                line: second.line as usize,
                reason: format!(
                    "topic {topic:?} already has document {document:?}, and line {} differs",
                    first.line
                ),
            },
        })
    }
}
