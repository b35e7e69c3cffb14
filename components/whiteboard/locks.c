#include "components/whiteboard/locks.h"

enum { FIRST_BITS = 6 };

static Lock **bucket_of(const Locks *locks, uint32_t key)
{
    /* The high bits of a product with the golden ratio spread rows and columns alike. */
    return &locks->buckets[(key * 0x9e3779b9U) >> (32 - locks->bits)];
}

static void push(Lock **list, Lock *lock)
{
    lock->next = *list;
    *list = lock;
}

static Lock *pop(Lock **list)
{
    Lock *lock = *list;

    *list = lock->next;
    return lock;
}

static void double_buckets(Locks *locks)
{
    g_autofree Lock **old = locks->buckets;
    size_t n_old = (size_t)1 << locks->bits++;

    locks->buckets = g_new0(Lock *, 2 * n_old);
    for (size_t i = 0; i < n_old; i++)
        while (old[i]) {
            Lock *lock = pop(&old[i]);

            push(bucket_of(locks, lock->key), lock);
        }
}

static void hand_to(Lock *lock, Holder *holder)
{
    lock->holder = holder;
    lock->depth = 1;
    g_queue_push_tail_link(&holder->held, &lock->among_held);
}

void locks_init(Locks *locks)
{
    *locks = (Locks){.buckets = g_new0(Lock *, 1U << FIRST_BITS), .bits = FIRST_BITS};
}

void locks_clear(Locks *locks)
{
    g_assert(locks->n_held == 0);

    while (locks->spare)
        g_free(pop(&locks->spare));
    g_free(locks->buckets);
}

Lock *locks_find(const Locks *locks, uint32_t key)
{
    Lock *lock = *bucket_of(locks, key);

    while (lock && lock->key != key)
        lock = lock->next;
    return lock;
}

Lock *locks_take(Locks *locks, uint32_t key, Holder *holder)
{
    Lock *lock = locks->spare ? pop(&locks->spare) : g_new(Lock, 1);

    if (++locks->n_held > 1U << locks->bits)
        double_buckets(locks);
    *lock = (Lock){.key = key, .among_held.data = lock};
    push(bucket_of(locks, key), lock);
    hand_to(lock, holder);
    return lock;
}

Holder *locks_release(Locks *locks, Lock *lock)
{
    Holder *heir = g_queue_peek_head(&lock->waiters);

    g_queue_unlink(&lock->holder->held, &lock->among_held);
    if (heir) {
        locks_stop_waiting(heir);
        hand_to(lock, heir);
        return heir;
    }

    Lock **list = bucket_of(locks, lock->key);

    while (*list != lock)
        list = &(*list)->next;
    push(&locks->spare, pop(list));
    locks->n_held--;
    return NULL;
}

void locks_await(Lock *lock, Holder *waiter)
{
    waiter->awaited = lock;
    waiter->among_waiters.data = waiter;
    g_queue_push_tail_link(&lock->waiters, &waiter->among_waiters);
}

void locks_stop_waiting(Holder *waiter)
{
    g_queue_unlink(&waiter->awaited->waiters, &waiter->among_waiters);
    waiter->awaited = NULL;
}
