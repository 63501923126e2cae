/* Written by f3hw. {{ name }}_model.h describes it. */
#include "{{ name }}_model.h"

static const {{ code }} lowest[] = { {{- inputs | map(attribute="codes.low") | join(", ") -}} };
static const {{ code }} highest[] = { {{- inputs | map(attribute="codes.high") | join(", ") -}} };
{% for kind, lines in tables %}

static const {{ kind }} table{{ loop.index0 }}[] = {
{% for line in lines %}
    {{ line }}
{% endfor %}
};
{% endfor %}

void {{ name }}_run(const {{ code }} codes[{{ name }}_INPUTS], {{ code }} outputs[{{ name }}_OUTPUTS])
{
    {{ code }} inputs[{{ name }}_INPUTS];
    for (int i = 0; i < {{ name }}_INPUTS; i++)
        inputs[i] = codes[i] < lowest[i] ? lowest[i] : codes[i] > highest[i] ? highest[i] : codes[i];
    (void)inputs;
{% for statement in statements %}
    {{ statement }}
{% endfor %}
}

/* Halves go to the even code. */
static {{ code }} nearest(double steps, int input)
{
    if (!(steps > (double)lowest[input])) return lowest[input];
    if (steps >= (double)highest[input]) return highest[input];
    const {{ code }} below = ({{ code }})steps - ((double)({{ code }})steps > steps);
    const double rest = steps - (double)below;
    return below + (rest > 0.5 || (rest >= 0.5 && below % 2 != 0));
}

void {{ name }}_predict(const double x[{{ name }}_INPUTS], double y[{{ name }}_OUTPUTS])
{
    {{ code }} codes[{{ name }}_INPUTS], outputs[{{ name }}_OUTPUTS];
{% for field in inputs %}
    codes[{{ loop.index0 }}] = nearest((x[{{ loop.index0 }}] - ({{ field.zero }})) / {{ field.scale }}, {{ loop.index0 }});
{% endfor %}
    {{ name }}_run(codes, outputs);
{% for field in fixed.outputs %}
    y[{{ loop.index0 }}] = {{ field.zero }} + {{ field.scale }} * (double)outputs[{{ loop.index0 }}];
{% endfor %}
}
