//! Sheets that have no objects, slots or `OPEN` stats. The same code saves and explains them, and finds nothing held.

use super::{Catalog, Contents, Holdings, HoldingsOf, Parts, View};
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
    type Dirty = <Values as HoldsNothing>::Dirty;

    fn view(&self) -> View<'_, Self::Bytes> {
        View { catalog: &Catalog::EMPTY, words: &[], cells: &[] }
    }

    fn parts(&mut self) -> Parts<'_, Self::Bytes> {
        Parts { catalog: &Catalog::EMPTY, words: &mut [], cells: &mut [] }
    }

    fn holdings(&self) -> HoldingsOf<Self> {
        Holdings { words: [], cells: [] }
    }

    fn clean(&self) -> Self::Dirty {
        Self::ALL
    }

    fn label(&self, label: u32) -> Text {
        Text::from_static(<Self as HoldsNothing>::label(label))
    }
}
