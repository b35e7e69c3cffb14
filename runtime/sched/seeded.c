/* The scheduler on virtual time. For each delivery it draws a component, and one of the letters
 * that have reached it, so that a run shows one of the interleavings that separate machines could
 * give, and the same seed shows it again.
 *
 * Letters keep their order on each link. No letter passes a notice that a link has opened or that
 * the component is to stop, nor is passed by one. A delivery takes a microsecond, so that timers
 * come due even among components that never rest.
 */
#include "runtime/core/delivery.h"
#include "runtime/core/random.h"
#include "runtime/sched/loop.h"
#include "runtime/sched/scheduler.h"

enum {
    WINDOW = 64,          /* How far into a mailbox a draw reaches. */
    POLL_INTERVAL = 1024, /* Steps between looks for signals. */
};

typedef struct {
    Scheduler scheduler;
    GPtrArray *taken;
    uint64_t random;
    int64_t max_delay;
    unsigned steps;
} Seeded;

static bool is_barrier(const Letter *letter)
{
    return letter->kind == LETTER_OPENED || letter->kind == LETTER_STOP;
}

/* One of the letters that have arrived, or NULL. Lowers `soonest` to when another will. */
static const Letter *draw_letter(Seeded *seeded, Mailbox *mailbox, int64_t now, int64_t *soonest)
{
    const Letter *drawn = NULL;
    unsigned n_arrived = 0;
    Letter *letter = mailbox->first;

    if (is_barrier(letter))
        return letter;
    for (unsigned i = 0; i < WINDOW && letter && !is_barrier(letter); i++, letter = letter->next) {
        if (!letter->due && letter->link)
            letter->due = now + (int64_t)random_below(&seeded->random, seeded->max_delay + 1);
        if (letter->due > now)
            *soonest = MIN(*soonest, letter->due);
        else if (!random_below(&seeded->random, ++n_arrived))
            drawn = letter;
    }
    return drawn;
}

static Letter **first_on_link(Mailbox *mailbox, const truce_link *link)
{
    Letter **at = &mailbox->first;

    while ((*at)->link != link)
        at = &(*at)->next;
    return at;
}

/* Gives one component a turn. If none has a letter yet, returns false and lowers `soonest`. */
static bool take_turn(Seeded *seeded, Runtime *runtime, int64_t *soonest)
{
    GPtrArray *taken = seeded->taken;

    /* Those tried in vain gather at the front, so that each draw is among the rest. */
    for (unsigned tried = 0; tried < taken->len; tried++) {
        unsigned drawn = tried + (unsigned)random_below(&seeded->random, taken->len - tried);
        Component *component = taken->pdata[drawn];

        if (component_can_run(component)) {
            Mailbox *mailbox = &component->mailbox;
            const Letter *letter = draw_letter(seeded, mailbox, runtime->home.clock.now, soonest);
            if (!letter) {
                taken->pdata[drawn] = taken->pdata[tried];
                taken->pdata[tried] = component;
                continue;
            }
            delivery_make(&runtime->home, component, first_on_link(mailbox, letter->link));
            letter_pool_age(&runtime->home.pool, 1);
            runtime->home.clock.now++;
        }
        g_ptr_array_remove_index_fast(taken, drawn);
        component_end_turn(component, &runtime->home);
        return true;
    }
    return false;
}

/* One step at a time, whatever the budget: there is nothing between steps to save on. */
static void seeded_advance(Scheduler *scheduler, Runtime *runtime, G_GNUC_UNUSED unsigned budget)
{
    Seeded *seeded = (Seeded *)scheduler;
    Clock *clock = &runtime->home.clock;
    int64_t soonest = clock_next(clock);

    while (runtime->home.ready)
        g_ptr_array_add(seeded->taken, component_dequeue(&runtime->home, &runtime->home.ready));
    if (!take_turn(seeded, runtime, &soonest))
        clock->now = MAX(clock->now, soonest);
    scheduler->n_taken = seeded->taken->len;
    clock_ring(clock);
    if (runtime->loop && ++seeded->steps % POLL_INTERVAL == 0)
        loop_wait(runtime->loop, clock->now);
}

static void seeded_free(Scheduler *scheduler)
{
    Seeded *seeded = (Seeded *)scheduler;

    g_ptr_array_unref(seeded->taken);
    g_free(seeded);
}

Scheduler *seeded_scheduler_new(uint64_t seed, int64_t max_delay)
{
    Seeded *seeded = g_new(Seeded, 1);

    *seeded = (Seeded){
        .scheduler = {.advance = seeded_advance, .free = seeded_free},
        .taken = g_ptr_array_new(),
        .random = seed,
        .max_delay = max_delay,
    };
    return &seeded->scheduler;
}
