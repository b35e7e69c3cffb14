/* A whiteboard in a runtime on virtual time, for a test to add clients to. */
#pragma once

#include "components/whiteboard/locking.h"
#include "nets/model/net.h"
#include "runtime/runtime.h"

/* The net of each locking, loaded once for a group of tests. */
typedef struct {
    Net *nets[N_LOCKINGS];
} Repertoire;

/* The set-up and tear-down of a cmocka group whose state is a Repertoire. */
int repertoire_load(void **state);
int repertoire_free(void **state);

/* The position of the locking of that name. */
unsigned locking_named(const char *name);

/* Whether its actors can end up waiting for each other, if nothing stands between them. */
bool locking_can_deadlock(unsigned locking);

typedef struct {
    Runtime *runtime;
    truce_component *board;
    const Net *net;      /* The whiteboard's. */
    GString *complaints; /* Those of every component, and the faults, one a line. */
} Scene;

Scene *scene_new(const Repertoire *repertoire, const RuntimeOptions *options, unsigned locking,
                 unsigned width, unsigned height);
void scene_free(Scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, scene_free)

/* Spawns a built-in component, with settings such as "moves=3 pause=0". */
truce_component *scene_spawn(Scene *scene, const char *type, void *tag, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Links a client straight to the whiteboard, with no joint between. */
truce_link *scene_connect(Scene *scene, truce_component *client);

/* Row after row, until the whiteboard's next turn. */
const uint16_t *scene_squares(const Scene *scene);

/* A counter in a component's snapshot. */
int64_t scene_counter(truce_component *component, const char *name);
