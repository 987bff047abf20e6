//! Deserialises a save of any format version.

use super::{Name, Save, VERSION, version_1};
use alloc::format;
use alloc::vec::Vec;
use core::fmt::{self, Formatter};
use core::marker::PhantomData;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

const FIELDS: &[&str] = &["version", "sheet", "inputs", "objects", "modifiers", "pieces", "next_piece"];

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
enum Field {
    Version,
    Sheet,
    Inputs,
    Objects,
    Modifiers,
    Pieces,
    NextPiece,
    /// Version 1 listed the broken limits.
    Violations,
}

impl<'de, P: Deserialize<'de>> Deserialize<'de> for Save<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut save: Self = deserializer.deserialize_struct("Save", FIELDS, Reader(PhantomData))?;
        if save.version == 1 {
            version_1::upgrade(&mut save);
        }
        Ok(save)
    }
}

fn known<E: Error>(version: u32) -> Result<u32, E> {
    if (1..=VERSION).contains(&version) {
        return Ok(version);
    }
    Err(E::custom(format!("this save has format version {version}, but this release reads versions 1 to {VERSION}")))
}

struct Reader<P>(PhantomData<P>);

impl<'de, P: Deserialize<'de>> Visitor<'de> for Reader<P> {
    type Value = Save<P>;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a saved sheet")
    }

    /// Without names, only the version tells the shape of what follows it.
    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Save<P>, A::Error> {
        let version = known(next(&mut fields)?)?;
        let mut save = Save {
            version,
            sheet: next(&mut fields)?,
            inputs: next(&mut fields)?,
            objects: Vec::new(),
            modifiers: Vec::new(),
            pieces: Vec::new(),
            next_piece: 0,
        };
        if version == 1 {
            save.objects = next::<Vec<version_1::Object>, _>(&mut fields)?.into_iter().map(Into::into).collect();
            save.modifiers = next::<Vec<version_1::Modifier>, _>(&mut fields)?.into_iter().map(Into::into).collect();
            save.pieces = next::<Vec<version_1::Piece<P>>, _>(&mut fields)?.into_iter().map(Into::into).collect();
            let _violations: Vec<Name> = next(&mut fields)?;
        } else {
            save.objects = next(&mut fields)?;
            save.modifiers = next(&mut fields)?;
            save.pieces = next(&mut fields)?;
            save.next_piece = next(&mut fields)?;
        }
        Ok(save)
    }

    /// With names, the version may come last. What version 1 lacks then takes its default.
    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Save<P>, A::Error> {
        let mut version = None;
        let mut sheet = None;
        let mut inputs = None;
        let mut objects = None;
        let mut modifiers = None;
        let mut pieces = None;
        let mut next_piece = None;
        while let Some(field) = fields.next_key()? {
            let is_repeated = match field {
                Field::Version => version.replace(known(fields.next_value()?)?).is_some(),
                Field::Sheet => sheet.replace(fields.next_value()?).is_some(),
                Field::Inputs => inputs.replace(fields.next_value()?).is_some(),
                Field::Objects => objects.replace(fields.next_value()?).is_some(),
                Field::Modifiers => modifiers.replace(fields.next_value()?).is_some(),
                Field::Pieces => pieces.replace(fields.next_value()?).is_some(),
                Field::NextPiece => next_piece.replace(fields.next_value()?).is_some(),
                Field::Violations => fields.next_value::<Vec<Name>>().map(|_| false)?,
            };
            if is_repeated {
                return Err(Error::custom("this save has a field twice"));
            }
        }
        let version = required(version, "version")?;
        Ok(Save {
            version,
            sheet: required(sheet, "sheet")?,
            inputs: required(inputs, "inputs")?,
            objects: required(objects, "objects")?,
            modifiers: required(modifiers, "modifiers")?,
            pieces: required(pieces, "pieces")?,
            next_piece: required(next_piece.or((version == 1).then_some(0)), "next_piece")?,
        })
    }
}

fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(fields: &mut A) -> Result<T, A::Error> {
    fields.next_element()?.ok_or_else(|| Error::custom("this save ends too early"))
}

fn required<T, E: Error>(value: Option<T>, name: &'static str) -> Result<T, E> {
    value.ok_or_else(|| E::missing_field(name))
}
