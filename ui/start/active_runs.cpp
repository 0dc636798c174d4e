#include "ui/start/active_runs.h"

#include "core/runs/summary/summary.h"
#include "core/support/number_text.h"
#include "ui/widgets/form_parts.h"

#include <QProgressBar>

namespace paceline {
namespace {

constexpr qsizetype mostActiveShown = 6;

} // namespace

ActiveRuns::ActiveRuns(const RunCatalog& catalog, bool roomy)
    : catalog_(catalog), roomy_(roomy), list_(new QVBoxLayout(this)), more_(makeButton({}, "moreActiveRuns", "link")) {
    list_->setContentsMargins({});
    list_->setSpacing(4);
    list_->addWidget(more_, 0, Qt::AlignHCenter);
    for (qsizetype count = 0; count < mostActiveShown; ++count) { // All at once, to have their places for Tab.
        addEntry();
    }
    orderTabsByLayout(this);
    more_->hide();
    connect(more_, &QPushButton::clicked, this, &ActiveRuns::allRequested);
    connect(&catalog, &RunCatalog::changed, this, &ActiveRuns::refresh);
}

void ActiveRuns::markWatched(const QString& runId) {
    watched_ = runId;
    refresh();
}

void ActiveRuns::addEntry() {
    const Entry entry{new PanelButton(roomy_ ? "startActiveRun" : "activeRun", "entry"), new ElidedLabel,
                      makeLabel({}, "muted"), new QProgressBar};
    entry.button->setCheckable(true);
    entry.bar->setTextVisible(false);
    entry.bar->setAccessibleName(tr("Progress"));
    auto* words = new QHBoxLayout;
    words->addWidget(entry.name, 1);
    words->addWidget(entry.state);
    auto* layout = new QVBoxLayout(entry.button);
    layout->setContentsMargins(12, 8, 12, 8);
    layout->setSpacing(4);
    layout->addLayout(words);
    layout->addWidget(entry.bar);
    list_->insertWidget(static_cast<int>(entries_.size()), entry.button);
    entries_ << entry;
    entry.button->hide();
    connect(entry.button, &QPushButton::clicked, this, [this, button = entry.button] {
        Q_EMIT chosen(button->property("directory").toString());
        refresh();
    });
}

void ActiveRuns::display(const Entry& entry, const ListedRun& run) const {
    const bool measured = run.stage == Stage::Running && run.totalSteps > 0;
    const auto step = static_cast<double>(run.step);
    const auto total = static_cast<double>(run.totalSteps);
    const double done = measured ? std::floor(100 * std::min(1.0, step / total)) / 100 : 0;
    const bool watched = !watched_.isEmpty() && run.directory.id() == watched_;
    entry.name->setText(roomy_ ? run.directory.label() : run.directory.name());
    // The runs of a sweep differ at the ends of their names.
    entry.name->elision = run.directory.name().contains('=') && !roomy_ ? Qt::ElideLeft : Qt::ElideRight;
    entry.state->setText(!measured ? stateText(stageName(run.stage))
                         : roomy_  ? tr("step %1 of %2").arg(countText(step), countText(total))
                                   : percentText(done));
    entry.bar->setValue(static_cast<int>(std::lround(100 * done)));
    entry.bar->setVisible(measured);
    setTone(entry.name, watched ? "watched" : "");
    entry.button->setChecked(watched);
    entry.button->setProperty("directory", run.directory.path());
    entry.button->setToolTip(plainTip(run.directory.label()));
    entry.button->setAccessibleName(run.directory.label() + ", " + entry.state->text());
}

void ActiveRuns::refresh() {
    QList<const ListedRun*> active;
    for (const ListedRun& run : catalog_.runs()) {
        if (!isOver(run.stage)) {
            active << &run;
        }
    }
    std::ranges::stable_sort(active, {}, [](const ListedRun* run) {
        return std::pair(run->stage != Stage::Running, run->stage != Stage::Starting);
    });
    const qsizetype shown = std::min(active.size(), mostActiveShown);
    for (qsizetype index = shown; index < active.size(); ++index) {
        if (active[index]->directory.id() == watched_) {
            active.swapItemsAt(index, shown - 1);
        }
    }
    for (qsizetype index = 0; index < entries_.size(); ++index) {
        entries_[index].button->setVisible(index < shown);
        if (index < shown) {
            display(entries_[index], *active[index]);
        }
    }
    more_->setText(tr("%1 more").arg(active.size() - shown));
    more_->setVisible(active.size() > shown);
    Q_EMIT countChanged(active.size());
}

} // namespace paceline
