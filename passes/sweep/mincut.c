/* Dinic's algorithm. */
#include "sweep/mincut.h"

#include <string.h>

Network new_network(Arena *arena)
{
  Network network = {.arena = arena};
  add_vertex(&network);
  add_vertex(&network);
  return network;
}

unsigned add_vertex(Network *network)
{
  list_push(network->arena, network->first_arcs, 0);
  return network->first_arcs.count - 1;
}

static void add_half(Network *network, unsigned from, unsigned to, int64_t room)
{
  list_push(network->arena, network->arcs, (Arc){to, network->first_arcs.items[from], room});
  network->first_arcs.items[from] = network->arcs.count;
}

void add_arc(Network *network, unsigned from, unsigned to, int64_t capacity)
{
  add_half(network, from, to, capacity);
  add_half(network, to, from, 0);
}

/* Distances from the source, from 1; zero where it does not reach. */
static void find_levels(const Network *network, unsigned *levels, unsigned *queue)
{
  memset(levels, 0, network->first_arcs.count * sizeof *levels);
  levels[queue[0] = SOURCE] = 1;
  for (unsigned head = 0, tail = 1; head < tail; head++)
    for (unsigned at = network->first_arcs.items[queue[head]]; at; at = network->arcs.items[at - 1].next) {
      const Arc *arc = &network->arcs.items[at - 1];
      if (arc->room && !levels[arc->to])
        levels[queue[tail++] = arc->to] = levels[queue[head]] + 1;
    }
}

static int64_t push(Network *network, const unsigned *levels, unsigned *untried, unsigned from, int64_t limit)
{
  if (from == SINK)
    return limit;
  int64_t total = 0;
  while (untried[from] && total < limit) {
    unsigned index = untried[from] - 1;
    Arc *arc = &network->arcs.items[index];
    int64_t wanted = arc->room < limit - total ? arc->room : limit - total;
    int64_t sent = wanted && levels[arc->to] == levels[from] + 1 ? push(network, levels, untried, arc->to, wanted) : 0;
    arc->room -= sent;
    network->arcs.items[index ^ 1].room += sent;
    total += sent;
    if (total < limit)
      untried[from] = arc->next;
  }
  return total;
}

const bool *cut_network(Network *network)
{
  unsigned count = network->first_arcs.count;
  unsigned *levels = arena_array(network->arena, unsigned, count), *work = arena_array(network->arena, unsigned, count);
  for (find_levels(network, levels, work); levels[SINK]; find_levels(network, levels, work)) {
    memcpy(work, network->first_arcs.items, count * sizeof *work);
    push(network, levels, work, SOURCE, UNCUTTABLE);
  }
  bool *is_near_source = arena_array(network->arena, bool, count);
  for (unsigned i = 0; i < count; i++)
    is_near_source[i] = levels[i] != 0;
  return is_near_source;
}
