//! The scopes that PCGen has without being told.

use crate::source::{Content, Snippet, TAGS};
use crate::syntax::model::{Model, Scope};
use crate::syntax::tokens::DEFAULT_SHEET;
use rules_runtime::case;

pub(super) const ABILITY: &str = "Ability";
pub(super) const EQUIPMENT: &str = "Equipment";
pub(super) const EQUIPMENT_MODIFIER: &str = "EquipMod";
/// The parts of equipment. They become locals of their item, so the model has no such scope.
pub(super) const PART: &str = "Equipment.Part";

/// A character has one of each at most.
const EXCLUSIVE: [&str; 4] = ["Race", "Size", "Alignment", "Deity"];
pub(super) const ALWAYS_GRANTED: [&str; 2] = ["Stat", "Save"];
/// Formats that are not called as their scopes are.
const FORMATS: [(&str, &str); 2] = [("CHECK", "Save"), ("SIZEADJUSTMENT", "Size")];

/// The scope of a file tag that `name` means, as a scope or as a format.
pub(super) fn built_in(name: &str) -> Option<&'static str> {
    TAGS.iter()
        .filter_map(|&(tag, content)| if let Content::Objects(scope) = content { Some((tag, scope)) } else { None })
        .chain(FORMATS)
        .find_map(|(known, scope)| case::same_name(known, name).then_some(scope))
}

/// The scope called `name`. One of PCGen's own is declared when it is first needed.
pub(super) fn find<'m, 'a>(name: &Snippet<'a>, model: &'m mut Model<'a>) -> Option<&'m mut Scope<'a>> {
    let Some(own) = built_in(name) else {
        return model.find_scope(name).map(|position| &mut model.scopes[position]);
    };
    let scope = model.scope(&Snippet::new(own, name.span));
    if !scope.sheets.iter().any(|sheet| case::same_name(sheet, DEFAULT_SHEET)) {
        scope.sheets.push(Snippet::new(DEFAULT_SHEET, name.span));
        scope.is_exclusive |= EXCLUSIVE.contains(&own);
    }
    Some(scope)
}

/// The local of an item that stands for the local `name` of one of its parts.
pub(super) fn of_part(part: usize, name: &str) -> String {
    format!("Part[{part}].{name}")
}
