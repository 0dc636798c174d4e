#include "app/cli/common/cli.h"

#include "app/cli/common/login_prompt.h"

namespace paceline {

Launcher makeLauncher() {
    return Launcher(QCoreApplication::applicationFilePath(), /*attended=*/canAskUser());
}

} // namespace paceline
