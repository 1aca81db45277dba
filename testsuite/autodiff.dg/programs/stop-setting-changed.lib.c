/* Unknown code that computes its caller's setting from its argument, but only when that is large. */

extern double gain;

void limit_gain(double level)
{
  if (gain * level > 10)
    gain = 10 / level;
}
