//! BERTScore.
