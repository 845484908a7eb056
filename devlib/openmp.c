/* OpenMP's routines, as device code sees them. */
#include "ops.h"

#include <heddle/devlib_abi.h>

int op_team_id(void) HD_OP("team.id");
int op_team_count(void) HD_OP("team.count");
int op_thread_id(void) HD_OP("thread.id");
int op_thread_count(void) HD_OP("thread.count");
int op_thread_limit(void) HD_OP("thread.limit");
int op_parallel_level(void) HD_OP("parallel.level");
int op_device_number(void) HD_OP("device.number");
double op_seconds(void) HD_OP("seconds");

#define QUERY(name, value) \
    int name(void) \
    { \
        return value; \
    }

QUERY(omp_is_initial_device, 0)
QUERY(omp_get_device_num, op_device_number())
QUERY(omp_get_team_num, op_team_id())
QUERY(omp_get_num_teams, op_team_count())
QUERY(omp_get_thread_num, op_thread_id())
QUERY(omp_get_num_threads, op_thread_count())
QUERY(omp_get_thread_limit, op_thread_limit())
QUERY(omp_get_level, op_parallel_level())

/* A device chooses the size of each team of threads, and a nested one has a single thread. */
QUERY(omp_get_max_threads, op_parallel_level() ? 1 : op_thread_limit())
QUERY(omp_get_dynamic, 1)
QUERY(omp_get_nested, 0)
QUERY(omp_get_max_active_levels, 1)
QUERY(omp_get_supported_active_levels, 1)
QUERY(omp_in_parallel, op_thread_count() > 1 || op_parallel_level() > 1)
QUERY(omp_get_cancellation, 0)

QUERY(omp_get_active_level, omp_in_parallel())
QUERY(omp_get_num_procs, op_thread_limit())
QUERY(omp_get_max_task_priority, 0)
QUERY(omp_get_proc_bind, 0)
QUERY(omp_get_num_places, 0)
QUERY(omp_get_place_num, -1)

HdTeamSettings __heddle_team_settings;
#pragma omp declare target(__heddle_team_settings)

QUERY(omp_get_max_teams, __heddle_team_settings.teams)
QUERY(omp_get_teams_thread_limit, __heddle_team_settings.threads)

/* OpenMP lets an implementation that lacks the choice ignore these. */
#define IGNORED(name) \
    void name(int value) \
    { \
        (void)value; \
    }

IGNORED(omp_set_dynamic)
IGNORED(omp_set_nested)

double omp_get_wtime(void)
{
    return op_seconds();
}

/* A lock is the first int of an omp_lock_t, and is 1 while it is held. */

void omp_init_lock(int *lock)
{
    *lock = 0;
}

void omp_init_lock_with_hint(int *lock, unsigned hint)
{
    (void)hint;
    omp_init_lock(lock);
}

void omp_destroy_lock(int *lock)
{
    (void)lock;
}

int omp_test_lock(int *lock)
{
    return !__atomic_exchange_n(lock, 1, __ATOMIC_SEQ_CST);
}

void omp_set_lock(int *lock)
{
    while (!omp_test_lock(lock))
        continue;
}

void omp_unset_lock(int *lock)
{
    __atomic_store_n(lock, 0, __ATOMIC_SEQ_CST);
}
