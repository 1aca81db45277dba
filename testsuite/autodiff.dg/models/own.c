/* A user's model, for a library whose header has no attributes. */
/* { dg-options "-fplugin-arg-libautodiff-model=$srcdir/autodiff.dg/models/own.model" } */

typedef struct node {
  int count;
} Node;

typedef struct {
  Node base;
  int value;
} Leaf;

extern Node node_empty;
Node *node_new(void), *node_hold(Node *node), *node_pack(const char *format, ...);
Leaf *node_new_leaf(int value);
int node_add(Node *parent, Node *child), node_find(int key, Node **found);
void node_drop(Node *node);

void good_added(Node *parent)
{
  Node *child = node_pack("iOo", 1, parent, node_new());
  if (node_add(parent, child))
    node_drop(child);
  node_add(parent, &node_empty);
}

int bad_subtype_dropped(void)
{
  Leaf *leaf = node_new_leaf(1);
  return leaf ? leaf->value : 0; /* { dg-warning "ownership-leak" } */
}

int bad_found_and_dropped(void)
{
  Node *found;
  if (!node_find(1, &found))
    return 0;
  return 1; /* { dg-warning "ownership-leak" } */
}

void bad_packed_without_a_reference(Node *node)
{
  node_drop(node_pack("io", 1, node)); /* { dg-warning "ownership-over-release" } */
}
