/* What the device library and the runtime agree on, for all devices. Programs do not use it
 * directly. It is versioned together with abi.h. */
#pragma once

/* OMP_NUM_TEAMS and OMP_TEAMS_THREAD_LIMIT, or 0. A module that reads them has a variable of this
 * name. */
typedef struct {
    int teams, threads;
} HdTeamSettings;

#define HD_TEAM_SETTINGS "__heddle_team_settings"
