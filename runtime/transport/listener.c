#include "runtime/transport/listener.h"

#include <errno.h>
#include <event2/listener.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/sched/loop.h"

/* Microseconds: before it tries again to accept, and between two events about that. */
enum { RESPITE = 50 * 1000, QUIET = 60 * G_USEC_PER_SEC };

typedef struct {
    Component *self;
    Address address;
    struct stat file;              /* Of a Unix socket, as it was bound. */
    struct evconnlistener *socket; /* NULL once it is closed. */
    Greeter greet;
    void *data;
    Alarm respite;
    int64_t quiet_until;
} Listener;

/* Binding */

static bool refuse(GError **error, const char *reason)
{
    g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, reason);
    return false;
}

/* What errno says of an attempt to connect. */
static int knock(const Address *address)
{
    int fd = address_socket(address);
    int answer = fd < 0 || connect(fd, &address->any, address->length) < 0 ? errno : 0;

    if (fd >= 0)
        close(fd);
    return answer;
}

static bool clear_the_way(const Address *address, GError **error)
{
    const char *path = address->local.sun_path;
    struct stat file;

    if (lstat(path, &file) < 0)
        return true;
    if (!S_ISSOCK(file.st_mode))
        return refuse(error, "a file that is not a socket is in the way");

    int answer = knock(address);
    if (!answer || answer == EAGAIN)
        return refuse(error, "another program is listening there");
    if (answer != ECONNREFUSED)
        return refuse(error, g_strerror(answer));
    return unlink(path) == 0 || refuse(error, g_strerror(errno));
}

/* Linux gives the file the mode that the socket has, so it is never open to others. */
static bool bind_to(int fd, const Address *address, struct stat *file)
{
    bool is_path = address_is_path(address);

    return (is_path ? fchmod(fd, S_IRUSR | S_IWUSR) : evutil_make_listen_socket_reuseable(fd)) ==
               0 &&
           bind(fd, &address->any, address->length) == 0 && listen(fd, SOMAXCONN) == 0 &&
           (!is_path || lstat(address->local.sun_path, file) == 0);
}

/* The file goes first: while the socket is open, no other file can have its number. */
static void unbind(Listener *listener)
{
    const char *path = listener->address.local.sun_path;
    struct stat file;

    if (listener->socket && address_is_path(&listener->address) && lstat(path, &file) == 0 &&
        file.st_dev == listener->file.st_dev && file.st_ino == listener->file.st_ino)
        unlink(path);
    g_clear_pointer(&listener->socket, evconnlistener_free);
    alarm_cancel(&listener->respite);
}

/* Accepting */

static void review(void *data)
{
    Listener *listener = data;

    if (listener->socket && listener->greet && !alarm_is_set(&listener->respite))
        evconnlistener_enable(listener->socket);
    else if (listener->socket)
        evconnlistener_disable(listener->socket);
}

static void on_accepted(G_GNUC_UNUSED struct evconnlistener *socket, evutil_socket_t fd,
                        G_GNUC_UNUSED struct sockaddr *peer, G_GNUC_UNUSED int length, void *data)
{
    Listener *listener = data;
    Runtime *runtime = listener->self->runtime;

    clock_tick(&runtime->home.clock);
    runtime_begin_callback(runtime);
    listener->greet(listener->data, fd);
    runtime_end_callback(runtime);
}

/* Most likely there is no descriptor to spare. The socket stays ready, so it must be left alone. */
static void on_error(G_GNUC_UNUSED struct evconnlistener *socket, void *data)
{
    const char *reason = g_strerror(errno);
    Listener *listener = data;
    Clock *clock = listener->respite.clock;

    clock_tick(clock);
    alarm_set(&listener->respite, RESPITE);
    review(listener);
    if (clock->now < listener->quiet_until)
        return;
    listener->quiet_until = clock->now + QUIET;
    component_emit(listener->self, (Event){.kind = EVENT_HINDERED, .text = reason});
}

void listener_set_greeter(Component *component, Greeter greet, void *data)
{
    Listener *listener = component->state;
    bool changes = !greet != !listener->greet;

    listener->greet = greet;
    listener->data = data;
    if (changes)
        review(listener);
}

/* The component */

static void end(Listener *listener, Outcome outcome)
{
    unbind(listener);
    component_end(listener->self, outcome);
}

static void on_stop(void *state)
{
    end(state, OUTCOME_FINISHED);
}

static void on_kill(void *state)
{
    end(state, OUTCOME_KILLED);
}

static void on_turn_ended(G_GNUC_UNUSED void *state)
{
}

static void on_destroy(void *state)
{
    unbind(state);
    g_free(state);
}

static const Transport listener_transport = {
    .type.version = TRUCE_VERSION,
    .type.name = "listener",
    .type.summary = "A socket that clients connect to.",
    .type.stop = on_stop,
    .type.destroy = on_destroy,
    .turn_ended = on_turn_ended,
    .kill = on_kill,
};

Component *listener_spawn(Runtime *runtime, const Address *address, Identity identity,
                          GError **error)
{
    struct event_base *base = loop_base(loop_of(runtime));
    struct stat file = {0};

    if (address_is_path(address) && !clear_the_way(address, error))
        return NULL;

    int fd = address_socket(address);
    if (fd < 0 || !bind_to(fd, address, &file)) {
        refuse(error, g_strerror(errno));
        if (fd >= 0)
            close(fd);
        return NULL;
    }

    Listener *listener = g_new(Listener, 1);
    unsigned flags = LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_DISABLED;
    *listener = (Listener){
        .self = component_spawn_transport(runtime, &listener_transport, identity, listener),
        .address = *address,
        .file = file,
        .socket = evconnlistener_new(base, on_accepted, listener, flags, 0, fd),
        .respite = {&runtime->home.clock, review, listener},
    };
    evconnlistener_set_error_cb(listener->socket, on_error);
    component_emit(listener->self, (Event){.kind = EVENT_SPAWNED});
    return listener->self;
}
