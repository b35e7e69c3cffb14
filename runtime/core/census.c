#include "runtime/core/census.h"

#include "runtime/core/crew.h"

enum { BLOCK_LENGTH = 64 };

Component *census_at(const Runtime *runtime, unsigned position)
{
    Component *block = runtime->blocks->pdata[position / BLOCK_LENGTH];

    return &block[position % BLOCK_LENGTH];
}

Component *census_add(Runtime *runtime)
{
    Component *vacant = runtime->vacant;

    if (vacant) {
        runtime->vacant = vacant->next_ready;
        return vacant;
    }
    if (runtime->n_components % BLOCK_LENGTH == 0)
        g_ptr_array_add(runtime->blocks, g_new(Component, BLOCK_LENGTH));
    return census_at(runtime, runtime->n_components++);
}

void runtime_release(Component *component)
{
    g_assert(component->told_outcome != OUTCOME_RUNNING);
    g_ptr_array_add(component->runtime->released, component);
}

/* With no link, and no part in a wait, it can be sent nothing new. What was sent to it or about it
 * from another thread has arrived when the inbox is empty and the news is out. */
static bool is_forgotten(Component *component)
{
    Runtime *runtime = component->runtime;

    if (component->n_links)
        return false;
    crew_fetch(component);
    crew_lock(runtime);
    if (runtime->crew)
        crew_collect(&runtime->home);
    bool forgotten = !component->scheduled && !component->waits_for && !component->waiters &&
                     !(runtime->crew && runtime->crew->news.first);
    crew_unlock(runtime);
    return forgotten;
}

void census_sweep(Runtime *runtime)
{
    for (unsigned i = runtime->released->len; i-- > 0;) {
        Component *component = runtime->released->pdata[i];

        if (!is_forgotten(component))
            continue;
        g_ptr_array_remove_index_fast(runtime->released, i);
        if (component->type->destroy)
            component->type->destroy(component->state);
        *component = (Component){.next_ready = runtime->vacant};
        runtime->vacant = component;
    }
}
