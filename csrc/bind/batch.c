/* Bindings for batch/batch.h. */
#include "bind/columns.h"

static PyObject *py_first_fit_buffers(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *vertices;
    int capacity;
    if (!PyArg_ParseTuple(args, "Oi", &vertices, &capacity) || !is_plain(vertices, NPY_INT32))
        return NULL;
    npy_intp count = (npy_intp)size_of(vertices);
    PyObject *buffers = PyArray_SimpleNew(1, &count, NPY_INT32);
    if (!buffers) return NULL;
    da_status status;
    WITHOUT_GIL(status =
                    da_first_fit_buffers(data_of(vertices), count, capacity, data_of(buffers)));
    if (status == DA_OK) return buffers;
    Py_DECREF(buffers);
    return raise_status(status);
}

static bool all_below(const int32_t *values, size_t count, size_t limit) {
    for (size_t i = 0; i < count; i++)
        if (values[i] < 0 || (size_t)values[i] >= limit) return false;
    return true;
}

/* An "O&" converter from (first, neighbours, weights, areas, anchored) to a da_graph. The arrays
 * must be private to the caller, since they hold indices that are read without the GIL. */
static int graph_of(PyObject *tuple, void *result) {
    PyObject *first, *neighbours, *weights, *areas, *anchored;
    if (!PyArg_ParseTuple(tuple, "OOOOO", &first, &neighbours, &weights, &areas, &anchored) ||
        !is_plain(first, NPY_INT64) || !is_plain(neighbours, NPY_INT32) ||
        !is_plain(weights, NPY_INT64) || !is_plain(areas, NPY_INT64) ||
        !is_plain(anchored, NPY_BOOL))
        return 0;
    size_t count = size_of(areas), edges = size_of(neighbours);
    da_graph *graph = result;
    *graph = (da_graph){(int32_t)count,   data_of(first), data_of(neighbours),
                        data_of(weights), data_of(areas), data_of(anchored)};
    bool sound = count <= INT32_MAX && size_of(first) == count + 1 && size_of(anchored) == count &&
                 size_of(weights) == edges && graph->first[0] == 0 &&
                 graph->first[count] == (int64_t)edges &&
                 all_below(graph->neighbours, edges, count);
    for (size_t i = 0; sound && i < count; i++) sound = graph->first[i] <= graph->first[i + 1];
    for (size_t i = 0; sound && i < edges; i++) sound = graph->weights[i] > 0;
    if (!sound) raise_status(DA_INVALID);
    return sound;
}

static PyObject *py_partition(PyObject *Py_UNUSED(module), PyObject *args) {
    da_graph graph;
    PyObject *capacities, *start;
    int seed = -1;
    if (!PyArg_ParseTuple(args, "O&OO|i", graph_of, &graph, &capacities, &start, &seed) ||
        !is_plain(capacities, NPY_INT64) || !is_plain(start, NPY_INT32))
        return NULL;
    int32_t count = (int32_t)DA_MIN(size_of(capacities), INT32_MAX);
    if (count == 0 || size_of(start) != (size_t)graph.count ||
        !all_below(data_of(start), graph.count, count))
        return raise_status(DA_INVALID);
    PyObject *parts = PyArray_NewCopy((PyArrayObject *)start, NPY_CORDER);
    if (!parts) return NULL;
    da_status status;
    if (seed < 0)
        WITHOUT_GIL(status = da_rebalance(&graph, data_of(capacities), count, data_of(parts)));
    else
        WITHOUT_GIL(status =
                        da_partition(&graph, data_of(capacities), count, seed, data_of(parts)));
    if (status == DA_OK) return parts;
    Py_DECREF(parts);
    return raise_status(status);
}

static PyObject *py_span_of_ids(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *ids, *live;
    Py_ssize_t issued;
    int holes;
    if (!PyArg_ParseTuple(args, "OnOp", &ids, &issued, &live, &holes) ||
        !is_plain(ids, NPY_INT64) || !is_plain(live, NPY_BOOL))
        return NULL;
    if ((size_t)issued > size_of(live)) return raise_status(DA_INVALID);
    const int64_t *id = data_of(ids);
    size_t count = size_of(ids), dead;
    int64_t span[2];
    WITHOUT_GIL(dead = da_find_dead_id(id, count, issued, holes ? data_of(live) : NULL, span));
    if (dead < count)
        return PyErr_Format(PyExc_ValueError, "id %lld is not in use", (long long)id[dead]);
    return Py_BuildValue("LL", (long long)span[0], (long long)span[1]);
}

static PyObject *py_write_properties(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *texture, *ids, *given;
    int offset, step, width;
    if (!PyArg_ParseTuple(args, "OiiiOO", &texture, &offset, &step, &width, &ids, &given) ||
        !is_plain(texture, NPY_FLOAT32) || !is_plain(ids, NPY_INT64) ||
        PyArray_FailUnlessWriteable((PyArrayObject *)texture, "the texture") < 0)
        return NULL;
    if (offset < 0 || step < 1 || width < 1 || width > 4 ||
        (size_t)offset + width > size_of(texture))
        return raise_status(DA_INVALID);
    da_column values;
    size_t count = size_of(ids), instances = (size_of(texture) - offset - width) / step + 1;
    if (!read_column(given, NPY_FLOAT32, width, count, &values)) return NULL;
    da_property_field field = {(float *)data_of(texture) + offset, step, instances, width};
    WITHOUT_GIL(da_write_properties(field, data_of(ids), count, values));
    return Py_NewRef(Py_None);
}

static PyObject *new_picture(da_size size) {
    npy_intp shape[] = {size.h, size.w, 4};
    return PyArray_SimpleNew(3, shape, NPY_UINT8);
}

static PyObject *py_published_avatar(PyObject *Py_UNUSED(module), PyObject *args) {
    da_texture page;
    PyObject *given[2];
    da_column quad, color;
    float aspect;
    da_size size;
    if (!PyArg_ParseTuple(args, "O&OOf(ii)", texture_of, &page, &given[0], &given[1], &aspect,
                          &size.w, &size.h) ||
        !read_column(given[0], NPY_FLOAT32, 8, 1, &quad) ||
        !read_column(given[1], NPY_FLOAT32, 4, 1, &color))
        return NULL;
    PyObject *picture = new_picture(size);
    if (picture)
        WITHOUT_GIL(
            da_draw_published_avatar(&page, quad.data, color.data, aspect, size, data_of(picture)));
    return picture;
}

static PyObject *py_exact_avatar(PyObject *Py_UNUSED(module), PyObject *args) {
    da_texture page;
    PyObject *given[3];
    da_column quad, rect, source;
    float feather, opacity;
    da_size size;
    if (!PyArg_ParseTuple(args, "O&OOOff(ii)", texture_of, &page, &given[0], &given[1], &given[2],
                          &feather, &opacity, &size.w, &size.h) ||
        !read_column(given[0], NPY_FLOAT32, 8, 1, &quad) ||
        !read_column(given[1], NPY_FLOAT32, 4, 1, &rect) ||
        !read_column(given[2], NPY_FLOAT32, 4, 1, &source))
        return NULL;
    PyObject *picture = new_picture(size);
    if (picture)
        WITHOUT_GIL(da_draw_exact_avatar(&page, quad.data, rect.data, source.data, feather, opacity,
                                         size, data_of(picture)));
    return picture;
}

static PyMethodDef methods[] = {
    {"first_fit_buffers", py_first_fit_buffers, METH_VARARGS, "The vertex buffer of each item."},
    {"partition", py_partition, METH_VARARGS, "Parts anew with a seed, or else rebalanced."},
    {"span_of_ids", py_span_of_ids, METH_VARARGS, "Check ids; return the least and the greatest."},
    {"write_properties", py_write_properties, METH_VARARGS, "Write up to four floats for each id."},
    {"published_avatar", py_published_avatar, METH_VARARGS, "Draw by the published technique."},
    {"exact_avatar", py_exact_avatar, METH_VARARGS, "Draw by the exact technique."},
    {0},
};

int bind_batch(PyObject *module) { return PyModule_AddFunctions(module, methods); }
