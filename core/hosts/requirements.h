#pragma once

// The Python packages that a workload needs.

#include "core/contract/settings.h"

namespace paceline {

/// What each host of a run must have: the packages of the bundled workload, if the run uses that, and the user's.
QStringList requirementsOf(const Settings& settings);

/// What a preview of a fine-tune's records needs. None of these packages brings PyTorch with it.
QStringList previewRequirementsOf(const Settings& settings);

/// What it takes to download a model from the hub.
QStringList downloadRequirements();

} // namespace paceline
