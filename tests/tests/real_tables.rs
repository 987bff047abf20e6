//! Every table file of other people's games, compared cell by cell with what a bare CSV or workbook library finds in it.

#![cfg(shared_data)]

use calamine::Reader;
use include_rules::Value;
use rules_compiler::{Rules, Sources, TableView};
use rules_test_support::{Files, shared_data};
use std::fs;
use std::path::Path;

type Grid = Vec<Vec<String>>;

/// Where a table lies in its file, by row numbers as an editor shows them.
#[derive(Clone, Copy)]
struct Place<'p> {
    tab: &'p str,
    header: usize,
    first_row: usize,
    last_row: usize,
    first_column: usize,
    /// A column without a name, which lies beyond the merged name before it.
    notes: Option<usize>,
}

const TOP: Place<'_> = Place { tab: "", header: 1, first_row: 2, last_row: usize::MAX, first_column: 0, notes: None };

fn grid(file: &Path, tab: &str) -> Grid {
    if file.extension().is_some_and(|extension| extension == "xlsx") {
        let mut workbook = calamine::open_workbook_auto(file).unwrap();
        let tab = if tab.is_empty() { workbook.sheet_names().remove(0) } else { tab.to_owned() };
        let cells = workbook.worksheet_range(&tab).unwrap();
        let text = |cell: &calamine::Data| match cell {
            calamine::Data::DateTime(time) => {
                let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
                format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")
            }
            other => other.to_string(),
        };
        return cells.range((0, 0), cells.end().unwrap()).rows().map(|row| row.iter().map(text).collect()).collect();
    }
    let is_gbk = file.to_string_lossy().contains("gb2312");
    let bytes = fs::read(file).unwrap();
    let (text, ..) = if is_gbk { encoding_rs::GBK } else { encoding_rs::UTF_8 }.decode(&bytes);
    let separator = if file.extension().is_some_and(|extension| extension == "txt") { b'\t' } else { b',' };
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    reader.records().map(|record| record.unwrap().iter().map(str::to_owned).collect()).collect()
}

/// One spelling for all that mean the same.
fn plain(text: &str) -> String {
    let text = text.trim().trim_end_matches("T00:00:00").replace("\r\n", "\n");
    match text.parse::<f64>() {
        Ok(number) => format!("{number:.12e}"),
        Err(_) if text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false") => text.to_lowercase(),
        Err(_) => text,
    }
}

fn members(cell: &Option<Value>, format: &str) -> Vec<String> {
    let text = cell.as_ref().map(Value::to_string).unwrap_or_default();
    let texts: Vec<&str> = match format.ends_with("[]") {
        true => text[1..text.len() - 1].split(", ").map(|member| member.trim_matches('"')).collect(),
        false => vec![&text],
    };
    texts.into_iter().map(plain).filter(|member| !member.is_empty()).collect()
}

#[track_caller]
fn assert_same(table: TableView<'_>, file: &Path, place: Place<'_>) {
    let grid = grid(file, place.tab);
    // Luban can name the parts of a column in a second row.
    let parts = grid.get(place.header).filter(|line| line[0] == "##var");
    let heading = |(column, name): (usize, &String)| {
        parts.map(|parts| &parts[column]).filter(|part| !part.is_empty()).unwrap_or(name).trim().to_owned()
    };
    let header: Vec<String> = grid[place.header - 1].iter().enumerate().map(heading).collect();
    let cell = |line: &[String], column: usize| line.get(column).map(|text| plain(text)).unwrap_or_default();
    let named: Vec<usize> = (place.first_column..header.len())
        .filter(|&column| !header[column].starts_with('#'))
        .filter(|&column| column == place.first_column || !header[column].is_empty())
        .collect();
    let columns: Vec<(&str, String)> = table.columns().collect();
    assert_eq!(columns.len(), named.len(), "the columns of {}", table.name());

    let is_data = |line: &&Vec<String>| !line[0].starts_with('#') && line.iter().any(|text| !text.trim().is_empty());
    let lines: Vec<&Vec<String>> = grid.iter().take(place.last_row).skip(place.first_row - 1).filter(is_data).collect();
    let has_key = table.key().next().is_some();
    let rows: Vec<_> = lines.chunk_by(|_, next| has_key && cell(next, named[0]).is_empty()).collect();
    assert_eq!(table.rows().len(), rows.len(), "the rows of {}", table.name());
    for (found, lines) in table.rows().zip(rows) {
        for (position, (name, format)) in columns.iter().enumerate() {
            let first = named[position];
            // A list may run on under a merged name.
            let end =
                if format.ends_with("[]") { *named.get(position + 1).unwrap_or(&header.len()) } else { first + 1 };
            let spanned = (first..end).filter(|&column| Some(column) != place.notes);
            let written = lines.iter().flat_map(|line| spanned.clone().map(|column| cell(line, column)));
            let written: Vec<String> = written.filter(|text| !text.is_empty()).collect();
            assert_eq!(members(&found[position], format), written, "{}.{name} in {:?}", table.name(), lines[0]);
            let heading = header[first].split(['#', '&']).next().unwrap();
            assert!(name.ends_with(heading) || *name == "Key", "{name} is {heading}");
        }
    }
}

/// Reads a copy of `file` beside `schema`, and compares each of its tables with one of `places`.
#[track_caller]
fn assert_read(file: &str, schema: &str, places: &[Place<'_>]) {
    let original = shared_data().unwrap().join(file);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("real_tables").join(file);
    Files(vec![("schema.lst".to_owned(), schema.to_owned())]).write(&folder);
    fs::copy(&original, folder.join(original.file_name().unwrap())).unwrap();
    let rules = Rules::compile(Sources::load(&folder, &["."])).unwrap_or_else(|report| panic!("{report}"));
    assert_eq!(rules.tables().len(), places.len(), "the tables of {file}");
    rules.tables().zip(places).for_each(|(table, &place)| assert_same(table, &original, place));
}

/// The files in `folder` with this extension, of which there are `count`.
fn files(folder: &str, extension: &str, count: usize) -> Vec<String> {
    let names = fs::read_dir(shared_data().unwrap().join(folder)).unwrap().map(|entry| entry.unwrap().file_name());
    let files: Vec<String> =
        names.map(|name| format!("{folder}/{}", name.display())).filter(|file| file.ends_with(extension)).collect();
    assert_eq!(files.len(), count);
    files
}

#[test]
fn plain_tables_need_no_schema() {
    let folders = [files("unreal", ".csv", 16), files("pokeapi", ".csv", 15), files("starsector", ".csv", 2)];
    let others = ["bakingsheet/Constants.csv", "bakingsheet/Items.csv", "unity-quicksheet/Example.xlsx"];
    folders.iter().flatten().map(String::as_str).chain(others).for_each(|file| assert_read(file, "", &[TOP]));
}

#[test]
fn a_row_of_types_shows_where_the_header_is() {
    for file in files("et-tank", ".xlsx", 3) {
        assert_read(&file, "", &[Place { header: 4, first_row: 6, first_column: 2, ..TOP }]);
    }
}

#[test]
fn headers_in_comments_are_told() {
    for file in files("starforce", ".txt", 11) {
        let schema = format!("TABLE:T   FILE:{}   HEADER:2   FORMATS:3   DATA:5   KEY:Id", &file["starforce/".len()..]);
        assert_read(&file, &schema, &[Place { header: 2, first_row: 5, first_column: 1, ..TOP }]);
    }
}

#[test]
fn rows_that_continue_are_told() {
    assert_read("bakingsheet/Heroes.csv", "TABLE:Heroes   CONTINUED:YES", &[TOP]);
    assert_read("bakingsheet/Heroes.xlsx", "TABLE:Heroes   CONTINUED:YES", &[TOP]);
    assert_read("bakingsheet/Monsters.csv", "TABLE:Monsters   CONTINUED:YES", &[TOP]);
    let tabs = ["Constants", "Items", "Monsters", "Dungeons", "Npcs", "Assets"].map(|tab| Place { tab, ..TOP });
    assert_read("bakingsheet/Others.xlsx", "TABLE:Monsters   CONTINUED:YES", &tabs);
}

#[test]
fn luban_marks_its_own_rows() {
    let luban = |tab, first_row| Place { tab, first_row, first_column: 1, ..TOP };
    assert_read("luban_examples/demo_item.xlsx", "", &[luban("", 5)]);
    assert_read(
        "luban_examples/item_system.xlsx",
        "",
        &[luban("道具功能表", 4), Place { notes: Some(19), ..luban("通用道具表", 4) }],
    );
    assert_read("luban_examples/role_levels.xlsx", "", &[luban("等级经验数值表", 3), luban("等级奖励系数表", 4)]);
    assert_read("luban_examples/drops.xlsx", "TABLE:Notes   FILE:drops.xlsx   TAB:Sheet1   IGNORE:*", &[luban("", 3)]);
    assert_read("luban_examples/detect_csv_encoding_utf8.csv", "", &[luban("", 3)]);
    let schema = "TABLE:T   FILE:detect_csv_encoding_gb2312.csv   ENCODING:gbk";
    assert_read("luban_examples/detect_csv_encoding_gb2312.csv", schema, &[luban("", 3)]);
}

#[test]
fn tables_on_one_tab_are_told_apart() {
    let schema = "TABLE:Matchups   FILE:Balance.xlsx   TAB:Sheet1   CELLS:B2:G7\n\
        TABLE:Foes   FILE:Balance.xlsx   TAB:Sheet1   CELLS:B11:D17\n\
        TABLE:Towers   FILE:Balance.xlsx   TAB:Sheet1   CELLS:B19:H24";
    let rows = |header, last_row| Place { header, first_row: header + 1, last_row, first_column: 1, ..TOP };
    assert_read("js13k/Balance.xlsx", schema, &[rows(2, 7), rows(11, 17), rows(19, 24)]);
}
