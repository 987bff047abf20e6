//! Delimited text as spreadsheets save it and as people type it.

use rules_compiler::{Interpreter, Report, Rules, Sources, Tuning, Value};

fn compile(bytes: impl AsRef<[u8]>) -> Result<Rules, Report> {
    let mut sources = Sources::default();
    sources.add("shop.csv", bytes.as_ref());
    Rules::compile(sources)
}

/// The columns with their formats, then the rows.
fn understood(bytes: impl AsRef<[u8]>) -> String {
    let rules = compile(bytes).unwrap();
    let table = rules.table("shop").unwrap();
    let header = table.columns().map(|(name, format)| format!("{name}:{format}")).collect::<Vec<_>>();
    let rows =
        table.rows().map(|row| row.iter().map(|cell| cell.as_ref().map_or("-".into(), Value::to_string)).collect());
    [header].into_iter().chain(rows).map(|cells| cells.join("|")).collect::<Vec<_>>().join(" / ")
}

#[test]
fn every_dialect_gives_the_same_table() {
    let plain = "Name,Price,Share\nÉpée,1250.5,0.125\n\"Bow, \"\"Orc\"\"\",-3,0.07\n";
    let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(plain.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let dialects = [
        plain.to_owned(),
        plain.trim_end().to_owned(),
        format!("\u{feff}{}", plain.replace('\n', "\r\n")),
        plain.replace('\n', "\r"),
        plain.replace('\n', ",,\n,,,\n \n"),
        format!("Shop (v3),,\n,,\n{plain}"),
        format!("Shop\n{plain}"),
        format!("Author,Ann\nVersion,3\n\n{plain}"),
        format!("# a comment, \"unclosed\n{plain}# another, 1, 2, 3\n"),
        format!("{plain}# Club,\"a note of\ntwo lines\",3\n"),
        format!("```csv\n{plain}```\n"),
        format!("{plain}Name,Price,Share\n"),
        " Name , Price , Share \n Épée\u{a0}, \"1,250.5\" , 12.5%\n \"Bow, \"\"Orc\"\"\" , −3 , 7 %".to_owned(),
        "\"Name\",\"Price\",\"Share\"\n\"Épée\",\"1250.5\",\"1.25E-1\"\n\"Bow, \"\"Orc\"\"\",\"-3\",\".07\"".to_owned(),
        "Name,Price,Share\nÉpée,\"1.250,5\",\"12,5%\"\n\"Bow, \"\"Orc\"\"\",-3,7%".to_owned(),
        "Name;Price;Share\nÉpée;1.250,5;0,125\nBow, \"Orc\";-3;0,07".to_owned(),
        "sep=;\nName;Price;Share\nÉpée;1'250.5;0.125\nBow, \"Orc\";-3;0.07".to_owned(),
        "Name\tPrice\tShare\nÉpée\t1\u{202f}250,5\t12,5%\nBow, \"Orc\"\t-3\t7%".to_owned(),
        "#,Name,Price,# Notes,Share\n,Épée,1250.5,#REF!,0.125\n2,\"Bow, \"\"Orc\"\"\",-3,,0.07".to_owned(),
        "# of item,Name,Price,Share\n1,Épée,1250.5,0.125\n2,\"Bow, \"\"Orc\"\"\",-3,0.07".to_owned(),
    ];
    for bytes in dialects.map(String::into_bytes).into_iter().chain([utf16]) {
        let expected = "Name:STRING|Price:NUMBER|Share:NUMBER / Épée|1250.5|0.125 / Bow, \"Orc\"|-3|0.07";
        assert_eq!(understood(&bytes), expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_column_takes_the_narrowest_format_that_loses_nothing() {
    for (cells, expected) in [
        ("1\n-\n3", "INTEGER / 1 / 3"),
        ("1\n3000000000", "NUMBER / 1 / 3000000000"),
        ("WAHR\nfalsch", "BOOLEAN / true / false"),
        ("1d6\n3", "DICE / 1d6 / 3"),
        ("\"5,5\"\n\"1,2\"", "ORDEREDPAIR / 5,5 / 1,2"),
        ("007\n12", "STRING / 007 / 12"),
        ("76561197960287931\n12", "STRING / 76561197960287931 / 12"),
        ("2024-01-02\n2024-03-04", "STRING / 2024-01-02 / 2024-03-04"),
        ("#ff8800\nred\n#1", "STRING / #ff8800 / red / #1"),
    ] {
        assert_eq!(understood(format!("X\n{cells}")), format!("X:{expected}"));
    }
}

#[test]
fn numbers_are_read_to_the_last_bit() {
    let cells: Vec<String> =
        (1..2000_u64).map(|n| format!("{}.{}", n * 7919 % 100_000, n.pow(3) % 999_999_937)).collect();
    let rules = compile(format!("X\n{}", cells.join("\n"))).unwrap();
    let read: Vec<_> = rules.table("shop").unwrap().rows().map(|row| row[0].as_ref().unwrap().as_number()).collect();
    assert_eq!(read, cells.iter().map(|cell| cell.parse().ok()).collect::<Vec<_>>());
}

#[test]
fn what_cannot_be_trusted_is_reported() {
    let files: [&[u8]; 13] = [
        b"Name;Price\nAxe;1.250\nBow;30",
        b"Name;Price\nAxe;1,5\nBow;2,5\nClub;3.5",
        b"Name,Price\nAxe,1,250\nBow,30",
        b"Name\nAxe,1\nBow,2",
        b"Name,Price\n\"Axe,1\nBow,2",
        b"Name,Price\nAxe,1\nBow,3O\nClub,3",
        b"Name,Range\nAxe,1-Feb\nBow,3",
        b"Name,Price\n#N/A,1\nBow,#DIV/0!",
        b"Name,Price\n#Axe,1\nBow,2",
        b"Name,Price\nAxe,1\nBow,2\nTotal,3",
        b"Name,Price\n\xc9p\xe9e,1",
        b"Stat,Formula\nReach,2024-01-02",
        b"Stat,Formula,Input,Default\nLevel,4,x,5",
    ];
    let report = |bytes| compile(bytes).map_or_else(|report| report.to_string(), |rules| rules.warnings().to_string());
    let reports = files.map(report);
    assert!(reports.iter().all(|report| !report.is_empty()), "{reports:#?}");
    insta::assert_snapshot!(reports.concat());
}

mod german {
    include_rules::include_rules!("workbooks/german.csv", live);
}

#[test]
fn a_locale_changes_values_but_not_formulas() {
    let hero = german::German::new(german::GermanInputs::default()).unwrap();
    assert_eq!((hero.gold(), hero.rate(), hero.power()), (1250.5, 0.25, 312.6));

    let rules = compile(include_bytes!("../workbooks/german.csv")).unwrap();
    let hero = Interpreter::new(&rules, Tuning::Plain).instantiate("shop", &[]).unwrap();
    assert_eq!(hero.get("Power"), Some(Value::Number(312.6)));
}
