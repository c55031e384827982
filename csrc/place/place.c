/* The list of algorithms, and the life of a placer. */
#include "place/place.h"

#include <string.h>

const da_algorithm *const da_algorithms[] = {
    &da_maxrects_bl, &da_maxrects_bssf, &da_maxrects_blsf, &da_maxrects_baf, &da_maxrects_cp,
    &da_skyline,     &da_guillotine,    &da_shelf,         &da_cocos_rows,   NULL,
};

const da_algorithm *da_find_algorithm(const char *name) {
    const da_algorithm *const *each = da_algorithms;
    while (*each && strcmp((*each)->name, name) != 0) each++;
    return *each;
}

da_placer *da_placer_new(const da_algorithm *algorithm, int32_t width, int32_t height) {
    da_placer *placer = da_alloc_zeroed(1, algorithm->state_size);
    if (!placer) return NULL;
    placer->algorithm = algorithm;
    if (da_placer_clear(placer, width, height) == DA_OK) return placer;
    da_placer_free(placer);
    return NULL;
}

da_status da_placer_clear(da_placer *placer, int32_t width, int32_t height) {
    placer->width = width;
    placer->height = height;
    placer->smallest = (da_size){1, 1};
    return placer->algorithm->clear(placer);
}

void da_placer_free(da_placer *placer) {
    if (placer && placer->algorithm->destroy) placer->algorithm->destroy(placer);
    da_free(placer);
}
