//! `rules check` on one large table, beside the libraries that only split the same file into cells.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use calamine::{Reader, Xlsx};

use crate::build_time::items::{self, Item};
use crate::build_time::scratch::build_cli;
use crate::harness::{Contender, Job, Work};

const ROWS: i32 = 100_000;

pub fn works() -> Vec<Work> {
    let scratch = env::current_exe().expect("the path of this program").with_file_name("reading");
    fs::create_dir_all(&scratch).expect("the scratch folder is writable");
    let rules = build_cli();
    let csv = scratch.join("items.csv");
    let xlsx = scratch.join("items.xlsx");
    let items = items::draw(ROWS);
    fs::write(&csv, items::csv(&items)).expect("the scratch folder is writable");
    write_workbook(&items, &xlsx).expect("the scratch folder is writable");

    let work = |name, file: PathBuf, peer, bare: fn(&Path) -> usize, target| {
        let rules = rules.clone();
        Work {
            name,
            items: 1,
            rounds: Work::ROUNDS,
            ours: vec![Contender::new("`rules check`", counting(file.clone(), move |file| check(&rules, file)))],
            peers: vec![Contender::new(peer, counting(file, bare)).with_target(target)],
        }
    };
    // At most 3 and 1.5 times as slow.
    vec![
        work("Reading a CSV, 100,000 rows", csv, "csv", bare_csv, 0.333),
        work("Reading a workbook, 100,000 rows", xlsx, "calamine", bare_calamine, 0.667),
        whole_columns(&rules, &scratch),
    ]
}

/// Computed columns that read a whole column for each row must not take the square of the time.
fn whole_columns(rules: &Path, scratch: &Path) -> Work {
    const SCHEMA: &str = "COLUMN:Items|share\tVALUE:price/sum(Items.price)\n\
        COLUMN:Items|rank\tVALUE:countif(Items.price, \">\" & price)+1\n\
        COLUMN:Items|peers\tVALUE:sumif(Items.level, level, Items.stock)\n";
    let checking = |name, rows: i32| {
        let folder = scratch.join(format!("computed-{rows}"));
        fs::create_dir_all(&folder).expect("the scratch folder is writable");
        fs::write(folder.join("items.csv"), items::csv(&items::draw(rows))).expect("the scratch folder is writable");
        fs::write(folder.join("schema.lst"), SCHEMA).expect("the scratch folder is writable");
        let rules = rules.to_owned();
        // Each gives 1 if it read all its rows.
        Contender::new(name, counting(folder, move |folder| check(&rules, folder) / rows as usize))
    };
    Work {
        name: "Three columns that each read a whole column, 100,000 rows",
        items: 1,
        rounds: Work::ROUNDS,
        ours: vec![checking("`rules check`", ROWS)],
        // At most twelve times as slow.
        peers: vec![checking("A tenth of the rows", ROWS / 10).with_target(0.083)],
    }
}

pub fn counting(file: PathBuf, count_rows: impl Fn(&Path) -> usize) -> impl Job {
    struct Counting<Count>(PathBuf, Count, usize);
    impl<Count: Fn(&Path) -> usize> Job for Counting<Count> {
        fn run(&mut self) {
            self.2 = self.1(&self.0);
        }

        fn results(&self) -> Vec<f64> {
            vec![self.2 as f64]
        }
    }
    Counting(file, count_rows, 0)
}

pub fn check(rules: &Path, file: &Path) -> usize {
    let output = Command::new(rules).arg("check").arg(file).output().expect("`rules` starts");
    let summary = String::from_utf8_lossy(&output.stdout);
    let rows = summary.split_once(" rows").and_then(|(before, _)| before.rsplit(' ').next()?.parse().ok());
    rows.unwrap_or_else(|| panic!("`rules check` failed: {output:?}"))
}

fn bare_csv(file: &Path) -> usize {
    let mut reader = csv::Reader::from_path(file).expect("the file was written");
    let mut record = csv::StringRecord::new();
    let mut rows = 0;
    while reader.read_record(&mut record).expect("a valid row") {
        rows += 1;
    }
    rows
}

fn bare_calamine(file: &Path) -> usize {
    let mut workbook: Xlsx<_> = calamine::open_workbook(file).expect("the file was written");
    workbook.worksheet_range("Items").expect("a valid tab").height() - 1
}

fn write_workbook(items: &[Item], file: &Path) -> Result<(), rust_xlsxwriter::XlsxError> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let tab = workbook.add_worksheet().set_name("Items")?;
    tab.write_row(0, 0, items::COLUMNS.map(|(name, _)| name))?;
    for (row, item) in (1..).zip(items) {
        for (column, cell) in (0..).zip(item) {
            match cell.parse::<f64>() {
                Ok(number) => tab.write(row, column, number)?,
                Err(_) => tab.write(row, column, cell.trim_matches('"'))?,
            };
        }
    }
    workbook.save(file)
}
