//! Searches that are interrupted, spilled or shared give the counts of the plain one.

use std::fs;
use std::path::Path;
use std::sync::{Arc, Barrier, Mutex};

use itertools::Itertools;
use orbitry_engine::puzzle::Puzzle;
use orbitry_engine::search::{BfsOptions, Cluster, Growth, Method, Reduction, SearchError, bfs};
use orbitry_engine::{Action, Control, Stop};
use rand::prelude::*;

use crate::bfs::{pancake, pancake_8};
use crate::common::{distances, layers, random_puzzle};

const METHODS: [Method; 3] = [Method::Rows, Method::Ranks, Method::Frontier];

fn options(folder: &Path, method: Method, depth: Option<usize>) -> BfsOptions {
    let mut options = BfsOptions::default();
    (options.work_dir, options.method, options.depth) = (Some(folder.into()), Some(method), depth);
    options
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
            scope.spawn(move || bfs(puzzle, &options, control))
        });
        ranks.collect_vec().into_iter().map(|rank| rank.join().unwrap()).collect()
    })
}

#[test]
fn every_method_goes_on_from_a_shallower_search() {
    let (rng, control) = (&mut StdRng::seed_from_u64(80), &Control::default());
    for method in METHODS.repeat(12) {
        let (puzzle, folder) = (random_puzzle(rng), tempfile::tempdir().unwrap());
        let (wanted, distances) = (layers(&puzzle), distances(&puzzle, puzzle.goal()));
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
    let (folder, control) = (tempfile::tempdir().unwrap(), Control::default().with_memory(200_000));
    let mut options = options(folder.path(), Method::Frontier, None);
    options.symmetry = Reduction::Off;
    assert_eq!(bfs(&pancake(8), &options, &control).unwrap().layers, pancake_8());
    options.work_dir = None;
    assert_eq!(bfs(&pancake(8), &options, &control).unwrap().stop, Some(Stop::Memory));
}

#[test]
fn a_damaged_folder_is_refused_and_left_as_it_is() {
    let (rng, control) = (&mut StdRng::seed_from_u64(81), &Control::default());
    for method in METHODS {
        let folder = tempfile::tempdir().unwrap();
        let search =
            |height, depth| bfs(&pancake(height), &options(folder.path(), method, depth), control);
        let contents = || {
            let paths = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
            paths.sorted().map(|path| (fs::read(&path).unwrap(), path)).collect_vec()
        };
        search(8, Some(5)).unwrap();
        for (whole, path) in contents().into_iter().filter(|file| !file.0.is_empty()) {
            for at in (0..whole.len()).sample(rng, 12) {
                let mut flipped = whole.clone();
                flipped[at] ^= 1 << rng.random_range(0..8);
                fs::write(&path, if at % 4 == 0 { &whole[..at] } else { &flipped }).unwrap();
                let (before, error) = (contents(), search(8, None).unwrap_err());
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
    for (ranks, on_disk) in [(2, false), (3, false), (2, true), (3, true)].repeat(6) {
        let (puzzle, folder) = (random_puzzle(rng), tempfile::tempdir().unwrap());
        let mut options = options(folder.path(), Method::Frontier, None);
        (options.antipodes, options.work_dir) = (2, options.work_dir.filter(|_| on_disk));
        for growth in shared(&puzzle, &options, &vec![Control::default(); ranks]) {
            let growth = growth.unwrap();
            assert_eq!(growth.layers, layers(&puzzle));
            assert!(growth.antipodes.iter().all(|word| word.len() + 1 == growth.layers.len()));
        }
    }
}

#[test]
fn a_rank_that_stops_stops_all_and_one_left_behind_catches_up() {
    let (folder, tight) = (tempfile::tempdir().unwrap(), Control::default().with_memory(150_000));
    let mut options = options(folder.path(), Method::Frontier, Some(6));
    options.symmetry = Reduction::Off;
    let late = [tight.clone(), tight.clone().with_time(std::time::Duration::ZERO)];
    for ended in shared(&pancake(8), &options, &late) {
        assert!(matches!(
            ended,
            Ok(Growth { stop: Some(Stop::Time), .. }) | Err(SearchError::Stopped(Stop::Time))
        ));
    }
    let (controls, own) = ([tight.clone(), tight], folder.path().join("rank-1-of-2"));
    shared(&pancake(8), &options, &controls);
    fs::rename(own.join("manifest"), own.join("manifest.next")).unwrap();
    options.depth = None;
    for growth in shared(&pancake(8), &options, &controls) {
        assert_eq!(growth.unwrap().layers, pancake_8());
    }
    assert!(matches!(bfs(&pancake(8), &options, &controls[0]), Err(SearchError::Folder(_))));
}
