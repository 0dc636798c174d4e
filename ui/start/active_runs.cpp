#include "ui/start/active_runs.h"

#include "core/runs/state/state_texts.h"
#include "core/support/number_text.h"
#include "ui/widgets/form_parts.h"

#include <QProgressBar>

#include <cmath>

namespace paceline {

ActiveRuns::ActiveRuns(const RunCatalog& catalog, Style style)
    : catalog_(catalog), isWide_(style == Style::Wide), list_(new QVBoxLayout(this)),
      moreButton_(makeButton({}, "moreActiveRuns", "link")) {
    list_->setContentsMargins({});
    list_->setSpacing(4);
    list_->addWidget(moreButton_, 0, Qt::AlignHCenter);
    // All rows are created now and hidden, so that they get their places in the Tab order.
    constexpr int rowCount = 6;
    for (int index = 0; index < rowCount; ++index) {
        addRow();
    }
    orderTabsByLayout(this);
    moreButton_->hide();
    connect(moreButton_, &QPushButton::clicked, this, &ActiveRuns::allRequested);
    connect(&catalog, &RunCatalog::changed, this, &ActiveRuns::refresh);
}

void ActiveRuns::markWatched(const QString& runId) {
    watchedId_ = runId;
    refresh();
}

void ActiveRuns::addRow() {
    const Row row{.button = new PanelButton(isWide_ ? "startActiveRun" : "activeRun", "entry"),
                  .name = new ElidedLabel,
                  .state = makeLabel({}, "muted"),
                  .bar = new QProgressBar};
    row.button->setCheckable(true);
    row.bar->setTextVisible(false);
    row.bar->setAccessibleName(tr("Progress"));
    auto* labels = new QHBoxLayout;
    labels->addWidget(row.name, 1);
    labels->addWidget(row.state);
    auto* layout = new QVBoxLayout(row.button);
    layout->setContentsMargins(12, 8, 12, 8);
    layout->setSpacing(4);
    layout->addLayout(labels);
    layout->addWidget(row.bar);
    list_->insertWidget(static_cast<int>(rows_.size()), row.button);
    rows_ << row;
    row.button->hide();
    connect(row.button, &QPushButton::clicked, this, [this, button = row.button] {
        Q_EMIT chosen(button->property("directory").toString());
        refresh(); // The click has toggled the button, which must be checked only while its run is watched.
    });
}

void ActiveRuns::fillRow(const Row& row, const ListedRun& run) const {
    row.name->setText(isWide_ ? run.directory.folderName() : run.directory.name());
    // The runs of a sweep differ at the ends of their names, as in "mlp lr=0.1".
    const bool isFromSweep = run.directory.name().contains('=');
    row.name->elision = isFromSweep && !isWide_ ? Qt::ElideLeft : Qt::ElideRight;

    const bool hasProgress = run.stage == RunStage::Running && run.totalSteps > 0;
    if (hasProgress) {
        const auto step = static_cast<double>(run.step);
        const auto total = static_cast<double>(run.totalSteps);
        const double percent = std::floor(100 * std::min(1.0, step / total)); // Only the last step shows 100%.
        row.state->setText(isWide_ ? tr("step %1 of %2").arg(countText(step), countText(total))
                                   : percentText(percent / 100));
        row.bar->setValue(static_cast<int>(percent));
    } else {
        const bool hasSteps = run.stage == RunStage::Running && run.step > 0;
        row.state->setText(hasSteps && isWide_ ? tr("step %1").arg(countText(run.step)) : stateText(run.stage));
        row.bar->setValue(0);
    }
    row.bar->setVisible(hasProgress);

    const bool isWatched = !watchedId_.isEmpty() && run.directory.id() == watchedId_;
    setTone(row.name, isWatched ? "watched" : "");
    row.button->setChecked(isWatched);
    row.button->setProperty("directory", run.directory.path());
    row.button->setToolTip(plainToolTip(run.directory.folderName()));
    row.button->setAccessibleName(run.directory.folderName() + ", " + row.state->text());
}

/// Running runs come first, then starting ones, and then the others. Within each group, the newest comes first.
QList<const ListedRun*> ActiveRuns::sortedActiveRuns() const {
    QList<const ListedRun*> runs;
    for (const ListedRun& run : catalog_.runs()) {
        if (!isOver(run.stage)) {
            runs << &run;
        }
    }
    std::ranges::stable_sort(runs, {}, [](const ListedRun* run) {
        return std::pair(run->stage != RunStage::Running, run->stage != RunStage::Starting);
    });
    return runs;
}

void ActiveRuns::refresh() {
    QList<const ListedRun*> runs = sortedActiveRuns();
    const qsizetype shownCount = std::min(runs.size(), rows_.size());
    // If the watched run would be left out, it takes the last row.
    for (qsizetype index = shownCount; index < runs.size(); ++index) {
        if (runs[index]->directory.id() == watchedId_) {
            runs.swapItemsAt(index, shownCount - 1);
        }
    }
    for (qsizetype index = 0; index < rows_.size(); ++index) {
        rows_[index].button->setVisible(index < shownCount);
        if (index < shownCount) {
            fillRow(rows_[index], *runs[index]);
        }
    }
    moreButton_->setText(tr("%1 more").arg(runs.size() - shownCount));
    moreButton_->setVisible(runs.size() > shownCount);
    Q_EMIT countChanged(runs.size());
}

} // namespace paceline
