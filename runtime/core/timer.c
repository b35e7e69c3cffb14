#include "runtime/core/timer.h"

typedef struct Timer Timer;
struct Timer {
    Alarm alarm;
    Component *owner;
    unsigned number;
    bool packed;      /* It is set, but on no clock. */
    uint64_t serial;  /* Counts its settings and cancellings. A letter with another is stale. */
    uint64_t put_off; /* The serial of the letter that was, or 0. */
    Timer *next_put_off;
};

struct Timers {
    GPtrArray *by_number;
    Timer *put_off;
};

static void timer_ring(void *data)
{
    Timer *timer = data;
    Worker *worker = component_worker(timer->owner);
    Letter *letter = letter_new(&worker->pool, LETTER_TIMER, NULL, 0);

    letter->timer = timer->number;
    letter->serial = timer->serial;
    component_receive(timer->owner, worker, letter);
}

static void timer_free(void *data)
{
    Timer *timer = data;

    if (timer)
        alarm_cancel(&timer->alarm);
    g_free(timer);
}

static unsigned timer_count(const Component *component)
{
    return component->timers ? component->timers->by_number->len : 0;
}

static Timer *timer_find(const Component *component, unsigned number)
{
    return number < timer_count(component) ? component->timers->by_number->pdata[number] : NULL;
}

static Timer *timer_add(Component *component, unsigned number)
{
    Timer *timer = g_new(Timer, 1);

    *timer = (Timer){
        .alarm = {&component_worker(component)->clock, timer_ring, timer, .vital = true},
        .owner = component,
        .number = number,
    };
    if (!component->timers) {
        component->timers = g_new0(Timers, 1);
        component->timers->by_number = g_ptr_array_new_with_free_func(timer_free);
    }
    if (number >= timer_count(component))
        g_ptr_array_set_size(component->timers->by_number, (int)number + 1);
    component->timers->by_number->pdata[number] = timer;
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
    found->serial++;
}

void truce_cancel_timer(Component *self, unsigned timer)
{
    Timer *found = timer_find(self, timer);

    if (found) {
        alarm_cancel(&found->alarm);
        found->serial++;
    }
}

static void put_off(Timers *timers, Timer *timer)
{
    if (!timer->put_off) {
        timer->next_put_off = timers->put_off;
        timers->put_off = timer;
    }
    timer->put_off = timer->serial;
}

void timer_deliver(Component *component, const Letter *letter)
{
    Timer *timer = timer_find(component, letter->timer);

    if (!timer || timer->serial != letter->serial || !component->type->timer)
        return;
    if (component->pace == PACE_STRAINED)
        put_off(component->timers, timer);
    else
        component->type->timer(component->state, letter->timer);
}

/* Back onto the clock, which rings them in the order in which they were due. */
void timer_resume(Component *component)
{
    if (!component->timers)
        return;
    for (Timer *timer = component->timers->put_off; timer; timer = timer->next_put_off) {
        if (timer->put_off == timer->serial)
            alarm_set_due(&timer->alarm, timer->alarm.due);
        timer->put_off = 0;
    }
    component->timers->put_off = NULL;
}

void timer_pack(Component *component)
{
    for (unsigned i = 0; i < timer_count(component); i++) {
        Timer *timer = timer_find(component, i);

        if (timer) {
            timer->packed = alarm_is_set(&timer->alarm);
            alarm_cancel(&timer->alarm);
        }
    }
}

void timer_unpack(Component *component)
{
    for (unsigned i = 0; i < timer_count(component); i++) {
        Timer *timer = timer_find(component, i);

        if (!timer)
            continue;
        timer->alarm.clock = &component_worker(component)->clock;
        if (timer->packed)
            alarm_set_due(&timer->alarm, timer->alarm.due);
    }
}

void timer_free_all(Component *component)
{
    if (component->timers)
        g_ptr_array_unref(component->timers->by_number);
    g_clear_pointer(&component->timers, g_free);
}
