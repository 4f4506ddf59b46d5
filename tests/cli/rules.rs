//! Forbidden pieces and bandages: what they mean, and that nothing weakens them.

use itertools::Itertools;

use crate::{counts, piped, run};

const GLUED: &str = "[moves]\nA = '(1 2 3)'\nB = '(2 3 4)'\n[[bandages]]\npieces = '2 3'\n";

/// A ksolve definition of one set, with the moves A and B and one `Block`.
fn ksolve(goal: &str, [a, b]: [&str; 2], block: &str) -> String {
    let size = goal.split(' ').count();
    format!(
        "Set P {size} 1\nSolved\nP\n{goal}\nEnd\nMove A\nP\n{a}\nEnd\nMove B\nP\n{b}\nEnd\n\
         Block\nP\n{block}\nEnd\n"
    )
}

fn layers(definition: &str, options: &str) -> Vec<u64> {
    counts(&piped(definition, &format!("bfs - --json {options}")).object()["layers"])
}

#[test]
fn a_label_that_the_goal_lacks_is_refused() {
    let ring =
        "[[sets]]\nname = 'rim'\nslots = ['N', 'E', 'S']\n[moves]\nA = '(N E)'\nB = '(E S)'\n";
    let with = |label| format!("{ring}[[illegal]]\nslot = 'S'\nlabels = '{label}'");
    assert_eq!(layers(&with("1"), "").iter().sum::<u64>(), 4);
    assert_eq!(layers(&with("N"), "--goal N,E,S"), layers(&with("1"), ""));
    piped(with("N"), "bfs -")
        .fails(2, "line 9: the rule binds no `N`: the goal labels rim 1, 2, 3");
    piped(ksolve("1 2", ["2 1", "1 2"], "1 22"), "bfs -")
        .fails(2, "line 16: the rule binds no `22`");
    piped("Set P 2 1\nIllegal P 1 3", "bfs -").fails(2, "line 2: the rule binds no `3`");
}

#[test]
fn no_option_takes_a_piece_from_a_rule() {
    assert_eq!(layers(GLUED, "--goal a,2,3,b"), layers(GLUED, ""));
    for line in ["bfs - --goal a,b,c,d", "bfs - --goal 1,2,2,4", "apply - 'A A' --state a,b,c,d"] {
        piped(GLUED, line).fails(2, "keep the labels that the rules name");
    }
    piped(format!("goal = '2 2 3 4'\n{GLUED}"), "bfs - --goal 1,2,3,4").fails(2, "binds 2 of");
    piped(GLUED, "bfs - --same 1,2").fails(2, "a rule must tell the piece `2`");
    let two_sets = "Set P 2 1\nSet Q 2 1\nMove A\nP\n2 1\nQ\n2 1\nEnd\nIllegal Q 1 2";
    piped(two_sets, "bfs - --only P").fails(2, "--only: the piece set `Q` must be kept");
    assert_eq!(layers(two_sets, "--only Q"), [1]);
}

/// The number of states and the diameter are those of ksolve+ 1.3a.
#[test]
fn a_block_is_judged_by_labels_and_by_what_each_power_shifts() {
    let alike = ksolve("1 2 3 4 1", ["2 3 1 4 5", "1 2 4 5 3"], "1 2");
    let powers = ksolve("1 2 3 4 5 6", ["2 3 4 1 6 5", "2 1 3 4 5 6"], "1 5");
    assert_eq!(layers(&alike, "").iter().sum::<u64>(), 5);
    assert_eq!(layers(&powers, "").len() - 1, 8);
    for text in [&alike, &powers] {
        let converted = piped(&**text, "convert -");
        assert_eq!(layers(converted.text(), "--symmetry off"), layers(text, ""));
        assert_ne!(layers(&converted.text().replace("loose", "rigid"), ""), layers(text, ""));
    }
    piped(&*powers, "apply - A2").fails(2, "illegal");
    let solved = piped(powers, "solve - --scramble 'A A' --optimal --json");
    assert_eq!(solved.object()["length"], 2);
}

#[test]
fn a_turn_carries_the_piece_on_its_axis() {
    for (puzzle, bandage, legal, illegal) in [
        ("cube:3", "edges = '11'\ncentres = 'R'", "R2", "B"),
        ("pancake:4", "pieces = '1 2'", "P3", "P4 P3"),
        ("topspin:5,3", "pieces = '1 2'", "X", "L X"),
        ("globe:3x2", "pieces = '1 3'", "f1", "r1"),
    ] {
        let text = format!("{}\n[[bandages]]\n{bandage}", run(&format!("convert {puzzle}")).text());
        let plain = run(&format!("apply {puzzle} {legal}"));
        assert_eq!(piped(&*text, &format!("apply - {legal}")).text(), plain.text());
        piped(text, &format!("apply - '{illegal}'")).fails(2, "illegal");
    }
}

#[test]
fn forbidden_pairs_stop_only_the_jobs_that_they_bear_on() {
    let text = "Set P 3 1\nMove A\nP\n2 3 1\nEnd\nForbiddenPairs\nA A\nEnd";
    assert_eq!(layers(text, ""), [1, 2]);
    for line in ["solve - --scramble A", "shorten - A", "convert -"] {
        piped(text, line).fails(2, "line 6: `ForbiddenPairs` cannot be obeyed");
    }
}

#[test]
fn a_large_ring_stops_where_each_piece_is_forbidden() {
    // A turn by `stop` steps is the only one that is illegal, so the ring is cut there.
    let size = 300;
    let stop = 100;
    let rule = |label| format!("[[illegal]]\nslot = {}\nlabels = '{label}'\n", label + stop);
    let rules = (70..=size - stop).map(rule).join("");
    let ring = format!("[moves]\nA = '({})'\n{rules}", (1..=size).join(" "));
    assert_eq!(layers(&ring, "--metric directed").len(), stop);
}

#[test]
fn many_rules_that_say_the_same_count_as_one() {
    let many = (0..20_000).map(|_| "[[bandages]]\npieces = '3 2'\n").join("");
    assert_eq!(layers(&format!("{GLUED}{many}"), ""), layers(GLUED, ""));
}
