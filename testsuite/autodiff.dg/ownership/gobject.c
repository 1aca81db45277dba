/* The idioms of GLib programs. */
/* { dg-options "-fplugin-arg-libautodiff-model=glib" } */
/* { dg-packages "gio-2.0" } */
#include <gio/gio.h>

G_DECLARE_FINAL_TYPE(MyNote, my_note, MY, NOTE, GObject)
struct _MyNote {
  GObject parent;
  GFile *file;
  MyNote *owner;
};

G_DEFINE_TYPE(MyNote, my_note, G_TYPE_OBJECT)

static void my_note_dispose(GObject *object)
{
  g_clear_object(&MY_NOTE(object)->file);
  G_OBJECT_CLASS(my_note_parent_class)->dispose(object);
}

static void my_note_class_init(MyNoteClass *class)
{
  G_OBJECT_CLASS(class)->dispose = my_note_dispose;
}

static void my_note_init(MyNote *self)
{
  self->file = g_file_new_for_path("/");
}

static GFileInfo *describe(GFile *file, GError **error)
{
  if (g_file_is_native(file))
    return g_file_query_info(file, "*", 0, NULL, error);
  g_set_error_literal(error, G_IO_ERROR, 0, "remote");
  return NULL;
}

int bad_subclass(void)
{
  MyNote *note = MY_NOTE(g_object_new(my_note_get_type(), NULL));
  return MY_IS_NOTE(note); /* { dg-warning "ownership-leak" } */
}

void bad_field_not_retained(MyNote *note, GFile *file)
{
  g_clear_object(&note->file);
  note->file = file; /* { dg-warning "ownership-over-release" } */
}

void bad_cleared_parameter(GFile *file)
{
  g_clear_object(&file); /* { dg-warning "ownership-over-release" } */
}

int bad_automatic_and_released(GFile *file)
{
  g_autoptr(GFile) parent = g_file_get_parent(file);
  g_object_unref(parent);
  return 0; /* { dg-warning "ownership-over-release" } */
}

GFile *bad_automatic_returned(GFile *file)
{
  g_autoptr(GFile) parent = g_file_get_parent(file);
  return parent; /* { dg-warning "ownership-use-after-release" } */
}

void bad_automatic_reassigned(GFile *file)
{
  g_autoptr(GFile) parent = g_file_get_parent(file);
  parent = g_file_get_parent(parent); /* { dg-warning "ownership-leak" } */
}

int bad_set_object(GFile *file)
{
  GFile *local = NULL;
  g_set_object(&local, file);
  return g_file_is_native(local); /* { dg-warning "ownership-leak" } */
}

int bad_after_an_error_test(GFile *file)
{
  GError *error = NULL;
  GFileInfo *info = describe(file, &error);
  if (error) {
    g_error_free(error);
    return -1;
  }
  return g_file_info_get_is_hidden(info); /* { dg-warning "ownership-leak" } */
}

int bad_cast_when_dead(GFile *file)
{
  GFileInputStream *stream = g_file_read(file, NULL, NULL);
  if (!stream)
    return 0;
  g_object_unref(stream);
  return g_input_stream_is_closed(G_INPUT_STREAM(stream)); /* { dg-warning "ownership-use-after-release" } */
}

void bad_sunk_and_kept(void)
{
  g_variant_ref_sink(g_variant_new_int32(1));
} /* { dg-warning "ownership-leak" } */

void bad_connected(GFile *file)
{
  GCancellable *cancellable = g_cancellable_new();
  g_signal_connect(cancellable, "cancelled", G_CALLBACK(abort), NULL);
} /* { dg-warning "ownership-leak" } */

void bad_enumerated(GFileEnumerator *files)
{
  GFileInfo *info;
  while ((info = g_file_enumerator_next_file(files, NULL, NULL)))
    g_print("%s\n", g_file_info_get_name(info)); /* { dg-warning "ownership-leak" } */
}

MyNote *good_constructor(GFile *file, MyNote *owner)
{
  g_return_val_if_fail(G_IS_FILE(file), NULL);
  MyNote *note = g_object_new(my_note_get_type(), NULL);
  g_set_object(&note->file, file);
  note->owner = owner;
  return note;
}

void good_setter(MyNote *note, GFile *file)
{
  if (note->file == file)
    return;
  if (file)
    g_object_ref(file);
  if (note->file)
    g_object_unref(note->file);
  note->file = file;
}

GFile *good_stolen(GFile *file)
{
  g_autoptr(GFile) parent = g_file_get_parent(file);
  return parent && g_file_is_native(parent) ? g_steal_pointer(&parent) : NULL;
}

void good_stolen_into_a_field(MyNote *note)
{
  g_autoptr(GFile) file = g_file_new_for_path(".");
  g_clear_object(&note->file);
  note->file = g_steal_pointer(&file);
}

void good_climbs(GFile *start)
{
  g_autoptr(GFile) file = g_object_ref(start);
  while (file) {
    g_autoptr(GFile) old = g_steal_pointer(&file);
    file = g_file_get_parent(old);
  }
}

int good_error_tested(GFile *file)
{
  g_autoptr(GError) error = NULL;
  GFileInfo *info = describe(file, &error);
  if (error)
    return -1;
  g_object_unref(info);
  return 0;
}

static gboolean good_callback(gpointer data)
{
  g_autoptr(GFile) file = G_FILE(data);
  return g_file_is_native(file);
}

void good_user_data(GFile *file)
{
  g_idle_add(good_callback, g_object_ref(file));
}

GList *good_list(GList *list)
{
  return g_list_prepend(list, g_file_new_for_path("."));
}

void good_clear_pointer(void)
{
  GBytes *bytes = g_bytes_new("", 0);
  g_clear_pointer(&bytes, g_bytes_unref);
  g_clear_pointer(&bytes, g_bytes_unref);
}

static void add(GVariantBuilder *builder, GVariant *value)
{
  g_variant_builder_add(builder, "{sv}", "key", value);
}

static GVariant *number(int n)
{
  return g_variant_new_int32(n);
}

void good_floating_through_helpers(GVariantBuilder *builder, GVariant *given)
{
  add(builder, number(1));
  add(builder, given);
  GVariant *own = g_variant_ref_sink(number(2));
  add(builder, own);
  g_variant_unref(own);
}

void good_sinks_its_argument(GVariant *value)
{
  g_variant_ref_sink(value);
  g_variant_n_children(value);
  g_variant_unref(value);
}

void good_iterated(GVariant *dictionary)
{
  GVariantIter iterator;
  GVariant *value;
  const char *key;
  g_variant_iter_init(&iterator, dictionary);
  while (g_variant_iter_next(&iterator, "{&sv}", &key, &value))
    g_variant_unref(value);
  while (g_variant_iter_loop(&iterator, "{&sv}", &key, &value))
    g_variant_n_children(value);
}

void good_error_matched(GFile *file)
{
  g_autoptr(GError) error = NULL;
  GFileInfo *info = g_file_query_info(file, "*", 0, NULL, &error);
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    return;
  g_clear_object(&info);
}
