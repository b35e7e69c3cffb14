/* The whiteboard's clients. They differ in their shape alone: joining, pacing, backing off and
 * finishing are the same for all. */
#pragma once

#include "components/actors/shape.h"

extern const truce_component_type ball_type, line_type, flood_type;

/* An actor with a number of moves to make gives up after this many blocked tries in a row. */
enum { ACTOR_PATIENCE = 100 };

/* For the file of each shape */

enum { ACTOR_KEY_LOCKING, ACTOR_KEY_PAUSE, ACTOR_KEY_MOVES, N_ACTOR_KEYS };

/* clang-format off */
#define ACTOR_KEYS                                                                                 \
    [ACTOR_KEY_LOCKING] = LOCKING_KEY("How it locks the squares of a move."),                      \
    [ACTOR_KEY_PAUSE] = {.name = "pause", .kind = TRUCE_KEY_DURATION,                              \
                         .high = INT64_C(3600000000), .preset = "100ms",                           \
                         .help = "From one move to the next; 0 is flat out."},                     \
    [ACTOR_KEY_MOVES] = {.name = "moves", .kind = TRUCE_KEY_INT, .high = INT64_MAX, .preset = "0", \
                         .help = "It finishes after this many; with 0, when it is stopped."}

#define ACTOR_HANDLERS                                                                             \
    .ports = actor_ports, .opened = actor_opened, .message = actor_message,                        \
    .closed = actor_closed, .timer = actor_timer, .stop = actor_stop,                              \
    .snapshot = actor_snapshot, .destroy = actor_destroy
/* clang-format on */

/* The state of a new actor. It takes the shape, to free with g_free(). */
void *actor_new(truce_component *self, const truce_setting *settings, Shape *shape,
                const ShapeOps *ops);

unsigned actor_ports(const truce_setting *settings, truce_port ports[TRUCE_MAX_PORTS]);
void actor_opened(void *state, truce_link *link);
void actor_message(void *state, truce_link *link, const truce_signature *signature,
                   const truce_value *args);
void actor_closed(void *state, truce_link *link);
void actor_timer(void *state, unsigned timer);
void actor_stop(void *state);
void actor_snapshot(void *state, truce_snapshot *snapshot);
void actor_destroy(void *state);
