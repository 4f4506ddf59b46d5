//! GAP scripts: what is read, what is skipped, and what is refused.

use crate::{Run, piped};

const S4: &str = "a := (1,2,3,4);; b := (1,2);; gens := [a, b];; G := Group(gens);;\n";

fn info(script: &str) -> Run {
    piped(script, "info - --json")
}

#[track_caller]
fn is_s4(script: &str) {
    let read = info(script);
    assert_eq!(read.err, "", "{script}");
    assert_eq!(read.object()["group_order"], "24", "{script}");
}

#[test]
fn groups_are_written_in_many_ways() {
    for script in [
        "Group((1,2), (1,2,3,4))",
        "G := Group([(1,2)(2,3)(3,4), (1,2)], ());; Print(\"#; \\\"\", Size(G));",
        "a := (1,2); b := PermList([2,3,4,1]); gens := [a^b, b^-1 * a^2];",
        "a := (1,2); b := (a * (1,3)) / (1,4);",
        "a := (1,2); b := (1,2,3,4); n := Order(a * b) + 1; for i in [1..n] do Print(a^i); od;",
        "LoadPackage(\"grape\"); Read(\"tools.g\"); Print(Size(Group((1,2), (1,2,3,4))));",
        "local a; a := (1,2); return Group(a, (1,2,3,4)); G := Group(a);",
        "G := Group((1,2)); G := Group((1,2), (1,2,3,4));",
        "H := Group((5,6)); G := Group((1,2), (1,2,3,4)); Gen := GeneratorsOfGroup(G);",
        "gens := [(1,2), (1,2,3,4)]; squares := List(gens, g -> g^2);",
    ] {
        is_s4(script);
    }
    assert_eq!(piped("a := (1,2)(2,3); Group(a);", "apply - a").text(), "2 3 1");
}

#[test]
fn a_session_is_read_without_its_prompts_and_replies() {
    for script in [
        "GAP 4.12 (it's \"free\")\ngap> a := (1,2);\n(1,2)\ngap> G := Group(a,\n> (1,2,3,4));\n\
         Group([ (1,2), (1,2,3,4) ])\ngap> ?Size\ngap> Size(G);\n24\ngap> quit;",
        "gap> Size(H);\nSyntax error: ; expected\ngap> G := Group((1,2),\n  (1,2,3,4));;",
        "gap> a := (1,2);;\nb := (1,2,3,4);",
        "gap> G := Gro\\\nup((1,2), (1,2,3,1\\\n> 4));",
    ] {
        is_s4(script);
    }
    info("a := (1,\\\n2);\nb := (0,1);").fails(2, "line 3: expected a point");
}

#[test]
fn statements_that_leave_the_generators_alone_are_skipped() {
    for rest in [
        "D := DerivedSubgroup(G); H := Group(a^2, a * b); Index(G, Group((1,3)));",
        "r := rec(G := 1, gens := [,2]); r.G := 5; f := Hom(G : gens := ['\"', ';']);",
        "x := 10^30 + 1.5e3; s := \"\"\"\nG := 1; \"\n\"\"\"; l := [1,3..99999999];",
        "out := []; for g in gens do H := Group(g); if g <> () then Add(out, H); fi; od;",
        "f := function(l) local G; G := []; Add(G, l); return G; end; f(gens);",
        "unused := function() G := 0; end; repeat n := 1; until true;",
        "Add(gens, (5,6)); a := Random(G); Size(DirectProduct(G, G));",
    ] {
        is_s4(&format!("{S4}{rest}"));
    }
    is_s4(&format!("{S4}Gen := gens; Print(Gen); Orbit(G, Gen, OnTuples); Length(Gen) = 2;"));
}

#[test]
fn what_might_change_the_generators_is_an_error_on_its_line() {
    for (rest, message) in [
        ("G := Stabilizer(G, 1);", "`Stabilizer` is not run"),
        ("W := WreathProduct(G, SymmetricGroup(3));", "`WreathProduct` is not run"),
        ("H := Group(a, CycleFromList([1..5]));", "`CycleFromList` is not run"),
        ("H := Group(a, (5,6));", "this group is not made of the first one's generators"),
        ("for i in [5..6] do G := ClosureGroup(G, (1,i)); od;", "`for` is not run"),
        ("return Centre(G);", "`Centre` is not run"),
        ("Read(\"more.g\");", "`Read` is not run"),
        ("Gen := gens; AddSet(gens, (5,6));", "`AddSet` is not run"),
        ("Gen := gens; x := Remove(Gen);", "`Remove` is not run"),
        ("Gen := gens; Gen[3] := (5,6);", "a change to a list is not run"),
        ("Gen := gens; f := function(l) Add(l, ()); end; x := f(Gen);", "`Add` is not run"),
        ("f := function() G := 0; end; g := x -> f(); g(1);", "`g` is not run"),
        ("ip := [[1], [2]]; Add(ip[1], 3);", "`Add` is not run"),
        ("f := function() G := 0;", "the `function` of line 2 has no end"),
    ] {
        info(&format!("{S4}{rest}")).fails(2, &format!("line 2: {message}"));
    }
    for (rest, message) in [
        ("G := DerivedSubgroup(Group(a, (2,3)));", "`DerivedSubgroup` is not run"),
        ("Size(Centre(Group(a)));", "`Centre` is not run"),
        ("S := Group(a); G := Centre(S);", "`Centre` is not run"),
        ("H := Subgroup(SymmetricGroup(4), [a]);", "`Subgroup` is not run"),
        ("b := CycleFromList([1..5]);", "`CycleFromList` is not run"),
        ("gens := []; Append(gens, [a]);", "`Append` is not run"),
        ("b = (2,3);", "expected a permutation, found `b`"),
        ("if true then G := Group(a); else G := Group(()); fi;", "`if` is not run"),
    ] {
        info(&format!("a := (1,2);\n{rest}")).fails(2, &format!("line 2: {message}"));
    }
}
