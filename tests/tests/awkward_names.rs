//! Names that Rust cannot spell, or that it already uses.

mod rules {
    include_rules::include_rules!("data/awkward/", live);
}

use include_rules::Sheet;

#[test]
fn tables() {
    let row = rules::Option::RETURN;
    assert_eq!([row.self_(), row._2nd(), row.get_(), row.iter_(), row.clone_(), row.row()], [1, 2, 3, 4, 5, 6]);
    assert_eq!((row.r#type(), row.名前()), ("return", r#"say "hi" */ /* \n {x} `a` <b> [c]"#));
    let constants = [rules::Option::_10_FOOT_POLE, rules::Option::SELF, rules::Option::ÉPÉE, rules::Option::剣];
    assert_eq!(constants.map(rules::Option::r#type), ["10-Foot Pole", "Self", "Épée", "剣"]);
    assert_eq!(rules::Option::get("???"), rules::Option::iter().next_back());
    assert_eq!(rules::Self_::get(1).map(|row| (row.some(), row.none())), Some((row, None)));
    assert_eq!(rules::武器::剣.力(), 3);
}

#[test]
fn sheets_and_functions() {
    let mut sheet = rules::Result::new(rules::ResultInputs { new: 4, r#type: 1.0, ..Default::default() }).unwrap();
    assert_eq!((sheet.new_(), sheet.set_type_(), sheet.сила(), sheet.self_()), (4, 2.0, 22.0, 3.0));
    assert_eq!((sheet._2nd_wind(), sheet.crit_percent(), sheet.get("Crit %")), (2.0, 5.0, Some(5.into())));
    sheet.set_state(true).unwrap();
    assert_eq!(sheet.quote(), r#"*/ "{}" \"#);
    assert_eq!((rules::r#match(&sheet, 1.0, 2.0), rules::value(5.0, 3.0)), (Ok(7.0), Ok(2.0)));
    assert_eq!((rules::rt(2, rules::Values::A), rules::tuned(3.0), rules::ok()), (Ok(3.0), Ok(1.5), Ok(1.0)));
    assert_eq!(rules::Empty::new(Default::default()).unwrap().names().len(), 0);
}
