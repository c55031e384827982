/* The types Allocator and Slot. A single call is lean, and a batch runs without the GIL. */
#include "bind/bind.h"

#include <structmember.h>

typedef struct {
    PyObject ob_base;
    da_slot slot;
} slot_object;

typedef struct {
    PyObject ob_base;
    da_allocator core;
    PyTypeObject *slot_type;
    /* A batch holds the lock and sets `busy`, so a single call need only read a flag. */
    PyThread_type_lock lock;
    bool busy;
} allocator_object;

static PyObject *slot_rect(PyObject *object, void *Py_UNUSED(closure)) {
    da_rect rect = ((slot_object *)object)->slot.rect;
    return Py_BuildValue("iiii", rect.x, rect.y, rect.w, rect.h);
}

static PyObject *slot_repr(PyObject *object) {
    da_rect rect = ((slot_object *)object)->slot.rect;
    return PyUnicode_FromFormat("<Slot %dx%d at %d, %d>", rect.w, rect.h, rect.x, rect.y);
}

static void slot_dealloc(PyObject *object) {
    PyTypeObject *type = Py_TYPE(object);
    PyObject_Free(object);
    Py_DECREF(type);
}

static PyMemberDef slot_members[] = {
    {"id", T_LONGLONG, offsetof(slot_object, slot.id), READONLY, NULL},
    {"x", T_INT, offsetof(slot_object, slot.rect.x), READONLY, NULL},
    {"y", T_INT, offsetof(slot_object, slot.rect.y), READONLY, NULL},
    {"width", T_INT, offsetof(slot_object, slot.rect.w), READONLY, NULL},
    {"height", T_INT, offsetof(slot_object, slot.rect.h), READONLY, NULL},
    {0},
};

static PyGetSetDef slot_properties[] = {{"rect", slot_rect, NULL, "x, y, width, height", NULL},
                                        {0}};

static PyType_Slot slot_slots[] = {
    {Py_tp_doc, "A place that an Allocator gave out."},
    {Py_tp_members, slot_members},
    {Py_tp_getset, slot_properties},
    {Py_tp_repr, slot_repr},
    {Py_tp_dealloc, slot_dealloc},
    {0},
};

static PyType_Spec slot_spec = {"dynatlas._core.Slot", sizeof(slot_object), 0,
                                Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slot_slots};

/* Waits for another thread's batch. Run no Python code between this and the use of the result. */
static da_allocator *idle(PyObject *object) {
    allocator_object *self = (allocator_object *)object;
    while (self->busy) {
        PyThreadState *thread = PyEval_SaveThread();
        PyThread_acquire_lock(self->lock, WAIT_LOCK);
        PyThread_release_lock(self->lock);
        PyEval_RestoreThread(thread);
    }
    return &self->core;
}

static PyThreadState *begin_batch(allocator_object *self) {
    idle((PyObject *)self);
    self->busy = true;
    PyThread_acquire_lock(self->lock, WAIT_LOCK);
    return PyEval_SaveThread();
}

static void end_batch(allocator_object *self, PyThreadState *thread) {
    PyEval_RestoreThread(thread);
    self->busy = false;
    PyThread_release_lock(self->lock);
}

static bool is_page_size(da_size size, da_size least) {
    if (size.w >= least.w && size.h >= least.h && DA_MAX(size.w, size.h) <= DA_MAX_SIDE)
        return true;
    PyErr_Format(PyExc_ValueError, "size must be from %dx%d to %dx%d, not %dx%d", least.w, least.h,
                 DA_MAX_SIDE, DA_MAX_SIDE, size.w, size.h);
    return false;
}

static PyObject *allocator_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords)) {
    da_size size;
    int shelves;
    unsigned long long serial;
    if (!PyArg_ParseTuple(args, "(ii)pK:Allocator", &size.w, &size.h, &shelves, &serial) ||
        !is_page_size(size, (da_size){1, 1}))
        return NULL;
    PyObject *slot_type = PyObject_GetAttrString((PyObject *)type, "_slot_type");
    allocator_object *self = slot_type ? (allocator_object *)PyType_GenericAlloc(type, 0) : NULL;
    if (!self) {
        Py_XDECREF(slot_type);
        return NULL;
    }
    self->slot_type = (PyTypeObject *)slot_type;
    self->lock = PyThread_allocate_lock();
    const da_algorithm *algorithm = shelves ? &da_loose_shelf : &da_maxrects_recent;
    if (self->lock && da_allocator_init(&self->core, algorithm, size, serial) == DA_OK)
        return (PyObject *)self;
    Py_DECREF(self);
    return PyErr_NoMemory();
}

static void allocator_dealloc(PyObject *object) {
    allocator_object *self = (allocator_object *)object;
    da_allocator_destroy(&self->core);
    if (self->lock) PyThread_free_lock(self->lock);
    Py_XDECREF((PyObject *)self->slot_type);
    free_object(object);
}

/* A side that no page can hold is cut down to one that still fits none. */
static bool read_side(PyObject *object, const char *name, int32_t *side) {
    int overflow;
    long value = PyLong_AsLongAndOverflow(object, &overflow);
    *side = overflow > 0 || value > DA_MAX_SIDE ? DA_MAX_SIDE + 1 : (int32_t)DA_MAX(value, 0);
    if (*side > 0) return true;
    if (!PyErr_Occurred()) {
        PyErr_Format(PyExc_ValueError, "%s must be at least 1, not %R", name, object);
    } else if (PyErr_ExceptionMatches(PyExc_TypeError)) {
        PyErr_Clear();
        PyErr_Format(PyExc_TypeError, "%s must be a whole number, not %R", name, object);
    }
    return false;
}

static PyObject *py_allocate(PyObject *object, PyObject *const *args, Py_ssize_t count) {
    if (count != 2) return PyErr_Format(PyExc_TypeError, "allocate takes a width and a height");
    da_size size;
    if (!read_side(args[0], "width", &size.w) || !read_side(args[1], "height", &size.h))
        return NULL;
    slot_object *slot = PyObject_New(slot_object, ((allocator_object *)object)->slot_type);
    if (!slot) return NULL;
    const da_slot *made;
    da_status status = da_allocate(idle(object), size, &made);
    if (status == DA_OK) {
        slot->slot = *made;
        return (PyObject *)slot;
    }
    Py_DECREF(slot);
    return status == DA_FULL ? Py_NewRef(Py_None) : raise_status(status);
}

static bool read_id(PyObject *self, PyObject *object, da_id *id) {
    int overflow;
    if (Py_TYPE(object) == ((allocator_object *)self)->slot_type) {
        *id = ((slot_object *)object)->slot.id;
        return true;
    }
    if (!PyIndex_Check(object)) {
        PyErr_Format(PyExc_TypeError, "expected a slot or its id, not %R", object);
        return false;
    }
    *id = PyLong_AsLongLongAndOverflow(object, &overflow);
    return *id != -1 || !PyErr_Occurred();
}

static PyObject *py_free(PyObject *self, PyObject *slot) {
    da_id id;
    if (!read_id(self, slot, &id)) return NULL;
    da_status status = da_deallocate(idle(self), id);
    return status == DA_OK ? Py_NewRef(Py_None) : raise_status(status);
}

static int allocator_contains(PyObject *self, PyObject *slot) {
    da_id id;
    return read_id(self, slot, &id) ? da_find_slot(idle(self), id) != NULL : -1;
}

static Py_ssize_t allocator_length(PyObject *self) { return idle(self)->count; }

static PyObject *py_free_many(PyObject *object, PyObject *given) {
    allocator_object *self = (allocator_object *)object;
    PyArrayObject *ids = (PyArrayObject *)PyArray_FROMANY(
        given, NPY_INT64, 1, 1, NPY_ARRAY_IN_ARRAY | NPY_ARRAY_ENSURECOPY);
    if (!ids) return NULL;
    size_t culprit, count = (size_t)PyArray_DIM(ids, 0);
    PyThreadState *thread = begin_batch(self);
    da_status status = da_deallocate_many(&self->core, PyArray_DATA(ids), count, &culprit);
    end_batch(self, thread);
    Py_DECREF(ids);
    if (status == DA_STALE)
        PyErr_Format(PyExc_ValueError, "slots[%zu]: %s", culprit, da_status_message(status));
    return status == DA_OK ? Py_NewRef(Py_None) : raise_status(status);
}

static PyObject *py_replay(PyObject *object, PyObject *args) {
    allocator_object *self = (allocator_object *)object;
    PyObject *given;
    const char *name;
    int least;
    if (!PyArg_ParseTuple(args, "Osi:_replay", &given, &name, &least)) return NULL;
    PyArrayObject *rows = int32_rows(given, name, 2, least, INT32_MAX);
    if (!rows) return NULL;
    PyObject *ids = PyArray_SimpleNew(1, PyArray_DIMS(rows), NPY_INT64), *result = NULL;
    if (ids) {
        size_t culprit, count = (size_t)PyArray_DIM(rows, 0);
        PyThreadState *thread = begin_batch(self);
        da_status status = da_replay(&self->core, PyArray_DATA(rows), count,
                                     PyArray_DATA((PyArrayObject *)ids), &culprit);
        end_batch(self, thread);
        if (status == DA_INVALID)
            PyErr_Format(PyExc_ValueError,
                         "%s[%zu] is neither a size nor (0, k) for an earlier size not yet freed",
                         name, culprit);
        result = status == DA_OK ? PyTuple_Pack(2, ids, rows) : raise_status(status);
    }
    Py_DECREF(rows);
    Py_XDECREF(ids);
    return result;
}

static PyObject *py_grow(PyObject *self, PyObject *args) {
    da_size size;
    if (!PyArg_ParseTuple(args, "(ii):_grow", &size.w, &size.h)) return NULL;
    da_placer *placer = idle(self)->placer;
    if (!is_page_size(size, (da_size){placer->width, placer->height})) return NULL;
    da_status status = placer->algorithm->grow(placer, size.w, size.h);
    return status == DA_OK ? Py_NewRef(Py_None) : raise_status(status);
}

static PyObject *py_clear(PyObject *self, PyObject *Py_UNUSED(args)) {
    da_status status = da_allocator_clear(idle(self));
    return status == DA_OK ? Py_NewRef(Py_None) : raise_status(status);
}

static PyObject *get_size(PyObject *self, void *Py_UNUSED(closure)) {
    const da_placer *placer = idle(self)->placer;
    return Py_BuildValue("ii", placer->width, placer->height);
}

static PyObject *get_occupancy(PyObject *self, void *Py_UNUSED(closure)) {
    const da_allocator *core = idle(self);
    return PyFloat_FromDouble((double)core->area / core->placer->width / core->placer->height);
}

static PyObject *get_rects(PyObject *self, void *Py_UNUSED(closure)) {
    const da_allocator *core = idle(self);
    PyObject *rects = PyArray_SimpleNew(2, ((npy_intp[]){core->count, 4}), NPY_INT32);
    if (!rects) return NULL;
    da_rect *out = PyArray_DATA((PyArrayObject *)rects);
    for (int32_t i = 0; i < core->length; i++)
        if (core->slots[i].id >= 0) *out++ = core->slots[i].rect;
    return rects;
}

static PyObject *get_free_rects(PyObject *self, void *Py_UNUSED(closure)) {
    return free_rects_of(idle(self)->placer);
}

PyObject *free_rects_of(const da_placer *placer) {
    npy_intp shape[] = {(npy_intp)placer->algorithm->free_rects(placer, NULL), 4};
    PyObject *rects = PyArray_SimpleNew(2, shape, NPY_INT32);
    if (rects) placer->algorithm->free_rects(placer, PyArray_DATA((PyArrayObject *)rects));
    return rects;
}

void free_object(PyObject *object) {
    PyTypeObject *type = Py_TYPE(object);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(object);
    Py_DECREF(type);
}

static PyMethodDef allocator_methods[] = {
    {"allocate", (PyCFunction)(void (*)(void))py_allocate, METH_FASTCALL,
     "allocate($self, width, height, /)\n--\n\nReturn a Slot, or None if there is no room."},
    {"free", py_free, METH_O,
     "free($self, slot, /)\n--\n\nFree a slot, or the slot with an id. ValueError if it is not "
     "live."},
    {"clear", py_clear, METH_NOARGS, "clear($self, /)\n--\n\nFree every slot."},
    {"_free_many", py_free_many, METH_O, NULL},
    {"_replay", py_replay, METH_VARARGS, NULL},
    {"_grow", py_grow, METH_VARARGS, NULL},
    {0},
};

static PyGetSetDef allocator_properties[] = {
    {"size", get_size, NULL, "Width and height of the page.", NULL},
    {"occupancy", get_occupancy, NULL, "The share of the page that slots take.", NULL},
    {"rects", get_rects, NULL, "(n, 4) x, y, width and height of the live slots.", NULL},
    {"free_rects", get_free_rects, NULL, "(k, 4) free rectangles, which may overlap.", NULL},
    {0},
};

static PyType_Slot allocator_slots[] = {
    {Py_tp_new, allocator_new},
    {Py_tp_dealloc, allocator_dealloc},
    {Py_tp_methods, allocator_methods},
    {Py_tp_getset, allocator_properties},
    {Py_sq_length, allocator_length},
    {Py_sq_contains, allocator_contains},
    {0},
};

static PyType_Spec allocator_spec = {"dynatlas._core.Allocator", sizeof(allocator_object), 0,
                                     Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, allocator_slots};

int bind_allocator(PyObject *module) {
    PyObject *slot = PyType_FromSpec(&slot_spec);
    PyObject *allocator = slot ? PyType_FromSpec(&allocator_spec) : NULL;
    bool failed = !allocator || PyObject_SetAttrString(allocator, "_slot_type", slot) < 0 ||
                  PyModule_AddType(module, (PyTypeObject *)slot) < 0 ||
                  PyModule_AddType(module, (PyTypeObject *)allocator) < 0;
    Py_XDECREF(slot);
    Py_XDECREF(allocator);
    return failed ? -1 : 0;
}
