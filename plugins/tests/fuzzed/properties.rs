//! What must hold of each reader, whatever bytes it is given. None may panic, an error names a line
//! that exists, and whatever is printed reads back as itself.

use std::fs;
use std::io::Cursor;
use std::sync::LazyLock;
use std::time::Duration;

use orbitry_engine::puzzle::Puzzle;
use orbitry_engine::search::BfsOptions;
use orbitry_engine::{Action, Cache, Control, Fingerprint, Move, Moves};
use orbitry_plugins::formats::{self, Collection, Field, Notation, Records};
use orbitry_plugins::sudoku::BoxShape;
use orbitry_plugins::{
    CanonOptions, ContestOptions, Error, Instance, Registry, Result, Shape, Source, Spelling,
};

/// Panics if a reader mistreats the input.
pub(crate) type Property = fn(&[u8]);

pub(crate) const READERS: [(&str, Property); 21] = [
    ("toml", |input| definition("input.toml", input)),
    ("tws", |input| definition("input.tws", input)),
    ("kpuzzle", |input| definition("input.json", input)),
    ("cayleypy", |input| definition("input.json", &[b"{\"central_state\":", input].concat())),
    ("matrices", matrices),
    ("problem", problem),
    ("proof", proof),
    ("graph6", graph6),
    ("gap", |input| definition("input.g", input)),
    ("text", text),
    ("search", search),
    ("arguments", arguments),
    ("sequence", sequence),
    ("state", state),
    ("shape", shape),
    ("records", records),
    ("collection", collection),
    ("torus", |input| contest("torus", input)),
    ("sudoku", |input| contest("sudoku", input)),
    ("field", |input| contest("field", input)),
    ("table", table),
];

/// Parts an input that holds several texts.
const NEXT: char = '\u{c}';
/// Longer sequences and larger puzzles are read, but are too slow to be checked further.
const SMALL: usize = 1000;

const PUZZLES: [&str; 16] = [
    "cube:2",
    "cube:3",
    "pyraminx",
    "torus:3",
    "sudoku",
    "sudoku:2x2",
    "sudoku:2x3",
    "field:3x4",
    "queens:5",
    "burnt-pancake:4",
    "sliding:2x3",
    "sliding:4x4",
    "hanoi:3,3",
    "hanoi:12,4",
    "graph:4",
    "necklace:1",
];

pub(crate) static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::builtin);

thread_local! {
    static OPENED: [Box<dyn Instance>; PUZZLES.len()] =
        PUZZLES.map(|name| REGISTRY.open(name, &Shape::default()).unwrap());
}

/// A choice among `count`, made by the first byte, and the rest of the input.
pub(crate) fn choose(input: &[u8], count: usize) -> (usize, &[u8]) {
    input.split_first().map_or((0, input), |(&first, rest)| (usize::from(first) % count, rest))
}

fn with_puzzle(input: &[u8], check: impl FnOnce(&dyn Instance, &Source)) {
    let (chosen, rest) = choose(input, PUZZLES.len());
    OPENED.with(|opened| check(&*opened[chosen], &Source::new("input", rest)));
}

/// What was read from `source`, unless it was refused in a proper way.
#[track_caller]
pub(crate) fn accepted<T>(result: Result<T>, source: &Source) -> Option<T> {
    match &result {
        Err(Error::Input { place, .. }) => {
            let lines = 1..=source.text().lines().count().max(1);
            assert!(place.line.is_none_or(|line| lines.contains(&line)), "no such line: {place}");
        }
        Err(Error::Internal(fault)) => panic!("{fault}"),
        _ => {}
    }
    result.ok()
}

fn word_reads_back(moves: &Moves, word: &[Move]) {
    let word = &word[..word.len().min(SMALL)];
    assert_eq!(moves.parse(&moves.write(word)).as_deref(), Ok(word));
}

fn state_reads_back(puzzle: &dyn Instance, state: &str) {
    assert!(!state.contains('\n'), "{state:?}");
    assert_eq!(puzzle.apply(Some(state), &[], &Control::default()).unwrap(), state);
}

fn puzzle_reads_back(puzzle: &Puzzle) {
    if puzzle.size().max(puzzle.moves().searched().len()) > SMALL {
        return;
    }
    let text = formats::to_toml(puzzle);
    let read = formats::read(&Source::new("converted", &*text)).expect(&text).puzzle;
    assert_eq!(formats::to_toml(&read), text);
    assert_eq!(read.moves().searched(), puzzle.moves().searched(), "{text}");
    assert_eq!((read.sets(), read.goal()), (puzzle.sets(), puzzle.goal()), "{text}");
    assert!(read.motions().eq(puzzle.motions()), "{text}");
    assert!(read.forbidden().eq(puzzle.forbidden()), "{text}");
    word_reads_back(puzzle.moves(), puzzle.moves().searched());
}

fn instance_reads_back(puzzle: &dyn Instance) {
    state_reads_back(puzzle, &puzzle.apply(None, &[], &Control::default()).unwrap());
    puzzle.puzzle().into_iter().for_each(puzzle_reads_back);
}

fn definition(name: &str, input: &[u8]) {
    let source = Source::new(name, input);
    accepted(formats::read(&source), &source).inspect(|read| puzzle_reads_back(&read.puzzle));
}

fn matrices(input: &[u8]) {
    let source = Source::new("input.toml", [b"modulus = ", input].concat());
    let opened = accepted(formats::open(&source, &Shape::default()), &source);
    opened.inspect(|puzzle| instance_reads_back(&**puzzle));
}

fn problem(input: &[u8]) {
    let source = Source::new("input.toml", [b"[problem]\nboard = ", input].concat());
    let opened = accepted(formats::open(&source, &Shape::default()), &source);
    opened.inspect(|puzzle| instance_reads_back(&**puzzle));
}

/// No text proves a wrong optimum.
fn proof(input: &[u8]) {
    let text = Cursor::new([b"orbitry-proof 1\n", input].concat());
    let queens = REGISTRY.open("queens:4", &Shape::default()).unwrap();
    let most = queens.maximiser().unwrap().verify("input", Box::new(text), &Control::default());
    assert!(matches!(most, Ok(4) | Err(Error::No(_) | Error::Input { .. })), "{most:?}");
}

fn graph6(input: &[u8]) {
    let control = &Control::default();
    let graphs = REGISTRY.open("graph:5", &Shape::default()).unwrap();
    let canon = graphs.canon(&CanonOptions::default().with_graph6(true), control).unwrap();
    let form = |text: &[u8]| {
        let mut out = Vec::new();
        canon.form(&String::from_utf8_lossy(text), &mut out, control).ok().map(|()| out)
    };
    form(input).inspect(|first| assert_eq!(form(first).as_ref(), Some(first)));
}

/// Any encoding of any format, with no extension to say which.
fn text(input: &[u8]) {
    assert!(!Source::new("input", input).text().contains(['\r', '\u{feff}']));
    definition("input", input);
}

/// Whatever is accepted as a puzzle can be searched, and has the states that its group says.
fn search(input: &[u8]) {
    let source = Source::new("input", input);
    let Ok(read) = formats::read(&source) else { return };
    if read.puzzle.sets().iter().map(|set| set.size() * set.twists()).sum::<usize>() > 24 {
        return;
    }
    let puzzle = Shape::default().permutation(read.puzzle).unwrap();
    let control = Control::default().with_time(Duration::from_millis(50)).with_memory(1 << 24);
    let states = accepted(puzzle.info(&control), &source).and_then(|info| info.states);
    let growth = accepted(puzzle.bfs(&BfsOptions::default(), &control), &source);
    if let Some((states, growth)) = states.zip(growth.filter(|growth| growth.complete)) {
        assert_eq!(growth.total(), states);
    }
}

fn arguments(input: &[u8]) {
    let (chosen, rest) = choose(input, REGISTRY.plugins().count());
    let plugin = REGISTRY.plugins().nth(chosen).unwrap();
    let source = Source::new("input", rest);
    let name = format!("{}:{}", plugin.about().name, source.text());
    let opened = REGISTRY.open(&name, &Shape::default());
    accepted(opened, &source).inspect(|puzzle| instance_reads_back(puzzle.as_ref()));
}

fn sequence(input: &[u8]) {
    with_puzzle(input, |puzzle, source| {
        let moves = puzzle.moves();
        if let Ok(word) = moves.parse(source.text()) {
            word_reads_back(moves, &word);
            let state = accepted(
                puzzle.apply(None, &word[..word.len().min(SMALL)], &Control::default()),
                source,
            );
            state.inspect(|state| state_reads_back(puzzle, state));
        }
        if let Ok(list) = moves.parse_list(source.text()) {
            let selected = moves.select(Some(&list), moves.metric()).unwrap();
            word_reads_back(&selected, selected.searched());
        }
    });
}

fn state(input: &[u8]) {
    with_puzzle(input, |puzzle, source| {
        let first = puzzle.moves().searched().iter().take(4).map(std::slice::from_ref);
        for word in first.chain([&[][..]]) {
            let state =
                accepted(puzzle.apply(Some(source.text()), word, &Control::default()), source);
            state.inspect(|state| state_reads_back(puzzle, state));
        }
    });
}

/// A goal, and then the moves, the sets kept, the identical pieces and the free twists.
fn shape(input: &[u8]) {
    let (chosen, rest) = choose(input, PUZZLES.len());
    let source = Source::new("input", rest);
    let mut shape = Shape::default();
    let mut texts = source.text().split(NEXT);
    let mut next = || texts.next().filter(|text| !text.is_empty());
    let names = |text: &str| text.split(',').map(str::to_owned).collect::<Vec<_>>();
    shape.goals.extend(next().map(|goal| Source::new("goal", goal)));
    shape.moves = next().map(str::to_owned);
    shape.only = next().map(names).unwrap_or_default();
    shape.same.extend(next().map(names));
    shape.ignore_twist = next().map(names).unwrap_or_default();
    let opened = REGISTRY.open(PUZZLES[chosen], &shape);
    accepted(opened, &source).inspect(|puzzle| instance_reads_back(puzzle.as_ref()));
}

fn records(input: &[u8]) {
    with_puzzle(input, |puzzle, source| {
        for notation in [Notation::Scramble, Notation::State] {
            let text = Cursor::new(source.text().to_owned());
            let control = &Control::default();
            let records = Records::new(source.name(), text, puzzle, notation, None, control);
            let records = accepted(records, source).into_iter().flatten();
            for record in records.filter_map(|record| accepted(record, source)) {
                accepted::<()>(Err(source.error(record.line, "")), source);
                accepted(record.start, source)
                    .inspect(|start| state_reads_back(puzzle, &start.state));
            }
        }
    });
}

/// The records do not depend on where the batches end.
fn collection(input: &[u8]) {
    let spellings =
        [Spelling::Boards(BoxShape::NINE), Spelling::Boards(BoxShape::FOUR), Spelling::Labels(4)];
    let fields = [None, Some(Field::Position(2)), Some(Field::Named("puzzle".into()))];
    let (chosen, rest) = choose(input, spellings.len() * fields.len());
    let spelling = spellings[chosen % spellings.len()];
    let field = &fields[chosen / spellings.len()];
    let source = Source::new("input", rest);
    let read = |bytes: usize| -> Result<Vec<String>> {
        let mut file =
            Collection::new("input", Cursor::new(rest.to_vec()), spelling, field.clone());
        let mut seen = Vec::new();
        while let Some(batch) = file.batch(bytes)? {
            for entry in (0..batch.len()).map(|at| batch.get(at)) {
                accepted::<()>(Err(source.error(entry.line, "")), &source);
                let state = entry.state();
                let redrawn = entry.with_state(&"1".repeat(16));
                seen.push(format!("{entry:?} {:?} {state:?} {redrawn}", entry.name()));
            }
        }
        seen.extend(file.header().map(str::to_owned));
        Ok(seen)
    };
    assert_eq!(accepted(read(7), &source), accepted(read(rest.len() + 1), &source));
}

/// An input and an answer to judge. Without an answer, our own must be judged right.
fn contest(name: &str, input: &[u8]) {
    let contest = REGISTRY.contest(name).unwrap();
    let whole = Source::new("input", input);
    if let Some((input, answer)) = whole.text().split_once(NEXT) {
        let input = Source::new("input", input);
        let answer = Source::new("answer", answer);
        accepted(contest.check(&input, &answer), &input);
        return;
    }
    // The time and the room for the answer cut large cases short.
    let control = Control::default().with_time(Duration::from_millis(20)).with_memory(1 << 20);
    let mut out = Cursor::new([0; 1 << 12]);
    let solved = contest.solve(&whole, &ContestOptions::default(), &control, &mut out);
    if accepted(solved, &whole).is_some() {
        let answer = &out.get_ref()[..out.position() as usize];
        contest.check(&whole, &Source::new("answer", answer)).unwrap();
    }
}

/// Bytes to flip in a stored table, which is then either dropped or as it was.
fn table(input: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let control = Control::default();
    let cache = Cache::new(folder.path());
    let puzzle = Fingerprint::of([1]);
    let words = [7; 9];
    cache.store(puzzle, &[2, 3], "sevens", &words).unwrap();
    let path = cache.entries(None).unwrap().remove(0).path;
    let (mut bytes, (flips, cut)) = (fs::read(&path).unwrap(), input.as_chunks());
    for &[at, bits] in flips {
        bytes.get_mut(usize::from(at)).into_iter().for_each(|byte| *byte ^= bits);
    }
    bytes.resize(cut.first().map_or(bytes.len(), |&length| length.into()), 0);
    fs::write(&path, bytes).unwrap();
    assert_eq!(cache.entries(Some(puzzle)).unwrap().len(), 1);
    assert!(cache.load(puzzle, &[2, 3], &control).is_none_or(|table| *table == words));
}
