//! The Rust name of everything. No public name is ever numbered, so none changes as the data grows.

mod list;
mod state;
mod table;

pub(super) use list::ListIdents;
use state::ScopeIdents;
use table::TableIdents;

use crate::base::Span;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::program::schema::{Schema, Sheet};
use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::Ident;
use std::collections::{BTreeSet, HashMap, HashSet};

const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn", "else", "enum",
    "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro", "match", "mod", "move",
    "mut", "override", "priv", "pub", "ref", "return", "static", "struct", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];
/// Keywords that cannot be raw identifiers.
const PATH_KEYWORDS: &[&str] = &["crate", "self", "Self", "super"];

/// The types and traits that the private module names without a path. An item of the game's that is called like one of
/// them has a `_` after its name in there, and is exported without it.
const PRELUDE: &[&str] = &[
    "Clone",
    "Debug",
    "Default",
    "Display",
    "Eq",
    "Error",
    "Formatter",
    "ExactSizeIterator",
    "FnMut",
    "FnOnce",
    "From",
    "Into",
    "Iterator",
    "Option",
    "PartialEq",
    "Result",
    "Sized",
    "TryFrom",
    "Value",
];

const SHEET_METHODS: &[&str] = &[
    "new",
    "inputs",
    "update",
    "refresh",
    "get",
    "set",
    "names",
    "explain",
    "clone",
    "to_save",
    "from_save",
    "from_save_lenient",
];
const OBJECT_METHODS: &[&str] = &["grant", "revoke", "has", "stacks", "ticks_left", "granted", "of", "local"];
const TIME_METHODS: &[&str] = &["tick"];
const LIMIT_METHODS: &[&str] = &["violations"];
const OPEN_METHODS: &[&str] = &["add_modifier", "remove_modifiers"];
const EQUIPMENT_METHODS: &[&str] = &[
    "install",
    "install_in",
    "install_up_to",
    "fits",
    "uninstall",
    "uninstall_from",
    "swap",
    "swap_in",
    "count",
    "count_in",
    "slot_size",
    "free_space",
    "contents",
    "install_piece",
    "install_piece_in",
    "uninstall_piece",
    "update_piece",
    "piece",
    "pieces",
];

/// The methods that a sheet has besides its stats.
fn methods_of(sheet: &Sheet) -> Vec<&'static str> {
    let groups = [
        (true, SHEET_METHODS),
        (!sheet.scopes.is_empty(), OBJECT_METHODS),
        (sheet.feels_time(), TIME_METHODS),
        (sheet.has_limits(), LIMIT_METHODS),
        (sheet.open().next().is_some(), OPEN_METHODS),
        (sheet.has_slots(), EQUIPMENT_METHODS),
    ];
    groups.into_iter().filter(|&(has, _)| has).flat_map(|(_, methods)| methods).copied().collect()
}

/// A Rust identifier. It is plain text until it is emitted, so that compiled rules can cross threads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Name(String);

impl quote::ToTokens for Name {
    fn to_tokens(&self, tokens: &mut proc_macro2::TokenStream) {
        let span = proc_macro2::Span::call_site();
        let ident = match self.0.as_str() {
            keyword if keyword.starts_with(char::is_lowercase) && KEYWORDS.contains(&keyword) => {
                Ident::new_raw(keyword, span)
            }
            taken if PRELUDE.contains(&taken) => Ident::new(&format!("{taken}_"), span),
            name => Ident::new(name, span),
        };
        ident.to_tokens(tokens);
    }
}

impl Name {
    /// Makes words valid as an identifier, and different from the `reserved` ones.
    fn new(mut text: String, reserved: &[&str]) -> Self {
        if !text.starts_with(|first| first == '_' || unicode_ident::is_xid_start(first)) {
            text.insert(0, '_');
        }
        if PATH_KEYWORDS.contains(&text.as_str()) || reserved.contains(&text.as_str()) {
            text.push('_');
        }
        Self(text)
    }

    /// As a `use` writes it.
    pub(super) fn exported(&self) -> proc_macro2::TokenStream {
        let public = PRELUDE.contains(&self.as_str()).then(|| quote::format_ident!("{}", self.0)).into_iter();
        quote::quote!(#self #(as #public)*)
    }

    /// As a variant of an enum, where no name of the prelude is in the way.
    pub(super) fn unchanged(&self) -> Ident {
        quote::format_ident!("{}", self.0)
    }

    /// A private name that goes with this one.
    pub(super) fn prefixed(&self, prefix: &str) -> Self {
        Self(format!("{prefix}{}", self.0.trim_start_matches('_')))
    }

    /// A private constant that goes with this name. `number` tells it from others in upper case.
    pub(super) fn numbered_constant(&self, number: usize, suffix: &str) -> Self {
        Self(format!("{}_{number}{suffix}", self.0.trim_end_matches('_').to_uppercase()))
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }
}

/// The letters and digits of a name in lower case, with `_` between its words.
fn words(name: &str) -> String {
    // Most keys are plain, and the macro runs unoptimised.
    if is_plain(name) {
        return name.to_ascii_lowercase().replace(' ', "_");
    }
    let usable = |character: char| if unicode_ident::is_xid_continue(character) { character } else { ' ' };
    name.chars().map(usable).collect::<String>().to_snake_case()
}

/// Whether `name` is ASCII words between single spaces, with capitals only at their starts.
fn is_plain(name: &str) -> bool {
    let mut rest = name.as_bytes();
    let mut starts_word = true;
    while let [byte, after @ ..] = rest {
        starts_word = match byte {
            b'a'..=b'z' | b'0'..=b'9' => false,
            b'A'..=b'Z' if starts_word => false,
            b' ' if !starts_word => true,
            _ => return false,
        };
        rest = after;
    }
    !starts_word
}

/// [`words`] for a declared name, which must have some and often differs from another by a sign.
fn snake(name: &str) -> String {
    let words = words(&name.replace('%', " percent ").replace('+', " plus "));
    if words.is_empty() { name.chars().map(|symbol| format!("u{:x}", u32::from(symbol))).collect() } else { words }
}

fn camel(name: &str) -> String {
    snake(name).to_upper_camel_case()
}

/// The position, key and constant of each key that has a letter or digit, unless two would share a constant.
pub(super) fn constants<'k>(keys: impl Iterator<Item = &'k str>) -> impl Iterator<Item = (usize, &'k str, Name)> {
    let named: Vec<_> = keys.map(|key| (key, words(key).to_uppercase())).collect();
    let mut firsts = HashMap::with_capacity(named.len());
    let mut unique = Vec::with_capacity(named.len());
    for (position, (_, name)) in named.iter().enumerate() {
        unique.push(!name.is_empty());
        let first = *firsts.entry(name.as_str()).or_insert(position);
        if first != position {
            unique[first] = false;
            unique[position] = false;
        }
    }
    named
        .into_iter()
        .enumerate()
        .filter(move |&(position, _)| unique[position])
        .map(|(position, (key, name))| (position, key, Name::new(name, &[])))
}

pub(super) fn module(name: &str) -> Name {
    Name(format!("include_rules_{}", snake(name).trim_end_matches('_')))
}

/// The types of each sheet, of its inputs and of its batch, which a table's type must make way for.
fn sheet_types<'n>(sheets: impl Iterator<Item = &'n str>) -> Vec<[Name; 4]> {
    sheets
        .map(|sheet| ["", "Inputs", "Batch", "BatchEntity"].map(|suffix| Name::new(camel(sheet) + suffix, &[])))
        .collect()
}

/// Live rules have a function `live` of their own.
fn function_name(function: &str) -> Name {
    Name::new(snake(function), &["live"])
}

fn locals_type(sheet: &str, scope: &str) -> Name {
    Name::new(camel(sheet) + &camel(scope) + "Locals", &[])
}

fn slot_type(has_slots: bool) -> Option<Name> {
    has_slots.then(|| Name("Slot".to_owned()))
}

fn table_type(table: &str, sheets: &[[Name; 4]], slot: Option<&Name>) -> Name {
    let plain = Name::new(camel(table), &[]);
    if sheets.as_flattened().contains(&plain) || slot == Some(&plain) {
        Name::new(camel(table) + "Table", &[])
    } else {
        plain
    }
}

/// The names in rules that may not compile.
pub(crate) struct Declared<'n> {
    pub(crate) tables: Vec<&'n str>,
    pub(crate) sheets: Vec<&'n str>,
    pub(crate) functions: Vec<&'n str>,
    pub(crate) lists: Vec<&'n str>,
    /// Each sheet with each of its scopes that has locals.
    pub(crate) locals: Vec<(&'n str, &'n str)>,
    pub(crate) has_slots: bool,
}

impl Declared<'_> {
    /// The public items that they would be, as Rust writes them.
    pub(crate) fn items(&self) -> Vec<String> {
        let is_named = |name: &&&str| !name.is_empty();
        let sheets = sheet_types(self.sheets.iter().filter(is_named).copied());
        let slot = slot_type(self.has_slots);
        let all = (self.tables.iter().filter(is_named).map(|table| table_type(table, &sheets, slot.as_ref())))
            .chain(self.locals.iter().map(|(sheet, scope)| locals_type(sheet, scope)))
            .chain(slot.clone())
            .chain(self.functions.iter().filter(is_named).map(|function| function_name(function)))
            .chain(sheets.as_flattened().iter().cloned())
            .chain(list::items(&self.lists));
        let written = all.map(|Name(name)| if KEYWORDS.contains(&name.as_str()) { format!("r#{name}") } else { name });
        written.collect::<BTreeSet<_>>().into_iter().collect()
    }
}

#[derive(Debug)]
pub(crate) struct Idents {
    pub(super) tables: Vec<TableIdents>,
    pub(super) scopes: Vec<ScopeIdents>,
    pub(super) sheets: Vec<SheetIdents>,
    pub(super) functions: Vec<FunctionIdents>,
    pub(super) slot: Option<Name>,
    pub(super) lists: Option<ListIdents>,
}

#[derive(Debug)]
pub(super) struct SheetIdents {
    pub(super) sheet: Name,
    pub(super) inputs: Name,
    /// The types of its batch, and of an entity in that.
    pub(super) batch: [Name; 2],
    pub(super) module: Name,
    pub(super) variables: Vec<VariableIdents>,
    /// The methods that set, add to and spend each pool.
    pub(super) pools: Vec<[Name; 3]>,
    /// For each scope that has locals, their type and their getters.
    pub(super) locals: Vec<Option<(Name, Vec<Name>)>>,
}

#[derive(Debug)]
pub(super) struct VariableIdents {
    pub(super) getter: Name,
    /// Its field among the inputs.
    pub(super) field: Name,
    pub(super) setter: Name,
}

impl VariableIdents {
    /// Its field among the values of a sheet or a block.
    pub(super) fn stored(&self) -> Name {
        self.getter.prefixed("stat_")
    }
}

#[derive(Debug)]
pub(super) struct FunctionIdents {
    pub(super) function: Name,
    pub(super) module: Name,
    pub(super) parameters: Vec<Name>,
}

/// Reports names that differ only in what Rust cannot spell.
#[derive(Default)]
struct Namespace(HashMap<Name, Span>);

impl Namespace {
    fn claim(&mut self, name: Name, span: Span, diagnostics: &mut Diagnostics) -> Name {
        let first = *self.0.entry(name.clone()).or_insert(span);
        if first != span {
            let problem = Diagnostic::at(span, format!("two names would both be `{}` in Rust", name.0));
            diagnostics.report(problem.related(first, "the other one").help("make them differ in a letter or a digit"));
        }
        name
    }
}

impl Idents {
    pub(crate) fn new(schema: &Schema, diagnostics: &mut Diagnostics) -> Self {
        let mut items = Namespace::default();
        let sheet_types = sheet_types(schema.sheets.iter().map(|sheet| sheet.name.as_str()));
        let mut idents = Self {
            tables: Vec::new(),
            scopes: schema.scopes.iter().map(|kind| ScopeIdents::new(kind, schema, diagnostics)).collect(),
            sheets: Vec::new(),
            functions: Vec::new(),
            lists: None,
            slot: slot_type(schema.sheets.iter().any(Sheet::has_slots)),
        };
        if let Some((slot, sheet)) = idents.slot.clone().zip(schema.sheets.iter().find(|sheet| sheet.has_slots())) {
            items.claim(slot, sheet.variables.last().map_or(sheet.span, |size| size.span), diagnostics);
        }
        for (sheet, types) in schema.sheets.iter().zip(&sheet_types) {
            let [name, inputs, batch @ ..] = types.clone().map(|name| items.claim(name, sheet.span, diagnostics));
            let is_input = |variable: &&crate::program::schema::Variable| variable.is_input();
            let setters: HashSet<String> =
                sheet.variables.iter().filter(is_input).map(|input| format!("set_{}", snake(&input.name))).collect();
            let mut methods = Namespace::default();
            let reserved = methods_of(sheet);
            let variables = sheet.stats().iter().map(|variable| {
                let words = snake(&variable.name);
                let getter =
                    Name::new(if setters.contains(&words) { format!("{words}_") } else { words.clone() }, &reserved);
                let getter = methods.claim(getter, variable.span, diagnostics);
                VariableIdents { getter, setter: Name(format!("set_{words}")), field: Name::new(words, &[]) }
            });
            let mut variables: Vec<VariableIdents> = variables.collect();
            let taken: Vec<&str> = variables.iter().map(|idents| idents.getter.as_str()).chain(reserved).collect();
            let pools = state::pool_methods(sheet, &taken);
            // No stat can be called this: a `_` only follows a reserved word or a setter's name.
            let hidden = (variables.len()..sheet.variables.len()).map(|position| Name(format!("hidden{position}_")));
            variables.extend(hidden.map(|name| VariableIdents {
                getter: name.clone(),
                field: name.clone(),
                setter: name,
            }));
            let locals = sheet.scopes.iter().zip(&sheet.holdable.locals).map(|(scope, locals)| {
                let name = locals_type(&sheet.name, &schema.tables[scope.table].name);
                let name = items.claim(name, locals.first()?.span, diagnostics);
                let mut methods = Namespace::default();
                Some((
                    name,
                    locals
                        .iter()
                        .map(|local| methods.claim(Name::new(snake(&local.name), &["clone"]), local.span, diagnostics))
                        .collect(),
                ))
            });
            let locals = locals.collect();
            let module = Name(format!("sheet_{}", snake(&sheet.name)));
            idents.sheets.push(SheetIdents { sheet: name, inputs, batch, module, variables, pools, locals });
        }
        for table in &schema.tables.all {
            let handle =
                items.claim(table_type(&table.name, &sheet_types, idents.slot.as_ref()), table.span, diagnostics);
            idents.tables.push(TableIdents::new(table, handle, diagnostics));
        }
        idents.lists = ListIdents::new(&schema.lists, &items, diagnostics);
        let mut functions = Namespace::default();
        for export in &schema.exports {
            let function = functions.claim(function_name(&export.name), export.span, diagnostics);
            let mut names = Namespace::default();
            let reserved = if export.draws > 0 { &["rng"][..] } else { &[] };
            let parameters = export
                .parameters
                .iter()
                .map(|parameter| names.claim(Name::new(snake(&parameter.name), reserved), parameter.span, diagnostics));
            idents.functions.push(FunctionIdents {
                parameters: parameters.collect(),
                module: Name(format!("function_{}", snake(&export.name))),
                function,
            });
        }
        idents
    }

    /// Without repeats: in a script without case, a function and a type can share a name.
    pub(super) fn public_items(&self, batches: bool) -> Vec<&Name> {
        let sheets = self
            .sheets
            .iter()
            .flat_map(|sheet| {
                [&sheet.sheet, &sheet.inputs].into_iter().chain(sheet.locals.iter().flatten().map(|(locals, _)| locals))
            })
            .chain(self.sheets.iter().filter(|_| batches).flat_map(|sheet| &sheet.batch))
            .chain(&self.slot);
        let all = self
            .tables
            .iter()
            .map(|table| &table.handle)
            .chain(sheets)
            .chain(self.lists.iter().flat_map(ListIdents::public_items))
            .chain(self.functions.iter().map(|function| &function.function));
        let mut seen = HashSet::new();
        all.filter(|&name| seen.insert(name)).collect()
    }
}
