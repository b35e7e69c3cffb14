#include "adaptors/check/warning.h"

#include <string.h>

#include "adaptors/check/mend.h"
#include "adaptors/check/protocol.h"
#include "nets/engine/print.h"

enum {
    MOST_LINES = 3,        /* In the mend of one order of two messages. */
    MOST_EFFORT = 1 << 20, /* For all mends of a net: edges surveyed, and bytes read. */
    MOST_REPLIES = 4,      /* To one request, one after another. */
};

/* Starts a warning with its position, its words and the line that it is about. */
static GString *begin(Location where, const char *words)
{
    g_autoptr(GError) error = NULL;

    location_error(&error, where, "warning: %s", words);
    return g_string_new(error->message);
}

static void append_way(GString *out, Survey *survey, unsigned edge, bool through)
{
    g_auto(Moves) way = {0};

    tree_path(&survey->space->tree, survey->space->edges[edge].from, &way);
    if (through)
        moves_add(&way, space_move(survey->space, edge));
    g_string_append(out, way.n ? "\n  after: " : "\n  after: no message");
    moves_print(out, &way);
}

/* Trying mends */

/* The net with some lines added at its end. */
typedef struct {
    Net *net;
    Survey *survey;
    GArray *races;
} Trial;

typedef struct {
    const Net *net;
    NetReader read;
    GString *added; /* The mends so far. They are to be sound together. */
    int64_t effort;
} Mender;

static void trial_clear(Trial *trial)
{
    g_clear_pointer(&trial->races, g_array_unref);
    g_clear_pointer(&trial->survey, survey_free);
    g_clear_pointer(&trial->net, net_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

/* Whether the net is sound with the mends so far, and they keep its two ends in step. */
static bool trial_run(Trial *trial, Mender *mender)
{
    if (mender->effort > MOST_EFFORT)
        return false;

    const Source *top = mender->net->sources->pdata[0];
    g_autofree char *text = g_strconcat(top->text, "\n", mender->added->str, NULL);
    g_autoptr(Source) source = source_new(top->path, text, strlen(text), NULL);
    mender->effort += (int64_t)strlen(text);
    if (!source || !(trial->net = net_parse(source, mender->read, NULL)))
        return false;
    trial->survey = survey_new(trial->net);
    mender->effort += trial->survey->space->n_edges;
    if (!protocol_check(trial->net, NULL) ||
        race_splits_ends(trial->survey, mender->net->n_transitions))
        return false;
    trial->races = race_find_all(trial->survey);
    return true;
}

/* Adds at most `most` lines, so that the second message is always allowed after the first. */
static bool mend_order(Mender *mender, unsigned first, unsigned second, unsigned most)
{
    static const unsigned cautions[] = {CAUTION_HOLDS, CAUTION_HOLDS | CAUTION_TAKEN, 0,
                                        CAUTION_TAKEN};
    size_t before = mender->added->len;
    g_auto(Trial) trial = {0};

    if (!trial_run(&trial, mender))
        return false;

    const Race *race = race_lookup(trial.survey, trial.races, first, second);
    for (unsigned i = 0; race && most && i <= G_N_ELEMENTS(cautions); i++) {
        g_autofree char *line = i < G_N_ELEMENTS(cautions)
                                    ? mend_spell(trial.survey, *race, cautions[i])
                                    : mend_spell_difference(trial.survey, *race);
        if (!line)
            return false;
        g_string_append_printf(mender->added, "\n    %s", line);
        if (mend_order(mender, first, second, most - 1))
            return true;
        g_string_truncate(mender->added, before);
    }
    return !race;
}

static bool mend_briefly(Mender *mender, const truce_signature *first,
                         const truce_signature *second)
{
    for (unsigned most = 1; most <= MOST_LINES; most++)
        if (mend_order(mender, first->index, second->index, most))
            return true;
    return false;
}

/* Messages that cross */

static void append_mend(GString *out, Mender *mender, const truce_signature *client,
                        const truce_signature *server)
{
    size_t before = mender->added->len;

    if (mend_briefly(mender, server, client) && mend_briefly(mender, client, server)) {
        if (mender->added->len == before)
            g_string_append(out, "\n  The transitions shown above mend this too.");
        else
            g_string_append_printf(out, "\n  To mend it, add:%s", mender->added->str + before);
        return;
    }
    g_string_truncate(mender->added, before);
    g_string_append_printf(
        out,
        "\n  No added transition was found that mends it. Let '%s' name its resource in its "
        "fields,\n  and leave a token for it in a place of its own; then check again.",
        server->role == TRUCE_EVENT ? server->name : client->name);
}

/* `mutual` says that the other order is forbidden too. */
static char *describe_race(Survey *survey, Mender *mender, Race race, bool mutual)
{
    const Transition *first = race_transition(survey, race.first);
    const Transition *second = race_transition(survey, race.second);
    bool client_first = signature_from_client(first->message->signature);
    const Transition *client = client_first ? first : second;
    const Transition *server = client_first ? second : first;
    g_autofree char *lack =
        mutual ? g_strdup("neither is allowed after the other")
               : g_strdup_printf("'%s' is not allowed after '%s'", second->name, first->name);
    g_autofree char *words = g_strdup_printf("'%s' and '%s' can cross on the wire, but %s",
                                             client->name, server->name, lack);
    GString *out = begin(mutual ? client->where : second->where, words);

    append_way(out, survey, race.first, false);
    append_mend(out, mender, client->message->signature, server->message->signature);
    return g_string_free(out, FALSE);
}

static void warn_of_races(Survey *survey, NetReader read, GPtrArray *warnings)
{
    g_autoptr(GArray) races = race_find_all(survey);
    g_autoptr(GString) added = g_string_new(NULL);
    Mender mender = {survey->net, read, added};

    for (unsigned i = 0; i < races->len; i++) {
        const Race *race = &g_array_index(races, Race, i);
        const Race *reverse = race_lookup(survey, races, race_message(survey, race->second),
                                          race_message(survey, race->first));
        if (!reverse || reverse > race)
            g_ptr_array_add(warnings, describe_race(survey, &mender, *race, reverse));
    }
}

/* Undoing too much. No message is marked as a commit, so one is known by its looks: after a write,
 * it leaves the link in the same state as an undoing request would have. */

static bool is_undoing_request(const Survey *survey, unsigned edge)
{
    return survey->deeds[edge] & DEED_UNDO && survey->deeds[edge] & DEED_REQUEST;
}

/* Whether the edge, with the replies to it and with no rest, can end in that state. */
static bool ends_in(const Survey *survey, unsigned edge, unsigned end, unsigned most_replies)
{
    unsigned to = survey->space->edges[edge].to;
    const State *state = &survey->space->states[to];

    if (survey->deeds[edge] & (DEED_TO_REST | DEED_UNDO))
        return false;
    for (unsigned e = state->first_edge; most_replies && e < state->end_edge; e++)
        if (survey->deeds[e] & DEED_REPLY && ends_in(survey, e, end, most_replies - 1))
            return true;
    return to == end;
}

/* The state after the edge and the first replies to it, or at the first rest. */
static unsigned end_of(const Survey *survey, unsigned edge, unsigned most_replies)
{
    unsigned to = survey->space->edges[edge].to;
    const State *state = &survey->space->states[to];

    for (unsigned e = state->first_edge; most_replies && !state->at_rest && e < state->end_edge;
         e++)
        if (survey->deeds[e] & DEED_REPLY)
            return end_of(survey, e, most_replies - 1);
    return to;
}

static bool find_commit(const Survey *survey, unsigned from, unsigned end, unsigned *commit)
{
    const State *state = &survey->space->states[from];

    for (*commit = state->first_edge; from != end && *commit < state->end_edge; ++*commit)
        if (survey->deeds[*commit] & DEED_REQUEST && ends_in(survey, *commit, end, MOST_REPLIES))
            return true;
    return false;
}

static char *describe_reach(Survey *survey, unsigned undo, unsigned commit, unsigned end)
{
    const Net *net = survey->net;
    const Transition *transition = race_transition(survey, undo);
    g_autofree char *words = g_strdup_printf(
        "'%s' also takes back what was written before an earlier '%s', since the link does not "
        "come to rest in between",
        transition->name, race_transition(survey, commit)->name);
    GString *out = begin(transition->where, words);

    append_way(out, survey, commit, true);

    const Marking *marking = space_marking(survey->space, end);
    for (const Place *place = net->places; place < net->places + net->n_places; place++)
        if (place_counts_against_rest(place) && marking->bags[place->index].total)
            g_string_append_printf(out,
                                   place->access.mode
                                       ? "\n  To mend it, empty the place '%s' there."
                                       : "\n  To mend it, mark the place '%s' as `lasting`.",
                                   place->name);
    return g_string_free(out, FALSE);
}

static void warn_of_undoing(Survey *survey, GPtrArray *warnings)
{
    const Space *space = survey->space;
    g_autofree bool *written = g_new0(bool, space->n_states);
    g_autofree bool *undoable = g_new0(bool, space->n_states);
    g_autofree bool *warned = g_new0(bool, survey->net->protocol.n_signatures + 1);

    for (unsigned e = 0; e < space->n_edges; e++) {
        written[space->edges[e].to] |= race_transition(survey, e)->message->mode == MODE_EXCLUSIVE;
        undoable[space->edges[e].from] |= is_undoing_request(survey, e);
    }
    survey_spread_on(survey, written, DEED_TO_REST | DEED_UNDO);
    survey_spread_back(survey, undoable, DEED_TO_REST);
    for (unsigned e = 0, commit = 0; e < space->n_edges; e++) {
        unsigned from = space->edges[e].from;
        if (!is_undoing_request(survey, e) || !written[from] || warned[race_message(survey, e)])
            continue;

        unsigned end = end_of(survey, e, MOST_REPLIES);
        if (undoable[end] && find_commit(survey, from, end, &commit)) {
            warned[race_message(survey, e)] = true;
            g_ptr_array_add(warnings, describe_reach(survey, e, commit, end));
        }
    }
}

GPtrArray *warning_find_all(const Net *net, NetReader read)
{
    g_autoptr(Survey) survey = survey_new(net);
    GPtrArray *warnings = g_ptr_array_new_with_free_func(g_free);

    warn_of_races(survey, read, warnings);
    warn_of_undoing(survey, warnings);
    return warnings;
}
