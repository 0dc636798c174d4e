#pragma once

// What all parts of the `paceline` command share: its exit statuses, its translations and its launcher.

#include "core/control/launcher.h"

#include <QCoreApplication>

namespace paceline {

constexpr int exitDone = 0;     ///< The command has succeeded, or the run was stopped on request.
constexpr int exitFailed = 1;   ///< A run, a check, a patch or a host has failed.
constexpr int exitBadInput = 2; ///< The command line or the run file is wrong.

/// The translation context of the command line's texts. Call Cli::tr().
class Cli {
    Q_DECLARE_TR_FUNCTIONS(paceline::Cli)
};

/// A launcher that starts this same program as a run's supervisor. The run counts as attended if canAskUser().
Launcher makeLauncher();

} // namespace paceline
