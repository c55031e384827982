/* What the bindings share. This folder alone includes Python.h: arguments in, arrays out. */
#ifndef DA_BIND_H
#define DA_BIND_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_1_25_API_VERSION
#define NPY_TARGET_VERSION NPY_1_25_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL dynatlas_numpy_api
#ifndef DA_OWNS_NUMPY_API
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>
#include <stdlib.h>
#include <string.h>

#include "dynatlas.h"

/* Each adds its functions and types to the module, and returns 0 or -1. */
int bind_allocator(PyObject *module);
int bind_analysis(PyObject *module);
int bind_cocos(PyObject *module);
int bind_dynamic_atlas(PyObject *module);
int bind_batch(PyObject *module);
int bind_pack(PyObject *module);
int bind_pixel(PyObject *module);
int bind_steps(PyObject *module);
int bind_uv(PyObject *module);

/* Raises MemoryError or ValueError for a status, and returns NULL. DA_STOPPED keeps the exception
 * that the callback raised. */
PyObject *raise_status(da_status status);

/* An "O&" converter to a borrowed PyArrayObject *: a (height, width, 4) uint8 array whose texels
 * are packed within each row. Rows may lie any PyArray_STRIDE(image, 0) bytes apart. */
int rgba_image(PyObject *object, void *image);
int writable_rgba_image(PyObject *object, void *image);

/* A new, private, contiguous int32 copy of an array-like of whole numbers, each within
 * low..high. Its shape is (n, columns), or (n,) if columns is 0. An error names the argument
 * and the row. Being private, it is safe to read without the GIL. */
PyArrayObject *int32_rows(PyObject *object, const char *name, int columns, int32_t low,
                          int32_t high);

/* A new (k, 4) int32 array of a placer's free rectangles. */
PyObject *free_rects_of(const da_placer *placer);

/* The last step of a heap type's tp_dealloc. */
void free_object(PyObject *object);

#endif
