#include "ui/shared/run_catalog.h"

namespace paceline {

using namespace std::chrono_literals;

namespace {

constexpr auto runListingInterval = 2s;

} // namespace

RunCatalog::RunCatalog() {
    nextListing_.setSingleShot(true);
    connect(&nextListing_, &QTimer::timeout, this, &RunCatalog::refresh);
    refresh();
}

void RunCatalog::refresh() {
    if (isListing_) {
        // The listing that is under way may already have passed the run that the caller has just changed.
        mustListAgain_ = true;
        return;
    }
    isListing_ = true;
    mustListAgain_ = false;
    // The first listing gets little time, so that the runs appear quickly. Later ones fill in the metrics that it
    // lacks.
    const auto timeLimit = isLoaded() ? 500ms : 100ms;
    background_.run([this, timeLimit] { return lister_.list(QDeadlineTimer(timeLimit)); },
                    [this](const std::vector<ListedRun>& runs) { onListed(runs); },
                    [this](const Message& reason) { onListingFailed(reason); });
}

void RunCatalog::onListed(const std::vector<ListedRun>& runs) {
    isListing_ = false;
    const bool listsAgainAtOnce = mustListAgain_ || !lister_.isComplete();
    nextListing_.start(listsAgainAtOnce ? 0s : runListingInterval);

    const bool hasRecovered = !failure_.isEmpty();
    failure_.clear();
    if (revision_ != lister_.revision() || hasRecovered) {
        revision_ = lister_.revision();
        runs_ = runs;
        Q_EMIT changed();
    }
}

void RunCatalog::onListingFailed(const Message& reason) {
    isListing_ = false;
    nextListing_.start(runListingInterval);
    const QString failure = wording(reason);
    if (failure != failure_) {
        failure_ = failure;
        Q_EMIT failed(failure_);
    }
}

} // namespace paceline
