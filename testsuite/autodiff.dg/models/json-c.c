/* Idioms of json-c. The functions named bad_ have one fault each. */
/* { dg-packages "json-c" } */
/* { dg-options "-fplugin-arg-libautodiff-model=json-c" } */
#include <json.h>

int good_tokener_asked(json_tokener *tokener, const char *text, int length)
{
  json_object *root = json_tokener_parse_ex(tokener, text, length);
  if (json_tokener_get_error(tokener) != json_tokener_success)
    return -1;
  json_object_put(root);
  return 0;
}

int good_error_stored(const char *text)
{
  enum json_tokener_error error;
  json_object *root = json_tokener_parse_verbose(text, &error);
  if (error != json_tokener_success)
    return -1;
  json_object_put(root);
  return 0;
}

int bad_copy_dropped(json_object *object)
{
  json_object *copy = NULL;
  if (json_object_deep_copy(object, &copy, NULL) < 0)
    return -1;
  return json_object_equal(object, copy); /* { dg-warning "ownership-leak" } */
}

int bad_failed_addition(json_object *array)
{
  json_object *number = json_object_new_int(1);
  if (json_object_array_put_idx(array, 3, number) != 0)
    return -1; /* { dg-warning "ownership-leak" } */
  return 0;
}

int bad_pointer_outlives_the_document(const char *path)
{
  json_object *root = json_object_from_file(path), *member;
  int status = json_pointer_get(root, "/a/0", &member);
  json_object_put(root);
  return status ? -1 : json_object_get_int(member); /* { dg-warning "ownership-use-after-release" } */
}

void good_set_through_a_pointer(json_object **root)
{
  json_object *value = json_object_new_string("value");
  if (json_pointer_set(root, "/a", value) != 0)
    json_object_put(value);
}

void bad_member_shared_without_a_reference(json_object *from, json_object *to)
{
  json_object_array_add(to, json_object_array_get_idx(from, 0)); /* { dg-warning "ownership-over-release" } */
}

void bad_members_copied_without_references(json_object *from, json_object *to)
{
  json_object_object_foreach(from, key, value)
  {
    json_object_object_add(to, key, value); /* { dg-warning "ownership-over-release" } */
  }
}

void good_members_copied(json_object *from, json_object *to)
{
  json_object_object_foreach(from, key, value)
  {
    json_object_object_add(to, key, json_object_get(value));
  }
}
