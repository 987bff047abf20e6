//! What a misspelt name was meant to be.

use crate::base::names::significant;
use rules_runtime::case;

/// Longer texts are not names, and comparing them is slow.
const LONGEST: usize = 64;

/// The one of `known` that `written` is most likely a slip for.
pub(crate) fn closest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written = Spelling::of(written);
    let allowed = written.length.div_ceil(3).min(3);
    // An abbreviation counts as one edit more than is allowed.
    let mut best = None;
    let mut to_beat = allowed + 2;
    for name in known {
        // It may have been written without the group or folder that comes before it.
        if name.rsplit_once(['|', '/']).is_some_and(|(_, last)| case::same_name(last, &written.text)) {
            return Some(name);
        }
        let other = Spelling::of(name);
        let edits = written.edits(&other, allowed.min(to_beat - 1)).filter(|&edits| edits < written.length);
        match edits.or_else(|| written.shares_start(&other).then_some(allowed + 1)) {
            Some(0) => return Some(name),
            Some(edits) if edits < to_beat => (best, to_beat) = (Some(name), edits),
            _ => {}
        }
    }
    best
}

/// The one of `known` that is as long as `written`, give or take a letter, and so like it that it must be meant.
pub(crate) fn slip<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if written.len() <= 3 {
        return None;
    }
    closest(written, known.into_iter().filter(|name| name.len().abs_diff(written.len()) < 2))
}

/// Whether one letter that is added, dropped, changed or swapped makes `a` of `b`, ignoring case.
///
/// Numbered names, like `tier1` and `tier2`, differ on purpose.
pub(crate) fn is_one_edit(a: &str, b: &str) -> bool {
    let digits = |name| str::bytes(name).filter(u8::is_ascii_digit);
    a.len().abs_diff(b.len()) <= size_of::<char>()
        && Spelling::of(a).edits(&Spelling::of(b), 1) == Some(1)
        && digits(a).eq(digits(b))
}

struct Spelling {
    text: String,
    length: usize,
    /// A bit for each character that it has. Some characters share one.
    characters: u128,
}

impl Spelling {
    fn of(name: &str) -> Self {
        let text = significant(name);
        let mut length = 0;
        let mut characters = 0;
        for character in text.chars() {
            length += 1;
            characters |= 1 << (character as u32 % u128::BITS);
        }
        Self { text, length, characters }
    }

    /// The edits between the two, unless they are more than `most`.
    fn edits(&self, other: &Self, most: usize) -> Option<usize> {
        // Each character that only one of them has takes an edit, which rules out nearly all names at once.
        let only_in = |a: &Self, b: &Self| (a.characters & !b.characters).count_ones() as usize;
        let least = self.length.abs_diff(other.length).max(only_in(self, other)).max(only_in(other, self));
        if least > most || other.length > LONGEST {
            return None;
        }
        let edits = if most == 0 {
            usize::from(self.text != other.text)
        } else {
            strsim::osa_distance(&self.text, &other.text)
        };
        (edits <= most).then_some(edits)
    }

    /// Whether one abbreviates the other.
    fn shares_start(&self, other: &Self) -> bool {
        self.length.min(other.length) >= 3 && (self.text.starts_with(&other.text) || other.text.starts_with(&self.text))
    }
}

#[cfg(test)]
mod tests {
    use super::{closest, slip};
    use crate::base::limits;
    use crate::{Rules, Sources};

    #[test]
    fn the_fewest_edits_win_and_then_the_first() {
        let known = ["Strengthen", "Stealth", "Strength", "Strenght", "Feat|Dodge", "Épée"];
        for (written, meant) in [
            ("strenth", Some("Strength")),
            ("Stren ght", Some("Strenght")),
            ("Str", Some("Strengthen")),
            ("dodge", Some("Feat|Dodge")),
            ("épee", Some("Épée")),
            ("Luck", None),
            ("S", None),
        ] {
            assert_eq!(closest(written, known), meant, "{written}");
        }
        assert_eq!([slip("Stelth", known), slip("Stre", known)], [Some("Stealth"), None]);
    }

    #[test]
    fn suggestions_stop_but_every_mistake_is_counted() {
        let objects = limits::CANDIDATES / 100;
        let declared = (0..objects).map(|object| format!("BUFF:buff{object}\n"));
        let granted = (0..300).map(|object| format!("GRANT:BUFF|bfuf{object}\n"));
        let text: String = ["DYNAMICSCOPE:BUFF\n".to_owned()].into_iter().chain(declared).chain(granted).collect();
        let mut sources = Sources::default();
        sources.add("buffs.lst", text.as_bytes());
        let report = Rules::compile(sources).unwrap_err();
        assert_eq!(report.problems()[99].helps, ["did you mean `buff99`?"]);
        assert!(report.problems()[100].helps.is_empty());
        assert_eq!(report.problems()[limits::DIAGNOSTICS].message, "100 more errors not shown");
    }
}
