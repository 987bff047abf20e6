//! Typed indices, so that one kind of thing cannot be looked up among another.

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(u32);

        impl From<usize> for $name {
            #[inline(always)]
            fn from(index: usize) -> Self {
                Self(index as u32)
            }
        }

        impl $name {
            #[inline(always)]
            pub(crate) fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl<T> std::ops::Index<$name> for [T] {
            type Output = T;

            #[inline(always)]
            fn index(&self, id: $name) -> &T {
                &self[id.index()]
            }
        }

        impl<T> std::ops::Index<$name> for Vec<T> {
            type Output = T;

            #[inline(always)]
            fn index(&self, id: $name) -> &T {
                &self.as_slice()[id.index()]
            }
        }

        impl<T> std::ops::IndexMut<$name> for Vec<T> {
            #[inline(always)]
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self.as_mut_slice()[id.index()]
            }
        }
    )*};
}

ids!(FileId, TableId, ColumnId, SheetId, VariableId, FunctionId, TermId, Reg);

/// An object's number in one sheet. The objects of a scope are numbered in the order of its rows.
pub(crate) type ObjectId = u32;

/// Each item with its id.
pub(crate) fn with_ids<Id: From<usize>, T>(items: &[T]) -> impl DoubleEndedIterator<Item = (Id, &T)> + Clone {
    items.iter().enumerate().map(|(index, item)| (index.into(), item))
}
