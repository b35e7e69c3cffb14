#include "tests/controller/player.h"

#include <glib.h>

typedef struct {
    truce_component *self;
    Stage *stage;
    char **words;
    unsigned next, port, n_messages;
    truce_link *links[2];
    bool relays;
} Player;

static int64_t number_in(const char *text)
{
    return g_ascii_strtoll(text, NULL, 10);
}

static void say(const Player *player, char **parts)
{
    truce_link *link = player->links[player->port];
    truce_value args[TRUCE_MAX_FIELDS];

    for (unsigned i = 1; parts[i]; i++)
        args[i - 1] = truce_int(number_in(parts[i]));
    truce_send(link, truce_protocol_find(truce_link_protocol(link), parts[0]), args);
}

/* Returns whether to go straight on. */
static bool act(Player *player, const char *word)
{
    g_auto(GStrv) parts = g_strsplit(word, ":", -1);

    if (*word == '@')
        player->port = (unsigned)number_in(word + 1);
    else if (g_str_equal(word, "point"))
        truce_checkpoint(player->self, "point", 0.5);
    else if (g_str_equal(word, "stop"))
        truce_system_stop(truce_system_of(player->self));
    else if (g_str_equal(word, "fail"))
        truce_fail(player->self, "as \033[1mwritten");
    else if (g_str_equal(parts[0], "nap"))
        truce_set_timer(player->self, 0, number_in(parts[1]) * G_USEC_PER_SEC);
    else if (g_str_equal(word, "doze"))
        truce_set_timer(player->self, 0, 2000);
    else if (g_ascii_isupper(*word))
        say(player, parts);
    while (g_str_equal(word, "spin") && !(player->stage && player->stage->released))
        g_usleep(1000);
    return *word == '@' || g_strv_contains((const char *[]){"point", "stop", "spin", NULL}, word);
}

static void on_timer(void *state, G_GNUC_UNUSED unsigned timer)
{
    Player *player = state;

    while (player->words[player->next])
        if (!act(player, player->words[player->next++]))
            return;
    truce_finish(player->self);
}

static void *on_create(truce_component *self, const truce_setting *settings)
{
    g_auto(GStrv) scripts = g_strsplit(settings[0].text, " | ", -1);
    Player *player = g_new0(Player, 1);
    unsigned last = g_strv_length(scripts) - 1;

    player->self = self;
    player->stage = truce_system_data(truce_system_of(self));

    unsigned life = last && player->stage ? player->stage->lives++ : 0;
    player->words = g_strsplit(scripts[MIN(life, last)], " ", -1);
    player->relays = settings[1].number;
    if (g_str_equal(player->words[0], "fail"))
        on_timer(player, 0);
    truce_set_timer(self, 0, 0);
    return player;
}

static void on_opened(void *state, truce_link *link)
{
    ((Player *)state)->links[truce_link_port(link)] = link;
}

static void on_message(void *state, truce_link *link, const truce_signature *signature,
                       const truce_value *args)
{
    Player *player = state;
    truce_link *other = player->links[!truce_link_port(link)];

    player->links[truce_link_port(link)] = link;
    player->n_messages++;
    if (!player->relays)
        on_timer(player, 0);
    else if (other)
        truce_send(other, signature, args);
}

static void on_closed(void *state, truce_link *link)
{
    Player *player = state;

    if (player->links[truce_link_port(link)] == link)
        player->links[truce_link_port(link)] = NULL;
    if (!player->relays)
        truce_finish(player->self);
}

static void on_snapshot(void *state, truce_snapshot *snapshot)
{
    snapshot->counters[snapshot->n_counters++] =
        (truce_counter){"messages", ((Player *)state)->n_messages};
}

static void on_destroy(void *state)
{
    g_strfreev(((Player *)state)->words);
    g_free(state);
}

static const truce_key keys[] = {
    {.name = "script", .kind = TRUCE_KEY_TEXT, .preset = "hang"},
    {.name = "relays", .kind = TRUCE_KEY_BOOL, .preset = "no"},
};

const truce_component_type truce_plugin = {
    .version = TRUCE_VERSION,
    .name = "player",
    .n_keys = G_N_ELEMENTS(keys),
    .keys = keys,
    .create = on_create,
    .opened = on_opened,
    .message = on_message,
    .closed = on_closed,
    .timer = on_timer,
    .snapshot = on_snapshot,
    .destroy = on_destroy,
};
