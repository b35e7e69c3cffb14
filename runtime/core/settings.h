/* From what a user typed to the settings of a component. */
#pragma once

#include "runtime/truce.h"

/* False if the text is no value of the key; the key says what would be. Choices and truth values
 * (true, yes, on; false, no, off) may be in any letter case. The setting borrows the text. */
bool setting_parse(const truce_key *key, const char *text, truce_setting *setting);

/* A number and a unit (us, ms, s, m or h), or a bare 0. */
bool setting_parse_duration(const char *text, int64_t *microseconds);

/* The position of the key of that name, in any letter case, or -1. */
int settings_find(const truce_component_type *type, const char *name);

/* Gives each key its preset. One that has none is left with a NULL text. */
void settings_preset(const truce_component_type *type, truce_setting settings[TRUCE_MAX_KEYS]);

/* Overrides one setting. False if there is no such key, or the text is no value of it. */
bool settings_set(const truce_component_type *type, truce_setting *settings, const char *name,
                  const char *text);
