//! One formula, over inputs of every format.

#![no_main]

const INPUTS: &[u8] = b"INPUT:INTEGER=Level\tDEFAULT:3\tRANGE:1..20
INPUT:x\tDEFAULT:2.5
INPUT:BOOLEAN=b
INPUT:STRING=s\tDEFAULT:Axe
INPUT:DICE=d
INPUT:ORDEREDPAIR=p
FUNCTION:twice\tVALUE:arg(0)*2";

libfuzzer_sys::fuzz_target!(|formula: &str| {
    let sheet = format!("Stat,Formula\nResult,\"{}\"", formula.replace('"', "\"\""));
    rules_fuzz::exercise(&[
        ("character.csv", sheet.as_bytes()),
        ("rules.lst", INPUTS),
        ("weapons.csv", b"Name,Damage,Price\nAxe,1d8,7\nDagger,1d4,"),
        ("ranks.csv", b"Level,Bonus\n1,2\n5,3.5"),
    ]);
});
