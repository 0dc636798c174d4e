#include "ui/runs/run_catalog.h"

namespace paceline {

RunCatalog::RunCatalog() {
    connect(&next_, &QTimer::timeout, this, &RunCatalog::refresh);
    next_.start(std::chrono::seconds(2));
    refresh();
}

void RunCatalog::refresh() {
    if (std::exchange(reading_, true)) {
        return;
    }
    background_.run([this] { return lister_.list(); },
                    [this](const std::vector<ListedRun>& runs) {
                        reading_ = false;
                        runs_ = runs;
                        Q_EMIT changed();
                    },
                    [this](const Message& reason) {
                        reading_ = false;
                        Q_EMIT failed(wording(reason));
                    });
}

} // namespace paceline
