//! Text → [`Model`]. Readers know the shape of their files, but nothing about names or formats.

mod amount;
mod campaign;
mod cell_formula;
mod comment;
pub(crate) mod date;
pub(crate) mod formula;
mod formula_table;
mod grant;
mod keyword;
mod list;
pub(crate) mod literal;
mod lua;
pub(crate) mod members;
pub(crate) mod model;
mod name;
pub(crate) mod number;
pub(crate) mod object;
mod schema;
pub(crate) mod table;
mod token;
mod tokens;
mod workbook;

use crate::base::diagnostic::Diagnostics;
use crate::base::id::with_ids;
use crate::source::{FileKind, Sources};
use crate::syntax::model::Model;
use formula::Dialect;

pub(crate) fn read<'a>(sources: &'a Sources, diagnostics: &mut Diagnostics) -> Model<'a> {
    let mut model = Model::default();
    // A line can start with the name of a scope that a later file declares.
    let token_files = with_ids(&sources.files).filter(|(_, file)| file.kind == FileKind::Tokens);
    token_files.for_each(|(id, _)| tokens::declare_scopes(&sources.whole(id), &mut model));
    let lua_needs = lua::read(sources, &mut model, diagnostics);
    let lines = schema::read(sources, &mut model, diagnostics);
    let told = table::TableLines::new(lines, sources, &mut model, diagnostics);
    let names = table::TableNames::new(sources, &told, &model);
    for (id, file) in with_ids(&sources.files) {
        let text = sources.whole(id);
        match file.kind {
            FileKind::Table => table::read_file(id, &names, &mut model, diagnostics),
            FileKind::Workbook => workbook::read(sources, id, &names, &mut model, diagnostics),
            FileKind::Tokens => tokens::read(&text, Dialect::Common, &names, &mut model, diagnostics),
            FileKind::List => model.lists.push(list::read(sources, id, diagnostics)),
            FileKind::Input => tokens::add_input(&text, &mut model),
            FileKind::CampaignFile => campaign::read(sources, id, &names, &mut model, diagnostics),
            FileKind::Campaign | FileKind::Lua | FileKind::Tab | FileKind::Quoted => {}
        }
    }
    table::tell_namesakes_apart(&mut model.tables, sources);
    lua_needs.meet(&mut model, diagnostics);
    model
}
