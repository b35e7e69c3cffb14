/* A client. It adds one item after another to a shelf: lock, count, put, unlock. */
#include <stdlib.h>

#include "packer.h"

typedef struct {
    truce_component *self;
    packer_client store;
    int64_t shelf, items_left;
} Packer;

static void pack_next(Packer *packer)
{
    if (packer->items_left-- == 0) {
        truce_finish(packer->self);
        return;
    }
    packer->shelf = (int64_t)truce_random(packer->self, packer_Shelf_MAX + 1);
    packer_send_Lock(packer->store, (packer_Lock){.shelf = packer->shelf});
}

static void on_locked(void *state, packer_client store)
{
    Packer *packer = state;

    packer_send_Count(store, (packer_Count){.shelf = packer->shelf});
}

static void on_stock(void *state, packer_client store, packer_Stock stock)
{
    Packer *packer = state;

    packer_send_Put(store, (packer_Put){.shelf = packer->shelf, .items = stock.items + 1});
}

static void on_stored(void *state, packer_client store)
{
    Packer *packer = state;

    packer_send_Unlock(store, (packer_Unlock){.shelf = packer->shelf});
    truce_checkpoint(packer->self, "packed", 1);
    pack_next(packer);
}

static const packer_client_handlers handlers = {
    .on_Locked = on_locked,
    .on_Stock = on_stock,
    .on_Stored = on_stored,
};

static void *create(truce_component *self, const truce_setting *settings)
{
    Packer *packer = malloc(sizeof *packer);

    if (packer)
        *packer = (Packer){.self = self, .items_left = settings[0].number};
    else
        truce_fail(self, "out of memory");
    return packer;
}

static void opened(void *state, truce_link *link)
{
    Packer *packer = state;

    packer->store = packer_client_open(packer->self, link);
    pack_next(packer);
}

static void message(void *state, truce_link *link, const truce_signature *signature,
                    const truce_value *args)
{
    Packer *packer = state;

    (void)link;
    packer_client_receive(packer->store, &handlers, packer, signature, args);
}

static const truce_key keys[] = {
    {.name = "items",
     .kind = TRUCE_KEY_INT,
     .high = INT32_MAX,
     .preset = "10",
     .help = "How many it packs."},
};

const truce_component_type truce_plugin = {
    .version = TRUCE_VERSION,
    .name = "packer",
    .n_keys = sizeof keys / sizeof *keys,
    .keys = keys,
    .create = create,
    .opened = opened,
    .message = message,
    .destroy = free,
};
