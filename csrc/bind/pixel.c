/* Bindings for csrc/pixel. Images are arrays or views of them; results are written in place. */
#include "bind/bind.h"

/* Keeps sums of sides within 32 bits. */
enum { LONGEST_SIDE = 1 << 28 };

static int view_of(PyArrayObject *array, da_image *image) {
    npy_intp h = PyArray_DIM(array, 0), w = PyArray_DIM(array, 1);
    if (w < 1 || h < 1 || w > LONGEST_SIDE || h > LONGEST_SIDE) {
        PyErr_Format(PyExc_ValueError, "an image cannot be %zdx%zd", (Py_ssize_t)w, (Py_ssize_t)h);
        return 0;
    }
    *image = (da_image){PyArray_DATA(array), PyArray_STRIDE(array, 0), (int32_t)w, (int32_t)h};
    return 1;
}

/* "O&" converters to a da_image that is not empty. */
static int readable(PyObject *object, void *image) {
    PyArrayObject *array;
    return rgba_image(object, &array) && view_of(array, image);
}

static int writable(PyObject *object, void *image) {
    PyArrayObject *array;
    return writable_rgba_image(object, &array) && view_of(array, image);
}

/* Work on a small image is done sooner than another thread can be woken. */
static PyThreadState *release_gil(da_image image) {
    return (int64_t)image.w * image.h < (int64_t)160 * 160 ? NULL : PyEval_SaveThread();
}

static void take_gil(PyThreadState *thread) {
    if (thread) PyEval_RestoreThread(thread);
}

static PyObject *py_trim(PyObject *Py_UNUSED(module), PyObject *args) {
    da_image image;
    if (!PyArg_ParseTuple(args, "O&:trim", readable, &image)) return NULL;
    PyThreadState *thread = release_gil(image);
    da_rect rect = da_trim(image);
    take_gil(thread);
    return Py_BuildValue("iiii", rect.x, rect.y, rect.w, rect.h);
}

static PyObject *py_paste(PyObject *Py_UNUSED(module), PyObject *args) {
    da_image target, source;
    int x, y, turns = 0;
    if (!PyArg_ParseTuple(args, "O&O&ii|i:paste", writable, &target, readable, &source, &x, &y,
                          &turns))
        return NULL;
    da_rect rect = {x, y, turns % 2 ? source.h : source.w, turns % 2 ? source.w : source.h};
    if (turns < 0 || turns > 3 || x < 0 || y < 0 || x > target.w - rect.w || y > target.h - rect.h)
        return raise_status(DA_INVALID);
    PyThreadState *thread = release_gil(target);
    da_blit(da_crop(target, rect), source, turns);
    da_extrude(target, rect);
    take_gil(thread);
    return Py_NewRef(Py_None);
}

static PyObject *py_bleed(PyObject *Py_UNUSED(module), PyObject *args) {
    da_image image;
    int radius;
    if (!PyArg_ParseTuple(args, "O&i:bleed", writable, &image, &radius)) return NULL;
    PyThreadState *thread = release_gil(image);
    da_status status = da_bleed(image, radius);
    take_gil(thread);
    return status == DA_OK ? Py_NewRef(Py_None) : raise_status(status);
}

static PyObject *change_in_place(PyObject *object, void (*change)(da_image)) {
    da_image image;
    if (!writable(object, &image)) return NULL;
    PyThreadState *thread = release_gil(image);
    change(image);
    take_gil(thread);
    return Py_NewRef(Py_None);
}

static PyObject *py_premultiply(PyObject *Py_UNUSED(module), PyObject *image) {
    return change_in_place(image, da_premultiply);
}

static PyObject *py_unpremultiply(PyObject *Py_UNUSED(module), PyObject *image) {
    return change_in_place(image, da_unpremultiply);
}

static PyObject *py_resize(PyObject *Py_UNUSED(module), PyObject *args) {
    da_image target, source;
    if (!PyArg_ParseTuple(args, "O&O&:resize", writable, &target, readable, &source)) return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    da_status status = da_resize(target, source);
    take_gil(thread);
    return status == DA_OK ? Py_NewRef(Py_None) : raise_status(status);
}

static PyObject *py_scanlines(PyObject *Py_UNUSED(module), PyObject *args) {
    da_image image;
    int top, bottom, predict;
    if (!PyArg_ParseTuple(args, "O&iip:scanlines", readable, &image, &top, &bottom, &predict))
        return NULL;
    if (top < 0 || bottom < top || bottom > image.h) return raise_status(DA_INVALID);
    PyObject *bytes =
        PyBytes_FromStringAndSize(NULL, (bottom - top) * (4 * (Py_ssize_t)image.w + 1));
    if (!bytes) return NULL;
    uint8_t *to = (uint8_t *)PyBytes_AsString(bytes);
    PyThreadState *thread = release_gil(image);
    da_scanlines(to, image, top, bottom, predict);
    take_gil(thread);
    return bytes;
}

static PyObject *py_cut(PyObject *Py_UNUSED(module), PyObject *args) {
    da_image source;
    int trim, ring, alpha, radius;
    if (!PyArg_ParseTuple(args, "O&piii:cut", readable, &source, &trim, &ring, &alpha, &radius))
        return NULL;
    if (ring < 0 || ring > DA_MAX_SIDE || alpha < 0 || alpha > DA_ALPHA_PREMULTIPLY)
        return raise_status(DA_INVALID);
    PyThreadState *thread = release_gil(source);
    da_rect kept = trim ? da_trim(source) : (da_rect){0, 0, source.w, source.h};
    take_gil(thread);

    npy_intp shape[] = {kept.h + 2 * ring, kept.w + 2 * ring, 4};
    PyArrayObject *array = (PyArrayObject *)PyArray_SimpleNew(3, shape, NPY_UINT8);
    if (!array) return NULL;
    da_image block = {PyArray_DATA(array), shape[1] * 4, (int32_t)shape[1], (int32_t)shape[0]};
    thread = release_gil(block);
    da_status status = da_cut(block, source, kept, (da_alpha)alpha, radius);
    take_gil(thread);
    if (status == DA_OK) return Py_BuildValue("N(ii)", array, kept.x, kept.y);
    Py_DECREF(array);
    return raise_status(status);
}

static PyMethodDef methods[] = {
    {"trim", py_trim, METH_VARARGS, "The rectangle of an image's visible texels."},
    {"paste", py_paste, METH_VARARGS, "Copy an image into another, and extrude it to the edges."},
    {"bleed", py_bleed, METH_VARARGS, "Spread colour into clear texels, in place."},
    {"premultiply", py_premultiply, METH_O, "Multiply colour by alpha, in place."},
    {"unpremultiply", py_unpremultiply, METH_O, "Divide colour by alpha, in place."},
    {"resize", py_resize, METH_VARARGS, "Fill an image with another of any size."},
    {"scanlines", py_scanlines, METH_VARARGS, "Some rows of an image as PNG scanlines."},
    {"cut", py_cut, METH_VARARGS, "A sprite's block, and the offset of its trimmed part."},
    {0},
};

int bind_pixel(PyObject *module) { return PyModule_AddFunctions(module, methods); }
