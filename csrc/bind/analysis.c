/* Bindings for csrc/analysis. A page is an RGBA array, or (width, height) if it has no pixels. */
#include "bind/bind.h"

/* Keeps sums of sides within 32 bits. */
enum { LONGEST = 1 << 28, LAST_LEVEL = 15 };

/* An "O&" converter to a da_image. */
static int page_of(PyObject *object, void *page) {
    PyArrayObject *array = NULL;
    Py_ssize_t w = 0, h = 0;
    if (PyTuple_Check(object) ? !PyArg_ParseTuple(object, "nn", &w, &h)
                              : !rgba_image(object, &array))
        return 0;
    if (array) w = PyArray_DIM(array, 1), h = PyArray_DIM(array, 0);
    if (w < 1 || h < 1 || w > LONGEST || h > LONGEST) {
        PyErr_Format(PyExc_ValueError, "a page cannot be %zdx%zd", w, h);
        return 0;
    }
    *(da_image *)page = (da_image){array ? PyArray_DATA(array) : NULL,
                                   array ? PyArray_STRIDE(array, 0) : 0, (int32_t)w, (int32_t)h};
    return 1;
}

static int page_with_pixels(PyObject *object, void *page) {
    PyArrayObject *array;
    return rgba_image(object, &array) && page_of(object, page);
}

static bool lies_within(da_rect rect, da_rect outer) {
    return rect.w > 0 && rect.h > 0 && rect.x >= outer.x && rect.y >= outer.y &&
           rect.x + rect.w <= outer.x + outer.w && rect.y + rect.h <= outer.y + outer.h;
}

/* A private copy of rectangles that lie within the page. */
static PyArrayObject *frames_on(da_image page, PyObject *object, int32_t *count) {
    PyArrayObject *frames = int32_rows(object, "frames", 4, 0, LONGEST);
    if (!frames) return NULL;
    const da_rect *rects = PyArray_DATA(frames);
    bool valid = PyArray_DIM(frames, 0) <= DA_MAX_RECTS;
    *count = valid ? (int32_t)PyArray_DIM(frames, 0) : 0;
    for (int32_t i = 0; i < *count; i++)
        valid &= lies_within(rects[i], (da_rect){0, 0, page.w, page.h});
    if (valid) return frames;
    Py_DECREF(frames);
    raise_status(DA_INVALID);
    return NULL;
}

/* An array of shape (rows, columns), or (rows,) if columns is 0. */
static PyArrayObject *new_rows(npy_intp rows, npy_intp columns, int type) {
    npy_intp shape[] = {rows, columns};
    return (PyArrayObject *)PyArray_SimpleNew(columns ? 2 : 1, shape, type);
}

static bool kept_parts_fit(PyArrayObject *kept, const da_rect *frames, int32_t count) {
    const da_rect *parts = PyArray_DATA(kept);
    bool valid = PyArray_DIM(kept, 0) == count;
    for (int32_t i = 0; valid && i < count; i++)
        valid = parts[i].w == 0 || lies_within(parts[i], frames[i]);
    return valid;
}

static PyObject *py_classify(PyObject *Py_UNUSED(module), PyObject *args) {
    da_image page;
    da_gutter gutter;
    da_tally tally;
    PyObject *given_frames, *given_kept, *result = NULL;
    int32_t count, step = 0;
    if (!PyArg_ParseTuple(args, "O&OO(iii)|i:classify", page_of, &page, &given_frames, &given_kept,
                          &gutter.before, &gutter.after, &gutter.border, &step))
        return NULL;
    if ((uint32_t)(gutter.before | gutter.after | gutter.border | step) >= LONGEST)
        return raise_status(DA_INVALID);
    PyArrayObject *frames = frames_on(page, given_frames, &count);
    PyArrayObject *kept = frames ? int32_rows(given_kept, "kept", 4, 0, LONGEST) : NULL;
    PyArrayObject *map = kept ? new_rows(step ? (page.h + step - 1) / step : 0,
                                         step ? (page.w + step - 1) / step : 0, NPY_UINT8)
                              : NULL;
    if (map) {
        da_status status = DA_INVALID;
        PyThreadState *thread = PyEval_SaveThread();
        if (kept_parts_fit(kept, PyArray_DATA(frames), count))
            status = da_classify(page, PyArray_DATA(frames), PyArray_DATA(kept), count, gutter,
                                 &tally, (da_class_map){step ? PyArray_DATA(map) : NULL, step});
        PyEval_RestoreThread(thread);
        PyArrayObject *counts = status == DA_OK ? new_rows(DA_CLASS_COUNT, 0, NPY_INT64) : NULL;
        if (counts) {
            da_rect rect = tally.largest_free;
            memcpy(PyArray_DATA(counts), tally.counts, sizeof tally.counts);
            result = Py_BuildValue("N(iiii)O", counts, rect.x, rect.y, rect.w, rect.h, map);
        }
        if (status != DA_OK) raise_status(status);
    }
    Py_XDECREF((PyObject *)frames);
    Py_XDECREF((PyObject *)kept);
    Py_XDECREF((PyObject *)map);
    return result;
}

typedef struct {
    int32_t page;
    da_rect rect;
    int32_t turns, may_trim;
} place;

static bool view_sprites(PyObject *pages, const place *places, npy_intp count, da_sprite *sprites) {
    for (npy_intp i = 0; i < count; i++) {
        da_image page;
        PyObject *pixels = PyTuple_GetItem(pages, places[i].page);
        if (!pixels || !page_with_pixels(pixels, &page)) return false;
        if (!lies_within(places[i].rect, (da_rect){0, 0, page.w, page.h}) || places[i].turns > 3 ||
            i >= DA_MAX_RECTS) {
            raise_status(DA_INVALID);
            return false;
        }
        sprites[i] = (da_sprite){page, places[i].rect, places[i].turns, places[i].may_trim != 0};
    }
    return true;
}

static PyObject *py_find_originals(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *pages, *given, *result = NULL;
    int rings;
    if (!PyArg_ParseTuple(args, "O!Op:find_originals", &PyTuple_Type, &pages, &given, &rings))
        return NULL;
    PyArrayObject *places = int32_rows(given, "places", 7, 0, LONGEST);
    if (!places) return NULL;
    npy_intp count = PyArray_DIM(places, 0);
    PyArrayObject *kept = new_rows(count, 4, NPY_INT32);
    PyArrayObject *originals = kept ? new_rows(count, 0, NPY_INT32) : NULL;
    da_sprite *sprites = da_alloc(count, sizeof *sprites);
    if (!sprites) PyErr_NoMemory();
    if (sprites && originals && view_sprites(pages, PyArray_DATA(places), count, sprites)) {
        PyThreadState *thread = PyEval_SaveThread();
        da_status status = da_find_originals(sprites, (int32_t)count, rings, PyArray_DATA(kept),
                                             PyArray_DATA(originals));
        PyEval_RestoreThread(thread);
        result = status == DA_OK ? PyTuple_Pack(2, kept, originals) : raise_status(status);
    }
    da_free(sprites);
    Py_DECREF(places);
    Py_XDECREF((PyObject *)kept);
    Py_XDECREF((PyObject *)originals);
    return result;
}

/* Finds overlaps if `level` is negative, and bleeding otherwise. */
static PyObject *find_partners(da_image page, PyObject *given, int32_t level, int32_t ring) {
    int32_t count;
    PyArrayObject *frames = frames_on(page, given, &count);
    PyArrayObject *partners = frames ? new_rows(count, 0, NPY_INT32) : NULL;
    da_status status = DA_OK;
    if (partners) {
        const da_rect *rects = PyArray_DATA(frames);
        int32_t *found = PyArray_DATA(partners);
        PyThreadState *thread = PyEval_SaveThread();
        status = level < 0 ? da_find_overlaps(rects, count, found)
                           : da_find_bleeding(page, rects, count, level, ring, found);
        PyEval_RestoreThread(thread);
    }
    Py_XDECREF((PyObject *)frames);
    if (status == DA_OK) return (PyObject *)partners;
    Py_DECREF(partners);
    return raise_status(status);
}

static PyObject *py_find_overlaps(PyObject *Py_UNUSED(module), PyObject *args) {
    da_image page;
    PyObject *frames;
    if (!PyArg_ParseTuple(args, "O&O:find_overlaps", page_of, &page, &frames)) return NULL;
    return find_partners(page, frames, -1, 0);
}

static PyObject *py_find_bleeding(PyObject *Py_UNUSED(module), PyObject *args) {
    da_image page;
    PyObject *frames;
    int level, ring;
    if (!PyArg_ParseTuple(args, "O&Oii:find_bleeding", page_of, &page, &frames, &level, &ring))
        return NULL;
    if (level < 0 || level > LAST_LEVEL || ring < 0 || ring > DA_MAX_SIDE)
        return raise_status(DA_INVALID);
    return find_partners(page, frames, level, ring);
}

static PyObject *py_measure_rims(PyObject *Py_UNUSED(module), PyObject *args) {
    da_image page;
    PyObject *given;
    int32_t count;
    if (!PyArg_ParseTuple(args, "O&O:measure_rims", page_with_pixels, &page, &given)) return NULL;
    PyArrayObject *frames = frames_on(page, given, &count);
    PyArrayObject *result = frames ? new_rows(count, 2, NPY_INT64) : NULL;
    if (result) {
        const da_rect *rects = PyArray_DATA(frames);
        da_rim *rims = PyArray_DATA(result);
        PyThreadState *thread = PyEval_SaveThread();
        for (int32_t i = 0; i < count; i++) rims[i] = da_measure_rim(page, rects[i]);
        PyEval_RestoreThread(thread);
    }
    Py_XDECREF((PyObject *)frames);
    return (PyObject *)result;
}

static PyMethodDef methods[] = {
    {"classify", py_classify, METH_VARARGS, NULL},
    {"find_originals", py_find_originals, METH_VARARGS, NULL},
    {"find_overlaps", py_find_overlaps, METH_VARARGS, NULL},
    {"find_bleeding", py_find_bleeding, METH_VARARGS, NULL},
    {"measure_rims", py_measure_rims, METH_VARARGS, NULL},
    {0},
};

int bind_analysis(PyObject *module) { return PyModule_AddFunctions(module, methods); }
