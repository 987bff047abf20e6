/// The methods of a sheet that has scopes.
#[macro_export]
macro_rules! object_methods {
    ($values:ty) => {
        /// Grants an object. Granting it again adds a stack if it has `STACKS`, and restarts its `DURATION`.
        ///
        /// # Errors
        /// If its `REQUIRES` does not hold, a limit would break, or a rule faults. The sheet is then unchanged.
        #[inline]
        pub fn grant<O: $crate::objects::ScopeOf<Self>>(
            &mut self,
            object: O,
        ) -> $crate::prelude::Result<(), $crate::Error> {
            let object = $crate::objects::known(object, self)?;
            self.state.grant(object)
        }

        /// Takes back one grant of an object. It stays if something else grants it too.
        ///
        /// # Errors
        /// If a limit would break, or a rule faults. The sheet is then unchanged.
        #[inline]
        pub fn revoke<O: $crate::objects::ScopeOf<Self>>(
            &mut self,
            object: O,
        ) -> $crate::prelude::Result<(), $crate::Error> {
            let object = $crate::objects::known(object, self)?;
            self.state.revoke(object)
        }

        /// Whether an object is granted or installed.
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

        /// How many ticks an object has left, if its `DURATION` is running.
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

        /// Lets time pass, and tells what expired. No limit holds that back.
        ///
        /// # Errors
        /// If a rule faults once something has expired. No time has then passed.
        #[inline]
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
