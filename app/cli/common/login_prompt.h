#pragma once

// Puts the questions of SSH logins to the user: passwords, passphrases, and whether to trust a new host key.
//
// A run's supervisor is detached, and has no terminal. It journals each question, and a command that is watching the
// run asks the user and sends the answer through the control socket.

#include "core/hosts/access.h"
#include "core/runs/state/run_state.h"

namespace paceline {

/// Whether there is a terminal, or a program in SSH_ASKPASS, to put a question to.
bool canAskUser();

/// Asks as `ssh` would, without echoing a secret. The result is empty if the user declines, presses Ctrl-C or ends the
/// input, or if there is no way to ask.
std::optional<QString> askUser(const Question& question);

/// If the run's supervisor has a question that this process hasn't seen yet, this asks the user and sends the answer.
/// If there is no way to ask, it prints waitingForAnswerText().
void answerOpenQuestion(const RunDirectory& run, const RunState& state);

/// Answers a newly launched run's questions until it has logged in to all hosts. A command calls it before it leaves
/// the run alone, since nobody would be there to answer afterwards.
void answerUntilLoggedIn(const RunDirectory& run);

/// Tells the user how to answer a question that this command can't ask.
QString waitingForAnswerText(const RunDirectory& run, const QuestionEvent& question);

} // namespace paceline
