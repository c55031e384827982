/* The allocator: a table of slots over one placer. */
#include "dynamic/dynamic.h"

da_status da_allocator_init(da_allocator *self, const da_algorithm *algorithm, da_size size,
                            uint64_t first_serial) {
    *self = (da_allocator){.unused = -1, .serial = first_serial};
    self->placer = da_placer_new(algorithm, size.w, size.h);
    return self->placer ? DA_OK : DA_NO_MEMORY;
}

void da_allocator_destroy(da_allocator *self) {
    da_placer_free(self->placer);
    da_free(self->slots);
}

da_status da_allocator_clear(da_allocator *self) {
    DA_TRY(da_placer_clear(self->placer, self->placer->width, self->placer->height));
    self->length = self->count = 0;
    self->unused = -1;
    self->area = 0;
    return DA_OK;
}

/* An unused slot links to the next, or to -1, through an id that is negative either way. */
static da_id link_to(int32_t next) { return -2 - next; }
static int32_t next_unused(const da_slot *slot) { return (int32_t)(-2 - slot->id); }

static da_status add_unused_slot(da_allocator *self) {
    if (self->length == DA_MAX_IDS) return DA_NO_MEMORY;
    DA_TRY(da_reserve(&self->slots, &self->capacity, (size_t)self->length + 1, sizeof(da_slot)));
    self->unused = self->length++;
    self->slots[self->unused].id = link_to(-1);
    return DA_OK;
}

DA_INLINE da_status allocate(da_allocator *self, da_size size, const da_slot **out) {
    if (self->unused < 0) DA_TRY(add_unused_slot(self));
    da_slot *slot = &self->slots[self->unused];
    DA_TRY(da_place(self->placer, size.w, size.h, false, &slot->rect));
    int32_t next = next_unused(slot);
    slot->id = da_make_id(self->serial++, self->unused);
    self->unused = next;
    self->count++;
    self->area += (int64_t)size.w * size.h;
    *out = slot;
    return DA_OK;
}

da_status da_allocate(da_allocator *self, da_size size, const da_slot **out) {
    return allocate(self, size, out);
}

const da_slot *da_find_slot(const da_allocator *self, da_id id) {
    int32_t index = da_index_of(id);
    return id >= 0 && index < self->length && self->slots[index].id == id ? &self->slots[index]
                                                                          : NULL;
}

DA_INLINE da_status deallocate(da_allocator *self, da_id id) {
    da_slot *slot = &self->slots[da_index_of(id)];
    DA_TRY(da_release(self->placer, slot->rect));
    self->count--;
    self->area -= (int64_t)slot->rect.w * slot->rect.h;
    slot->id = link_to(self->unused);
    self->unused = da_index_of(id);
    return DA_OK;
}

da_status da_deallocate(da_allocator *self, da_id id) {
    return da_find_slot(self, id) ? deallocate(self, id) : DA_STALE;
}

da_status da_deallocate_many(da_allocator *self, const da_id *ids, size_t count, size_t *culprit) {
    /* Each id is struck out while the list is checked, so that a repeat shows as stale. */
    size_t checked = 0;
    for (; checked < count; checked++) {
        if (ids[checked] == DA_NO_ID) continue;
        if (!da_find_slot(self, ids[checked])) break;
        self->slots[da_index_of(ids[checked])].id = DA_NO_ID;
    }
    for (size_t i = 0; i < checked; i++)
        if (ids[i] != DA_NO_ID) self->slots[da_index_of(ids[i])].id = ids[i];
    *culprit = checked;
    if (checked < count) return DA_STALE;
    for (size_t i = 0; i < count; i++)
        if (ids[i] != DA_NO_ID) DA_TRY(da_deallocate(self, ids[i]));
    return DA_OK;
}

/* Returns the first operation that is invalid, or `count`. `held` is scratch. */
static size_t first_invalid(const int32_t *rows, size_t count, da_id *held) {
    for (size_t i = 0; i < count; i++) {
        da_size each = {rows[2 * i], rows[2 * i + 1]};
        held[i] = each.w > 0 && each.h > 0;
        if (held[i]) continue;
        if (each.w != 0 || (size_t)each.h >= i || !held[each.h]) return i;
        held[each.h] = false;
    }
    return count;
}

da_status da_replay(da_allocator *self, int32_t *rows, size_t count, da_id *ids, size_t *culprit) {
    static const da_slot nothing = {DA_NO_ID, {-1, -1, 0, 0}};
    *culprit = first_invalid(rows, count, ids);
    if (*culprit < count) return DA_INVALID;
    for (size_t i = 0; i < count; i++) {
        da_size each = {rows[2 * i], rows[2 * i + 1]};
        const da_slot *slot = &nothing;
        da_status status = DA_OK;
        if (each.w > 0)
            status = allocate(self, each, &slot);
        else if (ids[each.h] != DA_NO_ID)
            status = deallocate(self, ids[each.h]);
        if (status == DA_NO_MEMORY) {
            while (i--) da_deallocate(self, ids[i]);
            return status;
        }
        ids[i] = slot->id;
        rows[2 * i] = slot->rect.x;
        rows[2 * i + 1] = slot->rect.y;
    }
    return DA_OK;
}
