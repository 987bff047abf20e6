//! The tags by which a campaign lists its files.

/// What a listed file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Controls,
    Tables,
    Variables,
    /// Objects, each after the name of its scope.
    Dynamic,
    GlobalModifiers,
    /// Objects of this scope.
    Objects(&'static str),
    /// Abilities whose category goes without saying.
    Feats,
    /// Nothing that the formula system uses.
    Other,
}

/// In the order that PCGen loads them.
pub(crate) const TAGS: [(&str, Content); 28] = [
    ("DATACONTROL", Content::Controls),
    ("DATATABLE", Content::Tables),
    ("VARIABLE", Content::Variables),
    ("DYNAMIC", Content::Dynamic),
    ("GLOBALMODIFIER", Content::GlobalModifiers),
    ("ABILITYCATEGORY", Content::Other),
    ("SIZE", Content::Objects("Size")),
    ("STAT", Content::Objects("Stat")),
    ("SAVE", Content::Objects("Save")),
    ("ALIGNMENT", Content::Objects("Alignment")),
    ("WEAPONPROF", Content::Objects("WeaponProf")),
    ("ARMORPROF", Content::Objects("ArmorProf")),
    ("SHIELDPROF", Content::Objects("ShieldProf")),
    ("SKILL", Content::Objects("Skill")),
    ("LANGUAGE", Content::Objects("Language")),
    ("FEAT", Content::Feats),
    ("ABILITY", Content::Objects("Ability")),
    ("RACE", Content::Objects("Race")),
    ("DOMAIN", Content::Objects("Domain")),
    ("SPELL", Content::Objects("Spell")),
    ("DEITY", Content::Objects("Deity")),
    ("CLASS", Content::Objects("Class")),
    ("TEMPLATE", Content::Objects("Template")),
    ("EQUIPMOD", Content::Objects("EquipMod")),
    ("EQUIPMENT", Content::Objects("Equipment")),
    ("COMPANIONMOD", Content::Objects("CompanionMod")),
    ("KIT", Content::Objects("Kit")),
    ("BIOSET", Content::Other),
];
