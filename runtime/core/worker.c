#include "runtime/core/worker.h"

void worker_init(Worker *worker, Runtime *runtime, unsigned number, unsigned mailbox_bound)
{
    *worker = (Worker){
        .runtime = runtime,
        .mailbox_bound = mailbox_bound,
        .batch = 1,
        .number = (uint8_t)number,
    };
    clock_init(&worker->clock);
    worker->clock.origin = runtime->home.clock.origin;
}

void worker_clear(Worker *worker)
{
    clock_clear(&worker->clock);
    letter_pool_clear(&worker->pool);
}

void runtime_begin_callback(Runtime *runtime)
{
    if (runtime->watched && runtime->callback_depth++ == 0)
        pthread_mutex_lock(&runtime->callback_lock);
}

void runtime_end_callback(Runtime *runtime)
{
    if (runtime->watched && --runtime->callback_depth == 0)
        pthread_mutex_unlock(&runtime->callback_lock);
}
