/* The optional extension module dynatlas._png. */
#define DA_OWNS_NUMPY_API
#include "bind/bind.h"

#include "pixel/png.h"

static void free_texels(PyObject *capsule) { da_free(PyCapsule_GetPointer(capsule, NULL)); }

/* An array that takes over the image's texels, even on failure. */
static PyObject *adopt(da_image image) {
    PyObject *owner = PyCapsule_New(image.texels, NULL, free_texels);
    if (!owner) {
        da_free(image.texels);
        return NULL;
    }
    npy_intp shape[] = {image.h, image.w, 4};
    PyObject *array = PyArray_SimpleNewFromData(3, shape, NPY_UINT8, image.texels);
    if (!array)
        Py_DECREF(owner);
    else if (PyArray_SetBaseObject((PyArrayObject *)array, owner) < 0)
        Py_CLEAR(array);
    return array;
}

static PyObject *py_decode(PyObject *Py_UNUSED(module), PyObject *args) {
    const uint8_t *head, *scanlines;
    Py_ssize_t head_size, scanlines_size;
    if (!PyArg_ParseTuple(args, "y#y#:decode", &head, &head_size, &scanlines, &scanlines_size))
        return NULL;
    da_image image;
    const char *reason;
    PyThreadState *thread = PyEval_SaveThread();
    da_status status =
        da_decode_png((da_bytes){head, (size_t)head_size},
                      (da_bytes){scanlines, (size_t)scanlines_size}, &image, &reason);
    PyEval_RestoreThread(thread);
    if (status == DA_NO_MEMORY) return PyErr_NoMemory();
    return status == DA_OK ? adopt(image) : PyErr_Format(PyExc_ValueError, "%s", reason);
}

static int fill_module(PyObject *Py_UNUSED(module)) { return PyArray_ImportNumPyAPI(); }

static PyMethodDef methods[] = {
    {"decode", py_decode, METH_VARARGS, "RGBA texels from a PNG's first chunks and scanlines."},
    {0},
};

static PyModuleDef_Slot slots[] = {{Py_mod_exec, fill_module}, {0}};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "dynatlas._png",
    .m_methods = methods,
    .m_slots = slots,
};

PyMODINIT_FUNC PyInit__png(void) { return PyModuleDef_Init(&definition); }
