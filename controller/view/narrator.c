#include "controller/view/narrator.h"

#include "controller/view/mishap.h"
#include "controller/view/phrase.h"
#include "controller/view/story.h"
#include "controller/view/warning.h"

enum { FIRST_PACE = G_USEC_PER_SEC, SLOWEST_PACE = 60 * G_USEC_PER_SEC };

static void tell(Narrator *narrator, truce_news kind, const char *words)
{
    g_autoptr(GString) safe = g_string_new(NULL);

    narrator->n_faults += kind == TRUCE_NEWS_FAULT;
    phrase_lines(safe, words);
    if (kind >= narrator->least)
        narrator->listener(narrator->data, kind, safe->str);
}

static void on_line(void *narrator, const char *line)
{
    tell(narrator, TRUCE_NEWS_LOG, line);
}

static void on_turn(void *data)
{
    Narrator *narrator = data;

    logbook_turn(narrator->logbook);
    if (!narrator->brisk)
        narrator->pace = MIN(narrator->pace + narrator->pace / 4, SLOWEST_PACE);
    alarm_set(narrator->turn, narrator->pace);
}

static void on_report(void *data, const Junction *junction, const Report *report)
{
    Narrator *narrator = data;

    if (report->kind < REPORT_FIRST_FAULT) {
        logbook_note(narrator->logbook, junction, report);
        return;
    }

    g_autoptr(GString) words = g_string_new(NULL);
    story_fault(words, junction, report);
    tell(narrator, TRUCE_NEWS_FAULT, words->str);
}

static void on_event(void *data, const Event *event)
{
    Narrator *narrator = data;
    const Instance *instance = instance_of(event->component);

    if (event->kind == EVENT_COMPLAINT && narrator->n_complaints++ >= NARRATOR_MOST_COMPLAINTS) {
        narrator->n_faults++;
        return;
    }

    g_autoptr(GString) words = g_string_new(NULL);
    if (event->kind == EVENT_OVERDUE) {
        warning_overdue(words, instance, event);
    } else if (event->kind == EVENT_FAULT) {
        mishap_fault(words, instance, event->fault);
    } else {
        g_string_printf(words, "%s complains: ", instance->name);
        phrase_text(words, event->text);
    }
    tell(narrator, event->kind == EVENT_OVERDUE ? TRUCE_NEWS_WARNING : TRUCE_NEWS_FAULT,
         words->str);
}

static void on_notice(void *data, const Notice *notice)
{
    Narrator *narrator = data;
    g_autoptr(GString) words = g_string_new(NULL);

    if (notice->kind >= NOTICE_FIRST_FAULT) {
        mishap_notice(words, narrator->graph, notice);
        tell(narrator, TRUCE_NEWS_FAULT, words->str);
    } else if (notice->kind >= NOTICE_FIRST_WARNING) {
        warning_notice(words, notice);
        tell(narrator, TRUCE_NEWS_WARNING, words->str);
    } else if (notice->kind == NOTICE_STARTED && narrator->least == TRUCE_NEWS_LOG) {
        alarm_set(narrator->turn, narrator->pace);
    }
}

Narrator *narrator_new(Run *run, truce_news least, truce_listener listener, void *data)
{
    const Graph *graph = run_graph(run);
    Narrator *narrator = g_new(Narrator, 1);

    *narrator = (Narrator){
        .graph = graph,
        .least = least,
        .listener = listener,
        .data = data,
        .logbook = logbook_new(graph, on_line, narrator),
        .turn = runtime_add_alarm(graph->runtime, on_turn, narrator),
        .pace = FIRST_PACE,
    };
    RunSink sink = {
        .event = on_event,
        .events = EVENT_BIT(EVENT_FAULT) | EVENT_BIT(EVENT_COMPLAINT) | EVENT_BIT(EVENT_OVERDUE),
        .report = on_report,
        .notice = on_notice,
        .data = narrator,
        .faults_only = least > TRUCE_NEWS_LOG,
    };
    run_add_sink(run, &sink);
    return narrator;
}

void narrator_free(Narrator *narrator)
{
    logbook_free(narrator->logbook);
    g_free(narrator);
}
