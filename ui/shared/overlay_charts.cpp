#include "ui/shared/overlay_charts.h"

#include "core/support/wording.h"

#include <QVBoxLayout>

#include <span>

namespace paceline {

OverlayCharts::OverlayCharts(const Theme& theme) : notice_(new Banner("overlayNotice")), charts_(new ChartRow(theme)) {
    setObjectName("overlay");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(notice_);
    column->addWidget(charts_, 1);
}

void OverlayCharts::setRuns(const std::vector<RunDirectory>& runs) {
    // The charts point into the old sessions' data, so those sessions must stay alive until refresh() has replaced it.
    const std::vector<std::shared_ptr<RunSession>> oldSessions = std::exchange(sessions_, {});
    requestedRunCount_ = runs.size();
    const size_t shownCount = std::min<size_t>(runs.size(), maxChartLines);
    for (const RunDirectory& run : std::span(runs).first(shownCount)) {
        const auto oldSession = std::ranges::find_if(oldSessions, [&](const auto& session) {
            const RunDirectory& directory = session->data().directory();
            return directory.path() == run.path() && directory.id() == run.id();
        });
        sessions_.push_back(oldSession != oldSessions.end() ? *oldSession : std::make_shared<RunSession>(run));
        connect(sessions_.back().get(), &RunSession::changed, this, &OverlayCharts::refresh, Qt::UniqueConnection);
    }
    refresh();
}

void OverlayCharts::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void OverlayCharts::refresh() {
    QString notice;
    if (requestedRunCount_ > sessions_.size()) {
        notice = tr("The charts show the first %1 of the %2 runs.").arg(sessions_.size()).arg(requestedRunCount_);
    }
    std::vector<const RunData*> runs;
    runs.reserve(sessions_.size());
    for (const std::shared_ptr<RunSession>& session : sessions_) {
        runs.push_back(&session->data());
        if (const std::optional<Message>& error = session->error()) {
            notice = wording(*error);
        }
    }
    notice_->showMessage(notice, "warning");
    charts_->display(runs);
}

} // namespace paceline
