#include "runtime/core/crew.h"

#include <sys/eventfd.h>

#include "runtime/core/pressure.h"
#include "runtime/core/timer.h"

Crew *crew_new(unsigned n_workers)
{
    Crew *crew = g_malloc0(sizeof *crew + n_workers * sizeof *crew->berths);
    pthread_mutexattr_t spinning;

    /* It is held for far less time than it takes to sleep on it. */
    pthread_mutexattr_init(&spinning);
    pthread_mutexattr_settype(&spinning, PTHREAD_MUTEX_ADAPTIVE_NP);
    pthread_mutex_init(&crew->lock, &spinning);
    pthread_mutexattr_destroy(&spinning);
    for (unsigned i = 0; i < n_workers; i++)
        clock_init_condition(&crew->berths[i].woke);
    return crew;
}

void crew_free(Crew *crew, unsigned n_workers)
{
    for (unsigned i = 0; i < n_workers; i++)
        pthread_cond_destroy(&crew->berths[i].woke);
    pthread_mutex_destroy(&crew->lock);
    g_free(crew);
}

/* Sending */

void crew_rouse(Runtime *runtime, unsigned number)
{
    Berth *berth = &runtime->crew->berths[number];

    if (!berth->resting)
        return;
    berth->resting = false;
    if (number)
        pthread_cond_signal(&berth->woke);
    else
        eventfd_write(runtime->bell, 1);
}

static void dispatch(Worker *from, unsigned to, Letter *letter)
{
    mailbox_put(&from->runtime->crew->berths[to].inbox, letter);
    crew_berth(from)->n_crossed++;
    crew_rouse(from->runtime, to);
}

void crew_forward(Worker *from, Component *receiver, Letter *letter)
{
    letter->receiver = receiver;
    receiver->mailbox.n_expected += letter->kind < LETTER_FIRST_OF_CREW;
    dispatch(from, receiver->address, letter);
}

void crew_post(Worker *from, Component *receiver, Letter *letter)
{
    if (component_worker(receiver) == from) {
        component_receive(receiver, from, letter);
        return;
    }
    crew_lock(from->runtime);
    crew_forward(from, receiver, letter);
    crew_unlock(from->runtime);
}

void crew_send_news(Worker *from, News *news)
{
    Letter *letter = letter_new(&from->pool, LETTER_NEWS, NULL, 0);

    letter->news = news;
    crew_lock(from->runtime);
    dispatch(from, 0, letter);
    crew_unlock(from->runtime);
}

void crew_hand_over(Worker *from, Component *component, unsigned to)
{
    Crew *crew = from->runtime->crew;

    timer_pack(component);
    atomic_store_explicit(&component->worker, NULL, memory_order_relaxed);
    component->address = (uint8_t)to;
    crew_forward(from, component, letter_new(&from->pool, LETTER_ARRIVAL, NULL, 0));
    if (component == crew->wanted)
        pthread_cond_signal(&crew->berths[0].woke);
}

/* Receiving */

static void adopt(Worker *worker, Component *component)
{
    atomic_store_explicit(&component->worker, worker, memory_order_relaxed);
    /* So that time does not go back for it. */
    clock_tick(&worker->clock);
    timer_unpack(component);
    component->scheduled = false;
    component_wake(component, worker);
}

static void sort_letter(Worker *worker, Letter *letter)
{
    Component *receiver = letter->receiver;

    if (letter->kind == LETTER_NEWS) {
        mailbox_put(&worker->runtime->crew->news, letter);
        worker_interrupt(worker, true);
    } else if (letter->kind < LETTER_FIRST_OF_CREW) {
        receiver->mailbox.n_expected--;
        component_receive(receiver, worker, letter);
    } else {
        if (letter->kind == LETTER_PACE)
            pressure_take_effect(receiver);
        letter_free(&worker->pool, letter);
    }
}

Component **crew_collect(Worker *worker)
{
    Mailbox *inbox = &crew_berth(worker)->inbox;

    crew_berth(worker)->n_crossed += mailbox_depth(inbox);
    for (const Letter *letter = inbox->first; letter; letter = letter->next)
        if (letter->kind == LETTER_ARRIVAL)
            adopt(worker, letter->receiver);

    Component **woken = worker->ready ? worker->ready_end : &worker->ready;
    while (inbox->first)
        sort_letter(worker, mailbox_take(inbox, &inbox->first));
    return woken;
}

void crew_publish_news(Runtime *runtime)
{
    Mailbox *news = &runtime->crew->news;

    while (news->first) {
        Letter *letter = mailbox_take(news, &news->first);

        component_publish(letter->news);
        letter_free(&runtime->home.pool, letter);
    }
}

/* Fetching */

void crew_yield_wanted(Worker *worker)
{
    Component *wanted = worker->runtime->crew->wanted;

    if (!wanted || component_worker(wanted) != worker)
        return;
    if (wanted->scheduled) {
        Component **at = &worker->ready;

        while (*at != wanted)
            at = &(*at)->next_ready;
        component_dequeue(worker, at);
    }
    crew_hand_over(worker, wanted, 0);
}

static void await(Runtime *runtime, Component *component)
{
    Crew *crew = runtime->crew;

    crew_lock(runtime);
    crew->wanted = component;
    while (component->address) {
        worker_interrupt(worker_at(runtime, component->address), true);
        crew_rouse(runtime, component->address);
        pthread_cond_wait(&crew->berths[0].woke, &crew->lock);
    }
    crew->wanted = NULL;
    crew_collect(&runtime->home);
    crew_unlock(runtime);
}

void crew_fetch(Component *component)
{
    Runtime *runtime = component->runtime;

    if (component_worker(component) == &runtime->home)
        return;
    /* The handler that it waits for may be one that the watchdog has to report. */
    if (runtime->callback_depth)
        pthread_mutex_unlock(&runtime->callback_lock);
    await(runtime, component);
    if (runtime->callback_depth)
        pthread_mutex_lock(&runtime->callback_lock);
}
