/* Reads what the launchers of parallel jobs tell their processes. */
#include "runtime/rank.h"

#include "runtime/base.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The names of a launcher's variables. Without `local_size`, it is worked out in Slurm's way. */
typedef struct {
    const char *local_rank, *local_size, *world_rank;
} HdLauncher;

/* Slurm is last, since an mpirun within its allocation passes on the batch script's values. */
static const HdLauncher launchers[] = {
    {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE", "OMPI_COMM_WORLD_RANK"},
    {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE", "MV2_COMM_WORLD_RANK"},
    {"MPI_LOCALRANKID", "MPI_LOCALNRANKS", "PMI_RANK"}, /* Hydra: MPICH and Intel MPI */
    {"SLURM_LOCALID", NULL, "SLURM_PROCID"},
};

static struct {
    const HdLauncher *launcher; /* NULL outside a job */
    int local, local_size, world;
} rank;

/* Negative unless it is set to a whole number. */
static int read_number(const char *name)
{
    const char *text = runtime_setting(name);
    char *end;
    long number = text ? strtol(text, &end, 10) : -1;
    return number >= 0 && number <= INT_MAX && !*end ? (int)number : -1;
}

/* The list is as in "4(x2),3". Only a step has it: a batch script is one process, whatever the
 * job's size. */
static int read_slurm_local_size(void)
{
    const char *list = runtime_setting("SLURM_STEP_TASKS_PER_NODE");
    for (long node = read_number("SLURM_NODEID"); list && node >= 0;) {
        char *end;
        long tasks = strtol(list, &end, 10);
        long nodes = strncmp(end, "(x", 2) ? 1 : strtol(end + 2, NULL, 10);
        if (node < nodes)
            return tasks > 0 && tasks <= INT_MAX ? (int)tasks : -1;
        node -= nodes > 0 ? nodes : 0;
        list = strchr(end, ',');
        list = list ? list + 1 : NULL;
    }
    return -1;
}

static void read_environment(void)
{
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++) {
        const HdLauncher *launcher = &launchers[i];
        int local = read_number(launcher->local_rank), world = read_number(launcher->world_rank);
        if (local < 0)
            continue;
        rank.launcher = launcher;
        rank.local = local;
        rank.world = world < 0 ? local : world;
        rank.local_size =
            launcher->local_size ? read_number(launcher->local_size) : read_slurm_local_size();
        return;
    }
}

static void find_rank(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_environment);
}

int rank_local(void)
{
    find_rank();
    return rank.local;
}

/* ---- Shares of the machine ---- */

size_t rank_share_of_memory(void)
{
    find_rank();
    size_t total = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    return rank.local_size > 1 ? total / (size_t)rank.local_size : total;
}

/* Whether an entry of /proc/PROCESS/FILE starts with `key`. The number after that goes to `value`.
 */
static bool find_entry(pid_t process, const char *file, int separator, const char *key, long *value)
{
    char path[64], *entry = NULL;
    snprintf(path, sizeof path, "/proc/%d/%s", process, file);
    FILE *entries = fopen(path, "re");
    if (!entries)
        return false;
    bool is_found = false;
    for (size_t room = 0; !is_found && getdelim(&entry, &room, separator, entries) > 0;)
        is_found = !strncmp(entry, key, strlen(key));
    if (is_found)
        *value = strtol(entry + strlen(key), NULL, 10);
    free(entry);
    fclose(entries);
    return is_found;
}

/* Scripts and tools may stand between it and the program. They have the rank's own number, and its
 * binding. */
static pid_t find_launcher(void)
{
    char key[64];
    snprintf(key, sizeof key, "%s=", rank.launcher->local_rank);
    long process = getppid(), its_rank;
    while (find_entry((pid_t)process, "environ", '\0', key, &its_rank) && its_rank == rank.local &&
           find_entry((pid_t)process, "status", '\n', "PPid:", &process))
        continue;
    return (pid_t)process;
}

/* A rank's own mask does not say how many others have it too: Open MPI binds several to a socket.
 * The launcher's mask is what they all divide. */
int rank_share_of_processors(void)
{
    find_rank();
    if (rank.local_size < 2)
        return INT_MAX;
    pid_t launcher = find_launcher();
    cpu_set_t places;
    long total = launcher > 0 && sched_getaffinity(launcher, sizeof places, &places) == 0
                     ? CPU_COUNT(&places)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    return total > rank.local_size ? (int)(total / rank.local_size) : 1;
}

/* ---- Files ---- */

char *rank_own_path(const char *path)
{
    find_rank();
    size_t room = strlen(path) + sizeof ".2147483647";
    char *own = runtime_allocate(room);
    struct stat status;
    bool is_stream =
        !strncmp(path, "/dev/std", 8) || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
    if (!rank.world || is_stream) {
        snprintf(own, room, "%s", path);
        return own;
    }
    const char *name = basename(path), *suffix = strrchr(name, '.');
    if (!suffix || suffix == name)
        suffix = name + strlen(name);
    snprintf(own, room, "%.*s.%d%s", (int)(suffix - path), path, rank.world, suffix);
    return own;
}
