#include "ui/timeline/timeline_card.h"

#include "ui/figures/tables.h"
#include "ui/pictures/run_pictures.h"
#include "ui/theme/tokens.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/parts.h"

namespace paceline {

TimelineCard::TimelineCard(const Theme& theme)
    : view_(new TimelineView(theme)), select_(makeButton({}, "selectShown", "link")),
      back_(makeButton({}, "backToLive", "link")), save_(makeButton(tr("Save…"), "saveTimeline", "link")),
      saved_(new Banner("timelineSaved")), pictures_(*saved_) {
    QHBoxLayout* heading = makeRow({makeLabel(tr("Timeline"), "heading")});
    for (size_t index = 0; index < spanKindCount; ++index) {
        const auto kind = static_cast<SpanKind>(index);
        auto* swatch = new QWidget;
        swatch->setFixedSize(10, 10);
        swatch->setStyleSheet("border-radius: 2px; background: " + spanColour(kind));
        QLabel* label = makeLabel(spanKindText(kind), "muted");
        label->setContentsMargins(0, 0, 4, 0);
        heading->addWidget(swatch);
        heading->addWidget(label);
        legend_.push_back({swatch, label});
    }
    heading->setSpacing(4);
    save_->setToolTip(tr("Saves the stretch that is shown as PNG, SVG or PDF."));
    heading->addWidget(save_);
    heading->addWidget(select_);
    heading->addWidget(back_);
    QVBoxLayout* layout = makeCard(this);
    layout->setContentsMargins(16, 8, 12, 4);
    layout->addLayout(heading);
    layout->addWidget(saved_);
    layout->addWidget(view_, 1);
    connect(save_, &QPushButton::clicked, this, [this] {
        const TimeScale shown = view_->scale();
        pictures_.askFor(savedTimeline(*data_, {shown.from, shown.to}), data_->directory().path());
    });
    connect(back_, &QPushButton::clicked, this, [this] {
        view_->setFocus();
        view_->select({});
        view_->follow();
    });
    connect(select_, &QPushButton::clicked, this, [this] {
        const TimeScale shown = view_->scale();
        view_->selection() ? view_->select({}) : view_->reveal({shown.from, shown.to}, {});
    });
    connect(view_, &TimelineView::selectionChanged, this, &TimelineCard::showSelection);
    connect(view_, &TimelineView::followingChanged, this, [this] {
        setBlocked(back_, view_->isFollowing() ? tr("These are the newest steps. Scroll to zoom, and drag to pan.")
                                               : QString());
    });
    view_->follow();
}

void TimelineCard::display(const RunData* data) {
    back_->setText(data != nullptr && isOver(data->state().stage()) ? tr("Back to the end") : tr("Back to live"));
    for (QWidget* part : legend_.back()) {
        part->setVisible(data != nullptr && spanKindsOf(*data) == legend_.size());
    }
    data_ = data;
    view_->display(data);
    showSelection();
}

void TimelineCard::showSelection() {
    select_->setText(view_->selection() ? tr("Deselect") : tr("Select"));
    save_->setVisible(view_->hasSpans());
    select_->setVisible(view_->hasSpans());
    select_->setToolTip(tr("Breaks down the stretch that is shown, by rank. Shift with a drag selects any stretch."));
}

} // namespace paceline
