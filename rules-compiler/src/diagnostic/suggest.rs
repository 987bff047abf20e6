use rules_runtime::case;

/// Longer texts are not names, and comparing them is slow.
const LONGEST: usize = 64;

/// The one of `known` that `written` is most likely a slip for.
pub(crate) fn closest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written: String = case::significant(written).collect();
    let length = written.chars().count();
    let allowed = length.div_ceil(3).min(3);
    let distance = |name: &str| {
        // An ability whose key is ambiguous goes by `Category|Key`.
        if name.split_once('|').is_some_and(|(_, key)| case::same_name(key, &written)) {
            return Some(0);
        }
        let name: String = case::significant(name).take(LONGEST).collect();
        if name.chars().count().abs_diff(length) <= allowed {
            let edits = strsim::osa_distance(&written, &name);
            if edits <= allowed && edits < length {
                return Some(edits);
            }
        }
        let abbreviates = length.min(name.len()) >= 3 && (name.starts_with(&written) || written.starts_with(&name));
        abbreviates.then_some(allowed + 1)
    };
    let scored = known.into_iter().filter_map(|name| Some((distance(name)?, name)));
    scored.min_by_key(|&(edits, _)| edits).map(|(_, name)| name)
}
