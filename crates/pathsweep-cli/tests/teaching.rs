//! `grade`, `package`, `generate --catch` and given tests, as commands. They need `python3`.
#![cfg(unix)]

mod common;

use common::Folder;
use serde_json::{Value, json};

/// The greatest of a row of digits, with a right program and a wrong one that passes the example.
fn folder() -> Folder {
    let folder = Folder::new();
    let input = "[input]\nrows = 1\ncols = [1, 3]\nvalues = [0, 9]\n";
    let example = "[example]\ninput = '1 2'\noutput = '2'\n";
    folder.write("bare.toml", format!("version = 1\n{input}"));
    folder.write("max.toml", format!("version = 1\n[rules]\ngoal = 'max'\n{input}{example}"));
    folder.write("right", "#!/bin/sh\ntr ' ' '\\n' | sort | tail -n 1\n");
    folder.write("last", "#!/bin/sh\nread row; echo ${row##* }\n");
    folder.stdout("chmod +x right last; mkdir given");
    folder.write("given/2.in", "\u{feff}3 4\r\n").write("given/2.out", "4\r\n");
    folder.write("given/10.in", "7 1 2\n").write("given/10.ans", "7\n");
    folder
}

fn report(folder: &Folder, command: &str, status: i32) -> Value {
    let outcome = folder.run(&format!("pathsweep {command}"));
    assert_eq!(outcome.status, status, "{command}: {outcome:?}");
    serde_json::from_str(&outcome.stdout).unwrap()
}

#[test]
fn stress_tries_the_example_and_the_given_tests_first() {
    let folder = folder();
    let first = report(&folder, "stress max.toml --json -- echo 1", 1);
    assert_eq!((&first["cases"], &first["test"]), (&json!(1), &json!("[example]")));
    let given = report(&folder, "stress max.toml --json --tests given -- ./last", 1);
    assert_eq!((&given["cases"], &given["test"]), (&json!(3), &json!("given/10.in")));
    folder.fails(
        "pathsweep stress max.toml --against 'echo 1' -- ./right",
        2,
        &["brute force prints \"1\""],
    );
    folder.fails("pathsweep stress max.toml --tests examples/absent -- ./right", 2, &["absent"]);
    folder.write("given/2.out", "3\n");
    folder.fails(
        "pathsweep stress max.toml --tests given -- ./right",
        2,
        &["given/2.in", "the rules give \"4\""],
    );
}

#[test]
fn grade_gives_each_program_its_verdict_and_goes_on_past_a_compile_error() {
    let folder = folder();
    folder.write("typo.py", "print(1");
    let marks = report(&folder, "grade max.toml --tests given --json typo.py ./last ./right", 1);
    let row = |program, verdict, passed, verdicts: [&str; 2]| json!({"program": program, "verdict": verdict, "passed": passed, "tests": 2, "verdicts": verdicts});
    let rows = [
        row("typo.py", "CE", 0, ["CE"; 2]),
        row("./last", "WA", 1, ["AC", "WA"]),
        row("./right", "AC", 2, ["AC"; 2]),
    ];
    assert_eq!(marks, json!(rows));
    assert_eq!(report(&folder, "grade max.toml --json ./right", 0)[0]["passed"], 21);
    assert_eq!(report(&folder, "grade bare.toml --tests given --json ./right", 0)[0]["passed"], 2);
    folder.fails("pathsweep grade max.toml ./right absent.py", 2, &["no file absent.py"]);
    folder.fails(
        "pathsweep stress max.toml -- typo.py examples/greedy.py",
        2,
        &["second source", "grade"],
    );
}

#[test]
fn generate_adds_a_test_for_each_program_that_would_pass() {
    let folder = folder();
    folder
        .write("seven", "#!/bin/sh\ntr ' 7' '\\n0' | sort | tail -n 1\n")
        .stdout("chmod +x seven");
    folder.stdout(
        "pathsweep generate max.toml --out caught --catch ./last --catch ./seven --catch ./last",
    );
    let marks = report(&folder, "grade max.toml --tests caught --json ./last ./seven ./right", 1);
    assert_eq!([0, 1, 2].map(|at| marks[at]["verdict"].as_str().unwrap()), ["WA", "WA", "AC"]);
    assert!(marks[0]["tests"].as_u64().unwrap() <= 2, "{marks}");
    folder.fails(
        "pathsweep generate max.toml --out none --catch ./right",
        1,
        &["./right is not caught"],
    );

    folder.stdout("pathsweep generate bare.toml --count 10 --out pairs --against ./right");
    assert_eq!(report(&folder, "grade max.toml --tests pairs --json ./right", 0)[0]["passed"], 10);
}

#[test]
fn each_command_speaks_korean() {
    let folder = folder();
    for (command, word) in [
        ("problems", "최소"),
        ("problems boj-2206", "예제 입력"),
        ("judge boj-2206", "입력이 비어"),
        ("grade max.toml --tests given ./last", "테스트 2"),
        ("stress max.toml", "틀렸습니다"),
    ] {
        let rest = if command.starts_with("stress") { "-- ./last" } else { "" };
        let outcome = folder.run(&format!("pathsweep {command} --lang ko {rest}"));
        assert!(format!("{}{}", outcome.stdout, outcome.stderr).contains(word), "{outcome:?}");
    }
}

/// Runs the package's own validator on `input`, and gives its status.
fn validate(folder: &Folder, package: &str, input: &str) -> i32 {
    folder
        .write("input", input)
        .run(&format!("python3 -I -S {package}/input_validators/validate.py < input"))
        .status
}

/// Writes the package of `id`, whose validator must pass its own tests and none of the `wrong` ones.
fn package(folder: &Folder, id: &str, wrong: &[&str]) {
    folder.stdout(&format!("pathsweep package {id} --count 2 --out {id}"));
    for name in ["sample/1", "secret/000-small", "secret/001-small"] {
        let input = folder.read(&format!("{id}/data/{name}.in"));
        assert_eq!(validate(folder, id, &input), 42, "{id} {name}");
    }
    for input in wrong {
        assert_eq!(validate(folder, id, input), 43, "{id}: {input}");
    }
}

#[test]
fn a_package_has_its_parts_and_its_validator_is_strict() {
    let folder = folder();
    let wrong = ["1\n4\n0 0\n4 0\n", "2\n4\n0 0\n1 1\n", "1\n04\n0 0\n1 1\n", "1\n4\n0 0\n1 1", ""];
    package(&folder, "boj-7562", &wrong);
    assert!(folder.read("boj-7562/problem.yaml").contains("name: 'Fewest knight''s moves"));
    assert!(folder.path("boj-7562/submissions/accepted/solution.cpp").exists());
    folder.fails("pathsweep package boj-7562 --out given", 2, &["already there"]);
    folder.fails("pathsweep package bare.toml --out new", 2, &["`rules` is missing"]);
    assert!(!folder.path("new").exists());
}

#[test]
#[ignore = "slow"]
fn a_validator_checks_marks_and_arguments() {
    let folder = folder();
    package(
        &folder,
        "boj-17836",
        &["3 3 4\n0 0 0\n0 2 2\n0 0 0\n", "3 3 0\n0 0 0\n0 2 0\n0 0 0\n"],
    );
    package(&folder, "programmers-42898", &["2\n2\n[[1,1]]\n", "1\n1\n[]\n", "3\n3\n[[2.0,2]]\n"]);
    package(&folder, "leetcode-864", &["[\"@aB\"]\n", "[\"@aA\", \"...\"]\n", "[\"@aA\",\".\"]\n"]);
    assert!(
        folder.read("leetcode-864/problem_statement/problem.en.tex").contains("'\\#' is a wall")
    );
}

#[test]
fn mistakes_in_files_and_commands_are_told_in_korean() {
    let folder = Folder::new();
    folder.write("mine.toml", "version = 1\n[input]\nrows = [5, 1]\n");
    folder.write("g.txt", "1 2\n3 x\n");
    for (command, words) in [
        ("judge mine.toml", "3번째 줄: `rows`: 이렇게 쓰세요: 작은 수를 먼저"),
        ("judge boj-2069", "알 수 없는 문제입니다"),
        ("judge boj-2096 gone.txt", "gone.txt 열기에 실패했습니다: 그런 파일이나 폴더가 없습니다"),
        ("stress boj-2096 --tests gone -- true", "gone 목록 읽기에 실패했습니다"),
        ("explain g.txt", "2번째 줄"),
    ] {
        let command = command.replacen(' ', " --lang ko ", 1);
        folder.fails(&format!("pathsweep {command}"), 2, &["오류: ", words]);
    }
}
