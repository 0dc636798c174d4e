#include "ui/monitor/run_tabs.h"

#include "ui/widgets/parts.h"

namespace paceline {

RunTabs::RunTabs(const Theme& theme, RunActions& actions) : theme_(theme), actions_(actions) {
    setObjectName("runTabs");
    setAccessibleName(tr("Open runs"));
    setProperty("role", "slim");
    setExpanding(false);
    setElideMode(Qt::ElideMiddle);
    setUsesScrollButtons(false);
    connect(this, &QTabBar::currentChanged, this, &RunTabs::switched);
}

void RunTabs::open(const RunDirectory& run) {
    for (int tab = 0; tab < count(); ++tab) {
        const RunDirectory& tabRun = runs_[static_cast<size_t>(tab)]->directory();
        if (tabRun.path() == run.path() && tabRun.id() == run.id()) {
            setCurrentIndex(tab);
            return;
        }
    }

    close(run.path()); // A deleted run that had the same path may still be open.
    if (runs_.size() == maxOpenRuns) {
        close(runs_.front()->directory().path());
    }
    runs_.push_back(std::make_unique<OpenRun>(run, actions_, window()));
    Q_EMIT opened(*runs_.back());
    addTabFor(run);
    updateGeometry(); // A hidden QTabBar doesn't notify its layout of new tabs.
    Q_EMIT switched();
}

void RunTabs::addTabFor(const RunDirectory& run) {
    QPushButton* closeButton =
        makeIconButton(theme_.icon("remove"), tr("Close this run's tab. The run goes on."), "closeRun");
    closeButton->setIconSize({12, 12});
    connect(closeButton, &QPushButton::clicked, this, [this, path = run.path()] { close(path); }, Qt::QueuedConnection);

    const QSignalBlocker blocker(this);
    const int tab = addTab(escapeButtonText(run.folderName()));
    setTabToolTip(tab, plainToolTip(run.path()));
    setTabButton(tab, RightSide, closeButton);
    setCurrentIndex(tab);
}

void RunTabs::close(const QString& path) {
    const auto found = std::ranges::find(runs_, path, [](const auto& run) { return run->directory().path(); });
    if (found == runs_.end()) {
        return;
    }
    const std::unique_ptr<OpenRun> keptAliveForSignal = std::move(*found);
    {
        const QSignalBlocker blocker(this);
        removeTab(static_cast<int>(found - runs_.begin()));
    }
    runs_.erase(found);
    Q_EMIT switched();
}

OpenRun* RunTabs::current() const {
    return currentIndex() < 0 ? nullptr : runs_[static_cast<size_t>(currentIndex())].get();
}

std::vector<const RunData*> RunTabs::dataOfAllRuns() const {
    std::vector<const RunData*> data;
    data.reserve(runs_.size());
    for (const std::unique_ptr<OpenRun>& run : runs_) {
        data.push_back(&run->data());
    }
    return data;
}

} // namespace paceline
