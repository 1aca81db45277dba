/* Ownership attributes that make no sense are errors, and the rest are accepted in silence. */
/* { dg-options "-Wall -Wextra" } */

struct __attribute__((refcounted)) first { int refs; };
struct second { int refs; } __attribute__((__refcounted__));
typedef struct third third __attribute__((refcounted));
typedef struct fourth *fourth_ref __attribute__((refcounted));
enum { ONE = 1 };

__attribute__((consumes(1), consumes(2), consumes(ONE), returns_owned)) third *join(third *a, third *b);
__attribute__((consumes(2 - 1), __returns_owned__)) third *join(third *a, third *b);
__attribute__((returns_borrowed(1), out_owned(2))) third *split(fourth_ref whole, third **rest);

typedef int number __attribute__((refcounted)); /* { dg-error "applies only to a struct" } */
struct first variable __attribute__((refcounted)); /* { dg-error "applies only to a struct" } */
__attribute__((returns_owned)) third *pointer; /* { dg-error "applies only to functions" } */
__attribute__((retains)) void bare(third *); /* { dg-error "takes the position of a parameter" } */
__attribute__((retains("o"))) void named(third *o); /* { dg-error "takes the position of a parameter" } */
__attribute__((retains(1, 2))) void two(third *, third *); /* { dg-error "wrong number of arguments" } */
/* { dg-message "expected between 0 and 1" "" { target *-*-* } .-1 } */
__attribute__((releases(0))) void zero(third *); /* { dg-error "names parameter 0, which 'zero' does not have" } */
__attribute__((releases(-1))) void negative(third *); /* { dg-error "names parameter -1" } */
__attribute__((releases(2))) void beyond(third *, ...); /* { dg-error "names parameter 2" } */
__attribute__((consumes(1))) void integer(int); /* { dg-error "needs a pointer, and parameter 1 of 'integer' has type 'int'" } */
__attribute__((out_owned(1))) void shallow(third *); /* { dg-error "needs a pointer to a pointer" } */
__attribute__((returns_owned)) int status(void); /* { dg-error "needs a pointer, and 'status' returns 'int'" } */
__attribute__((consumes_on_success(1))) void mute(third *); /* { dg-error "needs an integer status" } */
__attribute__((retains(1), releases(1))) void both(third *); /* { dg-error "'releases' contradicts 'retains' on the same parameter" } */
__attribute__((returns_borrowed)) third *join(third *a, third *b); /* { dg-error "contradicts 'returns_owned' on the result" } */
