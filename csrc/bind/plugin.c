/* Calls a user's scoring function or packer class from the C packer. */
#include "bind/plugin.h"

/* The status after a call to the driver that returns nothing. */
static da_status called(PyObject *answer) {
    Py_XDECREF(answer);
    return answer ? DA_OK : DA_STOPPED;
}

/* Has the driver raise the pending exception again, with the step and the rectangle. */
static da_status blame(plugin *self) {
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    PyErr_NormalizeException(&type, &error, &traceback);
    if (traceback) PyException_SetTraceback(error, traceback);
    called(PyObject_CallMethod(self->driver, "raised", "LiO", self->step, self->offered, error));
    Py_XDECREF(type);
    Py_XDECREF(error);
    Py_XDECREF(traceback);
    return DA_STOPPED;
}

/* Scores */

/* A new array each time, as the function may keep it or write to it. It is of int64 so that the
 * function's arithmetic does not overflow. */
static PyObject *found_rows(const da_free_list *list, int32_t count) {
    PyObject *array = PyArray_SimpleNew(2, ((npy_intp[]){count, 4}), NPY_INT64);
    if (!array) return NULL;
    int64_t *row = PyArray_DATA((PyArrayObject *)array);
    for (int32_t k = 0; k < count; k++, row += 4) {
        da_rect space = da_free_list_get(list, list->found[k]);
        memcpy(row, (int64_t[]){space.x, space.y, space.w, space.h}, 4 * sizeof *row);
    }
    return array;
}

/* Reads the two kinds of array that scores nearly always are. False for anything else. */
static bool read_scores(PyObject *answer, int32_t count, double *scores) {
    PyArrayObject *array = (PyArrayObject *)answer;
    if (!PyArray_CheckExact(answer) || PyArray_NDIM(array) != 1 || PyArray_DIM(array, 0) != count ||
        !PyArray_ISBEHAVED_RO(array))
        return false;
    int type = PyArray_TYPE(array);
    if (type != NPY_DOUBLE && type != NPY_INT64) return false;
    for (int32_t k = 0; k < count; k++) {
        const void *value = PyArray_GETPTR1(array, k);
        scores[k] = type == NPY_DOUBLE ? *(const double *)value : (double)*(const int64_t *)value;
    }
    return true;
}

static da_status score_in_python(da_scored *page, int32_t count, da_size size) {
    plugin *self = (plugin *)page;
    PyObject *spaces = found_rows(&page->free, count);
    if (!spaces) return DA_NO_MEMORY;
    PyObject *answer = PyObject_CallFunction(self->function, "Nii", spaces, size.w, size.h);
    if (!answer) return blame(self);
    while (answer && !read_scores(answer, count, page->scores))
        answer = PyObject_CallMethod(self->driver, "as_scores", "LiNi", self->step, self->offered,
                                     answer, count);
    return called(answer);
}

static da_status place_by_score(da_placer *placer, int32_t w, int32_t h, bool may_rotate,
                                da_rect *out) {
    plugin *self = (plugin *)placer;
    DA_TRY(da_scored_maxrects.place(placer, w, h, may_rotate, out));
    self->step++;
    return self->algorithm.from_top && self->page.strayed ? DA_STOPPED : DA_OK;
}

void plugin_raise_nan(plugin *self) {
    da_rect at = self->page.unscored;
    called(PyObject_CallMethod(self->driver, "gave_nan", "Li(iiii)", self->step, self->offered,
                               at.x, at.y, at.w, at.h));
}

/* Packer classes. The page's free list checks each answer as it comes. */

static da_status clear_packer(da_placer *placer) {
    DA_TRY(da_scored_maxrects.clear(placer));
    PyObject *driver = ((plugin *)placer)->driver;
    return called(PyObject_CallMethod(driver, "clear", "ii", placer->width, placer->height));
}

static da_status occupy_packer(da_placer *placer, da_rect at) {
    DA_TRY(da_scored_maxrects.occupy(placer, at));
    PyObject *driver = ((plugin *)placer)->driver;
    return called(PyObject_CallMethod(driver, "occupy", "iiii", at.x, at.y, at.w, at.h));
}

static da_status place_by_packer(da_placer *placer, int32_t w, int32_t h, bool may_rotate,
                                 da_rect *out) {
    plugin *self = (plugin *)placer;
    PyObject *answer = PyObject_CallMethod(self->driver, "place", "Liiii", self->step,
                                           self->offered, w, h, (int)may_rotate);
    da_status status = answer == Py_None ? DA_FULL : DA_STOPPED;
    if (answer && answer != Py_None &&
        PyArg_ParseTuple(answer, "iiii", &out->x, &out->y, &out->w, &out->h))
        status = DA_OK;
    Py_XDECREF(answer);
    if (status != DA_OK) return status;
    if (!da_scored_is_free(&self->page, *out)) {
        called(PyObject_CallMethod(self->driver, "overlapped", "Li", self->step, self->offered));
        return DA_STOPPED;
    }
    self->step++;
    return da_scored_maxrects.occupy(placer, *out);
}

/* Both */

int plugin_open(plugin *self, PyObject *driver) {
    self->driver = driver;
    self->algorithm = da_scored_maxrects;
    self->page.base.algorithm = &self->algorithm;
    PyObject *score = PyObject_GetAttrString(driver, "score");
    if (!score) return -1;
    self->algorithm.place = place_by_score;
    if (score == Py_None) {
        self->algorithm.clear = clear_packer;
        self->algorithm.place = place_by_packer;
        self->algorithm.occupy = occupy_packer;
    } else if (PyLong_Check(score)) {
        self->page.score = (da_score)PyLong_AsVoidPtr(score);
    } else {
        self->function = Py_NewRef(score);
        self->page.score_all = score_in_python;
    }
    Py_DECREF(score);
    return PyErr_Occurred() ? -1 : 0;
}

void plugin_close(plugin *self) {
    da_scored_maxrects.destroy(&self->page.base);
    Py_XDECREF(self->function);
}

/* A score that always takes the topmost place fills a strip in one pass, and a search for the
 * lowest page would gain nothing. So it is tried that way, until it first strays. */
da_status plugin_pack(plugin *self, const da_size *sizes, int32_t count, da_pack_options *options,
                      da_layout *layout) {
    options->placer = &self->page.base;
    self->algorithm.from_top =
        options->page.largest.h == 0 && self->algorithm.place == place_by_score;
    da_status status = da_pack(sizes, count, options, layout);
    if (!self->algorithm.from_top || !self->page.strayed) return status;
    da_free(layout->page_sizes);
    self->algorithm.from_top = false;
    self->step = 0;
    return da_pack(sizes, count, options, layout);
}
