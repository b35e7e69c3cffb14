/* A letter is one delivery: a message, or a notice from the runtime. Letters are pooled by their
 * number of arguments and carry their own queue pointer, so a steady flow allocates nothing. */
#pragma once

#include <stdatomic.h>

#include "runtime/value/value.h"

typedef enum {
    LETTER_MESSAGE,
    LETTER_CHECKPOINT,
    LETTER_OPENED,
    LETTER_CLOSED, /* The last letter on a link. */
    LETTER_TIMER,
    LETTER_STOP,

    /* These are for a worker, and reach no mailbox. */
    LETTER_FIRST_OF_CREW,
    LETTER_ARRIVAL = LETTER_FIRST_OF_CREW, /* The receiver is now its own. */
    LETTER_PACE,                           /* The receiver's back-pressure has changed. */
    LETTER_NEWS,
} LetterKind;

typedef struct News News;

typedef struct Letter Letter;
struct Letter {
    Letter *next;
    truce_link *link; /* The receiver's end, or NULL. */
    union {
        const truce_signature *signature;
        double reward;
        uint64_t serial; /* Of the setting of a timer. */
        News *news;
    };
    union {
        int64_t due; /* The seeded scheduler's: when it arrives, or 0 while that is not drawn. */
        truce_component *receiver; /* In a worker's inbox. */
    };
    unsigned timer;
    uint8_t kind;
    uint8_t n_args;
    bool has_strings; /* Or may have. */
    truce_value args[];
};

/* Spares that go unused for a whole generation, of so many deliveries, are freed. So a flow of any
 * width keeps its letters, and a burst does not. */
enum { LETTER_GENERATION = 1 << 15, LETTER_GENERATION_PER_LINK = 4 };

/* All zeros is empty. */
typedef struct {
    Letter *young[TRUCE_MAX_FIELDS + 1], *old[TRUCE_MAX_FIELDS + 1];
    size_t age;
    size_t n_links;
} LetterPool;

/* For when there is no young spare of that size. Returns what is then the first. */
Letter *letter_pool_refill(LetterPool *pool, unsigned n_args);
void letter_pool_turn_over(LetterPool *pool);
void letter_pool_clear(LetterPool *pool);

static inline void letter_pool_age(LetterPool *pool, unsigned n_deliveries)
{
    pool->age += n_deliveries;
    if (pool->age > LETTER_GENERATION + LETTER_GENERATION_PER_LINK * pool->n_links)
        letter_pool_turn_over(pool);
}

static inline void letter_address(Letter *letter, LetterKind kind, truce_link *link)
{
    letter->link = link;
    letter->due = 0;
    letter->kind = (uint8_t)kind;
}

/* The caller fills in the arguments, which the letter then owns, and `has_strings`. */
static inline Letter *letter_new(LetterPool *pool, LetterKind kind, truce_link *link,
                                 unsigned n_args)
{
    Letter *letter = pool->young[n_args];

    if (G_UNLIKELY(!letter))
        letter = letter_pool_refill(pool, n_args);
    pool->young[n_args] = letter->next;
    letter_address(letter, kind, link);
    return letter;
}

static inline void letter_free(LetterPool *pool, Letter *letter)
{
    unsigned n_args = letter->n_args;

    if (G_UNLIKELY(letter->has_strings)) {
        tuple_unref(letter->args, n_args);
        letter->has_strings = false;
    }
    letter->next = pool->young[n_args];
    pool->young[n_args] = letter;
}

/* All zeros is empty. */
typedef struct {
    Letter *first;
    Letter **end; /* The last letter's `next`. It means nothing while there is none. */

    /* It has one writer. Relaxed: other threads take it as a hint, and nothing follows from it. */
    atomic_uint depth;
    unsigned n_expected; /* Letters for it in a worker's inbox. Under the crew's lock. */
} Mailbox;

static inline unsigned mailbox_depth(const Mailbox *mailbox)
{
    return atomic_load_explicit(&mailbox->depth, memory_order_relaxed);
}

/* With the crew's lock. */
static inline unsigned mailbox_load(const Mailbox *mailbox)
{
    return mailbox_depth(mailbox) + mailbox->n_expected;
}

static inline void mailbox_put(Mailbox *mailbox, Letter *letter)
{
    letter->next = NULL;
    if (mailbox->first)
        *mailbox->end = letter;
    else
        mailbox->first = letter;
    mailbox->end = &letter->next;
    atomic_store_explicit(&mailbox->depth, mailbox_depth(mailbox) + 1, memory_order_relaxed);
}

/* `at` is the mailbox's `first`, or the `next` of one of its letters. */
static inline Letter *mailbox_take(Mailbox *mailbox, Letter **at)
{
    Letter *letter = *at;

    *at = letter->next;
    if (at != &mailbox->first && !letter->next)
        mailbox->end = at;
    atomic_store_explicit(&mailbox->depth, mailbox_depth(mailbox) - 1, memory_order_relaxed);
    return letter;
}
