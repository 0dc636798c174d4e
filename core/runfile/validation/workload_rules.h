#pragma once

#include "core/runfile/validation/rule_context.h"

namespace paceline {

/// Checks `workload`, completes its paths, and warns of settings that its kind has no use for.
void checkWorkload(const RuleContext& rules);

/// The groups of settings that a script decides for itself.
QStringList decidedByScript();

} // namespace paceline
