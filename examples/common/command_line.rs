//! The program's arguments.

/// Those after the program's name. Unlike `std::env::args`, it does not panic on bad UTF-8.
pub fn arguments() -> Result<impl Iterator<Item = String>, String> {
    let all: Result<Vec<_>, _> = std::env::args_os().skip(1).map(|one| one.into_string()).collect();
    all.map(Vec::into_iter).map_err(|argument| format!("{argument:?} is not UTF-8"))
}
