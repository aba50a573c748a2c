//! Reads files that have one segment on each line.

/// The lines of a UTF-8 file, blank ones included, with LF or CRLF endings.
pub fn read(path: &str) -> Result<Vec<String>, String> {
    let bytes = std::fs::read(path).map_err(|e| format!("cannot read {path}: {e}"))?;
    let text = str::from_utf8(&bytes).map_err(|error| {
        let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
        format!("{path}, line {line}: save the file as UTF-8")
    })?;
    // Files that were joined have a byte-order mark at the start of each part.
    let without_mark = |line: &str| line.trim_start_matches('\u{feff}').to_owned();
    let lines: Vec<_> = text.trim_start_matches('\u{feff}').lines().map(without_mark).collect();
    match &lines[..] {
        [] => Err(format!("{path} is empty")),
        [only] if only.contains('\r') => Err(format!("{path} ends its lines in CR, not in LF")),
        _ if text.contains('\0') => Err(format!("{path} has NUL bytes: save it as UTF-8 text")),
        _ => Ok(lines),
    }
}

/// The candidates, and for each of them its line from every file of references.
pub fn read_aligned(
    candidates_path: &str,
    reference_paths: &[String],
) -> Result<(Vec<String>, Vec<Vec<String>>), String> {
    let candidates = read(candidates_path)?;
    let mut references = vec![Vec::new(); candidates.len()];
    for path in reference_paths {
        let lines = read(path)?;
        if lines.len() != candidates.len() {
            let (ours, theirs) = (candidates.len(), lines.len());
            return Err(format!("{candidates_path} has {ours} lines, but {path} has {theirs}"));
        }
        references.iter_mut().zip(lines).for_each(|(all, line)| all.push(line));
    }
    Ok((candidates, references))
}
