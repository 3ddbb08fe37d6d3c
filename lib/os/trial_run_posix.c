/* A trial run in a forked child. */
#define _DEFAULT_SOURCE
#include "lib/os/trial_run.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* The limit counts what the process has already, which only Linux tells. */
static void limit_memory(size_t more) {
    enum { FIELDS_TO_DATA = 6 };
    char line[200], *cursor = line;
    FILE *usage = fopen("/proc/self/statm", "r");
    if (!usage) return;
    const char *read = fgets(line, sizeof line, usage);
    fclose(usage);
    if (!read) return;
    rlim_t pages = 0;
    for (int field = 0; field < FIELDS_TO_DATA; field++) pages = strtoull(cursor, &cursor, 10);
    const rlim_t most = pages * (rlim_t)sysconf(_SC_PAGESIZE) + more;
    if (most > more) setrlimit(RLIMIT_DATA, &(struct rlimit){most, most});
}

/* The child must run none of the program's handlers. A crash and the time limit end it all the same. */
static pid_t start_child(TrialLimits limits) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const pid_t child = fork();
    if (child != 0) {
        pthread_sigmask(SIG_SETMASK, &before, NULL);
        return child;
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){limits.seconds, limits.seconds});
    if (limits.bytes > 0) limit_memory(limits.bytes);
    close(STDERR_FILENO);
    return 0;
}

static TrialResult wait_for(pid_t child) {
    if (child < 0) return TRIAL_NOT_STARTED;
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return status == 0 ? TRIAL_RETURNED : TRIAL_CRASHED;
}

TrialResult trial_run(void (*work)(void *context), void *context, unsigned seconds) {
    const pid_t child = start_child((TrialLimits){seconds, 0});
    if (child != 0) return wait_for(child);
    work(context);
    _exit(0);
}

TrialResult trial_run_piped(TrialStage *send, TrialStage *receive, void *context, TrialLimits limits) {
    int ends[2];
    if (pipe(ends) != 0) return TRIAL_NOT_STARTED;
    const pid_t child = start_child(limits);
    const int cause = errno, own = ends[child == 0];
    close(ends[child != 0]);
    FILE *stream = child < 0 ? NULL : fdopen(own, child == 0 ? "wb" : "rb");
    if (child == 0) {
        if (stream) send(context, stream);
        _exit(!stream || fclose(stream) != 0);
    }
    if (stream) {
        /* A signal's handler would interrupt a read, which looks like a child that died. */
        sigset_t harmless, before;
        sigemptyset(&harmless);
        sigaddset(&harmless, SIGCHLD);
        sigaddset(&harmless, SIGALRM);
        sigaddset(&harmless, SIGWINCH);
        pthread_sigmask(SIG_BLOCK, &harmless, &before);
        receive(context, stream);
        pthread_sigmask(SIG_SETMASK, &before, NULL);
        fclose(stream);
    } else {
        close(own);
    }
    const TrialResult result = wait_for(child);
    errno = child < 0 ? cause : ENOMEM;
    return stream ? result : TRIAL_NOT_STARTED;
}
