/* The pages of a dynamic atlas: their free space, their texels and their dirty rectangles. */
#include "dynamic/atlas.h"

#include <string.h>

da_status da_atlas_open_page(da_atlas *self, uint8_t *texels) {
    /* A closed page keeps its dirty rectangles, as a copy on the GPU may still hold old texels. */
    if (self->page_count == self->pages_made) {
        DA_TRY(da_reserve(&self->pages, &self->page_capacity, (size_t)self->pages_made + 1,
                          sizeof(da_atlas_page)));
        memset(&self->pages[self->pages_made++], 0, sizeof(da_atlas_page));
    }
    da_size size = self->options.page;
    self->pages[self->page_count++].image =
        (da_image){texels, (ptrdiff_t)size.w * 4, size.w, size.h};
    return DA_OK;
}

da_placer *da_new_space(const da_atlas *self) {
    da_atlas_options options = self->options;
    return da_placer_new(&da_maxrects_recent, options.page.w + options.padding,
                         options.page.h + options.padding);
}

da_status da_need_space(da_atlas *self, int32_t page, bool attainable) {
    da_placer **space = attainable ? &self->pages[page].attainable : &self->pages[page].free;
    if (*space) return DA_OK;
    *space = da_new_space(self);
    for (int32_t i = FIRST_SPRITE; self->pages[page].sprite_count && i < self->length; i++) {
        const da_resident *each = &self->sprites[i];
        if (each->id != DA_NO_ID && each->at.page == page && !(attainable && each->expendable))
            da_take_space(space, claim_of(self, each->at.rect));
    }
    return *space ? DA_OK : DA_NO_MEMORY;
}

const da_placer *da_atlas_free_space(da_atlas *self, int32_t page) {
    return da_need_space(self, page, false) == DA_OK ? self->pages[page].free : NULL;
}

void da_drop_space(da_placer **space) {
    da_placer_free(*space);
    *space = NULL;
}

void da_take_space(da_placer **space, da_rect claim) {
    if (*space && da_occupy(*space, claim) != DA_OK) da_drop_space(space);
}

void da_give_space(da_placer **space, da_rect claim) {
    if (*space && da_release(*space, claim) != DA_OK) da_drop_space(space);
}

static da_rect bounding(da_rect a, da_rect b) {
    int32_t x = DA_MIN(a.x, b.x), y = DA_MIN(a.y, b.y);
    return (da_rect){x, y, DA_MAX(a.x + a.w, b.x + b.w) - x, DA_MAX(a.y + a.h, b.y + b.h) - y};
}

static void mark_dirty(da_atlas_page *page, da_rect rect) {
    /* The latest is merged in if that adds nothing to upload: a neighbour, or what was replaced. */
    while (page->dirty_count > 0) {
        da_rect last = page->dirty[page->dirty_count - 1], both = bounding(last, rect);
        if (both.w * both.h > last.w * last.h + rect.w * rect.h) break;
        rect = both;
        page->dirty_count--;
    }
    if (page->dirty_count == DA_MAX_DIRTY)
        while (page->dirty_count > 0) rect = bounding(rect, page->dirty[--page->dirty_count]);
    page->dirty[page->dirty_count++] = rect;
}

void da_draw_sprite(da_atlas *self, da_location at, da_image image) {
    da_atlas_page *page = &self->pages[at.page];
    da_rect block = with_ring(self, at.rect);
    int32_t ring = self->options.extrude;
    da_blit(da_crop(page->image, at.rect), image, 0);
    da_extrude(da_crop(page->image, block), (da_rect){ring, ring, image.w, image.h});
    mark_dirty(page, block);
}

void da_erase_sprite(da_atlas *self, da_location at) {
    da_atlas_page *page = &self->pages[at.page];
    da_rect block = with_ring(self, at.rect);
    for (int32_t y = 0; y < block.h; y++)
        memset(da_texel(page->image, block.x, block.y + y), 0, (size_t)block.w * 4);
    mark_dirty(page, block);
}
