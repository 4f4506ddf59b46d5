//! Puzzles whose moves commute.

use itertools::{Itertools, iproduct};

use crate::piped;

fn lights_out(side: usize) -> String {
    let cells = || iproduct!(0..side, 0..side).zip(1..);
    let mut presses = cells().map(|((row, column), press)| {
        let near = cells().filter(|((r, c), _)| r.abs_diff(row) + c.abs_diff(column) <= 1);
        format!(
            "P{press}x = {{ lights = \"{}\" }}",
            near.map(|(_, at)| format!("({at}+1)")).join("")
        )
    });
    let size = side * side;
    format!("[[sets]]\nname = 'lights'\nsize = {size}\ntwists = 2\n[moves]\n{}", presses.join("\n"))
}

#[test]
fn lights_out_has_its_published_nullities_and_lengths() {
    // OEIS A159257 has the nullities, and A075464 the fewest presses that put out all the lights.
    for (side, nullity, presses) in [(4, 4, 4), (5, 2, 15), (9, 8, 25), (11, 6, 55), (20, 0, 224)] {
        let definition = lights_out(side);
        let states = orbitry::engine::num_bigint::BigUint::from(1u8) << (side * side - nullity);
        assert_eq!(piped(&*definition, "info - --json").object()["states"], states.to_string());
        let lit = (1..=side * side).map(|light| format!("{light}+1")).join(" ");
        for option in ["", "--optimal"] {
            let answer =
                piped(&*definition, &format!("solve - --json --state '{lit}' {option}")).object();
            assert_eq!((&answer["length"], &answer["optimal"]), (&presses.into(), &true.into()));
        }
    }
}
