/* The idioms of extension modules. */
/* { dg-options "-fplugin-arg-libautodiff-model=cpython" } */
/* { dg-packages "python3" } */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

typedef struct {
  PyObject_HEAD PyObject *name, *cache;
  int size;
} Node;

static PyObject *Failure;
static PyTypeObject NodeType;

static PyObject *bad_getter(Node *self, void *closure)
{
  return self->name; /* { dg-warning "ownership-contract" } */
}

static int bad_setter(Node *self, PyObject *value, void *closure)
{
  Py_XDECREF(self->name);
  self->name = value; /* { dg-warning "ownership-over-release" } */
  return 0;
}

static int bad_init(Node *self, PyObject *args, PyObject *keywords)
{
  PyObject *cache;
  if (!PyArg_ParseTuple(args, "O", &cache))
    return -1;
  self->cache = cache; /* { dg-warning "ownership-over-release" } */
  return 0;
}

static PyObject *bad_iter(PyObject *self)
{
  return self; /* { dg-warning "ownership-contract" } */
}

static PyObject *bad_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
  Node *self = PyObject_New(Node, type);
  if (!self)
    return NULL;
  if (!(self->name = PyUnicode_FromString("")))
    return NULL; /* { dg-warning "ownership-leak" } */
  return (PyObject *)self;
}

static PyObject *bad_boolean(PyObject *self, PyObject *arg)
{
  return PyLong_Check(arg) ? Py_True : Py_False; /* { dg-warning "ownership-contract" } */
}

static PyObject *bad_item_returned(PyObject *self, PyObject *arg)
{
  return PyList_GetItem(arg, 0); /* { dg-warning "ownership-contract" } */
}

static PyObject *bad_tuple_item_returned(PyObject *self, PyObject *args)
{
  return PyTuple_GET_ITEM(args, 0); /* { dg-warning "ownership-contract" } */
}

static PyObject *bad_parsed_released(PyObject *self, PyObject *args)
{
  PyObject *a;
  if (!PyArg_ParseTuple(args, "O!", &PyList_Type, &a))
    return NULL;
  Py_DECREF(a); /* { dg-warning "ownership-over-release" } */
  Py_RETURN_NONE;
}

static PyObject *bad_none_result_dropped(PyObject *self, PyObject *arg)
{
  PyObject *r = PyObject_CallNoArgs(arg);
  if (!r)
    return NULL;
  if (r == Py_None)
    Py_RETURN_FALSE; /* { dg-warning "ownership-leak" } */
  return r;
}

static PyObject *bad_none_stolen(PyObject *self, PyObject *arg)
{
  PyObject *t = PyTuple_New(1);
  if (t)
    PyTuple_SET_ITEM(t, 0, Py_None); /* { dg-warning "ownership-over-release" } */
  return t;
}

static PyObject *bad_list_on_error(PyObject *self, PyObject *arg)
{
  PyObject *list = PyList_New(3);
  if (!list)
    return NULL;
  for (int i = 0; i < 3; i++) {
    PyObject *n = PyLong_FromLong(i);
    if (!n)
      return NULL; /* { dg-warning "ownership-leak" } */
    PyList_SET_ITEM(list, i, n);
  }
  return list;
}

static PyObject *bad_set_item_steals_on_failure(PyObject *self, PyObject *arg)
{
  PyObject *n = PyLong_FromLong(1);
  if (PyList_SetItem(arg, 0, n) < 0) {
    Py_XDECREF(n); /* { dg-warning "ownership-over-release" } */
    return NULL;
  }
  Py_RETURN_NONE;
}

static PyObject *bad_item_after_its_dict(PyObject *self, PyObject *arg)
{
  PyObject *dict = PyObject_GetAttrString(arg, "d");
  if (!dict)
    return NULL;
  PyObject *value = PyDict_GetItemString(dict, "k");
  Py_DECREF(dict);
  return Py_XNewRef(value); /* { dg-warning "ownership-use-after-release" } */
}

static PyObject *bad_bytes_after_release(PyObject *self, PyObject *arg)
{
  PyObject *bytes = PyObject_Bytes(arg);
  if (!bytes)
    return NULL;
  const char *text = PyBytes_AS_STRING(bytes);
  Py_DECREF(bytes);
  return PyUnicode_FromString(text); /* { dg-warning "ownership-use-after-release" } */
}

static PyObject *bad_fast_sequence(PyObject *self, PyObject *arg)
{
  PyObject *fast = PySequence_Fast(arg, "");
  if (!fast)
    return NULL;
  double total = 0;
  for (Py_ssize_t i = 0; i < PySequence_Fast_GET_SIZE(fast); i++)
    total += PyFloat_AsDouble(PySequence_Fast_GET_ITEM(fast, i));
  return PyFloat_FromDouble(total); /* { dg-warning "ownership-leak" } */
}

static PyObject *bad_text_filled(PyObject *self, PyObject *arg)
{
  PyObject *text = PyUnicode_New(2, 127);
  if (!text)
    return NULL;
  PyUnicode_WRITE(PyUnicode_KIND(text), PyUnicode_DATA(text), 0, 'a');
  if (PyObject_IsTrue(arg) < 0)
    return NULL; /* { dg-warning "ownership-leak" } */
  return text;
}

static PyObject *bad_bytes_filled(PyObject *self, PyObject *arg)
{
  PyObject *bytes = PyBytes_FromStringAndSize(NULL, 64);
  if (!bytes)
    return NULL;
  if (fread(PyBytes_AS_STRING(bytes), 1, 64, stdin) != 64)
    return NULL; /* { dg-warning "ownership-leak" } */
  return bytes;
}

static PyObject *bad_message_argument(PyObject *self, PyObject *arg)
{
  return PyErr_Format(Failure, "%U", PyObject_Repr(arg)); /* { dg-warning "ownership-leak" } */
}

static PyObject *bad_assigned_later(PyObject *self)
{
  return Py_None; /* { dg-warning "ownership-contract" } */
}

static PyObject *good_getter(Node *self, void *closure)
{
  PyObject *r = self->name ? self->name : Py_None;
  Py_INCREF(r);
  return r;
}

static int good_setter(Node *self, PyObject *value, void *closure)
{
  Py_XINCREF(value);
  Py_XSETREF(self->name, value);
  return 0;
}

static int good_init(Node *self, PyObject *args, PyObject *keywords)
{
  PyObject *name = NULL, *old;
  if (!PyArg_ParseTuple(args, "|Oi", &name, &self->size))
    return -1;
  if (name) {
    old = self->name;
    Py_INCREF(name);
    self->name = name;
    Py_XDECREF(old);
  }
  return 0;
}

static int good_parsed_into_a_field(Node *self, PyObject *args, PyObject *keywords)
{
  if (!PyArg_ParseTuple(args, "O", &self->name))
    return -1;
  Py_INCREF(self->name);
  return 0;
}

static void good_dealloc(Node *self)
{
  PyTypeObject *type = Py_TYPE(self);
  Py_CLEAR(self->name);
  Py_XDECREF(self->cache);
  type->tp_free(self);
  Py_DECREF(type);
}

static int good_traverse(Node *self, visitproc visit, void *arg)
{
  Py_VISIT(self->name);
  return 0;
}

static PyObject *good_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
  Node *self = (Node *)type->tp_alloc(type, 0);
  if (self && !(self->name = PyUnicode_FromString("")))
    Py_CLEAR(self);
  return (PyObject *)self;
}

static PyObject *good_cached(Node *self, PyObject *unused)
{
  if (!self->cache && !(self->cache = PyObject_Repr(self->name)))
    return NULL;
  Py_INCREF(self->cache);
  return self->cache;
}

static PyObject *good_none_by_either_name(PyObject *self, PyObject *arg)
{
  PyObject *r = PyObject_CallNoArgs(arg);
  if (r == Py_None) {
    Py_DECREF(Py_None);
    Py_RETURN_TRUE;
  }
  return r;
}

static PyObject *good_none_retained_for_the_argument(PyObject *self, PyObject *arg)
{
  if (arg == Py_None)
    Py_INCREF(Py_None);
  else
    Py_INCREF(arg);
  return arg;
}

static PyObject *good_none_as_a_default(PyObject *self, PyObject *arg)
{
  PyObject *a = PyLong_Check(arg) ? PyObject_Repr(arg) : Py_None;
  if (!a)
    return NULL;
  PyObject *r = PyTuple_Pack(1, a);
  if (a != Py_None)
    Py_DECREF(a);
  return r;
}

static PyObject *good_type_tested_twice(PyObject *self, PyObject *arg)
{
  PyObject *text = arg;
  if (!PyUnicode_Check(arg) && !(text = PyObject_Str(arg)))
    return NULL;
  Py_ssize_t n = PyObject_Length(text);
  if (!PyUnicode_Check(arg))
    Py_DECREF(text);
  return PyLong_FromSsize_t(n);
}

static PyObject *good_tuple_item(PyObject *self, PyObject *args)
{
  Py_INCREF(PyTuple_GET_ITEM(args, 0));
  return PyTuple_GET_ITEM(args, 0);
}

static PyObject *good_argument_array(PyObject *self, PyObject *const *args, Py_ssize_t n)
{
  PyObject *all[2] = {args[0], PyLong_FromLong(n)};
  if (!all[1])
    return NULL;
  PyObject *r = PyObject_Vectorcall(self, all, 2, NULL);
  Py_DECREF(all[1]);
  return r;
}

static PyObject *good_error_saved(PyObject *self, PyObject *arg)
{
  PyObject *type, *value, *trace;
  PyErr_Fetch(&type, &value, &trace);
  PyErr_NormalizeException(&type, &value, &trace);
  if (PyErr_GivenExceptionMatches(type, Failure)) {
    Py_XDECREF(type);
    Py_XDECREF(trace);
    return value;
  }
  PyErr_Restore(type, value, trace);
  return NULL;
}

static PyObject *good_converter(PyObject *self, PyObject *args)
{
  PyObject *path = NULL;
  if (!PyArg_ParseTuple(args, "O&", PyUnicode_FSConverter, &path))
    return NULL;
  return path;
}

static PyObject *good_appended(PyObject *self, PyObject *arg)
{
  PyObject *text = PyUnicode_FromString("<");
  PyUnicode_AppendAndDel(&text, PyObject_Repr(arg));
  return text;
}

static PyObject *good_sum(PyObject *self, PyObject *arg)
{
  PyObject *total = PyLong_FromLong(0), *key, *value;
  Py_ssize_t at = 0;
  while (total && PyDict_Next(arg, &at, &key, &value))
    Py_SETREF(total, PyNumber_Add(total, value));
  return total;
}

static PyObject *good_error_tested_instead(PyObject *self, PyObject *arg)
{
  PyObject *next = PyIter_Next(arg);
  if (PyErr_Occurred())
    return NULL;
  return next;
}

#define METHOD(name)                                                                                                   \
  {                                                                                                                    \
#name, (PyCFunction)(void (*)(void))name                                                                           \
  }
static PyMethodDef methods[] = {METHOD(bad_boolean),
                                METHOD(bad_item_returned),
                                METHOD(bad_tuple_item_returned),
                                METHOD(bad_parsed_released),
                                METHOD(bad_none_result_dropped),
                                METHOD(bad_none_stolen),
                                METHOD(bad_list_on_error),
                                METHOD(bad_set_item_steals_on_failure),
                                METHOD(bad_item_after_its_dict),
                                METHOD(bad_bytes_after_release),
                                METHOD(bad_fast_sequence),
                                METHOD(bad_text_filled),
                                METHOD(bad_bytes_filled),
                                METHOD(bad_message_argument),
                                METHOD(good_cached),
                                METHOD(good_none_by_either_name),
                                METHOD(good_none_retained_for_the_argument),
                                METHOD(good_none_as_a_default),
                                METHOD(good_type_tested_twice),
                                METHOD(good_tuple_item),
                                METHOD(good_argument_array),
                                METHOD(good_error_saved),
                                METHOD(good_converter),
                                METHOD(good_appended),
                                METHOD(good_sum),
                                METHOD(good_error_tested_instead),
                                {NULL}};
static PyGetSetDef properties[] = {
    {"a", (getter)bad_getter, (setter)bad_setter}, {"b", (getter)good_getter, (setter)good_setter}, {NULL}};
static PyType_Slot slots[] = {
    {Py_tp_init, bad_init}, {Py_tp_iter, bad_iter}, {Py_tp_new, bad_new}, {Py_tp_init, good_parsed_into_a_field}, {0}};
static PyTypeObject NodeType = {PyVarObject_HEAD_INIT(NULL, 0).tp_init = (initproc)good_init,
                                .tp_dealloc = (destructor)good_dealloc, .tp_traverse = (traverseproc)good_traverse,
                                .tp_new = good_new};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "nodes"};

PyObject *PyInit_good(void)
{
  NodeType.tp_repr = bad_assigned_later;
  PyObject *module = PyModule_Create(&definition);
  if (!module)
    return NULL;
  Py_INCREF(&NodeType);
  if (PyModule_AddObject(module, "Node", (PyObject *)&NodeType) < 0) {
    Py_DECREF(&NodeType);
    goto fail;
  }
  Failure = PyErr_NewException("nodes.Failure", NULL, NULL);
  Py_XINCREF(Failure);
  if (PyModule_AddObject(module, "Failure", Failure) < 0) {
    Py_XDECREF(Failure);
    Py_CLEAR(Failure);
    goto fail;
  }
  return module;
fail:
  Py_DECREF(module);
  return NULL;
}
