//! The text rows.

use crate::table::Table;

pub fn run(_: &Table) {}
