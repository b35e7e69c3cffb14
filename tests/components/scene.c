#include "tests/components/scene.h"

#include "components/catalog.h"
#include "nets/lang/load.h"
#include "runtime/core/settings.h"
#include "tests/test.h"

int repertoire_load(void **state)
{
    Repertoire *repertoire = g_new0(Repertoire, 1);

    *state = repertoire;
    for (unsigned i = 0; i < N_LOCKINGS; i++) {
        g_autoptr(GError) error = NULL;

        repertoire->nets[i] = net_load(lockings[i].net, catalog_read, &error);
        if (error)
            fail_msg("%s", error->message);
    }
    return 0;
}

int repertoire_free(void **state)
{
    g_autofree Repertoire *repertoire = *state;

    for (unsigned i = 0; repertoire && i < N_LOCKINGS; i++)
        g_clear_pointer(&repertoire->nets[i], net_free);
    return 0;
}

unsigned locking_named(const char *name)
{
    for (unsigned i = 0; i < N_LOCKINGS; i++)
        if (g_str_equal(locking_names[i], name))
            return i;
    g_error("no locking is named %s", name);
}

bool locking_can_deadlock(unsigned locking)
{
    return lockings[locking].waits && lockings[locking].span != SPAN_FIELD;
}

static void note_complaint(void *data, const Event *event)
{
    Scene *scene = data;

    if (event->kind == EVENT_COMPLAINT)
        g_string_append_printf(scene->complaints, "%s\n", event->text);
    else
        g_string_append_printf(scene->complaints, "%s failed: %s\n",
                               component_identity(event->component).name,
                               event->fault->text ? event->fault->text : "a bad message");
}

Scene *scene_new(const Repertoire *repertoire, const RuntimeOptions *options, unsigned locking,
                 unsigned width, unsigned height)
{
    Scene *scene = g_new0(Scene, 1);
    RuntimeOptions seeded = *options;

    seeded.scheduler = SCHEDULER_SEEDED;
    scene->runtime = runtime_new(&seeded);
    scene->net = repertoire->nets[locking];
    scene->complaints = g_string_new(NULL);
    runtime_add_sink(scene->runtime, EVENT_BIT(EVENT_COMPLAINT) | EVENT_BIT(EVENT_FAULT),
                     note_complaint, scene);
    scene->board = scene_spawn(scene, "whiteboard", NULL, "locking=%s width=%u height=%u",
                               locking_names[locking], width, height);
    return scene;
}

void scene_free(Scene *scene)
{
    runtime_free(scene->runtime);
    g_string_free(scene->complaints, true);
    g_free(scene);
}

truce_component *scene_spawn(Scene *scene, const char *type, void *tag, const char *format, ...)
{
    const truce_component_type *found = catalog_find(type);
    truce_setting settings[TRUCE_MAX_KEYS];
    va_list args;

    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_auto(GStrv) words = g_strsplit_set(g_strstrip(text), " =", -1);

    settings_preset(found, settings);
    for (char **word = words; *word; word += 2)
        assert_true(settings_set(found, settings, word[0], word[1]));
    return runtime_spawn(scene->runtime, found, settings, (Identity){.name = type, .tag = tag});
}

truce_link *scene_connect(Scene *scene, truce_component *client)
{
    return runtime_connect((Endpoint){client}, (Endpoint){scene->board}, &scene->net->protocol);
}

const uint16_t *scene_squares(const Scene *scene)
{
    truce_snapshot snapshot = {0};

    assert_true(component_snapshot(scene->board, &snapshot));
    return snapshot.cells;
}

int64_t scene_counter(truce_component *component, const char *name)
{
    truce_snapshot snapshot = {0};

    assert_true(component_snapshot(component, &snapshot));
    for (unsigned i = 0; i < snapshot.n_counters; i++)
        if (g_str_equal(snapshot.counters[i].name, name))
            return snapshot.counters[i].value;
    g_error("no counter is named %s", name);
}
