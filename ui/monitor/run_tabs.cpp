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
        // A new run may have taken the place of one that was deleted.
        if (const RunDirectory& known = runs_[static_cast<size_t>(tab)]->directory();
            known.path() == run.path() && known.id() == run.id()) {
            setCurrentIndex(tab);
            return;
        }
    }
    close(run.path());
    if (runs_.size() == mostOpen) {
        close(runs_.front()->directory().path());
    }
    Q_EMIT opened(*runs_.emplace_back(std::make_unique<OpenRun>(run, actions_, window())));
    QPushButton* button =
        makeIconButton(theme_.icon("remove"), tr("Close this run's tab. The run goes on."), "closeRun");
    button->setIconSize({12, 12});
    connect(button, &QPushButton::clicked, this, [this, path = run.path()] { close(path); }, Qt::QueuedConnection);
    {
        const QSignalBlocker quiet(this);
        const int tab = addTab(buttonText(run.label()));
        setTabToolTip(tab, plainTip(run.path()));
        setTabButton(tab, RightSide, button);
        setCurrentIndex(tab);
    }
    updateGeometry(); // A hidden QTabBar doesn't tell its layout of new tabs.
    Q_EMIT switched();
}

void RunTabs::close(const QString& path) {
    const auto found = std::ranges::find(runs_, path, [](const auto& run) { return run->directory().path(); });
    if (found == runs_.end()) {
        return;
    }
    const std::unique_ptr<OpenRun> closed = std::move(*found);
    {
        const QSignalBlocker quiet(this);
        removeTab(static_cast<int>(found - runs_.begin()));
    }
    runs_.erase(found);
    Q_EMIT switched();
}

OpenRun* RunTabs::current() const {
    return currentIndex() < 0 ? nullptr : runs_[static_cast<size_t>(currentIndex())].get();
}

std::vector<const RunData*> RunTabs::all() const {
    std::vector<const RunData*> data;
    std::ranges::transform(runs_, std::back_inserter(data), [](const auto& run) { return &run->data(); });
    return data;
}

} // namespace paceline
