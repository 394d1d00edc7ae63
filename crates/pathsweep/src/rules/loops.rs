//! Whether moves can loop, judged from the rules alone.
//!
//! A loop is a ring of runs whose offsets add up to nothing. Cut each run in half, and the ring
//! becomes a sum of turns: pairs of runs that may follow each other. So a loop exists exactly when
//! some mix of turns cancels out, which is when no half-plane holds them all. Only the shortest
//! and the longest run of each move matter, since the others lie between them.

use super::MoveRule;

type Displacement = (i128, i128);

/// Stands in for a run with no limit: longer than any grid.
const ENDLESS: usize = u32::MAX as usize;

pub(super) fn can_loop(moves: &[MoveRule], no_reverse: bool, wrap: bool) -> bool {
    if wrap && moves.iter().any(|rule| rule.step.dr == 0) {
        return true;
    }
    // With `wrap`, columns always come round again, so only rows can keep a path from looping.
    let runs = |rule: &MoveRule| {
        let (dr, dc) = (rule.step.dr as i128, if wrap { 0 } else { rule.step.dc as i128 });
        [rule.min_run, rule.max_run.or_max().min(ENDLESS)]
            .map(|run| (dr * run as i128, dc * run as i128))
    };
    let mut turns = Vec::new();
    for (index, first) in moves.iter().enumerate() {
        for second in &moves[..index] {
            if !(no_reverse && first.step.reverses(second.step)) {
                turns.extend(
                    runs(first).iter().flat_map(|a| runs(second).map(|b| (a.0 + b.0, a.1 + b.1))),
                );
            }
        }
    }
    !fit_in_half_plane(&turns)
}

/// Whether all the offsets lie strictly on one side of some line through the origin.
fn fit_in_half_plane(offsets: &[Displacement]) -> bool {
    let cross = |a: Displacement, b: Displacement| a.0 * b.1 - a.1 * b.0;
    let dot = |a: Displacement, b: Displacement| a.0 * b.0 + a.1 * b.1;
    // If the offsets do fit, `edge` is the one furthest clockwise, and all the others lie less than
    // half a turn from it.
    let Some(edge) = offsets
        .iter()
        .copied()
        .reduce(|edge, next| if cross(edge, next) < 0 { next } else { edge })
    else {
        return true;
    };
    offsets
        .iter()
        .all(|&other| cross(edge, other) > 0 || (cross(edge, other) == 0 && dot(edge, other) > 0))
}

#[cfg(test)]
mod tests {
    use crate::{Limit, Place, Rules, RulesBuilder};

    fn moves(list: &str) -> RulesBuilder {
        let moves = list.split(',').map(|name| name.parse().unwrap());
        Rules::builder().moves(moves).start(Place::Top).end(Place::Bottom)
    }

    #[test]
    fn the_rules_alone_decide() {
        for (rules, loops) in [
            (moves("down,right"), false),
            (moves("left,right,down"), true),
            (moves("left,right,down").no_reverse(true), false),
            (moves("left,right,down,up").no_reverse(true), true),
            (moves("right,down,up-left"), true),
            (moves("1:-1,-1:2"), false),
            (moves("0:2,left"), true),
            (moves("0:2,left").max_run([1]), false),
            (moves("down,up").min_run([2, 1]).max_run([Limit::Any, Limit::Most(1)]), false),
            (moves("right,down").wrap(true), true),
            (moves("down-right,down").wrap(true), false),
            (moves("down-right,up-right").wrap(true), true),
        ] {
            assert_eq!(rules.clone().build().unwrap().can_loop(), loops, "{rules:?}");
        }
    }
}
