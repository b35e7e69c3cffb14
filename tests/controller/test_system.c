/* Loading `.ini` files. The tests run in a scratch folder, whose `bin` is all of PATH. */
#include <glib/gstdio.h>
#include <ini.h>

#include "controller/system/system.h"
#include "tests/mistake.h"

#define PATH "site/system.ini"
#define PAIR                                                                                       \
    "[component bank]\ncommand = serve\nprovides = lock.l2net\n"                                   \
    "[component teller]\ncommand = serve\nrequires = lock.l2net\n"
#define JOINED PAIR "[adaptor desk]\nserver = bank\nclients = teller\n"

static const char *const folders[] = {"bin", "site", NULL};
static const struct {
    const char *path, *text;
    int mode;
} files[] = {
    {"bin/serve", "", 0700},
    {"bin/dull", "", 0600},
    {"site/local", "", 0700},
    {"site/local too", "", 0700},
    {"site/script.py", "", 0600},
    {"site/lock.l2net", "request Lock\n", 0600},
    {"site/bob's #1.l2net", "request Other\n", 0600},
    {"site/broken.l2net", "\nplace\n", 0600},
};

static const char *const shades[] = {"bright", "dark", NULL};
static const truce_key lamp_keys[] = {
    {"watts", TRUCE_KEY_INT, 1, 100},
    {"shade", TRUCE_KEY_CHOICE, .choices = shades, .preset = "dark"},
    {"pause", TRUCE_KEY_DURATION, 0, G_USEC_PER_SEC, .preset = "1ms"},
    {"on", TRUCE_KEY_BOOL, .preset = "no"},
    {"net", TRUCE_KEY_TEXT, .preset = "lock.l2net"},
};

static unsigned lamp_ports(const truce_setting *settings, truce_port ports[TRUCE_MAX_PORTS])
{
    ports[0] = (truce_port){"plug", false, settings[4].text};
    return 1;
}

static const truce_component_type lamp = {
    TRUCE_VERSION, "lamp", "", G_N_ELEMENTS(lamp_keys), lamp_keys, lamp_ports,
};
static const truce_component_type *const types[] = {&lamp, NULL};
static const SystemCatalog catalog = {types, source_read};

static int enter_folder(void **state)
{
    char *root = *state = g_dir_make_tmp("truce-XXXXXX", NULL);
    g_autofree char *bin = g_build_filename(root, "bin", NULL);
    int failed = g_chdir(root) || !g_setenv("PATH", bin, TRUE);

    for (size_t i = 0; folders[i]; i++)
        failed |= g_mkdir(folders[i], 0700);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        failed |= !g_file_set_contents_full(files[i].path, files[i].text, -1,
                                            G_FILE_SET_CONTENTS_NONE, files[i].mode, NULL);
    return failed;
}

static int leave_folder(void **state)
{
    g_autofree char *root = *state;
    int failed = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        failed |= g_remove(files[i].path);
    for (size_t i = 0; folders[i]; i++)
        failed |= g_rmdir(folders[i]);
    return failed | g_rmdir(root);
}

static System *try_parse(const char *text, GError **error)
{
    g_autoptr(Source) source = mistake_source(PATH, text);

    return system_parse(source, &catalog, error);
}

static System *parse(const char *text)
{
    g_autoptr(GError) error = NULL;
    System *system = try_parse(text, &error);

    assert_string_equal(error ? error->message : "", "");
    return system;
}

static const SystemComponent *component(const System *system, unsigned i)
{
    return system->components->pdata[i];
}

static const SystemPort *port(const System *system, unsigned i, unsigned p)
{
    return component(system, i)->ports->pdata[p];
}

static void check_mistakes(const Mistake *mistakes, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(System) system = try_parse(mistakes[i].text, &error);
        mistake_check(&mistakes[i], PATH, error);
    }
}

static void assert_is_the_sample(const char *text)
{
    g_autoptr(System) system = parse(text);
    const SystemJoint *joint = system->joints->pdata[0];
    const MapLine *map = joint->maps->pdata[0];
    g_autofree char *words = g_strjoinv("|", component(system, 0)->argv);

    assert_true(system->seeded && system->seed == 7);
    assert_true(g_path_is_absolute(system->folder) && g_str_has_suffix(system->folder, "/site"));
    assert_string_equal(words, "serve|a ;b|c#d|e \" #f");
    assert_true(g_str_has_suffix(component(system, 0)->program, "/bin/serve"));
    assert_true(g_str_has_suffix(component(system, 1)->program, "/site/local"));
    assert_int_equal(component(system, 1)->count, 3);
    assert_int_equal(system->nets->len, 1);
    assert_ptr_equal(port(system, 0, 0)->net, port(system, 1, 0)->net);
    assert_true(joint->adapts && joint->serial);
    assert_string_equal(joint->name, "Desk");
    assert_ptr_equal(joint->server, port(system, 0, 0));
    assert_int_equal(joint->clients->len, 1);
    assert_ptr_equal(joint->clients->pdata[0], port(system, 1, 0));
    assert_string_equal(map->from, "Peek");
    assert_string_equal(map->to, "Get");
    assert_int_equal(map->length, strlen("Get(k = \" #\" ++ c)"));
}

static void a_system_is_described(void **state G_GNUC_UNUSED)
{
    assert_is_the_sample("[system]\nseed = 7\n\n"
                         "[component bank]\ncommand = serve 'a ;b' c#d \"e \\\" #f\"\n"
                         "provides = lock.l2net\n\n"
                         "[component teller]\ncommand = ./local\nrequires = ../site/lock.l2net\n"
                         "count = 3\n\n"
                         "[adaptor Desk]\nserver = bank\nclients = teller\nguard = serial\n"
                         "map.Peek = Get(k = \" #\" ++ c)\n");
}

static void a_file_as_people_save_it_is_the_same(void **state G_GNUC_UNUSED)
{
    assert_is_the_sample("\xef\xbb\xbf; système 系统\r\n"
                         "  [ ADAPTOR\tDesk ]  # it's first\r\n"
                         "\tServer: \"bank\"\r\n"
                         "\t\tCLIENTS=teller, ; more to come\r\n"
                         "  # guard = none\r\n"
                         "  Guard\u00a0=\u00a0Serial\u00a0\r\n"
                         "  MAP.Peek : Get(k = \" #\" ++ c) ; \"why\"\r\n"
                         "[Component \"bank\"];note\r\n"
                         "  Command = serve 'a ;b' c#d \"e \\\" #f\"\t# it's so\r\n"
                         "  Provides = 'lock.l2net' # net\r\n"
                         "[component teller]\r\n"
                         "count = 03\r\ncommand = \"./local\"\r\nrequires = \"lock.l2net\"\r\n"
                         "[SYSTEM]\r\nSEED = 7");
}

static void assert_command(const char *command, const char *expected)
{
    g_autofree char *text =
        g_strconcat("[component s]\ncommand = ", command, "\n[component c]\ncommand = serve\n",
                    "[connection j]\nserver = s\nclients = c", NULL);
    g_autoptr(System) system = parse(text);
    g_autofree char *words = g_strjoinv("|", component(system, 0)->argv);

    assert_string_equal(words, expected);
}

static void a_whole_command_may_be_quoted(void **state G_GNUC_UNUSED)
{
    assert_command("\"./local too\"", "./local too");
    assert_command("\"./local -n 'a\u00a0b'\"", "./local|-n|a\u00a0b");
}

static void long_lines_and_names_are_whole(void **state G_GNUC_UNUSED)
{
    g_autofree char *word = g_strnfill(1000000, 'w');
    g_autofree char *text = g_strdup_printf(
        "# %s\n[component %s1]\ncommand = serve %s\nprovides.%s = \"bob's #1.l2net\"\n"
        "[component %s2]\ncommand = serve\n[connection c]\nserver = %s1.%s\nclients = %s2\n",
        word, word, word, word, word, word, word, word);
    int max_line = ini_max_line;
    g_autoptr(System) system = parse(text);

    assert_int_equal(strlen(component(system, 0)->name), strlen(word) + 1);
    assert_string_equal(component(system, 0)->argv[1], word);
    assert_string_equal(port(system, 0, 0)->name, word);
    assert_int_equal(ini_max_line, max_line);
}

static void a_built_in_component_gets_settings_and_ports(void **state G_GNUC_UNUSED)
{
    g_autoptr(System) system = parse("[component a]\nWatts = 60\ntype = Lamp\npause = 20ms\n"
                                     "net = \"bob's #1.l2net\"\ncount = 5000\n"
                                     "[component mains]\ncommand = serve\n"
                                     "[connection c]\nserver = mains\nclients = a.plug\n");
    const truce_setting *settings = component(system, 0)->settings;

    assert_false(system->seeded);
    assert_ptr_equal(component(system, 0)->type, &lamp);
    assert_int_equal(settings[0].number, 60);
    assert_string_equal(settings[1].text, "dark");
    assert_int_equal(settings[2].number, 20000);
    assert_string_equal(port(system, 0, 0)->net->protocol.name, "bob's #1");
}

static void ports_chain_and_servers_are_shared(void **state G_GNUC_UNUSED)
{
    g_autoptr(System) system =
        parse("[component bank]\ncommand = serve\n"
              "[component proxy]\ncommand = serve\nrequires.Up = lock.l2net\n"
              "provides.up = lock.l2net\n"
              "[component <b>]\ncommand = serve\n"
              "[component c]\ncommand = serve\nrequires = lock.l2net\n"
              "[connection one]\nserver = bank\nclients = proxy.Up\n"
              "[connection two]\nserver = bank\nclients = <b>\n"
              "[adaptor three]\nserver = proxy.up\nclients = c\n");
    const SystemJoint *two = system->joints->pdata[1];
    const SystemJoint *three = system->joints->pdata[2];

    assert_int_equal(component(system, 0)->ports->len, 1);
    assert_ptr_equal(two->server, port(system, 0, 0));
    assert_true(two->server->provides && !two->server->net && !two->adapts);
    assert_true(!port(system, 2, 0)->provides && !port(system, 2, 0)->net);
    assert_ptr_equal(three->server, port(system, 1, 1));
}

static void wrong_lines_and_sections_are_pointed_at(void **state G_GNUC_UNUSED)
{
    static const Mistake mistakes[] = {
        {"‸", "the system is empty"},
        {"# top\n  ‸seed = 1", "outside any section"},
        {"‸[system\n", "has no ']'"},
        {"[system] ‸seed = 1", "its line to itself"},
        {"[system]\n‸seed 1\nseed = 2", "expected KEY = VALUE"},
        {"[component a]\ncommand = serve\n  ‸--more", "a value stays on one line"},
        {"[system]\n‸= 1", "no key"},
        {"[system]\n‸seed = ; none", "has no value"},
        {"[system]\nseed = 1\n‸SEED = 1", "key 'seed' is repeated; it is also on line 2"},
        {"[system]\n‸sead = 1", "did you mean 'seed'?"},
        {"[system]\nseed = ‸-1", "a whole number from 0"},
        {"[system]\nseed = ‸18446744073709551616", "a whole number from 0"},
        {"[system]\nscheduler = ‸thread", "did you mean 'threads'?"},
        {"[system]\n‸threads = 2", "without 'scheduler = threads'"},
        {"[system]\nscheduler = threads\nthreads = ‸0", "from 1 to 256"},
        {"[system]\nwarn_wait = ‸10", "with a unit"},
        {"[component a]\n‸command = serve\n[system]\nscheduler = Seeded", "virtual time"},
        {"[system ‸main]", "takes no name"},
        {"[system]\n[‸System]", "repeated; [system] is on line 1"},
        {"[‸adapter a]", "unknown section 'adapter'; did you mean 'adaptor'?"},
        {"[‸bank]", "[component NAME]"},
        {"[‸component]", "needs a name"},
        {"[component ‸a.b]", "cannot be a name"},
        {"[component ‸a\033b]", "'a\\u001bb' cannot be a name"},
        {PAIR "[‸component bank]", "repeated"},
        {JOINED "[‸connection desk]", "[adaptor desk] is on line 7"},
    };

    check_mistakes(mistakes, G_N_ELEMENTS(mistakes));
}

static void wrong_components_are_pointed_at(void **state G_GNUC_UNUSED)
{
#define A "[component a]\n"
#define PROGRAM A "command = serve\n"
#define LAMP A "type = lamp\n"
    static const Mistake mistakes[] = {
        {"[‸component a]\ncount = 2", "needs a 'command'"},
        {A "‸comand = serve", "did you mean 'command'?"},
        {PROGRAM "‸type = lamp", "'command' and 'type' exclude each other"},
        {A "plugin = ‸a.so", "site/a.so: No such file"},
        {A "listen = ‸a.sock", "an address is unix:PATH or tcp:HOST:PORT"},
        {A "listen = ‸unix:", "expected the path of a socket"},
        {A "listen = ‸tcp:localhost", "expected tcp:HOST:PORT"},
        {A "listen = ‸tcp:localhost:65536", "expected tcp:HOST:PORT"},
        {A "listen = ‸tcp:0.0.0.0:7000", "'0.0.0.0' is not a loopback address"},
        {A "listen = ‸tcp:[::]:7000", "'::' is not a loopback address"},
        {A "listen = ‸tcp::7000", "'' is not a loopback address"},
        {A "connect = ‸tcp:store.invalid:7000", "'store.invalid' is not a loopback address"},
        {A "connect = unix:/a\n‸restart = always", "unknown key 'restart'"},
        {A "command = ‸srve -v", "'srve' is not on PATH; did you mean 'serve'?"},
        {A "command = ‸local", "write ./local"},
        {A "command = ‸dull", "bin/dull is not executable"},
        {A "command = ‸./script.py", "site/script.py is not executable"},
        {A "command = ‸./locl", "site/locl does not exist; did you mean 'local'?"},
        {A "command = ‸../bin", "is not a program"},
        {A "command = ‸\"./no such\"", "site/no such does not exist"},
        {A "command = ‸serve -n\u00a01", "no-break"},
        {A "command = ‸A=1 serve", "with 'env'"},
        {A "command = ‸serve 'open", "quote that is not closed"},
        {A "command = ‸\"\"", "names no program"},
        {PROGRAM "‸require.up = lock.l2net", "did you mean 'requires.up'?"},
        {PROGRAM "‸colour = red", "this section may have command, count"},
        {PROGRAM "requires = ‸lokc.l2net", "did you mean 'lock.l2net'?"},
        {PROGRAM "requires = ‸lock", "did you mean 'lock.l2net'?"},
        {PROGRAM "requires = lock.l2net\n‸provides = lock.l2net", "names each of them"},
        {PROGRAM "requires.p = lock.l2net\n‸provides.p = lock.l2net", "already a port 'p'"},
        {PROGRAM "‸requires. = lock.l2net", "a name is missing"},
        {PROGRAM "restart = ‸on_failure", "did you mean 'on-failure'?"},
        {PROGRAM "‸restart-limit = 3", "did you mean 'restart_limit'?"},
        {PROGRAM "‸restart_limit = 3", "no effect without 'restart = on-failure'"},
        {PROGRAM "restart = always\nrestart_delay = ‸0", "from 0.001s"},
        {PROGRAM "count = ‸0", "from 1 to 1000,"},
        {PROGRAM "count = ‸2.5", "not '2.5'"},
        {A "type = ‸lmap", "unknown type 'lmap'; did you mean 'lamp'?"},
        {"[‸component a]\ntype = lamp", "needs the key 'watts'"},
        {LAMP "‸wats = 1", "did you mean 'watts'?"},
        {LAMP "watts = ‸101", "from 1 to 100"},
        {LAMP "shade = ‸pink", "choose from bright, dark"},
        {LAMP "pause = ‸5", "with a unit"},
        {LAMP "on = ‸perhaps", "true or false"},
        {LAMP "‸requires = lock.l2net", "brings its own net"},
    };

    check_mistakes(mistakes, G_N_ELEMENTS(mistakes));
}

static void wrong_joints_are_pointed_at(void **state G_GNUC_UNUSED)
{
#define DESK PAIR "[adaptor desk]\n"
#define TO_BANK DESK "server = bank\n"
#define PROXY "[component p]\ncommand = serve\nprovides.down = lock.l2net\n"
#define UP "requires.up = lock.l2net\n"
    static const Mistake mistakes[] = {
        {PAIR "[‸adaptor desk]\nserver = bank", "needs the key 'clients'"},
        {TO_BANK "‸client = teller", "did you mean 'clients'?"},
        {TO_BANK "clients = teller, ‸teler", "did you mean 'teller'?"},
        {TO_BANK "clients = ‸teller bank", "commas between"},
        {TO_BANK "clients = teller,‸,", "expected the name of a client"},
        {TO_BANK "clients = teller, ‸teller", "listed twice"},
        {TO_BANK "clients = ‸teller.up", "has no port 'up'"},
        {TO_BANK "clients = ‸bank", "cannot be a client"},
        {DESK "server = ‸teller\nclients = bank", "cannot be the server"},
        {JOINED "[adaptor b]\nserver = bank\nclients = ‸teller", "already a client of 'desk'"},
        {JOINED "[component ‸idle]\ncommand = serve", "'idle' is in no joint"},
        {JOINED "guard = ‸fair", "write 'serial'"},
        {JOINED "map.A = B\n‸Map.A = C", "key 'map.A' is repeated"},
        {JOINED "map.‸ = B", "the name of a message"},
        {JOINED "map.A = B‸(x = 1 ; )", "never closed"},
        {PAIR "[connection c]\n‸map.A = B", "is for an adaptor"},
        {PAIR "[connection c]\n‸guard = serial", "is for an adaptor"},
        {TO_BANK "clients = ‸bare\n[component bare]\ncommand = serve", "'bare' has no net"},
        {TO_BANK "clients = ‸p\n" PROXY UP, "has 2 ports; write p.down or p.up"},
        {DESK "server = ‸p.dwon\nclients = teller\n" PROXY UP, "did you mean 'down'?"},
        {DESK "server = p.down\nclients = ‸p.up\n" PROXY UP, "its own client"},
        {PROXY "‸" UP DESK "server = p.down\nclients = teller", "port 'p.up' is in no joint"},
        {DESK "server = p\nclients = teller\n[adaptor b]\nserver = bank\nclients = q\n" PROXY
              "‸count = 2\n[component q]\ntype = lamp\nwatts = 1",
         "'p' is a server"},
    };

    check_mistakes(mistakes, G_N_ELEMENTS(mistakes));
}

static void a_mistake_in_a_net_is_shown_there(void **state G_GNUC_UNUSED)
{
    g_autoptr(GError) error = NULL;

    assert_null(try_parse("[component a]\ncommand = serve\nrequires = broken.l2net", &error));
    assert_true(g_str_has_prefix(error->message, "site/broken.l2net:2:6: expected a name"));
}

static void counts_have_limits(void **state G_GNUC_UNUSED)
{
    static const char *const items[] = {"[component c%u]\n", "map.M%u = N\n"};

    for (size_t i = 0; i < G_N_ELEMENTS(items); i++) {
        g_autoptr(GString) text = g_string_new(JOINED);
        g_autoptr(GError) error = NULL;
        mistake_repeat(text, items[i], 20000);
        assert_null(try_parse(text->str, &error));
        assert_contains(error->message, "than the limit of");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_system_is_described),
        cmocka_unit_test(a_file_as_people_save_it_is_the_same),
        cmocka_unit_test(a_whole_command_may_be_quoted),
        cmocka_unit_test(long_lines_and_names_are_whole),
        cmocka_unit_test(a_built_in_component_gets_settings_and_ports),
        cmocka_unit_test(ports_chain_and_servers_are_shared),
        cmocka_unit_test(wrong_lines_and_sections_are_pointed_at),
        cmocka_unit_test(wrong_components_are_pointed_at),
        cmocka_unit_test(wrong_joints_are_pointed_at),
        cmocka_unit_test(a_mistake_in_a_net_is_shown_there),
        cmocka_unit_test(counts_have_limits),
    };

    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
