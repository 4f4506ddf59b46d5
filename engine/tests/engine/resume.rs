//! Searches that are interrupted, spilled or shared give the counts of the plain one.

use std::convert::Infallible;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Barrier, Mutex};

use itertools::Itertools;
use orbitry_engine::puzzle::Puzzle;
use orbitry_engine::search::{
    BfsOptions, Cluster, Growth, Method, Reduction, SearchError, bfs, bfs_with, estimate,
};
use orbitry_engine::{
    Action, Control, Event, Fingerprint, Generator, Metric, Move, Moves, Packed, Stop, Trivial,
};
use rand::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::bfs::{dials, listening, lrx, pancake, pancake_8, torus};
use crate::common::{distances, layers, random_puzzle};

const METHODS: [Method; 3] = [Method::Rows, Method::Ranks, Method::Frontier];

fn options(folder: &Path, method: Method, depth: Option<usize>) -> BfsOptions {
    let mut options = BfsOptions::default();
    (options.work_dir, options.method, options.depth) = (Some(folder.into()), Some(method), depth);
    options
}

/// The bytes and the path of each file.
fn contents(folder: &Path) -> Vec<(Vec<u8>, PathBuf)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.sorted().map(|path| (fs::read(&path).unwrap(), path)).collect()
}

/// Changes a manifest, and gives it the checksum that it then needs.
fn rewrite_manifest(folder: &Path, from: &str, to: &str) {
    let text = fs::read_to_string(folder.join("manifest")).unwrap();
    assert!(text.contains(from), "{text}");
    let body = text.rsplit_once("checksum ").unwrap().0.replace(from, to);
    let checksum = xxh3_64(body.as_bytes());
    fs::write(folder.join("manifest"), format!("{body}checksum {checksum}\n")).unwrap();
}

/// Threads that stand in for processes.
#[derive(Debug)]
struct Threads {
    rank: usize,
    post: Arc<(Barrier, Mutex<Vec<Parcels>>)>,
}

type Parcels = Vec<Vec<u64>>;

impl Cluster for Threads {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        self.post.1.lock().unwrap().len()
    }

    fn exchange(&self, parcels: Vec<Vec<u64>>) -> Vec<Vec<u64>> {
        let (barrier, post) = &*self.post;
        post.lock().unwrap()[self.rank] = parcels;
        barrier.wait();
        let ours = post.lock().unwrap().iter().map(|sent| sent[self.rank].clone()).collect();
        barrier.wait();
        ours
    }
}

/// Searches with a rank for each of `controls`.
fn shared(
    puzzle: &Puzzle,
    options: &BfsOptions,
    controls: &[Control],
) -> Vec<Result<Growth, SearchError>> {
    let post =
        Arc::new((Barrier::new(controls.len()), Mutex::new(vec![Vec::new(); controls.len()])));
    std::thread::scope(|scope| {
        let ranks = controls.iter().enumerate().map(|(rank, control)| {
            let mut options = options.clone();
            options.cluster = Some(Arc::new(Threads { rank, post: post.clone() }));
            let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
            scope.spawn(move || pool.install(|| bfs(puzzle, &options, control)))
        });
        ranks.collect_vec().into_iter().map(|rank| rank.join().unwrap()).collect()
    })
}

#[test]
fn every_method_goes_on_from_a_shallower_search() {
    let rng = &mut StdRng::seed_from_u64(80);
    let control = &Control::default();
    for method in METHODS.repeat(12) {
        let puzzle = random_puzzle(rng);
        let folder = tempfile::tempdir().unwrap();
        let wanted = layers(&puzzle);
        let distances = distances(&puzzle, puzzle.goal());
        let depths = [rng.random_range(0..4), rng.random_range(0..8), 1].map(Some);
        for depth in depths.into_iter().chain([None, None]) {
            let mut options = options(folder.path(), method, depth);
            options.antipodes = usize::from(depth.is_none());
            let growth = match bfs(&puzzle, &options, control) {
                Err(SearchError::Unsupported(_)) if method != Method::Frontier => break,
                growth => growth.unwrap(),
            };
            assert_eq!(
                growth.layers,
                wanted[..wanted.len().min(depth.map_or(usize::MAX, |d| d + 1))]
            );
            assert!(growth.complete || depth.is_some());
            for word in &growth.antipodes {
                assert_eq!(
                    distances[&puzzle.replay(&puzzle.goal(), word).unwrap()],
                    wanted.len() - 1
                );
            }
        }
    }
}

#[test]
fn a_frontier_that_passes_the_memory_limit_goes_to_disk() {
    let folder = tempfile::tempdir().unwrap();
    let control = Control::default().with_memory(200_000);
    let mut options = options(folder.path(), Method::Frontier, None);
    options.symmetry = Reduction::Off;
    assert_eq!(bfs(&pancake(8), &options, &control).unwrap().layers, pancake_8());
    options.work_dir = None;
    assert_eq!(bfs(&pancake(8), &options, &control).unwrap().stop, Some(Stop::Memory));
}

#[test]
fn a_damaged_folder_is_refused_and_left_as_it_is() {
    let rng = &mut StdRng::seed_from_u64(81);
    let control = &Control::default();
    for method in METHODS {
        let folder = tempfile::tempdir().unwrap();
        let search =
            |height, depth| bfs(&pancake(height), &options(folder.path(), method, depth), control);
        let contents = || contents(folder.path());
        search(8, Some(5)).unwrap();
        for (whole, path) in contents().into_iter().filter(|file| !file.0.is_empty()) {
            for at in (0..whole.len()).sample(rng, 12) {
                let mut flipped = whole.clone();
                flipped[at] ^= 1 << rng.random_range(0..8);
                fs::write(&path, if at % 4 == 0 { &whole[..at] } else { &flipped }).unwrap();
                let before = contents();
                let error = search(8, None).unwrap_err();
                assert!(error.to_string().starts_with(&format!("{} is damaged", path.display())));
                assert!(contents() == before);
            }
            fs::write(&path, whole).unwrap();
        }
        assert!(matches!(search(7, None), Err(SearchError::Folder(_))));
        let lock = fs::File::open(folder.path().join("lock")).unwrap();
        lock.lock().unwrap();
        assert!(search(8, None).unwrap_err().to_string().ends_with("another search is using it"));
        drop(lock);
        assert_eq!(search(8, None).unwrap().layers, pancake_8());
    }
}

#[test]
fn ranks_count_together_what_one_process_does() {
    let rng = &mut StdRng::seed_from_u64(82);
    for (ranks, on_disk) in [(2, false), (3, false), (2, true), (3, true)].repeat(8) {
        let puzzle = random_puzzle(rng);
        let method =
            if puzzle.has_rules() || rng.random() { Method::Frontier } else { Method::Rows };
        let folder = tempfile::tempdir().unwrap();
        let mut options = options(folder.path(), method, None);
        (options.antipodes, options.work_dir) = (2, options.work_dir.filter(|_| on_disk));
        for growth in shared(&puzzle, &options, &vec![Control::default(); ranks]) {
            let growth = growth.unwrap();
            assert_eq!(growth.layers, layers(&puzzle));
            assert!(growth.antipodes.iter().all(|word| word.len() + 1 == growth.layers.len()));
        }
    }
}

#[test]
fn rows_give_the_same_layers_in_memory_on_disk_and_shared_however_often_they_change() {
    // Every move of the second is odd, so it has two sides.
    for puzzle in [pancake(11), torus(2, 6, "abcdefghijxx"), lrx(12, Metric::Step)] {
        let whole = BfsOptions::default().with_method(Method::Rows).with_depth(16);
        let plan = estimate(&puzzle, &whole, &Control::default()).unwrap();
        let wanted = bfs(&puzzle, &whole, &Control::default()).unwrap().layers;
        for ranks in [1, 3] {
            let folder = tempfile::tempdir().unwrap();
            let tight = plan.bytes as usize / 4 + (ranks - 1) * (3 << 19) + (1 << 20);
            for (depth, memory) in [(5, tight), (8, usize::MAX), (11, tight), (16, tight)] {
                let options = options(folder.path(), Method::Rows, Some(depth));
                let (control, heard) = listening();
                let controls = vec![control.with_memory(memory); ranks];
                for growth in shared(&puzzle, &options, &controls) {
                    assert_eq!(growth.unwrap().layers, wanted[..wanted.len().min(depth + 1)]);
                }
                assert!(!heard.lock().unwrap().concat().contains("taken again"), "{heard:?}");
            }
        }
    }
}

#[test]
fn a_checkpoint_of_rows_gives_any_number_of_antipodes() {
    let folder = tempfile::tempdir().unwrap();
    let options = options(folder.path(), Method::Rows, Some(6));
    for antipodes in [0, 20, 3000] {
        let growth =
            bfs(&pancake(8), &options.clone().with_antipodes(antipodes), &Control::default());
        let words = growth.unwrap().antipodes;
        assert_eq!(words.iter().filter(|word| word.len() == 6).unique().count(), antipodes);
    }
}

#[test]
fn a_rank_that_stops_stops_all_and_one_left_behind_catches_up() {
    let folder = tempfile::tempdir().unwrap();
    let tight = Control::default().with_memory(300_000);
    let mut options = options(folder.path(), Method::Frontier, Some(6));
    options.symmetry = Reduction::Off;
    let late = [tight.clone(), tight.clone().with_time(std::time::Duration::ZERO)];
    for ended in shared(&pancake(8), &options, &late) {
        assert!(matches!(
            ended,
            Ok(Growth { stop: Some(Stop::Time), .. }) | Err(SearchError::Stopped(Stop::Time))
        ));
    }
    let controls = [tight.clone(), tight];
    let own = folder.path().join("rank-1-of-2");
    shared(&pancake(8), &options, &controls);
    fs::rename(own.join("manifest"), own.join("manifest.next")).unwrap();
    options.depth = None;
    for growth in shared(&pancake(8), &options, &controls) {
        assert_eq!(growth.unwrap().layers, pancake_8());
    }
    assert!(matches!(bfs(&pancake(8), &options, &controls[0]), Err(SearchError::Folder(_))));
}

#[test]
fn a_checkpoint_goes_on_in_its_own_layout_under_other_threads_and_memory() {
    let puzzle = lrx(8, Metric::Step);
    let wanted = layers(&puzzle);
    for method in METHODS {
        let folder = tempfile::tempdir().unwrap();
        let mut layouts = Vec::new();
        for (threads, memory, depth) in
            [(1, 1 << 30, Some(20)), (16, 1 << 21, Some(22)), (3, 1 << 26, None)]
        {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let (control, heard) = listening();
            let options = options(folder.path(), method, depth);
            let growth = pool.install(|| bfs(&puzzle, &options, &control.with_memory(memory)));
            assert_eq!(growth.unwrap().layers, wanted[..depth.map_or(wanted.len(), |d| d + 1)]);
            assert!(!heard.lock().unwrap().concat().contains("taken again"));
            let manifest = fs::read_to_string(folder.path().join("manifest")).unwrap();
            let mut layout = manifest.lines().skip(3).take_while(|line| !line.starts_with("depth"));
            layouts.push(layout.join("\n"));
        }
        assert!(layouts.iter().all_equal());
    }
}

#[test]
fn rows_that_no_longer_fit_are_replaced_by_a_way_that_does() {
    let folder = tempfile::tempdir().unwrap();
    let mut options = options(folder.path(), Method::Rows, Some(5));
    bfs(&pancake(11), &options, &Control::default()).unwrap();
    options.method = None;
    options.depth = Some(6);
    let growth = bfs(&pancake(11), &options, &Control::default().with_memory(1 << 20)).unwrap();
    assert_eq!((growth.plan.method, growth.layers.len()), (Method::Frontier, 7));
    assert!(
        !contents(folder.path())
            .iter()
            .any(|file| file.1.extension().is_some_and(|e| e == "marks"))
    );
}

#[test]
fn a_layout_that_cannot_be_built_is_replaced_only_once_its_layers_are_checked() {
    for method in METHODS {
        let folder = tempfile::tempdir().unwrap();
        let search =
            |depth, control| bfs(&pancake(8), &options(folder.path(), method, depth), &control);
        search(Some(5), Control::default()).unwrap();
        let manifest = fs::read_to_string(folder.path().join("manifest")).unwrap();
        let sample = manifest.lines().find(|line| line.starts_with("layout ")).unwrap();
        rewrite_manifest(folder.path(), sample, "layout 1");

        // Stopped part of the way, it has all the old layers and has changed nothing.
        let before = contents(folder.path());
        let flag = Arc::new(AtomicBool::new(false));
        let stopping = Control::default().with_cancel(flag.clone()).with_observer(move |event| {
            flag.fetch_or(matches!(event, Event::Progress { stage: "depth 3", .. }), Relaxed);
        });
        assert_eq!(search(None, stopping).unwrap().layers, pancake_8()[..6]);
        assert!(contents(folder.path()) == before);

        rewrite_manifest(folder.path(), " 1191\n", " 1190\n");
        let before = contents(folder.path());
        let error = search(None, Control::default()).unwrap_err();
        assert!(error.to_string().ends_with("1190 states at depth 4, and 1191 are found"));
        assert!(contents(folder.path()) == before);

        rewrite_manifest(folder.path(), " 1190\n", " 1191\n");
        for (depth, is_replaced) in [(Some(7), true), (None, false)] {
            let (control, heard) = listening();
            assert!(pancake_8().starts_with(&search(depth, control).unwrap().layers));
            assert_eq!(heard.lock().unwrap().concat().contains("taken again"), is_replaced);
        }
    }
}

#[test]
fn a_file_that_is_damaged_after_the_folder_was_checked_gives_no_count() {
    for method in METHODS {
        let folder = tempfile::tempdir().unwrap();
        bfs(&pancake(8), &options(folder.path(), method, Some(5)), &Control::default()).unwrap();
        let files = contents(folder.path());
        let (mut bytes, path) = files.into_iter().max_by_key(|file| file.0.len()).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        let vandal = Control::default().with_observer(move |event| {
            if matches!(event, Event::Plan(_)) {
                fs::write(&path, &bytes).unwrap();
            }
        });
        let error = bfs(&pancake(8), &options(folder.path(), method, None), &vandal).unwrap_err();
        assert!(error.to_string().contains("is damaged"), "{error}");
    }
}

#[test]
fn a_deep_directed_search_goes_on_from_its_folder() {
    for (puzzle, depth) in [(dials(&[5, 7, 9]), 250), (lrx(7, Metric::Directed), 15)] {
        let folder = tempfile::tempdir().unwrap();
        let search = |depth| {
            let options = options(folder.path(), Method::Frontier, depth);
            bfs(&puzzle, &options, &Control::default()).unwrap().layers
        };
        assert_eq!(search(Some(depth)), layers(&puzzle)[..=depth]);
        assert_eq!(search(None), layers(&puzzle));
    }
}

#[test]
fn antipodes_are_found_at_a_depth_that_the_folder_has_passed() {
    let folder = tempfile::tempdir().unwrap();
    let mut options = options(folder.path(), Method::Frontier, None);
    bfs(&pancake(8), &options, &Control::default()).unwrap();
    let before = contents(folder.path());
    options.depth = Some(3);
    options.antipodes = 1000;
    assert_eq!(bfs(&pancake(8), &options, &Control::default()).unwrap().antipodes.len(), 251);
    assert!(contents(folder.path()) == before);
}

#[test]
fn the_folder_of_a_later_release_is_refused_as_such() {
    let folder = tempfile::tempdir().unwrap();
    let search =
        || bfs(&pancake(5), &options(folder.path(), Method::Ranks, None), &Control::default());
    search().unwrap();
    rewrite_manifest(folder.path(), "orbitry search 2", "orbitry search 3");
    assert!(search().unwrap_err().to_string().ends_with("a later release wrote its search"));
}

/// Counts up by one or two, short of `end`. A walk of 256 steps cannot tell long ones apart.
struct Ladder {
    moves: Moves,
    end: u64,
    has_identity: bool,
}

impl Action for Ladder {
    type State = u64;

    fn moves(&self) -> &Moves {
        &self.moves
    }

    fn goal(&self) -> u64 {
        0
    }

    fn apply(&self, rung: &u64, m: Move) -> Option<u64> {
        let step = (u64::from(m.generator) + 1) * u64::from(m.power.unsigned_abs());
        Some(rung + step).filter(|&rung| rung < self.end)
    }
}

impl Packed for Ladder {
    fn key_words(&self) -> usize {
        1
    }

    fn pack(&self, rung: &u64, key: &mut [u64]) -> bool {
        key[0] = *rung;
        true
    }

    fn unpack(&self, key: &[u64]) -> u64 {
        key[0]
    }

    fn identity(&self) -> Option<Fingerprint> {
        self.has_identity.then(|| Fingerprint::of([self.end]))
    }
}

#[test]
fn actions_that_differ_only_far_from_the_goal_never_share_a_folder() {
    for has_identity in [false, true] {
        let folder = tempfile::tempdir().unwrap();
        let search = |end, control: &Control| {
            let moves = Moves::new(["A", "B"].map(Generator::one_way), Metric::Directed).unwrap();
            let ladder = Ladder { moves, end, has_identity };
            let options = options(folder.path(), Method::Frontier, None);
            bfs_with(&ladder, &Trivial, None::<&Infallible>, &options, control)
        };
        assert_eq!(search(601, &Control::default()).unwrap().total(), 601u32.into());
        let before = contents(folder.path());
        for other in [599, 600, 603] {
            let error = search(other, &Control::default()).unwrap_err();
            assert!(error.to_string().contains("another puzzle"), "{error}");
            assert!(contents(folder.path()) == before);
        }
        let (control, heard) = listening();
        assert_eq!(search(601, &control).unwrap().total(), 601u32.into());
        assert_eq!(heard.lock().unwrap().concat().contains("taken again"), !has_identity);
    }
}
