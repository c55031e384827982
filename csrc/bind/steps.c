/* The free rectangles of a page, for dynatlas.lab.stepping. */
#include "bind/bind.h"
#include "place/maxrects/free_list.h"

static da_status carve_all(da_free_list *list, PyArrayObject *spaces, PyArrayObject *taken) {
    const da_rect *space = PyArray_DATA(spaces), *rect = PyArray_DATA(taken);
    da_free_list_empty(list);
    DA_TRY(da_free_list_reserve(list, (int32_t)PyArray_DIM(spaces, 0)));
    for (npy_intp k = 0; k < PyArray_DIM(spaces, 0); k++) da_free_list_add(list, space[k]);
    for (npy_intp k = 0; k < PyArray_DIM(taken, 0); k++)
        DA_TRY(da_free_list_carve(list, rect[k], (da_size){1, 1}));
    return DA_OK;
}

static PyObject *rows_of(const da_free_list *list) {
    PyObject *array = PyArray_SimpleNew(2, ((npy_intp[]){list->count, 4}), NPY_INT32);
    if (array) da_free_list_export(list, PyArray_DATA((PyArrayObject *)array));
    return array;
}

static PyObject *py_carve(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *given_spaces, *given_taken, *result = NULL;
    if (!PyArg_ParseTuple(args, "OO:carve", &given_spaces, &given_taken)) return NULL;
    PyArrayObject *spaces = int32_rows(given_spaces, "free", 4, 0, DA_MAX_SIDE);
    PyArrayObject *taken = spaces ? int32_rows(given_taken, "taken", 4, 0, DA_MAX_SIDE) : NULL;
    if (taken) {
        da_free_list list = {0};
        PyThreadState *thread = PyEval_SaveThread();
        da_status status = carve_all(&list, spaces, taken);
        PyEval_RestoreThread(thread);
        result = status == DA_OK ? rows_of(&list) : raise_status(status);
        da_free_list_destroy(&list);
    }
    Py_XDECREF((PyObject *)spaces);
    Py_XDECREF((PyObject *)taken);
    return result;
}

static PyMethodDef methods[] = {
    {"carve", py_carve, METH_VARARGS, "Take rectangles out of a set of maximal free ones."},
    {0},
};

int bind_steps(PyObject *module) { return PyModule_AddFunctions(module, methods); }
