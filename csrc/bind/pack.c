/* Bindings for csrc/pack. dynatlas.packing checks the options and words the errors. */
#include "bind/plugin.h"

#include <time.h>

/* An "O&" converter for an optional per-rectangle array that dynatlas.packing has made. */
static int array_or_none(PyObject *object, void *array) {
    *(PyArrayObject **)array = object == Py_None ? NULL : (PyArrayObject *)object;
    if (object == Py_None || PyArray_Check(object)) return 1;
    PyErr_SetString(PyExc_TypeError, "expected an array or None");
    return 0;
}

static void *data_of(PyArrayObject *array, int type, npy_intp values) {
    if (!array) return NULL;
    if (PyArray_TYPE(array) == type && PyArray_ISCARRAY_RO(array) && PyArray_SIZE(array) == values)
        return PyArray_DATA(array);
    PyErr_SetString(PyExc_ValueError, "expected one entry for each rectangle");
    return NULL;
}

/* What the core's callbacks need during one call of pack. */
typedef struct {
    PyThreadState *thread; /* NULL while the GIL is held */
    PyObject *poll;
    clock_t polled;  /* when Python was last asked; 0 before the first time */
    plugin user;     /* its driver is NULL for a built-in strategy */
    int64_t *offers; /* when each rectangle was last offered; may be NULL */
    int64_t clock;
} call;

/* Taking the GIL from a busy thread costs milliseconds, too much to ask after Ctrl-C often. */
static bool signals_due(call *self) {
    clock_t now = clock();
    if (self->polled == 0) self->polled = now;
    if (now >= self->polled && now - self->polled < CLOCKS_PER_SEC / 20) return false;
    self->polled = now;
    return true;
}

static da_verdict poll_python(void *context, double progress) {
    call *self = context;
    if (self->poll == Py_None && !signals_due(self)) return DA_CARRY_ON;
    if (self->thread) PyEval_RestoreThread(self->thread);
    int overtime = PyErr_CheckSignals();
    if (overtime == 0 && self->poll != Py_None) {
        PyObject *answer = PyObject_CallFunction(self->poll, "d", progress);
        overtime = answer ? PyObject_IsTrue(answer) : -1;
        Py_XDECREF(answer);
    }
    if (self->thread) self->thread = PyEval_SaveThread();
    return overtime < 0 ? DA_ABORT : overtime ? DA_OVERTIME : DA_CARRY_ON;
}

static void note_offer(void *context, int32_t index) {
    call *self = context;
    self->user.offered = index;
    if (self->offers) self->offers[index] = ++self->clock;
}

static da_status call_core(call *self, PyArrayObject *sizes, da_pack_options *options,
                           da_layout *layout) {
    const da_size *given = PyArray_DATA(sizes);
    int32_t count = (int32_t)PyArray_DIM(sizes, 0);
    options->poll = poll_python;
    options->offering = self->user.driver || self->offers ? note_offer : NULL;
    options->context = self;
    if (!plugin_needs_gil(&self->user)) self->thread = PyEval_SaveThread();
    da_status status = self->user.driver ? plugin_pack(&self->user, given, count, options, layout)
                                         : da_pack(given, count, options, layout);
    if (self->thread) PyEval_RestoreThread(self->thread);
    if (self->user.driver && status == DA_CORRUPT) plugin_raise_nan(&self->user);
    return status;
}

static PyObject *page_sizes_of(const da_layout *layout) {
    PyObject *sizes = PyArray_SimpleNew(2, ((npy_intp[]){layout->page_count, 2}), NPY_INT32);
    if (sizes)
        memcpy(PyArray_DATA((PyArrayObject *)sizes), layout->page_sizes,
               layout->page_count * sizeof(da_size));
    return sizes;
}

static PyObject *run_pack(call *self, PyArrayObject *sizes, da_pack_options *options) {
    npy_intp shape[] = {PyArray_DIM(sizes, 0), 4};
    PyObject *rects = PyArray_SimpleNew(2, shape, NPY_INT32);
    PyObject *pages = PyArray_SimpleNew(1, shape, NPY_INT32);
    PyObject *rotated = PyArray_SimpleNew(1, shape, NPY_BOOL);
    PyObject *result = NULL;
    if (rects && pages && rotated) {
        da_layout layout = {.rects = PyArray_DATA((PyArrayObject *)rects),
                            .pages = PyArray_DATA((PyArrayObject *)pages),
                            .rotated = PyArray_DATA((PyArrayObject *)rotated)};
        da_status status = call_core(self, sizes, options, &layout);
        if (status == DA_OK)
            result = Py_BuildValue("OOONiL", rects, pages, rotated, page_sizes_of(&layout),
                                   layout.least_pages, (long long)layout.least_area);
        else if (status == DA_FULL)
            result =
                Py_BuildValue("iN", layout.culprit, PyBool_FromLong(layout.culprit_fits_alone));
        else if (status == DA_INVALID)
            result = Py_NewRef(Py_None);
        else
            raise_status(status);
        da_free(layout.page_sizes);
    }
    Py_XDECREF(rects);
    Py_XDECREF(pages);
    Py_XDECREF(rotated);
    return result;
}

static da_placer *placer_named(PyObject *name) {
    const char *text = PyUnicode_AsUTF8AndSize(name, NULL);
    const da_algorithm *algorithm = text ? da_find_algorithm(text) : NULL;
    da_placer *placer = algorithm ? da_placer_new(algorithm, 1, 1) : NULL;
    if (!placer) raise_status(algorithm ? DA_NO_MEMORY : DA_INVALID);
    return placer;
}

static PyObject *py_pack(PyObject *Py_UNUSED(module), PyObject *args) {
    da_pack_options options = da_default_pack_options();
    da_page_rules *page = &options.page;
    PyArrayObject *sizes, *may_rotate, *groups, *pins, *ranks, *offers;
    PyObject *placer;
    call self = {0};
    int power_of_two, square, shrink, order, effort;
    if (!PyArg_ParseTuple(args, "O!(iiippp)iiiO&O&O&OiO&O&iiO:pack", &PyArray_Type, &sizes,
                          &page->largest.w, &page->largest.h, &page->multiple_of, &power_of_two,
                          &square, &shrink, &options.padding, &options.border, &options.align,
                          array_or_none, &may_rotate, array_or_none, &groups, array_or_none, &pins,
                          &placer, &order, array_or_none, &ranks, array_or_none, &offers, &effort,
                          &options.threads, &self.poll))
        return NULL;
    npy_intp count = PyArray_SIZE(sizes) / 2;
    if (PyArray_NDIM(sizes) != 2 || PyArray_DIM(sizes, 0) != count || count > DA_MAX_RECTS)
        return raise_status(DA_INVALID);
    data_of(sizes, NPY_INT32, 2 * count);
    options.may_rotate = data_of(may_rotate, NPY_BOOL, count);
    options.groups = data_of(groups, NPY_INT32, count);
    options.pins = data_of(pins, NPY_INT32, 4 * count);
    options.ranks = data_of(ranks, NPY_INT32, count);
    self.offers = data_of(offers, NPY_INT64, count);
    if (PyErr_Occurred()) return NULL;
    page->power_of_two = power_of_two;
    page->square = square;
    page->shrink = shrink;
    options.order = (da_order)order;
    options.effort = (da_effort)effort;
    bool ready = placer == Py_None ||
                 (PyUnicode_Check(placer) ? (options.placer = placer_named(placer)) != NULL
                                          : plugin_open(&self.user, placer) == 0);
    PyObject *result = ready ? run_pack(&self, sizes, &options) : NULL;
    if (self.user.driver)
        plugin_close(&self.user);
    else
        da_placer_free(options.placer);
    return result;
}

static PyObject *py_int32_rows(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *values;
    const char *name;
    int columns, low, high;
    if (!PyArg_ParseTuple(args, "Osiii:int32_rows", &values, &name, &columns, &low, &high))
        return NULL;
    return (PyObject *)int32_rows(values, name, columns, low, high);
}

static PyObject *py_find_overlap(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *given_rects, *given_pages, *result = NULL;
    int gap;
    if (!PyArg_ParseTuple(args, "OOi:find_overlap", &given_rects, &given_pages, &gap)) return NULL;
    PyArrayObject *rects = int32_rows(given_rects, "rects", 4, 0, INT32_MAX);
    PyArrayObject *pages = rects ? int32_rows(given_pages, "page", 0, 0, INT32_MAX) : NULL;
    if (pages && data_of(pages, NPY_INT32, PyArray_DIM(rects, 0))) {
        int32_t pair[2], count = (int32_t)PyArray_DIM(rects, 0);
        PyThreadState *thread = PyEval_SaveThread();
        da_status status =
            da_find_overlap(PyArray_DATA(rects), PyArray_DATA(pages), count, gap, pair);
        PyEval_RestoreThread(thread);
        result = status == DA_OK        ? Py_NewRef(Py_None)
                 : status == DA_CORRUPT ? Py_BuildValue("ii", pair[0], pair[1])
                                        : raise_status(status);
    }
    Py_XDECREF((PyObject *)rects);
    Py_XDECREF((PyObject *)pages);
    return result;
}

static PyObject *py_algorithms(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args)) {
    PyObject *names = PyList_New(0);
    for (const da_algorithm *const *each = da_algorithms; names && *each; each++) {
        PyObject *name = PyUnicode_FromString((*each)->name);
        if (!name || PyList_Append(names, name) < 0) Py_CLEAR(names);
        Py_XDECREF(name);
    }
    return names;
}

static PyMethodDef methods[] = {
    {"pack", py_pack, METH_VARARGS, "Pack a set of rectangles."},
    {"int32_rows", py_int32_rows, METH_VARARGS, "A checked int32 copy of an array-like."},
    {"find_overlap", py_find_overlap, METH_VARARGS, "Two rectangles that overlap, or None."},
    {"algorithms", py_algorithms, METH_NOARGS, "The names of the placement algorithms."},
    {0},
};

#define ORDER_WORD(name, text) " " text

int bind_pack(PyObject *module) {
    if (PyModule_AddStringConstant(module, "ORDERS", DA_ORDERS(ORDER_WORD)) < 0) return -1;
    if (PyModule_AddIntConstant(module, "MAX_RECTS", DA_MAX_RECTS) < 0) return -1;
    return PyModule_AddFunctions(module, methods);
}
