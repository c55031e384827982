/* Checks and converts the kinds of argument that several bindings take. */
#include "bind/bind.h"

PyObject *raise_status(da_status status) {
    if (status == DA_NO_MEMORY) return PyErr_NoMemory();
    if (!PyErr_Occurred()) PyErr_SetString(PyExc_ValueError, da_status_message(status));
    return NULL;
}

int rgba_image(PyObject *object, void *image) {
    PyArrayObject *array = (PyArrayObject *)object;
    if (!PyArray_Check(object) || PyArray_TYPE(array) != NPY_UINT8 || PyArray_NDIM(array) != 3 ||
        PyArray_DIM(array, 2) != 4) {
        PyErr_SetString(PyExc_TypeError, "expected a (height, width, 4) uint8 array");
        return 0;
    }
    bool packed = PyArray_STRIDE(array, 2) == 1 &&
                  (PyArray_STRIDE(array, 1) == 4 || PyArray_DIM(array, 1) == 1);
    if (!packed && PyArray_SIZE(array) > 0) {
        PyErr_SetString(PyExc_ValueError, "expected an image whose rows are contiguous");
        return 0;
    }
    *(PyArrayObject **)image = array;
    return 1;
}

int writable_rgba_image(PyObject *object, void *image) {
    return rgba_image(object, image) &&
           PyArray_FailUnlessWriteable((PyArrayObject *)object, "the image") == 0;
}

static bool check_shape(PyArrayObject *array, const char *name, int columns) {
    int rank = PyArray_NDIM(array);
    if (rank == 1 && (columns == 0 || PyArray_DIM(array, 0) == 0)) return true;
    if (rank == 2 && columns > 0 && PyArray_DIM(array, 1) == columns) return true;
    PyObject *shape = PyObject_GetAttrString((PyObject *)array, "shape");
    if (!shape) return false;
    if (columns > 0)
        PyErr_Format(PyExc_ValueError, "%s must have shape (n, %d), not %R", name, columns, shape);
    else
        PyErr_Format(PyExc_ValueError, "%s must have shape (n,), not %R", name, shape);
    Py_DECREF(shape);
    return false;
}

/* Doubles hold every int32 exactly, and show a fraction or an overflow that a cast would hide. */
static PyArrayObject *as_doubles(PyObject *object, const char *name, int columns) {
    PyObject *doubles = NULL;
    PyArrayObject *given = (PyArrayObject *)PyArray_FROM_O(object);
    if (!given) {
        if (PyErr_ExceptionMatches(PyExc_ValueError))
            PyErr_Format(PyExc_ValueError, "%s has rows of different lengths", name);
        return NULL;
    }
    if (!PyArray_ISINTEGER(given) && !PyArray_ISFLOAT(given))
        PyErr_Format(PyExc_TypeError, "%s must hold 32-bit integers, not values of type %S", name,
                     PyArray_DESCR(given));
    else if (check_shape(given, name, columns))
        doubles = PyArray_FROM_OTF((PyObject *)given, NPY_DOUBLE,
                                   NPY_ARRAY_IN_ARRAY | NPY_ARRAY_FORCECAST);
    Py_DECREF(given);
    return (PyArrayObject *)doubles;
}

/* The usual input, a plain int32 or int64 array, in one pass. NULL, with no error set, for any
 * other and for a value out of range. */
static PyArrayObject *plain_rows(PyObject *object, int columns, int32_t low, int32_t high) {
    PyArrayObject *given = (PyArrayObject *)object;
    if (!PyArray_Check(object) || !PyArray_ISCARRAY_RO(given) || !PyArray_ISSIGNED(given) ||
        PyArray_ITEMSIZE(given) < 4 || PyArray_NDIM(given) != (columns ? 2 : 1) ||
        (columns && PyArray_DIM(given, 1) != columns))
        return NULL;
    PyObject *rows = PyArray_SimpleNew(PyArray_NDIM(given), PyArray_DIMS(given), NPY_INT32);
    if (!rows) {
        PyErr_Clear();
        return NULL;
    }
    int32_t *out = PyArray_DATA((PyArrayObject *)rows);
    npy_intp count = PyArray_SIZE(given);
    uint64_t outside = 0;
    if (PyArray_ITEMSIZE(given) == 4) {
        memcpy(out, PyArray_DATA(given), count * sizeof(int32_t));
    } else {
        const uint64_t *wide = PyArray_DATA(given);
        for (npy_intp i = 0; i < count; i++) {
            out[i] = (int32_t)wide[i];
            outside |= (wide[i] + 0x80000000U) >> 32;
        }
    }
    int32_t beyond = outside != 0;
    for (npy_intp i = 0; i < count; i++) beyond |= (out[i] < low) | (out[i] > high);
    if (beyond) Py_CLEAR(rows);
    return (PyArrayObject *)rows;
}

PyArrayObject *int32_rows(PyObject *object, const char *name, int columns, int32_t low,
                          int32_t high) {
    PyArrayObject *plain = plain_rows(object, columns, low, high);
    if (plain) return plain;
    PyArrayObject *doubles = as_doubles(object, name, columns);
    if (!doubles) return NULL;
    npy_intp shape[] = {PyArray_DIM(doubles, 0), columns};
    PyArrayObject *rows = (PyArrayObject *)PyArray_SimpleNew(columns ? 2 : 1, shape, NPY_INT32);
    const double *values = PyArray_DATA(doubles);
    for (npy_intp i = 0, count = PyArray_SIZE(doubles); rows && i < count; i++) {
        double value = values[i];
        if (value >= low && value <= high && value == (int32_t)value) {
            ((int32_t *)PyArray_DATA(rows))[i] = (int32_t)value;
            continue;
        }
        char text[32];
        PyOS_snprintf(text, sizeof text, "%.15g", value);
        PyErr_Format(PyExc_ValueError, "%s[%zd] holds %s; expected a whole number from %d to %d",
                     name, (Py_ssize_t)(i / DA_MAX(columns, 1)), text, (int)low, (int)high);
        Py_CLEAR(rows);
    }
    Py_DECREF(doubles);
    return rows;
}
