#include "runtime/core/settings.h"

#include <glib.h>
#include <string.h>

static int position_among(const char *const *words, const char *text)
{
    for (int i = 0; words[i]; i++)
        if (!g_ascii_strcasecmp(words[i], text))
            return i;
    return -1;
}

bool setting_parse_duration(const char *text, int64_t *microseconds)
{
    static const char *const units[] = {"us", "ms", "s", "m", "h", NULL};
    static const double scales[] = {1, 1e3, 1e6, 60e6, 3600e6};
    size_t n_digits = strspn(text, "0123456789.");
    char *end = NULL;
    double count = g_ascii_strtod(text, &end);

    if (!n_digits || end != text + n_digits)
        return false;
    int unit = !*end && count == 0 ? 0 : position_among(units, end + strspn(end, " \t"));
    if (unit < 0 || count * scales[unit] >= 0x1p62)
        return false;
    *microseconds = (int64_t)(count * scales[unit] + 0.5);
    return true;
}

static bool parse_number(const truce_key *key, const char *text, int64_t *number)
{
    static const char *const truths[] = {"false", "true", "no", "yes", "off", "on", NULL};

    switch (key->kind) {
    case TRUCE_KEY_INT:
        return g_ascii_string_to_signed(text, 10, key->low, key->high, number, NULL);
    case TRUCE_KEY_BOOL:
        *number = position_among(truths, text) % 2;
        return *number >= 0;
    case TRUCE_KEY_CHOICE:
        *number = position_among(key->choices, text);
        return *number >= 0;
    case TRUCE_KEY_DURATION:
        return setting_parse_duration(text, number) && key->low <= *number && *number <= key->high;
    case TRUCE_KEY_TEXT:
        break;
    }
    return true;
}

bool setting_parse(const truce_key *key, const char *text, truce_setting *setting)
{
    int64_t number = 0;

    if (!parse_number(key, text, &number))
        return false;
    *setting = (truce_setting){.number = number, .text = text};
    return true;
}

int settings_find(const truce_component_type *type, const char *name)
{
    for (unsigned i = 0; i < type->n_keys; i++)
        if (!g_ascii_strcasecmp(type->keys[i].name, name))
            return (int)i;
    return -1;
}

void settings_preset(const truce_component_type *type, truce_setting settings[TRUCE_MAX_KEYS])
{
    g_assert(type->n_keys <= TRUCE_MAX_KEYS);
    for (unsigned i = 0; i < type->n_keys; i++) {
        const truce_key *key = &type->keys[i];

        settings[i] = (truce_setting){0};
        if (key->preset && !setting_parse(key, key->preset, &settings[i]))
            g_error("the preset of %s's key %s is no value of that key", type->name, key->name);
    }
}

bool settings_set(const truce_component_type *type, truce_setting *settings, const char *name,
                  const char *text)
{
    int position = settings_find(type, name);

    return position >= 0 && setting_parse(&type->keys[position], text, &settings[position]);
}
