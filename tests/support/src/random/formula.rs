//! Random formulas of a given format.
//!
//! A template's `$` and a letter is a hole: see [`Writer::hole`].

use super::tables::{COLUMN_NAMES, ITEMS, TABLE_NAMES};
use super::values::{DICE, Kind, WORDS, pick};
use fastrand::Rng;
use std::collections::HashMap;

pub(super) const FUNCTIONS: &[&str] = &[
    "FUNCTION:Bonus\tVALUE:floor((arg(0)-10)/2)",
    "FUNCTION:Either\tVALUE:if(arg(0),arg(1),arg(2))",
    "FUNCTION:Twice\tVALUE:Bonus(arg(0))+arg(0)",
];

/// What the optimiser rewrites, with more of what it turns into integer arithmetic.
#[rustfmt::skip]
const ARITHMETIC: &[&str] = &[
    "$n+$n", "$n-$n", "$n*$n", "$n/$n", "$n%$n", "$n\\$n", "-$n", "+$n", "$n%", "$b*$n", "$b+$b",
    "$i+$i", "$i-$i", "$i*$i", "$n+$k", "$k-$n", "$n*$d", "$n/$k", "$n^$e", "$i^$e", "$k^$i",
    "$R($n)", "$R($n)", "$R($n*$d)", "$R($n/$d)", "$R($i*$d)", "$R($i*$d*$d)", "$R($i/$k)", "$R($i/$i)", "$R($i*$i/$k)",
    "$R($i*$d+$i*$d)", "$R($i*$d-$i*$d)", "$R($i*$d+$d)", "$R($i*$d-$d)", "$R($i*(1+$i/100))", "$R(($i-$k)/$k*$d)",
    "$R($i/$k*$k)", "$R($i^$e*$d)", "$R($i*$d)*$d", "$i*$d-$i*$d",
    "round($n,$g)", "rounddown($n,$g)", "roundup($n,$g)", "trunc($i*$d,$g)", "round($i*$d,$g)", "round($n,$i)",
    "floor($n,$d)", "ceiling($n,$k)", "ceil($n,$n)", "mround($n,$d)", "mround($i,$k)",
    "mod($n,$n)", "mod($i,$i)", "mod($i,$k)", "mod($i*$d,$d)", "$i%$k", "$i%$i", "$i\\$k", "quotient($i,$i)",
    "min($n,$n)", "max($n,$n)", "max($i,$k,$i)", "min($i,$d)", "clamp($n,$k,$n)", "clamp($i,0,$k)", "lerp($n,$n,$d)",
    "sum($n,$n,$n)", "average($i,$i)", "average($n,$i,$i)", "abs($n)", "abs($i)", "sign($n)", "sqrt(abs($n))", "sqrt($n)",
    "if($b,$n,$n)", "if($b,$i,$k)", "Either($b,$n,$n)", "ifs($b,$n,$b,$n)", "ifs($b,$i,true,$n)", "iferror($n,$n)",
    "switch($i,1,$n,$k,$n,$n)", "switch($n,$k,$n,$i,$i)", "choose($n,$n,$i,$d)", "choose(mod($i,2)+1,$n,$n)",
    "Bonus($n)", "Twice($i)",
];
#[rustfmt::skip]
const COMPARISONS: &[&str] = &[
    "$n$C$n", "$n$C$k", "$n$C$d", "$d$C$n", "$i$C$i", "$i*$d$C$k", "$i*$d$C$i", "$i*$d$C$i*$d", "$i/$k$C$d", "$i*$d+$d$C$i/$k",
    "$x*0.1*3$C$x*0.3", "$x/3*3$C$x", "$x*1.1-$x$C$x/10", "$x+0.1+0.2$C$x+0.3", "$R($x*$d)$C$x*$d",
    "$b&&$b", "$b||$b", "!$b", "not($b)", "and($b,$b,$b)", "or($b,$b)", "$b==$b", "$b<>$b", "if($b,$b,$b)", "iferror($b,$b)",
];
/// Numbers at which noise decides: terms that cancel, and sizes that leave few bits for a fraction.
#[rustfmt::skip]
const EDGE_NUMBERS: &[&str] = &[
    "$R($x*$D+(100-$x)*$D)", "$R(($x+1000)*$D-$x*$D)", "$R($x/$K+($K-$x)/$K)", "$R(($x+$B)*$d)", "$R(($x+$B)/$k)",
    "$R($x*$d+$B)", "mod($x+$B,$k)", "($x+$B)*$D-$B*$D", "$R($x*$D*$D*$D/$D/$D/$D)", "$R($K+$K*$z)", "$R($x+0.5-$x*$z)",
];
#[rustfmt::skip]
const EDGE_COMPARISONS: &[&str] = &[
    "$D+$D*$z$C$D", "$D$C$D+$D*$z", "$K+$K*$z$C$K", "$K$C$K+$K*$z", "$x+$x*$z$C$x", "$x*$D+(100-$x)*$D$C100*$D",
    "($x+$B)*$D$C($x+$B)*$D+$d", "($x+$B)/$K$C($x+$B+1)/$K", "$x+$B$C$B+$d", "($x+$B)*$D$C$B*$D",
];
#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "$n^$n", "power($n,$d)", "$M($n)", "$M($n)", "log($n,$n)", "atan2($n,$n)", "pi()*$n", "mean($o)", "min($o)", "max($o)",
    "$p.x", "$p.y", "$r.$N", "$r.$N", "$r.Link.$N", "$w.$N", "$w.$N", "$w.$N", "$w.$N", "$r.Spot.y", "switch($t,\"Axe\",$n,$t,$i,$k)",
    "lookup($T,$n,$c)", "lookup($T,$i,$c,\"EXACT\")", "lookup($T,$n,$c,\"LASTLTEQ\")", "lookup($T,$n,$c,\"LINEAR\")",
    "lookup($T,$i,$c,\"LINEAR\")", "lookup($T,$i*$d,$c,\"LASTLTEQ\")", "lookup(\"Items\",$t,$c,\"LASTLTEQ\")",
    "lookup(\"Grid\",$i,$n,$c,$L)", "lookup(\"Ranks\",$t,$n,$c,$L)", "lookup(\"Upgrades\",$r,$n,$c,$L)",
    "lookup(get(\"TABLE[NUMBER]\",\"Curve\"),$n,get(\"COLUMN[NUMBER]\",\"Real\"),$L)",
];
const CONDITIONS: &[&str] =
    &["$t$E$t", "$o==$o", "$p!=$p", "$r==$r", "$r.Flag", "$w.Flag", "true()&&$b", "false()||$b", "$r.Word$E$t"];
const TEXTS: &[&str] = &["$t&$t", "$t+$t", "$t&$n", "$i&$o", "$r.Word", "$w.Word", "$r.Key"];
const ROLLS: &[&str] = &["$o+$i", "$o-$k", "$r.Roll", "$w.Roll"];
const ROWS: &[&str] = &["Items[$t]", "$r.Link", "$w.Link"];
const ANY_ROW: &[&str] = &[
    "Dense[$i]",
    "Dense[$n]",
    "Sparse[$i]",
    "Sparse[$n]",
    "Curve[$n]",
    "Curve[$i*$d]",
    "Items[$t]",
    "Rolls[$o]",
    "Switches[$b]",
    "Grid[$i,$i]",
    "Ranks[$t,$i]",
    "Upgrades[$r,$n]",
];
/// For every format but numbers and conditions, which have their own.
const CHOICES: &[&str] = &["if($b,$s,$s)", "iferror($s,$s)", "choose($i,$s,$s,$s)", "switch($i,0,$s,$s)"];

#[rustfmt::skip]
const WHOLES: &[&str] = &[
    "0", "1", "1", "2", "2", "3", "3", "4", "5", "7", "8", "10", "10", "12", "20", "100", "100", "255", "1000", "(-1)", "(-2)",
    "(-7)", "(-100)", "65536", "1000000", "16777216", "2147483647", "1099511627776", "9007199254740992",
];
#[rustfmt::skip]
const DECIMALS: &[&str] = &[
    "0.1", "0.2", "0.25", "0.3", "0.5", "0.5", "0.6", "0.7", "0.01", "0.07", "0.35", "1.1", "1.15", "1.5", "2.3", "1.005", "0.001",
    "0.000001", "0.999999", "1234.567", "(-0.1)", "(-0.5)", "(-1.15)", "(1/3)", "(2/7)", "(15%)", "0.0009765625", "3.14159265",
    "0.30000000000000004", "0.9999999999999999", "1.000000000000003",
];
const OTHER_FUNCTIONS: &[&str] =
    &["exp", "ln", "log10", "log", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"];

pub(super) struct Writer {
    pub(super) rng: Rng,
    /// What a formula may read.
    pub(super) names: Vec<(String, Kind)>,
    pub(super) has_running_value: bool,
    is_arithmetic: bool,
}

impl Writer {
    pub(super) fn new(rng: Rng, is_arithmetic: bool) -> Self {
        Self { rng, names: Vec::new(), has_running_value: false, is_arithmetic }
    }

    pub(super) fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        pick(&mut self.rng, options)
    }

    /// A format for a stat, a parameter or a result.
    pub(super) fn kind(&mut self) -> Kind {
        if self.is_arithmetic || self.rng.usize(..3) > 0 {
            self.pick(&[Kind::Number, Kind::Number, Kind::Number, Kind::Integer, Kind::Boolean])
        } else {
            self.pick(&[Kind::Text, Kind::Dice, Kind::Pair, Kind::Row, Kind::Table, Kind::Column])
        }
    }

    /// A formula, the same with a fallback, and that fallback alone.
    pub(super) fn forms(&mut self, kind: Kind, depth: usize) -> Vec<String> {
        let formula = self.formula(kind, depth);
        let fallback = self.leaf(kind);
        vec![formula.clone(), format!("iferror({formula},{fallback})"), fallback]
    }

    fn formula(&mut self, kind: Kind, depth: usize) -> String {
        if depth == 0 {
            return self.leaf(kind);
        }
        let is_arithmetic = self.is_arithmetic || self.rng.bool();
        let templates = match kind {
            Kind::Integer | Kind::Number if is_arithmetic && self.rng.usize(..6) == 0 => EDGE_NUMBERS,
            Kind::Boolean if is_arithmetic && self.rng.usize(..3) == 0 => EDGE_COMPARISONS,
            Kind::Integer | Kind::Number if is_arithmetic => ARITHMETIC,
            Kind::Integer | Kind::Number => NUMBERS,
            Kind::Boolean if is_arithmetic => COMPARISONS,
            Kind::Boolean => CONDITIONS,
            _ if self.rng.usize(..3) == 0 => CHOICES,
            Kind::Text => TEXTS,
            Kind::Dice => ROLLS,
            Kind::Pair => &["$r.Spot", "$w.Spot"],
            Kind::Row => ROWS,
            Kind::Table => CHOICES,
            Kind::Column => &["$r.Next", "$w.Next"],
        };
        let formula = self.fill(templates, kind, depth - 1);
        // Where a column is only named at run time, the context has to ask for a number.
        if formula.starts_with("lookup") { format!("sum({formula})") } else { format!("({formula})") }
    }

    fn fill(&mut self, templates: &[&str], kind: Kind, depth: usize) -> String {
        let mut pieces = self.pick(templates).split('$');
        let mut repeated = HashMap::new();
        let mut text = pieces.next().unwrap().to_owned();
        for (letter, rest) in pieces.map(|piece| piece.split_at(1)) {
            let filling = repeated.remove(letter).unwrap_or_else(|| self.hole(letter.parse().unwrap(), kind, depth));
            text.extend([&filling, rest]);
            if "xDKB".contains(letter) {
                repeated.insert(letter, filling);
            }
        }
        text
    }

    /// What goes into a hole. `$x`, `$D`, `$K` and `$B` are the same throughout their template.
    fn hole(&mut self, letter: char, own: Kind, depth: usize) -> String {
        let depth = if self.rng.usize(..4) == 0 { 0 } else { depth };
        let words = match letter {
            's' => return self.formula(own, depth),
            'n' => return self.formula(Kind::Number, depth),
            'i' if depth > 0 && self.rng.bool() => {
                let wholes = ["($i+$i)", "($i-$k)", "($i*$i)", "$R($n)", "abs($i)", "mod($i,$k)", "max($i,1)"];
                return self.fill(&wholes, own, depth - 1);
            }
            'i' | 'x' => return self.leaf(Kind::Integer),
            'b' if depth == 0 && self.rng.bool() => return self.fill(&["($n$C$k)", "($i*$d$C$i)"], own, 0),
            'b' => return self.formula(Kind::Boolean, depth),
            't' => return self.formula(Kind::Text, depth),
            'o' => return self.formula(Kind::Dice, depth),
            'p' => return self.formula(Kind::Pair, depth),
            'r' => return self.formula(Kind::Row, depth),
            'T' => return self.formula(Kind::Table, depth.min(1)),
            'c' => return self.formula(Kind::Column, depth.min(1)),
            'w' => return self.fill(ANY_ROW, own, depth),
            'k' | 'K' => WHOLES,
            'd' | 'D' => DECIMALS,
            'B' => return format!("({}*2^{})", self.pick(&[1, 1, -1, 3]), self.rng.u32(36..53)),
            // A share that is about as large as what comparisons forgive.
            'z' => return self.fill(&["((mod($x,7)+29)/2^53)", "((mod($x,7)-35)/2^53)"], own, 0),
            'e' => &["2", "2", "3", "4", "0", "1", "5", "0.5", "(-1)"],
            'g' => &["0", "1", "2", "3", "(-1)", "(-2)", "15"],
            'R' => &["floor", "floor", "int", "ceil", "round", "round", "rounddown", "roundup"],
            'C' => &["<", "<=", ">", ">=", "==", "!=", "=", "<>"],
            'E' => &["==", "!=", "=", "<>"],
            'L' => &["\"EXACT\"", "\"LASTLTEQ\"", "\"LINEAR\""],
            'M' => OTHER_FUNCTIONS,
            'N' => COLUMN_NAMES,
            _ => unreachable!("no hole is called ${letter}"),
        };
        self.pick(words).to_owned()
    }

    /// Mostly a name, and otherwise a constant.
    fn leaf(&mut self, kind: Kind) -> String {
        let suits = |other: Kind| other == kind || kind == Kind::Number && other == Kind::Integer;
        let names: Vec<&String> = self.names.iter().filter(|(_, other)| suits(*other)).map(|(name, _)| name).collect();
        let is_name = matches!(kind, Kind::Table | Kind::Column);
        if kind.is_numeric() && self.has_running_value && self.rng.usize(..4) == 0 {
            return "value()".to_owned();
        } else if !names.is_empty() && self.rng.usize(..if is_name { 2 } else { 8 }) > 0 {
            return pick(&mut self.rng, &names).clone();
        }
        match kind {
            Kind::Integer => self.pick(WHOLES).to_owned(),
            Kind::Number => self.pick(DECIMALS).to_owned(),
            Kind::Boolean => self.rng.bool().to_string(),
            Kind::Text => format!("\"{}\"", self.pick(WORDS)),
            Kind::Dice => format!("({})", self.pick(DICE)),
            Kind::Pair => "get(\"ORDEREDPAIR\",\"1,2.5\")".to_owned(),
            Kind::Row => format!("Items[\"{}\"]", self.pick(ITEMS)),
            Kind::Table => format!("\"{}\"", self.pick(TABLE_NAMES)),
            Kind::Column => format!("\"{}\"", self.pick(COLUMN_NAMES)),
        }
    }
}
