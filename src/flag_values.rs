//! The library's enums as values of flags. Only the crate that defines a type can implement clap's trait for it.

use crate::{Metric, Notation, tiles::solve::Heuristic};

macro_rules! flag_values {
    ($kind:ident: $($value:ident),*) => {
        impl clap::ValueEnum for $kind {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$value),*]
            }

            fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
                Some(self.name().into())
            }
        }
    };
}

flag_values!(Metric: SingleTile, MultiTile);
flag_values!(Notation: Tile, Blank);
flag_values!(Heuristic: Auto, Manhattan, LinearConflict, WalkingDistance, KorfFelner, ZeroAware, Inversions);
