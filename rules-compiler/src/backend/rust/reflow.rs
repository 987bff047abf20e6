//! The formatter's text, with tabs and wider lines. It breaks every list that passes 89 columns into a line for each member.

const INDENT: &str = "    ";
const WIDTH: usize = 120;

struct Line {
    depth: usize,
    code: String,
}

pub(super) fn reflow(formatted: &str) -> String {
    let mut lines: Vec<Line> = Vec::new();
    for line in formatted.lines() {
        let code = line.trim_start_matches(INDENT);
        let line = Line { depth: (line.len() - code.len()) / INDENT.len(), code: code.to_owned() };
        let (start, code) = list(&lines, &line)
            .or_else(|| short_block(&lines, &line))
            .filter(|(_, code)| fits(line.depth, code))
            .unwrap_or((lines.len(), line.code));
        lines.truncate(start);
        match lines.last_mut().filter(|last| continues(last, &code)) {
            Some(last) if code.starts_with('.') => last.code += &code,
            Some(last) => last.code += &format!(" {code}"),
            None => lines.push(Line { depth: line.depth, code }),
        }
    }
    lines.iter().flat_map(|line| ["\t".repeat(line.depth), format!("{}\n", line.code)]).collect()
}

fn fits(depth: usize, code: &str) -> bool {
    depth * INDENT.len() + code.chars().count() <= WIDTH
}

/// Whether `code` is the whole rest of the expression in `last`, and fits after it.
fn continues(last: &Line, code: &str) -> bool {
    let follows_on = ["else {", "+ ", "- ", "* ", "/ ", "< ", "&& "].iter().any(|start| code.starts_with(start))
        || code.starts_with('.') && !code.starts_with("..");
    let is_whole = |code: &str| !code.ends_with(['(', '[', '{', '<']) && !code.starts_with(['/', ')', ']', '}', '>']);
    follows_on
        && is_whole(&last.code)
        && is_whole(code.trim_start_matches("/ "))
        && fits(last.depth, &format!("{} {code}", last.code))
}

/// If `closing` ends an `else` or an arm that holds one expression: the position of its first line, and all of it as one.
fn short_block(lines: &[Line], closing: &Line) -> Option<(usize, String)> {
    let [.., start, only] = lines else { return None };
    let is_single = start.depth == closing.depth && only.depth == closing.depth + 1 && !only.code.starts_with("//");
    let is_short = start.code.ends_with("=> {") && closing.code == "}"
        || start.code.ends_with("else {") && closing.code == "};" && only.code.starts_with("return");
    (is_single && is_short).then(|| (lines.len() - 2, format!("{} {} {}", start.code, only.code, closing.code)))
}

/// The same, if `closing` ends a list.
fn list(lines: &[Line], closing: &Line) -> Option<(usize, String)> {
    let bracket = closing.code.chars().next().filter(|first| ")]}>".contains(*first))?;
    let is_member =
        |line: &&Line| line.depth == closing.depth + 1 && line.code.ends_with(',') && !line.code.starts_with("//");
    let members = lines.iter().rev().take(WIDTH).take_while(is_member).count();
    let opening = lines.len().checked_sub(members + 1).filter(|_| members > 0)?;
    let start = &lines[opening];
    if start.depth != closing.depth || !start.code.ends_with(['(', '[', '{', '<']) || start.code.starts_with("//") {
        return None;
    }
    let inside = lines[opening + 1..].iter().map(|line| line.code.as_str()).collect::<Vec<_>>().join(" ");
    // A tuple of one needs its comma.
    let is_call = start
        .code
        .strip_suffix('(')
        .is_some_and(|callee| callee.ends_with(|last: char| last.is_alphanumeric() || "_>".contains(last)));
    let inside = if bracket == ')' && members == 1 && !is_call { &inside } else { &inside[..inside.len() - 1] };
    let space = if bracket == '}' { " " } else { "" };
    let code = format!("{}{space}{inside}{space}{}", start.code, closing.code);
    Some((opening, code))
}

#[cfg(test)]
mod tests {
    use super::reflow;

    #[test]
    fn lists_join_from_the_inside_but_never_across_a_comment() {
        let broken = "f(\n    g(\n        (\n            a,\n        ),\n    ),\n    S {\n        x: 1,\n    },\n);\n";
        assert_eq!(reflow(broken), "f(g((a,)), S { x: 1 });\n");
        assert_eq!(reflow("S {\n    /// one,\n    x: u8,\n}\n"), "S {\n\t/// one,\n\tx: u8,\n}\n");
    }
}
