#include "controller/system/lookout.h"

enum {
    LOOKS = 4, /* In the time that a wait may last. */
    LEAST_INTERVAL = 1000,
    LONGEST_CHAIN = 8,
    MOST_CHAINS = 3, /* That are told between two looks. */
};

/* What is remembered of a client. */
typedef struct {
    int64_t warned_of; /* When the last wait that was told of began. */

    /* Its present series of refusals, with no other answer between them. */
    const Junction *junction;
    uint64_t life;
    uint64_t other_answers;
    int64_t first_refused, last_refused;
    bool series_told;
} Record;

struct Lookout {
    Graph *graph;
    NoticeReader notify;
    void *data;
    int64_t patience;
    Alarm *alarm;
    GArray *records;           /* By the instance's position. */
    uint64_t n_told, n_untold; /* Since the last look. */
};

static Record *record_of(Lookout *lookout, const Instance *instance)
{
    const Record blank = {.warned_of = MOUNT_NOT_WAITING};

    while (lookout->records->len <= instance->position)
        g_array_append_val(lookout->records, blank);
    return &g_array_index(lookout->records, Record, instance->position);
}

static Stall stall_of(const Instance *waiter, const Junction *junction, const Report *report,
                      int64_t since)
{
    const Instance *other = junction_client(junction, report->other);

    return (Stall){
        .waiter = waiter,
        .awaited = other ? other : junction->server,
        .junction = junction,
        .report = *report,
        .microseconds = MAX(runtime_now(waiter->graph->runtime) - since, 0),
    };
}

/* The seat at which it has been owed an answer the longest, or NULL. */
static const Seat *find_wait(const Instance *instance, int64_t begun_by)
{
    const Seat *found = NULL;

    for (unsigned i = 0; i < instance->seats->len; i++) {
        const Seat *seat = instance_seat(instance, i);
        int64_t since = mount_waiting_since(seat->client);

        if (since <= begun_by && mount_describe_wait(seat->client, &(Report){0})) {
            found = seat;
            begun_by = since;
        }
    }
    return found;
}

/* The wait counts as told of from now on. */
static Stall take_wait(Lookout *lookout, const Instance *waiter, const Seat *seat)
{
    int64_t since = mount_waiting_since(seat->client);
    Report report = {0};

    mount_describe_wait(seat->client, &report);
    record_of(lookout, waiter)->warned_of = since;
    return stall_of(waiter, seat->junction, &report, since);
}

/* Follows the chain from its last stall by one more, or says how it ends. */
static bool extend(Lookout *lookout, Stall *chain, Notice *notice)
{
    const Instance *next = chain[notice->n_stalls - 1].awaited;
    const Seat *seat = find_wait(next, INT64_MAX);

    notice->end = seat ? CHAIN_GOES_ON : CHAIN_ENDS;
    for (unsigned i = 0; i < notice->n_stalls; i++)
        if (chain[i].waiter == next)
            notice->end = CHAIN_LOOPS;
    if (!seat || notice->end == CHAIN_LOOPS || notice->n_stalls == LONGEST_CHAIN)
        return false;
    chain[notice->n_stalls++] = take_wait(lookout, next, seat);
    return true;
}

/* Whether another stall may be told. If not, it is counted. */
static bool has_room(Lookout *lookout)
{
    bool room = lookout->n_told < MOST_CHAINS;

    lookout->n_told += room;
    lookout->n_untold += !room;
    return room;
}

/* A joint lends a claim only until it is asked again, so each is copied. */
static void warn(Lookout *lookout, const Stall *first)
{
    Stall chain[LONGEST_CHAIN];
    Notice notice = {NOTICE_STALLED, .stalls = chain, .n_stalls = 1};

    if (!has_room(lookout))
        return;
    chain[0] = *first;
    do {
        Claim *claim = &chain[notice.n_stalls - 1].report.claim;
        *claim = claim_copy(claim);
    } while (extend(lookout, chain, &notice));
    lookout->notify(lookout->data, &notice);
    for (unsigned i = 0; i < notice.n_stalls; i++)
        claim_clear(&chain[i].report.claim);
}

static void look_at(Lookout *lookout, const Instance *instance)
{
    const Seat *seat =
        find_wait(instance, runtime_now(lookout->graph->runtime) - lookout->patience);

    if (seat && mount_waiting_since(seat->client) != record_of(lookout, instance)->warned_of) {
        Stall stall = take_wait(lookout, instance, seat);
        warn(lookout, &stall);
    }
}

static void on_look(void *data)
{
    Lookout *lookout = data;
    const GPtrArray *instances = lookout->graph->instances;

    for (unsigned i = 0; i < instances->len; i++)
        look_at(lookout, instances->pdata[i]);
    if (lookout->n_untold)
        lookout->notify(lookout->data, &(Notice){NOTICE_MORE_STALLED, .count = lookout->n_untold});
    lookout->n_told = lookout->n_untold = 0;
    alarm_set(lookout->alarm, MAX(lookout->patience / LOOKS, LEAST_INTERVAL));
}

void lookout_note_refusal(Lookout *lookout, const Junction *junction, const Report *report)
{
    const MountClient *client = mount_client_on(junction->mount, report->link);
    int64_t now = runtime_now(lookout->graph->runtime);

    if (!client || !lookout->patience)
        return;

    const Instance *instance = instance_of(client->component);
    Record *record = record_of(lookout, instance);
    uint64_t other_answers = client->answers - client->refusals;
    uint64_t life = instance->restarts + component_identity(client->component).index;

    if (record->junction != junction || record->life != life ||
        record->other_answers != other_answers || now - record->last_refused > lookout->patience) {
        record->first_refused = now;
        record->series_told = false;
    }
    record->junction = junction;
    record->life = life;
    record->other_answers = other_answers;
    record->last_refused = now;
    if (now - record->first_refused < lookout->patience || record->series_told)
        return;

    /* The joint is at work, and cannot be asked whom the other waits for. If it does wait, that
     * will have a warning of its own. */
    Stall stall = stall_of(instance, junction, report, record->first_refused);
    record->series_told = true;
    if (has_room(lookout))
        lookout->notify(lookout->data, &(Notice){NOTICE_STALLED, .stalls = &stall, .n_stalls = 1,
                                                 .end = CHAIN_UNKNOWN});
}

Lookout *lookout_new(Graph *graph, NoticeReader notify, void *data)
{
    Lookout *lookout = g_new(Lookout, 1);

    *lookout = (Lookout){
        .graph = graph,
        .notify = notify,
        .data = data,
        .patience = graph->system->warn_wait,
        .alarm = runtime_add_alarm(graph->runtime, on_look, lookout),
        .records = g_array_new(false, false, sizeof(Record)),
    };
    if (lookout->patience)
        alarm_set(lookout->alarm, lookout->patience);
    return lookout;
}

void lookout_free(Lookout *lookout)
{
    g_array_unref(lookout->records);
    g_free(lookout);
}
