//! PCGen campaigns. What is PCGen's alone ends here: the model gets plain scopes, objects, locals, modifiers and grants.

mod assemble;
mod line;
mod objects;
mod record;
mod roster;
mod scope;
mod translate;
mod variables;

use super::{table, tokens};
use crate::base::diagnostic::Diagnostics;
use crate::base::id::{FileId, with_ids};
use crate::source::{Content, Listing, Snippet, Sources};
use crate::syntax::model::{FormatDefault, Function, Model};
use line::Skipped;
use record::Record;
use roster::Roster;
use std::collections::HashSet;
use variables::Declarations;

struct Reader<'a, 'r> {
    model: &'r mut Model<'a>,
    diagnostics: &'r mut Diagnostics,
    sheet: Snippet<'a>,
    declarations: Declarations<'a>,
    defaults: Vec<FormatDefault<'a>>,
    functions: Vec<Function<'a>>,
    /// The folded name and formula of each, since several campaigns may declare the same one.
    written_functions: HashSet<[String; 2]>,
    /// What is always active.
    global: Record<'a>,
    rosters: Vec<Roster<'a>>,
    skipped: Skipped,
}

/// Reads the files of all campaigns if `file` is the first of them, since a later layer's lines reach earlier objects.
pub(super) fn read<'a>(
    sources: &'a Sources,
    file: FileId,
    names: &table::TableNames<'_, 'a>,
    model: &mut Model<'a>,
    diagnostics: &mut Diagnostics,
) {
    let listed = with_ids(&sources.files).filter_map(|(id, file)| Some((id, file.listing.as_ref()?)));
    let mut listed = listed.peekable();
    let Some(&(_, first)) = listed.peek().filter(|&&(first, _)| first == file) else { return };
    let sheet = Snippet::new(tokens::DEFAULT_SHEET, first.span);
    let global = Record::new(sheet.clone());
    let mut reader = Reader {
        model,
        diagnostics,
        sheet,
        declarations: Declarations::default(),
        defaults: Vec::new(),
        functions: Vec::new(),
        written_functions: HashSet::new(),
        global,
        rosters: Vec::new(),
        skipped: Skipped::default(),
    };
    let listed: Vec<(FileId, &Listing)> = listed.collect();
    for layer in listed.chunk_by(|(a, _), (b, _)| sources.files[*a].layer == sources.files[*b].layer) {
        for &(id, listing) in layer {
            reader.file(&sources.whole(id), sources.files[id].stem(), listing, names);
        }
        reader.rosters.iter_mut().for_each(|roster| roster.settle(sources, reader.diagnostics));
    }
    reader.skipped.warn(reader.diagnostics);
    reader.finish_formats();
    assemble::assemble(reader);
}

impl<'a> Reader<'a, '_> {
    fn file(&mut self, text: &Snippet<'a>, name: &'a str, listing: &Listing, names: &table::TableNames<'_, 'a>) {
        let fields = || line::lines(text, false).into_iter().flat_map(|line| line.fields);
        match listing.content {
            Content::Controls => self.controls(text, names),
            Content::Tables if fields().next().is_none() => {}
            Content::Tables => table::read(text, name, names, self.model, self.diagnostics),
            Content::Variables => self.variables(text),
            Content::Dynamic => self.objects(text, None, listing),
            Content::Objects(scope) => self.objects(text, Some(scope), listing),
            Content::Feats => self.objects(text, Some(scope::ABILITY), listing),
            Content::GlobalModifiers => {
                for field in fields() {
                    if !self.global.describe(&field, self.diagnostics) {
                        self.skipped.add(&field, self.diagnostics);
                    }
                }
            }
            Content::Other => fields().for_each(|field| self.skipped.add(&field, self.diagnostics)),
        }
    }
}
