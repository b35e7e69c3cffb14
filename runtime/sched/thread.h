/* Starts a thread of the runtime's own. It is a POSIX thread, as are the locks that it takes, since
 * ThreadSanitizer cannot see GLib's. */
#pragma once

#include <glib.h>
#include <pthread.h>
#include <signal.h>

/* Signals from outside are left to the home thread. */
static inline pthread_t thread_start(const char *name, void *(*run)(void *data), void *data)
{
    static const int crashes[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV};
    sigset_t blocked;
    sigset_t former;
    pthread_t thread = 0;

    sigfillset(&blocked);
    for (unsigned i = 0; i < G_N_ELEMENTS(crashes); i++)
        sigdelset(&blocked, crashes[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &former);
    int failure = pthread_create(&thread, NULL, run, data);
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    if (failure)
        g_error("cannot start a thread: %s", g_strerror(failure));
    pthread_setname_np(thread, name);
    return thread;
}
