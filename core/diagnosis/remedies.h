#pragma once

// The remedies that several rules propose.
//
// A remedy that changes a setting is a message in which %1 stands for the setting's key and %2 for its new value. The
// arguments that the caller has already given the message become %3, %4 and so on.

#include "core/diagnosis/diagnosis.h"
#include "core/diagnosis/rank_timing.h"

namespace paceline {

/// Sets the diagnosis's `remedy`, `setting` and `value`. Without a value, the user has to choose one.
void proposeSetting(Diagnosis& diagnosis, Message remedy, const QString& setting, const QString& value = {});

/// Proposes another `ddp.policy`. If the run file chooses its policy with `ddp.mode`, that is proposed instead.
void proposePolicy(Diagnosis& diagnosis, Message remedy, const RunData& data, PolicyKind policy);

/// Proposes a `training.lr` of `factor` times the learning rate of the step that follows the diagnosis's step. The
/// diagnosis must already have its place, and the run must not be a script's.
void proposeLowerLearningRate(Diagnosis& diagnosis, Message remedy, const RunData& data, double factor);

/// Chooses the remedy for a rank whose data comes too slowly, by the kind of workload and the cores of the rank's host.
void proposeFasterLoading(Diagnosis& diagnosis, const RunData& data, const RankTiming& rank);

} // namespace paceline
