/* Runs the host compiler without a shell, and cleans up after it.
 *
 * Each job leads a process group, so that one signal stops the programs that it started too. Its
 * TMPDIR is our own folder, so that what they leave behind goes with that. */
#include "tools/heddle/jobs.h"

#include "support/vec.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_RUNNING = 16, NOT_STARTED = W_EXITCODE(127, 0) };

static struct {
    char folder[PATH_MAX];
    const char *volatile guarded_output;
    HdJob *volatile running[MAX_RUNNING];
    int limit;
    unsigned temporaries;
    VEC(char *) environment; /* TMPDIR, then the inherited variables, then NULL */
} jobs;

/* ---- Cleaning up, with only what a signal handler may call ---- */

static void remove_regular_file(const char *path)
{
    struct stat status;
    if (path && lstat(path, &status) == 0 && S_ISREG(status.st_mode))
        unlink(path);
}

/* An older output stays if the job never got to it, as with gcc. */
static void remove_product(const HdJob *job)
{
    struct stat now;
    const struct stat *old = &job->old_product;
    if (job->product && lstat(job->product, &now) == 0 &&
        (now.st_ino != old->st_ino || now.st_size != old->st_size ||
         now.st_ctim.tv_sec != old->st_ctim.tv_sec || now.st_ctim.tv_nsec != old->st_ctim.tv_nsec))
        remove_regular_file(job->product);
}

static void remove_tree(int parent, const char *name)
{
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0)
        return;
    _Alignas(struct dirent64) char entries[2048];
    for (ssize_t size; (size = getdents64(folder, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < size; at += ((struct dirent64 *)(entries + at))->d_reclen) {
            const char *entry = entries + at + offsetof(struct dirent64, d_name);
            if (strcmp(entry, ".") != 0 && strcmp(entry, "..") != 0 && unlinkat(folder, entry, 0))
                remove_tree(folder, entry);
        }
    }
    close(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void jobs_end(void)
{
    for (int i = 0; i < MAX_RUNNING; i++) {
        HdJob *job = jobs.running[i];
        if (!job || job->is_users)
            continue;
        kill(-job->pid, SIGTERM);
        while (waitpid(-job->pid, NULL, 0) > 0)
            continue;
        remove_product(job);
        jobs.running[i] = NULL;
    }
    jobs_settle_output(false);
    if (jobs.folder[0])
        remove_tree(AT_FDCWD, jobs.folder);
    jobs.folder[0] = '\0';
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    HdJob *job = jobs.running[0];
    if (job && job->is_users) {
        /* The user's program decides what it means. The terminal has told it already. */
        if (info->si_code != SI_KERNEL)
            kill(job->pid, number);
        return;
    }
    jobs_end();
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_signals(void)
{
    static const int numbers[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE, SIGXCPU,
                                  SIGXFSZ, SIGABRT, SIGSEGV, SIGBUS,  SIGFPE,  SIGILL};
    static char handler_stack[1 << 16];
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);

    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK}, old;
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(numbers[i], &action, NULL);
    signal(SIGCHLD, SIG_DFL); /* an inherited SIG_IGN would lose the jobs' statuses */
}

/* ---- Temporary files ---- */

static void make_environment(HdArena *arena)
{
    VEC_PUSH(arena, &jobs.environment, arena_printf(arena, "TMPDIR=%s", jobs.folder));
    for (char **variable = environ; *variable; variable++)
        if (strncmp(*variable, "TMPDIR=", 7) != 0)
            VEC_PUSH(arena, &jobs.environment, *variable);
    VEC_PUSH(arena, &jobs.environment, NULL);
}

void jobs_set_variable(HdArena *arena, const char *setting)
{
    jobs.environment.items[jobs.environment.count - 1] = arena_strdup(arena, setting);
    VEC_PUSH(arena, &jobs.environment, NULL);
}

static int processor_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) ? MAX_RUNNING : CPU_COUNT(&allowed);
}

bool jobs_begin(HdArena *arena)
{
    catch_signals();
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* to wait for all of a stopped job's processes */
    /* One job more than processors, so that the three of a small program all run at once. */
    jobs.limit = processor_count() < MAX_RUNNING ? processor_count() + 1 : MAX_RUNNING;

    const char *parent = getenv("TMPDIR");
    if (!parent || access(parent, W_OK | X_OK) != 0)
        parent = "/tmp";
    snprintf(jobs.folder, sizeof jobs.folder, "%s/heddle-XXXXXX", parent);
    if (!mkdtemp(jobs.folder)) {
        fprintf(stderr, "heddle: error: cannot make a folder in %s: %s\n", parent, strerror(errno));
        jobs.folder[0] = '\0';
        return false;
    }
    make_environment(arena);
    return true;
}

const char *jobs_temporary(HdArena *arena, const char *name)
{
    size_t length = strlen(name), longest = NAME_MAX / 2;
    return arena_printf(arena, "%s/%u-%s", jobs.folder, jobs.temporaries++,
                        name + (length > longest ? length - longest : 0));
}

bool jobs_is_temporary(const char *path)
{
    return text_starts_with(path, jobs.folder);
}

void jobs_guard_output(const char *path)
{
    jobs.guarded_output = path;
}

void jobs_settle_output(bool keeps_it)
{
    if (!keeps_it)
        remove_regular_file(jobs.guarded_output);
    jobs.guarded_output = NULL;
}

/* ---- Processes ---- */

void jobs_become(const char *const *argv)
{
    jobs_end();
    for (char **variable = jobs.environment.items + 1; *variable; variable++)
        putenv(*variable);
    execvp(argv[0], (char *const *)argv);
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

static void reap_one(void)
{
    int status = NOT_STARTED;
    struct rusage usage = {0};
    pid_t pid = wait4(-1, &status, 0, &usage);
    if (pid < 0 && errno == EINTR)
        return;
    for (int i = 0; i < MAX_RUNNING; i++) {
        HdJob *job = jobs.running[i];
        if (!job || (pid > 0 && job->pid != pid))
            continue;
        if (status != 0)
            remove_product(job);
        else if (job->is_provisional)
            jobs_guard_output(job->product);
        jobs.running[i] = NULL;
        job->pid = 0;
        job->status = status;
        if (job->time) {
            job->time->seconds += seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
            job->time->runs++;
        }
        if (WIFSIGNALED(status) && !job->is_users)
            fprintf(stderr, "heddle: error: '%s' was stopped: %s\n", job->argv[0],
                    strsignal(WTERMSIG(status)));
    }
}

static int free_slot(void)
{
    for (;; reap_one())
        for (int i = 0; i < jobs.limit; i++)
            if (!jobs.running[i])
                return i;
}

static int spawn(HdJob *job, const sigset_t *mask)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    if (job->input)
        posix_spawn_file_actions_addopen(&files, STDIN_FILENO, job->input, O_RDONLY, 0);
    if (job->output)
        posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, job->output, O_WRONLY | O_CREAT,
                                         0600);
    if (job->log)
        posix_spawn_file_actions_addopen(&files, STDERR_FILENO, job->log, O_WRONLY | O_CREAT, 0600);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGMASK | (job->is_users ? 0 : POSIX_SPAWN_SETPGROUP));
    int error = posix_spawnp(&job->pid, job->argv[0], &files, &attributes, (char *const *)job->argv,
                             job->is_users ? environ : jobs.environment.items);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

void job_start(HdJob *job)
{
    int slot = free_slot();
    if (job->product)
        lstat(job->product, &job->old_product);
    sigset_t all, mask;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &mask);
    int error = spawn(job, &mask);
    if (!error)
        jobs.running[slot] = job;
    sigprocmask(SIG_SETMASK, &mask, NULL);
    if (error) {
        fprintf(stderr, "heddle: error: cannot run '%s': %s\n", job->argv[0], strerror(error));
        job->pid = 0;
        job->status = NOT_STARTED;
    }
}

bool job_wait(HdJob *job)
{
    while (job->pid)
        reap_one();
    return job->status == 0;
}
