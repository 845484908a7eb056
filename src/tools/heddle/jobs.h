/* Child processes and temporary files, none of which outlives the command, even after a signal.
 *
 * A signal handler needs them, so this is the command's only global state. */
#pragma once

#include "compile/compile.h"

#include <stdbool.h>
#include <sys/stat.h>
#include <sys/types.h>

typedef struct {
    const char *const *argv;          /* NULL-terminated */
    const char *input, *output, *log; /* files for the three standard streams, or NULL */
    const char *product;              /* removed if the job changes it and fails; or NULL */
    HdPhaseTime *time;                /* receives the processor time that it took; or NULL */
    bool is_users;       /* keeps the terminal and the environment, and may handle signals */
    bool is_provisional; /* the product is removed even after success, unless it is settled */
    struct stat old_product;
    pid_t pid;  /* 0 once it has ended */
    int status; /* as from waitpid */
} HdJob;

/* Makes the temporary folder. False after saying why not. */
bool jobs_begin(HdArena *arena);
/* Stops what still runs and removes the folder. */
void jobs_end(void);

/* A new path in that folder, which ends in `name`. */
const char *jobs_temporary(HdArena *arena, const char *name);
bool jobs_is_temporary(const char *path);

/* Removes this file too if the command ends before it is settled. */
void jobs_guard_output(const char *path);
void jobs_settle_output(bool keeps_it);

/* For the jobs that follow, but for the user's program. `setting` is NAME=VALUE. */
void jobs_set_variable(HdArena *arena, const char *setting);
/* Cleans up and replaces this process. Returns only on failure, with errno set. */
void jobs_become(const char *const *argv);

/* Waits first if every processor is busy. The job must stay where it is until it has ended. */
void job_start(HdJob *job);
/* Returns whether it succeeded. */
bool job_wait(HdJob *job);
