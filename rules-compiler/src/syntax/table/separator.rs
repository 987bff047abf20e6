//! Which character separates the cells of a text file.

use crate::base::diagnostic::Diagnostic;
use crate::source::Snippet;

/// In order of preference: a tab is hardly ever a part of a cell, and a bar is a part of every modifier.
const SEPARATORS: [u8; 4] = *b"\t;,|";
/// The records that decide, so that adding a row cannot change the separator.
const SAMPLE: usize = 12;

/// How one character is used in one record, outside quotes.
#[derive(Clone, Copy, Default)]
struct Uses {
    count: usize,
    /// Those with a space after them, as in prose.
    spaced: usize,
}

/// A character's uses in each of the first records.
struct Candidate {
    separator: u8,
    records: Vec<Uses>,
}

impl Candidate {
    fn records_with_it(&self) -> usize {
        self.records.iter().filter(|uses| uses.count > 0).count()
    }

    fn is_always_spaced(&self) -> bool {
        self.records.iter().all(|uses| uses.spaced == uses.count)
    }

    /// Whether it is only the punctuation of some rows, under a header of one word.
    fn is_punctuation(&self) -> bool {
        let is_in_header = self.records.first().is_some_and(|first| first.count > 0);
        !is_in_header && self.is_always_spaced() && self.records_with_it() + 1 < self.records.len()
    }

    /// Whether it would split every record into as many cells as the first.
    fn splits_evenly(&self) -> bool {
        self.records.iter().all(|uses| uses.count == self.records[0].count)
    }

    fn is_spaced_in_header(&self) -> bool {
        self.records[0].spaced > 0
    }
}

/// The separator that most of the first records hold. A file with none has commas.
pub(super) fn choose(text: &Snippet<'_>) -> Result<u8, Diagnostic> {
    let mut candidates = sample(text);
    candidates
        .retain(|candidate| candidate.records_with_it() * 3 > candidate.records.len() && !candidate.is_punctuation());
    let most = candidates.iter().map(Candidate::records_with_it).max();
    candidates.retain(|candidate| Some(candidate.records_with_it()) == most);
    let [semicolon @ Candidate { separator: b';', .. }, comma @ Candidate { separator: b',', .. }, ..] =
        &candidates[..]
    else {
        return Ok(candidates.first().map_or(b',', |first| first.separator));
    };
    let fitness = |candidate: &Candidate| (candidate.splits_evenly(), !candidate.is_spaced_in_header());
    if fitness(comma) > fitness(semicolon) {
        Ok(b',')
    } else if fitness(comma) == fitness(semicolon) && comma.splits_evenly() {
        let header = text.slice(0..text.find('\n').unwrap_or(text.len()));
        let problem = Diagnostic::at(header.span, "either `;` or `,` could separate the cells of this file");
        Err(problem.help("say which, in a first line `sep=;` or `sep=,`"))
    } else {
        Ok(b';')
    }
}

fn sample(text: &str) -> Vec<Candidate> {
    let mut candidates = Vec::from(SEPARATORS.map(|separator| Candidate { separator, records: Vec::new() }));
    let mut record = [Uses::default(); SEPARATORS.len()];
    let mut is_quoted = false;
    for line in text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with("# ")).take(SAMPLE) {
        let mut previous = b',';
        for (at, byte) in line.bytes().enumerate() {
            if byte == b'"' {
                is_quoted = !is_quoted && (SEPARATORS.contains(&previous) || matches!(previous, b'"' | b' '));
            } else if !is_quoted && let Some(which) = SEPARATORS.iter().position(|&separator| separator == byte) {
                record[which].count += 1;
                record[which].spaced += usize::from(line.as_bytes().get(at + 1) == Some(&b' '));
            }
            previous = byte;
        }
        if !is_quoted {
            for (candidate, uses) in candidates.iter_mut().zip(std::mem::take(&mut record)) {
                candidate.records.push(uses);
            }
        }
    }
    candidates
}
