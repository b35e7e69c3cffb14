#include "runtime/runtime.h"

#include "runtime/core/random.h"
#include "runtime/sched/loop.h"
#include "runtime/sched/scheduler.h"

/* Deliveries between readings of the clock. */
enum { BATCH = 256 };

Runtime *runtime_new(const RuntimeOptions *options)
{
    Runtime *runtime = g_new(Runtime, 1);
    bool seeded = options->scheduler == SCHEDULER_SEEDED;

    g_assert(options->max_delay >= 0);
    *runtime = (Runtime){
        .ready_end = &runtime->ready,
        .mailbox_bound = options->mailbox_bound ? options->mailbox_bound : RUNTIME_MAILBOX_BOUND,
        .random = options->seed,
        .components = g_ptr_array_new_with_free_func(g_free),
        .alarms = g_ptr_array_new_with_free_func(g_free),
    };
    clock_init(&runtime->clock, seeded);

    /* Drawn for either, so that components get the same numbers under both. */
    uint64_t seed = random_next(&runtime->random);
    runtime->scheduler =
        seeded ? seeded_scheduler_new(seed, options->max_delay) : single_scheduler_new();
    return runtime;
}

void runtime_free(Runtime *runtime)
{
    trace_clear(&runtime->trace);
    component_free_all(runtime);
    g_ptr_array_unref(runtime->components);
    runtime->scheduler->free(runtime->scheduler);
    g_clear_pointer(&runtime->loop, loop_free);
    g_ptr_array_unref(runtime->alarms);
    clock_clear(&runtime->clock);
    letter_pool_clear(&runtime->pool);
    g_free(runtime);
}

void runtime_add_sink(Runtime *runtime, uint32_t kinds, EventSink sink, void *data)
{
    trace_add_sink(&runtime->trace, kinds, sink, data);
}

Alarm *runtime_add_alarm(Runtime *runtime, void (*ring)(void *data), void *data)
{
    Alarm *alarm = g_new(Alarm, 1);

    *alarm = (Alarm){&runtime->clock, ring, data};
    g_ptr_array_add(runtime->alarms, alarm);
    return alarm;
}

Alarm *runtime_add_vital_alarm(Runtime *runtime, void (*ring)(void *data), void *data)
{
    Alarm *alarm = runtime_add_alarm(runtime, ring, data);

    alarm->vital = true;
    return alarm;
}

static RunState advance(Runtime *runtime, unsigned budget)
{
    Scheduler *scheduler = runtime->scheduler;

    if (runtime->quit) {
        runtime->quit = false;
        return RUN_QUIT;
    }
    if (!runtime->ready && !scheduler->n_taken && !scheduler_expects_more(runtime))
        return runtime->n_running ? RUN_STUCK : RUN_FINISHED;
    runtime->clock.in_use = true;
    scheduler->advance(scheduler, runtime, budget);
    runtime->clock.in_use = false;
    return RUN_GOING;
}

RunState runtime_step(Runtime *runtime)
{
    clock_tick(&runtime->clock);
    return advance(runtime, 1);
}

RunState runtime_run(Runtime *runtime)
{
    RunState state = RUN_GOING;

    clock_tick(&runtime->clock);
    while (state == RUN_GOING)
        state = advance(runtime, BATCH);
    return state;
}

void runtime_quit(Runtime *runtime)
{
    runtime->quit = true;
}

int64_t runtime_now(const Runtime *runtime)
{
    return runtime->clock.now;
}

bool runtime_is_faulty(const Runtime *runtime)
{
    return runtime->faulty;
}
