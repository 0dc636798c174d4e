#pragma once

// The validation rules of the `workload` section.

#include "core/runfile/validation/rule_context.h"

namespace paceline {

/// Checks that there is exactly one workload and that its files exist, and fills in its module folders. A setting that
/// doesn't apply to this kind of workload gets a warning, and is reset to its default.
void checkWorkload(RuleContext& rules);

/// The sections and keys that don't apply to a script, because it has its own training loop.
QStringList settingsDecidedByScript();

} // namespace paceline
