#include "ui/timeline/timeline_card.h"

#include "core/runs/state/state_texts.h"
#include "ui/figures/timeline_figures.h"
#include "ui/pictures/run_pictures.h"
#include "ui/theme/tokens.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/parts.h"

namespace paceline {

TimelineCard::TimelineCard(const Theme& theme)
    : view_(new TimelineView(theme)), selectButton_(makeButton({}, "selectShown", "link")),
      backButton_(makeButton({}, "backToLive", "link")), saveButton_(makeButton(tr("Save…"), "saveTimeline", "link")),
      exportBanner_(new Banner("timelineSaved")), pictureExport_(*exportBanner_) {
    saveButton_->setToolTip(tr("Saves the interval that is shown as PNG, SVG or PDF."));
    selectButton_->setToolTip(tr("Breaks down the interval that is shown, by rank. Shift-drag selects any interval."));
    QVBoxLayout* layout = makeCard(this);
    layout->setContentsMargins(16, 8, 12, 4);
    layout->addLayout(makeHeading());
    layout->addWidget(exportBanner_);
    layout->addWidget(view_, 1);

    connect(saveButton_, &QPushButton::clicked, this, &TimelineCard::saveShownInterval);
    connect(selectButton_, &QPushButton::clicked, this, &TimelineCard::toggleSelection);
    connect(backButton_, &QPushButton::clicked, this, &TimelineCard::returnToNewest);
    connect(view_, &TimelineView::selectionChanged, this, &TimelineCard::updateSelectionButtons);
    connect(view_, &TimelineView::followingChanged, this, &TimelineCard::updateBackButton);
    updateBackButton();
}

QLayout* TimelineCard::makeHeading() {
    QHBoxLayout* heading = makeRow({makeLabel(tr("Timeline"), "heading")});
    heading->setSpacing(4);
    for (size_t index = 0; index < spanKindCount; ++index) {
        const auto kind = static_cast<SpanKind>(index);
        auto* swatch = new QWidget;
        swatch->setFixedSize(10, 10);
        swatch->setStyleSheet("border-radius: 2px; background: " + spanColour(kind));
        QLabel* label = makeLabel(spanKindText(kind), "muted");
        label->setContentsMargins(0, 0, 4, 0);
        heading->addWidget(swatch);
        heading->addWidget(label);
        legend_.push_back({.swatch = swatch, .label = label});
    }
    heading->addWidget(saveButton_);
    heading->addWidget(selectButton_);
    heading->addWidget(backButton_);
    return heading;
}

void TimelineCard::display(const RunData* data) {
    const bool runIsOver = data != nullptr && isOver(data->state().stage());
    backButton_->setText(runIsOver ? tr("Back to the end") : tr("Back to live"));
    // The last kind of span is the pipeline bubble, which only a model-parallel run has.
    const bool hasBubbles = data != nullptr && legendSpanKindCount(*data) == legend_.size();
    legend_.back().swatch->setVisible(hasBubbles);
    legend_.back().label->setVisible(hasBubbles);
    data_ = data;
    view_->display(data);
    updateSelectionButtons();
}

void TimelineCard::saveShownInterval() {
    const TimeScale shown = view_->scale();
    pictureExport_.askToSave(savedTimeline(*data_, {shown.from, shown.to}), data_->directory().path());
}

void TimelineCard::toggleSelection() {
    if (view_->selection()) {
        view_->select({});
    } else {
        const TimeScale shown = view_->scale();
        view_->reveal({shown.from, shown.to}, {});
    }
}

void TimelineCard::returnToNewest() {
    view_->setFocus(); // The button is about to be disabled, and would pass the focus on to any neighbour.
    view_->select({});
    view_->followNewest();
}

void TimelineCard::updateSelectionButtons() {
    selectButton_->setText(view_->selection() ? tr("Deselect") : tr("Select"));
    saveButton_->setVisible(view_->hasSpans());
    selectButton_->setVisible(view_->hasSpans());
}

void TimelineCard::updateBackButton() {
    const QString reason =
        view_->isFollowing() ? tr("These are the newest steps. Scroll to zoom, and drag to pan.") : QString();
    setDisabledReason(backButton_, reason);
}

} // namespace paceline
