//! The files of the `calls` group. Only the build script compiles this.

use fastrand::Rng;

use crate::sizes::{CHAINS, LINKS, TOWNS};

pub fn large_sheet() -> String {
    let mut csv = String::from("Stat,Formula\n");
    for chain in 0..CHAINS {
        csv += &format!("In{chain},\nC{chain}L0,In{chain}+1\n");
        csv.extend((1..LINKS).map(|link| format!("C{chain}L{link},C{chain}L{}*0.5+In{chain}\n", link - 1)));
    }
    csv
}

pub fn searches(rng: &mut Rng) -> [(&'static str, String); 5] {
    let mut value = || rng.i32(1..1_000);
    let mut curve = |rows: i32| {
        let rows = (0..rows).map(|row| format!("{},{}\n", row * (row + 1) * 50, value()));
        format!("From,Value\nNUMBER,NUMBER\n{}", rows.collect::<String>())
    };
    let short = curve(30);
    let long = curve(1_000);
    let growth: String = (0..1_000).map(|row| format!("{},{},{}\n", row / 100, row % 100, value())).collect();
    let prices: String =
        (0..50).map(|item| format!("{item},{}\n", TOWNS.map(|_| value().to_string()).join(","))).collect();
    let functions = "\
        FUNCTION:ShortStep(key:NUMBER)\tVALUE:lookup(\"Short\",key,\"Value\",\"LASTLTEQ\")\n\
        FUNCTION:LongStep(key:NUMBER)\tVALUE:lookup(\"Long\",key,\"Value\",\"LASTLTEQ\")\n\
        FUNCTION:ShortLine(key:NUMBER)\tVALUE:lookup(\"Short\",key,\"Value\",\"LINEAR\")\n\
        FUNCTION:LongLine(key:NUMBER)\tVALUE:lookup(\"Long\",key,\"Value\",\"LINEAR\")\n\
        FUNCTION:Price(item:INTEGER, town:STRING)\tVALUE:lookup(\"Prices\",item,town)\n";
    [
        ("short.csv", short),
        ("long.csv", long),
        ("growth.csv", format!("*Kind,*Level,Value\n{growth}")),
        ("prices.csv", format!("Item,{}\n{prices}", TOWNS.join(","))),
        ("functions.lst", functions.into()),
    ]
}

/// Monsters with a list of numbers, a list of an enum's members, and the rows of another table.
pub fn cells(rng: &mut Rng) -> [(&'static str, String); 3] {
    const MONSTERS: i32 = 2_000;
    let mut list = |most: usize, member: fn(&mut Rng) -> String| {
        let length = rng.usize(..=most);
        (0..length).map(|_| member(rng)).collect::<Vec<_>>().join("|")
    };
    let monster = |id| {
        let waves = list(24, |rng| rng.i32(1..100_000).to_string());
        let haunts = list(6, |rng| TOWNS[rng.usize(..TOWNS.len())].to_owned());
        format!("{id},{waves},{haunts}\n")
    };
    let monsters: String = (0..MONSTERS).map(monster).collect();
    let drops: String =
        (0..MONSTERS * 4).map(|id| format!("{id},{},{}\n", rng.i32(0..MONSTERS), rng.i32(1..100))).collect();
    [
        ("monsters.csv", format!("Id,Waves,Haunts\nINTEGER,INTEGER[],Town[]\n{monsters}")),
        ("drops.csv", format!("Id,Monster,Weight\n{drops}")),
        ("schema.lst", format!("ENUM:Town|{}\nCOLUMN:Monsters|Drops[]=Loot\tFROM:Monster\n", TOWNS.join("|"))),
    ]
}
