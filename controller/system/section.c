/* inih splits keys from values. It cuts long section names, knows nothing of quotes, and gives no
 * columns, so it is fed by a reader that takes headings and comments off each line first, and that
 * remembers where in the source the line lies.
 */
#include "controller/system/section.h"

#include <ini.h>
#include <inttypes.h>
#include <pthread.h>
#include <string.h>

#include "nets/lang/spelling.h"

static const char *span_start(Span span)
{
    return span.where.source->text + span.where.offset;
}

static bool is_blank(const char *at)
{
    return g_unichar_isspace(g_utf8_get_char(at));
}

Span span_part(Span span, size_t from, size_t to)
{
    const char *text = span.where.source->text;
    const char *start = span_start(span) + from;
    const char *end = span_start(span) + to;

    while (start < end && is_blank(start))
        start = g_utf8_next_char(start);
    while (start < end && is_blank(g_utf8_prev_char(end)))
        end = g_utf8_prev_char(end);
    return (Span){{span.where.source, (size_t)(start - text)}, (size_t)(end - start)};
}

Span span_unquote(Span span)
{
    const char *text = span_start(span);

    if (span.length < 2 || (*text != '"' && *text != '\'') ||
        memchr(text + 1, *text, span.length - 1) != text + span.length - 1)
        return span;
    return (Span){{span.where.source, span.where.offset + 1}, span.length - 2};
}

char *span_text(Span span)
{
    return g_strndup(span_start(span), span.length);
}

/* Reading */

typedef struct {
    Span rest;
    Span line;          /* The one that inih has been given, */
    const char *buffer; /* and where it keeps it. */
    GPtrArray *sections;
    GTree *keys; /* Of the last section: from key to Entry. */
    GError *error;
} Reader;

static void entry_free(void *data)
{
    Entry *entry = data;

    g_free(entry->key);
    g_free(entry->text);
    g_free(entry);
}

static void section_free(void *data)
{
    Section *section = data;

    g_free(section->kind);
    g_free(section->name);
    g_ptr_array_unref(section->entries);
    g_free(section);
}

/* A quote that is never closed is an ordinary character, as in `bob's.l2net`. */
static const char *skip_quoted(const char *quote, const char *end)
{
    for (const char *at = quote + 1; at < end; at++) {
        if (*at == *quote)
            return at + 1;
        at += *at == '\\' && *quote == '"';
    }
    return quote + 1;
}

static Span strip_comment(Span line)
{
    const char *start = span_start(line);
    const char *end = start + line.length;
    const char *at = start;

    for (bool after_blank = true; at < end && !(after_blank && (*at == ';' || *at == '#'));) {
        after_blank = is_blank(at);
        if (*at == '"' || *at == '\'')
            at = skip_quoted(at, end);
        else
            at = g_utf8_next_char(at + (*at == '\\' && at + 1 < end));
    }
    return span_part(line, 0, (size_t)(at - start));
}

static bool open_section(Reader *reader, Span line)
{
    const char *text = span_start(line);
    const char *close = memchr(text, ']', line.length);

    if (!close)
        return location_error(&reader->error, line.where, "this '[' has no ']' on its line");
    Span after = span_part(line, (size_t)(close + 1 - text), line.length);
    if (strip_comment(after).length)
        return location_error(&reader->error, after.where, "a heading has its line to itself");
    if (reader->sections->len == SECTION_MAX_SECTIONS)
        return location_error(&reader->error, line.where,
                              "there are more sections than the limit of %d", SECTION_MAX_SECTIONS);

    Span inside = span_part(line, 1, (size_t)(close - text));
    const char *kind = span_start(inside);
    const char *gap = kind;
    while (gap < kind + inside.length && !is_blank(gap))
        gap = g_utf8_next_char(gap);
    Span name = span_unquote(span_part(inside, (size_t)(gap - kind), inside.length));

    Section *section = g_new(Section, 1);
    *section = (Section){g_ascii_strdown(kind, gap - kind), span_text(name), inside.where,
                         name.where, g_ptr_array_new_with_free_func(entry_free)};
    g_ptr_array_add(reader->sections, section);
    g_tree_remove_all(reader->keys);
    return true;
}

static char *next_line(char *buffer, int size, void *data)
{
    Reader *reader = data;

    while (reader->rest.length && !reader->error) {
        Span rest = reader->rest;
        size_t length = strcspn(span_start(rest), "\n");
        size_t step = MIN(length + 1, rest.length);
        Span line = strip_comment(span_part(rest, 0, length));

        reader->rest = (Span){{rest.where.source, rest.where.offset + step}, rest.length - step};
        if (line.length && *span_start(line) == '[') {
            open_section(reader, line);
        } else if (line.length) {
            g_assert(line.length < (size_t)size);
            memcpy(buffer, span_start(line), line.length);
            buffer[line.length] = '\0';
            reader->line = line;
            return (char *)(reader->buffer = buffer);
        }
    }
    return NULL;
}

static bool check_entry(Reader *reader, const Section *section, const Entry *entry)
{
    const Entry *earlier = g_tree_lookup(reader->keys, entry->key);
    GError **error = &reader->error;

    if (!*entry->key)
        return location_error(error, entry->where, "this value has no key before it");
    if (earlier)
        return location_error(error, entry->where, "key '%s' is repeated; it is also on line %u",
                              entry->key, location_line(earlier->where));
    if (!entry->value.length)
        return location_error(error, entry->where, "key '%s' has no value", entry->key);
    if (section->entries->len > SECTION_MAX_ENTRIES)
        return location_error(error, entry->where, "the section has more keys than the limit of %d",
                              SECTION_MAX_ENTRIES);
    g_tree_insert(reader->keys, entry->key, (void *)entry);
    return true;
}

static int add_entry(void *data, const char *heading G_GNUC_UNUSED, const char *key,
                     const char *value)
{
    Reader *reader = data;
    Span line = reader->line;

    if (!reader->sections->len)
        return location_error(&reader->error, line.where,
                              "key '%s' is outside any section; put a heading such as [system] or "
                              "[component NAME] above it",
                              key);

    Section *section = reader->sections->pdata[reader->sections->len - 1];
    Entry *entry = g_new(Entry, 1);
    entry->key = span_text(span_part(line, 0, strlen(key)));
    entry->where = line.where;
    entry->value = span_part(line, (size_t)(value - reader->buffer), line.length);
    entry->text = span_text(span_unquote(entry->value));
    for (char *at = entry->key; *at && *at != '.'; at++)
        *at = g_ascii_tolower(*at);
    g_ptr_array_add(section->entries, entry);
    return check_entry(reader, section, entry);
}

/* Debian's inih is set up through variables that the whole process shares. */
typedef struct {
    int max_line, initial_alloc;
    bool stop_on_first_error, use_stack, realloc, multiline, inline_comments, no_value, bom;
} Switches;

static Switches swap_switches(Switches next)
{
    Switches before = {
        ini_max_line,      ini_initial_alloc,   ini_stop_on_first_error,   ini_use_stack,
        ini_allow_realloc, ini_allow_multiline, ini_allow_inline_comments, ini_allow_no_value,
        ini_allow_bom,
    };

    ini_max_line = next.max_line;
    ini_initial_alloc = next.initial_alloc;
    ini_stop_on_first_error = next.stop_on_first_error;
    ini_use_stack = next.use_stack;
    ini_allow_realloc = next.realloc;
    ini_allow_multiline = next.multiline;
    ini_allow_inline_comments = next.inline_comments;
    ini_allow_no_value = next.no_value;
    ini_allow_bom = next.bom;
    return before;
}

static bool run_inih(Reader *reader)
{
    static pthread_mutex_t switches_lock = PTHREAD_MUTEX_INITIALIZER;
    int room = (int)reader->rest.length + 3;

    pthread_mutex_lock(&switches_lock);
    Switches before = swap_switches((Switches){room, room, .stop_on_first_error = true});
    int status = ini_parse_stream(next_line, reader, add_entry, reader);
    swap_switches(before);
    pthread_mutex_unlock(&switches_lock);
    if (status < 0)
        g_error("inih is out of memory");
    return status == 0;
}

GPtrArray *section_read_all(const Source *source, GError **error)
{
    g_autoptr(GPtrArray) sections = g_ptr_array_new_with_free_func(section_free);
    g_autoptr(GTree) keys = g_tree_new((GCompareFunc)strcmp);
    Reader reader = {.rest = {{source, 0}, source->length}, .sections = sections, .keys = keys};

    if (!run_inih(&reader) && !reader.error)
        location_error(&reader.error, reader.line.where,
                       "expected KEY = VALUE or a [heading]; a value stays on one line");
    if (!reader.error)
        return g_steal_pointer(&sections);
    g_propagate_error(error, reader.error);
    return NULL;
}

/* Entries */

const Entry *section_find(const Section *section, const char *key)
{
    for (unsigned i = 0; i < section->entries->len; i++) {
        const Entry *entry = section->entries->pdata[i];
        if (g_str_equal(entry->key, key))
            return entry;
    }
    return NULL;
}

const char *entry_suffix(const Entry *entry, const char *family)
{
    size_t length = strlen(family);

    if (!g_str_has_prefix(entry->key, family) || entry->key[length] != '.')
        return NULL;
    return entry->key + length + 1;
}

bool entry_number(const Entry *entry, uint64_t low, uint64_t high, uint64_t *number, GError **error)
{
    return g_ascii_string_to_unsigned(entry->text, 10, low, high, number, NULL) ||
           location_error(error, entry->value.where,
                          "'%s' is a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                          entry->key, low, high, entry->text);
}

bool entry_refuse(const Entry *entry, const char *const *keys, GError **error)
{
    g_autofree char *list = g_strjoinv(", ", (char **)keys);
    g_autofree char *advice = g_strconcat("this section may have ", list, NULL);
    g_autoptr(GStringChunk) guesses = g_string_chunk_new(64);
    const char *dot = strchr(entry->key, '.');
    Spelling spelling = {.word = entry->key};

    for (; *keys; keys++) {
        int stem = (int)strcspn(*keys, ".");
        bool family = (*keys)[stem] && dot;
        g_autofree char *guess = g_strdup_printf("%.*s%s", stem, *keys, family ? dot : "");
        spelling_offer(&spelling, g_string_chunk_insert(guesses, guess));
    }
    return spelling_error(error, entry->where, &spelling, advice, "unknown key '%s'", entry->key);
}

bool section_check_name(const char *name, Location where, GError **error)
{
    g_autofree char *shown = source_escape(name);

    if (!*name)
        return location_error(error, where, "a name is missing here");
    if (!g_str_equal(shown, name) || strpbrk(name, ".,"))
        return location_error(
            error, where, "'%s' cannot be a name: a name has no dot, comma or control character",
            shown);
    return true;
}
