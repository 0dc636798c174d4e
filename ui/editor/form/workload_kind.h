#pragma once

// Decides which kind of workload a run file's text describes, and therefore which settings the forms offer.

#include "core/runfile/fields/field.h"
#include "core/runfile/validation/run_config.h"

namespace paceline {

inline constexpr std::array allWorkloadKinds = {WorkloadKind::Model, WorkloadKind::Python, WorkloadKind::Script,
                                                WorkloadKind::FineTune};

/// The key whose presence in a run file selects this kind of workload.
QString workloadSelectorKey(WorkloadKind kind);

/// The kind of workload that the text selects. Unlike Settings::workloadKind(), it is right even while that workload's
/// settings are invalid, so the forms don't switch to another kind in the middle of an edit.
WorkloadKind workloadKindInText(const RunConfig& config);

/// Whether a run file with this kind of workload has a use for the setting.
bool belongsToWorkload(const Field& field, WorkloadKind kind);

/// Whether the forms show a setting even if the file doesn't set it. They do if it would have an effect.
bool isOffered(const Field& field, const RunConfig& config);

/// The value that a setting has if the file doesn't set it. A fine-tune overrides some of the field table's defaults.
/// It is undefined where the table has none.
QJsonValue defaultOf(const Field& field, const RunConfig& config);

} // namespace paceline
