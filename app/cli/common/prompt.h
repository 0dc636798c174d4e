#pragma once

#include "core/hosts/access.h"
#include "core/runs/state/run_state.h"

namespace paceline {

/// Whether there is a terminal, or a program in SSH_ASKPASS, to put a login's questions to.
bool canAsk();

/// As ssh asks: a secret isn't echoed. Ctrl-C, or the end of the input, declines.
std::optional<QString> askUser(const Question& question);

/// Puts the question that the run's supervisor has, if any and if it is new, and sends the answer.
void answerFor(const RunDirectory& run, const RunState& state);
/// Stays until a run that has just been launched is logged in, since nobody could answer afterwards.
void answerLogins(const RunDirectory& run);
/// For where it cannot be put.
QString waitingText(const RunDirectory& run, const RunState& state);

} // namespace paceline
