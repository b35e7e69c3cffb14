/* An upright line, which moves sideways as a whole or not at all. */
#include <glib.h>

#include "components/actors/actor.h"

typedef struct {
    Shape shape;
    bool placed;
    int x, top, length, dx;
} Line;

static void line_propose(Shape *shape, Step *step)
{
    Line *line = (Line *)shape;

    if (line->placed) {
        line->dx = shape_bounce(line->x, line->dx, shape->width);
        if (!line->dx)
            return;
        for (int i = 0; i < line->length; i++)
            step_erase(step, line->x, line->top + i);
    } else {
        line->length = MIN(line->length, shape->height);
        line->x = shape_random(shape, shape->width);
        line->top = shape_random(shape, shape->height - line->length + 1);
    }
    for (int i = 0; i < line->length; i++)
        step_paint(step, line->x + line->dx, line->top + i);
}

static void line_drawn(Shape *shape, const Step *step G_GNUC_UNUSED)
{
    Line *line = (Line *)shape;

    line->x += line->dx;
    if (!line->placed) {
        line->placed = true;
        line->dx = shape_random_heading(shape);
    }
}

static bool line_blocked(Shape *shape)
{
    Line *line = (Line *)shape;

    line->dx = -line->dx;
    return true;
}

enum { KEY_LENGTH = N_ACTOR_KEYS };

static void *line_create(truce_component *self, const truce_setting *settings)
{
    static const ShapeOps ops = {line_propose, line_drawn, line_blocked};
    Line *line = g_new0(Line, 1);

    line->length = (int)settings[KEY_LENGTH].number;
    return actor_new(self, settings, &line->shape, &ops);
}

static const truce_key keys[] = {
    ACTOR_KEYS,
    [KEY_LENGTH] = {.name = "length",
                    .kind = TRUCE_KEY_INT,
                    .low = 1,
                    .high = STEP_MAX_STROKES / 2,
                    .preset = "6",
                    .help = "Its squares, or as many as the board is high."},
};

const truce_component_type line_type = {
    .version = TRUCE_VERSION,
    .name = "line",
    .summary = "An actor that moves sideways as a whole, or not at all.",
    .n_keys = G_N_ELEMENTS(keys),
    .keys = keys,
    .create = line_create,
    ACTOR_HANDLERS,
};
