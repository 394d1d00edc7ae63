//! The code for the steps out of one entry of the table, and for the step into the first cell.

use pathsweep::__private::formula::{Binary, Formula, Span};
use pathsweep::Result;

use super::code::{Code, INT, LONG};
use super::names::own_name;
use super::scope::{Guarded, Scope};
use super::term::{Bounds, Term, Type};
use super::{Target, unwritten};
use crate::recurrence::{Recurrence, Step};

/// Past this many cells, a C++ program needs the speed of a loop over the moves that is unrolled.
const MANY_CELLS: i128 = 20_000_000;

/// A state or a choice, with its range in the program.
pub(super) struct Ranged {
    pub name: String,
    pub low: Term,
    pub high: Term,
}

impl Ranged {
    pub fn all(named: &[(String, Span)], scope: &Scope) -> Result<Vec<Self>> {
        let end =
            |formula: &Formula| Ok::<_, pathsweep::Error>(scope.value(formula)?.value.numeric());
        let ranged = |(name, span): &(String, Span)| {
            Ok(Self { name: name.clone(), low: end(&span.low)?, high: end(&span.high)? })
        };
        named.iter().map(ranged).collect()
    }

    /// A variable that holds one of its values.
    pub fn variable(&self, prefix: &str, kind: Type) -> Term {
        let name = own_name(&format!("{prefix}{}", self.name));
        self.low.target.atom(name, kind, (self.low.bounds.0, self.high.bounds.1))
    }

    pub fn count(&self) -> Term {
        match self.low.constant() {
            Some(low) => self.high.plus(1 - low),
            None => self.high.arithmetic(Binary::Subtract, &self.low).plus(1),
        }
    }

    /// Opens a loop over its values, and gives the variable.
    pub fn open_loop(&self, code: &mut Code, prefix: &str) -> Term {
        let end = self.high.plus(1);
        let variable = self.variable(prefix, self.low.kind.wider(end.kind));
        code.count_up(&variable.text, &self.low, &end);
        variable
    }
}

/// Writes steps. Each opens some loops, which the caller closes once it has used the step.
pub(super) struct Stepper<'a> {
    pub recurrence: &'a Recurrence,
    /// The input's names.
    pub scope: &'a Scope,
    pub states: Vec<Ranged>,
}

/// A step that has been found legal, at this point of the program.
pub(super) struct Taken {
    pub scope: Scope,
    pub loops: usize,
    /// The statement that gives the step up.
    skip: &'static str,
}

impl Taken {
    /// The value of `formula`, after code that gives the step up if it reads outside an array.
    pub fn value(&self, code: &mut Code, formula: &Formula) -> Result<Term> {
        let Guarded { guard, value } = self.scope.value(formula)?;
        code.when(&guard.not(), self.skip);
        Ok(value.numeric())
    }
}

impl Stepper<'_> {
    /// The row and the column of some cell, as variables.
    pub fn cell(&self, prefix: &str) -> [Term; 2] {
        ["row", "col"].map(|axis| {
            let last = self.scope.get(&format!("{axis}s")).bounds.1 - 1;
            self.scope.target.atom(format!("{prefix}{axis}"), Type::Int, (0, last))
        })
    }

    /// The scope in which a formula reads the entry whose variables have this `prefix`, as if a
    /// step had just entered it.
    pub fn at(&self, prefix: &str) -> Result<Scope> {
        let mut scope = self.scope.clone();
        scope.place(false, self.cell(prefix))?;
        for state in &self.states {
            scope.define(&state.name, state.variable(prefix, Type::Long));
        }
        Ok(scope)
    }

    /// The cell and the states of `scope`, as the arguments of a call.
    pub fn entry(&self, scope: &Scope) -> String {
        let names = ["row", "col"].into_iter().chain(self.states.iter().map(|state| &*state.name));
        names.map(|name| scope.get(name).text.as_str()).collect::<Vec<_>>().join(", ")
    }

    /// The step into the cell `row, col`, where a path starts.
    pub fn first(&self, code: &mut Code) -> Result<Taken> {
        let (target, recurrence) = (code.target, self.recurrence);
        let mut scope = self.scope.clone();
        scope.place(false, self.cell(""))?;
        scope.place(true, self.cell(""))?;
        for (name, value) in [("move", -1), ("dr", 0), ("dc", 0)] {
            scope.define(name, target.number(value));
        }
        scope.define("score", scope.value(&recurrence.initial)?.value.numeric());
        let mut taken = Taken { scope, loops: 0, skip: "return" };
        for (state, (_, span)) in self.states.iter().zip(&recurrence.states) {
            let first = taken.value(code, span.first.as_ref().unwrap_or(&span.low))?;
            taken.scope.define(&format!("prev_{}", state.name), first.clone());
            taken.scope.define(&state.name, first);
        }
        self.choose(code, &recurrence.first, &mut taken)?;
        self.update(code, &recurrence.first, &mut taken)?;
        Ok(taken)
    }

    /// Writes the loops and the tests that find each legal step out of an entry. The entry's
    /// variables are `prev_row`, `prev_col` and each state's name after `prev_`.
    pub fn next(&self, code: &mut Code) -> Result<Taken> {
        let (target, recurrence) = (code.target, self.recurrence);
        let mut taken = Taken { scope: self.leaving()?, loops: 0, skip: "continue" };
        self.choose(code, &recurrence.step, &mut taken)?;
        let count = target.number(recurrence.moves.len() as i128);
        taken.scope.define("move", target.number(0));
        if recurrence.moves.len() > 1 || taken.loops == 0 {
            let cells = self.scope.get("rows").bounds.1 * self.scope.get("cols").bounds.1;
            if target == Target::Cpp && cells > MANY_CELLS && recurrence.moves.len() <= 8 {
                code.line("#pragma GCC unroll 8");
            }
            code.count_up("move", &target.number(0), &count);
            taken.scope.define("move", target.atom("move", Type::Int, (0, count.bounds.1 - 1)));
            taken.loops += 1;
        }
        let offsets = [self.offset(code, 0, &taken)?, self.offset(code, 1, &taken)?];
        // A move whose formulas come to 0:0 is skipped, but a move written as 0:0 is a real step.
        let moves = self.offsets()?;
        if moves
            .iter()
            .any(|(bounds, stays)| !stays && bounds.iter().all(|it| it.0 <= 0 && it.1 >= 0))
        {
            let is_written = moves.iter().zip(0..).filter(|((_, stays), _)| *stays);
            let is_real = is_written.fold(offsets[0].or(&offsets[1]), |any, (_, index)| {
                any.or(&taken.scope.get("move").compare(Binary::Equal, &target.number(index)))
            });
            code.when(&is_real.not(), taken.skip);
        }
        for (axis, (from, offset)) in self.cell("prev_").iter().zip(offsets).enumerate() {
            let mut to = from.arithmetic(Binary::Add, &offset);
            if axis == 1 && recurrence.wraps {
                to = to.arithmetic(Binary::Modulo, self.scope.get("cols"));
            }
            if Type::holding(to.bounds) == Type::Long {
                return Err(unwritten("a move that may be over 2^31 cells long"));
            }
            code.declare(INT, ["row", "col"][axis], to.index());
            taken.scope.define(["dr", "dc"][axis], offset);
        }
        code.when(&target.atom("is_open(row, col)", Type::Truth, (0, 1)).not(), taken.skip);
        taken.scope.place(false, self.cell(""))?;
        self.update(code, &recurrence.step, &mut taken)?;
        for test in &recurrence.step.allow {
            code.when(&taken.scope.test(test)?.holds().not(), taken.skip);
        }
        Ok(taken)
    }

    /// The names that are known before a step picks its move.
    fn leaving(&self) -> Result<Scope> {
        let mut scope = self.scope.clone();
        scope.place(true, self.cell("prev_"))?;
        for state in &self.states {
            scope.define(&state.name, state.variable("prev_", Type::Long));
            scope.define(&format!("prev_{}", state.name), state.variable("prev_", Type::Long));
        }
        scope.define("score", scope.target.atom("score", Type::Long, super::term::ANY));
        Ok(scope)
    }

    /// The bounds of each move's rows and columns, and whether it is written as staying in place.
    pub fn offsets(&self) -> Result<Vec<([Bounds; 2], bool)>> {
        let mut scope = self.leaving()?;
        for choice in Ranged::all(&self.recurrence.step.choices, self.scope)? {
            scope.define(&choice.name, choice.variable("", Type::Long));
        }
        let offset = |[dr, dc]: &[Formula; 2]| {
            let stays = [dr, dc].iter().all(|offset| offset.to_string() == "0");
            Ok(([scope.value(dr)?.value.bounds, scope.value(dc)?.value.bounds], stays))
        };
        self.recurrence.moves.iter().map(offset).collect()
    }

    /// The moves' offsets along `axis`, if all are plain numbers and they are not all the same.
    pub fn table(&self, axis: usize) -> Option<Vec<i64>> {
        let offsets =
            self.recurrence.moves.iter().map(|offsets| offsets[axis].to_string().parse().ok());
        offsets.collect::<Option<Vec<i64>>>().filter(|all| all.iter().any(|&it| it != all[0]))
    }

    fn offset(&self, code: &mut Code, axis: usize, taken: &Taken) -> Result<Term> {
        let target = code.target;
        if let Some(table) = self.table(axis) {
            let bounds = table.iter().fold((i128::MAX, i128::MIN), |(low, high), &it| {
                (low.min(it.into()), high.max(it.into()))
            });
            return Ok(target.atom(["DR[move]", "DC[move]"][axis], Type::Int, bounds));
        }
        let offsets: Vec<String> =
            self.recurrence.moves.iter().map(|it| it[axis].to_string()).collect();
        let (last, others) = offsets.split_last().expect("there is a move");
        let cases = others.iter().enumerate().filter(|(_, offset)| *offset != last);
        let cases: String =
            cases.map(|(index, offset)| format!("({offset}) if move == {index} else ")).collect();
        let offset = taken.value(code, &Formula::parse(&format!("{cases}({last})"))?)?;
        if !offset.text.contains(' ') {
            return Ok(offset);
        }
        let (name, kind) = (["dr", "dc"][axis], offset.kind.wider(Type::Int));
        code.declare(super::code::Storage::Number(kind), name, &offset);
        Ok(target.atom(name, kind, offset.bounds))
    }

    fn choose(&self, code: &mut Code, step: &Step, taken: &mut Taken) -> Result<()> {
        for choice in Ranged::all(&step.choices, self.scope)? {
            taken.scope.define(&choice.name, choice.open_loop(code, ""));
            (taken.loops, taken.skip) = (taken.loops + 1, "continue");
        }
        Ok(())
    }

    /// Runs the assignments, and gives the step up if it leaves a state outside its range.
    fn update(&self, code: &mut Code, step: &Step, taken: &mut Taken) -> Result<()> {
        let mut declared = Vec::new();
        for assignment in &step.update {
            let (name, value) =
                (assignment.target.to_string(), taken.value(code, &assignment.value)?);
            let variable = code.target.atom(own_name(&name), Type::Long, value.bounds);
            if declared.contains(&name) {
                code.assign(&variable.text, value);
            } else {
                code.declare(LONG, &variable.text, value);
            }
            taken.scope.define(&name, variable);
            declared.push(name);
        }
        for state in &self.states {
            let mut value = taken.scope.get(&state.name).clone();
            if value.text != state.variable("prev_", Type::Long).text {
                let is_low = value.compare(Binary::Less, &state.low);
                code.when(&is_low.or(&value.compare(Binary::Greater, &state.high)), taken.skip);
            }
            if value.constant().is_none() {
                value.bounds = state.variable("", Type::Long).bounds;
                taken.scope.define(&state.name, value);
            }
        }
        Ok(())
    }
}
