/* One square, which moves diagonally and bounces off walls and others. */
#include <glib.h>

#include "components/actors/actor.h"

typedef struct {
    Shape shape;
    bool placed;
    int x, y, dx, dy;
} Ball;

static void ball_propose(Shape *shape, Step *step)
{
    Ball *ball = (Ball *)shape;

    if (!ball->placed) {
        int x = shape_random(shape, shape->width);

        step_paint(step, x, shape_random(shape, shape->height));
        return;
    }
    ball->dx = shape_bounce(ball->x, ball->dx, shape->width);
    ball->dy = shape_bounce(ball->y, ball->dy, shape->height);
    if (ball->dx || ball->dy) {
        step_erase(step, ball->x, ball->y);
        step_paint(step, ball->x + ball->dx, ball->y + ball->dy);
    }
}

static void ball_drawn(Shape *shape, const Step *step)
{
    Ball *ball = (Ball *)shape;
    Point at = step->strokes[step->n_strokes - 1].at;

    ball->x = at.x;
    ball->y = at.y;
    if (!ball->placed) {
        ball->placed = true;
        ball->dx = shape_random_heading(shape);
        ball->dy = shape_random_heading(shape);
    }
}

/* It has met a corner, so any of the other three ways is a fair bounce. */
static bool ball_blocked(Shape *shape)
{
    Ball *ball = (Ball *)shape;
    int way = shape_random(shape, 3);

    if (way != 0)
        ball->dx = -ball->dx;
    if (way != 1)
        ball->dy = -ball->dy;
    return true;
}

static void *ball_create(truce_component *self, const truce_setting *settings)
{
    static const ShapeOps ops = {ball_propose, ball_drawn, ball_blocked};
    Ball *ball = g_new0(Ball, 1);

    return actor_new(self, settings, &ball->shape, &ops);
}

static const truce_key keys[] = {ACTOR_KEYS};

const truce_component_type ball_type = {
    .version = TRUCE_VERSION,
    .name = "ball",
    .summary = "An actor that moves one square at a time, and bounces off walls and others.",
    .n_keys = G_N_ELEMENTS(keys),
    .keys = keys,
    .create = ball_create,
    ACTOR_HANDLERS,
};
