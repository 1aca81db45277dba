/* A helper switches to another coroutine, which may read or write any memory that is not private to the call. */
/* { dg-do compile } */

#include <ucontext.h>

struct mailbox {
  double in, out;
};

ucontext_t caller, worker;
static struct mailbox shared;
static double question, answer;

static void square_forever(struct mailbox *box)
{
  for (;;) {
    box->out = box->in * box->in;
    swapcontext(&worker, &caller);
  }
}

void start(void)
{
  makecontext(&worker, (void (*)(void))square_forever, 1, &shared);
}

void serve(void)
{
  answer = question * question;
}

static void resume(void)
{
  swapcontext(&caller, &worker);
  /* { dg-message "'swapcontext': 'shared' is active across it; run the coroutine" "" { target *-*-* } .-1 } */
  /* { dg-message "'swapcontext': 'listed' is active across it" "" { target *-*-* } .-2 } */
  /* { dg-message "'swapcontext': 'unlisted' is active across it" "" { target *-*-* } .-3 } */
  /* { dg-message "'swapcontext': 'answer' is active across it" "" { target *-*-* } .-4 } */
}

__attribute__((differentiable)) double through_static(double x) /* { dg-error "not differentiable" } */
{
  shared.in = x;
  resume(); /* { dg-message "in this call of 'resume'" } */
  return shared.out * x;
}

__attribute__((differentiable)) double through_listed(struct mailbox *listed) /* { dg-error "not differentiable" } */
{
  resume();
  return listed->out * listed->in;
}

/* { dg-error "not differentiable" "" { target *-*-* } .+1 } */
__attribute__((differentiable("x"))) double through_unlisted(double x, struct mailbox *unlisted)
{
  unlisted->in = x;
  resume();
  return unlisted->out * x;
}

__attribute__((differentiable)) double through_scheduler(double x) /* { dg-error "not differentiable" } */
{
  question = x;
  resume();
  return answer * x;
}

/* The contexts and the mailbox are in one object. */
struct coroutine {
  ucontext_t caller, self;
  struct mailbox box;
} *current;

static void resume_object(struct coroutine *coroutine)
{
  swapcontext(&coroutine->caller, &coroutine->self); /* { dg-message "'swapcontext': .* is active across it" } */
}

__attribute__((differentiable)) double through_object(double x) /* { dg-error "not differentiable" } */
{
  current->box.in = x;
  resume_object(current);
  return current->box.out * x;
}

/* The differentiable function is itself the coroutine. */
static double reported;

static void yield(double value)
{
  reported = value;
  swapcontext(&worker, &caller); /* { dg-message "'swapcontext': 'sum' is active across it" } */
}

__attribute__((differentiable)) double yielding(const double *x) /* { dg-error "not differentiable" } */
{
  double sum = 0;
  for (int i = 0; i < 3; i++) {
    sum += x[i] * x[i];
    yield(sum); /* { dg-message "in this call of 'yield'" } */
  }
  return sum;
}

/* The coroutine starts within the call, but works on active values. */
static ucontext_t outer, inner;
static double slot;

static void square_slot(void)
{
  for (;;) {
    slot *= slot;
    swapcontext(&inner, &outer);
  }
}

static void start_inner(void)
{
  static char stack[1 << 16];
  getcontext(&inner);
  inner.uc_stack.ss_sp = stack;
  inner.uc_stack.ss_size = sizeof stack;
  makecontext(&inner, square_slot, 0);
}

static void resume_inner(void)
{
  swapcontext(&outer, &inner); /* { dg-message "'swapcontext': 'total' is active across it" } */
}

__attribute__((differentiable)) double started_within(const double *x) /* { dg-error "not differentiable" } */
{
  start_inner();
  double total = 0;
  for (int i = 0; i < 3; i++) {
    slot = x[i];
    resume_inner();
    total += slot;
  }
  return total;
}
