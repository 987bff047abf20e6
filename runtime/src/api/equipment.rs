/// The methods of a sheet that has slots.
#[macro_export]
macro_rules! equipment_methods {
    ($values:ty, $slot:ty) => {
        /// Installs all `count` pieces of an item. Each takes the first of the item's slots that has room.
        ///
        /// # Errors
        /// With the reason why not all of them fit. The sheet is then unchanged.
        #[inline(always)]
        pub fn install<O: $crate::objects::Grantable<Scope: $crate::objects::ScopeOf<Self>>>(&mut self, item: O, count: u32) -> $crate::prelude::Result<(), $crate::Error> {
            let item = $crate::objects::known(item, self)?;
            self.state.install(item, $crate::prelude::None, count)
        }

        /// Installs all `count` pieces of an item in one slot.
        ///
        /// # Errors
        /// With the reason why not all of them fit. The sheet is then unchanged.
        #[inline(always)]
        pub fn install_in<O: $crate::objects::Grantable<Scope: $crate::objects::ScopeOf<Self>>>(&mut self, slot: $slot, item: O, count: u32) -> $crate::prelude::Result<(), $crate::Error> {
            let item = $crate::objects::known(item, self)?;
            self.state.install(item, $crate::prelude::Some(slot.number), count)
        }

        /// Installs as many pieces as slots and limits allow, up to `most`, and tells how many.
        ///
        /// # Errors
        /// With the reason why none fits.
        #[inline]
        pub fn install_up_to<O: $crate::objects::Grantable<Scope: $crate::objects::ScopeOf<Self>>>(&mut self, item: O, most: u32) -> $crate::prelude::Result<u32, $crate::Error> {
            let item = $crate::objects::known(item, self)?;
            self.state.install_up_to(item, $crate::prelude::None, most)
        }

        /// How many more pieces of an item [`Self::install`] would accept.
        #[inline]
        pub fn fits<O: $crate::objects::Grantable<Scope: $crate::objects::ScopeOf<Self>>>(&self, item: O) -> u32 {
            $crate::objects::known(item, self).and_then(|item| self.state.fits(item, $crate::prelude::None, u32::MAX)).unwrap_or(0)
        }

        /// Takes out up to `most` pieces of an item, from its last slot first, and tells how many came out.
        ///
        /// # Errors
        /// If a slot would shrink below its contents, a limit would break, or a rule faults.
        #[inline(always)]
        pub fn uninstall<O: $crate::objects::Grantable<Scope: $crate::objects::ScopeOf<Self>>>(&mut self, item: O, most: u32) -> $crate::prelude::Result<u32, $crate::Error> {
            let item = $crate::objects::known(item, self)?;
            self.state.uninstall(item, $crate::prelude::None, most)
        }

        /// Takes up to `most` pieces of an item out of one slot, and tells how many came out.
        ///
        /// # Errors
        /// As for [`Self::uninstall`], or if the item does not go in that slot.
        #[inline(always)]
        pub fn uninstall_from<O: $crate::objects::Grantable<Scope: $crate::objects::ScopeOf<Self>>>(&mut self, slot: $slot, item: O, most: u32) -> $crate::prelude::Result<u32, $crate::Error> {
            let item = $crate::objects::known(item, self)?;
            self.state.uninstall(item, $crate::prelude::Some(slot.number), most)
        }

        /// Installs one piece of an item, and hands back the items and pieces that had to make way for it.
        ///
        /// # Errors
        /// With the reason why it does not fit even so. The sheet is then unchanged.
        #[inline]
        pub fn swap<O: $crate::objects::Grantable<Scope: $crate::objects::ScopeOf<Self>>>(&mut self, item: O) -> $crate::prelude::Result<$crate::objects::Removed<$values>, $crate::Error> {
            let item = $crate::objects::known(item, self)?;
            self.state.swap(item, $crate::prelude::None)
        }

        /// [`Self::swap`] in one slot.
        ///
        /// # Errors
        /// With the reason why it does not fit even so. The sheet is then unchanged.
        #[inline]
        pub fn swap_in<O: $crate::objects::Grantable<Scope: $crate::objects::ScopeOf<Self>>>(&mut self, slot: $slot, item: O) -> $crate::prelude::Result<$crate::objects::Removed<$values>, $crate::Error> {
            let item = $crate::objects::known(item, self)?;
            self.state.swap(item, $crate::prelude::Some(slot.number))
        }

        /// How many pieces of an item are installed.
        #[inline]
        pub fn count<O: $crate::objects::ScopeOf<Self>>(&self, item: O) -> u32 {
            O::number(item, self).map_or(0, |item| self.state.count(item, $crate::prelude::None))
        }

        /// How many pieces of an item are in one slot.
        #[inline]
        pub fn count_in<O: $crate::objects::ScopeOf<Self>>(&self, slot: $slot, item: O) -> u32 {
            O::number(item, self).map_or(0, |item| self.state.count(item, $crate::prelude::Some(slot.number)))
        }

        /// How many positions a slot has.
        #[inline]
        pub fn slot_size(&self, slot: $slot) -> u32 {
            $crate::objects::Contents::slot_size(self.state.values(), slot.number) as u32
        }

        /// How many positions of a slot are free.
        #[inline]
        pub fn free_space(&self, slot: $slot) -> u32 {
            self.state.free_space(slot.number)
        }

        /// The items in a slot with their counts, and then the game's own pieces.
        #[inline]
        pub fn contents(&self, slot: $slot) -> impl ::core::iter::Iterator<Item = ($crate::objects::Object, u32)> + use<'_> {
            self.state.contents(slot.number)
        }

        $crate::with_alloc! {
            /// Installs copies of one of the game's own pieces in its default slot: as many as fit and as its
            /// hook accepts, up to `most`.
            ///
            /// # Errors
            /// With the reason why none was installed.
            #[inline]
            pub fn install_piece<P: $crate::objects::Piece<Slot = $slot>>(
                &mut self,
                piece: &P,
                most: u32,
            ) -> $crate::prelude::Result<$crate::objects::InstalledPiece<$slot>, $crate::Error> {
                self.state.install_piece(piece, $crate::prelude::None, most)
            }

            /// [`Self::install_piece`] in one slot.
            ///
            /// # Errors
            /// With the reason why none was installed.
            #[inline]
            pub fn install_piece_in<P: $crate::objects::Piece<Slot = $slot>>(
                &mut self,
                slot: $slot,
                piece: &P,
                most: u32,
            ) -> $crate::prelude::Result<$crate::objects::InstalledPiece<$slot>, $crate::Error> {
                self.state.install_piece(piece, $crate::prelude::Some(slot), most)
            }

            /// Takes out as many of a piece as its hook gives up, up to `most`. Gives the piece and their number.
            ///
            /// # Errors
            /// If it is not installed or not a `P`, or the sheet cannot do without it.
            #[inline]
            pub fn uninstall_piece<P: $crate::objects::Piece<Slot = $slot>>(
                &mut self,
                id: $crate::objects::PieceId,
                most: u32,
            ) -> $crate::prelude::Result<(P, u32), $crate::Error> {
                self.state.uninstall_piece(id, most)
            }

            /// Changes an installed piece, and with it its modifiers.
            ///
            /// # Errors
            /// If it is not installed or not a `P`, or the sheet refuses the result. The piece is then unchanged.
            #[inline]
            pub fn update_piece<P: $crate::objects::Piece<Slot = $slot>>(
                &mut self,
                id: $crate::objects::PieceId,
                change: impl ::core::ops::FnOnce(&mut P),
            ) -> $crate::prelude::Result<(), $crate::Error> {
                self.state.update_piece(id, change)
            }

            /// An installed piece, if it is a `P`.
            #[inline]
            pub fn piece<P: $crate::objects::Piece<Slot = $slot>>(&self, id: $crate::objects::PieceId) -> $crate::prelude::Option<&P> {
                self.state.piece(id)
            }

            /// All of the game's own pieces in the sheet, oldest first.
            #[inline]
            pub fn pieces(&self) -> impl ::core::iter::Iterator<Item = $crate::objects::InstalledPiece<$slot>> + use<'_> {
                self.state.pieces()
            }
        }
    };
}
