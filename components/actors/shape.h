/* How an actor moves, with no word of locks or messages.
 *
 * A shape proposes a step, and hears whether it was drawn or blocked. Of a step that was refused
 * or aborted it hears nothing, since the board is then as it was.
 */
#pragma once

#include "components/whiteboard/locking.h"

enum { STEP_MAX_STROKES = 32 };

typedef struct {
    Point at;
    bool paints; /* A square that must be free. Otherwise it erases one of the shape's own. */
    bool taken;  /* The square to be painted turned out not to be free. */
} Stroke;

/* No two strokes are on one square. A step with none is blocked. */
typedef struct {
    bool partial; /* It may leave out the squares that are taken. Otherwise any one blocks it. */
    unsigned n_strokes;
    Stroke strokes[STEP_MAX_STROKES];
} Step;

typedef struct Shape Shape;
typedef struct {
    /* Fills in an empty step. */
    void (*propose)(Shape *shape, Step *step);
    void (*drawn)(Shape *shape, const Step *step);

    /* Returns whether that has brought the shape no nearer to a move. */
    bool (*blocked)(Shape *shape);
} ShapeOps;

/* The first member of each kind of shape, which is one block of memory. The actor fills it in. */
struct Shape {
    const ShapeOps *ops;
    truce_component *self;
    int width, height; /* Of the board. */
};

static inline void step_paint(Step *step, int x, int y)
{
    step->strokes[step->n_strokes++] = (Stroke){.at = {(int16_t)x, (int16_t)y}, .paints = true};
}

static inline void step_erase(Step *step, int x, int y)
{
    step->strokes[step->n_strokes++] = (Stroke){.at = {(int16_t)x, (int16_t)y}};
}

static inline bool shape_on_board(const Shape *shape, int x, int y)
{
    return x >= 0 && x < shape->width && y >= 0 && y < shape->height;
}

/* A number from 0 to n - 1. */
static inline int shape_random(const Shape *shape, int n)
{
    return (int)truce_random(shape->self, (uint64_t)n);
}

/* -1 or 1. */
static inline int shape_random_heading(const Shape *shape)
{
    return 2 * shape_random(shape, 2) - 1;
}

/* The heading along one axis after bouncing off a wall, if one is in the way. 0 where there is no
 * room to move at all. */
static inline int shape_bounce(int position, int heading, int extent)
{
    if (extent == 1)
        return 0;
    return position + heading < 0 || position + heading >= extent ? -heading : heading;
}
