/* A patch that grows, breadth first, over free neighbouring squares. When it is hemmed in or full
 * grown it drains away, and starts afresh somewhere else. */
#include <glib.h>

#include "components/actors/actor.h"

enum { MAX_AREA = 4096, DRAINED_IN_A_MOVE = 8 };

typedef struct {
    Shape shape;
    unsigned area, n_squares;
    unsigned front; /* The squares before this one have been grown from. */
    bool draining;
    Point squares[]; /* Oldest first. */
} Flood;

static bool covers(const Flood *flood, int x, int y)
{
    for (unsigned i = flood->n_squares; i > 0; i--)
        if (flood->squares[i - 1].x == x && flood->squares[i - 1].y == y)
            return true;
    return false;
}

static void grow_from(const Flood *flood, Point from, Step *step)
{
    static const Point ways[] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};

    for (unsigned i = 0; i < G_N_ELEMENTS(ways); i++) {
        int x = from.x + ways[i].x;
        int y = from.y + ways[i].y;

        if (flood->n_squares + step->n_strokes < flood->area &&
            shape_on_board(&flood->shape, x, y) && !covers(flood, x, y))
            step_paint(step, x, y);
    }
}

/* False if there is nowhere left to try. */
static bool propose_growth(Flood *flood, Step *step)
{
    step->partial = true;
    for (; flood->front < flood->n_squares; flood->front++) {
        grow_from(flood, flood->squares[flood->front], step);
        if (step->n_strokes)
            return true;
    }
    return false;
}

static void flood_propose(Shape *shape, Step *step)
{
    Flood *flood = (Flood *)shape;

    if (!flood->n_squares) {
        int x = shape_random(shape, shape->width);

        flood->front = 0;
        flood->draining = false;
        step_paint(step, x, shape_random(shape, shape->height));
    } else if (flood->draining || !propose_growth(flood, step)) {
        flood->draining = true;
        for (unsigned i = 1; i <= MIN(flood->n_squares, DRAINED_IN_A_MOVE); i++) {
            Point at = flood->squares[flood->n_squares - i];

            step_erase(step, at.x, at.y);
        }
    }
}

static void flood_drawn(Shape *shape, const Step *step)
{
    Flood *flood = (Flood *)shape;

    if (flood->draining) {
        flood->n_squares -= step->n_strokes;
        return;
    }
    if (flood->n_squares)
        flood->front++;
    for (unsigned i = 0; i < step->n_strokes; i++)
        if (!step->strokes[i].taken)
            flood->squares[flood->n_squares++] = step->strokes[i].at;
}

/* Once it has a square it can always drain, so only the search for a first one can be in vain. */
static bool flood_blocked(Shape *shape)
{
    Flood *flood = (Flood *)shape;

    flood->front++;
    return !flood->n_squares;
}

enum { KEY_AREA = N_ACTOR_KEYS };

static void *flood_create(truce_component *self, const truce_setting *settings)
{
    static const ShapeOps ops = {flood_propose, flood_drawn, flood_blocked};
    unsigned area = (unsigned)settings[KEY_AREA].number;
    Flood *flood = g_malloc0(sizeof(Flood) + area * sizeof(Point));

    flood->area = area;
    return actor_new(self, settings, &flood->shape, &ops);
}

static const truce_key keys[] = {
    ACTOR_KEYS,
    [KEY_AREA] = {.name = "area",
                  .kind = TRUCE_KEY_INT,
                  .low = 1,
                  .high = MAX_AREA,
                  .preset = "150",
                  .help = "The most squares that it covers."},
};

const truce_component_type flood_type = {
    .version = TRUCE_VERSION,
    .name = "flood",
    .summary = "An actor that grows over free squares, and starts afresh when it is hemmed in.",
    .n_keys = G_N_ELEMENTS(keys),
    .keys = keys,
    .create = flood_create,
    ACTOR_HANDLERS,
};
