/* Idioms of Jansson. The functions named bad_ have one fault each. */
/* { dg-packages "jansson" } */
/* { dg-options "-fplugin-arg-libautodiff-model=jansson" } */
#include <jansson.h>

int good_unpacked(json_t *root)
{
  json_t *lent, *given = NULL;
  const char *text;
  size_t length;
  if (json_unpack(root, "{s:s%, s:o, s?O}", "text", &text, &length, "lent", &lent, "given", &given))
    return -1;
  int same = json_equal(lent, given);
  json_decref(given);
  return same;
}

void bad_unpacked_borrow_released(json_t *root)
{
  json_t *lent;
  if (json_unpack(root, "[i, o]", &(int){0}, &lent) == 0)
    json_decref(lent); /* { dg-warning "ownership-over-release" } */
}

int bad_unpacked_reference_dropped(json_t *root, json_error_t *error)
{
  json_t *given;
  if (json_unpack_ex(root, error, 0, "[O]", &given))
    return -1;
  return json_is_true(given); /* { dg-warning "ownership-leak" } */
}

void bad_pack_steals_a_borrow(json_t *array, json_t *shared)
{
  json_array_append_new(array, json_pack("[s#, o?]", "abc", 2, shared)); /* { dg-warning "ownership-over-release" } */
}

void good_kept_by_its_container(json_t *object)
{
  json_t *array = json_array();
  json_object_setn(object, "key", 3, array);
  json_decref(array);
  json_array_append_new(array, json_true());
}

void good_merged(json_t *object, const char *text)
{
  json_object_update_new(object, json_loads(text, 0, NULL));
}

void bad_member_moved_without_a_reference(json_t *from, json_t *to)
{
  json_array_append_new(to, json_array_get(from, 0)); /* { dg-warning "ownership-over-release" } */
}

int bad_automatic_and_stolen(json_t *array)
{
  json_auto_t *number = json_integer(1);
  return json_array_append_new(array, number); /* { dg-warning "ownership-over-release" } */
}
