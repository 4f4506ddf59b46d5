//! Setters for structs of options.

/// Writes a method for each field that sets it and returns the struct, so that calls can be chained.
/// After `optional`, the field is an `Option`, and its setter takes the bare value too.
#[doc(hidden)]
#[macro_export]
macro_rules! setters {
    () => {};
    (optional $setter:ident($field:ident: $type:ty); $($rest:tt)*) => {
        $crate::setters! { $setter($field: impl Into<Option<$type>>); $($rest)* }
    };
    ($setter:ident($field:ident: $type:ty); $($rest:tt)*) => {
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $setter(mut self, $field: $type) -> Self {
            self.$field = $field.into();
            self
        }
        $crate::setters! { $($rest)* }
    };
}
