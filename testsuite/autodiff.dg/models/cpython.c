/* Idioms of CPython extensions. The functions named bad_ have one fault each. */
/* { dg-packages "python3" } */
/* { dg-options "-fplugin-arg-libautodiff-model=cpython" } */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

typedef struct {
  PyObject_HEAD
  PyObject *label;
} Box;

static PyTypeObject box_type;

static PyObject *good_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
  static char *names[] = {"size", "label", NULL};
  PyObject *label = Py_None;
  int size;
  if (!PyArg_ParseTupleAndKeywords(args, keywords, "i|O!:Box", names, &size, &PyUnicode_Type, &label))
    return NULL;
  Box *box = (Box *)type->tp_alloc(type, 0);
  if (box)
    box->label = Py_NewRef(label);
  return (PyObject *)box;
}

static void good_dealloc(Box *box)
{
  PyTypeObject *type = Py_TYPE(box);
  PyObject_GC_UnTrack(box);
  Py_CLEAR(box->label);
  type->tp_free(box);
  Py_DECREF(type);
}

static int good_setter(Box *box, PyObject *value, void *closure)
{
  Py_XINCREF(value);
  Py_XSETREF(box->label, value);
  return 0;
}

static PyObject *bad_getter(Box *box, void *closure)
{
  return PyTuple_GetItem(box->label, 0); /* { dg-warning "ownership-contract" } */
}

static PyObject *bad_iterator_slot(PyObject *self)
{
  return self; /* { dg-warning "ownership-contract" } */
}

static PyObject *bad_spec_slot(PyObject *self, PyObject *other)
{
  return other; /* { dg-warning "ownership-contract" } */
}

static PyGetSetDef properties[] = {{"label", (getter)bad_getter, (setter)good_setter}, {NULL}};
static PyTypeObject box_type = {.tp_new = good_new,
                                .tp_dealloc = (destructor)good_dealloc,
                                .tp_iter = bad_iterator_slot,
                                .tp_getset = properties};
PyType_Slot slots[] = {{Py_nb_add, bad_spec_slot}, {0}};

int bad_subtype_dropped(void)
{
  Box *box = PyObject_New(Box, &box_type);
  if (!box)
    return -1;
  box->label = PyLong_FromLong(1);
  if (!box->label)
    return -1; /* { dg-warning "ownership-leak" } */
  Py_DECREF(box);
  return 0;
}

void good_half_built_object_freed(void)
{
  Box *box = PyObject_New(Box, &box_type);
  if (box)
    PyObject_Del(box);
}

int bad_parsed_argument_released(PyObject *args)
{
  const char *text;
  Py_ssize_t length;
  PyObject *value;
  if (!PyArg_ParseTuple(args, "s#O", &text, &length, &value))
    return -1;
  Py_DECREF(value); /* { dg-warning "ownership-over-release" } */
  return 0;
}

int good_converter_gives_a_reference(PyObject *args)
{
  PyObject *path = NULL;
  if (!PyArg_ParseTuple(args, "O&", PyUnicode_FSConverter, &path))
    return -1;
  Py_DECREF(path);
  return 0;
}

void bad_call_does_not_steal(PyObject *callable)
{
  PyObject *number = PyLong_FromLong(1);
  Py_XDECREF(PyObject_CallFunctionObjArgs(callable, number, NULL));
} /* { dg-warning "ownership-leak" } */

void bad_call_format_steals(PyObject *callable, PyObject *value)
{
  Py_XDECREF(PyObject_CallMethod(callable, "put", "iN", 1, value)); /* { dg-warning "ownership-over-release" } */
}

void good_format_not_constant(const char *format)
{
  Py_XDECREF(Py_BuildValue(format, PyLong_FromLong(1)));
}

void good_exception_saved(PyObject *callable)
{
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  PyErr_NormalizeException(&type, &value, &traceback);
  Py_XDECREF(PyObject_CallOneArg(callable, value));
  PyErr_Restore(type, value, traceback);
}

int bad_traceback_forgotten(void)
{
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  Py_XDECREF(type);
  Py_XDECREF(value);
  return 0; /* { dg-warning "ownership-leak" } */
}

int good_resized_and_joined(PyObject *list, Py_ssize_t size)
{
  PyObject *bytes = PyBytes_FromStringAndSize(NULL, 100);
  if (!bytes || _PyBytes_Resize(&bytes, size) < 0)
    return -1;
  PyBytes_ConcatAndDel(&bytes, PyBytes_FromString("."));
  return bytes ? PyList_SetItem(list, 0, bytes) : -1;
}

int good_error_tested_in_place_of_the_result(PyObject *iterator)
{
  PyObject *item = PyIter_Next(iterator);
  if (PyErr_Occurred())
    return -1;
  Py_XDECREF(item);
  return 0;
}

void bad_dictionary_walk_releases(PyObject *dictionary)
{
  PyObject *key, *value;
  for (Py_ssize_t at = 0; PyDict_Next(dictionary, &at, &key, &value);)
    Py_DECREF(value); /* { dg-warning "ownership-over-release" } */
}

long bad_item_outlives_its_list(PyObject *mapping)
{
  PyObject *keys = PyMapping_Keys(mapping);
  if (!keys)
    return -1;
  PyObject *first = PyList_GetItem(keys, 0);
  Py_DECREF(keys);
  return PyLong_AsLong(first); /* { dg-warning "ownership-use-after-release" } */
}

/* From 3.13. */
int PyDict_GetItemRef(PyObject *dictionary, PyObject *key, PyObject **result);

int good_optional_lookup(PyObject *dictionary, PyObject *key)
{
  PyObject *value;
  int found = PyDict_GetItemRef(dictionary, key, &value);
  if (found <= 0)
    return found;
  Py_DECREF(value);
  return 1;
}

int bad_optional_lookup(PyObject *dictionary, PyObject *key)
{
  PyObject *value;
  if (PyDict_GetItemRef(dictionary, key, &value) < 0)
    return -1;
  return value != NULL; /* { dg-warning "ownership-leak" } */
}

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "box"};

PyMODINIT_FUNC PyInit_box(void)
{
  PyObject *module = PyModule_Create(&definition);
  if (!module)
    return NULL;
  Py_INCREF(&box_type);
  if (PyModule_AddObject(module, "Box", (PyObject *)&box_type) < 0) {
    Py_DECREF(&box_type);
    Py_DECREF(module);
    return NULL;
  }
  return module;
}

__attribute__((returns_owned)) PyObject *bad_item_returned(PyObject *list)
{
  return PyList_GET_ITEM(list, 0); /* { dg-warning "ownership-contract" } */
}

void bad_items_released(PyObject *sequence)
{
  for (Py_ssize_t i = 0; i < PySequence_Fast_GET_SIZE(sequence); i++) {
    PyObject *item = PySequence_Fast_GET_ITEM(sequence, i);
    Py_DECREF(item); /* { dg-warning "ownership-over-release" } */
  }
}

PyObject *bad_item_stolen(PyObject *tuple)
{
  PyObject *copy = PyTuple_New(1);
  if (copy)
    PyTuple_SET_ITEM(copy, 0, PyTuple_GET_ITEM(tuple, 0)); /* { dg-warning "ownership-over-release" } */
  return copy;
}

PyObject *bad_item_outlives_its_tuple(PyObject *sequence)
{
  PyObject *tuple = PySequence_Tuple(sequence);
  if (!tuple)
    return NULL;
  PyObject *item = PyTuple_GET_ITEM(tuple, 0);
  Py_DECREF(tuple);
  return PyObject_Repr(item); /* { dg-warning "ownership-use-after-release" } */
}

void good_item_replaced(PyObject *list, Py_ssize_t i)
{
  Py_DECREF(PyList_GET_ITEM(list, i));
  PyList_SET_ITEM(list, i, PyLong_FromLong(1));
}

PyObject *good_item_loaded_twice(PyObject *tuple, Py_ssize_t i)
{
  PyObject *copy = PyTuple_New(1);
  if (!copy)
    return NULL;
  PyTuple_SET_ITEM(copy, 0, PyTuple_GET_ITEM(tuple, i));
  Py_INCREF(PyTuple_GET_ITEM(tuple, i));
  return copy;
}

void good_items_lent_to_a_call(PyObject *callable, PyObject *list)
{
  PyObject *arguments = PyTuple_New(1);
  if (!arguments)
    return;
  PyTuple_SET_ITEM(arguments, 0, PyList_GET_ITEM(list, 0));
  Py_XDECREF(PyObject_CallObject(callable, arguments));
  PyObject *item = PyTuple_GET_ITEM(arguments, 0);
  Py_INCREF(item);
  Py_DECREF(arguments);
}
