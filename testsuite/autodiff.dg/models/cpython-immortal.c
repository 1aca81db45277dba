/* Once the headers declare _Py_IsImmortal, as from 3.12, None needs no reference. Other objects still do. */
/* { dg-packages "python3" } */
/* { dg-options "-fplugin-arg-libautodiff-model=cpython" } */
#include <Python.h>

#if PY_VERSION_HEX < 0x030c0000
static inline int _Py_IsImmortal(PyObject *object)
{
  return object == Py_None;
}
#endif

static PyObject *good_none(PyObject *self, PyObject *argument)
{
  return argument ? Py_True : Py_None;
}

static PyObject *bad_self(PyObject *self, PyObject *argument)
{
  return self; /* { dg-warning "ownership-contract" } */
}

PyMethodDef methods[] = {{"none", good_none, METH_O}, {"self", bad_self, METH_O}, {NULL}};
