/// The methods of a sheet that has scopes.
#[macro_export]
macro_rules! object_methods {
    ($values:ty) => {
        /// Grants an object, or an effect of one. Its `STACKING` says what a further grant does.
        ///
        /// # Errors
        /// If its `REQUIRES` does not hold, the sheet is immune, a limit would break, or a rule faults. The sheet is then unchanged.
        #[inline]
        pub fn grant<O: $crate::objects::Grantable<Scope: $crate::objects::ScopeOf<Self>>>(
            &mut self,
            object: O,
        ) -> $crate::prelude::Result<(), $crate::Error> {
            let object = $crate::objects::known(object, self)?;
            self.state.grant(object)
        }

        /// Takes back one stack or separate effect: of those with the values that are given, that with least time left.
        /// The object stays if something else grants it too.
        ///
        /// # Errors
        /// If a limit would break, or a rule faults. The sheet is then unchanged.
        #[inline]
        pub fn revoke<O: $crate::objects::Grantable<Scope: $crate::objects::ScopeOf<Self>>>(
            &mut self,
            object: O,
        ) -> $crate::prelude::Result<(), $crate::Error> {
            let object = $crate::objects::known(object, self)?;
            self.state.revoke(object)
        }

        /// Whether an object acts: it is granted or installed, and nothing holds it back.
        #[inline]
        pub fn has<O: $crate::objects::ScopeOf<Self>>(&self, object: O) -> bool {
            O::number(object, self)
                .is_some_and(|object| $crate::objects::Contents::view(self.state.values()).has(object))
        }

        /// How many stacks or pieces of an object the sheet has.
        #[inline]
        pub fn stacks<O: $crate::objects::ScopeOf<Self>>(&self, object: O) -> u32 {
            O::number(object, self)
                .map_or(0, |object| $crate::objects::Contents::view(self.state.values()).stacks(object))
        }

        /// How many ticks an object has left, if it has a timer. Of separate effects, it is the longest.
        #[inline]
        pub fn ticks_left<O: $crate::objects::ScopeOf<Self>>(&self, object: O) -> $crate::prelude::Option<u32> {
            $crate::objects::Contents::view(self.state.values()).ticks_left(O::number(object, self)?)
        }

        /// The granted objects of one scope, in the order they were declared.
        #[inline]
        pub fn granted<O: $crate::objects::ScopeOf<Self>>(&self) -> impl ::core::iter::Iterator<Item = O> + use<'_, O> {
            ::core::iter::Iterator::map(
                $crate::objects::Contents::view(self.state.values()).active_in(O::objects(self)),
                |number| O::from_number(number, self),
            )
        }

        /// The local variables of an object, if it is granted.
        #[inline]
        pub fn of<O: $crate::objects::ScopeOf<Self>>(&self, object: O) -> $crate::prelude::Option<O::Locals<'_>> {
            if Self::has(self, object) { $crate::prelude::Some(O::locals(object, self)) } else { $crate::prelude::None }
        }

        $crate::time_methods!($values);
    };
}

/// The methods of a sheet that has scopes or pools.
#[macro_export]
macro_rules! time_methods {
    ($values:ty) => {
        /// Lets time pass, and tells what expired. Pools gain their `REGEN`. No limit holds that back.
        ///
        /// # Errors
        /// If a rule faults on the way. No time has then passed.
        #[inline(always)]
        pub fn tick(
            &mut self,
            ticks: u32,
        ) -> $crate::prelude::Result<$crate::objects::Removed<$values>, $crate::Error> {
            self.state.tick(ticks)
        }
    };
}

/// The methods of a sheet that has limits or slots.
#[macro_export]
macro_rules! limit_methods {
    () => {
        /// The limits and slots that expiry, a lenient load or a reload has left exceeded.
        #[inline]
        pub fn violations(&self) -> impl ::core::iter::Iterator<Item = $crate::Error> + use<'_> {
            self.state.violations()
        }
    };
}

/// The methods of a sheet that has `OPEN` stats.
#[macro_export]
macro_rules! open_methods {
    () => {
        $crate::with_alloc! {
            /// Adds a modifier to a stat marked `OPEN:YES`, under the name `source`.
            ///
            /// # Errors
            /// If the stat is not open, a limit would break, or a rule faults. The sheet is then unchanged.
            #[inline]
            pub fn add_modifier(
                &mut self,
                source: impl ::core::convert::Into<$crate::Text>,
                modifier: $crate::objects::Modifier,
            ) -> $crate::prelude::Result<(), $crate::Error> {
                self.state.add_modifier(::core::convert::Into::into(source), &modifier)
            }

            /// Removes all modifiers that were added under the name `source`, and tells how many there were.
            ///
            /// # Errors
            /// If a limit would break, or a rule faults. The sheet is then unchanged.
            #[inline]
            pub fn remove_modifiers(&mut self, source: &str) -> $crate::prelude::Result<u32, $crate::Error> {
                self.state.remove_modifiers(source)
            }
        }
    };
}
