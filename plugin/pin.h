/* Keeps the bodies that derivatives are made from until the plugin's pass runs. */
#ifndef AUTODIFF_PIN_H
#define AUTODIFF_PIN_H

/* Call after parsing. */
void pin_bodies();
/* Undoes it. The bodies last until GCC next removes unreachable functions, which is after the current pass. */
void unpin_bodies();

#endif
