//! etagere and guillotiere behind a C interface that mirrors dynatlas' Allocator.

const NO_ROOM: i64 = -1;

macro_rules! export {
    ($peer:ident, $new:ident, $drop:ident, $allocate:ident, $free:ident, $replay:ident) => {
        #[no_mangle]
        pub extern "C" fn $new(width: i32, height: i32) -> Box<$peer::AtlasAllocator> {
            Box::new($peer::AtlasAllocator::new($peer::size2(width, height)))
        }

        #[no_mangle]
        pub extern "C" fn $drop(_page: Box<$peer::AtlasAllocator>) {}

        #[no_mangle]
        pub extern "C" fn $allocate(page: &mut $peer::AtlasAllocator, w: i32, h: i32) -> i64 {
            let slot = page.allocate($peer::size2(w, h));
            slot.map_or(NO_ROOM, |slot| slot.id.serialize().into())
        }

        #[no_mangle]
        pub extern "C" fn $free(page: &mut $peer::AtlasAllocator, id: i64) {
            page.deallocate($peer::AllocId::deserialize(id as u32));
        }

        /// # Safety
        /// `operations` and `ids` hold `count` elements each.
        #[no_mangle]
        pub unsafe extern "C" fn $replay(
            page: &mut $peer::AtlasAllocator,
            operations: *const [i32; 2],
            count: usize,
            ids: *mut i64,
        ) {
            let ids = std::slice::from_raw_parts_mut(ids, count);
            for (i, &[w, h]) in std::slice::from_raw_parts(operations, count)
                .iter()
                .enumerate()
            {
                ids[i] = if w > 0 {
                    $allocate(page, w, h)
                } else {
                    $free(page, ids[h as usize]);
                    NO_ROOM
                };
            }
        }
    };
}

export!(
    etagere,
    etagere_new,
    etagere_drop,
    etagere_allocate,
    etagere_free,
    etagere_replay
);
export!(
    guillotiere,
    guillotiere_new,
    guillotiere_drop,
    guillotiere_allocate,
    guillotiere_free,
    guillotiere_replay
);
