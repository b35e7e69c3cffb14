#include "tests/test.h"

#include "runtime/core/settings.h"

enum { SIZE, WRAPS, LOCKING, PACE, TITLE, REFUSED = -1 };

static const char *const lockings[] = {"none", "rows", NULL};
static const truce_key keys[] = {
    {"size", TRUCE_KEY_INT, 1, 1024, .preset = "32"},
    {"wraps", TRUCE_KEY_BOOL, .preset = "no"},
    {"locking", TRUCE_KEY_CHOICE, .choices = lockings, .preset = "rows"},
    {"pace", TRUCE_KEY_DURATION, 0, G_TIME_SPAN_HOUR, .preset = "20ms"},
    {"title", TRUCE_KEY_TEXT},
};
static const truce_component_type type = {TRUCE_VERSION, .n_keys = 5, .keys = keys};

static void each_kind_of_key_takes_its_values_only(G_GNUC_UNUSED void **state)
{
    static const struct {
        unsigned key;
        const char *text;
        int64_t number;
    } cases[] = {
        {SIZE, "1024", 1024},    {SIZE, "1025", REFUSED},   {SIZE, "3x", REFUSED},
        {SIZE, "", REFUSED},     {WRAPS, "True", 1},        {WRAPS, "off", 0},
        {WRAPS, "2", REFUSED},   {LOCKING, "ROWS", 1},      {LOCKING, "row", REFUSED},
        {PACE, "0", 0},          {PACE, "250us", 250},      {PACE, "1.5 s", 1500000},
        {PACE, "2m", 120000000}, {PACE, "5", REFUSED},      {PACE, "-1s", REFUSED},
        {PACE, "2h", REFUSED},   {PACE, "1.2.3s", REFUSED}, {PACE, "1e3s", REFUSED},
        {PACE, "ms", REFUSED},   {TITLE, "anything", 0},    {PACE, "99999999999999999h", REFUSED},
    };

    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        truce_setting setting = {.number = REFUSED};

        assert_int_equal(setting_parse(&keys[cases[i].key], cases[i].text, &setting),
                         cases[i].number != REFUSED);
        assert_int_equal(setting.number, cases[i].number);
    }
}

static void presets_stand_until_they_are_overridden(G_GNUC_UNUSED void **state)
{
    truce_setting settings[TRUCE_MAX_KEYS];

    settings_preset(&type, settings);
    assert_true(settings_set(&type, settings, "Size", "8"));
    assert_false(settings_set(&type, settings, "pace", "soon"));
    assert_false(settings_set(&type, settings, "colour", "red"));
    assert_int_equal(settings[SIZE].number, 8);
    assert_int_equal(settings[PACE].number, 20000);
    assert_string_equal(settings[LOCKING].text, "rows");
    assert_null(settings[TITLE].text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_key_takes_its_values_only),
        cmocka_unit_test(presets_stand_until_they_are_overridden),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
