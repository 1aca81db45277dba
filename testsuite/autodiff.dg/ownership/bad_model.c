/* A model that cannot be loaded is an error. */
/* { dg-options "-fplugin-arg-libautodiff-model=cpyton" } */
/* { dg-error "cpython" "" { target *-*-* } 0 } */
