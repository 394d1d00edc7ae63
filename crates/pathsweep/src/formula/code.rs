//! Formulas whose names are bound: one pool of typed operations, in which equal parts are shared and
//! constant parts are folded as they are added.

use std::collections::HashMap;

use super::{Array, Binary, Bounds, Fault, Unary};
use crate::Number;

/// How many variables there may be. Only the first 64 may be set from outside the formulas.
pub(crate) const SLOTS: usize = 64 + super::parse::MOST_ASSIGNMENTS;

/// The value of each variable.
pub(crate) type Variables = [Number; SLOTS];

/// The number of an operation in a [`Code`]. It also stands for the formula with that root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Id(u32);

impl Id {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Int(i64),
    /// The bits of a float.
    Float(u64),
    Variable(u8),
    /// The value of a formula that one step has already worked out, and put in this variable.
    Stored(u8, Id),
    /// An entry of an array that one step has already read, and put in this variable.
    Loaded(u8, u32, [Id; 3]),
    Read(u32, [Id; 3]),
    Unary(Unary, Id),
    Binary(Binary, Id, Id),
    And(Id, Id),
    Or(Id, Id),
    If(Id, Id, Id),
}

/// An operation, with what is known of its value before any step is taken.
pub(super) struct Instruction {
    pub op: Op,
    pub is_float: bool,
    pub bounds: Bounds,
    /// A bit for each variable that the operation depends on.
    pub reads: u64,
    /// At most how many operations its evaluation takes on one step, with those of its operands.
    pub work: usize,
}

/// The operations of all the bound formulas, and the arrays that they read.
#[derive(Default)]
pub(crate) struct Code<'a> {
    pub(super) nodes: Vec<Instruction>,
    known: HashMap<Op, Id>,
    pub arrays: Vec<Array<'a>>,
}

impl Op {
    /// The operations that this one takes its operands from.
    pub fn operands(self) -> Vec<Id> {
        match self {
            Self::Int(_) | Self::Float(_) | Self::Variable(_) => Vec::new(),
            Self::Stored(_, a) | Self::Unary(_, a) => vec![a],
            Self::Binary(_, a, b) | Self::And(a, b) | Self::Or(a, b) => vec![a, b],
            Self::If(a, b, c) | Self::Read(_, [a, b, c]) | Self::Loaded(_, _, [a, b, c]) => {
                vec![a, b, c]
            }
        }
    }
}

impl<'a> Code<'a> {
    #[inline(always)]
    pub(super) fn node(&self, id: Id) -> &Instruction {
        &self.nodes[id.index()]
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = Id> {
        (0..self.nodes.len() as u32).map(Id)
    }

    pub fn is_float(&self, id: Id) -> bool {
        self.node(id).is_float
    }

    pub fn bounds(&self, id: Id) -> Bounds {
        self.node(id).bounds
    }

    /// A bit for each variable that the formula depends on.
    pub fn reads(&self, id: Id) -> u64 {
        self.node(id).reads
    }

    /// At most how many operations the formula takes.
    pub fn work(&self, id: Id) -> usize {
        self.node(id).work
    }

    /// The formula's value, if that is a constant.
    pub fn value(&self, id: Id) -> Option<Number> {
        match self.node(id).op {
            Op::Int(value) => Some(Number::Int(value)),
            Op::Float(bits) => Some(Number::Float(f64::from_bits(bits))),
            _ => None,
        }
    }

    /// Takes in an array, and gives its number.
    pub fn add(&mut self, array: Array<'a>) -> usize {
        self.arrays.push(array);
        self.arrays.len() - 1
    }

    fn push(&mut self, op: Op, is_float: bool, bounds: Bounds) -> Id {
        if let Some(&id) = self.known.get(&op) {
            return id;
        }
        let operands = op.operands();
        let operands = operands.iter().map(|&id| self.node(id));
        let (reads, work) = match op {
            Op::Variable(slot) | Op::Loaded(slot, ..) => (1 << slot, 1),
            Op::Stored(_, id) => (self.reads(id), 1),
            _ => operands.fold((0, 1_usize), |(reads, work), operand| {
                (reads | operand.reads, work.saturating_add(operand.work))
            }),
        };
        let bounds = if is_float { bounds } else { bounds.of_integers() };
        self.nodes.push(Instruction { op, is_float, bounds, reads, work });
        *self.known.entry(op).or_insert(Id(self.nodes.len() as u32 - 1))
    }

    /// Adds an operation, or its value if its operands are constants. A fault is left for the step
    /// that meets it.
    fn fold(&mut self, op: Op, is_float: bool, bounds: Bounds) -> Id {
        let id = self.push(op, is_float, bounds);
        if op.operands().into_iter().all(|operand| self.value(operand).is_some())
            && let Ok(value) = self.evaluate(id, &[Number::Int(0); SLOTS])
        {
            return self.constant(value);
        }
        id
    }

    pub fn constant(&mut self, value: impl Into<Number>) -> Id {
        let value = value.into();
        let op = match value {
            Number::Int(value) => Op::Int(value),
            Number::Float(value) => Op::Float(value.to_bits()),
        };
        self.push(op, value.is_float(), Bounds::point(value.to_f64()))
    }

    /// The variable in this `slot`, which must always be given the same type and bounds.
    pub fn variable(&mut self, slot: usize, is_float: bool, bounds: Bounds) -> Id {
        self.push(Op::Variable(slot as u8), is_float, bounds)
    }

    /// The value of `formula`, which a step will have put in this `slot`.
    pub fn stored(&mut self, slot: usize, formula: Id) -> Id {
        match self.value(formula) {
            Some(_) => formula,
            None => self.push(Op::Stored(slot as u8, formula), false, self.bounds(formula)),
        }
    }

    /// An entry of a grid, which a step will have checked, and put in this `slot`.
    pub fn loaded(&mut self, slot: usize, array: usize, [row, col]: [Id; 2]) -> Id {
        let (index, Array { is_float, bounds, .. }) =
            ([self.constant(0), row, col], &self.arrays[array]);
        self.push(Op::Loaded(slot as u8, array as u32, index), *is_float, *bounds)
    }

    /// An entry of an array. There must be one of the `indices` for each of its dimensions.
    pub fn read(&mut self, array: usize, indices: &[Id]) -> Id {
        let mut index = [self.constant(0); 3];
        for (place, &given) in index[3 - indices.len()..].iter_mut().zip(indices) {
            *place = self.whole(given);
        }
        let Array { is_float, bounds, .. } = self.arrays[array];
        self.fold(Op::Read(array as u32, index), is_float, bounds)
    }

    /// The formula as an integer. It is a fault if it comes to a fraction.
    pub fn whole(&mut self, id: Id) -> Id {
        if self.is_float(id) { self.unary(Unary::ToWhole, id) } else { id }
    }

    /// Converts the formula to a float if `is_wanted`, and otherwise leaves it as it is.
    pub fn float_if(&mut self, is_wanted: bool, id: Id) -> Id {
        if is_wanted && !self.is_float(id) { self.unary(Unary::ToFloat, id) } else { id }
    }

    pub fn unary(&mut self, operator: Unary, operand: Id) -> Id {
        let is_float = operator.gives_float(self.is_float(operand));
        self.fold(Op::Unary(operator, operand), is_float, self.bounds(operand).unary(operator))
    }

    pub fn binary(&mut self, operator: Binary, left: Id, right: Id) -> Id {
        let is_negative = |id| self.value(id).is_some_and(|value| value.to_f64() < 0.0);
        let left = self.float_if(operator == Binary::Power && is_negative(right), left);
        let is_float = operator.gives_float(self.is_float(left) || self.is_float(right));
        let [a, b] = [left, right].map(|id| self.value(id).map(Number::to_f64));
        match (operator, a, b) {
            (Binary::Add | Binary::Subtract, _, Some(0.0)) | (Binary::Multiply, _, Some(1.0)) => {
                self.float_if(is_float, left)
            }
            (Binary::Add, Some(0.0), _) | (Binary::Multiply, Some(1.0), _) => {
                self.float_if(is_float, right)
            }
            // A square has tighter bounds than a product, and is quicker than a power.
            (Binary::Power, _, Some(2.0)) => {
                let base = self.float_if(is_float, left);
                self.binary(Binary::Multiply, base, base)
            }
            _ => {
                let [a, b] = [left, right].map(|id| match operator {
                    Binary::Multiply if left == right => self.bounds(id).unary(Unary::Abs),
                    _ => self.bounds(id),
                });
                let bounds = match operator {
                    Binary::FloorDivide if !is_float => {
                        let exact = a.binary(operator, b);
                        Bounds::new(exact.low.max(-a.size()), exact.high.min(a.size()))
                    }
                    _ => a.binary(operator, b),
                };
                self.fold(Op::Binary(operator, left, right), is_float, bounds)
            }
        }
    }

    /// Brings two branches to one type. Gives them, whether they are floats, and bounds on both.
    fn branches(&mut self, branches: [Id; 2]) -> ([Id; 2], bool, Bounds) {
        let is_float = branches.iter().any(|&id| self.is_float(id));
        let [a, b] = branches.map(|id| self.float_if(is_float, id));
        ([a, b], is_float, self.bounds(a).hull(self.bounds(b)))
    }

    pub fn and(&mut self, left: Id, right: Id) -> Id {
        let ([left, right], is_float, bounds) = self.branches([left, right]);
        match self.value(left) {
            Some(value) if value.is_true() => right,
            Some(_) => left,
            None => self.push(Op::And(left, right), is_float, bounds),
        }
    }

    pub fn or(&mut self, left: Id, right: Id) -> Id {
        let ([left, right], is_float, bounds) = self.branches([left, right]);
        match self.value(left) {
            Some(value) if value.is_true() => left,
            Some(_) => right,
            None => self.push(Op::Or(left, right), is_float, bounds),
        }
    }

    /// `then if test else otherwise`
    pub fn select(&mut self, test: Id, then: Id, otherwise: Id) -> Id {
        let ([then, otherwise], is_float, bounds) = self.branches([then, otherwise]);
        match self.value(test) {
            Some(value) if value.is_true() => then,
            Some(_) => otherwise,
            None => self.push(Op::If(test, then, otherwise), is_float, bounds),
        }
    }

    /// Every operation that the `roots` depend on.
    pub(super) fn beneath(&self, roots: &[Id]) -> impl Iterator<Item = &Instruction> {
        let mut is_needed = vec![false; self.nodes.len()];
        roots.iter().for_each(|root| is_needed[root.index()] = true);
        // An operation comes after its operands.
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if is_needed[index] {
                node.op.operands().iter().for_each(|operand| is_needed[operand.index()] = true);
            }
        }
        self.nodes.iter().zip(is_needed).filter_map(|(node, is_needed)| is_needed.then_some(node))
    }

    /// The value of a formula on one step.
    #[inline(always)]
    pub fn evaluate(&self, id: Id, variables: &Variables) -> Result<Number, Fault> {
        // Half of all operations are leaves, and these take no call.
        match self.node(id).op {
            Op::Int(value) => Ok(Number::Int(value)),
            Op::Variable(slot) | Op::Stored(slot, _) | Op::Loaded(slot, ..) => {
                Ok(variables[usize::from(slot)])
            }
            _ => self.operate(id, variables),
        }
    }

    /// Like [`evaluate`](Self::evaluate), for a formula that gives an integer.
    #[inline(always)]
    pub fn integer(&self, id: Id, variables: &Variables) -> Result<i64, Fault> {
        match self.evaluate(id, variables)? {
            Number::Int(value) => Ok(value),
            Number::Float(_) => Err(Fault::NotWhole),
        }
    }

    fn operate(&self, id: Id, variables: &Variables) -> Result<Number, Fault> {
        match self.node(id).op {
            Op::Binary(operator, left, right) => {
                operator.apply(self.evaluate(left, variables)?, self.evaluate(right, variables)?)
            }
            Op::Unary(operator, operand) => operator.apply(self.evaluate(operand, variables)?),
            op @ (Op::And(left, right) | Op::Or(left, right)) => {
                let first = self.evaluate(left, variables)?;
                let is_settled = first.is_true() == matches!(op, Op::Or(..));
                if is_settled { Ok(first) } else { self.evaluate(right, variables) }
            }
            Op::If(test, then, otherwise) => {
                let holds = self.evaluate(test, variables)?.is_true();
                self.evaluate(if holds { then } else { otherwise }, variables)
            }
            Op::Read(array, indices) => {
                let mut index = [0; 3];
                for (place, id) in index.iter_mut().zip(indices) {
                    *place = self.integer(id, variables)?;
                }
                self.arrays[array as usize].get(index)
            }
            Op::Float(bits) => Ok(Number::Float(f64::from_bits(bits))),
            Op::Int(_) | Op::Variable(_) | Op::Stored(..) | Op::Loaded(..) => {
                self.evaluate(id, variables)
            }
        }
    }
}
