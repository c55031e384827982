/* The row rule for the Cocos model, which keeps the cursor itself. */
#include "bind/bind.h"

static PyObject *py_place_in_rows(PyObject *Py_UNUSED(module), PyObject *args) {
    da_rows rows = {.base.algorithm = &da_cocos_rows};
    int w, h;
    if (!PyArg_ParseTuple(args, "i(iii)ii:place_in_rows", &rows.base.width, &rows.x, &rows.y,
                          &rows.next_y, &w, &h))
        return NULL;
    if (DA_MAX(DA_MAX(rows.x, rows.y), DA_MAX(w, h)) > INT32_MAX / 2)
        return raise_status(DA_INVALID);
    rows.base.height = rows.base.width;
    da_rect rect = {0};
    bool placed = da_place(&rows.base, w, h, false, &rect) == DA_OK;
    return Py_BuildValue("O(ii)(iii)", placed ? Py_True : Py_False, rect.x, rect.y, rows.x, rows.y,
                         rows.next_y);
}

static PyMethodDef methods[] = {
    {"place_in_rows", py_place_in_rows, METH_VARARGS,
     "(side, cursor, w, h) -> (placed, (x, y), cursor): one step of Cocos' row rule."},
    {0},
};

int bind_cocos(PyObject *module) { return PyModule_AddFunctions(module, methods); }
