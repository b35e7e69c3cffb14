/* A server. It has shelves of items, and a lock on each that is never waited for. */
#include <stdlib.h>

#include "store.h"

enum { N_SHELVES = store_Shelf_MAX + 1 };

typedef struct {
    truce_component *self;
    int64_t items[N_SHELVES];
    truce_link *holders[N_SHELVES];
} Store;

static void on_try(void *state, store_server client, store_Try request)
{
    Store *store = state;

    if (store->holders[request.shelf]) {
        store_send_Busy(client);
        return;
    }
    store->holders[request.shelf] = client.link;
    store_send_Yes(client);
}

/* Truce lets through only what the net allows, so the shelf is in range, and is this client's. */
static void on_release(void *state, store_server client, store_Release request)
{
    Store *store = state;

    (void)client;
    store->holders[request.shelf] = NULL;
}

static void on_count(void *state, store_server client, store_Count action)
{
    Store *store = state;

    store_send_Stock(client, (store_Stock){.items = store->items[action.shelf]});
}

static void on_put(void *state, store_server client, store_Put action)
{
    Store *store = state;

    store->items[action.shelf] = action.items;
    store_send_Stored(client);
}

static const store_server_handlers handlers = {
    .on_Try = on_try,
    .on_Release = on_release,
    .on_Count = on_count,
    .on_Put = on_put,
};

static void *create(truce_component *self, const truce_setting *settings)
{
    Store *store = malloc(sizeof *store);

    (void)settings;
    if (store)
        *store = (Store){.self = self};
    else
        truce_fail(self, "out of memory");
    return store;
}

/* A server has a link for each client, and keeps its end of each with the link. */
static void opened(void *state, truce_link *link)
{
    Store *store = state;
    store_server *client = malloc(sizeof *client);

    truce_link_set_data(link, client);
    if (client)
        *client = store_server_open(store->self, link);
    else
        truce_fail(store->self, "out of memory");
}

static void message(void *state, truce_link *link, const truce_signature *signature,
                    const truce_value *args)
{
    const store_server *client = truce_link_data(link);

    store_server_receive(*client, &handlers, state, signature, args);
}

static void closed(void *state, truce_link *link)
{
    Store *store = state;

    for (int shelf = 0; shelf < N_SHELVES; shelf++)
        if (store->holders[shelf] == link)
            store->holders[shelf] = NULL;
    free(truce_link_data(link));
}

static void snapshot(void *state, truce_snapshot *snapshot)
{
    const Store *store = state;
    int64_t items = 0;

    for (int shelf = 0; store && shelf < N_SHELVES; shelf++)
        items += store->items[shelf];
    snapshot->counters[snapshot->n_counters++] = (truce_counter){"items", items};
}

const truce_component_type truce_plugin = {
    .version = TRUCE_VERSION,
    .name = "store",
    .create = create,
    .opened = opened,
    .message = message,
    .closed = closed,
    .snapshot = snapshot,
    .destroy = free,
};
