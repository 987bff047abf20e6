//! The Markdown table. Where include-rules has several interfaces, a peer's row has a speed-up
//! and a verdict for each, in the order of their rows.

use super::{Contender, Peer, Work};

pub fn print_header() {
    println!("| Work | Contender | Time | include-rules is faster by | Target | Verdict |");
    println!("|---|---|--:|--:|--:|---|");
}

pub fn print_rows(work: &Work) {
    for ours in &work.ours {
        print_row(work, ours, Default::default());
    }
    for peer in &work.peers {
        print_row(work, &peer.contender, comparison(&work.ours, peer));
    }
}

fn print_row(work: &Work, contender: &Contender, comparison: [String; 3]) {
    let time = time(contender.best().as_secs_f64() / work.items as f64);
    let comparison = comparison.join(" | ");
    println!("| {} | {} | {time} | {comparison} |", work.name, contender.name);
}

/// The speed-up, target and verdict cells.
fn comparison(ours: &[Contender], peer: &Peer) -> [String; 3] {
    let each = |cell: &dyn Fn(f64) -> String| {
        let speed_up = |ours: &Contender| peer.contender.best().div_duration_f64(ours.best());
        let cells: Vec<String> = ours.iter().map(speed_up).map(cell).collect();
        cells.join(" / ")
    };
    let speed_ups = each(&|speed_up| format!("{speed_up:.2}×"));
    let Some(target) = peer.target else {
        return [speed_ups, String::new(), String::new()];
    };
    let verdicts = each(&|speed_up| if speed_up >= target { "met" } else { "missed" }.into());
    [speed_ups, format!("{target}×"), verdicts]
}

fn time(seconds: f64) -> String {
    let (scale, unit) = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")]
        .into_iter()
        .find(|&(scale, _)| seconds >= scale)
        .unwrap_or((1e-9, "ns"));
    format!("{:.2} {unit}", seconds / scale)
}
