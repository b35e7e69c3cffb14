/* The locks that are held on a whiteboard, and who waits for each.
 *
 * Only a held lock has a record, so the size of the board plays no part. Every operation takes
 * constant time, and memory is allocated only when more locks are held than ever before. That is
 * why this is no GHashTable, which allocates as keys come and go.
 */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct Lock Lock;

/* Starts zeroed. */
typedef struct {
    GQueue held; /* Of Lock. */
    Lock *awaited;
    GList among_waiters;
} Holder;

struct Lock {
    uint32_t key;
    uint16_t saved; /* The caller's own. */
    uint64_t depth; /* How often its holder has taken it. */
    Holder *holder;
    GQueue waiters; /* Of Holder, first come first. */
    GList among_held;
    Lock *next; /* In its bucket, or among the spare records. */
};

typedef struct {
    Lock **buckets;
    unsigned bits; /* There are 1 << bits buckets. */
    unsigned n_held;
    Lock *spare;
} Locks;

void locks_init(Locks *locks);

/* Every lock must have been released. */
void locks_clear(Locks *locks);

/* NULL if nobody holds it. */
Lock *locks_find(const Locks *locks, uint32_t key);

/* Takes a lock that nobody holds. */
Lock *locks_take(Locks *locks, uint32_t key, Holder *holder);

/* Releases a lock, at any depth. Returns the waiter that has it now, or NULL if the record is gone.
 */
Holder *locks_release(Locks *locks, Lock *lock);

void locks_await(Lock *lock, Holder *waiter);
void locks_stop_waiting(Holder *waiter);
