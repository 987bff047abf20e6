//! What generated lists call, and drops that outlive the rules that made them.

use super::Live;
use super::generation::Generation;
use super::ids::Ids;
use super::intern::{self, Interner};
use crate::backend::interpret::{self};
use crate::base::id::TableId;
use crate::base::limits::ROLLED_WORDS;
use crate::program::Program;
use rules_runtime::error::Cause;
use rules_runtime::list::record::{Encoding, Given, Target};
use rules_runtime::list::{self, ListData, Odds};
use rules_runtime::random::Generator;
use rules_runtime::{Error, Names, Rows, Text, Value, case};
use std::fmt::{self, Formatter};
use std::sync::OnceLock;

#[derive(Debug)]
pub(super) struct ListLinks {
    lists: Ids,
    archetypes: Ids,
    /// For the handle of each archetype, the compiled table and the handle of the row that it stands for.
    rows: Vec<Option<(usize, u32)>>,
    /// For each line that has dropped, unless a formula chooses a text for it.
    shapes: Vec<OnceLock<&'static Shape>>,
}

fn key(list: &str) -> String {
    case::significant(list::without_extension(list)).collect()
}

impl ListLinks {
    pub(super) fn next(
        previous: Option<&Self>,
        program: &Program,
        handle: impl Fn(TableId, usize) -> Option<(usize, u32)>,
    ) -> Self {
        let schema = &program.schema.lists;
        let data = program.list_bytes.data();
        let names = schema.all.iter().map(|list| key(&list.name));
        let lists = Ids::next(previous.map(|previous| &previous.lists), names);
        let names = (0..data.archetypes.count()).map(|archetype| data.archetype_name(archetype).to_owned());
        let archetypes = Ids::next(previous.map(|previous| &previous.archetypes), names);
        let mut rows = previous.map(|previous| previous.rows.clone()).unwrap_or_default();
        for (position, archetype) in schema.archetypes.iter().enumerate() {
            let id = archetypes.id(position) as usize;
            rows.resize(rows.len().max(id + 1), None);
            rows[id] = archetype.row.and_then(|(table, row)| handle(table, row));
        }
        Self { lists, archetypes, rows, shapes: vec![OnceLock::new(); data.lines.count() as usize] }
    }
}

/// What all drops of one line share, if they have the same texts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Shape {
    archetype: (u32, &'static str),
    properties: Vec<(&'static str, PropertyValue)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum PropertyValue {
    Number(u64),
    Boolean(bool),
    Text(&'static str),
    Dice(rules_runtime::Dice),
    Rolled(u8, Encoding),
}

impl Shape {
    fn of(index: u32, amounts: &[i32], generation: &Generation) -> &'static Self {
        static SHAPES: Interner<Shape> = Interner::new();
        let cached = &generation.lists.shapes[index as usize];
        if let Some(shape) = cached.get() {
            return shape;
        }
        let data = generation.interpreter.program.list_bytes.data();
        let line = data.lines.at(index);
        let mut is_constant = true;
        let Target::Archetype(archetype) = line.target else { unreachable!("only archetypes drop") };
        let properties = data.settings.part(line.settings).iter().map(|setting| {
            let value = match setting.value {
                Given::Integer(value) => PropertyValue::Number(f64::from(value).to_bits()),
                Given::Number(value) => PropertyValue::Number(value.to_bits()),
                Given::Boolean(value) => PropertyValue::Boolean(value),
                Given::Text(text) => PropertyValue::Text(intern::text(data.text(text))),
                Given::Dice(dice) => PropertyValue::Dice(dice),
                Given::Rolled(position, Encoding::Text, _) => {
                    is_constant = false;
                    let text = data.texts.at(Encoding::Text.load(amounts, position) as u32);
                    PropertyValue::Text(intern::text(data.text(text)))
                }
                Given::Rolled(position, encoding, _) => PropertyValue::Rolled(position, encoding),
            };
            (intern::text(data.text(data.properties.at(setting.property))), value)
        });
        let archetype =
            (generation.lists.archetypes.id(archetype as usize), intern::text(data.archetype_name(archetype)));
        let shape = SHAPES.keep(&Self { archetype, properties: properties.collect() });
        if is_constant { cached.get_or_init(|| shape) } else { shape }
    }
}

/// One drop. It keeps its properties whatever becomes of its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Loot {
    shape: &'static Shape,
    amounts: [i32; ROLLED_WORDS],
}

#[doc(hidden)]
impl Loot {
    pub fn archetype(self) -> u32 {
        self.shape.archetype.0
    }

    pub fn properties(self) -> impl ExactSizeIterator<Item = (&'static str, Value)> {
        self.shape.properties.iter().map(move |&(name, setting)| match setting {
            PropertyValue::Number(bits) => (name, f64::from_bits(bits).into()),
            PropertyValue::Boolean(value) => (name, value.into()),
            PropertyValue::Text(text) => (name, Text::from_static(text).into()),
            PropertyValue::Dice(dice) => (name, dice.into()),
            PropertyValue::Rolled(position, encoding) => {
                let value = encoding.decode(encoding.load(&self.amounts, position), &ListData::EMPTY);
                (name, value.value(Text::from_static))
            }
        })
    }

    pub fn get(self, name: &str) -> Option<Value> {
        self.properties().find(|(known, _)| case::same_name(known, name)).map(|(_, value)| value)
    }

    pub fn show(self, f: &mut Formatter<'_>) -> fmt::Result {
        list::show(self.shape.archetype.1, self.properties(), f)
    }
}

/// How the game gives a list's arguments.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "one variant for each form of the API")]
pub enum Arguments<'a> {
    Typed(&'a [Value]),
    Named(&'a [(&'a str, Value)]),
}

impl Generation {
    fn linked_list(&self, list: u32) -> Result<interpret::List<'_>, Error> {
        let ids = &self.lists.lists;
        let gone = || Cause::ListReloaded.error(&[Value::Text(ids.key(list).into())]);
        ids.position(list).and_then(|position| self.interpreter.lists().nth(position)).ok_or_else(gone)
    }

    fn named<'a>(
        &'a self,
        list: interpret::List<'a>,
        arguments: Arguments<'a>,
    ) -> Result<Vec<(&'a str, Value)>, Error> {
        match arguments {
            Arguments::Named(named) => Ok(named.to_vec()),
            Arguments::Typed(values) => {
                let formats = list.schema().slots.iter().map(|&slot| self.schema().lists.slots[slot].1);
                let given = list.parameters().zip(formats).zip(values);
                given.map(|((name, format), value)| Ok((name, self.by_key(value, format)?))).collect()
            }
        }
    }
}

#[doc(hidden)]
impl Live {
    pub fn roll(
        &self,
        list: u32,
        rng: &mut (impl Generator + ?Sized),
        arguments: Arguments<'_>,
        mut sink: impl FnMut(Loot),
    ) -> Result<(), Error> {
        let current = self.current();
        let list = current.linked_list(list)?;
        list.roll(rng, &current.named(list, arguments)?, |dropped| {
            let (line, amounts) = dropped.loot.parts();
            sink(Loot { shape: Shape::of(line, &amounts, &current), amounts });
        })
    }

    pub fn generate(
        &self,
        list: u32,
        rng: &mut (impl Generator + ?Sized),
        arguments: Arguments<'_>,
    ) -> Result<Option<Loot>, Error> {
        let mut dropped = None;
        self.roll(list, rng, arguments, |loot| dropped = Some(loot)).map(|()| dropped)
    }

    pub fn odds(&self, list: u32, arguments: Arguments<'_>, mut visit: impl FnMut(u32, Odds)) -> Result<(), Error> {
        let current = self.current();
        let list = current.linked_list(list)?;
        let ids = &current.lists.archetypes;
        list.odds(&current.named(list, arguments)?, |archetype, odds| visit(ids.id(archetype.index as usize), odds))
    }

    pub fn restore_loot(&self, archetype: &str, properties: &[(Text, Value)]) -> Option<Loot> {
        let current = self.current();
        let (line, amounts) =
            list::Loot::restored(current.interpreter.program.list_bytes.data(), archetype, properties)?.parts();
        Some(Loot { shape: Shape::of(line, &amounts, &current), amounts })
    }

    pub fn find_list(&self, name: &str) -> Option<u32> {
        let current = self.current();
        Some(current.lists.lists.id(current.interpreter.program.list_bytes.data().find_list(name)? as usize))
    }

    /// The list that a cell names. It may be gone, if the cell's row is too.
    pub fn list_in(&self, cell: &Value) -> u32 {
        let name = cell.as_text().map_or("", |name| name);
        self.current().lists.lists.find(&key(name)).expect("the checker has found every name")
    }

    pub fn lists<Handle>(&self, handle: fn(u32) -> Handle) -> Rows<Handle> {
        self.current().lists.lists.handles(handle)
    }

    pub fn list_name(&self, list: u32) -> &'static str {
        let current = self.current();
        intern::text(current.linked_list(list).map_or(current.lists.lists.key(list), interpret::List::name))
    }

    pub fn parameter_names(&self, list: u32) -> Names {
        intern::names(self.current().linked_list(list).into_iter().flat_map(interpret::List::parameters))
    }

    pub fn find_archetype(&self, name: &str) -> Option<u32> {
        let current = self.current();
        Some(current.lists.archetypes.id(current.interpreter.archetype(name)?.index as usize))
    }

    pub fn archetypes<Handle>(&self, handle: fn(u32) -> Handle) -> Rows<Handle> {
        self.current().lists.archetypes.handles(handle)
    }

    pub fn archetype_name(&self, archetype: u32) -> &'static str {
        intern::text(self.current().lists.archetypes.key(archetype))
    }

    /// The row that an archetype stands for, if that is in `table`.
    pub fn row(&self, archetype: u32, table: u32) -> Option<u32> {
        self.current().lists.rows[archetype as usize].filter(|&(own, _)| own == table as usize).map(|(_, row)| row)
    }
}
