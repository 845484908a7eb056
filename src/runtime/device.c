/* Chooses the kind of device that the process uses, and launches kernels on it. */
#include "runtime/device.h"

#include "runtime/device/cpu/cpu.h"
#include "runtime/device/cuda/cuda.h"
#include "runtime/device/engine.h"
#include "runtime/environment.h"
#include "runtime/rank.h"
#include "runtime/trace.h"
#include "runtime/transfer/transfer.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#ifdef HEDDLE_HAS_VULKAN
#include "runtime/device/vulkan/vulkan.h"
#define VULKAN_OPS &vulkan_device_ops
#else
#define VULKAN_OPS NULL
#endif

typedef struct {
    const char *name;
    const HdDeviceOps *ops; /* NULL if this build lacks it */
    bool only_on_request;
} HdDeviceKind;

/* In order of preference. */
static const HdDeviceKind kinds[] = {
    {"cuda", &cuda_device_ops, false},
    {"vulkan", VULKAN_OPS, false},
    {"cpu", &cpu_device_ops, false},
    {"sim", &sim_device_ops, true},
};
enum { KIND_COUNT = sizeof kinds / sizeof *kinds };

static HdDevices devices;
static const char *_Atomic sharing_file; /* one that has `requires unified_shared_memory` */

static int count_devices(const HdDeviceKind *kind, const char **why_not)
{
    *why_not = "this heddle was built without its headers";
    return kind->ops ? kind->ops->count(why_not) : 0;
}

static void lock_environments(void)
{
    for (int i = 0; i < devices.count; i++)
        environment_lock(devices.items[i].data);
    transfer_before_fork();
}

static void unlock_environments(void)
{
    transfer_after_fork();
    for (int i = 0; i < devices.count; i++)
        environment_unlock(devices.items[i].data);
}

static void open_devices(const HdDeviceKind *kind, int count)
{
    devices.kind = kind->name;
    devices.items = runtime_allocate_lasting((size_t)count * sizeof *devices.items);
    devices.count = count;
    for (int i = 0; i < count; i++) {
        HdDevice *device = &devices.items[i];
        device->ops = kind->ops;
        device->number = i;
        device->engines[COPY_TO_DEVICE] = engine_new();
        device->engines[COPY_FROM_DEVICE] = engine_new();
        device->data = environment_new(device);
    }
    /* A child must not inherit tables that another thread is changing. The device's own handlers
     * were registered before these, so its locks are taken after ours, as everywhere else. */
    pthread_atfork(lock_environments, unlock_environments, unlock_environments);
}

static bool read_policy(void)
{
    static const char *const names[] = {"default", "mandatory", "disabled"};
    const char *value = runtime_setting("OMP_TARGET_OFFLOAD");
    char word[16], extra;
    int words = value ? sscanf(value, "%15s %c", word, &extra) : 0;
    if (words <= 0)
        return true;
    for (devices.policy = 0; devices.policy <= OFFLOAD_DISABLED; devices.policy++)
        if (words == 1 && !strcasecmp(word, names[devices.policy]))
            return true;
    snprintf(devices.error, sizeof devices.error,
             "OMP_TARGET_OFFLOAD is '%s', not default, mandatory or disabled", value);
    return false;
}

/* Data cannot follow a program to another kind of device, so this is settled before any is mapped.
 */
static bool runs_the_program(const HdDeviceKind *kind)
{
    char *refusal = kind->ops->find_refusal ? kind->ops->find_refusal() : NULL;
    if (!refusal)
        return true;
    runtime_warn(NULL, "%s\nThe program runs on the cpu device instead.", refusal);
    free(refusal);
    return false;
}

static bool can_share_memory(const HdDeviceOps *ops, int count)
{
    for (int i = 0; i < count; i++)
        if (!ops->share_memory || !ops->share_memory(&(HdDevice){.ops = ops, .number = i}))
            return false;
    return true;
}

/* If not, `why_not` is good until the next call. */
static bool meets_requirements(const HdDeviceKind *kind, int count, bool is_wanted,
                               const char **why_not)
{
    if (!sharing_file || can_share_memory(kind->ops, count))
        return true;
    static char reason[400];
    snprintf(reason, sizeof reason,
             "%.200s requires unified_shared_memory, and this %s device cannot reach all of the "
             "host's memory",
             sharing_file, kind->name);
    *why_not = reason;
    if (!is_wanted)
        runtime_warn(NULL, "%s. The program runs on another.", reason);
    return false;
}

static void choose_devices(void)
{
    devices.kind = "host";
    if (!read_policy() || devices.policy == OFFLOAD_DISABLED)
        return;
    const char *wanted = runtime_setting("HEDDLE_DEVICE");
    const char *why_not = "the kinds are cpu, cuda, vulkan and sim";
    for (const HdDeviceKind *kind = kinds; kind < kinds + KIND_COUNT; kind++) {
        if (wanted ? strcmp(wanted, kind->name) != 0 : kind->only_on_request)
            continue;
        int count = count_devices(kind, &why_not);
        if (count > 0 && meets_requirements(kind, count, wanted, &why_not) &&
            (wanted || runs_the_program(kind))) {
            open_devices(kind, count);
            return;
        }
    }
    if (wanted)
        snprintf(devices.error, sizeof devices.error, "cannot use HEDDLE_DEVICE=%.40s: %s", wanted,
                 why_not);
    else
        snprintf(devices.error, sizeof devices.error, "cannot use the cpu device: %s", why_not);
}

static void start(void)
{
    choose_devices();
    if (!devices.error[0])
        trace_open(&devices);
}

const HdDevices *devices_find(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return &devices;
}

const HdDevices *devices_get(void)
{
    if (devices_find()->error[0])
        runtime_fail(NULL, "%s", devices.error);
    return &devices;
}

int devices_for_rank(void)
{
    if (!devices_find()->count)
        return 0;
    const HdDeviceOps *ops = devices.items->ops;
    return rank_local() % (ops->count_best ? ops->count_best() : devices.count);
}

/* A library may be loaded when the devices have been chosen, but not once they hold data. */
void __heddle_require_shared_memory(const char *file)
{
    if (sharing_file)
        return;
    bool is_too_late = devices.count && !can_share_memory(devices.items->ops, devices.count);
    for (int i = 0; i < devices.count; i++)
        is_too_late |= devices.items[i].data->serial != 0;
    if (is_too_late)
        runtime_fail(
            NULL,
            "%s requires unified_shared_memory, but the program already uses the %s device "
            "without that",
            file, devices.kind);
    sharing_file = memcpy(runtime_allocate(strlen(file) + 1), file, strlen(file));
}

bool devices_share_memory(void)
{
    return sharing_file != NULL;
}

static void open_spare_cpu(void)
{
    static HdDevice cpu;
    if (!devices_find()->count || devices.items->ops == &cpu_device_ops ||
        runtime_setting("HEDDLE_DEVICE") || !cpu_device_ops.count(&(const char *){NULL}))
        return;
    cpu = (HdDevice){&cpu_device_ops, devices.count, .engines = {engine_new(), engine_new()}};
    trace_name_device("cpu", &cpu);
    devices.spare_cpu = &cpu;
}

HdDevice *devices_open_spare_cpu(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_spare_cpu);
    return devices.spare_cpu;
}

void device_launch(HdDevice *device, const HdLaunch *launch)
{
    atomic_fetch_add_explicit(&device->launches, 1, memory_order_relaxed);
    HdTraceSpan wait = trace_begin_wait(device, TRACE_KERNEL),
                work = trace_begin(device, TRACE_KERNEL);
    device->ops->launch(device, launch);
    trace_end(&work, launch->site, 0);
    trace_end(&wait, launch->site, 0);
}

void __heddle_list_devices(void)
{
    /* First, since the loader would take a simulator that is already there for the driver. */
    count_devices(&kinds[0], &(const char *){NULL});
    devices_find();
    for (const HdDeviceKind *kind = kinds; kind < kinds + KIND_COUNT; kind++) {
        const char *why_not;
        int count = count_devices(kind, &why_not);
        if (count == 0)
            printf("%-7s not found: %s\n", kind->name, why_not);
        for (int i = 0; i < count; i++) {
            char text[256];
            kind->ops->describe(&(HdDevice){.ops = kind->ops, .number = i}, text, sizeof text);
            printf("%-7s device %d: %s%s\n", kind->name, i, text,
                   strcmp(devices.kind, kind->name) ? "" : " (in use)");
        }
    }
    if (devices.error[0])
        runtime_warn(NULL, "%s", devices.error);
}
