#include "tests/bench/runtime/players.h"

#include <stdlib.h>

enum { WINDOW = 100 };
enum { X, Y, N, N_FIELDS };
enum { MOVE, MOVED, N_SIGNATURES };

static const truce_type coordinate = {TRUCE_INT, "Coordinate", 0, 1023};
static const truce_type integer = {TRUCE_INT, "int", INT64_MIN, INT64_MAX};
static const truce_field fields[] = {{"x", &coordinate}, {"y", &coordinate}, {"n", &integer}};
static const truce_signature signatures[] = {
    {"Move", TRUCE_REQUEST, MOVE, N_FIELDS, fields},
    {"Moved", TRUCE_REPLY, MOVED, N_FIELDS, fields},
};
const truce_protocol game = {"game", N_SIGNATURES, signatures};

typedef struct {
    truce_component *self;
    truce_link *out;
    int32_t count, effort;
    uint64_t sum;
} Player;

uint64_t toil(uint64_t word, int64_t effort)
{
    for (int64_t i = 0; i < effort; i++)
        word = (word ^ word >> 29) * 0xbf58476d1ce4e5b9U + 1;
    return word;
}

static void say(truce_link *link, unsigned message, int64_t x, int64_t y, int64_t n)
{
    truce_send(link, &signatures[message],
               (truce_value[]){truce_int(x), truce_int(y), truce_int(n)});
}

static void conclude(const Player *player, bool right)
{
    if (right)
        truce_finish(player->self);
    else
        truce_fail(player->self, "the payload has changed");
}

static void *create(truce_component *self, const truce_setting *settings)
{
    Player *player = malloc(sizeof *player);

    *player = (Player){
        .self = self,
        .count = (int32_t)settings[SETTING_COUNT].number,
        .effort = (int32_t)settings[SETTING_EFFORT].number,
    };
    return player;
}

static void keep_link(void *state, truce_link *link)
{
    Player *player = state;

    if (truce_link_port(link) == PORT_OUT)
        player->out = link;
}

static void serve(void *state, truce_link *link)
{
    Player *player = state;

    keep_link(player, link);
    if (link == player->out)
        say(link, MOVE, 1, 2, player->count);
}

static void echo(void *state, truce_link *link, const truce_signature *signature,
                 const truce_value *args)
{
    Player *player = state;

    (void)signature;
    player->sum = toil(player->sum, player->effort);
    say(link, MOVED, args[Y].integer, args[X].integer, args[N].integer);
}

static void rally(void *state, truce_link *link, const truce_signature *signature,
                  const truce_value *args)
{
    Player *player = state;

    (void)link, (void)signature;
    player->sum = toil(player->sum, player->effort);
    if (--player->count)
        say(player->out, MOVE, args[X].integer, args[Y].integer, args[N].integer - 1);
    else
        conclude(player, args[X].integer + args[Y].integer == 3 && args[N].integer == 1);
}

static void relay(void *state, truce_link *link, const truce_signature *signature,
                  const truce_value *args)
{
    const Player *player = state;

    (void)link, (void)signature;
    say(player->out, MOVE, args[Y].integer, args[X].integer, args[N].integer);
}

static void send_window(void *state, truce_link *link)
{
    Player *player = state;

    for (int i = 0; i < WINDOW && player->count; i++)
        say(link, MOVE, 1, 2, --player->count);
}

static void pour(void *state, truce_link *link, const truce_signature *signature,
                 const truce_value *args)
{
    (void)signature, (void)args;
    send_window(state, link);
}

static void gather(void *state, truce_link *link, const truce_signature *signature,
                   const truce_value *args)
{
    Player *player = state;

    (void)signature;
    player->sum += (uint64_t)(args[X].integer + args[Y].integer - 3);
    if (args[N].integer % WINDOW == 0)
        say(link, MOVED, args[X].integer, args[Y].integer, args[N].integer);
    if (!--player->count)
        conclude(player, player->sum == 0);
}

#define PLAYER(on_opened, on_message)                                                              \
    {                                                                                              \
        .version = TRUCE_VERSION, .name = #on_message, .create = create, .opened = (on_opened),    \
        .message = (on_message), .destroy = free,                                                  \
    }

const truce_component_type echo_type = PLAYER(NULL, echo);
const truce_component_type rally_type = PLAYER(serve, rally);
const truce_component_type relay_type = PLAYER(keep_link, relay);
const truce_component_type pour_type = PLAYER(send_window, pour);
const truce_component_type gather_type = PLAYER(NULL, gather);
