/* A life is judged only when its links have been cleaned up after, since a client that exits with 0
 * may turn out to have left in mid-section. Then comes a pause, and then a wait for its servers. So
 * a chain that has fallen comes back from its rear to its front.
 */
#include "controller/system/supervisor.h"

#include "controller/system/junction.h"

#define LONGEST_PAUSE G_TIME_SPAN_MINUTE /* That doubling leads to. */

typedef enum {
    WARD_LIVING,
    WARD_PAUSING,
    WARD_WAITING, /* For a server, or for a halted joint to end. */
    WARD_RELEASED,
} WardState;

typedef struct {
    Supervisor *supervisor;
    Instance *instance;
    WardState state;
    Alarm *alarm;
    int64_t born;
    unsigned failures; /* In a row. */
} Ward;

struct Supervisor {
    Graph *graph;
    NoticeReader notify;
    Retirement retired;
    void *data;
    Ward **wards;       /* By the instance's position; NULL for one that is never restarted. */
    unsigned n_wards;   /* The length of that. */
    GPtrArray *waiting; /* Of Ward. */
    bool dismissed;
};

static void announce(const Ward *ward, Notice notice)
{
    notice.instance = ward->instance;
    notice.count = ward->failures;
    ward->supervisor->notify(ward->supervisor->data, &notice);
}

static void release(Ward *ward)
{
    ward->state = WARD_RELEASED;
    alarm_cancel(ward->alarm);
    for (unsigned i = 0; i < ward->instance->seats->len; i++)
        instance_seat(ward->instance, i)->junction->n_expected--;
}

static void wake_the_waiting(Supervisor *supervisor)
{
    for (unsigned i = 0; i < supervisor->waiting->len; i++)
        alarm_set(((Ward *)supervisor->waiting->pdata[i])->alarm, 0);
    g_ptr_array_set_size(supervisor->waiting, 0);
}

static void retire(Ward *ward)
{
    release(ward);
    ward->supervisor->retired(ward->supervisor->data, ward->instance);
}

/* Judging */

/* A server comes back only for clients that do. */
static bool has_a_use(const Instance *instance)
{
    const GPtrArray *junctions = instance->graph->junctions;

    for (unsigned i = 0; instance->serves && i < junctions->len; i++) {
        const Junction *junction = junctions->pdata[i];
        if (junction->server == instance && junction->n_expected)
            return true;
    }
    return !instance->serves;
}

static bool has_failed(const Instance *instance)
{
    return component_outcome(instance->component) == OUTCOME_FAILED || instance->erred ||
           instance->cut_off || instance->lost;
}

static int64_t pause_after(const RestartPolicy *policy, unsigned failures)
{
    int64_t pause = policy->delay;

    for (unsigned i = 1; i < failures && pause < LONGEST_PAUSE; i++)
        pause = MIN(2 * pause, LONGEST_PAUSE);
    return pause;
}

static void plan_restart(Ward *ward)
{
    const RestartPolicy *policy = &ward->instance->section->restart;
    int64_t pause = pause_after(policy, ward->failures);

    if (ward->failures > policy->limit) {
        announce(ward, (Notice){NOTICE_GIVEN_UP});
        retire(ward);
        return;
    }
    ward->state = WARD_PAUSING;
    alarm_set(ward->alarm, pause);
    if (ward->failures && !ward->instance->orphaned && !ward->instance->section->connects)
        announce(ward, (Notice){NOTICE_RESTARTING, .microseconds = pause});
}

static void judge(Ward *ward)
{
    const Instance *instance = ward->instance;
    const RestartPolicy *policy = &instance->section->restart;
    bool unfinished = has_failed(instance) || instance->orphaned;

    if (!has_a_use(instance) || (!unfinished && policy->when != RESTART_ALWAYS)) {
        retire(ward);
        return;
    }
    if (!unfinished || runtime_now(instance->graph->runtime) - ward->born >= policy->reset)
        ward->failures = 0;
    ward->failures += unfinished && !instance->orphaned; /* Its server answers for that. */
    plan_restart(ward);
}

/* Restarting */

static bool can_be_seated(const Instance *instance)
{
    for (unsigned i = 0; i < instance->seats->len; i++)
        if (!junction_can_seat(instance_seat(instance, i)->junction))
            return false;
    return true;
}

static void restart(Ward *ward)
{
    g_autoptr(GError) error = NULL;

    ward->state = WARD_LIVING;
    ward->born = runtime_now(ward->instance->graph->runtime);
    if (graph_restart(ward->instance, &error)) {
        if (ward->instance->serves)
            wake_the_waiting(ward->supervisor);
        return;
    }
    ward->failures++;
    announce(ward, (Notice){NOTICE_NOT_RESTARTED, .text = error->message});
    plan_restart(ward);
}

static void on_alarm(void *data)
{
    Ward *ward = data;

    if (ward->state == WARD_LIVING) {
        if (instance_is_cleared_away(ward->instance))
            judge(ward);
    } else if (!has_a_use(ward->instance)) {
        retire(ward);
    } else if (can_be_seated(ward->instance)) {
        restart(ward);
    } else {
        ward->state = WARD_WAITING;
        g_ptr_array_add(ward->supervisor->waiting, ward);
    }
}

/* From outside */

static Ward *ward_new(Supervisor *supervisor, Instance *instance)
{
    Runtime *runtime = supervisor->graph->runtime;
    Ward *ward = g_new(Ward, 1);

    *ward = (Ward){
        .supervisor = supervisor,
        .instance = instance,
        .alarm = runtime_add_vital_alarm(runtime, on_alarm, ward),
        .born = runtime_now(runtime),
    };
    for (unsigned i = 0; i < instance->seats->len; i++)
        instance_seat(instance, i)->junction->n_expected++;
    return ward;
}

Supervisor *supervisor_new(Graph *graph, NoticeReader notify, Retirement retired, void *data)
{
    Supervisor *supervisor = g_new(Supervisor, 1);

    *supervisor = (Supervisor){
        .graph = graph,
        .notify = notify,
        .retired = retired,
        .data = data,
        .wards = g_new0(Ward *, graph->instances->len),
        .n_wards = graph->instances->len,
        .waiting = g_ptr_array_new(),
    };
    for (unsigned i = 0; i < supervisor->n_wards; i++) {
        Instance *instance = graph->instances->pdata[i];
        if (instance->section && instance->section->restart.when != RESTART_NEVER)
            supervisor->wards[i] = ward_new(supervisor, instance);
    }
    return supervisor;
}

void supervisor_free(Supervisor *supervisor)
{
    for (unsigned i = 0; i < supervisor->n_wards; i++)
        g_free(supervisor->wards[i]);
    g_free(supervisor->wards);
    g_ptr_array_unref(supervisor->waiting);
    g_free(supervisor);
}

/* Visitors come later, and are nobody's wards. */
static Ward *ward_of(const Supervisor *supervisor, const Instance *instance)
{
    return instance->listener ? NULL : supervisor->wards[instance->position];
}

bool supervisor_has(const Supervisor *supervisor, const Instance *instance)
{
    const Ward *ward = ward_of(supervisor, instance);

    return ward && ward->state != WARD_RELEASED;
}

void supervisor_review(Supervisor *supervisor, const Instance *instance)
{
    const Ward *ward = ward_of(supervisor, instance);

    if (instance->junction)
        wake_the_waiting(supervisor);
    else if (ward && ward->state == WARD_LIVING)
        alarm_set(ward->alarm, 0);
}

bool supervisor_dismiss(Supervisor *supervisor)
{
    if (supervisor->dismissed)
        return false;
    for (unsigned i = 0; i < supervisor->n_wards; i++)
        if (supervisor_has(supervisor, supervisor->graph->instances->pdata[i]))
            release(supervisor->wards[i]);
    g_ptr_array_set_size(supervisor->waiting, 0);
    supervisor->dismissed = true;
    return true;
}
