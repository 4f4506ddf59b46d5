use orbitry::plugins::Registry;

use crate::{piped, run};

#[test]
fn each_sample_is_answered_and_the_answer_passes_its_judge() {
    let registry = Registry::builtin();
    let folder = tempfile::tempdir().unwrap();
    for problem in ["torus", "sudoku", "field"] {
        let sample = registry.contest(problem).unwrap().sample();
        let path = folder.path().join(problem);
        std::fs::write(&path, sample).unwrap();
        let answer = piped(sample, &format!("contest {problem}"));
        let check = format!("check {problem} '{}' - --json", path.display());
        assert_eq!(piped(answer.text(), &check).object()["correct"], true);
        assert_eq!(piped("nonsense", &check).objects(1)[0]["correct"], false);
        let wrapped = piped(sample, &format!("contest {problem} --json")).object();
        assert_eq!(wrapped["answer"], answer.out);
        piped("\nnonsense", &format!("contest {problem}")).fails(2, "standard input: line 2");
    }
    run("contest chess").fails(2, "no contest problem");
}
