//! Fills the holes in the wording of a cause.
//!
//! | Hole | Takes | Shows |
//! |---|---|---|
//! | `{}` | The next value | `5`, `"Axe"` |
//! | `{name}` | The next name | `Weapons` |
//! | `{operation}` | The next name, and all further values | `6 / 0`, `sqrt(-1)` |
//! | `{key}`, `{key at most}` | All further names, each with a value | `Kind = "Axe" and Level <= 3` |

use super::Cause;
use crate::Value;
use core::fmt::{self, Display, Formatter, Write};

type Names<'i, 'n> = &'i mut dyn Iterator<Item = &'n str>;
type Values<'i, 'v> = &'i mut dyn Iterator<Item = Option<&'v Value>>;

/// Writes what went wrong. A value that is not known shows as `…`.
pub fn write_message(out: &mut dyn Write, cause: Cause, names: Names<'_, '_>, values: Values<'_, '_>) -> fmt::Result {
    let mut rest = cause.wording();
    while let Some((before, after)) = rest.split_once('{') {
        let (hole, after) = after.split_once('}').unwrap_or_default();
        out.write_str(before)?;
        match hole {
            "name" => out.write_str(names.next().unwrap_or_default())?,
            "operation" => write_operation(out, names.next().unwrap_or_default(), values)?,
            "key" => write_key(out, "=", names, values)?,
            "key at most" => write_key(out, "<=", names, values)?,
            _ => write!(out, "{}", Shown(values.next().flatten()))?,
        }
        rest = after;
    }
    out.write_str(rest)
}

fn write_operation(out: &mut dyn Write, operation: &str, values: Values<'_, '_>) -> fmt::Result {
    let first = Shown(values.next().flatten());
    match values.next().map(Shown) {
        None => write!(out, "{operation}({first})"),
        Some(second) if operation.len() == 1 => write!(out, "{first} {operation} {second}"),
        Some(second) => write!(out, "{operation}({first}, {second})"),
    }
}

fn write_key(out: &mut dyn Write, last_relation: &str, columns: Names<'_, '_>, values: Values<'_, '_>) -> fmt::Result {
    let mut columns = columns.peekable();
    while let Some(column) = columns.next() {
        let value = Shown(values.next().flatten());
        match columns.peek() {
            Some(_) => write!(out, "{column} = {value} and ")?,
            None => write!(out, "{column} {last_relation} {value}")?,
        }
    }
    Ok(())
}

struct Shown<'v>(Option<&'v Value>);

impl Display for Shown<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(Value::Text(text)) => write!(f, "{text:?}"),
            Some(value) => value.fmt(f),
            None => f.write_str("…"),
        }
    }
}
