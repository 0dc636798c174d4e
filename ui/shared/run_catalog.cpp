#include "ui/shared/run_catalog.h"

namespace paceline {

using namespace std::chrono_literals;

RunCatalog::RunCatalog() {
    next_.setSingleShot(true);
    connect(&next_, &QTimer::timeout, this, &RunCatalog::refresh);
    refresh();
}

void RunCatalog::refresh() {
    // A listing that is under way may have passed what the caller has just changed.
    again_ = std::exchange(reading_, true);
    if (again_) {
        return;
    }
    const auto done = [this](const std::vector<ListedRun>& runs) {
        reading_ = false;
        const bool recovered = !std::exchange(failure_, {}).isEmpty();
        next_.start(again_ || !lister_.isComplete() ? 0s : 2s);
        if (std::exchange(revision_, lister_.revision()) != lister_.revision() || recovered) {
            runs_ = runs;
            Q_EMIT changed();
        }
    };
    background_.run([this] { return lister_.list(QDeadlineTimer(revision_ ? 500ms : 100ms)); }, done,
                    [this](const Message& reason) {
                        reading_ = false;
                        next_.start(2s);
                        if (std::exchange(failure_, wording(reason)) != wording(reason)) {
                            Q_EMIT failed(failure_);
                        }
                    });
}

} // namespace paceline
