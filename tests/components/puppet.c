#include "tests/components/puppet.h"

#include "tests/test.h"

struct Puppet {
    Scene *scene;
    truce_component *self;
    truce_link *link;
    const char *line;
    GString *heard;
    char *returned;
};

static unsigned puppet_ports(const truce_setting *settings G_GNUC_UNUSED,
                             truce_port ports[TRUCE_MAX_PORTS])
{
    ports[0] = (truce_port){.name = "board"};
    return 1;
}

static void *puppet_create(truce_component *self, const truce_setting *settings G_GNUC_UNUSED)
{
    return component_identity(self).tag;
}

static void puppet_timer(void *state, unsigned timer G_GNUC_UNUSED)
{
    const Puppet *puppet = state;
    g_auto(GStrv) words = g_strsplit(puppet->line, " ", -1);
    const truce_signature *signature = truce_protocol_find(&puppet->scene->net->protocol, words[0]);
    truce_value args[TRUCE_MAX_FIELDS];

    assert_non_null(signature);
    assert_int_equal(g_strv_length(words), 1 + signature->n_fields);
    for (unsigned i = 0; i < signature->n_fields; i++)
        args[i] = truce_int(g_ascii_strtoll(words[1 + i], NULL, 10));
    truce_send(puppet->link, signature, args);
}

static void puppet_message(void *state, truce_link *link G_GNUC_UNUSED,
                           const truce_signature *signature, const truce_value *args)
{
    const Puppet *puppet = state;

    g_string_append(puppet->heard, signature->name);
    tuple_print(puppet->heard, args, signature->n_fields);
}

static void puppet_closed(void *state, truce_link *link G_GNUC_UNUSED)
{
    const Puppet *puppet = state;

    g_string_append(puppet->heard, "closed");
}

static void puppet_destroy(void *state)
{
    g_autofree Puppet *puppet = state;

    g_string_free(puppet->heard, true);
    g_free(puppet->returned);
}

Puppet *puppet_new(Scene *scene)
{
    static const truce_component_type type = {
        .version = TRUCE_VERSION,
        .name = "puppet",
        .ports = puppet_ports,
        .create = puppet_create,
        .message = puppet_message,
        .closed = puppet_closed,
        .timer = puppet_timer,
        .destroy = puppet_destroy,
    };
    Puppet *puppet = g_new0(Puppet, 1);

    puppet->scene = scene;
    puppet->heard = g_string_new(NULL);
    puppet->self =
        runtime_spawn(scene->runtime, &type, NULL, (Identity){.name = "puppet", .tag = puppet});
    puppet->link = scene_connect(scene, puppet->self);
    runtime_run(scene->runtime);
    return puppet;
}

const char *puppet_say(Puppet *puppet, const char *line)
{
    puppet->line = line;
    truce_set_timer(puppet->self, 0, 0);
    runtime_run(puppet->scene->runtime);
    return puppet_heard(puppet);
}

const char *puppet_heard(Puppet *puppet)
{
    g_free(puppet->returned);
    puppet->returned = g_strdup(puppet->heard->str);
    g_string_truncate(puppet->heard, 0);
    return puppet->returned;
}

void puppet_die(Puppet *puppet)
{
    runtime_kill(puppet->self);
    runtime_run(puppet->scene->runtime);
}
