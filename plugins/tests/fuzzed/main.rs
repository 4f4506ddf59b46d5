//! Inputs that once broke a reader, replayed against what the fuzzer in `.ci/fuzz/` checks.

mod properties;

use properties::READERS;

const FINDS: &[(&str, &[u8])] = &[
    ("kpuzzle", b"{\n"),
    ("records", b"\x09{\"pancakes\n"),
    ("toml", b"metric = 'turn'\n[moves]\nA = '(1 2 3 4)'\nA2 = '(5 6)'\n'A^2' = '(6 7)'"),
    ("toml", b"size = 1\n[moves]\n[[illegal]]\nslot = 1\nlabels = 'a+1+1'"),
    ("sequence", b"\x0aU^-2147483648"),
    ("collection", b"\x01#abcd\r\xef\xbb\xbf\n12..\n"),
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
