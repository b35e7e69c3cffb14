#include "runtime/core/letter.h"

/* How many old spares are made young at once. */
enum { REFILL = 64 };

Letter *letter_pool_refill(LetterPool *pool, unsigned n_args)
{
    Letter *first = pool->old[n_args];

    if (first) {
        Letter *last = first;

        for (unsigned i = 1; i < REFILL && last->next; i++)
            last = last->next;
        pool->old[n_args] = g_steal_pointer(&last->next);
    } else {
        first = g_malloc(sizeof *first + n_args * sizeof *first->args);
        *first = (Letter){.n_args = (uint8_t)n_args};
    }
    pool->young[n_args] = first;
    return first;
}

void letter_pool_turn_over(LetterPool *pool)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(pool->old); i++) {
        for (Letter *letter = pool->old[i], *next = NULL; letter; letter = next) {
            next = letter->next;
            g_free(letter);
        }
        pool->old[i] = g_steal_pointer(&pool->young[i]);
    }
    pool->age = 0;
}

void letter_pool_clear(LetterPool *pool)
{
    letter_pool_turn_over(pool);
    letter_pool_turn_over(pool);
}
