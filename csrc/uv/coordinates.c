/* Quads, nine-slice grids, point mapping and meshes. */
#include <float.h>
#include <math.h>

#include "uv/uv.h"

enum { LEFT, TOP, RIGHT, BOTTOM };

typedef struct {
    float x, y, w, h;
    float page_w, page_h;
    int turns;
} place;

DA_INLINE void to_floats(const da_places *places, size_t first, size_t count, float *rects) {
    const void *from = DA_ROW(char, places->rects, first);
    if (places->rect_type == DA_INT32)
        for (size_t k = 0; k < 4 * count; k++) rects[k] = (float)((const int32_t *)from)[k];
    else if (places->rect_type == DA_INT64)
        for (size_t k = 0; k < 4 * count; k++) rects[k] = (float)((const int64_t *)from)[k];
    else if (places->rect_type == DA_FLOAT32)
        for (size_t k = 0; k < 4 * count; k++) rects[k] = ((const float *)from)[k];
    else
        for (size_t k = 0; k < 4 * count; k++) rects[k] = (float)((const double *)from)[k];
}

DA_INLINE bool read_place(const da_places *places, size_t i, place *p) {
    float rect[4];
    to_floats(places, i, 1, rect);
    const float *page = DA_ROW(float, places->page_sizes, i);
    int turns = *DA_ROW(uint8_t, places->turns, i) & 3;
    *p = (place){rect[0], rect[1], rect[2], rect[3], page[0], page[1], turns};
    return p->w >= 0 && p->h >= 0 && fabsf(p->x) <= FLT_MAX && fabsf(p->y) <= FLT_MAX &&
           p->w <= FLT_MAX && p->h <= FLT_MAX;
}

/* The edges that give u and v of each corner, by [lies on its side][flip y][flip x]. A table keeps
 * mixed rotations and flips free of branches. */
#define UPRIGHT(l, t, r, b)                                                                        \
    { l, b, r, b, l, t, r, t }
#define TURNED(l, t, r, b)                                                                         \
    { l, t, l, b, r, t, r, b }
#define FLIPS(corners)                                                                             \
    {                                                                                              \
        {corners(LEFT, TOP, RIGHT, BOTTOM), corners(RIGHT, TOP, LEFT, BOTTOM)},                    \
            {corners(LEFT, BOTTOM, RIGHT, TOP), corners(RIGHT, BOTTOM, LEFT, TOP)},                \
    }
static const uint8_t corner_edges[2][2][2][8] = {FLIPS(UPRIGHT), FLIPS(TURNED)};

/* Rectangles are taken a block at a time, in passes that are simple enough to be vectorized. */
enum { BLOCK = 128 };

/* Reads rectangles as floats, and returns how many come before the first bad one. */
static size_t read_block(const da_places *places, size_t first, size_t count, float *rects) {
    to_floats(places, first, count, rects);
    static const float least[4] = {-FLT_MAX, -FLT_MAX, 0, 0};
    int good[4] = {1, 1, 1, 1};
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 4; k++)
            good[k] &= (rects[4 * i + k] >= least[k]) & (rects[4 * i + k] <= FLT_MAX);
    if (good[0] & good[1] & good[2] & good[3]) return count;
    size_t sound = 0;
    for (place p; sound < count && read_place(places, first + sound, &p);) sound++;
    return sound;
}

/* Turns rectangles into the UVs of their left, top, right and bottom edges. */
DA_INLINE void to_edges(float *restrict rects, size_t count, const float *restrict pages,
                        size_t page_step, float inset, bool v_up) {
    for (size_t i = 0; i < 2 * count; i += 2)
        for (int k = 0; k < 2; k++) {
            float start = rects[2 * i + k], length = rects[2 * i + 2 + k];
            float page = pages[i / 2 * page_step + k], in = DA_MIN(inset, length / 2);
            float base = k && v_up ? page : 0, sign = k && v_up ? -1 : 1;
            rects[2 * i + k] = (base + sign * (start + in)) / page;
            rects[2 * i + 2 + k] = (base + sign * (start + length - in)) / page;
        }
}

static const uint8_t *corner_order(const da_places *places, da_column flip_x, da_column flip_y,
                                   size_t i) {
    int turns = *DA_ROW(uint8_t, places->turns, i);
    int half_turn = turns >> 1 & 1; /* the same as both flips */
    int x = (*DA_ROW(uint8_t, flip_x, i) != 0) ^ half_turn;
    int y = (*DA_ROW(uint8_t, flip_y, i) != 0) ^ half_turn;
    return corner_edges[turns & 1][y][x];
}

DA_INLINE void write_corners(const float *restrict edges, const uint8_t *order,
                             float *restrict uvs) {
    for (int k = 0; k < 8; k++) uvs[k] = edges[order[k]];
}

size_t da_uv_quads(const da_places *places, da_column flip_x, da_column flip_y, float inset,
                   float *uvs) {
    const uint8_t *upright = corner_edges[0][0][0];
    bool plain = !places->turns.step && !flip_x.step && !flip_y.step &&
                 corner_order(places, flip_x, flip_y, 0) == upright;
    size_t block = places->rects.step ? BLOCK : 1;
    float edges[4 * BLOCK] = {0};
    for (size_t first = 0; first < places->count; first += block) {
        float *out = uvs + 8 * first;
        size_t count = DA_MIN(block, places->count - first);
        size_t sound = read_block(places, first, count, edges);
        if (sound < count) return first + sound;
        const float *pages = DA_ROW(float, places->page_sizes, first);
        if (places->page_sizes.step)
            to_edges(edges, count, pages, places->page_sizes.step / sizeof(float), inset,
                     places->v_up);
        else
            to_edges(edges, count, pages, 0, inset, places->v_up);
        for (size_t i = 0; plain && i < count; i++)
            write_corners(edges + 4 * i, upright, out + 8 * i);
        for (size_t i = 0; !plain && i < count; i++)
            write_corners(edges + 4 * i, corner_order(places, flip_x, flip_y, first + i),
                          out + 8 * i);
    }
    return places->count;
}

/* The map from texels of the upright, trimmed sprite to texels of the page: a turn and a shift. */
typedef struct {
    double x, y;     /* where the sprite's top left corner lies */
    double cos, sin; /* of the turn */
    double w, h;     /* the sprite's size, upright */
    double page_w, page_h;
    bool v_up;
} basis;

DA_INLINE bool read_basis(const da_places *places, size_t i, basis *b) {
    static const struct {
        double x, y, cos, sin;
    } turns[4] = {{0, 0, 1, 0}, {1, 0, 0, 1}, {1, 1, -1, 0}, {0, 1, 0, -1}};
    place p;
    bool valid = read_place(places, i, &p);
    const double sides[2] = {p.w, p.h};
    *b = (basis){
        .x = p.x + turns[p.turns].x * p.w,
        .y = p.y + turns[p.turns].y * p.h,
        .cos = turns[p.turns].cos,
        .sin = turns[p.turns].sin,
        .w = sides[p.turns & 1],
        .h = sides[~p.turns & 1],
        .page_w = p.page_w,
        .page_h = p.page_h,
        .v_up = places->v_up,
    };
    return valid;
}

DA_INLINE void write_uv(const basis *b, double x, double y, float uv[2]) {
    double page_x = b->x + b->cos * x - b->sin * y, page_y = b->y + b->sin * x + b->cos * y;
    uv[0] = (float)page_x / (float)b->page_w;
    uv[1] = (float)(b->v_up ? b->page_h - page_y : page_y) / (float)b->page_h;
}

size_t da_uv_nine_slice(const da_places *places, da_column borders, float inset, float *uvs) {
    for (size_t i = 0; i < places->count; i++) {
        basis b;
        if (!read_basis(places, i, &b)) return i;
        const float *border = DA_ROW(float, borders, i);
        double dx = DA_MIN(inset, b.w / 2), dy = DA_MIN(inset, b.h / 2);
        /* A border thinner than the inset moves with the edge, so that no cell turns inside out. */
        const double xs[4] = {dx, DA_MAX(border[LEFT], dx), b.w - DA_MAX(border[RIGHT], dx),
                              b.w - dx};
        const double ys[4] = {b.h - dy, b.h - DA_MAX(border[BOTTOM], dy), DA_MAX(border[TOP], dy),
                              dy};
        /* A row shares one coordinate and a column the other, so the diagonal has them all. */
        float diagonal[4][2];
        for (int k = 0; k < 4; k++) write_uv(&b, xs[k], ys[k], diagonal[k]);
        bool turned = b.cos == 0;
        for (int row = 0; row < 4; row++)
            for (int column = 0; column < 4; column++) {
                *uvs++ = turned ? diagonal[row][0] : diagonal[column][0];
                *uvs++ = turned ? diagonal[column][1] : diagonal[row][1];
            }
    }
    return places->count;
}

DA_INLINE void map_point(const basis *b, const float trim[4], const double point[2], bool to_page,
                         float mapped[2]) {
    double down = b->v_up ? 1 - point[1] : point[1];
    if (to_page) {
        write_uv(b, point[0] * trim[2] - trim[0], down * trim[3] - trim[1], mapped);
        return;
    }
    double dx = point[0] * b->page_w - b->x, dy = down * b->page_h - b->y;
    double t = (b->cos * dy - b->sin * dx + trim[1]) / trim[3];
    mapped[0] = (float)((b->cos * dx + b->sin * dy + trim[0]) / trim[2]);
    mapped[1] = (float)(b->v_up ? 1 - t : t);
}

size_t da_uv_map(const da_places *places, da_column trims, da_column points, bool to_page,
                 float *mapped) {
    bool one_place = !places->rects.step && !places->page_sizes.step && !places->turns.step;
    basis b = {0};
    for (size_t i = 0; i < places->count; i++) {
        if ((i == 0 || !one_place) && !read_basis(places, i, &b)) return i;
        map_point(&b, DA_ROW(float, trims, i), DA_ROW(double, points, i), to_page, mapped + 2 * i);
    }
    return places->count;
}

size_t da_uv_mesh(const da_places *places, da_column trims, const da_poses *poses, float *vertices,
                  uint32_t *indices) {
    static const uint32_t triangles[6] = {0, 1, 2, 1, 3, 2};
    double angle = 0, cosine = 1, sine = 0;
    for (size_t i = 0; i < places->count; i++) {
        basis b;
        if (!read_basis(places, i, &b)) return i;
        const float *trim = DA_ROW(float, trims, i), *at = DA_ROW(float, poses->positions, i);
        const float *pivot = DA_ROW(float, poses->pivots, i);
        const float *scale = DA_ROW(float, poses->scales, i);
        if (*DA_ROW(float, poses->angles, i) != angle) {
            angle = *DA_ROW(float, poses->angles, i);
            cosine = cos(angle), sine = sin(angle);
        }
        double fringe = poses->fringe;
        const double xs[2] = {DA_MAX(-fringe, -trim[0]), DA_MIN(b.w + fringe, trim[2] - trim[0])};
        const double ys[2] = {DA_MIN(b.h + fringe, trim[3] - trim[1]), DA_MAX(-fringe, -trim[1])};
        double shift_x = trim[0] - (double)pivot[0] * trim[2];
        double shift_y = trim[1] - (double)pivot[1] * trim[3];
        for (int corner = 0; corner < 4; corner++, vertices += 4) {
            double x = xs[corner & 1], y = ys[corner >> 1];
            double dx = (x + shift_x) * scale[0];
            double dy = (y + shift_y) * (b.v_up ? -scale[1] : scale[1]);
            vertices[0] = (float)(at[0] + cosine * dx - sine * dy);
            vertices[1] = (float)(at[1] + sine * dx + cosine * dy);
            write_uv(&b, x, y, vertices + 2);
        }
        for (int k = 0; k < 6; k++) *indices++ = (uint32_t)(4 * i) + triangles[k];
    }
    return places->count;
}
