//! Workbooks that no program on hand can write, put together from their parts.

use crate::{finish, program};
use std::fs::File;
use std::io::Write;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// The exit code and all that `rules show` says of a folder with one workbook.
fn shown(name: &str, parts: &[(&str, &[u8])]) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    let mut archive = ZipWriter::new(File::create(folder.path().join(name)).unwrap());
    for (path, contents) in parts {
        archive.start_file(*path, SimpleFileOptions::default()).unwrap();
        archive.write_all(contents).unwrap();
    }
    archive.finish().unwrap();
    let (code, output, said) = finish(program(folder.path()).args(["show", "."]));
    (code, (output + &said).split_whitespace().collect::<Vec<_>>().join(" "))
}

fn ods(tables: &str) -> (Option<i32>, String) {
    let content = format!("<office:spreadsheet>{tables}</office:spreadsheet>");
    shown("book.ods", &[("content.xml", content.as_bytes())])
}

fn tab(name: &str, rows: &[String]) -> String {
    format!(r#"<table:table table:name="{name}">{}</table:table>"#, rows.concat())
}

fn row(cells: &[&str]) -> String {
    let cell = |text: &&str| match text.starts_with('<') {
        true => text.to_string(),
        false => format!(r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#),
    };
    format!("<table:table-row>{}</table:table-row>", cells.iter().map(cell).collect::<String>())
}

#[test]
fn the_copy_of_a_linked_file_is_no_table() {
    let own = tab("Weapons", &[row(&["Name"]), row(&["Axe"])]);
    let source = r#"<table:table-source xlink:href="file:///other.ods" table:mode="copy-results-only"/>"#.to_owned();
    let linked = tab("'file:///other.ods'#Prices", &[source, row(&["Name"]), row(&["Gem"])]);
    assert_eq!(ods(&(own + &linked)), (Some(0), "Weapons (1 row, key: Name) Name STRING Axe".to_owned()));
}

#[test]
fn a_value_hidden_under_a_merge_is_not_read() {
    let merged = r#"<table:table-cell table:number-rows-spanned="2" office:value-type="float" office:value="7"/>"#;
    let hidden = r#"<table:covered-table-cell office:value-type="float" office:value="99"/>"#;
    let (code, said) = ods(&tab("Weapons", &[row(&["Name", "Cost"]), row(&["Axe", merged]), row(&["Bow", hidden])]));
    assert!(code == Some(0) && said.ends_with("Axe 7 Bow 7"), "{said}");
}

#[test]
fn numbers_typed_as_text_with_either_mark_are_refused() {
    let (code, said) = ods(&tab("Weapons", &[row(&["Name", "Cost"]), row(&["Axe", "1.250"]), row(&["Bow", "1,250"])]));
    assert!(code == Some(1) && said.contains("1.250") && said.contains("1,250"), "{said}");
}

/// A record of the binary format, whose numbers have seven bits to a byte.
fn record(kind: u16, body: &[u8]) -> Vec<u8> {
    let kind = if kind < 128 { vec![kind as u8] } else { vec![kind as u8 | 128, (kind >> 7) as u8] };
    [&kind, &[body.len() as u8][..], body].concat()
}

fn wide(text: &str) -> Vec<u8> {
    (text.len() as u32).to_le_bytes().into_iter().chain(text.encode_utf16().flat_map(u16::to_le_bytes)).collect()
}

#[test]
fn a_binary_workbook_is_read() {
    let words = |numbers: &[u32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<u8>>();
    let start_row = |row| record(0, &words(&[row, 0, 0, 0]));
    let text = |column, text| record(6, &[words(&[column, 0]), wide(text)].concat());
    let number = |column, number: f64| record(5, &[words(&[column, 0]), number.to_le_bytes().into()].concat());
    let tab = record(156, &[words(&[0, 1]), wide("rId1"), wide("Weapons")].concat());
    let book = [record(131, &[]), record(143, &[]), tab, record(144, &[]), record(132, &[])];
    let cells = [
        record(129, &[]),
        record(148, &words(&[0, 1, 0, 1])),
        record(145, &[]),
        [start_row(0), text(0, "Name"), text(1, "Cost")].concat(),
        [start_row(1), text(0, "Axe"), number(1, 70.0)].concat(),
        record(146, &[]),
        record(130, &[]),
    ];
    let links = r#"<Relationships><Relationship Id="rId1" Target="worksheets/sheet1.bin"
        Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>"#;
    let parts: [(&str, &[u8]); 3] = [
        ("xl/workbook.bin", &book.concat()),
        ("xl/_rels/workbook.bin.rels", links.as_bytes()),
        ("xl/worksheets/sheet1.bin", &cells.concat()),
    ];
    let (code, said) = shown("book.xlsb", &parts);
    assert!(code == Some(0) && said.ends_with("Axe 70"), "{said}");
}
