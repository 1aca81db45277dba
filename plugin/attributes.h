/* The plugin's attributes. */
#ifndef AUTODIFF_ATTRIBUTES_H
#define AUTODIFF_ATTRIBUTES_H

void register_attributes(const char *plugin_name);

#endif
