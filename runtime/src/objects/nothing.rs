//! Sheets that have no objects, slots or `OPEN` stats. The same code saves and explains them, and finds nothing held.

use super::{Catalog, Contents, Held, Holdings, Unused, View};
use crate::Text;
use crate::sheet::Recompute;

/// The values of such a sheet.
pub trait HoldsNothing: Recompute {
    /// A mask of steps.
    type Dirty: AsRef<[u64]> + AsMut<[u64]>;

    /// The mask of all steps.
    const ALL: Self::Dirty;

    /// One of the texts that its breakdowns refer to.
    fn label(_label: u32) -> &'static str {
        ""
    }
}

impl<Values: HoldsNothing> Contents for Values {
    type Bytes = &'static [u8];
    type Words = [u64; 0];
    type Cells = [u32; 0];
    type Given = [u64; 0];
    type Effects = Unused<Held<[u64; 0]>>;
    type Acting = Unused<u32>;
    type Dirty = <Values as HoldsNothing>::Dirty;

    fn view(&self) -> View<'_, Self> {
        View { catalog: &Catalog::EMPTY, words: &[], cells: &[], effects: &[], acting: &[] }
    }

    fn parts(&mut self) -> (&Catalog<Self::Bytes>, &mut Holdings<Self>) {
        unreachable!("every change starts from an object, a slot or a pool that was found")
    }

    fn clean(&self) -> Self::Dirty {
        Self::ALL
    }

    fn label(&self, label: u32) -> Text {
        Text::from_static(<Self as HoldsNothing>::label(label))
    }
}
