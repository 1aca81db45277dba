/* A mistake in a model stops the compile, and names its file and line. */
/* { dg-options "-fplugin-arg-libautodiff-model=$srcdir/autodiff.dg/models/bad.model" } */
/* { dg-error "bad.model:4: write 'releases' and then" "" { target *-*-* } 0 } */
/* { dg-prune-output "fail(ed)? to initialize plugin" } */
