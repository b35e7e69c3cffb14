#include "runtime/transport/dialer.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "runtime/sched/loop.h"

enum { FIRST_PAUSE = 20 * 1000, LONGEST_PAUSE = 2 * G_USEC_PER_SEC };

struct Dialer {
    Runtime *runtime;
    Address address;
    DialerHandlers handlers;
    Alarm retry;
    int64_t pause;         /* The last, in microseconds. */
    struct event *attempt; /* While one is under way. It has the descriptor. */
};

/* TCP does that to one who keeps trying a free port, once it draws the same for its own end. */
static bool has_reached_itself(int fd, const Address *address)
{
    Address own = {.length = sizeof own.local};

    return getsockname(fd, &own.any, &own.length) == 0 && own.length == address->length &&
           !memcmp(&own.any, &address->any, own.length);
}

/* `failure` is an errno, or 0. */
static void conclude(Dialer *dialer, int fd, int failure)
{
    bool is_first = !dialer->pause;

    if (!failure && has_reached_itself(fd, &dialer->address))
        failure = ECONNREFUSED;
    if (!failure) {
        dialer->handlers.connected(dialer->handlers.data, fd);
        return;
    }
    if (fd >= 0)
        close(fd);
    dialer->pause = CLAMP(2 * dialer->pause, FIRST_PAUSE, LONGEST_PAUSE);
    alarm_set(&dialer->retry, dialer->pause);
    if (is_first)
        dialer->handlers.missed(dialer->handlers.data, g_strerror(failure));
}

static void on_answer(evutil_socket_t fd, G_GNUC_UNUSED short what, void *data)
{
    Dialer *dialer = data;
    int failure = 0;

    clock_tick(dialer->retry.clock);
    g_clear_pointer(&dialer->attempt, event_free);
    getsockopt(fd, SOL_SOCKET, SO_ERROR, &failure, &(socklen_t){sizeof failure});
    conclude(dialer, fd, failure);
}

static void dial(void *data)
{
    Dialer *dialer = data;
    const Address *address = &dialer->address;
    int fd = address_socket(address);
    int failure = fd < 0 || connect(fd, &address->any, address->length) < 0 ? errno : 0;

    if (failure != EINPROGRESS) {
        conclude(dialer, fd, failure);
        return;
    }
    dialer->attempt =
        event_new(loop_base(loop_of(dialer->runtime)), fd, EV_WRITE, on_answer, dialer);
    event_add(dialer->attempt, NULL);
}

Dialer *dialer_new(Runtime *runtime, const Address *address, DialerHandlers handlers)
{
    Dialer *dialer = g_new(Dialer, 1);

    *dialer = (Dialer){runtime, *address, handlers, .retry = {&runtime->home.clock, dial, dialer}};
    alarm_set(&dialer->retry, 0);
    return dialer;
}

void dialer_free(Dialer *dialer)
{
    if (dialer->attempt) {
        int fd = event_get_fd(dialer->attempt);

        event_free(dialer->attempt);
        close(fd);
    }
    alarm_cancel(&dialer->retry);
    g_free(dialer);
}
