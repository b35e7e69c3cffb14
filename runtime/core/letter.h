/* A letter is one delivery: a message, or a notice from the runtime. Letters are pooled by their
 * number of arguments and carry their own queue pointer, so a steady flow allocates nothing. */
#pragma once

#include "runtime/value/value.h"

typedef enum {
    LETTER_MESSAGE,
    LETTER_CHECKPOINT,
    LETTER_OPENED,
    LETTER_CLOSED, /* The last letter on a link. */
    LETTER_TIMER,
    LETTER_STOP,
} LetterKind;

typedef struct Letter Letter;
struct Letter {
    Letter *next;
    truce_link *link; /* The receiver's end, or NULL. */
    union {
        const truce_signature *signature;
        double reward;
        uint64_t serial; /* Of the setting of a timer. */
    };
    int64_t due; /* The seeded scheduler's: when it arrives, or 0 while that is not drawn. */
    unsigned timer;
    uint8_t kind;
    uint8_t n_args;
    truce_value args[];
};

/* How many spare letters of one size are kept. More are freed, so that a burst does not keep its
 * memory. */
enum { LETTER_SPARES = 4096, LETTER_SPARES_PER_LINK = 4 };

typedef struct {
    struct {
        Letter *first;
        unsigned count;
    } spares[TRUCE_MAX_FIELDS + 1];
    size_t n_links;
} LetterPool;

static inline bool letter_pool_is_full(const LetterPool *pool, const Letter *letter)
{
    unsigned count = pool->spares[letter->n_args].count;

    if (G_LIKELY(count < LETTER_SPARES))
        return false;
    /* A link earns its share by being used, not by being opened. */
    return letter->kind == LETTER_OPENED ||
           count >= LETTER_SPARES + LETTER_SPARES_PER_LINK * pool->n_links;
}

/* The caller fills in the arguments, which the letter then owns. */
static inline Letter *letter_new(LetterPool *pool, LetterKind kind, truce_link *link,
                                 unsigned n_args)
{
    Letter *letter = pool->spares[n_args].first;

    if (G_LIKELY(letter)) {
        pool->spares[n_args].first = letter->next;
        pool->spares[n_args].count--;
    } else {
        letter = g_malloc(sizeof *letter + n_args * sizeof *letter->args);
    }
    letter->link = link;
    letter->due = 0;
    letter->kind = (uint8_t)kind;
    letter->n_args = (uint8_t)n_args;
    return letter;
}

static inline void letter_free(LetterPool *pool, Letter *letter)
{
    unsigned n_args = letter->n_args;

    tuple_unref(letter->args, n_args);
    if (letter_pool_is_full(pool, letter)) {
        g_free(letter);
        return;
    }
    letter->next = pool->spares[n_args].first;
    pool->spares[n_args].first = letter;
    pool->spares[n_args].count++;
}

static inline void letter_pool_clear(LetterPool *pool)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(pool->spares); i++) {
        for (Letter *letter = pool->spares[i].first, *next = NULL; letter; letter = next) {
            next = letter->next;
            g_free(letter);
        }
    }
    *pool = (LetterPool){0};
}

typedef struct {
    Letter *first;
    Letter **end; /* The pointer that the next letter goes in. */
    unsigned depth;
} Mailbox;

static inline void mailbox_init(Mailbox *mailbox)
{
    *mailbox = (Mailbox){.end = &mailbox->first};
}

static inline void mailbox_put(Mailbox *mailbox, Letter *letter)
{
    letter->next = NULL;
    *mailbox->end = letter;
    mailbox->end = &letter->next;
    mailbox->depth++;
}

/* `at` is the mailbox's `first`, or the `next` of one of its letters. */
static inline Letter *mailbox_take(Mailbox *mailbox, Letter **at)
{
    Letter *letter = *at;

    *at = letter->next;
    if (!letter->next)
        mailbox->end = at;
    mailbox->depth--;
    return letter;
}
