//! What is known of GAP's functions from their names, without running them.

/// The most that a value which was not worked out might be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Guess {
    /// A number, a string, a truth value or nothing.
    #[default]
    Plain,
    /// A permutation, or a list that may hold some.
    Elements,
    /// Perhaps a group.
    Anything,
    /// A group that need not lie inside any other in the script.
    Rival,
}

/// Those that change no argument, and give neither permutations nor groups.
const PLAIN: &str = "Assert AppendTo Collected CycleLengths CycleStructurePerm Display Error \
    Exponent Factorial Factors FactorsInt ForAll ForAny Gcd Index Info Int LargestMovedPoint Lcm \
    Length ListPerm LoadPackage LogInt LogTo MovedPoints NrMovedPoints Number \
    OrbitLength OrbitLengths Order Perform Position Print PrintFactorsInt PrintTo Runtime SetInfoLevel \
    SetName SetSize SignPerm Size SizeScreen SmallestMovedPoint String StructureDescription Sum \
    Transitivity View";

/// Those that change no argument, and give permutations or lists.
const ELEMENTS: &str = "AsList AsSet Blocks Cartesian Combinations Comm Concatenation \
    CycleFromList Cycles Difference Elements Filtered First Flat GeneratorsOfGroup Inverse List \
    MappingPermListList Maximum Minimum Orbit Orbits PermList Product Random RestrictedPerm Reversed Set \
    ShallowCopy SortedList StructuralCopy Tuples Union";

/// The most that a call of `function` might give.
pub(super) fn result(function: &str) -> Guess {
    let is_among = |names: &str| names.split(' ').any(|name| name == function);
    let is_test = function.strip_prefix("Is").is_some_and(|of| of.starts_with(char::is_uppercase));
    if is_test || is_among(PLAIN) {
        Guess::Plain
    } else if is_among(ELEMENTS) {
        Guess::Elements
    } else if makes_group(function) || enlarges(function) {
        Guess::Rival
    } else {
        Guess::Anything
    }
}

/// Whether `function` makes the group that its arguments generate.
pub(super) fn makes_group(function: &str) -> bool {
    matches!(function, "Group" | "GroupByGenerators" | "GroupWithGenerators")
}

/// Whether `function` makes a larger group of those that it is given.
fn enlarges(function: &str) -> bool {
    let kinds = ["Direct", "Semidirect", "Subdirect", "Wreath", "StandardWreath", "Free"];
    let kind = function.split_once("Product").map(|(kind, _)| kind);
    function == "ClosureGroup" || kind.is_some_and(|kind| kinds.contains(&kind))
}

/// Whether `function` changes its first argument, and yet gives a value. Any procedure may.
pub(super) fn changes_list(function: &str) -> bool {
    matches!(function, "Remove" | "Shuffle" | "Sortex")
}

/// Whether `function` may assign to any variable.
pub(super) fn runs_code(function: &str) -> bool {
    matches!(function, "Read" | "Reread" | "EvalString" | "BindGlobal")
}
