#include "ui/shared/overlay_charts.h"

#include "core/support/wording.h"

#include <QVBoxLayout>

namespace paceline {

OverlayCharts::OverlayCharts(const Theme& theme) : notice_(new Banner("overlayNotice")), charts_(new ChartRow(theme)) {
    setObjectName("overlay");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(notice_);
    column->addWidget(charts_, 1);
}

void OverlayCharts::setRuns(const std::vector<RunDirectory>& runs) {
    // Those that go live until the charts have let go of them.
    const std::vector<std::shared_ptr<RunSession>> before = std::exchange(sessions_, {});
    asked_ = runs.size();
    for (const RunDirectory& run : std::span(runs).first(std::min<size_t>(runs.size(), mostLines))) {
        const auto known = std::ranges::find_if(before, [&](const auto& session) {
            return session->data().directory().path() == run.path() && session->data().directory().id() == run.id();
        });
        sessions_.push_back(known != before.end() ? *known : std::make_shared<RunSession>(run));
        connect(sessions_.back().get(), &RunSession::changed, this, &OverlayCharts::refresh, Qt::UniqueConnection);
    }
    refresh();
}

void OverlayCharts::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void OverlayCharts::refresh() {
    std::vector<const RunData*> runs;
    runs.reserve(sessions_.size());
    QString notice = asked_ > sessions_.size()
                         ? tr("The charts show the first %1 of the %2 runs.").arg(sessions_.size()).arg(asked_)
                         : QString();
    for (const std::shared_ptr<RunSession>& session : sessions_) {
        runs.push_back(&session->data());
        if (const std::optional<Message>& error = session->error()) {
            notice = wording(*error);
        }
    }
    notice_->say(notice, "warning");
    charts_->display(runs);
}

} // namespace paceline
