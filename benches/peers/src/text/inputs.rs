//! The texts that the rows run on.

use std::collections::HashMap;

use crate::table::corpus_lines;

pub struct Texts {
    pub name: &'static str,
    pub references: Vec<Vec<String>>,
    pub candidates: Vec<String>,
}

impl Texts {
    /// A language pair's first system, against the references with these letters.
    pub fn translations(name: &'static str, pair: &str, letters: &str) -> Self {
        let file = |letter| corpus_lines(&format!("mt/{pair}.ref-{letter}.txt"));
        let files: Vec<_> = letters.chars().map(file).collect();
        let candidates = corpus_lines(&format!("mt/{pair}.sys-1.txt"));
        Self { name, references: transposed(&files), candidates }
    }

    pub fn summaries(name: &'static str, file: &str) -> Self {
        let row = |line: &String| {
            let row: serde_json::Value = serde_json::from_str(line).unwrap();
            let references = serde_json::from_value(row["references"].clone()).unwrap();
            (references, row["candidate"].as_str().unwrap().to_owned())
        };
        let lines = corpus_lines(&format!("summaries/{file}.jsonl"));
        let (references, candidates) = lines.iter().map(row).unzip();
        Self { name, references, candidates }
    }

    pub fn pair(name: &'static str, reference: String, candidate: String) -> Self {
        Self { name, references: vec![vec![reference]], candidates: vec![candidate] }
    }

    /// All segments as one.
    pub fn joined(&self, name: &'static str) -> Self {
        Self::pair(name, self.first_references().join("\n"), self.candidates.join("\n"))
    }

    pub fn first(&self, count: usize) -> Self {
        Self {
            name: self.name,
            references: self.references.iter().take(count).cloned().collect(),
            candidates: self.candidates.iter().take(count).cloned().collect(),
        }
    }

    pub fn repeated(&self, times: usize) -> Self {
        let (references, candidates) = (&self.references, &self.candidates);
        Self {
            name: self.name,
            references: vec![references.clone(); times].concat(),
            candidates: vec![candidates.clone(); times].concat(),
        }
    }

    /// The same texts, with spaces after each.
    pub fn padded(&self, spaces: usize) -> Self {
        self.rewritten(self.name, |text| text.to_owned() + &" ".repeat(spaces))
    }

    /// The same texts with each Latin letter as a Devanagari one. The corpus has no Hindi, and
    /// these take as many bytes and have as many vowel signs.
    pub fn in_devanagari(&self) -> Self {
        let letters: Vec<char> = "ाबचदेफगहिजकलमनोपखरसतुवभषयझ".chars().collect();
        let letter = |latin: char| match latin.to_ascii_lowercase() {
            small @ 'a'..='z' => letters[small as usize - 'a' as usize],
            _ => latin,
        };
        self.rewritten("Hindi's script", |text| text.chars().map(letter).collect())
    }

    fn rewritten(&self, name: &'static str, rewrite: impl Fn(&str) -> String) -> Self {
        let all = |texts: &Vec<String>| Vec::from_iter(texts.iter().map(|text| rewrite(text)));
        let references = self.references.iter().map(all).collect();
        Self { name, references, candidates: all(&self.candidates) }
    }

    pub fn first_references(&self) -> Vec<&str> {
        self.references.iter().map(|references| &references[0][..]).collect()
    }

    pub fn segments(&self) -> impl Iterator<Item = (&Vec<String>, &String)> {
        self.references.iter().zip(&self.candidates)
    }

    /// The references and candidates as the ids of their words.
    pub fn ids(&self) -> (Vec<Vec<Vec<u32>>>, Vec<Vec<u32>>) {
        let mut known = HashMap::new();
        let mut ids = |text: &String| -> Vec<u32> {
            let id = |word: &str| {
                let next = known.len() as u32;
                *known.entry(word.to_owned()).or_insert(next)
            };
            text.split_whitespace().map(id).collect()
        };
        let references = self.references.iter().map(|all| all.iter().map(&mut ids).collect());
        (references.collect(), self.candidates.iter().map(ids).collect())
    }
}

pub fn transposed(rows: &[Vec<String>]) -> Vec<Vec<String>> {
    (0..rows[0].len()).map(|index| rows.iter().map(|row| row[index].clone()).collect()).collect()
}
