/* The core of DynamicAtlas. Its Python front holds a lock round every call, and keeps the keys. */
#include "bind/bind.h"

/* Below this, giving up the GIL costs more than the copy. */
enum { FEW_TEXELS = 1 << 14 };

typedef struct {
    PyObject ob_base;
    da_atlas core;
    PyObject *pages; /* a list of the read-only arrays that own the texels */
} atlas_object;

static da_atlas *core_of(PyObject *self) { return &((atlas_object *)self)->core; }

static PyObject *atlas_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords)) {
    da_atlas_options options;
    int evict;
    if (!PyArg_ParseTuple(args, "(ii)iiip:DynamicAtlas", &options.page.w, &options.page.h,
                          &options.max_pages, &options.extrude, &options.padding, &evict))
        return NULL;
    options.evict = evict;
    atlas_object *self = (atlas_object *)PyType_GenericAlloc(type, 0);
    if (!self) return NULL;
    self->pages = PyList_New(0);
    if (self->pages && da_atlas_init(&self->core, options) == DA_OK) return (PyObject *)self;
    Py_DECREF(self);
    return PyErr_NoMemory();
}

static void atlas_dealloc(PyObject *self) {
    da_atlas_destroy(core_of(self));
    Py_XDECREF(((atlas_object *)self)->pages);
    free_object(self);
}

/* Lets go of the arrays of closed pages. */
static int forget_closed_pages(atlas_object *self) {
    return PyList_SetSlice(self->pages, self->core.page_count, PY_SSIZE_T_MAX, NULL);
}

static bool open_page(atlas_object *self) {
    da_size size = self->core.options.page;
    PyObject *page = PyArray_ZEROS(3, ((npy_intp[]){size.h, size.w, 4}), NPY_UINT8, 0);
    bool opened = page && forget_closed_pages(self) == 0 && PyList_Append(self->pages, page) == 0;
    if (opened) {
        PyArray_CLEARFLAGS((PyArrayObject *)page, NPY_ARRAY_WRITEABLE);
        opened = da_atlas_open_page(&self->core, PyArray_DATA((PyArrayObject *)page)) == DA_OK;
    }
    Py_XDECREF(page);
    return opened;
}

/* Whether the core can take an object as it is. A view of a page could be evicted while read. */
static bool view_of(const da_atlas *core, PyObject *object, da_image *image) {
    PyArrayObject *array;
    if (!rgba_image(object, &array)) {
        PyErr_Clear();
        return false;
    }
    npy_intp h = PyArray_DIM(array, 0), w = PyArray_DIM(array, 1), rings = core->options.extrude;
    da_size page = core->options.page;
    if (w < 1 || h < 1 || w + 2 * rings > page.w || h + 2 * rings > page.h) return false;
    *image = (da_image){PyArray_DATA(array), PyArray_STRIDE(array, 0), (int32_t)w, (int32_t)h};
    for (int32_t i = 0; i < core->page_count; i++) {
        uintptr_t offset = (uintptr_t)image->texels - (uintptr_t)core->pages[i].image.texels;
        if (offset < (uintptr_t)page.w * page.h * 4) return false;
    }
    return true;
}

static da_status add(atlas_object *self, da_addition addition, da_resident **sprite) {
    for (;;) {
        bool large = addition.image.w * addition.image.h > FEW_TEXELS;
        PyThreadState *thread = large ? PyEval_SaveThread() : NULL;
        da_status status = da_atlas_add(&self->core, addition, sprite);
        if (large) PyEval_RestoreThread(thread);
        if (status != DA_FULL || self->core.page_count >= self->core.options.max_pages)
            return status;
        if (!open_page(self)) return DA_NO_MEMORY;
    }
}

static PyObject *py_add(PyObject *self, PyObject *args) {
    da_atlas *core = core_of(self);
    PyObject *image;
    da_addition addition = {0};
    da_location at = {.page = -1};
    if (!PyArg_ParseTuple(args, "OiL|(iii):add", &image, &addition.sampler, &addition.replaces,
                          &at.page, &at.rect.x, &at.rect.y))
        return NULL;
    if (!view_of(core, image, &addition.image)) return Py_NewRef(Py_None);
    if (at.page >= 0) {
        int32_t ring = core->options.extrude;
        at.rect.w = addition.image.w;
        at.rect.h = addition.image.h;
        if (DA_MIN(at.rect.x, at.rect.y) < ring ||
            at.rect.x > core->options.page.w - at.rect.w - ring ||
            at.rect.y > core->options.page.h - at.rect.h - ring)
            return raise_status(DA_INVALID);
        addition.at = &at;
    }
    da_resident *sprite;
    da_status status = add((atlas_object *)self, addition, &sprite);
    if (status == DA_FULL) return Py_BuildValue("ii()", -1, 0);
    if (status != DA_OK) return raise_status(status);
    PyObject *evicted = PyTuple_New(core->evicted_count);
    for (int32_t i = 0; evicted && i < core->evicted_count; i++) {
        PyObject *id = PyLong_FromLongLong(core->evicted[i]);
        if (!id || PyTuple_SetItem(evicted, i, id) < 0) Py_CLEAR(evicted);
    }
    return Py_BuildValue("LLN", (long long)sprite->id, (long long)sprite->moves, evicted);
}

static da_resident *sprite_of(PyObject *self, PyObject *id) {
    da_resident *sprite = da_atlas_find(core_of(self), PyLong_AsLongLong(id));
    if (!sprite) raise_status(DA_STALE);
    return sprite;
}

static PyObject *py_remove(PyObject *self, PyObject *id) {
    da_resident *sprite = sprite_of(self, id);
    if (!sprite) return NULL;
    da_atlas_remove(core_of(self), sprite);
    return Py_NewRef(Py_None);
}

static PyObject *py_use(PyObject *self, PyObject *id) {
    da_resident *sprite = sprite_of(self, id);
    if (!sprite) return NULL;
    da_atlas_use(core_of(self), sprite);
    return PyLong_FromLongLong(sprite->moves);
}

static PyObject *py_pin(PyObject *self, PyObject *args) {
    PyObject *id;
    int pinned;
    if (!PyArg_ParseTuple(args, "Op:pin", &id, &pinned)) return NULL;
    da_resident *sprite = sprite_of(self, id);
    if (!sprite) return NULL;
    da_atlas_pin(core_of(self), sprite, pinned ? 1 : -1);
    return Py_NewRef(Py_None);
}

static PyObject *py_describe(PyObject *self, PyObject *id) {
    const da_resident *sprite = sprite_of(self, id);
    if (!sprite) return NULL;
    da_rect rect = sprite->at.rect;
    return Py_BuildValue("i(iiii)LL", sprite->at.page, rect.x, rect.y, rect.w, rect.h,
                         (long long)sprite->moves,
                         (long long)(sprite->last_use - core_of(self)->frame_start));
}

static PyObject *py_next_frame(PyObject *self, PyObject *Py_UNUSED(args)) {
    da_atlas_next_frame(core_of(self));
    return Py_NewRef(Py_None);
}

static PyObject *py_clear(PyObject *self, PyObject *Py_UNUSED(args)) {
    da_atlas_clear(core_of(self));
    return forget_closed_pages((atlas_object *)self) < 0 ? NULL : Py_NewRef(Py_None);
}

static PyObject *py_compact(PyObject *self, PyObject *args) {
    long long budget;
    if (!PyArg_ParseTuple(args, "L:compact", &budget)) return NULL;
    da_move *moves = da_alloc(core_of(self)->sprite_count, sizeof(da_move));
    if (!moves) return PyErr_NoMemory();
    int32_t count = 0;
    PyThreadState *thread = PyEval_SaveThread();
    da_status status = da_atlas_compact(core_of(self), budget, moves, &count);
    PyEval_RestoreThread(thread);
    PyObject *list = status == DA_OK ? PyList_New(count) : raise_status(status);
    for (int32_t i = 0; list && i < count; i++) {
        da_location from = moves[i].from, to = moves[i].to;
        PyObject *move = Py_BuildValue("Li(iiii)i(iiii)", (long long)moves[i].id, from.page,
                                       from.rect.x, from.rect.y, from.rect.w, from.rect.h, to.page,
                                       to.rect.x, to.rect.y, to.rect.w, to.rect.h);
        if (!move || PyList_SetItem(list, i, move) < 0) Py_CLEAR(list);
    }
    da_free(moves);
    if (list && forget_closed_pages((atlas_object *)self) < 0) Py_CLEAR(list);
    return list;
}

/* A list with one item for each open page. */
static PyObject *map_pages(PyObject *self, PyObject *(*item_of)(atlas_object *, int32_t)) {
    PyObject *list = PyList_New(core_of(self)->page_count);
    for (int32_t i = 0; list && i < core_of(self)->page_count; i++) {
        PyObject *item = item_of((atlas_object *)self, i);
        if (!item || PyList_SetItem(list, i, item) < 0) Py_CLEAR(list);
    }
    return list;
}

static PyObject *view_of_page(atlas_object *self, int32_t i) {
    return PyArray_View((PyArrayObject *)PyList_GetItem(self->pages, i), NULL, NULL);
}

static PyObject *sampler_of_page(atlas_object *self, int32_t i) {
    return PyLong_FromLong(self->core.pages[i].sampler);
}

static PyObject *dirty_of_page(atlas_object *self, int32_t i) {
    const da_atlas_page *page = &self->core.pages[i];
    PyObject *rects = PyArray_SimpleNew(2, ((npy_intp[]){page->dirty_count, 4}), NPY_INT32);
    if (rects)
        memcpy(PyArray_DATA((PyArrayObject *)rects), page->dirty,
               page->dirty_count * sizeof(da_rect));
    return rects;
}

static PyObject *free_rects_of_page(atlas_object *self, int32_t i) {
    const da_placer *space = da_atlas_free_space(&self->core, i);
    return space ? free_rects_of(space) : PyErr_NoMemory();
}

static PyObject *py_pages(PyObject *self, PyObject *Py_UNUSED(args)) {
    return map_pages(self, view_of_page);
}

static PyObject *py_samplers(PyObject *self, PyObject *Py_UNUSED(args)) {
    return map_pages(self, sampler_of_page);
}

static PyObject *py_free_rects(PyObject *self, PyObject *Py_UNUSED(args)) {
    return map_pages(self, free_rects_of_page);
}

static PyObject *py_take_dirty(PyObject *self, PyObject *Py_UNUSED(args)) {
    PyObject *list = map_pages(self, dirty_of_page);
    for (int32_t i = 0; list && i < core_of(self)->page_count; i++)
        core_of(self)->pages[i].dirty_count = 0;
    return list;
}

static PyObject *py_usage(PyObject *self, PyObject *Py_UNUSED(args)) {
    const da_atlas *core = core_of(self);
    long long pages = (long long)core->page_count * core->options.page.w * core->options.page.h;
    return Py_BuildValue("LLL", pages, (long long)core->area, (long long)core->bare_area);
}

static PyMethodDef methods[] = {
    {"add", py_add, METH_VARARGS, NULL},
    {"remove", py_remove, METH_O, NULL},
    {"use", py_use, METH_O, NULL},
    {"pin", py_pin, METH_VARARGS, NULL},
    {"describe", py_describe, METH_O, NULL},
    {"next_frame", py_next_frame, METH_NOARGS, NULL},
    {"clear", py_clear, METH_NOARGS, NULL},
    {"compact", py_compact, METH_VARARGS, NULL},
    {"pages", py_pages, METH_NOARGS, NULL},
    {"samplers", py_samplers, METH_NOARGS, NULL},
    {"free_rects", py_free_rects, METH_NOARGS, NULL},
    {"take_dirty", py_take_dirty, METH_NOARGS, NULL},
    {"usage", py_usage, METH_NOARGS, NULL},
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_new, atlas_new}, {Py_tp_dealloc, atlas_dealloc}, {Py_tp_methods, methods}, {0}};

static PyType_Spec spec = {"dynatlas._core.DynamicAtlas", sizeof(atlas_object), 0,
                           Py_TPFLAGS_DEFAULT, slots};

int bind_dynamic_atlas(PyObject *module) {
    PyObject *type = PyType_FromSpec(&spec);
    int result = type ? PyModule_AddType(module, (PyTypeObject *)type) : -1;
    Py_XDECREF(type);
    return result;
}
