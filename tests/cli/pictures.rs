use std::fs;

use serde_json::Value;

use crate::{AWKWARD, piped, quoted, run, written};

fn sizes(arguments: &str) -> (u64, u64) {
    let graph = run(&format!("graph {arguments} --json")).object();
    (graph["nodes"].as_u64().unwrap(), graph["edges"].as_u64().unwrap())
}

#[test]
fn graphs_have_their_known_sizes() {
    // The pancake graph is regular of degree n - 1, and Hanoi's has 3(3^n - 1)/2 edges.
    assert_eq!(sizes("pancake:5"), (120, 120 * 4 / 2));
    assert_eq!(sizes("hanoi:4,3"), (81, 3 * 80 / 2));
    assert_eq!(sizes("necklace:5 --metric directed"), (5, 5));
    // The three turns of a face are each other's neighbours.
    assert_eq!(sizes("cube:3 --depth 1"), (19, 18 + 6 * 3));
}

#[test]
fn a_quotient_has_the_classes_and_the_states_of_a_search() {
    for puzzle in ["lrx:5", "cube:3 --depth 3", "hanoi:3,4", "torus:3 --goal 111100000"] {
        let growth = run(&format!("bfs {puzzle} --classes --json")).object();
        let [layers, classes] = ["layers", "classes"].map(|key| crate::counts(&growth[key]));
        let mut found = (vec![0; layers.len()], vec![0; layers.len()]);
        for node in run(&format!("graph {puzzle} --classes")).text().split(" distance = ").skip(1) {
            let words: Vec<&str> = node.split(' ').collect();
            let distance: usize = words[0].parse().unwrap();
            found.0[distance] += words[3].parse::<u64>().unwrap();
            found.1[distance] += 1;
        }
        assert_eq!(found, (layers, classes), "{puzzle}");
    }
}

#[test]
fn a_graph_too_large_to_use_is_refused() {
    run("graph cube:3").fails(2, "more than 10000 nodes");
    run("graph pancake:4 --max-nodes 23").fails(2, "more than 23 nodes");
    assert_eq!(sizes("pancake:4 --max-nodes 24").0, 24);
    run("graph cube:3 --max-nodes 100000000 --memory 32M").fails(3, "memory");
}

#[test]
fn names_stay_text_in_dot() {
    let graph = piped(AWKWARD, "graph - --depth 1");
    for text in [r#"label = "<script> \" &amp;lt \\N""#, r#"label = "<script>""#, r#"label = "\"""#]
    {
        assert!(graph.text().contains(text), "{text} is not in {}", graph.out);
    }
}

#[test]
fn a_plot_is_well_formed_and_has_a_dot_for_each_count() {
    let svg = written(AWKWARD, "bfs - --classes --plot");
    let svg = roxmltree::Document::parse(&svg).unwrap();
    let layers = piped(AWKWARD, "bfs - --json").object()["layers"].as_array().unwrap().len();
    let tagged = |tag| svg.descendants().filter(move |node| node.has_tag_name(tag));
    assert_eq!((tagged("circle").count(), tagged("script").count()), (2 * layers, 0));
    let title = tagged("text").next().unwrap().text().unwrap().trim();
    assert_eq!(title, r#"</script><script>document.body.remove()</script> & " \u{1}, step metric"#);
}

#[test]
fn a_page_holds_names_as_data_and_fetches_nothing() {
    let page = written(AWKWARD, "solve - --scramble '<script> \"' --optimal --html");
    assert_eq!((page.matches("<script").count(), page.matches("</script").count()), (2, 2));
    assert!(!page.contains(" src=") && !page.contains(" href=") && !page.contains("url("));
    let data = page.split_once("id=\"data\">").unwrap().1.split_once("</script>").unwrap().0;
    let data: Value = serde_json::from_str(data).unwrap();
    assert_eq!(data["frames"][2]["caption"], "<script>");
}

#[test]
fn a_picture_never_costs_a_file_or_an_answer() {
    let folder = tempfile::tempdir().unwrap();
    let [board, page, lost] = ["board.txt", "a.html", "no/a.svg"].map(|f| folder.path().join(f));
    fs::write(&board, "4").unwrap();
    piped("4", &format!("contest field --html {}", quoted(&board))).fails(2, "ends in .html");
    assert_eq!(fs::read_to_string(board).unwrap(), "4");

    let large = piped("129", &format!("contest field --html {}", quoted(&page)));
    large.fails(2, "at most 16384 cells");
    assert!(large.out.starts_with("512\n") && !page.exists());
    run(&format!("solve torus:129 --scramble R1 --html {}", quoted(&page))).fails(2, "--html");

    run(&format!("bfs cube:3 --plot {}", quoted(&lost))).fails(4, "a.svg");
    run("bfs cube:3 --plot growth.png").fails(2, "ends in .svg");
}

#[test]
fn a_page_keeps_to_the_limits_and_holds_what_fitted() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.html");
    let hunt = "--scramble P3 --optimal -n 20000";
    let page = quoted(&path);
    piped("", &format!("solve pancake:5 --states - --html {page}")).fails(0, "no page");
    piped("10000", "contest field --json --memory 32M").fails(3, "memory");
    assert!(!path.exists());
    let listed = run(&format!("solve pancake:5 {hunt} --memory 32M --threads 1 --html {page}"));
    listed.fails(3, "memory");
    assert_eq!(listed.out.lines().count(), 20000);
    assert!(fs::read_to_string(path).unwrap().contains("1 move, the fewest"));
}

#[test]
fn a_title_says_how_the_puzzle_was_reshaped() {
    let svg = written("", "bfs cube:3 --only corners --moves U,R --depth 2 --plot");
    assert!(svg.contains("cube:3, only corners, moves U,R, turn metric"));
}

#[test]
fn a_picture_is_written_though_nobody_reads_the_answer() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("side.txt"), "4").unwrap();
    for line in [
        "contest field side.txt --html field.html",
        "bfs pancake:4 --plot growth.svg",
        "solve pancake:4 --scramble P3 --html stack.html",
    ] {
        let (_, unread) = std::io::pipe().unwrap();
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_orbitry"));
        command.args(line.split(' ')).current_dir(&folder).stdout(unread);
        assert!(command.output().unwrap().status.success(), "{line}");
        assert!(folder.path().join(line.rsplit(' ').next().unwrap()).exists(), "{line}");
    }
}
