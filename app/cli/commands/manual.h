#pragma once

// Generates the parts of the man pages that list the commands and the settings, so that they can't go out of date.
//
// The build gets them from the hidden command `paceline manual`, and puts them into the templates in packaging/man.
// They are written in roff, and always in English.

#include "app/cli/common/command_outline.h"

namespace paceline {

/// The section COMMANDS of paceline(1): each command's synopsis, description and arguments.
QString commandsManual(const QList<CommandOutline>& commands);

/// The settings and the layer types of paceline-run-file(5), from the field table.
QString settingsManual();

} // namespace paceline
