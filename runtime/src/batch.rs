//! Many entities of one sheet, stored so that the CPU works on several at once.

use crate::cpu::{LANES, Strays};
use crate::{Error, Value};
use alloc::vec::Vec;
use core::fmt::{self, Debug, Display, Formatter};

/// How a [`Batch`] stores some entities of one sheet: in an array for each input and stat.
///
/// Generated code implements it, and games must not: it may gain methods.
pub trait Block: Clone + 'static {
    /// The single sheet.
    type Sheet: Clone;
    /// Its inputs.
    type Inputs: Clone;
    /// The stats of one lane.
    type Entity<'a>;
    /// The inputs of all lanes.
    #[doc(hidden)]
    type Given: Clone;

    /// Holds `sheet` in every lane.
    #[doc(hidden)]
    fn filled(sheet: &Self::Sheet) -> Self;

    /// Puts `sheet` in one lane.
    #[doc(hidden)]
    fn store(&mut self, lane: usize, sheet: &Self::Sheet);

    /// The inputs of all lanes.
    #[doc(hidden)]
    fn given(&self) -> &Self::Given;

    /// The inputs of one of them.
    #[doc(hidden)]
    fn inputs_in(given: &Self::Given, lane: usize) -> Self::Inputs;

    /// The inputs of one lane.
    #[doc(hidden)]
    #[inline(always)]
    fn inputs(&self, lane: usize) -> Self::Inputs {
        Self::inputs_in(self.given(), lane)
    }

    /// Sets the inputs of one lane, without recomputing.
    #[doc(hidden)]
    fn set_inputs(&mut self, lane: usize, inputs: Self::Inputs);

    /// Works out all lanes with the objects of `shared`. A lane strays on a fault, or if a value is not small.
    #[doc(hidden)]
    fn compute(&mut self, shared: &Self::Sheet, strays: &mut Strays, next: Option<&Self>);

    /// `shared` with other inputs.
    #[doc(hidden)]
    fn single(shared: &Self::Sheet, inputs: Self::Inputs) -> Result<Self::Sheet, Error>;

    /// One stat of one lane.
    #[doc(hidden)]
    fn stat(&self, lane: usize, name: &str) -> Option<Value>;

    /// One lane, for reading.
    #[doc(hidden)]
    fn entity(&self, lane: usize) -> Self::Entity<'_>;
}

/// The entities whose change was refused. They are as they were, and all others have changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Faults(Vec<(usize, Error)>);

impl Faults {
    /// Each entity's position, with its error.
    pub fn entities(&self) -> &[(usize, Error)] {
        &self.0
    }

    fn into_result(self) -> Result<(), Self> {
        if self.0.is_empty() { Ok(()) } else { Err(self) }
    }
}

impl Display for Faults {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.iter().take(1).try_for_each(|(entity, error)| write!(f, "entity {entity}: {error}"))?;
        if self.0.len() > 1 { write!(f, ", and {} more", self.0.len() - 1) } else { Ok(()) }
    }
}

impl core::error::Error for Faults {}

/// Many entities that share their granted objects and differ in their inputs.
///
/// Each has exactly the stats that a single sheet with its inputs would have.
#[derive(Clone)]
pub struct Batch<B: Block> {
    shared: B::Sheet,
    blocks: Vec<B>,
    len: usize,
}

impl<B: Block> Debug for Batch<B> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("len", &self.len).finish_non_exhaustive()
    }
}

impl<B: Block> Batch<B> {
    /// `len` entities that each start as `shared`, and keep its objects.
    pub fn new(shared: B::Sheet, len: usize) -> Self {
        let mut batch = Self { shared, blocks: Vec::new(), len: 0 };
        batch.resize(len);
        batch
    }

    /// How many entities there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Drops entities from the end, or adds some that start as the shared sheet.
    pub fn resize(&mut self, len: usize) {
        // Spare lanes always hold the shared sheet, so they never stray.
        for entity in len..self.len.min(len.next_multiple_of(LANES)) {
            self.blocks[entity / LANES].store(entity % LANES, &self.shared);
        }
        self.blocks.resize_with(len.div_ceil(LANES), || B::filled(&self.shared));
        self.len = len;
    }

    /// Adds one entity, and gives its position.
    ///
    /// # Errors
    /// If an input is outside its range, or a rule faults.
    pub fn push(&mut self, inputs: B::Inputs) -> Result<usize, Error> {
        let sheet = B::single(&self.shared, inputs)?;
        let entity = self.len;
        self.resize(entity + 1);
        self.blocks[entity / LANES].store(entity % LANES, &sheet);
        Ok(entity)
    }

    /// The stats of one entity.
    #[inline]
    pub fn get(&self, entity: usize) -> Option<B::Entity<'_>> {
        (entity < self.len).then(|| self.blocks[entity / LANES].entity(entity % LANES))
    }

    /// One stat of one entity, by name.
    pub fn stat(&self, entity: usize, name: &str) -> Option<Value> {
        (entity < self.len).then(|| self.blocks[entity / LANES].stat(entity % LANES, name))?
    }

    /// The stats of every entity.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = B::Entity<'_>> {
        (0..self.len).map(|entity| self.blocks[entity / LANES].entity(entity % LANES))
    }

    /// One entity as a sheet of its own, to explain or to save.
    pub fn sheet(&self, entity: usize) -> Option<B::Sheet> {
        (entity < self.len).then(|| B::single(&self.shared, self.blocks[entity / LANES].inputs(entity % LANES)).ok())?
    }

    /// The sheet whose objects all entities have.
    pub fn shared(&self) -> &B::Sheet {
        &self.shared
    }

    /// Gives all entities the objects of another sheet. They keep their inputs.
    ///
    /// # Errors
    /// If any entity would fault. The whole batch is then unchanged.
    pub fn set_shared(&mut self, shared: B::Sheet) -> Result<(), Faults> {
        let mut changed = Self::new(shared, self.len);
        changed.update(|entity, inputs| *inputs = self.blocks[entity / LANES].inputs(entity % LANES))?;
        *self = changed;
        Ok(())
    }

    /// Hands each entity's position and inputs to `change`, and recomputes all stats.
    ///
    /// # Errors
    /// With the entities whose change was refused.
    #[inline]
    pub fn update(&mut self, change: impl FnMut(usize, &mut B::Inputs)) -> Result<(), Faults> {
        Part { is_large: self.is_large(), shared: &self.shared, blocks: &mut self.blocks, first: 0, end: self.len }
            .update(change)
    }

    /// Splits the batch into parts of at least `entities` each, which threads can update apart.
    pub fn parts(&mut self, entities: usize) -> impl ExactSizeIterator<Item = Part<'_, B>> {
        let shared = &self.shared;
        let len = self.len;
        let is_large = self.is_large();
        let blocks = entities.div_ceil(LANES).max(1);
        self.blocks.chunks_mut(blocks).enumerate().map(move |(part, own)| {
            let first = part * blocks * LANES;
            Part { shared, first, end: len.min(first + own.len() * LANES), blocks: own, is_large }
        })
    }

    fn is_large(&self) -> bool {
        size_of_val(self.blocks.as_slice()) > 1 << 20
    }
}

/// Some entities of a [`Batch`].
pub struct Part<'a, B: Block> {
    shared: &'a B::Sheet,
    blocks: &'a mut [B],
    first: usize,
    end: usize,
    /// Whether the whole batch is too large to stay in the cache.
    is_large: bool,
}

impl<B: Block> Debug for Part<'_, B> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Part").field(&(self.first..self.end)).finish()
    }
}

impl<B: Block> Part<'_, B> {
    /// [`Batch::update`] for these entities, which keep their positions in the whole batch.
    ///
    /// # Errors
    /// With the entities whose change was refused.
    #[inline]
    pub fn update(&mut self, mut change: impl FnMut(usize, &mut B::Inputs)) -> Result<(), Faults> {
        let mut faults = Faults(Vec::new());
        let mut blocks = &mut *self.blocks;
        let mut first = self.first;
        while let [block, later @ ..] = blocks {
            let before = block.given().clone();
            for lane in 0..LANES.min(self.end - first) {
                let mut inputs = B::inputs_in(&before, lane);
                change(first + lane, &mut inputs);
                block.set_inputs(lane, inputs);
            }
            let mut strays = [0; LANES];
            block.compute(self.shared, &mut strays, later.first().filter(|_| self.is_large));
            if strays.iter().fold(0, |any, stray| any | stray) != 0 {
                settle(block, self.shared, &strays, &before, first, &mut faults);
            }
            blocks = later;
            first += LANES;
        }
        faults.into_result()
    }
}

/// Works out the lanes that strayed as single sheets, and takes back the changes that fault.
#[cold]
#[inline(never)]
fn settle<B: Block>(
    block: &mut B,
    shared: &B::Sheet,
    strays: &Strays,
    before: &B::Given,
    first: usize,
    faults: &mut Faults,
) {
    for lane in (0..LANES).filter(|&lane| strays[lane] != 0) {
        let sheet = B::single(shared, block.inputs(lane)).or_else(|error| {
            faults.0.push((first + lane, error));
            B::single(shared, B::inputs_in(before, lane))
        });
        block.store(lane, sheet.as_ref().unwrap_or(shared));
    }
}
