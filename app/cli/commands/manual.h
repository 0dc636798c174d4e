#pragma once

// The parts of the man pages in packaging/man that follow the code. They are roff, and English.

#include "app/cli/common/outline.h"

namespace paceline {

QString commandsManual(const QList<CommandOutline>& commands);
QString settingsManual();

} // namespace paceline
