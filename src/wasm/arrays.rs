//! Typed arrays as the fields of results. Each has the name of its JavaScript class, which is then
//! its type in TypeScript. The numbers are copied out of wasm memory.

use serde::{Serialize, Serializer};

macro_rules! typed_arrays {
    ($($name:ident of $number:ty,)+) => {$(
        pub struct $name(js_sys::$name);

        impl $name {
            pub fn of(values: &[$number]) -> Self {
                Self(values.into())
            }
        }

        impl FromIterator<$number> for $name {
            fn from_iter<I: IntoIterator<Item = $number>>(values: I) -> Self {
                Self::of(&Vec::from_iter(values))
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serde_wasm_bindgen::preserve::serialize(&self.0, serializer)
            }
        }
    )+};
}

typed_arrays! {
    Uint8Array of u8,
    Uint32Array of u32,
    Float32Array of f32,
}
