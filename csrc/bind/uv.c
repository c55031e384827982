/* Bindings for uv/uv.h. */
#include "bind/columns.h"

/* An "O&" converter from (count, rects, page_sizes, turns, v_up) to a da_places. */
static int places_of(PyObject *tuple, void *result) {
    static const int types[] = {[DA_INT32] = NPY_INT32,
                                [DA_INT64] = NPY_INT64,
                                [DA_FLOAT32] = NPY_FLOAT32,
                                [DA_FLOAT64] = NPY_FLOAT64};
    Py_ssize_t count;
    PyArrayObject *rects;
    PyObject *page_sizes, *turns;
    int v_up;
    if (!PyArg_ParseTuple(tuple, "nO!OOp", &count, &PyArray_Type, &rects, &page_sizes, &turns,
                          &v_up))
        return 0;
    bool wide = PyArray_ITEMSIZE(rects) == 8;
    da_number type = wide ? DA_INT64 : DA_INT32;
    if (PyArray_ISFLOAT(rects)) type = wide ? DA_FLOAT64 : DA_FLOAT32;
    da_places *places = result;
    *places = (da_places){.count = count, .rect_type = type, .v_up = v_up};
    return read_column((PyObject *)rects, types[type], 4, count, &places->rects) &&
           read_column(page_sizes, NPY_FLOAT32, 2, count, &places->page_sizes) &&
           read_column(turns, NPY_UINT8, 1, count, &places->turns);
}

/* A new array with one row of `width` values for each of `count` items. */
static PyObject *new_rows(size_t count, npy_intp width, int type) {
    npy_intp shape[] = {(npy_intp)count, width};
    return PyArray_SimpleNew(2, shape, type);
}

/* Hands on `result` if every place was done, or else names the rectangle at fault. */
static PyObject *if_all_done(PyObject *result, size_t done, const da_places *places) {
    if (done == places->count) return result;
    Py_XDECREF(result);
    return PyErr_Format(PyExc_ValueError,
                        "rects[%zu] has a negative size or a value that is not finite", done);
}

static PyObject *py_uv_quads(PyObject *Py_UNUSED(module), PyObject *args) {
    da_places places;
    PyObject *flips[2];
    da_column flip_x, flip_y;
    float inset;
    if (!PyArg_ParseTuple(args, "O&OOf", places_of, &places, &flips[0], &flips[1], &inset) ||
        !read_column(flips[0], NPY_BOOL, 1, places.count, &flip_x) ||
        !read_column(flips[1], NPY_BOOL, 1, places.count, &flip_y))
        return NULL;
    PyObject *uvs = new_rows(places.count, 8, NPY_FLOAT32);
    if (!uvs) return NULL;
    size_t done;
    WITHOUT_GIL(done = da_uv_quads(&places, flip_x, flip_y, inset, data_of(uvs)));
    return if_all_done(uvs, done, &places);
}

static PyObject *py_uv_nine_slice(PyObject *Py_UNUSED(module), PyObject *args) {
    da_places places;
    PyObject *given;
    da_column borders;
    float inset;
    if (!PyArg_ParseTuple(args, "O&Of", places_of, &places, &given, &inset) ||
        !read_column(given, NPY_FLOAT32, 4, places.count, &borders))
        return NULL;
    PyObject *grids = new_rows(places.count, 32, NPY_FLOAT32);
    if (!grids) return NULL;
    size_t done;
    WITHOUT_GIL(done = da_uv_nine_slice(&places, borders, inset, data_of(grids)));
    return if_all_done(grids, done, &places);
}

static PyObject *py_uv_map(PyObject *Py_UNUSED(module), PyObject *args) {
    da_places places;
    PyObject *given[2];
    da_column trims, points;
    int to_page;
    if (!PyArg_ParseTuple(args, "O&OOp", places_of, &places, &given[0], &given[1], &to_page) ||
        !read_column(given[0], NPY_FLOAT32, 4, places.count, &trims) ||
        !read_column(given[1], NPY_FLOAT64, 2, places.count, &points))
        return NULL;
    PyObject *mapped = new_rows(places.count, 2, NPY_FLOAT32);
    if (!mapped) return NULL;
    size_t done;
    WITHOUT_GIL(done = da_uv_map(&places, trims, points, to_page, data_of(mapped)));
    return if_all_done(mapped, done, &places);
}

static PyObject *py_uv_mesh(PyObject *Py_UNUSED(module), PyObject *args) {
    da_places places;
    PyObject *given[5];
    da_column trims;
    da_poses poses;
    if (!PyArg_ParseTuple(args, "O&OOOOOf", places_of, &places, &given[0], &given[1], &given[2],
                          &given[3], &given[4], &poses.fringe) ||
        !read_column(given[0], NPY_FLOAT32, 4, places.count, &trims) ||
        !read_column(given[1], NPY_FLOAT32, 2, places.count, &poses.positions) ||
        !read_column(given[2], NPY_FLOAT32, 2, places.count, &poses.pivots) ||
        !read_column(given[3], NPY_FLOAT32, 2, places.count, &poses.scales) ||
        !read_column(given[4], NPY_FLOAT32, 1, places.count, &poses.angles))
        return NULL;
    if (places.count > UINT32_MAX / 4)
        return PyErr_Format(PyExc_ValueError, "too many sprites for 32-bit indices");
    PyObject *vertices = new_rows(places.count * 4, 4, NPY_FLOAT32);
    PyObject *indices = vertices ? new_rows(places.count, 6, NPY_UINT32) : NULL;
    if (!indices) {
        Py_XDECREF(vertices);
        return NULL;
    }
    size_t done;
    WITHOUT_GIL(done = da_uv_mesh(&places, trims, &poses, data_of(vertices), data_of(indices)));
    return if_all_done(Py_BuildValue("NN", vertices, indices), done, &places);
}

static PyObject *py_sample(PyObject *Py_UNUSED(module), PyObject *args) {
    da_texture texture;
    PyObject *uvs, *shifts;
    int nearest;
    if (!PyArg_ParseTuple(args, "O&OOp", texture_of, &texture, &uvs, &shifts, &nearest) ||
        !is_plain(uvs, NPY_FLOAT64) || !is_plain(shifts, NPY_FLOAT64))
        return NULL;
    size_t count = size_of(uvs) / 2, rows = size_of(shifts) / 2;
    npy_intp shape[] = {(npy_intp)rows, (npy_intp)count, 4};
    PyObject *colors = PyArray_SimpleNew(3, shape, NPY_FLOAT32);
    if (colors)
        WITHOUT_GIL(da_sample(&texture, data_of(uvs), count, data_of(shifts), rows, nearest,
                              data_of(colors)));
    return colors;
}

static PyObject *py_next_mipmap(PyObject *Py_UNUSED(module), PyObject *args) {
    da_texture texture;
    if (!PyArg_ParseTuple(args, "O&", texture_of, &texture)) return NULL;
    npy_intp shape[] = {DA_MAX(texture.h / 2, 1), DA_MAX(texture.w / 2, 1), 4};
    PyObject *level = PyArray_SimpleNew(3, shape, NPY_UINT8);
    if (level) WITHOUT_GIL(da_next_mipmap(&texture, data_of(level)));
    return level;
}

static PyMethodDef methods[] = {
    {"uv_quads", py_uv_quads, METH_VARARGS, "The corners of each place."},
    {"uv_nine_slice", py_uv_nine_slice, METH_VARARGS, "The nine-slice grid of each place."},
    {"uv_map", py_uv_map, METH_VARARGS, "Points from sprites to pages, or back."},
    {"uv_mesh", py_uv_mesh, METH_VARARGS, "Vertices and indices of posed sprites."},
    {"sample", py_sample, METH_VARARGS, "Colours of an image at shifted UVs."},
    {"next_mipmap", py_next_mipmap, METH_VARARGS, "An image at half its size."},
    {0},
};

int bind_uv(PyObject *module) { return PyModule_AddFunctions(module, methods); }
