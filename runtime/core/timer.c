#include "runtime/core/timer.h"

typedef struct {
    Alarm alarm;
    Component *owner;
    unsigned number;
    uint64_t awaited; /* The serial of the setting that counts, or 0. Other letters are stale. */
} Timer;

static void timer_ring(void *data)
{
    Timer *timer = data;
    Letter *letter = letter_new(&timer->owner->runtime->pool, LETTER_TIMER, NULL, 0);

    letter->timer = timer->number;
    letter->serial = timer->awaited;
    component_post(timer->owner, letter);
}

static void timer_free(void *data)
{
    Timer *timer = data;

    if (timer)
        alarm_cancel(&timer->alarm);
    g_free(timer);
}

static Timer *timer_find(const Component *component, unsigned number)
{
    const GPtrArray *timers = component->timers;

    return timers && number < timers->len ? timers->pdata[number] : NULL;
}

static Timer *timer_add(Component *component, unsigned number)
{
    Timer *timer = g_new(Timer, 1);

    *timer = (Timer){
        .alarm = {&component->runtime->clock, timer_ring, timer, .vital = true},
        .owner = component,
        .number = number,
    };
    if (!component->timers)
        component->timers = g_ptr_array_new_with_free_func(timer_free);
    if (number >= component->timers->len)
        g_ptr_array_set_size(component->timers, (int)number + 1);
    component->timers->pdata[number] = timer;
    return timer;
}

void truce_set_timer(Component *self, unsigned timer, int64_t microseconds)
{
    if (component_has_ended(self))
        return;
    Timer *found = timer_find(self, timer);
    if (!found)
        found = timer_add(self, timer);
    alarm_set(&found->alarm, microseconds);
    found->awaited = found->alarm.serial;
}

void truce_cancel_timer(Component *self, unsigned timer)
{
    Timer *found = timer_find(self, timer);

    if (found) {
        alarm_cancel(&found->alarm);
        found->awaited = 0;
    }
}

void timer_deliver(Component *component, const Letter *letter)
{
    const Timer *timer = timer_find(component, letter->timer);

    if (timer && timer->awaited == letter->serial && component->type->timer)
        component->type->timer(component->state, letter->timer);
}

void timer_free_all(Component *component)
{
    g_clear_pointer(&component->timers, g_ptr_array_unref);
}
