#include "nets/formats/c_names.h"

#include <string.h>

/* The keywords of C and C++, and the lower-case macros of compilers and of the C library. */
static const char taken[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await"
    " co_return co_yield compl concept const const_cast consteval constexpr constinit continue"
    " contract_assert decltype default delete do double dynamic_cast else enum explicit export"
    " extern false float for friend goto if inline int long mutable namespace new noexcept not"
    " not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires"
    " restrict return short signed sizeof static static_assert static_cast struct switch template"
    " this thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned"
    " using virtual void volatile while xor xor_eq"
    " basename complex d_fileno errno h_addr h_errno i386 imaginary linux math_errhandling mips"
    " noreturn pixel s6_addr sched_priority sparc stderr stdin stdout sun unix vector ";

/* The C library has families of macros for the members of its structs, and truce.h has types. */
static const char *const taken_starts[] = {"ifa_", "ifc_",   "ifr_", "sa_",
                                           "si_",  "sigev_", "st_",  "truce_"};

static const char *const own_symbols[] = {
    "check",  "client",          "client_handlers", "client_open",    "client_receive",
    "server", "server_handlers", "server_open",     "server_receive",
};

static bool is_taken(const char *name)
{
    g_autofree char *word = g_strconcat(" ", name, " ", NULL);

    /* The second is for size_t, int64_t and their like. */
    return strstr(taken, word) || g_strcmp0(strchr(name, '_'), "_t") == 0;
}

/* Any name that starts with a capital may be someone's macro. */
char *c_names_field(const truce_field *field)
{
    bool is_risky = is_taken(field->name) || g_ascii_isupper(field->name[0]);

    for (size_t i = 0; i < G_N_ELEMENTS(taken_starts); i++)
        is_risky |= g_str_has_prefix(field->name, taken_starts[i]);
    return g_strconcat(field->name, is_risky ? "_" : "", NULL);
}

/* It is natural to write `result Status(status: Status)`, so the enumeration gives way. */
char *c_names_type(const CNames *names, const truce_type *type)
{
    if (type->kind != TRUCE_NAME)
        return g_strdup(type->kind == TRUCE_INT    ? "int64_t"
                        : type->kind == TRUCE_BOOL ? "bool"
                                                   : "truce_span");

    const truce_signature *namesake = truce_protocol_find(&names->net->protocol, type->name);
    return g_strconcat(names->prefix, "_", type->name,
                       namesake && namesake->n_fields ? "_enum" : "", NULL);
}

/* Takes `symbol` into a scope. `owner` is as in "the message 'Lock'". */
static bool declare(GHashTable *scope, char *symbol, const char *owner, Location where,
                    GError **error)
{
    g_autofree char *name = symbol;
    const char *rival = g_hash_table_lookup(scope, name);

    if (!g_str_is_ascii(name))
        return location_error(error, where, "%s needs a name in ASCII to have one in C", owner);
    if (is_taken(name) || (name[0] == '_' && (name[1] == '_' || g_ascii_isupper(name[1]))))
        return location_error(error, where, "%s would be '%s', which C reserves; rename it", owner,
                              name);
    if (rival)
        return location_error(error, where, "%s and %s would both be '%s' in C; rename one", rival,
                              owner, name);
    g_hash_table_insert(scope, g_steal_pointer(&name), g_strdup(owner));
    return true;
}

static GHashTable *scope_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static bool declare_members(CNames *names, const truce_type *type, Location where, GError **error)
{
    for (int64_t i = 0; i <= type->high; i++) {
        const char *member = truce_value_text(type->members[i], NULL);
        g_autofree char *owner = g_strdup_printf("the member '%s' of '%s'", member, type->name);

        if (!declare(names->symbols, g_strjoin("_", names->prefix, type->name, member, NULL), owner,
                     where, error))
            return false;
    }
    return true;
}

static bool declare_type(CNames *names, const truce_type *type, Location where, GError **error)
{
    bool is_range = type->kind == TRUCE_INT && (type->low > INT64_MIN || type->high < INT64_MAX);
    if ((!is_range && type->kind != TRUCE_NAME) || g_ptr_array_find(names->types, type, NULL))
        return true;

    g_autofree char *owner = g_strdup_printf("the type '%s'", type->name);
    g_ptr_array_add(names->types, (void *)type);
    if (!is_range)
        return declare(names->symbols, c_names_type(names, type), owner, where, error) &&
               declare_members(names, type, where, error);
    return declare(names->symbols, g_strjoin("_", names->prefix, type->name, "MIN", NULL), owner,
                   where, error) &&
           declare(names->symbols, g_strjoin("_", names->prefix, type->name, "MAX", NULL), owner,
                   where, error);
}

static bool declare_message(CNames *names, const Message *message, GError **error)
{
    const truce_signature *signature = message->signature;
    g_autofree char *owner = g_strdup_printf("the message '%s'", signature->name);

    for (unsigned i = 0; i < signature->n_fields; i++)
        if (!declare_type(names, signature->fields[i].type, message->where, error))
            return false;
    return declare(names->symbols, g_strjoin("_", names->prefix, "send", signature->name, NULL),
                   owner, message->where, error) &&
           (!signature->n_fields ||
            declare(names->symbols, g_strjoin("_", names->prefix, signature->name, NULL), owner,
                    message->where, error));
}

/* A field must not be called like a symbol, which may be a macro, or in C++ a type that it hides.
 */
static bool declare_fields(CNames *names, const Message *message, GError **error)
{
    const truce_signature *signature = message->signature;
    g_autoptr(GHashTable) scope = scope_new();

    for (unsigned i = 0; i < signature->n_fields; i++) {
        g_autofree char *owner =
            g_strdup_printf("the field '%s' of '%s'", signature->fields[i].name, signature->name);
        char *field = c_names_field(&signature->fields[i]);
        bool is_symbol = g_hash_table_contains(names->symbols, field);

        if (!declare(is_symbol ? names->symbols : scope, field, owner, message->where, error))
            return false;
    }
    return true;
}

/* A net with no `net` line has the name of its file, which can be anything. */
static bool choose_prefix(CNames *names, GError **error)
{
    const Net *net = names->net;
    char *prefix = names->prefix =
        g_strdelimit(g_ascii_strdown(net->protocol.name, -1), "-. ", '_');

    if (!g_regex_match_simple("^[a-z][a-z0-9_]*$", prefix, 0, 0))
        return location_error(error, net->where,
                              "names in C cannot start with '%s'; name the net with a line such as "
                              "'net stock', in ASCII and starting with a letter",
                              net->protocol.name);
    if (g_str_equal(prefix, "truce") || g_str_has_prefix(prefix, "truce_"))
        return location_error(error, net->where,
                              "names in C that start with '%s' are Truce's own; rename the net",
                              prefix);
    for (size_t i = 0; i < G_N_ELEMENTS(own_symbols); i++)
        g_hash_table_insert(names->symbols, g_strjoin("_", prefix, own_symbols[i], NULL),
                            g_strdup("a part of every header"));
    return true;
}

CNames *c_names_new(const Net *net, GError **error)
{
    g_autoptr(CNames) names = g_new(CNames, 1);

    *names = (CNames){.net = net, .types = g_ptr_array_new(), .symbols = scope_new()};
    if (!choose_prefix(names, error))
        return NULL;
    for (unsigned i = 0; i < net->protocol.n_signatures; i++)
        if (!declare_message(names, &net->messages[i], error))
            return NULL;
    for (unsigned i = 0; i < net->protocol.n_signatures; i++)
        if (!declare_fields(names, &net->messages[i], error))
            return NULL;
    return g_steal_pointer(&names);
}

void c_names_free(CNames *names)
{
    g_hash_table_unref(names->symbols);
    g_ptr_array_unref(names->types);
    g_free(names->prefix);
    g_free(names);
}
