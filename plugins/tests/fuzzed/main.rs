//! Inputs that once broke a reader, replayed against what the fuzzer in `.ci/fuzz/` checks.

mod properties;

use properties::READERS;
use rand::prelude::*;

const FINDS: &[(&str, &[u8])] = &[
    ("kpuzzle", b"{\n"),
    ("records", b"\x09{\"pancakes\n"),
    ("toml", b"metric = 'turn'\n[moves]\nA = '(1 2 3 4)'\nA2 = '(5 6)'\n'A^2' = '(6 7)'"),
    ("toml", b"size = 1\n[moves]\n[[illegal]]\nslot = 1\nlabels = 'a+1+1'"),
    ("sequence", b"\x0aU^-2147483648"),
    ("collection", b"\x01#abcd\r\xef\xbb\xbf\n12..\n"),
    ("collection", b"\t\r\r\r\n*\td.\r\r-,\n-\n\"&,\n-d8\xf3"),
    ("state", b"\x09a,[b/c/d]"),
];

#[test]
fn no_reader_mistreats_an_input_that_once_broke_it() {
    for (name, input) in FINDS {
        println!("{name}: {}", input.escape_ascii());
        READERS.iter().find(|reader| reader.0 == *name).unwrap().1(input);
    }
}

#[test]
fn no_reader_mistreats_an_input_meant_for_another() {
    for (_, property) in READERS {
        FINDS.iter().for_each(|(_, input)| property(input));
    }
}

/// A sound input for each of some readers.
const SAMPLES: &[(&str, &str)] = &[
    ("problem", "[3, 4]\nsteps = [[1, 2]]\nrays = [[1, 1]]\nwrap = true\nforbid = [[1, 2, 3]]"),
    ("problem", "[2, 3]\nrays = [[-1, 0]]\nfacing = true"),
    (
        "proof",
        "bound 4\nquota 1 allows 1: 1 2 3 4\nfill 1\nweigh 2: 2@1\ncover 7 8, 10 12, 14 15\n\
         empty (1 4)(2 3)(5 8)(6 7)(9 12)(10 11)(13 16)(14 15)\n\
         cover @1, 5 6 7 8, 9 10 11 12, 13 14 15 16\nsolution 2 8 9 15",
    ),
    ("graph6", ">>graph6<<DQc"),
    ("matrices", "7\n[moves]\nA = { matrix = [[1, 1], [0, 1]] }\nB.matrix = [[0, -1], [1, 0]]"),
    ("cayleypy", r#"[0, 1, 1], "generators": {"a": [1, 2, 0], "-a": [2, 0, 1], "s": [1, 0, 2]}}"#),
    (
        "toml",
        "stickers = [{ slot = 1, colour = '#0000ff', polygon = [[0, 0], [1, 0], [0, 1]] },\n\
         { slot = 2, colour = 'red', polygon = [[2, 0], [3, 0], [2, 1]] }]\n[moves]\nX = '(1 2)'",
    ),
    ("state", "\x00wwgg wbrr rrgy ybyb gyoo oowb"),
    ("state", "\x01UUFUUFUUFRRRRRRRRRFFDFFDFFDDDBDDBDDBLLLLLLLLLUBBUBBUBB"),
    ("state", "\x07^..>/.v../<..^"),
    ("sequence", "\x01[R U: [Rw2, 1-2Fw']]3 x (M E)2 // a comment"),
];
const MUTATIONS: usize = 300;

#[test]
fn no_reader_mistreats_a_sample_with_a_few_slips() {
    let rng = &mut StdRng::seed_from_u64(0);
    for (name, sample) in SAMPLES {
        let property = READERS.iter().find(|reader| reader.0 == *name).unwrap().1;
        for _ in 0..MUTATIONS {
            let mut input = sample.as_bytes().to_vec();
            for _ in 0..rng.random_range(0..4) {
                let at = rng.random_range(0..=input.len());
                let removed = at..input.len().min(at + rng.random_range(0..3));
                let slips = *[sample.as_bytes(), b"0123456789-\xc3"].choose(rng).unwrap();
                let count = rng.random_range(0..3);
                input.splice(removed, slips.sample(rng, count).copied());
            }
            println!("{name}: {}", input.escape_ascii());
            property(&input);
        }
    }
}
