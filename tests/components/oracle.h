/* Judges a run by the adaptor's promises, from the outside. It knows only the messages at the
 * joint's two doors, those that reach the whiteboard and the outsiders, and the board itself. */
#pragma once

#include "adaptors/joint/mount.h"
#include "tests/components/scene.h"

typedef enum {
    PROMISES_KEPT,
    PROMISE_PROTOCOL, /* No net forbids a message. */
    PROMISE_NO_RACE,
    PROMISE_WRITES,   /* None is lost, invented, or seen unless it is committed. */
    PROMISE_PROGRESS, /* No deadlock and no starvation. */
    PROMISE_OVERLAP,  /* No needless waiting, which takes many runs to judge. */
    PROMISE_CLEAN_UP, /* A dead client hurts only itself. */
} Promise;

enum { ORACLE_MAX_PARTIES = 8 };

typedef struct {
    Promise broken;         /* The first. */
    char *account;          /* How it was broken, and the messages before. The reader frees it. */
    unsigned most_holders;  /* Of the joint's clients, at one time. */
    unsigned most_refusals; /* That one of them has met with no work done between. */
    unsigned n_orphans;     /* Clients of the joint that died in mid-section. */
    int64_t n_tramples;
} Finding;

typedef struct Oracle Oracle;

/* Mounts the joint in front of a whiteboard of the shadow's size. Free the scene first. */
Oracle *oracle_new(Scene *scene, Joint *joint);
void oracle_free(Oracle *oracle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Oracle, oracle_free)

Mount *oracle_mount(const Oracle *oracle);

/* Tells it of an actor, before the run. An outsider is linked straight to the whiteboard. */
void oracle_watch(Oracle *oracle, truce_component *actor, const Net *net, bool outsider);

/* False once a promise is broken. */
bool oracle_check_step(Oracle *oracle);

/* When nothing is left to happen. */
void oracle_check_end(Oracle *oracle);

/* Ignored if a promise is already broken. */
void oracle_accuse(Oracle *oracle, Promise promise, const char *format, ...) G_GNUC_PRINTF(3, 4);

Finding oracle_finding(const Oracle *oracle);
