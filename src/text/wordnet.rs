//! WordNet synonyms.
