/* {{ name }}, written by f3hw: {{ fixed.about | quoted }}
 *
 * The fixed-point model in C99. It gives the same codes as the core, bit for bit.
 * A field's value is zero + scale * code.
{% for title, fields in (("inputs", inputs), ("outputs", fixed.outputs)) %}
 *
{% for field in fields %}
 *   {{ title }}[{{ loop.index0 }}]  {{ field.name | quoted }}: {{ field.zero }} + {{ field.scale }} * code, for codes {{ field.codes.low }} to {{ field.codes.high }}
{% endfor %}
{% endfor %}
{% for label in fixed.signature.classes %}
 *     {{ fixed.signature.class_codes[loop.index0] }} is {{ label | quoted }}
{% endfor %}
 */
#ifndef F3HW_{{ name }}_MODEL_H
#define F3HW_{{ name }}_MODEL_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { {{ name }}_INPUTS = {{ inputs | length }}, {{ name }}_OUTPUTS = {{ fixed.outputs | length }} };

/* Codes to codes, in integers alone. A code outside its range counts as the nearest one inside. */
void {{ name }}_run(const {{ code }} codes[{{ name }}_INPUTS], {{ code }} outputs[{{ name }}_OUTPUTS]);

/* The same in the user's units. Inputs round to their nearest code, and NaN to the lowest. */
void {{ name }}_predict(const double x[{{ name }}_INPUTS], double y[{{ name }}_OUTPUTS]);

#ifdef __cplusplus
}
#endif
#endif
