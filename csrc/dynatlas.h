/* dynatlas: rectangle packing, UV math and edge bleeding in C11, with no Python in it.
 *
 * Each header below is the manual of its folder. In all of them:
 *   - The origin is top left and y points down. Rotation is 90 degrees clockwise.
 *   - Images are RGBA8 with straight alpha.
 *   - Callers own every input and output buffer.
 *   - Failure is a da_status. Nothing prints or aborts.
 *   - Calls on different objects may run at the same time.
 *   - The same input gives the same bytes on any thread count and instruction set. */
#ifndef DYNATLAS_H
#define DYNATLAS_H

#include "analysis/analysis.h" /* classes of texels, duplicates, neighbours, dark rims */
#include "base/base.h"         /* statuses, rectangles, memory, the vector switch */
#include "batch/batch.h"       /* page sharing, vertex buffers, property textures, round avatars */
#include "dynamic/dynamic.h"   /* pages that change: the allocator and the dynamic atlas */
#include "pack/pack.h"         /* a whole set: orders, pages, page sizes, search */
#include "pixel/pixel.h"       /* trim, copy, extrude, alpha bleeding */
#include "place/place.h"       /* one page, one rectangle at a time */
#include "uv/uv.h"             /* UV math */

#endif
