//! The forms that a segment's references can take.

use std::borrow::Cow;

use crate::{Error, Result};

/// The references of one segment: one string, or a slice, array or `Vec` of strings.
///
/// A blank reference beside one that is not blank is ignored, so uneven reference files can be
/// padded with empty lines.
pub trait References: Sync {
    /// The references, in order.
    fn texts(&self) -> impl Iterator<Item = &str> + Clone;
}

macro_rules! one_reference {
    ($($text:ty),*) => {$(
        impl References for $text {
            fn texts(&self) -> impl Iterator<Item = &str> + Clone {
                std::iter::once(&self[..])
            }
        }
    )*};
}
one_reference!(str, String, Box<str>, Cow<'_, str>);

impl<S: AsRef<str> + Sync> References for [S] {
    fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.iter().map(S::as_ref)
    }
}

impl<S: AsRef<str> + Sync, const N: usize> References for [S; N] {
    fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self[..].texts()
    }
}

impl<S: AsRef<str> + Sync> References for Vec<S> {
    fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self[..].texts()
    }
}

impl<R: References + ?Sized> References for &R {
    fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        (**self).texts()
    }
}

/// The references that `segment` is scored against: those that are not blank, or the first alone
/// if all are.
pub(crate) fn usable<R: Copy>(
    references: impl Iterator<Item = R> + Clone,
    segment: usize,
    is_blank: impl Fn(R) -> bool + Clone,
) -> Result<impl Iterator<Item = R> + Clone> {
    let Some(first) = references.clone().next() else {
        return Err(Error::NoReference { segment });
    };
    let mut filled = references.filter(move |&reference| !is_blank(reference));
    Ok(std::iter::once(filled.next().unwrap_or(first)).chain(filled))
}

/// Whitespace as Python's `str.split` and `str.strip` see it.
#[inline]
pub(crate) const fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{1c}'..='\u{1f}')
}

/// Whether a text is empty or all whitespace.
#[inline]
pub(crate) fn is_blank(text: &str) -> bool {
    text.chars().all(is_space)
}
