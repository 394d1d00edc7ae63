//! Reading a path back: what `solve --path` prints, or the pairs of cells that people write.

use pathsweep::{Goal, Number, Result};
use pathsweep_judge::invalid;
use pathsweep_judge::text::quote;
use serde_json::Value;

/// A path, with what its file says of it.
#[derive(Debug, Default, PartialEq)]
pub struct Claim {
    pub goal: Option<Goal>,
    pub score: Option<Number>,
    pub cells: Vec<(usize, usize)>,
}

/// The one path in `text`, or the two of `--goal both`.
pub fn parse(text: &str) -> Result<Vec<Claim>> {
    let claims = match text.trim_start().chars().next() {
        Some('{') => from_json(text)?,
        _ => from_lines(text)?,
    };
    if claims.is_empty() || claims.iter().any(|claim| claim.cells.is_empty()) {
        return Err(invalid(
            "there is no path here; give a line of ROW COLUMN for each cell, as `solve --path` prints",
        ));
    }
    Ok(claims)
}

fn from_json(text: &str) -> Result<Vec<Claim>> {
    let wrong = |error| invalid(format!("{error}; give what `solve --path --json` prints"));
    let mut object: Value = serde_json::from_str(text).map_err(wrong)?;
    let claim = |goal: Goal| {
        let answer = object.get_mut(goal.to_string())?;
        let score = answer["score"].to_string().parse().ok();
        let cells = serde_json::from_value(answer.get_mut("path")?.take()).map_err(wrong);
        Some(cells.map(|cells| Claim { goal: Some(goal), score, cells }))
    };
    [Goal::Min, Goal::Max].into_iter().filter_map(claim).collect()
}

fn from_lines(text: &str) -> Result<Vec<Claim>> {
    let mut claims: Vec<Claim> = Vec::new();
    let mut fields = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let data = line.split("# ").next().unwrap_or_default();
        let is_separator = |c: char| c.is_whitespace() || ",;\"[]()".contains(c);
        fields.clear();
        fields.extend(data.split(is_separator).filter(|field| !field.is_empty()));
        let wrong = |remedy: &str| invalid(format!("line {number}: {} {remedy}", quote(line)));
        match fields[..] {
            [] => {}
            [goal @ ("min" | "max"), ref score @ ..] if score.len() <= 1 => {
                let goal = goal.parse().ok();
                if claims.iter().any(|claim| claim.goal.is_none() || claim.goal == goal) {
                    return Err(wrong(
                        "starts another path; give one, or one each under min and max",
                    ));
                }
                let score = score.first().map(|score| score.parse()).transpose();
                let score = score.map_err(|_| wrong("has no score after the goal; mend it"))?;
                claims.push(Claim { goal, score, cells: Vec::new() });
            }
            // A title, or the names of the columns.
            _ if claims.is_empty()
                && fields.iter().all(|field| field.parse::<Number>().is_err()) => {}
            [score] if claims.is_empty() && !data.starts_with([',', ';']) => {
                claims.push(Claim { score: score.parse().ok(), ..Claim::default() });
            }
            _ => {
                if claims.is_empty() {
                    claims.push(Claim::default());
                }
                let cells = &mut claims.last_mut().expect("there is one").cells;
                // Only brackets make it plain that a line of several pairs is not a row of a grid.
                let is_pairs = fields.len() == 2 || data.contains(['[', '(']);
                for pair in fields.chunks(2) {
                    cells.push(cell(pair).filter(|_| is_pairs).ok_or_else(|| {
                        wrong("is not a cell; write ROW COLUMN, two whole numbers from 0 up")
                    })?);
                }
            }
        }
    }
    Ok(claims)
}

fn cell(fields: &[&str]) -> Option<(usize, usize)> {
    // NumPy's `savetxt` writes 2 as 2.000000000000000000e+00.
    let whole = |field: &str| field.parse::<Number>().ok()?.to_i64()?.try_into().ok();
    let index = |field: &str| field.parse().ok().or_else(|| whole(field));
    let [row, col] = fields else { return None };
    Some((index(row)?, index(col)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_reads_alike_however_it_is_written() {
        for text in [
            "0 1\n1 2\n",
            "7\n0 1\n1 2",
            "-7.5\n\n0\t1\n1\t2\n",
            "row,col\n0,1\n\"1\";\"2\" # the end\n",
            "[(0, 1), (1, 2)]",
            "[[0 1]\n [1 2]]",
            "0.0e+00 1.0e+00\n1.0e+00 2.0e+00\n",
            r#"{"rows": 2, "min": {"score": 7, "path": [[0, 1], [1, 2]]}}"#,
        ] {
            let claims = parse(text).unwrap();
            assert_eq!(claims.len(), 1, "{text}");
            assert_eq!(claims[0].cells, [(0, 1), (1, 2)], "{text}");
        }
    }

    #[test]
    fn what_is_not_a_path_is_refused_with_its_line() {
        for (text, message) in [
            ("", "no path"),
            ("7\n", "no path"),
            (r#"{"min": {"score": 7}}"#, "no path"),
            ("0 0\n1\n", "line 2"),
            ("0 0\n1 x\n", "line 2"),
            ("0 x\n1 1\n", "line 1"),
            (",1\n1,1\n", "line 1"),
            ("#DIV/0!,1\n1,1\n", "line 1"),
            ("0 0\n-1 0\n", "line 2"),
            ("0 0\n1.5 0\n", "line 2"),
            ("1 2 3 4\n", "line 1"),
            ("min 1\n0 0\nmin 1\n0 0\n", "line 3"),
        ] {
            let error = parse(text).unwrap_err().to_string();
            assert!(error.contains(message), "{text}: {error}");
        }
    }
}
