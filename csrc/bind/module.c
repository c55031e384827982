/* The extension module dynatlas._core. */
#define DA_OWNS_NUMPY_API
#include "bind/bind.h"

static PyObject *py_vectors(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args)) {
    return PyUnicode_FromString(da_vectors());
}

static PyObject *py_set_vectors(PyObject *Py_UNUSED(module), PyObject *args) {
    int on;
    if (!PyArg_ParseTuple(args, "p:set_vectors", &on)) return NULL;
    da_set_vectors(on);
    return Py_NewRef(Py_None);
}

static int fill_module(PyObject *module) {
    const char *vectors = getenv("DYNATLAS_VECTORS");
    da_set_vectors(!vectors || (strcmp(vectors, "off") != 0 && strcmp(vectors, "0") != 0));
    bool failed = PyArray_ImportNumPyAPI() < 0 ||
                  PyModule_AddIntConstant(module, "MAX_SIDE", DA_MAX_SIDE) < 0 ||
                  bind_allocator(module) < 0 || bind_analysis(module) < 0 ||
                  bind_cocos(module) < 0 || bind_dynamic_atlas(module) < 0 ||
                  bind_batch(module) < 0 || bind_pack(module) < 0 || bind_pixel(module) < 0 ||
                  bind_steps(module) < 0 || bind_uv(module) < 0;
    return failed ? -1 : 0;
}

static PyMethodDef methods[] = {
    {"vectors", py_vectors, METH_NOARGS, "The vector path in use: 'avx2', 'neon' or 'off'."},
    {"set_vectors", py_set_vectors, METH_VARARGS, "Turn the vector path on or off."},
    {0},
};

static PyModuleDef_Slot slots[] = {{Py_mod_exec, fill_module}, {0}};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "dynatlas._core",
    .m_methods = methods,
    .m_slots = slots,
};

PyMODINIT_FUNC PyInit__core(void) { return PyModuleDef_Init(&definition); }
