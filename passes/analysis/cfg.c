/* Cycles are strongly connected components; inner ones are found by searching again without the edges to the header. */
#include "analysis/cfg.h"

#include <assert.h>

Node *add_node(Graph *graph, Block *block)
{
  Node *node = arena_new(graph->arena, Node);
  node->block = block;
  node->id = graph->nodes.count;
  list_push(graph->arena, graph->nodes, node);
  return node;
}

void add_edge(Graph *graph, Node *from, Node *to)
{
  list_push(graph->arena, from->successors, to);
  list_push(graph->arena, to->predecessors, from);
}

static void mark_returning(Graph *graph)
{
  NodeList work = {0};
  for_each (node, graph->nodes)
    if (node->block->last->op == OP_RETURN) {
      node->can_return = true;
      list_push(graph->arena, work, node);
    }
  for_each (node, work)
    for_each (predecessor, node->predecessors)
      if (!predecessor->can_return) {
        predecessor->can_return = true;
        list_push(graph->arena, work, predecessor);
      }
}

Graph build_graph(Arena *arena, const Function *function)
{
  Graph graph = {.arena = arena};
  Map nodes = {.arena = arena};
  map_put(&nodes, function->body, add_node(&graph, function->body));
  for_each (node, graph.nodes)
    for (unsigned i = 0; i < 2 && node->block->last->blocks[i]; i++) {
      Block *target = node->block->last->blocks[i];
      if (!map_get(&nodes, target))
        map_put(&nodes, target, add_node(&graph, target));
      add_edge(&graph, node, map_get(&nodes, target));
    }
  mark_returning(&graph);
  return graph;
}

typedef struct Search {
  Arena *arena;
  Cycle *within;
  unsigned visits;
  NodeList stack;
  LIST_OF(Cycle *) found;
} Search;

/* Tarjan's algorithm. The members of each component move to a new cycle. */
static void visit(Search *search, Node *node)
{
  bool loops_to_itself = false;
  unsigned base = search->stack.count;
  node->visit = node->lowest = ++search->visits;
  node->is_on_stack = true;
  list_push(search->arena, search->stack, node);
  for_each (next, node->successors) {
    if (next->cycle != search->within || next == search->within->header)
      continue;
    loops_to_itself |= next == node;
    if (!next->visit)
      visit(search, next);
    if (next->is_on_stack && next->lowest < node->lowest)
      node->lowest = next->lowest;
  }
  if (node->lowest != node->visit)
    return;
  Cycle *cycle = NULL;
  if (loops_to_itself || search->stack.count > base + 1) {
    cycle = arena_new(search->arena, Cycle);
    cycle->parent = search->within;
    list_push(search->arena, search->found, cycle);
  }
  while (search->stack.count > base) {
    Node *member = list_pop(search->stack);
    member->is_on_stack = false;
    if (cycle) {
      member->cycle = cycle;
      list_push(search->arena, cycle->members, member);
    }
  }
}

static bool is_entered_from_outside(const Node *node, const Cycle *cycle)
{
  for_each (predecessor, node->predecessors)
    if (predecessor->cycle != cycle)
      return true;
  return false;
}

static void adopt_dead_ends(Arena *arena, Cycle *cycle)
{
  for_each (member, cycle->members)
    for_each (next, member->successors)
      if (!next->can_return && next->cycle == cycle->parent && !is_entered_from_outside(next, cycle)) {
        next->cycle = cycle;
        list_push(arena, cycle->members, next);
      }
}

typedef struct Finder {
  Arena *arena;
  EntryMerger *merge_entries;
  void *context;
} Finder;

/* Returns false if it had to add nodes, which calls for a new search. */
static bool choose_header(const Finder *finder, Cycle *cycle)
{
  NodeList entries = {0};
  for_each (member, cycle->members)
    if (is_entered_from_outside(member, cycle))
      list_push(finder->arena, entries, member);
  assert(entries.count);
  cycle->header = entries.items[0];
  if (entries.count == 1)
    return true;
  NodeList added = finder->merge_entries(finder->context, entries);
  for_each (node, added) {
    node->cycle = cycle->parent;
    for (Cycle *outer = cycle->parent; outer; outer = outer->parent)
      list_push(finder->arena, outer->members, node);
  }
  return false;
}

static void find_inner_cycles(const Finder *finder, Cycle *outer)
{
  Search search;
  for (bool is_reducible = false; !is_reducible;) {
    search = (Search){.arena = finder->arena, .within = outer};
    for_each (member, outer->members) {
      member->cycle = outer;
      member->visit = 0;
    }
    visit(&search, outer->header);
    is_reducible = true;
    for_each (cycle, search.found)
      is_reducible &= choose_header(finder, cycle);
  }
  for_each (cycle, search.found)
    adopt_dead_ends(finder->arena, cycle);
  for_each (cycle, search.found)
    find_inner_cycles(finder, cycle);
}

Cycle *find_cycles(Graph *graph, EntryMerger *merge_entries, void *context)
{
  Cycle *whole = arena_new(graph->arena, Cycle);
  whole->header = graph->nodes.items[0];
  for_each (node, graph->nodes)
    list_push(graph->arena, whole->members, node);
  find_inner_cycles(&(Finder){graph->arena, merge_entries, context}, whole);
  return whole;
}
