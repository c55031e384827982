/* Arrays that Python has converted already, as the columns and textures of uv/uv.h.
 *
 * The messages for users come from Python. The checks here only keep every access in bounds. */
#ifndef DA_BIND_COLUMNS_H
#define DA_BIND_COLUMNS_H

#include "bind/bind.h"

/* Whether `object` is a contiguous, aligned, native array of `type`. If not, raises TypeError. */
static inline bool is_plain(PyObject *object, int type) {
    PyArrayObject *array = (PyArrayObject *)object;
    if (PyArray_Check(object) && PyArray_EquivTypenums(PyArray_TYPE(array), type) &&
        PyArray_ISCARRAY_RO(array))
        return true;
    PyErr_SetString(PyExc_TypeError, "expected a contiguous array of another type");
    return false;
}

static inline void *data_of(PyObject *array) { return PyArray_DATA((PyArrayObject *)array); }
static inline size_t size_of(PyObject *array) { return PyArray_SIZE((PyArrayObject *)array); }

/* Borrows an array of `count` rows of `width` values, or of one row for all. */
static inline bool read_column(PyObject *object, int type, size_t width, size_t count,
                               da_column *column) {
    if (!is_plain(object, type)) return false;
    bool shared = size_of(object) == width;
    size_t step = shared ? 0 : width * PyArray_ITEMSIZE((PyArrayObject *)object);
    *column = (da_column){data_of(object), step};
    if (shared || (size_of(object) % width == 0 && size_of(object) / width == count)) return true;
    PyErr_SetString(PyExc_ValueError, "expected one row, or one for each item");
    return false;
}

/* An "O&" converter to a da_texture that borrows the image. */
static inline int texture_of(PyObject *object, void *texture) {
    PyArrayObject *image;
    if (!rgba_image(object, &image)) return 0;
    npy_intp h = PyArray_DIM(image, 0), w = PyArray_DIM(image, 1);
    if (w < 1 || h < 1 || w > INT32_MAX || h > INT32_MAX) {
        PyErr_Format(PyExc_ValueError, "cannot sample an image of %zdx%zd", w, h);
        return 0;
    }
    *(da_texture *)texture =
        (da_texture){PyArray_DATA(image), (int32_t)w, (int32_t)h, PyArray_STRIDE(image, 0)};
    return 1;
}

/* Runs one statement without the GIL. */
#define WITHOUT_GIL(statement)                                                                     \
    do {                                                                                           \
        PyThreadState *thread = PyEval_SaveThread();                                               \
        statement;                                                                                 \
        PyEval_RestoreThread(thread);                                                              \
    } while (0)

#endif
