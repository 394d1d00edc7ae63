//! Rules in any format that serde has, as a map from each stated key to its value.

use std::fmt;

use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::keys::{Given, KEYS, NoFiles, Shape};
use crate::names::unknown;
use crate::{Error, Number, Rules};

impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stated = KEYS.iter().filter_map(|key| Some((key.name, (key.get)(&self.stated.0)?)));
        serializer.collect_map(stated.collect::<Vec<_>>())
    }
}

impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Shape::Table(entries) = Given::deserialize(deserializer)?.shape else {
            return Err(de::Error::custom("rules are a map from keys to values"));
        };
        let mut rules = Self::builder();
        for (name, given) in &entries {
            let Some(key) = KEYS.iter().find(|key| key.name == name) else {
                let names: Vec<_> = KEYS.iter().map(|key| key.name).collect();
                return Err(de::Error::custom(Error::rules(unknown("key", name, &names))));
            };
            (key.set)(&mut rules, given, &NoFiles).map_err(|misfit| {
                de::Error::custom(format_args!("`{name}`: {}", Error::from(misfit)))
            })?;
        }
        rules.build().map_err(de::Error::custom)
    }
}

impl Serialize for Given {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.shape {
            Shape::Flag(on) => on.serialize(serializer),
            Shape::Number(number) if number.to_f64().is_finite() => number.serialize(serializer),
            Shape::Text(text) => text.serialize(serializer),
            Shape::List(items) => items.serialize(serializer),
            Shape::Table(entries) => {
                serializer.collect_map(entries.iter().map(|(key, it)| (key, it)))
            }
            // JSON has no NaN and no infinity, but every key that takes them reads them as text.
            Shape::Number(_) | Shape::Other => serializer.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Given {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyShape).map(Self::from)
    }
}

struct AnyShape;

impl<'de> Visitor<'de> for AnyShape {
    type Value = Shape;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a flag, a number, a string, a list or a map")
    }

    fn visit_bool<E>(self, on: bool) -> Result<Shape, E> {
        Ok(Shape::Flag(on))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Shape, E> {
        Ok(Shape::Number(number.into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Shape, E> {
        Ok(Shape::Number(number.try_into().map_or(Number::Float(number as f64), Number::Int)))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Shape, E> {
        Ok(Shape::Number(number.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Shape, E> {
        Ok(Shape::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Shape, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Shape::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Shape, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(Shape::Table)
    }
}

#[cfg(test)]
mod tests {
    use crate::tests::cases::any_rules;
    use crate::tests::for_seeds;
    use crate::{Grid, Rules, Solver};

    #[test]
    fn rules_and_answers_read_back_from_json() {
        for_seeds(100, |rng| {
            let rules = any_rules(rng, (4, 6));
            let text = serde_json::to_string(&rules).unwrap();
            assert_eq!(serde_json::from_str::<Rules>(&text).unwrap(), rules, "{text}");
        });
        let solution = Solver::new(&Rules::default()).solve(Grid::from_rows(&[[7]])).unwrap();
        let text = serde_json::to_string(solution.best()).unwrap();
        assert_eq!(text, r#"{"goal":"min","score":7,"path":[[0,0]]}"#);
        assert_eq!(&serde_json::from_str::<crate::Best>(&text).unwrap(), solution.best());
    }
}
