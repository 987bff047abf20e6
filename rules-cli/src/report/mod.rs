//! `rules report`. The interpreter works out every number here, and the page only draws them.

mod axis;
mod loot;
mod sheet;

use crate::failure::Failure;
use crate::load::Paths;
use crate::progress::Progress;
use crate::review::Review;
use crate::state::{State, assignment};
use axis::{Range, Ranges};
use minijinja::value::Serde;
use minijinja::{Environment, context};
use rules_compiler::{Interpreter, Outline, Rules, TableView, Tuning, Value};
use serde::Serialize;
use std::io::Write;
use std::path::PathBuf;

const TEMPLATE: &str = include_str!("page/page.html");
const STYLE: &str = include_str!("page/style.css");
const SCRIPT: &str = concat!(
    include_str!("page/widgets.js"),
    include_str!("page/curves.js"),
    include_str!("page/graph.js"),
    include_str!("page/views.js"),
);

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    paths: Paths,
    /// The file to write; without it, standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Plot an input, or a parameter of lists, over this range
    #[arg(long = "range", value_name = "NAME=LOW..HIGH", value_parser = axis::range)]
    ranges: Vec<Range>,
    /// Set a parameter of every list that has it
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = assignment)]
    parameters: Vec<(String, String)>,
    #[command(flatten)]
    state: State,
}

/// A value as the page's script gets it.
#[derive(Clone, PartialEq, Serialize)]
#[serde(untagged)]
enum Cell {
    Whole(i32),
    Number(f64),
    Text(String),
}

impl From<&Value> for Cell {
    fn from(value: &Value) -> Self {
        let text = value.to_string();
        let number =
            value.as_number().and_then(|_| text.parse().map(Self::Whole).or(text.parse().map(Self::Number)).ok());
        number.unwrap_or(Self::Text(text))
    }
}

#[derive(Serialize)]
struct Table<'r> {
    name: &'r str,
    key: Vec<&'r str>,
    columns: Vec<(&'r str, String)>,
    rows: Vec<Vec<Option<Cell>>>,
}

impl<'r> From<TableView<'r>> for Table<'r> {
    fn from(table: TableView<'r>) -> Self {
        let rows = table.rows().map(|row| row.iter().map(|cell| cell.as_ref().map(Cell::from)).collect()).collect();
        Self { name: table.name(), key: table.key().collect(), columns: table.columns().collect(), rows }
    }
}

#[derive(Serialize)]
struct Data<'r> {
    sheets: Vec<sheet::Page<'r>>,
    lists: Vec<loot::Page<'r>>,
    tables: Vec<Table<'r>>,
}

pub(crate) fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let (rules, outline) = arguments.paths.compile_with_outline()?;
    let review = Review::of(&rules);
    review.print_warnings();
    let data = gather(arguments, &rules, &outline)?;
    let page = render(&arguments.paths.title(), &rules, &outline, &review, &data)
        .map_err(|error| Failure::Message(format!("cannot make the page: {error}")))?;
    let Some(path) = &arguments.output else { return Ok(out.write_all(page.as_bytes())?) };
    std::fs::write(path, page).map_err(|error| Failure::file("write", path, &error))?;
    Ok(writeln!(out, "Wrote {}.", path.display())?)
}

fn gather<'r>(arguments: &'r Arguments, rules: &'r Rules, outline: &'r Outline) -> Result<Data<'r>, Failure> {
    let interpreter = Interpreter::new(rules, Tuning::Optimized);
    let ranges = Ranges::new(&arguments.ranges, outline)?;
    let chosen = arguments.state.sheet(rules)?.filter(|_| !arguments.state.is_default());
    loot::check_names(&arguments.parameters, outline)?;
    let steps = outline.sheets.iter().map(sheet::steps).sum::<usize>() + outline.lists.len();
    let progress = Progress::start("Working out the report", steps as u64);
    let sheets = outline.sheets.iter().map(|sheet| {
        // The defaults may fault, and the curves then show which inputs do not. What was asked for must not.
        let base = match chosen == Some(&sheet.name) {
            true => Ok(arguments.state.instantiate(&sheet.name, rules, &interpreter)?),
            false => interpreter.instantiate(&sheet.name, &[]),
        };
        Ok(sheet::Page::new(sheet, &base, &interpreter, &ranges, &progress))
    });
    let lists = outline.lists.iter().inspect(|_| progress.advance());
    let lists = lists.map(|list| loot::Page::new(list, &interpreter, &arguments.parameters, &ranges));
    Ok(Data {
        sheets: sheets.collect::<Result<_, Failure>>()?,
        lists: lists.collect::<Result<_, _>>()?,
        tables: rules.tables().filter(|table| table.noun() != "record").map(Table::from).collect(),
    })
}

fn render(
    title: &str,
    rules: &Rules,
    outline: &Outline,
    review: &Review,
    data: &Data<'_>,
) -> Result<String, minijinja::Error> {
    let _progress = Progress::start("Writing the page", 0);
    let mut environment = Environment::new();
    // The extension turns escaping on.
    environment.add_template("page.html", TEMPLATE)?;
    let warnings: Vec<&str> = review.problems(rules).map(|problem| problem.rendered.as_str()).collect();
    let files: Vec<_> = rules.sources().loaded().iter().map(|path| path.to_string_lossy()).collect();
    environment.get_template("page.html")?.render(context! {
        title,
        data => Serde(data),
        functions => Serde(&outline.functions),
        warnings => Serde(&warnings),
        risks => Serde(&review.risks),
        files => Serde(&files),
        ignored => Serde(rules.sources().ignored()),
        style => STYLE,
        script => SCRIPT,
    })
}
