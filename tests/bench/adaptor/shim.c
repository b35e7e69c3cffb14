#include "tests/bench/adaptor/shim.h"

#include <glib.h>

#include "components/whiteboard/vocabulary.h"

typedef struct Client Client;

typedef struct {
    Client *owner;
    unsigned depth;
} Square;

struct Client {
    truce_link *actor, *board;
    Square *releasing;
};

typedef struct {
    int64_t side;
    Square *squares;
    Client *newest;
    Vocabulary actors, board;
} Shim;

static void *on_create(truce_component *self G_GNUC_UNUSED, const truce_setting *settings)
{
    Shim *shim = g_new0(Shim, 1);

    shim->side = settings[0].number;
    shim->squares = g_new0(Square, shim->side * shim->side);
    return shim;
}

static void on_opened(void *state, truce_link *link)
{
    Shim *shim = state;

    if (truce_link_port(link) == SHIM_PORT_BOARD) {
        shim->newest = g_new0(Client, 1);
        shim->newest->board = link;
        vocabulary_init(&shim->board, truce_link_protocol(link));
    } else {
        shim->newest->actor = link;
        vocabulary_init(&shim->actors, truce_link_protocol(link));
    }
    truce_link_set_data(link, shim->newest);
}

static void hear_actor(Shim *shim, Client *client, Word word, const truce_value *args)
{
    if (word == WORD_LOCK || word == WORD_UNLOCK) {
        Square *square = &shim->squares[args[1].integer * shim->side + args[0].integer];

        if (square->owner && square->owner != client) {
            truce_send(client->actor, vocabulary_signature(&shim->actors, WORD_DENIED), NULL);
            return;
        }
        if (word == WORD_LOCK ? square->depth++ : --square->depth) {
            Word reply = word == WORD_LOCK ? WORD_GRANTED : WORD_RELEASED;
            truce_send(client->actor, vocabulary_signature(&shim->actors, reply), NULL);
            return;
        }
        square->owner = client;
        client->releasing = square;
    }
    truce_send(client->board, vocabulary_signature(&shim->board, word), args);
}

static void on_message(void *state, truce_link *link, const truce_signature *signature,
                       const truce_value *args)
{
    Shim *shim = state;
    Client *client = truce_link_data(link);

    if (link == client->actor) {
        hear_actor(shim, client, vocabulary_word(&shim->actors, signature), args);
        return;
    }

    Word word = vocabulary_word(&shim->board, signature);
    if (word == WORD_RELEASED)
        client->releasing->owner = NULL;
    truce_send(client->actor, vocabulary_signature(&shim->actors, word), args);
}

static void on_closed(void *state G_GNUC_UNUSED, truce_link *link)
{
    Client *client = truce_link_data(link);

    *(link == client->actor ? &client->actor : &client->board) = NULL;
    if (client->actor || client->board)
        truce_close(client->actor ? client->actor : client->board);
    else
        g_free(client);
}

static void on_destroy(void *state)
{
    g_free(((Shim *)state)->squares);
    g_free(state);
}

const truce_component_type shim_type = {
    .version = TRUCE_VERSION,
    .name = "shim",
    .create = on_create,
    .opened = on_opened,
    .message = on_message,
    .closed = on_closed,
    .destroy = on_destroy,
};
