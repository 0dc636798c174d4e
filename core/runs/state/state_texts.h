#pragma once

// The words in which the window, the command line and reports describe a run's state. The functions that return a
// QString give it in the user's language.

#include "core/contract/rank_events.h"
#include "core/contract/supervisor_events.h"
#include "core/recording/records.h"

namespace paceline {

QString stateText(RunStage stage);
/// Translates "stopping", or a word from RunState::rankStateName(). An unknown word is returned as it is.
QString stateText(const QString& state);

/// What the divergence guard's verdict means for the local steps.
QString verdictText(Verdict verdict);

/// The name of a kind of span, to be used as the argument of another message.
Message spanKindName(SpanKind kind);
QString spanKindText(SpanKind kind);

/// Describes one stage of a pipeline: "Stage 0: layers 'conv' to 'pool', on rank 1".
Message pipelineStageText(int number, const PlannedStage& stage);

/// Either NCCL or Gloo.
QString backendText(Backend backend);

} // namespace paceline
