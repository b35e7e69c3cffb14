#include "runtime/sched/watchdog.h"

#include "runtime/sched/thread.h"

/* It counts looks, not time, so that a process that was suspended is not taken for stuck. */
enum { LOOKS = 4, LEAST_INTERVAL = 100 };

typedef struct {
    unsigned beats;
    unsigned n_still; /* Looks since the first that found this delivery under way. */
    Component *component;
} Reading;

struct Watchdog {
    Runtime *runtime;
    pthread_t thread;
    Clock clock;
    int64_t interval;

    pthread_mutex_t lock;
    pthread_cond_t dismissal;
    bool dismissed;

    Reading readings[]; /* By the workers' numbers. */
};

/* Brings the reading up to date, and returns whether it is of the same delivery as before. */
static bool is_still(Reading *reading, const Pulse *pulse)
{
    Component *component = atomic_load_explicit(&pulse->component, memory_order_acquire);
    unsigned beats = atomic_load_explicit(&pulse->beats, memory_order_acquire);

    if (component && component == reading->component && beats == reading->beats)
        return true;
    *reading = (Reading){.beats = beats, .component = component};
    return false;
}

static void bark(Watchdog *watchdog, Reading *reading, const Pulse *pulse)
{
    static const char *const handlers[LETTER_FIRST_OF_CREW] = {
        [LETTER_MESSAGE] = "message", [LETTER_CHECKPOINT] = "checkpoint",
        [LETTER_OPENED] = "opened",   [LETTER_CLOSED] = "closed",
        [LETTER_TIMER] = "timer",     [LETTER_STOP] = "stop",
    };
    Runtime *runtime = watchdog->runtime;
    const truce_signature *signature =
        atomic_load_explicit(&pulse->signature, memory_order_acquire);
    LetterKind notice = atomic_load_explicit(&pulse->notice, memory_order_acquire);

    pthread_mutex_lock(&runtime->callback_lock);
    /* What kept it waiting for the lock may have been all that kept the handler. */
    if (is_still(reading, pulse))
        trace_emit(&runtime->trace, &(Event){.kind = EVENT_OVERDUE,
                                             .time = watchdog->clock.now,
                                             .component = reading->component,
                                             .signature = signature,
                                             .text = handlers[signature ? LETTER_MESSAGE : notice],
                                             .microseconds = LOOKS * watchdog->interval});
    pthread_mutex_unlock(&runtime->callback_lock);
}

/* False once it has been dismissed. */
static bool doze(Watchdog *watchdog)
{
    Clock *clock = &watchdog->clock;

    pthread_mutex_lock(&watchdog->lock);
    clock_tick(clock);
    int64_t until = clock->now + watchdog->interval;
    while (!watchdog->dismissed && clock->now < until)
        clock_await(clock, until, &watchdog->dismissal, &watchdog->lock);
    bool dismissed = watchdog->dismissed;
    pthread_mutex_unlock(&watchdog->lock);
    return !dismissed;
}

static void *keep_watch(void *data)
{
    Watchdog *watchdog = data;

    while (doze(watchdog)) {
        for (unsigned i = 0; i <= watchdog->runtime->n_helpers; i++) {
            const Pulse *pulse = &worker_at(watchdog->runtime, i)->pulse;
            Reading *reading = &watchdog->readings[i];

            if (is_still(reading, pulse) && ++reading->n_still == LOOKS)
                bark(watchdog, reading, pulse);
        }
    }
    return NULL;
}

Watchdog *watchdog_start(Runtime *runtime)
{
    Watchdog *watchdog = g_malloc0(sizeof *watchdog + (runtime->n_helpers + 1) * sizeof(Reading));

    watchdog->runtime = runtime;
    watchdog->clock.origin = runtime->home.clock.origin;
    watchdog->interval = MAX((runtime->overdue - 1) / LOOKS + 1, LEAST_INTERVAL);
    pthread_mutex_init(&watchdog->lock, NULL);
    clock_init_condition(&watchdog->dismissal);
    runtime->watched = true;
    watchdog->thread = thread_start("truce-watchdog", keep_watch, watchdog);
    return watchdog;
}

void watchdog_stop(Watchdog *watchdog)
{
    pthread_mutex_lock(&watchdog->lock);
    watchdog->dismissed = true;
    pthread_cond_signal(&watchdog->dismissal);
    pthread_mutex_unlock(&watchdog->lock);
    pthread_join(watchdog->thread, NULL);

    watchdog->runtime->watched = false;
    pthread_cond_destroy(&watchdog->dismissal);
    pthread_mutex_destroy(&watchdog->lock);
    g_free(watchdog);
}
