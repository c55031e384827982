/* PNG decoding. A case is a sound file of any type, which is then damaged behind valid checksums,
 * so that the damage reaches the decoder. */
#include "harness.h"

#include "pixel/png.h"

enum { MOST_TEXELS = 1 << 14, ROOM = 1 << 15, MOST_DAMAGE = 600, PALETTE = 3, RGBA = 6 };

typedef struct {
    uint8_t bytes[ROOM];
    size_t size;
} buffer;

static void put(buffer *to, uint32_t value, int width) {
    while (width--) to->bytes[to->size++] = (uint8_t)(value >> 8 * width);
}

static void put_bytes(buffer *to, const void *bytes, size_t size) {
    memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
}

static void put_noise(buffer *to, size_t size) {
    while (size--) put(to, roll(256), 1);
}

static void damage(buffer *data) {
    int kind = take(0, 3);
    if (kind == 0) data->size = take(0, (int32_t)data->size);
    for (int edits = take(1, 3); kind != 1 && edits > 0 && data->size > 0; edits--) {
        int32_t at = take_scaled(0, (int32_t)data->size - 1);
        data->bytes[at] = (uint8_t)take(0, 255);
    }
    if (kind != 1) return;
    /* In the image data, this is a Deflate stream of the fuzzer's own. */
    data->size = DA_MIN(data->size, 2);
    for (int more = take(0, MOST_DAMAGE); more > 0; more--) put(data, take(0, 255), 1);
}

typedef struct {
    buffer file, data;
    bool may_damage, damaged;
} writer;

/* Frames what is in `data` as a chunk, and empties it. */
static void put_chunk(writer *self, const char *kind) {
    if (self->may_damage && one_in(4)) damage(&self->data), self->damaged = true;
    put(&self->file, (uint32_t)self->data.size, 4);
    size_t start = self->file.size;
    put_bytes(&self->file, kind, 4);
    put_bytes(&self->file, self->data.bytes, self->data.size);
    uint32_t crc = UINT32_MAX;
    for (size_t i = start; i < self->file.size; i++) {
        crc ^= self->file.bytes[i];
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
    }
    put(&self->file, ~crc, 4);
    self->data.size = 0;
}

static void put_rows(buffer *to, da_size size, int bits, bool interlaced, bool filtered) {
    /* The first column and row of each pass, and their steps. The last is a whole image. */
    static const int passes[8][4] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                     {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}, {0, 0, 1, 1}};
    for (int i = interlaced ? 0 : 7; i < (interlaced ? 7 : 8); i++) {
        int32_t columns = (size.w - passes[i][0] + passes[i][2] - 1) / passes[i][2];
        for (int32_t y = passes[i][1]; columns > 0 && y < size.h; y += passes[i][3]) {
            put(to, filtered ? roll(5) : 0, 1);
            put_noise(to, (columns * bits + 7) / 8);
        }
    }
}

/* A zlib stream of one stored block. */
static void put_stored(buffer *to, const buffer *rows) {
    uint32_t length = (uint32_t)((rows->size & 255) << 8 | rows->size >> 8), low = 1, high = 0;
    put(to, 0x780101, 3);
    put(to, length << 16 | (length ^ 0xFFFF), 4);
    put_bytes(to, rows->bytes, rows->size);
    for (size_t i = 0; i < rows->size; i++) {
        low = (low + rows->bytes[i]) % 65521;
        high = (high + low) % 65521;
    }
    put(to, high << 16 | low, 4);
}

static da_status decode(const buffer *file, da_image *image) {
    uint8_t *start = SCRATCH(uint8_t, DA_PNG_HEADROOM + file->size) + DA_PNG_HEADROOM;
    int64_t refused = da_faults.refused;
    da_status status =
        da_decode_png(memcpy(start, file->bytes, file->size), file->size, MOST_TEXELS, image);
    /* Lack of memory is not told apart: the slower reader takes such a file too. */
    return status == DA_CORRUPT && da_faults.refused > refused ? DA_NO_MEMORY : status;
}

void fuzz_png(void) {
    static const struct {
        int colour, channels, least_depth, most_depth; /* depths as powers of two */
    } types[] = {{RGBA, 4, 3, 4}, {0, 1, 0, 4}, {2, 3, 3, 4}, {PALETTE, 1, 0, 3}, {4, 2, 3, 4}};
    static bool prepared;
    if (!prepared) da_prepare_png(), prepared = true;
    int type = take(0, 4), colour = types[type].colour, channels = types[type].channels;
    int depth = 1 << take(types[type].least_depth, types[type].most_depth);
    bool interlaced = one_in(4), filtered = one_in(2);
    da_size size = take_size((da_size){48, 48});
    buffer *rows = SCRATCH(buffer, 1);
    put_rows(rows, size, depth * channels, interlaced, filtered);

    writer *self = SCRATCH(writer, 1);
    self->may_damage = !one_in(3);
    put_bytes(&self->file, "\x89PNG\r\n\x1A\n", 8);
    put(&self->data, size.w, 4);
    put(&self->data, size.h, 4);
    put(&self->data, depth << 8 | colour, 2);
    put(&self->data, interlaced, 3);
    put_chunk(self, "IHDR");
    int colours = colour == PALETTE ? take(1, 1 << depth) : 0;
    if (colours) put_noise(&self->data, 3 * colours), put_chunk(self, "PLTE");
    if (channels % 2 && one_in(2))
        put_noise(&self->data, colours ? take(1, colours) : 2 * channels), put_chunk(self, "tRNS");
    while (self->may_damage && self->file.size < 4096 && one_in(4)) {
        static const char *const strays[] = {"IHDR", "PLTE", "tRNS", "IDAT", "CgBI", "tEXt"};
        put_noise(&self->data, take_scaled(0, 800));
        put_chunk(self, strays[take(0, 5)]);
        self->damaged = true;
    }
    put_stored(&self->data, rows);
    put_chunk(self, "IDAT");
    put_chunk(self, "IEND");
    if (self->may_damage && one_in(8)) damage(&self->file), self->damaged = true;

    da_image image;
    da_status status;
    INSIST(status, decode(&self->file, &image));
    CHECK(status == DA_OK || (status == DA_CORRUPT && self->damaged));
    if (status != DA_OK) return;
    CHECK(area(whole(size_of(image))) <= MOST_TEXELS);
    CHECK(self->damaged || (image.w == size.w && image.h == size.h));
    if (!self->damaged && colour == RGBA && depth == 8 && !interlaced && !filtered)
        CHECK(same_image(image, (da_image){rows->bytes + 1, 1 + 4 * size.w, size.w, size.h}));
    note_image(image);
    da_free(image.texels);
}
