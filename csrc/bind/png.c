/* The optional extension module dynatlas._png.
 *
 * One call both reads and decodes a file. For a small sprite, handing over the GIL at each system
 * call would cost more than the decoding. */
#define DA_OWNS_NUMPY_API
#include "bind/bind.h"

#include "pixel/png.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#ifndef S_ISREG
#define S_ISREG(mode) (((mode)&_S_IFMT) == _S_IFREG)
#endif

enum { TAIL = 128 };

typedef struct {
    da_image image;
    char tail[TAIL];
    size_t tail_size;
} decoded;

/* Takes regular files only: a pipe may never end. Where `path` is not the system's own spelling, as
 * on Windows outside ASCII, this fails, and Python reads the file. */
static bool decode_file(const char *path, uint64_t most_texels, decoded *result) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > INT_MAX)
        return false;
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    size_t size = (size_t)status.st_size;
    uint8_t *memory = da_alloc(DA_PNG_HEADROOM + size, 1);
    bool done = memory && setvbuf(file, NULL, _IONBF, 0) == 0 &&
                fread(memory + DA_PNG_HEADROOM, 1, size, file) == size;
    (void)fclose(file);
    if (done) {
        uint8_t *data = memory + DA_PNG_HEADROOM;
        result->tail_size = DA_MIN(size, (size_t)TAIL);
        memcpy(result->tail, data + size - result->tail_size, result->tail_size);
        done = da_decode_png(data, size, most_texels, &result->image) == DA_OK;
    }
    da_free(memory);
    return done;
}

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

static PyObject *py_read(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *path;
    unsigned long long most_texels;
    if (!PyArg_ParseTuple(args, "O&K:read", PyUnicode_FSConverter, &path, &most_texels))
        return NULL;
    const char *spelling = PyBytes_AsString(path);
    decoded result;
    PyThreadState *thread = PyEval_SaveThread();
    bool done = decode_file(spelling, most_texels, &result);
    PyEval_RestoreThread(thread);
    Py_DECREF(path);
    if (!done) return Py_NewRef(Py_None);
    return Py_BuildValue("Ny#", adopt(result.image), result.tail, (Py_ssize_t)result.tail_size);
}

static int fill_module(PyObject *Py_UNUSED(module)) {
    da_prepare_png();
    return PyArray_ImportNumPyAPI();
}

static PyMethodDef methods[] = {
    {"read", py_read, METH_VARARGS, "A sound PNG file's texels and last bytes, or else None."},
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
