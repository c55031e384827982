#include "bind/bind.h"

static PyMethodDef methods[] = {
    {0},
};

int bind_analysis(PyObject *module) { return PyModule_AddFunctions(module, methods); }
