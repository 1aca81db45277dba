/* Pointers to parts of objects, and methods whose callers see none of the floats. */
struct link {
  struct link *next;
};

struct list {
  struct link *first;
};

struct item {
  double value;
  struct link link;
};

struct scaled {
  double scale, values[2];
};

struct figure {
  double (*area)(const struct figure *figure);
  void (*grow)(struct figure *figure);
};

struct closure {
  double (*call)(const struct closure *closure);
  double (*call_first)(struct closure *const *closures);
  void *data;
};

/* members.lib.c, which has the casts */
double product_from(const struct link *link);
void square_next(struct link *link);
double around(const double *middle);
double scaled_sum(const double *values);
struct figure *circle_new(double radius);
double figure_area(const struct figure *figure);
struct closure *cube_new(double side);

/* members-relay.lib.c, which has none */
void push(struct list *list, struct link *link);
double list_product(const struct list *list);
void remember(struct link *link);
struct link *remembered(void);
void figure_grow(struct figure *figure);
double closure_call(const struct closure *closure);
double closure_call_first(struct closure *closure);
