//! The bytes of the runtime's [`ListData`].

use rules_runtime::Text;
use rules_runtime::error::{OwnedSite, Sites};
use rules_runtime::list::ListData;
use rules_runtime::list::record::{
    Archetype, Column, Group, Line, List, Parameter, Record, Records, Run, RunningTotal, Scan, Setting, Shortcut,
    Stretch,
};
use std::marker::PhantomData;

/// Records of one kind.
#[derive(Debug)]
pub(crate) struct RecordBytes<T>(Vec<u8>, PhantomData<T>);

impl<T> Default for RecordBytes<T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<T: Record> RecordBytes<T> {
    pub(crate) fn count(&self) -> u32 {
        (self.0.len() / T::SIZE) as u32
    }

    pub(crate) fn add(&mut self, records: &[T]) -> Run {
        let start = self.count();
        let mut at = self.0.len();
        self.0.resize(at + records.len() * T::SIZE, 0);
        for record in records {
            record.write(&mut self.0[at..]);
            at += T::SIZE;
        }
        Run { start, count: records.len() as u32 }
    }
}

macro_rules! list_bytes {
    ($($name:ident: $record:ty),*) => {
        #[derive(Debug, Default)]
        pub(crate) struct ListBytes {
            $(pub(crate) $name: RecordBytes<$record>,)*
            pub(crate) sites: Vec<OwnedSite>,
            pub(crate) text: String,
        }

        impl ListBytes {
            pub(crate) fn data(&self) -> ListData<'_> {
                ListData { $($name: Records::new(&self.$name.0),)* sites: Sites::Owned(&self.sites), text: &self.text, keep: Text::from }
            }

            /// The name of each field of [`ListData`] that holds records, and their bytes.
            pub(crate) fn bytes(&self) -> impl Iterator<Item = (&'static str, &[u8])> {
                [$((stringify!($name), self.$name.0.as_slice())),*].into_iter()
            }
        }
    };
}

list_bytes! {
    lists: List, parameters: Parameter, groups: Group, lines: Line, shortcuts: Shortcut, settings: Setting,
    properties: Run, archetypes: Archetype, tickets: u16, columns: Column, totals: RunningTotal, scans: Scan,
    stretches: Stretch, classes: u16, texts: Run, by_target: u32
}

impl ListBytes {
    pub(crate) fn add_site(&mut self, site: OwnedSite) -> u32 {
        self.sites.push(site);
        self.sites.len() as u32 - 1
    }

    pub(crate) fn add_text(&mut self, text: &str) -> Run {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        Run { start, count: text.len() as u32 }
    }
}
