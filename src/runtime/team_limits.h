/* OMP_NUM_TEAMS and OMP_TEAMS_THREAD_LIMIT, as they hold on a device. */
#pragma once

#include "runtime/device.h"

/* Those that bind the site's kernel. Device code can then read the settings too. */
HdTeamLimits team_limits_apply(HdDevice *device, const HdSite *site);
