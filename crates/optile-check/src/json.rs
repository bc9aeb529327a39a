//! JSON that has one reading. Parsers differ on which of two equal keys counts, so a file with both could show a
//! reader one claim and the checker another.

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use std::{collections::HashSet, fmt};

/// Parses a certificate.
///
/// # Errors
/// If the text is not JSON, or an object has a key twice.
pub fn parse(text: &str) -> Result<Value, String> {
    let value = serde_json::from_str(text).map_err(|cause| format!("it is not whole JSON: {cause}"))?;
    serde_json::from_str::<UniqueKeys>(text).map_err(|cause| cause.to_string())?;
    Ok(value)
}

/// A sentence for each field of `file` that `read`, the part that the checker understood, lacks.
pub(crate) fn unread_fields(file: &Value, read: &Value) -> Vec<String> {
    let mut sentences: Vec<String> = match file {
        Value::Array(items) => items.iter().zip(0..).flat_map(|(item, at)| unread_fields(item, &read[at])).collect(),
        Value::Object(fields) => (fields.iter())
            .flat_map(|(key, field)| match read.get(key) {
                Some(known) => unread_fields(field, known),
                None => vec![format!("The field {key:?} is true. The checker does not know it.")],
            })
            .collect(),
        _ => Vec::new(),
    };
    sentences.dedup();
    sentences
}

/// Any value in which no object has a key twice.
struct UniqueKeys;

impl<'de> Deserialize<'de> for UniqueKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(UniqueKeys)
    }
}

macro_rules! accept {
    ($($method:ident: $kind:ty),*) => {$(
        fn $method<E>(self, _: $kind) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for UniqueKeys {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    accept!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self, A::Error> {
        let mut seen = HashSet::new();
        while let Some((key, Self)) = fields.next_entry::<String, Self>()? {
            if let Some(key) = seen.replace(key) {
                return Err(de::Error::custom(format!("the key {key:?} is a duplicate")));
            }
        }
        Ok(self)
    }
}
