//! The queue of a breadth-first search, or the heap of Dijkstra's, in the three languages.

use super::Target::{Cpp, Java, Python};
use super::code::{Code, INT, Storage};
use super::term::{Term, Type};

/// The variable that holds the entries that a written search has yet to take.
pub(super) struct Waiting {
    pub name: String,
    /// Whether the item with the least first field comes out first, and not the oldest.
    pub is_heap: bool,
    /// The variables that an item is unpacked into.
    pub fields: Vec<(Storage, String)>,
}

impl Waiting {
    pub fn declare(&self, code: &mut Code) {
        let types: Vec<String> = self.fields.iter().map(|(kind, _)| code.spell(*kind)).collect();
        let (name, item) = (&self.name, format!("tuple<{}>", types.join(", ")));
        code.statement(&match (code.target, self.is_heap) {
            (Cpp, false) => format!("queue<{item}> {name}"),
            (Cpp, true) => format!("priority_queue<{item}, vector<{item}>, greater<>> {name}"),
            (Java, false) => format!("static Queue<long[]> {name} = new ArrayDeque<>()"),
            (Java, true) => format!("static Queue<long[]> {name} = new PriorityQueue<>((a, b) -> Long.compare(a[0], b[0]))"),
            (Python, false) => format!("{name} = deque()"),
            (Python, true) => format!("{name} = []"),
        });
    }

    pub fn clear(&self, code: &mut Code) {
        code.statement(&format!("{}{}", self.name, code.pick(" = {}", ".clear()", ".clear()")));
    }

    pub fn push(&self, code: &mut Code, fields: &str) {
        let name = &self.name;
        code.statement(&match code.target {
            Cpp => format!("{name}.emplace({fields})"),
            Java => format!("{name}.add(new long[] {{{fields}}})"),
            Python if self.is_heap => format!("heappush({name}, ({fields}))"),
            Python => format!("{name}.append(({fields}))"),
        });
    }

    pub fn has_more(&self, code: &Code) -> Term {
        let test = |text: String| code.target.atom(text, Type::Truth, (0, 1));
        match code.target {
            Python => test(self.name.clone()),
            _ => test(format!("{}.{}()", self.name, code.pick("empty", "isEmpty", ""))).not(),
        }
    }

    pub fn pop(&self, code: &mut Code) {
        let name = &self.name;
        let fields =
            self.fields.iter().map(|(_, name)| name.as_str()).collect::<Vec<_>>().join(", ");
        match code.target {
            Cpp => {
                code.statement(&format!(
                    "auto [{fields}] = {name}.{}()",
                    if self.is_heap { "top" } else { "front" }
                ));
                code.statement(&format!("{name}.pop()"));
            }
            Java => {
                code.statement(&format!("long[] item = {name}.poll()"));
                for (index, (kind, field)) in self.fields.iter().enumerate() {
                    code.declare(
                        *kind,
                        field,
                        format!("{}item[{index}]", if *kind == INT { "(int) " } else { "" }),
                    );
                }
            }
            Python if self.is_heap => code.assign(&fields, format!("heappop({name})")),
            Python => code.assign(&fields, format!("{name}.popleft()")),
        }
    }
}
