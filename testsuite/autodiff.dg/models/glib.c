/* Idioms of GLib, GObject and GIO. The functions named bad_ have one fault each. */
/* { dg-packages "gio-2.0" } */
/* { dg-options "-fplugin-arg-libautodiff-model=glib" } */
#include <gio/gio.h>

G_DECLARE_FINAL_TYPE(MyNote, my_note, MY, NOTE, GObject)

struct _MyNote {
  GObject parent;
  GFile *file;
};

void my_note_show(MyNote *note);

int bad_subclass_dropped(GFile *file)
{
  MyNote *note = MY_NOTE(g_object_new(my_note_get_type(), "file", file, NULL));
  my_note_show(note);
  return 0; /* { dg-warning "ownership-leak" } */
}

void good_field_replaced(MyNote *note, const char *path)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_set_object(&note->file, file);
  if (!*path)
    g_clear_object(&note->file);
}

int good_error_tested_in_place_of_the_result(GFile *file)
{
  g_autoptr(GError) error = NULL;
  GFileInputStream *stream = g_file_read(file, NULL, &error);
  if (error)
    return -1;
  g_object_unref(stream);
  return 0;
}

int bad_second_failure(GFile *file, GError **error)
{
  GFileInputStream *stream = g_file_read(file, NULL, error);
  if (!stream)
    return -1;
  if (!g_input_stream_close(G_INPUT_STREAM(stream), NULL, error))
    return -1; /* { dg-warning "ownership-leak" } */
  g_object_unref(stream);
  return 0;
}

int good_properties_read(MyNote *note)
{
  g_autofree char *name = NULL;
  GFile *file;
  int size;
  g_object_get(note, "name", &name, "file", &file, "size", &size, NULL);
  g_clear_object(&file);
  return size;
}

int bad_property_dropped(MyNote *note)
{
  GFile *file;
  g_object_get(note, "file", &file, NULL);
  return g_file_is_native(file); /* { dg-warning "ownership-leak" } */
}

void good_floating_object_sunk(void)
{
  GObject *object = g_object_ref_sink(g_object_new(G_TYPE_INITIALLY_UNOWNED, NULL));
  g_object_unref(object);
}

void good_properties(GObjectClass *class)
{
  g_object_class_install_property(class, 1, g_param_spec_int("size", NULL, NULL, 0, 9, 0, G_PARAM_READWRITE));
}

void good_variants_built(GDBusProxy *proxy, GVariant *shared)
{
  GVariantBuilder builder;
  g_variant_builder_init(&builder, G_VARIANT_TYPE_VARDICT);
  g_variant_builder_add(&builder, "{sv}", "size", g_variant_new_int32(1));
  g_variant_builder_add(&builder, "{sv}", "shared", shared);
  GVariant *arguments = g_variant_new("(s@a{sv})", "name", g_variant_builder_end(&builder));
  g_autoptr(GVariant) reply = g_dbus_proxy_call_sync(proxy, "Set", arguments, 0, -1, NULL, NULL);
}

void good_tuple_sinks_its_array(GAction *action)
{
  GVariant *children[] = {g_variant_new_int32(1), g_variant_new_string("two")};
  g_action_activate(action, g_variant_new_tuple(children, 2));
}

int bad_full_reference_is_not_sunk(GSettings *settings, GVariant *pair)
{
  GVariant *first = g_variant_get_child_value(pair, 0);
  return g_settings_set_value(settings, "key", first); /* { dg-warning "ownership-leak" } */
}

char *bad_floating_reference_only_read(void)
{
  return g_variant_print(g_variant_new_int32(1), FALSE); /* { dg-warning "ownership-leak" } */
}

int bad_unpacked_value_dropped(GVariant *pair)
{
  const char *name;
  GVariant *value;
  g_variant_get(pair, "(&sv)", &name, &value);
  return g_variant_get_int32(value); /* { dg-warning "ownership-leak" } */
}

int good_dictionary_walked(GVariant *dictionary)
{
  GVariantIter iterator;
  GVariant *value;
  int total = 0;
  for (g_variant_iter_init(&iterator, dictionary); g_variant_iter_next(&iterator, "{&sv}", NULL, &value);) {
    total += g_variant_get_int32(value);
    g_variant_unref(value);
  }
  for (g_variant_iter_init(&iterator, dictionary); g_variant_iter_loop(&iterator, "{&sv}", NULL, &value);)
    total += g_variant_get_int32(value);
  return total;
}

int bad_match_kept_on_failure(GRegex *regex, const char *text)
{
  GMatchInfo *match;
  if (!g_regex_match(regex, text, 0, &match))
    return 0; /* { dg-warning "ownership-leak" } */
  g_match_info_free(match);
  return 1;
}

guint good_source_held_by_its_context(GSourceFunc callback)
{
  GSource *source = g_idle_source_new();
  g_source_attach(source, NULL);
  g_source_unref(source);
  return g_source_get_id(source);
}

void good_task_passed_to_a_callback(GFile *file, GAsyncReadyCallback step, GAsyncReadyCallback done)
{
  GTask *task = g_task_new(file, NULL, done, NULL);
  g_file_read_async(file, 0, NULL, step, task);
}

void good_containers_freed(const guint8 *data)
{
  GHashTable *table = g_hash_table_new(NULL, NULL);
  GByteArray *array = g_byte_array_append(g_byte_array_new(), data, 4);
  g_hash_table_insert(table, NULL, g_byte_array_free_to_bytes(array));
  g_clear_pointer(&table, g_hash_table_destroy);
}

guint bad_array_used_after_it_is_freed(void)
{
  GPtrArray *array = g_ptr_array_new();
  g_ptr_array_free(array, TRUE);
  return array->len; /* { dg-warning "ownership-use-after-release" } */
}

void bad_default_released(void)
{
  g_main_context_unref(g_main_context_default()); /* { dg-warning "ownership-over-release" } */
}
